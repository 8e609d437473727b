//! How often an ordinary file may be misread or refused.

use std::ops::Range;

use crate::generate::OrdinaryFile;
use crate::judge::Class::{self, *};
use crate::judge::judge;
use crate::offenders::Offender;
use crate::seeds;

/// From this many records on, a file holds enough evidence never to be misread.
const TELLING_SIZE: usize = 10;

struct Case {
    class: Class,

    is_telling: bool,
    report: Option<String>,
}

impl Case {
    fn new(file: &OrdinaryFile) -> Self {
        let judgement = judge(file);
        let is_telling = file.rows.len() >= TELLING_SIZE;
        let mut case = Self { class: judgement.class, is_telling, report: None };
        if case.class > RightAfterFlags {
            let (fault, text) = (&format!("{:?}", case.class), &file.text());
            case.report = Some(Offender { file, fault, text, flags: &file.flags, details: &judgement.stderr }.report());
        }
        case
    }

    fn is_wrong(&self) -> bool {
        matches!(self.class, Wrong | WrongAfterFlags)
    }
}

fn print_table(cases: &[Case]) {
    println!("{:<20}{:>8}{:>14}", "class", "files", format!("{TELLING_SIZE}+ records"));
    let classes = [Right, RightAfterFlags, RefusedUnhelpfully, WrongAfterFlags, Wrong, Crashed];
    for class in classes {
        let members = cases.iter().filter(|case| case.class == class);

        let telling = members.clone().filter(|case| case.is_telling).count();
        println!("{:<20}{:>8}{telling:>14}", format!("{class:?}"), members.count());
    }
}

fn check_bounds(seeds: Range<u64>) {
    let cases = seeds::map_files(seeds, Case::new);
    for report in cases.iter().filter_map(|case| case.report.as_ref()) {
        println!("{report}");
    }
    print_table(&cases);
    let count = |is_fault: fn(&Case) -> bool| cases.iter().filter(|case| is_fault(case)).count();
    let bounds = [
        ("wrong with enough records to tell", count(|case| case.is_wrong() && case.is_telling), 0),
        ("wrong at any size", count(Case::is_wrong), cases.len().div_ceil(1000)),
        ("refused unhelpfully", count(|case| case.class == RefusedUnhelpfully), cases.len().div_ceil(50)),
        ("crashed", count(|case| case.class == Crashed), 0),
    ];
    let broken: Vec<_> = bounds
        .iter()
        .filter(|(_, found, allowed)| found > allowed)
        .map(|(fault, found, allowed)| format!("{fault}: {found}, where at most {allowed} may be"))
        .collect();
    assert!(broken.is_empty(), "of {} files:\n{}", cases.len(), broken.join("\n"));
}

#[test]
fn files_are_read_rightly_or_say_why_not() {
    check_bounds(seeds::QUICK);
}

#[test]
#[ignore = "takes minutes"]
fn files_are_read_rightly_or_say_why_not_at_length() {
    check_bounds(seeds::at_length());
}
