"""Candidates for partial effects: a ridge discriminant of many predictors, split among them.

Where predictors are related, what one adds to the others is not in its own counts. A linear
discriminant finds it, and as that is a sum over the predictors, each one's share joins its table.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.smoothing import standard_scores
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate, Shares
from bayesnb.fitting.auto.predictors import Predictor
from bayesnb.fitting.auto.screening import Ranking
from bayesnb.fitting.term_weights import Evidence

_RIDGES = (0.003, 0.3)
_MOST_AXES = 400
MOST_LEVELS = 20
_INDICATOR = 1.5
# A predictor that says nothing alone keeps its share only if that is this many times chance.
_LEAST_RATIO = 2.0


def linear_candidates(cases: Cases, ranking: Ranking) -> Iterator[Candidate]:
    predictors, telling = [x for x in ranking.best(_MOST_AXES) if x.n_values > 1], ranking.telling
    axes = list(map(_axes, predictors))
    count = np.cumsum(list(map(len, axes))).searchsorted(_MOST_AXES, "right")
    if count < 2:
        return
    predictors, axes = predictors[:count], axes[:count]
    yield from _discriminants(cases, predictors, axes, telling)
    if any(x.is_measured for x in predictors):
        axes = [
            np.append(x.normal_scores, 0)[None] if x.is_measured else own
            for x, own in zip(predictors, axes, strict=True)
        ]
        yield from _discriminants(cases, predictors, axes, telling)


def _axes(predictor: Predictor) -> Floats:
    """Axes by cells, with a mean of 0. A missing value or a rare level is at that mean."""
    if predictor.levels is None:
        return np.append(standard_scores(predictor.centres, predictor.sizes), 0)[None]
    kept = predictor.commonest(MOST_LEVELS)
    indicators = np.eye(len(kept)) - (predictor.sizes[kept] / predictor.sizes[kept].sum())[:, None]
    # The second of two levels says the same as the first.
    indicators = indicators[:1] * 2**0.5 if len(kept) == 2 else indicators
    axes = np.zeros((len(indicators), len(predictor.sizes) + 1))
    axes[:, kept] = _INDICATOR * indicators
    return axes


def _discriminants(
    cases: Cases,
    predictors: Sequence[Predictor],
    axes: Sequence[Floats],
    telling: Collection[Hashable],
) -> Iterator[Candidate]:
    pairs, total = list(zip(predictors, axes, strict=True)), cases.totals.sum()
    means = np.hstack([x.counts @ own.T for x, own in pairs]) / cases.totals[:, None]
    deviations = np.vstack([own.astype(np.float32).take(x.codes, axis=1) for x, own in pairs])
    deviations -= means.T.astype(np.float32).take(cases.codes, axis=1)
    weighted = deviations * np.sqrt(cases.weights)
    variances, directions = np.linalg.eigh(weighted @ weighted.T / total)
    turned, deviations = means @ directions, directions.T.astype(np.float32) @ deviations
    widths = np.array(list(map(len, axes)))
    starts = widths.cumsum() - widths
    # The ridge grows as the axes come near the rows in number.
    crowding = (len(variances) / cases.repeats.sum()) ** 2
    for ridge in _RIDGES:
        precisions = 1 / (variances + ridge + crowding)
        slopes = turned * precisions @ directions.T
        chance = directions**2 @ (np.maximum(variances, 1e-3) * precisions**2) * (len(means) - 1)
        ratios = np.add.reduceat(cases.totals @ slopes**2 / chance, starts) / widths
        tables, left = {}, -(slopes * means).sum(axis=1) / 2
        for (x, own), start, ratio in zip(pairs, starts, ratios, strict=True):
            if x.name in telling or ratio > _LEAST_RATIO:
                span = slice(start, start + len(own))
                # Its part of the intercept goes with it, unless missing or rare values need that.
                is_whole = not x.is_patchy and (x.is_measured or x.n_values <= MOST_LEVELS)
                part = -(slopes * means)[:, span].sum(axis=1) / 2 * is_whole
                tables[x.name], left = slopes[:, span] @ own[:, :-1] + part[:, None], left - part
        evidence = _held_out(cases, turned, deviations, precisions)
        yield Candidate((), cases.compared(evidence), shares=Shares(tables, left))


def _held_out(cases: Cases, means: Floats, deviations: Evidence, precisions: Floats) -> Floats:
    """Leaving a row out changes the matrix by one outer product: Sherman and Morrison's case."""
    own, stretch = (cases.codes, np.arange(len(cases))), 1 / cases.rest_of_class
    lost = cases.own * stretch / cases.totals.sum()
    leverage = precisions.astype(np.float32) @ deviations**2
    along = (means * precisions).astype(np.float32) @ deviations
    between = (means * precisions) @ means.T
    apart = between.diagonal()[:, None] + between.diagonal() - 2 * between
    across = (leverage + along[own] - along).astype(np.float64)
    squares = 2 * across - leverage + apart.take(cases.codes, axis=1)
    across[own] *= stretch
    squares[own] *= stretch**2
    evidence: Floats = (squares + lost * across**2 / np.maximum(1 - lost * leverage, 1e-6)) / -2
    return evidence
