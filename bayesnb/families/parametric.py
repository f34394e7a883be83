"""The short way to add a family."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.data.numbers import Block
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Parameters
from bayesnb.families.numeric import Adder, NumericEstimate, summarize_blocks
from bayesnb.families.repairs import class_spreads
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments


@dataclass(frozen=True)
class Parametric(Family):
    """The base of a family of numbers whose parameters follow from each class's mean and sd.

    A subclass states its `support`, `parameters` and `log_density`. Any options are the fields of
    a frozen dataclass, and hold numbers or text.

    Examples
    --------
    >>> import numpy as np
    >>> import bayesnb as nb
    >>> class exponential(nb.families.Parametric):
    ...     support = nb.families.Support(low=0)
    ...     def parameters(self, mean, sd):
    ...         return {"rate": 1 / mean}
    ...     def log_density(self, x, rate):
    ...         return np.log(rate) - rate * x
    >>> fit = nb.naive_bayes({"x": [1, 3, 5, 15]}, list("aabb"), family=exponential())
    >>> fit.tables["x"]["rate"].tolist()
    [0.5, 0.1]
    """

    @abstractmethod
    def parameters(self, mean: Floats, sd: Floats) -> Mapping[str, Floats]:
        """Each parameter by name, cell by cell."""

    @abstractmethod
    def log_density(self, x: Floats, /, *args: Any, **parameters: Any) -> Floats:
        """At `x` inside the support, given the parameters by name; the arrays broadcast."""

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Moments:
        def of_block(block: Block, groups: Groups) -> Moments:
            return Moments.of(_supported(self, block), block.missing, groups)

        return summarize_blocks(table.numbers(names), groups, of_block)

    def estimate(self, summary: Moments, context: Context) -> NumericEstimate:
        return _ParametricEstimate(self, summary, context)


def _supported(family: Family, block: Block) -> Floats:
    outside = np.abs(family.support.nearest(block.values) - block.values) > 0
    block.refuse(outside, f"The {family.name} family needs {family.support}.")
    return block.values


class _ParametricEstimate(NumericEstimate):
    def __init__(self, family: Parametric, moments: Moments, context: Context) -> None:
        super().__init__(context)
        self._family, self.is_discrete = family, family.support.whole
        self._spreads = spreads = class_spreads(moments, context)
        self._parameters = family.parameters(spreads.mean, spreads.sd)
        for name, values in self._parameters.items():
            counted = context.present[:, None] & spreads.informative
            context.refuse_cells(
                f"{family.name} has no finite {name}", counted & ~np.isfinite(values)
            )

    def score(self, block: Block, add: Adder) -> Floats:
        def of_column(x: Floats, j: int) -> Floats:
            own = {name: values[:, j, None] for name, values in self._parameters.items()}
            counted = self.context.present[:, None] & ~np.isnan(x)
            return np.where(counted, self._family.log_density(x, **own), 0.0)

        values, first = _supported(self._family, block), block.strip.start or 0
        used = np.flatnonzero(self._spreads.informative[block.strip]).tolist()
        scores = ((i, of_column(values[i], first + i)) for i in used)
        return add.each(scores, len(self.context.classes))

    def parameters(self, j: int) -> Parameters:
        values = np.column_stack([x[:, j] for x in self._parameters.values()])
        return Parameters(values, list(self._parameters))

    def grid(self, j: int) -> Floats | None:
        grid, support = self._spreads.grid(j, self.context.present), self._family.support
        if grid is None:
            return None
        grid = np.unique(support.nearest(grid))
        # A density may be unbounded at an end that it does not include.
        return grid if support.includes_low or support.whole else grid[1:]
