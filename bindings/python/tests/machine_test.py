"""The estimator's answers, against enumeration; and its warnings and errors."""

import copy
import inspect
import pickle
import warnings
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from tables import NAMES, agreeing, chain, joint, with_holes

import boltzlab
from boltzlab import BoltzlabError, BoltzlabWarning, BoltzmannMachine

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
FRAME = pd.DataFrame(chain(), columns=NAMES)


@pytest.fixture(scope="module")
def model():
    return BoltzmannMachine(select="full", hidden=2).fit(chain())


def test_queries_agree_with_enumeration(model):
    x, h, p = joint(model)
    rows = np.vstack([with_holes(chain(20)), [np.nan] * 5])
    masks = [agreeing(x, row) for row in rows]
    scores = np.log([p[mask].sum() for mask in masks])
    assert np.allclose(model.score_samples(rows), scores, atol=1e-6)
    assert model.score(rows) == pytest.approx(scores.mean())
    weights = np.linspace(0.5, 2, 20)
    assert model.score(rows[:-1], sample_weight=weights) == pytest.approx(
        np.average(scores[:-1], weights=weights))
    assert np.allclose(model.transform(rows), [np.average(h, 0, p * mask) for mask in masks],
                       atol=1e-6)
    others = [agreeing(x, row) for row in np.where(np.arange(5) == 0, np.nan, rows)]
    first = np.array([np.average(x[:, :1], 0, p * mask) for mask in others])
    assert np.allclose(model.predict_proba(rows, targets=0), first, atol=1e-6)
    assert np.array_equal(model.predict(rows, targets=0), first > 0.5)


def test_draws_follow_the_model(model):
    x, _, p = joint(model)
    means = np.average(x, 0, p * (x[:, 1] == 1))
    assert np.allclose(model.sample(10_000, given={1: True}).mean(axis=0), means, atol=0.02)
    copies = model.impute([[None, 1, None, None, None]] * 2500, draws=4)
    assert len(copies) == 4 and np.allclose(np.mean(copies, axis=(0, 1)), means, atol=0.02)
    assert np.array_equal(model.sample(50), model.sample(50))
    assert not np.array_equal(model.sample(50), model.sample(50, random_state=1))


def test_results_come_in_the_datas_own_labels():
    frame = FRAME.assign(sad=np.where(FRAME.sad, "m", "f"), tired=FRAME.tired == 1,
                         awake=2 * FRAME.awake - 1, tense=FRAME.tense + 1)
    model = BoltzmannMachine().fit(frame)
    pd.testing.assert_frame_equal(model.impute(frame), frame)
    pd.testing.assert_frame_equal(model.impute(frame, labels=False), FRAME)
    assert model.score(model.sample(40)) == model.score(model.sample(40, labels=False), coded=True)
    drawn = model.sample(20, given={"tense": 1, "sad": True})
    assert set(drawn.tense) == {1} and set(drawn.sad) == {"m"}
    with pytest.raises(BoltzlabError, match="use coded=True"):
        model.score(FRAME)
    flipped = BoltzmannMachine(one={"tired": False}).fit(frame)
    assert flipped.sample(20, given={"tired": True}).tired.all()


def test_whole_weights_equal_repeated_rows():
    counts = np.random.RandomState(0).randint(0, 4, len(FRAME))
    repeated = BoltzmannMachine().fit(FRAME.loc[FRAME.index.repeat(counts)])
    for X, weights in ((FRAME, counts), (chain(), list(counts)), (FRAME.assign(n=counts), "n")):
        model = BoltzmannMachine().fit(X, sample_weight=weights)
        assert np.array_equal(model.weights_, repeated.weights_)


