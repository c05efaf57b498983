"""The coefficients of an Ising model or a QUBO, as the library takes them."""

import math
import numbers
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ._columns import name_of
from ._diagnostics import refusal
from ._fitted import Fitted
from ._library import call

_Pairs = dict[tuple[Hashable, Hashable], float]


def _pairs(name: str, value: Any) -> tuple[list[Hashable], _Pairs]:
    """The keys of a matrix's variables, and its entries by those. A dictionary lists no keys."""
    if isinstance(value, Mapping):
        if not all(isinstance(key, tuple) and len(key) == 2 for key in value):
            raise refusal(name, "keyed by pairs of variables", value)
        return [], {key: float(one) for key, one in value.items()}
    matrix = value.tocsr() if hasattr(value, "tocsr") else np.asarray(value, float)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise refusal(name, "a square matrix, or a dictionary by pairs", matrix.shape)
    keys = list(getattr(value, "columns", range(matrix.shape[0])))
    rows = list(getattr(value, "axes", [keys])[0])
    if set(rows) != set(keys):  # A frame may label its columns alone.
        rows = keys
    a, b = matrix.nonzero()
    cells: Any = np.ravel(matrix[a, b]) if len(a) else []
    return keys, {(rows[i], keys[j]): float(one) for i, j, one in zip(a, b, cells)}


def model_of(matrix: Any, h: Any, offset: float, factor: float = 1) -> Fitted:
    """Of Q if `h` is None, and else of h and J, which are multiplied by `factor`."""
    keys, pairs = _pairs("Q" if h is None else "J", matrix)
    if h is not None and keys and all(math.isclose(pairs.get((b, a), 0), one, rel_tol=1e-6)
                                      for (a, b), one in pairs.items()):
        place = {key: i for i, key in enumerate(keys)}
        pairs = {(a, b): one for (a, b), one in pairs.items() if place[a] <= place[b]}
    if hasattr(h, "items") and (isinstance(h, Mapping) or set(keys) != set(range(len(h)))):
        h = dict(h.items())
    elif np.ndim(h) > 0:
        if np.ndim(h) > 1 or len(h) != len(keys or h):
            raise refusal("h", "a field for each variable", np.shape(h))
        keys = keys or list(range(len(h)))
        if unknown := {key for pair in pairs for key in pair} - set(keys):
            raise refusal("J", "keyed by positions in h", unknown)
        h = dict(zip(keys, h))
    fields = h if isinstance(h, dict) else {}
    every: list[Any] = list(dict.fromkeys([*keys, *fields, *(key for ab in pairs for key in ab)]))
    if not keys and all(isinstance(key, numbers.Integral) for key in every):
        every.sort()
    place = {key: i for i, key in enumerate(every)}
    named = every != list(range(len(every)))
    energy = {"variables": [name_of(key) if named else "" for key in every],
              "a": [place[a] for a, _ in pairs], "b": [place[b] for _, b in pairs],
              "values": [factor * one for one in pairs.values()], "offset": float(offset)}
    if h is not None:
        energy["h"] = [factor * float(h.get(key, 0) if h is fields else h) for key in every]
    view = call("load", {}, energy=energy)["models"][0]
    return Fitted(view, view["variables"], every if named else None, 0)
