"""How much each predictor, on its own, says about the class."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from bayesnb.classifiers.naive_bayes import NaiveBayesFit
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.core.types import Data, FormulaOrX, NaAction, Subset, Weights
from bayesnb.evaluate.chance import expected_information
from bayesnb.families.bernoulli import bernoulli
from bayesnb.families.binned import evenly_binned
from bayesnb.fitting.audit import audit
from bayesnb.fitting.earlier_passes import learn
from bayesnb.fitting.train import prepare, summarize
from bayesnb.model.model import Model
from bayesnb.summaries.base import Summary
from bayesnb.summaries.tally import Tally
from bayesnb.summaries.vocabulary import Vocabulary

_MEASURES = ["adjusted_gain", "information_gain", "gain_ratio", "gini_gain"]


def importance(
    formula: FormulaOrX,
    data: Data,
    *,
    bins: int | Sequence[float] = 10,
    weights: Weights = None,
    subset: Subset = None,
    na_action: NaAction = "pass",
    progress: bool = True,
) -> pd.DataFrame:
    """Rank predictors: ``importance(formula, data)`` or ``importance(x, y)``.

    Missing cells follow Quinlan's C4.5, so that a mostly missing predictor is not flattered: a
    gain is taken over the rows that have a value, then multiplied by their share of all rows.

    Parameters
    ----------
    formula, data, weights, subset, na_action, progress
        As for `naive_bayes`. ``a:b`` is one predictor; the members of ``joint()`` are ranked
        one by one. So is each word of ``words()``, by whether a text has it.
    bins : int or sequence of float
        How many bins of equal frequency numbers are cut into, or the edges.

    Returns
    -------
    DataFrame
        A row for each predictor, the highest adjusted gain first.

        adjusted_gain
            The information gain, less its mean if the classes were shuffled. Noise and identifiers
            come out near 0, on either side. Weights count as frequencies.
        information_gain
            The mutual information with the class, in nats. It favours many levels.
        gain_ratio
            That, over the predictor's own entropy, with missing as one more level.
        gini_gain
            The fall in Gini impurity.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.importance("Survived ~ .", nb.datasets.titanic()).round(3)
               adjusted_gain  information_gain  gain_ratio  gini_gain
    predictor
    Sex                0.098             0.099       0.190      0.091
    Class              0.040             0.041       0.032      0.038
    Age                0.004             0.004       0.023      0.004
    """
    notes = Notes()
    options = {
        "family": evenly_binned(bins),
        "weights": weights,
        "subset": subset,
        "na_action": na_action,
    }
    spec, source = prepare(NaiveBayesFit.method, formula, data, options, notes, progress)
    # Unlike a family that the user names, the bins need not find a number to apply to.
    spec = replace(spec, formula=replace(spec.formula, joints={})).only(set(spec.formula.variables))
    by_kind = dict(spec.options.by_kind)
    by_kind["words"] = bernoulli()
    spec = learn(replace(spec, options=replace(spec.options, by_kind=by_kind)), source, notes)
    summary = summarize(spec, source)
    audit(spec, summary, notes)
    # Warnings about estimates, which go unused, are not passed on.
    terms = Model(spec, summary, Notes()).terms
    tables = [x for name in spec.formula.variables for x in _tables(name, terms[name].summary)]
    total = summary.counts.sum()
    # Rare words have much the same tables.
    distinct = {counts.tobytes(): counts for _, counts in tables}
    gains = {key: _gains(counts / total, total) for key, counts in distinct.items()}
    ranking = pd.DataFrame(
        [gains[counts.tobytes()] for _, counts in tables],
        pd.Index([name for name, _ in tables], name="predictor", tupleize_cols=False),
        _MEASURES,
    )
    notes.emit()
    return ranking.sort_values(_MEASURES[0], ascending=False, kind="stable")


def _tables(name: Hashable, summary: Summary) -> Iterable[tuple[Hashable, Floats]]:
    """Each predictor's name and counts, classes by levels."""
    if not isinstance(summary, Vocabulary):
        return [(name, cast(Tally, summary).counts[0])]
    words, present = summary.counted()
    absent = np.maximum(summary.texts[:, None] - present, 0)
    counts = np.stack([absent.T, present.T], axis=2)
    return zip((f"{name}: {word}" for word in words), counts, strict=True)


def _gains(shares: Floats, total: float) -> tuple[float, ...]:
    """`shares` is each class and level's part of all rows; the missing make up the rest."""
    shares = shares[np.ix_(shares.any(axis=1), shares.any(axis=0))]
    if min(shares.shape) < 2:
        return (0.0,) * len(_MEASURES)
    levels, known = shares.sum(axis=0), shares.sum()
    given_level, overall = shares / levels, shares.sum(axis=1, keepdims=True) / known
    information = max(_sum_of_logs(shares, given_level / overall), 0.0)
    split = np.append(levels, 1 - known)
    gini = (levels * (given_level - overall) ** 2).sum()
    chance = known * expected_information(shares.sum(axis=1) * total, levels * total)
    return information - chance, information, information / -_sum_of_logs(split, split), float(gini)


def _sum_of_logs(weights: Floats, values: Floats) -> float:
    counted = weights > 0
    return float(weights[counted] @ np.log(values[counted]))
