//! Finding how games end without making them, by a walk through the graph of all positions.
//!
//! Vectors draw the random words and turn them into ranks. Only the step to the next position goes lane by lane.

use std::collections::HashMap;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use tictally_rules::game::{Board, Outcome, Player, Rules, Tally, cells_of, solver};
use tictally_rules::play::{CHOICES, COINS, CUT, Plan};

use super::planes::MAX_LANES;
use super::random_words::{Fraction, random_words};

/// The moves from a position, as one word: where the positions that they lead to start, and how many there are.
type MoveLanes = u32;
const COUNT_BITS: u32 = 4;
/// Room for every position, once for each move that leads to it. A power of two needs no bounds check.
const PLACES: usize = 1 << 15;

/// The first places are the outcomes, by their codes.
struct Graph {
    /// For each place its moves, and then for each its best moves.
    moves: Vec<MoveLanes>,
    root: [MoveLanes; 2],
}

static GRAPH: LazyLock<Graph> = LazyLock::new(|| {
    let mut places: Vec<_> = (0..4).map(|code| [code << COUNT_BITS | 1; 2]).collect();
    let root = moves_from(Board::default(), 0, &mut places, &mut HashMap::new());
    places.resize(PLACES, [0; 2]);
    Graph { moves: [0, 1].iter().flat_map(|&kind| places.iter().map(move |place| place[kind])).collect(), root }
});

/// All the moves from `board` and its best ones. The positions that they lead to are added to `places`.
fn moves_from(
    board: Board,
    turn: usize,
    places: &mut Vec<[MoveLanes; 2]>,
    known: &mut HashMap<Board, [MoveLanes; 2]>,
) -> [MoveLanes; 2] {
    let mover = Player::on_turn(turn);
    if board.is_over() {
        // A game that has ended stays at its outcome.
        return places[board.outcome(Rules::Lines) as usize];
    } else if turn == 8 {
        // The last move is forced, so it takes no step.
        return moves_from(board.with(mover, board.empty_cells().trailing_zeros() as u8), 9, places, known);
    } else if let Some(&moves) = known.get(&board) {
        return moves;
    }
    let moves = [board.empty_cells(), solver::best_moves(board, mover)].map(|cells| {
        let next: Vec<_> =
            cells_of(cells).map(|cell| moves_from(board.with(mover, cell), turn + 1, places, known)).collect();
        places.extend(&next);
        ((places.len() - next.len()) << COUNT_BITS | next.len()) as MoveLanes
    });
    known.insert(board, moves);
    moves
}

/// The vectors of games that take each turn together, so that no step waits for the one before.
const VECTORS: usize = 16;

#[inline(always)]
pub fn simulate<S: Simd>(simd: S, mut plan: Plan) -> Tally {
    let graph = &*GRAPH;
    let lanes = S::u32s::LEN;
    let zero = S::u32s::splat(simd, 0);
    let mut tally = Tally::default();
    let mut words = [[zero; 2]; VECTORS];
    let mut fractions = [Fraction::<S>::new([zero; 2]); VECTORS];
    let mut moves = [0; VECTORS * MAX_LANES / 4];
    let moves = &mut moves[..VECTORS * lanes];
    while let Some(block) = plan.take(moves.len() as u64) {
        draw(simd, plan.keys[CHOICES], block.start, &mut words);
        for (fraction, &words) in fractions.iter_mut().zip(&words) {
            *fraction = Fraction::new(words);
        }
        // Every opening draws, so all of them are best moves.
        moves.fill(graph.root[0]);
        for turn in 0..8 {
            // The coins are those of the next turn, whose moves this one looks up.
            let next = turn + 1;
            let threshold = plan.perfect[(turn + 1) % 2];
            if plan.tosses_coins() && (turn == 0 || next % 2 == 0) && next < 8 {
                draw(simd, plan.keys[COINS + next / 2], block.start, &mut words);
            }
            for ((moves, fraction), coins) in moves.chunks_exact_mut(lanes).zip(&mut fractions).zip(&words) {
                let packed = S::u32s::from_slice(simd, moves);
                let place = (packed >> COUNT_BITS) + fraction.take(packed & ((1 << COUNT_BITS) - 1));
                (coins[next % 2] >> 1).simd_lt(threshold).select(place + PLACES as u32, place).store_slice(moves);
            }
            look_up(&graph.moves, moves);
        }
        if plan.unfinished != 0 {
            // Wherever a game is cut, it is pending.
            draw(simd, plan.keys[CUT], block.start, &mut words);
            let pending = S::u32s::splat(simd, graph.moves[Outcome::Pending as usize]);
            for (ends, [coins, _]) in moves.chunks_exact_mut(lanes).zip(words) {
                (coins >> 1)
                    .simd_lt(plan.unfinished)
                    .select(pending, S::u32s::from_slice(simd, ends))
                    .store_slice(ends);
            }
        }
        for (&outcome, &end) in Outcome::ALL[..4].iter().zip(&graph.moves) {
            tally[outcome] +=
                u64::from(moves[..block.games as usize].iter().map(|&moves| u32::from(moves == end)).sum::<u32>());
        }
    }
    tally
}

/// Fills `words` with what `key` gives for the games from number `first` on.
#[inline(always)]
fn draw<S: Simd>(simd: S, key: [u32; 2], first: u64, words: &mut [[S::u32s; 2]; VECTORS]) {
    for (group, words) in words.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        *words = random_words(simd, key, first.wrapping_add((group * 8 * S::u32s::LEN) as u64));
    }
}

/// Replaces each place with its moves. Compiled apart, it stays plain loads, which beat a vector gather.
#[inline(never)]
fn look_up(table: &[MoveLanes], places: &mut [u32]) {
    let table = &table[..2 * PLACES];
    for place in places {
        *place = table[*place as usize % (2 * PLACES)];
    }
}
