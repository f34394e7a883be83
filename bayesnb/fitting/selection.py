"""From the rows given to the rows that train: subset, weights, response and missing cells."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Mask
from bayesnb.core.errors import DataError, show
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.columns import Factor, column_kind, read_factor, read_numbers
from bayesnb.data.rows import read_mask, read_weights
from bayesnb.data.sources import Rows
from bayesnb.formula.evaluator import learners
from bayesnb.formula.expression import Column
from bayesnb.formula.parser import variable
from bayesnb.model.spec import Recipe


def in_subset(rows: Rows, recipe: Recipe) -> Rows:
    """The rows of the subset, with checked weights."""
    options = recipe.options
    if options.subset is not None:
        condition = variable(options.subset)
        if learners(condition.node):
            raise DataError("subset cannot use scale() or cut(x, n), which learn from the subset.")
        rows = rows.where(read_mask(recipe.design.evaluator(rows.table, True).column(condition)))
    weights = rows.weights
    if options.weights is not None:
        if weights is not None:
            raise DataError(
                "These rows already have weights or counts, so weights cannot be a column too."
            )
        weights = rows.table.column(options.weights)
    return (
        rows
        if weights is None
        else replace(rows, weights=read_weights(weights, rows.table.row_label))
    )


def weighing(rows: Rows) -> Rows:
    return rows if rows.weights is None else rows.where(rows.weights > 0)


def read_response(rows: Rows, recipe: Recipe) -> Factor:
    design, name = recipe.design, recipe.design.response_name
    values = rows.labels
    if design.response is not None:
        values = design.evaluator(rows.table, training=True).column(design.response)
    if column_kind(values, name) == "number" and values.dtype.kind not in "iu":
        numbers = read_numbers(values, name)
        measured = np.isinf(numbers) | (np.floor(numbers) < numbers)
        if measured.any():
            text = (
                quoted(name)
                if design.response is None or isinstance(design.response.node, Column)
                else name
            )
            raise DataError(
                f"The response {show(name)} has values such as {numbers[measured.argmax()]:g}, "
                f"which are not class labels. Write cut({text}, 3) to make classes of ranges, or "
                f"factor({text}) if each value is a class."
            )
    response = read_factor(values, name)
    limits.enforce(
        len(response.levels), limits.CLASSES, f"classes in {show(name)}", "Is it the right column?"
    )
    return response


def usable(rows: Rows, recipe: Recipe) -> Rows:
    """Of the subset's rows, those with a weight, a label and the cells that the model needs."""
    rows = weighing(rows)
    rows = replace(rows, labels=read_response(rows, recipe))
    if rows.labels.codes.min(initial=0) < 0:
        unlabelled = rows.labels.codes < 0
        _fail_on(unlabelled, rows, recipe, recipe.design.response_name)
        rows = replace(rows.where(~unlabelled), unlabelled=int(unlabelled.sum()))
    return _complete(rows, recipe, recipe.design.inputs())


def training_rows(rows: Rows, recipe: Recipe) -> Rows:
    """The rows that train, with the computed columns."""
    rows = usable(in_subset(rows, recipe), recipe)
    if not (recipe.design.computed and rows.table.n_rows):
        return rows
    rows = replace(rows, table=recipe.design.completed(rows.table, training=True))
    return _complete(rows, recipe, list(recipe.design.computed))


def needs_complete_rows(recipe: Recipe) -> bool:
    return recipe.options.na_action != "pass" or recipe.options.method != "naive_bayes"


def _complete(rows: Rows, recipe: Recipe, names: Any) -> Rows:
    if not needs_complete_rows(recipe):
        return rows
    incomplete = rows.table.incomplete(names)
    if recipe.options.na_action == "fail" and incomplete.any():
        first = rows.table.take(np.flatnonzero(incomplete)[:1])
        _fail_on(incomplete, rows, recipe, next(x for x in names if first.incomplete([x])[0]))
    return replace(rows.where(~incomplete), incomplete=rows.incomplete + int(incomplete.sum()))


def _fail_on(missing: Mask, rows: Rows, recipe: Recipe, name: object) -> None:
    if recipe.options.na_action == "fail":
        raise DataError(
            f"{show(name)} is missing in row {show(rows.table.row_label(int(missing.argmax())))}, "
            "and na_action is 'fail'. Use 'pass' to skip missing cells, or 'omit' to drop rows."
        )
