"""Weighted points on a line: their exact quantiles, and a small sketch of those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np

from bayesnb.core.arrays import Floats, Ints, is_run_start

_SORT_UP_TO = 4096
_SEARCH_CELLS = 4096
_WORTH_BLOCKS = 20
SKETCH_POINTS = 1 << 15


@dataclass(frozen=True)
class Points:
    """Values in any order, each weighing 1 unless `weights` says otherwise."""

    values: Floats
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: object) -> Points:
        weights = None if self.weights is None else self.weights[which]  # type: ignore[call-overload]
        return Points(self.values[which], weights)  # type: ignore[call-overload]

    def masses(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    def total(self) -> float:
        return float(len(self) if self.weights is None else self.weights.sum())

    def moments(self) -> tuple[float, float, float]:
        """The total weight, the mean and the centred sum of squares, exact for a constant."""
        total, deviations = self.total(), self.values - self.values[0]
        shift = self._weighted_sum(deviations) / total
        deviations -= shift
        return total, float(self.values[0] + shift), self._weighted_sum(deviations**2)

    def _weighted_sum(self, cells: Floats) -> float:
        return float((cells if self.weights is None else cells * self.weights).sum())

    @staticmethod
    def joined(pieces: Sequence[Points]) -> Points:
        values = np.concatenate([piece.values for piece in pieces])
        return Points(values, np.concatenate([piece.masses() for piece in pieces]))

    def sorted(self) -> Points:
        if self.weights is None:
            return Points(np.sort(self.values))
        is_in_order = (self.values[1:] >= self.values[:-1]).all()
        return self if is_in_order else self[self.values.argsort()]

    def distinct(self) -> Points:
        """Sorted, with ties added together."""
        return self.sorted().without_ties()

    def without_ties(self, tolerated: float = 0) -> Points:
        """Of points that are in order; as they are, if only the `tolerated` share are ties."""
        is_first = is_run_start(self.values)
        if np.count_nonzero(is_first) >= (1 - tolerated) * len(is_first):
            return self
        (starts,) = is_first.nonzero()
        return Points(self.values.take(starts), self.run_masses(starts))

    def run_masses(self, starts: Ints) -> Floats:
        """The weight of the points from each of `starts` to the next."""
        if self.weights is not None:
            return np.add.reduceat(self.weights, starts)
        masses = np.empty(len(starts))
        masses[:-1], masses[-1:] = starts[1:], len(self.values)
        masses -= starts
        return masses

    def quantiles(self, probabilities: Iterable[float], in_order: bool = False) -> list[float]:
        """R's type 7 quantiles of the values, each repeated by its weight.

        A model asks for two of every class and column, and so few are quicker outside NumPy.
        """
        last = max(self.total() - 1, 0)
        ranks = [last * probability for probability in probabilities]
        wholes = [int(rank + 1e-9) for rank in ranks]
        find = self._at_ordered_ranks if in_order else self._at_ranks
        found = find(np.array(wholes + [whole + 1 for whole in wholes], np.float64)).tolist()
        sides = zip(found, found[len(ranks) :], ranks, wholes, strict=False)
        return [low + (high - low) * max(rank - whole, 0) for low, high, rank, whole in sides]

    def _at_ranks(self, ranks: Floats) -> Floats:
        points = self
        if len(self) > _SORT_UP_TO:
            points, ranks = self._near(ranks)
        return points.sorted()._at_ordered_ranks(ranks)

    def _at_ordered_ranks(self, ranks: Floats) -> Floats:
        if self.weights is None:
            return self.values.take(ranks.astype(np.intp), mode="clip")
        step = isqrt(len(self.weights))
        if step < _WORTH_BLOCKS * len(ranks) or not len(ranks):
            return self.values.take(self.weights.cumsum().searchsorted(ranks, "right"), mode="clip")
        # A running total is slow, so it is taken of blocks, and then within those that matter.
        firsts = np.arange(0, len(self.weights), step)
        before = np.append(0, np.add.reduceat(self.weights, firsts).cumsum())
        blocks = before.searchsorted(ranks, "right") - 1
        within = self.weights.take(step * blocks[:, None] + np.arange(step), mode="clip")
        passed = (before[blocks, None] + within.cumsum(axis=1) <= ranks[:, None]).sum(axis=1)
        found: Floats = self.values.take(step * blocks + passed, mode="clip")
        return found

    def _near(self, ranks: Floats) -> tuple[Points, Floats]:
        """The few points around `ranks`, found without sorting, and the ranks among those."""
        pilot = np.sort(self.values[:: len(self) // 256])
        low, high = pilot[len(pilot) // 32], pilot[-len(pilot) // 32]
        if not 1e-300 < high - low < np.inf:
            return self, ranks
        scaled = self.values - low
        scaled *= _SEARCH_CELLS / (high - low)
        cells = np.clip(scaled, 0, _SEARCH_CELLS, out=scaled).astype(np.intp)
        mass = np.bincount(cells, self.weights)
        needed = np.minimum(np.cumsum(mass).searchsorted(ranks, "right"), len(mass) - 1)
        kept = np.zeros(len(mass), dtype=bool)
        kept[needed] = True
        skipped = np.cumsum(np.where(kept, 0, mass))
        return self[np.flatnonzero(kept.take(cells))], ranks - skipped[needed]

    def sketch(self, share: float = 1) -> Points:
        """A bounded set of the values, which are this `share` of all that are being sketched.

        No rank moves by over 1 / SKETCH_POINTS of all, and few distinct values stay exact.
        """
        size = max(round(SKETCH_POINTS * share), 64)
        if len(points := self if len(self) <= size else self.distinct()) <= size:
            return points
        step = points.total() / size
        running = np.cumsum(points.masses())
        middles = points.values.take(
            running.searchsorted((np.arange(size) + 0.5) * step), mode="clip"
        )
        # No bin's edge may lie beyond the values, so the ends have to be known.
        middles[[0, -1]] = points.values[[0, -1]]
        return Points(middles, np.full(size, step))
