"""The rows that a plot draws, with their classes and weights."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import DataError, Notes, show_all
from bayesnb.core.types import Column, Frame
from bayesnb.data.sources import Rows
from bayesnb.data.table import Table
from bayesnb.fitting.labelled_rows import in_memory, labelled, reopen
from bayesnb.fitting.selection import weighing
from bayesnb.model import posterior
from bayesnb.model.model import Model

_STRAYS, _MARGIN = 0.01, 0.05


class DrawnRows(NamedTuple):
    """`table` has the computed columns. `actual` is -1 for a class that the model does not know."""

    table: Table
    actual: Ints
    weights: Floats | None
    given: int

    def where(self, kept: Mask) -> DrawnRows:
        if not kept.any():
            raise DataError(
                "No row has a class and a value on both axes: there is nothing to draw."
            )
        rows = np.flatnonzero(kept)
        weights = None if self.weights is None else self.weights[rows]
        return DrawnRows(self.table.take(rows), self.actual[rows], weights, self.given)

    def error(self, wrong: Mask) -> float:
        return float(np.average(wrong, weights=self.weights))

    def misclassified(self, model: Model, notes: Notes) -> Mask:
        wrong: Mask = posterior.best_classes(model, self.table, notes) != self.actual
        return wrong

    def left_out(self) -> list[str]:
        count = self.given - len(self.actual)
        return [f"Incomplete rows not drawn: {count:,}."] if count else []


def bulk(values: Floats) -> tuple[float, float]:
    """The range of `values`, or of all but a few if those would take most of it."""
    values = values[~np.isnan(values)]
    low, high = float(values.min()), float(values.max())
    if len(values) >= 200:
        inner = np.quantile(values, [_STRAYS, 1 - _STRAYS], method="nearest")
        reach = float(inner[1] - inner[0])
        if 0 < reach < (high - low) / 2:
            return max(low, inner[0] - reach / 5), min(high, inner[1] + reach / 5)
    return low, high


def padded(low: float, high: float) -> tuple[float, float]:
    """A little more than this range, in proportion, so that units do not matter."""
    margin = _MARGIN * (high - low or abs(low) or 1)
    return low - margin, high + margin


def rows_to_draw(model: Model, data: Frame, labels: Column | None) -> DrawnRows:
    """Any rows, so the fit's subset does not apply; its weights do, if their column is there."""
    spec = model.spec
    if labels is not None:
        spec = replace(spec, formula=replace(spec.formula, response=None))
    how = "this with each row's class as labels="
    rows = in_memory(reopen(spec, data, labels, None, None, how), "A plot")
    weights = spec.options.weights if spec.options.weights in rows.table.names else None
    options = replace(spec.options, subset=None, weights=weights)
    return as_drawn(model, labelled(replace(spec, options=options), rows))


def as_drawn(model: Model, rows: Rows) -> DrawnRows:
    """Of rows that have their classes as a factor."""
    rows = weighing(rows)
    found = rows.labels
    actual = found.recoded(model.classes.positions(found.levels.labels), model.classes).codes
    if (found.codes >= 0).any() and (actual < 0).all():
        raise DataError(
            f"The rows' classes ({show_all(found.levels.labels)}) are not the model's "
            f"({show_all(model.classes.labels)})."
        )
    drawn = DrawnRows(model.completed(rows.table), actual, rows.weights, len(actual))
    return drawn.where(found.codes >= 0)
