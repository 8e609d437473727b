//! The boards and games that a machine is tested on.

use std::sync::LazyLock;

use tictally_rules::game::{ALL_CELLS, Board, Outcome, Rules};
use tictally_rules::play::threefry::{threefry, words};
use tictally_rules::play::{Play, Policy, PolicyTable, Set, Unseen, open_positions};

const WORDS_IN_A_BATCH: u64 = 1 << 21;
/// So many batches hold all 2^32 words.
pub const WORD_BATCHES: u64 = (1 << 32) / WORDS_IN_A_BATCH;

pub fn words_of_batch(batch: u64) -> Vec<Board> {
    (0..WORDS_IN_A_BATCH).map(|index| Board::from_word((batch * WORDS_IN_A_BATCH + index) as u32)).collect()
}

pub fn mask_pairs_and_stray_bits() -> Vec<Board> {
    let with_stray_bit = |board: Board| {
        (9..16)
            .flat_map(move |bit| [Board { x: board.x | 1 << bit, ..board }, Board { o: board.o | 1 << bit, ..board }])
    };
    Set::Masks.boards().chain(Set::Boards.boards().flat_map(with_stray_bit)).collect()
}

/// The same, and random words with any number of stray bits.
pub fn boards_for_a_shader() -> Vec<Board> {
    const RANDOM_WORDS: usize = 1 << 16;
    let random = (0..).map(|index| Board::from_word(threefry([0, 0], [index, 0])[0]));
    let mut boards = mask_pairs_and_stray_bits();
    boards.extend(random.filter(|board| (board.x | board.o) > ALL_CELLS).take(RANDOM_WORDS));
    boards
}

/// Shuffled boards with far more of each outcome than of the next. Among all boards X and O win
/// equally often, so a kernel that swapped their counters would pass.
pub fn lopsided_boards(seed: u64, count: usize) -> Vec<Board> {
    let mut by_outcome = vec![Vec::new(); Outcome::ALL.len()];
    for board in Set::Boards.boards() {
        by_outcome[board.outcome(Rules::XFirst) as usize].push(board);
    }
    let board = |index| {
        let [coins, pick] = threefry(words(seed), [index, 0]);
        let boards = &by_outcome[(coins % 31 + 1).ilog2() as usize];
        boards[pick as usize % boards.len()]
    };
    (0..count as u32).map(board).collect()
}

/// Every variant of the play kernel, across the game at which the counter's high word changes.
pub fn plays(seed: u64, games: u64) -> Vec<Play<'static>> {
    use Policy::{Mixed, Perfect, Random, Table};
    static TABLES: LazyLock<[PolicyTable; 2]> = LazyLock::new(|| [1, 2].map(random_table));
    let [one, other] = TABLES.each_ref().map(Table);
    let policies = [
        (Random, Random),
        (Perfect, Random),
        (Random, Perfect),
        (Mixed(0.3), Mixed(0.8)),
        (one, other),
        (one, Mixed(0.5)),
        (Random, other),
    ];
    let play = Play::new(games).seed(seed).start((1 << 32) - games / 3);
    policies
        .into_iter()
        .flat_map(move |(x, o)| [0.0, 0.25].map(|share| play.x_policy(x).o_policy(o).unfinished(share)))
        .collect()
}

/// A player with uneven weights, of which some are 0.
fn random_table(seed: u32) -> PolicyTable {
    let mut table = PolicyTable::new().unseen(Unseen::Random);
    for (index, board) in (0..).zip(open_positions()) {
        let weight = |[coin, size]: [u32; 2]| f64::from(size) * f64::from(coin % 4);
        table.add_checked(board, std::array::from_fn(|cell| weight(threefry([seed, 0], [index, cell as u32]))));
    }
    table
}
