"""Polars and Arrow data, which pyarrow converts."""

from __future__ import annotations

from typing import Any

import pandas as pd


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


def _is_polars(data: object) -> bool:
    return type(data).__module__.startswith("polars")
