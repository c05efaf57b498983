"""What a fit leaves behind: the library's model, and how its columns were named."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import Coding
from ._diagnostics import Diagnostic, diagnostics_of
from ._library import Answer, call


class Fitted:
    def __init__(self, view: Answer, names: list[str], keys: list[Hashable] | None, seed: int,
                 of_reading: tuple[Diagnostic, ...] = ()) -> None:
        self.view = view  # All that the library shows of the model.
        self.names = names  # Of the columns of X, with any that was set aside.
        self.keys = keys  # The same as the caller had them, if they had names.
        self.seed = seed
        self.diagnostics = of_reading + diagnostics_of(view)

    @property
    def variables(self) -> list[str]:
        return list(self.view["variables"])

    @cached_property
    def codings(self) -> dict[str, Coding]:
        return {name: (zero, one, None if np.isnan(threshold) else threshold)
                for name, zero, one, threshold in zip(*self.view["coding"].values())}

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        place = {name: i for i, name in enumerate(self.variables)}
        edges = self.view["edges"]
        a, b = ([place[name] for name in edges[end]] for end in "ab")
        weights = np.zeros((len(place), len(place)))
        weights[a, b] = weights[b, a] = edges["weight"]
        return frozen(weights)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: vars(self)[name] for name in ("names", "keys", "seed", "diagnostics")}
        text = self.view["json"] or call("load", {}, model=self.view["handle"])["models"][0]["json"]
        return state | {"model": text, "curve": self.view["curve"]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.view = call("load", {}, model=vars(self).pop("model"))["models"][0]
        self.view["curve"] = vars(self).pop("curve", None)

    def __deepcopy__(self, memo: object) -> "Fitted":
        return self  # It never changes.


def frozen(array: NDArray[np.float64]) -> NDArray[np.float64]:
    """Writing to it would not change the model, and so is refused."""
    array.flags.writeable = False
    return array
