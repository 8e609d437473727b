//! The ways in which people write a corpus, crossed with the ways in which they save it.

use tictally::{Board, Game, Play, ReadOptions};

use super::boards;
use crate::support::{board, cpu, gzip};

pub struct Form {
    pub header: &'static str,
    /// The text of one record, with fields that [`fill`] replaces.
    pub record: &'static str,
    /// X, O and an empty cell, between bars.
    pub marks: &'static str,
    pub cells: Option<[i32; 3]>,
}

const fn form(header: &'static str, record: &'static str, marks: &'static str) -> Form {
    Form { header, record, marks, cells: None }
}

const fn numeric(header: &'static str, record: &'static str, marks: &'static str, cells: [i32; 3]) -> Form {
    Form { header, record, marks, cells: Some(cells) }
}

const UCI: &str = "TL,TM,TR,ML,MM,MR,BL,BM,BR,class\n";
const ARFF: &str = "% endgames\n@relation ttt\n\n@attribute 'top-left' {b,o,x}\n@attribute b {b,o,x}\n@attribute c {b,o,x}\n\
    @attribute d {b,o,x}\n@attribute e {b,o,x}\n@attribute f {b,o,x}\n@attribute g {b,o,x}\n@attribute h {b,o,x}\n\
    @attribute i {b,o,x}\n@attribute Class {positive,negative}\n\n@data\n";

