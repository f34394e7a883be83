"""A shrunken joint density of several numbers, on scales that tame their tails."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import Notes
from bayesnb.data.numbers import Numbers
from bayesnb.data.table import Table
from bayesnb.families.adaptive.counted import Adaptive, bounded
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.families.base import Context, Estimate, Parameters, Scorer
from bayesnb.families.joint_estimate import rows_by_pattern
from bayesnb.families.pictures import Normals, Picture
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter

MOST_AGAINST = 20.0
# Student's t in place of the normal, so that a far row is not sure of its class.
FREEDOM = 5
_KEPT_PATTERNS = 64


class Scale(NamedTuple):
    """A number's score runs straight between `knots`, and is level beyond the outer ones.

    A missing value is `filled` with 0, the average, if training met such; else it is marginalised.
    """

    knots: tuple[float, ...]
    scores: tuple[float, ...]
    filled: bool


def read_scores(numbers: Numbers, scales: Sequence[Scale], rows: slice) -> Floats:
    """Columns by rows, with NaN for the missing."""
    values = numbers.read(rows).values
    for column, scale in zip(values, scales, strict=True):
        column[:] = np.interp(column, scale.knots, scale.scores)
    return values


def covariances(piece: Piece, products: Floats, count: Floats) -> Floats:
    """Each class borrows `width` rows a column from all the classes, and `pull` is a ridge."""
    size, pooled = products.shape[1], products.sum(axis=0) / count.sum()
    borrowed = piece.width * size
    own = (products + borrowed * pooled) / (count + borrowed)[:, None, None]
    return own + piece.pull * np.eye(size)  # type: ignore[no-any-return]


def whitenings(covariances: Floats) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(covariances)).astype(np.float64, copy=False)


def distances(scores: Floats, mean: Floats, whitening: Floats) -> tuple[Floats, float]:
    """Each row's squared distance from one class, and the log determinant of its covariance."""
    z = whitening @ scores
    z -= (whitening @ mean)[:, None]
    return np.einsum("ij,ij->j", z, z), -2 * np.log(whitening.diagonal()).sum()


def student(squares: Floats, log_determinant: Floats | float, size: int) -> Floats:
    """The log density at these squared distances, but for a constant."""
    return -log_determinant / 2 - (FREEDOM + size) / 2 * np.log1p(squares / FREEDOM)


@dataclass(frozen=True)
class density(Adaptive):
    """`ranked` scales give normal scores, and the others standard scores."""

    scales: tuple[Scale, ...]
    ranked: bool
    pieces: tuple[Piece, ...] = ()

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Scatter:
        numbers, axes = table.numbers(names), (None,) * len(names)

        def of_block(rows: slice) -> Scatter:
            scores = read_scores(numbers, self.scales, rows)
            scores[np.isnan(scores)] = 0
            return Scatter.of(axes, False, np.ones(len(axes)), scores, groups[rows])

        blocks = parallel.slices(table.n_rows, numbers.block_rows)
        return parallel.fold(of_block, blocks, numbers.cells, Scatter.merge)

    def is_sound(self, summary: Scatter, n_classes: int, n_columns: int) -> bool:
        fits = len(self.scales) == n_columns and not summary.pooled and self.unit > 0
        return fits and bool(self.pieces) and summary.is_sound(n_classes, n_columns)

    def estimate(self, summary: Scatter, context: Context) -> Estimate:
        return _DensityEstimate(self, summary, context)


class _DensityEstimate(Estimate):
    def __init__(self, family: density, scatter: Scatter, context: Context) -> None:
        super().__init__(context)
        self._family, present = family, context.present
        self._means, self._count = scatter.mean[present], scatter.count[present] / family.unit
        products = scatter.products[present] / family.unit
        self._covariances = [covariances(x, products, self._count) for x in family.pieces]
        self._filled = np.array([[scale.filled] for scale in family.scales])
        self._by_pattern: dict[bytes, list[Floats]] = {}

    def _whitenings(self, known: Mask) -> list[Floats]:
        if (found := self._by_pattern.get(known.tobytes())) is None:
            found = [whitenings(x[:, known][:, :, known]) for x in self._covariances]
            if len(self._by_pattern) < _KEPT_PATTERNS:
                self._by_pattern[known.tobytes()] = found
        return found

    def _evidence(self, scores: Floats, known: Mask) -> Floats:
        total = np.zeros((len(self._means), scores.shape[1]))
        for piece, matrices in zip(self._family.pieces, self._whitenings(known), strict=True):
            classes = zip(self._means[:, known], matrices, strict=True)
            logs = [student(*distances(scores, *own), len(scores)) for own in classes]
            total += piece.share * bounded(np.array(logs), MOST_AGAINST)
        evidence: Floats = total - np.log(self._count @ np.exp(total) / self._count.sum())
        return evidence

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        numbers, classes = table.numbers(self.context.names), np.flatnonzero(self.context.present)

        def score(rows: slice) -> Floats:
            scores = read_scores(numbers, self._family.scales, rows)
            missing, logs = np.isnan(scores), np.zeros((len(self.context.classes), len(scores.T)))
            scores[missing] = 0
            dropped = missing & (~self._filled | missing.all(axis=0))
            if not dropped.any():
                logs[classes] = self._evidence(scores, np.ones(len(scores), bool))
                return logs
            for alike in rows_by_pattern(dropped):
                if (known := ~dropped[:, alike[0]]).any():
                    logs[classes[:, None], alike] = self._evidence(scores[:, alike][known], known)
            return logs

        return Scorer(score, numbers.block_rows, numbers.cells)

    def _in_data_units(self) -> Normals:
        """Each class's centre, and its spread by the slope of the scales around their middles."""
        scales, rows = self._family.scales, np.maximum(np.cumsum(self.context.present) - 1, 0)
        pairs = list(zip(self._means.T, scales, strict=True))
        centres = np.array([np.interp(means, x.scores, x.knots) for means, x in pairs]).T
        ends = [np.clip([-1, 1], x.scores[0], x.scores[-1]) for x in scales]
        slopes = [
            np.ptp(np.interp(own, x.scores, x.knots)) / np.ptp(own)
            for own, x in zip(ends, scales, strict=True)
        ]
        # The pieces' log densities add up, and so do the inverses of their matrices.
        pieces = zip(self._family.pieces, self._covariances, strict=True)
        blend = np.linalg.inv(sum(piece.share * np.linalg.inv(x) for piece, x in pieces))
        return Normals(self.context.names, centres[rows], blend[rows] * np.outer(slopes, slopes))

    def parameters(self, j: int) -> Parameters:
        """Each class's centres and spreads, then its correlations."""
        names, centres, matrices = self._in_data_units()
        spreads = np.sqrt(np.diagonal(matrices, axis1=1, axis2=2))
        first, second = np.triu_indices(len(names), 1)
        correlations = matrices[:, first, second] / spreads[:, first] / spreads[:, second]
        columns = [f"{kind}({name})" for kind in ("centre", "spread") for name in names]
        columns += [f"cor({a}, {b})" for a, b in combinations(names, 2)]
        return Parameters(np.hstack([centres, spreads, correlations]), columns)

    def picture(self, j: int) -> Picture:
        return self._in_data_units()
