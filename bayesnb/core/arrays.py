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
