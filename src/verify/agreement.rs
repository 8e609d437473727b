//! Where somebody's evaluator differs from the reference.

use std::sync::LazyLock;

use serde_json::json;
use tictally_formats::report::Report;
use tictally_rules::game::{ALL_CELLS, Board, LINES, Outcome, Record, Rules, cells_of, reference};

/// How many disagreements are shown.
const SHOWN: usize = 10;
/// The five outcomes, and any other code.
const KINDS: usize = Outcome::ALL.len() + 1;

/// What a [`CrossCheck`](super::CrossCheck) found. It serialises as `tictally verify --json` prints it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Agreement {
    /// The boards that were compared.
    pub boards: u64,
    /// Those on which the two differ.
    pub disagreements: u64,
    /// The first ten of those.
    pub first: Vec<Disagreement>,
    /// The adapter that ran a shader, and how any input was read.
    pub report: Report,
    /// By our outcome, and then by theirs.
    pairs: [[u64; KINDS]; Outcome::ALL.len()],
}

/// A board on which an evaluator is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// Its file and its line or row, as in `games.txt:12`, unless it is of the self-test.
    pub place: Option<String>,
    /// The board.
    pub board: Board,
    /// The evaluator's code, which may be that of no outcome.
    pub theirs: u32,
    /// The reference's verdict.
    pub ours: Outcome,
    /// The line or the reason that decides it, in words.
    pub why: String,
    /// Its index among the records that it was compared with.
    pub(super) index: usize,
}

impl Disagreement {
    /// The outcome that the evaluator gave, unless its code is above 4.
    pub fn their_outcome(&self) -> Option<Outcome> {
        Outcome::ALL.get(self.theirs as usize).copied()
    }
}

impl Agreement {
    /// Each pair of outcomes that differ, ours and then theirs, with its count. A code above 4 is no outcome.
    pub fn by_outcome(&self) -> Vec<(Outcome, Option<Outcome>, u64)> {
        let mut found = Vec::new();
        for (&ours, counts) in Outcome::ALL.iter().zip(&self.pairs) {
            for (theirs, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                found.push((ours, Outcome::ALL.get(theirs).copied(), count));
            }
        }
        found
    }

    /// Compares `theirs` with `ours`, the [`expected`] verdicts on some records, which `record` gives by their index.
    pub(super) fn of<'r>(
        ours: &[Outcome],
        theirs: impl Iterator<Item = u32>,
        rules: Rules,
        record: impl Fn(usize) -> Record<'r>,
    ) -> Self {
        let mut found = Self::on(ours.len());
        for (index, (&ours, theirs)) in ours.iter().zip(theirs).enumerate() {
            if theirs == ours as u32 {
                continue;
            }
            found.disagreements += 1;
            found.pairs[ours as usize][(theirs as usize).min(KINDS - 1)] += 1;
            if found.first.len() < SHOWN {
                let record = record(index);
                found.first.push(Disagreement {
                    place: None,
                    board: record.board,
                    theirs,
                    ours,
                    why: why(record, ours, rules),
                    index,
                });
            }
        }
        found
    }

    /// On so many `boards`, with no disagreement.
    pub(super) fn on(boards: usize) -> Self {
        Self { boards: boards as u64, ..Self::default() }
    }

    pub(super) fn add(&mut self, later: Self) {
        self.boards += later.boards;
        self.disagreements += later.disagreements;
        self.first.extend(later.first.into_iter().take(SHOWN - self.first.len()));
        for (own, later) in self.pairs.as_flattened_mut().iter_mut().zip(later.pairs.as_flattened()) {
            *own += later;
        }
    }

    pub(super) fn has_room(&self) -> bool {
        self.first.len() < SHOWN
    }
}

/// The reference's verdict on each of `boards`. It is slow, so it is asked once about each pair of masks.
pub(super) fn expected(boards: &[Board], rules: Rules) -> Vec<Outcome> {
    fn table(rules: Rules) -> Vec<Outcome> {
        (0..Board::KEYS).map(|key| reference::judge(Board::from_key(key), rules)).collect()
    }
    static TABLES: [LazyLock<Vec<Outcome>>; 3] = [
        LazyLock::new(|| table(Rules::Lines)),
        LazyLock::new(|| table(Rules::XFirst)),
        LazyLock::new(|| table(Rules::AnyFirst)),
    ];
    let table = &TABLES[rules as usize][..Board::KEYS];
    let verdict = |&board: &Board| match (board.x | board.o) & !ALL_CELLS {
        0 => table[board.key() % Board::KEYS],
        _ => reference::judge(board, rules),
    };
    boards.iter().map(verdict).collect()
}

fn why(record: Record, ours: Outcome, rules: Rules) -> String {
    let line = |player: &str, mask: u16| {
        let line = LINES.into_iter().find(|line| mask & line == *line).unwrap_or(0);
        format!(
            "{player} holds the cells {}",
            cells_of(line).map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
        )
    };
    match ours {
        Outcome::X => line("X", record.board.x),
        Outcome::O => line("O", record.board.o),
        Outcome::Draw => "the board is full, and nobody has a line".into(),
        Outcome::Pending => "a cell is open, and nobody has a line".into(),
        Outcome::Invalid => record.why_invalid(rules).map_or("it is impossible", |why| why.reason.describe()).into(),
    }
}

impl serde::Serialize for Agreement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let disagreement = |found: &Disagreement| {
            let Disagreement { place, board, theirs, ours, why, .. } = found;
            let theirs = found.their_outcome().map_or(json!(theirs), |outcome| json!(outcome));
            json!({"place": place, "board": board.to_string(), "masks": [board.x, board.o], "theirs": theirs, "ours": ours, "why": why})
        };
        let pair = |(ours, theirs, count): (Outcome, Option<Outcome>, u64)| json!({"ours": ours, "theirs": theirs.map_or("other", Outcome::name), "count": count});
        let object = json!({
            "agree": self.disagreements == 0,
            "boards": self.boards,
            "skipped": self.report.skipped,
            "disagreements": self.disagreements,
            "first": self.first.iter().map(disagreement).collect::<Vec<_>>(),
            "by_outcome": self.by_outcome().into_iter().map(pair).collect::<Vec<_>>(),
            "adapters": self.report.gpus,
        });
        object.serialize(serializer)
    }
}
