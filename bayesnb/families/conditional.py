"""A factor, or a binned number, given its class and one other: the terms of `tan`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints, Mask, spans, starts_of
from bayesnb.core.errors import Notes
from bayesnb.data.columns import Factor
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate, Family, Parameters
from bayesnb.families.binned import binned
from bayesnb.families.categorical import categorical
from bayesnb.families.cell_lookup import CellLookup
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import Effects, Picture, Side
from bayesnb.families.repairs import NO_EVIDENCE, POOLED, log_cells
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.cross_tally import CrossTally
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import count_tables

Discrete = categorical | binned


def discrete(family: Family) -> Discrete | None:
    """`family`, if it reads its column as levels."""
    return family if isinstance(family, Discrete) else None


@dataclass(frozen=True)
class conditional(Family):
    """`child` and `parent` read the two columns as levels, and the child's `laplace` smooths.

    Where the parent is missing or unknown, the child's table for the class alone is used.
    """

    child: Discrete
    parent: Discrete

    has_empty_cells = True

    @property
    def name(self) -> str:
        return self.child.name

    @property
    def support(self) -> Support:
        return self.child.support

    def uses(self, option: str, value: object) -> bool:
        return self.child.uses(option, value)

    def read(self, table: Table, names: Sequence[Hashable]) -> list[tuple[Factor, Factor]]:
        """Each term's parent and child; `names` has the children, and then their parents."""
        count = len(names) // 2
        children = self.child.as_factors(table, names[:count])
        return list(zip(self.parent.as_factors(table, names[count:]), children, strict=True))

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> CrossTally:
        pairs = self.read(table, names)
        codes = [(parent.codes, child.codes) for parent, child in pairs]
        sizes = [(len(parent.levels), len(child.levels)) for parent, child in pairs]
        parents, children = (tuple([x.levels for x in side]) for side in zip(*pairs, strict=True))
        return CrossTally(children, parents, tuple(count_tables(codes, sizes, groups)))

    def estimate(self, summary: CrossTally, context: Context) -> Estimate:
        return _ConditionalEstimate(self, summary, context)


class _ConditionalEstimate(CellLookup):
    def __init__(self, family: conditional, tally: CrossTally, context: Context) -> None:
        super().__init__(context)
        self._family, self._tally, self._laplace = family, tally, family.child.laplace or 0
        # All tables lie side by side, line after line. A line is one level of the parent, after
        # a top one for the class alone. It starts with an empty cell for a missing child.
        heights, widths = np.array([x.shape[1:] for x in tally.counts], np.intp).T
        edges, lengths = starts_of(heights * widths), widths.repeat(heights)
        starts, tops = lengths.cumsum() - lengths, heights.cumsum() - heights
        counts = np.concatenate([x.reshape(len(x), -1) for x in tally.counts], axis=1)
        self._alone = [np.add.reduce(x, axis=1) for x in tally.counts]
        counts[:, spans(edges[:-1], widths)] = np.concatenate(self._alone, axis=1)
        counts[:, starts] = 0
        totals = np.add.reduceat(counts, starts, axis=1)
        if np.count_nonzero(absent := totals[:, tops] == 0):
            blank = absent.all(axis=0)
            context.note_columns(NO_EVIDENCE, blank)
            context.note_cells(POOLED, absent & context.present[:, None] & ~blank)
            counts = np.where(absent.repeat(heights * widths, axis=1), counts.sum(axis=0), counts)
            totals = np.add.reduceat(counts, starts, axis=1)
        if not self._laplace:
            # Without rows or smoothing, a level of the parent says nothing within that class.
            above = counts[:, spans(edges[:-1].repeat(heights), lengths)]
            counts = np.where((totals > 0).repeat(lengths, axis=1), counts, above)
            totals = np.add.reduceat(counts, starts, axis=1)
        totals = (totals + self._laplace * (lengths - 1)).repeat(lengths, axis=1)
        counts += self._laplace
        counts /= totals
        counts[:, starts] = 1
        logs, cells = log_cells(counts, totals, context)[0].T, pairwise(edges.tolist())
        self._cells, self._probabilities = list(starmap(slice, cells)), counts
        self._logs = [logs[own] for own in self._cells]

    def codes(self, table: Table, notes: Notes) -> list[Ints]:
        names, tally, crossed = self.context.names, self._tally, []
        for j, (parent, child) in enumerate(self._family.read(table, names)):
            unseen_parents, unseen = self._unseen[j]
            own = matched_codes(child, names[j], tally.children[j], unseen, notes)
            # The parent's own term reports its unknown levels.
            beside = matched_codes(parent, None, tally.parents[j], unseen_parents, Notes())
            width, kind = len(unseen) + 1, np.min_scalar_type(-len(self._logs[j]) - 1)
            crossed.append((beside.astype(kind) + 1) * width + own)
        return crossed

    @cached_property
    def _unseen(self) -> list[tuple[Mask, Mask]]:
        """For each term, the parent's levels and the child's that count as missing."""
        return [
            (~counts.any(axis=(0, 2))[1:], ~alone.any(axis=0)[1:] & (not self._laplace))
            for counts, alone in zip(self._tally.counts, self._alone, strict=True)
        ]

    def _names(self, j: int) -> Sequence[Hashable]:
        """The child and its parent."""
        return self.context.names[j :: len(self._cells)]

    def _known(self, j: int, cells: Floats) -> Floats:
        """Of classes by term j's cells, classes by the parent's levels by the child's."""
        return cells.reshape(self._tally.counts[j].shape)[:, 1:, 1:]

    def _values(self, j: int) -> Floats:
        known = self._known(j, self._probabilities[:, self._cells[j]])
        return known.reshape(len(known), -1)

    def parameters(self, j: int) -> Parameters:
        """The columns are the parent's levels, and within each the child's."""
        levels = [self._tally.parents[j].index(), self._tally.children[j].index()]
        columns = pd.MultiIndex.from_product(levels, names=list(self._names(j)[::-1]))
        return Parameters(self._values(j), columns, True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        def of_term(j: int) -> Floats:
            counts = self._known(j, self._tally.counts[j])
            trials = counted(counts.sum(axis=2)) + self._laplace * counts.shape[2]
            return of_share(self._values(j), trials.repeat(counts.shape[2], axis=1), level)

        return list(map(of_term, range(len(self._cells))))

    def picture(self, j: int) -> Picture:
        family, tally = self._family, self._tally
        levels = tally.children[j], tally.parents[j]
        if not all(map(len, levels)):
            return None
        sides = [
            Side(name, x.labels, own.edges if isinstance(own, binned) else None, x.ordered)
            for name, x, own in zip(
                self._names(j), levels, (family.child, family.parent), strict=True
            )
        ]
        logs, counts = (self._known(j, x) for x in (self._logs[j].T, tally.counts[j]))
        return Effects(sides, logs.swapaxes(1, 2), counts.sum(axis=0).T)
