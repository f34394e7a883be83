"""A panel of what a term adds to the log odds, where it is no single distribution."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bayesnb.core.arrays import Floats, Ints
from bayesnb.display.palette import DISTINCT_COLOURS, NEUTRAL, look
from bayesnb.families.pictures import Effects, Side
from bayesnb.model.strength import cell_strengths
from bayesnb.plots import marks
from bayesnb.plots.keys import Ramp
from bayesnb.plots.lettering import brief, ink
from bayesnb.plots.terms.panel import Panel, strongest_cells
from bayesnb.plots.terms.rules import draw_rules
from bayesnb.plots.ticks import name_cells

_FAINTEST, _DARKEST, _EMPTY = 0.02, 0.95, 0.25
_LEVELS_ACROSS, _LEAST_OBSERVED = 16, 5


def draw_effects(panel: Panel, effects: Effects) -> None:
    priors = panel.priors[panel.classes]
    evidence = effects.evidence[panel.classes]
    scores = panel.term.weight * np.maximum(evidence, evidence.max(axis=0) - panel.term.limit)
    odds = _log_odds(scores, priors, panel.sheet.prior)
    telling = cell_strengths(effects, panel.priors).reshape(effects.shares.shape)
    observed = None if effects.has_rules(panel.term.columns) else panel.observed
    counts = observed.in_cells(effects.sides) if observed else None
    if effects.sides[1:]:
        _grid(panel, effects.sides, np.where(effects.shares > 0, odds, np.nan), telling, counts)
        return
    seen = None
    if counts is not None:
        # Half a row more in each class keeps the odds finite.
        rates = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
        seen = _log_odds(np.log(rates), priors, panel.sheet.prior)
        seen[:, counts.sum(axis=0) < _LEAST_OBSERVED] = np.nan
    _one_side(panel, effects, odds, telling, seen)


def _log_odds(scores: Floats, priors: Floats, with_prior: bool) -> Floats:
    """What `scores` add to each class's log odds against the rest."""
    priors = priors.clip(1e-12, 1 - 1e-12)
    chances = np.exp(scores - scores.max(axis=0)).T * priors + 1e-300
    rest = chances @ (1 - np.eye(len(priors))) + 1e-300
    start = 0 if with_prior else np.log(priors / (1 - priors))
    odds: Floats = (np.log(chances / rest) - start).T
    return odds


def _one_side(
    panel: Panel, effects: Effects, odds: Floats, telling: Floats, seen: Floats | None
) -> None:
    (side,) = effects.sides
    classes, quantity = panel.classes, _quantity(panel).capitalize()
    favoured = classes[odds.argmax(axis=0)]
    if len(classes) == 2:
        quantity += f" of {brief(panel.sheet.model.class_index()[classes[1]], 16)}"
        odds, seen = odds[1:], None if seen is None else seen[1:]
    if effects.has_rules(panel.term.columns):
        order = np.argsort(-telling, kind="stable")
        draw_rules(panel, [side.labels[i] for i in order], odds.max(axis=0)[order], favoured[order])
        panel.describe(quantity, "")
    elif panel.is_crowded:
        side, shown = _abridged(panel, side, telling, _LEVELS_ACROSS)
        _shade(panel, odds[:, shown].clip(min=0))
        panel.describe_by_class(side)
    elif side.edges is not None or (side.ordered and len(side.labels) > panel.room(len(odds))):
        _steps(panel, side, odds, seen)
        panel.describe(None, quantity)
    else:
        side, shown = _abridged(panel, side, telling, panel.room(len(odds)))
        _bars(panel, odds[:, shown], favoured[shown], None if seen is None else seen[:, shown])
        panel.name_levels(side.labels)
        panel.describe(quantity, None)


def _quantity(panel: Panel) -> str:
    return "log odds" if panel.sheet.prior else "added log odds"


def _bars(panel: Panel, odds: Floats, favoured: Ints, seen: Floats | None) -> None:
    if len(odds) == 1:
        panel.ax.barh(range(len(favoured)), odds[0], 0.75, color=marks.class_colours(favoured))
    else:
        marks.grouped_bars(panel.ax, panel.classes, odds)
    panel.uses("patches")
    panel.ax.use_sticky_edges = False
    panel.ax.axvline(0, color=NEUTRAL, linewidth=0.8)
    if seen is not None:
        _observed(panel, seen, marks.bar_places(*seen.shape))


