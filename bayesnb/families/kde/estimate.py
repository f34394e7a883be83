"""Scoring by kernel densities."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, log

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.data.numbers import Block, Numbers
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Parameters, Scorer
from bayesnb.families.kde.density import Densities, Density
from bayesnb.families.kde.kernel_sum import KernelSum
from bayesnb.families.kde.kernels import Kernel
from bayesnb.families.kde.lookup import Lookup
from bayesnb.families.numeric import Adder, NumericEstimate
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.samples import Sample

# A bounded kernel's density never counts as less than this over the predictor's overall sd.
_FLOOR = 1e-9


def refuse_outside(block: Block, bounds: tuple[float, float]) -> None:
    if bounds != (-inf, inf):
        outside = (block.values < bounds[0]) | (block.values > bounds[1])
        block.refuse(outside, f"Its kernel density has bounds {bounds[0]:g} and {bounds[1]:g}.")


class KernelEstimate(NumericEstimate):
    def __init__(
        self,
        context: Context,
        columns: list[list[Sample]],
        kernel: Kernel,
        bounds: tuple[float, float],
        overall: Moments,
    ) -> None:
        """A column has a sample for each class with rows, or none if it carries no evidence."""
        super().__init__(context)
        self._columns, self._kernel, self._bounds = columns, kernel, bounds
        self._sd = np.sqrt(overall.variance(0)[0])
        self._lookups: dict[int, Lookup] = {}

    def _sums(self, j: int) -> list[KernelSum]:
        return [
            KernelSum(sample.points, float(sample.bandwidth or 0), self._kernel, self._bounds)
            for sample in self._columns[j]
        ]

    def _lookup(self, j: int) -> Lookup:
        if j not in self._lookups:
            floor = -inf if self._kernel.shape is None else log(_FLOOR / self._sd[j])
            self._lookups[j] = Lookup(self._sums(j), floor)
        return self._lookups[j]

    def _numbers(self, table: Table, notes: Notes) -> Numbers:
        unbuilt = [j for j, column in enumerate(self._columns) if column and j not in self._lookups]
        points = sum(len(sample.points) for j in unbuilt for sample in self._columns[j])
        parallel.run(self._lookup, unbuilt, 16 * points)
        return super()._numbers(table, notes)

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        """Columns are scored one by one, so it is a column of the block that must fit the cache."""
        return super().scorer(table, notes)._replace(block_rows=parallel.BLOCK_CELLS // 8)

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
        for i, j in enumerate(range(len(self._columns))[block.strip]):
            if not self._columns[j]:
                continue
            x = block.values[i]
            gaps = () if block.missing is None else np.flatnonzero(block.missing[i])
            if len(gaps):
                typical = self._columns[j][0].points.values
                x[gaps] = typical[len(typical) // 2]
            scores = self._lookup(j).log_densities(x)
            if len(gaps):
                scores[:, gaps] = 0
            yield i, scores

    def parameters(self, j: int) -> Parameters:
        values = np.full((len(self.context.classes), 2 * bool(self._columns[j])), np.nan)
        if self._columns[j]:
            values[self.context.present] = [(x.n, x.bw) for x in self.table(j).values()]
        return Parameters(values, ["n", "bw"][: values.shape[1]])

    def table(self, j: int) -> Densities:
        labels = [self.context.classes.labels[k] for k in np.flatnonzero(self.context.present)]
        sums = dict(zip(labels, self._sums(j), strict=False))
        return Densities(sums, lambda label: Density(sums[label]))

    def grid(self, j: int) -> Floats | None:
        grids = [density.x[::2] for density in self.table(j).values()]
        # An outlier stretches R's even grid, so some of the points themselves fill it in.
        grids += [x.points.values[:: len(x.points) // 200 + 1] for x in self._columns[j]]
        return np.unique(np.concatenate(grids)) if grids else None
