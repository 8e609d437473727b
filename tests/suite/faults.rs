//! A GPU that is wrong, or dies, must never give a wrong count.

use tictally::bench::{Bench, BenchPlan, Row};
use tictally::testing::{GpuTuning, Tuning};
use tictally::verify::{Interval, Soak, Verification, Verifier};
use tictally::{Backend, Device, Engine, Error, Input, Play, Problem, Reader, Rules};

use crate::support::{Evaluation, TILE, Whole, adapters, cpu, expected, lopsided, on_gpu, say_skipped};

fn patched(device: &Device, from: &'static str, to: &'static str) -> Engine {
    on_gpu(device, GpuTuning { patch: Some((from, to)), ..GpuTuning::default() })
}

/// Many small chunks, with a GPU that joins at once.
fn in_small_steps(device: &Device, backend: Backend, gpu: GpuTuning) -> Engine {
    let gpu = GpuTuning { chunk_boards: Some(TILE), ..gpu };
    let tuning = Tuning { gpu, chunk_bytes: Some(6000), ..Tuning::default() };
    Engine::new().backend(backend).devices([device.index]).threads(3).tuning(tuning)
}

#[test]
fn verify_names_the_first_board_that_a_wrong_shader_misjudges() {
    for device in adapters() {
        let engine = patched(&device, "| rows | diagonals", "| rows");
        let mut verifier = Verifier::new(&engine, Rules::Lines).unwrap();
        verifier.add(Reader::open(Input::text("XXXOO....\nXO..XO..X\n")).unwrap()).unwrap();
        let verification = verifier.finish();
        assert_eq!(verification.disagreements, 2, "the board and the tally");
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
        (
            "id.y * workgroups.x * WORKGROUP_SIZE + id.x;\n    if i < job.count {",
            "id.y * workgroups.x * WORKGROUP_SIZE + id.x;\n    if i < job.count { let i = id.x;",
            "long simple tally",
        ),
        ("judge(boards[4u * i], ", "judge(boards[4u * (i - u32(i == 4096u * WORKGROUP_SIZE))], ", "long verdict"),
        ("u32(low < i)", "0u", "game 4294967296"),
        ("before.row, coin)", "before.row, ~coin)", "game 4294"),
    ];
    for (from, to, culprit) in patches {
        let engine = patched(&device, from, to).simd(*tictally::SimdLevel::available().last().unwrap());
        let verification = Verification::of_machine(&engine, &[Rules::Lines], false).expect(culprit);
        assert!(verification.examples.first().is_some_and(|it| it.contains(culprit)), "{:?}", verification.examples);
    }
}

#[test]
fn a_short_count_is_an_error_under_gpu_and_is_redone_under_auto() {
    let boards = lopsided(100_000);
    let patch = Some(("i < arrayLength(&boards)", "i < arrayLength(&boards) && local_index != 7u"));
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
        let expected = format!("{} failed: what it wrote does not match what it counted", device.name);
        assert!(matches!(&error, Error::Gpu(text) if *text == expected), "{error}");
    }
}

/// A lost device, a time-out and a lack of memory, with what the error says of each.
fn mishaps() -> Vec<(GpuTuning, &'static str)> {
    let healthy = GpuTuning::default();
    vec![
        (GpuTuning { lose_device_at: Some(0), ..healthy }, " failed: "),
        (GpuTuning { lose_device_at: Some(2), ..healthy }, " failed: "),
        (GpuTuning { time_out_at: Some(0), ..healthy }, "timed out"),
        (GpuTuning { out_of_memory_from: Some(4 * TILE), ..healthy }, "has no memory"),
    ]
}

