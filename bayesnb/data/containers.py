"""The things that users keep data in, each seen as a `Table`."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_list_like

from bayesnb.core.errors import DataError
from bayesnb.data.arrow import arrow_frame, labels_of
from bayesnb.data.columns import (
    Kind,
    all_plain_numbers,
    dtype_kind,
    read_factor,
    read_numbers,
    unwrapped,
)
from bayesnb.data.table import Table

_WORTH_ONE_MATRIX = 100_000
_PLAIN_NUMBERS = ("floating", "integer", "mixed-integer-float")


def as_table(data: Any, unnamed: Sequence[Hashable] | None = None) -> Table:
    """`data` as a table. The columns of a bare matrix are called `unnamed`, or 0, 1, ..."""
    if isinstance(data, pd.DataFrame):
        return _FrameTable(data)
    if isinstance(data, Table):
        return data
    if is_contingency_table(data):
        return _FrameTable(cells_of(data))
    if isinstance(data, pd.Series):
        return _one_row(data.index.tolist(), data.tolist(), 0 if data.name is None else data.name)
    if isinstance(data, Mapping) and not any(map(is_list_like, data.values())):
        return _one_row(list(data), list(data.values()), 0)
    if is_sparse(data):
        return _MatrixTable.of(_tidy_csr(data), unnamed)
    if isinstance(data, np.ndarray | list | tuple) and not _has_named_fields(data):
        return _MatrixTable.of(_dense_matrix(data), unnamed)
    frame = as_frame(data)
    return _FrameTable(frame, has_labels=not frame.index.equals(pd.RangeIndex(len(frame))))


def as_frame(data: Any) -> pd.DataFrame:
    """A frame from a dict of columns, records, a Polars frame or an Arrow table."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "__arrow_c_stream__"):
        return arrow_frame(data)
    if not (isinstance(data, Mapping) or _has_named_fields(data)):
        advice = " Call .collect() on it first." if hasattr(data, "collect") else ""
        raise TypeError(
            f"The data must be a frame, a dict of columns or a matrix, not "
            f"{type(data).__name__}.{advice}"
        )
    try:
        return pd.DataFrame(data)
    except ValueError as error:
        raise DataError(f"The columns do not make a table: {error}.") from None


def is_sparse(data: Any) -> bool:
    scipy_sparse = sys.modules.get("scipy.sparse")
    return scipy_sparse is not None and bool(scipy_sparse.issparse(data))


def is_contingency_table(data: Any) -> bool:
    return isinstance(data, pd.Series) and isinstance(data.index, pd.MultiIndex)


def cells_of(counts: pd.Series[Any]) -> pd.DataFrame:
    """The cells of a contingency table. Every variable is a factor, as in R."""
    if None in counts.index.names:
        raise DataError("A contingency table needs a name for each level of its MultiIndex.")
    index = counts.index
    factors = {n: read_factor(index.get_level_values(j), n) for j, n in enumerate(index.names)}
    columns = {n: pd.Categorical.from_codes(f.codes, f.levels.index()) for n, f in factors.items()}
    return pd.DataFrame(columns, index=index)


class _FrameTable(Table):
    def __init__(self, frame: pd.DataFrame, has_labels: bool = True) -> None:
        super().__init__(labels_of(frame.columns), frame.index, has_labels)
        self._frame = frame
        # Making a Series of each column takes longer than all the rest of a small prediction.
        self._array_at = getattr(frame, "_get_column_array", self._array_of_series)
        self._arrays: dict[int, Any] = {}

    def _array_of_series(self, position: int) -> Any:
        return unwrapped(self._frame.iloc[:, position])

    def _column(self, position: int) -> Any:
        return self._array_at(position)

    def _columns(self, positions: Sequence[int]) -> list[Any]:
        known = self._arrays
        return [
            known[j] if j in known else known.setdefault(j, self._array_at(j)) for j in positions
        ]

    def to_frame(self) -> pd.DataFrame:
        return self._frame

    def _dtype_kinds(self, positions: list[int]) -> list[Kind | None]:
        return [dtype_kind(column.dtype) for column in self._columns(positions)]

    def _source(self, positions: list[int]) -> Any:
        columns = self._columns(positions)
        if pd.arrays.SparseArray in set(map(type, columns)):
            return _sparse_matrix(columns)
        first, count = positions[0], len(positions)
        if count * len(self._frame) < _WORTH_ONE_MATRIX or positions != list(
            range(first, first + count)
        ):
            return columns
        # Columns that pandas keeps in one array are read from it at one stroke.
        if (
            not all_plain_numbers(columns)
            or len({id(x.base) for x in columns}) > 1
            or columns[0].base is None
        ):
            return columns
        return self._frame.iloc[:, first : first + count].to_numpy().T


