"""Columns given side by side, and the counts of their combinations."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import limits
from bayesnb.data.columns import Factor, as_array
from bayesnb.data.rows import aligned, index_of, is_reordering


def side_by_side(columns: Iterable[tuple[str, Any]]) -> tuple[list[Any], pd.Index]:
    """Named columns as arrays of one length, and the labels of their rows.

    Series must share an index. But 0, 1, 2, ... is only a numbering, as of the predictions for a
    matrix, so it pairs by position with any index that is not a reordering of it.
    """
    named = list(columns)
    indexes = [own for _, values in named if (own := index_of(values)) is not None]
    name, first = named[0]
    numbering = pd.RangeIndex(len(indexes[0] if indexes else as_array(first, name)))
    index = next((own for own in indexes if not own.equals(numbering)), numbering)
    by_position = not is_reordering(index, numbering)
    if indexes and not by_position:
        index = indexes[0]

    def paired(name: str, values: Any) -> Any:
        return aligned(
            values, index, name, not (by_position and numbering.equals(index_of(values)))
        )

    return [paired(*column) for column in named], index


def count_cells(factors: Sequence[Factor], weights: Any = None) -> np.ndarray[Any, Any]:
    """An array with an axis a factor, of integers if every total is whole.

    Rows with a missing label are left out.
    """
    shape = [len(factor.levels) for factor in factors]
    what = f"cells in a table of {' by '.join(f'{size:,}' for size in shape)} levels"
    remedy = "Count labels, not measurements or identifiers."
    limits.enforce(math.prod(shape), limits.TABLE_CELLS, what, remedy)
    cells, complete = np.zeros(len(factors[0]), np.intp), np.ones(len(factors[0]), bool)
    for factor in factors:
        cells = cells * len(factor.levels) + factor.codes
        complete &= factor.codes >= 0
    kept_weights = None if weights is None else weights[complete]
    counts = np.bincount(cells[complete], kept_weights, math.prod(shape)).reshape(shape)
    whole = (np.abs(counts) < 2**53).all() and not (counts % 1).any()
    return counts.astype(np.int64, copy=False) if whole else counts
