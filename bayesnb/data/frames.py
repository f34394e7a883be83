"""Tables whose columns each have their own type: pandas, Polars and Arrow frames."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.data.arrow import arrow_column, is_polars, labels_of, require_pyarrow
from bayesnb.data.columns import Kind, all_plain_numbers, dtype_kind, plain, unwrapped
from bayesnb.data.matrices import sparse_matrix
from bayesnb.data.table import Table

# So few columns are read one by one sooner than found together.
_FEW = 16


class _ColumnTable(Table):
    """A column is converted when it is first used, so an unused one may hold anything."""

    def __init__(self, names: Sequence[Hashable], index: pd.Index, has_labels: bool) -> None:
        super().__init__(names, index, has_labels)
        self._arrays: dict[int, Any] = {}

    @abstractmethod
    def _convert(self, positions: list[int]) -> list[Any]: ...

    def _column(self, position: int) -> Any:
        return self._columns([position])[0]

    def _columns(self, positions: list[int]) -> list[Any]:
        known = self._arrays
        if new := list(filterfalse(known.__contains__, positions)):
            known.update(zip(new, self._convert(new), strict=True))
        return list(map(known.__getitem__, positions))

    def cells_at(self, row: int, positions: Any) -> Any:
        row = self._given_row(row)
        return np.fromiter(
            (x[row] for x in self._columns(positions.tolist())), object, len(positions)
        )

    def _dtype_kinds(self, positions: list[int]) -> list[Kind | None]:
        return [dtype_kind(column.dtype) for column in self._columns(positions)]

    def _source(self, positions: list[int]) -> Any:
        columns = self._columns(positions)
        is_sparse = pd.arrays.SparseArray in set(map(type, columns))
        return sparse_matrix(columns) if is_sparse else columns


class FrameTable(_ColumnTable):
    def __init__(self, frame: pd.DataFrame, has_labels: bool = True) -> None:
        super().__init__(labels_of(frame.columns), frame.index, has_labels)
        self._frame = frame
        # Making a Series of each column takes longer than all the rest of a small prediction.
        self._array_at = getattr(frame, "_get_column_array", self._array_of_series)

    def _array_of_series(self, position: int) -> Any:
        return unwrapped(self._frame.iloc[:, position])

    def _convert(self, positions: list[int]) -> list[Any]:
        simple = np.ndarray, pd.Categorical
        return [x if type(x) in simple else plain(x) for x in map(self._array_at, positions)]

    def _dtype_kinds(self, positions: list[int]) -> list[Kind | None]:
        if (matrix := _held_together(self._frame, positions)) is None:
            return super()._dtype_kinds(positions)
        return [dtype_kind(matrix.dtype)] * len(positions)

    def _source(self, positions: list[int]) -> Any:
        matrix = _held_together(self._frame, positions)
        return super()._source(positions) if matrix is None else matrix

    def to_frame(self) -> pd.DataFrame:
        return self._frame

    def detached(self) -> FrameTable:
        return FrameTable(self._frame.copy(), self._has_labels)


def _held_together(frame: pd.DataFrame, positions: list[int]) -> Any:
    """A view of these columns by rows, if pandas has them in order in one matrix of numbers.

    Its public `to_numpy` does not tell whether it would have to copy them all.
    """
    store: Any = getattr(frame, "_mgr", None)
    if len(positions) <= _FEW or not hasattr(store, "blklocs"):
        return None
    holder, first = store.blknos[positions[0]], store.blklocs[positions[0]]
    matrix = store.blocks[holder].values
    if not all_plain_numbers([matrix]) or len(matrix) < first + len(positions):
        return None
    is_next = store.blklocs.take(positions) == np.arange(first, first + len(positions))
    is_next &= store.blknos.take(positions) == holder
    return matrix[first : first + len(positions)] if is_next.all() else None


class ArrowTable(_ColumnTable):
    """A Polars frame, or anything that gives an Arrow stream, which is read once."""

    def __init__(self, data: Any) -> None:
        arrow = require_pyarrow()
        self._declared: set[str] = set()
        if is_polars(data):
            names, self._cells = data.columns, data.get_columns()
            index: pd.Index = pd.RangeIndex(len(data))
        else:
            table = arrow.table(data)
            index = pd.RangeIndex(len(table))
            # A table that pandas wrote says which columns are its index and its Categoricals.
            if written := table.schema.pandas_metadata:
                labels = [x for x in written["index_columns"] if x in table.column_names]
                index, table = table.select(labels).to_pandas().index, table.drop_columns(labels)
                factors = (x for x in written["columns"] if x["pandas_type"] == "categorical")
                self._declared = {x["field_name"] for x in factors}
            names, self._cells = table.column_names, table.columns
        super().__init__(tuple(names), index, not index.equals(pd.RangeIndex(len(index))))

    def _convert(self, positions: list[int]) -> list[Any]:
        def convert(j: int) -> Any:
            return arrow_column(self._cells[j], self.names[j] in self._declared)

        return parallel.run(convert, positions, len(positions) * len(self._index))

    def to_frame(self) -> pd.DataFrame:
        columns = {j: self._column(j) for j in self._in_order}
        return pd.DataFrame(columns, self._index).set_axis(list(self.names), axis=1)
