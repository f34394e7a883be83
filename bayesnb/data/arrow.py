"""Polars and Arrow data, which pyarrow converts."""

from __future__ import annotations

from typing import Any

import pandas as pd
from pandas.arrays import ArrowExtensionArray, ArrowStringArray


def arrow_frame(data: Any) -> pd.DataFrame:
    try:
        import pyarrow
    except ImportError:
        raise ImportError(
            "Polars and Arrow data need pyarrow: install it, or bayesnb's 'arrow' extra."
        ) from None
    frame: pd.DataFrame = pyarrow.table(data).to_pandas(split_blocks=True)
    if _is_polars(data):
        # Only an Enum has an order; a Polars Categorical lists its labels as they came.
        loose = [n for n, t in frame.dtypes.items() if getattr(t, "ordered", None) is False]
        frame = frame.astype(dict.fromkeys(loose, object)) if loose else frame
    return frame


def arrow_column(values: Any) -> Any:
    return arrow_frame(values.to_frame()).iloc[:, 0] if _is_polars(values) else values.to_pandas()


def is_arrow_text(values: Any) -> bool:
    return isinstance(values, ArrowStringArray) or (
        isinstance(values, ArrowExtensionArray) and values.dtype.kind == "U"
    )


def labels_of(index: pd.Index) -> tuple[Any, ...]:
    """pandas takes longer to list a few Arrow strings than the rest of a small prediction takes."""
    cells: Any = index.array if isinstance(index.dtype, pd.StringDtype) else None
    return tuple(cells.__arrow_array__().to_pylist() if is_arrow_text(cells) else index.tolist())


def arrow_codes(text: Any) -> tuple[Any, Any]:
    """As ``pd.factorize``, without its two copies of the codes."""
    encoded = text.__arrow_array__().dictionary_encode()
    encoded = encoded.chunk(0) if encoded.num_chunks == 1 else encoded.combine_chunks()
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return codes.to_numpy(), encoded.dictionary


def _is_polars(data: object) -> bool:
    return type(data).__module__.startswith("polars")
