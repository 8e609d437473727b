"""A player that is a table, in Numba and for OpenSpiel."""

import numba
import numpy as np
from numpy.typing import NDArray

from peers import BLOCK, VERDICTS, Tally, random_fraction, u32


def alias_table(boards: NDArray[np.uint16], weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Sixteen columns for each board's number in base 3. Each has its own cell's height, times 16, plus its alias."""
    rows = (boards[:, :, None] >> np.arange(9) & 1).transpose(0, 2, 1) @ [1, 2] @ 3 ** np.arange(9)
    parts = np.pad(weights / weights.sum(axis=1, keepdims=True) * 16, ((0, 0), (0, 7)))
    table, each = np.zeros((3**9, 16), np.uint32), np.arange(len(rows))
    for _ in range(16):
        least, most = np.nanargmin(parts, axis=1), np.nanargmax(parts, axis=1)
        table[rows, least] = np.minimum(parts[each, least] * 2**28, 2**28 - 1).astype(np.uint32) * 16 + most
        parts[each, most] -= 1 - parts[each, least]
        parts[each, least] = np.nan
    return table.ravel()


POWERS_OF_3 = 3 ** np.arange(16, dtype=np.uint32)
_DIGITS = np.arange(3**9)[:, None] // 3 ** np.arange(9) % 3
# The outcome of each board, by its number in base 3.
ROW_VERDICTS = VERDICTS[(_DIGITS == 1) @ (1 << np.arange(9)) | (_DIGITS == 2) @ (512 << np.arange(9))].astype(np.uint32)


@numba.njit(inline="always")
def table_move(table: NDArray[np.uint32], row: int, game: int, move: int) -> int:
    word = u32(random_fraction(u32(game * 9 + move)) << 4)
    column = table[u32(row << 4 | word >> 28)]
    cell = u32(word >> 28) if u32(word << 4 | 15) < column else u32(column & 15)
    return u32(row + (POWERS_OF_3[cell] << move % 2) * (ROW_VERDICTS[row] == 3 if move > 4 else 1))


@numba.njit
def tables_one_by_one(table: NDArray[np.uint32], first: int) -> tuple[int, int]:
    x_wins = o_wins = 0
    for game in range(first, first + BLOCK):
        row = u32(0)
        for move in range(9):
            row = table_move(table, row, game, move)
        x_wins, o_wins = x_wins + (ROW_VERDICTS[row] == 0), o_wins + (ROW_VERDICTS[row] == 1)
    return x_wins, o_wins


@numba.njit
def tables_side_by_side(table: NDArray[np.uint32], first: int) -> tuple[int, int]:
    """The same a move at a time for many games, so that their loads overlap and the loop can vectorise."""
    x_wins = o_wins = 0
    rows = np.empty(1024, np.uint32)
    for start in range(first, first + BLOCK, len(rows)):
        rows[:] = 0
        for move in range(9):
            for lane in range(len(rows)):
                rows[lane] = table_move(table, rows[lane], u32(start + lane), move)
        for row in rows:
            x_wins, o_wins = x_wins + (ROW_VERDICTS[row] == 0), o_wins + (ROW_VERDICTS[row] == 1)
    return x_wins, o_wins


@numba.njit(parallel=True)
def play_tables(table: NDArray[np.uint32], blocks: int, side_by_side: bool) -> NDArray[np.int64]:
    wins = np.empty((blocks, 2), np.int64)
    for block in numba.prange(blocks):
        first = np.int64(block * BLOCK)
        wins[block] = tables_side_by_side(table, first) if side_by_side else tables_one_by_one(table, first)
    return wins


def numba_tables(table: NDArray[np.uint32], games: int, side_by_side: bool) -> Tally:
    x, o = play_tables(table, games // BLOCK, side_by_side).sum(axis=0).tolist()
    return [x, o, games - x - o, 0, 0]


def open_spiel_policy(boards: list[str], weights: NDArray[np.float64]) -> dict[str, list[tuple[int, float]]]:
    """OpenSpiel knows a state by its moves."""
    shares = (weights / weights.sum(axis=1, keepdims=True)).tolist()
    by_board = {board: [pair for pair in enumerate(row) if pair[1]] for board, row in zip(boards, shares, strict=True)}
    by_history, stack = {}, [("", "." * 9)]
    while stack:
        history, board = stack.pop()
        by_history[history], mark = by_board[board], "XO"[board.count(".") % 2 == 0]
        children = [(cell, board[:cell] + mark + board[cell + 1 :]) for cell, _ in by_board[board]]
        stack += [(f"{history}, {cell}".lstrip(", "), child) for cell, child in children if child in by_board]
    return by_history
