//! How some boards are coded.

use super::coding::{Guess, Records, looks_like_marks};
use crate::game::{Board, Rules};
use crate::read::input::ReadOptions;
use crate::read::notation::cell_spelling::{self, Spaces};
use crate::read::notation::{CellCoding, Coding, Mark, Marks, same_number};
use crate::read::text;

pub fn guess_cells(records: &Records, options: &ReadOptions) -> Guess {
    let spell = |spaces| -> Vec<[&[u8]; 9]> {
        let is_marks = |cells: &[&[u8]; 9]| {
            // With spaces for empty cells, `x4 o0 x8 ` and `0 4 8 1 2` would be boards.
            let has_digits = cells.iter().any(|cell| matches!(cell, [b'1'..=b'9']));
            let is_run = cells.windows(2).any(|pair| pair[0] == b" " && pair[0].as_ptr_range().end == pair[1].as_ptr());
            cells.iter().all(|cell| Mark::of(cell).is_some()) && !(has_digits && is_run)
        };
        let spell = |fields: &Vec<_>| {
            cell_spelling::spell(fields, spaces).ok().filter(|cells| fields.len() == 3 || !is_labelled_game(cells))
        };
        records.iter().filter_map(spell).filter(is_marks).collect()
    };
    let (mut spaces, mut boards) = (Spaces::Ignored, spell(Spaces::Ignored));
    let marks_its_empty_cells = |boards: &[[&[u8]; 9]]| {
        boards.iter().flatten().any(|cell| {
            !text::is_blank(cell) && !matches!(cell, [b'x' | b'X' | b'o' | b'O' | b'0' | b'A' | b'B' | b'a'])
        })
    };
    if !marks_its_empty_cells(&boards) {
        let with_spaces = spell(Spaces::Cells);
        if !marks_its_empty_cells(&with_spaces) {
            (spaces, boards) = (Spaces::Cells, with_spaces);
            // Short runs count as stripped only if spaces are seen to be cells, and none ends a run.
            let has_space = |run: &&[u8]| run.contains(&b' ') && run.iter().all(|byte| b"xXoOabAB ".contains(byte));
            let runs = || records.iter().flatten().copied().filter(has_space);
            let is_seen = runs().any(|run| matches!(run.len(), 3 | 9) || run.starts_with(b" ") && run.len() == 2);
            if boards.len() < records.len() && is_seen && !runs().any(|run| run.ends_with(b" ")) {
                (spaces, boards) = (Spaces::Stripped, spell(Spaces::Stripped));
            }
        }
    }
    let marks: Vec<[Mark; 9]> =
        boards.iter().map(|cells| cells.map(|cell| Mark::of(cell).unwrap_or(Mark::Empty))).collect();
    let is_numeric = |board: &&[Mark; 9]| {
        board.iter().all(|mark| mark.value().is_some())
            && (options.cells.is_some()
                || !board.contains(&Mark::Empty)
                || board.iter().any(|it| matches!(it, Mark::Number(value) if *value != 0.0)))
    };
    let numeric: Vec<[f64; 9]> =
        marks.iter().filter(is_numeric).map(|board| board.map(|it| it.value().unwrap_or_default())).collect();
    let lettered = marks.iter().filter(|board| board.iter().any(|mark| matches!(mark, Mark::Letter(_)))).count();
    let numbers = guess_numbers(records, &numeric, options);
    if numbers.fit > lettered || (marks.is_empty() && options.cells.is_some() && !looks_like_marks(records)) {
        return numbers;
    }
    let coding = CellCoding { marks: guess_letters(&boards), spaces };
    let fit = boards.iter().filter(|cells| coding.board(cells).is_ok()).count();
    // Digits alone are no letters, unless other records show them to be empty cells.
    let fit = if lettered == 0 { fit.saturating_sub(numeric.len()) } else { fit };
    let types_zero = coding.role(b"0") == Some(1) && boards.iter().flatten().any(|cell| *cell == b"0");
    let notes = types_zero.then(|| "0 taken for a typed O, not for an empty cell".into()).into_iter().collect();
    Guess { notes, ..Guess::new(Coding::Cells(coding), records, fit) }
}

