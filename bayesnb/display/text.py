"""Fits as plain text, laid out as R prints them."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

# A table is shown whole up to this many rows or columns, and cells; past that, only a corner.
WHOLE_SIDE, _WHOLE_CELLS = 60, 1200
CORNER_ROWS, CORNER_COLUMNS = 20, 10
_WIDTH, _LONGEST_LABEL, _LONGEST_LINE = 100, 48, 60


def fit_text(title: str, call: str, apriori: pd.Series[float], sections: list[str]) -> str:
    priors = frame_text(apriori.to_frame("").T, may_turn=False)
    head = [title, f"Call:\n{shortened(call)}", f"A-priori probabilities:\n{priors}"]
    return "\n\n".join(head + sections)


def as_frame(table: Any) -> pd.DataFrame:
    """A term's table as a frame; kernel densities are described by size and bandwidth."""
    if isinstance(table, pd.DataFrame):
        return table
    rows = [(density.kernel, density.n, density.bw) for density in table.values()]
    return pd.DataFrame(rows, pd.Index(list(table), tupleize_cols=False), ["kernel", "n", "bw"])


def upright(frame: pd.DataFrame, columns: int, letters: int = _LONGEST_LABEL) -> pd.DataFrame:
    """Turned, if that narrows it from over `columns`, or spares headings of over `letters`."""
    across, down = (max(map(len, map(str, x[:WHOLE_SIDE])), default=0) for x in frame.axes[::-1])
    is_wide = frame.shape[1] > max(columns, len(frame))
    return frame.T if is_wide or across > max(letters, down) else frame


def corner(frame: pd.DataFrame) -> pd.DataFrame:
    """As much of `frame` as is worth showing."""
    if max(frame.shape) <= WHOLE_SIDE and frame.size <= _WHOLE_CELLS:
        return frame
    return frame.iloc[:CORNER_ROWS, :CORNER_COLUMNS]


def left_out(whole: pd.DataFrame, shown: pd.DataFrame) -> str:
    return " and ".join(
        f"{total - count:,} more {noun}{'s' if total - count > 1 else ''}"
        for total, count, noun in zip(whole.shape, shown.shape, ("row", "column"), strict=True)
        if total > count
    )


def frame_text(frame: pd.DataFrame, decimals: int = 6, may_turn: bool = True) -> str:
    """A table too wide for the page is turned on its side or, as in R, continued below."""
    if frame.empty:
        return "(no evidence)"
    if may_turn:
        fits = corner(frame) is frame and not _blocks(frame, decimals)[1:]
        frame = upright(frame, WHOLE_SIDE if fits else 0)
    blocks = _blocks(shown := corner(frame), decimals)
    rest = left_out(frame, shown)
    return "\n".join(blocks + [f"... and {rest}"] * bool(rest))


def _blocks(frame: pd.DataFrame, decimals: int) -> list[str]:
    write = number_writer(frame, decimals)
    # A long name takes several lines, and its numbers stand on the last.
    wrapped = [_lines(label_text(label, 10 * _LONGEST_LINE)) for label in frame.index]
    names = _padded(["", *(line for lines in wrapped for line in lines)], str.ljust)
    blocks = [names]
    for name, values in frame.items():
        texts = (write(x) if isinstance(x, float) else label_text(x) for x in values)
        spaced = ([""] * len(lines[1:]) + [x] for lines, x in zip(wrapped, texts, strict=True))
        cells = _padded([label_text(name), *(x for lines in spaced for x in lines)], str.rjust)
        if blocks[-1] is not names and len(blocks[-1][0]) + len(cells[0]) >= _WIDTH:
            blocks.append(names)
        blocks[-1] = [f"{a} {b}" if a else b for a, b in zip(blocks[-1], cells, strict=True)]
    return ["\n".join(map(str.rstrip, lines)) for lines in blocks]


def _lines(label: str) -> list[str]:
    is_long = len(label) > _LONGEST_LINE
    return is_long * textwrap.wrap(
        label, _LONGEST_LINE, subsequent_indent="  ", break_on_hyphens=False
    ) or [label]


def _padded(texts: list[str], pad: Any) -> list[str]:
    width = max(map(len, texts))
    return [pad(text, width) for text in texts]


def number_writer(frame: pd.DataFrame, decimals: int, marks: str = "") -> Callable[[float], str]:
    """For the cells of `frame`. Small numbers keep their digits, if `decimals` are many."""
    # Probabilities line up, down to the last decimal.
    sizes = frame.select_dtypes("number").to_numpy(np.float64, na_value=np.nan)
    are_shares = np.nanmin(sizes, initial=0) >= 0 and 0.01 < np.nanmax(sizes, initial=0) <= 1
    least = 0 if decimals <= 2 else 10.0**-decimals if are_shares else 10.0 ** (-decimals / 2 - 1)

    def write(value: float) -> str:
        if pd.isna(value):
            return "NaN"
        is_plain = abs(value) < 1e7 and (least <= abs(value) or value == round(value, decimals))
        return f"{value:{marks}.{decimals}f}" if is_plain else f"{value:.{decimals}g}"

    return write


def is_whole(values: pd.Series[Any]) -> bool:
    """Whether these are numbers that need no decimals."""
    known = values.dropna()
    return values.dtype.kind in "fiu" and bool(((known % 1 == 0) & (known.abs() < 1e15)).all())


def label_text(label: object, limit: int = _LONGEST_LABEL) -> str:
    """On one line. Long labels often differ only at their ends, so both are kept."""
    parts = label if isinstance(label, tuple) else (label,)
    line = "".join(x if x.isprintable() else " " for x in ", ".join(map(str, parts)))
    return line if len(line) <= limit else f"{line[: limit - 13]}...{line[-10:]}"


def number_texts(values: Iterable[float], least_digits: int = 3) -> list[str]:
    """With as few digits as tell `values` apart, and thousands marked in all but years."""
    values = [float(x) + 0.0 for x in values]
    largest = max(map(abs, values), default=0)
    for digits in range(least_digits, 16):
        rounded = [float(f"{x:.{max(digits, len(f'{abs(x):.0f}'[:10]))}g}") for x in values]
        if len(set(rounded)) >= len({f"{x:.13g}" for x in values}):
            break
    if not 1e-4 <= largest < 1e10:
        return [f"{x:.{digits}g}".replace("e-0", "e-").replace("e+", "e") for x in values]
    plain = (np.format_float_positional(x, trim="-").partition(".") for x in rounded)
    if largest < 1e4:
        return ["".join(parts) for parts in plain]
    return [f"{float(whole):,.0f}{point}{rest}" for whole, point, rest in plain]


def shortened(call: str, limit: int = 300) -> str:
    return call if len(call) <= limit else f"{call[: limit - 60]} ... {call[-55:]}"
