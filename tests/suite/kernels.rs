//! Every kernel against the reference and the published counts.

use tictally::testing::GpuTuning;
use tictally::verify::Verifier;
use tictally::{Board, Outcome, Reader, Rules, Set, Tally};

use crate::support::{TILE, Whole, adapters, cpu, engines, expected, lopsided, on_gpu};

#[test]
fn all_boards_have_the_known_counts_on_every_back_end() {
    let boards: Vec<_> = Set::Boards.boards().collect();
    let known = [
        (Rules::Lines, [4123, 4123, 32, 11_093, 312]),
        (Rules::AnyFirst, [942, 942, 32, 6617, 11_150]),
        (Rules::XFirst, [626, 316, 16, 4520, 14_205]),
    ];
    for (rules, counts) in known {
        assert_eq!(expected(&boards, rules).1, Tally::from(counts), "the reference, {rules}");
        for (name, engine) in engines() {
            assert_eq!(engine.count(&boards, rules).unwrap().tally, Tally::from(counts), "{name}, {rules}");
        }
    }
}

#[test]
fn every_mask_pair_and_stray_bit_gets_the_reference_verdict() {
    let pairs = (0..512).flat_map(|x| (0..512).map(move |o| Board::new(x, o)));
    let strays = lopsided(3000).into_iter().zip((9..16).cycle()).flat_map(|(Board { x, o }, bit)| {
        [Board::new(x | 1 << bit, o), Board::new(x, o | 1 << bit), Board::new(!x, !o)]
    });
    let boards: Vec<_> = pairs.chain(strays).collect();
    for &rules in Rules::ALL {
        let (outcomes, tally) = expected(&boards, rules);
        assert!(boards.iter().zip(&outcomes).all(|(board, &outcome)| board.outcome(rules) == outcome));
        for (name, engine) in engines() {
            assert!(engine.evaluate(&boards, rules).unwrap().outcomes == outcomes, "{name}, {rules}");
            assert_eq!(engine.count(&boards, rules).unwrap().tally, tally, "{name}, {rules}");
        }
    }
}

#[test]
fn lengths_on_either_side_of_every_boundary_are_judged_whole() {
    const CHUNK: usize = 2 * TILE;
    // Vectors, a workgroup, a tile, full byte counters, a chunk, and a whole ring of chunks.
    let boundaries = [1, 4, 16, 32, 64, 256, TILE, 255 * 16, 255 * 32, 255 * 64, CHUNK, 3 * CHUNK, 4 * CHUNK];
    let boards = lopsided(4 * CHUNK + 1);
    let mut engines = engines();
    for device in adapters() {
        for maps_directly in [Some(false), Some(true)] {
            let tuning = GpuTuning { chunk_boards: Some(CHUNK), maps_directly, ..GpuTuning::default() };
            engines.push((format!("{device}, {tuning:?}"), on_gpu(&device, tuning)));
        }
    }
    for length in boundaries.into_iter().flat_map(|it| [it - 1, it, it + 1]) {
        let (boards, rules) = (&boards[..length], Rules::ALL[length % 3]);
        let (outcomes, tally) = expected(boards, rules);
        for (name, engine) in &engines {
            assert_eq!(engine.count(boards, rules).unwrap().tally, tally, "{name} at {length}");
            assert!(engine.evaluate(boards, rules).unwrap().outcomes == outcomes, "{name} at {length}");
        }
        for device in adapters() {
            // This also runs the simple kernel.
            let engine = on_gpu(&device, GpuTuning { chunk_boards: Some(CHUNK), ..GpuTuning::default() });
            let mut verifier = Verifier::new(&engine, rules).unwrap();
            verifier.add(Reader::open(boards).unwrap()).unwrap();
            let verification = verifier.finish();
            assert_eq!((verification.boards, verification.disagreements), (length as u64, 0), "{device}");
        }
    }
}

#[test]
fn byte_counters_do_not_overflow_on_one_outcome() {
    let boards = vec![Board::new(0o007, 0); 100_000];
    for (name, engine) in engines() {
        assert_eq!(engine.count(&boards, Rules::Lines).unwrap().tally.x, 100_000, "{name}");
    }
}

#[test]
fn an_uploaded_corpus_is_judged_many_times() {
    for device in adapters() {
        let engine = on_gpu(&device, GpuTuning { chunk_boards: Some(2 * TILE), ..GpuTuning::default() });
        for boards in [0, 1, 5 * TILE + 7].map(lopsided) {
            let mut resident = engine.upload(&boards).unwrap();
            for &rules in Rules::ALL {
                assert!(
                    (resident.evaluate(rules).unwrap(), resident.count(rules).unwrap()) == expected(&boards, rules)
                );
            }
        }
    }
}

#[test]
fn a_report_names_what_ran() {
    let report = cpu().count(&lopsided(10), Rules::Lines).unwrap();
    assert_eq!((report.ran_on.name(), report.gpus), ("cpu", vec![]));
    for device in adapters() {
        let report = on_gpu(&device, GpuTuning::default()).count(&lopsided(10), Rules::Lines).unwrap();
        assert_eq!((report.ran_on.name(), report.gpus), ("gpu", vec![device]));
    }
}

#[test]
fn the_solver_gives_the_known_values() {
    let value = |board: Board| board.solve().map_or(board.outcome(Rules::XFirst), |solution| solution.value);
    assert_eq!(Set::Positions.boards().map(value).collect::<Tally>(), Tally::from([2936, 1474, 1068, 0, 0]));
    let after_corner = Board::new(1, 0).solve().unwrap();
    assert_eq!((after_corner.value, after_corner.best), (Outcome::Draw, 1 << 4));
}

#[test]
fn the_async_methods_give_what_the_blocking_ones_do() {
    let (boards, play) = (lopsided(600_000), tictally::Play::new(100_000));
    for device in adapters() {
        pollster::block_on(async {
            let mut gpu = on_gpu(&device, GpuTuning { chunk_boards: Some(50 * TILE), ..GpuTuning::default() })
                .open_gpu()
                .await
                .unwrap();
            // A short batch after a long one must not count what that left behind.
            for boards in [&boards[..], &boards[..5], &[]] {
                assert_eq!(
                    gpu.count(boards, Rules::XFirst).await.unwrap(),
                    expected(boards, Rules::XFirst).1,
                    "{device}"
                );
            }
            assert_eq!(gpu.simulate(&play).await.unwrap(), cpu().simulate(&play).unwrap().tally);
        });
    }
}

#[cfg(target_arch = "aarch64")]
#[test]
fn on_arm_these_tests_cover_neon() {
    assert_eq!(tictally::SimdLevel::available().last().unwrap().name(), "neon");
}
