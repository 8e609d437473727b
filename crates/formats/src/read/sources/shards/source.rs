//! Handing out the chunks of one file after another, while the job's threads open those that come next.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use tictally_rules::errors::{Diagnosis, Error, Problem, Result};
use tictally_rules::game::Board;
use tictally_rules::notation::Coding;

use super::fit;
use super::path_columns::{self, OpenInput};
use crate::parallel::lock;
use crate::read::batch::Buffers;
use crate::read::bytes::layers::{ByteOrigin, Bytes, Layers};
use crate::read::fast::FastPaths;
use crate::read::files::{Files, ListedFile};
use crate::read::input::Input;
use crate::read::layout::Layout;
use crate::read::source::{Decoder, Feed, Opened, Source};
use crate::read::summary::FileStart;

/// A larger file repays being detected and mapped on its own.
const MOST_FILE_BYTES: u64 = 1 << 25;
/// Later files are copied, and a chunk should still be in the cache when it is parsed.
const CHUNK_BYTES: usize = 1 << 18;

struct Shards<'a> {
    first: Box<dyn Source + 'a>,
    layout: Layout,
    files: &'a Files,
    first_index: usize,
    /// The names of the side fields that come from the path.
    columns: Vec<String>,
    is_base_given: bool,
    /// Its rows are moves, so a game may go on in another file of its folder.
    is_log: bool,
    may_go_on: AtomicBool,
    place: Mutex<ShardCursor>,
    /// The files after the current one that some thread has begun to open.
    ahead: Mutex<BTreeMap<usize, Arc<PendingFeed>>>,
}

/// A file that does not fit has no feed.
type PendingFeed = OnceLock<Option<Arc<Feed>>>;

#[derive(Clone)]
struct ShardCursor {
    index: usize,
    /// Nothing in the first file.
    feed: Option<Arc<Feed>>,
    is_at_start: bool,
}

/// Opens `input`, which is number `index` of `files`.
pub fn open<'a>(mut input: Input<'a>, files: &'a Files, index: usize, open_one: OpenInput) -> Result<Opened<'a>> {
    let file = &files.listed[index];
    if let Some(format) = file.format {
        input.options = format.read_as_written(input.options);
    }
    let options = input.options.clone();
    let (Opened { mut layout, source }, columns) = path_columns::open(input, files, file, open_one)?;
    files.settled.check(file, &layout)?;
    layout.corpora = std::mem::take(&mut lock(&files.corpora));
    let is_log = layout.coding.as_ref().and_then(Coding::row_parts).is_some();
    let may_go_on = index + 1 < files.listed.len()
        && layout.findings.has_records
        && (is_log || fit::can_be_shown(&layout, &options));
    layout.is_short &= !may_go_on;
    layout.argument = Some((file.argument.clone(), file.is_first));
    let shards = Shards {
        first: source,
        layout: layout.clone(),
        files,
        first_index: index,
        columns,
        is_base_given: options.base.is_some(),
        is_log,
        may_go_on: may_go_on.into(),
        place: Mutex::new(ShardCursor { index, feed: None, is_at_start: false }),
        ahead: Mutex::default(),
    };
    Ok(Opened { layout, source: Box::new(shards) })
}

impl Shards<'_> {
    /// Whether file `index` is one to try. Logs that were named apart stay apart.
    fn may_follow(&self, index: usize) -> bool {
        let format = self.files.listed[self.first_index].format;
        let is_alike = |file: &ListedFile| file.format == format && !(self.is_log && file.is_first);
        self.may_go_on.load(Relaxed) && self.files.listed.get(index).is_some_and(is_alike)
    }

    /// The feed of file `index`, if it fits. Whatever is wrong with one that does not is for its own reader to say.
    fn open(&self, index: usize) -> Option<Arc<Feed>> {
        let first = &self.files.listed[self.first_index];
        let file = &self.files.listed[index];
        // A pipe could not be opened again.
        let length = file.path.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let has_columns = self.columns.iter().all(|name| file.column(name).is_some())
            && (!self.layout.keeps_rows || file.found_keys() == first.found_keys());
        if !has_columns || (length > MOST_FILE_BYTES && !self.is_log) {
            return None;
        }
        let layers = Layers { name: file.name(), ..Layers::default() };
        let (bytes, layers) = Bytes::open(ByteOrigin::Path(file.path.clone()), layers).ok()?;
        let is_packed_alike = layers.names == self.layout.layers;
        let mut sample = fit::empty_sample();
        let feed = self.first.follow(bytes, layers, &mut sample)?;
        (self.is_log || (is_packed_alike && fit::is_shown(&self.layout, self.is_base_given, &sample)))
            .then(|| feed.into())
    }

    /// The same, unless another thread has done it or is doing it.
    fn opened(&self, index: usize) -> Option<Arc<Feed>> {
        let slot = lock(&self.ahead).entry(index).or_default().clone();
        slot.get_or_init(|| self.open(index)).clone()
    }

    /// Moves `place` to the next file, and gives whether there is one that fits.
    fn go_on(&self, place: &mut ShardCursor) -> Result<bool> {
        let index = place.index + 1;
        let Some(mut feed) = self.may_follow(index).then(|| self.opened(index)) else { return Ok(false) };
        if feed.is_none() && self.is_log {
            // The files that were opened ahead may have taken the last descriptor.
            lock(&self.ahead).clear();
            feed = self.open(index);
        }
        if feed.is_none() {
            return if self.is_log { Err(self.unlike_log(index)) } else { Ok(false) };
        }
        self.files.take_up_to(index);
        lock(&self.ahead).retain(|&later, _| later > index);
        *place = ShardCursor { index, feed, is_at_start: true };
        Ok(true)
    }

    fn unlike_log(&self, index: usize) -> Error {
        let file = &self.files.listed[index];
        let opened =
            Bytes::open(ByteOrigin::Path(file.path.clone()), Layers { name: file.name(), ..Layers::default() });
        let cause = "it cannot be read as one log with the files before it, and a game may go on from those";
        let refusal = Diagnosis::new(Problem::Changed, cause)
            .advise("give them all one format and header")
            .advise("if each holds whole games, name the files themselves and not their folder");
        opened.err().unwrap_or_else(|| Error::input(&file.name(), refusal))
    }
}

