"""scikit-learn's base classes, or as much of them as is of use without it."""

import importlib.util
from typing import TYPE_CHECKING, Any, TypeVar

from ._parameters import DEFAULTS

_Self = TypeVar("_Self", bound="_Parameters")


class _Parameters:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments of the constructor, by name."""
        return {name: getattr(self, name) for name in sorted(DEFAULTS)}

    def set_params(self: _Self, **params: Any) -> _Self:
        """Changes arguments of the constructor."""
        if unknown := sorted(params.keys() - DEFAULTS.keys()):
            raise ValueError(f"Invalid parameter {unknown[0]!r} for estimator {self!r}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [f"{name}={value!r}" for name, value in self.get_params().items()
                   if repr(value) != repr(DEFAULTS[name])]
        return f"{type(self).__name__}({', '.join(changed)})"

    if TYPE_CHECKING:
        def set_output(self: _Self, *, transform: str | None = None) -> _Self:
            ...


if TYPE_CHECKING or not importlib.util.find_spec("sklearn"):
    class NotFittedError(ValueError, AttributeError):
        pass

    class Estimator(_Parameters):
        pass
else:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.exceptions import NotFittedError  # noqa: F401

    class Estimator(TransformerMixin, BaseEstimator):
        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.estimator_type = "density_estimator"
            tags.input_tags.allow_nan = tags.input_tags.sparse = True
            return tags

        def _more_tags(self) -> dict[str, Any]:  # Before scikit-learn 1.6.
            return {"allow_nan": True}
