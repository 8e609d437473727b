//! How a game is written as one or more fields.

use super::coding::{Marks, MoveStyle};
use super::field::Field;
use super::framing::Framing;
use crate::dice::Dice;
use crate::game::Game;

/// `$` is the next cell.
const DRAWINGS: &[&str] = &[
    " $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ \n───┼───┼───\n $ │ $ │ $ ",
    "┌───┬───┬───┐\n│ $ │ $ │ $ │\n├───┼───┼───┤\n│ $ │ $ │ $ │\n├───┼───┼───┤\n│ $ │ $ │ $ │\n└───┴───┴───┘",
    "+---+---+---+\n| $ | $ | $ |\n+---+---+---+\n| $ | $ | $ |\n+---+---+---+\n| $ | $ | $ |\n+---+---+---+",
    "$|$|$\n-+-+-\n$|$|$\n-+-+-\n$|$|$",
    "$ | $ | $\n---------\n$ | $ | $\n---------\n$ | $ | $",
    "$|$|$\n$|$|$\n$|$|$",
    "---------\n| $ $ $ |\n| $ $ $ |\n| $ $ $ |\n---------",
    "[ $ $ $ ]\n[ $ $ $ ]\n[ $ $ $ ]",
    "$$$\n$$$\n$$$",
    "$ $ $\n$ $ $\n$ $ $",
];
const BOARD_STRINGS: &[&str] =
    &["$$$$$$$$$", "$$$$$$$$$", "$$$$$$$$$", "$$$/$$$/$$$", "$$$ $$$ $$$", "$ $ $ $ $ $ $ $ $"];
const CELL_LISTS: &[&str] = &[
    "[$,$,$,$,$,$,$,$,$]",
    "[$, $, $, $, $, $, $, $, $]",
    "[[$,$,$],[$,$,$],[$,$,$]]",
    "[[$, $, $], [$, $, $], [$, $, $]]",
];

#[derive(Clone, Copy, Debug)]
pub enum Notation {
    BoardString {
        template: &'static str,
        marks: Marks,
    },
    Grid {
        template: &'static str,
        marks: Marks,
    },
    /// Letters stand between two of `quote`, as JSON or Python has them.
    CellList {
        template: &'static str,
        marks: Marks,
        quote: char,
    },
    CellColumns {
        marks: Marks,
    },
    MoveString {
        style: MoveStyle,
        separator: &'static str,
    },
    MoveList {
        style: MoveStyle,
        separator: &'static str,
    },
    /// With no padding, the rows are ragged.
    MoveColumns {
        style: MoveStyle,
        padding: Option<&'static str>,
    },
}

impl Notation {
    pub fn choose(dice: &mut Dice, framing: Framing) -> Self {
        loop {
            let notation = Self::choose_any(dice, framing);
            if notation.is_legible() && notation.suits(framing) {
                return notation;
            }
        }
    }

    fn choose_any(dice: &mut Dice, framing: Framing) -> Self {
        let (marks, style) = (Marks::choose(dice), MoveStyle::choose(dice));
        let quote = if framing.is_json() { '"' } else { dice.pick(&['"', '\'']) };
        match dice.below(20) {
            0..4 => Self::BoardString { template: dice.pick(BOARD_STRINGS), marks },
            4 => Self::Grid { template: dice.pick(DRAWINGS), marks },
            5..7 => Self::CellList { template: dice.pick(CELL_LISTS), marks, quote },
            7..11 => Self::CellColumns { marks },
            11..15 => Self::MoveString { style, separator: dice.pick(&[" ", " ", ",", ",", ", ", "", "", "-", ";"]) },
            15..17 => Self::MoveList { style, separator: dice.pick(&[",", ", "]) },
            _ => Self::MoveColumns {
                style,
                padding: dice.pick(&[None, None, Some(""), Some("-1"), Some("-"), Some("?")]),
            },
        }
    }

    /// Whether a person could tell where each cell or move starts and ends.
    fn is_legible(self) -> bool {
        match self {
            Self::BoardString { template, marks } => match (template.contains("$$"), template.contains(' ')) {
                (true, false) => marks.are_single_characters(),
                (true, true) => marks.are_single_characters() && !marks.has_blank_empty(),
                (false, _) => !marks.has_blank_empty(),
            },
            Self::Grid { template, marks } => {
                marks.are_single_characters() && (template.contains(['|', '│', '[']) || !marks.has_blank_empty())
            }
            Self::MoveString { style, separator } => {
                matches!(style, MoveStyle::Number { .. }) || !matches!(separator, "" | "-")
            }
            Self::MoveColumns { style, padding } => matches!(style, MoveStyle::Number { .. }) || padding != Some("-1"),
            Self::CellList { .. } | Self::CellColumns { .. } | Self::MoveList { .. } => true,
        }
    }

