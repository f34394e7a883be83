"""One predictor's evidence, as a blend of pieces that all come from one table of counts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints, where
from bayesnb.core.errors import Notes, show
from bayesnb.data.table import Table
from bayesnb.families.adaptive.cells import Cells
from bayesnb.families.adaptive.counted import (
    BLOCK_ROWS,
    Adaptive,
    CellEstimate,
    Counted,
    CountedEstimate,
    bounded,
    class_shares,
)
from bayesnb.families.adaptive.smoothing import Piece, line, presence, shrunken
from bayesnb.families.base import Context, Estimate, Scorer
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import MISSING, Side, cell_label
from bayesnb.families.repairs import NO_EVIDENCE
from bayesnb.families.support import Support
from bayesnb.summaries.cell_counts import CellCounts
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import Tally, count_levels

_NEW_CLASS = "The terms were chosen without class {}, which they may predict badly. Fit afresh."


class Partial(NamedTuple):
    """What a predictor adds beside the others: `values` are `classes` by cells, or by `labels`.

    Like the weights, it is learned from the sample and stays when rows are added.
    """

    classes: tuple[Hashable, ...]
    labels: tuple[Hashable, ...]
    values: tuple[tuple[float, ...], ...]

    def table(self, summary: CellCounts, context: Context) -> Floats:
        """Present classes by the summary's cells."""
        n_classes, n_cells = summary.cells.shape
        table = np.zeros((n_classes + 1, n_cells + 1))
        classes = context.classes.exact_positions(self.classes)
        cells: Ints = np.arange(n_cells)
        for known in summary.factors().values():
            cells = known.positions(self.labels)
        table[np.ix_(classes, cells)] = self.values
        for k in sorted(set(where(context.present)).difference(classes.tolist())):
            context.notes.add(_NEW_CLASS, show(context.classes.labels[k]))
        return table[:-1, :-1][context.present]


@dataclass(frozen=True)
class curve(Counted):
    """A number in fine `cells`, whose values average `centres`."""

    cells: Cells
    centres: tuple[float, ...]
    pieces: tuple[Piece, ...] = ()
    partial: Partial | None = None

    @property
    def n_cells(self) -> int:
        return self.cells.size

    @property
    def cuts(self) -> Sequence[Cells]:
        return (self.cells,)

    def locate(self, codes: Ints) -> Ints:
        return codes.ravel()

    def estimate(self, summary: CellCounts, context: Context) -> CellEstimate:
        return _CurveEstimate(self, summary, context, np.array(self.centres))


@dataclass(frozen=True)
class levels(Adaptive):
    """A factor, with a cell for every level that it ever meets."""

    pieces: tuple[Piece, ...] = ()
    partial: Partial | None = None

    support = Support(reads="label")

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> CellCounts:
        (factor,) = table.factors(names)
        counts = count_levels(factor.codes, len(factor.levels), groups)
        missing = groups[factor.codes < 0].totals()
        return CellCounts(counts[:, :0], missing, Tally((factor.levels,), (counts,)))

    def is_sound(self, summary: CellCounts, n_classes: int, n_columns: int) -> bool:
        return bool(summary.tally) and self.unit > 0 and summary.is_sound(n_classes, n_columns)

    def estimate(self, summary: CellCounts, context: Context) -> CellEstimate:
        centres = np.arange(summary.cells.shape[1], dtype=np.float64)
        return _LevelsEstimate(self, summary, context, centres)


class _ShapeEstimate(CellEstimate):
    """The last cell is that of missing values, which say nothing unless a piece is for them."""

    def __init__(
        self, family: curve | levels, summary: CellCounts, context: Context, centres: Floats
    ) -> None:
        self.family, self.summary = family, summary
        counts = summary.cells[context.present] / family.unit
        missing = summary.outside[context.present] / family.unit
        evidence = np.zeros((len(counts), counts.shape[1] + 1))
        for kind, width, pull, share in family.pieces:
            own = presence(counts, missing) if kind == "missing" else counts
            if kind == "line":
                logs = line(own, 0, centres)[1]
            else:
                logs = np.log(shrunken(own, 0, kind, [width], [pull])[1][0, 0] / class_shares(own))
            logs = share * bounded(logs)
            evidence[:, :-1] += logs[:, :1] if kind == "missing" else logs
            evidence[:, -1] += logs[:, 1] if kind == "missing" else 0
        if family.partial:
            evidence[:, :-1] += family.partial.table(summary, context)
        self.unseen = ~counts.any(axis=0)
        self.uses_missing = any(piece.kind == "missing" for piece in family.pieces)
        is_constant = np.count_nonzero(~self.unseen) < 2 and not self.uses_missing
        context.note_columns(NO_EVIDENCE, np.array([is_constant]))
        super().__init__(context, np.column_stack([counts, missing]), evidence)

    def shown(self) -> slice:
        return slice(-1 if self.uses_missing else -2)


class _CurveEstimate(_ShapeEstimate, CountedEstimate):
    family: curve

    def sides(self) -> list[Side]:
        cells = Cells(self.family.cells.edges, missing=self.uses_missing)
        return [cells.side(self.context.names[0])]


class _LevelsEstimate(_ShapeEstimate):
    def scorer(self, table: Table, notes: Notes) -> Scorer:
        known = self.summary.factors()[0]
        (factor,) = table.factors(self.context.names)
        codes = matched_codes(factor, self.context.names[0], known, self.unseen, notes)

        def score(rows: slice) -> Floats:
            # The last cell, -1, is for new levels and says nothing; -2 is for the missing.
            cells = np.subtract(codes[rows], factor.codes[rows] < 0, dtype=np.intp)
            return self.logs.take(cells, axis=1)

        return Scorer(score, BLOCK_ROWS, table.n_rows)

    @staticmethod
    def scorers(
        weighted: Sequence[tuple[_LevelsEstimate, float]], table: Table, notes: Notes
    ) -> list[Scorer]:
        # Text is coded sooner all at once, and the table keeps the codes.
        table.factors([estimate.context.names[0] for estimate, _ in weighted])
        return Estimate.scorers(weighted, table, notes)

    def sides(self) -> list[Side]:
        known = self.summary.factors()[0]
        labels = [*map(cell_label, known.labels), *[MISSING] * self.uses_missing]
        return [Side(self.context.names[0], labels, ordered=known.ordered)]
