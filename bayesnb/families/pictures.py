"""What there is to draw of a term. Heights are frames with a row for each class."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.levels import text_of

# The label of a last cell that holds the missing values.
MISSING = "(missing)"


class Curves(NamedTuple):
    """Densities at the numbers in the columns or, if `discrete`, probabilities of counts."""

    heights: pd.DataFrame
    discrete: bool = False


class Steps(NamedTuple):
    """Probabilities of the intervals between `edges`."""

    heights: pd.DataFrame
    edges: Floats


class Bars(NamedTuple):
    """Probabilities of what the columns name, which are `noun`.

    A row has one of them or, if `draws` is given, that many on average.
    """

    heights: pd.DataFrame
    noun: str = "levels"
    ordered: bool = False
    draws: float | None = None


class Side(NamedTuple):
    """A column's cells. A number's first cells lie between `edges`, whose ends may be infinite."""

    name: Hashable
    labels: Sequence[Hashable]
    edges: Floats | None = None
    ordered: bool = False


def cell_label(label: Hashable) -> Hashable:
    """A joint factor's level is a tuple."""
    return ":".join(map(text_of, label)) if isinstance(label, tuple) else label


class Effects(NamedTuple):
    """A term that is no single distribution, over the cells of one, two or three `sides`.

    `evidence` is unweighted, classes by each side's cells, and a cell's may be shifted by any
    constant. `shares` is in proportion to the training rows in each cell.
    """

    sides: Sequence[Side]
    evidence: Floats
    shares: Floats

    def has_rules(self, columns: Collection[Hashable]) -> bool:
        """Whether its cells are conditions on several of the term's `columns`."""
        return len(self.sides) == 1 and self.sides[0].name not in columns


class Normals(NamedTuple):
    """Each class's means, and covariance matrix, on the axes `names`."""

    names: Sequence[Hashable]
    means: Floats
    covariances: Floats

    def only(self, axes: list[int]) -> Normals:
        covariances = self.covariances[:, np.array(axes)[:, None], axes]
        return Normals([self.names[j] for j in axes], self.means[:, axes], covariances)

    def n_panels(self) -> int:
        """One for each pair of axes."""
        return max(len(self.names) * (len(self.names) - 1) // 2, 1)


# None is a term that carries no evidence.
Picture = Curves | Steps | Bars | Effects | Normals | None
