//! Errors and warnings as data: the problem, its place and the settings that mend it.

use std::error::Error as _;
use std::io::{self, Read};

use tictally::{
    Diagnosis, Error, Input, Malformed, Problem, ReadOptions, Report, Result, Rules, Setting, SettingValue,
};

use super::full_size::{Case, Played, Ply, assert_none, fault, played, write};
use crate::support::{cpu, gzip, npy, npz};

fn count(file: impl AsRef<[u8]>, options: ReadOptions) -> Result<Report> {
    cpu().count(Input::bytes("in", file.as_ref()).options(options), Rules::Lines)
}

/// Each choice of each remedy, as flags.
fn offers(diagnosis: &Diagnosis) -> Vec<String> {
    let choices = diagnosis.remedies.iter().flat_map(|remedy| &remedy.choices);
    choices.map(|choice| choice.iter().flat_map(Setting::arguments).collect::<Vec<_>>().join(" ")).collect()
}

fn rows(count: usize, row: impl Fn(Played) -> String) -> String {
    played().take(count).map(row).collect()
}

#[test]
fn an_error_has_its_problem_and_place_as_data() {
    use Problem::{BadCell, BadMove, BadRow, CellCount, MissingField, OffBoard, Syntax};
    let boards = rows(3000, |game| game.board() + "\n");
    let table = "id,board\n".to_owned() + &rows(2999, |game| format!("{},{}\n", game.id, game.board()));
    let objects = rows(3000, |game| format!("{{\"moves\":[{}]}}\n", game.list(",")));
    let cases = [
        (&boards, "XO..Z....", BadCell, 5),
        (&boards, "XO......", CellCount, 1),
        (&table, "7,XO.......,extra", BadRow, 13),
        (&table, "\"7,XO.......", Syntax, 1),
        (&objects, r#"{"moves":[4,12]}"#, OffBoard, 13),
        (&objects, r#"{"moves":[4,true]}"#, BadMove, 13),
        (&objects, r#"{"score":1}"#, MissingField, 1),
    ];
    for (start, line, problem, column) in cases {
        let error = count(format!("{start}{line}\n"), ReadOptions::new()).unwrap_err();
        let (Error::Record(record), Some(diagnosis)) = (&error, error.diagnosis()) else { panic!("{line}: {error}") };
        assert_eq!((diagnosis.problem, record.line, record.column), (problem, 3001, column), "{error}");
        assert!(offers(diagnosis).contains(&"--malformed skip".into()) && !diagnosis.cause.contains("--"), "{error}");
    }
}

#[test]
fn a_remedy_holds_settings_and_no_flags() {
    let error = count("first,second\nXO.......,X........\n", ReadOptions::new()).unwrap_err();
    let diagnosis = error.diagnosis().unwrap();
    let settings = diagnosis
        .remedies
        .iter()
        .flat_map(|remedy| &remedy.choices[0])
        .map(|setting| (setting.name, setting.value.clone()));
    let expected = ["first", "second"].map(|name| ("columns", SettingValue::Text(name.into())));
    assert_eq!((diagnosis.problem, settings.collect::<Vec<_>>()), (Problem::Ambiguous, expected.into()));
    let worded = diagnosis.worded(|choice| format!("<{}>", choice[0].name));
    assert!(
        worded.ends_with("<columns>; or if `second` is a board, give <columns>") && !worded.contains("--"),
        "{worded}"
    );
}

#[test]
fn a_failed_read_is_the_source_of_its_error() {
    struct Unplugged;
    impl Read for Unplugged {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let text = "XO.......\n".repeat(200_000);
    let zipped = gzip(text.as_bytes());
    let cases = [
        (Input::path("no/such/file"), io::ErrorKind::NotFound, None),
        (Input::reader("in", text.as_bytes().chain(Unplugged)), io::ErrorKind::ConnectionReset, None),
        (Input::bytes("in", &zipped[..zipped.len() - 20]), io::ErrorKind::UnexpectedEof, Some(Problem::CutOff)),
    ];
    for (input, kind, problem) in cases {
        let error = cpu().count(input, Rules::Lines).unwrap_err();
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        assert_eq!(source.map(io::Error::kind), Some(kind), "{error}");
        assert_eq!(error.diagnosis().map(|diagnosis| diagnosis.problem), problem, "{error}");
    }
}

#[test]
fn a_reading_that_is_never_guessed_is_offered() {
    let none = ReadOptions::new;
    let cases: [(Case, &str); 6] = [
        (
            (none(), "episode,t,action\n@", |game| {
                game.plies("", |Ply { id, turn, cell, .. }| format!("{id},{turn},{cell}\n"))
            }),
            "--game episode",
        ),
        (
            (none(), "@", |game| game.plies("", |Ply { id, cell, .. }| format!("{{\"g\":{id},\"move\":{cell}}}\n"))),
            "--game g",
        ),
        (
            (none(), "@@\n", |game| game.plies("", |Ply { row, col, .. }| format!("{row},{col}\n"))),
            "--format move-rows",
        ),
        ((none(), "@", |game| format!("{:?}\n", game.one_hot([0, 1, 2], 2, false))), "--planes x,o"),
        ((none(), "@", |game| format!("{{\"obs\":{:?}}}\n", game.one_hot([2, 1, 0], 3, false))), "--planes empty,o,x"),
        ((none(), "@", |game| format!("{{\"text\":\"Look at {} and say who won.\"}}\n", game.board())), "--extract"),
    ];
    assert_none(cases.map(|((options, frame, record), flags)| {
        let diagnoses = match count(write(frame, played(), record).0, options) {
            Ok(report) => report.warnings.into_iter().map(|warning| warning.diagnosis).collect(),
            Err(error) => Vec::from_iter(error.diagnosis().cloned()),
        };
        (!diagnoses.iter().flat_map(offers).any(|offer| offer.contains(flags)))
            .then(|| format!("no {flags} in {diagnoses:?}"))
    }));
}

#[test]
fn larger_boards_are_refused_by_name() {
    // The picture of a 3×3 game, with a margin.
    let text =
        |head: &str, picture, marks| (head.to_owned() + &rows(3000, |game| game.draw(picture, marks))).into_bytes();
    let (letters, numbers) = (["X", "O", "."], ["1", "-1", "0"]);
    let (none, signed) = (ReadOptions::new, || ReadOptions::new().cells(1, -1, 0));
    let cases = [
        (text("", "$$$.$$$.$$$.....\n", letters), none(), "4x4"),
        (text("", "$ | $ | $ | .\n$ | $ | $ | .\n$ | $ | $ | .\n. | . | . | .\n\n", letters), none(), "4x4"),
        (text("", "$$$..\n$$$..\n$$$..\n.....\n.....\n\n", letters), none(), "5x5"),
        (text("name,board\n", "ann,$$$./$$$./$$$./....\n", letters), none(), "4x4"),
        (text("", "$,$,$,b,$,$,$,b,$,$,$,b,b,b,b,b,positive\n", ["x", "o", "b"]), none(), "4x4"),
        (text("", "{\"board\":[[$,$,$,0],[$,$,$,0],[$,$,$,0],[0,0,0,0]]}\n", numbers), none(), "4x4"),
        (text("", "$,$,$,0,$,$,$,0,$,$,$,0,0,0,0,0\n", numbers), signed(), "4x4"),
        (npy("|i1", "(3000, 4, 4)", &[0; 48_000]), signed(), "4x4"),
    ];
    assert_none(cases.map(|(file, options, size)| {
        let found = count(&file, options).map(|report| report.read_as);
        let diagnosis = found.as_ref().err().and_then(Error::diagnosis);
        let is_named =
            diagnosis.is_some_and(|found| found.problem == Problem::LargerBoard && found.cause.contains(size));
        (!is_named).then(|| format!("{:?}: {found:?}", String::from_utf8_lossy(&file[..80])))
    }));
}

#[test]
fn a_row_of_totals_or_units_has_its_place_and_the_flag_that_passes_over_it() {
    let board = |game: Played| format!("{},{},1.5\n", game.id, game.board());
    let moves = |game: Played| format!("{},{},1.5\n", game.id, game.list(" "));
    let cells = |game: Played| game.draw("$,$,$,$,$,$,$,$,$,1.5\n", ["x", "o", ""]);
    let none = ReadOptions::new;
    let cases: [(Case, bool); 5] = [
        ((none(), "id,board,seconds\n@TOTAL,,4500\n", board), true),
        ((none(), "id,moves,seconds\n@Average,,1.5\n", moves), true),
        ((none(), "name,a,b,c,d,e,f,g,h,i,seconds\nann,@Sum,,,,,,,,,,4500\n@ann,", cells), true),
        ((none(), "id,board,time\n-,(marks),(s)\n@", board), false),
        ((none(), "id,moves,time\nunits,,ms\n@", moves), false),
    ];
    assert_none(cases.map(|((options, frame, record), is_last)| {
        let (text, games) = write(frame, played(), record);
        let line = if is_last { games.len() as u64 + 2 } else { 2 };
        match count(&text, options.clone()) {
            Err(Error::Record(error))
                if error.line == line && offers(&error.diagnosis).contains(&"--malformed skip".into()) =>
            {
                fault(text.as_bytes(), &options.malformed(Malformed::Skip), &games, false)
            }
            found => Some(format!("{frame:?}: {found:?}")),
        }
    }));
}

#[test]
fn a_run_that_skips_every_record_fails() {
    let skip = || ReadOptions::new().columns("board").malformed(Malformed::Skip);
    let broken = "id,board\n".to_owned() + &rows(3000, |game| format!("{},lost\n", game.id));
    assert_eq!(count(&broken, skip()).unwrap_err().diagnosis().unwrap().problem, Problem::NoRecords);
    assert_eq!(count("id,board\n", skip()).unwrap().warnings, []);
    let report = count(broken + "3000,XXXOO....\n", skip()).unwrap();
    assert_eq!((report.tally.x, report.skipped, report.warnings), (1, 3000, vec![]));
}

#[test]
fn an_archive_that_is_ambiguous_or_damaged_is_refused() {
    let packed = npy("<u2", "(3000, 2)", &[7, 0, 24, 0].repeat(3000));
    let diagnosis = |file: &[u8]| count(file, ReadOptions::new()).unwrap_err().diagnosis().cloned().unwrap();
    let two = diagnosis(&npz(&[("train", &packed), ("test", &packed)], true));
    assert_eq!(
        (two.problem, offers(&two)),
        (Problem::Ambiguous, vec!["--columns train".into(), "--columns test".into()])
    );
    let mut archive = npz(&[("boards", &packed)], false);
    assert_eq!(diagnosis(&archive[..6000]).problem, Problem::CutOff);
    archive[6000] ^= 1;
    assert_eq!(diagnosis(&archive).problem, Problem::CutOff);
}
