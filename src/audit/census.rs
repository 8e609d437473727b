//! The one pass over a corpus.

use std::sync::Mutex;

use tictally_formats::parallel::lock;
use tictally_formats::read::{InputState, Reader, Records, Role};
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::{Board, Move, RecordKey, Rules, Tally, play_out};

use super::labels::Labels;
use super::legality::Legality;
use crate::engine::{Parsed, Run, Worker};

/// How often each board and each game occurs in some inputs, and where their faults are.
pub(super) struct Census {
    pub(super) rules: Rules,
    pub(super) names: Vec<String>,
    pub(super) tally: Tally,
    pub(super) legality: Legality,
    pub(super) labels: Labels,
    /// The counts by [`RecordKey`] are these, plus what the threads' own tables hold.
    carried: Vec<u64>,
    /// A byte a counter keeps a thread's table in its cache. Each wrap is carried over.
    tables: Vec<Vec<u8>>,
    has_boards: bool,
}

/// A distinct record and how often it occurs.
pub struct Entry<'a> {
    pub board: Board,
    pub moves: Option<&'a [Move]>,
    pub count: u64,
}

impl Entry<'_> {
    /// Marks in `is_seen`, by its key, each position that a valid record shows or passes through.
    pub fn mark_positions(&self, is_seen: &mut [bool]) {
        is_seen[self.board.key()] = true;
        let mut board = Board::EMPTY;
        for played in self.moves.unwrap_or_default() {
            is_seen[board.key()] = true;
            board = board.with(played.player(), played.cell());
        }
    }
}

struct ChunkCensus {
    tally: Tally,
    wrapped: Vec<RecordKey>,
    legality: Legality,
    labels: Labels,
}

impl Census {
    /// An empty census, for records that `run` judges.
    pub fn new(job: &Run) -> Self {
        Self {
            rules: job.rules,
            names: Vec::new(),
            tally: Tally::default(),
            legality: Legality::default(),
            labels: Labels::default(),
            carried: vec![0; RecordKey::COUNT],
            tables: Vec::new(),
            has_boards: false,
        }
    }

    /// Counts the records of an input.
    pub fn add(&mut self, job: &Run, reader: Reader) -> Result<()> {
        let input = self.names.len();
        let has_moves = reader.layout.has_moves();
        let boards_before = self.tally.boards();
        let has_label = reader.layout.has(Role::Label);
        let escapes = reader.layout.escapes;

        let tables = Mutex::new(std::mem::take(&mut self.tables));
        let shared = Mutex::new(&mut *self);
        let count = |worker: &mut Worker, parsed: &Parsed| {
            let outcomes = worker.verdicts(parsed.records.boards)?;
            let spare = lock(&tables).pop();
            let mut table = spare.unwrap_or_else(|| vec![0; RecordKey::COUNT]);
            // This is scalar, but the newer instruction sets shift by a variable in one step.
            let wrapped = fearless_simd::dispatch!(job.level, _ => count_into(&mut table, &parsed.records));
            lock(&tables).push(table);

            let mut legality = Legality::of(&parsed.records, &outcomes, job.rules);
            let mut labels =
                if has_label { Labels::of(&parsed.records, &outcomes, escapes) } else { Labels::default() };
            // Finding lines is slow, so it is done only for places that earlier chunks have left open.
            let census = lock(&shared);
            let open = legality.unplaced(&census.legality).into_iter().chain(labels.unplaced(&census.labels));
            let mut places: Vec<_> = open.flat_map(|occurrences| &mut occurrences.first).collect();
            drop(census);
            let lines = places.iter().map(|(index, _)| *index).max().map(|last| parsed.lines(last)).unwrap_or_default();
            for (index, line) in places.iter_mut() {
                *line = lines[*index];
            }
            Ok(ChunkCensus { tally: Tally::of(&outcomes), wrapped, legality, labels })
        };
        job.read(reader, true, count, |chunk: ChunkCensus, start: &InputState| {
            let census = &mut **lock(&shared);
            census.names.extend(start.names().skip(census.names.len() - input).cloned());
            let place = |line| {
                let (file, line) = start.locate(line);
                (input + file, line)
            };
            census.tally += chunk.tally;
            for key in &chunk.wrapped {
                census.carried[key.index()] += 256;
            }
            census.legality.merge(&chunk.legality, place);
            census.labels.merge(chunk.labels, place).map_err(|problem| Error::input(start.name(), problem))
        })?;
        self.tables = std::mem::take(&mut lock(&tables));
        self.has_boards |= !has_moves && self.tally.boards() > boards_before;
        Ok(())
    }

    /// Whether there are records, and all of them are move lists.
    pub(super) fn has_moves(&self) -> bool {
        !self.has_boards && self.tally.boards() > 0
    }

    /// Visits each distinct record that has a key.
    pub(super) fn for_each(&self, mut visit: impl FnMut(&Entry)) {
        let mut buffer = Vec::new();
        const STRETCH: usize = 64;
        for first in (0..RecordKey::COUNT).step_by(STRETCH) {
            let stretch = first..RecordKey::COUNT.min(first + STRETCH);
            let mut counts = [0; STRETCH];
            counts[..stretch.len()].copy_from_slice(&self.carried[stretch.clone()]);
            for table in &self.tables {
                for (count, &part) in counts.iter_mut().zip(&table[stretch.clone()]) {
                    *count += u64::from(part);
                }
            }
            for (index, count) in stretch.zip(counts).filter(|&(_, count)| count > 0) {
                match RecordKey::record(index, &mut buffer) {
                    Ok(moves) => visit(&Entry { board: play_out(moves).0, moves: Some(moves), count }),
                    Err(board) => visit(&Entry { board, moves: None, count }),
                }
            }
        }
    }
}

/// Counts `records` into `table`, and returns the keys whose counters wrapped.
#[inline(always)]
fn count_into(table: &mut [u8], records: &Records) -> Vec<RecordKey> {
    let mut wrapped = Vec::new();
    let lists = records.moves.map_or(&[][..], |lists| &lists.in_turn);
    for (index, &board) in records.boards.iter().enumerate() {
        let key = match lists.get(index) {
            Some(list) if list.length <= 9 && board.is_drawable() => Some(RecordKey::of_legal(list)),
            _ => RecordKey::of(board, records.moves(index)),
        };
        if let Some(key) = key {
            let counter = &mut table[key.index()];
            *counter = counter.wrapping_add(1);
            if *counter == 0 {
                wrapped.push(key);
            }
        }
    }
    wrapped
}
