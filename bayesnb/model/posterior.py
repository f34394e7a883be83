"""From scores to posteriors and classes."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.model.evidence import each_block, refuse_far_row
from bayesnb.model.model import Model

# Scores this close to the best are tied with it, whatever rounding did; the first level wins.
_TIE = 1e-12
# Its exp is exactly 1, but skips a branch for 0 in C's exp that each row's best would mispredict.
_NEARLY_ZERO = 2.0**-54


def posteriors(model: Model, table: Table, notes: Notes, log: bool = False) -> Floats:
    """Classes by rows."""
    result = np.empty((len(model.classes), table.n_rows))

    def fill(rows: slice, scores: Floats) -> None:
        normalize(_below_best(model, table, rows, scores), result[:, rows], log)

    each_block(model, table, notes, fill)
    return result


def relative_scores(model: Model, table: Table, notes: Notes, prior: bool = True) -> Floats:
    """Scores, classes by rows, less the best of each row."""
    result = np.empty((len(model.classes), table.n_rows))

    def fill(rows: slice, scores: Floats) -> None:
        result[:, rows] = _below_best(model, table, rows, scores)

    each_block(model, table, notes, fill, prior)
    return result


def normalize(below_best: Floats, out: Floats, log: bool = False) -> None:
    """Write the posteriors of scores whose best is 0 in each column; the scores are used up."""
    if log:
        # Added to the best class's 1, the others' share of a sure row would be rounded away.
        is_best = below_best == 0
        others = np.where(is_best, 0, np.exp(below_best)).sum(axis=0) + (is_best.sum(axis=0) - 1)
        np.subtract(below_best, np.log1p(others), out=out)
    else:
        below_best += _NEARLY_ZERO
        np.exp(below_best, out=below_best)
        np.multiply(below_best, 1 / below_best.sum(axis=0), out=out)


def best_classes(model: Model, table: Table, notes: Notes) -> Ints:
    result = np.empty(table.n_rows, dtype=np.min_scalar_type(-len(model.classes) - 1))

    def fill(rows: slice, scores: Floats) -> None:
        result[rows] = first_best(_below_best(model, table, rows, scores))

    each_block(model, table, notes, fill)
    return result


def first_best(below_best: Floats) -> Ints:
    # The largest of descending ranks is argmax without its slow pass across the classes.
    ranks = np.arange(len(below_best), 0, -1, dtype=np.int16)[:, None]
    return len(below_best) - ((below_best >= -_TIE) * ranks).max(axis=0)


def _below_best(model: Model, table: Table, rows: slice, scores: Floats) -> Floats:
    best = scores.max(axis=0)
    finite = np.isfinite(best)
    if np.count_nonzero(finite) < len(finite):
        refuse_far_row(model, table, rows.start + int(finite.argmin()))
    scores -= best
    return scores


def as_frame(model: Model, values: Floats, index: pd.Index) -> pd.DataFrame:
    """Classes by rows, as a frame with a column for each class."""
    return pd.DataFrame(values.T, index=index.view(), columns=model.class_index(), copy=False)


def as_classes(model: Model, codes: Ints, index: pd.Index) -> pd.Series[Any]:
    values = pd.Categorical.from_codes(codes, dtype=model.class_dtype, validate=False)
    return pd.Series(values, index.view(), name=model.spec.formula.response_name, copy=False)