def test_edges_and_the_graph_hold_the_weights(model):
    resampled = BoltzmannMachine(bootstrap=20).fit(FRAME)
    edges, graph = resampled.edges_, resampled.to_networkx()
    assert list(edges.columns) == ["a", "b", "weight", "low", "high", "kept"]
    assert len(edges) == graph.number_of_edges() == np.count_nonzero(resampled.weights_) / 2 > 0
    for a, b, weight, low, *_ in edges.itertuples(index=False):
        assert weight == resampled.weights_[NAMES.index(a), NAMES.index(b)]
        assert (graph[a][b]["weight"], graph[a][b]["low"]) == (weight, low)
    assert resampled.resampled("draws")["resample"].nunique() == 20
    for given in (edges, graph):
        assert BoltzmannMachine(graph=given).fit(FRAME).edges_[["a", "b"]].equals(edges[["a", "b"]])
    assert model.to_networkx()["V2"]["hidden", 1]["weight"] == model.hidden_weights_[1, 1]
    assert BoltzmannMachine(select="none").fit(FRAME).edges_.shape == (0, 3)
    with pytest.raises(ValueError, match="read-only"):
        model.weights_[0, 1] = 0


def test_pictures_and_pages(tmp_path):
    model = BoltzmannMachine().fit(FRAME.rename(columns={"sad": "<b>é"}))
    svg = model._repr_mimebundle_()["image/svg+xml"]
    assert "<b>é" in "".join(ElementTree.fromstring(svg).itertext())
    assert not hasattr(model, "_repr_html_") and hasattr(BoltzmannMachine(), "_repr_html_")
    figure = model.figure(communities={"tired": "body", "slow": "body", "tense": "mind"})
    figure.save(tmp_path / "network.svg")
    assert (tmp_path / "network.svg").read_text() == figure._repr_svg_() != svg
    copy.deepcopy(model).report(tmp_path / "report.html")
    assert "tired" in (tmp_path / "report.html").read_text()
    assert "300 observations" in model.methods()


def test_a_pickle_keeps_the_model(model):
    again = pickle.loads(pickle.dumps(model))
    assert np.array_equal(again.hidden_weights_, model.hidden_weights_)
    assert again.score(chain()) == model.score(chain())
    assert (again.diagnostics_, again.converged_) == (model.diagnostics_, True)


def test_the_analyses(tmp_path):
    groups = np.repeat(["b", "a"], 150)
    frame = FRAME.assign(tired=np.where(groups == "a", 1 - FRAME.tired, FRAME.tired))
    result = boltzlab.compare(frame, groups, permutations=19)
    assert result.tests.set_index("test").loc["structure", "p_value"] == 0.05
    assert result.models["a"].weights_[0, 1] < 0 < result.models["b"].weights_[0, 1]
    again = pickle.loads(pickle.dumps(result))
    assert again.edges.equals(result.edges) and again.figure("edges") == result.figure("edges")
    again.report(tmp_path / "report.html")
    assert "tired" in (tmp_path / "report.html").read_text()
    pairs = boltzlab.compare(frame.to_numpy(), groups, paired=list(range(150)) * 2, permutations=19)
    assert pairs.tests["statistic"].equals(result.tests["statistic"])
    assert "paired" in pairs.methods() and "paired" not in result.methods()

    model = boltzlab.stability(FRAME, subsamples=20).model
    assert np.array_equal(model.weights_, BoltzmannMachine().fit(FRAME).weights_)
    indices = boltzlab.centrality(model, FRAME, communities=list("xxyyy"))
    assert np.allclose(indices["strength"], abs(model.weights_).sum(axis=0))
    assert indices["bridge_strength"][1] == pytest.approx(abs(model.weights_[1, 2:]).sum())
    assert (indices["predictability"] > 0.7).all()
    x, _, p = joint(model)
    assert np.allclose(boltzlab.describe(model, FRAME).row_sums["model"],
                       np.bincount(x.sum(axis=1), p))


def test_a_warning_points_at_the_caller_and_notes_are_only_kept():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = BoltzmannMachine(hidden=1, gamma=0.5)
        line = inspect.currentframe().f_lineno + 1
        model.fit_transform(FRAME)
    warned = [one for one in model.diagnostics_ if one.warning]
    assert [str(one.message) for one in caught] == [one.text for one in warned]
    assert len(warned) < len(model.diagnostics_)
    first = caught[0]
    assert (first.category, first.filename, first.lineno) == (BoltzlabWarning, __file__, line)
    assert first.message.code == "unused-option"
    assert str(first.message) == "gamma has no effect here; use select='l1-ebic', or select='auto'"


