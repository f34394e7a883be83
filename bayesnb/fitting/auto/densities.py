"""Candidates for joint densities, with each row left out of its class's mean and covariance."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.density import (
    MOST_AGAINST,
    Scale,
    covariances,
    density,
    distances,
    read_scores,
    student,
    whitenings,
)
from bayesnb.families.adaptive.smoothing import MOST_SDS, Piece, standard_scores
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate, Label
from bayesnb.fitting.auto.predictors import Predictor
from bayesnb.fitting.auto.screening import Ranking
from bayesnb.model.term import Term

_PIECES = (Piece("quadratic", 0.3, 0.001), Piece("quadratic", 1.0, 0.2))
_MOST_PREDICTORS = 64
_MOST_COVARIANCES = 1 << 17
_KNOTS_AN_SD = 3


def density_candidates(cases: Cases, ranking: Ranking) -> Iterator[Candidate]:
    most = min(_MOST_PREDICTORS, int((_MOST_COVARIANCES / cases.n_classes) ** 0.5))
    predictors = ranking.among(lambda x: x.is_measured).best(most)
    if len(predictors) < 2:
        return
    names = tuple(x.name for x in predictors)
    numbers = cases.rows.table.numbers(names)

    def of_kind(kind: str) -> list[Candidate]:
        scales = tuple(map(_ranked if kind == "ranks" else _standard, predictors))
        term = Term(Label(kind), names, density(scales, kind == "ranks", unit=cases.unit))
        scores = read_scores(numbers, scales, slice(None))
        scores[np.isnan(scores)] = 0
        return [
            Candidate((term,), cases.compared(logs, MOST_AGAINST), piece)
            for piece, logs in _held_out(cases, scores)
        ]

    for candidates in parallel.run(of_kind, ["joint", "ranks"], numbers.cells):
        yield from candidates


def _standard(predictor: Predictor) -> Scale:
    """One straight line, as far as the outer cells or a few sds."""
    centres, scores = predictor.centres, standard_scores(predictor.centres, predictor.sizes, np.inf)
    ends = standard_scores(centres, predictor.sizes)[[0, -1]]
    reach = np.interp(scores[[0, -1]].clip(-MOST_SDS, MOST_SDS), scores, centres)
    return Scale(tuple(reach.tolist()), tuple(ends.tolist()), predictor.is_patchy)


def _ranked(predictor: Predictor) -> Scale:
    scores = predictor.normal_scores
    # Few knots are quick to look up. Both sides of a jump are kept.
    kept = np.diff(np.floor(scores * _KNOTS_AN_SD + 0.41), prepend=-np.inf) > 0
    kept |= np.diff(scores, append=np.inf) > 1 / _KNOTS_AN_SD
    knots = tuple(predictor.centres[kept].tolist())
    return Scale(knots, tuple(scores[kept].tolist()), predictor.is_patchy)


def _held_out(cases: Cases, scores: Floats) -> Iterator[tuple[Piece, Floats]]:
    size, members = len(scores), [np.flatnonzero(x) for x in cases.indicators]
    means = (cases.indicators * cases.weights) @ scores.T / cases.totals[:, None]
    weighted = (scores - means.T.take(cases.codes, axis=1)) * np.sqrt(cases.weights)
    products = np.array([(own := weighted[:, rows]) @ own.T for rows in members])
    stretch = 1 / cases.rest_of_class
    for piece in _PIECES:
        matrices = whitenings(covariances(piece, products, cases.totals))
        logs, borrowed = np.empty(cases.indicators.shape), piece.width * size
        for k, rows in enumerate(members):
            squares, spread = distances(scores, means[k], matrices[k])
            logs[k] = student(squares, spread, size)
            share = cases.own[rows] / (cases.totals[k] + borrowed)
            # The row is in the pooled matrix that its class borrows, too.
            lost = share * stretch[rows] * (1 + borrowed / cases.totals.sum())
            kept = np.maximum(1 - lost * squares[rows], 1e-6)
            squares = squares[rows] * stretch[rows] ** 2 * (1 - share) / kept
            logs[k, rows] = student(squares, spread + np.log(kept) - size * np.log1p(-share), size)
        yield piece, logs
