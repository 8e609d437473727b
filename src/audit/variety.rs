//! How many different records a corpus has, and how many of them another corpus has too.

use serde::Serialize;
use tictally_rules::game::{Board, Move, Outcome, Player, RecordKey, Rules, symmetry};

use super::census::{Census, Entry};

/// How many records differ. The figures for games are null unless every record is a move list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Variety {
    /// The different boards.
    pub distinct_boards: u64,
    /// The same, where turned and flipped ones are alike.
    pub distinct_boards_up_to_symmetry: u64,
    /// The different move lists.
    pub distinct_games: Option<u64>,
    /// The same, where turned and flipped ones are alike.
    pub distinct_games_up_to_symmetry: Option<u64>,
    /// The share of records that repeat an earlier one.
    pub repeat_share: f64,
    /// Of the 5,478 positions, those that a record shows or passes through.
    pub positions_covered: u64,
    /// Of the 958 endgames.
    pub endgames_covered: u64,
    /// Of the 255,168 whole games.
    pub games_covered: Option<u64>,
}

/// What another corpus has too. All of it is null if there is no other corpus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The records that the other corpus has too.
    pub overlap: Option<u64>,
    /// The same, where turned and flipped ones are alike.
    pub overlap_up_to_symmetry: Option<u64>,
    /// `games` or `boards`.
    pub overlap_compares: Option<&'static str>,
}

/// A set of boards and games.
struct KeySet(Vec<bool>);

impl KeySet {
    fn new() -> Self {
        Self(vec![false; RecordKey::COUNT])
    }

    /// Adds `key` if there is one, and returns 1 if it is new.
    fn add(&mut self, key: Option<RecordKey>) -> u64 {
        key.map_or(0, |key| u64::from(!std::mem::replace(&mut self.0[key.index()], true)))
    }

    fn has(&self, key: Option<RecordKey>) -> bool {
        key.is_some_and(|key| self.0[key.index()])
    }
}

/// Finds the key of a record and that of its symmetry class.
struct Classifier {
    /// The class of each board met so far, since many games end on one board.
    board_classes: Vec<Option<Board>>,
    moves: Vec<Move>,
}

impl Classifier {
    fn new() -> Self {
        Self { board_classes: vec![None; Board::KEYS], moves: Vec::new() }
    }

    fn keys(&mut self, entry: &Entry, as_game: bool) -> [Option<RecordKey>; 2] {
        let board = entry.board;
        match entry.moves.filter(|_| as_game) {
            Some(moves) => {
                self.moves.clear();
                self.moves.extend(symmetry::least_moves(moves));
                [moves, &self.moves].map(|moves| RecordKey::of(board, Some(moves)))
            }
            None if as_game || !board.is_drawable() => [None; 2],
            None => {
                let class = *self.board_classes[board.key()].get_or_insert_with(|| board.canonical());
                [board, class].map(|board| RecordKey::of(board, None))
            }
        }
    }
}

/// The records and the classes of another corpus, and how many of this one's are among them.
struct Train {
    sets: [KeySet; 2],
    overlaps: [u64; 2],
    compares_games: bool,
}

pub(super) struct VarietyCounter {
    has_moves: bool,
    classifier: Classifier,
    /// The records and the classes met so far, and how many there are of each among boards and games.
    sets: [KeySet; 2],
    distinct: [[u64; 2]; 2],
    records: u64,
    positions: Vec<bool>,
    whole_games: u64,
    train: Option<Train>,
}

impl VarietyCounter {
    pub fn new(train: Option<&Census>, has_moves: bool) -> Self {
        let mut classifier = Classifier::new();
        let train = train.map(|census| {
            let mut sets = [KeySet::new(), KeySet::new()];
            let compares_games = has_moves && census.has_moves();
            census.for_each(|entry| {
                for (set, key) in sets.iter_mut().zip(classifier.keys(entry, compares_games)) {
                    _ = set.add(key);
                }
            });
            Train { sets, overlaps: [0; 2], compares_games }
        });
        let sets = [KeySet::new(), KeySet::new()];
        let positions = vec![false; Board::KEYS];
        Self { has_moves, classifier, sets, distinct: [[0; 2]; 2], records: 0, positions, whole_games: 0, train }
    }

    pub fn add(&mut self, entry: &Entry) {
        let keys = [false, true].map(|as_game| self.classifier.keys(entry, as_game));
        for (kind, view) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.distinct[kind][view] += self.sets[view].add(keys[kind][view]);
        }
        self.records += keys[usize::from(self.has_moves)][0].map_or(0, |_| entry.count);
        if let Some(train) = &mut self.train {
            for (view, key) in keys[usize::from(train.compares_games)].into_iter().enumerate() {
                train.overlaps[view] += if train.sets[view].has(key) { entry.count } else { 0 };
            }
        }

        let outcome = entry.board.outcome(Rules::XFirst);
        if outcome != Outcome::Invalid {
            let moves = entry.moves.filter(|moves| moves.first().is_some_and(|first| first.player() == Player::X));
            self.whole_games += u64::from(moves.is_some() && outcome != Outcome::Pending);
            Entry { moves, ..*entry }.mark_positions(&mut self.positions);
        }
    }

    pub fn finish(self) -> (Variety, Overlap) {
        let [boards, games] = self.distinct;
        let covered = || (0..Board::KEYS).filter(|&key| self.positions[key]).map(Board::from_key);
        let variety = Variety {
            distinct_boards: boards[0],
            distinct_boards_up_to_symmetry: boards[1],
            distinct_games: self.has_moves.then_some(games[0]),
            distinct_games_up_to_symmetry: self.has_moves.then_some(games[1]),
            repeat_share: (self.records - self.distinct[usize::from(self.has_moves)][0]) as f64
                / self.records.max(1) as f64,
            positions_covered: covered().count() as u64,
            endgames_covered: covered().filter(|board| board.is_over()).count() as u64,
            games_covered: self.has_moves.then_some(self.whole_games),
        };
        let train = self.train.as_ref();
        let overlap = Overlap {
            overlap: train.map(|train| train.overlaps[0]),
            overlap_up_to_symmetry: train.map(|train| train.overlaps[1]),
            overlap_compares: train.map(|train| if train.compares_games { "games" } else { "boards" }),
        };
        (variety, overlap)
    }
}
