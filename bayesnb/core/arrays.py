"""The array types that the package passes around, and two operations on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# OpenBLAS copies the operands of a product of more multiplications than this.
_SMALL_PRODUCT = 1_000_000


def where(flags: Any) -> list[int]:
    """The positions of the true flags, as indices into Python's sequences."""
    positions: list[int] = np.asarray(flags).nonzero()[0].tolist()
    return positions


def product(coefficients: Floats, cells: Floats) -> Floats:
    """``coefficients @ cells``, in panels where copying `cells` would take as long as the sums."""
    panel = _SMALL_PRODUCT // max(coefficients.size, 1)
    if not 512 <= panel < cells.shape[1]:
        return coefficients @ cells
    result = np.empty((len(coefficients), cells.shape[1]))
    whole = cells.shape[1] // panel * panel
    panels, filled = (
        x[:, :whole].reshape(len(x), -1, panel).swapaxes(0, 1) for x in (cells, result)
    )
    np.matmul(coefficients, panels, out=filled)
    np.matmul(coefficients, cells[:, whole:], out=result[:, whole:])
    return result
