"""A response that was left among the predictors in `x`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show
from bayesnb.data.columns import read_factor
from bayesnb.data.table import Table

# In so few rows a column may equal the labels by chance, or as an example.
_FEW_ROWS = 20
_ROWS_PROBED = 16
_LABELS = (float, int, str, bytes, np.generic)


def refuse_response_in_x(table: Table, names: Sequence[Hashable], y: Any, y_name: Hashable) -> None:
    """`y`, an array, must not equal one of these columns, or be made from one of its own name."""
    if isinstance(y_name, str) and y_name in names and _is_made_from(table.column(y_name), y):
        raise DataError(f"x holds the response, {show(y_name)}. Drop that column from x.")
    for name in _lookalikes(table, names, y) if table.n_rows > _FEW_ROWS else ():
        if _are_equal(table.column(name), y):
            raise DataError(
                f"x holds the response: its column {show(name)} equals y in every row. Drop that "
                "column from x."
            )


def _lookalikes(table: Table, names: Sequence[Hashable], y: Any) -> list[Hashable]:
    """The columns that equal `y` in some rows; the first row clears most."""
    is_all = len(names) == len(table.names)
    positions = np.arange(len(names)) if is_all else np.array(table.positions(names), np.intp)
    for row in range(0, len(y), len(y) // _ROWS_PROBED | 1):
        if pd.notna(label := y[row]) is True:
            positions = positions[_equal(table.cells_at(row, positions), label)]
        if not len(positions):
            return []
    # Those rows may all be of class 0, where most columns of counts are 0 too.
    labels = read_factor(y, "y").pruned()
    if len(labels.levels) < 2:
        return []
    for code in (0, 1):
        for row in np.flatnonzero(labels.codes == code)[:_ROWS_PROBED].tolist():
            positions = positions[_equal(table.cells_at(row, positions), y[row])]
    return [table.names[j] for j in positions.tolist()]


def _equal(cells: Any, label: object) -> Any:
    if cells.dtype.kind in "fiub":
        is_number = isinstance(label, int | float | np.number | np.bool_)
        return cells == label if is_number else np.zeros(len(cells), bool)
    return np.array([isinstance(x, _LABELS) and x == label for x in cells.tolist()], bool)


def _are_equal(column: Any, y: Any) -> bool:
    own, labels = read_factor(column, "x"), read_factor(y, "y")
    codes = own.recoded(labels.levels.positions(own.levels.labels), labels.levels).codes
    known = labels.codes >= 0
    return np.array_equal(codes[known], labels.codes[known])


def _is_made_from(column: Any, y: Any) -> bool:
    """Whether each value has one class, as after recoding or cutting. Lone values prove nothing."""
    own, labels = read_factor(column, "x").pruned(), read_factor(y, "y").pruned()
    class_of = np.empty(len(own.levels) + 1, labels.codes.dtype)
    class_of[own.codes] = labels.codes
    is_telling = len(own.levels) <= max(len(labels.levels), len(own) // 2)
    return is_telling and np.array_equal(class_of[own.codes], labels.codes)
