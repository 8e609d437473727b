//! A log as a source of games. The job's own threads first read all of its rows, as chunks that hold no record.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use tictally_rules::errors::{Diagnosis, Problem, RecordError, Result, printable};
use tictally_rules::game::{Board, play_out};
use tictally_rules::notation::Coding;
use tictally_rules::syntax::text::first_line;

use super::log::Log;
use super::row::{LogRow, row, steps};
use crate::parallel::{Sequencer, Ticket, lock};
use crate::read::batch::Buffers;
use crate::read::detect::findings::Seat;
use crate::read::fast::FastPaths;
use crate::read::options::Malformed;
use crate::read::source::{Decoder, Opened, Source};
use crate::read::wants::Role;

/// A game stands for about as many bytes as a short line of text.
const GAME_BYTES: usize = 8;
/// How many chunks are read, if only the first games are wanted.
const FIRST_CHUNKS: u64 = 16;

/// `opened` as it is, unless each of its records is one move.
pub fn gather(Opened { mut layout, source }: Opened) -> Opened {
    let Some(parts) = layout.coding.as_ref().and_then(Coding::row_parts) else { return Opened { layout, source } };
    layout.framing.insert_str(0, "move-rows in ");
    let gathered =
        GatheredLog { log: Log::new(parts.is_marked, layout.findings.seat.clone()), ..GatheredLog::default() };
    let games = LogSource {
        rows: source,
        roles: layout.findings.roles.clone(),
        seat: layout.findings.seat.clone(),
        keeps_rows: layout.keeps_rows,
        is_cut_short: AtomicBool::new(false),
        next: Mutex::new(0),
        gathering: Sequencer::new(gathered),
        gathered: OnceLock::new(),
    };
    Opened { layout, source: Box::new(games) }
}

struct LogSource<'a> {
    rows: Box<dyn Source + 'a>,
    roles: Vec<Role>,
    seat: Option<Seat>,
    /// If so, the rows are read a second time, and each stands for its game.
    keeps_rows: bool,
    is_cut_short: AtomicBool,
    /// The number of the next chunk of rows or, once those are gathered and not kept, of the next game.
    next: Mutex<u64>,
    gathering: Sequencer<GatheredLog>,
    gathered: OnceLock<GatheredLog>,
}

#[derive(Default)]
struct GatheredLog {
    log: Log,
    lines: u64,
    follows_blank_line: bool,
    /// If rows are kept: the game of each, chunk by chunk.
    games_of_rows: Vec<Vec<u32>>,
}

impl Source for LogSource<'_> {
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_> {
        Box::new(GameDecoder {
            source: self,
            decoder: self.rows.decoder(fast),
            rows: self.row_buffers(),
            hand: Hand::Restart,
        })
    }

    fn cut_short(&self) {
        self.is_cut_short.store(true, Relaxed);
        self.rows.cut_short();
    }
}

impl LogSource<'_> {
    fn row_buffers(&self) -> Buffers {
        let side_fields = (!self.roles.is_empty()).then(Vec::new);
        Buffers { side_fields, breaks: Some(Vec::new()), ..Buffers::default() }
    }
}

struct GameDecoder<'s, 'a> {
    source: &'s LogSource<'a>,
    decoder: Box<dyn Decoder + 's>,
    rows: Buffers,
    hand: Hand<'s>,
}