#[test]
fn a_gpu_that_fails_is_an_error_under_gpu_and_a_warning_under_auto() {
    let boards = lopsided(300_000);
    let (outcomes, tally) = expected(&boards, Rules::Lines);
    let play = Play::new(20_000_000);
    let simulated = cpu().simulate(&play).unwrap().tally;
    for (device, (mishap, cause)) in
        adapters().iter().flat_map(|device| mishaps().into_iter().map(move |it| (device, it)))
    {
        let (engine, case) = (|backend| in_small_steps(device, backend, mishap), format!("{device}, {mishap:?}"));
        let errors = [
            engine(Backend::Gpu).count(&boards, Rules::Lines).unwrap_err(),
            engine(Backend::Gpu).evaluate(&boards, Rules::Lines).unwrap_err(),
            engine(Backend::Gpu).simulate(&play).unwrap_err(),
        ];
        for error in errors {
            assert!(matches!(&error, Error::Gpu(text) if text.contains(cause)), "{case}: {error}");
        }

        // A stream, which cannot be read again.
        let file = crate::support::npy("<u2", "(300000, 2)", bytemuck::cast_slice(&boards));
        let report = engine(Backend::Auto).count(Input::reader("pipe", &file[..]), Rules::Lines).unwrap();
        assert_eq!(report.tally, tally, "{case}");
        // A slot that is ready is never waited for.
        assert!(report.warnings.len() == 1 || mishap.time_out_at.is_some(), "{case}");
        let Evaluation { outcomes: found, report, .. } =
            engine(Backend::Auto).threads(1).evaluate(&boards, Rules::Lines).unwrap();
        assert!(found == outcomes && report.warnings.len() == 1, "{case}");
        let report = engine(Backend::Auto).threads(1).simulate(&play).unwrap();
        let problems: Vec<_> = report.warnings.iter().map(|warning| warning.diagnosis.problem).collect();
        assert_eq!(report.tally, simulated, "{case}");
        // The CPU may be done before the GPU gets to its third submission.
        assert!(
            problems == [Problem::GpuFailed] || (problems.is_empty() && mishap.lose_device_at == Some(2)),
            "{case}"
        );
    }
}

#[test]
fn short_memory_makes_the_staging_buffers_smaller() {
    let boards = lopsided(100_000);
    for device in adapters() {
        let engine = on_gpu(&device, GpuTuning { out_of_memory_from: Some(100_000), ..GpuTuning::default() });
        assert_eq!(engine.count(&boards, Rules::Lines).unwrap().tally, expected(&boards, Rules::Lines).1);
    }
}

#[test]
fn several_adapters_share_a_job_and_go_on_if_one_fails() {
    let devices = adapters();
    let [first, _, ..] = &devices[..] else { return say_skipped("sharing a job, for want of two adapters") };
    let boards = lopsided(300_000);
    let (outcomes, tally) = expected(&boards, Rules::Lines);
    let play = Play::new(3_000_000);
    let simulated = cpu().simulate(&play).unwrap().tally;
    let engine = |mishap| {
        let engine = in_small_steps(first, Backend::Gpu, GpuTuning { only_on: Some(first.index), ..mishap });
        engine.devices(devices.iter().map(|device| device.index))
    };
    let report = engine(GpuTuning::default()).simulate(&play).unwrap();
    assert_eq!((report.tally, report.ran_on.name(), &report.gpus), (simulated, "gpu", &devices));
    for (mishap, _) in mishaps().into_iter().chain([(GpuTuning::default(), "")]) {
        assert_eq!(engine(mishap).count(&boards, Rules::Lines).unwrap().tally, tally, "{mishap:?}");
        assert!(engine(mishap).evaluate(&boards, Rules::Lines).unwrap().outcomes == outcomes, "{mishap:?}");
        let report = engine(mishap).simulate(&play).unwrap();
        assert_eq!((report.tally, report.ran_on.name()), (simulated, "gpu"), "{mishap:?}");
        if mishap.lose_device_at == Some(0) {
            assert!(
                matches!(&report.warnings[..], [only] if only.to_string().ends_with("the other adapters redid its share"))
            );
        }
    }
}

