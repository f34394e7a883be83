"""Candidates for joint densities, with each row left out of its class's mean and covariance."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.counted import bounded
from bayesnb.families.adaptive.density import (
    MOST_AGAINST,
    Scale,
    covariances,
    density,
    score_reader,
    student,
)
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate
from bayesnb.fitting.auto.predictors import Predictor
from bayesnb.model.term import Term

_LINEAR = (Piece("linear", pull=0.003), Piece("linear", pull=0.3))
_QUADRATIC = (Piece("quadratic", 0.3, 0.001), Piece("quadratic", 1.0, 0.2))
_MOST_LINEAR_AXES = 256
_MOST_QUADRATIC_AXES = 64
_MOST_COVARIANCES = 1 << 17
_MOST_LEVELS = 20
_MOST_SDS = 5
_KNOTS_AN_SD = 3


def density_candidates(
    cases: Cases, strongest: Sequence[Predictor], unused: Callable[[str], Hashable]
) -> Iterator[Candidate]:
    """`unused` makes a name for a term."""
    varied = [x for x in strongest if x.n_values > 1]
    widths = np.cumsum(
        [min(x.n_values, _MOST_LEVELS) if x.levels and x.n_values > 2 else 1 for x in varied]
    )
    varied = varied[: widths.searchsorted(_MOST_LINEAR_AXES, "right")]
    # Numbers of many values, then those of two, then factors.
    varied.sort(key=lambda x: 2 if x.levels else x.n_values == 2)
    n_measured = sum(x.levels is None and x.n_values > 2 for x in varied)
    most = min(_MOST_QUADRATIC_AXES, int((_MOST_COVARIANCES / cases.n_classes) ** 0.5))
    names = tuple(x.name for x in varied)
    plain = tuple(_indicators(x) if x.levels else _standard(cases, x) for x in varied)
    ranks = (*map(_normal_scores, varied[:n_measured]), *plain[n_measured:])
    for ranked, scales in [(False, plain), (True, ranks)][: 1 + bool(n_measured)]:
        if len(scales) < 2:
            return
        scores = np.nan_to_num(score_reader(cases.rows.table, names, scales)(slice(None)), False)
        means = (cases.indicators * cases.weights) @ scores.T / cases.totals[:, None]
        deviations = scores - means.T.take(cases.codes, axis=1)
        for pooled, count in (True, len(scales)), (False, min(n_measured, most)):
            if count < 2:
                continue
            family = density(scales[:count], pooled, ranked, unit=cases.unit)
            term = Term(unused(family.name + " in ranks" * ranked), names[:count], family)
            axes, held_out = slice(family.width), _linear if pooled else _quadratic
            for piece, logs in held_out(cases, means[:, axes], deviations[axes]):
                # A row that is all of its class leaves nothing to be compared with.
                logs = bounded(logs, MOST_AGAINST) * (_rest_of_class(cases) > 1e-6)
                yield Candidate((term,), logs.astype(np.float32), piece)


def _is_patchy(predictor: Predictor, known: float) -> bool:
    """Whether so many values are unknown that the weights can allow for filling them in."""
    return bool(known < 0.995 * predictor.counts.sum())


def _indicators(predictor: Predictor) -> Scale:
    sizes = predictor.sizes[predictor.commonest(_MOST_LEVELS)]
    labels = predictor.coarse(0, _MOST_LEVELS).cells.labels
    shares = tuple((sizes / sizes.sum()).tolist())
    return Scale((), labels, shares, _is_patchy(predictor, sizes.sum()))


def _standard(cases: Cases, predictor: Predictor) -> Scale:
    """Standard scores, held within the sample's range and a few sds."""
    values = cases.rows.table.numbers([predictor.name]).read().values[0]
    known = ~np.isnan(values)
    values, shares = values[known], cases.weights[known] / predictor.sizes.sum()
    low, span = values.min(), np.ptp(values)
    values = (values - low) / span
    mean = shares @ values
    reach = _MOST_SDS * np.sqrt(shares @ (values - mean) ** 2)
    ends = np.clip([mean - reach, mean + reach], 0, 1)
    values = values.clip(*ends)
    mean = shares @ values
    scores = (ends - mean) / np.sqrt(shares @ (values - mean) ** 2)
    patchy = _is_patchy(predictor, predictor.sizes.sum())
    return Scale(tuple((low + span * ends).tolist()), (), tuple(scores.tolist()), patchy)


