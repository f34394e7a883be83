"""A panel of a term's distribution in each class, over the observed one if there are rows."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import look
from bayesnb.families.pictures import Bars, Curves, Side, Steps
from bayesnb.model.strength import cell_strengths
from bayesnb.plots import marks
from bayesnb.plots.keys import Ramp
from bayesnb.plots.lettering import ink
from bayesnb.plots.terms.densities import draw_densities, draw_histograms
from bayesnb.plots.terms.observed import shares
from bayesnb.plots.terms.panel import Panel, strongest_cells
from bayesnb.plots.ticks import name_cells

_TELLING_LEVELS = 12


def draw_distribution(panel: Panel, picture: Curves | Steps | Bars | None) -> None:
    if picture is None or not np.isfinite(_heights(panel, picture.heights)).any():
        panel.ax.text(0.5, 0.5, "No evidence", ha="center", transform=panel.ax.transAxes)
        panel.ax.set(xticks=[], yticks=[])
        panel.describe(None, "")
    elif isinstance(picture, Curves):
        x, name = picture.heights.columns.to_numpy(np.float64), panel.term.columns[0]
        draw_densities(panel, name, x, _heights(panel, picture.heights), picture.discrete)
    elif isinstance(picture, Steps):
        side = Side(panel.term.columns[0], list(picture.heights.columns), picture.edges)
        seen = shares(panel.observed.in_cells([side])) if panel.observed else None
        _cells_in_order(panel, side, _heights(panel, picture.heights), seen)
    else:
        _levels(panel, picture)


def _heights(panel: Panel, table: pd.DataFrame) -> Floats:
    heights: Floats = table.to_numpy(np.float64)[panel.classes]
    return heights


def _cells_in_order(panel: Panel, side: Side, heights: Floats, seen: Floats | None) -> None:
    """Bins, or many ordered levels, side by side at one width."""
    edges, heights = np.arange(len(side.labels) + 1, dtype=np.float64) - 0.5, panel.scaled(heights)
    if seen is not None:
        draw_histograms(panel, edges, np.nan_to_num(panel.scaled(seen)))
    marks.outlines(panel.ax, panel.classes, edges, heights, filled=seen is None)
    panel.uses("lines")
    panel.ax.set_ylim(bottom=0, auto=None)
    name_cells(panel.ax.xaxis, side)
    panel.notes += [] if side.edges is None else [f"{len(side.labels):,} bins, not to scale"]
    panel.describe(None, panel.quantity("probability"))


def _levels(panel: Panel, bars: Bars) -> None:
    labels: list[Hashable] = list(bars.heights.columns)
    heights = _heights(panel, bars.heights)
    seen = panel.observed.of_bars(panel.term, bars) if panel.observed else None
    room = panel.room(1 if panel.is_crowded else len(panel.classes))
    if bars.ordered and len(labels) > room and not panel.is_crowded:
        _cells_in_order(panel, Side(None, labels, ordered=True), heights, seen)
        return
    both = np.array([heights] if seen is None else [heights, seen])
    if len(labels) > room and not bars.ordered:
        labels, both = _abridged(panel, bars, both, room)
    draw = _shaded_levels if panel.is_crowded else _level_bars
    draw(panel, Side(None, labels, ordered=bars.ordered), *(panel.scaled(x) for x in both))


def _abridged(
    panel: Panel, bars: Bars, heights: Floats, room: int
) -> tuple[list[Hashable], Floats]:
    """The levels that tell most. A factor's others share a bar, so that the bars add up to 1."""
    labels, telling = bars.heights.columns, cell_strengths(bars, panel.priors)
    shown = strongest_cells(telling, room if bars.draws else min(room - 1, _TELLING_LEVELS))
    if bars.draws is None:
        rest = np.delete(heights, shown, axis=2).sum(axis=2, keepdims=True)
        names = [*labels[shown], f"({len(labels) - len(shown):,} others)"]
        return names, np.concatenate([heights[..., shown], rest], axis=2)
    shown = shown[np.lexsort([-telling[shown], heights[0][:, shown].argmax(axis=0)])]
    panel.notes.append(f"the {len(shown)} strongest of {len(labels):,} {bars.noun}")
    return list(labels[shown]), heights[..., shown]


def _level_bars(panel: Panel, side: Side, heights: Floats, seen: Floats | None = None) -> None:
    marks.grouped_bars(panel.ax, panel.classes, heights)
    panel.uses("patches")
    if seen is not None:
        at, half = marks.bar_places(*seen.shape).ravel(), 0.4 / len(seen)
        panel.ax.vlines(seen.ravel(), at - half, at + half, color=ink(), linewidth=1.2)
        panel.explain("observed share", Line2D([], [], color=ink(), ls="", marker="|", mew=1.2))
    panel.ax.set_xlim(left=0)
    panel.name_levels(side.labels)
    panel.describe(panel.quantity("probability"), None)


def _shaded_levels(panel: Panel, side: Side, heights: Floats, seen: Floats | None = None) -> None:
    """A row for each of many classes. The lower half of a cell has what was observed."""
    ax, (n_classes, n_levels) = panel.ax, heights.shape
    rows = heights if seen is None else np.hstack([heights, seen]).reshape(-1, n_levels)
    darkest = 1 if heights.max() > 0.5 else float(f"{heights.max():.2g}")
    extent = -0.5, n_levels - 0.5, n_classes - 0.5, -0.5
    opacity = np.nan_to_num(rows / darkest).clip(0, 1)
    marks.cells(ax, to_rgba_array(look(0).colour), opacity, extent=extent)
    panel.explain(f"{panel.quantity('probability')}, 0 to 1", Ramp([look(0).colour], 0, 1))
    panel.notes += [] if darkest == 1 else [f"darkest {darkest:g}"]
    if seen is not None:
        ax.hlines(np.arange(n_classes - 1) + 0.5, *extent[:2], color=ax.get_facecolor(), lw=1)
        panel.explain("lower halves: observed")
    panel.describe_by_class(side)
