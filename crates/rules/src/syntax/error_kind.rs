//! The ways in which a record can be wrong, and the words for each.
//!
//! A kind is cheap to make, since detection meets many and shows none.

use super::text::{number, plural, shown};
use crate::errors::{Diagnosis, Problem, Setting, SettingValue};

#[derive(Clone, Debug, PartialEq)]
pub enum ParseErrorKind {
    NoLetter {
        a_and_b: bool,
    },
    /// With the numbers for X, O and an empty cell.
    NoNumber([f64; 3]),
    NoBit,
    NotOneHot,
    CellCount {
        found: usize,
        wanted: usize,
    },
    RowCount {
        found: usize,
        is_cut_off: bool,
    },
    Caption,
    Unlabelled,
    DashesAsRules,
    /// With the length of the culprit, and an example of a move.
    NoMove {
        length: usize,
        example: &'static str,
    },
    OffBoard {
        part: &'static str,
        first: u8,
        last: u8,
    },
    ColumnLetter,
    UnknownBase,
    SeveralMoves,
    MixedSeparators,
    InnerPadding,
    PartlyMarked,
    UnclosedBracket,
    UnclosedQuote,
    RowWidth {
        found: usize,
        wanted: usize,
    },
    MissingLabel,
    NoProposal {
        extracts: bool,
    },
    NoSide,
    /// What is wrong with a row of a player.
    NoPlayer(Box<Diagnosis>),
    MixedBases,
    OtherTurn {
        column: String,
        may_be_mover: bool,
    },
    /// With the key inside a move.
    OtherMark(String),
    /// With the key inside a move that counts the moves or names the game.
    OutOfOrder(String),
    /// With the two keys of a move that have them.
    TwoCells(Box<[String; 2]>),
    OtherKind,
    NotMoversTurn,
    /// With the columns of the board, and those of the moves.
    OtherBoard(Box<[String; 2]>),
    EmptyList,
    SummaryRow,
    OtherHeader,
    RowOfWords,
    HiddenRows,
    FurtherKey(String),
    MissingKey(String),
    NoRecordValue,
    Null,
    NothingToExtract,
    BrokenList,
    BoardAndMoves,
    NotJson {
        cause: String,
        is_cut_off: bool,
    },
    JsonStray,
    JsonCutOff,
    JsonArrayCutOff,
    JsonAfterArray,
    JsonMissingComma,
    TooLong,
    TooDeep {
        is_fatal: bool,
    },
    BlankLine,
}

impl ParseErrorKind {
    /// Whether the next record cannot be found or trusted, so that not even skipping can go on.
    pub fn is_fatal(&self) -> bool {
        use ParseErrorKind::{JsonAfterArray, JsonArrayCutOff, JsonCutOff, JsonMissingComma, JsonStray};
        matches!(self, JsonStray | JsonCutOff | JsonArrayCutOff | JsonAfterArray | JsonMissingComma)
            || matches!(self, Self::TooLong | Self::TooDeep { is_fatal: true } | Self::UnknownBase)
            || matches!(self, Self::OtherHeader | Self::HiddenRows | Self::BoardAndMoves)
            || matches!(self, Self::MixedBases | Self::OtherTurn { .. } | Self::OtherMark(_) | Self::OtherKind)
    }

    /// Whether more text could have completed the record.
    pub fn is_cut_off(&self) -> bool {
        matches!(
            self,
            Self::UnclosedBracket | Self::RowCount { is_cut_off: true, .. } | Self::NotJson { is_cut_off: true, .. }
        )
    }

