"""A panel of a term's distribution in each class, over the observed one if there are rows."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.families.pictures import Bars, Curves, Normals, Side, Steps
from bayesnb.model.strength import cell_strengths
from bayesnb.plots import marks
from bayesnb.plots.drawn_rows import bulk, padded
from bayesnb.plots.keys import Ramp
from bayesnb.plots.lettering import describe, ink
from bayesnb.plots.terms.observed import shares
from bayesnb.plots.terms.panel import Panel, strongest_cells
from bayesnb.plots.ticks import name_cells, name_rows, name_ticks, number_ticks

_DOTTED_COUNTS, _POINTS_UNDER_ELLIPSES, _TELLING_LEVELS = 40, 800, 12
# A class that is constant has a peak hundreds of times the others', which would flatten them.
_TALLEST_PEAK = 25
_TAIL = 0.005


def draw_distribution(panel: Panel, picture: Curves | Steps | Bars | Normals | None) -> None:
    if isinstance(picture, Normals):
        (_pair if picture.names[1:] else _margin)(panel, picture)
    elif picture is None or not np.isfinite(_heights(panel, picture.heights)).any():
        panel.ax.text(0.5, 0.5, "No evidence", ha="center", transform=panel.ax.transAxes)
        panel.ax.set(xticks=[], yticks=[])
        panel.describe(None, "")
    elif isinstance(picture, Curves):
        x, name = picture.heights.columns.to_numpy(np.float64), panel.term.columns[0]
        _curves(panel, name, x, _heights(panel, picture.heights), picture.discrete)
    elif isinstance(picture, Steps):
        side = Side(panel.term.columns[0], list(picture.heights.columns), picture.edges)
        seen = panel.observed and shares(panel.observed.in_cells([side]))
        _cells_in_order(panel, side, _heights(panel, picture.heights), seen)
    else:
        _levels(panel, picture)


def _heights(panel: Panel, table: pd.DataFrame) -> Floats:
    heights: Floats = table.to_numpy(np.float64)[panel.classes]
    return heights


def _scaled(panel: Panel, heights: Floats) -> Floats:
    return heights * panel.priors[panel.classes, None] if panel.sheet.prior else heights


def _quantity(panel: Panel, name: str) -> str:
    return f"Prior \N{MULTIPLICATION SIGN} {name}" if panel.sheet.prior else name.capitalize()


def _curves(panel: Panel, name: Hashable, x: Floats, heights: Floats, discrete: bool) -> None:
    ax, observed = panel.ax, panel.observed
    heights = np.nan_to_num(heights, posinf=0)
    low, high = _window(x, heights)
    is_observed = observed is not None and observed.has(name)
    heights = _scaled(panel, heights)
    peaks = heights.max(axis=1)
    if observed and is_observed:
        ends = bulk(values := observed.numbers(name))
        low, high = min(low, ends[0]), max(high, ends[1])
        edges, seen = observed.histogram(values, low, high, discrete)
        _histograms(panel, edges, seen := np.nan_to_num(_scaled(panel, seen)))
        low, high = min(low, edges[0]), max(high, edges[-1])
        peaks = np.append(peaks, seen.max())
    dotted = discrete and ((x >= low) & (x <= high)).sum() <= _DOTTED_COUNTS
    filled = not (is_observed or discrete)
    marks.curves(ax, panel.classes, x, heights, filled, markersize=3.5 * dotted, linewidth=1.4)
    panel.uses("lines")
    if high > low:
        ax.set_xlim(padded(low, high))
    ax.set_ylim(bottom=0, auto=None)
    _cut_spike(panel, peaks)
    number_ticks(ax.xaxis, whole=discrete)
    panel.describe(None, _quantity(panel, "probability" if discrete else "density"), name)


def _window(x: Floats, heights: Floats) -> tuple[float, float]:
    """All of `x`, unless most of it is thin tails."""
    areas = np.cumsum((heights[:, 1:] + heights[:, :-1]) * np.diff(x), axis=1)
    ends = [np.interp([_TAIL * a[-1], (1 - _TAIL) * a[-1]], a, x[1:]) for a in areas if a.any()]
    low, high = (np.min(ends), np.max(ends)) if ends else (x[0], x[-1])
    if not 0 < high - low < 0.5 * np.ptp(x):
        return x[0], x[-1]
    return max(x[0], low - 0.05 * (high - low)), high


def _histograms(panel: Panel, edges: Floats, heights: Floats) -> None:
    opacity = 0.14 if panel.is_crowded else 0.3
    for k, own in zip(panel.classes, heights, strict=True):
        panel.ax.stairs(own, edges, fill=True, color=look(k).colour, alpha=opacity, linewidth=0)
    panel.explain(Patch(facecolor=NEUTRAL, alpha=0.4), "observed")


def _cut_spike(panel: Panel, peaks: Floats) -> None:
    peaks = np.sort(peaks[peaks > 0])
    jumps = np.flatnonzero(peaks[1:] > _TALLEST_PEAK * peaks[:-1])
    if len(jumps):
        panel.ax.set_ylim(0, 2 * peaks[jumps[-1]])
        panel.notes.append(f"peak of {peaks[-1]:.3g} cut off")


def _cells_in_order(panel: Panel, side: Side, heights: Floats, seen: Floats | None) -> None:
    """Bins, or many ordered levels, side by side at one width."""
    edges, heights = np.arange(len(side.labels) + 1) - 0.5, _scaled(panel, heights)
    if seen is not None:
        _histograms(panel, edges, np.nan_to_num(_scaled(panel, seen)))
    marks.outlines(panel.ax, panel.classes, edges, heights, filled=seen is None)
    panel.uses("lines")
    panel.ax.set_ylim(bottom=0, auto=None)
    name_cells(panel.ax.xaxis, side)
    panel.notes += [] if side.edges is None else [f"{len(side.labels):,} bins"]
    panel.describe(None, _quantity(panel, "probability"))


def _levels(panel: Panel, bars: Bars) -> None:
    labels, heights = list(bars.heights.columns), _heights(panel, bars.heights)
    seen = panel.observed and panel.observed.of_bars(panel.term, bars)
    room = panel.room(1 if panel.is_crowded else len(panel.classes))
    if bars.ordered and len(labels) > room and not panel.is_crowded:
        _cells_in_order(panel, Side(None, labels, ordered=True), heights, seen)
        return
    both = np.array([heights] if seen is None else [heights, seen])
    if len(labels) > room and not bars.ordered:
        labels, both = _abridged(panel, bars, both, room)
    draw = _shaded_levels if panel.is_crowded else _level_bars
    draw(panel, Side(None, labels, ordered=bars.ordered), *(_scaled(panel, x) for x in both))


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
    panel.notes.append(f"the {len(shown)} most telling of {len(labels):,} {bars.noun}")
    return list(labels[shown]), heights[..., shown]


def _level_bars(panel: Panel, side: Side, heights: Floats, seen: Floats | None = None) -> None:
    marks.grouped_bars(panel.ax, panel.classes, heights)
    panel.uses("patches")
    if seen is not None:
        at, half = marks.bar_places(*seen.shape).ravel(), 0.4 / len(seen)
        panel.ax.vlines(seen.ravel(), at - half, at + half, color=ink(), linewidth=1.2)
        panel.explain(Line2D([], [], color=ink(), ls="", marker="|", mew=1.2), "observed share")
    panel.ax.set_xlim(left=0)
    name_rows(panel.ax, side.labels, limit=24)
    panel.describe(_quantity(panel, "probability"), None)


def _shaded_levels(panel: Panel, side: Side, heights: Floats, seen: Floats | None = None) -> None:
    """A row for each of many classes. The lower half of a cell has what was observed."""
    ax, (n_classes, n_levels) = panel.ax, heights.shape
    rows = heights if seen is None else np.hstack([heights, seen]).reshape(-1, n_levels)
    darkest = 1 if heights.max() > 0.5 else float(f"{heights.max():.2g}")
    extent = -0.5, n_levels - 0.5, n_classes - 0.5, -0.5
    opacity = np.nan_to_num(rows / darkest).clip(0, 1)
    marks.cells(ax, to_rgba_array(look(0).colour), opacity, extent=extent)
    panel.explain(Ramp([look(0).colour], 0, 1), f"{_quantity(panel, 'probability')}, 0 to 1")
    panel.notes += [] if darkest == 1 else [f"darkest {darkest:g}"]
    if seen is not None:
        ax.hlines(np.arange(n_classes - 1) + 0.5, *extent[:2], color=ax.get_facecolor(), lw=1)
        panel.explain(Patch(visible=False), "lower halves: observed")
    name_cells(ax.xaxis, side)
    classes = panel.sheet.model.class_index[panel.classes]
    name_ticks(ax.yaxis, classes, limit=28, may_skip=n_classes > 40)
    ax.tick_params(length=0)
    panel.describe(None, "")


def _margin(panel: Panel, normals: Normals) -> None:
    means, sds = normals.means[panel.classes], np.sqrt(normals.covariances[panel.classes, 0])
    if not sds.all():
        draw_distribution(panel, None)
        return
    x = np.unique(means + sds * np.linspace(-3.6, 3.6, 145))
    heights = np.exp(-(((x - means) / sds) ** 2) / 2) / (sds * np.sqrt(2 * np.pi))
    _curves(panel, normals.names[0], x, heights, False)


def _pair(panel: Panel, normals: Normals) -> None:
    ax, observed = panel.ax, panel.observed
    for k in panel.classes.tolist():
        marks.ellipse(ax, k, normals.means[k], normals.covariances[k], not panel.is_crowded)
    panel.uses("lines")
    panel.uses("markers")
    panel.explain(Patch(visible=False), "means and 95% ellipses")
    if observed and all(map(observed.has, normals.names)):
        reach = ax.dataLim.get_points().T.copy()
        rows = marks.some_rows(len(observed.rows.actual), _POINTS_UNDER_ELLIPSES)
        x, y = (observed.numbers(name)[rows] for name in normals.names)
        areas = 0.6 * marks.point_areas(rows, observed.rows.weights)
        marks.points(ax, x, y, observed.rows.actual[rows], areas)
        for limit, ends, values in zip((ax.set_xlim, ax.set_ylim), reach, (x, y), strict=True):
            both = np.append(ends, bulk(values))
            limit(padded(both.min(), both.max()))
    if panel.notes:
        panel.describe(*normals.names)
    else:
        describe(ax, *normals.names)