def _normal_scores(predictor: Predictor) -> Scale:
    from scipy.special import ndtri

    shares = predictor.sizes / predictor.sizes.sum()
    scores = ndtri(predictor.ranks.clip(1e-9, 1 - 1e-9))
    scores -= shares @ scores
    scores /= np.sqrt(shares @ scores**2)
    # Few knots are quick to look up. Both sides of a jump are kept.
    kept = np.diff(np.floor(scores * _KNOTS_AN_SD), prepend=-np.inf) > 0
    kept |= np.diff(scores, append=np.inf) > 1 / _KNOTS_AN_SD
    knots, patchy = predictor.centres[kept], _is_patchy(predictor, predictor.sizes.sum())
    return Scale(tuple(knots.tolist()), (), tuple(scores[kept].tolist()), patchy)


def _rest_of_class(cases: Cases) -> Floats:
    """The share of its class that remains when each row is left out."""
    return np.maximum(1 - cases.own / cases.totals[cases.codes], 1e-9)


def _linear(cases: Cases, means: Floats, deviations: Floats) -> Iterator[tuple[Piece, Floats]]:
    """Leaving a row out changes the matrix by one outer product: Sherman and Morrison's case."""
    total, own = cases.totals.sum(), (cases.codes, np.arange(len(cases)))
    stretch = 1 / _rest_of_class(cases)
    lost = cases.own * stretch / total
    weighted = deviations * np.sqrt(cases.weights)
    variances, directions = np.linalg.eigh(weighted @ weighted.T / total)
    means, deviations = means @ directions, directions.T @ deviations
    for piece in _LINEAR:
        precisions = 1 / (variances + piece.pull)
        leverage = np.einsum("i,ij,ij->j", precisions, deviations, deviations)
        along, between = (means * precisions) @ deviations, (means * precisions) @ means.T
        apart = between.diagonal()[:, None] + between.diagonal() - 2 * between
        across = leverage + along[own] - along
        squares = 2 * across - leverage + apart.take(cases.codes, axis=1)
        across[own] *= stretch
        squares[own] *= stretch**2
        yield piece, (squares + lost * across**2 / np.maximum(1 - lost * leverage, 1e-6)) / -2


def _quadratic(cases: Cases, means: Floats, deviations: Floats) -> Iterator[tuple[Piece, Floats]]:
    size, members = len(deviations), [np.flatnonzero(x) for x in cases.indicators]
    weighted = deviations * np.sqrt(cases.weights)
    products = np.array([(own := weighted[:, rows]) @ own.T for rows in members])
    scores, stretch = deviations + means.T.take(cases.codes, axis=1), 1 / _rest_of_class(cases)
    for piece in _QUADRATIC:
        whitenings = np.linalg.inv(np.linalg.cholesky(covariances(piece, products, cases.totals)))
        logs, borrowed = np.empty(cases.indicators.shape), piece.width * size
        for k, (whitening, rows) in enumerate(zip(whitenings, members, strict=True)):
            z = whitening @ scores
            z -= (whitening @ means[k])[:, None]
            squares, spread = np.einsum("ij,ij->j", z, z), -2 * np.log(whitening.diagonal()).sum()
            logs[k] = student(squares, spread, size)
            share = cases.own[rows] / (cases.totals[k] + borrowed)
            # The row is in the pooled matrix that its class borrows, too.
            lost = share * stretch[rows] * (1 + borrowed / cases.totals.sum())
            kept = np.maximum(1 - lost * squares[rows], 1e-6)
            squares = squares[rows] * stretch[rows] ** 2 * (1 - share) / kept
            logs[k, rows] = student(squares, spread + np.log(kept) - size * np.log1p(-share), size)
        yield piece, logs
