//! Streams a corpus of any format and size to JSON Lines, keeping each drawn game once.
//!
//! `cargo run --example filter_a_corpus -- samples/games.txt`

use std::io::{stdin, stdout};

use tictally::{Engine, Filter, Input, Outcome, Reader, Result, Rules, Target, Writer};

fn main() -> Result<()> {
    let input = std::env::args().nth(1).map_or_else(|| Input::reader("stdin", stdin()), Input::path);
    let mut filter = Filter::new().only([Outcome::Draw]).unique(true);
    let mut writer = Writer::new(stdout(), Target::Jsonl).named("stdout");

    Engine::new().job(Rules::XFirst)?.convert(Reader::open(input)?, &mut filter, &mut writer)?;

    let written = writer.finish()?;
    eprintln!("kept {} draws, and left out {} repeats", written.records, filter.left_out().repeats);
    Ok(())
}
