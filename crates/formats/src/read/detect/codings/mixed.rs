//! How some records are coded that each have a notation of their own.

use tictally_rules::notation::extract::{Finder, RecordKind};
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{Coding, Mixed, RawRecord};

use super::guess::{Guess, ParseResult, SampledFields};
use super::moves::guess_moves;
use crate::read::options::{Notation, ReadOptions};

pub fn finder(options: &ReadOptions, bare_lists: bool) -> Finder {
    let boards = options.notation != Some(Notation::Moves);
    let moves = options.notation != Some(Notation::Boards);
    Finder { boards, moves, bare_lists, cells: options.cells }
}

/// If it `extracts`, the records lie amid other text.
pub fn guess_mixed(records: &SampledFields, options: &ReadOptions, extracts: bool) -> Guess {
    let finder = finder(options, true);
    let text = |fields: &Vec<&[u8]>| if extracts { finder.search(fields).list } else { Some(fields.concat()) };
    let texts: Vec<_> = records.iter().filter_map(text).collect();
    // The lists of one style share a base, which counts only if they show it.
    let coding_of = |style| {
        let lists: Vec<_> = texts
            .iter()
            .filter(|text| finder.kind(text) == Some(RecordKind::Moves(style)))
            .map(|text| vec![&text[..]])
            .collect();
        match guess_moves(&lists, options, style == Style::Numbers) {
            Guess { coding: Coding::Moves(coding), needs: None, .. } if !lists.is_empty() => Some(coding),
            _ => None,
        }
    };
    let pairs = coding_of(Style::Pairs);
    let cells = coding_of(Style::Numbers);
    let pair_base = options.base.or(pairs.as_ref().map(|coding| coding.base)).unwrap_or(0);
    let cell_base = options.base.or(cells.map(|coding| coding.base));
    let a_and_b = !extracts && pairs.is_some_and(|coding| coding.a_and_b);
    let coding =
        Coding::Mixed(Mixed { finder, extracts, pair_base, cell_base, pads: options.padding.clone(), a_and_b });

    let read = |fields: &Vec<&[u8]>| {
        let mut record = RawRecord::of(fields);
        let result = coding.read(&mut record).map_or(ParseResult::Unread, |()| ParseResult::Read(record.board));
        (result, record.moves.iter().map(|played| played.cell()).collect())
    };
    let (results, lists): (Vec<_>, Vec<Vec<_>>) = records.iter().map(read).unzip();
    Guess { lists, ..Guess::new(coding, results) }
}
