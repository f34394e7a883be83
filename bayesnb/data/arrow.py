"""Polars and Arrow columns, as the NumPy and pandas arrays that the rest of the package reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.arrays import ArrowExtensionArray, ArrowStringArray, BooleanArray, IntegerArray

# Polars types that Arrow lacks.
_POLARS_ONLY = ("Int128", "UInt128", "Object")


def require_pyarrow() -> Any:
    try:
        import pyarrow
    except ImportError:
        raise ImportError(
            "Polars and Arrow data need pyarrow: install it, or bayesnb's 'arrow' extra."
        ) from None
    return pyarrow


def is_polars(data: object) -> bool:
    return type(data).__module__.startswith("polars")


def is_arrow(data: object) -> bool:
    """Whether this is a Polars or pyarrow object, of any shape."""
    return type(data).__module__.startswith(("polars", "pyarrow"))


def arrow_column(cells: Any, declared: bool = False) -> Any:
    """A Polars Series or an Arrow array. A `declared` dictionary lists its labels in order."""
    arrow = require_pyarrow()
    types, ordered = arrow.types, False
    if is_polars(cells):
        name = type(dtype := cells.dtype).__name__
        if dtype.is_nested() or name in _POLARS_ONLY:
            return np.fromiter(cells.to_list(), object, len(cells))
        ordered, cells = name == "Enum", cells.to_arrow()
    if not isinstance(cells, arrow.ChunkedArray):
        cells = arrow.chunked_array([cells])
    kind = cells.type
    if types.is_dictionary(kind):
        return _dictionary(cells, declared, ordered or kind.ordered)
    if types.is_large_string(kind):
        return ArrowStringArray(cells)
    if types.is_string(kind) or types.is_string_view(kind):
        return ArrowStringArray(cells.cast(arrow.large_string()))
    if types.is_null(kind):
        return np.full(len(cells), np.nan)
    if cells.null_count and types.is_integer(kind):
        return IntegerArray(cells.fill_null(0).to_numpy(), cells.is_null().to_numpy())
    if cells.null_count and types.is_boolean(kind):
        return BooleanArray(cells.fill_null(False).to_numpy(), cells.is_null().to_numpy())
    if types.is_floating(kind) or types.is_integer(kind) or types.is_boolean(kind):
        return cells.to_numpy()
    series = cells.to_pandas()
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def _dictionary(cells: Any, declared: bool, ordered: bool) -> Any:
    """A Categorical if the labels' order means something; else one dictionary with no null."""
    arrow = require_pyarrow()
    places: dict[Any, int] = {}
    pieces, last = [], None
    for chunk in cells.chunks:
        if last is None or not chunk.dictionary.equals(last):
            last = chunk.dictionary
            own = [
                None if x is None or x != x else places.setdefault(x, len(places))
                for x in last.to_pylist()
            ]
            moves = None if own == list(range(len(own))) else arrow.array(own, "int32")
        pieces.append(chunk.indices if moves is None else moves.take(chunk.indices))
    codes = arrow.concat_arrays(
        [x.cast(arrow.int32(), safe=False) for x in pieces] or [arrow.nulls(0, arrow.int32())]
    )
    if declared or ordered:
        kind = pd.CategoricalDtype(pd.Index(list(places)), ordered)
        return pd.Categorical.from_codes(_codes_of(codes), dtype=kind, validate=False)
    labels = arrow.array(list(places), None if places else arrow.string())
    return ArrowExtensionArray(arrow.DictionaryArray.from_arrays(codes, labels, safe=False))


def is_arrow_dictionary(values: Any) -> bool:
    return hasattr(getattr(values.dtype, "pyarrow_dtype", None), "index_type")


def is_arrow_text(values: Any) -> bool:
    return isinstance(values, ArrowStringArray)


def labels_of(index: pd.Index) -> tuple[Any, ...]:
    """pandas takes longer to list a few Arrow strings than the rest of a small prediction takes."""
    cells: Any = index.array if isinstance(index.dtype, pd.StringDtype) else None
    return tuple(cells.__arrow_array__().to_pylist() if is_arrow_text(cells) else index.tolist())


def arrow_codes(columns: Sequence[Any]) -> tuple[Any, list[Any]]:
    """As ``pd.factorize`` of columns of text, end to end, or of one dictionary.

    A dictionary's unused labels stay. One label may be None.
    """
    cells, *others = [column.__arrow_array__() for column in columns]
    if not len(cells):
        return np.zeros(0, np.intp), []
    if others:
        cells = require_pyarrow().concat_arrays([x for own in (cells, *others) for x in own.chunks])
    encoded = cells.dictionary_encode(null_encoding="encode")
    if not others:
        encoded = encoded.chunk(0) if encoded.num_chunks == 1 else encoded.combine_chunks()
    return _codes_of(encoded.indices), encoded.dictionary.to_pylist()


def _codes_of(indices: Any) -> Any:
    """Arrow's int32 with -1 for null. Its own `fill_null` takes several times as long."""
    if not indices.null_count:
        return indices.to_numpy()
    bits, cells = indices.buffers()
    stop = indices.offset + len(indices)
    is_valid = np.unpackbits(np.frombuffer(bits, np.uint8), count=stop, bitorder="little")
    return (np.frombuffer(cells, np.int32, stop) | (is_valid.view(np.int8) - 1))[indices.offset :]
