"""Which class each row is in, and its weight."""

from __future__ import annotations

from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats, Ints

# Runs of this many rows are worth a NumPy call each.
_LONG_RUN = 1000


class Groups:
    """Class codes and weights of some rows. Sorting by class turns class sums into run sums."""

    def __init__(self, codes: Ints, weights: Floats | None, n_classes: int) -> None:
        self.codes, self.weights, self.n_classes = codes, weights, n_classes
        self._order: Ints | None = None

    def __getitem__(self, rows: Any) -> Groups:
        weights = None if self.weights is None else self.weights[rows]
        return Groups(self.codes[rows], weights, self.n_classes)

    def row_weights(self) -> Floats:
        return np.ones(len(self.codes)) if self.weights is None else self.weights

    def totals(self) -> Floats:
        if self.weights is None and self._order is not None:
            return self._every_size.astype(np.float64)
        return np.bincount(self.codes, self.weights, self.n_classes).astype(np.float64)

    def counter(self, shape: int | tuple[int, ...]) -> np.ndarray[Any, Any]:
        """Zeros to count rows in. Whole numbers are quicker to add to again and again."""
        whole = np.int32 if len(self.codes) < 1 << 31 else np.int64
        return np.zeros(shape, whole if self.weights is None else np.float64)

    def count(self, counter: np.ndarray[Any, Any], keys: Ints) -> None:
        """Add each row's weight to the flat `counter` at its key, or at each of a stack of keys."""
        weights = self.weights
        if weights is not None and keys.size > len(weights):
            weights = np.tile(weights, len(keys))
        np.add.at(counter, keys.ravel(), counter.dtype.type(1) if weights is None else weights)

    def sort(self, cells: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """`cells`, whose last axis is rows, in class order; sets the attributes for the runs."""
        if self._order is None:
            self._every_size = np.bincount(self.codes, minlength=self.n_classes)
            (self.present,) = self._every_size.nonzero()
            self.sizes = self._every_size[self.present]
            self.starts = self.sizes.cumsum() - self.sizes
            order = self.codes.argsort(kind="stable")
            self.sorted_weights = None if self.weights is None else self.weights.take(order)
            self._order = order
        ordered: np.ndarray[Any, Any] = cells.take(self._order, axis=-1)
        return ordered

    def runs(self) -> list[tuple[int, slice]]:
        """Each class that has rows, and where they are once sorted."""
        spans = zip(self.present.tolist(), self.starts.tolist(), self.sizes.tolist(), strict=True)
        return [(k, slice(start, start + size)) for k, start, size in spans]

    def sums(self, ordered: np.ndarray[Any, Any]) -> Floats:
        """Weighted sums, classes by columns, of sorted cells."""
        if self.sorted_weights is not None:
            ordered = ordered * self.sorted_weights
        return self.by_class(np.add.reduceat(ordered, self.starts, axis=1, dtype=np.float64))

    def by_class(self, per_run: Floats) -> Floats:
        """Columns by runs, as classes by columns with 0 for a class without rows."""
        if len(self.present) == self.n_classes:
            return per_run.T.copy()
        full = np.zeros((self.n_classes, len(per_run)))
        full[self.present] = per_run.T
        return full

    def subtract(self, ordered: Floats, per_class: Floats) -> None:
        """Take from each sorted cell, in place, the value for its class and column."""
        if len(self.codes) < _LONG_RUN * len(self.present):
            ordered -= per_class[self.present].T.repeat(self.sizes, axis=1)
            return
        for k, rows in self.runs():
            ordered[:, rows] -= per_class[k, :, None]
