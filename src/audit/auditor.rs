//! Auditing one corpus, of any number of inputs.

use std::path::PathBuf;

use tictally_formats::read::Reader;
use tictally_formats::report::Report;
use tictally_rules::errors::{Error, Result};
use tictally_rules::game::Rules;

use super::census::Census;
use super::meaning::{LabelMeaning, LabelMeans};
use super::question;
use super::report::Audit;
use crate::corpus::{self, Proof};
use crate::engine::{Engine, Run};

/// Reads a corpus once, in flat memory, and then says what is in it.
pub struct Auditor<'e> {
    job: Run<'e>,
    census: Census,
    means: Option<LabelMeans>,
    /// The folders with a manifest among its inputs.
    corpora: Vec<PathBuf>,
    proof: Proof,
}

impl<'e> Auditor<'e> {
    /// An auditor of an empty corpus.
    pub fn new(engine: &'e Engine, rules: Rules) -> Result<Self> {
        let job = Run::open(engine, rules)?;
        Ok(Self { census: Census::new(&job), job, means: None, corpora: Vec::new(), proof: Proof::default() })
    }

    /// Says what the labels mean. Without this they have to speak for themselves, and tell the outcome.
    ///
    /// ```
    /// use tictally::audit::Auditor;
    /// use tictally::{Engine, Input, Reader, Rules, Wants};
    ///
    /// let engine = Engine::new();
    /// let mut auditor = Auditor::new(&engine, Rules::XFirst)?.label_means("1=x,2=o,0=draw".parse()?);
    /// let input = Input::text("board,winner\nXXXOO....,1\nXXXOO....,2\n");
    /// auditor.add(Reader::open(input.wants(Wants::new().label("winner")))?)?;
    /// assert_eq!(auditor.audit(None).labels.label_mismatches, Some(1));
    /// # Ok::<(), tictally::Error>(())
    /// ```
    #[must_use]
    pub fn label_means(self, means: LabelMeans) -> Self {
        Self { means: Some(means), ..self }
    }

    /// Adds an input to the corpus. To have labels checked, open it with [`Wants::label`](crate::Wants::label).
    ///
    /// It fails if a label's meaning is not known, and asks for [`Auditor::label_means`].
    pub fn add(&mut self, reader: Reader) -> Result<()> {
        let layout = reader.layout.clone();
        self.corpora.extend_from_slice(&layout.corpora);
        self.census.add(&self.job, reader)?;
        question::check(&self.census.labels.0, self.means.as_ref(), &layout, &self.census.names)
            .map_err(|question| Error::Options(question.into()))
    }

    /// Plays the recipe of each [`Corpus`](crate::Corpus) among the inputs again, and compares every shard with it.
    ///
    /// The shards pass through temporary files, two at a time.
    pub fn prove(&mut self) -> Result<()> {
        if !self.corpora.is_empty() {
            self.proof = corpus::prove(&Run::open(self.job.engine, Rules::Lines)?, &self.corpora)?;
        }
        Ok(())
    }

    /// The findings so far, with how much of this corpus is also in `train` if that is given.
    pub fn audit(&self, train: Option<&Auditor>) -> Audit {
        let means = self.means.clone().unwrap_or(LabelMeaning::Outcome.into());
        let audit = Audit::new(&self.census, &means, self.report().skipped, train.map(|train| &train.census));
        Audit { proof: self.proof.clone(), ..audit }
    }

    /// How the inputs were read, and any warnings.
    pub fn report(&self) -> Report {
        self.job.report()
    }
}

impl std::fmt::Debug for Auditor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Auditor").field("inputs", &self.census.names).finish_non_exhaustive()
    }
}
