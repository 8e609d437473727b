//! Whether a later file may be read as the first was. A doubt costs only time, since detection then decides.

use tictally_rules::game::{Board, Rules};
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{CellCoding, Coding, Digits, Marks, MoveCoding};
use tictally_rules::syntax::names::{self, Hint};

use crate::read::batch::Buffers;
use crate::read::detect::findings::Findings;
use crate::read::layout::Layout;
use crate::read::options::ReadOptions;
use crate::read::wants::Role;

/// How many records of a later file are looked at.
const SAMPLE_RECORDS: usize = 16;

pub fn empty_sample() -> Buffers {
    Buffers { places: Some(Vec::new()), last_place: SAMPLE_RECORDS - 1, ..Buffers::default() }
}

/// Whether a sample could show that a file is read as `layout` says.
pub fn can_be_shown(layout: &Layout, options: &ReadOptions) -> bool {
    let is_base_given = options.base.is_some();
    let is_shown = match &layout.coding {
        Some(Coding::Cells(CellCoding { marks: Marks::Letters { digits, .. }, .. })) => *digits == Digits::None,
        Some(Coding::Mixed(mixed)) => mixed.extracts && (is_base_given || !mixed.finder.moves),
        Some(Coding::Planes(_)) => options.plane_order().is_some_and(|planes| planes.are_last.is_some()),
        _ => true,
    };
    is_shown && (is_base_given || layout.findings.proposals.is_none()) && !leaves_a_doubt(layout, options)
}

/// Whether a column that is not read could mean something in another file. A game that lacks a move is still legal.
fn leaves_a_doubt(layout: &Layout, options: &ReadOptions) -> bool {
    let Findings { columns, watched, check, .. } = &layout.findings;
    let is_letters = matches!(layout.coding, Some(Coding::Cells(CellCoding { marks: Marks::Letters { .. }, .. })));
    let has_turns = layout.has_moves() || options.wants.turns || layout.has(Role::Grade);
    columns.iter().filter(|(_, role)| *role == "not read").any(|(name, _)| {
        let is_checked = check.as_ref().is_some_and(|check| check.choices[0] == *name);
        let may_hold_records = (name.is_empty() && !is_letters) || (names::hint(name) <= Hint::Board && !is_checked);
        let may_say_turn = has_turns && names::turn(name).is_some() && !watched.iter().any(|(.., own)| own == name);
        (may_hold_records && options.columns.is_none()) || (may_say_turn && options.turn().is_none())
    })
}

/// Whether all of `sample` was read, most of it is possible, and any moves could not be numbered from the other base.
pub fn is_shown(layout: &Layout, is_base_given: bool, Buffers { boards, summary, .. }: &Buffers) -> bool {
    let telling_cells = match &layout.coding {
        Some(Coding::Moves(MoveCoding { style, base, .. })) if !is_base_given => match (style, base) {
            (Style::Numbers, 0) => Some(0b000_000_001),
            (Style::Numbers, _) => Some(0b100_000_000),
            (Style::Pairs, 0) => Some(0b001_001_111),
            (Style::Pairs, _) => Some(0b111_100_100),
            (Style::Squares, _) => None,
        },
        _ => None,
    };
    let shows_base = telling_cells.is_none_or(|cells| boards.iter().any(|&Board { x, o }| (x | o) & cells != 0));
    let invalid = boards.iter().filter(|board| board.why_invalid(Rules::Lines).is_some()).count();
    summary.error.is_none() && summary.damage.is_none() && 2 * invalid < boards.len() && shows_base
}
