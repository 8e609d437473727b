"""The public functions."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import ConvertOptions, CorpusOptions, FilterOptions, PlayOptions, ReadOptions
from ._player import NO_MOVE, OFF_BOARD, Player, proposed_cells, read_player
from ._positions import Positions, o_opened
from ._source import Data, source, verdict_source
from ._tally import Tally
from ._verdicts import Grade, Outcome, Verdicts

if TYPE_CHECKING:
    from ._native import Summary

# How the native module marks a missing code.
_NULL = 255


@overload
def count(
    data: Data,
    *,
    by: None = None,
    grade: str | ArrayLike | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> Tally: ...
@overload
def count(
    data: Data,
    *,
    by: str | Sequence[str],
    grade: str | ArrayLike | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> dict[Any, Tally]: ...
def count(
    data: Data,
    *,
    by: str | Sequence[str] | None = None,
    grade: str | ArrayLike | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> Tally | dict[Any, Tally]:
    """Counts the outcomes in `data`: paths, a list with a record in each item, or a table or array with one a row.

    With `by` it gives a tally for each value of that column, as text, or for each tuple of values of a list of columns.
    `grade` names a column of proposed moves, or is an array as for `evaluate`.
    `side` is "x", "o" or a column of those.

    The other keywords mirror the command's flags: `rules`; `format`, `notation`, `cells`, `base`, `pad`, `columns`,
    `game`, `ply`, `opener`, `mover`, `answer`, `eos`, `planes`, `relative`, `extract`, `header`, `delimiter`,
    `quoting`, `empty` and `malformed`; `backend`, `device`, `require_hardware`, `threads` and `simd`.

    Raises ValueError, with the row, if a record cannot be read.
    """
    if by is None and grade is None and side is None:
        summary = _native.count(source(data, options), options)
        _warn(summary)
        return _tally(summary)
    if grade is not None and not isinstance(grade, str):
        if by is not None or side is not None:
            raise ValueError("by and side take the moves from a column: name it with grade")
        data, options = _boards_to_grade(data, options)
        graded, summary = _grade_array(data, grade, options)
        _warn(summary)
        grades = {each.name.lower(): int(np.count_nonzero(graded["grade"] == each)) for each in Grade}
        return replace(_tally(summary), grades=grades | {"missed_win": int(graded["missed_win"].sum())})
    columns = [by] if isinstance(by, str) else list(by or ())
    text, summary = _native.count_groups(source(data, options), columns, grade, side, False, options)
    _warn(summary)
    total, groups = json.loads(text)
    if by is None:
        return replace(_tally(summary), **total)
    shared = replace(_tally(summary), skipped=0)
    return {values[0] if isinstance(by, str) else tuple(values): replace(shared, **counts) for values, counts in groups}


def table(
    data: Data,
    *,
    by: str | Sequence[str] = (),
    grade: str | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> list[dict[str, Any]]:
    """Gives the rows that `tictally count --to jsonl` writes: each group's counts, with 95% intervals of their shares.

    The keywords are as for `count`.
    """
    columns = [by] if isinstance(by, str) else list(by)
    text, summary = _native.count_groups(source(data, options), columns, grade, side, True, options)
    _warn(summary)
    return [json.loads(line) for line in text.split("\n") if line]


@overload
def evaluate(
    data: Data,
    *,
    why: Literal[False] = False,
    best: Literal[False] = False,
    grade: None = None,
    **options: Unpack[ReadOptions],
) -> NDArray[np.uint8]: ...
@overload
def evaluate(
    data: Data,
    *,
    why: Literal[True],
    best: bool = False,
    grade: str | ArrayLike | None = None,
    **options: Unpack[ReadOptions],
) -> Verdicts: ...
@overload
def evaluate(
    data: Data,
    *,
    why: bool = False,
    best: Literal[True],
    grade: str | ArrayLike | None = None,
    **options: Unpack[ReadOptions],
) -> Verdicts: ...
@overload
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, grade: str | ArrayLike, **options: Unpack[ReadOptions]
) -> Verdicts: ...
@overload
def evaluate(
    data: Data,
    *,
    why: bool = False,
    best: bool = False,
    grade: str | ArrayLike | None = None,
    **options: Unpack[ReadOptions],
) -> NDArray[np.uint8] | Verdicts: ...
def evaluate(
    data: Data,
    *,
    why: bool = False,
    best: bool = False,
    grade: str | ArrayLike | None = None,
    **options: Unpack[ReadOptions],
) -> NDArray[np.uint8] | Verdicts:
    """Gives the `Outcome` code of each record, in order. `data` and the keywords are as for `count`.

    With `why`, `best` or `grade` the result is a `Verdicts`: `why` adds the reason why each record is invalid and the
    move at fault, `best` each board's value under perfect play and the moves that keep it, and `grade` the grade of
    the move that is proposed in that column. `grade` may also be an array of cells, or of nine scores a row.
    """
    graded = {}
    if grade is not None and not isinstance(grade, str):
        data, options = _boards_to_grade(data, options)
        graded = _grade_array(data, grade, options)[0]
    column = grade if isinstance(grade, str) else None
    origin = source(data, options)
    columns, summary = _native.collect(origin, False, why, best, column, options)
    _warn(summary)
    arrays = _arrays(columns) | graded
    if graded and len(arrays["outcome"]) != len(graded["grade"]):
        raise ValueError("to grade an array, the data is read twice: give a table, and no stream")
    if why:
        arrays["reason"] += 1  # No reason wraps round to `Reason.NONE`.
        arrays["move"][arrays["move"] == _NULL] = 0
    if grade is not None:
        arrays["proposed"] = arrays["proposed"].view(np.int8)
    if best:
        np.copyto(arrays["value"], arrays["outcome"], where=arrays["value"] == _NULL)
    return Verdicts(**arrays) if len(arrays) > 1 else arrays["outcome"]


def _boards_to_grade(data: Data, options: ReadOptions) -> tuple[Data, ReadOptions]:
    """Of `Positions`, the boards alone, unless it takes more to tell whose turn it is."""
    if not isinstance(data, Positions):
        return data, options
    return (data, {**options, "columns": "board", "mover": "to_move"}) if o_opened(data) else (data.board, options)


def _grade_array(data: Data, moves: ArrayLike, options: ReadOptions) -> tuple[dict[str, NDArray[Any]], "Summary"]:
    """The fields of `Verdicts` that say how good `moves` are."""
    cells = proposed_cells(moves, options.get("base") or 0)
    origin = source(data, options)
    pairs, summary = _native.grade(origin, cells.tobytes(), dict(options))
    grades, missed = pairs.reshape(-1, 2).T
    if len(grades) != len(cells):
        raise ValueError(f"there are {len(grades)} records and {len(cells)} moves to grade: give one for each")
    grades = np.where(cells == NO_MOVE, Grade.MALFORMED, grades).astype(np.uint8)
    proposed = np.where((cells < OFF_BOARD) & (grades != Grade.MALFORMED), cells, _NULL).astype(np.uint8)
    return {"grade": grades, "missed_win": missed.astype(np.bool_), "proposed": proposed}, summary


def positions(data: Data | None = None, *, all: bool = False, **options: Unpack[FilterOptions]) -> Positions:
    """Gives a row for each move of each valid game in `data`, with the board before it and its value.

    `only`, `split`, `holdout`, `validation`, `split_seed`, `symmetries` and `unique` mirror the flags of `tictally
    convert`, and go by position. The rest is as for `count`.
    With `all` and nothing else, it gives the 4,520 open positions, each with the first of its best moves.
    """
    if all == (data is not None) or (all and options):
        raise TypeError("give positions() some games, or all=True alone")
    if data is None:
        return _open_positions()
    columns, summary = _native.collect(source(data, options), True, False, False, None, options)
    _warn(summary)
    return Positions(**_arrays(columns))


def _open_positions() -> Positions:
    boards = _native.open_boards().reshape(-1, 2)
    solved = _arrays(_native.collect(source(boards, {}), False, False, True, None, {})[0])
    ply = np.unpackbits(boards.view(np.uint8), axis=1).sum(axis=1, dtype=np.uint8)
    return Positions(
        game=np.arange(len(boards), dtype=np.uint64),
        ply=ply,
        board=boards,
        to_move=np.where(ply % 2, Outcome.O, Outcome.X).astype(np.uint8),
        action=solved["best"].argmax(axis=1).astype(np.uint8),
        value=solved["value"],
        best=solved["best"],
        result=solved["value"].copy(),
    )


def rate(player: Player, *, unseen: str | None = None, **options: Unpack[ReadOptions]) -> dict[str, Any]:
    """Gives the exact strength of `player`, with the keys of `tictally rate --json`.

    A player is "random", "perfect" or "mixed:P"; an array of nine weights for each of `positions(all=True)`; some
    `Positions`; or a file or a frame with a `board`, and a `policy` or an `action`. A column `weight`, `probability` or
    `count` weighs the `action`. `unseen` is how it plays where it has no weight: "random" or "perfect". The other
    keywords say how a file is read.
    """
    native, summaries = read_player(player, unseen, options)
    _warn(*summaries)
    rating: dict[str, Any] = json.loads(native.rate())
    return rating


def convert(
    data: Data, path: str | os.PathLike[str], *, to: str | None = None, **options: Unpack[ConvertOptions]
) -> int:
    """Writes the records of `data` to `path`, in the format `to` or that of its extension, and gives their number.

    The keywords are those of `positions`, and `positions=True` writes those. `keep=True` writes whole rows as they
    came. `verdicts=True`, `why`, `best` and `grade` do so too, and add fields as `tictally eval --keep` does.
    """
    path = Path(path).resolve()
    if path.suffix in (".gz", ".zst"):
        raise ValueError(f"{path.name}: only the command compresses: name a plain file, or a Parquet one")
    keeps_rows = any(options.get(name) for name in ("keep", "verdicts", "why", "best", "grade"))
    origin = source(data, options, keeps_rows=keeps_rows)
    files = _native.files(origin) if isinstance(origin, list) else []
    if path.exists() and (not path.is_file() or any(map(path.samefile, files))):
        raise ValueError(f"{path} is the data itself, or no plain file: name another")
    # An error leaves an older file as it was.
    with TemporaryDirectory(prefix=".tictally-", dir=path.parent) as folder:
        new = Path(folder, path.name)
        records, summary = _native.convert(origin, str(new), to or path.suffix[1:], options)
        new.replace(path)
    _sync_folder(path.parent)
    _warn(summary)
    return records


def audit(
    data: Data,
    *,
    label: str | None = None,
    label_means: str | Mapping[Any, str | Outcome] | None = None,
    against: Data | None = None,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Says what is in a corpus and what is wrong with it, with the keys of `tictally audit --json`.

    `label` names a column or key to compare with the verdicts, and `against` is a training set in which to look
    for the records. The rest is as for `count`, except that `rules` is "x-first" by default.

    Labels that do not name outcomes need `label_means`: a name such as "reward" or "code", or a map such as
    `{1: "x", 2: "o", 0: "draw"}`.
    """
    if label is None and label_means is not None:
        raise ValueError("label_means needs label")
    means = _map_of_labels(label_means) if isinstance(label_means, Mapping) else label_means
    train = None if against is None else source(against, options, "against")
    text, summaries = _native.audit(source(data, options), label, means, train, options)
    _warn(*summaries)
    findings: dict[str, Any] = json.loads(text)
    return findings


