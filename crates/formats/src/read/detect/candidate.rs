//! One way to read a sample, and what came of it.

use tictally_rules::errors::{Diagnosis, Setting, SettingValue};
use tictally_rules::notation::move_spelling::Style;
use tictally_rules::notation::{CellCoding, Coding, Marks};
use tictally_rules::syntax::json::Path;
use tictally_rules::syntax::text::{bare, shown};

use super::codings::guess::{Guess, Spelling};
use super::findings::{Alternative, Findings};
use super::preamble::Preamble;
use super::sample::{Sample, SampledRow};
use super::speech::{self, Name, Voice};
use crate::read::options::{Format, Malformed, Notation, Quoting, ReadOptions};
use crate::read::records::{Dialect, Framing};

/// Finds the candidates for one input, under any options.
pub type Find<'a> = &'a dyn Fn(Sample) -> Found;

/// What some rungs of the ladder have found.
#[derive(Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// Why the options do not fit the input, or why it cannot be read at all.
    pub refusal: Option<Diagnosis>,
    /// The name of each column and one of its values, as a message shows them.
    pub columns: Vec<(String, String)>,
}

impl Found {
    pub fn has(&self, voice: Voice) -> bool {
        self.candidates.iter().any(|candidate| candidate.voice == voice)
    }

    pub fn speaks(&self) -> bool {
        // Empty boards may be where the games in another column begin.
        self.has(Voice::Clear) || (self.has(Voice::Faint) && !self.candidates.iter().any(Candidate::is_offered))
    }

    /// The first of the two that speaks. If neither does, both are kept for the question.
    pub fn or_else(mut self, next: impl FnOnce() -> Self) -> Self {
        if self.speaks() {
            return self;
        }
        let next = next();
        if next.has(Voice::Clear) {
            return next;
        }
        self.add(next);
        self
    }

    pub fn add(&mut self, other: Self) {
        // The columns that are shown are those that the first offer names.
        let has_offer = |found: &Self| found.candidates.iter().any(|own| own.voice > Voice::Unfit && !own.is_whole());
        if self.columns.is_empty() || (has_offer(&other) && !has_offer(self)) {
            self.columns = other.columns;
        }
        self.candidates.extend(other.candidates);
        self.refusal = self.refusal.take().or(other.refusal);
    }
}

