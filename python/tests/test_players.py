import numpy as np
import polars as pl
import pytest

import tictally
from tictally import Grade

OPEN = tictally.positions(all=True)


def test_the_open_positions_have_masks_and_can_be_indexed():
    assert (len(OPEN), len(set(OPEN.text())), OPEN.legal.sum()) == (4520, 4520, 16167)
    assert OPEN[0].text().tolist() == ["........."] and len(OPEN[-1]) == 1 and len(OPEN[10:30]) == 20
    assert len(OPEN[OPEN.ply == 1]) == 9 and not (OPEN.best & ~OPEN.legal).any()
    assert (OPEN.to_move == OPEN.ply % 2).all()


def test_an_array_a_frame_and_a_file_are_one_player(tmp_path):
    weights = np.random.default_rng(0).integers(1, 9, (4520, 9)) * OPEN.legal
    frame = pl.DataFrame({"board": OPEN.text(), "policy": weights})
    frame.write_parquet(tmp_path / "player.parquet")
    games = tictally.generate(2000, moves=True, x_policy=weights, o_policy=weights)
    for player in [frame, frame.to_dicts(), tmp_path / "player.parquet", str(tmp_path / "player.parquet")]:
        assert tictally.rate(player) == tictally.rate(weights)
        assert (tictally.generate(2000, moves=True, x_policy=player, o_policy=player) == games).all()
    exact = tictally.rate(weights)["as_x"]["vs_random"]["win"]
    assert tictally.simulate(10**6, x_policy=weights).x / 10**6 == pytest.approx(exact, abs=0.0025)


def test_a_probability_weighs_its_action() -> None:
    frame = pl.DataFrame({"board": ["X........"] * 2, "action": [4, 1], "probability": [1.0, 0.0]})
    for player in [frame, frame.to_dicts()]:
        rating = tictally.rate(player, unseen="perfect")
        assert (rating["exploitability"], rating["positions_from_table"]) == (0, 1)


def test_positions_are_a_player():
    assert tictally.rate(OPEN)["exploitability"] == 0
    one_game = tictally.positions(["03142"])
    assert tictally.simulate(10, x_policy=one_game, o_policy=one_game).x == 10
    with pytest.raises(ValueError, match=r'unseen="random"(.|\n)*\n  X '):
        tictally.rate(one_game)
    assert tictally.rate(one_game, unseen="perfect")["exploitability"] > 0


def test_bad_players_are_refused_and_weight_on_taken_cells_is_reported():
    everywhere = np.ones((4520, 9))
    assert tictally.rate(everywhere)["illegal_share"] == pytest.approx(1 - 16167 / everywhere.size)
    with pytest.warns(UserWarning, match="taken cells"):
        tictally.simulate(1, o_policy=everywhere)
    everywhere[1, 3] = np.nan
    for player, message in [
        (everywhere, r"row 1: .* NaN(.|\n)*\. \. X"),
        (everywhere[1:], "4520"),
        ("perfct", "perfect"),
    ]:
        with pytest.raises(ValueError, match=message):
            tictally.rate(player)


def test_scores_and_cells_are_graded_as_a_column_is():
    logits = np.random.default_rng(0).normal(size=(4520, 9))
    frame = pl.DataFrame({"board": OPEN.text(), "move": logits.argmax(axis=1)})
    by_column = tictally.evaluate(frame, grade="move")
    for data, moves in [(OPEN, logits), (OPEN.board, logits.argmax(axis=1)), (frame, logits.reshape(-1, 3, 3))]:
        graded = tictally.evaluate(data, grade=moves)
        assert all(
            (getattr(graded, name) == getattr(by_column, name)).all() for name in ["grade", "missed_win", "proposed"]
        )
        assert tictally.count(data, grade=moves).grades == tictally.count(frame, grade="move").grades
    odd = tictally.evaluate(["XX.OO...."] * 4, grade=[5, -1, np.nan, 8], mover="o")
    assert odd.grade.tolist() == [Grade.BEST, Grade.ILLEGAL, Grade.MALFORMED, Grade.MISTAKE]
    with pytest.raises(ValueError, match="one for each"):
        tictally.evaluate(OPEN, grade=logits[1:])


def test_an_array_is_graded_for_the_player_whose_turn_it_is():
    positions = tictally.positions(["03142"], opener="o")
    verdicts = tictally.evaluate(positions, best=True, grade=positions.best)
    assert (verdicts.best == positions.best).all() and (verdicts.grade == tictally.Grade.BEST).all()
    with pytest.raises(ValueError, match="X opens"):
        tictally.rate(positions[::2], unseen="random")
