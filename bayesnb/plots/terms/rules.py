"""A panel of bars whose labels are too long for an axis, and so stand above them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties

from bayesnb.core.arrays import Floats, Ints
from bayesnb.display.palette import NEUTRAL
from bayesnb.plots import marks
from bayesnb.plots.lettering import PLAIN, brief, size_of, wrapped
from bayesnb.plots.terms.panel import Panel

# The bar, and the space below it, in lines of text.
_BAR, _GAP = 0.8, 0.7


def draw_rules(panel: Panel, labels: Sequence[Hashable], lengths: Floats, classes: Ints) -> None:
    """As many as there is room for, from the first. Each bar has the colour of its class."""
    ax, font = panel.ax, FontProperties(size="x-small")
    width, height = size_of(ax)
    room, tops = height / (1.2 * font.get_size_in_points()), [0.0]
    for label in labels:
        text = wrapped(brief(label, 240), width - 4, font)
        if (end := tops[-1] + len(text.splitlines()) + _BAR + _GAP) > room + _GAP and tops[1:]:
            break
        place: dict[str, Any] = {"transform": ax.get_yaxis_transform(), "va": "top", "font": font}
        box = {"facecolor": ax.get_facecolor(), "linewidth": 0, "pad": 0}
        ax.text(0.01, tops[-1], text, bbox=box, linespacing=1.1, **place, **PLAIN)
        tops.append(end)
    count = len(tops) - 1
    middles = np.array(tops[1:]) - _GAP - _BAR / 2
    ax.barh(middles, lengths[:count], _BAR, color=marks.class_colours(classes[:count]))
    ax.axvline(0, color=NEUTRAL, linewidth=0.8)
    ax.set(ylim=(max(min(room, 1.4 * tops[-1]), tops[-1]), -0.2), yticks=[])
    ax.spines["left"].set_visible(False)
    panel.uses("patches")
    if count < len(labels):
        panel.notes.append(f"the {count} strongest of {len(labels):,} rules")
