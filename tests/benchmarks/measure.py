"""The time of one call, and its peak memory."""

import statistics
import time
import tracemalloc
from typing import NamedTuple

import numpy as np

# Calls are repeated to fill the first, and three times at least unless they pass the second.
SECONDS, LONG_SECONDS = 0.25, 1.0
CHECKED_ROWS = 500


class Measure(NamedTuple):
    seconds: float
    megabytes: float | None


def measure(call, setup=tuple, memory=False):
    """The median time of `call`, each on a fresh and untimed `setup()`, and its result."""
    times, deadline = [], time.perf_counter() + SECONDS
    while time.perf_counter() < deadline or (len(times) < 3 and sum(times) < LONG_SECONDS):
        arguments, result = setup(), None
        start = time.perf_counter()
        result = call(*arguments)
        times.append(time.perf_counter() - start)
    return Measure(statistics.median(times), _peak(call, setup()) if memory else None), result


def _peak(call, arguments):
    tracemalloc.start()
    try:
        call(*arguments)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def require_agreement(peer, ours, theirs, tolerance, share=1):
    """Timing a different answer would mean nothing. That `share` of the numbers must agree."""
    gaps = np.abs(np.asarray(ours, dtype=float) - np.asarray(theirs, dtype=float))
    if not (gap := np.quantile(gaps, share)) <= tolerance:
        raise AssertionError(f"{peer} differs by {gap:.3g}, over {tolerance:g}")
