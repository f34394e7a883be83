"""A column or a term as one axis of a plane."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.table import Table
from bayesnb.families.base import Family
from bayesnb.formula.expression import Call, Column, walk
from bayesnb.formula.resolved import ResolvedFormula
from bayesnb.plots.regions.grid import padded
from bayesnb.plots.scene import Ruler

_MAKE_FACTORS = ("factor", "as.factor", "C")


@dataclass(frozen=True)
class Axis:
    """`positions` has each row's place along it, or NaN; a factor's levels lie at 0, 1, ..."""

    name: Hashable
    positions: Floats
    is_discrete: bool = False
    levels: Levels | None = None
    is_presence: bool = False

    def span(self) -> tuple[float, float]:
        if self.is_presence or self.levels is not None:
            return -0.5, (2 if self.levels is None else len(self.levels)) - 0.5
        if self.is_discrete:
            return self.positions.min() - 0.5, self.positions.max() + 0.5
        return padded(self.positions)

    def snapped(self, positions: Floats) -> Floats:
        return positions.round() + 0.0 if self.is_discrete else positions

    def values(self, positions: Floats) -> Any:
        """The column that has these positions."""
        return positions if self.levels is None else Factor(positions.astype(np.intp), self.levels)

    def ruler(self, centres: Floats) -> Ruler:
        levels = None if self.levels is None else self.levels.index()
        levels = pd.Index(["absent", "present"]) if self.is_presence else levels
        return Ruler(self.name, centres, self.positions, levels, self.is_discrete)


def read_axis(
    name: Hashable, table: Table, formula: ResolvedFormula, fed: Mapping[Hashable, Family]
) -> Axis:
    """`fed` has the family of each variable that is this axis, or is computed from it."""
    reads = fed[name].support.reads if name in fed else None
    if reads == "presence":
        return Axis(name, np.sign(_numbers(table, name)), is_discrete=True, is_presence=True)
    calls = [x for term in fed for node in formula.nodes(term) for x in walk(node)]
    is_coded = reads == "label" or any(
        isinstance(x, Call) and x.function in _MAKE_FACTORS and x.arguments == (Column(str(name)),)
        for x in calls
    )
    if is_coded or table.kinds([name]) != ["number"]:
        (factor,) = table.factors([name])
        return Axis(name, np.where(factor.codes < 0, np.nan, factor.codes), True, factor.levels)
    values = _numbers(table, name)
    counted = any(family.support.reads == "count" for family in fed.values())
    return Axis(name, values, is_discrete=counted and not (values % 1 > 0).any())


def _numbers(table: Table, name: Hashable) -> Floats:
    return table.numbers([name]).read().values.ravel()
