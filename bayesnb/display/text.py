"""Fits as plain text, laid out as R prints them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import islice
from typing import Any

import pandas as pd

SHOWN_TERMS = 10
SHOWN_ROWS = 12
SHOWN_COLUMNS = 10
_WIDTH = 100


def fit_text(title: str, call: str, apriori: pd.Series[float], sections: list[str]) -> str:
    priors = frame_text(apriori.to_frame().T, index=False)
    head = [title, f"Call:\n{shortened(call)}", f"A-priori probabilities:\n{priors}"]
    return "\n\n".join(head + sections)


def term_sections(tables: Mapping[Hashable, Any], families: Mapping[Hashable, str]) -> list[str]:
    sections = [
        f"{name} ({families[name]})\n{frame_text(as_frame(tables[name]))}"
        for name in islice(tables, SHOWN_TERMS)
    ]
    if len(tables) > SHOWN_TERMS:
        sections.append(f"... and {len(tables) - SHOWN_TERMS:,} more predictors, in .tables")
    return ["Conditional probabilities:", *sections]


def as_frame(table: Any) -> pd.DataFrame:
    """A term's table as a frame; kernel densities are described by size and bandwidth."""
    if isinstance(table, pd.DataFrame):
        return table
    rows = [(density.kernel, density.n, density.bw) for density in table.values()]
    return pd.DataFrame(rows, pd.Index(list(table), tupleize_cols=False), ["kernel", "n", "bw"])


def frame_text(frame: pd.DataFrame, index: bool = True) -> str:
    if frame.empty:
        return "(no evidence)"
    return frame.rename_axis(index=None, columns=None).to_string(
        index=index,
        max_rows=SHOWN_ROWS,
        max_cols=SHOWN_COLUMNS,
        line_width=_WIDTH if index else None,
        float_format=lambda value: (
            f"{value:.6f}" if 1e-3 <= abs(value) < 1e7 or not value else f"{value:.6g}"
        ),
    )


def shortened(call: str, limit: int = 300) -> str:
    return call if len(call) <= limit else f"{call[: limit - 60]} ... {call[-55:]}"