    /// The diagnosis of this error in the text `at`.
    pub fn diagnose(&self, at: &[u8]) -> Diagnosis {
        use Problem::{
            BadCell, BadMove, BadRow, CellCount, Changed, CutOff, MissingField, OffBoard, OverLimit, Syntax,
        };
        const COPY_AGAIN: &str = "copy or download the file again";
        let say = |problem, cause: &str, advice: &str| Diagnosis::new(problem, cause).advise(advice);
        let no_cell = |advice: &str| say(BadCell, &format!("{} is no cell here", shown(at)), advice);
        let is_a_word = at.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b' ')
            && at.iter().any(|byte| !b"xoab ".contains(&byte.to_ascii_lowercase()));
        let any_of = |name, values: [&str; 2]| values.map(|value| vec![Setting::text(name, value)]).into();
        match self {
            Self::NoLetter { a_and_b: false } if at == b"0" => {
                say(Changed, "`0` is no cell here, since it could be an O or an empty cell", "write O or `.`")
            }
            Self::NoLetter { a_and_b: false } => no_cell("write X, O, or `.` for an empty cell"),
            Self::NoLetter { a_and_b: true } => no_cell("write A, B, or `_` for an empty cell"),
            Self::NoNumber([x, o, empty]) => {
                no_cell(&format!("write {x}, {o} or {empty}")).offer("correct", Setting::open("cells"))
            }
            Self::NoBit => no_cell("a plane holds 0 and 1"),
            Self::NotOneHot => say(BadCell, "this cell is not set in exactly one plane", "set it in one")
                .offer("correct", Setting::open("planes")),
            Self::CellCount { found, wanted: 9 } if *found == at.len() && is_a_word => {
                let cause = format!("{} is no board and no list of moves", shown(at));
                say(CellCount, &cause, "write nine cells, as in `XO./.X./..O`, or moves, as in `4 0 8`")
            }
            Self::CellCount { found, wanted: wanted @ (3 | 9) } => {
                let whole = if *wanted == 3 { "row" } else { "board" };
                let cause = format!("found {} where a {whole} has {wanted}", plural(*found, "cell"));
                say(CellCount, &cause, "write each empty cell as `.`")
            }
            Self::CellCount { found, wanted } => {
                let cause = format!("found {} where the planes have {wanted}", plural(*found, "value"));
                say(CellCount, &cause, "write nine for each plane")
            }
            Self::RowCount { found, .. } => {
                let cause = format!("this grid has {} and needs 3", plural(*found, "row"));
                say(CellCount, &cause, "add what is missing, with `.` for an empty cell")
            }
            Self::Caption => say(
                BadCell,
                &format!("{} is no row of a grid", shown(at.trim_ascii())),
                "remove it, or start it with #",
            ),
            Self::Unlabelled => say(CellCount, "this grid lacks the labels that the others have", "add them"),
            Self::DashesAsRules => say(CellCount, "dashes were taken for rules", "write `.` for an empty cell"),
            Self::NoMove { length, example } => {
                let culprit = shown(&at[..at.len().min(*length)]);
                say(BadMove, &format!("{culprit} is no move here"), &format!("write {example}"))
            }
            Self::OffBoard { part, first, last } => {
                // The other base has this number, so the records around it may be numbered so too.
                let is_of_other_base = number(at) == Some(f64::from(if *first == 0 { last + 1 } else { 0 }));
                let cause = format!("{part} {} is off the board", shown(at));
                say(if is_of_other_base { Changed } else { OffBoard }, &cause, &format!("use {first} to {last}"))
            }
            Self::ColumnLetter => say(OffBoard, &format!("column {} is off the board", shown(at)), "use a to c"),
            Self::UnknownBase => unknown_base(),
            Self::SeveralMoves => {
                say(BadMove, "this column holds several moves", "write one in each, or read it alone")
            }
            Self::MixedSeparators => say(BadMove, "the separator changes here", "use one kind between cell numbers"),
            Self::InnerPadding => {
                say(BadMove, "padding stands where a move should", "remove it, or fill in the missing move")
            }
            Self::PartlyMarked => say(BadMove, "only some of these moves name their player", "mark all or none"),
            Self::UnclosedBracket => say(Syntax, "this bracket is never closed", "complete the list"),
            Self::UnclosedQuote => say(Syntax, "a quote in this row is never closed", "close it")
                .offer("read quotes as text with", Setting::text("quoting", "none")),
            Self::RowWidth { found, wanted } => {
                let cause = format!("this row has {} and the table has {wanted}", plural(*found, "field"));
                say(BadRow, &cause, "add or remove fields")
            }
            Self::NoProposal { extracts } => {
                let diagnosis = Diagnosis::new(BadMove, "this proposes no one move")
                    .offer("grade it as malformed with", Setting::text("malformed", "invalid"));
                if *extracts {
                    diagnosis.offer("say where it stands with", Setting::open("answer"))
                } else {
                    diagnosis.offer("take a move out of a reply with", Setting::on("extract"))
                }
            }
            Self::OtherBoard(specs) => other_board("this row's moves do not lead to its board", specs),
            Self::MixedBases => Diagnosis {
                cause: "this move is numbered otherwise than the others, from 0 or from 1".into(),
                ..unknown_base()
            }
            .advise("grade each numbering in a run of its own"),
            Self::OtherTurn { column, may_be_mover } => {
                let cause = "this may say who opens or moves, which would change the answer";
                let mut question = Diagnosis::new(Problem::Ambiguous, cause);
                if *may_be_mover {
                    question = question.offer("if it says whose turn it is, give", Setting::text("mover", column));
                }
                question
                    .offer("if it says who opens, give", Setting::text("opener", column))
                    .offer("if X always opens, give", Setting::text("opener", "x"))
            }
            Self::OtherMark(key) => {
                let cause = format!("`{key}` may say who makes this move, which would change the answer");
                Diagnosis::new(Problem::Ambiguous, cause)
                    .advise("if it does, write X or O under `player`")
                    .offer("if X always opens, give", Setting::text("opener", "x"))
            }
            Self::OutOfOrder(key) => say(
                Changed,
                &format!("by its `{key}`, this is not the next move of the same game"),
                "give each game a list of its own, with all its moves in order",
            ),
            Self::TwoCells(keys) => say(
                Changed,
                &format!("both `{}` and `{}` could be this move", keys[0], keys[1]),
                "remove or rename the one that is not",
            ),
            Self::OtherKind => {
                boards_and_lists("this page holds both boards and move lists, which may show the same games")
            }
            Self::NotMoversTurn => Diagnosis::new(BadRow, "by its marks, it is the other player's turn in this record")
                .offer("correct", Setting::open("mover")),
            Self::NoPlayer(fault) => Diagnosis::clone(fault),
            Self::NoSide => say(BadRow, "this names no side", "use X or O"),
            Self::EmptyList => say(MissingField, "this move list is empty", "fill it in"),
            Self::MissingLabel => say(BadRow, "the other rows end in a label", "add one here"),
            Self::SummaryRow => say(BadRow, "this row seems to hold totals or units, and no game", "remove it"),
            Self::RowOfWords => say(
                Changed,
                "this row holds only words, as another header would",
                "remove it, or give each table a file of its own",
            ),
            Self::OtherHeader => say(
                Changed,
                "this is another header, so the rows below it have other columns",
                "give each table a file of its own",
            ),
            Self::HiddenRows => {
                Diagnosis::new(Changed, "a quote in this row encloses lines that read as rows of their own")
                    .offer_any("say whether quotes enclose fields with", any_of("quoting", ["none", "standard"]))
            }
            Self::FurtherKey(path) => say(
                Changed,
                &format!("`{path}` holds a move, and the first records have no such key"),
                "give every record every key, with null for no move",
            ),
            Self::BrokenList => say(
                BadMove,
                "these moves are not one list, so it is unclear which are the game",
                "keep one list, in brackets",
            ),
            Self::BoardAndMoves => {
                Diagnosis::new(Problem::Ambiguous, "this record holds a board, and moves that do not lead to it")
                    .offer_any("say which to extract with", any_of("notation", ["boards", "moves"]))
            }
            Self::MissingKey(path) => say(MissingField, &format!("this record has no `{path}`"), "add it"),
            Self::NoRecordValue => say(MissingField, "this is no board or move list", "write one here"),
            Self::Null => say(MissingField, "this row is null", "fill it in"),
            Self::NothingToExtract => say(MissingField, "this record holds no board or move list", "add one"),
            Self::NotJson { cause, .. } => say(Syntax, &format!("this is not JSON ({cause})"), "correct it"),
            Self::JsonStray => say(Syntax, "a JSON value must stand here", "remove the stray character"),
            Self::JsonCutOff => say(CutOff, "the JSON is cut off in this value", COPY_AGAIN),
            Self::JsonArrayCutOff => say(CutOff, "the JSON array is cut off after this item", COPY_AGAIN),
            Self::JsonAfterArray => say(Syntax, "more follows the JSON array", "keep one array to a file"),
            Self::JsonMissingComma => {
                say(Syntax, "a comma must stand here, between two items of the JSON array", "add it")
            }
            Self::TooLong => say(OverLimit, "this record is over 1 MiB", "check the line endings, quotes and brackets"),
            Self::TooDeep { .. } => say(OverLimit, "brackets nest over 32 deep", "a record needs only a few levels"),
            Self::BlankLine => say(MissingField, "this line is blank", "remove it"),
        }
    }
}

pub fn unknown_base() -> Diagnosis {
    let choice = |base| vec![Setting::new("base", SettingValue::Number(base))];
    Diagnosis::new(Problem::Ambiguous, "its cell numbers hold no 0 and no 9, so they could start at either")
        .offer_any("give", vec![choice(0), choice(1)])
}

pub fn other_board(cause: &str, specs: &[String; 2]) -> Diagnosis {
    let choices = specs.iter().map(|spec| vec![Setting::text("columns", spec)]).collect();
    Diagnosis::new(Problem::Changed, cause).offer_any("say which to read with", choices)
}

pub fn boards_and_lists(cause: &str) -> Diagnosis {
    Diagnosis::new(Problem::Ambiguous, cause)
        .offer("if each board is a record, give", Setting::text("notation", "boards"))
        .offer("if each list is a whole game, give", Setting::text("notation", "moves"))
}
