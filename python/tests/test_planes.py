"""One-hot planes and the mover's view. NumPy alone builds the data and judges it."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pytest

import tictally
from tictally import Outcome, Tally

BOARDS = tictally.generate(3000, seed=1, unfinished=0.4)
X, O = (BOARDS.T[:, :, None] >> np.arange(9) & 1).astype(bool)  # noqa: E741
MARKS = {"x": X, "o": O, "empty": ~(X | O)}
LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]
ENDINGS = [X[:, LINES].all(2).any(1), O[:, LINES].all(2).any(1), (X | O).all(1)]
OUTCOMES = np.select(ENDINGS, [Outcome.X, Outcome.O, Outcome.DRAW], Outcome.PENDING)
X_MOVES = (X.sum(1) == O.sum(1))[:, None]
MINE, THEIRS = np.where(X_MOVES, X, O), np.where(X_MOVES, O, X)

LAYOUTS = [
    ("x,o", 1, (2, 3, 3)),
    ("o,x", 1, (2, 9)),
    ("x,o", 1, (18,)),
    ("x,o", 2, (3, 3, 2)),
    ("o,x", 2, (9, 2)),
    ("x,o", 2, (18,)),
    ("empty,o,x", 1, (3, 3, 3)),
    ("x,o,empty", 1, (3, 9)),
    ("empty,o,x", 1, (27,)),
    ("x,empty,o", 2, (3, 3, 3)),
    ("empty,x,o", 2, (9, 3)),
    ("x,o,empty", 2, (27,)),
]


def planes(order: str = "x,o", axis: int = 1, shape: tuple[int, ...] = (2, 3, 3)) -> Any:
    return np.stack([MARKS[name] for name in order.split(",")], axis).reshape(-1, *shape)


def assert_read(data: Any, **keywords: Any) -> None:
    """Outcomes survive a transposed board, so the cells are checked through the best moves."""
    verdicts = tictally.evaluate(data, rules="x-first", best=True, **keywords)
    assert np.array_equal(verdicts.outcome, OUTCOMES)
    assert np.array_equal(verdicts.best, tictally.evaluate(BOARDS, best=True).best)


@pytest.mark.parametrize("dtype", ["?", "i1", ">i8", "f2", "f4"])
@pytest.mark.parametrize(("order", "axis", "shape"), LAYOUTS)
def test_arrays(order: str, axis: int, shape: tuple[int, ...], dtype: str) -> None:
    assert_read(planes(order, axis, shape).astype(dtype), planes=order)


@pytest.mark.parametrize(("order", "axis", "shape"), LAYOUTS)
def test_lists_and_files(order: str, axis: int, shape: tuple[int, ...], tmp_path: Path) -> None:
    array = planes(order, axis, shape)
    np.save(tmp_path / "fortran.npy", np.asfortranarray(array))
    for data in [array.tolist(), array.astype(float).tolist(), pa.array(array.tolist()), tmp_path / "fortran.npy"]:
        assert_read(data, planes=order)
    assert_read([{"step": step, "obs": obs} for step, obs in enumerate(array.tolist())], planes=order)


@pytest.mark.parametrize(("order", "axis", "shape"), LAYOUTS)
def test_one_board_without_a_batch(order: str, axis: int, shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        board = planes(order, axis, shape)[OUTCOMES == Outcome.O][0]
        assert tictally.count(board, planes=f"{order},{'first' if axis == 1 else 'last'}") == Tally(o=1)


def test_the_movers_view() -> None:
    observations = np.stack([MINE, THEIRS], 2).reshape(-1, 3, 3, 2)
    assert_read(observations, planes="x,o", relative=True)
    assert_read([{"obs": obs} for obs in observations.tolist()], planes="x,o", relative=True)
    assert_read(MINE.astype(np.int8) - THEIRS, cells=(1, -1, 0), relative=True)
    with pytest.raises(ValueError, match='planes="x,o", relative=True'):
        tictally.count(observations)


def test_the_order_is_never_guessed() -> None:
    with pytest.raises(ValueError, match=r'legal with planes="empty,o,x"$'):
        tictally.count(planes("empty,o,x", 1, (3, 3, 3)))


def test_a_bad_value_is_named_by_its_row() -> None:
    array = planes().astype(np.float32)
    array[2500, 1, 2, 0] = 0.5
    ragged = planes().astype(int).tolist()
    ragged[2500][1].pop()
    for data in [array, ragged]:
        with pytest.raises(ValueError, match=r"^row 2501 \(data\[2500\]\): "):
            tictally.count(data, planes="x,o")


def test_planes_that_contradict_each_other() -> None:
    array = planes("x,o,empty", 1, (3, 3, 3))
    array[7, 2] = True
    with pytest.raises(ValueError, match=r"^row 8 \(data\[7\]\): "):
        tictally.count(array, planes="x,o,empty")
    assert tictally.count(np.ones((1, 2, 3, 3), bool), planes="x,o") == Tally(invalid=1)


def test_a_larger_board_is_named() -> None:
    with pytest.raises(ValueError, match="4x4"):
        tictally.count(np.zeros((10, 2, 4, 4)), planes="x,o")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_archives(save: Any, tmp_path: Path) -> None:
    path = tmp_path / "replay.npz"
    save(path, value=np.zeros(3000), obs=planes(), notes=np.array(["a"]))
    assert_read(path, planes="x,o")
    save(path, BOARDS)
    assert_read(path)
    save(path, policy=np.full((3000, 9), 1 / 9), obs=planes(), packed=BOARDS)
    assert_read(path, columns="obs", planes="x,o")
    assert_read(path, columns="packed")
    with pytest.raises(ValueError, match='give columns="obs"'):
        tictally.count(path)
    with pytest.raises(ValueError, match="no array of that name"):
        tictally.count(path, columns="boards")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_damaged_archives(save: Any, tmp_path: Path) -> None:
    path = tmp_path / "replay.npz"
    save(path, boards=BOARDS)
    whole = path.read_bytes()
    for damaged in [whole[:-100], whole[:2000] + bytes([whole[2000] ^ 1]) + whole[2001:]]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            tictally.count(path)


def test_pettingzoo_episodes_from_either_players_view():
    from pettingzoo.classic import tictactoe_v3

    env, random, views, winners = tictactoe_v3.env(), np.random.default_rng(0), [], []
    for _ in range(300):
        env.reset()
        for agent in env.agent_iter():
            seen, reward, is_over, _, _ = env.last()
            if is_over:
                views.append(seen["observation"])
                winners.append("draw" if reward == 0 else "x" if (reward > 0) == (agent == "player_1") else "o")
            env.step(None if is_over else random.choice(np.flatnonzero(seen["action_mask"])))
    outcomes = tictally.evaluate(np.array(views), planes="x,o", relative=True)
    assert len(winners) == 600
    assert [tictally.Outcome(code).name.lower() for code in outcomes] == winners
