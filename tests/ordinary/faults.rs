//! Inputs that tempt a reader into a wrong total. Each is `head`, then `before` so many `times`, then `input`.

use serde_json::Value;

use crate::command::{Record, run, saved, strings};
use crate::judge::{Class, Owner, judge_text};
use crate::offenders::assert_none;

fn check(case: &Value) -> Option<String> {
    let part = |key| case[key].as_str().unwrap_or_default();
    let times = case["times"].as_u64().unwrap_or(0) as usize;
    let text = format!("{}{}{}", part("head"), part("before").repeat(times), part("input"));
    let arguments = strings(&case["args"]).unwrap();
    if case["never_passes"] == true {
        let ran = run(&[], &arguments, saved(&text));
        return (!matches!(ran.status, Some(1 | 2))).then(|| format!("{}: {}", case["kind"], ran.stdout));
    }
    if let Some(keys) = case["json"].as_object() {
        // The file's name stands among the arguments.
        let flags = [&arguments[2..], &["--json".into()]].concat();
        let ran = run(&[&arguments[0]], &flags, saved(case["files"][&arguments[1]].as_str().unwrap()));
        let printed: Value = ran.stdout.parse().unwrap_or_default();
        let is_right = keys.iter().all(|(key, value)| printed[key].as_f64() == value.as_f64());
        return (!is_right).then(|| format!("{}: {}{}", case["kind"], ran.stdout, ran.stderr));
    }
    if let Some(word) = case["stops_naming"].as_str() {
        let ran = run(&[], &arguments, saved(&text));
        return (!ran.is_refusal() || !ran.message().contains(word))
            .then(|| format!("{}: {}", case["kind"], ran.stderr));
    }

    if let Some(grades) = strings(&case["grades"]) {
        let ran = run(&[], &[&arguments[..], &["--json".into()]].concat(), saved(&text));
        let graded = ran.stdout.lines().map(|line| line.parse::<Value>().unwrap()["grade"].clone());
        let is_right = if ran.is_done() { graded.eq(grades) } else { case["may_stop"] == true && ran.is_refusal() };
        return (!is_right).then(|| format!("{}: {}{}", case["kind"], ran.stdout, ran.stderr));
    }

    let repeats = if case["verdicts_repeat"] == true { times } else { 1 };
    let is_right = |records: &[Record]| match strings(&case["verdicts"]) {
        Some(verdicts) => {
            records.iter().map(|record| &record.verdict).eq(verdicts.iter().cycle().take(repeats * verdicts.len()))
        }
        None => records.len() == times + 1 && records[times].verdict == part("last_verdict"),
    };
    let judgement = judge_text(&text, &arguments[1..], &Owner { is_right: &is_right, cells: None });
    let states_assumption = case["assumes"].as_str().is_some_and(|words| judgement.stderr.contains(words));
    let worst = match (case["may_stop"] == true, case["advice_is_sound"] == true) {
        (false, _) => Class::Right,
        (true, true) if !states_assumption => Class::RefusedUnhelpfully,
        // What is offered may be another honest reading.
        (true, _) => Class::WrongAfterFlags,
    };
    let offers_a_part = case["never_offers"].as_str().is_some_and(|part| judgement.stderr.contains(part));
    (judgement.class > worst || offers_a_part)
        .then(|| format!("{}: {:?}, {}", case["kind"], judgement.class, judgement.stderr))
}

#[test]
fn each_is_read_rightly_or_stops() {
    assert_none(include_str!("faults.jsonl").lines().map(|line| check(&serde_json::from_str(line).unwrap())));
}
