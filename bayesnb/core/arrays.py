"""The array types that the package passes around, and operations on positions."""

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


def is_run_start(keys: NDArray[Any]) -> Mask:
    is_first = np.empty(len(keys), dtype=bool)
    is_first[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return is_first


def run_starts(keys: NDArray[Any]) -> Ints:
    """Where each run of equal keys begins."""
    return is_run_start(keys).nonzero()[0]


def starts_of(lengths: Ints) -> Ints:
    """Where each of some runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, dtype=np.intp)
    np.cumsum(lengths, out=starts[1:])
    return starts


def spans(firsts: Ints, lengths: Ints) -> Ints:
    """The positions in runs that have these `firsts` and `lengths`."""
    starts = starts_of(lengths)
    positions: Ints = np.arange(starts[-1]) + (firsts - starts[:-1]).repeat(lengths)
    return positions
