//! Writing an input's records in another format, all of them or some.

use std::collections::HashSet;

use super::{ChunkStart, Parsed, Run, Worker};
use crate::diagnosis::Diagnosis;
use crate::game::{Board, MALFORMED, Move, Outcome, RecordKey, symmetry};
use crate::named::named_enum;
use crate::play::threefry::{threefry, words};
use crate::read::{Reader, Records};
use crate::write::Encoder;
use crate::{Error, RecordError, Result};

named_enum! {
    /// A side of a split.
    pub enum Side as "side" {
        Train = "train",
        Test = "test",
    }
}

/// One side of a division in which a record's symmetry class alone decides where it goes.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub side: Side,
    /// The share of the classes that go to the test side.
    pub holdout: f64,
}

impl Split {
    /// `docs/auditing.md` defines this hash, and it is kept for good.
    fn keeps(self, board: Board, moves: Option<&[Move]>) -> bool {
        let class = match moves {
            Some(moves) => symmetry::least_moves(moves)
                .fold(0u64, |class, it| class.wrapping_mul(10).wrapping_add(u64::from(it.cell()) + 1)),
            None => symmetry::least_board(board).key() as u64,
        };
        let [hash, _] = threefry([u32::from(moves.is_some()), 0], words(class));
        (f64::from(hash) < self.holdout * 2f64.powi(32)) == (self.side == Side::Test)
    }
}

/// How many records each filter left out. A record counts for the first that refuses it.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut {
    pub other_outcome: u64,
    pub other_side: u64,
    pub repeats: u64,
}

/// Which records to write, and what has come of that so far. It spans all of a run's inputs.
#[derive(Debug, Default)]
pub struct Filter {
    only: Option<Vec<Outcome>>,
    split: Option<Split>,
    seen: Option<Seen>,
    pub left_out: LeftOut,
}

#[derive(Debug)]
struct Seen {
    keyed: Vec<bool>,
    /// Only records that have no key, all of them impossible, cost memory as they come.
    others: HashSet<(Board, Vec<Move>)>,
}

enum Identity {
    Key(RecordKey),
    Other(Box<(Board, Vec<Move>)>),
}

/// A chunk's records, encoded.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    records: u64,
    left_out: LeftOut,
    /// If repeats are to be dropped: what each record is, and where its bytes end.
    identities: Vec<(Identity, usize)>,
    /// The line of a record that the target cannot express, its text and why.
    refused: Option<(u64, String, Diagnosis)>,
}

impl Filter {
    /// Keeps the records with one of the outcomes in `only`, on one side of `split`, and once each if `unique`.
    pub fn new(only: Option<Vec<Outcome>>, split: Option<Split>, unique: bool) -> Self {
        let seen = unique.then(|| Seen { keyed: vec![false; RecordKey::COUNT], others: HashSet::new() });
        Self { only, split, seen, left_out: LeftOut::default() }
    }

    fn drop_repeats(&mut self, encoded: &mut Encoded) {
        let Some(seen) = &mut self.seen else { return };
        let (mut start, mut kept) = (0, 0);
        for (identity, end) in encoded.identities.drain(..) {
            let is_new = match identity {
                Identity::Key(key) => !std::mem::replace(&mut seen.keyed[key.index()], true),
                Identity::Other(record) => seen.others.insert(*record),
            };
            if is_new {
                encoded.bytes.copy_within(start..end, kept);
                kept += end - start;
            } else {
                encoded.records -= 1;
                self.left_out.repeats += 1;
            }
            start = end;
        }
        encoded.bytes.truncate(kept);
    }
}

impl Run<'_> {
    /// Encodes the records of an input that pass `filter`, and gives `write` their bytes and number, in order.
    pub fn convert(
        &self,
        reader: Reader,
        encoder: Encoder,
        filter: &mut Filter,
        mut write: impl FnMut(&[u8], u64) -> Result<()> + Send,
    ) -> Result<()> {
        let (only, split, is_unique) = (filter.only.clone(), filter.split, filter.seen.is_some());
        let encode = |worker: &mut Worker, parsed: &Parsed| {
            let records: &Records = &parsed.records;
            let outcomes =
                if only.is_some() || encoder.writes_outcomes() { worker.verdicts(records.boards)? } else { Vec::new() };
            let mut encoded = Encoded::default();
            for (index, &board) in records.boards.iter().enumerate() {
                let (moves, outcome) = (records.moves(index), outcomes.get(index).copied());
                if only.as_ref().zip(outcome).is_some_and(|(only, outcome)| !only.contains(&outcome)) {
                    encoded.left_out.other_outcome += 1;
                } else if split.is_some_and(|split| !split.keeps(board, moves)) {
                    encoded.left_out.other_side += 1;
                } else if let Err(why) = encoder.encode(board, moves, outcome, &mut encoded.bytes) {
                    let text = if board == MALFORMED { String::new() } else { board.to_string() };
                    encoded.refused = Some((parsed.lines(index)[index], text, why));
                    break;
                } else {
                    encoded.records += 1;
                    if is_unique {
                        let other = || Identity::Other(Box::new((board, moves.unwrap_or_default().to_vec())));
                        let identity = RecordKey::of(board, moves).map_or_else(other, Identity::Key);
                        encoded.identities.push((identity, encoded.bytes.len()));
                    }
                }
            }
            Ok(encoded)
        };
        self.read(reader, encoder.writes_moves, encode, |mut encoded: Encoded, start: &ChunkStart| {
            filter.drop_repeats(&mut encoded);
            filter.left_out.other_outcome += encoded.left_out.other_outcome;
            filter.left_out.other_side += encoded.left_out.other_side;
            write(&encoded.bytes, encoded.records)?;
            let Some((line, text, diagnosis)) = encoded.refused else { return Ok(()) };
            let (name, line) = (start.name.into(), start.line(line));
            Err(Error::Record(Box::new(RecordError { name, line, column: 1, ..RecordError::new(diagnosis, text) })))
        })
    }
}
