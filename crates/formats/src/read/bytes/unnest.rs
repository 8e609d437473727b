//! Records that lie deep in JSON documents, as at `games.*.moves`.
//!
//! Everything else is turned into spaces as the bytes stream by. What is left is plain JSON values
//! in their old lines and columns, however large the document is.
//!
//! ```text
//! {"version":2,"games":[{"moves":[4,0]},{"moves":[8]}]}
//!                       {"moves":[4,0]} {"moves":[8]}
//! ```

use std::io::{self, Read};

use tictally_rules::errors::{Diagnosis, Problem, Setting};
use tictally_rules::syntax::brackets::Nesting;
use tictally_rules::syntax::json::{self, Path};
use tictally_rules::syntax::limits::{MAX_DEPTH, MAX_RECORD_BYTES};

/// The step of a path that takes every item or value.
pub const EVERY: &str = "*";
/// The last step of a path that takes every key.
pub const EVERY_KEY: &str = "*~";
/// More text than this beside a collection that was only guessed may be another collection.
const MOST_UNSEEN_BYTES: usize = 1024;

/// An array or an object that a scan is inside.
struct Level {
    is_object: bool,
    index: usize,
    /// Whether the path leads to this container, and to its current member.
    is_on_path: bool,
    member_is_on_path: bool,
    expects_key: bool,
}

pub struct Unnester {
    /// It ends in one of the two wildcards.
    path: Path,
    levels: Vec<Level>,
    nesting: Nesting,
    key: Vec<u8>,
    /// The depth of the record that is being copied.
    record_depth: Option<i64>,
    /// Whether the current document has been seen to hold the collection.
    has_collection: bool,
    /// How many bytes ahead detection has seen, if it chose the path. Past them, little may be left out.
    seen_bytes: Option<usize>,
    unseen_bytes: usize,
}

impl Unnester {
    pub fn new(path: Path, seen_bytes: Option<usize>) -> Self {
        let levels = Vec::new();
        let key = Vec::new();
        let nesting = Nesting::default();
        Self { path, levels, nesting, key, record_depth: None, has_collection: false, seen_bytes, unseen_bytes: 0 }
    }

    /// Appends `text` to `out` with all but the records blanked.
    pub fn pass(&mut self, text: &[u8], out: &mut Vec<u8>) -> Result<(), Diagnosis> {
        for &byte in text {
            let is_structure = !self.nesting.is_in_string;
            let ends_record = is_structure && b",:]}".contains(&byte) && self.record_depth == Some(self.nesting.depth);
            if ends_record {
                self.record_depth = None;
            } else if self.record_depth.is_none() && is_structure && self.starts_record(byte) {
                self.record_depth = Some(self.nesting.depth);
                self.unseen_bytes = 0;
            }
            self.nesting.pass(byte);
            self.seen_bytes = self.seen_bytes.map(|seen| seen.saturating_sub(1));
            out.push(if self.record_depth.is_some() || byte == b'\n' { byte } else { b' ' });
            if self.record_depth.is_none() {
                self.follow(byte, is_structure, out)?;
            }
        }
        Ok(())
    }

    /// Checks that the text ended outside all documents.
    pub fn finish(&self) -> Result<(), Diagnosis> {
        let cut_off =
            || Diagnosis::new(Problem::CutOff, "the JSON is cut off").advise("copy or download the file again");
        if self.nesting.is_outside() { Ok(()) } else { Err(cut_off()) }
    }

    fn starts_record(&self, byte: u8) -> bool {
        let Some(level) = self.levels.last().filter(|_| self.levels.len() == self.path.len()) else { return false };
        let wants_keys = self.path.last().is_some_and(|step| step == EVERY_KEY);
        level.is_on_path && level.expects_key == wants_keys && !b" \t\r\n,:]}".contains(&byte)
    }

