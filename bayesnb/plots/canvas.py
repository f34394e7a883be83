"""Figures, and the ways to write on them that keep a label as plain text."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from matplotlib import pyplot, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bayesnb.display.palette import look

# Without these, a label with two dollar signs is typeset as mathematics.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
_LEGEND_ENTRIES, _LEGEND_ROWS = 36, 14
_LETTERS_PER_INCH = 14

Key = tuple[Artist, object]


class _ShownOnce(Figure):
    def _repr_mimebundle_(self, **_: Any) -> None:
        """A notebook shows a cell's value, then every open figure: do not be both."""
        if "inline" in pyplot.get_backend():
            pyplot.close(self)


class Canvas:
    """`count` panels: the caller's `given` axes, or else a new figure's, each `size` inches.

    Those fill a grid row by row, or only the numbered `cells` of it.
    """

    def __init__(
        self,
        given: Any,
        count: int = 1,
        size: tuple[float, float] = (5.6, 4),
        columns: int = 3,
        cells: Sequence[int] | None = None,
    ) -> None:
        self.is_ours = given is None
        if self.is_ours:
            columns, cells = 2 if count == 4 else min(columns, count), cells or range(count)
            rows = cells[-1] // columns + 1
            inches = columns * size[0], rows * size[1]
            self.figure = pyplot.figure(None, inches, FigureClass=_ShownOnce)
            self.figure.set_layout_engine("constrained", wspace=0.05)
            self.axes = [self.figure.add_subplot(rows, columns, cell + 1) for cell in cells]
            for ax in self.axes:
                ax.spines[["top", "right"]].set_visible(False)
            return
        axes = np.ravel(np.array(given, dtype=object)).tolist()
        if not all(isinstance(ax, Axes) for ax in axes):
            raise TypeError("ax must be a matplotlib Axes, or a list or array of them.")
        if len(axes) < count:
            raise ValueError(f"This plot has {count} panels, but ax holds {len(axes)}.")
        self.axes, self.figure = axes[:count], cast(Figure, axes[0].figure.figure)

    def legend(self, keys: Sequence[Key], title: object, in_corner: bool = False) -> None:
        """Beside our own figure, or in its empty corner; inside the first of a caller's axes."""
        # matplotlib drops labels that start with an underscore, so the texts come afterwards.
        entries = [handle for handle, _ in keys], ["-"] * len(keys)
        options: dict[str, Any] = {
            "ncols": math.ceil(len(keys) / _LEGEND_ROWS),
            "alignment": "left",
        }
        if self.is_ours:
            place = {"loc": "outside right center", "fontsize": "small"}
            corner = {"loc": "upper right", "bbox_to_anchor": (0.95, 0.9)}
            options |= corner if in_corner else place
            legend = self.figure.legend(*entries, frameon=False, **options)
        else:
            legend = self.axes[0].legend(*entries, fontsize="x-small", **options)
        for text, (_, label) in zip(legend.get_texts(), keys, strict=True):
            text.set(text=brief(label), **PLAIN)
        legend.set_title(brief(title))
        legend.get_title().set(size=legend.get_texts()[0].get_fontsize(), weight="bold", **PLAIN)
        if self.is_ours and not in_corner:
            width = legend.get_window_extent().width / self.figure.dpi
            self.figure.set_figwidth(self.figure.get_figwidth() + width)

    def heading(self, text: str) -> None:
        """Above our own figure; a caller's figure is not ours to title, so under its last panel."""
        if self.is_ours:
            self.figure.suptitle(text, fontsize="medium", **PLAIN)
        else:
            caption(self.axes[-1], text)


def abridged(keys: list[Key]) -> list[Key]:
    rest = len(keys) - _LEGEND_ENTRIES
    more = (Patch(visible=False), f"and {rest:,} more")
    return keys if rest <= 1 else [*keys[:_LEGEND_ENTRIES], more]


def ink() -> Any:
    """The current style's colour for text, which shows on its background."""
    return rcParams["text.color"]


def brief(label: object, limit: int = 32) -> str:
    """One line; a long label keeps both its ends, as either may be what tells it apart."""
    text = " ".join(str(label).splitlines())
    return text if len(text) <= limit else f"{text[: limit - 11]}…{text[-10:]}"


def describe(ax: Axes, x: object = "", y: object = "", title: str = "") -> None:
    ax.set_xlabel(brief(x, 48), **PLAIN)
    ax.set_ylabel(brief(y, 40), **PLAIN)
    ax.set_title(title, loc="left", fontsize="medium", **PLAIN)


def name_ticks(axis: Axis, labels: Iterable[object], at: Any = None, limit: int = 32) -> None:
    """Label positions 0, 1, ... or `at`; labels that would collide side by side are slanted."""
    texts = [brief(label, limit) for label in labels]
    crowded = len(texts) * (max(map(len, texts), default=0) + 1) > 0.8 * _letters_across(axis.axes)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    options = slant if crowded and axis is axis.axes.xaxis else {}
    axis.set_ticks(range(len(texts)) if at is None else at, texts, **PLAIN, **options)


def name_rows(ax: Axes, labels: Sequence[object], limit: int = 32) -> None:
    """Label the rows of a horizontal bar chart, the first on top."""
    name_ticks(ax.yaxis, labels, limit=limit)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def caption(ax: Axes, text: str) -> None:
    """Small print under the x label, wrapped to the panel."""
    ax.annotate(
        textwrap.fill(text, max(_letters_across(ax), 24)),
        (0, 0),
        (0, -6),
        xycoords=("axes fraction", ax.xaxis.label),
        textcoords="offset points",
        va="top",
        fontsize="small",
        **PLAIN,
    )


def _letters_across(ax: Axes) -> int:
    return int(_LETTERS_PER_INCH * ax.bbox.width / ax.figure.dpi)


def class_key(position: int, label: object, line: bool = True, marker: bool = True) -> Key:
    colour, shape, dashes = look(position)
    style: dict[str, Any] = {"marker": shape if marker else "", "ls": dashes if line else ""}
    return Line2D([], [], color=colour, linewidth=2, **style), label
