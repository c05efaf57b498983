"""Frames that could be misread: they are read right, or refused in the words of the arguments."""

import numpy as np
import pandas as pd
import pytest
from tables import NAMES, chain

from boltzlab import BoltzlabError, BoltzlabWarning, BoltzmannMachine, compare, stability

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
FRAME = pd.DataFrame(chain(), columns=NAMES)


def fit(X, cluster=None, **params):
    return BoltzmannMachine(select="full", **params).fit(X, cluster=cluster)


def assert_same(model, expected=FRAME):
    assert model.variables_ == list(expected)
    assert np.array_equal(model.weights_, fit(expected).weights_)
    assert np.array_equal(model.bias_, fit(expected).bias_)


def test_a_cluster_is_a_column_a_list_or_a_series():
    people = FRAME[:60].loc[np.arange(300) // 5].reset_index(drop=True)
    ids = pd.Series(np.arange(300) // 5)

    def intervals(X, cluster):
        return fit(X, cluster, bootstrap=20).edges_[["low", "high"]].to_numpy()

    expected = intervals(people.assign(patient_id=ids), "patient_id")
    for cluster in (list(ids), ids.astype(str), ids.sample(frac=1, random_state=0)):
        assert np.array_equal(intervals(people, cluster), expected)
    assert not np.array_equal(intervals(people, None), expected)
    for result in (stability(people, cluster=ids, subsamples=20, select="full"),
                   compare(people, ids % 2, cluster=ids, permutations=9, select="full")):
        assert "clusters" in [one.code for one in result.diagnostics]
    assert fit(people).score(people, cluster=ids) == fit(people).score(people)


def test_whole_weights_are_counts():
    model = BoltzmannMachine(select="full")
    counts = np.arange(300) % 3
    assert np.allclose(model.fit(FRAME, sample_weight=counts).weights_,
                       fit(FRAME.loc[FRAME.index.repeat(counts)]).weights_)
    with pytest.warns(BoltzlabWarning, match="weight_kind='survey'"):
        model.fit(FRAME, sample_weight=counts + 50)


def test_compare_takes_its_null_hypothesis():
    def methods(**null):
        return compare(FRAME, np.arange(300) % 2, select="full", permutations=9, **null).methods()

    assert methods() == methods(null="weights") != methods(null="groups")
    with pytest.raises(BoltzlabError, match="null .*'biases'"):
        methods(null="biases")


def test_columns_are_chosen_by_name_position_pattern_or_range():
    wide = FRAME.assign(**{f"check_{c}": np.arange(300) % (c + 3) for c in range(12)})
    for choice in ({"columns": NAMES}, {"columns": range(5)}, {"columns": "sad:slow"},
                   {"drop": "check_*"}):
        model = fit(wide, **choice)
        assert_same(model)
        assert model.score(wide) == model.score(FRAME)
    array = wide.to_numpy()
    assert fit(array, drop=range(5, 17)).score(array) == model.score(FRAME)
    with pytest.raises(BoltzlabError, match="check_0.*check_11.*columns=.FIRST:LAST"):
        fit(wide)


def test_repeated_people_need_a_cluster():
    with pytest.raises(BoltzlabError, match="cluster='patient_id'"):
        fit(FRAME.assign(patient_id=np.arange(300) // 5))


def test_a_total_is_no_variable():
    ratings = FRAME.assign(Total=FRAME.sum(axis=1))
    with pytest.raises(BoltzlabError, match="drop='Total'"):
        fit(ratings, threshold=1)
    with pytest.raises(BoltzlabError, match="drop='V6'"):
        fit(ratings.to_numpy(), threshold=1)
    assert_same(fit(ratings, threshold=1, drop="Total"))


def test_an_adjacency_matrix_is_no_table():
    matrix = pd.DataFrame(np.eye(5, k=1) + np.eye(5, k=-1), NAMES, NAMES)
    for X in (matrix, matrix.reset_index()):
        with pytest.raises(BoltzlabError, match="adjacency"):
            fit(X)


def test_labels_of_every_kind():
    assert_same(fit(FRAME.replace({0: "low", 1: "high"})))
    votes = FRAME.replace({0: "No", 1: "Aye"})
    votes[::2] = votes[::2].replace("Aye", "Yea")
    for one in (["Aye", "Yea"], dict.fromkeys(NAMES, ["Aye", "Yea"])):
        assert_same(fit(votes, one=one))
    assert_same(fit(FRAME.replace({0: ".", 1: "95"}), threshold=90, zero="."))


def test_missing_codes_may_be_a_list_or_by_column():
    codes = np.resize([8, 0, 9, 0, 0], 300)
    ratings = (4 * FRAME).assign(sad=np.where(codes, codes, 4 * FRAME["sad"]),
                                 slow=FRAME["slow"] * (3 + np.arange(300) % 7))
    expected = FRAME.assign(sad=FRAME["sad"].mask(codes > 0))
    for na in ({"sad": [8, 9]}, {0: "8,9"}):
        model = fit(ratings, threshold=3, na=na)
        assert_same(model, expected)
        assert model.score(ratings) == fit(expected).score(expected)
        assert model.predict_proba(ratings[["tired"]]).shape == (300, 5)
    assert_same(fit(ratings, threshold=3, na=[8, 9], drop="slow"), expected.drop(columns="slow"))
    with pytest.warns(BoltzlabWarning, match="na .*77"):
        fit(FRAME, na=77)


def test_a_prediction_needs_only_some_of_the_variables():
    model = fit(FRAME)
    known = FRAME[["slow", "tired"]]
    pd.testing.assert_frame_equal(model.predict_proba(known, targets="sad"),
                                  model.predict_proba(known.reindex(columns=NAMES), targets="sad"))


def test_a_fit_that_fails_its_check_warns():
    with pytest.warns(BoltzlabWarning) as heard:
        model = fit(FRAME, learner="cd", epochs=1, rate=1e-6)
    assert not model.converged_ and any("not converged" in str(one.message) for one in heard)
