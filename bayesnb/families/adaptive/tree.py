"""What several predictors say together: rules that split the rows, each finer than the last."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.counted import (
    CellEstimate,
    Counted,
    CountedEstimate,
    bounded,
    class_shares,
)
from bayesnb.families.base import Context
from bayesnb.families.pictures import Side
from bayesnb.summaries.cell_counts import CellCounts

# Each node's class shares are shrunk towards its parent's by this many rows.
PULL = 0.5


class Split(NamedTuple):
    """Split i sends a row at `node` to node 2i + 1 if `low <= code < high`, or else to 2i + 2.

    A row whose `column` is in none of its cells stays where it is.
    """

    node: int
    column: int
    low: int
    high: int


class _Layout(NamedTuple):
    """`moves` is nodes by codes, and `paths` depths by nodes, with -1 below a node's own depth."""

    columns: Ints
    moves: Ints
    paths: Ints


@dataclass(frozen=True)
class tree(Counted):
    """Its cells are its nodes. Node 0 holds every row."""

    cells: tuple[Cells, ...]
    splits: tuple[Split, ...]

    @property
    def n_cells(self) -> int:
        return 2 * len(self.splits) + 1

    @property
    def cuts(self) -> Sequence[Cells]:
        return self.cells

    def is_sound(self, summary: CellCounts, n_classes: int, n_columns: int) -> bool:
        grows = all(x.node <= 2 * i and x.column < n_columns for i, x in enumerate(self.splits))
        fits = grows and len(self.cells) == n_columns and len(self.splits) > 0
        return fits and super().is_sound(summary, n_classes, n_columns)

    @cached_property
    def _layout(self) -> _Layout:
        nodes, columns, lows, highs = np.array(self.splits).T
        sizes = np.array([cells.size for cells in self.cells])
        every, codes = np.arange(self.n_cells), np.arange(sizes.max() + 1)
        outside = (codes < lows[:, None]) | (codes >= highs[:, None])
        moves = every.repeat(len(codes)).reshape(-1, len(codes))
        known = codes < sizes[columns, None]
        moves[nodes] = np.where(known, every[1::2, None] + outside, nodes[:, None])
        asked = np.zeros(self.n_cells, np.intp)
        asked[nodes] = columns
        parents, upwards = np.concatenate([[0], nodes.repeat(2)]), [every]
        while upwards[-1].any():
            upwards.append(parents[upwards[-1]])
        steps = np.count_nonzero(upwards, axis=0) - np.arange(1, len(upwards))[:, None]
        return _Layout(asked, moves, np.where(steps < 0, -1, np.array(upwards)[steps, every]))

    def locate(self, codes: Ints) -> Ints:
        """The node where each row ends, from `codes`, columns by rows."""
        columns, moves, paths = self._layout
        rows, starts = np.arange(codes.shape[1]), columns * codes.shape[1]
        nodes: Ints = moves[0].take(codes[columns[0]])
        for _ in paths[1:]:
            nodes = moves.take(nodes * moves.shape[1] + codes.take(starts.take(nodes) + rows))
        return nodes

    def evidence(self, counts: Floats, nodes: Ints, removed: Floats | float) -> Floats:
        """Classes by `nodes`, each without the weight `removed` from those classes."""
        paths = self._layout.paths
        # A node's rows are those that end in it or below it.
        totals = np.array(
            [np.bincount(paths.ravel() + 1, np.tile(x, len(paths)), len(x) + 1) for x in counts]
        )
        shares = prior = class_shares(counts)
        for passed in paths.take(nodes, axis=1) + 1:
            own = np.maximum(totals.take(passed, axis=1) - removed, 0) * (passed > 0)
            shares = (own + PULL * shares) / (own.sum(axis=0) + PULL)
        return bounded(np.log(shares / prior))

    def estimate(self, summary: CellCounts, context: Context) -> CellEstimate:
        return _TreeEstimate(self, summary.counts[context.present] / self.unit, context)


class _TreeEstimate(CountedEstimate):
    family: tree

    def __init__(self, family: tree, counts: Floats, context: Context) -> None:
        self.family = family
        super().__init__(context, counts, family.evidence(counts, np.arange(family.n_cells), 0))

    def shown(self) -> Ints:
        """The nodes where rows end, the fullest first."""
        sizes = self.counts.sum(axis=0)
        return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]

    def sides(self) -> list[Side]:
        sides = list(map(Cells.side, self.family.cells, self.context.names))
        allowed: list[dict[int, Mask]] = [{}]
        unknown = {}
        for node, column, low, high in self.family.splits:
            codes = np.arange(len(sides[column].labels))
            inside, before = (low <= codes) & (codes < high), allowed[node].get(column, True)
            allowed += [{**allowed[node], column: before & x} for x in (inside, ~inside)]
            unknown[node] = [f"{sides[column].name} is unknown"]
        rules = [
            [_condition(sides[j], x) for j, x in allowed[node].items()] + unknown.get(node, [])
            for node in self.shown().tolist()
        ]
        return [Side("rule", [" & ".join(rule) for rule in rules])]


def _condition(side: Side, allowed: Mask) -> str:
    name, labels = side.name, np.array([str(label) for label in side.labels])
    if side.edges is None:
        negated = allowed.sum() > len(allowed) / 2
        listed = labels[allowed != negated]
        if len(listed) == 1:
            return f"{name} {'!=' if negated else '='} {listed[0]}"
        return f"{name} {'not in' if negated else 'in'} {{{', '.join(listed)}}}"
    intervals, missing = np.split(allowed, [len(side.edges) - 1])
    if not intervals.any():
        return f"{name} is missing"
    low = labels[: len(intervals)][intervals][0][1:].split(",")[0]
    high = labels[: len(intervals)][intervals][-1][:-1].split(",")[1]
    if intervals.all():
        return f"{name} is not missing"
    text = f"{name} > {low}" if intervals[-1] else f"{low} < {name} <= {high}"
    text = text.removeprefix("-Inf < ")
    return f"({text} or missing)" if missing.any() else text
