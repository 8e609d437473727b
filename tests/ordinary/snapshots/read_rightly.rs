//! The generated files that were read rightly with no flag but their owner's `--cells`.
//!
//! The snapshot has the generator's fingerprint, then a digit for each seed: 1 if its file was.

use std::ops::Range;

use super::{fingerprint, load, may_rewrite, store};
use crate::command::{Ran, eval, saved};
use crate::generate::OrdinaryFile;
use crate::offenders::{Offender, assert_none};
use crate::seeds;

const SNAPSHOT: &str = "read_rightly.txt";
const RECORDED: Range<u64> = 0..10_000;
const SEEDS_A_LINE: usize = 100;

fn generator_fingerprint() -> String {
    fingerprint(&seeds::map_files(seeds::QUICK, |file| file.text() + &file.flags.concat()).concat())
}

fn read_unprompted(file: &OrdinaryFile) -> Ran {
    eval(&file.flags, saved(&file.text()))
}

fn check(seeds: Range<u64>) {
    let snapshot = load(SNAPSHOT);
    let mut lines = snapshot.lines();
    assert_eq!(lines.next().unwrap(), generator_fingerprint(), "the generator has changed: rewrite the snapshots");
    let was_right: Vec<_> = lines.flat_map(str::chars).map(|digit| digit == '1').collect();
    assert_none(seeds::map_files(seeds, |file| {
        was_right.get(file.seed as usize).filter(|&&was_right| was_right)?;
        let ran = read_unprompted(file);
        (!ran.has_read(&file.truth)).then(|| {
            Offender { file, fault: "NoLongerRight", text: &file.text(), flags: &file.flags, details: &ran.stderr }
                .report()
        })
    }));
}

#[test]
fn what_was_read_rightly_still_is() {
    check(seeds::QUICK);
}

#[test]
#[ignore = "takes minutes"]
fn what_was_read_rightly_still_is_at_length() {
    check(seeds::at_length());
}

#[test]
#[ignore = "replaces a snapshot"]
fn rewrite() {
    if may_rewrite() {
        let digits =
            seeds::map_files(RECORDED, |file| if read_unprompted(file).has_read(&file.truth) { '1' } else { '0' });
        store(
            SNAPSHOT,
            [generator_fingerprint()].into_iter().chain(digits.chunks(SEEDS_A_LINE).map(String::from_iter)),
        );
    }
}