/// In a record, `$` is the next cell, `<id>` its number, `<who>` and `<class>` labels, and `{move|separator|padding}` its moves.
pub const FORMS: &[Form] = &[
    form("", " $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ \n\n", "X|O| "),
    form("", " $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ \n", "X|O| "),
    form(
        "",
        "┌───┬───┬───┐\n│ $ │ $ │ $ │\n├───┼───┼───┤\n│ $ │ $ │ $ │\n├───┼───┼───┤\n│ $ │ $ │ $ │\n└───┴───┴───┘\n",
        "X|O| ",
    ),
    form(
        "",
        "+---+---+---+\n| $ | $ | $ |\n+---+---+---+\n| $ | $ | $ |\n+---+---+---+\n| $ | $ | $ |\n+---+---+---+\n\n",
        "X|O| ",
    ),
    form("", "$|$|$\n-+-+-\n$|$|$\n-+-+-\n$|$|$\n\n", "X|O|."),
    form("", "$ | $ | $\n---------\n$ | $ | $\n---------\n$ | $ | $\n\n", "X|O| "),
    form("", "$|$|$\n$|$|$\n$|$|$\n\n", "X|O|-"),
    form("", "---------\n| $ $ $ |\n| $ $ $ |\n| $ $ $ |\n---------\n", "X|O|_"),
    form("", "---------\n| $ $ $ |\n| $ $ $ |\n| $ $ $ |\n---------\n", "X|O| "),
    form("", "[ $ $ $ ]\n[ $ $ $ ]\n[ $ $ $ ]\n\n", "A|B|_"),
    form("", "[ $ $ $ ]\n[ $ $ $ ]\n[ $ $ $ ]\n\n", "X|O| "),
    form("", "$$$\n$$$\n$$$\n\n", "X|O|."),
    form("", "$$$\n$$$\n$$$\n", "x|o|-"),
    form("", "$$$\n$$$\n$$$\n---\n", "X|0|."),
    form("", "$ $ $\n$ $ $\n$ $ $\n\n", "X|O|?"),
    form("", "$,$,$\n$,$,$\n$,$,$\n\n", "X|O|"),
    form("", "[['$' '$' '$']\n ['$' '$' '$']\n ['$' '$' '$']]\n", "X|O| "),
    numeric("", "[[$ $ $]\n [$ $ $]\n [$ $ $]]\n\n", " 1.|-1.| 0.", [1, -1, 0]),
    numeric("", "[[$, $, $],\n [$, $, $],\n [$, $, $]]\n", "1|2|0", [1, 2, 0]),
    numeric("", "$$$\n$$$\n$$$\n\n", "1|2|0", [1, 2, 0]),
    form("", "$$$$$$$$$\n", "X|O|."),
    form("", "$$$$$$$$$\n", "X|O|-"),
    form("", "$$$$$$$$$\n", "X|O|#"),
    form("", "$$$/$$$/$$$\n", "A|B|_"),
    form("", "$$$ $$$ $$$\n", "X|O|E"),
    form("", "$ $ $ $ $ $ $ $ $\n", "x|o|b"),
    form("board\n", "\"$$$$$$$$$\"\n", "X|O| "),
    form("", "[$, $, $, $, $, $, $, $, $]\n", "'X'|'O'|None"),
    numeric("", "$$$$$$$$$\n", "2|1|0", [2, 1, 0]),
    form("", "{[R,C]|,}\n", ""),
    form("", "[{[R,C]|,}]\n", ""),
    form("", "[{[ R, C ]|, }],\n", ""),
    form("", "Input: @moves = ({[R,C]|,})\n", ""),
    form("", "@moves = ({[R,C]|,\n          })\n", ""),
    form("", "[\n{[R,C]|,\n}\n]\n", ""),
    form("", "{[R,C]|,\n  }\n", ""),
    form("", "{(r,c)| }\n", ""),
    form("", "{P(R,C)| }\n", ""),
    form("", "{R-C| }\n", ""),
    form("", "{R,C| }\n", ""),
    form("", "{N|}\n", ""),
    form("", "{n|}\n", ""),
    form("", "{N| }\n", ""),
    form("", "{N|,}\n", ""),
    form("", "{N|-}\n", ""),
    form("", "[{N|, }]\n", ""),
    form("", "[{N|, |-1}]\n", ""),
    form("", "{Sr| }\n", ""),
    form(UCI, "$,$,$,$,$,$,$,$,$,<class>\n", "x|o|b"),
    form("", "$,$,$,$,$,$,$,$,$,<class>\n", "x|o|b"),
    form("", "<id>;$;$;$;$;$;$;$;$;$;<who>\n", "X|O|"),
    form("", "<who>\t$\t$\t$\t$\t$\t$\t$\t$\t$\n", "X|O|-"),
    form("", "$, $, $, $, $, $, $, $, $, 1\n", "x|o|b"),
    form("", "$,$,$,$,$,$,$,$,$,\n", "x|o|b"),
    form("", "$ $ $ $ $ $ $ $ $ <class>\n", "x|o|b"),
    form("V1,V2,V3,V4,V5,V6,V7,V8,V9,V10\n", "$,$,$,$,$,$,$,$,$,b'<class>'\n", "b'x'|b'o'|b'b'"),
    form(
        "\"a\",\"b\",\"c\",\"d\",\"e\",\"f\",\"g\",\"h\",\"i\"\n",
        "\"<id>\",$,$,$,$,$,$,$,$,$\n",
        "\"X\"|\"O\"|\" \"",
    ),
    form("1,2,3,4,5,6,7,8,9\n", "$,$,$,$,$,$,$,$,$\n", "X|O|."),
    form("a1,a2,a3,b1,b2,b3,c1,c2,c3,winner\n", "$,$,$,$,$,$,$,$,$,X\n", "X|O|."),
    form("| id | board | winner |\n|---|---|---|\n", "| <id> | $$$$$$$$$ | <who> |\n", "X|O|."),
    form(ARFF, "$,$,$,$,$,$,$,$,$,<class>\n", "'x'|'o'|'b'"),
    form("", "$$$$$$$$$ <who>\n", "X|O|."),
    form("state,best_move,note\n", "\"$$$\n$$$\n$$$\",4,\"a, \"\"b\"\"\"\n", "X|O|."),
    form("id,board\n", "<id>,\"[[$,$,$],[$,$,$],[$,$,$]]\"\n", "\"\"X\"\"|\"\"O\"\"|\"\"\"\""),
    numeric("", "$,$,$,$,$,$,$,$,$\n", "1|-1|0", [1, -1, 0]),
    numeric("", "$ $ $ $ $ $ $ $ $ 4\n", "1|-1|0", [1, -1, 0]),
    numeric(",0,1,2,3,4,5,6,7,8,result\n", "<id>,$,$,$,$,$,$,$,$,$,1\n", "1.0|2.0|0.0", [1, 2, 0]),
    numeric(
        "# c0 c1 c2 c3 c4 c5 c6 c7 c8\n",
        "$ $ $ $ $ $ $ $ $\n",
        "1.000000e+00|-1.000000e+00|0.000000e+00",
        [1, -1, 0],
    ),
    numeric("player,board,reward\n", "X,\"[$, $, $, $, $, $, $, $, $]\",0\n", "-1.0|1.0|0.0", [-1, 1, 0]),
    form(
        "Winner,Move 1-X,Move 2-O,Move 3-X,Move 4-O,Move 5-X,Move 6-O,Move 7-X,Move 8-O,Move 9-X\n",
        "<who>,{R-C|,|---}\n",
        "",
    ),
    form("0,1,2,3,4,5,6,7,8,label\n", "{N|,|?},<class>\n", ""),
    form("", "<id>,{N|,|},<who>\n", ""),
    form("", "<who>,{N|,}\n", ""),
    form("", "{N|,},<who>\n", ""),
    form("", "{N|,},X\n", ""),
    form("", "{N|,|},O\n", ""),
    form("", "X,{N|,|?}\n", ""),
    form("", "<id>: {N| }\n", ""),
    form("", "{Sr|,}\n", ""),
    form("", "{P:N|,}\n", ""),
    form("", "<who>,{P:N|,}\n", ""),
    form("id,moves,winner\n", "<id>,\"{N|;}\",<who>\n", ""),
    form("id,board,winner\n", "<id>,$|$|$|$|$|$|$|$|$,<who>\n", "X|O|."),
    form("", "<id> {N| } <who>\n", ""),
    form("", "{N| }\t1\n", ""),
    form("", "{N|,};2\n", ""),
    form("X1,O1,X2,O2,X3,O3,X4,O4,X5\n", "{N|,|}\n", ""),
    form("0,1,2,3,4,5,6,7,8\n", "{N.0|,|}\n", ""),
    form("board,moves\n", "$$$$$$$$$,5\n", "X|O|."),
    form("", "$$$$$$$$$,in play\n", "x|o|b"),
    form("", "$$$$$$$$$,open\n", "A|B|?"),
    form("", "first run,$,$,$,$,$,$,$,$,$,still going\n", "X|O|"),
    numeric("NW,N,NE,W,C,E,SW,S,SE,winner\n", "$,$,$,$,$,$,$,$,$,1\n", "1|-1|0", [1, -1, 0]),
    form("game,final_board,moves\n", "<id>,.........,\"[{(R, C)|, }]\"\n", ""),
    form("result\tsequence\n", "<who>\t{n|}\n", ""),
    form("", "[\"$$$\",\"$$$\",\"$$$\"]\n", "X|O| "),
    form(
        "",
        "{{\"id\":<id>,\"input\":{{\"board\":[[$,$,$],[$,$,$],[$,$,$]]}},\"winner\":\"<who>\"}}\n",
        "\"X\"|\"O\"|null",
    ),
    form("", "{{\"text\":\"$|$|$\\n-+-+-\\n$|$|$\\n-+-+-\\n$|$|$\",\"score\":NaN}}\n", "X|O| "),
    form("", "{{\"board\":\".........\",\"moves\":[{N|,}],\"legal_moves\":[0,1,2]}}\n", ""),
    form("", "{{\n  \"moves\": [\n{[R, C]|,\n}\n  ]\n}}\n", ""),
    numeric("", "[[$,$,$],[$,$,$],[$,$,$]]\n", "1|2|0", [1, 2, 0]),
];

