//! Saying of each record what was asked.

use tictally_formats::read::Records;
use tictally_formats::report::{Details, Verdicts};
use tictally_rules::errors::Result;
use tictally_rules::game::{Board, Graded, Outcome, Record};

use super::run::Run;
use super::worker::Worker;

impl Run<'_> {
    pub(crate) fn judge(&self, worker: &mut Worker, records: &Records, details: Details) -> Result<Verdicts> {
        let outcomes = worker.verdicts(records.boards)?;
        let with_outcome = |wanted| {
            let indexed = outcomes.iter().enumerate();
            indexed.map(move |(index, &outcome)| (outcome == wanted).then(|| records.get(index)))
        };
        let grade = |((pending, proposal), &board): ((Option<Record>, &Option<u8>), _)| match *proposal {
            Some(cell) if board != Board::MALFORMED => Graded::of(board, pending.and_then(Record::to_move), cell),
            _ => Graded::MALFORMED,
        };
        let mut verdicts = Verdicts::default();
        verdicts.grades =
            with_outcome(Outcome::Pending).zip(records.proposals).zip(records.boards).map(grade).collect();
        if details.why {
            verdicts.why = with_outcome(Outcome::Invalid).map(|record| record?.why_invalid(self.rules)).collect();
        }
        if details.best {
            verdicts.solutions = with_outcome(Outcome::Pending).map(|record| record?.solve()).collect();
        }
        if details.boards || details.moves {
            verdicts.boards = records.boards.to_vec();
            verdicts.moves = records.moves.filter(|_| details.moves).cloned();
            #[cfg(feature = "testing")]
            for index in 0..records.boards.len() {
                verdicts.side_fields.push(records.side_field(index).map(<[u8]>::to_vec));
            }
        }
        verdicts.outcomes = outcomes;
        Ok(verdicts)
    }
}
