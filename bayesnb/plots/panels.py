"""One panel of `fit.plot`, in the form that suits the term's family."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesnb.core.arrays import Floats
from bayesnb.families import bernoulli, binned, lognormal, multinomial, poisson
from bayesnb.families.joint_estimate import JointEstimate
from bayesnb.model.model import Model, Place
from bayesnb.plots import marks
from bayesnb.plots.canvas import brief, caption, describe, name_rows, name_ticks

SHOWN_LEVELS = 12
_SHOWN_EDGES = 9
_DOTTED_COUNTS = 60
# A log-normal's tail is drawn until it has fallen to this share of its peak.
_TAIL = 2e-3


class Painter:
    """Draws the classes that have rows, each scaled by its prior if `prior`."""

    def __init__(self, model: Model, prior: bool) -> None:
        self.classes = np.flatnonzero(model.digest.counts > 0)
        self._prior = prior
        self._weights = model.priors[self.classes, None] if prior else 1.0

    def _heights(self, table: pd.DataFrame) -> Floats:
        heights: Floats = table.to_numpy(np.float64)[self.classes]
        return heights * self._weights

    def _quantity(self, name: str) -> str:
        return f"Prior \N{MULTIPLICATION SIGN} {name}" if self._prior else name.capitalize()

    def term(self, name: Hashable, place: Place, ax: Axes) -> None:
        family, estimate, j = place
        curve = estimate.curve(j)
        table = estimate.table(j) if curve is None and family.has_empty_cells else curve
        if table is None or not np.isfinite(self._heights(table)).any():
            ax.text(0.5, 0.5, "No evidence", ha="center", va="center", transform=ax.transAxes)
            ax.set(xticks=[], yticks=[])
            describe(ax, name)
        elif isinstance(family, binned):
            self._bins(ax, name, table, np.array(family.bins))
        elif isinstance(family, poisson):
            self._counts(ax, name, table)
        elif curve is not None:
            self._densities(ax, name, curve, isinstance(family, lognormal))
        elif isinstance(family, bernoulli):
            self._levels(ax, name, table.set_axis(["absent", "present"], axis=1), "levels")
        else:
            self._levels(
                ax, name, table, "columns" if isinstance(family, multinomial) else "levels"
            )

    def _densities(self, ax: Axes, name: Hashable, curve: pd.DataFrame, long_tail: bool) -> None:
        if long_tail:
            visible = curve.ge(_TAIL * curve.max(axis=1), axis=0).any().to_numpy()
            curve = curve.iloc[:, : np.flatnonzero(visible)[-1] + 1]
        self._curves(ax, name, curve.columns.to_numpy(np.float64), self._heights(curve))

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

    def _normals(self, estimate: JointEstimate, columns: list[int]) -> tuple[Floats, Floats]:
        """Each class's means and covariance matrix, which may be one that they share."""
        covariances = estimate.covariances[:, columns][:, :, columns]
        shape = (len(self.classes), len(columns), len(columns))
        return estimate.means[self.classes][:, columns], np.broadcast_to(covariances, shape)

    def margin(self, estimate: JointEstimate, column: int, ax: Axes) -> None:
        means, covariances = self._normals(estimate, [column])
        sds = np.sqrt(covariances[:, 0])
        x = np.unique(means + sds * np.linspace(-3.6, 3.6, 145))
        heights = np.exp(-(((x - means) / sds) ** 2) / 2) / (sds * np.sqrt(2 * np.pi))
        self._curves(ax, estimate.axis_names[column], x, heights * self._weights)

    def pair(self, estimate: JointEstimate, columns: list[int], ax: Axes) -> None:
        for k, mean, covariance in zip(
            self.classes, *self._normals(estimate, columns), strict=True
        ):
            marks.ellipse(ax, int(k), mean, covariance)
        x, y = (estimate.axis_names[j] for j in columns)
        describe(ax, x, y, "Means and 95% ellipses")
