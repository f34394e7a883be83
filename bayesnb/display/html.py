"""Results as HTML. It sets no text or background colour, so it suits light and dark pages."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.display import text
from bayesnb.display.palette import look

_RULE = "1px solid rgba(128,128,128,.5)"
_CELL = "padding:.15em .6em;border:0"
_LONGEST_LABEL, _WIDEST = 600, 6
_SPARK_POINTS = 200


def plain(value: object) -> str:
    """Text that neither the browser nor MathJax will interpret."""
    # MathJax pairs its delimiters only within one element.
    return escape(str(value)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def card(title: str, *parts: str) -> str:
    """`parts` are HTML."""
    return (
        '<div class="bayesnb tex2jax_ignore mathjax_ignore" style="line-height:1.4">'
        f'<div style="font-weight:bold">{plain(title)}</div>{"".join(parts)}</div>'
    )


def heading(words: str) -> str:
    return f'<div style="margin-top:.6em;font-weight:bold">{plain(words)}</div>'


def note(words: str) -> str:
    return f'<div style="margin-top:.3em">{plain(words)}</div>'


def code(call: str) -> str:
    style = "font-family:monospace;overflow-wrap:anywhere"
    return f'<div style="{style}">{plain(text.shortened(call))}</div>'


def side_by_side(tables: Iterable[str]) -> str:
    style = "display:flex;flex-wrap:wrap;align-items:flex-start;gap:.8em 2em;margin-top:.6em"
    return f'<div style="{style}">{"".join(tables)}</div>'


def table(
    frame: pd.DataFrame | pd.Series[Any],
    caption: str = "",
    classes: Sequence[Hashable] = (),
    rows: int = text.CORNER_ROWS,
    columns: int = text.CORNER_COLUMNS,
) -> str:
    """The first `rows` and `columns`. A row named for one of `classes` shows its colour."""
    header = isinstance(frame, pd.DataFrame)
    whole = frame if isinstance(frame, pd.DataFrame) else frame.to_frame()
    shown = whole.iloc[:rows, :columns]
    lines = []
    write = text.number_writer(shown, 4, ",")
    texts = [_column(values, write, alike=header) for _, values in shown.items()]
    if header:
        names = [name for name in (whole.index.name, whole.columns.name) if name is not None]
        corner = " \\ ".join(map(str, names)) if names[1:] or not classes else ""
        cells = [_cell("th", _label(corner), "left")]
        cells += [_cell("th", _label(name), texts[j][1]) for j, name in enumerate(shown.columns)]
        lines.append(f'<tr style="background:none;border-bottom:{_RULE}">{"".join(cells)}</tr>')
    for i, label in enumerate(shown.index):
        cells = [_cell("th", _swatch(label, classes) + _label(label), "left", "normal")]
        cells += [_cell("td", column[i], align) for column, align in texts]
        lines.append(f'<tr style="background:none">{"".join(cells)}</tr>')
    left_out = text.left_out(whole, shown)
    style = (
        f"border-collapse:collapse;border-top:{_RULE};border-bottom:{_RULE};margin:0;width:auto;"
        "color:inherit;table-layout:auto;font-variant-numeric:tabular-nums"
    )
    body = f'<table style="{style}">{"".join(lines)}</table>' if whole.size else note("(none)")
    rest = note(f"… and {left_out}") if left_out else ""
    return f'<div style="max-width:100%;overflow-x:auto">{note(caption)}{body}{rest}</div>'


def _cell(tag: str, content: str, align: str = "right", weight: str = "") -> str:
    style = f"{_CELL};text-align:{align}" + (f";font-weight:{weight}" if weight else "")
    return f'<{tag} style="{style}">{content}</{tag}>'


def _label(value: object) -> str:
    return plain(text.label_text(getattr(value, "__name__", value), _LONGEST_LABEL))


def _swatch(label: Hashable, classes: Sequence[Hashable]) -> str:
    if label not in classes:
        return ""
    return f'<span style="color:{look(classes.index(label)).colour}">●</span>&nbsp;'


def _column(
    values: pd.Series[Any], write: Callable[[float], str], alike: bool
) -> tuple[list[str], str]:
    """The cells and their alignment. If they are `alike`, whole numbers drop their decimals."""
    if values.dtype.kind not in "fiu":
        return ["" if value is None else _label(value) for value in values], "left"
    if values.dtype.kind != "f" or (alike and text.is_whole(values)):
        return [f"{value:,.0f}".replace("nan", "NaN") for value in values], "right"
    return list(map(write, values)), "right"


def sparkline(x: Floats, y: Floats) -> str:
    """A small line from 0 up, in the text's colour, between the first and last `x`."""
    kept = np.unique(np.linspace(0, len(x) - 1, _SPARK_POINTS).round().astype(int))
    across, up = (x[kept] - x[0]) / ((x[-1] - x[0]) or 1), y[kept] / (y.max() or 1)
    line = " ".join(f"{2 + 196 * a:.1f},{62 - 60 * b:.1f}" for a, b in zip(across, up, strict=True))
    return (
        '<div style="width:200px;margin-top:.4em"><svg width="200" height="64" role="img">'
        f'<polyline points="{line}" fill="none" stroke="currentColor"/></svg>'
        '<div style="display:flex;justify-content:space-between;font-size:smaller">'
        f"<span>{x[0]:.4g}</span><span>{x[-1]:.4g}</span></div></div>"
    )


def titled_tables(
    tables: Iterable[tuple[str, pd.DataFrame]], classes: Sequence[Hashable] = ()
) -> str:
    """A wide one is turned on its side."""

    def titled(title: str, frame: pd.DataFrame) -> str:
        shown = text.upright(frame, _WIDEST)
        return table(shown, title, classes if shown is frame else (), *text.corner(shown).shape)

    return side_by_side(titled(*pair) for pair in tables)
