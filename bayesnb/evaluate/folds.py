"""Which fold each row is held out in."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import DataError, show
from bayesnb.data.columns import Factor, read_factor
from bayesnb.data.sources import Rows

_MOST_CASES = 50_000_000


def as_cases(cells: Rows) -> Rows:
    """A row for each case in a contingency table.

    Holding out whole cells would test each combination on a model that has seen it only in the
    other classes.
    """
    counts = cells.weights
    if (counts % 1).any():
        raise DataError("Cross-validation holds out cases, so the table needs whole counts.")
    limits.enforce(int(counts.sum()), _MOST_CASES, "cases to hold out", "Sample from the table.")
    return Rows(cells.table.take(np.arange(len(counts)).repeat(counts.astype(np.intp))))


def assign_folds(folds: Any, response: Factor, seed: Any) -> tuple[Ints, pd.Index]:
    """Each row's fold, and the folds' labels. `folds` is "loo", a number, or an array."""
    n_rows = len(response)
    if isinstance(folds, str | Integral):
        count = n_rows if folds == "loo" else folds
        if isinstance(count, str) or not 2 <= int(count) <= n_rows:
            raise ValueError(
                f"folds is 'loo', an array of labels, or a number from 2 to the {n_rows:,} rows; "
                f"not {show(folds)}."
            )
        codes = np.arange(n_rows) if folds == "loo" else _stratified(response, int(count), seed)
        return codes, pd.RangeIndex(int(count), name="fold")
    given = read_factor(folds, "folds").pruned()
    if len(given.levels) < 2 or given.codes.min() < 0:
        raise DataError("folds needs a label for every row, and two or more different ones.")
    return given.codes, given.levels.index("fold")


def _stratified(response: Factor, count: int, seed: Any) -> Ints:
    """Shuffle each class, then deal all the rows round the folds like cards."""
    random = np.random.default_rng(seed)
    dealt = (np.arange(len(response)) % count).astype(np.min_scalar_type(-count))
    sizes = np.bincount(response.codes.astype(np.intp) + 1)
    for hand in np.split(dealt, np.cumsum(sizes)[:-1]):
        hand[:] = hand.take(random.permutation(len(hand)))
    codes = np.empty_like(dealt)
    codes[np.argsort(response.codes, kind="stable")] = dealt
    return codes


class Folds:
    """The rows of each fold, from each row's fold. `order` lists the rows fold by fold."""

    def __init__(self, codes: Ints) -> None:
        self.codes, self.order = codes, np.argsort(codes, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(codes)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def span(self, fold: int) -> slice:
        """Where the fold's rows are in `order`."""
        return slice(*self._starts[fold : fold + 2])

    def rows(self, fold: int) -> Ints:
        return self.order[self.span(fold)]

    def rows_of_all(self, folds: list[int]) -> Ints:
        if len(self) == len(self.order):
            return self.order.take(np.array(folds, dtype=np.intp))
        return np.concatenate([self.order[:0], *map(self.rows, folds)])

    def in_row_order(self, by_fold: Floats) -> Floats:
        """Put back in the data's order, in place, an array whose last axis follows `order`."""
        places = np.empty_like(self.order)
        places[self.order] = np.arange(len(places))
        for values in by_fold:
            values[:] = values.take(places)
        return by_fold
