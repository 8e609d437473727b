"""OpenSpiel plays the games and says who won."""

import random
from typing import Any

import numpy as np
import pyspiel
import pytest

import tictally
from tictally import Outcome


@pytest.fixture(scope="module")
def states() -> list[Any]:
    game, chance, states = pyspiel.load_game("tic_tac_toe"), random.Random(1), []
    for _ in range(300):
        state = game.new_initial_state()
        states.append(state)
        while not state.is_terminal():
            state = state.child(chance.choice(state.legal_actions()))
            states.append(state)
    return states


def result(state: Any) -> Outcome:
    return (
        {1: Outcome.X, -1: Outcome.O, 0: Outcome.DRAW}[state.returns()[0]] if state.is_terminal() else Outcome.PENDING
    )


def test_printed_boards(states: list[Any]) -> None:
    expected = [result(state) for state in states]
    assert set(expected) == set(Outcome) - {Outcome.INVALID}
    assert tictally.evaluate([str(state) for state in states], rules="x-first").tolist() == expected


def test_histories(states: list[Any]) -> None:
    expected = [result(state) for state in states]
    assert tictally.evaluate([state.history() for state in states]).tolist() == expected
    assert tictally.evaluate([state.history_str() for state in states]).tolist() == expected


def test_observations(states: list[Any]) -> None:
    # The planes are empty, O and X.
    cells = np.reshape([state.observation_tensor(0) for state in states], (-1, 3, 3, 3)).argmax(axis=1)
    assert tictally.evaluate(cells, cells=(2, 1, 0)).tolist() == [result(state) for state in states]


def test_observations_as_they_come(states: list[Any]) -> None:
    tensors, expected = [state.observation_tensor(0) for state in states], [result(state) for state in states]
    for data in [tensors, np.array(tensors, np.float32).reshape(-1, 3, 3, 3)]:
        assert tictally.evaluate(data, planes="empty,o,x", rules="x-first").tolist() == expected
    for state, tensor in zip(states[:50], tensors, strict=False):
        (record,) = tictally.sniff([tensor], planes="empty,o,x,first")["records"]
        assert record["board"] == str(state).upper().replace("\n", "")
    with pytest.raises(ValueError, match='planes="empty,o,x"'):
        tictally.count(tensors)


def test_open_spiel_replays_generated_games() -> None:
    game, moves = pyspiel.load_game("tic_tac_toe"), tictally.generate(300, seed=1, unfinished=0.2, moves=True)
    for row, outcome in zip(moves, tictally.evaluate(moves), strict=True):
        state = game.new_initial_state()
        for cell in row[row >= 0].tolist():
            state.apply_action_with_legality_check(cell)
        assert result(state) == outcome


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_ratings_equal_open_spiels(seed: int | None) -> None:
    game, positions = pyspiel.load_game("tic_tac_toe"), tictally.positions(all=True)
    weights = positions.legal * (1.0 if seed is None else np.random.default_rng(seed).random((4520, 9)) ** 4)
    by_board = {
        board: [(cell, share) for cell, share in enumerate(row / row.sum()) if share]
        for board, row in zip(positions.text(), weights, strict=True)
    }
    # A state is known there by its moves.
    by_history, stack = {}, [("", "." * 9)]
    while stack:
        history, board = stack.pop()
        by_history[history] = by_board[board]
        mark = "XO"[board.count(".") % 2 == 0]
        children = [(cell, board[:cell] + mark + board[cell + 1 :]) for cell, _ in by_board[board]]
        stack += [(f"{history}, {cell}".lstrip(", "), child) for cell, child in children if child in by_board]
    rating = tictally.rate("random" if seed is None else weights)
    assert rating["exploitability"] == pytest.approx(pyspiel.exploitability(game, by_history), abs=1e-12)
    players = [pyspiel.TabularPolicy(by_history), pyspiel.UniformRandomPolicy(game)]
    gain = pyspiel.expected_returns(game.new_initial_state(), players, -1, True)[0]
    assert rating["as_x"]["vs_random"]["win"] - rating["as_x"]["vs_random"]["loss"] == pytest.approx(gain, abs=1e-9)