def _steps(panel: Panel, side: Side, odds: Floats, seen: Floats | None) -> None:
    ax, edges = panel.ax, _true_edges(side)
    if edges is None:
        edges = np.arange(odds.shape[1] + 1) - 0.5
        name_cells(ax.xaxis, side)
        panel.notes += [] if side.edges is None else [f"{len(side.edges) - 1:,} bins, not to scale"]
    if len(odds) > 1:
        marks.curves(ax, panel.classes, edges.repeat(2)[1:-1], odds.repeat(2, axis=1), False)
    else:
        for k, part in zip(panel.classes, (odds[0].clip(max=0), odds[0].clip(min=0)), strict=True):
            ax.stairs(part, edges, fill=True, color=look(k).colour, linewidth=0)
    panel.uses("lines" if len(odds) > 1 else "patches")
    ax.use_sticky_edges = False
    ax.axhline(0, color=NEUTRAL, linewidth=0.8)
    if seen is not None:
        _observed(panel, np.broadcast_to((edges[1:] + edges[:-1]) / 2, seen.shape), seen)


def _true_edges(side: Side) -> Floats | None:
    """Where to draw bins to scale, if there are many and a few do not take all the room."""
    if side.edges is None or not 6 <= len(side.edges) - 1 == len(side.labels):
        return None
    widths = np.diff(inner := side.edges[1:-1])
    if (usual := np.median(widths)) < 0.4 * widths.mean():
        return None
    return np.array([inner[0] - usual, *inner, inner[-1] + usual])


def _observed(panel: Panel, x: Floats, y: Floats) -> None:
    style: dict[str, Any] = {"ls": "", "marker": "o", "ms": 3, "mec": ink(), "mew": 0.6}
    for k, *places in zip(panel.classes, x, y, strict=False):
        panel.ax.plot(*places, mfc=look(k).colour if len(x) > 1 else "none", **style)
    panel.explain("observed, as the only predictor", Line2D([], [], mfc="none", **style))


def _abridged(
    panel: Panel, side: Side, telling: Floats, room: int, noun: str = "levels"
) -> tuple[Side, list[int]]:
    """Numbers and ordered levels keep every cell; other levels, those that tell most."""
    if side.edges is not None or side.ordered or len(side.labels) <= room:
        return side, list(range(len(side.labels)))
    shown = strongest_cells(telling, room).tolist()
    panel.notes.append(f"{len(shown)} of {len(side.labels):,} {noun}")
    return side._replace(labels=[side.labels[i] for i in shown]), shown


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
    across, columns = _abridged(panel, across, layers[0].sum(axis=0), _LEVELS_ACROSS, "columns")
    down, rows = _abridged(panel, down, layers[0].sum(axis=1), panel.room(), "rows")
    _, sizes, *by_class = layers[:, rows][:, :, columns]
    favoured = panel.classes[np.nan_to_num(by_class).argmax(axis=0)]
    _shade(panel, np.max(by_class, axis=0), favoured)
    if len(panel.classes) > DISTINCT_COLOURS:
        # So many colours are hard to tell apart, so each cell has its class's marker too.
        y, x = np.nonzero(~np.isnan(by_class[0]))
        areas = (
            np.full(len(x), 16.0) if counts is None else 6 + 50 * sizes[y, x] / (sizes.max() or 1)
        )
        marks.points(panel.ax, x + 0.0, y + 0.0, favoured[y, x], areas)
        panel.uses("markers")
    elif counts is not None and sizes.any():
        y, x = np.nonzero(sizes)
        largest = min(60, 9000 / max(sizes.shape) ** 2)
        panel.ax.scatter(x, y, largest * sizes[y, x] / sizes.max(), color=ink(), linewidths=0)
        panel.explain("area: rows observed", Line2D([], [], color=ink(), ls="", marker="o"))
    if down.edges is not None:
        panel.ax.invert_yaxis()
    name_cells(panel.ax.xaxis, across)
    name_cells(panel.ax.yaxis, down)
    panel.describe(across.name, down.name)


def _shade(panel: Panel, odds: Floats, favoured: Ints | None = None) -> None:
    """In the colours of the `favoured` classes, or in one. A cell of NaN had no rows."""
    colours = marks.class_colours(np.zeros(1, int) if favoured is None else favoured)
    darkest, empty = float(f"{np.nanmax(odds, initial=0.01):.2g}"), np.isnan(odds)
    opacity = np.where(empty, _EMPTY, np.interp(odds, [0, darkest], [_FAINTEST, _DARKEST]))
    marks.cells(panel.ax, np.where(empty[..., None], to_rgba(NEUTRAL), colours), opacity)
    panel.notes.append(f"darkest {darkest:+g}")
    if favoured is not None:
        panel.uses("patches")
    stripes = [look(k).colour for k in ([0] if favoured is None else panel.classes)]
    panel.explain(f"{_quantity(panel)}, from 0", Ramp(stripes, _FAINTEST, _DARKEST))
    if empty.any():
        panel.explain("no training rows", Patch(facecolor=NEUTRAL, alpha=_EMPTY))
