"""The rows on top of the regions, and rings around those that are misclassified."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bayesnb.core.arrays import Floats, Ints
from bayesnb.plots import marks
from bayesnb.plots.keys import Key
from bayesnb.plots.lettering import ink, size_of
from bayesnb.plots.regions.scene import Ruler, Scene

# More rings than this would merge, and hide the points that they mark.
_ALL_RINGS = 60
_POINTS_IN_A_MATRIX = 600


class Overlay(NamedTuple):
    """What to draw of the rows; the panels of a matrix are `small`."""

    points: bool
    rings: bool
    small: bool = False

    @property
    def _most(self) -> int:
        return _POINTS_IN_A_MATRIX if self.small else marks.SHOWN_POINTS

    def draw(self, ax: Axes, scene: Scene) -> None:
        if not self.points:
            return
        rows, random = marks.some_rows(len(scene.actual), self._most), np.random.default_rng(0)
        x, y = (_jittered(ruler, random)[rows] for ruler in (scene.x, scene.y))
        areas = (0.55 if self.small else 1) * marks.point_areas(rows, scene.weights)
        marks.points(ax, x, y, scene.actual[rows], areas)
        if not self.rings:
            return
        widths, wrong = np.sqrt(areas) * 1.3 + 2, np.flatnonzero(scene.wrong[rows])
        if len(wrong) > _ALL_RINGS:
            places = ax.transLimits.transform(np.column_stack([x, y])[wrong]) * size_of(ax)
            wrong = wrong[
                _apart(places[: 4 * _ALL_RINGS], widths[wrong] + 1)[
                    : 25 if self.small else _ALL_RINGS
                ]
            ]
        ax.scatter(x[wrong], y[wrong], widths[wrong] ** 2, fc="none", ec=ink(), lw=0.7, zorder=4)

    def keys(self, scenes: list[Scene]) -> list[Key]:
        if not (self.points and self.rings):
            return []
        drawn = (x.wrong[marks.some_rows(len(x.wrong), self._most)] for x in scenes)
        some = any(wrong.sum() > _ALL_RINGS for wrong in drawn)
        ring = Line2D([], [], ls="", marker="o", ms=8, mfc="none", mec=ink(), mew=0.7)
        return [(ring, "some of the misclassified" if some else "misclassified")]

    def notes(self, scene: Scene) -> list[str]:
        if not self.points:
            return []
        rulers = scene.x, scene.y
        outside = np.any(
            [np.abs(x.positions.clip(*x.limits()) - x.positions) > 0 for x in rulers], 0
        )
        sentences = {
            "Points are jittered.": any(map(_spread, rulers)),
            "Outlying rows lie beyond the axes.": outside.any(),
        }
        notes = marks.about_points(len(scene.actual), scene.weights, self._most)
        return notes + [sentence for sentence, applies in sentences.items() if applies]


def _spread(ruler: Ruler) -> float:
    """How far points may move: within their cells, or off the stripes that whole numbers make."""
    if ruler.is_discrete:
        return 0.38
    values = ruler.positions
    return 0.45 if not (values % 1).any() and len(values) > 10 * len(pd.unique(values)) else 0


def _jittered(ruler: Ruler, random: np.random.Generator) -> Floats:
    return ruler.positions + _spread(ruler) * random.uniform(-1, 1, len(ruler.positions))


def _apart(places: Floats, widths: Floats) -> Ints:
    """Each ring in turn, unless it would touch one that was kept."""
    kept: list[int] = []
    for i, place in enumerate(places):
        if (np.hypot(*(places[kept] - place).T) > (widths[kept] + widths[i]) / 2).all():
            kept.append(i)
    return np.array(kept)
