"""Writes data.csv, and from the same source the complete rows of train.csv and test.csv.

Usage: inputs.py SEED SHARE_MISSING random|block SOURCE [ROWS [COLUMNS]]

SOURCE is a file in $BOLTZLAB_DATA, whose rows are shuffled, or else factors, groups or chain. This
is a program of its own, because a child's peak memory is never below that of its parent.
"""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

TRAIN_ROWS, TEST_ROWS = 5000, 2000
ITEMS_OF_A_FACTOR = 12


def draw(source: str, seed: int, rows: int, columns: int, stream: int) -> Any:
    """The seed fixes the distribution, and each stream has other rows of it."""
    items, people = np.random.default_rng(seed), np.random.default_rng([seed, stream])
    if source == "chain":  # Each cell tends to repeat the one before it.
        return np.cumsum(people.random((rows, columns)) < items.uniform(0.1, 0.4, columns), 1) % 2
    # A questionnaire: each item measures one of several traits, which share a part of their spread.
    factors = max(columns // ITEMS_OF_A_FACTOR, 2)
    traits = 0.8 * people.normal(size=(rows, factors)) + 0.6 * people.normal(size=(rows, 1))
    logits = traits[:, items.integers(factors, size=columns)] * items.uniform(0.8, 2.6, columns)
    return people.random((rows, columns)) < 1 / (1 + np.exp(items.normal(0.5, 1, columns) - logits))


def write(file: str, cells: Any, grouped: bool = False) -> None:
    """A cell of 2 is missing."""
    names = [f"x{column}" for column in range(cells.shape[1])] + ["group"] * grouped
    cells = np.column_stack([cells, np.arange(len(cells)) % 2]) if grouped else cells
    text = np.full((len(cells), 2 * len(names)), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = cells + ord("0"), ord("\n")
    Path(file).write_bytes(f"{','.join(names)}\n".encode() + text.tobytes().replace(b"2", b"NA"))


def main(seed: int, missing: float, block: bool, source: str, shape: list[int]) -> None:
    rng = np.random.default_rng([seed, 3])
    if "/" in source:
        other = rng.permutation(pd.read_csv(Path(os.environ["BOLTZLAB_DATA"], source), dtype="u1",
                                            header=0 if source.endswith(".csv") else None).values)
        data = other[-shape[0]:] if shape else other
    else:
        other = draw(source, seed, TRAIN_ROWS + TEST_ROWS, shape[1], 1)
        data = draw(source, seed, shape[0], shape[1], 2)
    chance = np.linspace(1, 0, data.shape[1], endpoint=False) if block else rng.random(data.shape)
    write("data.csv", np.where(chance <= missing, 2, data), source == "groups")
    write("train.csv", other[:TRAIN_ROWS])
    write("test.csv", other[TRAIN_ROWS:][:TEST_ROWS])


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3] == "block", sys.argv[4],
         [int(size) for size in sys.argv[5:]])
