//! What a sample leaves open is settled once for the files of a folder that are written alike.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tictally_rules::errors::{Diagnosis, Error, Problem, Result, Setting};
use tictally_rules::notation::{Coding, MoveCoding};

use super::ListedFile;
use crate::parallel::lock;
use crate::read::layout::Layout;

/// The folder or glob, how its records are found, and what was open.
type Question = (Arc<str>, String, String);

/// Each answer so far, with the file that gave it.
#[derive(Debug, Default)]
pub struct Settled(Mutex<HashMap<Question, (String, String)>>);

impl Settled {
    /// Fails if `layout`, which is that of `file`, answers a question otherwise than an earlier file did.
    pub fn check(&self, file: &ListedFile, layout: &Layout) -> Result<()> {
        let mut settled = lock(&self.0);
        for (what, answer, flag) in answers(layout) {
            let question = (file.argument.clone(), layout.framing.clone(), what.clone());
            let (first_answer, first_file) = settled.entry(question).or_insert_with(|| (answer.clone(), file.name()));
            if *first_answer != answer {
                let cause = format!("its {what} seem to {answer}, and those of {first_file} to {first_answer}");
                let refusal = Diagnosis::new(Problem::Ambiguous, cause)
                    .offer("if they are all written alike, say how with", Setting::open(flag))
                    .advise("if they differ, read each kind in a run of its own");
                return Err(Error::input(&file.name(), refusal));
            }
        }
        Ok(())
    }
}

/// What detection has settled, how, and the option that would have said it.
fn answers(layout: &Layout) -> Vec<(String, String, &'static str)> {
    let numbered = |what: &str, base: u8| (what.to_owned(), format!("count from {base}"), "base");
    let mut answers = Vec::new();
    if !layout.findings.has_records {
        return answers;
    }
    match &layout.coding {
        Some(Coding::Moves(MoveCoding { style, base, .. })) => {
            answers.push(numbered(&format!("moves ({style:?})").to_lowercase(), *base));
        }
        Some(Coding::Planes(planes)) => {
            let answer = if planes.are_last == Some(true) { "come last" } else { "come first" };
            answers.push(("planes".into(), answer.into(), "planes"));
        }
        _ => {}
    }
    if let Some(proposals) = &layout.findings.proposals {
        answers.push(numbered("proposed pairs", proposals.pair_base));
        answers.extend(proposals.cell_base.map(|base| numbered("proposed cells", base)));
    }
    answers
}
