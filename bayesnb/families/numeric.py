"""The block-by-block work that all families of numbers share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import Notes, show
from bayesnb.data.numbers import EVERY, Block, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Estimate, Scorer
from bayesnb.families.repairs import UNSEEN
from bayesnb.summaries.base import ArraySummary
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums

Arrays = TypeVar("Arrays", bound=ArraySummary)


def summarize_blocks(
    numbers: Numbers, groups: Groups, summarize: Callable[[Block, Groups], Arrays]
) -> Arrays:
    """Summarise each block, merge those down the rows, and set the strips side by side."""
    blocks = parallel.slices(numbers.n_rows, numbers.rows_for_summary(groups.n_classes))

    def down(strip: slice) -> Arrays:
        return parallel.fold(
            lambda rows: summarize(numbers.read(rows, strip), groups[rows]),
            blocks,
            numbers.cells,
            lambda above, below: above.merge(below),
        )

    strips = parallel.run(down, numbers.strips(), numbers.cells)
    return type(strips[0]).side_by_side(strips)


def sum_counts(numbers: Numbers, groups: Groups, counts: Callable[[Block], Floats]) -> Sums:
    """Class totals of what `counts` makes of each block; sparse data stays sparse."""

    def summarize(block: Block, groups: Groups) -> Sums:
        total = block.sums(counts(block), groups)
        count = np.broadcast_to(groups.totals()[:, None], total.shape)
        return Sums(count if block.missing is None else block.observed(groups), total)

    return summarize_blocks(numbers.keeping_sparse(), groups, summarize)


class NumericEstimate(Estimate):
    """An estimate that scores blocks of numbers."""

    # Whether `score` can take the stored cells of a sparse matrix alone.
    skips_zeros = False
    # The columns in which training saw no positive value, so that one is skipped.
    unseen: Mask | None = None

    @abstractmethod
    def score(self, block: Block) -> Floats:
        """Classes by rows, summed over the block's strip of columns. It may change the block."""

    def shared_part(self, values: Floats) -> Floats | float:
        """The part of one column's log density that `score` leaves out as equal in all classes."""
        return 0.0

    def grid(self, j: int) -> Floats | None:
        """Values that span term j's distributions, inside their support."""
        return None

    def _numbers(self, table: Table, notes: Notes) -> Numbers:
        numbers = table.numbers(self.setting.names)
        numbers = numbers.keeping_sparse() if self.skips_zeros else numbers
        if self.unseen is not None and self.unseen.any():
            for rows in parallel.slices(numbers.n_rows, numbers.block_rows):
                for block in (numbers.read(rows, strip) for strip in numbers.strips()):
                    met = block.names_where((block.values > 0) & block.per_cell(self.unseen))
                    notes.add(UNSEEN, *(f"presence of {show(name)}" for name in met))
        return numbers

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        numbers = self._numbers(table, notes)
        first, *others = numbers.strips()

        def score(rows: slice) -> Floats:
            total = self.score(numbers.read(rows, first))
            for strip in others:
                total += self.score(numbers.read(rows, strip))
            return total

        return Scorer(score, numbers.block_rows, numbers.cells)

    def contributions(self, table: Table, notes: Notes) -> list[Floats]:
        numbers = self._numbers(table, notes).dense()
        columns = range(len(numbers.names))
        return parallel.run(lambda j: self._log_density(numbers, j), columns, numbers.cells)

    def _log_density(self, numbers: Numbers, j: int) -> Floats:
        block = numbers.read(EVERY, slice(j, j + 1))
        shared = np.nan_to_num(self.shared_part(block.values[0]))
        return self.score(block) + shared

    def curve(self, j: int) -> pd.DataFrame | None:
        grid, names = self.grid(j), self.setting.names
        if grid is None:
            return None
        numbers = Numbers(names, [grid] * len(names), len(grid), str)
        with np.errstate(all="ignore"):
            densities = np.exp(self._log_density(numbers, j))
        return self.setting.frame(densities, pd.Index(grid, name=names[j], tupleize_cols=False))
