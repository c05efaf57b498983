"""The estimator: its parameters, its fit, and its place among scikit-learn's transformers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _model_file, _native
from ._calls import read_like, read_to_fit, run
from ._diagnostics import warn
from ._estimator import Estimator
from ._fitted import Fitted
from ._options import RandomState
from ._pages import Pages
from ._queries import Queries
from ._results import FilePath

_Self = TypeVar("_Self", bound="BoltzmannMachine")
_Label = str | float
_Labels = _Label | Iterable[_Label] | Mapping[Any, _Label | Iterable[_Label]] | None


class BoltzmannMachine(Queries, Pages, Estimator):
    """A Boltzmann machine over binary variables: an Ising network, an RBM, or both in one.

    p(x) is in proportion to exp(bias_ @ x + x @ weights_ @ x / 2) over x in {0, 1}^n, times a
    factor for the hidden units if there are any.

    Every `X` is an array, a list of rows, a sparse matrix, a frame or a dictionary of columns.
    Each column has two labels, such as 0 and 1, -1 and 1, or "No" and "Yes"; NaN, None and NA are
    missing. A column is referred to by its name, or else by its position from 0.

    Parameters
    ----------
    select : str, optional
        How edges between variables are chosen: "auto", "l1-ebic", "cif-conditional", "cif-htest",
        "cif-cv", "rand-cv", "full" or "none". The default, "auto", is "l1-ebic" with `refit`,
        unless a dense model predicts clearly better. With hidden units it is "none".
    hidden : int
        The number of hidden units.
    layers : list of int, optional
        The hidden units in each layer of a deep machine, in place of `hidden`.
    tune : bool
        Whether to search for the hidden units, edges and penalty that predict best.
    budget : float, optional
        Nominal CPU seconds for that search. The default follows the size of the table.
    graph : pairs of columns, NetworkX graph, or frame with columns a and b, optional
        The edges to fit, instead of chosen ones.
    learner : str, optional
        "auto", "ml", "mcml", "ip", "pl", "mpf", "rise", "cd", "pcd" or "cpcd".
    l2 : float, optional
        The penalty on the weights; 0 for none. The default is a weak prior.
    gamma, rule, refit : optional
        For "l1-ebic": higher is sparser; whether an edge is needed at both ends ("and") or at
        either ("or"); and whether its edges are fitted again without the lasso's shrinkage.
    alpha : float, optional
        The level of the tests of "cif-conditional" and "cif-htest".
    folds, candidates : int, optional
        For cross-validation: its folds, and how many numbers of edges it compares.
    rate, epochs, batch : optional
        For "cd" and "pcd": the step size, the passes over the data, and the rows in a step.
    bootstrap : int
        Resamples, for the intervals in `edges_` and for `resampled`.
    columns, drop : column or list, optional
        The only columns to use, and columns to leave out. Each may also be a pattern such as
        "check_*", or a range such as "q1:q9".
    threshold : float or dict, optional
        Numbers from this up are 1 and others 0: in every column of numbers, or by column.
    one, zero : label, list or dict, optional
        Labels that stand for 1, and for 0: in any column, or by column.
    na : label, list or dict, optional
        More values that mean missing, such as 99: in every column, or by column.
    blank : "missing" or 0, optional
        What an empty cell is.
    missing : "use" or "drop", optional
        Whether the fit uses the known cells of incomplete rows (the default) or drops those rows.
    weight_kind : "auto", "counts" or "survey", optional
        What `sample_weight` is. By default whole numbers count rows.
    precision : float, optional
        The standard error at which a query stops if it cannot be exact.
    method : "auto", "exact" or "annealing", optional
        How a query sums over states. By default it is exact if that takes a few seconds at most.
    random_state : int, RandomState, Generator or None
        The seed. A number gives the results of the program's --seed.
    n_jobs : int, optional
        At most so many threads; by default all. It never changes a result.
    verbose : bool, optional
        Whether long work shows its progress; by default only in a terminal or a notebook.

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

    def __init__(
        self,
        *,
        select: str | None = None,
        hidden: int = 0,
        layers: Iterable[int] | None = None,
        tune: bool = False,
        budget: float | None = None,
        graph: Any = None,
        learner: str | None = None,
        l2: float | None = None,
        gamma: float | None = None,
        rule: str | None = None,
        refit: bool = False,
        alpha: float | None = None,
        folds: int | None = None,
        candidates: int | None = None,
        rate: float | None = None,
        epochs: int | None = None,
        batch: int | None = None,
        bootstrap: int = 0,
        columns: Any = None,
        drop: Any = None,
        threshold: float | Mapping[Any, float] | None = None,
        one: _Labels = None,
        zero: _Labels = None,
        na: _Labels = None,
        blank: str | int | None = None,
        missing: str | None = None,
        weight_kind: str | None = None,
        precision: float | None = None,
        method: str | None = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.select = select
        self.hidden = hidden
        self.layers = layers
        self.tune = tune
        self.budget = budget
        self.graph = graph
        self.learner = learner
        self.l2 = l2
        self.gamma = gamma
        self.rule = rule
        self.refit = refit
        self.alpha = alpha
        self.folds = folds
        self.candidates = candidates
        self.rate = rate
        self.epochs = epochs
        self.batch = batch
        self.bootstrap = bootstrap
        self.columns = columns
        self.drop = drop
        self.threshold = threshold
        self.one = one
        self.zero = zero
        self.na = na
        self.blank = blank
        self.missing = missing
        self.weight_kind = weight_kind
        self.precision = precision
        self.method = method
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle has its default."""
        state = vars(BoltzmannMachine()) | state
        getattr(super(), "__setstate__", vars(self).update)(state)

    def fit(self: _Self, X: Any, y: object = None, sample_weight: Any = None, *,
            cluster: Any = None, validation: Any = None) -> _Self:
        """Chooses the edges and fits them. `y` is ignored.

        `sample_weight` has a weight for each row, or names a column of them. Whole numbers count
        rows; others are survey weights, of which only the ratios matter. `validation` has other
        rows of the same columns, on which to stop early or to `tune`. They have weights only if
        `sample_weight` names a column.

        `cluster` has a label for each row, or names a column of them. Rows of one label, such as
        those of one person, may depend on each other.
        """
        table, data, how = read_to_fit(vars(self), X, sample_weight, cluster=cluster)
        warn(data.diagnostics())
        if validation is not None:
            how["validation"] = read_like(table, data, vars(self), validation, sample_weight)
        model = run(vars(self), _native.Model.fit, data, **how)
        diagnostics = (*data.diagnostics(), *model.diagnostics())
        self._keep(Fitted(model, table.names, table.keys, how["seed"], diagnostics))
        warn(model.diagnostics())
        return self

    def transform(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """P(hidden unit = 1 | the row's known cells). Only a model with hidden units has it."""
        return self._estimate(self._fitted.model.transform, X, coded)[2]

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None,
                      **fit_params: Any) -> NDArray[np.float64]:
        """`fit`, with any of its arguments, and then `transform`."""
        return self.fit(X, y, sample_weight, **fit_params).transform(X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{unit}" for unit in range(self._fitted.model.hidden())], object)

    def save(self, path: FilePath) -> None:
        """Writes the model file, which `load`, the program and the R package read."""
        _model_file.write(self._fitted.model, path)


class _WithHiddenUnits:
    """A method that others lack, since scikit-learn takes whatever has it for a transformer."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, machine: BoltzmannMachine | None, owner: type) -> Any:
        if machine is not None:
            fitted = machine.__sklearn_is_fitted__() and machine._fitted.model.hidden()
            may_get = machine.tune and not machine.__sklearn_is_fitted__()
            if not (fitted or may_get or machine.hidden) and machine.layers is None:
                raise AttributeError(f"{self._method.__name__} needs hidden units; use hidden=N "
                                     "when fitting, or predict_proba for the variables")
        return self._method.__get__(machine, owner)


# Only now, because scikit-learn wraps both for set_output as the class is made.
for _name in ("transform", "fit_transform"):
    setattr(BoltzmannMachine, _name, _WithHiddenUnits(getattr(BoltzmannMachine, _name)))


def load(path: FilePath) -> BoltzmannMachine:
    """Reads a model file of this package, the program or the R package.

    The result has the parameters that the file records of its fit.

    >>> import tempfile
    >>> model = BoltzmannMachine(select="full").fit([[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model.save(folder + "/model.json")
    ...     load(folder + "/model.json").select
    'full'
    """
    fitted, params = _model_file.read(path)
    return BoltzmannMachine(**params)._keep(fitted)
