"""Training positions, as arrays."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._verdicts import Outcome


@dataclass(frozen=True, kw_only=True, eq=False)
class Positions:
    """Arrays with a row for each move of each game. It is also an Arrow table, given pyarrow."""

    game: NDArray[np.uint64]
    """The number from 0 of its game, among the records."""
    ply: NDArray[np.uint8]
    """The number of moves before it."""
    board: NDArray[np.uint16]
    """`(N,2)`: the board before it, as X's mask and O's."""
    to_move: NDArray[np.uint8]
    """`Outcome.X` or `Outcome.O`."""
    action: NDArray[np.uint8]
    """The cell played."""
    value: NDArray[np.uint8]
    """The `Outcome` from this board under perfect play."""
    best: NDArray[np.bool_]
    """`(N,9)`: the cells whose move keeps that value."""
    result: NDArray[np.uint8]
    """The `Outcome` of the game as it was played."""

    def __len__(self) -> int:
        return len(self.game)

    def __getitem__(self, rows: Any) -> "Positions":
        """The rows that a slice, a mask or some indices pick. One index gives one row."""
        rows = [rows] if np.ndim(rows) == 0 and not isinstance(rows, slice) else rows
        return Positions(**{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    @property
    def legal(self) -> NDArray[np.bool_]:
        """`(N,9)`: the empty cells."""
        return np.logical_not(self.planes().any(axis=1)).reshape(-1, 9)

    def planes(self, *, relative: bool = False) -> NDArray[np.bool_]:
        """`(N,2,3,3)`: X's marks and then O's, or if `relative` the mover's and then the opponent's."""
        is_swapped = (self.to_move == Outcome.O)[:, None] & relative
        masks = np.where(is_swapped, self.board[:, ::-1], self.board)
        return (masks[:, :, None] >> np.arange(9, dtype=np.uint16) & 1).astype(np.bool_).reshape(-1, 2, 3, 3)

    def value_for_mover(self) -> NDArray[np.int8]:
        """The value as 1, 0 or -1, from the side of the player to move."""
        return np.select([self.value == self.to_move, self.value == Outcome.DRAW], [1, 0], -1).astype(np.int8)

    def text(self) -> NDArray[np.str_]:
        """Each board as nine characters, such as `XO.X..O..`."""
        x, o = self.planes().reshape(-1, 2, 9).transpose(1, 0, 2)
        return np.select([x, o], [ord("X"), ord("O")], ord(".")).astype(np.uint32, order="C").view("U9").reshape(-1)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The columns that `convert` would write as Parquet."""
        import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]

        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        names = pa.array([outcome.name.lower() for outcome in Outcome])
        ends = np.concatenate([[0], self.best.sum(axis=1).cumsum()]).astype(np.int32)
        columns |= {name: names.take(columns[name]) for name in ("to_move", "value", "result")}
        columns["board"] = pa.array(self.text(), pa.string())
        columns["best"] = pa.ListArray.from_arrays(ends, self.best.nonzero()[1].astype(np.uint8))
        stream: object = pa.table(columns).__arrow_c_stream__(requested_schema)
        return stream


def o_opened(positions: Positions) -> bool:
    """Whether some row is of a game that O opened."""
    return bool(((positions.ply % 2 == 0) == (positions.to_move == Outcome.O)).any())
