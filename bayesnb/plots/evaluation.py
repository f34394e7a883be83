"""Plots of a confusion matrix and a tuning table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from bayesnb.core.errors import show, show_all
from bayesnb.core.types import Where
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.plots.canvas import Canvas
from bayesnb.plots.lettering import brief, caption, describe, ink
from bayesnb.plots.ticks import name_rows, name_ticks

_NUMBERED_CLASSES, _NAMED_CLASSES = 20, 40
_SHOWN_SETTINGS = 25
_METRIC_NAMES = {"brier": "Brier score", "auc": "AUC", "f1": "F1"}
_KINDS = ("heatmap", "counts")


def plot_confusion(table: pd.DataFrame, kind: str, ax: Where) -> Figure:
    if kind not in (*_KINDS, "both"):
        raise ValueError(f"kind is one of {show_all((*_KINDS, 'both'))}; not {show(kind)}.")
    kinds = _KINDS if kind == "both" else (kind,)
    side = float(np.clip(1.5 + 0.28 * len(table), 2.4, 6.5))
    canvas = Canvas(ax, len(kinds), (side, side))
    for own, name in zip(canvas.axes, kinds, strict=True):
        (_heat_map if name == "heatmap" else _totals)(own, table)
    return canvas.finished()


def _count_text(count: float) -> str:
    return f"{count:,.0f}" if count % 1 == 0 or count >= 100 else f"{count:.3g}"


def _heat_map(ax: Axes, table: pd.DataFrame) -> None:
    counts = table.to_numpy(np.float64)
    # Shading by count would hide every error in a small class.
    shares = counts / np.where(counts.any(axis=0), counts.sum(axis=0), 1)
    image = ax.imshow(shares, cmap="Greys", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    beside = ax.inset_axes((1.04, 0, 0.04, 1))
    beside.tick_params(labelsize="small")
    ax.figure.colorbar(image, beside, label="Share of the actual class", format=PercentFormatter(1))
    if len(table) <= _NUMBERED_CLASSES:
        size = "medium" if len(table) <= 6 else "x-small"
        for (i, j), count in np.ndenumerate(counts):
            colour = "white" if shares[i, j] > 0.55 else "black"
            # Among many classes, the zeros would hide the few mistakes.
            text = _count_text(count) if count or len(table) <= 6 else ""
            ax.text(j, i, text, ha="center", va="center", color=colour, size=size)
    for axis in (ax.xaxis, ax.yaxis):
        name_ticks(axis, table.index, limit=28, may_skip=len(table) > _NAMED_CLASSES)
    ax.spines[:].set_visible(True)
    describe(ax, "Actual", "Predicted", f"Accuracy {np.trace(counts) / counts.sum():.1%}")


def _totals(ax: Axes, table: pd.DataFrame) -> None:
    actual, predicted = table.sum(axis=0).to_numpy(), table.sum(axis=1).to_numpy()
    shown = np.sort(np.argsort(-actual, kind="stable")[:_NAMED_CLASSES])
    rows, colours = np.arange(len(shown)), [look(k).colour for k in shown]
    filled = ax.barh(rows - 0.2, actual[shown], 0.36, color=colours, edgecolor=colours)
    hollow = ax.barh(rows + 0.2, predicted[shown], 0.36, color="none", edgecolor=colours)
    if len(shown) <= _NUMBERED_CLASSES:
        size = "small" if len(shown) <= 6 else "x-small"
        for bars in (filled, hollow):
            ax.bar_label(bars, fmt=_count_text, padding=3, fontsize=size)
    ax.margins(x=0.25)
    name_rows(ax, list(table.index[shown]), limit=28)
    describe(ax, "Count")
    keys = [Patch(color=NEUTRAL), Patch(facecolor="none", edgecolor=NEUTRAL)]
    above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    ax.legend(keys, ["Actual", "Predicted"], ncols=2, frameon=False, **above)
    if len(shown) < len(table):
        caption(ax, f"The {len(shown)} largest of {len(table):,} classes.")


def plot_tuning(
    table: pd.DataFrame, settings: Sequence[Mapping[str, Any]], metric: str, ax: Where
) -> Figure:
    """The rows of `table` are the `settings`, best first."""
    table = table.dropna(subset="log_loss")
    shown = table.iloc[:_SHOWN_SETTINGS]
    labels = [brief(_setting_text(setting), 56) for setting in settings[: len(shown)]]
    canvas = Canvas(ax, size=(4.4, 0.6 + 0.26 * len(shown)))
    (own,), scores = canvas.axes, shown[metric]
    errors = shown[f"{metric}_se"]
    own.errorbar(scores, range(len(shown)), xerr=errors, fmt="o", color=ink(), ecolor=NEUTRAL)
    own.axvline(scores.iloc[0], color=NEUTRAL, linestyle=":", linewidth=1)
    name_rows(own, labels, limit=56)
    name = _METRIC_NAMES.get(metric, metric.replace("_", " "))
    title = "Settings, best first"
    if len(shown) < len(table):
        title = f"The best {len(shown)} of {len(table):,} settings"
    describe(own, f"Cross-validated {name} ± 1 standard error", title=title)
    return canvas.finished()


def _setting_text(setting: Mapping[str, Any]) -> str:
    options = (f"{name}={getattr(value, '__name__', value)}" for name, value in setting.items())
    return ", ".join(options) or "(defaults)"
