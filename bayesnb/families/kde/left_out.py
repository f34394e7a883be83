"""One column's kernel densities at each training value, had that value's row been left out."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.base import Context
from bayesnb.families.kde.bandwidth import thumb_without
from bayesnb.families.kde.keeping import Keeper
from bayesnb.families.kde.kernel_sum import KernelSums
from bayesnb.families.left_out import spreads_without
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.samples import Sample


def scores_without(
    scores: Floats,
    x: Floats,
    groups: Groups,
    samples: Sequence[Sample],
    moments: Moments,
    keeper: Keeper,
    context: Context,
) -> Floats:
    """From the whole fit's `scores`, classes by rows; the classes are those that have `samples`."""
    each, spreads, unknown = spreads_without(moments, x, groups, context)
    scores, weights, kernel = scores.copy(), groups.row_weights(), keeper.kernel
    floor = kernel.log_floor(moments.overall())
    for k, sample, own in zip(np.flatnonzero(context.present), samples, scores, strict=True):
        # A class with no values has everyone's, and one with no spread has the others' spread.
        is_pooled, has_spread = moments.count[k, 0] == 0, spreads.own[k].any()
        inside = (groups.codes == k) | is_pooled
        rows = np.flatnonzero(~unknown & (inside | (not has_spread)))
        removed, sd = (weights * inside)[rows], spreads.sd[k, rows]
        if not isinstance(keeper.bw, str):
            bandwidths = np.full(len(rows), sample.bandwidth)
        elif has_spread or is_pooled:
            bandwidths = keeper.adjust * thumb_without(
                keeper.bw, sample.points, x[rows], removed, sd
            )
        else:
            bandwidths = keeper.usual(sd, each.count[k, rows])
        # Every row sums over its neighbours, so even a small sample is worth condensing.
        sums = KernelSums([keeper.for_sums(sample, 512)], kernel, (-inf, inf))
        own[rows] = sums.without(x[rows], removed / sample.points.total(), bandwidths)
        unaffected = np.ones(len(x), dtype=bool)
        unaffected[rows] = False
        own[unaffected & (own <= floor + 1e-9)] = -inf
    return np.where(unknown, np.nan, np.maximum(scores, kernel.log_floor(spreads.overall)))
