"""One panel of `fit.plot`, in the form that suits the term's family."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesnb.core.arrays import Floats
from bayesnb.families.pictures import Bars, Curves, Normals, Picture, Steps
from bayesnb.model.model import Model
from bayesnb.plots import marks
from bayesnb.plots.canvas import brief, caption, describe, name_rows, name_ticks

SHOWN_LEVELS = 12
_SHOWN_EDGES = 9
_DOTTED_COUNTS = 60


class Painter:
    """Draws the classes that have rows, each scaled by its prior if `prior`."""

    def __init__(self, model: Model, prior: bool) -> None:
        self.classes = np.flatnonzero(model.present)
        self._prior = prior
        self._weights = model.priors[self.classes, None] if prior else 1.0

    def _heights(self, table: pd.DataFrame) -> Floats:
        heights: Floats = table.to_numpy(np.float64)[self.classes]
        return heights * self._weights

    def _quantity(self, name: str) -> str:
        return f"Prior \N{MULTIPLICATION SIGN} {name}" if self._prior else name.capitalize()

    def panels(self, name: Hashable, picture: Picture) -> Iterator[Callable[[Axes], None]]:
        if not isinstance(picture, Normals):
            yield partial(self._panel, name, picture)
        elif len(picture.names) == 1:
            yield partial(self._margin, picture)
        else:
            # In this order the first few panels are all the pairs of the first few columns.
            for j in range(len(picture.names)):
                yield from (partial(self._pair, picture.only([i, j])) for i in range(j))

    def _panel(self, name: Hashable, picture: Curves | Steps | Bars | None, ax: Axes) -> None:
        if picture is None or not np.isfinite(self._heights(picture.heights)).any():
            ax.text(0.5, 0.5, "No evidence", ha="center", va="center", transform=ax.transAxes)
            ax.set(xticks=[], yticks=[])
            describe(ax, name)
        elif isinstance(picture, Steps):
            self._bins(ax, name, *picture)
        elif isinstance(picture, Bars):
            self._levels(ax, name, picture.heights, picture.noun)
        elif picture.discrete:
            self._counts(ax, name, picture.heights)
        else:
            x = picture.heights.columns.to_numpy(np.float64)
            self._curves(ax, name, x, self._heights(picture.heights))

    def _curves(self, ax: Axes, name: Hashable, x: Floats, heights: Floats) -> None:
        marks.curves(ax, self.classes, x, heights)
        marks.cut_spike(ax, heights)
        ax.locator_params(axis="x", nbins=6)
        describe(ax, name, self._quantity("density"))

    def _counts(self, ax: Axes, name: Hashable, curve: pd.DataFrame) -> None:
        x = curve.columns.to_numpy(np.float64)
        size = 4 if len(x) <= _DOTTED_COUNTS else 0
        marks.curves(ax, self.classes, x, self._heights(curve), markersize=size, linewidth=1)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        describe(ax, name, self._quantity("probability"))

    def _bins(self, ax: Axes, name: Hashable, table: pd.DataFrame, edges: Floats) -> None:
        steps = np.arange(len(edges), dtype=np.float64)
        marks.outlines(ax, self.classes, steps, self._heights(table))
        inner = np.arange(1, len(edges) - 1)[:: max(1, -(-(len(edges) - 2) // _SHOWN_EDGES))]
        ends = [str(table.columns[i]).split(",")[0][1:] for i in inner]
        name_ticks(ax.xaxis, [f"{float(end):.15g}" for end in ends], inner)
        describe(ax, f"{brief(name)} (bin edges)", self._quantity("probability"))

    def _levels(self, ax: Axes, name: Hashable, table: pd.DataFrame, noun: str) -> None:
        heights = self._heights(table)
        shown = np.sort(np.argsort(-np.ptp(heights, axis=0), kind="stable")[:SHOWN_LEVELS])
        marks.grouped_bars(ax, self.classes, heights[:, shown])
        name_rows(ax, list(table.columns[shown]), limit=22)
        describe(ax, self._quantity("probability"), name)
        if len(shown) < table.shape[1]:
            caption(ax, f"The {len(shown)} of {table.shape[1]:,} {noun} that differ most.")

    def _margin(self, normals: Normals, ax: Axes) -> None:
        means, sds = normals.means[self.classes], np.sqrt(normals.covariances[self.classes, 0])
        x = np.unique(means + sds * np.linspace(-3.6, 3.6, 145))
        heights = np.exp(-(((x - means) / sds) ** 2) / 2) / (sds * np.sqrt(2 * np.pi))
        self._curves(ax, normals.names[0], x, heights * self._weights)

    def _pair(self, normals: Normals, ax: Axes) -> None:
        for k in self.classes.tolist():
            marks.ellipse(ax, k, normals.means[k], normals.covariances[k])
        describe(ax, normals.names[0], normals.names[1], "Means and 95% ellipses")
