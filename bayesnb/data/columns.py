"""One column, read as numbers or as a factor."""

from __future__ import annotations

import weakref
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import compress
from types import NoneType
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from bayesnb.core import parallel
from bayesnb.core.arrays import Ints, Mask
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels, Origin, in_order
from bayesnb.data.arrow import (
    arrow_codes,
    arrow_column,
    is_arrow,
    is_arrow_dictionary,
    is_arrow_text,
    is_polars,
    labels_of,
)
from bayesnb.data.checks.misreads import text_among_numbers
from bayesnb.data.documents import Documents

# A flag is a boolean: a factor by default, but also fit for presence and absence.
Kind = Literal["number", "factor", "flag", "words"]

FLAG_LEVELS = Levels((False, True), "declared")
_LISTED: dict[tuple[int, bool], Levels] = {}
_SMALL_NUMBERS = 1 << 10
_PROBED = 2000
_NO_COLUMN = (str, Mapping, Set)
_KIND_OF_DTYPE: dict[str, Kind] = {
    **dict.fromkeys("fiu", "number"),
    **dict.fromkeys("UST", "factor"),
    "b": "flag",
}
_KIND_OF_OBJECTS: dict[str, Kind] = {
    **dict.fromkeys(["floating", "integer", "mixed-integer-float", "decimal", "empty"], "number"),
    **dict.fromkeys(["string", "bytes", "mixed", "mixed-integer", "unknown-array"], "factor"),
    "boolean": "flag",
}


@dataclass(frozen=True)
class Factor:
    """Each row's position in `levels`; -1 is missing."""

    codes: Ints
    levels: Levels

    def __len__(self) -> int:
        return len(self.codes)

    def occurring(self) -> Mask:
        seen = np.zeros(len(self.levels) + 1, dtype=bool)
        seen[self.codes] = True
        return seen[:-1]

    def recoded(self, positions: Ints, levels: Levels) -> Factor:
        """The same rows, with level i now at `positions[i]` of `levels`."""
        lookup: Ints = np.empty(len(positions) + 1, np.min_scalar_type(-len(levels) - 1))
        lookup[:-1], lookup[-1] = positions, -1
        codes = np.empty(len(self), lookup.dtype)
        for rows in parallel.slices(len(self), parallel.BLOCK_CELLS):
            codes[rows] = lookup.take(self.codes[rows])
        return Factor(codes, levels)

    def pruned(self) -> Factor:
        """Without the levels that no row has."""
        kept, own = self.occurring(), self.levels
        labels = tuple(compress(own.labels, kept.tolist()))
        if len(labels) == len(kept):
            return self
        among = own.among or own.labels * (own.origin == "declared")
        levels = Levels(labels, own.origin, own.parts, own.ordered, among)
        return self.recoded(kept.cumsum() - 1, levels)

    def take(self, rows: Ints) -> Factor:
        """Some rows, with the levels that they would have had on their own."""
        taken = Factor(self.codes.take(rows), self.levels)
        return taken if self.levels.origin == "declared" else taken.pruned()


def dtype_kind(dtype: Any) -> Kind | None:
    """The kind of a column, where its dtype alone tells."""
    kind = _KIND_OF_DTYPE.get(dtype.kind)
    return kind or ("factor" if isinstance(dtype, (pd.CategoricalDtype, pd.StringDtype)) else None)


def column_kind(values: Any, name: Hashable) -> Kind:
    if isinstance(values, Factor):
        return "flag" if values.levels is FLAG_LEVELS else "factor"
    if isinstance(values, Documents):
        return "words"
    kind = dtype_kind(values.dtype)
    if kind or is_arrow_dictionary(values):
        return kind or "factor"
    found = str(values.dtype)
    if values.dtype.kind in "OV":
        if len(values) and isinstance(values[0], str):
            return "factor"
        objects = np.asarray(values, dtype=object)
        if repeated := _repeated_objects(objects):
            objects = repeated[1]
        found = infer_dtype(objects[~pd.isna(objects)])
    if found not in _KIND_OF_OBJECTS:
        raise DataError(
            f"Column {show(name)} holds {found} values, which are neither numbers nor labels. "
            "Leave it out, or turn dates and durations into a number (days since a start) or a "
            "factor (the weekday)."
        )
    return _KIND_OF_OBJECTS[found]


