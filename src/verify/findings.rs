//! What a comparison found.

use std::fmt::Display;

use tictally_formats::report::Report;
use tictally_formats::simd::SimdLevel;
use tictally_rules::game::Tally;

use crate::gpu::WrongWord;

/// How many disagreements are named.
const EXAMPLES: usize = 10;

/// What a comparison of the GPU, the vectorised CPU and the reference found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The boards compared, each once for every rule set under which it was judged.
    pub boards: u64,
    /// The generated games compared.
    pub games: u64,
    /// The boards, games and tallies on which some kernel differs from the reference, and the wrong words of memory.
    pub disagreements: u64,
    /// The first ten of those.
    pub examples: Vec<String>,
    /// The memory of which a soak test checked every bit, summed over the GPUs.
    pub bytes_covered: u64,
    /// The first ten words of it that were wrong.
    pub wrong_words: Vec<WrongWord>,
    /// A soak test was cancelled before its time was over.
    pub interrupted: bool,
    /// The CPU kernels that were compared.
    pub instruction_sets: Vec<SimdLevel>,
    /// The adapters that were compared, and how any input was read.
    pub report: Report,
}

impl Verification {
    /// Adds a batch's findings. `place` words the place of an example's board.
    pub(super) fn add(&mut self, findings: Disagreements, place: impl Fn(u64) -> String) {
        self.boards += findings.boards;
        self.games += findings.games;
        self.disagreements += findings.disagreements;
        self.wrong_words.extend(findings.wrong_words.into_iter().take(EXAMPLES - self.wrong_words.len()));
        let examples = findings.examples.into_iter().map(|(at, text)| at.map(&place).unwrap_or_default() + &text);
        self.examples.extend(examples.take(EXAMPLES - self.examples.len()));
    }
}

/// The same for one batch. An example may have the index of its board.
#[derive(Default)]
pub(super) struct Disagreements {
    pub boards: u64,
    pub games: u64,
    pub disagreements: u64,
    pub examples: Vec<(Option<u64>, String)>,
    pub wrong_words: Vec<WrongWord>,
}

impl Disagreements {
    pub fn note(&mut self, index: Option<usize>, describe: impl FnOnce() -> String) {
        self.disagreements += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push((index.map(|index| index as u64), describe()));
        }
    }

    /// Notes `count` wrong words in the memory of `gpu`, of which some are `known`.
    pub fn note_words(&mut self, gpu: &str, (count, known): (u64, Vec<WrongWord>)) {
        self.disagreements += count - known.len() as u64;
        for &WrongWord { offset, expected, found, .. } in &known {
            let flipped = expected ^ found;
            self.note(None, || format!("{gpu}'s memory at byte {offset:#x} holds {found:#010x}, not {expected:#010x}: bits {flipped:#010x} differ"));
        }
        self.wrong_words.extend(known);
    }

    pub fn compare_tally(&mut self, kernel: impl Display, found: Tally, expected: Tally) {
        if found != expected {
            self.note(None, || format!("{kernel} counts {found:?}, the reference {expected:?}"));
        }
    }

    /// Compares each kernel's list with the `expected` one. A place at which any differs is one disagreement, which
    /// `describe` words from its index, the kernel's name and what that kernel found.
    pub fn compare_lists<T: PartialEq>(
        &mut self,
        by_kernel: &[(&str, &[T])],
        expected: &[T],
        describe: impl Fn(usize, &str, &T) -> String,
    ) {
        let wrong: Vec<_> = by_kernel.iter().filter(|(_, found)| *found != expected).collect();
        for (kernel, found) in wrong.iter().filter(|(_, found)| found.len() != expected.len()) {
            self.note(None, || format!("{kernel} gave {} results for {}", found.len(), expected.len()));
        }
        for (index, expected) in expected.iter().enumerate().take_while(|_| !wrong.is_empty()) {
            let mut results = wrong.iter().filter_map(|(kernel, found)| Some((kernel, found.get(index)?)));
            if let Some((kernel, found)) = results.find(|(_, found)| *found != expected) {
                self.note(Some(index), || describe(index, kernel, found));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Disagreements;

    #[test]
    fn a_list_that_ends_early_disagrees() {
        let mut findings = Disagreements::default();
        findings.compare_lists(&[("the GPU", &[1, 2])], &[1, 2, 3], |_, _, _| unreachable!());
        assert_eq!(findings.examples, [(None, "the GPU gave 2 results for 3".into())]);
    }
}