impl From<Candidate> for Found {
    fn from(candidate: Candidate) -> Self {
        Self { candidates: vec![candidate], ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub framing: Framing,
    /// The collection that holds the records, if they lie deep in JSON documents.
    pub collection: Option<Path>,
    pub preamble: Preamble,
    pub guess: Guess,
    pub name: Name,
    pub voice: Voice,
    /// The value of `--columns` that picks it. Nothing if a record is a whole line, grid or value.
    pub spec: Option<String>,
    /// The columns that it reads, in their order.
    pub columns: Vec<usize>,
    /// Its first record, as a message shows it.
    pub example: String,
    /// The settings that say which game and ply a row is, if each row is a move.
    pub row_settings: Vec<Setting>,
    /// What is known of its columns.
    pub findings: Findings,
    /// The values in the column of proposed moves.
    pub proposed: Vec<Vec<u8>>,
}

impl Candidate {
    /// `guess` is about the fields of `rows`, whose place has this `name`.
    pub fn new(
        sample: Sample,
        framing: Framing,
        preamble: &Preamble,
        rows: &[SampledRow],
        guess: Guess,
        name: Name,
    ) -> Self {
        let first_read = guess.results.iter().position(|result| result.board().is_some()).unwrap_or(0);
        let fields = rows.get(first_read).map_or(&[][..], |row| &row.fields);
        let example = fields.iter().map(|field| bare(field)).collect::<Vec<_>>().join(&b',');
        Self {
            framing,
            collection: None,
            preamble: preamble.clone(),
            voice: speech::voice(&guess, name, sample.options),
            name,
            guess,
            spec: None,
            columns: Vec::new(),
            example: shown(&example),
            row_settings: Vec::new(),
            findings: Findings::default(),
            proposed: Vec::new(),
        }
    }

    pub fn rename(&mut self, name: Name, options: &ReadOptions) {
        self.name = name;
        self.voice = speech::voice(&self.guess, name, options);
    }

    /// Leaves it to be offered, and never taken.
    pub fn hush(&mut self) {
        if self.voice > Voice::Silent {
            self.voice = Voice::Silent;
        }
    }

    /// Whether it is silent and worth an offer. Nearly every column of small numbers parses, as games of a move or two.
    pub fn is_offered(&self) -> bool {
        let is_alone = matches!(self.name, Name::Whole | Name::Listed | Name::Given);
        let is_number = self.guess.are_numbers && self.guess.most_moves <= 2;
        let is_telling = self.guess.is_boards()
            || (self.guess.most_moves > 1 && !is_number)
            || self.guess.coding.row_parts().is_some();
        self.voice == Voice::Silent && (is_alone || (is_telling && self.guess.is_sound()))
    }

    pub fn hush_bare_digits(&mut self) {
        if !self.guess.is_boards() && self.guess.spelling == Spelling::Plain {
            self.hush();
        }
    }

    /// Whether it takes records from another part of the document than `other` does.
    pub fn is_another_collection(&self, other: &Self) -> bool {
        // An id or a rating parses as a game, and so may any key beside the collections.
        let holds_records = match self.voice {
            Voice::Unfit => false,
            Voice::Faint if self.guess.is_boards() && !self.guess.is_letters() => false,
            Voice::Silent | Voice::Faint => {
                self.collection.is_some() && !self.guess.are_numbers && self.guess.read() > 0
            }
            Voice::Clear => true,
        };
        let is_apart = match (&self.collection, &other.collection) {
            (Some(own), Some(its)) => own.iter().zip(its).any(|(step, other)| step != other),
            (own, its) => own != its,
        };
        holds_records && is_apart
    }

    pub fn is_whole(&self) -> bool {
        self.spec.is_none()
    }

    pub fn dialect(&self) -> Option<Dialect> {
        if let Framing::Table(table) = &self.framing { Some(table.dialect) } else { None }
    }

    fn format(&self) -> Option<Setting> {
        let format = match self.framing {
            _ if self.guess.coding.row_parts().is_some() => Format::MoveRows,
            Framing::Grid(_) => Format::Grid,
            Framing::Line { .. } => Format::Line,
            Framing::MoveList => Format::Moves,
            Framing::Table(_) => Format::Table,
            Framing::Json(_) => Format::Json,
            Framing::Prose(_) => return None,
        };
        Some(Setting::text("format", format))
    }

    fn columns(&self) -> Option<Setting> {
        self.spec.as_ref().map(|spec| Setting::text("columns", spec))
    }

    /// The fewest settings that ask for it.
    pub fn choice(&self) -> Vec<Setting> {
        if self.is_whole() {
            return match self.framing {
                Framing::Json(_) => vec![Setting::text("notation", self.guess.coding.notation())],
                _ => Vec::from_iter(self.format()),
            };
        }
        let mut choice = Vec::from_iter(self.columns());
        if let Some(dialect) = self.dialect() {
            // A column's number means something at every delimiter.
            if self.preamble.header.is_none() {
                choice.push(dialect.setting());
            }
            if dialect.quoting == Quoting::Loose {
                choice.push(Setting::text("quoting", dialect.quoting));
            }
        }
        choice
    }

    /// The settings that pin it, whatever else the input holds.
    pub fn settings(&self, options: &ReadOptions) -> Vec<Setting> {
        let Preamble { titles, header, count, .. } = &self.preamble;
        let has_header = Some(header.is_some()).filter(|&is_there| is_there || (titles.is_empty() && count.is_none()));
        let header = options.header.or(self.dialect().and(has_header));
        // To name the standard would waive the check that the quotes keep to it.
        let quoting = self.dialect().map(|dialect| dialect.quoting).filter(|&quoting| quoting != Quoting::Standard);
        let placing = [
            self.format(),
            options.extract.then(|| Setting::on("extract")),
            self.columns(),
            header.map(|header| Setting::new("header", SettingValue::Answer(header))),
        ];
        let splitting = [
            self.dialect().map(Dialect::setting),
            options.quoting.or(quoting).map(|quoting| Setting::text("quoting", quoting)),
        ];
        let coding = coding_settings(Some(&self.guess.coding), options);
        placing
            .into_iter()
            .flatten()
            .chain(self.row_settings.clone())
            .chain(coding)
            .chain(splitting.into_iter().flatten())
            .collect()
    }

    pub fn as_alternative(&self, options: &ReadOptions) -> Alternative {
        Alternative {
            settings: self.settings(options),
            read_as: format!("{}, {}", self.framing.describe(), self.guess.coding.describe()),
            records: self.guess.results.len(),
            read: self.guess.read(),
            illegal: self.guess.illegal(),
        }
    }
}

/// The settings that pin a `coding`. Packed boards have none.
pub fn coding_settings(coding: Option<&Coding>, options: &ReadOptions) -> Vec<Setting> {
    let (notation, base, cells) = match coding {
        Some(Coding::Moves(coding)) => {
            (Some(Notation::Moves), (coding.style != Style::Squares).then_some(coding.base), None)
        }
        Some(Coding::Cells(CellCoding { marks: Marks::Numbers(values), .. })) => {
            (Some(Notation::Boards), None, Some(*values))
        }
        Some(Coding::Cells(_) | Coding::Planes(_)) => (Some(Notation::Boards), None, None),
        Some(Coding::Mixed(_)) | None => (options.notation, options.base, options.cells),
    };
    let planes = if let Some(Coding::Planes(planes)) = coding {
        Some(format!("{},{}", planes.format_order(), planes.side()))
    } else {
        None
    };
    let settings = [
        notation.map(|notation| Setting::text("notation", notation)),
        base.map(|base| Setting::new("base", SettingValue::Number(base))),
        cells.or(options.cells.filter(|_| options.relative)).map(|cells| Setting::list("cells", cells)),
        planes.map(|planes| Setting::text("planes", planes)),
        options.relative.then(|| Setting::on("relative")),
        (!options.padding.tokens.is_empty()).then(|| Setting::list("pad", &options.padding.tokens)),
        options.padding.end.as_ref().map(|end| Setting::text("eos", end)),
        options.turn().map(|(role, name)| Setting::text(role.name(), name)),
        (options.malformed != Malformed::Stop).then(|| Setting::text("malformed", options.malformed)),
    ];
    settings.into_iter().flatten().collect()
}
