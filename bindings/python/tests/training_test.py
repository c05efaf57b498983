"""Continuing, stopping and watching a fit, and probabilities as data."""

import os
import pickle
import shutil
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from running_test import interrupt
from sklearn.neural_network import BernoulliRBM
from tables import NAMES, chain

import boltzlab
from boltzlab import BoltzlabError, BoltzmannMachine

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
X = chain(600, 6)
GREY = np.abs(X - 0.3 * np.random.RandomState(0).rand(*X.shape) * (chain(600, 6, 1) == 1))
INDEPENDENT = np.log(np.where(X, X.mean(axis=0), 1 - X.mean(axis=0))).sum(axis=1).mean()


def codes(model):
    return [one.code for one in model.diagnostics_]


def program(folder, *words):
    return subprocess.run([os.environ["BOLTZLAB_PROGRAM"], *words, "--threads", "1"], cwd=folder,
                          capture_output=True, text=True)


def test_a_warm_start_matches_columns_by_name_and_keeps_the_codings():
    frame = pd.DataFrame(np.where(chain(), "Yes", "No"), columns=NAMES)
    model = BoltzmannMachine(hidden=2, warm_start=True).fit(frame)
    before = model.hidden_weights_
    model.set_params(rate=1e-6, epochs=1).fit(frame[NAMES[::-1]].assign(sad="Yes"))
    assert model.variables_ == NAMES and np.allclose(model.hidden_weights_, before, atol=1e-4)
    for name, value in {"hidden": 3, "select": "full", "threshold": 2}.items():
        with pytest.raises(BoltzlabError, match=name):
            pickle.loads(pickle.dumps(model)).set_params(**{name: value}).fit(frame)


def test_partial_fit_learns_and_goes_on_alike_after_a_pickle():
    model = BoltzmannMachine(hidden=6).partial_fit(np.zeros((2, 6)))
    for start in range(0, 20 * len(X), 20):
        model.partial_fit(X[start % len(X):][:20])
    assert model.score(X) > INDEPENDENT + 0.3 and not model.converged_
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.partial_fit(X).hidden_weights_, model.partial_fit(X).hidden_weights_)


def test_an_interrupt_and_a_limit_on_time_leave_the_model_so_far():
    model = BoltzmannMachine(hidden=6, epochs=10**6)
    interrupt(model.fit, X=X)
    assert codes(model)[-1] == "stopped-early" and not model.converged_
    with pytest.warns(boltzlab.BoltzlabWarning, match="stopped early"):
        model.set_params(max_seconds=0.5, warm_start=True).fit(X)
    assert model.score(X) > INDEPENDENT + 0.3


