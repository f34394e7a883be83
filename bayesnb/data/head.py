"""The first rows of some data, from which the columns to use are decided before the fit."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from bayesnb.data.table import Table

# Most questions are settled on the first; a column is only left out on the second.
HEAD_ROWS = 5000
LONG_HEAD_ROWS = 100_000


class TooFewRows(Exception):
    """Tells a source to ask again, with a long head."""


class Head(list[Table]):
    """The first pieces. They are read by row counts, so that where they are cut changes nothing."""

    def __init__(self, tables: Iterable[Table], is_all: bool) -> None:
        super().__init__(tables)
        self._is_all = is_all

    def first(self, rows: int) -> list[tuple[Table, int]]:
        """The pieces that hold the first `rows`, each with how many were still wanted of it."""
        found = []
        for table in self:
            if rows > 0:
                found.append((table, rows))
            rows -= table.n_rows
        if rows > 0 and not self._is_all:
            raise TooFewRows
        return found

    def pieces(self, name: Hashable, rows: int) -> list[Any]:
        """The first `rows` cells of a column. A piece that lacks it is refused later, by name."""
        return [
            table.column(name)[:wanted]
            for table, wanted in self.first(rows)
            if table is self[0] or name in table.names
        ]

    def column(self, name: Hashable, rows: int) -> Any:
        pieces = self.pieces(name, rows)
        return np.concatenate([np.asarray(x, object) for x in pieces]) if pieces[1:] else pieces[0]