/// What a decoder has taken.
enum Hand<'s> {
    Rows(Ticket<'s, GatheredLog>),
    /// Nothing but the news that places count from the start again.
    Restart,
    Games(&'s Log, Range<usize>),
    KeptRows(&'s Log, &'s [u32]),
}

impl Decoder for GameDecoder<'_, '_> {
    fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        let source = self.source;
        let next = &mut *lock(&self.source.next);
        let first = *next as usize;
        let Some(GatheredLog { log, games_of_rows, .. }) = source.gathered.get() else {
            let is_cut_short = source.is_cut_short.load(Relaxed) && *next == FIRST_CHUNKS;
            let length = if is_cut_short { None } else { self.decoder.advance(size)? };
            let mut ticket = source.gathering.ticket(*next);
            if length.is_some() {
                self.hand = Hand::Rows(ticket);
                *next += 1;
                return Ok(length);
            }
            let mut gathered = ticket.pass(std::mem::take).unwrap_or_default();
            if !is_cut_short {
                gathered.log.close();
            }
            source.gathered.get_or_init(|| gathered);
            self.hand = Hand::Restart;
            *next = 0;
            return if source.keeps_rows { source.rows.rewind() } else { Ok(()) }.map(|()| Some(0));
        };
        if source.keeps_rows {
            let Some((games, _)) = games_of_rows.get(first).zip(self.decoder.advance(size)?) else { return Ok(None) };
            self.hand = Hand::KeptRows(log, games);
            *next += 1;
            return Ok(Some(0));
        }
        let games = first..log.games.len().min(first + size.div_ceil(GAME_BYTES));
        self.hand = Hand::Games(log, games.clone());
        *next = games.end as u64;
        Ok((!games.is_empty()).then_some(0))
    }

    fn decode(&mut self, batch: &mut Buffers) {
        match self.hand {
            Hand::Rows(_) => self.gather(batch),
            Hand::KeptRows(log, games) => read_kept(log, games, batch, |batch| self.decoder.decode(batch)),
            _ => self.decode_plainly(batch),
        }
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        match self.hand {
            Hand::Rows(_) => {}
            Hand::Restart => batch.summary.restarts = true,
            Hand::Games(log, ref games) => give(log, games.clone(), &self.source.roles, batch),
            Hand::KeptRows(log, games) => read_kept(log, games, batch, |batch| self.decoder.decode_plainly(batch)),
        }
    }

    fn text(&self) -> &[u8] {
        if let Hand::KeptRows(..) = self.hand { self.decoder.text() } else { &[] }
    }

    fn release(&self, threads: usize) {
        if let Hand::Rows(_) | Hand::KeptRows(..) = self.hand {
            self.decoder.release(threads);
        }
    }
}

impl GameDecoder<'_, '_> {
    /// Reads the rows in hand, and in their turn adds them to the log.
    fn gather(&mut self, batch: &mut Buffers) {
        // A row that cannot be read takes its whole game with it.
        let malformed = if batch.malformed == Malformed::Stop { Malformed::Stop } else { Malformed::Invalid };
        self.rows.clear();
        self.rows.malformed = malformed;
        self.decoder.decode(&mut self.rows);
        batch.summary = std::mem::take(&mut self.rows.summary);
        let rows = &self.rows;
        let roles = &self.source.roles;
        let seat = self.source.seat.as_ref();
        let chunk = self.decoder.text();
        let locate = || {
            let mut located =
                Buffers { places: Some(Vec::new()), last_place: usize::MAX, malformed, ..self.source.row_buffers() };
            self.decoder.decode_plainly(&mut located);
            located.places.unwrap_or_default()
        };
        let has_a_row_a_line = batch.summary.end.line == rows.boards.len() as u64 && batch.summary.end.column == 0;
        let places = if has_a_row_a_line { Vec::new() } else { locate() };
        let line_of = |index: usize| places.get(index).map_or(index as u64, |place| place.0);
        // Most rows only add a move to the game above, and that is seen before the turn.
        let mut steps = steps(rows, chunk, roles, seat);
        let breaks = rows.breaks.as_deref().unwrap_or_default();
        for &below in breaks {
            if let Some(step) = steps.get_mut(below) {
                step.is_plain = false;
            }
        }
        let Hand::Rows(ticket) = &mut self.hand else { return };
        let add = |gathered: &mut GatheredLog| {
            if batch.summary.file_start.is_some() {
                gathered.lines += 1;
                gathered.follows_blank_line = true;
                gathered.log.start_file();
            }
            let mut games = Vec::new();
            let mut values = Vec::new();
            let mut index = 0;
            while index < steps.len() {
                let follows_blank_line =
                    std::mem::take(&mut gathered.follows_blank_line) || breaks.binary_search(&index).is_ok();
                let line = gathered.lines + line_of(index);
                let game = row(rows, chunk, roles, seat, index, &mut values)
                    .and_then(|row| gathered.log.add(LogRow { line, follows_blank_line, ..row }))
                    .map_err(|refusal| (index, refusal))?;
                index += 1 + gathered.log.go_on(game, &steps[index + 1..]);
                if self.source.keeps_rows {
                    games.resize(index, game);
                }
            }
            gathered.follows_blank_line |= breaks.last() == Some(&steps.len());
            gathered.lines += batch.summary.end.line;
            gathered.games_of_rows.extend(self.source.keeps_rows.then_some(games));
            Ok(())
        };
        if let Some(Err((index, refusal))) = ticket.pass(add) {
            let text = locate().get(index).map(|(_, text)| first_line(&chunk[text.clone()]).0).unwrap_or_default();
            let text = printable(&String::from_utf8_lossy(&text[..text.len().min(80)]));
            batch.summary.error = Some(RecordError::new(refusal, text).in_line(line_of(index)));
            batch.summary.is_fatal = true;
        }
    }
}

