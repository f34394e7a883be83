"""The rules for awkward data that several families share, and their warnings."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Mask, where
from bayesnb.core.errors import DataError, show_all
from bayesnb.families.base import Setting
from bayesnb.summaries.moments import Moments

NO_EVIDENCE = "These predictors are constant or all missing, so they carry no evidence: {}."
POOLED = "All values are missing for {}; the distribution of all classes together is used there."
ONE_ROW = "There is only one value of {}; the pooled within-class spread is used there."
CONSTANT = "There is no spread in {}; 0.001 times the predictor's overall sd is used there."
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


def class_spreads(
    moments: Moments,
    setting: Setting,
    ddof: float = 1,
    added_share: float = 0,
    spread_given: bool = False,
) -> Spreads:
    """`added_share` of the largest overall variance is added to every variance.

    If `spread_given`, the caller will not use the sds, so repairs to them are not reported.
    """
    overall, variance = moments.overall(), moments.variance(ddof)
    refuse_extreme(np.abs(overall.mean[0]) + np.sqrt(overall.squares[0]), setting)
    informative = overall.squares[0] > 0
    if added_share:
        variance = variance + added_share * np.nan_to_num(overall.variance(0)).max()
    own = variance > _SMALLEST_SCALE**2
    if own.all() and informative.all():
        return Spreads(moments.mean, np.sqrt(variance), overall, informative, own, ~own)
    absent = moments.count == 0
    overall_variance = np.where(overall.count > 1, overall.variance(), overall.variance(0))
    freedom = np.maximum(moments.count - 1, 0).sum(axis=0)
    within = moments.squares.sum(axis=0) / np.where(freedom > 0, freedom, np.inf)
    lone = ~own & ~absent & (moments.count <= 1) & (within > _SMALLEST_SCALE**2)
    repaired = np.select(
        [own, absent, lone],
        [variance, overall_variance, within],
        _CONSTANT_SHARE**2 * overall_variance,
    )
    matters = setting.present[:, None] & informative
    setting.note_columns(NO_EVIDENCE, ~informative)
    setting.note_cells(POOLED, absent & matters)
    if not spread_given:
        setting.note_cells(ONE_ROW, lone & matters)
        setting.note_cells(CONSTANT, ~(own | absent | lone) & matters)
    mean = np.where(absent, np.where(overall.count > 0, overall.mean, np.nan), moments.mean)
    return Spreads(mean, np.sqrt(repaired), overall, informative, own, absent)


def refuse_extreme(size: Floats, setting: Setting) -> None:
    """Refuse columns of a `size` whose square floats cannot hold."""
    extreme = ~(size < np.inf) | ((size > 0) & (size < _SMALLEST_SCALE))
    if extreme.any():
        raise DataError(
            f"The values of {show_all(setting.names[j] for j in where(extreme))} are too "
            "large or too small to square. Change their units to bring them between 1e-130 and "
            "1e130; that changes no posterior."
        )


def pool_absent(count: Floats, total: Floats, setting: Setting) -> tuple[Floats, Floats]:
    """Counts and totals, classes by columns, with all classes' in place of a class's none."""
    absent = count == 0
    if not absent.any():
        return count, total
    blank = absent.all(axis=0)
    setting.note_columns(NO_EVIDENCE, blank)
    setting.note_cells(POOLED, absent & setting.present[:, None] & ~blank)
    return np.where(absent, count.sum(axis=0), count), np.where(absent, total.sum(axis=0), total)


def log_cells(probabilities: Floats, denominators: Floats, setting: Setting) -> tuple[Floats, Mask]:
    """Log probabilities, classes by cells, and which cells no class has.

    An empty cell gets a probability below that of any seen one; an unseen cell gives no evidence.
    """
    filled = probabilities > 0
    if filled.all():
        return np.log(probabilities), ~filled[0]
    floor = setting.threshold or np.minimum(_EMPTY_CELL, 0.5 / denominators)
    unseen: Mask = np.logical_not(filled[setting.present].any(axis=0))
    return np.where(unseen, 0.0, np.log(np.where(filled, probabilities, floor))), unseen
