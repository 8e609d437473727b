//! Bad input: refused with its place and a remedy, or skipped or counted as asked.

use snapbox::{assert_data_eq, file};
use tictally::{Error, Input, Malformed, Outcome, Problem, ReadOptions, Rules};

use super::boards;
use super::forms::{FORMS, sample_games};
use crate::support::{Whole, cpu, gzip};

#[test]
fn bad_input_is_refused_with_its_place_and_a_remedy() {
    let deep = format!("{}0{}", "[".repeat(40), "]".repeat(40));
    let long = format!("XO.......\n{}\n", "X".repeat(1 << 21));
    let open = format!("[[0,0],\n{}", " [1,1],\n".repeat(200_000));
    let late_dashes = "XOX\nXOO\nOXX\n\n".repeat(1200) + "---\n---\n---\n";
    let unclosed = "[[0,0],\n".repeat(100);
    let zipped = gzip("XO.......\n".repeat(1000).as_bytes());
    let noise: Vec<u8> = (0..5000u32).map(|i| (i.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let cases: &[(&[u8], &str)] = &[
        (b"XO.X..O.", "in:1:1: found 8 cells"),
        (b"XO.X..O...", "in:1:1: found 10 cells"),
        (b"XO.X..Q..\nXO.X..O..\n", "in:1:7: `Q` is no cell"),
        (b"XO.X..O..\nXO.X..O..\nXO.X..7..\n", "in:3:7: `7` is no cell"),
        (b"XO.X..O..\nAB.A..B..\n", "in:2:1: `A` is no cell"),
        (b"XO.X..O..\n[0,0],[1,1]\nXO.X..O..\n", "in:2:1: found 4 cells"),
        (b"XO.X..O..\nhello\n", "in:2:1: `hello` is no board"),
        (b"hello world\n", "in:1:1:"),
        (b"[7,0]", "in:1:2: row `7` is off the board"),
        (b"[[0,0],[7,0]]", "in:1:9: row `7` is off the board"),
        (b"[0,0],[1,1]\n[3,3]\n", "in:2:2: row `3` is off the board: use 0 to 2"),
        (b"[[0,0],[1,1,2]]", "in:1:8: `[1,1,2]` is no move"),
        (b"[[0,0],[1,1]\n[[0,0]]\n", "in:1:1: this bracket is never closed"),
        (b"[0,0],[1,1],oops", "in:1:13: `oops` is no move"),
        (b"0,4,-1,8", "in:1:5: padding stands where a move should"),
        (b"{\"moves\":[null,0,4]}", "in:1:11: padding stands where a move should"),
        (b"x(0,0) (1,1)", "in:1:9: only some of these moves name their player"),
        (b"a1 d2", "in:1:4: column `d` is off the board"),
        (b"# nothing yet\n", "nothing but titles and comments"),
        (b"X11 O21", "in:1:2: cell `11` is off the board"),
        (b"O1,X1,O2,X2,O3\n0,3,1,4,2\n", "give --columns 1-5"),
        (b"1 5 8", "give --base 0 or --base 1"),
        (b"1,0,0,0,-1,0,0,0,1", "--cells 1,-1,0"),
        (b"120000001\n", "--cells 1,2,0"),
        (b"X.O\n...\nO.X\n\nXXX\n...\n", "in:5:1: this grid has 2 rows"),
        (b"X.O\n...\n\nXXX\n...\nOO.\n", "in:1:1: this grid has 2 rows"),
        (b" X | O | X \n O | X | O \n", "in:1:1: this grid has 2 rows"),
        (b"XOX\nOXO\nXO", "in:3:1: found 2 cells"),
        (" X │ O │ X \n───┼───┼───\n X │ Q │ X \n───┼───┼───\n X │ O │ X \n".as_bytes(), "in:3:6: `Q` is no cell"),
        (b"3\nXO.......\nX........\n", "announces 3 boards and it holds 2"),
        (b"x,o,b,b,b,b,b,b,b,x", "give --columns 2-10"),
        (b"a,b\nXO.......,X........\n", "give --columns a; or if `b` is a board, give --columns b"),
        (b"x,q,b,b,b,b,b,b,b,positive\n", "in:1:3: `q` is no cell"),
        (b"x,o,b,b,b,b,b,b,b,true\nx,o,b,b,b,b,b,b,true\nx,o,b,b,b,b,b,b,b,true\n", "in:2:21: this row has 9 fields"),
        (b"board,winner\noops,X\nXO.......,O\n", "in:2:1: `oops` is no board"),
        (b"board,note\nXO.......,\"a\nX........,b\n", "in:2:1: a quote in this row is never closed"),
        (b"{\"moves\":[0,4]}\n{\"move\":3}\n", "in:2:1: this record has no `moves`"),
        (b"{\"moves\":[0,4]}\n{\"moves\":null}\n", "in:2:10: this is no board or move list"),
        (b"{\"moves\":[0,4]}\n{\"moves\":[0,4]\n", "in:2:14: this is not JSON"),
        (b"[{\"moves\":[0,4]},", "the JSON array is cut off"),
        (b"[{\"moves\":[0,4]} {\"moves\":[0,4]}]", "in:1:18: a comma must stand here"),
        (b"{\"name\":\"x\"}", "no games were found"),
        (b"b,b,positive\nx,x,x,o,o,b,b,b,b,positive\nx,x,x,o,o,b,b,b,b,positive\n", "in:1:13: this row has 3 fields"),
        (b"XXXOONNNN\nXOXXOOOXX\n", "in:1:6: `N` is no cell"),
        (b"##X#O####\n", "in:1:1: `#` is no cell"),
        (b"\"moves\":[4,0],\"winner\":\"X\"}\n{\"moves\":[0,3,1,4,2]}\n", "in:1:"),
        (b"{\"state\":\"XXXOO....\",\"actions\":[5,6,7,8]}", "--columns state or --columns actions"),
        (b"x_moves,o_moves\n0 1 2,3 4\n", "each player's moves stand in a column of their own"),
        (b"0,3,1,4,2,X\n0,3,1,4,8,5,O\n0,4\n4,0,8,open\n", "give --columns 1-6"),
        (b"[1,1,1,2,2,0,0,0,0,5]\n[2,2,2,1,1,0,1,0,0,7]\n", "--cells 1,2,0"),
        (b"board,value\n111220000,1\n12000,0\n10000,0\n", "--cells 1,2,0"),
        (
            b"   |   |\n X | O | X\n___|___|___\n   |   |\n O | X | O\n___|___|___\n   |   |\n",
            "in:1:1: this grid has 2 rows",
        ),
        (b"\"board\": \"XO.X..O..\", \"w\": 1}\n{\"board\": \"XXXOO....\", \"w\": 1}\n", "in:1:"),
        (b"id,moves\n1,0\n2,4\n3,8\n", "no record holds two moves"),
        (b"X:7,O:5,X:ERROR\nX:0,O:4\n", "in:1:9: `X:ERROR` is no move"),
        (b"OXOERROR\nXXXOO....\n", "in:1:"),
        (b"OX..ERROR\nXXXOO....\n", "in:1:"),
        (late_dashes.as_bytes(), "in:4801:1: dashes were taken for rules"),
        (unclosed.as_bytes(), "in:1:1: this bracket is never closed"),
        (deep.as_bytes(), "nest over 32 deep"),
        (long.as_bytes(), "in:2:1: this record is over 1 MiB"),
        (open.as_bytes(), "in:1:1: this record is over 1 MiB"),
        (&zipped[..zipped.len() - 9], "the gzip data is cut off or damaged"),
        (&noise, "binary data"),
        (b"X\0O\0.\0.\0.\0.\0.\0.\0.\0", "UTF-16 with no byte-order mark"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04\0\0notes.txt", "zip archive"),
        (b"PK\x03\x04\0\0[Content_Types].xml", "workbook"),
    ];
    let (mut messages, mut misses) = (String::new(), Vec::new());
    for &(bytes, expected) in cases {
        let message = match boards(bytes, &ReadOptions::new()) {
            Err(message) if message.contains(expected) && message.len() < 400 => message,
            other => {
                misses.push(format!("{other:?} should hold {expected:?}"));
                continue;
            }
        };
        messages += &format!("{:?}\n{message}\n\n", problem_in(bytes, &ReadOptions::new()).0);
    }
    assert!(misses.is_empty(), "{misses:#?}");
    assert_data_eq!(messages, file!["errors.snapshot.txt": Text].raw());
}

/// The kind of error that `bytes` give, and its line if it has one.
fn problem_in(bytes: &[u8], options: &ReadOptions) -> (Problem, Option<u64>) {
    let error = cpu().count(Input::bytes("in", bytes).options(options.clone()), Rules::Lines).unwrap_err();
    (error.diagnosis().unwrap().problem, if let Error::Record(record) = &error { Some(record.line) } else { None })
}

#[test]
fn a_damaged_record_is_never_passed_over_or_read_another_way() {
    let games = sample_games(60, 0);
    let mut problems = String::new();
    for (form, damaged) in FORMS.iter().flat_map(|form| [(form, 0), (form, 30), (form, 59)]) {
        // Replace the record's first cell, or the first digit of its moves.
        let marker =
            if form.marks.is_empty() { form.record.replace("{{", "\0\0").find('{') } else { form.record.find('$') }
                .unwrap();
        let broken = format!("{}Z{}", &form.record[..marker], &form.record[marker..]);
        let bad = super::forms::Form { header: "", record: broken.leak(), ..*form };
        let rest = super::forms::Form { header: "", ..*form };
        let text =
            form.write(&games[..damaged]) + &bad.write(&games[damaged..=damaged]) + &rest.write(&games[damaged + 1..]);
        boards(&text, &form.options()).expect_err(form.record);
        let (problem, line) = problem_in(text.as_bytes(), &form.options());
        problems += &format!("{:?}, record {damaged}: {problem:?} in line {line:?}\n", form.record);
    }
    assert_data_eq!(problems, file!["damage.snapshot.txt": Text].raw());
}

#[test]
fn control_characters_are_escaped() {
    let error = boards("XO.......\nXO\x1b[2J\u{9b}\u{202e}..\x07\n", &ReadOptions::new()).unwrap_err();
    assert!(
        error.contains("\\u{1b}") && error.chars().all(|c| c == '\n' || c.is_ascii_graphic() || c == ' '),
        "{error:?}"
    );
}

#[test]
fn skip_counts_malformed_records_and_shows_the_first_few() {
    let text = "XXXOO....\noops\n".repeat(20);
    let report =
        cpu().count(Input::text(&text).options(ReadOptions::new().malformed(Malformed::Skip)), Rules::Lines).unwrap();
    assert_eq!((report.tally.boards(), report.tally.x, report.skipped), (20, 20, 20));
    assert_eq!(report.skipped_examples.iter().map(|it| it.line).collect::<Vec<_>>(), [2, 4, 6, 8, 10]);
}

#[test]
fn invalid_gives_one_verdict_for_each_line() {
    use Outcome::{Invalid, Pending, X};
    let text = "Sure, here it is:\n[[0,0],[1,0],[0,1],[1,1],[0,2]]\n\n[[0,0],[1,1],\n[[0,0]]\n# done\n[[9,9]]\nend\n";
    let input = Input::text(text).options(ReadOptions::new().malformed(Malformed::Invalid));
    assert_eq!(
        cpu().evaluate(input, Rules::Lines).unwrap().outcomes,
        [Invalid, X, Invalid, Invalid, Pending, Invalid, Invalid, Invalid]
    );
}

#[test]
fn lines_that_are_passed_over_are_reported() {
    let text = "My games\nboard,winner\nXO.......,-\nboard,winner\nX........,-\n";
    let read_as = &cpu().count(Input::text(text), Rules::Lines).unwrap().read_as[0];
    assert!(
        read_as.contains("1 title line (`My games`) and a header") && read_as.contains("1 line among the records"),
        "{read_as}"
    );
    assert!(cpu().count(Input::text("[3,3]"), Rules::Lines).unwrap().read_as[0].contains("numbered from 1"));
    assert!(cpu().count(Input::text("XXX00...."), Rules::Lines).unwrap().read_as[0].contains("0 taken for a typed O"));
}