/// Adds some `games` to `batch`.
fn give(log: &Log, games: Range<usize>, roles: &[Role], batch: &mut Buffers) {
    let mut moves = Vec::new();
    let mut copies = foldhash::HashMap::default();
    for game in &log.games[games] {
        if let Err(error) = log.moves(game, &mut moves) {
            match batch.reject(error.problem == Problem::Ambiguous, || {
                RecordError::new(error, String::new()).in_line(game.line)
            }) {
                true => {}
                false if batch.goes_on() => continue,
                false => return,
            }
        } else {
            batch.push(play_out(&moves).0, &moves);
        }
        batch.note_place((game.line, 0..0));
        let Some(side_fields) = &mut batch.side_fields else { continue };
        let text = &mut batch.side_text;
        let mut at = *copies.entry(game.values).or_insert_with(|| {
            text.extend_from_slice(log.values.get(game.values));
            text.len() - log.values.get(game.values).len()
        });
        for role in roles {
            let length = text[at..].first_chunk().filter(|_| !matches!(role, Role::Game | Role::Ply | Role::Seat));
            let start = at + length.map_or(0, |length| length.len());
            at = start + length.map_or(0, |&length| u32::from_le_bytes(length) as usize);
            side_fields.push(start..at);
        }
    }
}

/// Has `decode` read a chunk of rows again, and makes each the record of its game.
fn read_kept(log: &Log, games: &[u32], batch: &mut Buffers, decode: impl FnOnce(&mut Buffers)) {
    let malformed = std::mem::replace(&mut batch.malformed, Malformed::Invalid);
    let last_place = std::mem::replace(&mut batch.last_place, usize::MAX);
    let moves = batch.moves.take();
    batch.breaks = Some(Vec::new());
    decode(batch);
    batch.malformed = malformed;
    batch.last_place = last_place;
    batch.moves = moves;
    batch.summary.blanks = 0;
    batch.summary.passed_over = 0;
    if batch.boards.len() != games.len() {
        let changed = Diagnosis::new(Problem::CutOff, "it changed while it was being read").advise("run again");
        return batch.summary.damage = Some(changed);
    }
    batch.boards.clear();

    batch.games.extend_from_slice(games);
    let mut moves = Vec::new();
    let mut is_kept = Vec::new();
    for (line, &game) in (0..).zip(games) {
        let read = log.moves(&log.games[game as usize], &mut moves);
        batch.push(if read.is_ok() { play_out(&moves).0 } else { Board::MALFORMED }, &moves);
        let has_stopped = batch.summary.error.is_some();
        let counts = |error: Diagnosis| {
            let is_fatal = error.problem == Problem::Ambiguous;
            (malformed == Malformed::Invalid && !is_fatal)
                || batch.reject(is_fatal, || RecordError::new(error, String::new()).in_line(line))
        };
        is_kept.push(!has_stopped && read.err().is_none_or(counts));
    }
    if is_kept.contains(&false) {
        batch.retain(&is_kept);
    }
}
