"""The one way into the library, which api/call.h describes, and the options that it declares."""

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _native
from ._cells import text_of
from ._diagnostics import BoltzlabError, diagnostics_of, warn
from ._progress import Progress

Options = dict[str, Any]
Answer = dict[str, Any]

# By operation: its "figures", and the declarations of its "options" and of those of "reading".
DECLARED = _native.call("declarations", {}, Progress(False))


def call(operation: str, options: Options, verbose: object = False, **inputs: Any) -> Answer:
    """Runs an operation, and raises its warnings and its error. The library checks the options."""
    with Progress(None if verbose is None else bool(verbose)) as progress:
        answer = _native.call(operation, inputs | {"options": _plain(options)}, progress)
    answer["diagnostics"] = diagnostics_of(answer)
    warn(answer["diagnostics"])
    if failure := answer.get("failure"):
        raise BoltzlabError(failure["message"], failure["code"])
    return answer


def _plain(value: Any) -> Any:
    """In Python's own types, rather than those of NumPy and of other packages."""
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, (str, bytes)):
        return text_of(value)
    if hasattr(value, "items"):
        return {text_of(key): _plain(one) for key, one in value.items()}
    return [_plain(one) for one in value] if isinstance(value, Iterable) else value
