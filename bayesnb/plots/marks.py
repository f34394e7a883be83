"""Curves, bars, cells, ellipses and points, each in its class's look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.markers import MarkerStyle
from numpy.typing import ArrayLike

from bayesnb.core.arrays import Floats, Ints
from bayesnb.display.palette import NEUTRAL, look

# Past this many classes, fills hide each other and bars are too thin to see.
FEW_CLASSES = 6
SHOWN_POINTS = 2000


def curves(
    ax: Axes, classes: Ints, x: Floats, heights: Floats, filled: bool = True, **style: Any
) -> None:
    """`heights` is classes by x."""
    for k, y in zip(classes, heights, strict=True):
        colour, marker, dashes = look(k)
        ax.plot(x, y, color=colour, linestyle=dashes, marker=marker, **{"markersize": 0, **style})
        if filled and len(classes) <= FEW_CLASSES:
            ax.fill_between(x, y, color=colour, alpha=0.15, linewidth=0)


def outlines(ax: Axes, classes: Ints, edges: Floats, heights: Floats, filled: bool = True) -> None:
    """Histograms, from `heights` that are classes by bins."""
    curves(
        ax, classes, edges.repeat(2), np.pad(heights.repeat(2, axis=1), ((0, 0), (1, 1))), filled
    )


def bar_places(n_classes: int, n_rows: int) -> Floats:
    """The middles of grouped bars, classes by rows."""
    return np.arange(n_rows) - 0.4 + (np.arange(n_classes)[:, None] + 0.5) * 0.8 / n_classes


def grouped_bars(ax: Axes, classes: Ints, lengths: Floats) -> None:
    """`lengths` is classes by rows of the chart."""
    for k, at, own in zip(classes, bar_places(*lengths.shape), lengths, strict=True):
        ax.barh(at, own, 0.8 / len(classes), color=look(k).colour)
    if len(classes) > 2:
        for between in np.arange(1, lengths.shape[1]) - 0.5:
            ax.axhline(between, color=NEUTRAL, linewidth=0.3)


def labelled_bars(
    ax: Axes, lengths: Iterable[float], colours: Sequence[str] | str, texts: Iterable[str]
) -> None:
    lengths = list(lengths)
    bars = ax.barh(range(len(lengths)), lengths, 0.7, color=colours)
    ax.bar_label(bars, list(texts), padding=3, fontsize="small")
    ax.margins(x=0.2)


def class_colours(classes: Ints) -> Floats:
    """Red, green, blue and opacity for each of `classes`."""
    every: Floats = to_rgba_array([look(k).colour for k in [*range(classes.max() + 1), -1]])
    return every[classes]


def cells(ax: Axes, colours: Floats, opacity: ArrayLike, **placing: Any) -> None:
    """An image, rows by columns, of `colours` that let the background through."""
    pixels = np.empty((*np.shape(opacity), 4))
    pixels[..., :3], pixels[..., 3] = colours[..., :3], opacity
    ax.imshow(pixels, aspect="auto", interpolation="nearest", **placing)
    ax.spines[:].set_visible(True)


def ellipse(ax: Axes, k: int, mean: Floats, covariance: Floats, filled: bool = True) -> None:
    """The mean of a bivariate normal, and the contour that holds 95% of it."""
    colour, marker, dashes = look(k)
    angles = np.linspace(0, 2 * np.pi, 121)
    sds = np.sqrt(covariance.diagonal())
    lag = np.arccos(np.clip(covariance[0, 1] / (sds.prod() or 1), -1, 1))
    x, y = mean[:, None] + np.sqrt(-2 * np.log(0.05)) * sds[:, None] * np.cos(
        [angles, angles - lag]
    )
    ax.plot(x, y, color=colour, linestyle=dashes, zorder=4)
    if filled:
        ax.fill(x, y, color=colour, alpha=0.12, linewidth=0)
    ax.plot(*mean, marker=marker, color=colour, markeredgecolor=ax.get_facecolor(), zorder=5)


def some_rows(count: int, most: int = SHOWN_POINTS) -> Ints:
    """The same random rows each time, shuffled so that no class is drawn over the others."""
    return np.random.default_rng(0).choice(count, min(count, most), replace=False)


def points(ax: Axes, x: Floats, y: Floats, classes: Ints, areas: Floats) -> None:
    crowded = len(x) > 400
    style: dict[str, Any] = {"edgecolors": ax.get_facecolor(), "linewidths": 0 if crowded else 0.4}
    drawn = ax.scatter(
        x, y, areas, class_colours(classes), alpha=1 - 0.2 * crowded, zorder=3, **style
    )
    markers = {k: MarkerStyle(look(k).marker) for k in np.unique(classes).tolist()}
    shapes = {k: x.get_path().transformed(x.get_transform()) for k, x in markers.items()}
    drawn.set_paths([shapes[k] for k in classes.tolist()])


def point_areas(rows: Ints, weights: Floats | None) -> Floats:
    areas = np.full(len(rows), np.clip(360 / np.sqrt(len(rows)), 8, 28))
    if weights is None or not np.ptp(weights):
        return areas
    scaled: Floats = np.multiply(areas, np.maximum(8 * weights[rows] / weights.max(), 0.25))
    return scaled


def about_points(count: int, weights: Floats | None, most: int = SHOWN_POINTS) -> list[str]:
    sentences = {
        "Larger points weigh more.": weights is not None and np.ptp(weights) > 0,
        f"A random {most:,} rows are drawn.": count > most,
    }
    return [sentence for sentence, applies in sentences.items() if applies]
