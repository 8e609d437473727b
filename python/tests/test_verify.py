from pathlib import Path

import numpy as np
import pytest

import tictally

SAMPLE = Path(__file__).parents[2] / "samples" / "outcome.wgsl"


def test_verdicts_with_x_and_o_swapped():
    boards = tictally.generate(5000, seed=3)
    codes = np.asarray(tictally.evaluate(boards))
    tally = tictally.count(boards)
    assert tictally.verify(boards, codes)["agree"]

    found = tictally.verify(boards, np.array([1, 0, 2, 3, 4])[codes])
    assert (found["boards"], found["disagreements"], len(found["first"])) == (5000, tally.x + tally.o, 10)
    assert found["by_outcome"] == [
        {"ours": "x", "theirs": "o", "count": tally.x},
        {"ours": "o", "theirs": "x", "count": tally.o},
    ]


def test_verdicts_may_be_words_outcomes_or_a_file(tmp_path):
    boards = ["XXXOO....", "XO......."]
    (tmp_path / "mine.txt").write_text("X\nPending\n")
    for verdicts in (["x", "PENDING"], [tictally.Outcome.X, tictally.Outcome.PENDING], tmp_path / "mine.txt"):
        assert tictally.verify(boards, verdicts)["agree"]
    with pytest.raises(ValueError, match="ends after 1 verdict"):
        tictally.verify(boards, [0])
    with pytest.raises(ValueError, match="either verdicts or a shader"):
        tictally.verify(boards)


def test_a_shader_as_a_path_or_as_text():
    assert tictally.verify(shader=SAMPLE)["disagreements"] > 0
    assert tictally.verify(shader=SAMPLE.read_text().replace("0x045u", "0x054u"))["agree"]
