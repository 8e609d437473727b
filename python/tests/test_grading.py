"""Groups, grades, kept rows and training positions."""

import datetime
import pickle
import runpy

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tictally
from tictally import Grade, Outcome, Tally

REPLIES = pl.DataFrame(
    {
        "model": ["big", "big", "small", "small"],
        "step": [10, 2, 2, 2],
        "board": ["XX.OO...."] * 4,
        "reply": ["I take c1.", "row 0, column 2", "Move: (2, 2)", None],
    }
)
GRADING = {"grade": "reply", "extract": True, "malformed": "invalid"}


def test_groups_have_grades_and_add_up():
    groups = tictally.count(REPLIES, by="model", **GRADING)
    assert groups["big"].grades == {"best": 2, "mistake": 0, "illegal": 0, "malformed": 0, "missed_win": 0}
    assert groups["small"].grades == {"best": 0, "mistake": 1, "illegal": 0, "malformed": 1, "missed_win": 1}
    assert pickle.loads(pickle.dumps(sum(groups.values()))) == tictally.count(REPLIES, **GRADING)
    assert list(tictally.count(REPLIES, by=["model", "step"])) == [("big", "2"), ("big", "10"), ("small", "2")]
    assert tictally.count(REPLIES.to_dicts(), by="model") == {"big": Tally(pending=2), "small": Tally(pending=2)}


def test_a_reply_that_is_no_move_follows_malformed():
    verdicts = tictally.evaluate(REPLIES, **GRADING)
    assert verdicts.grade.tolist() == [Grade.BEST, Grade.BEST, Grade.MISTAKE, Grade.MALFORMED]
    assert verdicts.missed_win.tolist() == [False, False, True, False]
    with pytest.raises(ValueError, match=r'row 4 \(data\[3\]\): this proposes no one move: .* malformed="invalid"'):
        tictally.evaluate(REPLIES, grade="reply", extract=True)
    with pytest.raises(ValueError, match=r"`name` is no column here.*model, step, board, reply"):
        tictally.count(REPLIES, by="name")


def test_a_side():
    games = [{"as": "X", "moves": [0, 3, 1, 4, 2]}, {"as": "O", "moves": [0, 3, 1, 4, 2]}]
    assert [tictally.count(games, side=side, opener="x").side["wins"] for side in ("x", "o", "as")] == [2, 0, 1]


def test_parquet_rows_are_kept_with_their_types(tmp_path):
    moment = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
    rows = 300_000
    table = pa.table(
        {
            "id": pa.array(np.arange(rows, dtype=np.uint64) + 2**63),
            "when": pa.array([moment] * rows, pa.timestamp("ms", "Europe/Oslo")),
            "verdict": pa.array(["mine", None, "too"] * (rows // 3)).dictionary_encode(),
            "board": pa.array(["XXXOO....", "XO.......", None] * (rows // 3), pa.large_string()),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=70_000)
    written = tictally.convert(tmp_path / "in.parquet", tmp_path / "out.parquet", best=True, malformed="invalid")
    kept = pq.read_table(tmp_path / "out.parquet")
    assert written == rows and kept.select(table.column_names).to_pylist() == table.to_pylist()
    assert kept.schema.types[:4] == table.schema.types
    assert kept.select(["verdict_2", "value", "best"]).slice(0, 3).to_pydict() == {
        "verdict_2": ["x", "pending", "invalid"],
        "value": [None, "x", None],
        "best": [None, [3, 4, 6], None],
    }
    with pytest.warns(UserWarning, match="skipped 100000"):
        tictally.convert(table, tmp_path / "out.parquet", keep=True, only="pending", malformed="skip")
    assert pq.read_table(tmp_path / "out.parquet")["id"].to_pylist() == table["id"].to_pylist()[1::3]
    with pytest.raises(ValueError, match="which is not csv"):
        tictally.convert(table, tmp_path / "out.csv", keep=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.parquet", "out.parquet"]


def test_positions_as_arrays_are_those_of_the_file(tmp_path):
    games = tictally.generate(3000, moves=True, unfinished=0.2)
    found = tictally.positions(games, symmetries=True)
    assert tictally.convert(games, tmp_path / "a.parquet", positions=True, symmetries=True) == len(found)
    assert pa.table(found).to_pydict() == pq.read_table(tmp_path / "a.parquet").to_pydict()
    assert len(found) == 8 * (games >= 0).sum()

    solved = tictally.evaluate(found.planes(relative=True), planes="x,o", relative=True, best=True)
    assert (solved.value == found.value).all() and (solved.best == found.best).all()
    assert (tictally.evaluate(found.planes(), planes="x,o", best=True).value == found.value).all()
    for_x = np.where(found.to_move == Outcome.X, 1, -1) * found.value_for_mover()
    assert (for_x == np.array([1, -1, 0])[found.value]).all()


def test_the_example_that_trains_and_grades(repository, capsys):
    names = runpy.run_path(str(repository / "examples" / "train_and_grade.py"))
    shares = [tally.grades["best"] / tally.boards for tally in names["by_checkpoint"].values()]
    assert shares[0] < 0.6 and shares[-1] > 0.8 and not set(names["train"].text()) & set(names["test"].text())


def test_a_log_of_real_play_needs_no_glue():
    rows = [{"who": who, "board": "XX.OO....", "reply": "Not 2. PICK[5]"} for who in "OX"]
    verdicts = tictally.evaluate(rows, grade="reply", mover="who", base=0, answer=r"PICK\[(\d)\]")
    assert (verdicts.grade.tolist(), verdicts.proposed.tolist()) == ([0, 1], [5, 5])
    tokens = np.array([[0, 3, 1, 4, 2, 10, 7, 7, 1, 0, 0]])
    assert tictally.count(tokens, eos=10, opener="o") == tictally.Tally(o=1)
    table = tictally.table(rows, by="who")
    assert [(row["who"], row["pending"], row["pending_high"]) for row in table] == [("O", 1, 1.0), ("X", 1, 1.0)]
