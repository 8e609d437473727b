//! Decompressing on every core, where a file is made of independent frames.
//!
//! No thread is started for it. Between chunks, a job's threads call [`Frames::work_ahead`], and [`Unpacked`] reads
//! what they leave, in order. A frame that is too large for that, or damaged, is streamed by the thread that reads it.

use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use super::gzip::Members;
use super::zstd;
use crate::parallel::lock;

/// Small frames are taken together, up to this many compressed bytes.
const PIECE_BYTES: usize = 1 << 17;
/// If no frame ends within this many bytes, the rest of the input is streamed.
const MOST_PACKED_BYTES: usize = 1 << 23;
/// pzstd's frames are no larger at its usual levels.
const MOST_PLAIN_BYTES: usize = 1 << 24;
/// However many threads there are, this many pieces in hand bound the memory.
const MOST_AHEAD: usize = 32;

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy)]
pub enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// The length of the frame that starts `packed`, if all of it is there.
    fn frame_length(self, packed: &[u8]) -> Option<usize> {
        match self {
            Self::Gzip => bgzf_length(packed).filter(|&length| length <= packed.len()),
            Self::Zstd => zstd::frame_length(packed),
        }
    }

    /// Whether more input could show where the frame that starts `packed` ends.
    fn may_end(self, packed: &[u8]) -> bool {
        matches!(self, Self::Zstd) || packed.len() < 18 || bgzf_length(packed).is_some()
    }

    /// Whether a whole `frame` is of a kind that never ends a file, so that a cut after it shows.
    ///
    /// bgzip ends a file with an empty member. The zstd frames that tictally writes, but for the last, spell out that they
    /// have no dictionary, which means the same to any decoder and which no other encoder does.
    fn promises_more(self, frame: &[u8]) -> bool {
        match self {
            Self::Gzip => !frame.ends_with(&[0; 8]),
            Self::Zstd => zstd::names_no_dictionary(frame),
        }
    }

    /// Fills `plain` from whole frames, and gives whether they were sound and fit.
    fn unpack(self, packed: &[u8], plain: &mut Vec<u8>) -> bool {
        plain.clear();
        match self {
            Self::Gzip => {
                let read = Members::new(packed).take(MOST_PLAIN_BYTES as u64).read_to_end(plain);
                read.is_ok_and(|length| length < MOST_PLAIN_BYTES)
            }
            // Memory that is never written costs nothing.
            Self::Zstd => plain.try_reserve(MOST_PLAIN_BYTES).is_ok() && zstd::unpack(packed, plain),
        }
    }

    fn stream<'a>(self, packed: impl Read + Send + 'a) -> io::Result<FramePiece<'a>> {
        Ok(FramePiece::Streamed(match self {
            Self::Gzip => Box::new(Members::new(BufReader::with_capacity(PIECE_BYTES, packed))),
            Self::Zstd => Box::new(zstd::decoder(packed)?),
        }))
    }
}

/// A gzip member tells its length only in the extra field that bgzip defines.
fn bgzf_length(packed: &[u8]) -> Option<usize> {
    let &[0x1F, 0x8B, 8, 4, _, _, _, _, _, _, 6, 0, b'B', b'C', 2, 0, low, high, ..] = packed else { return None };
    Some(usize::from(u16::from_le_bytes([low, high])) + 1)
}

enum FramePiece<'a> {
    Plain(Cursor<Vec<u8>>),
    Streamed(Stream<'a>),
}

pub struct Frames<'a> {
    codec: Codec,
    state: Mutex<FramesState<'a>>,
}

struct FramesState<'a> {
    /// Nothing once all of it has been handed out.
    input: Option<Stream<'a>>,
    /// What has been read of the input and not handed out.
    packed: Vec<u8>,
    /// The next pieces. Each comes once the thread that works on it is done.
    queue: VecDeque<Receiver<io::Result<FramePiece<'a>>>>,
    /// Whether the last frame so far says that another follows.
    expects_more: bool,
    spare_buffers: Vec<Vec<u8>>,
}

impl<'a> FramesState<'a> {
    /// Takes some whole frames. It gives none at the end, and where the rest cannot be split.
    fn split_off(&mut self, codec: Codec) -> io::Result<Vec<u8>> {
        let mut length = 0;
        while let Some(input) = self.input.as_mut().filter(|_| length < PIECE_BYTES) {
            let rest = &self.packed[length..];
            if let Some(frame) = codec.frame_length(rest) {
                self.expects_more = codec.promises_more(&rest[..frame]);
                length += frame;
            } else if rest.len() >= MOST_PACKED_BYTES
                || !codec.may_end(rest)
                || input.take(rest.len().max(PIECE_BYTES) as u64).read_to_end(&mut self.packed)? == 0
            {
                break;
            }
        }
        if length == 0 && self.expects_more {
            return Err(io::Error::other("the frame that marks its end is missing"));
        }
        Ok(self.packed.drain(..length).collect())
    }
}

impl<'a> Frames<'a> {
    pub fn new(codec: Codec, input: Stream<'a>) -> Arc<Self> {
        let state = FramesState {
            input: Some(input),
            packed: Vec::new(),
            queue: VecDeque::new(),

            expects_more: false,
            spare_buffers: Vec::new(),
        };
        Arc::new(Self { codec, state: Mutex::new(state) })
    }

    /// Unpacks the next piece, unless `ahead` of them are in hand already.
    pub fn work_ahead(&self, ahead: usize) {
        let mut state = lock(&self.state);
        if state.input.is_none() || state.queue.len() >= ahead.min(MOST_AHEAD) {
            return;
        }
        let (sender, receiver) = channel();
        state.queue.push_back(receiver);
        let packed = match state.split_off(self.codec) {
            Ok(packed) if !packed.is_empty() => packed,
            end => {
                let rest = state.input.take().filter(|_| !state.packed.is_empty());
                let rest =
                    rest.map(|input| self.codec.stream(Cursor::new(std::mem::take(&mut state.packed)).chain(input)));

                if let Some(last) = end.err().map(Err).or(rest) {
                    _ = sender.send(last);
                }
                return;
            }
        };
        let mut plain = state.spare_buffers.pop().unwrap_or_default();
        drop(state);
        let is_unpacked = self.codec.unpack(&packed, &mut plain);
        let piece = if is_unpacked {
            Ok(FramePiece::Plain(Cursor::new(plain)))
        } else {
            self.codec.stream(Cursor::new(packed))
        };
        _ = sender.send(piece);
    }

    /// The piece after the one that is `done`.
    fn next(&self, done: Option<FramePiece>) -> io::Result<Option<FramePiece<'a>>> {
        if let Some(FramePiece::Plain(buffer)) = done {
            lock(&self.state).spare_buffers.push(buffer.into_inner());
        }
        self.work_ahead(1);
        let due = lock(&self.state).queue.pop_front();
        due.and_then(|due| due.recv().ok()).transpose()
    }
}

/// The plain bytes of some [`Frames`].
pub struct Unpacked<'a> {
    frames: Arc<Frames<'a>>,
    piece: Option<FramePiece<'a>>,
}

impl<'a> Unpacked<'a> {
    pub fn new(frames: Arc<Frames<'a>>) -> Self {
        Self { frames, piece: None }
    }
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match &mut self.piece {
                Some(FramePiece::Plain(plain)) => plain.read(buffer)?,
                Some(FramePiece::Streamed(stream)) => stream.read(buffer)?,
                None => 0,
            };
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            self.piece = self.frames.next(self.piece.take())?;
            if self.piece.is_none() {
                return Ok(0);
            }
        }
    }
}
