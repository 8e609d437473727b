//! Keeping account of an input, chunk after chunk.

use tictally_rules::errors::{Diagnosis, Error, Problem, RecordError, Result, Setting, SettingValue};
use tictally_rules::notation::{Coding, Mixed};
use tictally_rules::syntax::parse_error::Place;
use tictally_rules::syntax::text::plural;

use super::layout::Layout;
use super::options::Malformed;
use super::summary::{ChunkSummary, EXAMPLES, FileStart};
use crate::report::Report;

/// What the chunks so far held, and so where the next one starts.
#[derive(Default)]
pub struct InputState {
    /// Each file so far, and the line of its first record. Lines are counted on through all of them.
    files: Vec<(String, u64)>,
    /// What the report calls the files that are being read, and whether it is new to that.
    argument: (String, bool),
    origin: Place,
    place: Place,
    read: u64,
    skipped: u64,
    passed_over: u64,
    blanks: u64,
    seen: u64,
}

impl InputState {
    pub fn new(name: &str, layout: &Layout) -> Self {
        let argument =
            layout.argument.as_ref().map_or((name.into(), true), |(name, is_new)| (name.to_string(), *is_new));
        let files = vec![(name.into(), layout.origin.line)];
        Self { files, argument, origin: layout.origin, place: layout.origin, ..Self::default() }
    }

    /// The name of each file so far.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.iter().map(|(name, _)| name)
    }

    /// The name of the file that the next chunk is in.
    pub fn name(&self) -> &str {
        &self.files[self.locate(0).0].0
    }

    /// Notes that the next chunk starts a file, if its `summary` says so.
    pub fn enter(&mut self, summary: &mut ChunkSummary, layout: &Layout, report: &mut Report) {
        let Some(FileStart { name, argument }) = summary.file_start.take() else { return };
        if let Some(argument) = argument {
            self.describe(layout, report);
            self.argument = (argument.to_string(), true);
            self.passed_over = 0;
            self.blanks = 0;
        }
        self.place = Place { line: self.place.line + 1, ..self.origin };
        // A log that is read twice meets its files again.
        if self.files.last().is_some_and(|&(_, line)| line < self.place.line) {
            self.files.push((name, self.place.line));
        }
    }

    /// For a line of the next chunk: the index of its file, and its number from 1 in that.
    pub fn locate(&self, line_in_chunk: u64) -> (usize, u64) {
        let line = self.place.line + line_in_chunk;
        let file = self.files.partition_point(|&(_, first)| first <= line) - 1;
        (file, line - self.files[file].1 + self.origin.line + 1)
    }

    /// Gives its name and place to an error from the next chunk.
    pub fn anchor(&self, mut error: RecordError) -> RecordError {
        let (file, line) = self.locate(error.line);
        let place = self.place + Place { line: error.line, column: error.column };
        error.name = self.files[file].0.clone();
        error.column = place.column + 1;
        error.in_line(line)
    }

    /// Moves past a chunk of so many `records`, or fails with what stopped it.
    pub fn add(&mut self, records: usize, summary: ChunkSummary, report: &mut Report) -> Result<()> {
        report.read_plainly += summary.plain;
        report.skipped += summary.skipped;
        report.skipped_examples.extend(summary.examples.into_iter().map(|error| self.anchor(error)));
        report.skipped_examples.truncate(EXAMPLES);
        if let Some(error) = summary.error {
            return Err(Error::Record(Box::new(self.anchor(error))));
        } else if let Some(damage) = summary.damage {
            return Err(Error::input(self.name(), damage));
        }
        self.read += records as u64;
        self.skipped += summary.skipped;
        self.passed_over += summary.passed_over;
        self.blanks += summary.blanks;
        self.seen |= summary.seen;
        self.place = if summary.restarts { self.origin } else { self.place + summary.end };
        Ok(())
    }

    /// Once the input has ended: checks that it was whole, and notes how it was read.
    pub(super) fn close(&self, layout: &Layout, report: &mut Report) -> Result<()> {
        if let Some(refusal) = self.lack(layout) {
            return Err(Error::input(&self.files[0].0, refusal));
        }
        self.describe(layout, report);
        Ok(())
    }

    /// What the input promised and did not hold, if anything.
    fn lack(&self, layout: &Layout) -> Option<Diagnosis> {
        let findings = &layout.findings;
        let records = self.read + self.skipped;
        if let Some(announced) = findings.announced.filter(|&announced| announced > records) {
            let cause = format!("its first line announces {} and it holds {records}", plural(announced, "board"));
            let header = Setting::new("header", SettingValue::Answer(true));
            return Some(
                Diagnosis::new(Problem::CutOff, cause)
                    .advise("restore the rest")
                    .offer("pass over the line with", header),
            );
        }
        if let Some((_, (_, refusal))) = findings.unseen.iter().enumerate().find(|(bit, _)| self.seen >> bit & 1 == 0) {
            return Some(refusal.clone());
        }
        if self.read > 0 {
            return None;
        }
        let extracts = matches!(layout.coding, Some(Coding::Mixed(Mixed { extracts: true, .. })));
        let has_passed_over = findings.has_only_titles || (self.passed_over > 0 && findings.header.is_none());
        if layout.is_prose || (extracts && self.skipped > 0) {
            let refusal = Diagnosis::new(Problem::NoRecords, "there is no board or move list to extract");
            Some(refusal.advise("see the recipes for other spellings in docs/formats.md"))
        } else if self.skipped > 0 {
            let refusal =
                Diagnosis::new(Problem::NoRecords, format!("no record was read, and {} were skipped", self.skipped));
            Some(refusal.offer("see what is wrong with the first with", Setting::text("malformed", Malformed::Stop)))
        } else if has_passed_over {
            let refusal = Diagnosis::new(Problem::NoRecords, "it holds nothing but titles and comments");
            Some(refusal.advise("check that this is the file with the games"))
        } else {
            None
        }
    }

    /// Adds to `report` how the files of one argument were read, unless it says so already.
    fn describe(&self, layout: &Layout, report: &mut Report) {
        let (name, is_new) = &self.argument;
        let read_as = layout.describe(self.passed_over, self.blanks);
        let mut earlier = report.inputs.iter().zip(&report.read_as).rev().take_while(|(input, _)| *input == name);
        if *is_new || self.passed_over > 0 || !earlier.any(|(_, known)| *known == read_as) {
            report.inputs.push(name.clone());
            report.read_as.push(read_as);
        }
    }
}
