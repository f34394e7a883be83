"""Statistics of a square matrix of counts, predicted by actual. 0 / 0 is NaN, as in caret."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from bayesnb.core.arrays import Floats, Ints


def accuracy(counts: Floats | Ints) -> float:
    return float(_ratio(np.trace(counts), counts.sum()))


def kappa(counts: Floats | Ints) -> float:
    """Cohen's kappa: how much of the way from chance to full agreement the predictions go."""
    total = counts.sum()
    chance = _ratio(counts.sum(axis=0), total) @ _ratio(counts.sum(axis=1), total)
    return float(_ratio(accuracy(counts) - chance, 1 - chance))


def overall_statistics(counts: Floats | Ints) -> dict[str, float]:
    from statsmodels.stats.proportion import binom_test, proportion_confint

    right, total = np.trace(counts), counts.sum()
    baseline = counts.sum(axis=0).max() / total
    lower = upper = beats_baseline = symmetric = math.nan
    if np.array_equal(counts, np.round(counts)):
        lower, upper = proportion_confint(right, total, method="beta")
        beats_baseline = binom_test(right, total, baseline, alternative="larger")
        symmetric = _symmetry_p_value(counts.astype(np.float64))
    return {
        "accuracy": accuracy(counts),
        "accuracy_lower": lower,
        "accuracy_upper": upper,
        "no_information_rate": baseline,
        "accuracy_p_value": beats_baseline,
        "kappa": kappa(counts),
        "mcnemar_p_value": symmetric,
    }


def class_statistics(counts: Floats | Ints) -> dict[str, Floats]:
    """Each class against all the others."""
    hits, called, present = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    total = present.sum()
    sensitivity, precision = _ratio(hits, present), _ratio(hits, called)
    specificity = 1 - _ratio(called - hits, total - present)
    balanced = (sensitivity + specificity) / 2
    # caret takes predictive values from Bayes's rule, which needs both rates.
    has_rates = ~np.isnan(balanced)
    negative_value = 1 - _ratio(present - hits, called.sum() - called)
    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "pos_pred_value": np.where(has_rates, precision, np.nan),
        "neg_pred_value": np.where(has_rates, negative_value, np.nan),
        "precision": precision,
        "recall": sensitivity,
        "f1": _ratio(2 * precision * sensitivity, precision + sensitivity),
        "prevalence": present / total,
        "detection_rate": hits / total,
        "detection_prevalence": called / total,
        "balanced_accuracy": balanced,
    }


def _symmetry_p_value(counts: Floats) -> float:
    """McNemar's test, or Bowker's for more classes. Undefined if a pair is never confused."""
    from statsmodels.stats.contingency_tables import SquareTable, mcnemar

    if len(counts) < 2 or not (counts + counts.T)[np.triu_indices(len(counts), 1)].all():
        return math.nan
    if len(counts) > 2:
        return float(SquareTable(counts, shift_zeros=False).symmetry().pvalue)
    return float(mcnemar(counts, exact=False, correction=counts[0, 1] != counts[1, 0]).pvalue)


def _ratio(top: Any, bottom: Any) -> Floats:
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom))
