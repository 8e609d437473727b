"""The public functions."""

import json
import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._options import ConvertOptions, FilterOptions, PlayOptions, ReadOptions
from ._positions import Positions
from ._source import Data, source
from ._tally import Tally
from ._verdicts import Verdicts

if TYPE_CHECKING:
    from ._native import Summary

# How the native module marks a missing code.
_NULL = 255


@overload
def count(
    data: Data, *, by: None = None, grade: str | None = None, side: str | None = None, **options: Unpack[ReadOptions]
) -> Tally: ...
@overload
def count(
    data: Data,
    *,
    by: str | Sequence[str],
    grade: str | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> dict[Any, Tally]: ...
def count(
    data: Data,
    *,
    by: str | Sequence[str] | None = None,
    grade: str | None = None,
    side: str | None = None,
    **options: Unpack[ReadOptions],
) -> Tally | dict[Any, Tally]:
    """Counts the outcomes in `data`: paths, a list with a record in each item, or a table or array with one a row.

    With `by` it gives a tally for each value of that column, as text, or for each tuple of values of a list of columns.
    `grade` names a column of proposed moves, and `side` is "x", "o" or a column of those.

    The other keywords mirror the command's flags: `rules`; `format`, `notation`, `cells`, `base`, `pad`, `columns`,
    `game`, `ply`, `opener`, `mover`, `answer`, `eos`, `planes`, `relative`, `extract`, `header`, `delimiter`,
    `quoting`, `empty` and `malformed`; `backend`, `device`, `require_hardware`, `threads` and `simd`.

    Raises ValueError, with the row, if a record cannot be read.
    """
    if by is None and grade is None and side is None:
        summary = _native.count(source(data, options), options)
        _warn(summary)
        return _tally(summary)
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
    data: Data, *, why: Literal[True], best: bool = False, grade: str | None = None, **options: Unpack[ReadOptions]
) -> Verdicts: ...
@overload
def evaluate(
    data: Data, *, why: bool = False, best: Literal[True], grade: str | None = None, **options: Unpack[ReadOptions]
) -> Verdicts: ...
@overload
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, grade: str, **options: Unpack[ReadOptions]
) -> Verdicts: ...
@overload
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, grade: str | None = None, **options: Unpack[ReadOptions]
) -> NDArray[np.uint8] | Verdicts: ...
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, grade: str | None = None, **options: Unpack[ReadOptions]
) -> NDArray[np.uint8] | Verdicts:
    """Gives the `Outcome` code of each record, in order. `data` and the keywords are as for `count`.

    With `why`, `best` or `grade` the result is a `Verdicts`: `why` adds the reason why each record is invalid and the
    move at fault, `best` each board's value under perfect play and the moves that keep it, and `grade` the grade of
    the move that is proposed in that column.
    """
    columns, summary = _native.collect(source(data, options), False, why, best, grade, options)
    _warn(summary)
    arrays = _arrays(columns)
    if why:
        arrays["reason"] += 1  # No reason wraps round to `Reason.NONE`.
        arrays["move"][arrays["move"] == _NULL] = 0
    if grade is not None:
        arrays["proposed"] = arrays["proposed"].view(np.int8)
    if best:
        np.copyto(arrays["value"], arrays["outcome"], where=arrays["value"] == _NULL)
    return Verdicts(**arrays) if len(arrays) > 1 else arrays["outcome"]


def positions(data: Data, **options: Unpack[FilterOptions]) -> Positions:
    """Gives a row for each move of each valid game in `data`, with the board before it and its value.

    `only`, `split`, `holdout`, `validation`, `split_seed`, `symmetries` and `unique` mirror the flags of `tictally
    convert`, and go by position. The rest is as for `count`.
    """
    columns, summary = _native.collect(source(data, options), True, False, False, None, options)
    _warn(summary)
    return Positions(**_arrays(columns))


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
    data: Data, *, label: str | None = None, against: Data | None = None, **options: Unpack[ReadOptions]
) -> dict[str, Any]:
    """Says what is in a corpus and what is wrong with it, with the keys of `tictally audit --json`.

    `label` names a column or key to compare with the verdicts, and `against` is a training set in which to look
    for the records. The rest is as for `count`, except that `rules` is "x-first" by default.
    """
    train = None if against is None else source(against, options, "against")
    text, summaries = _native.audit(source(data, options), label, train, options)
    _warn(*summaries)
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
def generate(games: int, *, moves: Literal[False] = False, **options: Unpack[PlayOptions]) -> NDArray[np.uint16]: ...
@overload
def generate(games: int, *, moves: Literal[True], **options: Unpack[PlayOptions]) -> NDArray[np.int8]: ...
@overload
def generate(games: int, *, moves: bool, **options: Unpack[PlayOptions]) -> NDArray[np.uint16] | NDArray[np.int8]: ...
def generate(
    games: int, *, moves: bool = False, **options: Unpack[PlayOptions]
) -> NDArray[np.uint16] | NDArray[np.int8]:
    """Plays games, and gives their packed boards as `(N,2)`, or with `moves` their cells as `(N,9)` padded with -1.

    The keywords mirror the command's flags: `seed`, `start`, `x_policy`, `o_policy` and `unfinished`; `backend`,
    `device`, `require_hardware`, `threads` and `simd`. The last five never change a game.
    """
    items, summary = (_native.generate_moves if moves else _native.generate_boards)(games, options)
    _warn(summary)
    return items.reshape(-1, 9 if moves else 2)


def simulate(games: int, **options: Unpack[PlayOptions]) -> Tally:
    """Counts the outcomes of the games that `generate` would give, without storing any."""
    summary = _native.simulate(games, options)
    _warn(summary)
    return _tally(summary)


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
