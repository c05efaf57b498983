"""The model file, which the program and the R package share."""

import contextlib
import json
import os

from . import _native, _options
from ._diagnostics import BoltzlabError, warn
from ._fitted import Fitted
from ._options import Options
from ._results import FilePath


def write(model: _native.Model, path: FilePath) -> None:
    try:
        model.save(_encoded(path))
    except BoltzlabError as error:
        raise OSError(*error.args) from None


def read(path: FilePath) -> tuple[Fitted, Options]:
    """The model, and the estimator's parameters that the file records."""
    os.stat(path)  # For Python's own errors.
    model = _native.Model.load(_encoded(path))
    warn(model.diagnostics())
    params: Options = {"random_state": 0}
    for option, value in json.loads(model.to_json()).get("fit", {}).get("options", {}).items():
        with contextlib.suppress(ValueError):  # The record has no bearing on what the model means.
            if option == "seed":
                params["random_state"] = _options.count(option, value)
            elif option == "layers" and isinstance(value, str):
                params[option] = [int(units) for units in value.split(",")]
            elif option not in _options.OF_ANALYSES:
                params |= _options.plain({option: value})
    names = model.variables()
    unnamed = names == [f"V{c + 1}" for c in range(len(names))]
    fitted = Fitted(model, names, None if unnamed else list(names), params["random_state"],
                    tuple(model.diagnostics()))
    if params.get("tune") or "layers" in params:
        return fitted, params
    return fitted, params | {"hidden": model.hidden()}


def _encoded(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return b"./-" if encoded == b"-" else encoded  # Not standard input.
