"""A header that is repeated among the rows, as when files are joined end to end."""

from __future__ import annotations

from typing import Any

import numpy as np

from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import plain_form
from bayesnb.data.checks.absent import is_nameless
from bayesnb.data.columns import Factor, dtype_kind, read_factor
from bayesnb.data.table import Table


def refuse_repeated_header(table: Table) -> None:
    """The proof is a row that holds every name, one of which no other row holds."""
    names = [name for name in table.names if not is_nameless(name)]
    rows, fewest = np.ones(table.n_rows, bool), table.n_rows
    for name in names:
        if table.names.count(name) > 1 or _holds_numbers(table.column(name)):
            return
        try:
            factor = read_factor(table.column(name), name)
        except DataError:
            return
        # A later file's first name may still have its byte-order mark.
        is_name = [plain_form(label) == plain_form(name) for label in factor.levels.labels]
        own = np.array([*is_name, False])[factor.codes]
        rows, fewest = rows & own, min(fewest, int(own.sum()))
        if not rows.any():
            return
    # Two columns such as case and smoker can hold their names as ordinary labels.
    if names[1:] and rows.sum() == fewest and (names[2:] or 10 * fewest < table.n_rows):
        raise DataError(
            f"Row {show(table.row_label(int(rows.argmax())))} holds every column's name, so the "
            "header is repeated among the rows. Drop such rows, and read the file again."
        )


def _holds_numbers(values: Any) -> bool:
    return not isinstance(values, Factor) and dtype_kind(values.dtype) == "number"
