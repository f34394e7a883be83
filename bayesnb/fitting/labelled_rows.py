"""The rows that a plot draws, with their classes and weights."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import DataError, Notes, show_all
from bayesnb.data.containers import as_table, is_contingency_table
from bayesnb.data.sources import Rows, rows_of
from bayesnb.data.table import Table
from bayesnb.fitting.selection import in_subset, read_response, weighing
from bayesnb.model import posterior
from bayesnb.model.model import Model


class Cases(NamedTuple):
    """`table` has the computed columns. `actual` is -1 for a class that the model does not know."""

    table: Table
    actual: Ints
    weights: Floats | None
    given: int

    def where(self, kept: Mask) -> Cases:
        if not kept.any():
            raise DataError(
                "No row has a class and a value on both axes: there is nothing to draw."
            )
        rows = np.flatnonzero(kept)
        weights = None if self.weights is None else self.weights[rows]
        return Cases(self.table.take(rows), self.actual[rows], weights, self.given)

    def error(self, wrong: Mask) -> float:
        return float(np.average(wrong, weights=self.weights))

    def misclassified(self, model: Model, notes: Notes) -> Mask:
        return posterior.best_classes(model, self.table, notes) != self.actual  # type: ignore[no-any-return]

    def left_out(self) -> list[str]:
        count = self.given - len(self.actual)
        return [f"Incomplete rows not drawn: {count:,}."] if count else []


def read_cases(model: Model, data: Any, labels: Any) -> Cases:
    """Any rows, so the fit's subset does not apply; its weights do, if their column is there."""
    design, options = model.recipe.design, model.recipe.options
    if labels is None and design.response is None:
        raise TypeError("The model was fitted as x, y, so give each row's class as labels=.")
    unnamed = design.variables if design.response is None else None
    rows = rows_of(data) if is_contingency_table(data) else Rows(as_table(data, unnamed))
    if labels is not None:
        rows = replace(rows, labels=rows.table.beside(labels, "labels"))
        design = replace(design, response=None)
    weights = options.weights if options.weights in rows.table.names else None
    options = replace(options, subset=None, weights=weights)
    return cases_of(model, in_subset(rows, replace(model.recipe, options=options)), design.response)


def cases_of(model: Model, rows: Rows, response: Any) -> Cases:
    """`response` is the expression for the classes, or None if `rows` has them as labels."""
    rows = weighing(rows)
    recipe = replace(model.recipe, design=replace(model.recipe.design, response=response))
    found = read_response(rows, recipe)
    actual = found.recoded(model.classes.positions(found.levels.labels), model.classes).codes
    if (found.codes >= 0).any() and (actual < 0).all():
        raise DataError(
            f"The rows' classes ({show_all(found.levels.labels)}) are not the model's "
            f"({show_all(model.classes.labels)})."
        )
    cases = Cases(model.completed(rows.table), actual, rows.weights, len(actual))
    return cases.where(found.codes >= 0)