    /// Keeps track of the place in the document, given a `byte` that is no part of a record.
    fn follow(&mut self, byte: u8, is_structure: bool, out: &mut Vec<u8>) -> Result<(), Diagnosis> {
        let broken = |problem, cause| Err(Diagnosis::new(problem, cause).advise("check its quotes and brackets"));
        let depth = self.levels.len();
        let starts_item =
            is_structure && b"[{\"".contains(&byte) && self.levels.last().is_some_and(|level| !level.is_object);
        match (byte, self.levels.last_mut()) {
            (b' ' | b'\t' | b'\r' | b'\n', _) if is_structure => return Ok(()),
            (b'[' | b'{', _) if is_structure && depth == MAX_DEPTH => {
                return broken(Problem::OverLimit, "brackets nest over 32 deep");
            }
            (b'[' | b'{', parent) if is_structure => {
                let is_on_path = parent.is_none_or(|parent| parent.member_is_on_path);
                let is_object = byte == b'{';
                self.levels.push(Level {
                    is_object,
                    index: 0,
                    is_on_path,
                    member_is_on_path: false,
                    expects_key: false,
                });
                self.has_collection |= is_on_path && self.path.iter().position(|step| is_wildcard(step)) == Some(depth);
                self.begin_member();
            }
            // A byte-order mark may stand before a document.
            (0xEF | 0xBB | 0xBF, None) => {}
            (_, None) => return broken(Problem::Syntax, "text that is no JSON stands between the documents"),
            (b']' | b'}', _) if is_structure => {
                self.levels.pop();
                // A document without the collection must count as malformed, and not vanish.
                if depth == 1 && !std::mem::take(&mut self.has_collection) {
                    out.extend_from_slice(b"null ");
                }
            }
            (b',', Some(level)) if is_structure => {
                level.index += 1;
                self.begin_member();
            }
            (b':', Some(level)) if is_structure => {
                let is_named = |step: &String| is_wildcard(step) || json::string(&self.key) == step.as_bytes();
                level.expects_key = false;
                level.member_is_on_path = level.is_on_path && self.path.get(depth - 1).is_some_and(is_named);
            }
            (_, Some(level)) if level.expects_key && self.key.len() < MAX_RECORD_BYTES => self.key.push(byte),
            _ => {}
        }
        self.check_unseen(starts_item)
    }

    fn begin_member(&mut self) {
        self.key.clear();
        let step = self.path.get(self.levels.len() - 1);
        let Some(level) = self.levels.last_mut() else { return };
        level.expects_key = level.is_object;
        let is_named = |step: &String| is_wildcard(step) || step.parse() == Ok(level.index);
        level.member_is_on_path = level.is_on_path && step.is_some_and(is_named);
    }

    /// Past the sample, a list of strings, lists or objects beside the collection may be another.
    fn check_unseen(&mut self, starts_item: bool) -> Result<(), Diagnosis> {
        let is_in_collection = |(level, step): (&Level, &String)| level.is_on_path && is_wildcard(step);
        if self.seen_bytes == Some(0) && !self.levels.iter().zip(&self.path).any(is_in_collection) {
            self.unseen_bytes += if starts_item { MOST_UNSEEN_BYTES + 1 } else { 1 };
        }
        if self.unseen_bytes <= MOST_UNSEEN_BYTES {
            return Ok(());
        }
        let cause = "more follows the collection that was found at its start, and may hold records too";
        let mut question = Diagnosis::new(Problem::Ambiguous, cause);
        if let [parents @ .., key, last] = &self.path[..]
            && !is_wildcard(key)
        {
            let all = [parents, &[EVERY.into(), last.clone()]].concat();
            question = question.offer("if all beside it are alike, give", Setting::text("columns", all.join(".")));
        }
        Err(question.offer("if the rest holds no games, give", Setting::text("columns", self.path.join("."))))
    }
}

pub fn is_wildcard(step: &str) -> bool {
    step == EVERY || step == EVERY_KEY
}

/// Carries a diagnosis through [`Read`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub Diagnosis);

/// A stream with all but the records blanked.
pub struct Unnested<R> {
    stream: R,
    unnester: Unnester,
    block: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: Read> Unnested<R> {
    pub fn new(stream: R, unnester: Unnester) -> Self {
        Self { stream, unnester, block: vec![0; 1 << 16], ready: io::Cursor::default() }
    }
}

impl<R: Read> Read for Unnested<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let length = self.stream.read(&mut self.block)?;
            self.ready.set_position(0);
            self.ready.get_mut().clear();
            let passed = self.unnester.pass(&self.block[..length], self.ready.get_mut());
            let checked = if length == 0 { self.unnester.finish() } else { passed };
            checked.map_err(|diagnosis| io::Error::other(Refusal(diagnosis)))?;
        }
        self.ready.read(buffer)
    }
}
