//! What a thread does with one chunk: judge it, sieve it and encode it.

use super::encoded::Encoded;
use super::filter::{Account, Memory, Steps};
use super::kept_text::TextRows;
use super::sieve::Sieve;
use super::turnstile::Turnstile;
use crate::diagnosis::Diagnosis;
use crate::engine::{Details, Job, Verdicts, Worker};
use crate::error::{Error, Result};
use crate::game::{Outcome, Position};
use crate::read::Records;
#[cfg(feature = "arrow")]
use crate::write::parquet::Waiting;
use crate::write::{Encoder, Target};

/// What the records become.
pub enum Product {
    Encoded(Encoder),
    Text(TextRows, Details),
    #[cfg(feature = "arrow")]
    Columns {
        details: Option<Details>,
        has_grades: bool,
    },
    /// Positions that stay in memory.
    Positions,
}

impl Product {
    pub fn is_parquet(&self) -> bool {
        match self {
            Self::Encoded(encoder) => encoder.target == Target::Parquet,
            #[cfg(feature = "arrow")]
            Self::Columns { .. } => true,
            Self::Text(..) | Self::Positions => false,
        }
    }
}

/// What came of one chunk.
#[derive(Default)]
pub struct Made {
    pub encoded: Encoded,
    pub positions: Vec<Position>,
    pub account: Account,
    /// The index of a record that the target cannot express, and why. Those before it are encoded.
    pub refused: Option<(usize, Diagnosis)>,
}

pub struct Stages<'a> {
    pub job: &'a Job<'a>,
    /// That of the input, for messages.
    pub name: &'a str,
    pub steps: &'a Steps,
    pub product: &'a Product,
    pub memory: Option<Turnstile<&'a mut Memory>>,
    /// Given if the product is Parquet.
    #[cfg(feature = "arrow")]
    pub waiting: Option<Turnstile<Waiting>>,
}

impl<'a> Stages<'a> {
    pub fn new(job: &'a Job, name: &'a str, steps: &'a Steps, product: &'a Product, memory: &'a mut Memory) -> Self {
        let memory = (steps.unique || steps.positions).then(|| Turnstile::new(memory));
        Self {
            job,
            name,
            steps,
            product,
            memory,
            #[cfg(feature = "arrow")]
            waiting: None,
        }
    }

    pub fn run(&self, worker: &mut Worker, records: &Records) -> Result<Made> {
        // Tickets that go unused are dropped last first, which must be the order of their turnstiles.
        #[cfg(feature = "arrow")]
        let for_parquet = self.waiting.as_ref().map(|waiting| waiting.ticket(worker.piece));
        let ticket = self.memory.as_ref().map(|memory| memory.ticket(worker.piece));
        let details = match *self.product {
            Product::Encoded(encoder) if !encoder.writes_outcomes() && self.steps.changes_nothing() => None,
            Product::Text(_, details) => Some(details),
            #[cfg(feature = "arrow")]
            Product::Columns { details: Some(details), .. } => Some(details),
            _ => Some(Details::new()),
        };
        let verdicts = details.map_or(Ok(Verdicts::default()), |details| self.job.judge(worker, records, details))?;
        let mut sieve = Sieve { steps: self.steps, records, verdicts: &verdicts, ticket, account: Account::default() };
        #[cfg_attr(not(feature = "arrow"), expect(unused_mut))]
        let mut made = self.make(&mut sieve).map_err(|refusal| Error::input(self.name, refusal))?;
        #[cfg(feature = "arrow")]
        if let Some(mut ticket) = for_parquet {
            made.encoded
                .gather(|batches| ticket.pass(|waiting| waiting.add(batches))?)
                .map_err(|cause| Error::io(self.name, cause))?;
        }
        Ok(Made { account: sieve.account, ..made })
    }

    fn make(&self, sieve: &mut Sieve) -> Result<Made, Diagnosis> {
        let (records, verdicts, mut made) = (sieve.records, sieve.verdicts, Made::default());
        match *self.product {
            Product::Positions => made.positions = sieve.positions()?,
            Product::Encoded(encoder) if self.steps.positions => {
                made.encoded = Encoded::of_positions(encoder, &sieve.positions()?)
            }
            Product::Encoded(encoder) => {
                let picked = sieve.records(encoder.writes_moves)?;
                let source = picked.source(records);
                let record = |&index: &usize| {
                    let outcome = verdicts.outcomes.get(picked.original(index)).copied().unwrap_or(Outcome::Pending);
                    (source.boards[index], source.moves(index).filter(|_| encoder.writes_moves), outcome)
                };
                let refusal;
                (made.encoded, refusal) = Encoded::of_records(encoder, picked.indices.iter().map(record));
                made.refused = refusal.map(|why| (picked.original(picked.indices[made.encoded.records as usize]), why));
            }
            Product::Text(ref rows, _) => made.encoded = rows.copy(records, verdicts, &sieve.records(true)?.indices),
            #[cfg(feature = "arrow")]
            Product::Columns { details, has_grades } => {
                made.encoded =
                    super::kept_columns::copy(records, verdicts, &sieve.records(true)?.indices, details, has_grades);
            }
        }
        Ok(made)
    }
}
