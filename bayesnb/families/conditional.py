"""A factor, or a binned number, given its class and one other: the terms of `tan`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Estimate, Family, Parameters, Scorer
from bayesnb.families.binned import binned
from bayesnb.families.categorical import categorical
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import Effects, Picture, Side
from bayesnb.families.repairs import NO_EVIDENCE, POOLED, log_cells
from bayesnb.families.support import Support
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.cross_tally import CrossTally
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import count_codes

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

    spans_columns = has_empty_cells = True

    @property
    def name(self) -> str:
        return self.child.name

    @property
    def support(self) -> Support:
        return self.child.support

    def uses(self, option: str, value: object) -> bool:
        return self.child.uses(option, value)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> CrossTally:
        child, parent = (
            self.child.as_factor(table, names[0]),
            self.parent.as_factor(table, names[1]),
        )
        sizes = len(parent.levels), len(child.levels)
        counts = count_codes([parent.codes, child.codes], sizes, groups)
        return CrossTally(child.levels, parent.levels, counts)

    def estimate(self, summary: CrossTally, context: Context) -> Estimate:
        return _ConditionalEstimate(self, summary, context)


class _ConditionalEstimate(Estimate):
    def __init__(self, family: conditional, tally: CrossTally, context: Context) -> None:
        super().__init__(context)
        self._family, self._tally = family, tally
        laplace, counts = family.child.laplace or 0, tally.counts[:, :, 1:].copy()
        counts[:, 0] = alone = counts.sum(axis=1)
        if np.count_nonzero(absent := ~alone.any(axis=1)):
            context.note_columns(NO_EVIDENCE, absent.all(keepdims=True))
            context.note_cells(POOLED, (absent & context.present & ~absent.all())[:, None])
            counts[absent] = counts.sum(axis=0)
        if not laplace:
            # Without rows or smoothing, a level of the parent says nothing within that class.
            counts = np.where(counts.any(axis=2, keepdims=True), counts, counts[:, :1])
        totals = counts.sum(axis=2, keepdims=True)
        counts += laplace
        counts /= totals + laplace * counts.shape[2]
        self._probabilities, self._logs = counts, np.zeros(tally.counts.shape)
        self._logs[:, :, 1:] = log_cells(counts, totals, context)[0]
        self._unseen = np.zeros(counts.shape[2], bool) if laplace else ~alone.any(axis=0)

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        family, tally, (name, given) = self._family, self._tally, self.context.names
        child = family.child.as_factor(table, name)
        codes = matched_codes(child, name, tally.child, self._unseen, notes)
        # The parent's own term reports its unknown levels.
        parent, unseen = family.parent.as_factor(table, given), ~tally.counts.any(axis=(0, 2))[1:]
        beside = matched_codes(parent, given, tally.parent, unseen, Notes())
        logs, width = self._logs.reshape(len(self._logs), -1), len(tally.child) + 1

        def score(rows: slice) -> Floats:
            return logs.take(
                beside[rows].astype(np.intp) * width + codes[rows] + (width + 1), axis=1
            )

        return Scorer(score, parallel.BLOCK_CELLS // 8, 2 * table.n_rows)

    def parameters(self, j: int) -> Parameters:
        """The columns are the parent's levels, and within each the child's."""
        levels = [self._tally.parent.index(), self._tally.child.index()]
        columns = pd.MultiIndex.from_product(levels, names=list(self.context.names[::-1]))
        return Parameters(self._probabilities[:, 1:].reshape(len(self._logs), -1), columns, True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        counts, laplace = self._tally.counts[:, 1:, 1:], self._family.child.laplace or 0
        trials = (counted(counts.sum(axis=2)) + laplace * counts.shape[2]).repeat(
            counts.shape[2], 1
        )
        return [of_share(self.parameters(0).values, trials, level)]

    def picture(self, j: int) -> Picture:
        family, tally = self._family, self._tally
        if not (len(tally.child) and len(tally.parent)):
            return None
        sides = [
            Side(
                name, levels.labels, own.edges if isinstance(own, binned) else None, levels.ordered
            )
            for name, levels, own in zip(
                self.context.names,
                (tally.child, tally.parent),
                (family.child, family.parent),
                strict=True,
            )
        ]
        return Effects(
            sides, self._logs[:, 1:, 1:].swapaxes(1, 2), tally.counts[:, 1:, 1:].sum(axis=0).T
        )
