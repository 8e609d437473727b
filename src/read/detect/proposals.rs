//! Settling how a column of proposed moves is written, once the records are known.

use super::verdict::{Detected, detect_records};
use crate::diagnosis::{Diagnosis, Problem, Setting, SettingValue};
use crate::read::framing::{Frame, Next};
use crate::read::notation::move_spelling::Style;
use crate::read::notation::proposal::{ProposalCoding, proposed_in};
use crate::read::notation::written::Written;
use crate::read::notation::{Coding, MoveCoding, Record};
use crate::read::options::ReadOptions;
use crate::read::unnest::Unnester;

const SAMPLE_RECORDS: usize = 5000;

/// How to read the text that starts with `head`.
pub fn detect(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<Detected, Diagnosis> {
    let Some(column) = options.labels().position(|(option, _)| option == "grade") else {
        return detect_records(head, is_whole, options);
    };
    // Where it is the replies that need extracting, the records are most often plain.
    let plain = options.extract.then(|| detect_records(head, is_whole, &options.clone().extract(false)).ok()).flatten();
    let plain = plain.filter(|plain| Sampled::of(head, plain, column, false).reads_most);
    let mut detected = plain.map_or_else(|| detect_records(head, is_whole, options), Ok)?;
    let written = Sampled::of(head, &detected, column, options.extract).written;

    let base_of = |style: Style, past_last: u32| {
        let of_records = match detected.layout.coding {
            Coding::Moves(MoveCoding { style: theirs, base, .. }) if theirs == style => Some(base),
            _ => None,
        };
        let showing = |number| written.iter().filter(|written| written.shows(style, number)).count();
        let (zeros, tops) = (showing(0), showing(past_last));
        options.base.or(of_records).or((zeros != tops).then_some(u8::from(tops > zeros)))
    };
    let (pair_base, cell_base) = (base_of(Style::Pairs, 3).unwrap_or(0), base_of(Style::Numbers, 9));
    if cell_base.is_none() && written.iter().any(|written| matches!(written, Written::Cell(1..=8))) {
        let choices = [0, 1].map(|base| vec![Setting::new("base", SettingValue::Number(base))]);
        let cause = "the proposed moves do not show whether cells are numbered from 0 or 1";
        return Err(Diagnosis::new(Problem::Ambiguous, cause).offer_any("give", choices.into()));
    }
    let coding = ProposalCoding { pair_base, cell_base, extracts: options.extract };
    detected.findings.notes.push(coding.describe());
    detected.findings.proposals = Some(coding);
    Ok(detected)
}

/// What the first records show under one reading.
struct Sampled {
    reads_most: bool,
    /// The moves in the label with the number `column`.
    written: Vec<Written>,
}

impl Sampled {
    fn of(head: &[u8], Detected { layout, start, collection, .. }: &Detected, column: usize, extracts: bool) -> Self {
        let mut unnested = Vec::new();
        let mut rest = &head[*start..];
        if let Some(collection) = collection {
            // A fault in the document is the reader's to report, where it meets it.
            _ = Unnester::new(collection.clone(), None).pass(rest, &mut unnested);
            rest = &unnested;
        }
        let (mut records, mut read, mut written, mut record) = (0, 0, Vec::new(), Record::default());
        while records < SAMPLE_RECORDS
            && let Some((frame, length)) = rest.first().and_then(|_| layout.frame(rest, Next::Record))
        {
            if let Frame::Record(text) = frame {
                (records, read) = (records + 1, read + usize::from(layout.read(text, &mut record).is_ok()));
                written
                    .extend(layout.framing.labels_in(text).get(column).and_then(|field| proposed_in(field, extracts)));
            }
            rest = &rest[length..];
        }
        Self { reads_most: 2 * read > records, written }
    }
}
