//! What can go wrong, worded for the person who has to fix it.

use std::{fmt, io};

use crate::errors::{Diagnosis, Problem, printable};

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
    #[error("{}: {}", printable(.name), printable(&.diagnosis.to_string()))]
    #[non_exhaustive]
    Input {
        /// The file name, or a stand-in such as `stdin`.
        name: String,
        /// The cause and its remedies.
        diagnosis: Box<Diagnosis>,
        /// The failed read that showed it, if one did.
        #[source]
        cause: Option<io::Error>,
    },
    /// The operating system refused a read or a write.
    #[error("{}: {cause}", printable(.name))]
    #[non_exhaustive]
    Io {
        /// The file name, or a stand-in such as `stdin`.
        name: String,
        /// The system's error.
        #[source]
        cause: io::Error,
    },
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// An option has a value that cannot be used.
    #[error("{0}")]
    Options(Box<Diagnosis>),
    /// The job was stopped by `Progress::cancel`.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// An [`Error::Options`] for this `cause`.
    pub fn options(cause: impl Into<String>) -> Self {
        Self::Options(Box::new(Diagnosis::new(Problem::BadOptions, cause)))
    }

    #[doc(hidden)]
    pub fn input(name: &str, diagnosis: Diagnosis) -> Self {
        Self::unreadable(name, diagnosis, None)
    }

    #[doc(hidden)]
    pub fn unreadable(name: &str, diagnosis: Diagnosis, cause: Option<io::Error>) -> Self {
        Self::Input { name: name.into(), diagnosis: Box::new(diagnosis), cause }
    }

    /// The problem and its remedies as data, if a record, an input or an option is at fault.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match self {
            Self::Record(record) => Some(&record.diagnosis),
            Self::Input { diagnosis, .. } | Self::Options(diagnosis) => Some(diagnosis),
            _ => None,
        }
    }

    /// There is no memory for `what`.
    #[doc(hidden)]
    pub fn out_of_memory(what: &str) -> Self {
        Self::io(what, io::ErrorKind::OutOfMemory.into())
    }

    /// A failed read or write of what `name` names, such as a job's sink may return.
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
    /// The cause and its remedies.
    pub diagnosis: Diagnosis,
    /// How many characters of `text` stand before the fault.
    #[doc(hidden)]
    pub caret: usize,
    #[doc(hidden)]
    pub cut_off: bool,
}

impl RecordError {
    /// An error at the start of `text`, which has yet to be given its name and place.
    #[doc(hidden)]
    pub fn new(diagnosis: Diagnosis, text: String) -> Self {
        Self { name: String::new(), line: 0, column: 0, text, diagnosis, caret: 0, cut_off: false }
    }

    /// The same in another `line`.
    #[doc(hidden)]
    pub fn in_line(self, line: u64) -> Self {
        Self { line, ..self }
    }

    /// The lines that show `text` with a caret below the fault, each after a line end.
    pub fn excerpt(&self) -> String {
        let Self { text, caret, .. } = self;
        if text.is_empty() { String::new() } else { format!("\n  {text}\n  {:caret$}^", "") }
    }

    /// How many characters of `text` stand before the fault.
    pub fn caret(&self) -> usize {
        self.caret
    }

    /// Whether more input could have completed the record.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, line, column, diagnosis, .. } = self;
        write!(f, "{}:{line}:{column}: {}{}", printable(name), printable(&diagnosis.to_string()), self.excerpt())
    }
}

impl std::error::Error for RecordError {}

/// Something that did not stop a job, and that its user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The input that it is about, if it is about one.
    pub name: Option<String>,
    /// What may be wrong, and how to settle it.
    pub diagnosis: Diagnosis,
}

impl Warning {
    #[doc(hidden)]
    pub fn new(name: Option<&str>, diagnosis: Diagnosis) -> Self {
        Self { name: name.map(String::from), diagnosis }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{}: ", printable(name))?;
        }
        f.write_str(&printable(&self.diagnosis.to_string()))
    }
}
