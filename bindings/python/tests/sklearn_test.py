"""The estimator among scikit-learn's checks and tools."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from tables import NAMES, chain

from boltzlab import BoltzlabError, BoltzmannMachine

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
FRAME = pd.DataFrame(chain(), columns=NAMES, index=np.arange(300) + 1000)
# The checks, of any version, that fit to data that is not binary.
NOT_BINARY = ["check_" + name for name in """
    dict_unchanged dont_overwrite_parameters dtype_object estimator_sparse_array
    estimator_sparse_data estimator_sparse_matrix estimator_sparse_tag estimators_dtypes
    estimators_fit_returns_self estimators_overwrite_params estimators_pickle
    f_contiguous_array_estimator fit2d_1feature fit2d_1sample fit2d_predict1d
    fit_check_is_fitted fit_idempotent fit_score_takes_y methods_sample_order_invariance
    methods_subset_invariance n_features_in n_features_in_after_fitting pipeline_consistency
    positive_only_tag_during_fit readonly_memmap_input sample_weight_equivalence_on_dense_data
    sample_weight_equivalence_on_sparse_data sample_weights_invariance sample_weights_list
    sample_weights_not_an_array sample_weights_not_overwritten sample_weights_pandas_series
    sample_weights_shape
""".split()]


class Unpredicting(BoltzmannMachine):
    """The checks of sparse input want these two to have the shapes of a classifier's."""

    predict = predict_proba = property()


def name_of(check):
    return getattr(check, "func", check).__name__


@parametrize_with_checks([BoltzmannMachine(threshold=0.5),
                          BoltzmannMachine(threshold=0.5, hidden=2)])
def test_the_checks_pass_when_a_threshold_makes_their_data_binary(estimator, check):
    if re.fullmatch("check_estimator_sparse_(data|array|matrix)", name_of(check)):
        estimator = Unpredicting(**estimator.get_params())
    check(estimator)


@parametrize_with_checks([BoltzmannMachine()])
def test_without_one_only_the_listed_checks_fail_and_only_for_their_data(estimator, check):
    try:
        check(estimator)
    except (AssertionError, ValueError) as error:
        while error and not isinstance(error, BoltzlabError):
            error = error.__cause__ or error.__context__
        assert error and error.code in ("many-values", "stray-value")
        assert name_of(check) in NOT_BINARY


def test_a_grid_search_in_two_processes_prefers_edges():
    search = GridSearchCV(BoltzmannMachine(), {"select": ["none", "full"]}, cv=2, n_jobs=2)
    assert search.fit(FRAME).best_params_ == {"select": "full"}
    assert list(search.best_estimator_.feature_names_in_) == NAMES
    assert not hasattr(clone(search.best_estimator_), "weights_")


def test_a_pipeline_passes_on_the_arguments_of_fit():
    train, arguments = FRAME[:200], {"validation": FRAME[200:], "cluster": np.arange(200) // 2}
    pipeline = make_pipeline(BoltzmannMachine(hidden=1, epochs=5), LogisticRegression()).fit(
        train, train["sad"], **{"boltzmannmachine__" + key: one for key, one in arguments.items()})
    alone = BoltzmannMachine(hidden=1, epochs=5).fit(train, **arguments)
    assert np.array_equal(pipeline[0].hidden_weights_, alone.hidden_weights_)
    assert pipeline[0].diagnostics_ == alone.diagnostics_


def test_a_pipeline_learns_from_the_hidden_units():
    pipeline = make_pipeline(BoltzmannMachine(hidden=2), LogisticRegression())
    pipeline.set_output(transform="pandas")
    majority = FRAME.sum(axis=1) > 2
    assert pipeline.fit(FRAME, majority).score(FRAME, majority) > 0.85
    features = pipeline[:-1].transform(FRAME)
    assert list(features.columns) == ["boltzmannmachine0", "boltzmannmachine1"]
    assert features.index.equals(FRAME.index)


def test_a_second_fit_forgets_the_names_of_the_first():
    model = BoltzmannMachine().fit(FRAME).fit(chain(columns=3))
    assert model.n_features_in_ == 3 and not hasattr(model, "feature_names_in_")
