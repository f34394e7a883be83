"""The categorical distribution."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.table import Table
from bayesnb.families.base import Context, Family, Smoothed, number_option
from bayesnb.families.factor_estimate import FactorEstimate
from bayesnb.families.support import Support
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import Tally


@dataclass(frozen=True)
class categorical(Smoothed, Family):
    """A probability for each level: the default for factors.

    Parameters
    ----------
    laplace : float, optional
        Added to each count.
    m : float, optional
        Use the m-estimate, ``(count + m p) / (n + m)``, instead.
    p : mapping or sequence, optional
        The m-estimate's prior, by label or in level order; uniform by default.

    Examples
    --------
    >>> import bayesnb as nb
    >>> data = {"y": list("aaaab"), "f": list("uuuvv")}
    >>> family = nb.families.categorical(m=4, p={"u": 0.25, "v": 0.75})
    >>> nb.naive_bayes("y ~ f", data, family=family).tables["f"].loc["b"].tolist()
    [0.2, 0.8]
    """

    m: float | None = None
    p: Any = None

    kinds = ("factor", "flag")
    support = Support(reads="label")
    has_empty_cells = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.m is not None:
            self._settle(m=number_option("m", self.m), laplace=self.laplace or 0.0)
            if self.laplace:
                raise ValueError("Give laplace or m, not both: they are two ways to smooth.")
        if self.p is not None:
            if self.m is None:
                raise ValueError("p is the prior of the m-estimate, so it needs m.")
            given = self.p.items() if isinstance(self.p, Mapping | pd.Series) else self.p
            pairs = [x if isinstance(x, tuple) else (None, x) for x in given]
            self._settle(p=tuple((label, number_option("p", x)) for label, x in pairs))

    def as_factors(self, table: Table, names: Sequence[Hashable]) -> list[Factor]:
        return table.factors(names)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Tally:
        factors = table.factors(names)
        return Tally.of([x.codes for x in factors], [x.levels for x in factors], groups)

    def estimate(self, summary: Tally, context: Context) -> FactorEstimate:
        return FactorEstimate(
            summary, context, list(map(self._added, context.names, summary.levels))
        )

    def _added(self, name: Hashable, levels: Levels) -> Floats:
        """What smoothing adds to each level's count."""
        if self.m is None:
            return np.full(len(levels), self.laplace or 0.0)
        if self.p is None or not len(levels):
            return np.full(len(levels), self.m / max(len(levels), 1))
        labels, shares = [label for label, _ in self.p], np.array([share for _, share in self.p])
        given = Levels(tuple(labels), "declared").positions(levels.labels)
        if None in labels and len(labels) == len(levels):
            given = np.arange(len(levels))
        if (given < 0).any() or not shares[given].any():
            raise DataError(
                f"p needs a probability for each level of {show(name)}: {show_all(levels.labels)}."
            )
        return self.m * shares[given] / shares[given].sum()  # type: ignore[no-any-return]
