"""The library's diagnostics, as Python's warnings and errors, in the words of its arguments."""

import inspect
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """What was guessed or chosen (a note), or may be wrong (a warning).

    `code`, such as "constant-column", stays when the wording of `text` changes.
    """

    code: str
    warning: bool
    text: str

    def __str__(self) -> str:
        return self.text


class BoltzlabError(ValueError):
    """There is no result, for the reason given. `code` is as a `Diagnostic`'s."""

    def __init__(self, text: str, code: str = "bad-input") -> None:
        super().__init__(text)
        self.code = code


class BoltzlabWarning(UserWarning):
    """The result may not be what was wanted. `code` is as a `Diagnostic`'s."""

    def __init__(self, text: str, code: str = "") -> None:
        super().__init__(text)
        self.code = code


_ARGUMENTS = {"seed": "random_state", "threads": "n_jobs", "weights": "sample_weight"}
_SWITCHES = {"coded", "labels", "refit"}
_LISTS = {"columns", "drop", "na"}


def is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text) is not None


def spell(option: str, value: str) -> str:
    """An option of the library as a caller would write it; with a value, unless that is empty."""
    if option == "transpose":
        return "X.T"
    name = _ARGUMENTS.get(option, option.replace("-", "_"))
    if option in _SWITCHES:
        return f"{name}=True"
    if not value:
        return name
    column, named, value = value.rpartition("=")
    items = [one if is_number(one) or one in ("T", "LABEL", "LIST", "N") else repr(one)
             for one in (value.split(",") if option in _LISTS else [value])]
    written = items[0] if len(items) == 1 else f"[{', '.join(items)}]"
    return f"{name}={{{column!r}: {written}}}" if named else f"{name}={written}"


def error(text: str, code: str) -> BoltzlabError:
    """Without the name of the C++ function that was misused."""
    return BoltzlabError(re.sub(r"^(Model|Data|Analysis)(::\w+)?: ", "", text), code)


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    """Issues those that are warnings, at the nearest line of the caller's own code."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_back:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package not in ("boltzlab", "sklearn", "joblib"):
            break
        level, frame = level + 1, frame.f_back
    for diagnostic in diagnostics:
        if diagnostic.warning:
            warnings.warn(BoltzlabWarning(diagnostic.text, diagnostic.code), stacklevel=level)
