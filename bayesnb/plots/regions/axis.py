"""A column or a term as one axis of a plane."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.table import Table
from bayesnb.display.text import number_texts
from bayesnb.families.base import Family
from bayesnb.formula.expression import Call, Column, walk
from bayesnb.formula.resolved import ResolvedFormula
from bayesnb.plots.drawn_rows import bulk, padded
from bayesnb.plots.regions.scene import Ruler

_MAKE_FACTORS = ("factor", "as.factor", "C")
# Numbers get a cell for each value if they have this few, each in this many rows on average.
_FEW_VALUES, _ROWS_PER_VALUE = 12, 5


@dataclass(frozen=True)
class Axis:
    """`positions` has each row's place along it, or NaN.

    If it has `labels`, those lie at 0, 1, ... and stand for a factor's levels or for numbers.
    """

    name: Hashable
    positions: Floats
    is_discrete: bool = False
    labels: Sequence[Hashable] | None = None
    stands_for: Levels | Floats | None = None

    def span(self) -> tuple[float, float]:
        if self.labels is not None:
            return -0.5, len(self.labels) - 0.5
        low, high = bulk(self.positions)
        if self.is_discrete:
            return np.floor(low) - 0.5, np.ceil(high) + 0.5
        return padded(low, high)

    def snapped(self, positions: Floats) -> Floats:
        return positions.round() + 0.0 if self.is_discrete else positions

    def values(self, positions: Floats) -> Floats | Factor:
        """The column that has these positions."""
        if isinstance(self.stands_for, Levels):
            return Factor(positions.astype(np.intp), self.stands_for)
        return positions if self.stands_for is None else self.stands_for[positions.astype(np.intp)]

    def ruler(self, centres: Floats) -> Ruler:
        return Ruler(self.name, centres, self.positions, self.labels, self.is_discrete)


def read_axis(
    name: Hashable, table: Table, formula: ResolvedFormula, fed: Mapping[Hashable, Family]
) -> Axis:
    """`fed` has the family of each variable that is this axis, or is computed from it."""
    reads = fed[name].support.reads if name in fed else None
    if reads == "presence":
        return Axis(name, np.sign(_numbers(table, name)), True, ["absent", "present"])
    calls = [x for term in fed for node in formula.nodes(term) for x in walk(node)]
    is_coded = reads == "label" or any(
        isinstance(x, Call) and x.function in _MAKE_FACTORS and x.arguments == (Column(str(name)),)
        for x in calls
    )
    if is_coded or table.kinds([name]) != ["number"]:
        (factor,) = table.factors([name])
        positions = np.where(factor.codes < 0, np.nan, factor.codes)
        return Axis(name, positions, True, factor.levels.labels, factor.levels)
    values = _numbers(table, name)
    codes, distinct = pd.factorize(values, sort=True)
    is_whole = not (distinct % 1).any()
    is_few = 1 < len(distinct) <= min(_FEW_VALUES if is_whole else 2, len(values) / _ROWS_PER_VALUE)
    if is_few or distinct.tolist() == [0, 1]:
        return Axis(
            name, np.where(codes < 0, np.nan, codes), True, number_texts(distinct), distinct
        )
    counted = any(family.support.reads == "count" for family in fed.values())
    return Axis(name, values, is_discrete=counted and is_whole)


def _numbers(table: Table, name: Hashable) -> Floats:
    return table.numbers([name]).read().values.ravel()
