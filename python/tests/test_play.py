import numpy as np
import pytest

import tictally
from tictally import Tally


def test_boards_moves_and_tally_are_of_the_same_games() -> None:
    play = {"seed": 7, "o_policy": "mixed:0.5", "unfinished": 0.25}
    boards, moves = tictally.generate(20_000, **play), tictally.generate(20_000, moves=True, **play)
    assert (boards.dtype, boards.shape, moves.dtype, moves.shape) == (np.uint16, (20_000, 2), np.int8, (20_000, 9))
    bits = np.where(moves < 0, 0, 1 << moves.clip(0).astype(int))
    assert np.array_equal(boards, np.stack([bits[:, ::2].sum(1), bits[:, 1::2].sum(1)], axis=1))
    tally = tictally.simulate(20_000, **play)
    assert tally == tictally.count(boards, rules="x-first")
    assert tally.pending == pytest.approx(5000, abs=300)


def test_a_game_depends_on_its_seed_and_number_alone() -> None:
    whole = tictally.generate(20_000, seed=3, threads=2)
    assert np.array_equal(tictally.generate(100, seed=3, start=19_900, backend="gpu", device=0), whole[-100:])
    assert not np.array_equal(tictally.generate(100, seed=4), whole[:100])


def test_policies() -> None:
    assert tictally.simulate(1000, x_policy="perfect", o_policy="perfect") == Tally(draw=1000)
    assert tictally.simulate(1000, x_policy="perfect").o == tictally.simulate(1000, o_policy="perfect").x == 0


def test_no_games_and_too_many() -> None:
    assert tictally.generate(0).shape == (0, 2) and tictally.simulate(0) == Tally()
    with pytest.raises(MemoryError, match="in parts"):
        tictally.generate(2**62)
