"""The values that a family can score."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Literal

import numpy as np

from bayesnb.core.arrays import Floats


@dataclass(frozen=True)
class Support:
    """The values that a family can score; plots stay inside it.

    Parameters
    ----------
    low, high : float
        Its ends.
    includes_low : bool
        Whether `low` itself can occur.
    whole : bool
        Whether only whole numbers can.
    reads : {"measure", "count", "presence", "label"}
        What the family takes a value for.

    Examples
    --------
    >>> import numpy as np
    >>> from bayesnb.families import Support
    >>> Support(low=0, whole=True).nearest(np.array([-3.0, 1.8])).tolist()
    [0.0, 2.0]
    """

    low: float = -inf
    high: float = inf
    includes_low: bool = True
    whole: bool = False
    reads: Literal["measure", "count", "presence", "label"] = "measure"

    def nearest(self, values: Floats) -> Floats:
        """`values`, each moved to the nearest one inside."""
        step = 1 if self.whole else max(np.spacing(self.low), np.finfo(np.float64).tiny)
        low = self.low if self.includes_low else self.low + step
        return (values.round() if self.whole else values).clip(low, self.high)

    def __str__(self) -> str:
        ends = [f"{'from' if self.includes_low else 'above'} {self.low:g}"] * (self.low > -inf)
        ends += [f"up to {self.high:g}"] * (self.high < inf)
        return " ".join(["whole numbers" if self.whole else "values", *ends])