impl Form {
    pub fn options(&self) -> ReadOptions {
        self.cells.map_or(ReadOptions::new(), |[x, o, empty]| ReadOptions::new().cells(x, o, empty))
    }

    pub fn write(&self, games: &[Game]) -> String {
        games.iter().enumerate().fold(self.header.into(), |text, (id, game)| text + &self.fill(id, game))
    }

    fn fill(&self, id: usize, game: &Game) -> String {
        let outcome = game.board().outcome(tictally::Rules::Lines);
        let mut text = self.record.replace("{{", "\x01").replace("}}", "\x02").replace("<id>", &id.to_string());
        text = text.replace("<who>", ["X", "O", "draw", "pending"][outcome as usize]);
        text = text.replace("<class>", if outcome as usize == 0 { "positive" } else { "negative" });
        let marks: Vec<_> = self.marks.split('|').collect();
        for (cell, mark) in game.board().to_string().chars().enumerate().filter(|_| marks.len() == 3) {
            // `#` stands for the number of the cell.
            text = text.replacen('$', &marks["XO.".find(mark).unwrap()].replace('#', &(cell + 1).to_string()), 1);
        }
        if let Some((start, end)) = text.find('{').zip(text.find('}')) {
            let parts: Vec<_> = text[start + 1..end].split('|').collect();
            let spell = |(turn, &cell): (usize, &u8)| {
                let digit = |value: u8| char::from(b'0' + value);
                let field = |letter| match letter {
                    'R' => digit(cell / 3),
                    'C' => digit(cell % 3),
                    'N' => digit(cell),
                    'r' => digit(cell / 3 + 1),
                    'c' => digit(cell % 3 + 1),
                    'n' => digit(cell + 1),
                    'S' => char::from(b'a' + cell % 3),
                    'P' => ['x', 'o'][turn % 2],
                    other => other,
                };
                parts[0].chars().map(field).collect::<String>()
            };
            let mut moves: Vec<_> = game.moves().iter().enumerate().map(spell).collect();
            moves.resize(parts.get(2).map_or(moves.len(), |_| 9), parts.get(2).unwrap_or(&"").to_string());
            text.replace_range(start..=end, &moves.join(parts[1]));
        }
        text.replace('\x01', "{").replace('\x02', "}")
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
        ("\n \n# nothing yet\n", none(), &[]),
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
        ("48\n04\n", none(), &["....X...O", "X...O...."]),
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
        ("0 1 2 4 3 5 7 6 O\n", none(), &["XOXXOOOX."]),
        ("b2 a1 Pending\nb2 c3 a1 c1 Pending\nc3 a1 b2 Pending\n", none(), &["O...X....", "X.O.X...O", "O...X...X"]),
        (
            "draw,8,4\nO,7,3,8,4,0,5\ndraw,2,8,5,4\ndraw,0\n",
            none(),
            &["....O...X", "X..OOO.XX", "..X.OX..O", "X........"],
        ),
        ("#1,XXXOO....\n#2,OOOXX.X..\n", none(), &["XXXOO....", "OOOXX.X.."]),
        ("0,3,1,4,2,X\n0,3,1,4,8,5,O\n", none(), &["XXXOO....", "XX.OOO..X"]),
        ("X,O,,,,,,,,continue\nO,O,O,X,X,,X,,,O wins\n", none(), &["XO.......", "OOOXX.X.."]),
        ("\"x,x,x,o,o,b,b,b,b\",X wins\n\"x,b,b,b,b,b,b,b,b\",open\n", none(), &["XXXOO....", "X........"]),
        ("{\"board\":\"XO.......\",\"moves\":2}", none(), &["XO......."]),
        ("{\"moves\":[0]}", none(), &["X........"]),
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
