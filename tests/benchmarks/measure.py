"""Times that can be compared, on a machine whose speed changes from second to second."""

import statistics
import time

import numpy as np

ROUNDS, TURN_SECONDS, ENOUGH_SECONDS = 9, 0.03, 2.0
# The threads of BLAS and OpenMP spin for a while after their work, into the next one's turn.
_PAUSE = 0.03
CHECKED_ROWS = 500


def turn(call, setup=tuple):
    """The median time of the calls that fill a turn, each on an untimed `setup()`; a result."""
    times, deadline = [], time.perf_counter() + TURN_SECONDS
    while not times or time.perf_counter() < deadline:
        arguments, result = setup(), None
        start = time.perf_counter()
        result = call(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def typical_round(takers):
    """The seconds that each of these functions reports, in the round with the middle ratio.

    That is the quickest of the others over the first. One that has had enough keeps its best time.
    """
    taken, rounds = [[] for _ in takers], []
    while len(rounds) < ROUNDS and min(map(sum, taken)) < ENOUGH_SECONDS:
        rounds.append([])
        for take, own in zip(takers, taken, strict=True):
            if is_due := sum(own) < ENOUGH_SECONDS:
                time.sleep(_PAUSE)
                own.append(take())
            rounds[-1].append(own[-1] if is_due else min(own))
    rounds.sort(key=lambda times: min(times[1:], default=1) / times[0])
    return rounds[(len(rounds) - 1) // 2]


def seconds_of(*calls):
    return typical_round([lambda call=call: turn(call)[0] for call in calls])


def require_agreement(peer, ours, theirs, tolerance, share=1):
    """Timing a different answer would mean nothing. That `share` of the numbers must agree."""
    gaps = np.abs(np.asarray(ours, dtype=float) - np.asarray(theirs, dtype=float))
    if not (gap := np.quantile(gaps, share)) <= tolerance:
        raise AssertionError(f"{peer} differs by {gap:.3g}, over {tolerance:g}")
