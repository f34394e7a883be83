"""The rows of each fold."""

from __future__ import annotations

import numpy as np

from bayesnb.core.arrays import Floats, Ints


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
