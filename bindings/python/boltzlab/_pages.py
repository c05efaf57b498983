"""What a fitted estimator shows a person: figures, a report, and its picture in a notebook."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _options
from ._attributes import Attributes
from ._options import Communities
from ._results import Figure, FilePath

# A notebook shows the network of a model with at most so many units.
_MOST_UNITS_SHOWN = 100


class Pages(Attributes):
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
