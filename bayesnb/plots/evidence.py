"""Plots of what matters: to one prediction, to the response, and along the discriminants."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.plots import marks
from bayesnb.plots.canvas import (
    Canvas,
    abridged,
    brief,
    caption,
    class_key,
    describe,
    ink,
    name_rows,
)
from bayesnb.plots.drawn_rows import DrawnRows


def plot_log_odds(
    odds: pd.Series[float], posterior: pd.Series[float], pair: tuple[int, int], top: int, ax: Any
) -> Figure:
    """`odds` has the prior, then each term, for the first class of `pair` against the second."""
    terms = odds.iloc[1:]
    terms = terms.iloc[np.argsort(-terms.abs().to_numpy(), kind="stable")]
    rows = [(odds.index[0], odds.iloc[0]), *terms.iloc[:top].items()]
    if len(terms) > top:
        rows.append((f"{len(terms) - top:,} more", terms.iloc[top:].sum()))
    labels, values = zip(*rows, ("Total", odds.sum()), strict=True)
    canvas = Canvas(ax, size=(6.4, 1.4 + 0.3 * len(values)))
    (own,), names = canvas.axes, [brief(posterior.index[k], 16) for k in pair]
    colours = [look(pair[0] if value >= 0 else pair[1]).colour for value in values]
    texts = (f"{value:+.2f}".replace("-", "\N{MINUS SIGN}") for value in values)
    own.use_sticky_edges = False
    marks.labelled_bars(own, values, colours, texts)
    own.axvline(0, color=ink(), linewidth=0.8)
    own.axhline(len(values) - 1.5, color=NEUTRAL, linewidth=0.6)
    name_rows(own, labels, limit=40)
    chances = [f"{name} {posterior.iloc[k]:.3g}" for name, k in zip(names, pair, strict=True)]
    describe(own, f"Log odds, {names[0]} to {names[1]}", title=f"Posterior: {', '.join(chances)}")
    canvas.legend([(Patch(color=look(k).colour), posterior.index[k]) for k in pair], "Favours")
    return canvas.figure


def plot_ranking(values: pd.Series[float], label: str, top: int, ax: Any) -> Figure:
    shown = values.sort_values(ascending=False, kind="stable").iloc[:top]
    canvas = Canvas(ax, size=(6, 1.2 + 0.28 * len(shown)))
    (own,) = canvas.axes
    marks.labelled_bars(own, shown.fillna(0), NEUTRAL, map("{:.3f}".format, shown))
    name_rows(own, list(shown.index))
    title = f"The top {top} of {len(values):,} predictors" if len(values) > top else ""
    describe(own, label, title=title)
    return canvas.figure


def plot_scores(
    scores: Floats, shares: Floats, cases: DrawnRows, labels: pd.Index, ax: Any
) -> Figure:
    """Rows by discriminants: a scatter of the first two, or each class's histogram of the one."""
    canvas = Canvas(ax)
    (own,) = canvas.axes
    names = [f"LD{j + 1} ({share:.1%} of the trace)" for j, share in enumerate(shares[:2])]
    classes = cases.actual
    present, weights = (
        np.unique(classes),
        np.ones(len(classes)) if cases.weights is None else cases.weights,
    )
    if len(names) == 1:
        edges = np.histogram_bin_edges(scores, 30)
        heights = [
            np.histogram(scores[:, 0], edges, density=True, weights=weights * (classes == k))[0]
            for k in present
        ]
        marks.outlines(own, present, edges, np.array(heights))
        describe(own, names[0], "Density")
    else:
        rows = marks.some_rows(len(scores))
        areas = marks.point_areas(rows, cases.weights)
        marks.points(own, scores[rows, 0], scores[rows, 1], classes[rows], areas)
        own.set_aspect("equal", adjustable="datalim")
        describe(own, *names)
        if notes := marks.about_points(len(scores), cases.weights):
            caption(own, " ".join(notes))
    flat = len(names) == 1
    keys = [class_key(k, labels[k] if k >= 0 else "(other)", flat, not flat) for k in present]
    canvas.legend(abridged(keys), labels.name)
    return canvas.figure
