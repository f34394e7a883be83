"""Columns that name rows instead of describing them, which `.` leaves out."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, show
from bayesnb.data.checks.misreads import refuse_numbers_as_text
from bayesnb.data.columns import column_kind, read_factor, read_numbers
from bayesnb.data.table import Table

_FEWEST_ROWS = 20
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|")
# What R, readr and pandas call row numbers that were saved or reset.
_ROW_NUMBER_NAMES = frozenset(["X", "...1", "rownames", "row.names", "index", "id", "Id", "ID"])


def find_identifiers(tables: Sequence[Table], names: Sequence[Hashable]) -> list[Hashable]:
    """Those of `names` that identify the rows of `tables`, the pieces of one data set."""
    # A piece that lacks a column, or changes its kind, is refused by name once it is fitted.
    tables = [tables[0], *(x for x in tables[1:] if set(x.names) >= set(tables[0].names))]
    text: set[Hashable] = set()
    for kinds in (table.kinds(names) for table in tables):
        if "factor" in kinds:
            text.update(name for name, kind in zip(names, kinds, strict=True) if kind == "factor")
    if not text and not any(issubclass(kind, str) for kind in set(map(type, names))):
        return []
    suspects = [x for x in names if x in text or (isinstance(x, str) and _is_suspect(x))]
    return [name for name in suspects if _identifies(tables, name, name in text)]


def _is_suspect(name: str) -> bool:
    return (
        not name or name in _ROW_NUMBER_NAMES or name.startswith("Unnamed: ") or name[-2:] == ".1"
    )


def _identifies(tables: Sequence[Table], name: Hashable, is_text: bool) -> bool:
    if isinstance(name, str) and _SAVED_INDEX.fullmatch(name):
        return True
    pieces = [table.column(name) for table in tables]
    if str(name).endswith(".1") and str(name)[:-2] in tables[0].names:
        _refuse_copy(tables[0], str(name)[:-2], name)
    if str(name).startswith("Unnamed: ") and all(pd.isna(piece).all() for piece in pieces):
        return True
    if isinstance(pieces[0], pd.Categorical):
        return False
    if is_text:
        _refuse_unsplit(tables[0], name, pieces[0])
        filled = (x for x in pieces if not pd.isna(x[:_FEWEST_ROWS]).all())
        return all(column_kind(x, name) == "factor" for x in filled) and _all_differ(pieces, name)
    if name not in _ROW_NUMBER_NAMES:
        return False
    numbers = np.concatenate([read_numbers(piece, name) for piece in pieces])
    numbers = np.sort(numbers[~np.isnan(numbers)])
    return (
        len(numbers) >= _FEWEST_ROWS
        and bool(((numbers % 1 == 0)[1:] & (np.diff(numbers) > 0)).all())
        and (name != "X" or numbers[-1] - numbers[0] == len(numbers) - 1)
    )


def _all_differ(pieces: list[Any], name: Hashable) -> bool:
    first = [x for x in pieces[0][: 2 * _FEWEST_ROWS].tolist() if isinstance(x, str)]
    if len(set(first)) < len(first):
        return False
    whole = (
        pieces[0] if len(pieces) == 1 else np.concatenate([np.asarray(x, object) for x in pieces])
    )
    factor = read_factor(whole, name)
    rows = np.count_nonzero(factor.codes >= 0)
    if factor.levels.origin != "text" or not _FEWEST_ROWS <= rows == len(factor.levels):
        return False
    refuse_numbers_as_text(name, factor.levels, np.ones(rows))
    return True


def _refuse_copy(table: Table, original: str, copy: Hashable) -> None:
    """pandas reads a repeated name as name.1."""
    if table.n_rows and pd.Series(table.column(original)).equals(pd.Series(table.column(copy))):
        raise DataError(
            f"Column {show(copy)} is a duplicate of {show(original)} and would count twice. "
            "Drop it, or subtract it in the formula."
        )


def _refuse_unsplit(table: Table, name: Hashable, values: Any) -> None:
    for separator in ";\t|," if len(table.names) == 1 and len(values) else "":
        if 0 < str(name).count(separator) == str(values[0]).count(separator):
            raise DataError(
                f"One column holds the whole header, {show(name)}: read the file with "
                f"sep={separator!r}."
            )
