"""The rows of `data=`, counted in the cells of a term's picture."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.core.levels import Levels
from bayesnb.data.intervals import interval_codes
from bayesnb.families.pictures import Bars, Side
from bayesnb.model.model import Model
from bayesnb.model.term import FittedTerm
from bayesnb.plots.drawn_rows import DrawnRows
from bayesnb.summaries.groups import Groups

_MOST_BINS = 40


class Observed:
    """Counts have a row for each class that the model has rows of."""

    def __init__(self, model: Model, drawn: DrawnRows) -> None:
        # Scoring the rows refuses, in predict's words, what the model cannot read.
        drawn.misclassified(model, Notes())
        self.rows = drawn.where(drawn.actual >= 0)
        self._groups = Groups(self.rows.actual, self.rows.weights, len(model.classes))
        self._present, self._variables = model.present, model.spec.formula.variables

    def has(self, name: Hashable) -> bool:
        """Whether the rows have numbers for this axis, as they do not for a factor's level."""
        is_number = name in self._variables and self.rows.table.kinds([name]) != ["factor"]
        return is_number and not np.isnan(self.numbers(name)).all()

    def numbers(self, name: Hashable) -> Floats:
        return self.rows.table.numbers([name]).read().values.ravel()

    def counts(self, codes: Ints, n_cells: int) -> Floats:
        """A code of -1 is in no cell."""
        cells = self.rows.actual.astype(np.intp) * (n_cells + 1) + codes + 1
        counts = np.bincount(cells, self.rows.weights, len(self._present) * (n_cells + 1))
        return counts.reshape(-1, n_cells + 1)[self._present, 1:].astype(np.float64)

    def codes(self, side: Side) -> Ints:
        if side.edges is not None:
            return interval_codes(self.numbers(side.name), side.edges[1:-1]).astype(np.intp)
        (factor,) = self.rows.table.factors([side.name])
        levels = Levels(tuple(side.labels), "declared")
        return factor.recoded(levels.positions(factor.levels.labels), levels).codes

    def in_cells(self, sides: Sequence[Side]) -> Floats:
        """Counts, classes by each side's cells."""
        shape, codes = [len(side.labels) for side in sides], np.array(list(map(self.codes, sides)))
        flat = np.where((codes < 0).any(axis=0), -1, np.ravel_multi_index(codes, shape, "clip"))
        return self.counts(flat, int(np.prod(shape))).reshape(-1, *shape)

    def of_bars(self, term: FittedTerm, bars: Bars) -> Floats:
        """The share of each class's rows, or of its draws, that each bar has."""
        labels = bars.heights.columns
        if bars.draws is not None:
            return shares(term.family.summarize(self.rows.table, term.columns, self._groups).total)[
                self._present
            ]
        is_presence = term.family.support.reads == "presence"
        edges = np.array([-np.inf, 0, np.inf]) if is_presence else None
        return shares(self.in_cells([Side(term.columns[0], list(labels), edges)]))

    def histogram(
        self, values: Floats, low: float, high: float, whole: bool
    ) -> tuple[Floats, Floats]:
        """Edges from `low` to `high`, and densities among all of each class's values."""
        known = values[~np.isnan(values)]
        per_class = len(known) / self._present.sum()
        width = (high - low) / np.clip(2 * per_class ** (1 / 3) + 4, 8, _MOST_BINS) or 1
        # Bins that held unequal numbers of the possible values would show ripples.
        distinct = np.sort(pd.unique(known))
        if len(distinct) > 1 and (step := np.diff(distinct).min()) > width / 20:
            width = step * (1 if whole and high - low < 60 * step else max(round(width / step), 1))
            low = distinct[0] - step / 2 + width * np.floor((low - distinct[0] + step / 2) / width)
        edges = low + width * np.arange(int((high - low) / width) + 2)
        counts = self.counts(interval_codes(values, edges, right=False), len(edges) + 1)
        return edges, shares(counts)[:, 1:-1] / width


def shares(counts: Floats) -> Floats:
    """Of each class's total; NaN for a class that has none."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, np.where(totals > 0, totals, np.nan))
