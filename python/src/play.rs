//! The jobs that play games.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tictally::{Corpus, Game, Rules};

use crate::interrupt::interruptibly;
use crate::keywords::{IfGiven, Keywords};
use crate::player::Player;
use crate::summary::Summary;

/// X and O.
type Players<'py> = (PyRef<'py, Player>, PyRef<'py, Player>);

#[pyfunction]
pub fn simulate(py: Python, games: Bound<PyAny>, players: Players, options: Bound<PyDict>) -> PyResult<Summary> {
    let (engine, play, _) = Keywords(options).for_playing(&games, [players.0.policy(), players.1.policy()])?;
    interruptibly(py, &engine, || {
        let job = engine.job(Rules::Lines)?;
        job.simulate(&play).map(|()| job.finish().into())
    })
}

/// Gives the number of shards that it wrote.
#[pyfunction]
pub fn write_corpus(
    games: Bound<PyAny>,
    players: Players,
    path: PathBuf,
    options: Bound<PyDict>,
) -> PyResult<(usize, Summary)> {
    let keywords = Keywords(options);
    let target = keywords.named("to")?;
    let shard_games = keywords.value("shard_games")?;
    let worker = keywords.value("worker")?;
    let positions = keywords.value("positions")?;
    let symmetries = keywords.value("symmetries")?;
    let holdout = keywords.value("holdout")?;
    let validation = keywords.value("validation")?;
    let split_seed = keywords.value("split_seed")?;
    let (engine, play, _) = keywords.for_playing(&games, [players.0.policy(), players.1.policy()])?;
    let corpus = Corpus::new(play)
        .if_given(target, Corpus::target)
        .if_given(shard_games, Corpus::shard_games)
        .if_given(worker, |corpus, (index, count)| corpus.worker(index, count))
        .if_given(positions, Corpus::positions)
        .if_given(symmetries, Corpus::symmetries)
        .if_given(holdout, Corpus::holdout)
        .if_given(validation, Corpus::validation)
        .if_given(split_seed, Corpus::split_seed);
    interruptibly(games.py(), &engine, || {
        let job = engine.job(Rules::Lines)?;
        let shards = job.write_corpus(&corpus, path)?;
        Ok((shards.written, job.finish().into()))
    })
}

#[pyfunction]
pub fn generate_boards<'py>(
    games: Bound<'py, PyAny>,
    players: Players,
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyArray1<u16>>, Summary)> {
    generate(games, players, options, |game| [game.board().x, game.board().o])
}

#[pyfunction]
pub fn generate_moves<'py>(
    games: Bound<'py, PyAny>,
    players: Players,
    options: Bound<PyDict>,
) -> PyResult<(Bound<'py, PyArray1<i8>>, Summary)> {
    generate::<_, 9>(games, players, options, |game| {
        std::array::from_fn(|turn| game.moves().get(turn).map_or(-1, |cell| cell.cast_signed()))
    })
}

/// The `row` of each game, end to end.
fn generate<'py, T: numpy::Element, const WIDTH: usize>(
    games: Bound<'py, PyAny>,
    players: Players,
    options: Bound<PyDict>,
    row: impl Fn(&Game) -> [T; WIDTH] + Sync,
) -> PyResult<(Bound<'py, PyArray1<T>>, Summary)> {
    let (engine, play, count) = Keywords(options).for_playing(&games, [players.0.policy(), players.1.policy()])?;
    let mut rows = Vec::new();
    rows.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX))
        .map_err(|_| PyMemoryError::new_err(format!("{count} games do not fit in memory: make them in parts")))?;
    let report = interruptibly(games.py(), &engine, || {
        let job = engine.job(Rules::Lines)?;
        let keep = |part: Vec<_>| {
            rows.extend(part);
            Ok(())
        };
        job.generate(&play, |games| games.iter().map(&row).collect(), keep)?;
        Ok(job.finish())
    })?;
    Ok((rows.into_flattened().into_pyarray(games.py()), report.into()))
}
