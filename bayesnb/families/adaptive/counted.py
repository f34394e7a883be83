"""Terms that put each row in one cell, and take that cell's evidence from its class counts."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.adaptive.cells import Cells, cell_reader
from bayesnb.families.base import Context, Estimate, Family, Parameters, Scorer
from bayesnb.families.pictures import Effects, Picture, Side
from bayesnb.summaries.cell_counts import CellCounts
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import count_levels

# No one table speaks against a class by more than this, so that one odd row cannot set a weight.
MOST_AGAINST = 8.0
BLOCK_ROWS = 1 << 14
_TERMS_AT_ONCE = 64


@dataclass(frozen=True)
class Adaptive(Family):
    """`unit` is the case weight that counts as one row in smoothing."""

    unit: float = field(default=1.0, kw_only=True)

    kinds = ("number", "factor", "flag")
    spans_columns = True


@dataclass(frozen=True)
class Counted(Adaptive):
    @property
    @abstractmethod
    def n_cells(self) -> int: ...

    @property
    @abstractmethod
    def cuts(self) -> Sequence[Cells]:
        """How each of its columns is cut."""

    @abstractmethod
    def locate(self, codes: Ints) -> Ints:
        """Each row's cell, or `n_cells` if it is in none, from `codes`: columns by rows."""

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> CellCounts:
        read = cell_reader(table, names, self.cuts)

        def of_block(rows: slice) -> CellCounts:
            counts = count_levels(self.locate(read(rows)), self.n_cells + 1, groups[rows])
            return CellCounts(counts[:, :-1], counts[:, -1])

        blocks = parallel.slices(table.n_rows, BLOCK_ROWS)
        return parallel.fold(of_block, blocks, table.n_rows * len(names), CellCounts.merge)

    def is_sound(self, summary: CellCounts, n_classes: int, n_columns: int) -> bool:
        fits = summary.counts.shape[1] == self.n_cells and summary.tally is None
        return fits and self.unit > 0 and summary.is_sound(n_classes, n_columns)


def class_shares(counts: Floats) -> Floats:
    """A column of each class's share of `counts`, classes by cells; none is 0."""
    totals = counts.sum(axis=1, keepdims=True) + 0.5
    return totals / totals.sum()


def bounded(evidence: Floats, most: float = MOST_AGAINST) -> Floats:
    """Classes by anything: relative to the best class, and no further below it than `most`."""
    return np.maximum(evidence - evidence.max(axis=0), -most)


class CellEstimate(Estimate):
    """A cell's evidence is the log of how many times likelier it makes each class."""

    def __init__(self, context: Context, counts: Floats, evidence: Floats) -> None:
        """Both are present classes by cells; rows in any later cell get no evidence."""
        super().__init__(context)
        self.counts = counts
        self.logs = np.zeros((len(context.classes), evidence.shape[1] + 1))
        evidence = evidence - evidence.max(axis=0)
        scale = (class_shares(counts) * np.exp(evidence)).sum(axis=0)
        self.logs[context.present, :-1] = np.where(
            evidence.any(axis=0), evidence - np.log(scale), 0
        )

    @abstractmethod
    def sides(self) -> list[Side]:
        """What the cells are; the last side runs fastest."""

    def shown(self) -> Ints | slice:
        """The cells that `sides` describes."""
        return slice(-1)

    def evidence_by_cell(self) -> Floats:
        return self.logs[:, :-1]

    def parameters(self, j: int) -> Parameters:
        sides = self.sides()
        cells = pd.MultiIndex.from_product([_index(side) for side in sides])
        names = [", ".join(map(str, cell)) for cell in cells]
        return Parameters(self.logs[:, self.shown()], [f"evidence({name})" for name in names])

    def table(self, j: int) -> pd.DataFrame:
        first, *others = map(_index, self.sides())
        columns = pd.MultiIndex.from_product([first, *others]) if others else first
        return self.context.frame(self.logs[:, self.shown()], columns)

    def picture(self, j: int) -> Picture:
        if not self.logs.any():
            return None
        sides = self.sides()
        shape = [len(side.labels) for side in sides]
        shares = np.append(self.counts.sum(axis=0), 0)[self.shown()].reshape(shape)
        return Effects(sides, self.logs[:, self.shown()].reshape(-1, *shape), shares)


class CountedEstimate(CellEstimate):
    family: Counted

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        return _scorer([(self, 1)], table)

    @staticmethod
    def scorers(
        weighted: Sequence[tuple[CountedEstimate, float]], table: Table, notes: Notes
    ) -> list[Scorer]:
        return [_scorer(weighted[x], table) for x in parallel.slices(len(weighted), _TERMS_AT_ONCE)]


def _scorer(weighted: Sequence[tuple[CountedEstimate, float]], table: Table) -> Scorer:
    """The columns are read together, and once for all the terms that cut them alike."""
    places: dict[tuple[Hashable, Cells], int] = {}
    terms = []
    for estimate, weight in weighted:
        columns = zip(estimate.context.names, estimate.family.cuts, strict=True)
        own = [places.setdefault(column, len(places)) for column in columns]
        terms.append((own, estimate.family.locate, estimate.logs * weight))
    read = cell_reader(table, [name for name, _ in places], [cells for _, cells in places])

    def score(rows: slice) -> Floats:
        codes = read(rows)
        total = np.zeros((len(weighted[0][0].logs), codes.shape[1]))
        for own, locate, logs in terms:
            total += logs.take(locate(codes.take(own, axis=0)), axis=1, mode="clip")
        return total

    return Scorer(score, BLOCK_ROWS, table.n_rows * sum(len(own) for own, _, _ in terms))


def _index(side: Side) -> pd.Index:
    return pd.Index(list(side.labels), name=side.name, tupleize_cols=False)
