"""Arguments that refer to columns, as the library takes them: by name, and as text."""

import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._cells import is_blank, text_of
from ._columns import Coding, name_in
from ._diagnostics import BoltzlabError, is_number, refusal

Communities = Mapping[Any, Hashable] | Iterable[Hashable] | None


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    several = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(value) if several else [value]


def _is_mapping(value: object) -> bool:
    return hasattr(value, "items")  # A pandas series is one too.


def columns(argument: str, value: Any, names: Sequence[str]) -> list[str] | None:
    return None if value is None else [name_in(names, key, argument) for key in listed(value)]


def by_column(argument: str, value: Any, names: Sequence[str]) -> Any:
    """Values for every column, or a dictionary of those for single ones."""
    def texts(values: Any) -> list[str]:
        return [repr(float(one)) if argument == "threshold" else text_of(one)
                for one in listed(values)]

    if not _is_mapping(value):
        return texts(value)
    return {name_in(names, key, argument): texts(values) for key, values in value.items()}


def cuts(params: Mapping[str, Any]) -> list[float]:
    """The thresholds, and the numbers that mean missing."""
    def values(value: Any) -> list[Any]:
        groups = [one for _, one in value.items()] if _is_mapping(value) else [value]
        return [one for group in groups for one in listed(group)]

    for one in (thresholds := values(params["threshold"])):
        if not isinstance(one, numbers.Real) or isinstance(one, bool):
            raise refusal("threshold", "a number", one)
    texts = [text for one in values(params["na"]) for text in text_of(one).split(",")]
    return [float(one) for one in (*thresholds, *filter(is_number, texts))]


def graph(value: Any, names: Sequence[str]) -> dict[str, list[str]] | None:
    if value is None:
        return None
    if hasattr(value, "is_directed"):  # NetworkX.
        value = value.edges()
    elif _is_mapping(value) and "a" in value and "b" in value:
        value = zip(value["a"], value["b"])
    pairs = [listed(pair) for pair in listed(value)]
    for pair in pairs:
        if len(pair) != 2:
            raise refusal("each edge of graph", "a pair of columns", pair)
    return {end: [name_in(names, pair[k], "graph") for pair in pairs] for k, end in enumerate("ab")}


def given(value: Any, codings: Mapping[str, Coding]) -> dict[str, str]:
    if value is not None and not _is_mapping(value):
        raise refusal("given", "a dictionary of values by variable", value)
    texts = {}
    for key, cell in () if value is None else value.items():
        name = name_in(list(codings), key, "given")
        if isinstance(cell, (bool, np.bool_)) and name in codings:
            zero, one, _ = codings[name]
            if "true" not in (zero.lower(), one.lower()):  # Otherwise it is a label.
                cell = one if cell else zero or "0"
        texts[name] = text_of(cell)
    return texts


def communities(value: Any, variables: Sequence[str]) -> list[str]:
    if _is_mapping(value):
        named: Mapping[str, Any] = {
            name_in(variables, key, "communities"): one for key, one in value.items()}
        if unknown := sorted(named.keys() - set(variables)):
            raise BoltzlabError(f"communities names {unknown[0]!r}, which is no variable",
                                "bad-option")
        value = [named.get(variable) for variable in variables]
    elif value is not None and len(value := listed(value)) != len(variables):
        raise refusal("communities", f"one for each of the {len(variables)} variables", value)
    return ["" if is_blank(one) else text_of(one) for one in listed(value)]
