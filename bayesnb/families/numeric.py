"""The block-by-block work that all families of numbers share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, starmap
from operator import iadd
from typing import TypeVar

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, Mask, run_starts
from bayesnb.core.errors import Notes, show
from bayesnb.data.numbers import EVERY, Block, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Estimate, Scorer
from bayesnb.families.pictures import Curves, Picture
from bayesnb.families.repairs import UNSEEN
from bayesnb.summaries.base import ArraySummary
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums, remainder

Arrays = TypeVar("Arrays", bound=ArraySummary)
_MOST_GRID_POINTS = 5000
# A strip of fewer rows is mostly Python, where threads only wait for each other.
_ROWS_WORTH_SHARING = 800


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

    if len(strips := numbers.strips()) == 1:
        return down(strips[0])
    found = parallel.run(down, strips, numbers.cells)
    return type(found[0]).side_by_side(found)


def sum_counts(numbers: Numbers, groups: Groups, counts: Callable[[Block], Floats]) -> Sums:
    """Class totals of what `counts` makes of each block; sparse data stays sparse."""
    if numbers.is_sparse:
        return _sum_stored(numbers.keeping_sparse(), groups, counts)

    def summarize(block: Block, groups: Groups) -> Sums:
        gaps = None if block.missing is None else block.sums(block.missing, groups)
        return _sums(groups, block.sums(counts(block), groups), gaps)

    return summarize_blocks(numbers, groups, summarize)


def _sum_stored(numbers: Numbers, groups: Groups, counts: Callable[[Block], Floats]) -> Sums:
    """Rows are read in class order, so that the few totals that a block adds to stay cached."""
    order = groups.codes.argsort(kind="stable")
    in_order = groups[order]
    ordered = replace(numbers, selected=order, row_label=lambda at: numbers.row_label(order[at]))

    def of_block(rows: slice) -> tuple[Ints, Floats, Floats | None]:
        block, own = ordered.read(rows), in_order[rows]
        gaps = None if block.missing is None else block.sums(block.missing, own)
        return own.codes[run_starts(own.codes)], block.sums(counts(block), own), gaps

    def by_class(pieces: list[tuple[Ints, Floats]]) -> Floats:
        whole = np.zeros((groups.n_classes, len(numbers.names)))
        for k, own in chain.from_iterable(starmap(zip, pieces)):
            whole[k] += own
        return whole

    blocks = parallel.slices(numbers.n_rows, numbers.rows_for_summary(groups.n_classes))
    found = parallel.run(of_block, blocks, numbers.cells)
    gaps = [(classes, own) for classes, _, own in found if own is not None]
    return _sums(groups, by_class([x[:2] for x in found]), by_class(gaps) if gaps else None)


def _sums(groups: Groups, total: Floats, gaps: Floats | None) -> Sums:
    """`gaps` is the weight of the missing cells."""
    rows = groups.totals()[:, None]
    count = np.broadcast_to(rows, total.shape) if gaps is None else remainder(rows, gaps)
    return Sums(count, total)


class Adder:
    """Adds up the terms of a block, each by its weight. Coefficients are columns by classes."""

    def __init__(self, block: Block, weights: Floats | None = None) -> None:
        self.block, self._weights = block, weights

    def _weighted(self, coefficients: Floats) -> Floats:
        return coefficients if self._weights is None else coefficients * self._weights[:, None]

    def dot(self, coefficients: Floats, cells: Floats | Mask) -> Floats:
        """Of a coefficient times a value for each cell."""
        return self.block.dot(self._weighted(coefficients), cells)

    def observed(self, coefficients: Floats) -> Floats:
        """Of a coefficient for every cell that is not missing, stored or not."""
        own, missing = self._weighted(coefficients)[self.block.strip], self.block.missing
        # A product is far quicker than a sum down many short rows.
        every: Floats = (np.ones(len(own)) @ own)[:, None]
        return every if missing is None else every - self.dot(coefficients, missing)

    def each(self, scores: Iterable[tuple[int, Floats]], n_classes: int) -> Floats:
        """Of the scores, classes by rows, of some of the block's columns, each by its position."""
        total = np.zeros((n_classes, self.block.values.shape[1]))
        for i, own in scores:
            total += own if self._weights is None else own * self._weights[self.block.strip][i]
        return total