impl Source for Shards<'_> {
    fn decoder(&self, fast: Option<FastPaths>) -> Box<dyn Decoder + '_> {
        Box::new(ShardDecoder { source: self, decoder: self.first.decoder(fast), place: lock(&self.place).clone() })
    }

    fn rewind(&self) -> Result<()> {
        *lock(&self.place) = ShardCursor { index: self.first_index, feed: None, is_at_start: false };
        lock(&self.ahead).clear();
        self.first.rewind()
    }

    /// The first file then stands for the others of its folder that fit.
    fn cut_short(&self) {
        let fits =
            |&index: &usize| self.may_follow(index) && !self.files.listed[index].is_first && self.open(index).is_some();
        for index in (self.first_index + 1..).take_while(fits) {
            self.files.take_up_to(index);
        }
        self.may_go_on.store(false, Relaxed);
    }

    fn check_end(&self) -> Result<(), Diagnosis> {
        self.first.check_end()
    }
}

struct ShardDecoder<'s, 'a> {
    source: &'s Shards<'a>,
    decoder: Box<dyn Decoder + 's>,
    /// That of the chunk in hand.
    place: ShardCursor,
}

impl Shards<'_> {
    /// Has `batch` ask the file only for the side fields that are its own.
    fn start_chunk(&self, batch: &mut Buffers) {
        let has_own_fields = self.layout.findings.roles.len() > self.columns.len();
        if !has_own_fields {
            batch.side_fields = None;
        }
    }

    /// Adds what its file's path says to `batch`, which was read from the `text` at `place`.
    fn end_chunk(&self, place: &ShardCursor, text: &[u8], batch: &mut Buffers) {
        let file = &self.files.listed[place.index];
        if !self.columns.is_empty() {
            let values: Vec<_> = self.columns.iter().map(|name| file.column(name).unwrap_or_default()).collect();
            path_columns::add(&values, batch.side_fields.take().unwrap_or_default(), text, batch);
        }
        let argument = file.is_first.then(|| file.argument.clone());
        batch.starts_file = place.is_at_start;
        batch.summary.file_start = place.is_at_start.then(|| FileStart { name: file.name(), argument });
    }
}

impl Decoder for ShardDecoder<'_, '_> {
    fn advance(&mut self, size: usize) -> Result<Option<usize>> {
        let place = &mut *lock(&self.source.place);
        loop {
            let length = match &place.feed {
                Some(feed) => self.decoder.advance_in(feed, feed.chunks().map_or(size, |_| size.min(CHUNK_BYTES)))?,
                None => self.decoder.advance(size)?,
            };
            if length.is_some() || !self.source.go_on(place)? {
                self.place = place.clone();
                place.is_at_start = false;
                return Ok(length);
            }
        }
    }

    fn decode(&mut self, batch: &mut Buffers) {
        self.source.start_chunk(batch);
        self.decoder.decode(batch);
        self.source.end_chunk(&self.place, self.decoder.text(), batch);
    }

    fn decode_plainly(&self, batch: &mut Buffers) {
        self.source.start_chunk(batch);
        self.decoder.decode_plainly(batch);
        self.source.end_chunk(&self.place, self.decoder.text(), batch);
    }

    fn text(&self) -> &[u8] {
        self.decoder.text()
    }

    fn boards(&self) -> Option<&[Board]> {
        self.decoder.boards().filter(|_| !self.place.is_at_start && self.source.columns.is_empty())
    }

    /// It also opens one of the next few files.
    fn release(&self, threads: usize) {
        match &self.place.feed {
            Some(feed) => {
                if let Some(chunks) = feed.chunks() {
                    chunks.work_ahead(threads);
                }
            }
            None => self.decoder.release(threads),
        }
        let source = self.source;
        let mut ahead = lock(&self.source.ahead);
        let next = source.files.next_index().into_iter().flat_map(|next| next..next + threads);
        let has_misfit = ahead.values().any(|slot| slot.get().is_some_and(Option::is_none));
        if let Some(index) =
            next.take_while(|&index| !has_misfit && source.may_follow(index)).find(|index| !ahead.contains_key(index))
        {
            let slot = ahead.entry(index).or_default().clone();
            drop(ahead);
            slot.get_or_init(|| source.open(index));
        }
    }
}
