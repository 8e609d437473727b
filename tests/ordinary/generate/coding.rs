//! How one cell or one move is spelled.

use crate::dice::Dice;

/// What stands for X, O and an empty cell.
#[derive(Clone, Copy, Debug)]
pub struct Marks(pub [&'static str; 3]);

impl Marks {
    pub fn choose(dice: &mut Dice) -> Self {
        if dice.percent(30) {
            return Self(dice.pick(&[
                ["1", "-1", "0"],
                ["1", "-1", "0"],
                ["1", "2", "0"],
                ["1", "2", "0"],
                ["-1", "1", "0"],
                ["2", "1", "0"],
                ["1", "0", "-1"],
                ["0", "1", "2"],
                ["1.0", "-1.0", "0.0"],
            ]));
        }
        let [x, o] = dice.pick(&[["X", "O"], ["X", "O"], ["X", "O"], ["x", "o"], ["A", "B"]]);
        let empty = dice.pick(&[".", ".", ".", "-", "-", "_", " ", " ", "", "?"]);
        Self([x, o, if x == "x" && dice.percent(40) { "b" } else { empty }])
    }

    pub fn are_numbers(self) -> bool {
        self.0[0].parse::<f32>().is_ok()
    }

    pub fn are_single_characters(self) -> bool {
        self.0.iter().all(|mark| mark.len() == 1)
    }

    pub fn has_blank_empty(self) -> bool {
        self.0[2].trim().is_empty()
    }

    pub fn spell(self, board: [char; 9]) -> [&'static str; 9] {
        board.map(|mark| self.0["XO.".find(mark).unwrap()])
    }
}

#[derive(Clone, Copy, Debug)]
pub enum MoveStyle {
    Number {
        base: u8,
    },
    /// `template` has `R` for the row and `C` for the column.
    Pair {
        base: u8,
        template: &'static str,
    },
    Square,
}

impl MoveStyle {
    pub fn choose(dice: &mut Dice) -> Self {
        let base = dice.pick(&[0, 0, 1]);
        match dice.below(10) {
            0..6 => Self::Number { base },
            6..8 => Self::Pair { base, template: dice.pick(&["[R,C]", "[R, C]", "(R,C)", "(R, C)", "R-C"]) },
            _ => Self::Square,
        }
    }

    pub fn spell(self, cell: u8) -> String {
        let (row, column) = (cell / 3, cell % 3);
        match self {
            Self::Number { base } => (cell + base).to_string(),
            Self::Pair { base, template } => {
                template.replace('R', &(row + base).to_string()).replace('C', &(column + base).to_string())
            }
            Self::Square => format!("{}{}", char::from(b'a' + column), row + 1),
        }
    }
}
