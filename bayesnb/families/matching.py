"""New data's levels, matched by label to those of the training data."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from bayesnb.core.arrays import Ints, Mask
from bayesnb.core.errors import Notes, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.families.repairs import UNSEEN


def matched_codes(
    factor: Factor, name: Hashable, levels: Levels, unseen: Mask, notes: Notes
) -> Ints:
    """Each row's position in `levels`; -1 if it is missing, unknown or one of the `unseen`."""
    if factor.levels.labels == levels.labels and not np.count_nonzero(unseen):
        return factor.codes
    if len(factor.codes) < len(factor.levels):
        factor = factor.pruned()
    positions = levels.positions(factor.levels.labels)
    strange = np.append(unseen, True)[positions]
    if strange.any():
        met = np.flatnonzero(strange & factor.occurring())
        for label in (factor.levels.labels[i] for i in met):
            near = levels.near_match(label) if notes.would_list(UNSEEN) else None
            hint = "" if near is None or near == label else f" (did you mean {show(near)}?)"
            notes.add(UNSEEN, f"{show(label)} in {show(name)}{hint}")
    return factor.recoded(np.where(strange, -1, positions), levels).codes