/// Whether `cells` are like `4 0 8 2 1 7 6 3 X`: moves and their winner. Digits in empty cells would be in order.
fn is_labelled_game(cells: &[&[u8]; 9]) -> bool {
    let is_letter = |cell: &[u8]| matches!(Mark::of(cell), Some(Mark::Letter(_)));
    let digits: Vec<_> = cells.iter().filter_map(|cell| text::number(cell)).collect();
    let has_only_letter_at_end =
        cells.iter().filter(|cell| is_letter(cell)).count() == 1 && !cells[1..8].iter().any(|cell| is_letter(cell));
    let is_numbered =
        |base| (base..).zip(cells).all(|(place, cell)| text::number(cell).is_none_or(|it| it == f64::from(place)));
    has_only_letter_at_end && digits.iter().any(|digit| *digit != digits[0]) && !is_numbered(0) && !is_numbered(1)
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
    Marks::Letters {
        // A `b` is a blank beside X and O, or where nothing else could be one.
        a_and_b: count(b"aA") > x_and_o || (x_and_o == 0 && empty > 0 && count(b"bB") > 0),
        // A stray digit among boards that mark their empty cells otherwise is damage.
        digits_are_empty: with_digits > 0 && with_digits >= boards.iter().filter(is_unmarked).count(),
    }
}

fn guess_numbers(records: &Records, boards: &[[f64; 9]], options: &ReadOptions) -> Guess {
    let mut seen: Vec<(f64, usize)> = Vec::new();
    for &value in boards.iter().flatten() {
        match seen.iter().position(|&(known, _)| same_number(known, value)) {
            Some(index) => seen[index].1 += 1,
            None if seen.len() < 32 => seen.push((value, 1)),
            None => {}
        }
    }
    seen.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut common: Vec<f64> = seen.iter().map(|&(value, _)| value).collect();
    common.extend([1.0, 0.0, -1.0].into_iter().filter(|usual| seen.iter().all(|(value, _)| value != usual)));
    let values = options.cells.unwrap_or([common[0], common[1], common[2]]);
    let is_drawn_from =
        |board: &&[f64; 9]| board.iter().all(|&cell| values.iter().any(|&value| same_number(value, cell)));
    let boards: Vec<_> = boards.iter().filter(is_drawn_from).collect();
    let coded = |values| Coding::Cells(CellCoding { marks: Marks::Numbers(values), spaces: Spaces::Ignored });
    if options.cells.is_some() {
        return Guess::new(coded(values), records, boards.len());
    }
    let legal = legal_codings(values, &boards);
    let flags: Vec<_> = legal.iter().map(|[x, o, empty]| format!("--cells {x},{o},{empty}")).collect();
    let advice = if flags.is_empty() {
        "no coding makes the first boards legal".into()
    } else {
        format!("the first boards are legal under {}", flags.join(" or "))
    };
    let needs = format!(
        "its cells are numbers, which are never guessed: give --cells X,O,EMPTY ({advice}), or --notation moves if they are moves"
    );
    Guess { needs: Some(needs), ..Guess::new(coded(legal.first().copied().unwrap_or(values)), records, boards.len()) }
}

/// The orders of `values` under which nearly all of `boards` can be reached, those with X opening first.
fn legal_codings([a, b, c]: [f64; 3], boards: &[&[f64; 9]]) -> Vec<[f64; 3]> {
    let is_legal = |[x, o, _]: [f64; 3], rules| {
        let mask =
            |board: &[f64; 9], value| (0..9).map(|cell| u16::from(same_number(board[cell], value)) << cell).sum();
        let illegal = boards.iter().filter(|it| Board::new(mask(it, x), mask(it, o)).why_invalid(rules).is_some());
        illegal.count() <= boards.len() / 20
    };
    let orders = [[a, b, c], [b, a, c], [a, c, b], [c, a, b], [b, c, a], [c, b, a]];
    let mut legal: Vec<_> = orders.into_iter().filter(|&order| is_legal(order, Rules::AnyFirst)).collect();
    legal.sort_by_key(|&order| !is_legal(order, Rules::XFirst));
    if legal.first().is_some_and(|&order| is_legal(order, Rules::XFirst)) {
        legal.retain(|&order| is_legal(order, Rules::XFirst));
    }
    legal
}