#[test]
fn auto_adds_a_gpu_to_a_long_simulation_and_to_nothing_else() {
    let tuning = Tuning { chunk_bytes: Some(6000), is_eager_for_gpu: true, ..Tuning::default() };
    let engine = Engine::new().threads(1).tuning(tuning);
    assert_eq!(engine.count(&lopsided(300_000), Rules::Lines).unwrap().ran_on.name(), "cpu");
    assert_eq!(engine.generate(&Play::new(300_000)).unwrap().report.ran_on.name(), "cpu");
    assert_eq!(Engine::new().simulate(&Play::new(3_000_000)).unwrap().ran_on.name(), "cpu");
    if adapters().iter().any(|device| device.api != "gl") {
        // The CPU does not wait for the GPU to open, so it may be done first.
        let plays = (22..34).map(|power| Play::new(1 << power));
        let mut reports = plays.map(|play| (engine.simulate(&play).unwrap(), play));
        let (report, play) = reports.find(|(report, _)| report.ran_on.name() == "gpu+cpu").unwrap();
        assert_eq!(report.tally, cpu().simulate(&play).unwrap().tally);
    }
}

#[test]
fn a_soak_test_finds_a_fault_that_the_self_test_misses() {
    let Some(device) = adapters().into_iter().next() else { return };
    // The self-test makes no submission like this one.
    let engine = patched(
        &device,
        "game.outcome = random_outcome(number);",
        "game.outcome = select(random_outcome(number), DRAW, job.start.x == 0u && job.count == 4194304u);",
    );
    let (engine, mut intervals) = (engine.simd(*tictally::SimdLevel::available().last().unwrap()), Vec::new());
    let verification =
        Verification::soak(&engine, &[Rules::Lines], &Soak::default(), |interval| intervals.push(interval)).unwrap();
    assert!(verification.examples[0].starts_with("the GPU's simulation counts"), "{:?}", verification.examples);
    assert_eq!(verification.wrong_adapters, [(device.index, 0)].into());
    assert!(
        matches!(&intervals[..], [only] if only.disagreements == verification.disagreements && only.games_per_second > 0.0)
    );
}

fn soak_memory(engine: Engine, bytes: u64) -> tictally::Result<Verification> {
    let mut soak = Soak::default();
    soak.memory = bytes;
    Verification::soak(&engine.simd(*tictally::SimdLevel::available().last().unwrap()), &[Rules::Lines], &soak, |_| ())
}

#[test]
fn a_soak_test_counts_its_time_from_the_end_of_the_self_test() {
    let Some(device) = adapters().into_iter().next() else { return };
    let (engine, mut intervals) = (on_gpu(&device, GpuTuning::default()), Vec::new());
    let (progress, started) = (engine.progress(), std::time::Instant::now());
    // The self-test is still on once it has begun its first boards, so the load cannot start before that.
    let self_test = std::thread::spawn(move || {
        while progress.done() < 7_000_000 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        started.elapsed().as_secs_f64()
    });
    let note = |interval: Interval| intervals.push(started.elapsed().as_secs_f64() - interval.seconds);
    Verification::soak(&engine, &[Rules::Lines], &Soak::default(), note).unwrap();
    assert!(intervals[0] > self_test.join().unwrap());
}

#[test]
fn a_soak_that_is_cancelled_in_its_self_test_keeps_what_it_found() {
    let Some(device) = adapters().into_iter().next() else { return };
    let (engine, mut soak) = (patched(&device, "| rows | diagonals", "| rows").threads(1), Soak::default());
    let progress = engine.progress();
    soak.exhaustive = true;
    std::thread::spawn(move || {
        while progress.done() < 7_000_000 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        progress.cancel();
    });
    let verification = Verification::soak(&engine, &[Rules::Lines], &soak, |_| unreachable!()).unwrap();
    assert!(verification.interrupted && verification.disagreements > 0 && verification.report.gpus == [device]);
}

