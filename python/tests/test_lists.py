import random
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pytest

import tictally
from tictally import Outcome, Reason, Tally

X, DRAW, PENDING, INVALID = Outcome.X, Outcome.DRAW, Outcome.PENDING, Outcome.INVALID
LINES = ["XXXOO....", "XOXXOOOXX", "XO......."]
# What a file reader would pass over, or join to the next line.
JUNK = ["", " ", "\n", "# note", "// note", "end", "Games of May", "board", "[0,0],[1,", '"', "\\", "{", "\0", "\ud800"]


@pytest.mark.parametrize(
    "strings",
    [
        LINES,
        tuple(LINES),
        np.array(LINES),
        np.array(LINES, dtype="S"),
        np.array(LINES, dtype=object),
        pa.array(LINES),
        pa.chunked_array([LINES[:1], LINES[1:]]),
        np.array([list(line) for line in LINES]),
        ["XXX\nOO.\n...", "XOX\nXOO\nOXX\n", "XO.\r\n...\r\n..."],
        ["\n───┼───┼───\n".join(" " + " │ ".join(line[at : at + 3]) for at in (0, 3, 6)) for line in LINES],
        ["03142", "012435768", "01"],
        [[0, 3, 1, 4, 2], [0, 1, 2, 4, 3, 5, 7, 6, 8], [0, 1]],
        pa.array([[0, 3, 1, 4, 2], [0, 1, 2, 4, 3, 5, 7, 6, 8], [0, 1]]),
        [{"id": number, "board": line} for number, line in enumerate(LINES)],
    ],
)
def test_each_item_is_one_record(strings: Any) -> None:
    assert tictally.evaluate(strings).tolist() == [X, DRAW, PENDING]


def test_games_of_pairs_whether_or_not_equally_long() -> None:
    game = [(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)]
    assert tictally.evaluate([game]).tolist() == [X]
    assert tictally.evaluate([game, game]).tolist() == [X, X]
    assert tictally.evaluate([game, game[:2]]).tolist() == [X, PENDING]
    assert tictally.evaluate([[], []]).tolist() == [PENDING, PENDING]


def test_an_item_for_each_move(tmp_path: Path) -> None:
    games = [[0, 3, 1, 4, 2], [4, 0]]
    rows = [{"id": number, "row": cell // 3, "col": cell % 3} for number, game in enumerate(games) for cell in game]
    for data in [rows, pa.Table.from_pylist(rows)]:
        assert tictally.evaluate(data, game="id").tolist() == [X, PENDING]
    pairs = np.array([[number, cell] for number, game in enumerate(games) for cell in game])
    assert tictally.evaluate(pairs, game="1").tolist() == [X, PENDING]
    (tmp_path / "game.txt").write_text("0\n3\n1\n4\n2\n")
    for game in [games[0], [{"cell": cell} for cell in games[0]], tmp_path / "game.txt"]:
        assert tictally.evaluate(game, format="move-rows").tolist() == [X]


def test_extraction_takes_the_last_record_in_each_item() -> None:
    replies = ["From XO./.../... I reach\nXXX\nOO.\n...", "No idea.", "The game goes [4, 0, 8]."]
    assert tictally.evaluate(replies, extract=True, base=0, malformed="invalid").tolist() == [X, INVALID, PENDING]
    assert tictally.count([], extract=True) == Tally()


@pytest.mark.parametrize("junk", [*JUNK, None, float("nan")])
def test_no_item_is_passed_over(junk: Any) -> None:
    with pytest.raises(ValueError, match=r"^row 1 \(data\[0\]\): "):
        tictally.count([junk, *LINES])
    verdicts = tictally.evaluate([junk, *LINES, junk], malformed="invalid", why=True)
    assert verdicts.outcome.tolist() == [INVALID, X, DRAW, PENDING, INVALID]
    assert verdicts.reason[0] == Reason.MALFORMED


@pytest.mark.parametrize("junk", JUNK)
def test_a_lone_bad_answer_gets_its_verdict(junk: str) -> None:
    assert len(tictally.evaluate([junk], malformed="invalid")) == 1


@pytest.mark.parametrize(("win", "notation"), [("XXX\nOO.\n...", "boards"), ("0 3 1 4 2", "moves")])
@pytest.mark.parametrize("length", [50, 200_000])
def test_verdicts_stay_in_step_with_the_strings(win: str, notation: str, length: int) -> None:
    answers = random.Random(1).choices([win] * 8 + JUNK, k=length)
    outcomes = tictally.evaluate(answers, notation=notation, base=0, malformed="invalid")
    assert (outcomes == X).tolist() == [answer == win for answer in answers]


def test_rows_count_strings_and_not_their_lines() -> None:
    with pytest.raises(ValueError, match=r"^row 3 \(data\[2\]\): "):
        tictally.count(["XXX\nOO.\n...", "XO.\n...\n...", "XO.\n.Z.\n..."])


def test_skipping_warns_at_the_line_of_the_call() -> None:
    with pytest.warns(UserWarning, match=r"skipped 1 malformed record:\nrow 4 \(data\[3\]\)") as caught:
        assert tictally.count([*LINES, "XO"], malformed="skip") == Tally(x=1, draw=1, pending=1, skipped=1)
    assert caught[0].filename == __file__


def test_a_format_still_names_the_notation() -> None:
    assert tictally.evaluate(["010101012"], format="moves").tolist() == [INVALID]


def test_a_single_item_is_one_record_whatever_it_holds() -> None:
    for item in (["0", "3", "1", "4", "resign"], LINES[:2]):
        assert tictally.evaluate([item], notation="moves", base=0, malformed="invalid").tolist() == [INVALID]


def test_a_missing_game_is_no_game_of_no_moves() -> None:
    assert tictally.evaluate(["0 3 1 4 2", float("nan"), "0 1"], malformed="invalid").tolist() == [X, INVALID, PENDING]


def test_two_numbers_are_two_moves() -> None:
    assert tictally.evaluate([[1, 1], []], notation="moves", base=0).tolist() == [INVALID, PENDING]


def test_a_table_is_read_by_its_names() -> None:
    moves = {f"m{turn}": [cell] for turn, cell in zip([1, 3, 5, 2, 4], range(5), strict=True)}
    assert tictally.evaluate(pa.table(moves)).tolist() == [X]
    table = pa.table({"before": LINES[::-1], "after": LINES})
    assert tictally.evaluate(table, columns="after").tolist() == [X, DRAW, PENDING]


def test_arrays_that_could_be_misread_are_refused() -> None:
    with pytest.raises(ValueError, match="planes="):
        tictally.count(np.zeros((4, 9, 2), np.int8))
    with pytest.raises(ValueError, match="this array is"):
        tictally.count(np.zeros((4, 3, 3), np.int8), notation="moves")
    with pytest.raises(ValueError, match="masked"):
        tictally.count(np.ma.masked_equal([[4, 0, 8]], 8), notation="moves")
