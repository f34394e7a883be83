"""Tables whose cells are all in one array, dense or sparse."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from bayesnb.core.errors import DataError
from bayesnb.data.columns import Kind, dtype_kind, read_numbers
from bayesnb.data.table import Table

_PLAIN_NUMBERS = ("floating", "integer", "mixed-integer-float")
_FROM_SPMATRIX_FILLS_WITH_NAN = pd.__version__.startswith("3.0.")


class MatrixTable(Table):
    """A NumPy array or CSR matrix of rows by columns."""

    def __init__(self, matrix: Any, names: Sequence[Hashable], index: pd.Index) -> None:
        super().__init__(names, index, has_labels=False)
        self._values = matrix

    @classmethod
    def of(cls, data: Any, names: Sequence[Hashable] | None) -> MatrixTable:
        """Flat `data` is one column, unless it has a value for each of several `names`."""
        is_dense = isinstance(data, np.ndarray | list | tuple)
        matrix = _dense(data) if is_dense else data
        if matrix.ndim not in (1, 2):
            raise DataError(f"A matrix of predictors has two dimensions, not {matrix.ndim}.")
        if matrix.ndim == 1:
            matrix = matrix.reshape((1, -1) if names and names[1:] else (matrix.shape[0], 1))
        rows, columns = matrix.shape
        if names is not None and len(names) != columns:
            raise DataError(
                f"The matrix has {columns:,} columns, but the model was fitted to {len(names):,}."
            )
        names = tuple(range(columns) if names is None else names)
        return cls(matrix if is_dense else _tidy_csr(matrix), names, pd.RangeIndex(rows))

    def _column(self, position: int) -> Any:
        if isinstance(self._values, np.ndarray):
            return self._values[:, position]
        return self._values[:, [position]].toarray().ravel()

    def cells_at(self, row: int, positions: Any) -> Any:
        row = self._given_row(row)
        if isinstance(self._values, np.ndarray):
            return self._values[row, positions]
        stored = slice(*self._values.indptr[row : row + 2])
        cells = np.zeros(len(self.names), self._values.dtype)
        cells[self._values.indices[stored]] = self._values.data[stored]
        return cells[positions]

    def to_frame(self) -> pd.DataFrame:
        if isinstance(self._values, np.ndarray):
            return pd.DataFrame(self._values, self._index, list(self.names)).infer_objects()
        from_matrix = pd.DataFrame.sparse.from_spmatrix  # type: ignore[attr-defined]
        frame: pd.DataFrame = from_matrix(self._values, self._index)
        if _FROM_SPMATRIX_FILLS_WITH_NAN:
            frame = pd.DataFrame({j: _zero_filled(x.array) for j, x in frame.items()}, self._index)
        return frame.set_axis(list(self.names), axis=1)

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


def _zero_filled(column: Any) -> Any:
    return pd.arrays.SparseArray(column.sp_values, column.sp_index, column.dtype.type(0).item())


def _dense(data: Any) -> np.ndarray[Any, Any]:
    if isinstance(data, np.ma.MaskedArray):
        return pd.DataFrame(data).to_numpy().reshape(data.shape)
    return np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)


def _tidy_csr(matrix: Any) -> Any:
    """`matrix` as CSR with each cell stored at most once."""
    from scipy.sparse import csr_array

    rows = csr_array(matrix)
    if not (matrix if matrix.format == "csr" else rows).has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def sparse_matrix(columns: list[Any]) -> Any:
    """pandas' sparse columns, and any dense ones, as one CSR matrix if all are numbers."""
    from scipy.sparse import csc_array

    _refuse_lost_zeros([x for x in columns if isinstance(x, pd.arrays.SparseArray)])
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


def _refuse_lost_zeros(columns: list[Any]) -> None:
    """A stored zero shows that the cells left out are something else; without one, who knows?"""
    gappy = [x for x in columns if _FROM_SPMATRIX_FILLS_WITH_NAN and pd.isna(x.fill_value)]
    if any(x.npoints < len(x) for x in gappy) and all(x.sp_values.all() for x in gappy):
        raise DataError(
            "The sparse columns have NaN for the cells that they do not store, and no zero: "
            "pandas 3.0's from_spmatrix turns zeros into NaN. Use .fillna(0) if those cells are "
            "zeros, or .sparse.to_dense() if they are missing."
        )
