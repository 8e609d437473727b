//! Telling whether the memory under test is really the card's.
//!
//! Windows and some Linux drivers lend the host's memory to a full card, and a Mac swaps. No API says so, but such memory is
//! many times slower.

use std::time::Instant;

use tictally_rules::errors::{Error, Result};

use crate::gpu::{MemoryFaults, Pattern, Piece, Stress, Task};

/// The slowest cards read their own memory over four times as fast as a bus carries the host's.
const SLOWER_BY: f64 = 4.0;
/// A piece has to be so slow this often, each time beside the fastest, since any one launch may be held up.
const TRIES: usize = 5;

/// Fails if some of `pieces` are far slower than the fastest. It overwrites them and the boards.
pub fn check(stress: &mut Stress, pieces: &[Piece], on_faults: impl Fn(MemoryFaults)) -> Result<()> {
    if pieces.is_empty() {
        return Ok(());
    }
    // The boards had their memory first, so it is the card's even if no piece is.
    let yardstick = stress.as_piece();
    // The seconds that it takes to check a piece. Nothing if it has wrong words, which take long to note.
    let time = |stress: &mut Stress, piece: &Piece| -> Result<Option<f64>> {
        let started = Instant::now();
        let faults = run(stress, Task::Check(piece.clone(), Pattern::of_pass(0)))?;
        let seconds = (faults.count == 0).then(|| started.elapsed().as_secs_f64());
        on_faults(faults);
        Ok(seconds)
    };
    let mut timed = Vec::new();
    for piece in pieces.iter().chain([&yardstick]) {
        run(stress, Task::Fill(piece.clone(), Pattern::of_pass(0)))?;
        timed.extend(time(stress, piece)?.map(|seconds| (piece, seconds)));
    }
    let mut slow_bytes = 0;
    for &(piece, seconds) in &timed {
        // What it may take, by another's time. A smaller piece need not be quicker, since that may be mostly the round trip.
        let allowed =
            |other: &Piece, its: f64| SLOWER_BY * its * (piece.bytes() as f64 / other.bytes() as f64).max(1.0);
        let strictest = timed.iter().min_by(|a, b| allowed(a.0, a.1).total_cmp(&allowed(b.0, b.1)));
        let Some(&(fastest, best)) = strictest else { continue };
        let mut is_slow = seconds > allowed(fastest, best);
        for _ in 0..TRIES {
            is_slow = is_slow
                && time(stress, piece)?
                    .zip(time(stress, fastest)?)
                    .is_some_and(|(own, best)| own > allowed(fastest, best));
        }
        slow_bytes += if is_slow { piece.bytes() } else { 0 };
    }
    if slow_bytes == 0 {
        return Ok(());
    }
    let gpu = &stress.gpu.info;
    let all: u64 = pieces.iter().map(Piece::bytes).sum();
    let [slow, rest] = [slow_bytes, all.saturating_sub(slow_bytes)].map(|bytes| bytes >> 20);
    Err(Error::Gpu(format!(
        "{slow} MiB of the memory of {gpu} are far slower than the rest, and so seem to be the host's or swapped out: \
         close other programs, or test only about {rest} MiB"
    )))
}

/// Runs `task` by itself.
fn run(stress: &mut Stress, task: Task) -> Result<MemoryFaults> {
    stress.launch(task)?;
    Ok(stress.land()?.map(|landed| landed.faults).unwrap_or_default())
}
