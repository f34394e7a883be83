"""The rows of `data=`, counted in the cells of a term's picture."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.core.levels import Levels
from bayesnb.data.intervals import interval_codes
from bayesnb.families.base import Family, Smoothed
from bayesnb.families.pictures import MISSING, Bars, Side, cell_label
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

    def has_numbers(self, name: Hashable) -> bool:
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

    def _codes(self, side: Side) -> Ints:
        table = self.rows.table
        if side.edges is not None:
            codes = interval_codes(self.numbers(side.name), side.edges[1:-1]).astype(np.intp)
        else:
            (factor,) = table.factors([side.name])
            levels = Levels(tuple(map(cell_label, side.labels)), "declared")
            places = levels.positions(list(map(cell_label, factor.levels.labels)))
            codes = factor.recoded(places, levels).codes.astype(np.intp)
        if side.labels[-1] == MISSING:
            codes[table.incomplete([side.name])] = len(side.labels) - 1
        return codes

    def in_cells(self, sides: Sequence[Side]) -> Floats:
        """Counts, classes by each side's cells."""
        shape, codes = [len(side.labels) for side in sides], np.array(list(map(self._codes, sides)))
        flat = np.ravel_multi_index(tuple(codes), shape, "clip")
        return self.counts(np.where(codes.min(axis=0) < 0, -1, flat), prod(shape)).reshape(
            -1, *shape
        )

    def of_bars(self, term: FittedTerm, bars: Bars) -> Floats:
        """The share of each class's rows, or of its draws, that each bar has."""
        labels = bars.heights.columns
        if bars.draws is None:
            is_presence = term.family.support.reads == "presence"
            edges = np.array([-np.inf, 0, np.inf]) if is_presence else None
            return shares(self.in_cells([Side(term.columns[0], list(labels), edges)]))
        # Only the family knows how to count its draws, so it is fitted to these rows.
        family = _unsmoothed(term.family)
        summary = family.summarize(self.rows.table, term.columns, self._groups)
        present = self._groups.totals() > 0
        context = replace(term.estimate.context, present=present, notes=Notes())
        with np.errstate(all="ignore"):
            seen = family.estimate(summary, context).picture(0)
        heights = seen.heights if isinstance(seen, Bars) else bars.heights * np.nan
        return heights.reindex(columns=labels, fill_value=0).to_numpy(np.float64)[self._present]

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
        edges: Floats = low + width * np.arange(int((high - low) / width) + 2, dtype=np.float64)
        counts = self.counts(interval_codes(values, edges, right=False), len(edges) + 1)
        return edges, shares(counts)[:, 1:-1] / float(width)


def _unsmoothed(family: Family) -> Family:
    """Also any family that it wraps."""
    inner = {name: _unsmoothed(x) for name, x in vars(family).items() if isinstance(x, Family)}
    changes: dict[str, Any] = {"laplace": 0} if isinstance(family, Smoothed) else inner
    return replace(family, **changes)


def shares(counts: Floats) -> Floats:
    """Of each class's total; NaN for a class that has none."""
    totals = counts.sum(axis=1, keepdims=True)
    return np.divide(counts, np.where(totals > 0, totals, np.nan))
