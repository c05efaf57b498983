"""One column's cells, in a type that the library reads. It alone says what a cell means.

`cuts` are the numbers that the reading will compare cells with.
"""

import datetime
import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._diagnostics import BoltzlabError

_Array = NDArray[Any]


class Cells(NamedTuple):
    values: _Array  # float64, int32 or uint8.
    labels: Mapping[Any, str] | None = None  # If values stand for them. Any other is blank.
    order: list[str] | None = None  # Of the labels, from the lowest. Of two, the later is 1.


def text_of(value: object) -> str:
    """A name or a label, as the library takes it."""
    text = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return text.decode(errors="replace")


def is_of(value: object, module: str, name: str) -> bool:
    """Without importing the module: if nobody has, no value is of its classes."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_blank(value: object) -> bool:
    """None, NaN, NaT or pandas's NA."""
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    kinds = (float, np.floating, datetime.datetime, np.datetime64, np.timedelta64)
    return isinstance(value, kinds) and bool(value != value)


def as_array(values: Any) -> _Array:
    if _is_arrow_dictionary(values):  # NumPy would give its nulls a label.
        values = values.cast(values.type.value_type)
    if not np.ma.isMaskedArray(values):  # type: ignore[no-untyped-call]
        array = np.asarray(values)
        # As text of NumPy's own, NaN would become "nan" or be sorted in with a label.
        made_text = array.dtype.kind in "SU" and not isinstance(values, np.ndarray)
        return np.asarray(values, object) if made_text or array.dtype.kind == "T" else array
    kind = values.dtype.kind
    blank: Any = values.dtype.type("nan") if kind == "f" else np.nan if kind in "biu" else None
    return np.asarray(np.where(values.mask, blank, values.data))


def _is_arrow_dictionary(values: Any) -> bool:
    return is_of(getattr(values, "type", None), "pyarrow", "DictionaryType")


def as_column(values: Any) -> Any:
    """A pandas series or an array, unless that would lose the order of its categories."""
    if is_of(values, "pandas", "Categorical") or is_of(values, "pandas", "CategoricalIndex"):
        return sys.modules["pandas"].Series(values)
    keep = is_of(values, "pandas", "Series") or _order_of(values)
    return values if keep else as_array(values)


def _order_of(values: Any) -> list[Any]:
    """The categories of a column that orders them, from the lowest; otherwise none."""
    dtype: Any = getattr(values, "dtype", None)
    if is_of(dtype, "pandas", "CategoricalDtype") and dtype.ordered:
        return list(dtype.categories)
    if is_of(dtype, "polars", "Enum"):
        return list(dtype.categories)
    if is_of(dtype, "pandas", "ArrowDtype"):
        values = sys.modules["pyarrow"].array(values)
    if _is_arrow_dictionary(values) and values.type.ordered:
        whole = values.combine_chunks() if hasattr(values, "chunks") else values
        return list(whole.dictionary.to_pylist())
    return []


def narrowed(values: _Array, cuts: Sequence[float]) -> _Array:
    """Numbers in a type that the library reads, if one holds them; copied only if need be."""
    kind = values.dtype.kind
    if kind == "c":
        raise BoltzlabError("Complex data not supported")
    if kind == "b":
        return values.view(np.uint8)
    if kind not in "iuf":
        return values
    if values.dtype.char in "Bid" and values.dtype.isnative and values.flags.aligned:
        return values.view(values.dtype.char)
    if _are_bytes(values):
        return values.astype(np.uint8)
    if kind == "f":
        return _doubles(values, cuts)
    return values.astype(np.int32) if -2**31 < values.min() <= values.max() < 2**31 else values


def _doubles(values: _Array, cuts: Sequence[float]) -> _Array:
    """The float32 that prints as 0.7 is a little less, and must still meet a threshold of 0.7."""
    doubles = values.astype(np.float64)
    exact = np.sort([cut for cut in cuts if abs(cut) <= float(np.finfo(values.dtype).max)])
    rounded = exact.astype(values.dtype)
    at_a_cut = np.isin(values, rounded)
    doubles[at_a_cut] = exact[rounded.searchsorted(values[at_a_cut], "right") - 1]
    return doubles


def _are_bytes(values: _Array) -> bool:
    in_range = 0 <= values.min(initial=0) and values.max(initial=0) <= 255
    return bool(in_range and (values.dtype.kind != "f" or (values == np.floor(values)).all()))


def cells_of(values: Any, cuts: Sequence[float]) -> Cells:
    order = [_label(category) for category in _order_of(values)]
    return _unordered_cells(values, cuts)._replace(order=order or None)


def _unordered_cells(values: Any, cuts: Sequence[float]) -> Cells:
    if is_of(values, "pandas", "Series"):
        if is_of(values.dtype, "pandas", "SparseDtype") and values.dtype.kind in "biuf":
            array = values.array
            fill = np.nan if array.fill_value is sys.modules["pandas"].NA else array.fill_value
            return sparse_cells(len(array), array.sp_index.to_int_index().indices, array.sp_values,
                                float(fill), cuts)
        if values.dtype == bool:
            return Cells(narrowed(values.to_numpy(), ()), {0: "False", 1: "True"})
        if values.dtype.kind == "f" and not isinstance(values.dtype, np.dtype):
            values = values.to_numpy(values.dtype.numpy_dtype, na_value=np.nan)
        elif not isinstance(values.dtype, np.dtype) or values.dtype.kind not in "biufc":
            codes, distinct = values.factorize()
            return _labelled(codes, distinct)
    values = narrowed(as_array(values), cuts)
    if values.dtype.char in "Bid" and values.dtype.isnative:
        return Cells(values)
    if values.dtype != object:
        distinct, codes = np.unique(values, return_inverse=True)
        return _labelled(codes, distinct)
    seen: dict[Hashable, int] = {}
    codes = [seen.setdefault(cell if isinstance(cell, Hashable) else _label(cell), len(seen))
             for cell in values]
    return _labelled(np.array(codes), seen)


def _labelled(codes: _Array, distinct: Any) -> Cells:
    labels = dict(enumerate(map(_label, distinct)))
    return Cells(codes.astype(np.uint8 if len(labels) < 256 else np.int32), labels)


def _label(value: object) -> str:
    if is_blank(value):
        return ""
    if isinstance(value, (Mapping, list, set, np.ndarray)):
        raise TypeError("each cell of the argument must be a string, a number or missing, not a "
                        + type(value).__name__)
    return text_of(value)


def sparse_cells(rows: int, where: _Array, stored: _Array, fill: float,
                 cuts: Sequence[float]) -> Cells:
    """A byte for each cell."""
    values = np.append(narrowed(stored, cuts), fill).astype(np.float64)
    labels = None
    if not _are_bytes(values):
        levels = np.unique(values[~np.isnan(values)])
        # Without a cut among them, numbers from 0 to 1 may be probabilities.
        if len(levels) > 255 and (levels[0] < 0 or levels[-1] > 1 or any(0 < c <= 1 for c in cuts)):
            # A number stands for the larger ones that no cut tells from it.
            at = np.searchsorted(levels, cuts)
            levels = levels[np.unique(np.r_[0:10, at, at + 1].clip(max=len(levels) - 1))]
        labels = dict(enumerate(map(repr, levels.tolist())))
        values = np.where(np.isnan(values), len(levels), levels.searchsorted(values, "right") - 1)
    cells = np.full(rows, values[-1], np.uint8 if values.max() < 256 else np.int32)
    cells[where] = values[:-1]
    return Cells(cells, labels)
