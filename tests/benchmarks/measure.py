"""Times and peak memory of one call."""

import gc
import statistics
import time
import tracemalloc
from typing import NamedTuple

import numpy as np

SECONDS = 1.0
CHECKED_ROWS = 500


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def measure(call, setup=tuple):
    """The median of at least three calls, each on a fresh and untimed `setup()`."""
    times, deadline = [], time.perf_counter() + SECONDS
    gc.collect()
    while len(times) < 3 or time.perf_counter() < deadline:
        arguments = setup()
        start = time.perf_counter()
        call(*arguments)
        times.append(time.perf_counter() - start)
    arguments = setup()
    tracemalloc.start()
    try:
        call(*arguments)
        return Measure(statistics.median(times), tracemalloc.get_traced_memory()[1] / 1e6)
    finally:
        tracemalloc.stop()


def require_agreement(job, peer, ours, theirs, tolerance):
    """Timing a different answer would mean nothing."""
    gap = np.abs(np.asarray(ours, dtype=float) - np.asarray(theirs, dtype=float)).max()
    if not gap <= tolerance:
        raise AssertionError(f"{job}: {peer} differs by {gap:.3g}, over {tolerance:g}")
