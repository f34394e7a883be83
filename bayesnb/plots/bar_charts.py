"""What `plot_explanation` and `plot_importance` draw."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bayesnb.core.types import Where
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.lettering import brief, describe, ink
from bayesnb.plots.ticks import name_rows


def plot_log_odds(
    odds: pd.Series[float], posterior: pd.Series[float], pair: tuple[int, int], top: int, ax: Where
) -> Figure:
    """`odds` has the prior, then each term, for the first class of `pair` against the second."""
    terms = odds.iloc[1:]
    terms = terms.iloc[np.argsort(-terms.abs().to_numpy(), kind="stable")]
    rows = [(odds.index[0], odds.iloc[0]), *terms.iloc[:top].items()]
    if len(terms) > top:
        rows.append((f"{len(terms) - top:,} more", terms.iloc[top:].sum()))
    labels, values = zip(*rows, ("Total", odds.sum()), strict=True)
    canvas = Canvas(ax, size=(4.4, 0.5 + 0.26 * len(values)))
    (own,), names = canvas.axes, [brief(posterior.index[k], 24) for k in pair]
    first, second = (look(k).colour for k in pair)
    sides = first, NEUTRAL if second == first else second
    colours = [sides[value < 0] for value in map(float, values)]
    texts = (
        f"{value:+,.{2 if abs(value) < 100 else 0}f}".replace("-", "\N{MINUS SIGN}")
        for value in values
    )
    own.use_sticky_edges = False
    marks.labelled_bars(own, values, colours, texts)
    own.axvline(0, color=ink(), linewidth=0.8)
    own.axhline(len(values) - 1.5, color=NEUTRAL, linewidth=0.6)
    name_rows(own, labels, limit=72)
    chances = [f"{name} {posterior.iloc[k]:.3g}" for name, k in zip(names, pair, strict=True)]
    describe(own, f"Log odds, {names[0]} to {names[1]}", title=f"Posterior: {', '.join(chances)}")
    canvas.legend(
        [(Patch(color=x), posterior.index[k]) for x, k in zip(sides, pair, strict=True)], "Favours"
    )
    return canvas.finished()


def plot_ranking(values: pd.Series[float], label: str, top: int, ax: Where) -> Figure:
    shown = values.sort_values(ascending=False, kind="stable").iloc[:top]
    canvas = Canvas(ax, size=(4.4, 0.5 + 0.24 * len(shown)))
    (own,) = canvas.axes
    marks.labelled_bars(own, shown.fillna(0), NEUTRAL, map("{:.3f}".format, shown))
    name_rows(own, list(shown.index))
    title = f"The top {top} of {len(values):,} predictors" if len(values) > top else ""
    describe(own, label, title=title)
    return canvas.finished()
