//! The whole idea on one page: parse boards, upload them, tally them in the shader, and compare with the CPU.
//!
//! `cargo run --example cross_check`

use tictally::{Backend, Board, Engine, Input, Reader, Result, Rules, Tally};

fn main() -> Result<()> {
    // The parser packs each board into two masks, X's and O's, with a bit for each cell.
    let mut boards: Vec<Board> = Vec::new();
    for batch in Reader::open(Input::path("samples/games.txt"))?.batches() {
        boards.extend(batch?.boards());
    }
    let first = boards[0];
    println!("{first} is packed as x = {:09b}, o = {:09b}", first.x, first.o);

    // The GPU sees a board as one u32. `shaders/tally.wgsl` tests the eight lines, sixteen boards at a time, and adds
    // to five atomic counters. Only those come back.
    let mut uploaded = Engine::new().upload(&boards)?;
    let on_gpu = uploaded.count(Rules::Lines)?;

    // The CPU's kernel does the same in vector registers, and shares no code with the shader.
    let on_cpu = Engine::new().backend(Backend::Cpu).count(&boards, Rules::Lines)?.tally;

    // And here is the plain way, a board at a time.
    let one_by_one: Tally = boards.iter().map(|board| board.outcome(Rules::Lines)).collect();

    println!("{}: {on_gpu:?}", uploaded.device());
    assert_eq!(on_gpu, on_cpu);
    assert_eq!(on_gpu, one_by_one);
    println!("All three agree on {} boards.", on_gpu.boards());
    Ok(())
}