@pytest.mark.parametrize("params, message", [
    (dict(select="lasso"), "select .*l1-ebic"), (dict(select=1), "select must be a string"),
    (dict(hidden=-1), "hidden takes a whole number"), (dict(hidden=1.5), "hidden takes"),
    (dict(hidden=10**30), "hidden takes"), (dict(hidden=10**9), "hidden .*10000"),
    (dict(l2=float("nan")), "l2"), (dict(l2="1"), "l2 must be a number"),
    (dict(refit="no"), "refit must be True or False"), (dict(n_jobs=0), "n_jobs must be"),
    (dict(random_state=-1), "random_state takes"), (dict(threshold="3"), "threshold must be"),
    (dict(threshold={9: 1}), "position 9"), (dict(threshold={"sod": 1}), "nearest is 'sad'"),
    (dict(weight_kind="many"), "weight_kind"), (dict(graph=[("sad",)]), "a pair of columns"),
    (dict(columns=[]), "columns must be .*least one"), (dict(threshold=[1, 2]), "threshold must"),
    (dict(threshold={"sad": [1, 2]}), "threshold must be a number"),
    (dict(learner="ml", rate=0.1), "rate does not apply.*use learner='cd'"),
])
def test_a_bad_argument_is_named(params, message):
    with pytest.raises(BoltzlabError, match=message) as raised:
        BoltzmannMachine(**params).fit(FRAME)
    assert "--" not in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).code == raised.value.code


def test_other_errors(model, tmp_path):
    (tmp_path / "bad.json").write_bytes(b'{"format": "\xff')
    plain = BoltzmannMachine().fit(FRAME)
    for kind, message, call in [
        (BoltzlabError, r"use threshold=T .*or drop", lambda: plain.fit(chain().cumsum(axis=1))),
        (BoltzlabError, "sample_weight", lambda: plain.fit(FRAME, None, [-1] + [1] * 299)),
        (BoltzlabError, "sample_weight has the shape", lambda: plain.fit(FRAME, None, [1])),
        (BoltzlabError, "sample_weight must name", lambda: plain.fit(FRAME, None, "")),
        (BoltzlabError, "X has 6 features", lambda: model.score(chain(columns=6))),
        (BoltzlabError, "^n_samples is 0, and must be", lambda: model.sample(0)),
        (BoltzlabError, "draws", lambda: model.impute(chain(), draws=0)),
        (BoltzlabError, "given names 'sod'", lambda: plain.sample(given={"sod": 1})),
        (BoltzlabError, "communities names", lambda: plain.figure(communities={"sod": 1})),
        (BoltzlabError, "bootstrap", lambda: plain.resampled("pairs")),
        (BoltzlabError, "bootstrap is not an", lambda: boltzlab.stability(FRAME, bootstrap=9)),
        (BoltzlabError, "hidden", lambda: boltzlab.centrality(model)),
        (BoltzlabError, "bad.json", lambda: boltzlab.load(tmp_path / "bad.json")),
        (FileNotFoundError, "none.json", lambda: boltzlab.load(tmp_path / "none.json")),
        (OSError, "m.json", lambda: model.save(tmp_path / "bad.json" / "m.json")),
        (OSError, "file must be", lambda: model.save(f"{tmp_path}/cut\0here")),
        (AttributeError, "use hidden=", lambda: plain.transform(FRAME)),
        (AttributeError, "not fitted", lambda: BoltzmannMachine().weights_),
        (TypeError, "gama", lambda: boltzlab.stability(FRAME, gama=1)),
    ]:
        with pytest.raises(kind, match=message):
            call()


def test_method_chooses_between_an_exact_sum_and_annealing():
    rows = chain(500, 6)
    model = BoltzmannMachine(method="exact").fit(rows)
    exact = model.score(rows)
    assert 0 < abs(model.set_params(method="annealing").score(rows) - exact) < 0.1
    with pytest.raises(BoltzlabError, match="annealing"):
        model.set_params(method="gibbs").score(rows)


def test_a_sample_too_large_for_the_memory_is_refused_at_once():
    wide = BoltzmannMachine(select="none").fit(chain(20, 10_000))
    with pytest.raises(BoltzlabError, match="1000000000 rows would need about 2.* TiB"):
        wide.sample(10**9)
