"""Where to cut a number into bins: at its quantiles, or where the classes change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import log

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask, where
from bayesnb.summaries.points import Points

_FEW_WEIGHTS = 16


def quantile_edges(points: Points, bins: int, symmetric: bool = False) -> list[float]:
    """Inner edges. A heap, a value that would fill a bin, gets its own; the rest share the others.

    An edge is R's quantile, and values tied with it lie to its left. If `symmetric` they lie on
    the side that evens the bins, so that negated values fall into the same ones.
    """
    if not len(points):
        return []
    points = points.distinct()
    values, heaps = points.values, _heaps(points.masses(), points.total(), bins)
    bounds = zip([0, *(heaps + 1)], [*heaps, len(points)], strict=True)
    runs = [points[start:stop] for start, stop in bounds if start < stop]
    below = heaps[np.diff(heaps, prepend=-1) > 1]
    edges = [values[heaps], _between(values[below - 1], values[below])]
    for run, count in zip(runs, _shared([x.total() for x in runs], bins - len(heaps)), strict=True):
        shares = np.arange(1, count) / count
        inner = np.array(_even_edges(run, shares) if symmetric else run.quantiles(shares, True))
        edges.append(inner[inner < run.values[-1]])
    every = np.unique(np.concatenate(edges))
    return list(map(float, every[every < values[-1]]))


def quantiles_alike_without(x: Floats, weights: Floats, bins: int) -> Ints | None:
    """A key for each row: without either of two with one key, the edges are the same."""
    keys, known = np.zeros(len(x), np.intp), ~np.isnan(x)
    if len(each_weight := np.unique(weights[known])) > _FEW_WEIGHTS:
        return None
    points = Points(x, weights)[known].distinct()
    for weight in each_weight.tolist():
        (rows,) = (known & (weights == weight)).nonzero()
        places, at = np.unique(points.values.searchsorted(x[rows]), return_inverse=True)
        keys[rows] = keys.max() + 1 + _edges_change(points, places, weight, bins).cumsum()[at]
    return keys


def _edges_change(points: Points, places: Ints, weight: float, bins: int) -> Mask:
    """Whether taking `weight` from each of these points gives other edges than from the last.

    Between two heaps each edge moves one way as the point does, so halving finds every change.
    """

    @cache
    def edges(at: int) -> list[float]:
        masses = points.masses().copy()
        masses[places[at]] -= weight
        return quantile_edges(Points(points.values, masses)[masses > 1e-9 * weight], bins)

    heaps = _heaps(points.masses(), points.total() - weight, bins)
    changes = (
        np.diff(heaps.searchsorted(places) + heaps.searchsorted(places, "right"), prepend=-1) > 0
    )
    spans = [(first, stop - 1) for first, stop in pairwise([*where(changes), len(places)])]
    for first, last in spans:
        if first < last and edges(first) != edges(last):
            middle = (first + last) // 2
            changes[last] |= middle == first
            spans += [(first, middle), (middle, last)] if middle > first else []
    return changes


def _between(low: Floats, high: Floats) -> Floats:
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


def _heaps(masses: Floats, total: float, bins: int) -> Ints:
    """Each heap that is set aside leaves less to a bin, so that lighter values may fill one."""
    heaps: Ints = np.zeros(0, np.intp)
    while len(heaps) < min(len(masses), bins):
        share = (total - masses[heaps].sum()) / (bins - len(heaps))
        if len(found := np.flatnonzero(masses >= share * (1 - 1e-9))) <= len(heaps):
            break
        heaps = found
    return heaps


def _shared(masses: Sequence[float], bins: int) -> Ints:
    """A bin for each run, and the rest to those whose bins are the fullest."""
    counts = np.full(len(masses), max(bins, 1) if len(masses) == 1 else 1)
    while len(masses):
        fullness = np.array(masses) / counts
        fullest = fullness >= fullness.max() * (1 - 1e-12)
        if counts.sum() + fullest.sum() > bins:
            break
        counts += fullest
    return counts


def _even_edges(run: Points, shares: Floats) -> Floats:
    """The value before the gap nearest to each quantile; of two as near, the more central."""
    total, gaps = run.total(), run.masses().cumsum()[:-1]
    if not len(gaps):
        return gaps
    ranks, slack = (total - 1) * shares + 0.5, 1e-9 * total
    after = gaps.searchsorted(ranks)
    pairs = np.clip([after - 1, after], 0, len(gaps) - 1)
    distance, outwards = np.abs(gaps[pairs] - ranks), np.abs(gaps[pairs] - total / 2)
    outwards[distance > distance.min(axis=0) + slack] = np.inf
    nearest: Ints = pairs[outwards <= outwards.min(axis=0) + slack]
    return run.values[nearest]


def mdl_edges(by_class: Sequence[Points]) -> list[float]:
    """Fayyad and Irani (1993): cut where entropy falls most, while that pays for describing it."""
    classes = [points.distinct() for points in by_class if len(points)]
    if len(classes) < 2:
        return []
    every = Points.joined(classes)
    order = every.values.argsort(kind="stable")
    values, masses = every.values[order], every.masses()[order]
    codes = np.arange(len(classes)).repeat(list(map(len, classes)))[order]
    within_class = np.concatenate([points.masses().cumsum() for points in classes])[order]
    is_gap, count = values[1:] > values[:-1], len(classes)
    edges, pending = [], [(0, len(values), np.zeros(count), np.bincount(codes, masses))]
    while pending:
        start, stop, before, totals = pending.pop()
        (candidates,) = is_gap[start : stop - 1].nonzero()
        if not len(candidates) or np.count_nonzero(totals) < 2:
            continue
        own, weights = codes[start:stop], masses[start:stop]
        so_far = within_class[start:stop] - before.take(own)
        costs = _split_entropies(so_far, totals.take(own), weights, candidates)
        at = 1 + int(candidates[(costs <= costs.min() + 1e-10 * totals.sum()).argmax()])
        left, right = (np.bincount(own[x], weights[x], count) for x in np.s_[:at, at:])
        if _pays(left, right):
            at += start
            edges.append(float(_between(values[at - 1], values[at])))
            pending += [(start, at, before, left), (at, stop, before + left, right)]
    return sorted(edges)


def x_log_x(x: Floats) -> Floats:
    """0 at 0, as entropy has it."""
    logs: Floats = np.log(np.maximum(x, 1e-300))
    logs *= x
    return logs


def _split_entropies(so_far: Floats, totals: Floats, weights: Floats, cuts: Ints) -> Floats:
    """Rows times entropy, less a constant, of a cut after each of the points at `cuts`.

    `so_far` and `totals` are of each point's own class, the only one that passing it changes.
    """
    rest, left = totals - so_far, weights.cumsum()
    terms = x_log_x(np.array([so_far, rest, so_far - weights, rest + weights]))
    changes = (terms[0] - terms[2]) + (terms[1] - terms[3])
    sides = x_log_x(np.array([below := left.take(cuts), left[-1] - below]))
    costs: Floats = sides[0] + sides[1] - changes.cumsum().take(cuts)
    return costs


def _pays(left: Floats, right: Floats) -> bool:
    """In plain Python, as there are many cuts and few classes."""
    sides = [[x for x in side.tolist() if x > 0] for side in (left + right, left, right)]
    gain, description = 0.0, log(max(sum(sides[0]) - 1, 1)) + log(3 ** len(sides[0]) - 2)
    for sign, counts in zip((1, -1, -1), sides, strict=True):
        size = sum(counts)
        entropy = log(size) - sum([x * log(x) for x in counts]) / size
        gain += sign * size * entropy
        description -= sign * len(counts) * entropy
    return gain > max(description, 0)
