"""Chow and Liu's tree: each predictor's parent is the one that tells most of it within classes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.data.columns import Factor
from bayesnb.families.edges import x_log_x
from bayesnb.summaries.groups import Groups


def spanning_tree(factors: Sequence[Factor], groups: Groups, root: int) -> dict[int, int]:
    """The parent of each factor but `root`, by position. Ties go to the earlier factor."""
    gains = _conditional_information(factors, groups).round(9)
    parents: dict[int, int] = {}
    best, nearest = gains[root].copy(), np.full(len(factors), root)
    outside = np.arange(len(factors)) != root
    while outside.any():
        child = int(np.where(outside, best, -np.inf).argmax())
        parents[child], outside[child] = int(nearest[child]), False
        nearest[gains[child] > best] = child
        np.maximum(best, gains[child], out=best)
    return dict(sorted(parents.items()))


def _packs(widths: Ints, room: int) -> list[range]:
    """Runs of factors that have at most `room` cells together, or stand alone."""
    firsts, cells = [], room + 1
    for i, width in enumerate(widths.tolist()):
        if (cells := cells * width) > room:
            firsts.append(i)
            cells = width
    return [range(*ends) for ends in pairwise([*firsts, len(widths)])]


def _conditional_information(factors: Sequence[Factor], groups: Groups) -> Floats:
    """For each pair, the log likelihood that joining them gains in the rows that have both."""
    # Each factor's first cell takes its missing values. The widest come last, and are never rows.
    order = sorted(range(len(factors)), key=lambda j: len(factors[j].levels))
    widths = np.array([len(factors[j].levels) + 1 for j in order])
    starts, n_rows = np.append(0, widths.cumsum()), len(groups.codes)
    size = groups.n_classes * int((widths * (starts[-1] - starts[1:])).max())
    limits.enforce(size, limits.TABLE_CELLS, "cells in tables of pairs", "Merge rare levels.")
    cells = np.array([factors[j].codes for j in order], np.int32)
    cells += starts[:-1, None].astype(np.int32) + 1

    def with_later(pack: range) -> list[Floats]:
        """A few narrow factors are counted as one, and their tables are the margins of that one."""
        first, later = starts[pack[0] + 1], cells[pack[0] + 1 :]
        shape = groups.n_classes, *widths[pack], starts[-1] - first
        counts, axes = np.zeros(np.prod(shape)), range(1, len(pack) + 1)
        for rows in parallel.slices(
            n_rows, max(parallel.BLOCK_CELLS, 4 * counts.size) // len(later)
        ):
            own = groups.codes[rows].astype(np.intp)
            for i in pack:
                own = own * widths[i] + cells[i, rows] - starts[i]
            keys = later[:, rows] + (own * shape[-1] - first)
            weights = None if groups.weights is None else np.tile(groups.weights[rows], len(later))
            counts += np.bincount(keys.ravel(), weights, counts.size)
        tables = (counts.reshape(shape).sum(axis=tuple({*axes} - {axis})) for axis in axes)
        return [
            gain(i, x[:, 1:, starts[i + 1] - first :]) for i, x in zip(pack, tables, strict=True)
        ]

    def gain(i: int, table: Floats) -> Floats:
        edges = starts[i + 1 : -1] - starts[i + 1]
        table[:, :, edges] = 0
        by_own = np.add.reduceat(table, edges, axis=2)
        joint = x_log_x(table).sum(axis=(0, 1)) - x_log_x(table.sum(axis=1)).sum(axis=0)
        margins = x_log_x(by_own).sum(axis=(0, 1)) - x_log_x(by_own.sum(axis=1)).sum(axis=0)
        return np.asarray(np.add.reduceat(joint, edges) - margins)

    gains = np.zeros((len(factors), len(factors)))
    # A pack's table must stay small, both beside the rows and for the cache.
    room = min(n_rows * len(factors) // 16, parallel.BLOCK_CELLS) // (groups.n_classes * starts[-1])
    found = parallel.run(with_later, _packs(widths[:-1], room), cells.size * len(factors) // 2)
    total = groups.totals().sum()
    for i, own in enumerate(chain.from_iterable(found)):
        gains[order[i], order[i + 1 :]] = gains[order[i + 1 :], order[i]] = own / total
    return gains
