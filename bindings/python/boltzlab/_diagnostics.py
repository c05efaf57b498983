"""The library's diagnostics, as Python's warnings and errors."""

import inspect
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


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


def is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text) is not None


def refusal(name: str, wanted: str, value: object) -> BoltzlabError:
    return BoltzlabError(f"{name} must be {wanted}, not {value!r:.80}", "bad-option")


def diagnostics_of(answer: dict[str, Any]) -> tuple[Diagnostic, ...]:
    return tuple(Diagnostic(one["code"], one["warning"], one["message"])
                 for one in answer["diagnostics"])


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
