"""Class means and covariances, and scoring with missing cells marginalised out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import log, pi
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, Ints, Mask, where
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.table import Table
from bayesnb.families.axes import Axes
from bayesnb.families.base import Context, Estimate, Parameters, Scorer
from bayesnb.families.matching import matched_codes
from bayesnb.families.pictures import Normals, Picture
from bayesnb.families.repairs import refuse_extreme
from bayesnb.families.uncertainty import of_mean, of_variance
from bayesnb.summaries.scatter import Scatter, width

# Columns are collinear when their correlation matrix has an eigenvalue below this.
_SINGULAR = 1e-11
_KEPT_PATTERN_CELLS = 1 << 22


class _Marginal(NamedTuple):
    """For each covariance matrix, over some axes: the map to independent unit normals."""

    whitening: Floats
    log_constant: Floats


class JointEstimate(Estimate):
    """Factors are treatment-coded: each level that occurs but the first is an axis."""

    def __init__(self, scatter: Scatter, context: Context) -> None:
        super().__init__(context)
        self._scatter, self._label, self._pooled = scatter, context.term, scatter.pooled
        self._classes = np.flatnonzero(context.present)
        self._unseen: list[Mask] = []
        self._axes, self.axis_names = self._treatment_coded(scatter)
        self._count = count = scatter.count[self._classes]
        self.means = scatter.mean[:, self._axes]
        self._centre = count @ self.means[self._classes] / count.sum()
        products = scatter.products[:, self._axes[:, None], self._axes]
        freedom = np.array([count.sum() - len(count)]) if self._pooled else count - 1
        self._freedom = freedom
        self._refuse_too_few(freedom)
        self.covariances = (products if self._pooled else products[self._classes]) / freedom[
            :, None, None
        ]
        self._refuse_singular()
        self._marginals: dict[bytes, _Marginal] = {}

    def _treatment_coded(self, scatter: Scatter) -> tuple[Ints, list[Hashable]]:
        axes: list[int] = []
        names: list[Hashable] = []
        start = 0
        for name, levels in zip(self.context.names, scatter.levels, strict=True):
            if levels is None:
                axes.append(start)
                names.append(name)
            else:
                occurs = scatter.mean[:, start : start + len(levels)].sum(axis=0) != 0
                self._unseen.append(~occurs)
                axes += (start + np.flatnonzero(occurs)[1:]).tolist()
                names += [f"{name}{label}" for label in levels.index()[occurs][1:]]
            start += width(levels)
        return np.array(axes, dtype=np.intp), names

    def _where(self, matrix: int) -> str:
        if self._pooled:
            return "the classes"
        return f"class {show(self.context.classes.labels[self._classes[matrix]])}"

    def _refuse_too_few(self, freedom: Floats) -> None:
        blank = [
            name
            for name, seen in zip(self.context.names, self._scatter.seen, strict=True)
            if not seen
        ]
        if blank or not (len(self._axes) or not self._count.any()):
            cause = f"{show_all(blank)} is all missing" if blank else "every predictor is constant"
            raise DataError(f"{self._label} cannot be fitted: {cause}. Leave it out.")
        for k in self._classes[self._count == 0]:
            label = show(self.context.classes.labels[k])
            raise DataError(f"{self._label} cannot be fitted: class {label} has no complete rows.")
        for matrix in where(freedom < len(self._axes) - 1e-9):
            rows = self._count.sum() if self._pooled else self._count[matrix]
            raise DataError(
                f"{self._label} has too few rows in {self._where(matrix)}: {rows:g} complete, and "
                f"{len(self._axes)} columns need {rows - freedom[matrix] + len(self._axes):g}. "
                "Use fewer columns, or separate naive Bayes terms."
            )

    def _refuse_singular(self) -> None:
        sds = np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))
        named = replace(self.context, names=self.axis_names)
        refuse_extreme(sds.max(axis=0) + np.abs(self._centre), named)
        for matrix, (covariance, sd) in enumerate(zip(self.covariances, sds, strict=True)):
            at_fault, fault = ~(sd > 1e-140), "constant"
            if not at_fault.any():
                sizes, directions = np.linalg.eigh(covariance / sd / sd[:, None])
                at_fault = (np.abs(directions[:, sizes < _SINGULAR]) > 1e-5).any(axis=1)
                fault = "collinear"
            if at_fault.any():
                raise DataError(
                    f"{self._label} cannot be fitted, as these columns are {fault} within "
                    f"{self._where(matrix)}: "
                    f"{show_all(self.axis_names[j] for j in np.flatnonzero(at_fault))}. Leave "
                    f"{'them' if fault == 'constant' else 'one'} out."
                )

    def marginal(self, known: Mask) -> _Marginal:
        if (marginal := self._marginals.get(known.tobytes())) is None:
            covariances = self.covariances[:, known][:, :, known]
            sds = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
            roots = np.linalg.cholesky(covariances / sds[:, None] / sds[:, :, None])
            log_scale = np.log(np.diagonal(roots, axis1=1, axis2=2) * sds).sum(axis=1)
            constant = -log_scale - known.sum() * log(2 * pi) / 2
            marginal = _Marginal(np.linalg.inv(roots) / sds[:, None], constant)
            if len(self._marginals) * self.covariances.size < _KEPT_PATTERN_CELLS:
                self._marginals[known.tobytes()] = marginal
        return marginal

    def axes(self, table: Table, notes: Notes) -> Axes:
        names, levels = self.context.names, self._scatter.levels
        factors = [(name, own) for name, own in zip(names, levels, strict=True) if own is not None]
        read = table.factors([name for name, _ in factors])
        codes = [
            matched_codes(factor, name, own, unseen, notes)
            for (name, own), factor, unseen in zip(factors, read, self._unseen, strict=True)
        ]
        return Axes(table, names, levels, codes)

    def coordinates(self, axes: Axes, rows: slice) -> tuple[Floats, Mask | None]:
        values, missing = axes.read(rows)
        if len(self._axes) == len(values):
            return values, missing
        return values[self._axes], None if missing is None else missing[self._axes]

    def scorer(self, table: Table, notes: Notes) -> Scorer:
        axes = self.axes(table, notes)

        def score(rows: slice) -> Floats:
            values, missing = self.coordinates(axes, rows)
            values -= self._centre[:, None]
            scores = np.zeros((len(self.means), values.shape[1]))
            if missing is None:
                scores[self._classes] = self._score(values, np.ones(len(values), dtype=bool))
                return scores
            for alike in _rows_by_pattern(missing):
                known = ~missing[:, alike[0]]
                scores[self._classes[:, None], alike] = self._score(values[:, alike][known], known)
            return scores

        return Scorer(score, axes.block_rows, table.n_rows * axes.width)

    def _score(self, centred: Floats, known: Mask) -> Floats:
        whitening, constants = self.marginal(known)
        offsets = (self.means[self._classes] - self._centre)[:, known]
        if self._pooled:
            # The square of the row itself is the same in every class.
            whitened = offsets @ whitening[0].T
            halves = (whitened**2).sum(axis=1, keepdims=True) / 2
            return whitened @ whitening[0] @ centred - halves  # type: ignore[no-any-return]
        scores = np.empty((len(offsets), centred.shape[1]))
        for k, offset in enumerate(offsets):
            z = whitening[k] @ centred
            z -= (whitening[k] @ offset)[:, None]
            np.einsum("ij,ij->j", z, z, out=scores[k])
        return constants[:, None] - scores / 2

    def parameters(self, j: int) -> Parameters:
        """Each class's means, then its covariances."""
        first, second = np.triu_indices(len(self._axes))
        covariances = np.zeros((len(self.means), len(first)))
        covariances[self._classes] = self.covariances[:, first, second]
        names = self.axis_names
        columns = [f"mean({name})" for name in names] + [
            f"var({names[a]})" if a == b else f"cov({names[a]}, {names[b]})"
            for a, b in zip(first, second, strict=True)
        ]
        return Parameters(np.hstack([self.means, covariances]), columns)

    def uncertainty(self, level: float) -> Sequence[Floats]:
        first, second = np.triu_indices(len(self._axes))
        values = self.parameters(0).values[self._classes]
        means, products = np.split(values, [len(self._axes)], axis=1)
        is_variance, df = first == second, self._freedom[:, None]
        variances = products[:, is_variance]
        errors = np.sqrt((products**2 + variances[:, first] * variances[:, second]) / df)
        parts = [
            of_mean(means, np.sqrt(variances / self._count[:, None]), df, level),
            np.where(
                is_variance, of_variance(products, df, level), of_mean(products, errors, df, level)
            ),
        ]
        whole = np.full((3, len(self.means), values.shape[1]), np.nan)
        whole[:, self._classes] = np.concatenate(parts, axis=2)
        return [whole]

    def picture(self, j: int) -> Picture:
        matrices = np.cumsum(self.context.present) - 1
        covariances = self.covariances.take(matrices, axis=0, mode="clip")
        return Normals(self.axis_names, self.means, covariances)


def _rows_by_pattern(missing: Mask) -> list[Ints]:
    packed = np.packbits(missing, axis=0)
    order = np.lexsort(packed)
    changes = np.flatnonzero((np.diff(packed[:, order]) != 0).any(axis=0)) + 1
    return np.split(order, changes)
