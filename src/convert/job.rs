//! From a reader or a generator, through a filter, to a writer.

use std::io::Write;

use super::filter::{Filter, LeftOut};
use super::turnstile::Turnstile;
use crate::engine::{Job, Ledger, Parsed, Worker};
use crate::error::{Error, RecordError, Result};
use crate::game::{Board, Game, Outcome, RecordKey};
use crate::play::{Plan, Play, Set};
use crate::read::Reader;
use crate::write::Writer;

/// A chunk's records, encoded.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    records: u64,
    left_out: LeftOut,
    /// A record that the target cannot express.
    refused: Option<RecordError>,
}

impl Job<'_> {
    /// Writes the records of an input that pass `filter`, in order and in flat memory.
    ///
    /// It stops at a record that the writer's target cannot express.
    pub fn convert(&self, reader: Reader, filter: &mut Filter, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        let (encoder, name) = (writer.begin(reader.has_moves(), None)?, reader.name.clone());
        let (tests, seen) = (filter.tests, filter.seen.as_mut().map(Turnstile::new));
        let needs_outcomes = tests.refused_outcomes != 0 || encoder.writes_outcomes();
        let encode = |worker: &mut Worker, parsed: &Parsed| {
            let (records, mut encoded) = (&parsed.records, Encoded::default());
            let judged = if needs_outcomes { worker.verdicts(records.boards) } else { Ok(Vec::new()) };
            let outcomes = judged.as_deref().unwrap_or_default();
            let record = |index: usize| {
                (records.boards[index], records.moves(index), outcomes.get(index).copied().unwrap_or(Outcome::Pending))
            };
            let passes = |&index: &usize| {
                let (board, moves, outcome) = record(index);
                tests.pass(board, moves, outcome, &mut encoded.left_out)
            };
            let mut kept: Vec<_> = (0..records.boards.len()).filter(passes).collect();
            if let Some(seen) = &seen {
                let keys: Vec<_> =
                    kept.iter().map(|&index| RecordKey::of(records.boards[index], records.moves(index))).collect();
                let first_of_each = |seen: &mut &mut super::seen::Seen| {
                    let is_new = |(&index, key): (&usize, _)| {
                        seen.insert(key, records.boards[index], records.moves(index))
                            .map(|is_new| is_new.then_some(index))
                            .transpose()
                    };
                    kept.iter().zip(keys).filter_map(is_new).collect::<Result<Vec<_>, _>>()
                };
                let firsts = seen.pass(worker.piece, first_of_each).map_err(|refusal| Error::input(&name, refusal))?;
                encoded.left_out.repeats += (kept.len() - firsts.len()) as u64;
                kept = firsts;
            }
            for index in kept {
                let (board, moves, outcome) = record(index);
                if let Err(why) = encoder.encode(board, moves, outcome, &mut encoded.bytes) {
                    let text = if board == Board::MALFORMED { String::new() } else { board.to_string() };
                    encoded.refused =
                        Some(RecordError { line: parsed.lines(index)[index], ..RecordError::new(why, text) });
                    break;
                }
                encoded.records += 1;
            }
            judged.map(|_| encoded)
        };
        self.read(reader, encoder.writes_moves, encode, |encoded: Encoded, ledger: &Ledger| {
            filter.left_out.add(encoded.left_out);
            writer.append(&encoded.bytes, encoded.records)?;
            encoded.refused.map_or(Ok(()), |error| Err(ledger.anchor(error)))
        })
    }

    /// Writes a whole set.
    pub fn write_set(&self, set: Set, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        if set == Set::Games {
            let games = Game::all();
            let encoder = writer.begin(true, Some(games.len() as u64))?;
            return writer.append(&encoder.encode_games(&games), games.len() as u64);
        }
        let (boards, mut bytes): (Vec<_>, _) = (set.boards().collect(), Vec::new());
        let encoder = writer.begin(false, Some(boards.len() as u64))?;
        let encoded =
            boards.iter().try_for_each(|&board| encoder.encode(board, None, board.outcome(self.rules), &mut bytes));
        encoded.map_err(|why| Error::Options(why.to_string()))?;
        writer.append(&bytes, boards.len() as u64)
    }

    /// Writes the games of `play`, in order and in flat memory.
    pub fn write_games(&self, play: &Play, writer: &mut Writer<impl Write + Send>) -> Result<()> {
        let encoder = writer.begin(true, Some(Plan::new(play)?.games))?;
        let encode = |games: &[Game]| (encoder.encode_games(games), games.len() as u64);
        self.generate(play, encode, |(bytes, records)| writer.append(&bytes, records))
    }
}
