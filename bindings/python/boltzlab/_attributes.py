"""What a fitted estimator holds: its parameters, its edges, and what the fit found."""

import importlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _options
from ._calls import run
from ._diagnostics import Diagnostic, warn
from ._estimator import NotFittedError
from ._fitted import Fitted, frozen
from ._results import Frame, frame_of

_Self = TypeVar("_Self", bound="Attributes")
_Result = TypeVar("_Result")


class Attributes:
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
        """a, b and weight; after a bootstrap also low, high (a 95% interval) and kept.

        If some variable's labels are not no and yes, a_one and b_one have those that stand for 1.
        """
        edges = self._fitted.model.edges()
        ends = {"a": [a for a, _, _ in edges], "b": [b for _, b, _ in edges]}
        names = np.array(self._fitted.variables, object)
        ones = np.array(self._fitted.model.labels_of_one(), object)
        table: dict[str, NDArray[Any]] = {end: names[units] for end, units in ends.items()}
        for column in max((list(figures) for _, _, figures in edges), key=len, default=["weight"]):
            table[column] = np.array([figures.get(column, np.nan) for _, _, figures in edges])
        if any(ones):
            table |= {f"{end}_one": ones[units] for end, units in ends.items()}
        return frame_of(table)

    @property
    def converged_(self) -> bool:
        """Whether the model's moments matched those of its data."""
        return self._fitted.model.converged()

    @property
    def diagnostics_(self) -> tuple[Diagnostic, ...]:
        """What was guessed in reading, what the fit chose, and what it warned of."""
        return self._fitted.diagnostics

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

    def __sklearn_is_fitted__(self) -> bool:
        return "_state" in vars(self)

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

    def _query(self, function: Callable[..., _Result], *arguments: Any, **options: Any) -> _Result:
        return run(vars(self), function, *arguments, **({"seed": self._fitted.seed} | options))
