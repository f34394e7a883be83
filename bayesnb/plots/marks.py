"""Curves, bars, ellipses and points, each in its class's look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayesnb.core.arrays import Floats, Ints
from bayesnb.display.palette import look
from bayesnb.plots.canvas import caption

# Past this many classes, fills hide each other and bars are too thin to see.
FEW_CLASSES = 6
SHOWN_POINTS = 5000
# A class that is constant has a peak hundreds of times the others', which would flatten them.
_TALLEST_PEAK = 25


def curves(ax: Axes, classes: Ints, x: Floats, heights: Floats, **style: Any) -> None:
    """`heights` is classes by x."""
    for k, y in zip(classes, heights, strict=True):
        colour, marker, dashes = look(k)
        ax.plot(x, y, color=colour, linestyle=dashes, marker=marker, **{"markersize": 0, **style})
        if len(classes) <= FEW_CLASSES and not style:
            ax.fill_between(x, y, color=colour, alpha=0.15, linewidth=0)
    ax.set_ylim(bottom=0, auto=None)


def outlines(ax: Axes, classes: Ints, edges: Floats, heights: Floats) -> None:
    """Histograms, from `heights` that are classes by bins."""
    curves(ax, classes, edges.repeat(2), np.pad(heights.repeat(2, axis=1), ((0, 0), (1, 1))))


def cut_spike(ax: Axes, heights: Floats) -> None:
    peaks = np.sort(heights.max(axis=1))
    peaks = peaks[peaks > 0]
    jumps = np.flatnonzero(peaks[1:] > _TALLEST_PEAK * peaks[:-1])
    if len(jumps):
        ax.set_ylim(0, 2 * peaks[jumps[-1]])
        caption(ax, f"Cut off: the peak is at {peaks[-1]:.3g}.")


def grouped_bars(ax: Axes, classes: Ints, lengths: Floats) -> None:
    """`lengths` is classes by rows of the chart. Many classes get dots instead."""
    rows, thickness = np.arange(lengths.shape[1]), 0.8 / len(classes)
    for i, (k, own) in enumerate(zip(classes, lengths, strict=True)):
        colour, marker, _ = look(k)
        at = rows - 0.4 + (i + 0.5) * thickness
        if len(classes) <= FEW_CLASSES:
            ax.barh(at, own, thickness, color=colour)
        else:
            ax.plot(own, at, marker, color=colour, markersize=4, clip_on=False)
    ax.set_xlim(left=0)


def labelled_bars(
    ax: Axes, lengths: Any, colours: Sequence[str] | str, texts: Iterable[str]
) -> None:
    bars = ax.barh(range(len(lengths)), lengths, 0.7, color=colours)
    ax.bar_label(bars, list(texts), padding=3, fontsize="small")
    ax.margins(x=0.18)


def ellipse(ax: Axes, k: int, mean: Floats, covariance: Floats) -> None:
    """The mean of a bivariate normal, and the contour that holds 95% of it."""
    colour, marker, dashes = look(k)
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(angles), np.sin(angles)])
    x, y = mean[:, None] + np.linalg.cholesky(covariance) @ circle
    ax.plot(x, y, color=colour, linestyle=dashes)
    ax.fill(x, y, color=colour, alpha=0.12, linewidth=0)
    ax.plot(*mean, marker=marker, color=colour)


def some_rows(count: int) -> Ints:
    """The rows to draw: all, or the same random few thousand each time."""
    if count <= SHOWN_POINTS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, SHOWN_POINTS, replace=False))


def points(ax: Axes, x: Floats, y: Floats, classes: Ints, areas: Floats) -> None:
    for k in np.unique(classes):
        colour, marker, _ = look(k)
        own = classes == k
        edge: dict[str, Any] = {"edgecolors": ax.get_facecolor(), "linewidths": 0.4}
        ax.scatter(x[own], y[own], areas[own], color=colour, marker=marker, zorder=3, **edge)


def point_areas(rows: Ints, weights: Floats | None) -> Floats:
    areas = np.full(len(rows), np.clip(400 / np.sqrt(len(rows)), 6, 28))
    if weights is None or not np.ptp(weights):
        return areas
    return areas * np.maximum(8 * weights[rows] / weights.max(), 0.25)  # type: ignore[no-any-return]


def about_points(count: int, weights: Floats | None) -> list[str]:
    sentences = {
        "Larger points weigh more.": weights is not None and np.ptp(weights) > 0,
        f"A random {SHOWN_POINTS:,} rows are drawn.": count > SHOWN_POINTS,
    }
    return [sentence for sentence, applies in sentences.items() if applies]
