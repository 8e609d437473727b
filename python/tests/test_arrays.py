import tracemalloc
from typing import Any

import numpy as np
import pytest

import tictally
from tictally import Tally

BOARDS = tictally.generate(3000, seed=1, unfinished=0.2)
OUTCOMES = tictally.evaluate(BOARDS)
MARKS = (BOARDS[:, :, None] >> np.arange(9) & 1).astype(np.int8)
CELLS = MARKS[:, 0] - MARKS[:, 1]


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_all_mask_pairs_hold_the_5478_legal_positions(backend: str) -> None:
    pairs = np.indices((512, 512), dtype=np.uint16).reshape(2, -1).T
    tally = tictally.count(pairs, rules="x-first", backend=backend)
    assert tally == Tally(x=626, o=316, draw=16, pending=4520, invalid=512 * 512 - 5478)
    assert tally.backend == backend
    outcomes = tictally.evaluate(pairs, rules="x-first", backend=backend)
    assert outcomes.dtype == np.uint8 and Tally(*np.bincount(outcomes)) == tally


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", ">i4", "f2", "f4", "f8"])
@pytest.mark.parametrize("shape", [(-1, 9), (-1, 3, 3)])
def test_cells_of_any_type(dtype: str, shape: tuple[int, ...]) -> None:
    assert np.array_equal(tictally.evaluate(CELLS.astype(dtype).reshape(shape), cells=(1, -1, 0)), OUTCOMES)


def test_any_strides_order_and_alignment() -> None:
    unaligned = np.frombuffer(b"\0" + BOARDS.tobytes(), np.uint16, offset=1).reshape(-1, 2)
    for boards in [np.asfortranarray(BOARDS), BOARDS.astype(">u2"), unaligned]:
        assert np.array_equal(tictally.evaluate(boards), OUTCOMES)
    assert np.array_equal(tictally.evaluate(BOARDS[::-3]), OUTCOMES[::-3])
    assert np.array_equal(tictally.evaluate(np.asfortranarray(CELLS)[::2], cells=(1, -1, 0)), OUTCOMES[::2])


def test_nested_lists_and_anything_with_an_array() -> None:
    class Tensor:
        def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
            return CELLS

    for cells in [Tensor(), CELLS.tolist(), list(CELLS), CELLS.astype(object)]:
        assert np.array_equal(tictally.evaluate(cells, cells=(1, -1, 0)), OUTCOMES)


def test_packed_boards_are_not_copied() -> None:
    boards = np.zeros((1_000_000, 2), np.uint16)
    tracemalloc.start()
    tally = tictally.count(boards)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tally == Tally(pending=1_000_000) and peak < boards.nbytes / 10


@pytest.mark.parametrize("pairs", [[[0, 0], [1, 1]], BOARDS.astype(np.int16), BOARDS.astype(np.uint32)])
def test_only_uint16_is_taken_for_masks(pairs: Any) -> None:
    with pytest.raises(ValueError, match=r'use uint16 \(N,2\) for packed boards.* notation="moves"'):
        tictally.count(pairs)


def test_numeric_cells_are_never_guessed() -> None:
    with pytest.raises(ValueError, match=r"cells=\(1, -1, 0\)"):
        tictally.count(CELLS)


def test_padded_moves() -> None:
    moves = tictally.generate(3000, seed=1, unfinished=0.2, moves=True)
    assert np.array_equal(tictally.evaluate(moves), OUTCOMES)
    from_one = np.pad(np.where(moves < 0, 99, moves + 1), [(0, 0), (0, 3)], constant_values=99)
    assert np.array_equal(tictally.evaluate(from_one, notation="moves", base=1, pad=[99]), OUTCOMES)


def test_a_bad_cell_is_named_by_its_row() -> None:
    cells = CELLS.copy()
    cells[2500, 4] = 7
    with pytest.raises(ValueError, match=r"^row 2501 \(data\[2500\]\): "):
        tictally.count(cells, cells=(1, -1, 0))


@pytest.mark.parametrize("nothing", [[], BOARDS[:0], CELLS[:0], np.array([], dtype=str)])
def test_no_records(nothing: Any) -> None:
    assert tictally.count(nothing) == Tally()
    assert tictally.evaluate(nothing, best=True).best.shape == (0, 9)


@pytest.mark.parametrize("dtype", ["S9", "U9", "S1", "U1"])
@pytest.mark.filterwarnings("ignore:skipped 1 malformed")
def test_a_long_array_of_letters_reads_as_a_list_does(dtype):
    boards = ["XXXOO....", "XO.......", "OOOXX.X.."] * 50 + ["XXXOOO...", "XXXOO..#."]
    array = np.array(boards if "9" in dtype else [list(board) for board in boards], dtype)
    assert tictally.count(array, malformed="skip") == tictally.count(boards, malformed="skip")
