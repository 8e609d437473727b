//! The stream of games, and its statistics.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use tictally::Policy::{Mixed, Perfect, Random, Table};
use tictally::{Game, Outcome, Play, PolicyTable, Rules, Set, Tally, cells_of};

use crate::support::{Whole, cpu, engines};

fn digits(games: &[Game]) -> String {
    let spell = |game: &Game| game.moves().iter().map(u8::to_string).collect::<String>();
    games.iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// A weight of 0 to 6 for each cell, and 1 more for each best move.
static TABLE: LazyLock<PolicyTable> = LazyLock::new(|| {
    let mut table = PolicyTable::new();
    for (board, solution) in Set::Positions.boards().filter_map(|board| Some((board, board.solve()?))) {
        let weight = |cell: usize| f64::from((board.x + 3 * board.o + cell as u16) % 7 + (solution.best >> cell & 1));
        table.add(board, std::array::from_fn(weight)).unwrap();
    }
    table
});

fn every_kind_of_play(games: u64) -> Vec<Play<'static>> {
    let policies = [Random, Perfect, Mixed(0.6), Table(&TABLE)];
    let pairs = policies.into_iter().flat_map(|x| policies.map(|o| Play::new(games).seed(5).x_policy(x).o_policy(o)));
    pairs.flat_map(|play| [play, play.unfinished(0.3)]).collect()
}

/// These games are promised for good. They were worked out apart from this crate, from `docs/reference.md`.
#[test]
fn the_stream_is_pinned() {
    let pinned = [
        (Play::new(5), "164320 078312654 173268504 2365180 502178463"),
        (Play::new(5).seed(u64::MAX).start(u64::MAX - 4), "03615427 720586134 3402786 07468 713564208"),
        (Play::new(5).seed(1).start((1 << 32) - 2).x_policy(Perfect), "763541820 02316 160243587 5146078 45682"),
        (Play::new(5).seed(2).x_policy(Mixed(0.3)).o_policy(Mixed(0.8)), "146078 372401 82430 2438071 74860325"),
        (Play::new(5).seed(3).o_policy(Perfect).unfinished(0.5), "240176853 308261 58270136 17604 124780536"),
        (
            Play::new(5).seed(4).x_policy(Table(&TABLE)).o_policy(Table(&TABLE)),
            "6874350 8175024 407623 137624580 5708324",
        ),
        (Play::new(5).seed(5).x_policy(Mixed(0.5)).o_policy(Table(&TABLE)), "02618754 64350 26051 52473 0457182"),
    ];
    for (name, engine) in engines() {
        for (play, games) in pinned {
            assert_eq!(digits(&engine.generate(&play).unwrap().games), games, "{name}");
        }
    }
}

#[test]
fn every_back_end_makes_the_same_games_across_game_two_to_the_32() {
    let engines = engines();
    for play in every_kind_of_play(3001).into_iter().map(|play| play.start((1 << 32) - 1234)) {
        let games = cpu().generate(&play).unwrap().games;
        let tally: Tally = games.iter().map(|game| game.board().outcome(Rules::XFirst)).collect();
        assert_eq!((games.len(), tally.invalid), (3001, 0));
        for (name, engine) in &engines {
            assert!(engine.generate(&play).unwrap().games == games, "{name}, {play:?}");
            assert_eq!(engine.simulate(&play).unwrap().tally, tally, "{name}, {play:?}");
        }
    }
}

#[test]
fn shards_join_to_the_whole_at_any_thread_count() {
    let play = |start, games| Play::new(games).start(start).seed(9).x_policy(Mixed(0.5)).unfinished(0.1);
    let whole = cpu().threads(1).generate(&play(0, 50_000)).unwrap().games;
    let shards = [(0, 1), (1, 8191), (8192, 0), (8192, 41_808)]
        .map(|(start, games)| cpu().threads(5).generate(&play(start, games)).unwrap().games);
    assert!(shards.concat() == whole);
}

#[test]
fn the_exact_probabilities_are_the_known_ones() {
    let known = [
        (Random, Random, [737.0 / 1260.0, 121.0 / 420.0, 8.0 / 63.0], 1e-12),
        (Perfect, Random, [0.967_811, 0.0, 0.032_189], 1e-6),
        (Random, Perfect, [0.0, 0.777_484, 0.222_516], 1e-6),
        (Perfect, Perfect, [0.0, 0.0, 1.0], 0.0),
    ];
    for (x, o, known, tolerance) in known {
        let exact = Play::new(1).x_policy(x).o_policy(o).probabilities().unwrap();
        assert!(
            known.iter().zip(exact).all(|(known, exact)| (known - exact).abs() <= tolerance),
            "{x} and {o}: {exact:?}"
        );
    }
}

