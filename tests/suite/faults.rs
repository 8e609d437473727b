//! A GPU that is wrong, or dies, must never give a wrong count.

use std::time::Duration;

use tictally::unstable::{Bench, BenchPlan, GpuTuning, Reader, Row, Tuning, Verification};
use tictally::{Backend, Device, Engine, Error, Evaluation, Input, Play, Rules};

use crate::support::{TILE, adapters, cpu, expected, lopsided, on_gpu};

fn patched(device: &Device, from: &'static str, to: &'static str) -> Engine {
    on_gpu(device, GpuTuning { patch: Some((from, to)), ..GpuTuning::default() })
}

/// Many small chunks, with a GPU that joins at once.
fn in_small_steps(device: &Device, backend: Backend, gpu: GpuTuning) -> Engine {
    let gpu = GpuTuning { chunk_boards: Some(TILE), ..gpu };
    let tuning = Tuning { gpu, chunk_bytes: Some(6000), gpu_delay: Some(Duration::ZERO), ..Tuning::default() };
    Engine::new().backend(backend).device(device.index).threads(3).tuning(tuning)
}

#[test]
fn verify_names_the_first_board_that_a_wrong_shader_misjudges() {
    for device in adapters() {
        let engine = patched(&device, "| rows | diagonals", "| rows");
        let reader = || Reader::open(Input::text("XXXOO....\nXO..XO..X\n"));
        let verification = Verification::of_inputs(&engine, Rules::Lines, |read| read(reader()?)).unwrap();
        assert_eq!(verification.disagreements, 2, "the board and the tuned tally");
        assert!(verification.examples[0].starts_with("text:2: XO..XO..X"), "{:?}", verification.examples);
    }
}

#[test]
fn the_self_test_catches_faults_that_keep_the_sums_right() {
    let Some(device) = adapters().into_iter().next() else { return };
    let patches = [
        (
            "return X_WINS;\n    }\n    if o_line {\n        return O_WINS;",
            "return O_WINS;\n    }\n    if o_line {\n        return X_WINS;",
            "simple tally",
        ),
        (
            "counts = count(counts, judge(a, b, c, d));",
            "let v = judge(a, b, c, d); counts = count(counts, Verdicts(v.valid.yxzw, v.invalid));",
            "GPU's tally",
        ),
        (
            "count(counts, judge(a, b, c, d));",
            "count(counts, judge(a, b, c, select(d, a, i >= 4096u * TILE)));",
            "long tally",
        ),
        ("u32(low < i)", "0u", "game 4294967296"),
    ];
    for (from, to, culprit) in patches {
        let engine = patched(&device, from, to).simd(*tictally::SimdLevel::available().last().unwrap());
        let verification = Verification::of_machine(&engine, &[Rules::Lines], false).unwrap();
        assert!(verification.examples.first().is_some_and(|it| it.contains(culprit)), "{:?}", verification.examples);
    }
}

#[test]
fn a_short_count_is_an_error_under_gpu_and_is_redone_under_auto() {
    let boards = lopsided(100_000);
    let patch = Some(("i < job.count / 4u", "i < job.count / 4u && local_index != 7u"));
    for device in adapters() {
        let engine = |backend| in_small_steps(&device, backend, GpuTuning { patch, ..GpuTuning::default() });
        let error = engine(Backend::Gpu).count(&boards, Rules::Lines).unwrap_err();
        assert!(matches!(&error, Error::Gpu(text) if text.contains("do not fit")), "{error}");
        let report = engine(Backend::Auto).count(&boards, Rules::Lines).unwrap();
        assert_eq!((report.tally, report.warnings.len()), (expected(&boards, Rules::Lines).1, 1));
    }
}

#[test]
fn verdicts_that_differ_from_their_own_tally_are_refused() {
    for device in adapters() {
        let error = patched(&device, "* DRAW", "* PENDING").evaluate(&lopsided(20_000), Rules::Lines).unwrap_err();
        assert!(error.to_string().contains("does not match"), "{error}");
    }
}

