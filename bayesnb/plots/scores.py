"""Rows along the linear discriminants."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesnb.core.arrays import Floats
from bayesnb.core.types import Where
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.drawn_rows import DrawnRows
from bayesnb.plots.keys import class_keys
from bayesnb.plots.lettering import caption, describe


def plot_scores(
    scores: Floats, shares: Floats, drawn: DrawnRows, labels: pd.Index[Any], ax: Where
) -> Figure:
    """Rows by discriminants: a scatter of the first two, or each class's histogram of the one."""
    canvas = Canvas(ax)
    (own,) = canvas.axes
    names = [f"LD{j + 1} ({share:.1%} of the trace)" for j, share in enumerate(shares[:2])]
    classes = drawn.actual
    present = np.unique(classes)
    weights = np.ones(len(classes)) if drawn.weights is None else drawn.weights
    if len(names) == 1:
        edges = np.histogram_bin_edges(scores, 30)
        heights = [
            np.histogram(scores[:, 0], edges, density=True, weights=weights * (classes == k))[0]
            for k in present
        ]
        marks.outlines(own, present, edges, np.array(heights))
        own.set_ylim(bottom=0)
        describe(own, names[0], "Density")
    else:
        rows = marks.some_rows(len(scores))
        areas = marks.point_areas(rows, drawn.weights)
        marks.points(own, scores[rows, 0], scores[rows, 1], classes[rows], areas)
        own.set_aspect("equal", adjustable="datalim")
        describe(own, *names)
        if notes := marks.about_points(len(scores), drawn.weights):
            caption(own, " ".join(notes))
    flat = len(names) == 1
    canvas.legend(class_keys(labels, present, line=flat, marker=not flat), labels.name)
    return canvas.finished()
