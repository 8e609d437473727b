//! Uploads every board once, and judges them on the GPU under each rule set.
//!
//! `cargo run --example boards_on_the_gpu`

use tictally::{Board, Engine, Result, Rules, Set};

fn main() -> Result<()> {
    let boards: Vec<Board> = Set::Boards.boards().collect();
    let mut corpus = Engine::new().upload(&boards)?;
    println!("{} boards are on {}", boards.len(), corpus.device());
    for &rules in Rules::ALL {
        // Only five counters come back over the bus.
        println!("{rules}: {} invalid", corpus.count(rules)?.invalid);
    }
    Ok(())
}