class _MatrixTable(Table):
    """A NumPy array or CSR matrix of rows by columns."""

    def __init__(self, matrix: Any, names: Sequence[Hashable], index: pd.Index) -> None:
        super().__init__(names, index, has_labels=False)
        self._values = matrix

    @classmethod
    def of(cls, matrix: Any, names: Sequence[Hashable] | None) -> _MatrixTable:
        rows, columns = matrix.shape
        if names is not None and len(names) != columns:
            raise DataError(
                f"The matrix has {columns:,} columns, but the model was fitted to {len(names):,}."
            )
        return cls(matrix, tuple(range(columns) if names is None else names), pd.RangeIndex(rows))

    def _column(self, position: int) -> Any:
        if isinstance(self._values, np.ndarray):
            return self._values[:, position]
        return self._values[:, [position]].toarray().ravel()

    def to_frame(self) -> pd.DataFrame:
        if isinstance(self._values, np.ndarray):
            return pd.DataFrame(self._values, self._index, list(self.names)).infer_objects()
        from_matrix = pd.DataFrame.sparse.from_spmatrix  # type: ignore[attr-defined]
        return pd.DataFrame(from_matrix(self._values, self._index, list(self.names)))

    def _dtype_kinds(self, positions: list[int]) -> list[Kind | None]:
        return [dtype_kind(self._values.dtype)] * len(positions)

    def _source(self, positions: list[int]) -> Any:
        every = positions == self._in_order
        if not isinstance(self._values, np.ndarray):
            return self._values if every else self._values[:, positions]
        if self._values.dtype.kind in "fiub":
            return self._values.T if every else list(map(self._column, positions))
        cells = self._values[:, positions].T
        is_numbers = infer_dtype(cells.ravel(), skipna=False) in _PLAIN_NUMBERS
        return cells.astype(np.float64) if is_numbers else list(cells)


def _one_row(names: list[Hashable], cells: list[Any], label: Hashable) -> Table:
    row = np.fromiter(cells, dtype=object, count=len(cells))[None]
    return _MatrixTable(row, names, pd.RangeIndex(1) if label == 0 else pd.Index([label]))


def _has_named_fields(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data, list | tuple) and len(data) > 0 and isinstance(data[0], Mapping)


def _dense_matrix(data: Any) -> np.ndarray[Any, Any]:
    if isinstance(data, np.ma.MaskedArray):
        data = pd.DataFrame(data).to_numpy()
    matrix = np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if matrix.ndim not in (1, 2):
        raise DataError(f"A matrix of predictors has two dimensions, not {matrix.ndim}.")
    return matrix[:, None] if matrix.ndim == 1 else matrix


def _tidy_csr(matrix: Any) -> Any:
    """`matrix` as CSR with each cell stored at most once."""
    from scipy.sparse import csr_array

    rows = csr_array(matrix)
    if not (matrix if matrix.format == "csr" else rows).has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _sparse_matrix(columns: list[Any]) -> Any:
    """pandas' sparse columns, and any dense ones, as one CSR matrix if all are numbers."""
    from scipy.sparse import csc_array

    rows, values = [], []
    for column in columns:
        if dtype_kind(column.dtype) not in ("number", "flag"):
            return columns
        if isinstance(column, pd.arrays.SparseArray) and column.fill_value == 0:
            rows.append(column.sp_index.to_int_index().indices)
            values.append(column.sp_values)
        else:
            dense = read_numbers(column, None)
            rows.append(np.flatnonzero(dense))
            values.append(dense[rows[-1]])
    starts, shape = np.cumsum([0, *map(len, rows)]), (len(columns[0]), len(columns))
    return csc_array((np.concatenate(values), np.concatenate(rows), starts), shape).tocsr()
