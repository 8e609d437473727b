//! What a comparison found.

use std::collections::BTreeMap;

use tictally_formats::report::Report;
use tictally_formats::simd::SimdLevel;
use tictally_rules::game::Tally;

use crate::gpu::{MemoryFaults, WrongWord};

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
    /// The adapters that were at fault, by their indices. Each has a mask of the bits that were wrong in its memory's words.
    pub wrong_adapters: BTreeMap<usize, u32>,
    /// A soak test ended early: it was cancelled, or a fault stopped it.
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
        for (adapter, bits) in findings.wrong_adapters {
            *self.wrong_adapters.entry(adapter).or_default() |= bits;
        }
        self.wrong_words.extend(findings.wrong_words.into_iter().take(EXAMPLES - self.wrong_words.len()));
        let examples = findings.examples.into_iter().map(|(at, text)| at.map(&place).unwrap_or_default() + &text);
        self.examples.extend(examples.take(EXAMPLES - self.examples.len()));
    }
}

/// A GPU or the CPU, or one of its kernels.
#[derive(Clone)]
pub(super) struct Suspect {
    pub name: String,
    pub adapter: Option<usize>,
}

impl Suspect {
    pub fn cpu(name: String) -> Self {
        Self { name, adapter: None }
    }

    /// One of its `kernels`, as in "the GPU's tally".
    pub fn its(&self, kernel: &str) -> Self {
        Self { name: format!("{}'s {kernel}", self.name), ..*self }
    }
}

/// The same for one batch. An example may have the index of its board.
#[derive(Default)]
pub(super) struct Disagreements {
    pub boards: u64,
    pub games: u64,
    pub disagreements: u64,
    pub examples: Vec<(Option<u64>, String)>,
    wrong_words: Vec<WrongWord>,
    wrong_adapters: BTreeMap<usize, u32>,
}

impl Disagreements {
    pub fn on(boards: u64, games: u64) -> Self {
        Self { boards, games, ..Self::default() }
    }

    pub fn blame(&mut self, adapter: Option<usize>) {
        if let Some(adapter) = adapter {
            self.wrong_adapters.entry(adapter).or_default();
        }
    }

    pub fn note(&mut self, index: Option<usize>, describe: impl FnOnce() -> String) {
        self.disagreements += 1;
        if self.examples.len() < EXAMPLES {
            self.examples.push((index.map(|index| index as u64), describe()));
        }
    }

    pub fn note_memory(&mut self, gpu: &Suspect, MemoryFaults { count, words, bits }: MemoryFaults) {
        self.disagreements += count - words.len() as u64;
        for &WrongWord { adapter, offset, expected, found } in &words {
            *self.wrong_adapters.entry(adapter).or_default() |= bits;
            let memory = gpu.its("memory").name;
            let flipped = expected ^ found;
            self.note(None, || format!("{memory} at byte {offset:#x} holds {found:#010x}, not {expected:#010x}: bits {flipped:#010x} differ"));
        }
        self.wrong_words.extend(words);
    }

    pub fn compare_tally(&mut self, kernel: &Suspect, found: Tally, expected: Tally) {
        if found != expected {
            self.blame(kernel.adapter);
            self.note(None, || format!("{} counts {found:?}, the reference {expected:?}", kernel.name));
        }
    }

    /// Compares each kernel's list with the `expected` one. A place at which any differs is one disagreement, which
    /// `describe` words from its index, the kernel's name and what that kernel found.
    pub fn compare_lists<T: PartialEq>(
        &mut self,
        by_kernel: &[(&Suspect, &[T])],
        expected: &[T],
        describe: impl Fn(usize, &str, &T) -> String,
    ) {
        let wrong: Vec<_> = by_kernel.iter().filter(|(_, found)| *found != expected).collect();
        for (kernel, found) in &wrong {
            self.blame(kernel.adapter);
            if found.len() != expected.len() {
                self.note(None, || format!("{} gave {} results for {}", kernel.name, found.len(), expected.len()));
            }
        }
        for (index, expected) in expected.iter().enumerate().take_while(|_| !wrong.is_empty()) {
            let mut results = wrong.iter().filter_map(|(kernel, found)| Some((kernel, found.get(index)?)));
            if let Some((kernel, found)) = results.find(|(_, found)| *found != expected) {
                self.note(Some(index), || describe(index, &kernel.name, found));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Disagreements, Suspect};

    #[test]
    fn a_list_that_ends_early_disagrees() {
        let mut findings = Disagreements::default();
        findings.compare_lists(
            &[(&Suspect { name: "the GPU".into(), adapter: Some(3) }, &[1, 2])],
            &[1, 2, 3],
            |_, _, _| unreachable!(),
        );
        assert_eq!(findings.examples, [(None, "the GPU gave 2 results for 3".into())]);
        assert_eq!(findings.wrong_adapters, [(3, 0)].into());
    }
}
