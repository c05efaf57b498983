"""The library's results, as frames, arrays and pictures."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._columns import Coding
from ._diagnostics import BoltzlabError, is_number, refusal

FilePath = str | os.PathLike[str]
# A pandas frame; or, without pandas, a dictionary of arrays.
Frame: TypeAlias = Any


@dataclass(frozen=True, repr=False)
class Figure:
    """A picture, which a notebook shows. `svg` is its text."""

    svg: str

    def save(self, path: FilePath) -> None:
        """Writes it to a file whose name ends in .svg."""
        if Path(path).suffix.lower() != ".svg":
            raise BoltzlabError(f"a figure is saved as .svg, not as {os.fspath(path)!r}",
                                "bad-option")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def figure_kind(kind: str | None, kinds: list[str]) -> str:
    if kind and kind not in kinds:
        raise refusal("kind", f"one of {kinds}", kind)
    return kind or kinds[0]


def pandas() -> Any:
    """The module, or None if it is not installed."""
    if "pandas" in sys.modules or not importlib.util.find_spec("pandas"):
        return sys.modules.get("pandas")
    return importlib.import_module("pandas")


def frame_of(columns: dict[str, NDArray[Any]]) -> Frame:
    return pandas().DataFrame(columns) if pandas() else columns


def rows_of(cells: NDArray[Any], keys: Sequence[Hashable] | None, index: Any) -> Any:
    """A frame if there are keys for its columns, and else the array."""
    if keys is None:
        return cells
    frame = pandas().DataFrame(cells, index=index, columns=pandas().Index(keys))
    return frame.infer_objects() if cells.dtype == object else frame


def decoded(bits: NDArray[Any], codings: Sequence[Coding]) -> NDArray[Any]:
    """Each column in its own two labels; one that has a threshold stays 0 and 1."""
    pairs = [_pair(*coding) for coding in codings]
    types = {type(label) for pair in pairs for label in pair}
    labels = np.array(pairs, None if types <= {int, float} or types == {bool} else object)
    return np.where(bits, labels[:, 1], labels[:, 0])


def _pair(zero: str, one: str, threshold: float | None) -> tuple[str | float, str | float]:
    if threshold is not None:
        return 0, 1
    high = _value(one)
    return _value(zero) if zero else type(high)(), high  # A blank is "", 0 or False.


def _value(label: str) -> str | float:
    if not is_number(label):
        return {"false": False, "true": True}.get(label.lower(), label)
    return int(label) if label.lstrip("-").isdigit() else float(label)
