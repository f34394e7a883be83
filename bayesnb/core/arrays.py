"""The array types that the package passes around, and an operation on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def where(flags: Any) -> list[int]:
    """The positions of the true flags, as indices into Python's sequences."""
    positions: list[int] = np.asarray(flags).nonzero()[0].tolist()
    return positions


def run_starts(keys: NDArray[Any]) -> Ints:
    """Where each run of equal keys begins."""
    is_first = np.empty(len(keys), dtype=bool)
    is_first[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return is_first.nonzero()[0]