#[test]
fn a_lost_device_is_an_error_under_gpu_and_a_warning_under_auto() {
    let boards = lopsided(300_000);
    let (outcomes, tally) = expected(&boards, Rules::Lines);
    let play = Play::new(20_000_000);
    let simulated = cpu().simulate(&play).unwrap().tally;
    for (device, at) in adapters().iter().flat_map(|device| [0, 2].map(|at| (device, at))) {
        let engine =
            |backend| in_small_steps(device, backend, GpuTuning { lose_device_at: Some(at), ..GpuTuning::default() });
        assert!(matches!(engine(Backend::Gpu).count(&boards, Rules::Lines), Err(Error::Gpu(_))));
        assert!(matches!(engine(Backend::Gpu).evaluate(&boards, Rules::Lines), Err(Error::Gpu(_))));
        assert!(matches!(engine(Backend::Gpu).simulate(&play), Err(Error::Gpu(_))));

        // A stream, which cannot be read again.
        let file = crate::support::npy("<u2", "(300000, 2)", bytemuck::cast_slice(&boards));
        let report = engine(Backend::Auto).count(Input::reader("pipe", &file[..]), Rules::Lines).unwrap();
        assert_eq!((report.tally, report.warnings.len()), (tally, 1), "{device}, lost at {at}");
        let Evaluation { outcomes: found, report, .. } =
            engine(Backend::Auto).threads(1).evaluate(&boards, Rules::Lines).unwrap();
        assert!(found == outcomes && report.warnings.len() == 1, "{device}, lost at {at}");
        let report = engine(Backend::Auto).threads(1).simulate(&play).unwrap();
        assert_eq!((report.tally, report.warnings.len()), (simulated, 1), "{device}, lost at {at}");
    }
}

#[test]
fn auto_starts_on_the_cpu_and_adds_the_gpu_to_a_long_job() {
    let boards = lopsided(300_000);
    assert_eq!(Engine::new().count(&boards[..10], Rules::Lines).unwrap().backend, "cpu");
    if adapters().iter().any(|it| it.api != "gl") {
        let tuning = Tuning { chunk_bytes: Some(6000), gpu_delay: Some(Duration::ZERO), ..Tuning::default() };
        let report = Engine::new().threads(1).tuning(tuning).count(&boards, Rules::Lines).unwrap();
        assert_eq!((report.backend, report.tally), ("gpu+cpu", expected(&boards, Rules::Lines).1));
    }
}

#[test]
fn bench_withholds_a_wrong_speed_and_measures_the_rest() {
    let Some(device) = adapters().into_iter().next() else { return };
    // The first keeps the sum, and the second loses boards once there is more than a tile of them.
    let patches = [
        ("vec4(x_line, o_line, no_line", "vec4(o_line, x_line, no_line"),
        ("i < job.count / 4u", "i < min(job.count / 4u, TILE)"),
    ];
    let rows = vec![Row::GpuEndToEnd, Row::CpuTally];
    let plan = BenchPlan { rows, largest: Some(2 * TILE - 1), ..BenchPlan::default() };
    for (from, to) in patches {
        let bench = Bench::run(&patched(&device, from, to), &plan, |_, _| ()).unwrap();
        let speeds: Vec<_> = bench.results.iter().map(|it| (it.name, it.boards_per_second.is_some())).collect();
        assert_eq!(speeds, [(Row::GpuEndToEnd, false), (Row::CpuTally, true)]);
        assert!(!bench.is_correct() && bench.adapters[0].beats_cpu_uploaded_from.is_none());
    }
}

#[test]
fn a_cancelled_job_stops() {
    let engine = cpu();
    engine.progress().cancel();
    assert!(matches!(engine.simulate(&Play::new(u64::MAX)), Err(Error::Cancelled)));
}
