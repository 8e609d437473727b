//! Matching brackets, in JSON values, wrapped move lists and loose table fields.

use super::limits::MAX_DEPTH;

/// How deep in brackets a scan is. Those in a double-quoted string do not count.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: i64,
    pub is_in_string: bool,
    pub is_escaped: bool,
}

impl Nesting {
    #[inline(always)]
    pub fn pass(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.is_in_string,
            b'"' => self.is_in_string ^= true,
            b'[' | b'{' | b'(' if !self.is_in_string => self.depth += 1,
            b']' | b'}' | b')' if !self.is_in_string => self.depth -= 1,
            _ => {}
        }
    }

    pub fn is_outside(&self) -> bool {
        self.depth == 0 && !self.is_in_string
    }
}

/// How a bracket or a string that starts a text goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bracketed {
    /// It has this length.
    Closed(usize),
    Open,
    /// The bracket at this offset nests too deep.
    TooDeep(usize),
}

/// The group that `text` starts with an opening bracket or a double quote.
pub fn group(text: &[u8]) -> Bracketed {
    let mut nesting = Nesting::default();
    for (at, &byte) in text.iter().enumerate() {
        nesting.pass(byte);
        if nesting.is_outside() {
            return Bracketed::Closed(at + 1);
        } else if nesting.depth > MAX_DEPTH as i64 {
            return Bracketed::TooDeep(at);
        }
    }
    Bracketed::Open
}

/// The length of the bracketed group that starts `text`, if one does and it closes.
pub fn closed_length(text: &[u8]) -> Option<usize> {
    match text.first().filter(|byte| b"[{(".contains(byte)).map(|_| group(text))? {
        Bracketed::Closed(length) => Some(length),
        _ => None,
    }
}

/// How many more brackets `text` opens than it closes.
pub fn opened(text: &[u8]) -> i64 {
    let mut nesting = Nesting::default();
    for &byte in text.iter() {
        nesting.pass(byte);
    }
    nesting.depth
}
