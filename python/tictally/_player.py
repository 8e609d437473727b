"""From whatever a user calls a player, or a model's moves, to what the native module takes."""

import os
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import ReadOptions
from ._positions import Positions, o_opened
from ._source import Data, source

if TYPE_CHECKING:
    from ._native import Summary

Player: TypeAlias = Data | Positions
# What stands in for a proposed move that is off the board, and for one that is NaN.
OFF_BOARD, NO_MOVE = 9, 255


def read_player(player: Player, unseen: str | None, options: ReadOptions) -> tuple[_native.Player, list["Summary"]]:
    """The player, and the summary of reading it if it is a table."""
    if isinstance(player, str):
        try:
            return _native.Player.of_word(player), []
        except ValueError:
            if not os.path.exists(player) and not set(player) & set("*?["):
                raise
    if isinstance(player, Positions):
        if o_opened(player):
            raise ValueError("a player is made of games that X opens, and O opened some of these: leave those out")
        return _native.Player.of_weights(np.ascontiguousarray(player.board), np.eye(9)[player.action], unseen), []
    if not isinstance(player, str | os.PathLike) and (weights := _weights(player)) is not None:
        return _native.Player.of_weights(_native.open_boards().reshape(-1, 2), weights, unseen), []
    table, summary = _native.Player.of_table(source(player, options, "player"), unseen, dict(options))
    return table, [summary]


def _weights(player: Any) -> NDArray[np.float64] | None:
    """`player` as nine weights for each open position, unless it is a table or paths."""
    is_table = any(isinstance(name, str) for name in getattr(player, "columns", ())) or hasattr(player, "schema")
    if is_table or (array := np.asarray(player)).dtype.kind not in "biuf":
        return None
    if array.shape not in ((4520, 9), (4520, 3, 3)):
        raise ValueError(
            f"a player's array is {array.shape}: give nine weights for each of positions(all=True), (4520, 9)"
        )
    return np.ascontiguousarray(array, np.float64).reshape(-1, 9)


def proposed_cells(moves: ArrayLike, base: int) -> NDArray[np.uint8]:
    """The cell from 0 that each row proposes: as a number from `base`, or by the highest of nine scores."""
    array = np.asarray(moves)
    if array.dtype.kind not in "biuf" or array.ndim == 0 or array.shape[1:] not in ((), (9,), (3, 3)):
        raise ValueError(f"grade is {array.dtype} {array.shape}: give a column's name, N cells or (N, 9) scores")
    if array.ndim > 1:
        scores = array.reshape(-1, 9)
        return np.where(np.isnan(scores).any(axis=1), NO_MOVE, scores.argmax(axis=1)).astype(np.uint8)
    cells = array.astype(np.float64) - base
    on_board = np.where((cells >= 0) & (cells < 9), cells, OFF_BOARD)
    return np.where(cells == np.floor(cells), on_board, NO_MOVE).astype(np.uint8)
