"""A figure's panels, legend and heading."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from bayesnb.core.types import Where
from bayesnb.plots.keys import Key, Ramp, RampHandler
from bayesnb.plots.lettering import PLAIN, brief, caption, wrapped
from bayesnb.plots.ticks import number_ticks, wanted_length

_LEGEND_ROWS, _KEYS_INSIDE = 20, 8
# In inches.
_PAD, _LONGEST_PANEL, _LEGEND_LINE = 0.08, 9, 0.18


class Canvas:
    """`count` panels: the caller's `given` axes, or a new figure's, `size` inches inside the axes.

    Those fill a grid row by row, or only the numbered `cells` of it.
    """

    def __init__(
        self,
        given: Where,
        count: int = 1,
        size: tuple[float, float] = (4.8, 3.4),
        columns: int = 3,
        cells: Sequence[int] | None = None,
    ) -> None:
        self.is_ours, self._size, self._heading = given is None, size, ""
        # The room that the legend takes beside the panels.
        self._beside = np.zeros(2)
        if self.is_ours:
            columns, cells = 2 if count == 4 else min(columns, count), cells or range(count)
            self._open(cells[-1] // columns + 1, columns, cells)
        else:
            axes = np.ravel(np.array(given, dtype=object)).tolist()
            if not all(isinstance(ax, Axes) for ax in axes):
                raise TypeError("ax must be a matplotlib Axes, or a list or array of them.")
            if len(axes) < count:
                raise ValueError(f"This plot has {count} panels, but ax holds {len(axes)}.")
            self.axes: list[Axes] = axes[:count]
            self.figure = cast(Figure, axes[0].figure.figure)
        vars(self.figure)["_repr_mimebundle_"] = partial(_show_once, self.figure)

    def _open(self, rows: int, columns: int, cells: Sequence[int]) -> None:
        # Until it is finished the panels fill the figure, so that text is fitted to their size.
        self.figure = pyplot.figure(None, (columns * self._size[0], rows * self._size[1]))
        self._grid = self.figure.add_gridspec(rows, columns)
        self._places = [divmod(cell, columns) for cell in cells]
        self.axes = [self.figure.add_subplot(self._grid[place]) for place in self._places]
        for ax in self.axes:
            ax.set_position((0, 0, 1 / columns, 1 / rows))
            ax.set_in_layout(True)
            ax.spines[["top", "right"]].set_visible(False)
            ax.tick_params(labelsize="small")
            number_ticks(ax.xaxis)
            number_ticks(ax.yaxis)

    def legend(self, keys: Sequence[Key], title: object, in_corner: bool = False) -> None:
        """Beside our own figure, or in its empty corner; in or beside a caller's axes."""
        # matplotlib drops labels that start with an underscore, so the texts come afterwards.
        entries = [handle for handle, _ in keys], ["-"] * len(keys)
        options: dict[str, Any] = {"alignment": "left", "handler_map": {Ramp: RampHandler()}}
        options["handlelength"] = 3.6 if any(isinstance(x, Ramp) for x, _ in keys) else 2
        height = (self.figure.bbox if self.is_ours else self.axes[0].bbox).height / self.figure.dpi
        rows = max(int(height / _LEGEND_LINE), _LEGEND_ROWS if self.is_ours else 6)
        options["ncols"] = math.ceil(len(keys) / rows)
        if self.is_ours:
            in_corner = in_corner and len(keys) <= _KEYS_INSIDE + 2
            options["loc"] = "upper right" if in_corner else "outside right center"
            options["bbox_to_anchor"] = (0.97, 0.92) if in_corner else None
            legend = self.figure.legend(*entries, frameon=False, fontsize="small", **options)
        elif len(keys) > _KEYS_INSIDE and self.figure.get_layout_engine():
            options |= {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
            legend = self.axes[-1].legend(*entries, fontsize="x-small", **options)
        else:
            legend = self.axes[0].legend(*entries, fontsize="x-small", **options)
        legend.set_zorder(6)
        for text, (_, label) in zip(legend.get_texts(), keys, strict=True):
            text.set(text=brief(label), **PLAIN)
        legend.set_title(brief(title))
        legend.get_title().set(size=legend.get_texts()[0].get_fontsize(), weight="bold", **PLAIN)
        if self.is_ours and not in_corner:
            self._beside = np.array(legend.get_window_extent().size) / self.figure.dpi + 2 * _PAD

    def heading(self, text: str) -> None:
        """Above our own figure; a caller's figure is not ours to title, so under its last panel."""
        if self.is_ours:
            self._heading = text
        else:
            caption(self.axes[-1], text)

    def finished(self) -> Figure:
        """The figure; our own has grown, so that its text takes no room from the panels."""
        if not self.is_ours:
            return self.figure
        self._share_names()
        # By row and column: the width and height of the panel, and the text before and after it.
        inner, before, after = np.zeros((3, *self._grid.get_geometry(), 2))
        for place, ax in zip(self._places, self.axes, strict=True):
            wanted = np.array([wanted_length(ax.xaxis), wanted_length(ax.yaxis)]) / 72
            inner[place] = wanted.clip(self._size, np.maximum(self._size, _LONGEST_PANEL))
            whole = ax.get_tightbbox(for_layout_only=True) or ax.bbox
            before[place] = np.subtract(ax.bbox.min, whole.min) / self.figure.dpi + _PAD
            after[place] = np.subtract(whole.max, ax.bbox.max) / self.figure.dpi + _PAD
        widths = np.array([x[..., 0].max(axis=0) for x in (inner, before, after)])
        heights = np.array([x[..., 1].max(axis=1) for x in (inner, before, after)])
        self._grid.set_width_ratios(widths[0])
        self._grid.set_height_ratios(heights[0])
        width, height = widths.sum() + self._beside[0], max(heights.sum(), self._beside[1])
        if self._heading:
            text = wrapped(self._heading, 72 * (width - 2 * _PAD), FontProperties(size="medium"))
            heading = self.figure.suptitle(text, fontsize="medium", **PLAIN)
            above = heading.get_window_extent().height / self.figure.dpi + 2 * _PAD
            height = max(heights.sum() + above, self._beside[1] + 2 * above)
        self.figure.set_size_inches(width, height)
        self.figure.set_layout_engine("constrained", w_pad=_PAD, h_pad=_PAD, wspace=0, hspace=0)
        return self.figure

    def _share_names(self) -> None:
        """A long list of names is not repeated along a row of panels."""
        names = {place: _row_names(ax) for place, ax in zip(self._places, self.axes, strict=True)}
        for (row, column), ax in zip(self._places, self.axes, strict=True):
            if len(names[row, column]) > 6 and names[row, column] == names.get((row, column - 1)):
                ax.tick_params(labelleft=False)
                ax.yaxis.label.set_visible(False)


def _row_names(ax: Axes) -> list[str]:
    names = [x.get_text() for x in ax.get_yticklabels()] if wanted_length(ax.yaxis) else []
    return [ax.get_ylabel(), *names]


def _show_once(figure: Figure, **_: object) -> None:
    """A notebook shows a cell's value, then every open figure: do not be both."""
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)
