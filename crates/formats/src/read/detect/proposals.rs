//! Settling how a column of proposed moves is written, once the records are known.

use tictally_rules::errors::Diagnosis;
use tictally_rules::notation::answer::AnswerPattern;
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::proposal::{ProposalCoding, ProposalPlace};
use tictally_rules::notation::written::WrittenMove;
use tictally_rules::notation::{Coding, MoveCoding};
use tictally_rules::syntax::error_kind::unknown_base;
use tictally_rules::syntax::escapes::Escapes;

use super::candidate::Candidate;
use crate::read::options::ReadOptions;

pub fn coding(records: &Candidate, options: &ReadOptions) -> Result<ProposalCoding, Diagnosis> {
    let usual = if options.extract { ProposalPlace::Reply } else { ProposalPlace::Whole };
    let place = options.answer.as_deref().map(AnswerPattern::new).transpose()?.map_or(usual, ProposalPlace::Pattern);
    let escapes = if records.dialect().is_some() { Escapes::Table } else { Escapes::Json };
    let written: Vec<_> = records.proposed.iter().filter_map(|field| place.find(&escapes.value(field))).collect();
    let base_of = |style: Style, past_last: u32| {
        let of_records = match records.guess.coding {
            Coding::Moves(MoveCoding { style: theirs, base, .. }) if theirs == style => Some(base),
            _ => None,
        };
        let showing = |number| written.iter().filter(|written| written.shows(style, number)).count();
        let zeros = showing(0);
        let tops = showing(past_last);
        options.base.or(of_records).or((zeros + tops > 0).then_some(u8::from(tops > zeros)))
    };
    let pair_base = base_of(Style::Pairs, 3).unwrap_or(0);
    let cell_base = base_of(Style::Numbers, 9);
    if cell_base.is_none() && written.iter().any(|written| matches!(written, WrittenMove::Cell(1..=8))) {
        let cause = "the proposed moves do not show whether cells are numbered from 0 or 1";
        return Err(unknown_base().because(cause));
    }
    Ok(ProposalCoding { place, pair_base, cell_base, is_base_given: options.base.is_some() })
}