class _Apart(Adder):
    """Keeps the terms of a dense block apart: terms by classes by rows."""

    def dot(self, coefficients: Floats, cells: Floats | Mask) -> Floats:
        return coefficients[self.block.strip, :, None] * cells[:, None]

    def observed(self, coefficients: Floats) -> Floats:
        if self.block.missing is None:
            return coefficients[self.block.strip, :, None]
        return self.dot(coefficients, ~self.block.missing)

    def each(self, scores: Iterable[tuple[int, Floats]], n_classes: int) -> Floats:
        every = np.zeros((len(self.block.values), n_classes, self.block.values.shape[1]))
        for i, own in scores:
            every[i] = own
        return every


class NumericEstimate(Estimate):
    """An estimate that scores blocks of numbers."""

    # Whether `score` can take the stored cells of a sparse matrix alone.
    skips_zeros = False
    # Whether its values are counts, with probabilities in place of densities.
    is_discrete = False
    # The columns in which training saw no positive value, so that one is skipped.
    unseen: Mask | None = None

    @abstractmethod
    def score(self, block: Block, add: Adder) -> Floats:
        """The block's log densities, as `add` joins them. It may change the block."""

    def shared_part(self, values: Floats) -> Floats | None:
        """The part of each cell's log density that `score` leaves out as equal in all classes."""
        return None

    def grid(self, j: int) -> Floats | None:
        """Values that span term j's distributions, inside their support."""
        return None

    def _numbers(self, table: Table, notes: Notes) -> Numbers:
        numbers = table.numbers(self.context.names)
        numbers = numbers.keeping_sparse() if self.skips_zeros else numbers
        if self.unseen is not None and self.unseen.any():
            for rows in parallel.slices(numbers.n_rows, numbers.block_rows):
                for block in (numbers.read(rows, strip) for strip in numbers.strips()):
                    met = block.names_where((block.values > 0) & block.per_cell(self.unseen))
                    notes.add(UNSEEN, *(f"presence of {show(name)}" for name in met))
        return numbers

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        numbers = self._numbers(table, notes)
        strips, weights = numbers.strips(), self.context.weights

        def of_strip(rows: slice, strip: slice) -> Floats:
            block = numbers.read(rows, strip)
            return self.score(block, Adder(block, weights))

        def score(rows: slice) -> Floats:
            # Wide data may be a single block of rows, and then its strips share the cores.
            cells = numbers.cells if numbers.n_rows >= _ROWS_WORTH_SHARING else 0
            return parallel.fold(partial(of_strip, rows), strips, cells, iadd)

        return Scorer(score, numbers.block_rows, numbers.cells)

    def evidence(self, table: Table, notes: Notes) -> Callable[[slice], Floats]:
        numbers = self._numbers(table, notes).dense()
        return lambda rows: self._log_densities(numbers.read(rows))

    def _log_densities(self, block: Block) -> Floats:
        shared = self.shared_part(block.values)
        scores = self.score(block, _Apart(block))
        return scores if shared is None else scores + np.nan_to_num(shared)[:, None]

    def picture(self, j: int) -> Picture:
        grid, names = self.grid(j), self.context.names
        if grid is None:
            return None
        # Each class brings points of its own, and is then scored at all of them.
        grid = grid[:: len(grid) // _MOST_GRID_POINTS + 1]
        block = Numbers(names, [grid] * len(names), len(grid), str).read(EVERY, slice(j, j + 1))
        with np.errstate(all="ignore"):
            densities = np.exp(self._log_densities(block)[0])
        return Curves(self.context.frame(densities, grid), self.is_discrete)
