//! Choosing the columns of a table, and their coding.

use std::fs::File;
use std::io::{self, Cursor, Read};

use super::damage::{Arrays, damaged, guard_each};
use super::ipc;
use super::parquet::ParquetFile;
use super::parse::ColumnLayout;
use super::piece::{Piece, Pieces};
use super::spell::write_json;
use crate::diagnosis::{Diagnosis, Setting};
use crate::read::detect::{Detected, detect};
use crate::read::findings::Findings;
use crate::read::framing::Framing;
use crate::read::limits::MAX_RECORD_BYTES;
use crate::read::options::{Format, ReadOptions};
use crate::read::seekable::Seekable;
use crate::read::source::{ARROW, PARQUET, Source};
use crate::read::text_layout::TextLayout;
use crate::read::unnest::Refusal;

/// The most rows that detection sees. As with text, they also lie within the first MiB.
const SAMPLE_ROWS: usize = 10_000;
/// Of a longer string or list it sees only the end, so that images and embeddings leave room for other rows.
const SAMPLED_ITEMS: usize = 1024;

pub enum Table<'a> {
    Parquet(ParquetFile),
    ArrowFile(Seekable<'a>),
    Arrays(Arrays<'a>),
}

/// How a table is read.
pub enum Columns<'a> {
    Typed(Box<(ColumnLayout, Findings)>, Pieces<'a>),
    /// A game spans several rows, or a row holds several records. So all are spelled as JSON, for these options.
    Spelled(Source<'a>, Box<ReadOptions>),
}

impl<'a> Table<'a> {
    /// `source` starts as a table of this `kind` does. It is the content of `file`, if there is one.
    pub fn of_source(
        kind: &'static str,
        source: Source<'a>,
        file: Option<File>,
        keeps_types: bool,
    ) -> Result<Self, Diagnosis> {
        if kind == ARROW && !source.head().starts_with(b"ARROW1") {
            return ipc::stream(source.into_stream()).map(Self::Arrays);
        }
        let file = Seekable::new(source, file).map_err(|cause| damaged(kind, cause))?;
        if kind == PARQUET {
            ParquetFile::open(file, keeps_types).map(Self::Parquet)
        } else {
            Ok(Self::ArrowFile(file))
        }
    }

    pub fn of_arrays(arrays: Arrays<'a, String>) -> Self {
        Self::Arrays(guard_each(ARROW, arrays))
    }

    pub fn kind(&self) -> &'static str {
        if matches!(self, Self::Parquet(_)) { PARQUET } else { ARROW }
    }

    pub fn open(mut self, options: &ReadOptions) -> Result<Columns<'a>, Diagnosis> {
        let (kind, sample, mut options) = (self.kind(), self.sample()?, options.clone().list());
        if sample.starts_with(b"{") {
            // Objects are known to be JSON, and a given format would silence detection's doubts.
            options.format = options.format.filter(|&format| format != Format::Json);
        }
        let detected = Some(&sample)
            .filter(|sample| !sample.is_empty())
            .map(|sample| detect(sample, true, &options))
            .transpose()?;
        let Some(Detected {
            layout: TextLayout { framing: Framing::Json(json), coding, game_end: None, .. },
            mut findings,
            collection: None,
            ..
        }) = detected
        else {
            let arrays = self.pieces(|_| true)?.flat_map(arrays_of);
            let source = Source::peek(JsonLines { arrays: Box::new(arrays), text: Cursor::default() });
            let damage = |cause: io::Error| {
                cause.downcast().map_or_else(|cause| damaged(kind, cause), |Refusal(refusal)| refusal)
            };
            return Ok(Columns::Spelled(source.map_err(damage)?, options.into()));
        };
        let is_about_text = |setting: &Setting| ["format", "header"].contains(&setting.name);
        findings.settings.retain(|setting| !is_about_text(setting));
        findings.alternatives.iter_mut().for_each(|other| other.settings.retain(|setting| !is_about_text(setting)));
        let is_wanted = |name: &str| {
            json.paths.iter().chain(&json.labels).any(|path| path.first().is_none_or(|first| first == name))
        };
        let pieces = self.pieces(|name| options.keep || is_wanted(name))?;
        Ok(Columns::Typed(Box::new((ColumnLayout { kind, json, coding }, findings)), pieces))
    }

    /// The first rows, as JSON Lines.
    fn sample(&mut self) -> Result<Vec<u8>, Diagnosis> {
        let (mut text, mut seen) = (Vec::new(), Vec::new());
        let mut spell = |arrays: &mut Arrays| {
            let mut rows = 0;
            for array in arrays {
                let array = array?;
                seen.push(Ok(array.clone()));
                for row in 0..array.len() {
                    write_json(&array, row, SAMPLED_ITEMS, &mut text);
                    text.push(b'\n');
                    rows += 1;
                    if rows == SAMPLE_ROWS || text.len() >= MAX_RECORD_BYTES {
                        return Ok(());
                    }
                }
            }
            Ok::<_, Diagnosis>(())
        };
        match self {
            Self::Parquet(file) => spell(&mut (Box::new(Piece::of_groups(file.clone()).flat_map(arrays_of)) as _))?,
            Self::ArrowFile(file) => spell(&mut ipc::file(file, |_| true)?)?,
            Self::Arrays(arrays) => {
                spell(arrays)?;
                let rest = std::mem::replace(arrays, Box::new(std::iter::empty()));
                *arrays = Box::new(seen.into_iter().chain(rest));
            }
        }
        Ok(text)
    }

    fn pieces(self, is_wanted: impl Fn(&str) -> bool) -> Result<Pieces<'a>, Diagnosis> {
        Ok(match self {
            Self::Parquet(file) => Piece::of_groups(file.project(is_wanted)?),
            Self::ArrowFile(file) => Piece::of_arrays(ipc::file(file, is_wanted)?),
            Self::Arrays(arrays) => Piece::of_arrays(arrays),
        })
    }
}

fn arrays_of(piece: Result<Piece, Diagnosis>) -> Arrays<'static> {
    piece.map_or_else(|damage| Box::new(std::iter::once(Err(damage))) as Arrays, |piece| piece.arrays())
}

struct JsonLines<'a> {
    arrays: Arrays<'a>,
    text: Cursor<Vec<u8>>,
}

impl Read for JsonLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            let Some(array) = self.arrays.next() else { break };
            let (array, mut text) = (array.map_err(|damage| io::Error::other(Refusal(damage)))?, Vec::new());
            for row in 0..array.len() {
                write_json(&array, row, usize::MAX, &mut text);
                text.push(b'\n');
            }
            self.text = Cursor::new(text);
        }
        self.text.read(buffer)
    }
}
