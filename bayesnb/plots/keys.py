"""The entries of a legend."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.legend_handler import HandlerBase
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.typing import ColorType

from bayesnb.display.palette import look

_MOST_CLASSES, _STRIPES, _SHADES = 36, 3, 5

Key = tuple[Artist, object]


def class_keys(
    labels: pd.Index[Any], classes: Iterable[int], line: bool = False, marker: bool = False
) -> list[Key]:
    """A line, a marker, both, or else a patch of colour. -1 is a class that the model lacks."""
    keys: list[Key] = []
    for k in classes:
        colour, shape, dashes = look(k)
        style: dict[str, Any] = {"marker": shape if marker else "", "ls": dashes if line else ""}
        handle = Line2D([], [], color=colour, lw=2, **style) if line or marker else Patch(fc=colour)
        keys.append((handle, labels[k] if k >= 0 else "(other)"))
    rest = len(keys) - _MOST_CLASSES
    more = Patch(visible=False), f"and {rest:,} more"
    return keys if rest <= 1 else [*keys[:_MOST_CLASSES], more]


class Ramp(Artist):
    """A stripe for each of a few `colours`, whose opacity grows from `faintest` to `darkest`."""

    def __init__(self, colours: Sequence[ColorType], faintest: float, darkest: float) -> None:
        super().__init__()
        self.colours, self.opacities = colours[:_STRIPES], np.linspace(faintest, darkest, _SHADES)


class RampHandler(HandlerBase):
    def create_artists(self, _: Any, ramp: Any, *box: Any) -> list[Artist]:
        *_, width, height, _, transform = box
        across, up = width / _SHADES, 1.5 * height / len(ramp.colours)
        return [
            Rectangle((j * across, 1.25 * height - (i + 1) * up), across, up, **style)
            for i, colour in enumerate(ramp.colours)
            for j, opacity in enumerate(ramp.opacities)
            for style in [{"fc": colour, "alpha": opacity, "lw": 0, "transform": transform}]
        ]
