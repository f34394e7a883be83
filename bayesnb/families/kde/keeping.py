"""Which of a sample's points are kept, and the bandwidth that is chosen from them.

More rows can call for a far narrower bandwidth, and points once merged cannot be parted. So a
sample is condensed no further than its share of the room demands, and never further than its
present bandwidth allows.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, sqrt
from typing import NamedTuple

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.families.kde.bandwidth import RULES
from bayesnb.families.kde.kernels import Kernel
from bayesnb.summaries.condense import condense, count_cells, merged
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import Sample, Samples

# The points that a finished model's samples share, and the least and most that each has.
_ROOM, _LEAST_ROOM, _MOST_ROOM = 1 << 20, 1 << 12, 1 << 17
# While rows are still coming, a sample gathers this many times its room before it is cut.
_GATHERED = 16
# Up to this many times its room, cutting a run of points costs more than keeping it.
_SPARE = 4
# Weights slow every step, so up to this share of ties wait for a merge.
_FEW_TIES = 1 / 8
# Posteriors stay within 0.01 in cells this many bandwidths wide.
_WIDEST, _WIDEST_IF_FLAT = 3 / 8, 1 / 32


def _room(n_samples: int) -> int:
    return max(_ROOM // n_samples, _LEAST_ROOM)


class Keeper(NamedTuple):
    kernel: Kernel
    bw: str | float
    adjust: float

    @property
    def _cells_per_bandwidth(self) -> int:
        # A rectangular kernel's edge cuts through a cell, so its cells must be far lighter.
        return 1024 if self.kernel.is_flat else 32

    def tidied(self, samples: Samples, n_columns: int) -> Samples:
        """With each sample settled that has gathered enough; a model will have `n_columns`."""
        room = _room(len(samples.moments.count) * n_columns)

        def is_due(sample: Sample) -> bool:
            # One that could not be cut so far must double first, or the work would be squared.
            return len(sample) > max(_GATHERED * room, 2 * len(sample.points))

        return self._settle(samples, is_due, room, _SPARE * room)

    def finished(self, samples: Samples) -> Samples:
        """With every sample settled."""
        room = min(_room(samples.moments.count.size), _MOST_ROOM)
        return self._settle(samples, lambda sample: sample.bandwidth is None, room, 0)

    def _settle(
        self, samples: Samples, is_due: Callable[[Sample], bool], room: int, enough: int
    ) -> Samples:
        due = [list(map(is_due, column)) for column in samples.columns]
        if not any(map(any, due)):
            return samples
        count, squares = samples.moments.count.T.tolist(), samples.moments.squares.T.tolist()

        def column(j: int) -> tuple[Sample, ...]:
            own = zip(samples.columns[j], count[j], squares[j], due[j], strict=True)
            return tuple(
                [self.settled(x, n, ss, room, enough) if now else x for x, n, ss, now in own]
            )

        cells = sum(len(x) for column in samples.columns for x in column)
        return Samples(samples.moments, tuple(parallel.run(column, range(len(due)), cells)))

    def settled(
        self, sample: Sample, count: float, squares: float, room: float = inf, enough: int = 0
    ) -> Sample:
        """Choose the bandwidth while all the points are at hand, then cut them to about `room`.

        If cutting the new points alone leaves few `enough`, the rest waits for more rows.
        """
        sd = sqrt(squares / (count - 1)) if count > 1 and 1e-280 < squares < inf else 0.0
        runs, resolution = sample.runs(), sample.resolution
        if len(runs) > 1:
            points, width = self._as_one(runs, sd, room)
            resolution = max(resolution, width)
            if len(points) <= enough:
                return Sample(points, None, resolution)
            runs = (points,)
        bandwidth = self._bandwidth(runs[0], count, sd)
        points, width = self._cut(runs[0].without_ties(), bandwidth, room)
        return Sample(points, bandwidth, max(width, resolution))

    def _as_one(self, runs: Sequence[Points], sd: float, room: float) -> tuple[Points, float]:
        """New values are cut far sooner before they are mixed with old, weighted ones."""
        runs, widths = [x.without_ties(_FEW_TIES) for x in runs], [0.0]
        if max(map(len, runs)) > _SPARE * room:
            narrowest = min(self._bandwidth(x, n, sd) for x in runs if (n := x.total()) > 1)
            for at, run in enumerate(runs):
                if len(run) > _SPARE * room:
                    runs[at], width = self._cut(run, narrowest, room)
                    widths.append(width)
        return merged(runs).without_ties(), max(widths)

    def _bandwidth(self, points: Points, count: float, sd: float) -> float:
        if not isinstance(self.bw, str):
            return self.bw * self.adjust
        return sd and RULES[self.bw.lower()](points, count, sd) * self.adjust

    def _cut(self, points: Points, bandwidth: float, room: float) -> tuple[Points, float]:
        """Fewer points, and the width of the cells that were merged."""
        # Merged points have weights, and so take twice the space of those without.
        if len(points) <= room * (2 if points.weights is None else 1) or not bandwidth > 0:
            return points, 0.0
        width = bandwidth / self._cells_per_bandwidth
        width *= min(count_cells(points, width) / room, 1)
        kept = condense(points, width, self._cells_per_bandwidth)
        return (kept, width) if len(kept) < len(points) else (points, 0.0)

    def usual(self, sd: Floats, count: Floats) -> Floats:
        """nrd0's bandwidth, for a class that has no spread of its own and is given `sd`."""
        return 0.9 * sd * count**-0.2 * self.adjust

    def is_blurred(self, sample: Sample) -> bool:
        """Whether points were merged for a bandwidth far wider than the one that it ended with."""
        widest = _WIDEST_IF_FLAT if self.kernel.is_flat else _WIDEST
        return sample.resolution > widest * (sample.bandwidth or inf)

    def for_sums(self, sample: Sample, exact_up_to: int = _LEAST_ROOM) -> Sample:
        """With only the points that its own bandwidth needs."""
        width = (sample.bandwidth or 0) / self._cells_per_bandwidth
        if len(sample) <= exact_up_to or self.kernel.is_flat or sample.resolution > width / 4:
            return sample
        points: Points = condense(sample.points, width, self._cells_per_bandwidth)
        return Sample(points, sample.bandwidth)
