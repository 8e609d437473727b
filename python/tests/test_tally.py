import pickle

import pytest

import tictally
from tictally import Tally


def test_tallies_compare_by_their_counts_alone() -> None:
    tally = tictally.count(["XXXOO...."], backend="cpu")
    assert (tally.backend, tally.boards) == ("cpu", 1)
    assert tally == Tally(x=1) and hash(tally) == hash(Tally(x=1))
    assert tally != Tally(x=1, skipped=1)


def test_a_sum_keeps_what_its_parts_agree_on() -> None:
    total = sum([Tally(1, 2, 3, 4, 5, 6, backend="cpu", device="a"), Tally(x=10, backend="cpu", device="b")])
    assert total == Tally(11, 2, 3, 4, 5, 6)
    assert (total.boards, total.backend, total.device) == (25, "cpu", None)
    with pytest.raises(TypeError):
        _ = 1 + total


def test_a_pickle_names_no_private_module() -> None:
    pickled = pickle.dumps(Tally(1, 2, 3, 4, 5, 6, backend="gpu"))
    assert b"_tally" not in pickled
    assert pickle.loads(pickled) == Tally(1, 2, 3, 4, 5, 6) and pickle.loads(pickled).backend == "gpu"
