//! Judges some files on one thread while another shows how far that has come.
//!
//! `cargo run --example judge_with_progress -- samples/games.txt`

use std::time::Duration;

use tictally::{Engine, Input, Reader, Report, Result, Rules};

fn judge(engine: &Engine, paths: &[String]) -> Result<Report> {
    let job = engine.job(Rules::XFirst)?;
    for path in paths {
        job.count(Reader::open(Input::path(path))?)?;
    }
    Ok(job.finish())
}

fn main() -> Result<()> {
    let (engine, paths): (_, Vec<_>) = (Engine::new(), std::env::args().skip(1).collect());
    let report = std::thread::scope(|scope| {
        let judging = scope.spawn(|| judge(&engine, &paths));
        while !judging.is_finished() {
            // `engine.progress().cancel()` would stop the job from here.
            eprint!("\r{} bytes", engine.progress().done());
            std::thread::sleep(Duration::from_millis(100));
        }
        eprintln!();
        judging.join().expect("the library does not panic")
    })?;
    for warning in &report.warnings {
        eprintln!("warning: {warning}");
    }
    println!("X won {} of {} games, on the {}", report.tally.x, report.tally.boards(), report.ran_on);
    Ok(())
}
