"""A panel of what a term adds to the log odds, where it is no single distribution."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.lines import Line2D

from bayesnb.core.arrays import Floats
from bayesnb.display.palette import NEUTRAL, look
from bayesnb.families.pictures import Effects, Side
from bayesnb.model.strength import cell_strengths
from bayesnb.plots import marks
from bayesnb.plots.keys import Ramp
from bayesnb.plots.lettering import brief, ink
from bayesnb.plots.terms.panel import Panel, strongest_cells
from bayesnb.plots.ticks import name_cells, name_rows, name_ticks

_FAINTEST, _DARKEST = 0.06, 0.95
_LEVELS_ACROSS = 14


def draw_effects(panel: Panel, effects: Effects) -> None:
    priors = panel.priors[panel.classes]
    evidence = effects.evidence[panel.classes]
    scores = panel.term.weight * np.maximum(evidence, evidence.max(axis=0) - panel.term.limit)
    odds = _log_odds(scores, priors, panel.sheet.prior)
    telling = cell_strengths(effects, panel.priors).reshape(effects.shares.shape)
    counts = panel.observed and panel.observed.in_cells(effects.sides)
    if effects.sides[1:]:
        _grid(panel, effects.sides, np.where(effects.shares > 0, odds, np.nan), telling, counts)
        return
    seen = None
    if counts is not None:
        # Half a row more in each class keeps the odds finite.
        rates = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
        seen = _log_odds(np.log(rates), priors, panel.sheet.prior)
        seen[:, counts.sum(axis=0) < 5 * len(counts)] = np.nan
    _one_side(panel, effects.sides[0], odds, telling, seen)


def _log_odds(scores: Floats, priors: Floats, with_prior: bool) -> Floats:
    """What `scores` add to each class's log odds against the rest."""
    chances = np.exp(scores - scores.max(axis=0)).T * priors + 1e-12
    rest = chances @ (1 - np.eye(len(priors))) + 1e-300
    start = 0 if with_prior else np.log(priors + 1e-12) - np.log(1 - priors + 1e-12)
    odds: Floats = (np.log(chances / rest) - start).T
    return odds


def _one_side(panel: Panel, side: Side, odds: Floats, telling: Floats, seen: Floats | None) -> None:
    ax, classes = panel.ax, panel.classes
    quantity = "Log odds" if panel.sheet.prior else "Added log odds"
    if panel.is_crowded:
        _by_class(panel, side, odds, telling)
        return
    if len(classes) == 2:
        quantity += f" of {brief(panel.sheet.model.class_index[classes[1]], 16)}"
        odds, seen = odds[1:], None if seen is None else seen[1:]
    room = panel.room(len(odds))
    if side.edges is not None or (side.ordered and len(side.labels) > room):
        _steps(panel, odds)
        places = np.broadcast_to(np.arange(odds.shape[1]), odds.shape), seen
        name_cells(ax.xaxis, side)
        ax.axhline(0, color=NEUTRAL, linewidth=0.8)
        panel.describe(None, quantity)
    else:
        side, shown = _abridged(panel, side, telling, room)
        if len(odds) == 1:
            colours = marks.class_colours(classes[(odds[0, shown] > 0).astype(int)])
            ax.barh(range(len(shown)), odds[0, shown], 0.75, color=colours)
        else:
            marks.grouped_bars(ax, classes, odds[:, shown])
        panel.uses("patches")
        places = None if seen is None else seen[:, shown], marks.bar_places(len(odds), len(shown))
        name_rows(ax, side.labels, limit=24)
        ax.axvline(0, color=NEUTRAL, linewidth=0.8)
        panel.describe(quantity, None)
    if seen is not None:
        for k, x, y in zip(classes, *places, strict=False):
            ax.plot(
                x, y, "o", ms=3, mec=ink(), mew=0.5, mfc=look(k).colour if odds[1:].size else ink()
            )
        panel.explain(Line2D([], [], color=ink(), ls="", marker="o", ms=3), "observed, on its own")