#[test]
fn a_soak_test_finds_a_stuck_bit_in_each_buffer_and_says_where() {
    // Bit 31 of the third word of one vector is stuck at 1, so only one of the two patterns can show it.
    let patch = Some(("words[i] = pattern(i);", "words[i] = pattern(i) | vec4(0u, 0u, u32(i == 1000u) << 31u, 0u);"));
    for device in adapters() {
        let engine = on_gpu(&device, GpuTuning { patch, chunk_boards: Some(1 << 20), ..GpuTuning::default() });
        let verification = soak_memory(engine, 18 << 20).unwrap();
        let mut found: Vec<_> =
            verification.wrong_words.iter().map(|word| (word.offset, word.found ^ word.expected)).collect();
        found.sort();
        assert_eq!(verification.disagreements, found.len() as u64);
        // Timing the pieces reads them once more.
        found.dedup();
        assert_eq!(found, [0, 4, 8, 12, 16].map(|start| ((start << 20) + 16_008, 1 << 31)), "{device}");
        assert_eq!(verification.bytes_covered, 18 << 20);
        assert_eq!(verification.wrong_adapters, [(device.index, 1 << 31)].into());
        assert!(verification.examples.iter().any(|example| example.contains("memory at byte 0x3e88 holds")));
    }
}

#[test]
fn a_soak_test_counts_every_wrong_word_and_refuses_memory_that_it_cannot_have() {
    let Some(device) = adapters().into_iter().next() else { return };
    let verification =
        soak_memory(patched(&device, "words[i] = pattern(i);", "words[i] = pattern(i ^ 1u);"), 1 << 20).unwrap();
    // Three passes, after the pieces have been timed beside the room for the boards.
    assert_eq!((verification.disagreements, verification.wrong_words.len()), ((4 << 18) + (4 << 20), 10));
    let short = on_gpu(&device, GpuTuning { out_of_memory_from: Some(20 << 20), ..GpuTuning::default() });
    assert!(soak_memory(short, 128 << 20).unwrap_err().to_string().contains("cannot give 128 MiB"));
}

/// A soak of `duration` seconds with one instruction set, and its intervals.
fn soak_for(engine: Engine, mut soak: Soak, duration: u64) -> (Verification, Vec<Interval>) {
    let (engine, mut intervals) = (engine.simd(*tictally::SimdLevel::available().last().unwrap()), Vec::new());
    soak.duration = std::time::Duration::from_secs(duration);
    (Verification::soak(&engine, &[Rules::Lines], &soak, |interval| intervals.push(interval)).unwrap(), intervals)
}

#[test]
fn a_soak_test_reads_again_a_part_that_it_never_writes_again() {
    let Some(device) = adapters().into_iter().next() else { return };
    // Only the second pass, which is the last to write the first piece, goes wrong.
    let fault = "words[i] = pattern(i) ^ vec4(u32(i == 0u && job.start.x == 0x85ebca6bu && job.start.y != 0u) << 7u, 0u, 0u, 0u);";
    let mut soak = Soak::default();
    soak.memory = 1 << 20;
    let (verification, intervals) = soak_for(patched(&device, "words[i] = pattern(i);", fault), soak, 0);
    assert!(verification.disagreements > 1, "{verification:?}");
    assert!(verification.wrong_words.iter().all(|word| (word.offset, word.found ^ word.expected) == (0, 1 << 7)));
    assert!(intervals.iter().all(|interval| interval.gigabytes_per_second > 0.0));
}

#[test]
fn memory_that_is_far_slower_than_the_rest_is_no_pass() {
    let Some(device) = adapters().into_iter().next() else { return };
    // The last of the four pieces is the one with so many words.
    let crawl = "var found = words[i];
        for (var turn = 0u; turn < select(0u, 20000u, job.count == 61440u); turn++) { found |= words[i] & vec4(turn); }";
    let engine = patched(&device, "let found = words[i];", crawl);
    let error = soak_memory(engine, (1 << 20) - (16 << 10)).unwrap_err().to_string();
    assert!(error.contains("seem to be the host's"), "{error}");
}

