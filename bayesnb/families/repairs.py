"""The rules for awkward data that several families share, and their warnings."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Mask, where
from bayesnb.core.errors import DataError, show_all
from bayesnb.families.base import Context
from bayesnb.summaries.moments import Moments

NO_EVIDENCE = "These predictors are constant or all missing, so they carry no evidence: {}."
POOLED = "All values are missing for {}; the distribution of all classes together is used there."
NO_SPREAD = "There is only one value of {}; the pooled within-class spread is used there."
CONSTANT = "No class has any spread in {}; 0.001 times the predictor's overall sd is used."
UNSEEN = "Values that the training data did not have were skipped as missing: {}."
_CONSTANT_SHARE = 0.001
_SMALLEST_SCALE = 1e-140
_EMPTY_CELL = 0.001


class Spreads(NamedTuple):
    """Usable means and sds, classes by columns, and where each came from."""

    mean: Floats
    sd: Floats
    overall: Moments
    informative: Mask
    own: Mask
    pooled: Mask

    def grid(self, j: int, present: Mask) -> Floats | None:
        """Values that span column j in the classes that are `present`, if it is informative."""
        if not self.informative[j]:
            return None
        # Each class gets points of its own, however narrow it is.
        steps = np.linspace(-3.6, 3.6, 145)
        return np.unique(self.mean[present, j, None] + self.sd[present, j, None] * steps)


def class_spreads(
    moments: Moments,
    context: Context,
    ddof: float = 1,
    added_share: float = 0,
    spread_given: bool = False,
) -> Spreads:
    """`added_share` of the largest overall variance is added to every variance.

    If `spread_given`, the caller will not use the sds, so repairs to them are not reported.
    """
    overall, variance = moments.overall(), moments.variance(ddof)
    refuse_extreme(np.abs(overall.mean[0]) + np.sqrt(overall.squares[0]), context.names)
    informative = overall.squares[0] > 0
    if added_share:
        variance = variance + added_share * np.nan_to_num(overall.variance(0)).max()
    own = variance > _SMALLEST_SCALE**2
    if np.count_nonzero(own & informative) == own.size:
        return Spreads(moments.mean, np.sqrt(variance), overall, informative, own, ~own)
    absent = moments.count == 0
    overall_variance = np.where(overall.count > 1, overall.variance(), overall.variance(0))
    freedom = np.maximum(moments.count - 1, 0).sum(axis=0)
    within = moments.squares.sum(axis=0) / np.where(freedom > 0, freedom, np.inf)
    lone = ~own & ~absent & (within > _SMALLEST_SCALE**2)
    repaired = np.select(
        [own, absent, lone],
        [variance, overall_variance, within],
        _CONSTANT_SHARE**2 * overall_variance,
    )
    matters = context.present[:, None] & informative
    context.note_columns(NO_EVIDENCE, ~informative)
    context.note_cells(POOLED, absent & matters)
    if not spread_given:
        context.note_cells(NO_SPREAD, lone & matters)
        context.note_columns(CONSTANT, (~(own | absent | lone) & matters).any(axis=0))
    mean = np.where(absent, np.where(overall.count > 0, overall.mean, np.nan), moments.mean)
    return Spreads(mean, np.sqrt(repaired), overall, informative, own, absent)


def refuse_extreme(size: Floats, names: Sequence[Hashable]) -> None:
    """Refuse columns of a `size` whose square floats cannot hold."""
    extreme = ~(size < np.inf) | ((size > 0) & (size < _SMALLEST_SCALE))
    if np.count_nonzero(extreme):
        raise DataError(
            f"The values of {show_all(names[j] for j in where(extreme))} are too "
            "large or too small to square. Change their units to bring them between 1e-130 and "
            "1e130; that changes no posterior."
        )


def pool_absent(count: Floats, total: Floats, context: Context) -> tuple[Floats, Floats]:
    """Counts and totals, classes by columns, with all classes' in place of a class's none."""
    absent = count == 0
    if not absent.any():
        return count, total
    blank = absent.all(axis=0)
    context.note_columns(NO_EVIDENCE, blank)
    context.note_cells(POOLED, absent & context.present[:, None] & ~blank)
    return np.where(absent, count.sum(axis=0), count), np.where(absent, total.sum(axis=0), total)


def empty_cell(denominators: Floats, context: Context) -> Floats | float:
    return context.threshold or np.minimum(_EMPTY_CELL, 0.5 / denominators)


def log_cells(probabilities: Floats, denominators: Floats, context: Context) -> tuple[Floats, Mask]:
    """Log probabilities, classes by cells, and which cells no class has.

    An empty cell gets a probability below that of any seen one; an unseen cell gives no evidence.
    """
    filled = probabilities > 0
    if np.count_nonzero(filled) == filled.size:
        return np.log(probabilities), ~filled[0]
    floor = empty_cell(denominators, context)
    unseen: Mask = np.logical_not(filled[context.present].any(axis=0))
    return np.where(unseen, 0.0, np.log(np.where(filled, probabilities, floor))), unseen
