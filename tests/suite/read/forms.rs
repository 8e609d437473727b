//! The ways in which people write a corpus, crossed with the ways in which they save it.

use tictally::{Board, Format, Game, Play, ReadOptions};

use super::boards;
use crate::forms::{ARFF, UCI, Writable};
pub use crate::forms::{FORMS, Form};
use crate::support::{Whole, board, cpu, gzip};

impl Writable for Game {
    fn cells_played(&self) -> &[u8] {
        self.moves()
    }

    fn marks(&self) -> String {
        self.board().to_string()
    }

    fn label(&self) -> &'static str {
        ["X", "O", "draw", "pending"][self.board().outcome(tictally::Rules::Lines) as usize]
    }
}

impl Form {
    pub fn options(&self) -> ReadOptions {
        let options = self.columns.map_or(ReadOptions::new(), |columns| ReadOptions::new().columns(columns));
        self.cells.map_or(options.clone(), |[x, o, empty]| options.cells(x, o, empty))
    }
}

pub fn sample_games(count: u64, seed: u64) -> Vec<Game> {
    cpu().generate(&Play::new(count).seed(seed).unfinished(0.3)).unwrap().games
}

#[test]
fn every_form_reads_the_same_however_it_is_saved() {
    let games = sample_games(60, 0);
    let expected: Vec<Board> = games.iter().map(Game::board).collect();
    let mut failures = Vec::new();
    for form in FORMS {
        let text = form.write(&games);
        if form.columns.is_some() && boards(&text, &ReadOptions::new()).is_ok() {
            failures.push(format!("NOT ASKED {:?}", form.record));
        }
        let utf16 =
            |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>();
        let is_json = form.record.contains("{{") || form.record.contains("None");
        let variants: Vec<(&str, Vec<u8>)> = vec![
            ("as written", text.clone().into()),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("a byte-order mark", format!("\u{feff}{text}").into()),
            ("no final newline", text.trim_end_matches('\n').into()),
            ("stripped", text.lines().map(|line| line.trim_end().to_owned() + "\n").collect::<String>().into()),
            ("blank lines around", format!("\n\n{text}\n\n\n").into()),
            (
                "blank lines between",
                Form { record: (form.record.to_owned() + "\n\n").leak(), ..*form }.write(&games).into(),
            ),
            ("lower case", if is_json { text.clone() } else { text.to_lowercase() }.into()),
            ("upper case", if is_json || text.contains("b'") { text.clone() } else { text.to_uppercase() }.into()),
            ("a comment", format!("# seed 0\n{text}").into()),
            (
                "a title",
                if form.header == ARFF { text.clone() } else { format!("Random games, second run\n\n{text}") }.into(),
            ),
            ("appended", (form.write(&games[..25]) + "\u{feff}" + &form.write(&games[25..])).into()),
            ("UTF-16LE", utf16(u16::to_le_bytes)),
            ("UTF-16BE", utf16(u16::to_be_bytes)),
            ("gzip in two members", [gzip(&text.as_bytes()[..99]), gzip(&text.as_bytes()[99..])].concat()),
            ("zstd", zstd::encode_all(text.as_bytes(), 1).unwrap()),
        ];
        for (variant, bytes) in variants {
            match boards(bytes, &form.options()) {
                Ok(boards) if boards == expected => {}
                Ok(_) => failures.push(format!("MISREAD {:?}, {variant}", form.record)),
                Err(error) => failures.push(format!("{:?}, {variant}: {error}", form.record)),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn small_inputs_mean_what_they_say() {
    let none = ReadOptions::new;
    let cases: &[(&str, ReadOptions, &[&str])] = &[
        ("", none(), &[]),
        ("\n \n", none(), &[]),
        ("board,outcome\n", none(), &[]),
        (UCI, none(), &[]),
        ("[]", none(), &["........."]),
        ("[0,2]", none(), &["..X......"]),
        ("{\"moves\":[0,2]}", none(), &["X.O......"]),
        ("[[0,2],[1,1]]", none(), &["..X.O...."]),
        ("[[0,4,8],[0,1,2,3]]", none(), &["X...O...X", "XOXO....."]),
        ("[[[0,0]],[],[[1,1],[2,2]]]", none(), &["X........", ".........", "....X...O"]),
        ("[\n \"XO.......\",\n \"....X....\"\n]\n", none(), &["XO.......", "....X...."]),
        ("[{\"b\":\"XO.......\"},{\"b\":\"....X....\"}]", none(), &["XO.......", "....X...."]),
        ("[\"X O\",\" X \",\"   \"]", none(), &["X.O.X...."]),
        ("[[0,0,1],[0,1,2],[2,1,0]]", none().cells(1, 2, 0), &["..X.XOOX."]),
        ("12X4O6789", none(), &["..X.O...."]),
        ("X0.X0..0X", none(), &["XO.XO..OX"]),
        ("X O\n   \n  X\n\n   \n   \n   \n", none(), &["X.O.....X", "........."]),
        ("X O\n X\nO\n", none(), &["X.O.X.O.."]),
        ("X O  X   \n         \n", none(), &["X.O..X...", "........."]),
        ("X O  X  O\n XO\n", none(), &["X.O..X..O", ".XO......"]),
        ("XXX\nOO-\n---\n", none(), &["XXXOO...."]),
        ("X.O\n\n...\n\nO.X\n\n\n\nXXX\n\n...\n\nOO.\n", none(), &["X.O...O.X", "XXX...OO."]),
        ("2\nX.O\n...\nO.X\n\nXXX\n...\nOO.\n", none(), &["X.O...O.X", "XXX...OO."]),
        ("XXXOO....\nend\n", none(), &["XXXOO...."]),
        ("48\n04\n", none().format(Format::Moves), &["....X...O", "X...O...."]),
        ("1 5 9", none(), &["X...O...X"]),
        ("1 5 8", none().base(1), &["X...O..X."]),
        ("4,0,9,9,10", none().pad([9, 10]), &["O...X...."]),
        ("-1,-1,4,0,8,1,?,-,---", none(), &["OO..X...X"]),
        ("4,0,-1,-1,-1,-1,-1,-1,-1", none().notation(tictally::Notation::Moves), &["O...X...."]),
        ("o(0,0) x(1,1)", none(), &["O...X...."]),
        ("a1 b2 c1", none(), &["X.X.O...."]),
        ("[0,0],[1,1],\n[2,2]\n", none(), &["X...O....", "........X"]),
        ("x,o,b,b,b,b,b,b,b,x", none().columns("2-10"), &["O.......X"]),
        ("a,b\nXO.......,X........\n", none().columns("b"), &["X........"]),
        ("{\"a\":{\"b\":\"X........\"},\"c\":\"XO.......\"}", none().columns("a.b"), &["X........"]),
        ("m2,m1,m3\n0,4,8\n", none(), &["O...X...X"]),
        ("BL,BM,BR,ML,MM,MR,TL,TM,TR\nx,b,b,b,o,b,b,b,b\n", none(), &["....O.X.."]),
        ("XO.......\nX........\n", none().header(true), &["X........"]),
        ("1,2,3,4,5,6,7,8,9\nX,2,3,4,5,6,7,8,9\n", none().header(false), &[".........", "X........"]),
        ("x,,,,o,,,,\n,,,,,,,,\n", none(), &["X...O....", "........."]),
        ("---\n---\n---\n\nXOX\nXOO\nOXX\n", none(), &[".........", "XOXXOOOXX"]),
        ("A1,B1,A2,B2,A3\nB2,A2,B1,C2,B3\n", none(), &["XO.XO.X..", ".X.OXO.X."]),
        ("0 1 2 4 3 5 7 6 O\n", none().columns("1-8").opener("x"), &["XOXXOOOX."]),
        (
            "b2 a1 Pending\nb2 c3 a1 c1 Pending\nc3 a1 b2 Pending\n",
            none().columns("1..-2"),
            &["O...X....", "X.O.X...O", "O...X...X"],
        ),
        (
            "draw,8,4\nO,7,3,8,4,0,5\ndraw,2,8,5,4\ndraw,0\n",
            none().columns("2.."),
            &["....O...X", "X..OOO.XX", "..X.OX..O", "X........"],
        ),
        ("#1,XXXOO....\n#2,OOOXX.X..\n", none(), &["XXXOO....", "OOOXX.X.."]),
        ("0,3,1,4,2,X\n0,3,1,4,8,5,O\n", none().columns("1..-2").opener("x"), &["XXXOO....", "XX.OOO..X"]),
        ("X,O,,,,,,,,continue\nO,O,O,X,X,,X,,,O wins\n", none(), &["XO.......", "OOOXX.X.."]),
        ("\"x,x,x,o,o,b,b,b,b\",X wins\n\"x,b,b,b,b,b,b,b,b\",open\n", none(), &["XXXOO....", "X........"]),
        ("{\"board\":\"XO.......\",\"moves\":2}", none(), &["XO......."]),
        ("{\"moves\":[0]}", none(), &["X........"]),
        ("moves,winner\n0,3,1,4,2,1\n0,3,1,4,8,5,2\n", none(), &["XXXOO....", "XX.OOO..X"]),
        ("id,moves,winner\n1,4,0,2,8,3,6,1,7,O\n", none(), &["OXXXX.OOO"]),
        (&"0,3,1,4,2,1\n0,3,1,4,8,5,2\n".repeat(5), none().columns("1..-2"), &["XXXOO....", "XX.OOO..X"].repeat(5)),
        ("_X_|_X_|_X_\n_O_|_O_|___\n___|___|___\n", none(), &["XXXOO...."]),
        ("1,,,,-1,,,,", none().cells(1, -1, f64::NAN), &["X...O...."]),
    ];
    let wrong = cases.iter().filter_map(|(text, options, expected)| {
        let found = boards(text, options);
        (found != Ok(expected.iter().map(|it| board(it)).collect())).then(|| format!("{text:?}: {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_json_array_streams_on_one_line_at_any_length() {
    let games = sample_games(100_000, 1);
    let items: Vec<_> = games.iter().map(|game| format!("{{\"moves\":{:?}}}", game.moves())).collect();
    let text = format!("[{}]", items.join(","));
    assert!(boards(&text, &ReadOptions::new()).unwrap() == games.iter().map(Game::board).collect::<Vec<_>>());
    let column = text.len() - 1;
    assert!(
        boards(&text[..column], &ReadOptions::new())
            .unwrap_err()
            .starts_with(&format!("in:1:{column}: the JSON array is cut off"))
    );
}
