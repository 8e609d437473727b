//! Harm to one line of a file.

use crate::dice::Dice;
use crate::generate::{Framing, OrdinaryFile};

#[derive(Clone, Copy, Debug)]
pub enum Damage {
    StrayCharacter,
    Cut,
    /// A 0 or a 9, either of which could speak for another numbering.
    StrayDigit,
    Words,
}

impl Damage {
    pub const ALL: [Self; 4] = [Self::StrayCharacter, Self::Cut, Self::StrayDigit, Self::Words];

    /// The row after the damage, or `None` where by the format's own rules it would reach into other records.
    pub fn apply(self, dice: &mut Dice, file: &OrdinaryFile, row: usize) -> Option<String> {
        let mut lines: Vec<_> = file.rows[row].split('\n').map(String::from).collect();
        let index = dice.below(lines.len());
        match (self, file.framing) {
            (_, Framing::JsonArray { .. }) => return None,
            (Self::Words, _) => return Some(dice.pick(&["connection lost", "Sorry, I cannot help with that."]).into()),
            (_, Framing::Table { .. }) if lines.len() > 1 => return None,
            (Self::StrayCharacter, _) => {
                let place = pick_place(dice, &lines[index], |_| true)?;
                lines[index].insert(place, dice.pick(&['Q', 'z', '!', '*', '~']));
            }
            (Self::StrayDigit, _) => add_stray_digit(dice, &mut lines[index])?,
            (Self::Cut, framing) => {
                let line = &lines[index];
                // A JSON line is cut anywhere, as by a full disk. Elsewhere an open quote or bracket goes on below.
                let place =
                    pick_place(dice, line, |place| place > 0 && (framing.is_json() || is_closed(&line[..place])))?;
                lines[index].truncate(place);
            }
        }
        Some(lines.join("\n"))
    }
}

fn add_stray_digit(dice: &mut Dice, line: &mut String) -> Option<()> {
    let digit = dice.pick(&["0", "9"]);
    let replaced = match pick_place(dice, line, |place| line.as_bytes()[place].is_ascii_digit()) {
        Some(place) => place..place + 1,
        None => pick_place(dice, line, |_| true).map(|place| place..place)?,
    };
    line.replace_range(replaced, digit);
    Some(())
}

fn pick_place(dice: &mut Dice, line: &str, suits: impl Fn(usize) -> bool) -> Option<usize> {
    let places: Vec<_> = line.char_indices().map(|(place, _)| place).filter(|&place| suits(place)).collect();
    (!places.is_empty()).then(|| dice.pick(&places))
}

fn is_closed(text: &str) -> bool {
    text.matches('"').count().is_multiple_of(2) && text.matches(['[', '(']).count() == text.matches([']', ')']).count()
}
