//! A test of the GPUs, as text and as JSON.

use serde_json::json;
use tictally::verify::{AdapterSpeed, Interval, Verification};
use tictally::{Device, Machine};
use tictally_rules::errors::printable;

use crate::json::{self, Both};
use crate::numbers::{grouped, scaled};

pub fn as_json(verification: &Verification, intervals: &[Interval]) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report, .. } = verification;
    let Machine { version, os, cpu, .. } = Machine::this();
    let with_verdict = |gpu: &Device| {
        let wrong_bits = verification.wrong_adapters.get(&gpu.index);
        json!(Both { first: gpu, then: json!({"agree": wrong_bits.is_none(), "wrong_bits": wrong_bits.unwrap_or(&0)}) })
    };
    let adapters: Vec<_> = report.gpus.iter().map(with_verdict).collect();
    json::line(&json!({
        "agree": *disagreements == 0, "boards": boards, "games": games, "skipped": report.skipped,
        "disagreements": disagreements, "examples": examples, "simd_levels": instruction_sets,
        "device": report.device, "adapters": adapters, "intervals": intervals, "interrupted": verification.interrupted,
        "bytes_covered": verification.bytes_covered, "wrong_words": verification.wrong_words,
        "version": version, "os": os, "cpu": cpu,
    }))
}

pub fn as_text(verification: &Verification, intervals: &[Interval]) -> String {
    let Verification { boards, games, disagreements, examples, instruction_sets, report, .. } = verification;
    let examples: String = examples.iter().map(|example| printable(example) + "\n").collect();
    let games = if *games > 0 { format!(" and {} games", grouped(*games)) } else { String::new() };
    let levels: Vec<_> = instruction_sets.iter().map(|level| level.name()).collect();
    let verdict = match disagreements {
        0 => "the GPU, the CPU and the reference agree".into(),
        count => format!("FAILED: {} disagreements", grouped(*count)),
    };
    let gpus: String = report.gpus.iter().map(|gpu| of_gpu(gpu, verification, intervals)).collect();
    let verdict = if verification.games > 0 { format!("self-test: {verdict}") } else { verdict };
    let seconds = intervals.last().map(|last| last.seconds).or(verification.interrupted.then_some(0.0));
    let soak = seconds.map(|seconds| soak_line(verification, seconds)).unwrap_or_default();
    let boards = grouped(*boards);
    let levels = levels.join(", ");
    let machine = Machine::this();
    format!("{examples}{verdict} on {boards} boards{games}\n{soak}{gpus}CPU: {levels}\n{machine}\n")
}

fn soak_line(verification: &Verification, seconds: f64) -> String {
    let end = if verification.interrupted { "interrupted after " } else { "" };
    let memory = match verification.bytes_covered {
        0 => String::new(),
        bytes => format!(", with every bit of {} bytes checked", grouped(bytes)),
    };
    format!("soak: {end}{seconds:.0} s under load{memory}\n")
}

/// Which `gpu` it is, and below that its own verdict, and its speeds in the interval where its tally had the median one.
fn of_gpu(gpu: &Device, verification: &Verification, intervals: &[Interval]) -> String {
    let is_one_of_several = verification.report.gpus.len() > 1;
    let label = if is_one_of_several { format!("GPU {}", gpu.index) } else { "GPU".into() };
    let mut text = format!("{label}: {gpu}, {}\n", gpu.driver);
    match verification.wrong_adapters.get(&gpu.index) {
        None if is_one_of_several => text += "  agrees\n",
        None => {}
        Some(0) => text += "  FAILED\n",
        Some(bits) => {
            let bits: Vec<_> = (0..u32::BITS).filter(|bit| bits >> bit & 1 == 1).map(|bit| bit.to_string()).collect();
            text += &format!("  FAILED, with these bits wrong in its memory's words: {}\n", bits.join(" "));
        }
    }
    let all = intervals.iter().flat_map(|interval| &interval.adapters);
    let mut speeds: Vec<_> = all.filter(|speed| speed.index == gpu.index).collect();
    speeds.sort_by(|a, b| a.boards_per_second.total_cmp(&b.boards_per_second));
    text.extend(speeds.get(speeds.len() / 2).map(|median| format!("  {}\n", of_speed(median).trim_start())));
    text
}

/// A line for the whole of `interval`, and one for each GPU if there are several.
pub fn of_interval(interval: &Interval) -> String {
    let Interval { seconds, disagreements, adapters, .. } = interval;
    let all = speeds(interval.boards_per_second, interval.games_per_second, interval.gigabytes_per_second);
    let mut text = format!("{seconds:>7.0} s  {all}  {disagreements} disagreements");
    for speed in adapters.iter().filter(|_| adapters.len() > 1) {
        text += &format!("\n{:>9}  {}", format!("GPU {}", speed.index), of_speed(speed));
    }
    text
}

fn of_speed(speed: &AdapterSpeed) -> String {
    speeds(speed.boards_per_second, speed.games_per_second, speed.gigabytes_per_second)
}

fn speeds(boards: f64, games: f64, gigabytes: f64) -> String {
    format!("{:>7} boards/s  {:>7} games/s  {gigabytes:>7.1} GB/s", scaled(boards), scaled(games))
}