def _steps(panel: Panel, odds: Floats) -> None:
    edges = np.arange(odds.shape[1] + 1) - 0.5
    if len(odds) > 1:
        x, heights = edges.repeat(2)[1:-1], odds.repeat(2, axis=1)
        marks.curves(panel.ax, panel.classes, x, heights, filled=False)
        panel.uses("lines")
        return
    for k, part in zip(panel.classes, (odds[0].clip(max=0), odds[0].clip(min=0)), strict=True):
        panel.ax.stairs(part, edges, fill=True, color=look(k).colour, linewidth=0)
    panel.ax.use_sticky_edges = False
    panel.uses("patches")


def _abridged(panel: Panel, side: Side, telling: Floats, room: int) -> tuple[Side, list[int]]:
    """Numbers and ordered levels keep every cell; other levels, those that tell most."""
    if side.edges is not None or side.ordered or len(side.labels) <= room:
        return side, list(range(len(side.labels)))
    shown = strongest_cells(telling, room).tolist()
    panel.notes.append(f"{len(shown)} of {len(side.labels):,} levels")
    return side._replace(labels=[side.labels[i] for i in shown]), shown


def _by_class(panel: Panel, side: Side, odds: Floats, telling: Floats) -> None:
    """A row for each of many classes, shaded where it is favoured."""
    side, shown = _abridged(panel, side, telling, _LEVELS_ACROSS)
    _shade(panel, marks.class_colours(panel.classes)[:, None], odds[:, shown].clip(min=0))
    name_cells(panel.ax.xaxis, side)
    names = panel.sheet.model.class_index[panel.classes]
    name_ticks(panel.ax.yaxis, names, limit=24, may_skip=len(names) > 40)
    panel.describe(None, "")


def _grid(
    panel: Panel, sides: Sequence[Side], odds: Floats, telling: Floats, counts: Floats | None
) -> None:
    """Each cell in the colour of the class that it favours most. Two sides may share the rows."""
    # Long names read best as rows, so a number goes across, or else the side with fewest letters.
    lengths = [0 if x.edges is not None else sum(len(str(y)) for y in x.labels) for x in sides]
    first = int(np.argmin(lengths))
    across, others = sides[first], [*sides[:first], *sides[first + 1 :]]
    layers = np.array([telling, telling if counts is None else counts.sum(axis=0), *odds])
    layers = np.moveaxis(layers, first + 1, -1).reshape(len(layers), -1, len(across.labels))
    down = others[0]
    if others[1:]:
        crossed = product(*(side.labels for side in others))
        names = ", ".join(str(side.name) for side in others)
        down = Side(names, [", ".join(brief(x, 14) for x in cell) for cell in crossed])
    across, columns = _abridged(panel, across, layers[0].sum(axis=0), _LEVELS_ACROSS)
    down, rows = _abridged(panel, down, layers[0].sum(axis=1), panel.room())
    _, sizes, *by_class = layers[:, rows][:, :, columns]
    favoured = panel.classes[np.nan_to_num(by_class).argmax(axis=0)]
    _shade(panel, marks.class_colours(favoured), np.max(by_class, axis=0))
    if counts is not None and sizes.any():
        y, x = np.nonzero(sizes)
        largest = min(60, 9000 / max(sizes.shape) ** 2)
        panel.ax.scatter(x, y, largest * sizes[y, x] / sizes.max(), color=ink(), linewidths=0)
        panel.explain(Line2D([], [], color=ink(), ls="", marker="o"), "area: rows observed")
    if down.edges is not None:
        panel.ax.invert_yaxis()
    name_cells(panel.ax.xaxis, across)
    name_cells(panel.ax.yaxis, down)
    panel.describe(across.name, down.name)


def _shade(panel: Panel, colours: Floats, odds: Floats) -> None:
    """A cell whose `odds` are NaN had no rows, and stays blank."""
    darkest = float(f"{np.nanmax(odds, initial=0.01):.2g}")
    opacity = np.interp(odds, [0, darkest], [_FAINTEST, _DARKEST])
    marks.cells(panel.ax, colours, np.nan_to_num(opacity))
    panel.notes.append(f"darkest {darkest:+g}")
    panel.uses("patches")
    stripes = [look(k).colour for k in panel.classes]
    quantity = "log odds" if panel.sheet.prior else "added log odds"
    panel.explain(Ramp(stripes, _FAINTEST, _DARKEST), f"{quantity}, from 0")
