//! How some boards are coded.

use super::guess::{Guess, ParseResult, Records, Spelling, is_legal, legal_choices};
use crate::diagnosis::{Diagnosis, Problem, Setting};
use crate::read::boards::cell_spelling::{self, Spaces};
use crate::read::boards::{CellCoding, Coding, Digits, Mark, Marks, same_number};
use crate::read::options::ReadOptions;
use crate::read::syntax::text;

/// The text of each record's cells, if it has nine marks.
type Spelled<'a> = Vec<Option<[&'a [u8]; 9]>>;

pub fn guess_cells(records: &Records, options: &ReadOptions) -> Guess {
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
        if numbers.read() > lettered || (boards.is_empty() && options.cells.is_some() && !looks_like_marks(records)) {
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

pub fn looks_like_marks(records: &Records) -> bool {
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

/// What the spaces in `records` mean, and their cells if they do.
fn guess_spaces<'a>(records: &Records<'a>) -> (Spaces, Spelled<'a>) {
    let spell = |spaces| {
        let is_marks = |cells: &[&[u8]; 9]| {
            // With spaces for empty cells, `x4 o0 x8 ` and `0 4 8 1 2` would be boards.
            let has_digits = cells.iter().any(|cell| matches!(cell, [b'1'..=b'9']));
            let is_run = cells.windows(2).any(|pair| pair[0] == b" " && pair[0].as_ptr_range().end == pair[1].as_ptr());
            cells.iter().all(|cell| Mark::of(cell).is_some()) && !(has_digits && is_run)
        };
        let spell = |fields: &Vec<_>| cell_spelling::spell(fields, spaces).ok().filter(is_marks);
        (spaces, records.iter().map(spell).collect::<Spelled>())
    };
    let marks_its_empty_cells = |spelled: &Spelled| {
        let is_empty = |cell: &&[u8]| {
            !text::is_blank(cell) && !matches!(cell, [b'x' | b'X' | b'o' | b'O' | b'0' | b'A' | b'B' | b'a'])
        };
        // One damaged board proves nothing among many.
        20 * spelled.iter().flatten().filter(|cells| cells.iter().any(is_empty)).count() > spelled.len()
    };
    let ignored = spell(Spaces::Ignored);
    if marks_its_empty_cells(&ignored.1) {
        return ignored;
    }
    let cells = spell(Spaces::Cells);
    // Short runs count as stripped only if spaces are seen to be cells, and none ends a run.
    let has_space = |run: &&[u8]| run.contains(&b' ') && run.iter().all(|byte| b"xXoOabAB ".contains(byte));
    let runs = || records.iter().flatten().copied().filter(has_space);
    let is_grid = records.iter().any(|fields| fields.len() == 3);
    let is_seen = runs().any(|run| run.len() == if is_grid { 3 } else { 9 } || run.starts_with(b" ") && run.len() == 2);
    match cells.1 {
        ref spelled if marks_its_empty_cells(spelled) => ignored,
        ref spelled if spelled.contains(&None) && is_seen && !runs().any(|run| run.ends_with(b" ")) => {
            std::cmp::max_by_key(spell(Spaces::Stripped), cells, |(_, spelled)| spelled.iter().flatten().count())
        }
        _ => cells,
    }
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

fn guess_letters(boards: &[[&[u8]; 9]]) -> Marks {
    let count =
        |wanted: &[u8]| boards.iter().flatten().filter(|cell| matches!(cell, [byte] if wanted.contains(byte))).count();
    let (x_and_o, empty) = (count(b"xXoO"), count(b" ._-?"));
    let has_letter = |cells: &&[&[u8]; 9]| cells.iter().any(|cell| matches!(Mark::of(cell), Some(Mark::Letter(_))));
    let has_digit = |cells: &&[&[u8]; 9]| cells.iter().any(|cell| matches!(cell, [b'1'..=b'9']));
    let is_unmarked =
        |cells: &&[&[u8]; 9]| cells.iter().any(|cell| Mark::of(cell) == Some(Mark::Empty) || *cell == b"b");
    let with_digits = boards.iter().filter(has_letter).filter(has_digit).count();
    // A `b` is a blank beside X and O, or where nothing else could be one.
    let a_and_b = count(b"aA") > x_and_o || (x_and_o == 0 && empty > 0 && count(b"bB") > 0);
    // A stray digit among boards that mark their empty cells otherwise is damage.
    if with_digits > 0 && with_digits >= boards.iter().filter(is_unmarked).count() {
        return Marks::Letters { a_and_b, digits: Digits::Empty };
    }
    // In `XO0000000` the zeros are no typed O's.
    let typed = CellCoding { marks: Marks::Letters { a_and_b, digits: Digits::ZeroIsO }, spaces: Spaces::Ignored };
    let with_zeros = || boards.iter().filter(|cells| cells.contains(&&b"0"[..]));
    let plausible = with_zeros().filter(|cells| is_unmarked(cells) || typed.board(cells).is_ok_and(is_legal));
    let types_zero = !a_and_b && 2 * plausible.count() > with_zeros().count();
    Marks::Letters { a_and_b, digits: if types_zero { Digits::ZeroIsO } else { Digits::None } }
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
        legal => needs.offer_any("give X,O,EMPTY; the first boards are legal under", legal),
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
