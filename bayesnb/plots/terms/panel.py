"""What the panels of `fit.plot` share: classes, titles, the choice of levels, and the legend."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from bayesnb.core.arrays import Floats, Ints
from bayesnb.families.pictures import Side
from bayesnb.model.model import Model
from bayesnb.model.strength import is_weighted
from bayesnb.model.term import FittedTerm
from bayesnb.plots import marks
from bayesnb.plots.keys import Key, class_keys
from bayesnb.plots.lettering import brief, describe, subtitle
from bayesnb.plots.terms.observed import Observed
from bayesnb.plots.ticks import name_cells, name_rows, name_ticks, rows_with_room

_MOST_LEVELS, _MOST_BARS, _NAMED_CLASSES = 20, 64, 40
_LETTERS = 26


@dataclass
class Sheet:
    """`titled` panels have their names on top; a lone panel's name labels an axis if it can."""

    model: Model
    prior: bool
    observed: Observed | None
    titled: bool
    can_grow: bool
    # What the panels have drawn so far that the legend must explain.
    coloured: set[str] = field(default_factory=set)
    explained: dict[str, Key] = field(default_factory=dict)

    def keys(self) -> list[Key]:
        classes = np.flatnonzero(self.model.present)
        lines, markers = "lines" in self.coloured, "markers" in self.coloured
        keys = (
            class_keys(self.model.class_index(), classes, lines, markers) if self.coloured else []
        )
        return [*keys, *self.explained.values()]


class Panel:
    """Of the classes that have rows."""

    def __init__(self, sheet: Sheet, ax: Axes, term: FittedTerm) -> None:
        self.sheet, self.ax, self.term, self.observed = sheet, ax, term, sheet.observed
        self.classes: Ints = np.flatnonzero(sheet.model.present)
        self.priors: Floats = sheet.model.priors
        self.is_crowded = len(self.classes) > marks.FEW_CLASSES
        self.notes = [f"weight {term.weight:.2g}"] if is_weighted(sheet.model) else []

    def uses(self, mark: str) -> None:
        """Record that classes are told apart by "lines", "markers" or "patches" in their looks."""
        self.sheet.coloured.add(mark)

    def explain(self, label: str, handle: Artist | None = None) -> None:
        self.sheet.explained[label] = handle or Patch(visible=False), label

    def scaled(self, heights: Floats) -> Floats:
        return heights * self.priors[self.classes, None] if self.sheet.prior else heights

    def quantity(self, name: str) -> str:
        return f"Prior \N{MULTIPLICATION SIGN} {name}" if self.sheet.prior else name.capitalize()

    def room(self, bars: int = 1) -> int:
        """How many levels can be named, if each has so many bars."""
        most = min(_MOST_LEVELS, _MOST_BARS // bars)
        return most if self.sheet.can_grow else max(min(most, rows_with_room(self.ax) - 1), 3)

    def describe(self, x: object, y: object, name: Hashable = None) -> None:
        """An axis whose label is None shows the term's values."""
        name = brief(self.term.name if name is None else name, 64)
        name += f" | {brief(', '.join(map(str, self.term.given)))}" * bool(self.term.given)
        notes = "; ".join(self.notes)
        notes = notes[:1].upper() + notes[1:]
        if self.sheet.titled or not (x is None or y is None):
            describe(self.ax, x or "", y or "", name, weight="bold")
            if notes:
                subtitle(self.ax, notes)
        else:
            describe(
                self.ax, name if x is None else x, name if y is None else y, notes, size="small"
            )

    def name_levels(self, labels: Sequence[Hashable]) -> None:
        """The rows of a bar chart. A few long names may take two lines."""
        lines = 2 if 2 * len(labels) <= rows_with_room(self.ax) else 1
        name_rows(self.ax, labels, _LETTERS, lines)

    def describe_by_class(self, side: Side) -> None:
        """Of shaded cells with a row for each class."""
        name_cells(self.ax.xaxis, side)
        names = self.sheet.model.class_index()[self.classes]
        name_ticks(self.ax.yaxis, names, limit=28, may_skip=len(names) > _NAMED_CLASSES)
        self.ax.tick_params(axis="y", length=0)
        self.describe(None, "")


def strongest_cells(strengths: Floats, count: int) -> Ints:
    """The positions of the strongest, in their own order."""
    return np.sort(np.argsort(-strengths, kind="stable")[:count])