#[test]
fn a_soak_test_of_several_adapters_tells_which_is_wrong_and_which_has_failed() {
    let devices = adapters();
    let [first, second, ..] = &devices[..] else { return say_skipped("a fleet, for want of two adapters") };
    let fleet = |mishap| {
        on_gpu(first, GpuTuning { only_on: Some(second.index), ..mishap }).devices([first.index, second.index])
    };

    let wrong = GpuTuning { patch: Some(("| rows | diagonals", "| rows")), ..GpuTuning::default() };
    let mut fail_fast = Soak::default();
    fail_fast.fail_fast = true;
    let (verification, intervals) = soak_for(fleet(wrong), fail_fast, 3600);
    assert_eq!(verification.wrong_adapters, [(second.index, 0)].into());
    assert!(intervals.is_empty() && verification.interrupted);

    // Only the load makes such a launch, and it comes up short.
    let short = Some(("i < job.count;", "i < job.count - u32(job.count == 4194304u);"));
    let (verification, intervals) =
        soak_for(fleet(GpuTuning { patch: short, ..GpuTuning::default() }), Soak::default(), 2);
    assert_eq!(verification.wrong_adapters, [(second.index, 0)].into());
    let last = intervals.last().unwrap();
    assert!(last.seconds >= 2.0 && verification.examples[0].contains("do not fit"), "{verification:?}");
    assert_eq!(last.adapters.iter().map(|speed| speed.games_per_second > 0.0).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn fail_fast_ends_a_load_at_its_first_wrong_word() {
    let Some(device) = adapters().into_iter().next() else { return };
    let mut soak = Soak::default();
    (soak.memory, soak.fail_fast) = (1 << 20, true);
    let (verification, _) =
        soak_for(patched(&device, "words[i] = pattern(i);", "words[i] = pattern(i ^ 1u);"), soak, 3600);
    assert!(!verification.wrong_words.is_empty() && verification.interrupted);
}

#[test]
fn the_cpu_finishes_an_async_count_whose_gpu_is_lost() {
    let Some(device) = adapters().into_iter().next() else { return };
    let text = "XXXOO....\nXO.......\nXO.......\n".repeat(10_001);
    for lose_device_at in [None, Some(0), Some(5), Some(7)] {
        let engine = in_small_steps(&device, Backend::Auto, GpuTuning { lose_device_at, ..GpuTuning::default() });
        let (gpu, plain) = (pollster::block_on(engine.open_gpu()).unwrap(), Engine::new());
        let job = plain.job(Rules::Lines).unwrap();
        pollster::block_on(job.count_async(Reader::open(Input::text(&text)).unwrap(), Some(gpu), async |_, _| {}))
            .unwrap();
        let report = job.finish();
        assert_eq!((report.tally.x, report.tally.pending), (10_001, 20_002), "{lose_device_at:?}");
        assert_eq!(report.warnings.len(), lose_device_at.iter().count());
    }
}

#[test]
fn bench_withholds_a_wrong_speed_and_measures_the_rest() {
    let Some(device) = adapters().into_iter().next() else { return };
    // The first keeps the sum, and the second loses boards once there is more than a tile of them.
    let patches = [
        ("vec4(x_line, o_line, no_line", "vec4(o_line, x_line, no_line"),
        ("i < arrayLength(&boards)", "i < min(arrayLength(&boards), TILE)"),
    ];
    let mut plan = BenchPlan::default();
    plan.rows = vec![Row::GpuEndToEnd, Row::CpuTally];
    plan.largest = Some(3 * TILE - 1);
    for (from, to) in patches {
        let bench = Bench::run(&patched(&device, from, to), &plan, |_, _| ()).unwrap();
        let speeds: Vec<_> = bench.results.iter().map(|it| (it.name, it.boards_per_second.is_some())).collect();
        assert_eq!(speeds, [(Row::GpuEndToEnd, false), (Row::CpuTally, true)]);
        assert!(!bench.is_correct() && bench.adapters[0].beats_cpu_uploaded_from.is_none());
    }
}
