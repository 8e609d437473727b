//! Checking a GPU against the CPU, and then timing both.

use std::collections::HashMap;
use std::time::Duration;

use js_sys::Function;
use serde_json::{Value, json};
use tictally::verify::Verification;
use tictally::{Board, Game, Play, Result, Rules, Tally};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::{cpu, view};

/// Each batch is four times the last, up to what a phone has room for, or the CPU can check in seconds.
const FIRST_BATCH: usize = 1 << 14;
const MOST_BOARDS: usize = 1 << 24;
const MOST_GAMES: usize = 1 << 28;
/// A browser's clock is coarse, so a sample repeats its work for at least this long.
const SAMPLE: Duration = Duration::from_millis(30);
const SAMPLES: usize = 5;
/// A row ends once its work takes this much longer than its shortest, which is mostly the round trip.
const LONGEST_SECONDS: f64 = 0.1;

/// Gives a `GpuReport`. `tell` gets each `Speed` as that is measured.
#[wasm_bindgen(js_name = testGpu)]
pub async fn test_gpu(tell: &Function) -> String {
    view::answer(test(tell).await)
}

async fn test(tell: &Function) -> Result<Value> {
    let cpu = cpu();
    let mut gpu = cpu.open_gpu().await?;
    let Verification { boards: checked, disagreements, .. } = Verification::of_async_gpu(&gpu).await?;
    let mut timings = Timings { tell, disagreements, speeds: Vec::new(), shortest: HashMap::new(), ended: Vec::new() };

    // A prime number of them, so that no two tiles are alike.
    let mut period = Vec::new();
    let keep = |boards: Vec<Board>| {
        period.extend(boards);
        Ok(())
    };
    cpu.job(Rules::Lines)?.generate(
        &Play::new(65_521).unfinished(0.2),
        |games| games.iter().map(Game::board).collect(),
        keep,
    )?;
    let mut size = FIRST_BATCH;
    while size <= MOST_BOARDS && timings.goes_on("tally") {
        let boards: Vec<_> = period.iter().copied().cycle().take(size).collect();
        let expected = boards.iter().map(|board| board.outcome(Rules::Lines)).collect();
        let mut resident = gpu.upload(&boards).await?;
        timings.add(("gpu", "tally"), async || resident.count_async(Rules::Lines).await, expected).await?;
        timings.add(("cpu", "tally"), async || Ok(cpu.count(&boards, Rules::Lines)?.tally), expected).await?;
        size *= 4;
    }

    let mut size = FIRST_BATCH;
    while size <= MOST_GAMES && timings.goes_on("simulate") {
        let play = Play::new(size as u64);
        let on_cpu = || cpu.job(Rules::Lines).and_then(|job| job.simulate(&play).map(|()| job.finish().tally));
        let expected = on_cpu()?;
        timings.add(("gpu", "simulate"), async || gpu.simulate(&play).await, expected).await?;
        timings.add(("cpu", "simulate"), async || on_cpu(), expected).await?;
        size *= 4;
    }

    let Timings { disagreements, speeds, .. } = timings;
    Ok(
        json!({"checked": checked, "disagreements": disagreements, "speeds": if disagreements == 0 { speeds } else { Vec::new() }}),
    )
}

/// A processor and a kind of work.
type Row = (&'static str, &'static str);

struct Timings<'a> {
    tell: &'a Function,
    disagreements: u64,
    speeds: Vec<Value>,
    shortest: HashMap<Row, f64>,
    /// The rows that have reached a batch that takes long.
    ended: Vec<Row>,
}

impl Timings<'_> {
    fn goes_on(&self, work: &'static str) -> bool {
        self.disagreements == 0 && ["gpu", "cpu"].into_iter().any(|on| !self.ended.contains(&(on, work)))
    }

    async fn add(&mut self, row: Row, run: impl AsyncFnMut() -> Result<Tally>, expected: Tally) -> Result<()> {
        if self.ended.contains(&row) {
            return Ok(());
        }
        let Some(seconds) = time(run, expected).await? else {
            self.disagreements += 1;
            return Ok(());
        };
        let shortest = self.shortest.entry(row).or_insert(seconds);
        *shortest = shortest.min(seconds);
        self.ended.extend((seconds - *shortest > LONGEST_SECONDS).then_some(row));
        let boards = expected.boards();
        let speed = json!({"on": row.0, "work": row.1, "boards": boards, "perSecond": boards as f64 / seconds});
        view::tell(self.tell, &speed);
        self.speeds.push(speed);
        Ok(())
    }
}

/// The median seconds that `work` takes after a warm-up, unless it ever fails to give `expected`.
async fn time(mut work: impl AsyncFnMut() -> Result<Tally>, expected: Tally) -> Result<Option<f64>> {
    let mut samples = Vec::new();
    for _ in 0..=SAMPLES {
        let started = Instant::now();
        let mut runs = 0.0;
        while started.elapsed() < SAMPLE {
            if work().await? != expected {
                return Ok(None);
            }
            runs += 1.0;
        }
        samples.push(started.elapsed().as_secs_f64() / runs);
    }
    samples[1..].sort_by(f64::total_cmp);
    Ok(Some(samples[1 + SAMPLES / 2]))
}