def missing_cells(values: Any) -> Mask:
    if type(values) is np.ndarray and values.dtype.kind in "fiub":
        return np.not_equal(values, values)
    if isinstance(values, Documents):
        return values.missing
    return values.codes < 0 if isinstance(values, Factor) else np.atleast_1d(pd.isna(values))


def is_declared(values: Any) -> bool:
    """Whether the user made this column a factor, in any library."""
    return isinstance(values, pd.Categorical) or is_arrow_dictionary(values)


def all_plain_numbers(columns: Iterable[Any]) -> bool:
    """Whether NumPy can take these columns for numbers just as they are."""
    return all(type(x) is np.ndarray and x.dtype.kind in "fiub" for x in columns)


def read_numbers(values: Any, name: Hashable) -> np.ndarray[Any, Any]:
    """The column in a NumPy number type, uncopied where possible, with NaN for missing."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return values
    if column_kind(values, name) != "factor" and not isinstance(values, Factor | Documents):
        is_nullable = isinstance(values, pd.arrays.IntegerArray | pd.arrays.BooleanArray)
        cells = values if is_nullable else pd.Series(values, copy=False)
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    factor = read_factor(values, name).pruned()
    labels = factor.levels.labels
    if not all(isinstance(label, int | float) for label in labels):
        raise DataError(f"Column {show(name)} must hold numbers, but {text_among_numbers(labels)}")
    return np.array([*labels, np.nan], dtype=np.float64)[factor.codes]


def read_factor(values: Any, name: Hashable) -> Factor:
    """Any column or sequence as a factor."""
    if isinstance(values, Factor):
        return values
    if isinstance(values, Documents):
        raise DataError(
            f"{show(name)} is many counts, where one number or label a row is needed. It can only "
            "be a term of its own in naive_bayes or auto_bayes."
        )
    if not isinstance(values, pd.Categorical):
        values = as_array(values, name)
    if isinstance(values, pd.Categorical):
        return Factor(values.codes, _declared_levels(values.categories, bool(values.ordered)))
    if isinstance(values, np.ndarray) and values.dtype.kind == "b":
        return Factor(values.astype(np.int8), FLAG_LEVELS)
    try:
        codes, labels = factorize([values])
    except TypeError as error:
        raise DataError(f"Column {show(name)} holds cells that are not labels: {error}.") from None
    levels, labels = _levels_of(labels)
    factor = Factor(codes, levels).recoded(levels.exact_positions(labels), levels)
    if is_arrow_dictionary(values) and levels is not FLAG_LEVELS:
        # Its maker meant labels, but listed them as they came, perhaps with other columns' too.
        return Factor(factor.codes, replace(levels, origin="coded")).pruned()
    return factor


def _declared_levels(categories: pd.Index, ordered: bool) -> Levels:
    """Arrow's text cannot change, so it is listed once for all the frames that share it."""
    cells: Any = categories.array
    if not is_arrow_text(cells):
        return Levels(labels_of(categories), "declared", ordered=ordered)
    text = cells.__arrow_array__()
    if (levels := _LISTED.get(key := (id(text), ordered))) is None:
        levels = _LISTED[key] = Levels(labels_of(categories), "declared", ordered=ordered)
        weakref.finalize(text, _LISTED.pop, key, None)
    return levels


def as_array(values: Any, name: Hashable) -> Any:
    """A one-dimensional NumPy or pandas array of `values`."""
    if getattr(values, "shape", ())[1:] == (1,):
        values = _only_column(values)
    if isinstance(values, pd.Series):
        return plain(unwrapped(values))
    if isinstance(values, np.ndarray | pd.api.extensions.ExtensionArray) and values.ndim == 1:
        return plain(values)
    if is_arrow(values) and not hasattr(values, "columns"):
        return arrow_column(values)
    if not hasattr(values, "__len__") or isinstance(values, _NO_COLUMN) or np.ndim(values[:1]) != 1:
        raise DataError(f"{name} must be one column of values, not {type(values).__name__}.")
    return plain(unwrapped(pd.Series(values)))


