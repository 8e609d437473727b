"""Trains a small network on generated positions, and grades three checkpoints on positions that it has not seen."""

import numpy as np
import polars as pl

import tictally

games = tictally.generate(50_000, moves=True, seed=1)
train = tictally.positions(games, split="train", unique=True, symmetries=True)
test = tictally.positions(games, split="test", unique=True)

inputs, held_out = (positions.planes(relative=True).reshape(-1, 18) * 1.0 for positions in (train, test))
targets = train.best / train.best.sum(axis=1, keepdims=True)
random = np.random.default_rng(0)
first, second = random.normal(0, 0.3, (18, 96)), random.normal(0, 0.1, (96, 9))

answers = []
for step in range(3001):
    if step in (0, 300, 3000):
        moves = (np.maximum(held_out @ first, 0) @ second).argmax(axis=1)
        answers.append(pl.DataFrame({"checkpoint": step, "board": test.text(), "move": moves}))
    batch = random.integers(len(train), size=256)
    hidden = np.maximum(inputs[batch] @ first, 0)
    odds = np.exp(hidden @ second)
    error = (odds / odds.sum(axis=1, keepdims=True) - targets[batch]) / len(batch)
    first -= inputs[batch].T @ (error @ second.T * (hidden > 0))
    second -= hidden.T @ error

by_checkpoint = tictally.count(pl.concat(answers), by="checkpoint", grade="move", base=0)
for checkpoint, tally in by_checkpoint.items():
    print(checkpoint, tally.grades)
