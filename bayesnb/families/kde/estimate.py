"""Scoring by kernel densities."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from math import inf

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.data.numbers import EVERY, Block, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Parameters, Scorer
from bayesnb.families.kde.bandwidth import THUMBS
from bayesnb.families.kde.density import Densities, Density
from bayesnb.families.kde.keeping import Keeper
from bayesnb.families.kde.kernel_sum import KernelSums
from bayesnb.families.kde.left_out import scores_without
from bayesnb.families.kde.lookup import Lookup
from bayesnb.families.kde.steps import Steps
from bayesnb.families.numeric import Adder, NumericEstimate
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.samples import Sample

_DENSITIES_AT_ONCE, _VALUES_AT_ONCE = 128, 1 << 19


def refuse_outside(block: Block, bounds: tuple[float, float]) -> None:
    if bounds != (-inf, inf):
        outside = (block.values < bounds[0]) | (block.values > bounds[1])
        block.refuse(outside, f"Its kernel density has bounds {bounds[0]:g} and {bounds[1]:g}.")


class KernelEstimate(NumericEstimate):
    def __init__(
        self,
        context: Context,
        columns: list[list[Sample]],
        keeper: Keeper,
        bounds: tuple[float, float],
        moments: Moments,
        overall: Moments,
    ) -> None:
        """A column has a sample for each class with rows, or none if it carries no evidence."""
        super().__init__(context)
        self._columns, self._keeper, self._bounds = columns, keeper, bounds
        self._used = [j for j, column in enumerate(columns) if column]
        self._n_classes = int(context.present.sum())
        self._per_lookup = max(_DENSITIES_AT_ONCE // self._n_classes, 1)
        self._moments, self._floors = moments, keeper.kernel.log_floor(overall)
        self._lookups: dict[int, Lookup | Steps] = {}

    def _lookup(self, number: int) -> Lookup | Steps:
        """Those columns that carry evidence are looked up in groups, each made when needed."""
        if number not in self._lookups:
            kernel = self._keeper.kernel
            columns = self._used[number * self._per_lookup :][: self._per_lookup]
            samples = [self._keeper.for_sums(x) for j in columns for x in self._columns[j]]
            sums = KernelSums(samples, kernel, self._bounds)
            self._lookups[number] = (Steps if kernel.is_flat else Lookup)(
                sums, self._floors[columns]
            )
        return self._lookups[number]

    def _numbers(self, table: Table, notes: Notes) -> Numbers:
        count = -(-len(self._used) // self._per_lookup)
        if len(self._lookups) < count:
            points = sum(len(sample) for column in self._columns for sample in column)
            parallel.run(self._lookup, range(count), points)
        return super()._numbers(table, notes)

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        """Columns are scored one by one, so it is a column of the block that must fit the cache."""
        # Steps are found by walking along sorted values, which pays only if those are many.
        is_long = self._keeper.kernel.is_flat and len(self._columns) <= 32
        rows = parallel.BLOCK_CELLS // (2 if is_long else 8)
        return super().scorer(table, notes)._replace(block_rows=rows)

    def score(self, block: Block, add: Adder) -> Floats:
        refuse_outside(block, self._bounds)
        present = self.context.present
        scores = add.each(self._scores(block), int(present.sum()))
        if present.all():
            return scores
        full = np.zeros((*scores.shape[:-2], len(present), scores.shape[-1]))
        full[..., present, :] = scores
        return full

    def _scores(self, block: Block) -> Iterator[tuple[int, Floats]]:
        first, last, _ = block.strip.indices(len(self._columns))
        start, end = bisect_left(self._used, first), bisect_left(self._used, last)
        at_once = max(_VALUES_AT_ONCE // max(self._n_classes * block.values.shape[1], 1), 1)
        while start < end:
            number, offset = divmod(start, self._per_lookup)
            stop = min(start + at_once, start - offset + self._per_lookup, end)
            own = [j - first for j in self._used[start:stop]]
            x, gaps = block.values[own], None if block.missing is None else block.missing[own]
            if gaps is not None:
                typical = [self._columns[first + i][0].points.values for i in own]
                x = np.where(gaps, [[values[len(values) // 2]] for values in typical], x)
            scores = self._lookup(number).log_densities(offset, x)
            if gaps is not None:
                np.copyto(scores, 0, where=gaps[:, None])
            yield from zip(own, scores, strict=True)
            start = stop

    def held_out(self, table: Table, groups: Groups) -> Floats:
        bw = self._keeper.bw
        if self._bounds != (-inf, inf) or (isinstance(bw, str) and bw.lower() not in THUMBS):
            return super().held_out(table, groups)
        numbers = self._numbers(table, Notes())

        def change(j: int) -> Floats:
            block = numbers.read(EVERY, slice(j, j + 1))
            (rows,), ((_, scores),) = np.isfinite(block.values[0]).nonzero(), self._scores(block)
            known = block.values[0, rows], groups[rows], self._columns[j], self._moments.column(j)
            old = scores[:, rows]
            scores[:, rows] = scores_without(old, *known, self._keeper, self.context) - old
            return scores

        changes = np.zeros((groups.n_classes, table.n_rows))
        if self._used:
            total = parallel.fold(change, self._used, numbers.cells, lambda a, b: a + b)
            changes[self.context.present] = total
        return changes

    def parameters(self, j: int) -> Parameters:
        values = np.full((len(self.context.classes), 2 * bool(self._columns[j])), np.nan)
        if self._columns[j]:
            values[self.context.present] = [(x.n, x.bw) for x in self.table(j).values()]
        return Parameters(values, ["n", "bw"][: values.shape[1]])

    def table(self, j: int) -> Densities:
        labels = [self.context.classes.labels[k] for k in np.flatnonzero(self.context.present)]
        samples = dict(zip(labels, self._columns[j], strict=False))
        return Densities(samples, lambda k: Density(samples[k], self._keeper, self._bounds))

    def grid(self, j: int) -> Floats | None:
        grids = [density.x[::2] for density in self.table(j).values()]
        # An outlier stretches R's even grid, so some of the points themselves fill it in.
        grids += [x.points.values[:: len(x.points) // 200 + 1] for x in self._columns[j]]
        return np.unique(np.concatenate(grids)) if grids else None
