"""Why a column is not in the data."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Sequence

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import near_match, plain_form

_SEPARATORS = ";\t|, "


def absent_column(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> DataError:
    """The error for a column that is not there, with the likeliest cause."""
    return DataError(f"The data has no column {show(name)}. {_cause(name, columns, first_rows)}")


def _cause(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> str:
    near = near_match(name, columns)
    if near is not None:
        return (
            f"It has {show(near)}, which differs by case, spaces or a byte-order mark: rename it."
        )
    wanted = plain_form(name)
    for number, row in enumerate([columns, *first_rows]):
        for cell in row:
            if number and plain_form(str(cell)) == wanted:
                return _title_above(number)
            if len(columns) <= 2 and (separator := _separator_around(wanted, str(cell))):
                below = f" {_title_above(number)}" if number else ""
                return (
                    f"One cell holds the whole header, {show(cell)}: read the file with "
                    f"sep={separator!r}.{below}"
                )
    close = difflib.get_close_matches(str(name), list(map(str, columns[:10_000])), n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Its columns are {show_all(columns) or 'none'}."


def _separator_around(wanted: str, cell: str) -> str | None:
    for separator in _SEPARATORS:
        if wanted in (plain_form(piece.strip('"')) for piece in cell.split(separator)):
            return separator
    return None


def _title_above(row: int) -> str:
    return (
        f"The name is in row {row} of the data, so a title line was read as the header: read the "
        "file with skiprows= or header=."
    )
