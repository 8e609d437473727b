//! Small inputs that are easy to misread, each with its verdicts or with what its message must name.
//! One that `asks` must get its verdicts from the first offer.

use serde_json::Value;

use crate::advice;
use crate::command::{eval, saved, strings};
use crate::offenders::assert_none;

fn check(case: &Value, line_end: &str) -> Option<String> {
    let text = case["input"].as_str().unwrap().replace('\n', line_end);
    let flags = strings(&case["flags"]).unwrap();
    let mut ran = eval(&flags, saved(&text));
    if case["asks"] == true {
        let offers = advice::alternatives(ran.message());
        ran = eval(&advice::follow(&flags, offers.first().expect(&text)), saved(&text));
    }
    let verdicts = ran.records().map(|records| records.into_iter().map(|record| record.verdict).collect::<Vec<_>>());
    let (is_right, expected) = match case["message_names"].as_str() {
        Some(name) => ((ran.is_refusal() || ran.has_warning()) && ran.stderr.contains(name), &case["message_names"]),
        None => (verdicts == Some(strings(&case["verdicts"]).unwrap()) && !ran.has_warning(), &case["verdicts"]),
    };
    (!is_right)
        .then(|| format!("{}, flags {flags:?}: expected {expected}, read {verdicts:?}\n{}", case["kind"], ran.stderr))
}

fn check_all(line_end: &str) {
    assert_none(include_str!("inputs.jsonl").lines().map(|line| check(&serde_json::from_str(line).unwrap(), line_end)));
}

#[test]
fn each_gets_its_verdicts_or_its_message() {
    check_all("\n");
}

#[test]
fn each_gets_the_same_with_crlf() {
    check_all("\r\n");
}
