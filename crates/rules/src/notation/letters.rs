//! What the letters, digits and spaces of some boards stand for.

use super::cell_spelling::{self, Spaces};
use super::{CellCoding, Digits, Mark, Marks};
use crate::game::{Board, Rules};
use crate::syntax::text;

/// The text of each record's cells, if it has nine marks.
pub type Spelled<'a> = Vec<Option<[&'a [u8]; 9]>>;

/// What the spaces in `records` mean, and their cells if they do.
pub fn guess_spaces<'a>(records: &[Vec<&'a [u8]>]) -> (Spaces, Spelled<'a>) {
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

pub fn guess_letters(boards: &[[&[u8]; 9]]) -> Marks {
    let count =
        |wanted: &[u8]| boards.iter().flatten().filter(|cell| matches!(cell, [byte] if wanted.contains(byte))).count();
    let x_and_o = count(b"xXoO");
    let empty = count(b" ._-?");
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
    let is_legal = |board: Board| board.why_invalid(Rules::AnyFirst).is_none();
    let plausible = with_zeros().filter(|cells| is_unmarked(cells) || typed.board(cells).is_ok_and(is_legal));
    let types_zero = !a_and_b && 2 * plausible.count() > with_zeros().count();
    Marks::Letters { a_and_b, digits: if types_zero { Digits::ZeroIsO } else { Digits::None } }
}
