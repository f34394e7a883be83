"""The mutual information of every pair of factors, within classes.

Narrow factors are counted a few at a time, as one pack whose cells cross their levels. A matrix
product then takes the table of two packs to the tables of their factors. Packs of about one size
form a stack, so that each NumPy call serves many pairs.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import prod, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayesnb.core import limits, parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.data.columns import Factor
from bayesnb.families.edges import x_log_x
from bayesnb.summaries.groups import Groups

_MOST_PACKED, _DEEPEST_PACK = 128, 6
# A lone factor with this many levels needs no product: its cell for the missing takes its totals.
_WIDE = 32
# The table of two packs may have this many cells, and more for each row.
_FREE_CELLS, _CELLS_A_ROW = 1500, 0.35
# The cells in the table of two stacks, and the padding that costs as much as one more stack.
_TILE_CELLS, _PADDING_CELLS = 1 << 17, 1 << 16


class _Member(NamedTuple):
    """`width` counts its levels, after a cell for the missing if it `has_gaps`."""

    width: int
    position: int
    has_gaps: bool
    codes: Ints


_Pack = list[_Member]


def conditional_information(factors: Sequence[Factor], groups: Groups) -> Floats:
    """For each pair, the log likelihood that joining them gains in the rows that have both."""
    members = sorted(_member(x, j) for j, x in enumerate(factors) if len(x.levels))
    # A stack's unused places write to a spare row and column.
    gains = np.zeros((len(factors) + 1,) * 2)
    if len(members) > 1:
        widths, n_rows = [x.width for x in members], len(groups.codes)
        size = groups.n_classes * widths[-1] * sum(widths[:-1])
        limits.enforce(size, limits.TABLE_CELLS, "cells in tables of pairs", "Merge rare levels.")
        room = min(sqrt((_FREE_CELLS + _CELLS_A_ROW * n_rows) / groups.n_classes), _MOST_PACKED)
        packs = sorted(_packed(members, room), key=_n_cells, reverse=True)
        # Single precision is quicker, and exact for whole numbers this small.
        kind = np.float32 if groups.weights is None and n_rows < 1 << 24 else np.float64
        stacks = [_Stack(own, kind) for own in _stacked(packs, groups.n_classes)]

        def fill(pair: tuple[_Stack, _Stack]) -> None:
            first, second = pair
            gains[first.positions[:, None], second.positions] = _gains(first, second, groups)

        pairs = list(combinations_with_replacement(stacks, 2))
        parallel.run(fill, pairs, n_rows * len(packs) ** 2 // 4)
    # Each pair has been found one way round, or both ways within a pack.
    gains = np.maximum(gains, gains.T)[:-1, :-1] / groups.totals().sum()
    np.fill_diagonal(gains, 0)
    return gains


def _member(factor: Factor, position: int) -> _Member:
    count = len(factor.levels)
    has_gaps = count >= _WIDE or bool(np.minimum.reduce(factor.codes) < 0)
    return _Member(count + has_gaps, position, has_gaps, factor.codes)


def _n_cells(pack: _Pack) -> int:
    return prod([x.width for x in pack])


def _packed(members: list[_Member], room: float) -> Iterator[_Pack]:
    """The widest factor left, with the widest that still fit. `members` are in order."""
    members = members.copy()
    while members:
        pack = [members.pop()]
        left = room / pack[0].width
        while len(pack) < _DEEPEST_PACK and (fitting := bisect(members, (left, np.inf))):
            pack.append(members.pop(fitting - 1))
            left /= pack[-1].width
        yield pack


def _stacked(packs: list[_Pack], n_classes: int) -> list[list[_Pack]]:
    """Runs of `packs`, which come largest first, to be padded to the size of their first."""
    sizes = list(map(_n_cells, packs))
    side, spare = sqrt(_TILE_CELLS / n_classes), _PADDING_CELLS / n_classes / sum(sizes)
    stacks: list[list[_Pack]] = []
    largest = padding = 0
    for pack, size in zip(packs, sizes, strict=True):
        padding += largest - size
        if not stacks or (len(stacks[-1]) + 1) * largest > side or padding > max(spare, side / 8):
            stacks.append([])
            largest, padding = size, 0
        stacks[-1].append(pack)
    return stacks


class _Stack:
    """`cells` is packs by rows. `positions` has each pack's factors in turn, padded with -1.

    A pack's margins are, for each factor, its rows that are not missing and then its levels.
    """

    def __init__(self, packs: list[_Pack], kind: type[np.floating[Any]]) -> None:
        self.n_cells, self._kind = _n_cells(packs[0]), kind
        self.cells = np.array([self._crossed(pack) for pack in packs], np.int32)
        depth = max(map(len, packs))
        places = [[x[:3] for x in pack] + [(1, -1, True)] * (depth - len(pack)) for pack in packs]
        widths, positions, gaps = np.array(places).transpose(2, 0, 1)
        self.positions = positions.ravel()
        # Levels that no cell has bring each pack's margins to one number.
        counts = widths - gaps + 1
        totals = counts.sum(axis=1)
        counts[:, -1] += (count := totals.max()) - totals
        owners, margins = np.arange(counts.size).repeat(counts.ravel()), np.arange(counts.sum())
        levels = margins - (counts.cumsum() - counts.ravel() + 1)[owners]
        self._signs = np.zeros((len(packs), depth, count))
        self._signs.reshape(-1, count)[owners, margins % count] = np.copysign(1, levels)
        self._sums = None
        if widths.min() <= _WIDE:
            strides = (widths.cumprod(axis=1) // widths)[..., None]
            codes = np.arange(self.n_cells) // strides % widths[..., None] - gaps[..., None]
            codes, levels = codes.reshape(-1, self.n_cells)[owners], levels[:, None]
            sums = (codes == levels) ^ (levels < 0)
            self._sums = sums.astype(kind).reshape(len(packs), count, -1)

    def _crossed(self, pack: _Pack) -> Ints:
        """The first factor's code varies fastest."""
        *others, last = pack
        cells, shift = last.codes.astype(np.min_scalar_type(-self.n_cells - 1)), int(last.has_gaps)
        for member in reversed(others):
            cells *= member.width
            cells += member.codes
            shift = shift * member.width + member.has_gaps
        return cells + shift if shift else cells

    def margins(self, counts: NDArray[Any]) -> NDArray[Any]:
        """From classes by all its cells by anything, to classes by all its margins by that."""
        table = counts.astype(self._kind, copy=False)
        table = table.reshape(len(counts), len(self.cells), self.n_cells, -1)
        if self._sums is None:
            table[:, :, 0] = table[:, :, 1:].sum(axis=2)
        else:
            table = self._sums @ table
        return table.reshape(len(counts), -1, counts.shape[2])

    def by_factor(self, values: Floats) -> Floats:
        """From all its margins by anything: each factor's sum over levels, less its total's."""
        sums: Floats = self._signs @ values.reshape(len(self.cells), -1, values.shape[1])
        return sums.reshape(-1, values.shape[1])


