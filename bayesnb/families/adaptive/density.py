"""Shrunken joint densities of many predictors, on scales that tame their tails."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.families.adaptive.cells import Cells, shown
from bayesnb.families.adaptive.counted import Adaptive, bounded
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.families.base import Context, Estimate, Parameters, Scorer
from bayesnb.families.joint_estimate import rows_by_pattern
from bayesnb.families.pictures import Normals, Picture
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.scatter import Scatter

MOST_AGAINST = 20.0
# Classes with their own covariances are Student's t, so that a far row is not sure of its class.
FREEDOM = 5
_INDICATOR = 1.5
_KEPT_PATTERNS = 64


class Scale(NamedTuple):
    """A number's score runs straight between `knots`, and is level beyond the outer ones.

    A factor has an axis for each of `labels`, but only one for two; `scores` are their shares. An
    unknown value is `filled` with 0, the average, if training met such; else it is marginalised.
    """

    knots: tuple[float, ...]
    labels: tuple[Hashable, ...]
    scores: tuple[float, ...]
    filled: bool

    @property
    def width(self) -> int:
        return len(self.labels) if len(self.labels) > 2 else 1

    @property
    def step(self) -> float:
        """How far an indicator moves its axis."""
        return _INDICATOR * (2**0.5 if len(self.labels) == 2 else 1)

    def indicators(self) -> Floats:
        """Axes by codes, the last of which is unknown."""
        centred = (
            np.eye(self.width, len(self.labels) + 1) - np.array(self.scores)[: self.width, None]
        )
        centred[:, -1] = np.nan
        return centred * self.step


def score_reader(
    table: Table, names: Sequence[Hashable], scales: Sequence[Scale]
) -> Callable[[slice], Floats]:
    """For a block of rows, axes by rows with NaN for the unknown. Numbers come before factors."""
    count = sum(not scale.labels for scale in scales)
    numbers = table.numbers(names[:count]) if count else None
    factors = table.factors(names[count:]) if names[count:] else []
    lookups = [
        (Cells(labels=scale.labels).lookup(factor), scale.indicators())
        for scale, factor in zip(scales[count:], factors, strict=True)
    ]

    def read(rows: slice) -> Floats:
        columns = [] if numbers is None else numbers.read(rows).values
        axes = [
            np.interp(x, own.knots, own.scores) for x, own in zip(columns, scales, strict=False)
        ]
        for (lookup, indicators), factor in zip(lookups, factors, strict=True):
            axes.append(indicators.take(lookup.take(factor.codes[rows]), axis=1))
        return np.vstack(axes)

    return read


def covariances(piece: Piece, products: Floats, count: Floats) -> Floats:
    """Each class borrows `width` rows an axis from all the classes, and `pull` is a ridge."""
    size, pooled = products.shape[1], products.sum(axis=0) / count.sum()
    if piece.kind == "linear":
        return (pooled + piece.pull * np.eye(size))[None]  # type: ignore[no-any-return]
    borrowed = piece.width * size
    own = (products + borrowed * pooled) / (count + borrowed)[:, None, None]
    return own + piece.pull * np.eye(size)  # type: ignore[no-any-return]


def student(squares: Floats, log_determinant: Floats | float, size: int) -> Floats:
    """The log density at these squared distances, but for a constant."""
    return -log_determinant / 2 - (FREEDOM + size) / 2 * np.log1p(squares / FREEDOM)


@dataclass(frozen=True)
class density(Adaptive):
    """If `pooled`, the classes share a covariance matrix. `ranked` scales give normal scores."""

    scales: tuple[Scale, ...]
    pooled: bool
    ranked: bool
    pieces: tuple[Piece, ...] = ()

    @property
    def name(self) -> str:
        return "linear" if self.pooled else "quadratic"

    @property
    def width(self) -> int:
        return sum(scale.width for scale in self.scales)

    @property
    def block_rows(self) -> int:
        return max(parallel.BLOCK_CELLS // self.width, 1024)

    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Scatter:
        read, axes = score_reader(table, names, self.scales), (None,) * self.width

        def of_block(rows: slice) -> Scatter:
            scores = read(rows)
            scores[np.isnan(scores)] = 0
            return Scatter.of(axes, self.pooled, np.ones(len(axes)), scores, groups[rows])

        blocks = parallel.slices(table.n_rows, self.block_rows)
        return parallel.fold(of_block, blocks, table.n_rows * len(axes), Scatter.merge)

    def is_sound(self, summary: Scatter, n_classes: int, n_columns: int) -> bool:
        fits = len(self.scales) == n_columns and summary.pooled == self.pooled and self.unit > 0
        return fits and summary.seen.min() > 0 and summary.is_sound(n_classes, self.width)

    def estimate(self, summary: Scatter, context: Context) -> Estimate:
        return _DensityEstimate(self, summary, context)


class _DensityEstimate(Estimate):
    def __init__(self, family: density, scatter: Scatter, context: Context) -> None:
        super().__init__(context)
        self._family, present = family, context.present
        self._means, self._count = scatter.mean[present], scatter.count[present] / family.unit
        products = (scatter.products if family.pooled else scatter.products[present]) / family.unit
        self._covariances = [covariances(x, products, self._count) for x in family.pieces]
        widths = [scale.width for scale in family.scales]
        self._filled = np.repeat([scale.filled for scale in family.scales], widths)
        self._roots: dict[bytes, list[Floats]] = {}

    def _whitenings(self, known: Mask) -> list[Floats]:
        if (found := self._roots.get(known.tobytes())) is None:
            roots = (np.linalg.cholesky(x[:, known][:, :, known]) for x in self._covariances)
            found = list(map(np.linalg.inv, roots))
            if len(self._roots) < _KEPT_PATTERNS:
                self._roots[known.tobytes()] = found
        return found

    def _evidence(self, scores: Floats, known: Mask) -> Floats:
        means, total = self._means[:, known], np.zeros((len(self._means), scores.shape[1]))
        for piece, whitening in zip(self._family.pieces, self._whitenings(known), strict=True):
            if self._family.pooled:
                white = means @ whitening[0].T
                logs = white @ whitening[0] @ scores - (white**2).sum(axis=1, keepdims=True) / 2
            else:
                logs = np.empty_like(total)
                for k, own in enumerate(whitening):
                    z = own @ scores
                    z -= (own @ means[k])[:, None]
                    log_determinant = -2 * np.log(own.diagonal()).sum()
                    logs[k] = student(np.einsum("ij,ij->j", z, z), log_determinant, len(z))
            total += piece.share * bounded(logs, MOST_AGAINST)
        return total - np.log(self._count @ np.exp(total) / self._count.sum())  # type: ignore[no-any-return]

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        read = score_reader(table, self.context.names, self._family.scales)
        classes = np.flatnonzero(self.context.present)

        def score(rows: slice) -> Floats:
            scores = read(rows)
            unknown, logs = np.isnan(scores), np.zeros((len(self.context.classes), len(scores.T)))
            scores[unknown] = 0
            dropped = unknown & (~self._filled[:, None] | unknown.all(axis=0))
            if not dropped.any():
                logs[classes] = self._evidence(scores, ~dropped[:, 0])
                return logs
            for alike in rows_by_pattern(dropped):
                if (known := ~dropped[:, alike[0]]).any():
                    logs[classes[:, None], alike] = self._evidence(scores[:, alike][known], known)
            return logs

        return Scorer(score, self._family.block_rows, table.n_rows * self._family.width)

    def _normals(self) -> tuple[Normals, Floats]:
        """In the data's units, or in normal scores; and each class's centre in the data's units."""
        names: list[Hashable] = []
        slopes, zeros, centres = [], [], []
        for name, scale in zip(self.context.names, self._family.scales, strict=True):
            means = self._means[:, len(names) : len(names) + scale.width].T
            if scale.labels:
                names += [f"{name} = {shown(label)}" for label in scale.labels[: scale.width]]
                slopes += [1 / scale.step] * scale.width
                zeros += scale.scores[: scale.width]
                centres += list(means / scale.step + np.array(zeros[-scale.width :])[:, None])
                continue
            ranked, spans = self._family.ranked, np.ptp([scale.knots, scale.scores], axis=1)
            names.append(f"score({name})" if ranked else name)
            slopes.append(1 if ranked else spans[0] / spans[1])
            zeros.append(0 if ranked else float(np.interp(0, scale.scores, scale.knots)))
            centres.append(np.interp(means[0], scale.scores, scale.knots))
        # The pieces' log densities add up, and so do the inverses of their matrices.
        pieces = zip(self._family.pieces, self._covariances, strict=True)
        blend = np.linalg.inv(sum(piece.share * np.linalg.inv(x) for piece, x in pieces))
        rows = np.maximum(np.cumsum(self.context.present) - 1, 0)
        spread = blend.take(rows, axis=0, mode="clip") * np.outer(slopes, slopes)
        return Normals(names, (self._means * slopes + zeros)[rows], spread), np.array(centres).T[
            rows
        ]

    def parameters(self, j: int) -> Parameters:
        """Each class's centres; then the evidence for each unit of an axis, or the sds."""
        (names, means, spread), centres = self._normals()
        sds = np.sqrt(np.diagonal(spread, axis1=1, axis2=2))
        plain = [
            f"{name} = {shown(label)}" if scale.labels else name
            for name, scale in zip(self.context.names, self._family.scales, strict=True)
            for label in scale.labels[: scale.width] or [None]
        ]
        second, kind = sds, "sd"
        if self._family.pooled:
            gaps = (means - self._count @ means[self.context.present] / self._count.sum()) / sds
            correlations = spread[0] / np.outer(sds[0], sds[0])
            second, kind = np.linalg.solve(correlations, gaps.T).T / sds, "slope"
        columns = [f"centre({name})" for name in plain] + [f"{kind}({name})" for name in names]
        return Parameters(np.hstack([centres, second]), columns)

    def picture(self, j: int) -> Picture:
        return self._normals()[0]
