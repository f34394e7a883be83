"""Many numeric columns, checked and handed out a block at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask, run_starts, where
from bayesnb.core.errors import DataError, show
from bayesnb.summaries.groups import Groups

_STRIP_COLUMNS = 128
_SPARSE_BLOCK_CELLS = 1 << 19
EVERY = slice(None)


@dataclass(frozen=True)
class Numbers:
    """Columns of numbers that stay where the user has them.

    `source` is a list of columns, a matrix of columns by rows, or a CSR matrix of rows by
    columns. `selected` lists the rows of it in use, when not all are.
    """

    names: Sequence[Hashable]
    source: Any
    n_rows: int
    row_label: Callable[[int], Hashable]
    selected: Ints | None = None

    @property
    def cells(self) -> int:
        return self.n_rows * len(self.names)

    @property
    def is_sparse(self) -> bool:
        return hasattr(self.source, "indptr")

    @cached_property
    def are_integers(self) -> bool:
        """By their type, so that no cell need be checked for a gap or a fraction."""
        arrays = self.source if isinstance(self.source, list) else [self.source]
        return all(x.dtype.kind in "iub" for x in arrays)

    @property
    def block_rows(self) -> int:
        return parallel.BLOCK_CELLS // min(max(len(self.names), 4), _STRIP_COLUMNS)

    def rows_for_summary(self, n_classes: int) -> int:
        """Enough that a block outweighs its summary, which has to be merged."""
        return max(self.block_rows, 16 * n_classes)

    def strips(self) -> list[slice]:
        """Runs of columns narrow enough for a block of them to stay in the cache."""
        return parallel.slices(len(self.names), _STRIP_COLUMNS)

    def keeping_sparse(self) -> Numbers:
        """The same columns, for a family to which a zero that is not stored adds nothing."""
        if not self.is_sparse:
            return self
        return _SparseNumbers(self.names, self.source, self.n_rows, self.row_label)

    def dense(self) -> Numbers:
        """The same columns, read in blocks that have every cell."""
        return Numbers(self.names, self.source, self.n_rows, self.row_label, self.selected)

    def read(self, rows: slice = EVERY, strip: slice = EVERY) -> Block:
        picked = rows if self.selected is None else self.selected[rows]
        if isinstance(self.source, list):
            values = np.array([column[picked] for column in self.source[strip]], dtype=np.float64)
        elif isinstance(self.source, np.ndarray):
            values = _copied(self.source[strip], picked)
        else:
            values = self.source[rows, strip].T.toarray(order="C").astype(np.float64, copy=False)
        return Block(self, values, rows, strip)


def _copied(matrix: Any, rows: slice | Ints) -> Floats:
    """`matrix` is columns by rows. `take` is the quicker, but would copy all of a strided one."""
    if isinstance(rows, slice) or not matrix.flags.c_contiguous:
        return np.array(matrix[:, rows], dtype=np.float64, order="C")
    return np.asarray(matrix.take(rows, axis=1), dtype=np.float64)


class Block:
    """A private copy of some cells, columns by rows, with no infinite value among them."""

    def __init__(self, owner: Numbers, values: Floats, rows: slice, strip: slice) -> None:
        self._owner, self.values, self.rows, self.strip = owner, values, rows, strip
        self.missing: Mask | None = None
        self.has_integers = owner.are_integers
        if self.has_integers:
            return
        finite = np.isfinite(values)
        if np.count_nonzero(finite) < finite.size:
            self.refuse(np.isinf(values), "Replace it, with NaN if the value is unknown.")
            self.missing = np.logical_not(finite, out=finite)

    def refuse(self, offending: Mask, advice: str) -> None:
        """Raise an error that names the first offending cell, if there is one."""
        if np.count_nonzero(offending):
            self._raise(int(offending.argmax()), advice)

    def _raise(self, cell: int, advice: str) -> NoReturn:
        column, row = self._locate(cell)
        name = self._owner.names[(self.strip.start or 0) + column]
        label = self._owner.row_label((self.rows.start or 0) + row)
        raise DataError(
            f"Predictor {show(name)} is {self.values.flat[cell]:g} in row {show(label)}. {advice}"
        )

    def _locate(self, cell: int) -> tuple[int, int]:
        return divmod(cell, len(self.values[0]))

    def names_where(self, cells: Mask) -> list[Hashable]:
        """The columns that have a true cell."""
        names = self._owner.names[self.strip]
        return [names[j] for j in where(cells.any(axis=1))]

    def per_cell(self, per_column: Mask) -> Mask:
        """A flag for each column, shaped to go with `values`."""
        return per_column[self.strip, None]

    def entries(self) -> tuple[Ints, Ints, Floats]:
        """The row, column and value of each cell that may not be 0."""
        columns, rows = self.values.nonzero()
        return rows, columns, self.values[columns, rows]

    def zeroed(self) -> Floats:
        """The values, with 0 for the missing."""
        return self.values if self.missing is None else np.where(self.missing, 0.0, self.values)

    def dot(self, coefficients: Floats, cells: Floats | Mask) -> Floats:
        """Classes by rows, from `coefficients` (columns by classes) and a value for each cell."""
        products: Floats = coefficients[self.strip].T @ cells.astype(np.float64, copy=False)
        return products

    def sums(self, cells: Floats | Mask, groups: Groups) -> Floats:
        """Weighted sums, classes by columns, of a value for each cell."""
        return groups.sums(groups.sort(cells))


class _SparseNumbers(Numbers):
    @property
    def cells(self) -> int:
        return int(self.source.nnz)

    @property
    def block_rows(self) -> int:
        return max(1, _SPARSE_BLOCK_CELLS * self.n_rows // max(self.cells, 1))

    def rows_for_summary(self, n_classes: int) -> int:
        cells = max(_SPARSE_BLOCK_CELLS, 4 * len(self.names))
        return max(1, cells * self.n_rows // max(self.cells, 1))

    def strips(self) -> list[slice]:
        return [EVERY]

    def read(self, rows: slice = EVERY, strip: slice = EVERY) -> Block:
        return _SparseBlock(self, rows)


class _SparseBlock(Block):
    """The stored cells of some rows of a CSR matrix; `values` is flat."""

    def __init__(self, owner: Numbers, rows: slice) -> None:
        source, (first, last, _) = owner.source, rows.indices(owner.n_rows)
        if owner.selected is not None:
            source, first, last = source[owner.selected[rows]], 0, last - first
        starts = source.indptr[first : last + 1]
        stored = slice(starts[0], starts[-1])
        self._starts, self._columns = starts - starts[0], source.indices[stored]
        values = source.data[stored].astype(np.float64, copy=False)
        values.flags.writeable = False
        super().__init__(owner, values, rows, EVERY)

    def _locate(self, cell: int) -> tuple[int, int]:
        return int(self._columns[cell]), int(np.searchsorted(self._starts, cell, "right")) - 1

    def names_where(self, cells: Mask) -> list[Hashable]:
        return [self._owner.names[j] for j in np.unique(self._columns[cells])]

    def per_cell(self, per_column: Mask) -> Mask:
        return np.asarray(per_column.take(self._columns))

    def entries(self) -> tuple[Ints, Ints, Floats]:
        lengths = np.diff(self._starts)
        return np.arange(len(lengths)).repeat(lengths), self._columns, self.values

    def _matrix(self, cells: Floats | Mask, starts: Ints) -> Any:
        from scipy.sparse import csr_array

        matrix: Any = csr_array((len(starts) - 1, len(self._owner.names)))
        # Given to the constructor, slices of longer arrays would be copied.
        matrix.data, matrix.indices, matrix.indptr = cells, self._columns, starts
        return matrix

    def dot(self, coefficients: Floats, cells: Floats | Mask) -> Floats:
        by_row: Floats = self._matrix(cells, self._starts) @ coefficients
        return by_row.T

    def sums(self, cells: Floats | Mask, groups: Groups) -> Floats:
        """A row for each run of rows of one class."""
        if groups.weights is not None:
            cells = cells * groups.weights.repeat(np.diff(self._starts))
        starts = self._starts[np.append(run_starts(groups.codes), -1)]
        # The run is taken for one row, whose cells in the same column are added up.
        totals: Floats = self._matrix(cells.astype(np.float64, copy=False), starts).toarray()
        return totals
