"""What the families of counts share: a score that is linear in them, and so has a part for each."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.columns import Kind
from bayesnb.data.numbers import Block, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Items, Smoothed
from bayesnb.families.left_out import Cells, sum_changes
from bayesnb.families.numeric import Adder, NumericEstimate, sum_counts
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.sums import Sums


@dataclass(frozen=True)
class CountFamily(Smoothed, Family):
    """It takes columns of counts, sparse ones too, or the words of a text."""

    kinds: ClassVar[tuple[Kind, ...]] = ("number", "words")
    has_empty_cells = True

    def cells(self, block: Block) -> Floats:
        """What it counts of each cell."""
        block.refuse(block.values < 0, f"The {self.name} family needs counts of 0 or more.")
        return block.zeroed()

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Sums:
        try:
            return sum_counts(table.numbers(names), groups, self.cells)
        except DataError:
            self._refuse_text(table, names)
            raise

    def _refuse_text(self, table: Table, names: Sequence[Hashable]) -> None:
        for name, kind in zip(names, table.kinds(names), strict=True):
            labels = table.factors([name])[0].levels.labels if kind == "factor" else ()
            if 2 * sum(" " in str(label).strip() for label in labels) > len(labels):
                term = f"words({quoted(name)})"
                raise DataError(
                    f"The {self.name} family takes counts, and {show(name)} is text. To count its "
                    f"words, write {term} in a formula, with family={{{term!r}: {self.name!r}}}."
                ) from None

    @abstractmethod
    def estimate(self, summary: Sums, context: Context) -> CountEstimate: ...


class CountEstimate(NumericEstimate):
    """The score is `slopes` times the cells, plus `absent`. Both are columns by classes.

    `shares`, classes by columns, are the probabilities behind them, of so many `trials`.
    """

    skips_zeros = True
    slopes: Floats
    absent: Floats | None = None
    shares: Floats

    def __init__(self, family: CountFamily, sums: Sums, context: Context) -> None:
        super().__init__(context)
        self._family, self._sums = family, sums

    @property
    @abstractmethod
    def trials(self) -> Floats: ...

    def score(self, block: Block, add: Adder) -> Floats:
        scores = add.dot(self.slopes, self._family.cells(block))
        return scores if self.absent is None else scores + add.observed(self.absent)

    def held_out(self, table: Table, groups: Groups) -> Floats:
        return self.changes(table.numbers(self.context.names), groups)

    def changes(self, numbers: Numbers, groups: Groups, spare: Floats | None = None) -> Floats:
        """As `held_out`. A column goes with a row that has it and outweighs its `spare`."""

        def change(cells: Cells) -> Floats:
            most = np.inf if spare is None else spare[cells.columns]
            return self._change(cells, (cells.values > 0) & (cells.groups.row_weights() > most))

        return sum_changes(numbers, groups, change, zeros_matter=self.absent is not None)

    @abstractmethod
    def _change(self, cells: Cells, is_gone: Mask) -> Floats:
        """In each cell's score, classes by cells, when its row is left out."""

    def own_shares(self) -> Floats:
        """How common each column is within each class."""
        return self.shares

    def draws(self) -> float:
        """The counts in a row, on average."""
        return float(self._sums.total.sum() / max(self._sums.count.sum(axis=0).max(), 1e-300))

    def _numbers(self, table: Table, notes: Notes) -> Numbers:
        try:
            return super()._numbers(table, notes)
        except DataError as error:
            if not _lacks_some(table, self.context.names):
                raise
            raise DataError(
                f"{error} If a column is absent because no row has that word, add the zeros: "
                "newdata.reindex(columns=training.columns, fill_value=0)."
            ) from None

    def items(self, table: Table) -> Items:
        from scipy.sparse import coo_array

        numbers = table.numbers(self.context.names)
        counts = coo_array(numbers.source if numbers.is_sparse else numbers.read().values.T)
        return self.items_of(counts)

    def items_of(self, counts: Any) -> Items:
        """`counts` is a sparse matrix of rows by this estimate's columns, each cell once."""
        met = counts.data > 0
        rows, columns = counts.row[met], counts.col[met]
        if self.absent is None:
            values = self.slopes[columns] * counts.data[met, None]
        else:
            values = self.slopes[columns] + self.absent[columns]
        if self.context.weights is not None:
            values *= self.context.weights[columns, None]
        names = np.fromiter(self.context.names, object)[columns]
        return Items(rows, names, values.T, has_rest=self.absent is not None)


def _lacks_some(table: Table, names: Sequence[Hashable]) -> bool:
    """Whether it has some of these columns, but not all."""
    known = set(table.names)
    try:
        table.kinds(names)
    except DataError:
        return len(known) == len(table.names) and 0 < len(known.intersection(names)) < len(names)
    return False
