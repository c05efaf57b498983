"""What a fit leaves behind: the library's model, and how its columns were named."""

from collections.abc import Hashable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._columns import Coding
from ._diagnostics import Diagnostic


@dataclass(eq=False)
class Fitted:
    model: _native.Model
    names: list[str]  # Of the columns of X, with any that was set aside.
    keys: list[Hashable] | None  # The same as the caller had them, if they had names.
    seed: int
    diagnostics: tuple[Diagnostic, ...]

    @cached_property
    def variables(self) -> list[str]:
        return self.model.variables()

    @cached_property
    def codings(self) -> list[Coding]:
        return self.model.codings()

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return frozen(self.model.weights().reshape(len(self.variables), -1))

    @cached_property
    def hidden_weights(self) -> NDArray[np.float64]:
        return frozen(self.model.hidden_weights().reshape(len(self.variables), self.model.hidden()))

    def __getstate__(self) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"model": self.model.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, model=_native.Model.from_json(state["model"]))

    def __deepcopy__(self, memo: object) -> "Fitted":
        return self  # It never changes.


def frozen(array: NDArray[np.float64]) -> NDArray[np.float64]:
    """Writing to it would not change the model, and so is refused."""
    array.flags.writeable = False
    return array