def _map_of_labels(outcomes: Mapping[Any, str | Outcome]) -> str:
    """As the command takes it."""
    entries: list[str] = []
    for label, outcome in outcomes.items():
        name = outcome.name if isinstance(outcome, Outcome) else outcome
        # A missing value is empty in a frame, and `null` in a list of dicts.
        spellings = ["", "null"] if label is None else [label]
        entries += [f"{spelling}={name}" for spelling in spellings]
    return ",".join(entries)


def verify(
    data: Data | None = None,
    verdicts: ArrayLike | os.PathLike[str] | None = None,
    *,
    shader: str | os.PathLike[str] | None = None,
    exhaustive: bool = False,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Compares your own evaluator with the reference, with the keys of `tictally verify --json`.

    `verdicts` has one for each record of `data`: the codes 0 to 4, `Outcome`s or their names, or the path of a file.
    `shader` is WGSL that defines `fn outcome(x: u32, o: u32) -> u32`, as text or as a path. Without `data` it is run on
    all pairs of masks, or if `exhaustive` on all words.
    """
    if exhaustive and data is not None:
        raise ValueError("exhaustive takes no data")
    theirs = None if verdicts is None else verdict_source(verdicts)
    wgsl: tuple[str, str] | str | None = None
    if shader is not None:
        wgsl = ("shader", shader) if isinstance(shader, str) and "{" in shader else os.fspath(shader)
    text, summary = _native.verify(None if data is None else source(data, options), theirs, wgsl, exhaustive, options)
    _warn(summary)
    findings: dict[str, Any] = json.loads(text)
    return findings


def sniff(data: Data, **options: Unpack[ReadOptions]) -> dict[str, Any]:
    """Says how `count` would read `data`, from its start alone, with the keys of `tictally sniff --json`.

    The result and each of its `alternatives` also have `keywords`, which pin that reading: `count(data, **keywords)`.
    """
    text, keywords = _native.sniff(source(data, options), options)
    findings: dict[str, Any] = json.loads(text)
    for reading, pins in zip([findings, *findings["alternatives"]], keywords, strict=True):
        reading["keywords"] = pins
    return findings


@overload
def generate(
    games: int,
    *,
    moves: Literal[False] = False,
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[PlayOptions],
) -> NDArray[np.uint16]: ...
@overload
def generate(
    games: int,
    *,
    moves: Literal[True],
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[PlayOptions],
) -> NDArray[np.int8]: ...
@overload
def generate(
    games: int,
    *,
    moves: bool,
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[PlayOptions],
) -> NDArray[np.uint16] | NDArray[np.int8]: ...
@overload
def generate(
    games: int,
    *,
    path: str | os.PathLike[str],
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[CorpusOptions],
) -> int: ...
def generate(
    games: int,
    *,
    moves: bool = False,
    path: str | os.PathLike[str] | None = None,
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[CorpusOptions],
) -> NDArray[np.uint16] | NDArray[np.int8] | int:
    """Plays games, and gives their packed boards as `(N,2)`, or with `moves` their cells as `(N,9)` padded with -1.

    `x_policy`, `o_policy` and `unseen` are as for `rate`.
    The other keywords mirror the command's flags: `seed`, `start` and `unfinished`; `backend`,
    `device`, `require_hardware`, `threads` and `simd`. The last five never change a game.

    With `path` it writes the shards that this folder lacks, as `tictally generate -o path/` does, and gives their
    number. It then also takes `to`, `shard_games`, `worker=(i, n)`, `positions`, `symmetries`, `holdout`, `validation`
    and `split_seed`.
    """
    if path is not None:
        if moves:
            raise ValueError('moves is for an array in memory: to write such arrays, give to="npy-moves"')
        written, summary = _native.write_corpus(games, _players(x_policy, o_policy, unseen), os.fspath(path), options)
        _warn(summary)
        return written
    play = _native.generate_moves if moves else _native.generate_boards
    items, summary = play(games, _players(x_policy, o_policy, unseen), options)
    _warn(summary)
    return items.reshape(-1, 9 if moves else 2)


def simulate(
    games: int,
    *,
    x_policy: Player | None = None,
    o_policy: Player | None = None,
    unseen: str | None = None,
    **options: Unpack[PlayOptions],
) -> Tally:
    """Counts the outcomes of the games that `generate` would give, without storing any."""
    summary = _native.simulate(games, _players(x_policy, o_policy, unseen), options)
    _warn(summary)
    return _tally(summary)


def _players(x: Player | None, o: Player | None, unseen: str | None) -> tuple[_native.Player, _native.Player]:
    def read(player: Player | None) -> _native.Player:
        native, _ = read_player("random" if player is None else player, unseen, {})
        if share := round(native.illegal_share(), 4):
            warnings.warn(f"{share:.2%} of a player's weight is on taken cells, and was dropped", stacklevel=4)
        return native

    first = read(x)
    return first, first if o is x else read(o)


def _warn(*summaries: "Summary") -> None:
    """Warns, at the line that called a public function, of skipped records or a GPU that failed."""
    for summary in summaries:
        if skipped := summary["skipped"]:
            heading = f"skipped {skipped} malformed record{'s' if skipped > 1 else ''}:"
            warnings.warn("\n".join([heading, *summary["skipped_examples"]]), stacklevel=3)
        for warning in summary["warnings"]:
            warnings.warn(warning, stacklevel=3)


def _arrays(columns: list[tuple[str, str, int, NDArray[np.uint8]]]) -> dict[str, NDArray[Any]]:
    return {name: data.view(dtype).reshape((-1, width) if width > 1 else -1) for name, dtype, width, data in columns}


def _sync_folder(folder: Path) -> None:
    """Makes a new name in it last through a crash. Not every system can open a folder, or sync one."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _tally(summary: "Summary") -> Tally:
    counts = (*summary["counts"], summary["skipped"])
    return Tally(*counts, backend=summary["backend"], device=summary["device"], read_as=summary["read_as"])
