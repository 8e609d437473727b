//! A text as a source of chunks.

use std::collections::HashSet;

use fearless_simd::Level;
use tictally_rules::errors::{Error, Result};
use tictally_rules::notation::cell_spelling::Spaces;
use tictally_rules::notation::{CellCoding, Coding};
use tictally_rules::syntax::brackets::closed_length;
use tictally_rules::syntax::escapes::Escapes;
use tictally_rules::syntax::json;
use tictally_rules::syntax::parse_error::Place;
use tictally_rules::syntax::text::{offset_in, without_mark};

use super::chunk::parse;
use crate::read::batch::Buffers;
use crate::read::bytes::chunks::{Chunk, Chunks};
use crate::read::bytes::layers::{Bytes, Layers, NPY_MAGIC, refuse_binary, table_kind};
use crate::read::bytes::unnest::{Unnested, Unnester};
use crate::read::detect::{Detected, detect_text, named_collection};
use crate::read::fast::{FastPaths, TextPaths};
use crate::read::layout::{Layout, Pace};
use crate::read::options::ReadOptions;
use crate::read::records::json::JsonShape;
use crate::read::records::reading::Reading;
use crate::read::records::{Framing, Json, RowStyle};
use crate::read::source::{Decoder, Feed, Opened, Source};

struct Text<'a> {
    reading: Reading,
    chunks: Chunks<'a>,
    keeps_rows: bool,
    /// How another file must start to be read as this one is, if any can be.
    opening: Option<TextStart>,
}

struct TextStart {
    preamble: Vec<u8>,
    /// The JSON keys that detection saw. With another, it might choose otherwise.
    keys: HashSet<String>,
}

impl TextStart {
    /// Whether every key in `value`, which lies at `path`, is known.
    fn knows_keys(&self, value: &[u8], path: &str) -> bool {
        let is_known = |(key, value): (&[u8], &[u8])| {
            let path = format!("{path}{}", String::from_utf8_lossy(&json::string(key)));
            if value.starts_with(b"{") {
                self.knows_keys(value, &format!("{path}."))
            } else {
                self.keys.contains(&path)
            }
        };
        closed_length(value)
            .filter(|_| value.starts_with(b"{"))
            .is_none_or(|length| json::members(&value[..length]).all(is_known))
    }
}

/// In a list of games `[]` is a game of no moves. As a whole JSON file it is a list of no games.
fn is_empty_list(head: &[u8], name: &str) -> bool {
    let is_json = name.to_ascii_lowercase().split('.').skip(1).any(|extension| extension == "json");
    is_json && without_mark(head).iter().filter(|byte| !byte.is_ascii_whitespace()).eq(b"[]")
}

pub fn open<'a>(mut bytes: Bytes<'a>, layers: Layers<'a>, options: &ReadOptions) -> Result<Opened<'a>> {
    if is_empty_list(bytes.head(), &layers.name) {
        bytes = Bytes::Memory(b"");
    }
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
    let head = bytes.head();
    let is_short = bytes.is_short();
    let Detected { reading, mut findings, start, collection } =
        detect_text(head, is_short, named.as_ref().map(|(_, path)| path), options).map_err(refuse)?;
    findings.preamble = head[..start].to_vec();
    origin = origin + Place::after(&head[..start]);
    let seen_bytes = head.len() - start;
    let is_nested = collection.is_some();
    let rows = match is_nested {
        true => Err("its records are not the rows of the file, so those cannot be kept"),
        false => RowStyle::of(&reading.framing, &findings.preamble, &head[start..]),
    };
    // The items of two JSON arrays cannot be kept as one.
    let is_kept_array =
        options.wants.rows && matches!(reading.framing, Framing::Json(Json { shape: JsonShape::Array, .. }));
    let opening = (!is_nested && !is_kept_array && findings.announced.is_none()).then(|| TextStart {
        preamble: without_mark(&head[..start]).into(),
        keys: findings.columns.iter().map(|(name, _)| name.clone()).collect(),
    });
    bytes = bytes.skip(start);
    if let Some(collection) = collection.filter(|_| named.is_none()) {
        let records = Unnested::new(bytes.into_stream(), Unnester::new(collection, Some(seen_bytes)));
        bytes = Bytes::Stream { head: Vec::new(), rest: Some(Box::new(records)) };
    }
    let names = layers.names.clone();
    let is_read_twice = options.wants.rows && options.has_move_rows();
    let chunks = if is_read_twice { Chunks::rewindable(bytes, layers)? } else { Chunks::new(bytes, layers) };
    let framing = &reading.framing;
    let is_stripped = matches!(reading.coding, Coding::Cells(CellCoding { spaces: Spaces::Stripped, .. }));
    let layout = Layout {
        layers: names,
        origin,
        rows,
        escapes: if matches!(framing, Framing::Json(_)) { Escapes::Json } else { Escapes::Table },
        has_blank_boards: is_stripped && matches!(framing, Framing::Line { .. }),
        pace: match framing {
            _ if !chunks.is_in_place() => Pace::Copied,
            Framing::Table(_) => Pace::Bulk,
            _ => Pace::InPlace,
        },
        is_short,
        is_prose: matches!(framing, Framing::Prose(_)),
        ..Layout::new(framing.describe(), Some(reading.coding.clone()), findings, options)
    };
    Ok(Opened { layout, source: Box::new(Text { reading, chunks, keeps_rows: options.wants.rows, opening }) })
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

    fn follow(&self, bytes: Bytes<'static>, layers: Layers<'static>, sample: &mut Buffers) -> Option<Feed> {
        let opening = self.opening.as_ref()?;
        let head = bytes.head();
        let is_text = refuse_binary(head).is_ok() && table_kind(head).is_none() && !head.starts_with(NPY_MAGIC);
        let records = if head.is_empty() { head } else { without_mark(head).strip_prefix(&opening.preamble[..])? };
        is_text.then(|| parse(&self.reading, (records, bytes.is_short()), None, sample))?;
        let mut written =
            sample.places.iter().flatten().map(|(_, place)| without_mark(&records[place.clone()]).trim_ascii_start());
        if matches!(self.reading.framing, Framing::Json(_)) && !written.all(|value| opening.knows_keys(value, "")) {
            return None;
        }
        let start = offset_in(head, records);
        Feed::of_bytes(bytes.skip(start), layers)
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

    fn advance_in(&mut self, feed: &Feed, size: usize) -> Result<Option<usize>> {
        feed.chunks().map_or(Ok(None), |chunks| {
            chunks.next(&mut self.chunk, size, |text| self.source.reading.cut(text, self.level))
        })
    }

    fn decode(&mut self, batch: &mut Buffers) {
        parse(&self.source.reading, (self.chunk.bytes(), self.chunk.is_last), self.paths.as_mut(), batch);
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        parse(&self.source.reading, (self.chunk.bytes(), self.chunk.is_last), None, batch);
    }

    fn text(&self) -> &[u8] {
        self.chunk.bytes()
    }

    fn release(&self, threads: usize) {
        self.source.chunks.release(&self.chunk, threads);
    }
}
