"""Decision regions and their boundaries, in one panel or a matrix of them."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from bayesnb.core.arrays import Floats
from bayesnb.core.types import Where
from bayesnb.display.palette import DISTINCT_COLOURS, look
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.keys import Key, Ramp, class_keys
from bayesnb.plots.lettering import PLAIN, brief, caption, describe, ink, size_of, width_of
from bayesnb.plots.regions.points import Overlay
from bayesnb.plots.regions.scene import Scene
from bayesnb.plots.ticks import name_ticks, number_ticks

_FAINTEST, _DARKEST = 0.03, 0.42
_NAMED_LEVELS = 25


def plot_scene(scene: Scene, overlay: Overlay, legend: bool, ax: Where) -> Figure:
    canvas = Canvas(ax, size=(5, 3.8))
    (own,) = canvas.axes
    _draw(own, scene, overlay)
    if notes := " ".join(scene.notes + overlay.notes(scene)):
        caption(own, notes)
    if legend:
        canvas.legend(_keys([scene], overlay), scene.classes.name)
    return canvas.finished()


def plot_matrix(
    scenes: list[Scene], overlay: Overlay, size: int, heading: str, ax: Where
) -> Figure:
    """`scenes` fill the lower triangle of a matrix with `size` rows, row by row."""
    cells = [i * size + j for i in range(size) for j in range(i + 1)]
    canvas = Canvas(ax, len(scenes), (2.5, 2.1) if size > 1 else (5, 3.8), size, cells)
    for own, scene in zip(canvas.axes, scenes, strict=True):
        _draw(own, scene, overlay)
    notes = dict.fromkeys(note for scene in scenes for note in overlay.notes(scene))
    canvas.heading(" ".join([heading, *notes]))
    canvas.legend(_keys(scenes, overlay), scenes[0].classes.name, in_corner=size > 1)
    return canvas.finished()


def _draw(ax: Axes, scene: Scene, overlay: Overlay) -> None:
    rows = len(scene.y.centres)
    best, posterior = scene.grid.best.reshape(rows, -1), scene.grid.posterior.reshape(rows, -1)
    opacity = np.interp(posterior, [_least_posterior(scene), 1], [_FAINTEST, _DARKEST])
    extent = *scene.x.ends(), *scene.y.ends()
    marks.cells(ax, marks.class_colours(best), opacity * (best >= 0), extent=extent, origin="lower")
    _outline(ax, scene)
    for axis, ruler in ((ax.xaxis, scene.x), (ax.yaxis, scene.y)):
        if ruler.labels is None:
            number_ticks(axis, whole=ruler.is_discrete)
        else:
            name_ticks(axis, ruler.labels, limit=22, may_skip=len(ruler.labels) > _NAMED_LEVELS)
    ax.set(xlim=scene.x.limits(), ylim=scene.y.limits())
    overlay.draw(ax, scene)
    if len(scene.classes) > DISTINCT_COLOURS:
        _name_regions(ax, scene)
    weights = np.ones(len(scene.wrong)) if scene.weights is None else scene.weights
    counts = f"{weights[scene.wrong].sum():,.10g} of {weights.sum():,.10g}"
    title = f"Error rate {scene.error:.1%} ({counts})"
    describe(ax, scene.x.label, scene.y.label, title, size="small" if overlay.small else "medium")


def _least_posterior(scene: Scene) -> float:
    """The least that the best class can have."""
    return 1 / max(len(scene.present), 2)


def _outline(ax: Axes, scene: Scene) -> None:
    x, y = scene.x.centres, scene.y.centres
    best = scene.grid.best.reshape(len(y), len(x))
    # Log odds cross zero smoothly, so the boundary is found to less than a cell.
    lead = np.clip(scene.grid.lead, 1e-9, 1e3).reshape(best.shape)
    for k in np.unique(best[best >= 0])[:-1]:
        signed = np.ma.masked_array(np.where(best == k, lead, -lead), best < 0)
        ax.contour(
            x, y, signed, [0], colors=[ink()], linewidths=0.7, linestyles="solid", zorder=3.5
        )


def _name_regions(ax: Axes, scene: Scene) -> None:
    """Many colours are hard to tell apart, so name each region with room, the largest first."""
    from scipy.ndimage import distance_transform_edt

    best = scene.grid.best.reshape(len(scene.y.centres), -1)
    font, size = FontProperties(size="x-small"), np.array(size_of(ax))
    box = {"facecolor": ax.get_facecolor(), "alpha": 0.85, "linewidth": 0, "pad": 1}
    winners, areas = np.unique(best[best >= 0], return_counts=True)
    taken: list[tuple[Floats, Floats]] = []
    for k in winners[np.argsort(-areas)]:
        depth = np.asarray(distance_transform_edt(np.pad(best == k, 1)))[1:-1, 1:-1]
        row, column = np.unravel_index(depth.argmax(), depth.shape)
        name = brief(scene.classes[k], 24)
        half = np.array([width_of(name, font), font.get_size_in_points() * 1.3]) / 2 + 1
        deepest = ax.transLimits.transform((scene.x.centres[column], scene.y.centres[row])) * size
        place = deepest.clip(half, size - half)
        if all((np.abs(place - other) > half + reach).any() for other, reach in taken):
            taken.append((place, half))
            x, y = place / size
            text = ax.text(x, y, name, transform=ax.transAxes, font=font, bbox=box, **PLAIN)
            text.set(ha="center", va="center", zorder=5)


def _keys(scenes: list[Scene], overlay: Overlay) -> list[Key]:
    first = scenes[0]
    drawn = np.unique(np.concatenate([first.present, *(scene.actual for scene in scenes)]))
    keys = class_keys(
        first.classes, drawn if overlay.points else first.present, marker=overlay.points
    )
    ramp = Ramp([look(k).colour for k in first.present], _FAINTEST, _DARKEST)
    return [*keys, *overlay.keys(scenes), (ramp, f"posterior {_least_posterior(first):.2g} to 1")]
