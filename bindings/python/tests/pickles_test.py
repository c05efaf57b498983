"""Pickles that version 0.2 wrote, and the answers that it gave. Never write them again."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

FOLDER = Path(__file__).parent / "testdata"
X = {"mood": ["high", "high", "low", "low", "low", "high"] * 10,
     "sex": ["F", "M", "M", "F", "M", "F"] * 10, "pain": [5, 4, 1, 2, 9, 1] * 10}


def test_an_old_model_opens_whole():
    model = pickle.loads((FOLDER / "model-0.2.pickle").read_bytes())
    assert model.weights_[0] == pytest.approx([0, 4.44875601803179, -6.229033833127515])
    assert model.score(X) == pytest.approx(-1.6569921925459274)
    assert model.predict_proba(X)[0] == pytest.approx([0.00070939091, 0.64569972, 0.26284292])
    assert "mood = low" in model.figure().svg  # As that version coded it.
    assert "guessed-coding" in [one.code for one in model.diagnostics_]
    assert clone(model).get_params() == model.get_params() and model.na == 9
    assert model.hidden is None  # Its 0 did not forbid hidden units to a search.


def test_an_old_comparison_opens_whole():
    result = pickle.loads(gzip.decompress((FOLDER / "comparison-0.2.pickle.gz").read_bytes()))
    assert list(result.groups["rows"]) == [30, 30] and "<svg" in result.figure().svg
    assert np.isfinite(result.models["a"].score(X))
