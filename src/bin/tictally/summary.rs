//! The parts of a report that several commands print.

use std::time::Duration;

use tictally::{Outcome, Report};
use tictally_rules::errors::printable;

use crate::numbers::{grouped, plural, scaled};
use crate::stderr::say;

/// The outcome as it is printed, with the players' names.
pub fn outcome_name(outcome: Outcome, a_and_b: bool) -> &'static str {
    [if a_and_b { "A" } else { "X" }, if a_and_b { "B" } else { "O" }, "Draw", "Pending", "Invalid"][outcome as usize]
}

/// Tells of skipped records, a failed GPU and a software adapter, on stderr.
pub fn warn(report: &Report) {
    for record in &report.skipped_examples {
        say(format_args!("skipped: {record}"));
    }
    if report.skipped > 0 {
        say(format_args!("skipped {} in all", plural(report.skipped, "malformed record")));
    }
    for warning in &report.warnings {
        say(format_args!("warning: {warning}"));
    }
    for gpu in report.gpus.iter().filter(|gpu| gpu.software) {
        say(format_args!("note: {} is a software adapter, so its speed is not a GPU's", gpu.name));
    }
    if report.gpus.iter().any(|gpu| gpu.software)
        && let Some(lack) = tictally::missing_driver()
    {
        say(format_args!("warning: {lack}"));
    }
}

/// A line for each way in which the inputs of some `reports` were read, with their names if there are several.
pub fn read_as(reports: &[&Report]) -> String {
    let mut ways: Vec<(&String, Vec<&String>)> = Vec::new();
    for (name, read_as) in reports.iter().flat_map(|report| report.inputs.iter().zip(&report.read_as)) {
        match ways.iter_mut().find(|(known, _)| *known == read_as) {
            Some((_, names)) => names.push(name),
            None => ways.push((read_as, vec![name])),
        }
    }
    let line = |(read_as, names): &(&String, Vec<&String>)| {
        let subject = match names[..] {
            [_] if ways.len() == 1 => String::new(),
            [only] => format!("{only}: "),
            [first, second] => format!("{first} and {second}: "),
            _ => format!("{} and {} more: ", names[0], grouped(names.len() as u64 - 1)),
        };
        printable(&format!("{subject}read as {read_as}")) + "\n"
    };
    ways.iter().map(line).collect()
}

/// The same as [`warn`] and [`read_as`], for a command whose stdout is data.
pub fn tell(report: &Report) {
    for line in read_as(&[report]).lines() {
        say(line);
    }
    warn(report);
}

pub fn ran_on(report: &Report, time: Duration, things: &str) -> String {
    let seconds = time.as_secs_f64();
    let speed = scaled(report.tally.boards() as f64 / time.as_secs_f64());
    format!("ran on {} in {seconds:.3} s, {speed} {things}/s\n", report.device)
}
