"""The estimator, and its model file."""

import contextlib
import importlib
import json
import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native, _options
from ._calls import read_for, read_to_fit, run
from ._columns import Table, name_in, text_of
from ._diagnostics import BoltzlabError, Diagnostic, warn
from ._estimator import Estimator, NotFittedError
from ._fitted import Fitted, frozen
from ._results import Figure, FilePath, Frame, decoded, frame_of, pandas, rows_of

_Self = TypeVar("_Self", bound="BoltzmannMachine")
_Result = TypeVar("_Result")
_Label = str | float
_Labels = _Label | Iterable[_Label] | Mapping[Any, _Label] | None
_RandomState = int | np.random.RandomState | np.random.Generator | None
Communities = Mapping[Any, Hashable] | Iterable[Hashable] | None

# A notebook shows the network of a model with at most so many units.
_MOST_UNITS_SHOWN = 100


class BoltzmannMachine(Estimator):
    """A Boltzmann machine over binary variables: an Ising network, an RBM, or both in one.

    p(x) is in proportion to exp(bias_ @ x + x @ weights_ @ x / 2) over x in {0, 1}^n, times a
    factor for the hidden units if there are any.

    Every `X` is an array, a list of rows, a sparse matrix, a frame or a dictionary of columns.
    Each column has two labels, such as 0 and 1, -1 and 1, or "No" and "Yes"; NaN, None and NA are
    missing. A column is referred to by its name, or else by its position from 0.

    Parameters
    ----------
    select : str, optional
        How edges between variables are chosen: "l1-ebic", "cif-conditional", "cif-htest",
        "cif-cv", "rand-cv", "full" or "none". The default is "l1-ebic" with `refit`, or "none"
        with hidden units.
    hidden : int
        The number of hidden units.
    graph : pairs of columns, NetworkX graph, or frame with columns a and b, optional
        The edges to fit, instead of chosen ones.
    learner : str, optional
        "auto", "ml", "mcml", "ip", "pl", "cd" or "pcd".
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
    threshold : float or dict, optional
        Numbers from this up are 1 and others 0: in every column of numbers, or by column.
    one, zero : label, list or dict, optional
        Labels that stand for 1, and for 0: in any column, or by column.
    na : label or list, optional
        More values that mean missing, such as 99.
    blank : "missing" or 0, optional
        What an empty cell is.
    missing : "use" or "drop", optional
        Whether the fit uses the known cells of incomplete rows (the default) or drops those rows.
    weight_kind : "auto", "counts" or "survey", optional
        What `sample_weight` is. By default whole numbers count rows.
    precision : float, optional
        The standard error at which a query stops if it cannot be exact.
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
        threshold: float | Mapping[Any, float] | None = None,
        one: _Labels = None,
        zero: _Labels = None,
        na: _Label | Iterable[_Label] | None = None,
        blank: str | int | None = None,
        missing: str | None = None,
        weight_kind: str | None = None,
        precision: float | None = None,
        random_state: _RandomState = 0,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.select = select
        self.hidden = hidden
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
        self.threshold = threshold
        self.one = one
        self.zero = zero
        self.na = na
        self.blank = blank
        self.missing = missing
        self.weight_kind = weight_kind
        self.precision = precision
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self: _Self, X: Any, y: object = None, sample_weight: Any = None) -> _Self:
        """Chooses the edges and fits them. `y` is ignored.

        `sample_weight` has a weight for each row, or names a column of them. Whole numbers count
        rows; others are survey weights, of which only the ratios matter.
        """
        table, data, how = read_to_fit(vars(self), X, sample_weight)
        warn(data.diagnostics())
        model = run(vars(self), _native.Model.fit, data, **how)
        diagnostics = (*data.diagnostics(), *model.diagnostics())
        self._keep(Fitted(model, table.names, table.keys, how["seed"], diagnostics))
        warn(model.diagnostics())
        return self

    @property
    def variables_(self) -> list[str]:
        """The names along `weights_` and `bias_`: V1, V2, ... if the columns had none."""
        return list(self._fitted.variables)

    @property
    def weights_(self) -> NDArray[np.float64]:
        """Between the variables: symmetric, with 0 where there is no edge."""
        return self._fitted.weights

    @property
    def bias_(self) -> NDArray[np.float64]:
        """Of each variable."""
        return frozen(self._fitted.model.biases())

    @property
    def hidden_weights_(self) -> NDArray[np.float64]:
        """A row for each variable, and a column for each hidden unit."""
        return self._fitted.hidden_weights

    @property
    def hidden_bias_(self) -> NDArray[np.float64]:
        """Of each hidden unit."""
        return frozen(self._fitted.model.hidden_biases())

    @property
    def edges_(self) -> Frame:
        """a, b and weight; after a bootstrap also low, high (a 95% interval) and kept."""
        edges = self._fitted.model.edges()
        names = np.array(self._fitted.variables, object)
        ends = {"a": names[[a for a, _, _ in edges]], "b": names[[b for _, b, _ in edges]]}
        columns = max((list(figures) for _, _, figures in edges), key=len, default=["weight"])
        return frame_of(ends | {
            column: np.array([figures.get(column, np.nan) for _, _, figures in edges])
            for column in columns})

    @property
    def converged_(self) -> bool:
        """Whether the model's moments matched those of its data."""
        return self._fitted.model.converged()

    @property
    def diagnostics_(self) -> tuple[Diagnostic, ...]:
        """What was guessed in reading, what the fit chose, and what it warned of."""
        return self._fitted.diagnostics

    def evaluate(self, X: Any, sample_weight: Any = None, *, coded: bool = False) -> dict[str, Any]:
        """`score` as log_likelihood, with its error, log_z, and whether it is exact.

        Here and in every query, `coded` says that X holds 0 and 1 rather than the model's labels.
        """
        _, data = read_for(self._fitted, vars(self), X, coded, sample_weight)
        score = self._query(self._fitted.model.evaluate, data)
        if not score["converged"]:
            warn([Diagnostic("not-converged", True, (
                "not converged: annealing reached its cap before its checks passed. The score may "
                "be too high, by more than its error"))])
        return score

    def score(self, X: Any, y: object = None, sample_weight: Any = None, *,
              coded: bool = False) -> float:
        """The mean of `score_samples`. `y` is ignored."""
        return float(self.evaluate(X, sample_weight, coded=coded)["log_likelihood"])

    def score_samples(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """The log-likelihood of each row's known cells, in nats."""
        return self._estimate(self._fitted.model.evaluate_rows, X, coded)[2].ravel()

    def transform(self, X: Any, *, coded: bool = False) -> NDArray[np.float64]:
        """P(hidden unit = 1 | the row's known cells). Only a model with hidden units has it."""
        return self._estimate(self._fitted.model.transform, X, coded)[2]

    def fit_transform(self, X: Any, y: object = None,
                      sample_weight: Any = None) -> NDArray[np.float64]:
        """`fit`, and then `transform`."""
        return self.fit(X, y, sample_weight).transform(X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns of `transform`."""
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{unit}" for unit in range(self._fitted.model.hidden())], object)

    def predict_proba(self, X: Any, *, targets: Any = None, coded: bool = False) -> Any:
        """P(target = 1 | the row's other known cells), with a column for each target.

        `targets` is a variable or a list of them, which a frame may lack; by default all. The
        result is a frame if X is a pandas frame, and otherwise an array.
        """
        table, names, probabilities = self._predict(X, targets, coded)
        return self._like(table, names, probabilities)

    def predict(self, X: Any, *, targets: Any = None, labels: bool = True,
                coded: bool = False) -> Any:
        """The likelier label by `predict_proba`; or, without `labels`, 0 or 1."""
        table, names, probabilities = self._predict(X, targets, coded)
        return self._like(table, names, self._decoded(probabilities > 0.5, names, labels))

    def impute(self, X: Any, *, draws: int | None = None, labels: bool = True, coded: bool = False,
               random_state: _RandomState = None) -> Any:
        """The model's columns of X, with each missing cell drawn given its row's known ones.

        With `draws`, it returns a list of so many. The other arguments are as for `sample`.
        """
        fitted = self._fitted
        count = 1 if draws is None else _options.count("draws", draws)
        table, data = read_for(fitted, vars(self), X, coded, keep_blank_rows=True)
        bits, diagnostics = self._query(fitted.model.impute, data, count,
                                        seed=self._seed(random_state))
        warn(diagnostics)
        copies = [self._like(table, fitted.variables, self._decoded(one, fitted.variables, labels))
                  for one in bits.reshape(count, table.rows, -1)]
        return copies[0] if draws is None else copies

    def sample(self, n_samples: int = 1, *, given: Mapping[Any, Any] | None = None,
               labels: bool = True, random_state: _RandomState = None) -> Any:
        """Rows from the model: a frame if its variables have names, and otherwise an array.

        `given` fixes some variables. Cells hold the data's own labels, but 0 and 1 without
        `labels` or where there was a threshold. `random_state` is the estimator's by default, so
        a number there gives the same rows each time.
        """
        fitted = self._fitted
        bits, diagnostics = self._query(
            fitted.model.sample, _options.count("n_samples", n_samples),
            seed=self._seed(random_state), labels=_options.switch("labels", labels),
            given=_options.given(given, fitted.variables, fitted.codings))
        warn(diagnostics)
        cells = self._decoded(bits.reshape(-1, len(fitted.variables)), fitted.variables, labels)
        named = fitted.keys is not None and pandas()
        return rows_of(cells, _keys_for(fitted.variables, fitted.keys) if named else None, None)

    def resampled(self, table: str) -> Frame:
        """What the bootstrap found: "pairs", "centrality", "differences" or "draws"."""
        columns, diagnostics = self._query(self._fitted.model.resampled,
                                           _options.word("table", table))
        warn(diagnostics)
        return frame_of(columns)

    def to_networkx(self) -> Any:
        """A graph whose nodes have a bias, and whose edges have the figures of `edges_`.

        A variable is its name, and a hidden unit is ("hidden", its position).
        """
        model, names = self._fitted.model, self._fitted.variables
        units = [("hidden", unit) for unit in range(model.hidden())]
        graph = importlib.import_module("networkx").Graph()
        for node, bias in zip([*names, *units], [*self.bias_, *self.hidden_bias_]):
            graph.add_node(node, bias=float(bias))
        graph.add_edges_from((names[a], names[b], figures) for a, b, figures in model.edges())
        graph.add_edges_from((units[a], units[b], one) for a, b, one in model.hidden_edges())
        for a, b in np.argwhere(self.hidden_weights_):
            graph.add_edge(names[a], units[b], weight=float(self.hidden_weights_[a, b]))
        return graph

    def figure(self, kind: str = "network", *, communities: Communities = None) -> Figure:
        """Draws "network", "centrality", or another kind of `boltzlab fit --figure`.

        `communities` colours the variables: a dictionary by variable, or a list with one for each.
        """
        groups = _options.communities(communities, self._fitted.variables)
        return Figure(self._query(self._fitted.model.figure, _options.word("kind", kind), groups))

    def report(self, path: FilePath) -> None:
        """Writes one page of HTML about the fit. It fits again, to score held-out rows."""
        Path(path).write_text(self._query(self._fitted.model.report), encoding="utf-8")

    def methods(self) -> str:
        """How the fit was made, in words for a paper, with references."""
        return self._query(self._fitted.model.methods)

    def save(self, path: FilePath) -> None:
        """Writes the model file, which `load`, the program and the R package read."""
        model = self._fitted.model
        try:
            model.save(_encoded(path))
        except BoltzlabError as error:
            raise OSError(*error.args) from None

    def __sklearn_is_fitted__(self) -> bool:
        return "_state" in vars(self)

    @property
    def _repr_mimebundle_(self) -> Callable[..., dict[str, str]]:
        def bundle(**wishes: object) -> dict[str, str]:
            return {"text/plain": repr(self), "image/svg+xml": self.figure().svg}

        if self.__sklearn_is_fitted__() and sum(self.hidden_weights_.shape) <= _MOST_UNITS_SHOWN:
            return bundle
        return getattr(super(), "_repr_mimebundle_")  # type: ignore[no-any-return]

    @property
    def _repr_html_(self) -> Any:
        # A notebook prefers HTML to a picture, so scikit-learn's diagram would hide the network.
        if self.__sklearn_is_fitted__():
            raise AttributeError("_repr_html_")
        return getattr(super(), "_repr_html_")

    @property
    def _fitted(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first")
        return self._state

    def _keep(self: _Self, fitted: Fitted) -> _Self:
        self._state = fitted
        self.n_features_in_ = len(fitted.names)
        vars(self).pop("feature_names_in_", None)
        if fitted.keys is not None and all(isinstance(key, str) for key in fitted.keys):
            self.feature_names_in_ = np.array(fitted.keys, object)
        return self

    def _seed(self, random_state: _RandomState) -> int:
        return _options.seed(self.random_state if random_state is None else random_state)

    def _query(self, function: Callable[..., _Result], *arguments: Any, **options: Any) -> _Result:
        return run(vars(self), function, *arguments, **({"seed": self._fitted.seed} | options))

    def _estimate(self, function: Callable[..., Any], X: Any, coded: bool,
                  targets: Iterable[str] = ()) -> tuple[Table, list[str], NDArray[np.float64]]:
        table, data = read_for(self._fitted, vars(self), X, coded, keep_blank_rows=True,
                               may_lack=list(targets))
        names, values, diagnostics = self._query(function, data, targets=list(targets))
        warn(diagnostics)
        return table, names, values.reshape(table.rows, -1)

    def _predict(self, X: Any, targets: Any,
                 coded: bool) -> tuple[Table, list[str], NDArray[np.float64]]:
        names = [name_in(self._fitted.variables, one, "targets")
                 for one in _options.listed(targets)]
        if targets is not None and not names:
            raise BoltzlabError("targets is empty; leave it out for all variables", "bad-option")
        return self._estimate(self._fitted.model.predict, X, coded, names)

    def _decoded(self, bits: NDArray[Any], names: list[str], labels: bool) -> NDArray[Any]:
        if not _options.switch("labels", labels):
            return bits.astype(np.int64)
        codings = dict(zip(self._fitted.variables, self._fitted.codings))
        return decoded(bits, [codings[name] for name in names])

    def _like(self, table: Table, names: list[str], cells: NDArray[Any]) -> Any:
        keys = None if table.index is None else _keys_for(names, self._fitted.keys or table.keys)
        return rows_of(cells, keys, table.index)


class _WithHiddenUnits:
    """A method that others lack, since scikit-learn takes whatever has it for a transformer."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, machine: BoltzmannMachine | None, owner: type) -> Any:
        if machine is not None:
            fitted = machine.__sklearn_is_fitted__() and machine._fitted.model.hidden()
            if not fitted and not machine.hidden:
                raise AttributeError(f"{self._method.__name__} needs hidden units; use hidden=N "
                                     "when fitting, or predict_proba for the variables")
        return self._method.__get__(machine, owner)


# Only now, because scikit-learn wraps both for set_output as the class is made.
for _name in ("transform", "fit_transform"):
    setattr(BoltzmannMachine, _name, _WithHiddenUnits(getattr(BoltzmannMachine, _name)))


def _keys_for(names: list[str], keys: list[Hashable] | None) -> list[Hashable]:
    """The caller's own keys, such as whole numbers, for those names that came from one."""
    by_name = {text_of(key): key for key in keys or ()}
    return [by_name.get(name, name) for name in names]


def _encoded(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return b"./-" if encoded == b"-" else encoded  # Not standard input.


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
    os.stat(path)  # For Python's own errors.
    model = _native.Model.load(_encoded(path))
    names = model.variables()
    unnamed = names == [f"V{c + 1}" for c in range(len(names))]
    machine = BoltzmannMachine()
    for option, value in json.loads(model.to_json()).get("fit", {}).get("options", {}).items():
        with contextlib.suppress(ValueError):  # The record has no bearing on what the model means.
            machine.set_params(**{"random_state": _options.count(option, value)}
                               if option == "seed" else _options.plain({option: value}))
    machine.hidden = model.hidden()
    warn(model.diagnostics())
    return machine._keep(Fitted(model, names, None if unnamed else list(names),
                                _options.seed(machine.random_state), tuple(model.diagnostics())))
