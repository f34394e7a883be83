"""Plots of what a score does: ROC, gains, precision, lift and reliability. They can be overlaid."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from bayesnb.core.errors import show, show_all
from bayesnb.core.types import Where
from bayesnb.display.palette import COLOURS, NEUTRAL, look
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.lettering import PLAIN, brief, describe

_KINDS = ("roc", "gains", "precision_recall", "lift")
_SETS = {"both": _KINDS[:2], "all": _KINDS}
_PANEL = (3.5, 3.5)
_REFERENCE, _NAMED = "reference", "named"


class Style(NamedTuple):
    """`position` is the positive class's among the classes."""

    positive: object
    position: int
    label: str | None
    color: ColorType | None

    def settled(self, ax: Axes) -> Style:
        """With the class's colour, or the next that `ax` does not show yet."""
        if self.color is not None:
            return self
        shown: list[Any] = [line.get_color() for line in ax.lines]
        taken = set(map(to_hex, shown + [bar.get_facecolor() for bar in ax.patches]))
        colours = [look(self.position + step).colour for step in range(len(COLOURS))]
        return self._replace(color=next((x for x in colours if to_hex(x) not in taken), NEUTRAL))

    def key(self, fact: str = "") -> str:
        if self.label is None:
            return fact or "By score"
        return f"{brief(self.label)} ({fact})" if fact else brief(self.label)


def plot_roc(
    curve: pd.DataFrame,
    auc: float,
    average_precision: float,
    kind: str,
    style: Style,
    ax: Where,
) -> Figure:
    if kind not in (*_KINDS, *_SETS):
        raise ValueError(f"kind is one of {show_all((*_KINDS, *_SETS))}; not {show(kind)}.")
    kinds, positive = _SETS.get(kind, (kind,)), brief(style.positive, 20)
    canvas = Canvas(ax, len(kinds), _PANEL)
    style = style.settled(canvas.axes[0])
    for own, name in zip(canvas.axes, kinds, strict=True):
        if name == "roc":
            _line(own, 1 - curve["specificity"], curve["sensitivity"], style, f"AUC {auc:.3f}")
            _finish(own, [0, 1], [0, 1], "Chance", "lower right")
            describe(
                own, "1 \N{MINUS SIGN} specificity", "Sensitivity", f"ROC curve for {positive}"
            )
        elif name == "gains":
            _line(own, curve["targeted"], curve["cumulative_gain"], style)
            _finish(own, [0, 1], [0, 1], "Chance", "lower right")
            labels = "Share of rows targeted, highest score first", f"Share of {positive} found"
            describe(own, *labels, f"Cumulative gains for {positive}")
        elif name == "precision_recall":
            precision, fact = curve["precision"].bfill(), f"AP {average_precision:.3f}"
            _line(own, curve["sensitivity"], precision, style, fact, drawstyle="steps-pre")
            _finish(own, [0, 1], [precision.iloc[-1]] * 2, "Chance", "lower center")
            describe(own, "Recall", "Precision", f"Precision and recall for {positive}")
        else:
            _deciles(own, curve, style)
            labels = "Tenth of the rows, highest score first", f"Rate of {positive} over the mean"
            describe(own, *labels, f"Decile lift for {positive}")
    return canvas.finished()


def plot_reliability(table: pd.DataFrame, error: float, style: Style, ax: Where) -> Figure:
    canvas = Canvas(ax, size=_PANEL)
    (own,) = canvas.axes
    style, stated = style.settled(own), table["predicted"]
    _line(own, stated, table["observed"], style, f"error {error:.3f}", marker="o", markersize=4)
    own.vlines(stated, table["lower"], table["upper"], color=style.color, linewidth=1)
    _finish(own, [0, 1], [0, 1], "Calibrated", "upper left")
    subject = "the most probable class" if style.positive is None else brief(style.positive, 20)
    describe(own, "Mean posterior", "Observed rate", f"Reliability for {subject}")
    return canvas.finished()


def _line(ax: Axes, x: Any, y: Any, style: Style, fact: str = "", **options: Any) -> None:
    options |= {"color": style.color, "linewidth": 1.8, "zorder": 3, "gid": _NAMED}
    ax.plot(x.to_numpy(), y.to_numpy(), label=style.key(fact), **options)


def _deciles(ax: Axes, curve: pd.DataFrame, style: Style) -> None:
    # Interpolating shares the positives of tied scores evenly among their rows.
    found = np.interp(np.linspace(0, 1, 11), curve["targeted"], curve["cumulative_gain"])
    deciles = np.arange(1, 11)
    first = ax.bar(deciles, np.diff(found) * 10, color=style.color)[0]
    first.set(gid=_NAMED, label=style.key())
    groups = [x for x in ax.containers if isinstance(x, BarContainer) and x[0].get_gid() == _NAMED]
    width = 0.8 / len(groups)
    for place, bars in enumerate(groups):
        for decile, bar in zip(deciles, bars, strict=True):
            bar.set(x=decile - 0.4 + place * width, width=width)
    ax.set_xticks(deciles)
    _finish(ax, [0.4, 10.6], [1, 1], "Chance", "upper right")


def _finish(ax: Axes, x: list[float], y: list[float], reference: str, corner: Any) -> None:
    """Draw the line of reference, once, and list it after every curve."""
    if not any(a.get_gid() == _REFERENCE and list(a.get_ydata()) == y for a in ax.lines):  # type: ignore[arg-type]
        ax.plot(x, y, color=NEUTRAL, linestyle=":", linewidth=1, label=reference, gid=_REFERENCE)
    if x == [0, 1]:
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    # matplotlib drops labels that start with an underscore, so the texts come afterwards.
    named: list[Artist] = [a for a in (*ax.lines, *ax.patches) if a.get_gid() == _NAMED]
    others = [a for a in ax.get_legend_handles_labels()[0] if a not in named]
    keys = {(a.get_label(), a in named and id(a)): a for a in named + others}
    legend = ax.legend(
        keys.values(), ["-"] * len(keys), loc=corner, frameon=False, fontsize="small"
    )
    for text, (label, _) in zip(legend.get_texts(), keys, strict=True):
        text.set(text=label, **PLAIN)
