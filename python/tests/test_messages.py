"""Errors and warnings name keywords, and leave the user's own text alone."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest

import tictally

BOARDS = ["XXXOO....", "XOXXOOOXX", "XO......."]
MOVES = tictally.generate(50, seed=1, moves=True)
MOVE_ROWS = [{"match": game, "cell": cell} for game, row in enumerate(MOVES.tolist()) for cell in row if cell >= 0]


@pytest.mark.parametrize(
    ("data", "keywords", "remedy"),
    [
        ([{"a": BOARDS[0], "b": BOARDS[1]}], {}, 'give columns="a"; or if `b` is a board, give columns="b"'),
        ([{"--base 1": BOARDS[0], 'b"': BOARDS[1]}], {}, r'"--base 1"; or if `b"` is a board, give columns="b\""'),
        (["481", "452"], {}, "base=0 or base=1"),
        (np.where(MOVES < 0, 99, MOVES), {}, "pad=[99]"),
        (np.array([[1, 1, 1, 0.5, 0.5, *[np.nan] * 4]]), {}, 'cells=(1, 0.5, float("nan"))'),
        ([*BOARDS, "XO"], {}, 'malformed="skip"'),
        (MOVE_ROWS, {}, 'game="match"'),
        (["I would play [0, 3, 1, 4, 2] here."] * 3, {}, "extract=True"),
        (BOARDS, {"relative": True}, "drop relative="),
        (BOARDS, {"planes": "x"}, "correct planes="),
    ],
)
def test_remedies(data: Any, keywords: dict[str, Any], remedy: str) -> None:
    with pytest.raises(ValueError) as caught:
        tictally.count(data, **keywords)
    assert remedy in str(caught.value)


def test_a_file_name_is_not_reworded(tmp_path: Path) -> None:
    path = tmp_path / "--base 1.txt"
    path.write_text("XXXOO....\nXO.......\nXO\n")
    with pytest.raises(ValueError, match=r"--base 1\.txt:3:"):
        tictally.count(path)


def test_a_row_of_the_training_set() -> None:
    with pytest.raises(ValueError, match=r"^row 4 \(against\[3\]\): "):
        tictally.audit(BOARDS, against=[*BOARDS, "XO"])


def test_a_warning_points_at_its_caller() -> None:
    with pytest.warns(UserWarning, match="skipped 1 malformed record") as caught:
        tictally.count([*BOARDS, "XO"], malformed="skip")
    assert caught[0].filename == __file__
