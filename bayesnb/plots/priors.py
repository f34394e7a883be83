"""`fit.plot_priors`."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayesnb.core.types import Where
from bayesnb.display.palette import look
from bayesnb.plots import marks
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.lettering import describe
from bayesnb.plots.ticks import name_rows

_SHOWN_CLASSES = 40


def plot_priors(apriori: pd.Series[float], counts: pd.Series[Any], ax: Where) -> Figure:
    shown = np.sort(np.argsort(-counts.to_numpy(), kind="stable")[:_SHOWN_CLASSES])
    canvas = Canvas(ax, 2, (2.9, 0.6 + 0.22 * len(shown)))
    colours = [look(k).colour for k in shown]
    panels = [(apriori, "Prior probability", "{:.3g}"), (counts, "Training count", "{:,.10g}")]
    for own, (values, label, style) in zip(canvas.axes, panels, strict=True):
        marks.labelled_bars(own, values.iloc[shown], colours, map(style.format, values.iloc[shown]))
        own.margins(x=0.3)
        name_rows(own, list(values.index[shown]))
        describe(own, label, values.index.name)
    if len(shown) < len(counts):
        canvas.heading(f"The {len(shown)} largest of {len(counts):,} classes")
    return canvas.finished()
