"""Decision regions, their boundaries, and the rows on top."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import COLOURS, NEUTRAL, look
from bayesnb.plots import marks
from bayesnb.plots.canvas import (
    PLAIN,
    Canvas,
    Key,
    abridged,
    brief,
    caption,
    class_key,
    describe,
    ink,
    name_ticks,
)
from bayesnb.plots.scene import Ruler, Scene

_FAINTEST, _DARKEST = 0.04, 0.36
_NAMED_LEVELS = 25


def plot_scene(scene: Scene, legend: bool, ax: Any) -> Figure:
    notes = " ".join(scene.notes + _about_points(scene))
    canvas = Canvas(ax, size=(5.8, 4.5 + len(notes) / 450))
    (own,) = canvas.axes
    _draw(own, scene)
    if notes:
        caption(own, notes)
    if legend:
        canvas.legend(_keys([scene]), scene.classes.name)
    return canvas.figure


def plot_matrix(scenes: Sequence[Scene], size: int, heading: str, ax: Any) -> Figure:
    """`scenes` fill the lower triangle of a matrix with `size` rows, row by row."""
    cells = [i * size + j for i in range(size) for j in range(i + 1)]
    canvas = Canvas(ax, len(scenes), (2.9, 2.7) if size > 1 else (5.2, 4.4), size, cells)
    for own, scene in zip(canvas.axes, scenes, strict=True):
        _draw(own, scene, scale=0.6 if scenes[1:] else 1)
    notes = dict.fromkeys(note for scene in scenes for note in _about_points(scene))
    canvas.heading("\n".join([heading, *notes]))
    canvas.legend(_keys(scenes), scenes[0].classes.name, in_corner=size > 1)
    return canvas.figure


def _draw(ax: Axes, scene: Scene, scale: float = 1) -> None:
    _shade(ax, scene)
    _outline(ax, scene)
    rows = marks.some_rows(len(scene.actual))
    random = np.random.default_rng(0)
    x, y = (_jittered(ruler, random)[rows] for ruler in (scene.x, scene.y))
    areas = scale * marks.point_areas(rows, scene.weights)
    marks.points(ax, x, y, scene.actual[rows], areas)
    wrong = scene.wrong[rows]
    rings = (np.sqrt(areas[wrong]) * 1.3 + 2) ** 2
    ax.scatter(x[wrong], y[wrong], rings, facecolors="none", edgecolors=ink(), lw=0.7, zorder=4)
    for axis, ruler in ((ax.xaxis, scene.x), (ax.yaxis, scene.y)):
        _graduate(axis, ruler)
    ax.set(xlim=_limits(scene.x), ylim=_limits(scene.y))
    ax.spines[:].set_visible(True)
    weights = np.ones(len(scene.wrong)) if scene.weights is None else scene.weights
    counts = f"{weights[scene.wrong].sum():,.10g} of {weights.sum():,.10g}"
    describe(ax, scene.x.label, scene.y.label, f"Error rate {scene.error:.1%} ({counts})")


def _opacity(posterior: Any, classes: int) -> Any:
    """The winner's posterior runs from 1 / classes to 1."""
    return np.interp(posterior, [1 / max(classes, 2), 1], [_FAINTEST, _DARKEST])


def _shade(ax: Axes, scene: Scene) -> None:
    best, posterior, _ = scene.grid
    pixels = to_rgba_array([look(k).colour for k in range(len(scene.classes))])[best]
    pixels[:, 3] = np.where(best < 0, 0, _opacity(posterior, len(scene.present)))
    ax.imshow(
        pixels.reshape(len(scene.y.centres), -1, 4),
        extent=(*_ends(scene.x), *_ends(scene.y)),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )


def _outline(ax: Axes, scene: Scene) -> None:
    x, y = scene.x.centres, scene.y.centres
    best = scene.grid.best.reshape(len(y), len(x))
    # Log odds cross zero smoothly, so the boundary is found to less than a cell.
    lead = np.clip(scene.grid.lead, 1e-9, 1e3).reshape(best.shape)
    winners = np.unique(best[best >= 0])
    for k in winners[:-1]:
        signed = np.ma.masked_array(np.where(best == k, lead, -lead), best < 0)
        ax.contour(x, y, signed, [0], colors=[ink()], linewidths=0.7, linestyles="solid")
    if len(scene.classes) > len(COLOURS):
        for k in winners:
            rows, columns = np.nonzero(best == k)
            middle = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
            place, name = (x[columns[middle]], y[rows[middle]]), brief(scene.classes[k], 14)
            box = {"facecolor": ax.get_facecolor(), "alpha": 0.8, "linewidth": 0, "pad": 1}
            ax.text(
                *place, name, ha="center", va="center", size="small", bbox=box, zorder=5, **PLAIN
            )


def _ends(ruler: Ruler) -> tuple[float, float]:
    half = (ruler.centres[1] - ruler.centres[0]) / 2
    return ruler.centres[0] - half, ruler.centres[-1] + half


def _limits(ruler: Ruler) -> tuple[float, float]:
    """Where the support stops the grid short, leave room for the points on its edge."""
    low, high = _ends(ruler)
    room = 0 if ruler.is_discrete else 0.02 * (high - low)
    return min(low, ruler.positions.min() - room), max(high, ruler.positions.max() + room)


def _jittered(ruler: Ruler, random: np.random.Generator) -> Floats:
    spread = 0.3 if ruler.is_discrete else 0
    return ruler.positions + random.uniform(-spread, spread, len(ruler.positions))


def _graduate(axis: Axis, ruler: Ruler) -> None:
    if ruler.levels is not None:
        named = np.arange(len(ruler.levels))[:: -(-len(ruler.levels) // _NAMED_LEVELS)]
        name_ticks(axis, ruler.levels[named], named, limit=22)
    elif ruler.is_discrete:
        axis.set_major_locator(MaxNLocator("auto", integer=True))


def _about_points(scene: Scene) -> list[str]:
    notes = marks.about_points(len(scene.actual), scene.weights)
    jittered = scene.x.is_discrete or scene.y.is_discrete
    return ["Points are jittered within their cells.", *notes] if jittered else notes


def _keys(scenes: Sequence[Scene]) -> list[Key]:
    first = scenes[0]
    drawn = np.unique(np.concatenate([first.present, *(scene.actual for scene in scenes)]))
    keys = [class_key(k, first.classes[k] if k >= 0 else "(other)", line=False) for k in drawn]
    ring = Line2D([], [], ls="", marker="o", ms=9, mfc="none", mec=ink(), mew=0.7)
    shades = [
        (Patch(color=NEUTRAL, alpha=_opacity(p, len(first.present)), lw=0), f"posterior {p:g}")
        for p in (0.6, 0.8, 1)
    ]
    return [*abridged(keys), (ring, "misclassified"), *shades]
