//! Choosing how to read an input from its first records: take what speaks for itself, or ask.
//!
//! 1. `ladder` tries the `framings` in a fixed order, and stops at the first that fits.
//! 2. In a table or JSON, `columns` lists what could hold the records. `speech` says which of it speaks for itself.
//! 3. `choice` takes the only match, or the only one with a listed name.
//! 4. Otherwise `question` stops the run, and offers each reading with what it assumes.
//!
//! No reading is weighed against another, and none has to fit every record: a damaged one must come out as an error with
//! its place.

mod board_check;
mod candidate;
mod choice;
mod codings;
mod columns;
mod detected;
pub mod findings;
mod framings;
mod ladder;
pub mod larger;
mod preamble;
mod proposals;
mod question;
mod sample;
mod speech;

pub use candidate::coding_settings;
pub use columns::spec::no_player;
#[cfg(feature = "arrow")]
pub use detected::detect_columns;
pub use detected::{Detected, detect_rows, detect_text};
pub use framings::json::named_collection;
#[cfg(feature = "arrow")]
pub use framings::typed::TypedSample;

/// What the unit tests of the rules share.
#[cfg(test)]
mod testing {
    use crate::read::options::ReadOptions;

    /// The framing that `text` gets, or `asks: ` and the question.
    pub fn read_with(text: &str, options: ReadOptions) -> String {
        match super::detect_text(text.as_bytes(), true, None, &options) {
            Ok(detected) => detected.reading.framing.describe(),
            Err(question) => format!("asks: {question}"),
        }
    }

    pub fn read(text: &str) -> String {
        read_with(text, ReadOptions::new())
    }

    pub fn asks(text: &str) -> bool {
        read(text).starts_with("asks: ")
    }

    /// The flags of each offer in the question about `text`.
    pub fn offers(text: &str) -> Vec<String> {
        let question = super::detect_text(text.as_bytes(), true, None, &ReadOptions::new()).err().unwrap();
        let choices = question.remedies.iter().flat_map(|remedy| &remedy.choices);
        choices
            .map(|choice| choice.iter().flat_map(|setting| setting.arguments()).collect::<Vec<_>>().join(" "))
            .collect()
    }
}
