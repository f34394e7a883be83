"""What leaving one row out changes, found for all rows at once.

The summary without a cell's row stands as a column of its own, so a family's rules for columns,
repairs and all, give the parameters for every cell in one call.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.data.numbers import Numbers
from bayesnb.families.base import Context
from bayesnb.families.repairs import Spreads, class_spreads
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.sums import Sums


class _Quiet(Context):
    def note_cells(self, cause: str, cells: Mask) -> None:
        pass

    def note_columns(self, cause: str, columns: Mask) -> None:
        pass


def quiet(context: Context) -> Context:
    """For columns that stand for cells, and so have no names to warn of."""
    return _Quiet(**vars(context))


def less(whole: Floats, part: Floats) -> Floats:
    """What is left of `whole`; NaN where so little is that rounding may have made it."""
    left = whole - part
    return np.where((left != 0) & (np.abs(left) <= 1e-6 * whole), np.nan, np.maximum(left, 0))


def spreads_without(
    moments: Moments, x: Floats, groups: Groups, context: Context, ddof: float = 1
) -> tuple[Moments, Spreads, Mask]:
    """One column's `moments` and spreads, classes by rows, and the rows where they are unknown."""
    rest = moments.without(x[:, None], groups)
    (known,) = (is_known := ~np.isnan(rest.squares[:, 0])).nonzero()
    each = Moments(*(field.repeat(len(x), axis=1) for field in vars(moments).values()))
    for field, own in zip(vars(each).values(), vars(rest).values(), strict=True):
        field[groups.codes[known], known] = own[known, 0]
    return each, class_spreads(each, quiet(context), ddof), ~is_known


class Cells(NamedTuple):
    """Some cells of counts, and the class and weight of the row of each."""

    rows: Ints
    columns: Ints
    values: Floats
    groups: Groups

    def taken_from(self, totals: Floats, amounts: Floats | float) -> Floats:
        """`totals`, classes by cells, less each cell's weighted amount in its class."""
        own, left = (self.groups.codes, np.arange(len(self.rows))), totals.copy()
        left[own] = less(totals[own], amounts * self.groups.row_weights())
        return left

    def by_row(self, amounts: Floats | Mask) -> Floats:
        """For each cell, the total of the `amounts` of its row's cells, along the last axis."""
        return _row_totals(self.rows, amounts, self.rows.max(initial=-1) + 1).take(self.rows, -1)

    def without(self, sums: Sums) -> tuple[Sums, Floats]:
        """Each cell's column without it; and 0 for each cell, or NaN where that is unknown."""
        count = self.taken_from(sums.count[:, self.columns], 1.0)
        total = self.taken_from(sums.total[:, self.columns], self.values)
        return Sums(count, total), 0 * (count + total).sum(axis=0)


def _row_totals(rows: Ints, amounts: Floats | Mask, n_rows: int) -> Floats:
    """One call for all classes: with many of them, a block has few cells."""
    shape = amounts.shape[:-1]
    keys = rows + n_rows * np.arange(prod(shape))[:, None]
    totals = np.bincount(keys.ravel(), amounts.ravel(), len(keys) * n_rows)
    return totals.astype(np.float64, copy=False).reshape(*shape, n_rows)


def sum_changes(
    numbers: Numbers, groups: Groups, change: Callable[[Cells], Floats], zeros_matter: bool = True
) -> Floats:
    """Each row's total, classes by rows, of the `change` of its cells' scores, classes by cells.

    Cells of 0 are not visited: they change alike in all the rows of one class and weight.
    """
    n_classes, width = groups.n_classes, len(numbers.names)
    result, weights = np.zeros((n_classes, numbers.n_rows)), groups.row_weights()
    numbers = numbers.keeping_sparse()
    size = max(1, parallel.BLOCK_CELLS * numbers.n_rows // max(numbers.cells * n_classes, 1))

    def add_cells(rows: slice) -> None:
        places, columns, values = numbers.read(rows).entries()
        is_missing = np.isnan(values)
        cells = Cells(places, columns, np.where(is_missing, 0, values), groups[rows][places])
        changes = np.where(is_missing, 0, change(cells))
        if zeros_matter:
            changes -= change(cells._replace(values=np.zeros(len(values))))
        result[:, rows] = _row_totals(places, changes, rows.stop - rows.start)

    def of_zeros(row: int) -> Floats:
        rows = np.full(width, row)
        return change(Cells(rows, np.arange(width), np.zeros(width), groups[rows])).sum(axis=1)

    parallel.run(add_cells, parallel.slices(numbers.n_rows, size), numbers.cells * n_classes)
    if zeros_matter:
        _, firsts, kinds = np.unique(groups.codes + 1j * weights, True, True)
        result += np.array(parallel.run(of_zeros, firsts.tolist(), len(firsts) * width))[kinds].T
    return result
