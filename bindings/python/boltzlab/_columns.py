"""Python's tables, as columns that the library reads in place. It alone says what a cell means."""

import datetime
import numbers
import os
import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._diagnostics import BoltzlabError

_Array = NDArray[Any]
# float64, int32 or uint8; and the labels that they index, if any. Without one a cell is missing.
_Cells = tuple[_Array, list[str] | None]
# The labels for 0 and for 1; or the threshold, if there is one.
Coding = tuple[str, str, float | None]


class Column(NamedTuple):
    name: str
    cells: _Array
    labels: list[str] | None


@dataclass
class Table:
    columns: list[Column]
    rows: int
    keys: list[Hashable] | None  # The columns' names as the caller has them, if they have any.
    index: Any = None  # That of a pandas frame.

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rename(self, names: Sequence[str]) -> None:
        self.columns = [column._replace(name=name) for column, name in zip(self.columns, names)]

    def include(self, argument: str, values: Any) -> str:
        """The name of the column that `values` names, or of a new one that holds them."""
        is_position = isinstance(values, numbers.Integral) and argument != "sample_weight"
        if isinstance(values, str) or is_position:
            return name_in(self.names, values, argument)
        if not _is(values, "pandas", "Series"):
            values = np.asanyarray(values)
        if values.shape != (self.rows,):
            raise BoltzlabError(
                f"{argument} has the shape {values.shape}, but X has {self.rows} rows")
        taken = {name.strip().casefold() for name in self.names}
        name = argument
        while name in taken:
            name += "_"
        self.columns.append(Column(name, *_cells(values, ())))
        return name


def text_of(value: object) -> str:
    """A name or a label, as the library takes it."""
    text = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return text.decode(errors="replace")


def name_in(names: Sequence[str], key: object, argument: str) -> str:
    """A whole number that is no column's name is a position, from 0."""
    if not isinstance(key, numbers.Integral) or text_of(key) in names:
        return text_of(key)
    if not -len(names) <= int(key) < len(names):
        raise BoltzlabError(
            f"{argument} has the position {key}, but there are {len(names)} columns", "bad-option")
    return names[int(key)]


def table_of(X: Any, cuts: Sequence[float]) -> Table:
    """`cuts` are the numbers that the reading will compare cells with."""
    if isinstance(X, (str, bytes, os.PathLike)):
        raise TypeError("X must be a table, not a path; read the file with pandas.read_csv")
    if _is(X, "pandas", "DataFrame"):
        _check_shape(X.shape)
        return _named(list(X.columns), [column for _, column in X.items()], cuts, X.index)
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(X):
        _check_shape(X.shape)
        X = sparse.csc_matrix(X, copy=True)
        X.sum_duplicates()
        cells = [_sparse(X.shape[0], X.indices[start:end], X.data[start:end], 0, cuts)
                 for start, end in zip(X.indptr, X.indptr[1:])]
    elif (keys := _keys_of(X)) is not None:
        return _named(keys, [X[key] for key in keys], cuts, None)
    else:
        X = _unmasked(X)
        _check_shape(X.shape)
        cells = [_cells(column, cuts) for column in _narrowed(X).T]
    return Table([Column(f"V{c + 1}", *one) for c, one in enumerate(cells)], X.shape[0], None)


