"""Probability tables of factors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats, Ints, where
from bayesnb.core.errors import Notes, show
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Parameters
from bayesnb.families.cell_lookup import CellLookup
from bayesnb.families.left_out import less
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import Bars, Picture
from bayesnb.families.repairs import NO_EVIDENCE, POOLED, UNSEEN, empty_cell, log_cells
from bayesnb.families.uncertainty import counted, of_share
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import Tally


class FactorEstimate(CellLookup):
    def __init__(self, tally: Tally, context: Context, added: Sequence[Floats]) -> None:
        """`added` is each factor's smoothing, a value for each level."""
        super().__init__(context)
        self._tally, self._added = tally, added
        # All factors lie side by side, each after an empty cell that stands for the missing.
        sizes = np.array([len(extra) + 1 for extra in added])
        starts, gap = sizes.cumsum() - sizes, np.zeros((len(context.classes), 1))
        counts = np.concatenate([x for own in tally.counts for x in (gap, own)], axis=1)
        extra = np.concatenate([x for own in added for x in (gap[0], own)])
        absent = np.add.reduceat(counts, starts, axis=1) == 0
        if has_absent := np.count_nonzero(absent):
            counts = np.where(absent.repeat(sizes, axis=1), counts.sum(axis=0), counts)
        totals = np.add.reduceat(counts, starts, axis=1).repeat(sizes, axis=1)
        shares = (counts + extra) / (totals + np.add.reduceat(extra, starts).repeat(sizes))
        shares[:, starts] = 1
        logs, unseen = log_cells(shares, totals, context)
        logs, spans = logs.T.copy(), list(pairwise([*starts.tolist(), len(extra)]))
        self._probabilities = [shares[:, start + 1 : stop] for start, stop in spans]
        self._unseen = [unseen[start + 1 : stop] for start, stop in spans]
        self._logs = [logs[start:stop] for start, stop in spans]
        self._borrowed = absent
        if has_absent:
            blank = absent.all(axis=0)
            self._borrowed = absent & context.present[:, None] & ~blank
            context.note_columns(NO_EVIDENCE, blank)
            context.note_cells(POOLED, self._borrowed)

    def codes(self, table: Table, notes: Notes) -> list[Ints]:
        """Each row's position among the training levels, -1 if missing or unknown."""
        names = self.context.names
        columns = zip(table.factors(names), names, self._tally.levels, self._unseen, strict=True)
        return [matched_codes(*column, notes) for column in columns]

    def held_out(self, table: Table, groups: Groups) -> Floats:
        changes = np.zeros((groups.n_classes, table.n_rows))
        for j, every in enumerate(self.codes(table, Notes())):
            (rows,) = (every >= 0).nonzero()
            codes, own, weights = (
                every[rows].astype(np.intp),
                groups.codes[rows],
                groups.row_weights()[rows],
            )
            counts, levels = self._tally.counts[j], self._tally.levels[j]
            pooled = counts.sum(axis=0)
            # A level that this row alone has is unseen, unless it is both declared and smoothed.
            lost = (pooled[codes] == weights) & (
                (self._added[j][codes] == 0) | (levels.origin != "declared")
            )
            name, labels = show(self.context.names[j]), levels.labels
            self.context.notes.add(UNSEEN, *(f"{show(labels[i])} in {name}" for i in codes[lost]))
            changes[:, rows[lost]] -= self._logs[j][codes[lost] + 1].T
            rows, codes, own, weights = rows[~lost], codes[~lost], own[~lost], weights[~lost]
            affected: list[tuple[Ints | int, Floats, Any]]
            affected = [(own, counts[own, codes], counts.sum(axis=1)[own])]
            affected += [(k, pooled[codes], pooled.sum()) for k in where(self._borrowed[:, j])]
            for k, cell, total in affected:
                cell, total = less(cell, weights), less(total, weights)
                share = (cell + self._added[j][codes]) / (total + self._added[j].sum())
                logs = np.log(np.where(share == 0, empty_cell(total, self.context), share))
                changes[k, rows] += np.where(total > 0, logs, np.nan) - self._logs[j][codes + 1, k]
        return changes

    def parameters(self, j: int) -> Parameters:
        levels = self._tally.levels[j].index(self.context.names[j])
        return Parameters(self._probabilities[j], levels, True)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        widths = list(map(len, self._added))
        rows = counted(np.column_stack([counts.sum(axis=1) for counts in self._tally.counts]))
        trials = (rows + [added.sum() for added in self._added]).repeat(widths, axis=1)
        every = of_share(np.hstack(self._probabilities), trials, level)
        return np.split(every, np.cumsum(widths)[:-1], axis=2)

    def picture(self, j: int) -> Picture:
        return Bars(self.table(j), ordered=self._tally.levels[j].ordered)
