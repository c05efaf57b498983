"""Arguments, as the library's options. Only types are checked here; it checks the values."""

import numbers
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._cells import is_blank, text_of
from ._columns import Coding, name_in
from ._diagnostics import BoltzlabError, is_number

Options = dict[str, Any]
RandomState = int | np.random.RandomState | np.random.Generator | None
Communities = Mapping[Any, Hashable] | Iterable[Hashable] | None


def _refusal(name: str, wanted: str, value: object) -> BoltzlabError:
    return BoltzlabError(f"{name} must be {wanted}, not {value!r:.80}", "bad-option")


def word(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _refusal(name, "a string", value)
    return text_of(value)


def count(name: str, value: object) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or int(value) >> 64:
        raise _refusal(name, "a whole number from 0 to 2**64 - 1", value)
    return int(value)


def counts(name: str, value: Any) -> list[int]:
    return [count("each of " + name, one) for one in listed(value)]


def number(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise _refusal(name, "a number", value)
    return float(value)


def switch(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise _refusal(name, "True or False", value)
    return bool(value)


OF_ANALYSES = ("permutations", "subsamples", "null")
_PLAIN = {
    word: ("select", "learner", "rule", "missing", "weight_kind", "null", "method"),
    count: ("hidden", "folds", "candidates", "epochs", "batch", "bootstrap", "permutations",
            "subsamples"),
    number: ("l2", "alpha", "gamma", "rate", "precision", "budget"),
    switch: ("refit", "tune"),
    counts: ("layers",),
}


def plain(arguments: Options) -> Options:
    """Those that name no column. One that is None keeps the library's default."""
    return {name: check(name, arguments[name]) for check, names in _PLAIN.items()
            for name in names if arguments.get(name) is not None}


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    several = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(value) if several else [value]


def _is_mapping(value: object) -> bool:
    return hasattr(value, "items")  # A pandas series is one too.


def _by_column(name: str, value: Any, names: Sequence[str]) -> list[str]:
    texts = []
    for key, values in value.items() if _is_mapping(value) else [(None, value)]:
        column = "" if key is None else name_in(names, key, name) + "="
        if name != "threshold":
            texts += [column + text_of(one) for one in listed(values)]
        elif values is not None:
            texts.append(column + repr(number(name, values)))
    return texts


def _values(value: Any) -> list[Any]:
    """Those of an argument that may be given by column."""
    groups = [one for _, one in value.items()] if _is_mapping(value) else [value]
    return [one for group in groups for one in listed(group)]


def chosen(arguments: Options, names: Sequence[str]) -> Options:
    """The columns to use, and those to leave out."""
    if arguments["columns"] is not None and not listed(arguments["columns"]):
        raise _refusal("columns", "None or at least one column", arguments["columns"])
    return {name: [name_in(names, key, name) for key in listed(arguments[name])]
            for name in ("columns", "drop")}


def missing_cells(arguments: Options, names: Sequence[str]) -> Options:
    """The options of reading that a model's codings do not settle."""
    options: Options = {"na": _by_column("na", arguments["na"], names)}
    if arguments["blank"] is not None:
        options["blank"] = text_of(arguments["blank"])
    return options


def coding(arguments: Options, names: Sequence[str]) -> Options:
    return {name: _by_column(name, arguments[name], names) for name in ("threshold", "one", "zero")}


def cuts(arguments: Options) -> list[float]:
    """The thresholds, and the numbers that mean missing."""
    return ([number("threshold", one) for one in _values(arguments["threshold"])]
            + [float(text) for one in _values(arguments["na"])
               for text in text_of(one).split(",") if is_number(text)])


def graph(value: Any, names: Sequence[str]) -> Options:
    if value is None:
        return {}
    if hasattr(value, "is_directed"):  # NetworkX.
        value = value.edges()
    elif _is_mapping(value) and "a" in value and "b" in value:
        value = zip(value["a"], value["b"])
    pairs = [listed(pair) for pair in listed(value)]
    for pair in pairs:
        if len(pair) != 2:
            raise _refusal("each edge of graph", "a pair of columns", pair)
    return {"graph": [(name_in(names, a, "graph"), name_in(names, b, "graph")) for a, b in pairs]}


def given(value: Any, variables: Sequence[str], codings: Sequence[Coding]) -> dict[str, str]:
    if value is not None and not _is_mapping(value):
        raise _refusal("given", "a dictionary of values by variable", value)
    texts = {}
    for key, cell in () if value is None else value.items():
        name = name_in(variables, key, "given")
        if isinstance(cell, (bool, np.bool_)) and name in variables:
            zero, one, _ = codings[variables.index(name)]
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
        raise _refusal("communities", f"one for each of the {len(variables)} variables", value)
    return ["" if is_blank(one) else text_of(one) for one in listed(value)]


def seed(random_state: Any) -> int:
    """As in scikit-learn, None draws from NumPy's global generator."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31))
    return count("random_state", random_state)


def threads(n_jobs: object) -> int:
    """0 is all. As in joblib, -2 is all but one."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, numbers.Integral) or int(n_jobs) == 0:
        raise _refusal("n_jobs", "None or a whole number other than 0", n_jobs)
    cores = len(os.sched_getaffinity(0))
    return min(int(n_jobs), cores) if int(n_jobs) > 0 else max(1, cores + 1 + int(n_jobs))
