//! A program written against the first release, which every later one must compile and pass. Never edit what it uses.

use std::collections::HashSet;

use tictally::{
    Backend, Board, Device, Engine, Error, Evaluation, Format, Game, Generated, Input, Malformed, Notation, Outcome,
    Play, Policy, ReadOptions, Reason, RecordError, Report, Resident, Result, Rules, SimdLevel, Tally, devices,
};

fn engine() -> Engine {
    Engine::new().backend(Backend::Cpu).threads(2).simd(SimdLevel::available()[0]).require_hardware(false)
}

#[test]
fn boards_and_tallies() {
    let board @ Board { x, o } = Board::new(0b111, 0b11_000);
    assert_eq!((board.to_string(), Board { x, o }.outcome(Rules::XFirst)), ("XXXOO....".into(), Outcome::X));
    assert_eq!(Board::new(1, 1).why_invalid(Rules::Lines).map(Reason::describe), Some("both players hold a cell"));
    assert_eq!(bytemuck::cast::<_, u32>(board), 0b11_000 << 16 | 0b111);
    let mut tally = Tally { x: 1, o: 2, draw: 3, pending: 4, invalid: 5 };
    tally += Outcome::ALL.iter().copied().collect();
    tally[Outcome::X] += 1;
    assert_eq!(
        [tally, Tally::default()].into_iter().sum::<Tally>() + Tally::from([0; 5]),
        Tally::from([3, 3, 4, 5, 6])
    );
    assert_eq!(serde_json::to_string(&tally).unwrap(), r#"{"x":3,"o":3,"draw":4,"pending":5,"invalid":6}"#);
    let code = |outcome| match outcome {
        Outcome::X | Outcome::O | Outcome::Draw | Outcome::Pending | Outcome::Invalid => outcome as u8,
    };
    assert_eq!((code("draw".parse().unwrap()), Rules::AnyFirst.name(), tally.boards()), (2, "any-first", 21));
}

#[test]
fn reading() -> Result<()> {
    let text = "a,b\n1,\"[1, 4, 2, 5, 3, 10]\"\n2,oops\n";
    let options =
        ReadOptions::new().format(Format::Table).notation(Notation::Moves).base(1).pad([10]).columns("b").header(true);
    let Evaluation { outcomes, report, .. } =
        engine().evaluate(Input::text(text).options(options.clone().malformed(Malformed::Skip)), Rules::Lines)?;
    let Report { tally, skipped, skipped_examples, backend, device, gpu, read_as, warnings, .. } = report;
    assert_eq!((outcomes, tally.x, skipped, skipped_examples.len()), (vec![Outcome::X], 1, 1, 1));
    assert!(
        backend == "cpu" && device.starts_with("CPU") && gpu.is_none() && read_as.len() == 1 && warnings == [""; 0]
    );

    let Err(Error::Record(error)) = engine().count(Input::reader("in", text.as_bytes()).options(options), Rules::Lines)
    else {
        panic!()
    };
    let RecordError { name, line, column, text, problem, .. } = *error;
    assert_eq!((&*name, line, column, &*text, problem.is_empty()), ("in", 3, 3, "2,oops", false));
    let cells = Input::bytes("in", b"1,1,1,2,2,0,0,0,0").options(ReadOptions::new().cells(1, 2.0, 0));
    assert_eq!(engine().count(cells, Rules::Lines)?.tally.x, 1);
    assert_eq!(engine().count(Input::path("samples/games.txt"), Rules::Lines)?.tally.boards(), 200);
    assert!(
        matches!(engine().count(Input::path("absent"), Rules::Lines), Err(Error::Io { name, cause, .. }) if name == "absent" && cause.raw_os_error().is_some())
    );
    assert!(
        matches!(engine().count(Input::text("1 5 8"), Rules::Lines), Err(Error::Input { name, problem, .. }) if name == "text" && problem.contains("base"))
    );
    assert!(matches!("chess".parse::<Rules>(), Err(Error::Options(_))));
    Ok(())
}

#[test]
fn playing() -> Result<()> {
    let Generated { games, report, .. } = engine().generate(&Play::new(2).seed(7).start(1))?;
    assert_eq!(games.iter().map(Game::moves).collect::<Vec<_>>(), [&[2, 8, 1, 6, 3, 7][..], &[1, 7, 8, 6, 0, 5, 2]]);
    let boards: Vec<Board> = games.iter().map(Game::board).collect();
    assert_eq!(
        (engine().count(&boards, Rules::Lines)?.tally, games.iter().collect::<HashSet<_>>().len()),
        (report.tally, 2)
    );
    let play = Play::new(100).x_policy(Policy::Perfect).o_policy("mixed:1".parse()?).unfinished(0.0);
    assert_eq!((engine().simulate(&play)?.tally.draw, play.probabilities()?[2]), (100, 1.0));
    Ok(())
}

#[test]
fn gpus() -> Result<()> {
    for Device { index, name, api, driver, software, .. } in devices()? {
        let mut corpus: Resident = Engine::new().device("replaced").device(index).upload(&[Board::new(7, 0)])?;
        let found = corpus.device();
        assert_eq!((&found.name, &found.api, &found.driver, found.software), (&name, &api, &driver, software));
        assert_eq!((corpus.count(Rules::Lines)?.x, corpus.evaluate(Rules::XFirst)?), (1, vec![Outcome::Invalid]));
    }
    assert!(matches!(Engine::new().device("no such card").upload(&[]), Err(Error::Gpu(_))));
    Ok(())
}

#[test]
fn types_cross_threads() {
    fn is_shared<T: Send + Sync + std::fmt::Debug>() -> usize {
        size_of::<T>()
    }
    let sizes = [
        is_shared::<Engine>(),
        is_shared::<Error>(),
        is_shared::<Report>(),
        is_shared::<ReadOptions>(),
        is_shared::<Play>(),
    ];
    assert!(sizes.iter().all(|&size| size > 0) && is_shared::<Board>() == 4);
}
