"""Rows that a term learns the same without, so that leave-one-out learns once for them all."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from bayesnb.core.arrays import Ints, run_starts
from bayesnb.data.columns import read_numbers
from bayesnb.data.sources import Rows
from bayesnb.formula.transforms import TRANSFORMS
from bayesnb.model.model import Model
from bayesnb.model.spec import Spec
from bayesnb.summaries.groups import Groups

# A set of rows takes about as long as refitting a term for this many.
_ROWS_A_SET = 20


def alike_rows(spec: Spec, whole: Model, name: Hashable, rows: Rows) -> list[Ints] | None:
    """Their sets, for a variable of `whole`, the fit of `spec`; None unless those are few."""
    formula, table = whole.spec.formula, rows.table
    family, lessons = spec.family_of(name, whole.summary.kinds[name]), formula.lessons_of(name)
    if whole.term_of[name].family.spans_columns or len(lessons) + family.needs_earlier_pass != 1:
        return None
    weights = Groups(rows.labels.codes, rows.weights, 0).row_weights()
    trains = (rows.labels.codes >= 0) & (weights > 0)
    if not lessons:
        x = read_numbers(formula.only([name]).completed(table).column(name), name)
        keys = family.alike_without(np.where(trains, x, np.nan), weights)
    elif (transform := TRANSFORMS[lessons[0].function]).takes_numbers and lessons[0].arguments:
        x = read_numbers(formula.evaluator(table).values(lessons[0].arguments[0], str(name)), name)
        keys = transform.alike_without(np.where(trains, x, np.nan))
    else:
        return None
    if keys is None:
        return None
    order = keys.argsort(kind="stable")
    sets: list[Ints] = list(np.split(order, run_starts(keys[order])[1:]))
    return sets if len(sets) * _ROWS_A_SET <= table.n_rows else None