    fn suits(self, framing: Framing) -> bool {
        match (self, framing) {
            (Self::Grid { .. }, Framing::Lines) => false,
            (Self::Grid { .. }, Framing::Table { delimiter, .. }) => matches!(delimiter, ',' | '\t'),
            (Self::Grid { .. }, _) => true,
            (_, Framing::Grids) => false,
            (Self::CellColumns { marks }, Framing::Table { delimiter, .. }) => {
                delimiter != ' ' || !marks.has_blank_empty()
            }
            (Self::MoveColumns { padding, .. }, Framing::Table { delimiter, .. }) => {
                delimiter != ' ' || padding != Some("")
            }
            (Self::CellColumns { .. } | Self::MoveColumns { .. }, _) => false,
            (Self::MoveList { style: MoveStyle::Pair { template, .. }, .. }, _) => {
                !framing.is_json() || template.starts_with('[')
            }
            _ => true,
        }
    }

    pub fn marks(self) -> Option<Marks> {
        match self {
            Self::BoardString { marks, .. }
            | Self::Grid { marks, .. }
            | Self::CellList { marks, .. }
            | Self::CellColumns { marks } => Some(marks),
            Self::MoveString { .. } | Self::MoveList { .. } | Self::MoveColumns { .. } => None,
        }
    }

    pub fn has_moves(self) -> bool {
        self.marks().is_none()
    }

    pub fn is_ragged(self) -> bool {
        matches!(self, Self::MoveColumns { padding: None, .. })
    }

    /// Whether a board with no marks differs from a blank line.
    pub fn shows_an_empty_board(self) -> bool {
        self.marks().is_some_and(|marks| !marks.has_blank_empty())
    }

    /// Names for its fields, which say what they hold if `are_known`.
    pub fn choose_names(self, dice: &mut Dice, are_known: bool) -> Vec<String> {
        let numbered = |dice: &mut Dice, stems: &[&str]| {
            let (stem, first) = (dice.pick(stems), dice.below(2));
            (first..first + 9).map(|number| format!("{stem}{number}")).collect()
        };
        let one = |dice: &mut Dice, names: &[&str]| vec![dice.pick(names).to_owned()];
        match self {
            Self::CellColumns { .. } if are_known && dice.percent(30) => {
                ["TL", "TM", "TR", "ML", "MM", "MR", "BL", "BM", "BR"].map(String::from).into()
            }
            Self::CellColumns { .. } if are_known => numbered(dice, &["cell", "cell_", "c", "pos", "square "]),
            Self::MoveColumns { .. } if are_known => numbered(dice, &["move", "move_", "m", "Move ", "ply"]),
            Self::CellColumns { .. } | Self::MoveColumns { .. } => numbered(dice, &["f", "feld_", "attr", "k"]),
            _ if !are_known => one(dice, &["data", "text", "partie", "tablero", "Spielzüge", "input", "raw"]),
            _ if self.has_moves() => one(dice, &["moves", "moves", "Moves", "sequence", "history", "actions"]),
            _ => one(dice, &["board", "board", "Board", "state", "position", "final_board"]),
        }
    }

    pub fn write(self, game: &Game, framing: Framing) -> Vec<Field> {
        let moves = |style: MoveStyle| game.moves.iter().map(|&cell| style.spell(cell)).collect::<Vec<_>>();
        let bare = |text: &str| if text.parse::<f32>().is_ok() { Field::json(text) } else { Field::text(text) };
        match self {
            Self::BoardString { template, marks } | Self::Grid { template, marks } => {
                vec![Field::text(fill(template, marks.spell(game.board).map(String::from)))]
            }
            Self::CellList { template, marks, quote } => {
                let item = |mark: &str| if marks.are_numbers() { mark.into() } else { format!("{quote}{mark}{quote}") };
                vec![Field::json(fill(template, marks.spell(game.board).map(item)))]
            }
            Self::CellColumns { marks } => marks.spell(game.board).map(bare).into(),
            Self::MoveString { style, separator } => vec![Field::text(moves(style).join(separator))],
            Self::MoveList { style, separator } => {
                let needs_quotes = framing.is_json() && matches!(style, MoveStyle::Square);
                let item = |text: String| if needs_quotes { format!("\"{text}\"") } else { text };
                let items: Vec<_> = moves(style).into_iter().map(item).collect();
                vec![Field::json(format!("[{}]", items.join(separator)))]
            }
            Self::MoveColumns { style, padding } => {
                let mut fields: Vec<_> = moves(style).iter().map(|text| bare(text)).collect();
                if let Some(padding) = padding {
                    fields.resize(9, bare(padding));
                }
                fields
            }
        }
    }
}

fn fill(template: &str, cells: [String; 9]) -> String {
    cells.iter().fold(template.into(), |text: String, cell| text.replacen('$', cell, 1))
}
