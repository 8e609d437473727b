//! What must hold of any ordinary file.

use serde_json::Value;

use crate::command::{Record, eval, run, saved, strings};
use crate::damage::Damage;
use crate::dice::Dice;
use crate::generate::OrdinaryFile;
use crate::judge::{Class, judge};
use crate::offenders::{Offender, assert_none};
use crate::seeds;

/// From this many records on, the rest of a file outweighs any one line.
const STEADY_SIZE: usize = 20;

fn flipped_by_damage(file: &OrdinaryFile) -> Option<String> {
    let size = file.rows.len();
    if size < STEADY_SIZE {
        return None;
    }
    let judgement = judge(file);
    if !matches!(judgement.class, Class::Right | Class::RightAfterFlags) {
        return None;
    }
    let flags = &[judgement.flags, vec!["--malformed".into(), "skip".into()]].concat();
    let dice = &mut Dice::new(!file.seed);
    Damage::ALL.into_iter().find_map(|damage| {
        // The first row is where damage can pass for a heading.
        let row = if dice.percent(25) { 0 } else { dice.below(size) };
        let mut rows = file.rows.clone();
        rows[row] = damage.apply(dice, file, row)?;
        let text = &file.text_with(&rows);
        let ran = eval(flags, saved(text));
        if ran.records().is_some_and(|records| keeps_all_but(row, &file.truth, &records)) {
            return None;
        }
        // A first row of words is a header, and a key that has changed its name may say who opens. Both ask.
        if ran.is_refusal() && ran.message().contains(": if ") && matches!(damage, Damage::Words | Damage::StrayDigit) {
            return None;
        }
        let details = &format!("record {} became {:?}\n{}", row + 1, rows[row], ran.stderr);
        Some(Offender { file, fault: &format!("{damage:?}"), text, flags, details }.report())
    })
}

/// The damaged record may be skipped, or read as anything.
fn keeps_all_but(damaged: usize, truth: &[Record], read: &[Record]) -> bool {
    (truth.len() - 1..=truth.len()).contains(&read.len())
        && read.starts_with(&truth[..damaged])
        && read.ends_with(&truth[damaged + 1..])
}

fn unpinned_by_sniff(file: &OrdinaryFile) -> Option<String> {
    let (text, given) = (&file.text(), &judge(file).flags);
    let input = saved(text);
    let records = eval(given, &input).records()?;
    let sniffed = run(&["sniff", "--json"], given, &input);
    let pinning = serde_json::from_str(&sniffed.stdout).ok().and_then(|reading: Value| strings(&reading["flags"]));
    let Some(flags) = &pinning else {
        return Some(Offender { file, fault: "NotSniffed", text, flags: given, details: &sniffed.stderr }.report());
    };
    let pinned = eval(flags, &input);
    (!pinned.has_read(&records) || pinned.has_warning())
        .then(|| Offender { file, fault: "NotPinned", text, flags, details: &pinned.stderr }.report())
}

#[test]
fn one_damaged_line_never_flips_the_reading() {
    assert_none(seeds::map_files(seeds::QUICK, flipped_by_damage));
}

#[test]
#[ignore = "takes minutes"]
fn one_damaged_line_never_flips_the_reading_at_length() {
    assert_none(seeds::map_files(seeds::at_length(), flipped_by_damage));
}

#[test]
fn the_flags_of_sniff_pin_the_reading() {
    assert_none(seeds::map_files(seeds::QUICK, unpinned_by_sniff));
}

#[test]
#[ignore = "takes minutes"]
fn the_flags_of_sniff_pin_the_reading_at_length() {
    assert_none(seeds::map_files(seeds::at_length(), unpinned_by_sniff));
}
