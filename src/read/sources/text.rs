//! Text: the plain parser's loop over a chunk, which lends every stretch that it can to a fast path.

use fearless_simd::Level;

use crate::diagnosis::{Diagnosis, Problem, Setting, SettingValue};
use crate::error::{Error, Result};
use crate::read::batch::{Buffers, RowSpan};
use crate::read::boards::cell_spelling::Spaces;
use crate::read::boards::{CellCoding, Coding, Record};
use crate::read::bytes::chunks::{Chunk, Chunks};
use crate::read::bytes::layers::{Bytes, Layers, refuse_binary};
use crate::read::bytes::unnest::{Unnested, Unnester};
use crate::read::detect::{Detected, detect_text, named_collection};
use crate::read::fast::{Cursor, FastPaths, TextPaths};
use crate::read::layout::{Layout, Pace};
use crate::read::options::{Malformed, ReadOptions};
use crate::read::records::reading::Reading;
use crate::read::records::{Frame, Framing, Next, RowStyle};
use crate::read::source::{Decoder, Opened, Source};
use crate::read::syntax::error_kind::ParseErrorKind;
use crate::read::syntax::escapes::Escapes;
use crate::read::syntax::parse_error::{ParseError, Place};
use crate::read::syntax::text::{self, offset_in, plural};

struct Text<'a> {
    reading: Reading,
    chunks: Chunks<'a>,
    keeps_rows: bool,
    /// The number of records that a line above them announces.
    announced: Option<u64>,
}

pub fn open<'a>(mut bytes: Bytes<'a>, layers: Layers<'a>, options: &ReadOptions) -> Result<Opened<'a>> {
    let refuse = |refusal| Error::input(&layers.name, refusal);
    refuse_binary(bytes.head()).map_err(refuse)?;
    let mut origin = Place::default();
    // A collection that is named may start anywhere, so the sample is taken from there.
    let named = named_collection(bytes.head(), options);
    if let Some((start, collection)) = named.clone() {
        origin = Place::after(&bytes.head()[..start]);
        let records = Unnested::new(bytes.skip(start).into_stream(), Unnester::new(collection, None));
        bytes = past_blanks(Bytes::Stream { head: Vec::new(), rest: Some(Box::new(records)) }, &mut origin)
            .map_err(|cause| layers.read_error(cause))?;
    }
    let (head, is_short) = (bytes.head(), bytes.is_short());
    let Detected { reading, mut findings, start, collection } =
        detect_text(head, is_short, named.as_ref().map(|(_, path)| path), options).map_err(refuse)?;
    (findings.preamble, origin) = (head[..start].to_vec(), origin + Place::after(&head[..start]));
    let (seen_bytes, is_nested) = (head.len() - start, collection.is_some());
    bytes = bytes.skip(start);
    if let Some(collection) = collection.filter(|_| named.is_none()) {
        let records = Unnested::new(bytes.into_stream(), Unnester::new(collection, Some(seen_bytes)));
        bytes = Bytes::Stream { head: Vec::new(), rest: Some(Box::new(records)) };
    }
    let names = layers.names.clone();
    let is_read_twice = options.wants.rows && options.has_move_rows();
    let chunks = if is_read_twice { Chunks::rewindable(bytes, layers)? } else { Chunks::new(bytes, layers) };
    let (framing, announced) = (&reading.framing, findings.announced);
    let is_stripped = matches!(reading.coding, Coding::Cells(CellCoding { spaces: Spaces::Stripped, .. }));
    let layout = Layout {
        layers: names,
        origin,
        rows: match is_nested {
            true => Err("its records are not the rows of the file, so those cannot be kept"),
            false => RowStyle::of(framing, &findings.preamble),
        },
        escapes: if matches!(framing, Framing::Json(_)) { Escapes::Json } else { Escapes::Table },
        has_blank_boards: is_stripped && matches!(framing, Framing::Line { .. }),
        pace: match framing {
            _ if !chunks.is_in_place() => Pace::Copied,
            Framing::Table(_) => Pace::Bulk,
            _ => Pace::InPlace,
        },
        is_short,
        ..Layout::new(framing.describe(), Some(reading.coding.clone()), findings, options)
    };
    Ok(Opened { layout, source: Box::new(Text { reading, chunks, keeps_rows: options.wants.rows, announced }) })
}

/// `bytes` from the first that is no white space, whose `place` is updated.
fn past_blanks<'a>(bytes: Bytes<'a>, place: &mut Place) -> std::io::Result<Bytes<'a>> {
    use std::io::BufRead;
    let mut stream = std::io::BufReader::with_capacity(1 << 16, bytes.into_stream());
    loop {
        let ahead = stream.fill_buf()?;
        let blanks = ahead.len() - ahead.trim_ascii_start().len();
        if blanks == 0 {
            return Bytes::peek(stream);
        }
        *place = *place + Place::after(&ahead[..blanks]);
        stream.consume(blanks);
    }
}

