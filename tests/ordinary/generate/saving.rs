//! What a person or an editor adds to the data.

use super::framing::Framing;
use crate::dice::Dice;

const HEADINGS: &[&str] = &[
    "Random games, second run\n\n",
    "Tic-tac-toe results\n",
    "Self-play log of 2024-03-01\n\n",
    "Endgames\n========\n\n",
    "# seed 7\n",
    "# made by play.py, version 1.2\n# X moves first; do not edit\n",
    "% exported games\n",
    "// training set\n\n",
    "\n",
];

#[derive(Debug)]
pub struct Saving {
    heading: &'static str,
    /// The record above which a comment stands.
    commented: Option<usize>,
    line_end: &'static str,
    has_byte_order_mark: bool,
    has_last_line_end: bool,
}

impl Saving {
    pub fn choose(dice: &mut Dice, framing: Framing, size: usize) -> Self {
        let takes_comments = matches!(framing, Framing::Lines | Framing::Grids);
        Self {
            heading: if !framing.is_json() && dice.percent(20) { dice.pick(HEADINGS) } else { "" },
            commented: (takes_comments && dice.percent(10)).then(|| dice.below(size)),
            line_end: if dice.percent(20) { "\r\n" } else { "\n" },
            has_byte_order_mark: dice.percent(6),
            has_last_line_end: dice.percent(85),
        }
    }

    pub fn comment_above(&self, record: usize) -> &'static str {
        if self.commented == Some(record) { "# resumed here\n" } else { "" }
    }

    pub fn save(&self, data: &str) -> String {
        let mark = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        let data = if self.has_last_line_end { data } else { data.trim_end_matches('\n') };
        format!("{mark}{}{data}", self.heading).replace('\n', self.line_end)
    }
}
