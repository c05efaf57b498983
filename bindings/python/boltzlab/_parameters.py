"""The estimator's parameters. They are the library's declared options, and a few of its own."""

import inspect
import os
import textwrap
from typing import Any

import numpy as np

from ._diagnostics import refusal
from ._library import DECLARED, Options

RandomState = int | np.random.RandomState | np.random.Generator | None

# These have the names that scikit-learn gives them, or are arguments of `fit`.
_ELSEWHERE = ("seed", "threads", "weights", "cluster")
_OF_EVERY_QUERY = {name: declared for name, declared in DECLARED["sample"]["options"].items()
                   if all(name in DECLARED[query]["options"] for query in ("score", "predict"))}
OPTIONS = {name: declared for name, declared in
           (DECLARED["fit"]["options"] | DECLARED["fit"]["reading"] | _OF_EVERY_QUERY).items()
           if name not in _ELSEWHERE}


def _default(declared: dict[str, str]) -> Any:
    """None stands for the library's default, unless that is to have none of something."""
    nothing = {("switch", "false"): False, ("count", "0"): 0}
    return nothing.get((declared["kind"], declared["default"]))


DEFAULTS = ({name: _default(declared) for name, declared in OPTIONS.items()}
            | {"graph": None, "random_state": 0, "n_jobs": None, "verbose": None,
               "warm_start": False})
SIGNATURE = inspect.Signature(
    [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    + [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
       for name, default in DEFAULTS.items()])


def described() -> str:
    """The entries of the options for a docstring, in NumPy's style."""
    lines = []
    for name, declared in OPTIONS.items():
        default = f"; by default {declared['default']}" if declared["default"] else ""
        lines.append(f"{name} : {declared['allowed']}{default}")
        lines += ["    " + line for line in textwrap.wrap(declared["help"] + ".", 90)]
    return "\n    ".join(lines)


def options_for(params: Options, declared: Options) -> Options:
    """The parameters that are among the `declared` options and off their defaults."""
    def is_default(name: str, value: object) -> bool:
        return value is None or (isinstance(value, (int, np.integer)) and value == DEFAULTS[name])

    options = {name: params[name] for name in OPTIONS
               if name in declared and not is_default(name, params[name])}
    return options | {"threads": _threads(params["n_jobs"])}


def seed_of(random_state: Any) -> Any:
    """As in scikit-learn, None draws from NumPy's global generator."""
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31))
    return random_state


def _threads(n_jobs: object) -> int:
    """0 is all. As in joblib, -2 is all but one."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, (int, np.integer)) or n_jobs == 0:
        raise refusal("n_jobs", "None or a whole number other than 0", n_jobs)
    cores = len(os.sched_getaffinity(0))
    return min(int(n_jobs), cores) if n_jobs > 0 else max(1, cores + 1 + int(n_jobs))