impl Source for Text<'_> {
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_> {
        let paths = fast.map(|paths| TextPaths::new(&self.reading, paths, self.keeps_rows));
        Box::new(TextDecoder { source: self, chunk: Chunk::default(), level: fast.map(|paths| paths.level), paths })
    }

    fn rewind(&self) -> Result<()> {
        self.chunks.rewind()
    }

    fn check_end(&self, records: u64) -> Result<(), Diagnosis> {
        if records == 0 && matches!(self.reading.framing, Framing::Prose(_)) {
            return Err(Diagnosis::new(Problem::NoRecords, "there is no board and no bracketed move list to extract")
                .advise("see the recipes in docs/formats.md for other spellings"));
        }
        let Some(announced) = self.announced.filter(|&announced| announced > records) else { return Ok(()) };
        let cause = format!("its first line announces {} and it holds {records}", plural(announced, "board"));
        Err(Diagnosis::new(Problem::CutOff, cause)
            .advise("restore the rest")
            .offer("pass over the line with", Setting::new("header", SettingValue::Answer(true))))
    }
}

struct TextDecoder<'s, 'a> {
    source: &'s Text<'a>,
    chunk: Chunk<'a>,
    level: Option<Level>,
    paths: Option<TextPaths<'s>>,
}

impl Decoder for TextDecoder<'_, '_> {
    fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        self.source.chunks.next(&mut self.chunk, size, |text| self.source.reading.cut(text, self.level))
    }

    fn decode(&mut self, batch: &mut Buffers) {
        parse(&self.source.reading, &self.chunk, self.paths.as_mut(), batch);
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        parse(&self.source.reading, &self.chunk, None, batch);
    }

    fn text(&self) -> &[u8] {
        self.chunk.bytes()
    }

    fn release(&self, threads: usize) {
        self.source.chunks.release(&self.chunk, threads);
    }
}

fn parse(reading: &Reading, chunk: &Chunk, mut fast: Option<&mut TextPaths>, batch: &mut Buffers) {
    let (next, chunk) = (if chunk.is_last { Next::Nothing } else { Next::Record }, chunk.bytes());
    let mut record = Record::default();
    let (mut at, mut lines) = (0, 0);
    // A grid's shape takes in the blank lines above it, so that a run of grids never leaves the fast path.
    let mut shape_start = 0;
    let has_a_record_a_line = reading.framing.has_a_record_a_line();
    let blank_is_missing_record =
        batch.malformed == Malformed::Invalid && has_a_record_a_line && batch.breaks.is_none();
    // The last record is left to the plain parser, which knows how an input may end.
    let all_but_end = chunk.trim_ascii_end();
    let place = |part: &[u8]| offset_in(chunk, part)..offset_in(chunk, part) + part.len();
    while batch.goes_on() {
        if let Some(fast) = fast.as_mut().filter(|_| shape_start == at) {
            let mut cursor = Cursor { at, lines };
            fast.read(all_but_end, &mut cursor, batch);
            Cursor { at, lines } = cursor;
            shape_start = at;
        }
        let Some((frame, length)) = chunk.get(at).and_then(|_| reading.frame(&chunk[at..], next)) else { break };
        let frame_text = &chunk[at..at + length];
        let joins_next_shape = frame == Frame::Blank && !has_a_record_a_line;
        at += length;
        let row = if let Frame::Record(text) = frame { text } else { frame_text.trim_ascii_end() };
        let is_missing_record = frame == Frame::Blank && blank_is_missing_record;
        // In a log, a blank line ends a game.
        if let Some(fast) = fast.as_mut().filter(|_| !joins_next_shape && !is_missing_record && batch.breaks.is_none())
            && matches!(frame, Frame::Blank | Frame::PassedOver)
        {
            fast.learn_filler(reading, &chunk[shape_start..at], &frame);
        }
        let read = match frame {
            Frame::Record(text) => Some(reading.read(text, &mut record)),
            Frame::Broken(error) => Some(Err(error)),
            Frame::Blank if is_missing_record => Some(Err(ParseError::new(frame_text, ParseErrorKind::BlankLine))),
            Frame::Blank => {
                batch.summary.blanks += 1;
                batch
                    .breaks
                    .iter_mut()
                    .filter(|_| has_a_record_a_line)
                    .for_each(|breaks| breaks.push(batch.boards.len()));
                None
            }
            Frame::PassedOver => {
                batch.summary.passed_over += 1;
                None
            }
        };
        if let Some(read) = read {
            match (&read, &mut fast) {
                (Ok(()), Some(fast)) => {
                    fast.learn(reading, &chunk[shape_start..at], &record, chunk.len() - shape_start)
                }
                (Ok(()), None) => {}
                (Err(_), _) => record.side_fields = reading.framing.side_fields_in(row),
            }
            let word = |error: ParseError| error.into_error(chunk, frame_text);
            if batch.settle(&reading.coding, (&record, read), (lines, place(frame_text)), word) {
                batch
                    .side_fields
                    .iter_mut()
                    .for_each(|side_fields| side_fields.extend(record.side_fields.iter().map(|label| place(label))));
                let span = RowSpan { start: at - length, text_end: place(row).end, end: at };
                batch.rows.iter_mut().for_each(|rows| rows.push(span));
            }
        } else if batch.rows.is_some() {
            batch.skipped_lines.push(place(frame_text));
        }
        lines += text::count(frame_text, b'\n') as u64;
        if !joins_next_shape {
            shape_start = at;
        }
    }
    batch.summary.end = Place::after_lines(chunk, lines);
}
