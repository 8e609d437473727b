//! The ways in which people write a corpus.

/// What a form needs to know of a legal game.
pub trait Writable {
    fn cells_played(&self) -> &[u8];
    /// The last position, as nine of `X`, `O` and `.`.
    fn marks(&self) -> String;
    /// `X`, `O`, `draw` or `pending`.
    fn label(&self) -> &'static str;
}

pub struct Form {
    pub header: &'static str,
    /// The text of one record, with fields that [`fill`] replaces.
    pub record: &'static str,
    /// X, O and an empty cell, between bars.
    pub marks: &'static str,
    pub cells: Option<[i32; 3]>,
    /// The answer to the question that it gets, if it does not speak for itself.
    pub columns: Option<&'static str>,
}

const fn form(header: &'static str, record: &'static str, marks: &'static str) -> Form {
    Form { header, record, marks, cells: None, columns: None }
}

const fn numeric(header: &'static str, record: &'static str, marks: &'static str, cells: [i32; 3]) -> Form {
    Form { header, record, marks, cells: Some(cells), columns: None }
}

const fn asked(header: &'static str, record: &'static str, marks: &'static str, columns: &'static str) -> Form {
    Form { header, record, marks, cells: None, columns: Some(columns) }
}

pub const UCI: &str = "TL,TM,TR,ML,MM,MR,BL,BM,BR,class\n";
pub const ARFF: &str = "% endgames\n@relation ttt\n\n@attribute 'a' {b,o,x}\n@attribute b {b,o,x}\n@attribute c {b,o,x}\n\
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
    asked("a1,a2,a3,b1,b2,b3,c1,c2,c3,winner\n", "$,$,$,$,$,$,$,$,$,X\n", "X|O|.", "1-9"),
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
    asked("0,1,2,3,4,5,6,7,8,label\n", "{N|,|?},<class>\n", "", "1-9"),
    asked("", "<id>,{N|,|},<who>\n", "", "2-10"),
    asked("", "<who>,{N|,}\n", "", "2.."),
    asked("", "{N|,},<who>\n", "", "1..-2"),
    asked("", "{N|,},X\n", "", "1..-2"),
    asked("", "{N|,|},X\n", "", "1-9"),
    asked("", "X,{N|,|?}\n", "", "2-10"),
    asked("", "<id>: {N| }\n", "", "2.."),
    form("", "{Sr|,}\n", ""),
    form("", "{P:N|,}\n", ""),
    asked("", "<who>,{P:N|,}\n", "", "2.."),
    form("id,moves,winner\n", "<id>,\"{N|;}\",<who>\n", ""),
    form("id,board,winner\n", "<id>,$|$|$|$|$|$|$|$|$,<who>\n", "X|O|."),
    asked("", "<id> {N| } <who>\n", "", "2..-2"),
    asked("", "{N| }\t1\n", "", "1"),
    asked("", "{N|,};2\n", "", "1"),
    asked("X1,O1,X2,O2,X3,O3,X4,O4,X5\n", "{N|,|}\n", "", "1-9"),
    asked("0,1,2,3,4,5,6,7,8\n", "{N.0|,|}\n", "", "1-9"),
    form("board,moves\n", "$$$$$$$$$,5\n", "X|O|."),
    form("", "$$$$$$$$$,in play\n", "x|o|b"),
    form("", "$$$$$$$$$,open\n", "A|B|?"),
    form("", "first run,$,$,$,$,$,$,$,$,$,still going\n", "X|O|"),
    numeric("NW,N,NE,W,C,E,SW,S,SE,winner\n", "$,$,$,$,$,$,$,$,$,1\n", "1|-1|0", [1, -1, 0]),
    form("game,final_board,moves\n", "<id>,.........,\"[{(R, C)|, }]\"\n", ""),
    asked("result\tsequence\n", "<who>\t{n|}\n", "", "sequence"),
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
    pub fn write(&self, games: &[impl Writable]) -> String {
        games.iter().enumerate().fold(self.header.into(), |text, (id, game)| text + &self.fill(id, game))
    }

    fn fill(&self, id: usize, game: &impl Writable) -> String {
        let mut text = self.record.replace("{{", "\x01").replace("}}", "\x02").replace("<id>", &id.to_string());
        text = text.replace("<who>", game.label());
        text = text.replace("<class>", if game.label() == "X" { "positive" } else { "negative" });
        let marks: Vec<_> = self.marks.split('|').collect();
        for (cell, mark) in game.marks().chars().enumerate().filter(|_| marks.len() == 3) {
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
            let mut moves: Vec<_> = game.cells_played().iter().enumerate().map(spell).collect();
            moves.resize(parts.get(2).map_or(moves.len(), |_| 9), parts.get(2).unwrap_or(&"").to_string());
            text.replace_range(start..=end, &moves.join(parts[1]));
        }
        text.replace('\x01', "{").replace('\x02', "}")
    }
}
