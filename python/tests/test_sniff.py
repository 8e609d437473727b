import math
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import tictally

MOVES = tictally.generate(50, seed=1, moves=True)
CELLS = np.array([[1, 1, 1, 2, 2, np.nan, np.nan, np.nan, np.nan]])


def test_a_table(tmp_path: Path) -> None:
    path = tmp_path / "games.csv"
    path.write_text("id,board\n1,XXXOO....\n2,XO.......\n3,XO..Z....\n")
    found = tictally.sniff(path)
    pins = {"format": "table", "columns": "board", "header": True, "notation": "boards", "delimiter": ","}
    assert found["keywords"] == pins
    assert found["flags"][:4] == ["--format", "table", "--columns", "board"]
    assert [column["name"] for column in found["columns"]] == ["id", "board"]
    assert found["records"][0]["text"] == "1,XXXOO...."
    assert found["malformed"]["line"] == 4 and "--" not in found["malformed"]["problem"]


@pytest.mark.parametrize(
    ("data", "keywords"),
    [
        ([], {}),
        (["XXXOO....", "XO......."], {}),
        (["XXXOO....", "?"], {"malformed": "invalid"}),
        (["I play [0, 3, 1, 4, 2].", "So: X.O/.../..."], {"extract": True}),
        ([{"id": 7, "a, b": "XXXOO...."}], {}),
        ([{"game": 1, "cell": cell} for cell in (0, 3, 1, 4, 2)], {"game": "game"}),
        ([{"cell": cell} for cell in (0, 3, 1, 4, 2)], {"format": "move-rows"}),
        (tictally.generate(50, seed=1), {}),
        (MOVES, {}),
        (np.where(MOVES < 0, 99, MOVES + 1), {"pad": [99]}),
        (CELLS, {"cells": (1, 2, math.nan)}),
        (np.nan_to_num(CELLS) / 2, {"cells": (0.5, 1, 0), "relative": True}),
        (np.zeros((4, 3, 3, 2), bool), {"planes": "x,o,last"}),
    ],
)
def test_the_keywords_pin_the_reading(data: Any, keywords: dict[str, Any]) -> None:
    found = tictally.sniff(data, **keywords)
    assert np.array_equal(tictally.evaluate(data, **found["keywords"]), tictally.evaluate(data, **keywords))
    assert tictally.sniff(data, **found["keywords"])["records"] == found["records"]
    assert all(repr(found["keywords"][name]) == repr(value) for name, value in keywords.items())


def test_an_alternative_has_keywords_too() -> None:
    rows = [{"board": "XXXOO....", "guess": "XO......."}] * 3
    (other,) = tictally.sniff(rows)["alternatives"]
    assert tictally.count(rows).x == tictally.count(rows, **other["keywords"]).pending == 3


def test_it_raises_what_count_would() -> None:
    with pytest.raises(ValueError, match="base=0 or base=1"):
        tictally.sniff(["481", "452"])
    with pytest.raises(TypeError, match="'rule'"):
        tictally.sniff(["48"], rule="lines")
