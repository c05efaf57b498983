"""Every option that the library declares can be given from Python, and reaches it."""

import inspect

import pytest
from tables import chain

import boltzlab
from boltzlab import BoltzlabError, BoltzmannMachine
from boltzlab._library import DECLARED

pytestmark = pytest.mark.filterwarnings("ignore::boltzlab.BoltzlabWarning")
X = chain(40)
PARAMETERS = inspect.signature(BoltzmannMachine).parameters
ARGUMENTS = {"seed": "random_state", "threads": "n_jobs", "weights": "sample_weight",
             "target": "targets", "n": "n_samples"}
# Any value could be a label or a column's name, but these arguments have no such position.
BAD = {"target": 9, "columns": 9, "drop": 9, "one": {9: 1}, "zero": {9: 1}, "na": {9: 1}}


def query(call):
    """Parameters go to the estimator, and other arguments to its method."""
    def with_arguments(**given):
        model = BoltzmannMachine(hidden=1, epochs=1).fit(X)
        model.set_params(**{name: given.pop(name) for name in given.keys() & PARAMETERS})
        return call(model, **given)

    return with_arguments


CALLS = {
    "fit": query(lambda model, **more: model.fit(X, **more)),
    "stability": lambda **more: boltzlab.stability(X, **more),
    "compare": lambda by=[0, 1] * 20, **more: boltzlab.compare(X, by, **more),
    "score": query(lambda model, **more: model.evaluate(X, **more)),
    "predict": query(lambda model, **more: model.predict_proba(X, **more)),
    "impute": query(lambda model, **more: model.impute(X, **more)),
    "sample": query(lambda model, **more: model.sample(**more)),
    "describe": query(lambda model, **more: boltzlab.describe(model, X, **more)),
    "minimize": query(lambda model, **more: boltzlab.minimize(model, X, **more)),
}


@pytest.mark.parametrize("operation, option", [
    (operation, option) for operation in CALLS for group in ("options", "reading")
    for option in DECLARED[operation][group]
    # A query reads by its model's codings, and most keep the seed of its fit.
    if operation in ("fit", "stability", "compare") or (group == "options" and option != "seed")])
def test_an_option_is_an_argument_whose_bad_value_is_refused_by_name(operation, option):
    argument = option if (operation, option) == ("minimize", "n") else ARGUMENTS.get(option, option)
    bad = BAD.get(option, object())
    with pytest.raises(BoltzlabError, match=argument) as raised:
        CALLS[operation](**{argument: bad})
    assert "not an argument" not in str(raised.value)


def test_the_signature_has_keywords_and_the_docstring_their_help():
    assert {one.kind for one in PARAMETERS.values()} == {inspect.Parameter.KEYWORD_ONLY}
    assert [PARAMETERS[name].default for name in ("gamma", "bootstrap", "tune")] == [None, 0, False]
    assert "gamma : a number of at least 0; by default 0.25\n" in BoltzmannMachine.__doc__
    with pytest.raises(TypeError):
        BoltzmannMachine("full")
