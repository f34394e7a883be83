"""Named columns, whatever holds them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Ints, Mask
from bayesnb.core.errors import DataError, show
from bayesnb.data.checks.absent import absent_column
from bayesnb.data.columns import (
    Factor,
    Kind,
    all_plain_numbers,
    column_kind,
    missing_cells,
    read_numbers,
)
from bayesnb.data.factors import read_factors
from bayesnb.data.numbers import Numbers
from bayesnb.data.rows import aligned

_ROWS_SEARCHED_FOR_HEADER = 10


class Table(ABC):
    """A read-only view of the user's data, perhaps of some rows and with computed columns."""

    def __init__(self, names: Sequence[Hashable], index: pd.Index, has_labels: bool) -> None:
        """Without `has_labels`, the index is only our numbering of the rows."""
        self._has_labels = has_labels
        self.names, self._index, self.n_rows = names, index, len(index)
        self._in_order = list(range(len(names)))
        self._are_distinct = len(set(names)) == len(names)
        self._by_name: dict[Hashable, int] = {}
        self._selected: Ints | None = None
        self._computed: Mapping[Hashable, Any] = {}
        self._factors: dict[Hashable, Factor] = {}
        self._kinds: tuple[object, list[Any]] = None, []

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The data as it was given, with all its rows."""

    @abstractmethod
    def _column(self, position: int) -> Any:
        """Every row of one column, as a NumPy or pandas array."""

    def _columns(self, positions: list[int]) -> list[Any]:
        return list(map(self._column, positions))

    @abstractmethod
    def _dtype_kinds(self, positions: list[int]) -> list[Any]:
        """The kind of each of these columns, or None where its dtype does not tell."""

    @abstractmethod
    def _source(self, positions: list[int]) -> Any:
        """These columns as a list, or as one matrix of numbers in the form that `Numbers` takes."""

    @abstractmethod
    def cells_at(self, row: int, positions: Ints) -> Any:
        """These columns' cells in one row, as an array."""

    @property
    def index(self) -> pd.Index:
        return self._index if self._selected is None else self._index.take(self._selected)

    def row_label(self, row: int) -> Hashable:
        label: Hashable = self._index[self._given_row(row)]
        return label

    def _given_row(self, row: int) -> int:
        return row if self._selected is None else int(self._selected[row])

    def beside(self, values: Any, name: str) -> Any:
        """Of `values`, which has one for each row that the user gave, those of this view."""
        array = aligned(values, self._index, name, self._has_labels)
        return array if self._selected is None else array.take(self._selected)

    def _copy(self) -> Table:
        """Without what was found out about these very rows and columns."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _factors={}, _kinds=(None, []))
        return other

    def take(self, rows: Ints) -> Table:
        taken = self._copy()
        taken._selected = rows if self._selected is None else self._selected.take(rows)
        taken._computed = {name: values.take(rows) for name, values in self._computed.items()}
        taken.n_rows = len(rows)
        return taken

    def with_columns(self, computed: Mapping[Hashable, Any]) -> Table:
        extended = self._copy()
        extended._computed = {**self._computed, **computed}
        return extended

    @property
    def _positions(self) -> dict[Hashable, int]:
        self._by_name = self._by_name or dict(zip(self.names, self._in_order, strict=True))
        return self._by_name

    def positions(self, names: Sequence[Hashable]) -> list[int]:
        """Where these columns are; an error if one is absent or is there twice."""
        if self._are_distinct and names == self.names:
            return self._in_order
        try:
            found = list(map(self._positions.__getitem__, names))
        except KeyError:
            found = self._positions_by_text(names)
        if not self._are_distinct:
            copies = Counter(self.names)
            for position in found:
                if copies[name := self.names[position]] > 1:
                    raise DataError(
                        f"The data has {copies[name]} columns named {show(name)}. "
                        "Rename or drop the duplicates."
                    )
        return found

    def _positions_by_text(self, names: Sequence[Hashable]) -> list[int]:
        """A formula can only spell the column named 0 as `0`."""
        by_text = {str(name): position for name, position in self._positions.items()}
        found = [self._positions.get(name, by_text.get(str(name), -1)) for name in names]
        if -1 in found:
            raise absent_column(names[found.index(-1)], self.names, self._first_rows())
        return found

    def _first_rows(self) -> list[list[object]]:
        count = min(_ROWS_SEARCHED_FOR_HEADER, len(self._index))
        columns = [self._column(j)[:count] for j in range(min(len(self.names), 200))]
        # Under a title line, pandas takes the columns that have no name for the index.
        labels = [x if isinstance(x, tuple) else (x,) for x in self._index[:count]]
        labels = [()] * count if self._index.dtype.kind in "iu" else labels
        return [[*labels[i], *(column[i] for column in columns)] for i in range(count)]

    def column(self, name: Hashable) -> Any:
        if name in self._computed:
            return self._computed[name]
        values = self._column(self.positions([name])[0])
        return values if self._selected is None else values.take(self._selected)

    def each_column(self, names: Sequence[Hashable]) -> list[Any]:
        if self._selected is None and self._is_stored(names):
            return self._columns(self.positions(names))
        return list(map(self.column, names))

    def _is_stored(self, names: Sequence[Hashable]) -> bool:
        return not self._computed or self._computed.keys().isdisjoint(names)

    def kinds(self, names: Sequence[Hashable]) -> list[Kind]:
        """A fit asks for those of its predictors several times, so the last answer is kept."""
        asked, told = self._kinds
        if type(names) is tuple and names == asked:
            return told
        if self._is_stored(names):
            told = self._dtype_kinds(self.positions(names))
        else:
            stored = [name for name in names if name not in self._computed]
            by_name = dict(zip(stored, self._dtype_kinds(self.positions(stored)), strict=True))
            told = list(map(by_name.get, names))
        if not all(told):
            pairs = zip(told, names, strict=True)
            told = [x or column_kind(self.column(name), name) for x, name in pairs]
        self._kinds = names, told
        return told

    def kinds_by_name(self, names: Sequence[Hashable]) -> dict[Hashable, Kind]:
        kinds = self.kinds(names)
        if kinds and kinds.count(kinds[0]) == len(kinds):
            return dict.fromkeys(names, kinds[0])
        return dict(zip(names, kinds, strict=True))

    def numbers(self, names: Sequence[Hashable]) -> Numbers:
        source = self._source(self.positions(names)) if self._is_stored(names) else None
        selected = self._selected
        if source is None or (isinstance(source, list) and not all_plain_numbers(source)):
            # Only the rows in use are converted; the others may hold anything.
            source, selected = [read_numbers(self.column(name), name) for name in names], None
        elif selected is not None and hasattr(source, "indptr"):
            source, selected = source[selected], None
        return Numbers(names, source, self.n_rows, self.row_label, selected)

    def factors(self, names: Sequence[Hashable]) -> list[Factor]:
        """Each is coded once, however many terms use it."""
        known = self._factors
        if new := [name for name in names if name not in known]:
            known.update(zip(new, read_factors(self.each_column(new), new), strict=True))
        return list(map(known.__getitem__, names))

    def incomplete(self, names: Sequence[Hashable]) -> Mask:
        """The rows with a missing cell in any of these columns."""
        rows = np.zeros(self.n_rows, dtype=bool)
        source = self._source(self.positions(names)) if self._is_stored(names) else None
        if hasattr(source, "indptr"):
            stored = self.numbers(names).source
            gaps = np.flatnonzero(np.isnan(stored.data))
            rows[np.searchsorted(stored.indptr, gaps, "right") - 1] = True
            return rows
        for values in self.each_column(names):
            rows |= missing_cells(values)
        return rows
