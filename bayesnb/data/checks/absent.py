"""Why a column is not in the data. A cause is given only where the data shows it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Hashable, Sequence

from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import Levels, plain_form

_SEPARATORS = ";\t|, "
# What pandas and Polars call a column whose cell in the header is empty.
_NO_NAME = re.compile(r"Unnamed: \d+|_duplicated_\d+|")


def is_nameless(column: Hashable) -> bool:
    return bool(_NO_NAME.fullmatch(str(column)))


def absent_column(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> DataError:
    """`first_rows` has, before each row's cells, any of its labels that are not row numbers."""
    return DataError(f"The data has no column {show(name)}. {_cause(name, columns, first_rows)}")


def _cause(
    name: Hashable, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> str:
    near = Levels(tuple(columns), "declared").near_match(name)
    if near == f" {name}" and all(str(x).startswith(" ") for x in columns[1:]):
        return "A space follows each separator: read the file with skipinitialspace=True."
    if near is not None:
        return (
            f"It has {show(near)}, which differs by case, spaces or a byte-order mark: rename it."
        )
    if not isinstance(name, str):
        if columns and all(isinstance(x, str) for x in columns):
            return (
                "The model knows its columns by number, and these have names: pass them in the "
                "order of the fit, with .to_numpy()."
            )
    elif cause := _misplaced_header(plain_form(name), columns, first_rows):
        return cause
    elif columns and list(columns) == list(range(len(columns))):
        return (
            "Its columns have no names: give them theirs, with pd.DataFrame(rows, columns=names) "
            "or, for one row, a dict."
        )
    close = difflib.get_close_matches(str(name), list(map(str, columns[:10_000])), n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Its columns are {show_all(columns) or 'none'}."


def _misplaced_header(
    wanted: str, columns: Sequence[Hashable], first_rows: Sequence[Sequence[object]]
) -> str | None:
    for number, row in enumerate([columns, *first_rows] if len(columns) <= 2 else ()):
        for cell in row:
            if separator := _separator_around(wanted, str(cell), strict=number > 0):
                below = f" and header={number}, as a title line is above it" if number else ""
                return (
                    f"One cell holds the whole header, {show(cell)}: read the file with "
                    f"sep={separator!r}{below}."
                )
    is_numbered = not any(isinstance(x, str) for x in columns)
    unnamed = sum(map(is_nameless, columns))
    for number, row in enumerate(first_rows):
        names = {plain_form(x) for x in row if isinstance(x, str)}
        # A saved index has no name.
        if wanted not in names or len(names) < max(2, len(row) - 1):
            continue
        if is_numbered:
            return f"Its row {number} holds the names: read the file with header={number}."
        if 2 * unnamed >= len(columns) or len(row) >= 2 * len(columns):
            return (
                f"Its row {number} holds the names, so a title line was read as the header: read "
                f"the file with header={number + 1}."
            )
    return None


def _separator_around(wanted: str, cell: str, strict: bool) -> str | None:
    """In a row, spaces and commas are likelier to be a sentence's."""
    for separator in _SEPARATORS:
        pieces = [plain_form(piece.strip('"')) for piece in cell.split(separator)]
        is_prose = separator == " " and (strict or len(pieces) < 3)
        if pieces[1:] and wanted in pieces and not is_prose and not (strict and ", " in cell):
            return separator
    return None
