"""The sampling error of an area under a ROC curve, by DeLong, DeLong and Clarke-Pearson (1988).

A row's placement is the share of the other side's rows that it is ranked rightly against, ties
half. The area is the mean placement of either side, so its variance is that of two means.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError
from bayesnb.summaries.points import Points


def placements(hits: Floats, false_alarms: Floats) -> tuple[Floats, Floats]:
    """Those of a positive row and of a negative one at each distinct score, highest first."""
    alarms, found = ((x[1:] + x[:-1]) / (2 * x[-1]) for x in (false_alarms, hits))
    return 1 - alarms, found


def std_error(sides: Iterable[Points]) -> float:
    """From each side's placements, or from the differences between two curves' placements."""
    counts, _, squares = np.transpose([side.moments() for side in sides])
    if counts.min() < 2:
        raise DataError(
            "The error of an AUC needs two or more positive rows, and as many negative. Weights "
            "count as frequencies."
        )
    return float(np.sqrt((squares / (counts - 1) / counts).sum()))
