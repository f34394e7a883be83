"""A panel of densities, or of the probabilities of counts, over the observed histograms."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
from matplotlib.patches import Patch

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.plots import marks
from bayesnb.plots.drawn_rows import bulk, padded
from bayesnb.plots.terms.panel import Panel
from bayesnb.plots.ticks import number_ticks

_DOTTED_COUNTS = 40
# A class that is constant has a peak hundreds of times the others', which would flatten them.
_TALLEST_PEAK = 25
_TAIL = 0.005


def draw_densities(
    panel: Panel, name: Hashable, x: Floats, heights: Floats, discrete: bool = False
) -> None:
    ax, observed = panel.ax, panel.observed
    heights = np.nan_to_num(heights, posinf=0)
    low, high = _window(x, heights)
    is_observed = observed is not None and observed.has_numbers(name)
    heights = panel.scaled(heights)
    peaks = heights.max(axis=1)
    if observed and is_observed:
        ends = bulk(values := observed.numbers(name))
        low, high = min(low, ends[0]), max(high, ends[1])
        edges, seen = observed.histogram(values, low, high, discrete)
        draw_histograms(panel, edges, seen := np.nan_to_num(panel.scaled(seen)))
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
    panel.describe(None, panel.quantity("probability" if discrete else "density"), name)


def _window(x: Floats, heights: Floats) -> tuple[float, float]:
    """All of `x`, unless most of it is thin tails."""
    areas = np.cumsum((heights[:, 1:] + heights[:, :-1]) * np.diff(x), axis=1)
    ends = [np.interp([_TAIL * a[-1], (1 - _TAIL) * a[-1]], a, x[1:]) for a in areas if a.any()]
    low, high = (np.min(ends), np.max(ends)) if ends else (x[0], x[-1])
    if not 0 < high - low < 0.5 * np.ptp(x):
        return x[0], x[-1]
    return max(x[0], low - 0.05 * (high - low)), high


def draw_histograms(panel: Panel, edges: Floats, heights: Floats) -> None:
    opacity = 0.14 if panel.is_crowded else 0.3
    for k, own in zip(panel.classes, heights, strict=True):
        panel.ax.stairs(own, edges, fill=True, color=look(k).colour, alpha=opacity, linewidth=0)
    panel.explain("observed", Patch(facecolor=NEUTRAL, alpha=0.4))


def _cut_spike(panel: Panel, peaks: Floats) -> None:
    peaks = np.sort(peaks[peaks > 0])
    jumps = np.flatnonzero(peaks[1:] > _TALLEST_PEAK * peaks[:-1])
    if len(jumps):
        panel.ax.set_ylim(0, 2 * peaks[jumps[-1]])
        panel.notes.append(f"peak of {peaks[-1]:.3g} cut off")
