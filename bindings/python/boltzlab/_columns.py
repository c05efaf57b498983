"""Python's tables, as named columns that the library reads in place."""

import collections
import numbers
import os
import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ._cells import (Cells, as_array, as_column, cells_of, is_of, narrowed, sparse_cells,
                     text_of)
from ._diagnostics import BoltzlabError

# The labels for 0 and for 1; or the threshold, if there is one.
Coding = tuple[str, str, float | None]


class Column(NamedTuple):
    name: str
    cells: Cells


@dataclass
class Table:
    columns: list[Column]
    rows: int
    keys: list[Hashable] | None  # The columns' names as the caller has them, if they have any.
    index: Any = None  # That of a pandas frame.
    row_labels: Any = None  # The same, or the index of the first series in a dictionary.

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def names_its_rows(self) -> bool:
        """Whether the index, which the library never sees, has the words that name the columns."""
        return (self.index is not None and self.rows == len(self.columns) > 1
                and all(isinstance(label, str) for label in self.index)
                and set(map(name_of, self.index)) == set(self.names))

    def rename(self, names: Sequence[str]) -> None:
        self.columns = [column._replace(name=name) for column, name in zip(self.columns, names)]

    def described(self) -> dict[str, Any]:
        """As the library takes it."""
        return {"rows": self.rows, "columns": [
            {"name": name, "cells": values.data} if labels is None and order is None else
            {"name": name, "cells": values.data, "categorical": labels is not None, "order": order,
             "codes": list(labels or ()), "labels": list(labels.values()) if labels else None}
            for name, (values, labels, order) in self.columns]}

    def include(self, argument: str, values: Any) -> str:
        """The name of the column that `values` names, or of a new one that holds them."""
        is_position = isinstance(values, numbers.Integral) and argument != "sample_weight"
        if isinstance(values, str) and not name_of(values):
            raise BoltzlabError(f"{argument} must name a column, but is empty", "bad-option")
        if isinstance(values, str) or is_position:
            return name_in(self.names, values, argument)
        if _shape_of(column := as_column(values)) != (self.rows,):
            raise BoltzlabError(
                f"{argument} has the shape {_shape_of(column)}, but X has {self.rows} rows")
        if is_of(values, "pandas", "Series"):
            column = _aligned(values, self.row_labels, argument)
        taken = {name.casefold() for name in self.names}
        name = argument
        while name in taken:
            name += "_"
        self.columns.append(Column(name, cells_of(column, ())))
        return name


def _shape_of(column: Any) -> tuple[int, ...]:
    return tuple(column.shape) if hasattr(column, "shape") else (len(column),)


def _aligned(series: Any, index: Any, name: str) -> Any:
    """In the order of the rows that `index` labels, if there is one."""
    if index is None or series.index.equals(index):
        return series
    if index.is_unique and series.index.is_unique and index.isin(series.index).all():
        return series.reindex(index)
    raise BoltzlabError(f"{name} is a series whose index does not match that of X, one label for "
                        "each row; give it the same index, or use .to_numpy() to go by position")


def name_of(key: object) -> str:
    """Without the spaces around it, as the library names a column."""
    return text_of(key).replace("\xa0", " ").strip()


def name_in(names: Sequence[str], key: object, argument: str) -> str:
    """A whole number that is no column's name is a position, from 0."""
    if not isinstance(key, numbers.Integral) or name_of(key) in names:
        return name_of(key)
    if not -len(names) <= int(key) < len(names):
        raise BoltzlabError(
            f"{argument} has the position {key}, but there are {len(names)} columns", "bad-option")
    return names[int(key)]


def table_of(X: Any, cuts: Sequence[float]) -> Table:
    """`cuts` are the numbers that the reading will compare cells with."""
    if isinstance(X, (str, bytes, os.PathLike)):
        raise TypeError("X must be a table, not a path; read the file with pandas.read_csv")
    if is_of(X, "pandas", "DataFrame"):
        _check_shape(X.shape)
        _check_memory(len(X), sum(is_of(one, "pandas", "SparseDtype") for one in X.dtypes))
        return _named(list(X.columns), [column for _, column in X.items()], cuts, X.index)
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(X):
        _check_shape(X.shape)
        _check_memory(*X.shape)
        X = sparse.csc_matrix(X, copy=True)
        X.sum_duplicates()
        cells = [sparse_cells(X.shape[0], X.indices[start:end], X.data[start:end], 0, cuts)
                 for start, end in zip(X.indptr, X.indptr[1:])]
    elif (keys := _keys_of(X)) is not None:
        return _named(keys, [X[key] for key in keys], cuts, None)
    else:
        X = as_array(X)
        _check_shape(X.shape)
        X = narrowed(X, cuts)
        plain = X.dtype.char in "Bid" and X.dtype.isnative
        cells = [Cells(column) if plain else cells_of(column, cuts) for column in X.T]
    return Table([Column(f"V{c + 1}", one) for c, one in enumerate(cells)], X.shape[0], None)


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


def _check_memory(rows: int, sparse_columns: int) -> None:
    """They are filled in one by one, so no allocation would fail before the system ended Python."""
    if 2 * rows * sparse_columns > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        raise MemoryError(f"X has {rows} x {sparse_columns} sparse cells, and reading takes a byte "
                          "for each, which is over half of the memory; choose fewer columns")


def _named(keys: list[Hashable], values: list[Any], cuts: Sequence[float], index: Any) -> Table:
    series = [c for c, one in enumerate(values) if is_of(one, "pandas", "Series")]
    values = [as_column(one) for one in values]
    for key, shape in zip(keys, map(_shape_of, values)):
        if len(shape) != 1 or shape != _shape_of(values[0]):
            raise BoltzlabError(f"the columns of X must be flat and equally long, but {key!r} has "
                                f"the shape {shape}")
    row_labels = values[series[0]].index if series else None
    for c in series if index is None else ():
        values[c] = _aligned(values[c], row_labels, f"the column {keys[c]!r}")
    rows = len(values[0]) if values else 0
    _check_shape((rows, len(keys)))
    for name, count in collections.Counter(map(name_of, keys)).items():
        if name and count > 1:
            raise BoltzlabError(f"X has {count} columns called {name!r}")
    columns = [Column(name_of(key), cells_of(one, cuts)) for key, one in zip(keys, values)]
    return Table(columns, rows, keys, index, row_labels)
