"""The sample as distinct cases in a fixed order, so that neither repeats nor row order matter."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels, in_order
from bayesnb.data.columns import Factor, Kind
from bayesnb.data.sources import Rows
from bayesnb.data.table import Table
from bayesnb.families.adaptive.counted import MOST_AGAINST, bounded
from bayesnb.fitting.term_weights import Evidence

# With fewer distinct rows than this, repeats are taken at their word.
_ENOUGH_TO_JUDGE = 100


@dataclass(frozen=True)
class Cases:
    """Rows that differ, in an order as good as random, with only the classes that occur.

    Each stands for `repeats` independent rows. `weights` are in units of `unit` case weights.
    """

    rows: Rows
    weights: Floats
    repeats: Floats
    unit: float

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def codes(self) -> Ints:
        return self.rows.labels.codes.astype(np.intp)  # type: ignore[no-any-return]

    @property
    def n_classes(self) -> int:
        return len(self.rows.labels.levels)

    @cached_property
    def own(self) -> Floats:
        """The weight that goes when one row is left out."""
        return self.weights / self.repeats

    @cached_property
    def indicators(self) -> Evidence:
        is_own: Evidence = (np.arange(self.n_classes)[:, None] == self.codes).astype(np.float32)
        return is_own

    @cached_property
    def totals(self) -> Floats:
        return self.count(0, 1)[:, 0]

    @cached_property
    def rest_of_class(self) -> Floats:
        """The share of its class that remains when each row is left out."""
        return np.maximum(1 - self.own / self.totals[self.codes], 1e-9)

    @cached_property
    def _at_own_class(self) -> Ints:
        return self.codes * len(self) + np.arange(len(self))

    @cached_property
    def _are_single(self) -> bool:
        return bool((self.own == 1).all())

    def count(self, cells: Ints | int, size: int, weights: Floats | None = None) -> Floats:
        """Classes by cells."""
        weights = self.weights if weights is None else weights
        counts = np.bincount(self.codes * size + cells, weights, self.n_classes * size)
        return counts.reshape(-1, size).astype(np.float64, copy=False)

    def removed(self, cells: Ints, counts: Floats) -> Floats:
        """What leaving out one row takes, on average, from each of the `counts` of `cells`."""
        if self._are_single:
            return np.minimum(counts, 1)
        return self.count(cells, counts.shape[1], self.weights * self.own) / (counts + 1e-300)

    def held_out(self, cells: Ints, own: Floats, other: Floats) -> Evidence:
        """Each row's evidence: for its `own` class from one table, and from another for the rest.

        A row in the cell after the last has none.
        """
        tables = np.zeros((2, len(own), own.shape[1] + 1), np.float32)
        tables[:, :, :-1] = np.maximum((own, other) - other.max(axis=0), -MOST_AGAINST)
        evidence: Evidence = tables[1].take(cells, axis=1)
        evidence.put(self._at_own_class, tables[0].take(self.codes * tables.shape[2] + cells))
        return evidence

    def compared(self, logs: Floats, most: float = np.inf) -> Evidence:
        """Held-out log densities as evidence. A row that is all of its class can have none."""
        return (bounded(logs, most) * (self.rest_of_class > 1e-6)).astype(np.float32)

    def folds(self, count: int, seed: int) -> Floats:
        """The share of each case that is in each fold. Its repeats are dealt in turn."""
        places = np.random.default_rng(seed).permutation(len(self))
        turns = (np.arange(count)[:, None] + places) % count
        return np.ceil((self.repeats - turns) / count) / self.repeats


def distinct_cases(rows: Rows, kinds: Mapping[Hashable, Kind], most: int) -> Cases:
    """At most `most` of them."""
    classes = _label_ranks(rows.labels).astype(np.uint64)
    cells = len(classes) * len(kinds)
    columns = parallel.run(lambda pair: _ranks(rows.table, *pair), list(kinds.items()), cells)
    keys = classes
    for ranks in columns:
        keys = _mixed(_mixed(keys) + ranks)
    repeats: Ints | Floats
    _, first, group, repeats = np.unique(keys, True, True, True)
    # Unlike those keys, the order must not depend on that of the columns.
    classes, rarity = _mixed(classes[first]), np.zeros(len(first))
    places = classes.copy()
    for ranks in (x[first] for x in columns):
        hashes = _mixed(np.asarray(classes + ranks, np.uint64))
        places += _mixed(np.asarray(hashes + hashes.sum(), np.uint64))
        rarity -= np.log(np.bincount(ranks) / len(first) + 1e-300)[ranks]
    weights = np.bincount(group, rows.weights).astype(np.float64)
    if rows.weights is None or not (rows.weights % 1).any():
        repeats = weights
    # Where rows would hardly repeat by chance, repeats are copies or survey weights. Held out one
    # at a time, they would be predicted from each other.
    if len(first) >= _ENOUGH_TO_JUDGE and np.median(rarity) > 2.5 * np.log(len(first)):
        repeats = np.ones(len(first))
    unit = float(np.median(weights / repeats))
    order = places.argsort(kind="stable")[:most]
    kept = rows.take(first[order])
    kept = replace(kept, labels=kept.labels.pruned(), weights=weights[order])
    return Cases(kept, weights[order] / unit, repeats[order].astype(np.float64), unit)


def _ranks(table: Table, name: Hashable, kind: Kind) -> NDArray[np.uint32]:
    """Equal cells get equal codes, whatever the units."""
    if kind == "number":
        values = table.numbers([name]).read().values[0]
    elif kind == "words":
        texts = table.column(name)
        sums = np.append(np.uint64(0), _mixed(texts.codes.astype(np.uint64)).cumsum())
        values = np.diff(sums[texts.starts]) + texts.missing
    else:
        return _label_ranks(table.factors([name])[0])
    ranks: NDArray[np.uint32] = np.unique(values, return_inverse=True)[1].astype(np.uint32)
    return ranks


def _label_ranks(factor: Factor) -> NDArray[np.uint32]:
    """Whatever the order of the levels; 0 is missing."""
    factor = factor.pruned()
    ranks = Levels(in_order(factor.levels.labels), "coded").exact_positions(factor.levels.labels)
    return np.append(ranks + 1, 0).astype(np.uint32).take(factor.codes)


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each key."""
    keys = (keys + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return keys ^ (keys >> np.uint64(29))