#[test]
fn simulations_agree_with_their_own_probabilities_and_no_others() {
    for play in every_kind_of_play(200_000) {
        let tally = cpu().simulate(&play).unwrap().tally;
        assert!(tally.agrees_with(play.probabilities().unwrap()), "{play:?}");
        assert!(!tally.agrees_with(play.unfinished(0.29).probabilities().unwrap()), "{play:?}");
    }
}

#[test]
fn random_play_passes_a_chi_square_test_over_all_games() {
    // The rarest game is expected 11 times.
    const GAMES: u64 = 4_000_000;
    let mut seen: HashMap<Game, f64> = Game::all().into_iter().map(|game| (game, 0.0)).collect();
    cpu()
        .generate(&Play::new(GAMES).seed(2026))
        .unwrap()
        .games
        .iter()
        .for_each(|game| *seen.get_mut(game).unwrap() += 1.0);
    let term = |(game, seen): (&Game, &f64)| {
        let expected = (0..game.moves().len()).fold(GAMES as f64, |expected, turn| expected / (9 - turn) as f64);
        (seen - expected).powi(2) / expected
    };
    let (statistic, freedom) = (seen.iter().map(term).sum::<f64>(), 255_167.0);
    assert!((statistic - freedom).abs() < 4.0 * f64::sqrt(2.0 * freedom), "chi-square is {statistic}");
}

#[test]
fn perfect_play_draws_and_reaches_every_flawless_game() {
    let games = cpu().generate(&Play::new(400_000).x_policy(Perfect).o_policy(Perfect)).unwrap().games;
    assert!(games.iter().all(|game| game.board().outcome(Rules::XFirst) == Outcome::Draw));
    assert_eq!(games.iter().collect::<HashSet<_>>().len(), 3584);
}

#[test]
fn a_cut_game_is_a_pending_start_of_the_whole_one() {
    let (whole, cut) = (
        cpu().generate(&Play::new(2000)).unwrap().games,
        cpu().generate(&Play::new(2000).unfinished(1.0)).unwrap().games,
    );
    for (whole, cut) in whole.iter().zip(&cut) {
        assert!(whole.moves().starts_with(cut.moves()) && cut.board().outcome(Rules::XFirst) == Outcome::Pending);
    }
    assert_eq!(cut.iter().map(|game| game.moves().len()).collect::<HashSet<_>>(), (1..=8).collect());
}

#[test]
fn the_sets_have_the_known_counts_in_order_with_no_repeat() {
    let known = [
        (Set::Boards, Rules::Lines, [4123, 4123, 32, 11_093, 312]),
        (Set::Positions, Rules::XFirst, [626, 316, 16, 4520, 0]),
        (Set::Endgames, Rules::XFirst, [626, 316, 16, 0, 0]),
    ];
    for (set, rules, counts) in known {
        assert_eq!(set.boards().map(|board| board.outcome(rules)).collect::<Tally>(), Tally::from(counts));
        assert!(set.boards().map(|board| board.to_string()).is_sorted_by(|a, b| a < b));
    }
    let games = Game::all();
    assert!(games.is_sorted_by(|a, b| a.moves() < b.moves()));
    let tally: Tally = games.iter().map(|game| game.board().outcome(Rules::XFirst)).collect();
    assert_eq!(tally, Tally::from([131_184, 77_904, 46_080, 0, 0]));
}

#[test]
fn impossible_settings_are_refused() {
    let plays = [Play::new(2).start(u64::MAX), Play::new(1).unfinished(1.5), Play::new(1).o_policy(Mixed(f64::NAN))];
    for play in plays {
        assert!(matches!(cpu().simulate(&play), Err(tictally::Error::Options(_))), "{play:?}");
    }
}

#[test]
fn a_table_of_the_best_moves_rates_as_the_perfect_player_does() {
    let mut table = PolicyTable::new();
    for (board, solution) in Set::Positions.boards().filter_map(|board| Some((board, board.solve()?))) {
        for cell in cells_of(solution.best) {
            table.add(board, std::array::from_fn(|own| f64::from(own == usize::from(cell)))).unwrap();
        }
    }
    for rating in [Table(&table), Perfect].map(|player| player.rate().unwrap()) {
        assert_eq!((rating.exploitability, rating.as_o.vs_best_response.draw, rating.worst.len()), (0.0, 1.0, 0));
        assert!(
            (rating.as_x.vs_random.win - 0.967_811).abs() < 1e-6
                && (rating.as_o.vs_random.win - 0.777_484).abs() < 1e-6
        );
    }
}
