"""Tick labels that do not collide, at whatever size the panel is drawn."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FixedLocator, Formatter, MaxNLocator

from bayesnb.core.arrays import Floats
from bayesnb.display.text import number_texts
from bayesnb.families.pictures import Side
from bayesnb.plots.lettering import PLAIN, brief, size_of, width_of

# In multiples of the font's size: the room for a row, a slanted label, and between two labels.
_LINE, _SLANTED, _GAP = 1.25, 1.7, 0.7
_ALL_NAMED = 24


def _font(axis: Axis) -> FontProperties:
    return axis.get_major_ticks(1)[0].label1.get_fontproperties().copy()


def _is_across(axis: Axis) -> bool:
    return axis is axis.axes.xaxis


def _length(axis: Axis) -> float:
    return size_of(axis.axes)[not _is_across(axis)]


def _spare(axis: Axis, at: Floats, sizes: Floats) -> float:
    """The room between the closest two labels, over what they need."""
    scale = _length(axis) / np.ptp(axis.get_view_interval())
    return float(np.min(np.diff(at) * scale / ((sizes[1:] + sizes[:-1]) / 2), initial=np.inf))


def _sizes(axis: Axis, texts: Sequence[str]) -> Floats:
    """The room along the axis that each label takes, in points."""
    font = _font(axis)
    if not _is_across(axis):
        heights: Floats = (
            np.array([x.count("\n") + 1 for x in texts]) * _LINE * font.get_size_in_points()
        )
        return heights
    widths: Floats = np.array([width_of(x, font) for x in texts]) + _GAP * font.get_size_in_points()
    return widths


class _RoundNumbers(MaxNLocator):
    """As many as there is room for."""

    axis: Axis

    def __call__(self) -> Any:
        low, high = sorted(self.axis.get_view_interval())
        for intervals in range(7, 0, -1):
            self.set_params(nbins=intervals)
            at = np.asarray(self.tick_values(low, high))
            at = at[np.abs(at - (low + high) / 2) <= (high - low) * (0.5 + 1e-9)]
            sizes = _sizes(self.axis, _Numbers().format_ticks(at.tolist()))
            if _spare(self.axis, at, sizes) >= (1.1 if _is_across(self.axis) else 1.8):
                return at
        return at[-1:]


class _Numbers(Formatter):
    def format_ticks(self, values: list[float]) -> list[str]:
        # Steps of 0.1 leave a zero at 1e-17.
        noise = 1e-12 * max(map(abs, values), default=0)
        texts = number_texts([x if abs(x) > noise else 0 for x in values], least_digits=4)
        return list(map(self.fix_minus, texts))

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]


def number_ticks(axis: Axis, whole: bool = False) -> None:
    axis.set_major_locator(_RoundNumbers(steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(_Numbers())


class _Named(FixedLocator):
    """Every label if there is room, or else every second, third and so on, ending on the last."""

    axis: Axis

    def __init__(self, at: Floats, sizes: Floats, may_skip: bool) -> None:
        super().__init__(at.tolist())
        self.at, self.sizes, self.may_skip = at, sizes, may_skip

    def __call__(self) -> Any:
        steps = range(1, len(self.at) + 1)
        kept = (slice((len(self.at) - 1) % step, None, step) for step in steps)
        fitting = (self.at[x] for x in kept if _spare(self.axis, self.at[x], self.sizes[x]) >= 1)
        return next(fitting, self.at)


def wanted_length(axis: Axis) -> float:
    """In points: what the axis needs to show the names that should not be skipped."""
    named = axis.get_major_locator()
    if not isinstance(named, _Named) or named.may_skip:
        return 0
    return 1.03 * _length(axis) / _spare(axis, named.at, named.sizes)


def rows_with_room(ax: Axes) -> int:
    return int(_length(ax.yaxis) / _sizes(ax.yaxis, [""])[0])


def _in_lines(label: object, limit: int, lines: int) -> str:
    whole = brief(label, 200)
    if lines == 1 or len(whole) <= limit:
        return brief(label, limit)
    parts = textwrap.wrap(whole, limit, break_on_hyphens=False, drop_whitespace=False)
    return "\n".join(
        map(str.strip, [*parts[: lines - 1], brief("".join(parts[lines - 1 :]), limit)])
    )


def name_ticks(
    axis: Axis,
    labels: Iterable[object],
    at: Iterable[float] | None = None,
    limit: int = 32,
    may_skip: bool = False,
    lines: int = 1,
) -> None:
    """Label positions 0, 1, ... or `at`. Crowded labels are slanted or, if short, skipped."""
    texts = [_in_lines(label, limit, lines) for label in labels]
    places = np.array(list(range(len(texts)) if at is None else at), dtype=np.float64)
    sizes, options = _sizes(axis, texts), dict(PLAIN)
    taken = len(texts) * sizes.max(initial=0) / _length(axis)
    if _is_across(axis) and taken > 0.9 and not (may_skip and max(map(len, texts)) <= 10):
        options |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        sizes = np.full(len(texts), _SLANTED * _font(axis).get_size_in_points())
    axis.set_ticks(places, texts, **options)
    axis.set_major_locator(_Named(places, sizes, may_skip))


def name_rows(ax: Axes, labels: Sequence[object], limit: int = 32, lines: int = 1) -> None:
    """Label the rows of a horizontal bar chart, the first on top."""
    name_ticks(ax.yaxis, labels, limit=limit, lines=lines)
    # Two bars would otherwise be as thick as they are long.
    spare = 0.6 + max(4 - len(labels), 0) / 4
    ax.set_ylim(len(labels) - 1 + spare, -spare)
    ax.tick_params(axis="y", length=0)


def name_cells(axis: Axis, side: Side) -> None:
    """Cells lie at 0, 1, ... A number is labelled at the edges between its cells."""
    if side.edges is None or len(side.edges) < 3:
        name_ticks(axis, side.labels, limit=22, may_skip=len(side.labels) > _ALL_NAMED)
        return
    edges, bins = np.flatnonzero(np.isfinite(side.edges)), len(side.edges) - 1
    texts = [*map(Formatter.fix_minus, number_texts(side.edges[edges])), *side.labels[bins:]]
    name_ticks(axis, texts, [*(edges - 0.5), *range(bins, len(side.labels))], may_skip=True)
