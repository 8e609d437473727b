//! Somebody's verdicts, one for each record: codes in an array, or codes or words in lines.

use std::io::{BufRead, BufReader, Read};

use tictally_rules::errors::{Diagnosis, Error, Problem, RecordError, Result, printable};
use tictally_rules::game::Outcome;
use tictally_rules::syntax::text::{self, shown, without_mark};

use super::bytes::layers::{Bytes, Layers, NPY_MAGIC, refuse_binary};
use super::fast::dtype::Dtype;
use super::input::{Input, Origin};
use super::sources::Header;

/// No verdict is longer, with all the space around it.
const MOST_LINE_BYTES: u64 = 256;

pub struct VerdictList<'a> {
    layers: Layers<'a>,
    stream: BufReader<Box<dyn Read + Send + 'a>>,
    /// The type of the items and their number, if it is an array.
    array: Option<(Dtype, u64)>,
    /// The lines or items that have been read.
    place: u64,
    item: Vec<u8>,
}

impl<'a> VerdictList<'a> {
    pub fn open(input: Input<'a>) -> Result<Self> {
        let refuse = |refusal| Error::input(&input.name, refusal);
        let layers = Layers { name: input.name.clone(), ..Layers::default() };
        let (bytes, layers, header) = match input.origin {
            Origin::Array(dictionary, items) => {
                (Bytes::Memory(items), layers, Some(Header::parse(&dictionary).map_err(refuse)?))
            }
            Origin::Bytes(origin) => match Bytes::open(origin, layers)? {
                (bytes, layers) if bytes.head().starts_with(NPY_MAGIC) => {
                    let (header, start) = Header::read(bytes.head()).map_err(refuse)?;
                    (bytes.skip(start), layers, Some(header))
                }
                (bytes, _) if refuse_binary(bytes.head()).is_err() => {
                    return Err(refuse(unlike_verdicts("it is no text and no .npy file")));
                }
                (bytes, layers) => (bytes, layers, None),
            },
            #[cfg(feature = "arrow")]
            Origin::Columns(..) => return Err(refuse(unlike_verdicts("it is a table"))),
        };
        let array = match header {
            Some(header) => match header.shape[..] {
                [count] | [count, 1] if header.dtype.kind != b'b' => Some((header.dtype, count)),
                _ => return Err(refuse(unlike_verdicts(&format!("this array is {header}")))),
            },
            None => None,
        };
        let stream: Box<dyn Read + Send> = Box::new(bytes.into_stream());
        Ok(Self { layers, stream: BufReader::with_capacity(1 << 16, stream), array, place: 0, item: Vec::new() })
    }

    pub fn name(&self) -> &str {
        &self.layers.name
    }

    /// The codes of the next `count` verdicts, or of all that are left.
    pub fn read(&mut self, count: usize) -> Result<Vec<u8>> {
        match self.array {
            Some((dtype, length)) => self.read_items(dtype, (length - self.place).min(count as u64) as usize),
            None => self.read_lines(count),
        }
    }

    /// Fails unless it has ended after so many `records`.
    pub fn check_end(&mut self, records: u64) -> Result<()> {
        let has_more = !self.read(1)?.is_empty()
            || !self.stream.fill_buf().map_err(|cause| self.layers.read_error(cause))?.is_empty();
        if !has_more {
            return Ok(());
        }
        let cause = format!("there is no record for this verdict, since the input has {records}");
        Err(self.error_at(
            self.place,
            Diagnosis::new(Problem::BadRow, cause).advise("give one verdict for each record"),
            b"",
        ))
    }

    fn read_items(&mut self, dtype: Dtype, count: usize) -> Result<Vec<u8>> {
        let mut items = vec![0; count * dtype.bytes];
        self.stream.read_exact(&mut items).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::UnexpectedEof => Error::input(
                self.name(),
                Diagnosis::new(Problem::CutOff, "the array is cut off").advise("save it again"),
            ),
            _ => self.layers.read_error(cause),
        })?;
        let first = self.place + 1;
        self.place += count as u64;
        if let Some(codes) = plain_codes(dtype, &items) {
            return Ok(codes);
        }
        let code = |(place, item)| self.code(dtype.format(item).as_bytes(), place);
        (first..).zip(items.chunks_exact(dtype.bytes)).map(code).collect()
    }

    fn read_lines(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut codes = Vec::with_capacity(count);
        while codes.len() < count {
            self.item.clear();
            let line = self.stream.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut self.item);
            if line.map_err(|cause| self.layers.read_error(cause))? == 0 {
                break;
            }
            self.place += 1;
            if self.item.len() as u64 == MOST_LINE_BYTES && !self.item.ends_with(b"\n") {
                let refusal = Diagnosis::new(Problem::OverLimit, "this line is too long to be a verdict");
                return Err(self.error_at(self.place, refusal.advise("write one verdict on each line"), b""));
            }
            let word = without_mark(&self.item).trim_ascii();
            if !word.is_empty() {
                codes.push(self.code(word, self.place)?);
            }
        }
        Ok(codes)
    }

    fn code(&self, word: &[u8], place: u64) -> Result<u8> {
        let word = text::bare(word);
        // `eval` calls the players A and B where its input does.
        let letters = [(Outcome::X, "a"), (Outcome::O, "b")];
        let mut names = Outcome::ALL.iter().map(|&outcome| (outcome, outcome.name())).chain(letters);
        let found = match text::number(word) {
            Some(number) => Outcome::ALL.iter().copied().find(|&outcome| f64::from(outcome as u8) == number),
            None => names.find(|(_, name)| word.eq_ignore_ascii_case(name.as_bytes())).map(|(outcome, _)| outcome),
        };
        found.map(|outcome| outcome as u8).ok_or_else(|| {
            let refusal = Diagnosis::new(Problem::BadCell, format!("{} is no verdict", shown(word)));
            self.error_at(place, refusal.advise("write x, o, draw, pending or invalid, or their codes 0 to 4"), word)
        })
    }

    fn error_at(&self, place: u64, diagnosis: Diagnosis, text: &[u8]) -> Error {
        let mut error = RecordError::new(diagnosis, printable(&String::from_utf8_lossy(text)));
        error.name = self.name().into();
        error.column = 1;
        Error::Record(Box::new(error.in_line(place)))
    }
}

/// The codes in `items`, if those are little-endian whole numbers from 0 to 4.
fn plain_codes(dtype: Dtype, items: &[u8]) -> Option<Vec<u8>> {
    fn of_width<const BYTES: usize>(items: &[u8]) -> Option<Vec<u8>> {
        let value = |item: &[u8; BYTES]| item.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let items = items.as_chunks::<BYTES>().0;
        // With no early exit, this is vectorised.
        let are_codes = items.iter().fold(true, |are_codes, item| are_codes & (value(item) <= Outcome::Invalid as u64));
        are_codes.then(|| items.iter().map(|item| item[0]).collect())
    }
    match (dtype.kind, dtype.bytes) {
        _ if dtype.is_big_endian => None,
        (b'i' | b'u', 1) => of_width::<1>(items),
        (b'i' | b'u', 2) => of_width::<2>(items),
        (b'i' | b'u', 4) => of_width::<4>(items),
        (b'i' | b'u', 8) => of_width::<8>(items),
        _ => None,
    }
}

fn unlike_verdicts(cause: &str) -> Diagnosis {
    Diagnosis::new(Problem::Unsupported, cause)
        .advise("give the codes 0 to 4 in an array of one axis, or a code or a word to each line")
}