def test_ctrl_c_leaves_a_model_that_the_program_continues(tmp_path):
    np.save(tmp_path / "x.npy", X)
    words = [os.environ["BOLTZLAB_PROGRAM"], "fit", "x.npy", "-o", "m.json", "--hidden", "6",
             "--epochs", "1000000", "--report", "r.html", "--curve", "c.csv"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as fit:
        fit.stderr.readline()
        time.sleep(0.5)
        fit.send_signal(signal.SIGINT)
        said = fit.stderr.read()
    assert fit.returncode == 130 and "stopped early" in said and "converged" not in said
    assert "Learning curve" in (tmp_path / "r.html").read_text()
    assert program(tmp_path, "fit", "x.npy", "--init", "m.json", "-o", "m.json").returncode == 0
    assert boltzlab.load(tmp_path / "m.json").converged_


def test_ctrl_c_replaces_no_earlier_file(tmp_path):
    np.save(tmp_path / "x.npy", X)
    earlier = ["m.json", "m.stopped.json", "c.csv"]
    for name in earlier:
        (tmp_path / name).write_text("earlier")
    words = [os.environ["BOLTZLAB_PROGRAM"], "fit", "x.npy", "-o", "m.json", "--hidden", "6",
             "--epochs", "1000000", "--curve", "c.csv"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as fit:
        fit.stderr.readline()
        time.sleep(0.5)
        fit.terminate()
        assert "m.stopped2.json" in fit.stderr.read()
    assert all((tmp_path / name).read_text() == "earlier" for name in earlier)
    assert boltzlab.load(tmp_path / "m.stopped2.json").hidden == 6
    assert (tmp_path / "c.stopped.csv").exists()


def test_partial_fit_goes_on_from_a_search():
    model = BoltzmannMachine(tune=True, budget=0.02).fit(X)
    assert model.partial_fit(X).score(X) > INDEPENDENT + 0.3


def test_the_curve_ends_at_the_score():
    model = BoltzmannMachine(hidden=2, curve=True).fit(X)
    assert pickle.loads(pickle.dumps(model)).curve_["training"].iloc[-1] == pytest.approx(
        model.score(X))
    assert not hasattr(BoltzmannMachine().fit(X), "curve_")


def test_transform_equals_that_of_bernoulli_rbm(tmp_path):
    rbm = BernoulliRBM(4, random_state=0).fit(GREY)
    model, expected = BoltzmannMachine.from_sklearn(rbm), rbm.transform(GREY)
    for table in (GREY, np.asfortranarray(GREY), scipy.sparse.csr_matrix(GREY)):
        assert np.allclose(model.transform(table), expected, rtol=0, atol=1e-12)
    half = [[0.5, 0, 1, 0, 0, 0]]
    assert np.allclose(model.transform(half), rbm.transform(half))
    model.save(tmp_path / "m.json")
    np.save(tmp_path / "rows.npy", GREY)
    np.save(tmp_path / "columns.npy", np.asfortranarray(GREY))
    np.savetxt(tmp_path / "rows.csv", GREY, delimiter=",")
    for name in ("rows.npy", "columns.npy", "rows.csv"):
        lines = program(tmp_path, "transform", "m.json", name).stdout.splitlines()[1:]
        assert np.allclose(np.loadtxt(lines, delimiter=","), expected, rtol=0, atol=1e-12)


def test_a_missing_cell_among_probabilities_is_summed_out():
    model = BoltzmannMachine(hidden=2, probabilities="yes").fit(X)
    rows = np.where(np.arange(6) == 0, np.nan, X[:20])
    assert np.allclose(model.transform(rows * (1 - 1e-9)), model.transform(rows), atol=1e-6)


def test_a_fit_to_probabilities_has_their_means():
    model = BoltzmannMachine(hidden=2).fit(GREY / 2)
    assert "probabilities" in codes(model) and model.converged_
    assert np.allclose(model.sample(50_000).mean(axis=0), GREY.mean(axis=0) / 2, atol=0.01)


def test_other_fractions_are_still_refused():
    slip, measure = X.astype(float), X.astype(float)
    slip[7, 2], measure[:, 3] = 0.5, GREY[:, 3]
    for table in (slip, measure, (X + chain(600, 6, 1)) / 2, 2 * GREY, GREY - 0.1):
        with pytest.raises(BoltzlabError, match="column"):
            BoltzmannMachine(hidden=2).fit(table)
    for params in ({}, {"hidden": 2, "probabilities": "no"}, {"hidden": 2, "one": 0}):
        with pytest.raises(BoltzlabError, match="more than two values"):
            BoltzmannMachine(**params).fit(GREY)
    assert "probabilities" in codes(BoltzmannMachine(hidden=2, probabilities="yes").fit(measure))


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="it needs rsvg-convert")
@pytest.mark.parametrize("kind", ["filters", "samples", "curve"])
def test_the_figures_render(kind):
    model = BoltzmannMachine(hidden=2, curve=True).fit(X)
    svg = model.figure(kind, image_shape=(2, 3)).svg
    assert svg.count("<path") > 2
    subprocess.run(["rsvg-convert"], input=svg.encode(), capture_output=True, check=True)
    with pytest.raises(BoltzlabError, match="image_shape"):
        model.figure(kind, image_shape=(2, 2))
