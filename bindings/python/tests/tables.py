"""Data for the tests, and answers by enumeration to hold the package to."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

NAMES = ["sad", "tired", "awake", "tense", "slow"]


def chain(rows: int = 300, columns: int = len(NAMES), seed: int = 0) -> NDArray[np.int64]:
    """Each column repeats the one before it in four rows of five."""
    flips = np.random.RandomState(seed).rand(rows, columns) < [0.4] + [0.2] * (columns - 1)
    return np.asarray(flips.cumsum(axis=1) % 2, np.int64)


def with_holes(bits: NDArray[Any]) -> NDArray[np.float64]:
    return np.where(np.random.RandomState(1).rand(*bits.shape) < 0.1, np.nan, bits)


def joint(model: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Every state's variables, its hidden units, and its probability."""
    visible, hidden = model.hidden_weights_.shape
    states = np.array(list(itertools.product([0, 1], repeat=visible + hidden)))
    x, h = states[:, :visible], states[:, visible:]
    odds = np.exp(x @ model.bias_ + (x @ model.weights_ * x).sum(axis=1) / 2
                  + h @ model.hidden_bias_ + (x @ model.hidden_weights_ * h).sum(axis=1))
    return x, h, odds / odds.sum()


def agreeing(states: NDArray[Any], row: NDArray[Any]) -> Any:
    return ((states == row) | np.isnan(row)).all(axis=1)
