//! How some boards are coded.

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::notation::cell_spelling::Spaces;
use tictally_rules::notation::letters::{Spelled, guess_letters, guess_spaces};
use tictally_rules::notation::{CellCoding, Coding, Mark, Marks, same_number};

use super::guess::{Guess, ParseResult, SampledFields, Spelling, legal_choices};
use crate::read::options::ReadOptions;

pub fn guess_cells(records: &SampledFields, options: &ReadOptions) -> Guess {
    let (spaces, spelled) = guess_spaces(records);
    let boards: Vec<_> = spelled.iter().flatten().copied().collect();
    let has_letter = |cells: &[&[u8]; 9]| cells.iter().any(|cell| matches!(Mark::of(cell), Some(Mark::Letter(_))));
    let is_numeric = |cells: &[&[u8]; 9]| {
        let marks = || cells.iter().filter_map(|cell| Mark::of(cell));
        let is_nonzero = |mark| matches!(mark, Mark::Number(value) if value != 0.0);
        !has_letter(cells)
            && (options.cells.is_some() || marks().all(|mark| mark != Mark::Empty) || marks().any(is_nonzero))
    };
    let lettered = boards.iter().filter(|cells| has_letter(cells)).count();
    if 2 * lettered <= boards.len() {
        let numbers = guess_numbers(&spelled.iter().map(|cells| cells.filter(is_numeric)).collect(), options);
        let are_meant_as_numbers = || boards.is_empty() && options.cells.is_some() && !looks_like_marks(records);
        if numbers.read() > lettered || are_meant_as_numbers() {
            return numbers;
        }
    }
    let coding = CellCoding { marks: guess_letters(&boards), spaces };
    // Digits alone are no letters, unless other records show them to be empty cells.
    let spelled = spelled.into_iter().map(|cells| cells.filter(|cells| lettered > 0 || !is_numeric(cells)));
    // Among letters, digits that do not number the cells are moves, as in rows such as `X,1,2`.
    let holds_moves =
        2 * boards.iter().filter(|cells| has_letter(cells) && !numbers_its_cells(cells)).count() > boards.len();
    let spelled = spelled.map(|cells| cells.filter(|_| !holds_moves || options.wanted_notation().is_some()));
    let types_zero = coding.role(b"0") == Some(1);
    let notes = types_zero.then(|| "0 taken for a typed O, not for an empty cell".into()).into_iter().collect();
    let guess = Guess::new(Coding::Cells(coding), results(coding, &spelled.collect()));
    // Nine answers to a survey may be A or B too, but leave none open.
    let has_empty_cells = guess.boards().any(|board| board.empty_cells() != 0);
    // And one player's marks alone may be ticks on a form.
    let has_both = guess.boards().any(|board| board.x != 0) && guess.boards().any(|board| board.o != 0);
    let are_openings = !guess.is_blank() && guess.illegal() == 0;
    let is_marked = (coding.role(b"X").is_some() || has_empty_cells) && (has_both || are_openings);
    Guess { notes, spelling: if is_marked { Spelling::Marked } else { Spelling::Plain }, ..guess }
}

pub fn looks_like_marks(records: &SampledFields) -> bool {
    let count =
        |wanted: &[u8]| records.iter().flatten().copied().flatten().filter(|byte| wanted.contains(byte)).count();
    count(b"xXoO._") >= count(b"0123456789")
}

fn results(coding: CellCoding, spelled: &Spelled) -> Vec<ParseResult> {
    spelled
        .iter()
        .map(|cells| cells.and_then(|cells| coding.board(&cells).ok()).map_or(ParseResult::Unread, ParseResult::Read))
        .collect()
}

/// Whether the digits among `cells` are all one, or number them by rows, by columns or as a keypad does.
fn numbers_its_cells(cells: &[&[u8]; 9]) -> bool {
    let digits = || {
        cells
            .iter()
            .enumerate()
            .filter_map(|(cell, text)| Some((cell, *text.first().filter(|byte| byte.is_ascii_digit())?)))
    };
    let is_all_one = digits().zip(digits().skip(1)).all(|((_, a), (_, b))| a == b);
    let numberings = [b"012345678", b"123456789", b"789456123", b"036147258", b"147258369"];
    is_all_one || numberings.iter().any(|numbers| digits().all(|(cell, digit)| digit == numbers[cell] || digit == b'0'))
}

fn guess_numbers(spelled: &Spelled, options: &ReadOptions) -> Guess {
    let coding = |values| CellCoding { marks: Marks::Numbers(values), spaces: Spaces::Ignored };
    let guess = |values| Guess::new(Coding::Cells(coding(values)), results(coding(values), spelled));
    let common = guess(options.cells.unwrap_or_else(|| commonest_values(spelled)));
    let Coding::Cells(CellCoding { marks: Marks::Numbers([a, b, c]), .. }) = common.coding else { return common };
    if options.cells.is_some() || common.read() == 0 {
        return common;
    }
    let drawn: Spelled = spelled
        .iter()
        .zip(&common.results)
        .filter(|(_, result)| **result != ParseResult::Unread)
        .map(|pair| *pair.0)
        .collect();
    let orders = [[a, b, c], [b, a, c], [a, c, b], [c, a, b], [b, c, a], [c, b, a]];
    let legal = legal_choices(&orders.map(|order| (Setting::list("cells", order), results(coding(order), &drawn))));
    let stand_in = legal.first().map_or(common, |&(index, _)| guess(orders[index]));
    let needs = Diagnosis::new(Problem::Ambiguous, "its cells are numbers, which are never guessed");
    let needs = match legal.into_iter().map(|(_, choice)| choice).collect::<Vec<_>>() {
        none if none.is_empty() => {
            let advice = format!(
                "no coding makes the first boards legal, but if X is {b}, O is {c} and an empty cell {a}, give"
            );
            needs.offer(advice, Setting::list("cells", [b, c, a]))
        }
        legal => needs.offer_any("say which stand for X, O and an empty cell; the first boards are legal with", legal),
    };
    Guess { needs: Some(needs), ..stand_in }
}

/// The three values that most cells hold, made up with usual ones.
fn commonest_values(spelled: &Spelled) -> [f64; 3] {
    let mut seen: Vec<(f64, usize)> = Vec::new();
    for value in spelled.iter().flatten().flatten().filter_map(|cell| Mark::of(cell)?.value()) {
        match seen.iter().position(|&(known, _)| same_number(known, value)) {
            Some(index) => seen[index].1 += 1,
            None if seen.len() < 32 => seen.push((value, 1)),
            None => {}
        }
    }
    seen.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut common: Vec<f64> = seen.iter().map(|&(value, _)| value).collect();
    common.extend([1.0, 0.0, -1.0].into_iter().filter(|usual| seen.iter().all(|(value, _)| value != usual)));
    [common[0], common[1], common[2]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_among_letters_are_empty_cells_only_if_they_number_them() {
        let read = |text: &str| guess_cells(&[vec![text.as_bytes()]], &ReadOptions::new()).read();
        assert_eq!(["12X4O6789", "78X4O6123", "X00X01X02"].map(read), [1, 1, 0]);
    }
}
