//! Comparing the kernels on a corpus.

use tictally_formats::read::{InputState, Reader};
use tictally_rules::errors::Result;
use tictally_rules::game::Rules;

use super::compare::Backends;
use super::findings::Verification;
use crate::engine::{Engine, Parsed, Run, Worker};

/// Compares the GPU, the vectorised CPU and the reference on each record of any number of inputs.
#[derive(Debug)]
pub struct Verifier<'e> {
    job: Run<'e>,
    verification: Verification,
}

impl<'e> Verifier<'e> {
    /// Opens the engine's adapters, whatever its back end.
    pub fn new(engine: &'e Engine, rules: Rules) -> Result<Self> {
        let verification = Verification { instruction_sets: vec![engine.simd_level()], ..Verification::default() };
        Ok(Self { job: Run::testing_gpus(engine, rules)?, verification })
    }

    /// Compares the kernels on an input.
    pub fn add(&mut self, reader: Reader) -> Result<()> {
        let backends = Backends::new(&self.job, self.verification.instruction_sets.clone());
        let check = |_: &mut Worker, parsed: &Parsed| {
            let mut findings = backends.compare_boards(&backends.gpus, parsed.records.boards, self.job.rules)?;
            let last = findings.examples.iter().filter_map(|(index, _)| *index).max();
            let lines = last.map(|last| parsed.lines(last as usize)).unwrap_or_default();
            for (at, _) in &mut findings.examples {
                *at = at.map(|index| lines[index as usize]);
            }
            Ok(findings)
        };
        self.job.read(reader, false, check, |findings, input: &InputState| {
            self.verification.add(findings, |line| format!("{}:{}: ", input.name(), input.locate(line).1));
            Ok(())
        })
    }

    /// What was found.
    pub fn finish(self) -> Verification {
        Verification { report: self.job.report(), ..self.verification }
    }
}
