"""The public functions."""

import json
import warnings
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._options import PlayOptions, ReadOptions
from ._source import Data, source
from ._tally import Tally
from ._verdicts import Verdicts

if TYPE_CHECKING:
    from ._native import Summary


def count(data: Data, **options: Unpack[ReadOptions]) -> Tally:
    """Counts the outcomes in `data`: a path, a list with a record in each item, or an array with one in each row.

    The keywords mirror the command's flags: `rules`; `format`, `notation`, `cells`, `base`, `pad`, `columns`,
    `game`, `planes`, `relative`, `extract`, `header` and `malformed`; `backend`, `device`, `require_hardware`,
    `threads` and `simd`.

    Raises ValueError, with the row, if a record cannot be read.
    """
    summary = _native.count(source(data, options), options)
    _warn(summary)
    return _tally(summary)


@overload
def evaluate(
    data: Data, *, why: Literal[False] = False, best: Literal[False] = False, **options: Unpack[ReadOptions]
) -> NDArray[np.uint8]: ...
@overload
def evaluate(data: Data, *, why: Literal[True], best: bool = False, **options: Unpack[ReadOptions]) -> Verdicts: ...
@overload
def evaluate(data: Data, *, why: bool = False, best: Literal[True], **options: Unpack[ReadOptions]) -> Verdicts: ...
@overload
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, **options: Unpack[ReadOptions]
) -> NDArray[np.uint8] | Verdicts: ...
def evaluate(
    data: Data, *, why: bool = False, best: bool = False, **options: Unpack[ReadOptions]
) -> NDArray[np.uint8] | Verdicts:
    """Gives the `Outcome` code of each record, in order. `data` and the keywords are as for `count`.

    With `why` or `best` the result is a `Verdicts`: `why` adds the reason why each record is invalid and the move
    at fault, and `best` each board's value under perfect play and the moves that keep it.
    """
    arrays, summary = _native.evaluate(source(data, options), why, best, options)
    _warn(summary)
    if not (why or best):
        return arrays["outcome"]
    return Verdicts(
        outcome=arrays["outcome"],
        reason=arrays["reason"] if why else None,
        move=arrays["move"] if why else None,
        value=arrays["value"] if best else None,
        best=arrays["best"].reshape(-1, 9) if best else None,
    )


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
    """Warns, at the line that called a public function, of skipped records, a doubtful reading or a GPU that failed."""
    for summary in summaries:
        if skipped := summary["skipped"]:
            heading = f"skipped {skipped} malformed record{'s' if skipped > 1 else ''}:"
            warnings.warn("\n".join([heading, *summary["skipped_examples"]]), stacklevel=3)
        for warning in summary["warnings"]:
            warnings.warn(warning, stacklevel=3)


def _tally(summary: "Summary") -> Tally:
    counts = (*summary["counts"], summary["skipped"])
    return Tally(*counts, backend=summary["backend"], device=summary["device"], read_as=summary["read_as"])
