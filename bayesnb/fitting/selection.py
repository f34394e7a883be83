"""From the rows given to the rows that train: subset, weights, response and missing cells."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Mask
from bayesnb.core.errors import DataError, show
from bayesnb.data.checks.headers import refuse_repeated_header
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.columns import Factor, column_kind, read_factor, read_numbers
from bayesnb.data.rows import read_mask, read_weights
from bayesnb.data.sources import Rows
from bayesnb.formula.expression import Column
from bayesnb.formula.parser import variable
from bayesnb.formula.transforms import learners
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary


def in_subset(rows: Rows, spec: Spec) -> Rows:
    """The rows of the subset, with checked weights."""
    options = spec.options
    if options.subset is not None:
        condition = variable(options.subset)
        if learning := learners(condition.node, spec.formula.functions):
            raise DataError(
                f"subset cannot use {learning[0].function}() here, as it would learn from the "
                "subset. List its breaks or levels, or compute a column first."
            )
        rows = rows.where(read_mask(spec.formula.evaluator(rows.table, True).column(condition)))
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


def read_response(rows: Rows, spec: Spec) -> Factor:
    formula, name = spec.formula, spec.formula.response_name
    values = rows.labels
    if formula.response is not None:
        values = formula.evaluator(rows.table, training=True).column(formula.response)
    if column_kind(values, name) == "number" and values.dtype.kind not in "iu":
        numbers = read_numbers(values, name)
        measured = np.isinf(numbers) | (np.floor(numbers) < numbers)
        if measured.any():
            raise DataError(
                f"The response {show(name)} has values such as {numbers[measured.argmax()]:g}, "
                f"which are not class labels. {_making_classes(spec)} if each value is a class."
            )
    response = read_factor(values, name)
    limits.enforce(
        len(response.levels), limits.CLASSES, f"classes in {show(name)}", "Is it the right column?"
    )
    return response


def _making_classes(spec: Spec) -> str:
    response = spec.formula.response
    if response is None:
        return "Pass pd.cut(y, 3) to make classes of ranges, or pd.Categorical(y)"
    text = quoted(response.name) if isinstance(response.node, Column) else response.name
    return f"Write cut({text}, 3) to make classes of ranges, or factor({text})"


def usable(rows: Rows, spec: Spec) -> Rows:
    """Of the subset's rows, those with a weight, a label and the cells that the model needs."""
    rows = weighing(rows)
    rows = replace(rows, labels=read_response(rows, spec))
    if rows.labels.codes.min(initial=0) < 0:
        unlabelled = rows.labels.codes < 0
        _fail_on(unlabelled, rows, spec, spec.formula.response_name)
        rows = replace(rows.where(~unlabelled), unlabelled=int(unlabelled.sum()))
    return _complete(rows, spec, spec.formula.inputs())


def training_rows(rows: Rows, spec: Spec) -> Rows:
    """The rows that train, with the computed columns."""
    rows = usable(in_subset(rows, spec), spec)
    if not (spec.formula.computed and rows.table.n_rows):
        return rows
    rows = replace(rows, table=spec.formula.completed(rows.table, training=True))
    return _complete(rows, spec, list(spec.formula.computed))


def summarize_rows(spec: Spec, rows: Rows, earlier_pass: bool = False) -> TrainingSummary:
    rows = training_rows(rows, spec)
    summary = TrainingSummary.of(spec, rows, earlier_pass)
    # The rows are searched only if some factor has met its own name.
    met = (name in levels.labels for name, levels, _ in summary.factors())
    if any(met) or spec.formula.response_name in summary.classes.labels:
        refuse_repeated_header(rows.table)
    return summary


def _complete(rows: Rows, spec: Spec, names: Any) -> Rows:
    if not spec.needs_complete_rows:
        return rows
    incomplete = rows.table.incomplete(names)
    if spec.options.na_action == "fail" and incomplete.any():
        first = rows.table.take(np.flatnonzero(incomplete)[:1])
        _fail_on(incomplete, rows, spec, next(x for x in names if first.incomplete([x])[0]))
    count = int(np.count_nonzero(incomplete))
    return replace(rows.where(~incomplete), incomplete=rows.incomplete + count) if count else rows


def _fail_on(missing: Mask, rows: Rows, spec: Spec, name: object) -> None:
    if spec.options.na_action == "fail":
        raise DataError(
            f"{show(name)} is missing in row {show(rows.table.row_label(int(missing.argmax())))}, "
            "and na_action is 'fail'. Use 'pass' to skip missing cells, or 'omit' to drop rows."
        )
