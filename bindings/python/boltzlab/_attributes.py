"""What a fitted estimator holds and shows: its parameters, its edges, its figures and its pages."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._arguments import Communities
from ._diagnostics import Diagnostic
from ._estimator import NotFittedError
from ._fitted import Fitted, frozen
from ._library import DECLARED, Answer, Options, call
from ._parameters import options_for
from ._results import Figure, FilePath, Frame, figure_kind, frame_of

_Self = TypeVar("_Self", bound="Attributes")
# A notebook shows the network of a model with at most so many units.
_MOST_UNITS_SHOWN = 100


class Attributes:
    @property
    def variables_(self) -> list[str]:
        """The names along `weights_` and `bias_`: V1, V2, ... if the columns had none."""
        return self._fitted.variables

    @property
    def weights_(self) -> NDArray[np.float64]:
        """Between the variables: symmetric, with 0 where there is no edge."""
        return self._fitted.weights

    @property
    def bias_(self) -> NDArray[np.float64]:
        """Of each variable."""
        return frozen(self._fitted.view["biases"])

    @property
    def hidden_weights_(self) -> NDArray[np.float64]:
        """A row for each variable, and a column for each hidden unit."""
        shape = len(self.bias_), len(self.hidden_bias_)
        return frozen(self._fitted.view["hidden_weights"].reshape(shape))

    @property
    def hidden_bias_(self) -> NDArray[np.float64]:
        """Of each hidden unit."""
        return frozen(self._fitted.view["hidden_biases"])

    @property
    def edges_(self) -> Frame:
        """a, b and weight; after a bootstrap also low, high (a 95% interval) and kept.

        If some variable's labels are not no and yes, a_one and b_one have those that stand for 1.
        """
        return frame_of({name: cells.copy() for name, cells in self._fitted.view["edges"].items()})

    @property
    def converged_(self) -> bool:
        """Whether the model's moments matched those of its data."""
        return bool(self._fitted.view["converged"])

    @property
    def curve_(self) -> Frame:
        """With curve=True: the mean log-likelihood of training and validation rows, by step."""
        if self._fitted.view["curve"] is None:
            raise AttributeError("curve_ needs a fit with curve=True")
        return frame_of({name: cells.copy() for name, cells in self._fitted.view["curve"].items()})

    @property
    def check_(self) -> str:
        """How the check came out: "passed", "failed", or "unchecked" if it could not decide."""
        return str(self._fitted.view["check"])

    @property
    def diagnostics_(self) -> tuple[Diagnostic, ...]:
        """What was guessed in reading, what the fit chose, and what it warned of."""
        return self._fitted.diagnostics

    def resampled(self, table: str) -> Frame:
        """What the bootstrap found: "pairs", "centrality", "differences" or "draws"."""
        return frame_of(self._query("resampled", {"parts": [table]})[table])

    def to_networkx(self) -> Any:
        """A graph whose nodes have a bias, and whose edges have the figures of `edges_`.

        A variable is its name, and a hidden unit is ("hidden", its position).
        """
        view, names = self._fitted.view, self._fitted.variables
        units = [("hidden", unit) for unit in range(len(self.hidden_bias_))]
        graph = importlib.import_module("networkx").Graph()
        for node, bias in zip([*names, *units], [*self.bias_, *self.hidden_bias_]):
            graph.add_node(node, bias=float(bias))
        for edges, nodes in ((view["edges"], dict(zip(names, names))),
                             (view["hidden_edges"], dict(zip(view["hidden_units"], units)))):
            for e, (a, b) in enumerate(zip(edges["a"], edges["b"])):
                figures = {name: float(one[e]) for name, one in edges.items() if one.dtype == float}
                graph.add_edge(nodes[a], nodes[b], **figures)
        for a, b in np.argwhere(self.hidden_weights_):
            graph.add_edge(names[a], units[b], weight=float(self.hidden_weights_[a, b]))
        return graph

    def figure(self, kind: str = "network", *, communities: Communities = None,
               image_shape: tuple[int, int] | None = None) -> Figure:
        """Draws "network", "weights", "centrality", or another kind of `boltzlab fit --figure`.

        `communities` colours the variables: a dictionary by variable, or a list with one for each.
        `image_shape` is the height and width of the images of "filters" and "samples".
        """
        groups = _arguments.communities(communities, self._fitted.variables)
        return Figure(self._page(figure_kind(kind, DECLARED["fit"]["figures"]), groups,
                                 image_shape=image_shape))

    def report(self, path: FilePath) -> None:
        """Writes one page of HTML about the fit. It fits again, to score held-out rows."""
        Path(path).write_text(self._page("report"), encoding="utf-8")

    def methods(self) -> str:
        """How the fit was made, in words for a paper, with references."""
        return self._page("methods")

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

    def _query(self, operation: str, options: Options, **inputs: Any) -> Answer:
        """With those of the parameters that the operation declares, and the seed of the fit."""
        declared = DECLARED[operation]["options"]
        seed = {"seed": self._fitted.seed} if "seed" in declared else {}
        return call(operation, options_for(vars(self), declared) | seed | options,
                    vars(self)["verbose"], model=self._fitted.view["handle"], **inputs)

    def _page(self, part: str, communities: list[str] | None = None, **options: Any) -> str:
        answer = self._query("draw", options | {"parts": [part]}, communities=communities)
        return str(answer["texts"][0])
