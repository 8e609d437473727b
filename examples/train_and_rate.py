"""Trains a small network on all 4,520 open positions, rates each checkpoint, and has the last one play a corpus."""

import numpy as np

import tictally

positions, random = tictally.positions(all=True), np.random.default_rng(0)
features = np.tanh(
    positions.planes(relative=True).reshape(-1, 18) @ random.normal(size=(18, 800)) + random.normal(size=800)
)
fit, layer, ratings = np.linalg.pinv(features), np.zeros((800, 9)), []
for step in range(301):
    logits = features @ layer
    weights = np.exp(logits - logits.max(axis=1, keepdims=True)) * positions.legal
    if step % 100 == 0:
        ratings.append(tictally.rate(weights))
        print(step, ratings[-1]["exploitability"], tictally.count(positions, grade=weights).grades)
    wanted = weights * positions.best
    error = wanted / wanted.sum(axis=1, keepdims=True) - weights / weights.sum(axis=1, keepdims=True)
    layer += 4 * (fit @ error)

corpus = tictally.generate(100_000, moves=True, x_policy=weights, o_policy=weights)
