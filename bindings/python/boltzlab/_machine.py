"""The estimator: its parameters, its fit, and its place among scikit-learn's transformers."""

import json
import os
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _parameters
from ._columns import name_of
from ._diagnostics import BoltzlabError, refusal
from ._energy import model_of
from ._estimator import Estimator
from ._fitted import Fitted
from ._library import Options, call
from ._queries import Queries
from ._reading import run_fit
from ._results import FilePath

_Self = TypeVar("_Self", bound="BoltzmannMachine")


class BoltzmannMachine(Queries, Estimator):
    """A Boltzmann machine over binary variables: an Ising network, an RBM, or both in one.

    p(x) is in proportion to exp(bias_ @ x + x @ weights_ @ x / 2) over x in {0, 1}^n, times a
    factor for the hidden units if there are any.

    Every `X` is an array, a list of rows, a sparse matrix, a frame or a dictionary of columns.
    Each column has two labels, such as 0 and 1, -1 and 1, or "No" and "Yes"; NaN, None and NA are
    missing. A column is referred to by its name, or else by its position from 0.

    The parameters are the flags of `boltzlab fit` and of its queries, and None stands for the
    default. Where a flag takes a list, a parameter takes one value or a list; and where a flag
    takes NAME=VALUE, it takes a dictionary by column.

    Parameters
    ----------
    {options}
    graph : pairs of columns, NetworkX graph, or frame with columns a and b
        The edges to fit, instead of chosen ones.
    random_state : int, RandomState, Generator or None
        The seed. A number gives the results of the program's --seed.
    n_jobs : int, optional
        At most so many threads; by default all. It never changes a result.
    verbose : bool, optional
        Whether long work shows its progress; by default only in a terminal or a notebook.
    warm_start : bool
        Whether `fit` goes on from the last fit, with its variables, units and edges.

    Examples
    --------
    >>> answers = {"tired": ["Yes", "Yes", "No", "No", "No"] * 40,
    ...            "sleepless": ["Yes", "Yes", "No", "Yes", None] * 40}
    >>> model = BoltzmannMachine(select="full").fit(answers)
    >>> model.variables_
    ['tired', 'sleepless']
    >>> bool(model.weights_[0, 1] > 0)
    True
    >>> model.predict([[None, "No"]], targets="tired")
    array([['No']], dtype=object)
    """

    def __init__(self, **params: Any) -> None:
        _parameters.SIGNATURE.bind(self, **params)
        vars(self).update(_parameters.DEFAULTS, **params)

    # scikit-learn, help() and editors read the parameters from these two.
    setattr(__init__, "__signature__", _parameters.SIGNATURE)
    __doc__ = (__doc__ or "").replace("{options}", _parameters.described())

    if TYPE_CHECKING:
        def __getattr__(self, parameter: str) -> Any:
            ...

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle has its default."""
        if "method" not in state and state.get("hidden") == 0:  # In version 0.2, "not given".
            state = state | {"hidden": None}
        getattr(super(), "__setstate__", vars(self).update)(_parameters.DEFAULTS | state)

    @classmethod
    def from_ising(cls: type[_Self], h: Any, J: Any, offset: float = 0, *, sign: int = -1,
                   **params: Any) -> _Self:
        """Spins t of -1 and +1, with the energy offset - sum h[i] t[i] - sum J[i, j] t[i] t[j].

        So a positive J makes two spins agree. `sign=+1` adds both sums instead, as dimod does.
        Each pair counts once: `J` is a symmetric or triangular matrix, or a dictionary by pair.
        `h` is a number, a list, or a dictionary by variable.
        """
        if sign not in (-1, 1):
            raise refusal("sign", "-1 or +1", sign)
        return cls(**params)._given(model_of(J, 0 if h is None else h, offset, -sign))

    @classmethod
    def from_qubo(cls: type[_Self], Q: Any, offset: float = 0, **params: Any) -> _Self:
        """Variables x of 0 and 1, with the energy offset + x @ Q @ x; `Q` may be a dictionary."""
        return cls(**params)._given(model_of(Q, None, offset))

    def _given(self: _Self, fitted: Fitted) -> _Self:
        fitted.seed = _parameters.seed_of(self.random_state)
        return self._keep(fitted)

    def fit(self: _Self, X: Any, y: object = None, sample_weight: Any = None, *,
            cluster: Any = None, validation: Any = None) -> _Self:
        """Chooses the edges and fits them. `y` is ignored.

        `sample_weight` has a weight for each row, or names a column of them. Whole numbers count
        rows; others are survey weights, of which only the ratios matter. `validation` has other
        rows of the same columns, on which to stop early or to `tune`. They have weights only if
        `sample_weight` names a column.

        `cluster` has a label for each row, or names a column of them. Rows of one label, such as
        those of one person, may depend on each other.

        After a KeyboardInterrupt, the estimator holds the best model so far.
        """
        start = vars(self).get("_state") if self.warm_start else None
        _, models = run_fit("fit", vars(self), X, {}, validation=validation, start=start,
                            if_stopped=self._keep, cluster=cluster, sample_weight=sample_weight)
        return self._keep(models[0])

    def partial_fit(self: _Self, X: Any, y: object = None, sample_weight: Any = None) -> _Self:
        """One pass over a batch of rows, from the model so far, with no check. `y` is ignored."""
        start = vars(self).get("_state")
        # Any search is over by now.
        params = vars(self) | ({"tune": False, "budget": None} if start else {})
        _, models = run_fit("partial_fit", params, X, {}, start=start, sample_weight=sample_weight)
        return self._keep(models[0])

    @classmethod
    def from_sklearn(cls: type[_Self], rbm: Any, **params: Any) -> _Self:
        """The machine of a fitted BernoulliRBM, with its rate, epochs and batch."""
        if not hasattr(rbm, "intercept_hidden_"):
            raise refusal("rbm", "a fitted BernoulliRBM", rbm)
        keys = list(rbm.feature_names_in_) if hasattr(rbm, "feature_names_in_") else None
        numbered = [f"V{c + 1}" for c in range(len(rbm.intercept_visible_))]
        names = [name_of(key) for key in keys or numbered]
        model = {"format": "boltzlab-model", "version": 1, "variables": names, "edges": [],
                 "coding": dict.fromkeys(names, {"labels": ["0", "1"]}),
                 "visible_bias": rbm.intercept_visible_.tolist(),
                 "hidden_bias": rbm.intercept_hidden_.tolist(),
                 "hidden_weights": rbm.components_.T.tolist()}
        view = call("load", {}, model=json.dumps(model))["models"][0]
        own = {"hidden": len(rbm.components_), "rate": rbm.learning_rate,
               "epochs": rbm.n_iter or None, "batch": rbm.batch_size, "probabilities": "yes"}
        machine = cls(**own | params)
        return machine._keep(Fitted(view, names, keys, _parameters.seed_of(machine.random_state)))

    def transform(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """P(hidden unit = 1 | the row's known cells). Only a model with hidden units has it."""
        table, answer = self._about("transform", X, {"coded": coded})
        return np.reshape(answer["values"], (table.rows, -1))

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None,
                      **fit_params: Any) -> NDArray[np.float64]:
        """`fit`, with any of its arguments, and then `transform`."""
        return self.fit(X, y, sample_weight, **fit_params).transform(X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{unit}" for unit in range(len(self.hidden_bias_))], object)

    def save(self, path: FilePath, to: str | None = None) -> None:
        """Writes the model file, which `load`, the program and the R package read.

        The format is `to`: "json", "uai", "qubo" or "spins". By default the extension decides.
        """
        try:
            self._query("save", {"to": to}, file=os.fsencode(path))
        except BoltzlabError as error:
            raise OSError(*error.args) from None


class _WithHiddenUnits:
    """A method that others lack, since scikit-learn takes whatever has it for a transformer."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, machine: BoltzmannMachine | None, owner: type) -> Any:
        if machine is not None:
            fitted = machine.__sklearn_is_fitted__() and len(machine.hidden_bias_)
            may_get = machine.tune and not machine.__sklearn_is_fitted__()
            if not (fitted or may_get or machine.hidden) and machine.layers is None:
                raise AttributeError(f"{self._method.__name__} needs hidden units; use hidden=N "
                                     "when fitting, or predict_proba for the variables")
        return self._method.__get__(machine, owner)


# Only now, because scikit-learn wraps both for set_output as the class is made.
for _name in ("transform", "fit_transform"):
    setattr(BoltzmannMachine, _name, _WithHiddenUnits(getattr(BoltzmannMachine, _name)))


def load(path: FilePath) -> BoltzmannMachine:
    """Reads a model file of this package, the program or R; or a UAI, QUBO or spins file.

    The result has the parameters that the file records of its fit.

    >>> import tempfile
    >>> model = BoltzmannMachine(select="full").fit([[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model.save(folder + "/model.json")
    ...     load(folder + "/model.json").select
    'full'
    """
    os.stat(path)  # For Python's own errors.
    view = call("load", {}, file=os.fsencode(path))["models"][0]
    params = _recorded(json.loads(view["json"]).get("fit", {}).get("options", {}))
    if not (params.get("tune") or "layers" in params):
        params["hidden"] = len(view["hidden_units"]) or params.get("hidden")
    elif view["hidden_units"] and not params.get("hidden"):
        params["hidden"] = None  # Earlier files have 0 for a number that was left to the search.
    names = view["variables"]
    keys: list[Hashable] = list(names)
    unnamed = names == [f"V{c + 1}" for c in range(len(names))]
    return BoltzmannMachine(**params)._keep(
        Fitted(view, names, None if unnamed else keys, params["random_state"]))


def _recorded(options: Options) -> Options:
    """The record has no bearing on what the model means, so one that was edited is no error."""
    seed = options.get("seed")
    params = {"random_state": seed if type(seed) is int and seed >= 0 else 0}
    for option, value in options.items():
        name = option.replace("-", "_")
        if name in _parameters.OPTIONS and value is not None:
            if _parameters.OPTIONS[name]["kind"] == "counts":
                value = [int(part) for part in str(value).split(",") if part.isdecimal()]
            params[name] = value
    return params
