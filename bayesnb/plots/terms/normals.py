"""A panel of a joint normal: one column's density, the ellipses of two, or the means of many."""

from __future__ import annotations

import numpy as np

from bayesnb.display.palette import NEUTRAL
from bayesnb.families.pictures import Normals
from bayesnb.plots import marks
from bayesnb.plots.drawn_rows import bulk, padded
from bayesnb.plots.lettering import describe
from bayesnb.plots.terms.densities import draw_densities
from bayesnb.plots.terms.panel import Panel
from bayesnb.plots.ticks import name_rows

_POINTS, _SHOWN_MEANS = 800, 10


def draw_normals(panel: Panel, normals: Normals) -> None:
    """Of more than two axes, the strongest come first."""
    if len(normals.names) == 1:
        _margin(panel, normals)
    elif len(normals.names) == 2:
        _pair(panel, normals)
    else:
        _means(panel, normals)


def _margin(panel: Panel, normals: Normals) -> None:
    means, sds = normals.means[panel.classes], np.sqrt(normals.covariances[panel.classes, 0])
    x = np.unique(means + sds * np.linspace(-3.6, 3.6, 145))
    heights = np.exp(-(((x - means) / sds) ** 2) / 2) / (sds * np.sqrt(2 * np.pi))
    draw_densities(panel, normals.names[0], x, heights)


def _pair(panel: Panel, normals: Normals) -> None:
    ax, observed = panel.ax, panel.observed
    for k in panel.classes.tolist():
        marks.ellipse(ax, k, normals.means[k], normals.covariances[k], not panel.is_crowded)
    panel.uses("lines")
    panel.uses("markers")
    panel.explain("means and 95% ellipses")
    if observed and all(map(observed.has_numbers, normals.names)):
        reach = ax.dataLim.get_points().T.copy()
        rows = marks.some_rows(len(observed.rows.actual), _POINTS)
        x, y = (observed.numbers(name) for name in normals.names)
        areas = 0.6 * marks.point_areas(rows, observed.rows.weights)
        marks.points(ax, x[rows], y[rows], observed.rows.actual[rows], areas)
        across, up = np.hstack([reach, [bulk(x), bulk(y)]])
        ax.set(xlim=padded(across.min(), across.max()), ylim=padded(up.min(), up.max()))
    if len(panel.sheet.model.terms) > 1:
        panel.describe(*normals.names)
    else:
        describe(ax, normals.names[0], normals.names[1])


def _means(panel: Panel, normals: Normals) -> None:
    count = min(_SHOWN_MEANS, panel.room(1 if panel.is_crowded else len(panel.classes)))
    shown, priors = (
        normals.only(list(range(len(normals.names)))[:count]),
        panel.priors[panel.classes],
    )
    means = shown.means[panel.classes]
    sds = np.sqrt(priors @ np.diagonal(shown.covariances[panel.classes], axis1=1, axis2=2))
    gaps = (means - priors @ means) / sds
    if panel.is_crowded:
        classes, rows = panel.classes.repeat(gaps.shape[1]), marks.bar_places(*gaps.shape)
        marks.points(panel.ax, gaps.ravel(), rows.ravel(), classes, np.full(gaps.size, 16.0))
        panel.ax.hlines(np.arange(1, gaps.shape[1]) - 0.5, gaps.min(), gaps.max(), NEUTRAL, lw=0.3)
    else:
        marks.grouped_bars(panel.ax, panel.classes, gaps)
    panel.uses("markers" if panel.is_crowded else "patches")
    panel.ax.axvline(0, color=NEUTRAL, linewidth=0.8)
    name_rows(panel.ax, shown.names)
    if count < len(normals.names):
        panel.notes.append(f"{count} of {len(normals.names):,} columns")
    panel.describe("Class mean \N{MINUS SIGN} overall, in sds", None)