def _is(value: object, module: str, name: str) -> bool:
    """Without importing the module: if nobody has, no value is of its classes."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _keys_of(X: Any) -> list[Hashable] | None:
    """Of a dictionary, a structured array, or a frame of Arrow or Polars."""
    if isinstance(X, Mapping):
        return list(X)
    if isinstance(X, np.ndarray):
        return list(X.dtype.names) if X.dtype.names else None
    keys = getattr(X, "column_names", None) or getattr(X, "columns", None)
    return None if keys is None else list(keys)


def _check_shape(shape: tuple[int, ...]) -> None:
    # scikit-learn's users and checks know these words.
    if len(shape) != 2:
        raise BoltzlabError(
            f"X must have rows and columns, but has the shape {shape}. Reshape your data: "
            "X.reshape(1, -1) is one row, and X.reshape(-1, 1) is one column")
    for count, unit in zip(shape, ("sample", "feature")):
        if count == 0:
            raise BoltzlabError(
                f"X has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required.")


def _named(keys: list[Hashable], values: list[Any], cuts: Sequence[float], index: Any) -> Table:
    values = [one if _is(one, "pandas", "Series") else _unmasked(one) for one in values]
    for key, one in zip(keys, values):
        if one.ndim != 1 or one.shape != values[0].shape:
            raise BoltzlabError(f"the columns of X must be flat and equally long, but {key!r} has "
                                f"the shape {one.shape}")
    rows = len(values[0]) if values else 0
    _check_shape((rows, len(keys)))
    columns = [Column(text_of(key), *_cells(one, cuts)) for key, one in zip(keys, values)]
    return Table(columns, rows, keys, index)


def _unmasked(values: Any) -> _Array:
    if not np.ma.isMaskedArray(values):  # type: ignore[no-untyped-call]
        return np.asarray(values)
    blank: Any = np.float64("nan") if values.dtype.kind in "biuf" else None
    return np.asarray(np.where(values.mask, blank, values.data))


def _narrowed(values: _Array) -> _Array:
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
        return values.astype(np.float64)
    return values.astype(np.int32) if -2**31 < values.min() <= values.max() < 2**31 else values


def _are_bytes(values: _Array) -> bool:
    in_range = 0 <= values.min(initial=0) and values.max(initial=0) <= 255
    return bool(in_range and (values.dtype.kind != "f" or (values == np.floor(values)).all()))


def _cells(values: Any, cuts: Sequence[float]) -> _Cells:
    if _is(values, "pandas", "Series"):
        if _is(values.dtype, "pandas", "SparseDtype") and values.dtype.kind in "biuf":
            array = values.array
            fill = np.nan if array.fill_value is sys.modules["pandas"].NA else array.fill_value
            return _sparse(len(array), array.sp_index.to_int_index().indices, array.sp_values,
                           float(fill), cuts)
        if values.dtype == bool:
            return _narrowed(values.to_numpy()), ["False", "True"]
        if values.dtype.kind == "f" and not isinstance(values.dtype, np.dtype):
            return values.to_numpy(np.float64, na_value=np.nan), None
        if not isinstance(values.dtype, np.dtype) or values.dtype.kind not in "biufc":
            codes, distinct = values.factorize()
            return _labelled(codes, distinct)
    values = _narrowed(_unmasked(values))
    if values.dtype.char in "Bid" and values.dtype.isnative:
        return values, None
    if values.dtype != object:
        distinct, codes = np.unique(values, return_inverse=True)
        return _labelled(codes, distinct)
    seen: dict[Hashable, int] = {}
    codes = [seen.setdefault(cell if isinstance(cell, Hashable) else _label(cell), len(seen))
             for cell in values]
    return _labelled(np.array(codes), seen)


def _labelled(codes: _Array, distinct: Any) -> _Cells:
    labels = [_label(value) for value in distinct]
    return codes.astype(np.uint8 if len(labels) < 256 else np.int32), labels


def _label(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, (Mapping, list, set, np.ndarray)):
        raise TypeError("each cell of the argument must be a string, a number or missing, not a "
                        + type(value).__name__)
    if isinstance(value, (datetime.datetime, np.datetime64, np.timedelta64)) and value != value:
        return ""
    return text_of(value)


def _sparse(rows: int, where: _Array, stored: _Array, fill: float, cuts: Sequence[float]) -> _Cells:
    """A byte for each cell."""
    values = np.append(_narrowed(stored), fill).astype(np.float64)
    labels = None
    if not _are_bytes(values):
        levels = np.unique(values[~np.isnan(values)])
        if len(levels) > 255:
            # A number stands for the larger ones that no cut tells from it.
            at = np.searchsorted(levels, cuts)
            levels = levels[np.unique(np.r_[0:10, at, at + 1].clip(max=len(levels) - 1))]
        labels = [repr(level) for level in levels.tolist()]
        values = np.where(np.isnan(values), len(levels), levels.searchsorted(values, "right") - 1)
    cells = np.full(rows, values[-1], np.uint8 if values.max() < 256 else np.int32)
    cells[where] = values[:-1]
    return cells, labels
