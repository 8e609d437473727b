//! What can go wrong, worded for the person who has to fix it.

use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A record could not be read or written.
    #[error("{0}")]
    Record(Box<RecordError>),
    /// An input as a whole is ambiguous, cut off or of a kind that is not read.
    #[error("{}: {}", printable(.name), printable(.problem))]
    #[non_exhaustive]
    Input {
        /// The file name, or a stand-in such as `stdin`.
        name: String,
        /// The cause and its remedy.
        problem: String,
    },
    /// The operating system refused a read or a write.
    #[error("{}: {cause}", printable(.name))]
    #[non_exhaustive]
    Io {
        /// The file name, or a stand-in such as `stdin`.
        name: String,
        /// The system's error.
        cause: io::Error,
    },
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// An option has a value that cannot be used.
    #[error("{0}")]
    Options(String),
    /// The caller stopped the job.
    #[doc(hidden)]
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub(crate) fn input(name: &str, problem: impl Into<String>) -> Self {
        Self::Input { name: name.into(), problem: problem.into() }
    }

    #[doc(hidden)]
    pub fn io(name: impl fmt::Display, cause: io::Error) -> Self {
        Self::Io { name: name.to_string(), cause }
    }
}

/// A record that could not be read or written, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordError {
    /// The file name, or a stand-in such as `stdin`.
    pub name: String,
    /// The line of a text or the row of an array, from 1.
    pub line: u64,
    /// The character in the line or the item in the row, from 1.
    pub column: u64,
    /// The text around the fault, with control characters escaped.
    pub text: String,
    /// The cause and its remedy.
    pub problem: String,
    /// How many characters of `text` stand before the fault.
    pub(crate) caret: usize,
    pub(crate) cut_off: bool,
}

impl RecordError {
    /// Whether more input could have completed the record.
    #[doc(hidden)]
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, line, column, text, problem, caret, .. } = self;
        write!(f, "{}:{line}:{column}: {}", printable(name), printable(problem))?;
        if !text.is_empty() {
            write!(f, "\n  {text}\n  {:caret$}^", "")?;
        }
        Ok(())
    }
}

/// Escapes whatever could steer a terminal, so that text from an input is safe to show.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{200e}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