def _gains(first: _Stack, second: _Stack, groups: Groups) -> Floats:
    counts = _counts(first, second, groups)
    table = second.margins(first.margins(counts).swapaxes(1, 2))
    sums = x_log_x(table.astype(np.float64, copy=False)).sum(axis=0)
    return first.by_factor(second.by_factor(sums).T)


def _counts(first: _Stack, second: _Stack, groups: Groups) -> NDArray[Any]:
    """Classes by the cells of each. Within one stack, a pack meets only itself and later ones."""
    shape = groups.n_classes, len(first.cells), first.n_cells, len(second.cells), second.n_cells
    counts, width, last = groups.counter(shape), prod(shape[3:]), len(second.cells) - 1
    origins = np.arange(len(second.cells), dtype=np.int32)[:, None] * second.n_cells
    for rows in parallel.slices(len(groups.codes), parallel.BLOCK_CELLS // len(origins)):
        own, others = groups[rows], second.cells[:, rows] + origins
        keys = first.cells[:, rows] + own.codes.astype(np.int32) * prod(shape[1:3])
        keys *= width
        for a, key in enumerate(keys):
            later = others[min(a + 1, last) :] if first is second else others
            own.count(counts.ravel()[a * first.n_cells * width :], later + key)
    if first is second and last:
        # A pack's table with itself needs no counting: any other has the diagonal for a margin.
        np.einsum("kacac->kac", counts)[:, :last] = counts[:, :last, :, last].sum(axis=3)
    return counts.reshape(groups.n_classes, -1, width)