def name_of(values: Any) -> Hashable | None:
    """The name of a Series of any library, or of a frame's only column."""
    name: Hashable = getattr(values, "name", None)
    if isinstance(values, pd.DataFrame):
        name = values.columns[0]
    elif is_arrow(values) and hasattr(values, "columns"):
        name = (values.columns if is_polars(values) else values.column_names)[0]
    return None if isinstance(name, str) and not name else name


def _only_column(frame: Any) -> Any:
    if isinstance(frame, pd.DataFrame):
        return frame.iloc[:, 0]
    if is_arrow(frame):
        return frame.to_series() if is_polars(frame) else frame.column(0)
    return frame[:, 0].ravel() if isinstance(frame, np.ndarray) else frame


def unwrapped(series: pd.Series[Any]) -> Any:
    return np.asarray(series) if isinstance(series.dtype, np.dtype) else series.array


def plain(values: Any) -> Any:
    """An array in its simplest form, where `pd.isna` finds each missing cell, null or NaN."""
    holder = type(values)
    if holder is pd.arrays.ArrowExtensionArray:
        return arrow_column(values.__arrow_array__())
    if holder is pd.arrays.FloatingArray:
        return values.to_numpy(values.dtype.numpy_dtype, na_value=np.nan)
    if holder in (np.ma.MaskedArray, pd.arrays.NumpyExtensionArray):
        return unwrapped(pd.Series(values))
    return values


def factorize(columns: Sequence[Any]) -> tuple[Ints, list[Any]]:
    """Codes and labels, in no order, of one column or of several of text, end to end.

    A missing cell has the code -1, or the label None.
    """
    if all(map(is_arrow_text, columns)) or is_arrow_dictionary(columns[0]):
        return arrow_codes(columns)
    cells = np.concatenate(columns, dtype=object) if columns[1:] else columns[0]
    codes, distinct = _factorize(cells)
    labels = distinct.tolist()
    if not set(map(type, labels)) <= {str, int, float}:
        labels = [x.item() if isinstance(x, np.generic) else x for x in labels]
    return codes, labels


def _factorize(values: Any) -> tuple[Ints, Any]:
    values = np.asarray(values) if isinstance(values, pd.arrays.StringArray) else values
    if repeated := _repeated_objects(values):
        codes, labels = pd.factorize(repeated[1])
        return codes.take(repeated[0]), labels
    is_whole = isinstance(values, np.ndarray) and values.dtype.kind == "i" and len(values)
    if is_whole and values.min() >= 0 and values.max() < _SMALL_NUMBERS:
        # They are their own codes, but for those that do not occur.
        occurs = np.bincount(values) > 0
        return (occurs.cumsum() - 1).take(values), occurs.nonzero()[0]
    return pd.factorize(values)


def _repeated_objects(values: Any) -> tuple[Ints, Any] | None:
    """Codes and objects, if many cells are the very same objects: addresses hash far faster."""
    if not (isinstance(values, np.ndarray) and values.dtype == object and len(values) > _PROBED):
        return None
    values = np.ascontiguousarray(values)
    addresses = np.frombuffer(values, dtype=np.intp)
    if 2 * len(pd.unique(addresses[:_PROBED])) >= _PROBED:
        return None
    codes, distinct = pd.factorize(addresses)
    one_row_each = np.empty(len(distinct), dtype=np.intp)
    one_row_each[codes] = np.arange(len(codes))
    return codes, values[one_row_each]


def _levels_of(labels: list[Any]) -> tuple[Levels, list[Any]]:
    """The levels of distinct `labels`, and each label as those levels spell it. None is a gap."""
    kinds = set(map(type, labels)) - {NoneType}
    if kinds == {bool}:
        return FLAG_LEVELS, labels
    if len(kinds) > 1:
        # A large file, read in pieces, can give 4 in some rows of a column and "4" in others.
        text = Levels(tuple(label for label in labels if isinstance(label, str)), "text")
        labels = [text.labels[at] if (at := text.find(x)) >= 0 else x for x in labels]
    origin: Origin = "text" if any(issubclass(kind, str | bytes) for kind in kinds) else "coded"
    distinct = dict.fromkeys(labels)
    distinct.pop(None, None)
    return Levels(in_order(distinct), origin), labels
