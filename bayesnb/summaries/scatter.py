"""Mean vectors and centred cross-products, of numbers and of factors' indicators."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.summaries.base import Summary, gather
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.moments import centre, merge_means


@dataclass(frozen=True)
class Scatter(Summary):
    """Taken over complete rows. A number has one axis (`levels` None), a factor one a level.

    `products` has a matrix for each class or, if `pooled`, their sum alone. Of fewer rows than
    axes it has roots instead, which are far smaller: triangular R with the products in R'R.
    """

    levels: tuple[Levels | None, ...]
    pooled: bool
    seen: Floats
    count: Floats
    mean: Floats
    products: Floats

    @classmethod
    def of(
        cls,
        levels: tuple[Levels | None, ...],
        pooled: bool,
        seen: Floats,
        values: Floats,
        groups: Groups,
        rooted: bool = False,
    ) -> Scatter:
        """`values` is axes by rows. It may be `rooted` only if there are fewer rows than axes."""
        axes, runs = len(values), []
        count, mean = np.zeros(groups.n_classes), np.zeros((groups.n_classes, axes))
        if values.size:
            _, mean, deviations = centre(values, None, groups)
            if groups.sorted_weights is not None:
                deviations *= np.sqrt(groups.sorted_weights)
            spans = [(0, slice(None))] if pooled else groups.runs()
            count, runs = groups.totals(), [(k, deviations[:, rows]) for k, rows in spans]
        depth = max((run.shape[1] for _, run in runs), default=0) if rooted else axes
        products = np.zeros((1 if pooled else groups.n_classes, depth, axes))
        for k, run in runs:
            own = np.linalg.qr(run.T, "r") if rooted else run @ run.T
            products[k, : len(own)] = own
        return cls(levels, pooled, seen, count, mean, products)

    @property
    def rooted(self) -> bool:
        return bool(self.products.shape[1] < self.products.shape[2])

    def _squared(self) -> Floats:
        if not self.rooted:
            return self.products
        limit_products(len(self.products) * self.products.shape[2] ** 2, "Use fewer columns.")
        squares: Floats = self.products.swapaxes(1, 2) @ self.products
        return squares

    def merge(self, other: Scatter) -> Scatter:
        # A column that is all missing so far does not yet know whether it is a factor.
        levels = tuple(
            b if not seen else a.union(b) if a and b else a
            for a, b, seen in zip(self.levels, other.levels, self.seen, strict=True)
        )
        a, b = self._on(levels), other._on(levels)
        count, mean, gap, leverage = merge_means(a.count[:, None], a.mean, b.count[:, None], b.mean)
        between = gap * np.sqrt(leverage)
        between = between[None] if self.pooled else between[:, None]
        roots = (a.products, b.products, between)
        if sum(root.shape[1] for root in roots) < gap.shape[1]:
            products = np.linalg.qr(np.concatenate(roots, axis=1), "r")
        else:
            products = a._squared() + b._squared() + between.swapaxes(1, 2) @ between
        return Scatter(levels, self.pooled, a.seen + b.seen, count[:, 0], mean, products)

    def _on(self, wider: tuple[Levels | None, ...]) -> Scatter:
        if wider == self.levels:
            return self
        pieces, start = [], 0
        for own, levels in zip(self.levels, wider, strict=True):
            found = np.full(width(levels), 0 if own is levels is None else -1)
            if own is not None and levels is not None:
                found = own.exact_positions(levels.labels)
            pieces.append(np.where(found < 0, -1, found + start))
            start += width(own)
        axes = np.concatenate(pieces)
        mean = gather(self.mean, np.arange(len(self.mean)), axes)
        depth = np.arange(self.products.shape[1]) if self.rooted else axes
        products = gather(self.products, np.arange(len(self.products)), depth, axes)
        return replace(self, levels=wider, mean=mean, products=products)

    def arranged(self, classes: Ints, columns: Ints) -> Scatter:
        """The columns of a covariance term are fixed by its formula; only classes move."""
        depth, axes = map(np.arange, self.products.shape[1:])
        products = self.products if self.pooled else gather(self.products, classes, depth, axes)
        count, mean = gather(self.count, classes), gather(self.mean, classes, axes)
        return replace(self, count=count, mean=mean, products=products)

    def observed(self) -> Floats:
        return self.seen

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        axes, matrices = sum(map(width, self.levels)), 1 if self.pooled else n_classes
        shapes = [field.shape for field in (self.seen, self.count, self.mean, self.products)]
        depth = min((axes, *self.products.shape[1:2]))
        expected = [(n_columns,), (n_classes,), (n_classes, axes), (matrices, depth, axes)]
        if len(self.levels) != n_columns or shapes != expected or self.count.min() < 0:
            return False
        return depth < axes or _are_products(self.products)

    def factors(self) -> Mapping[int, Levels]:
        return {j: own for j, own in enumerate(self.levels) if own is not None}

    def level_totals(self, j: int) -> Floats:
        start = sum(map(width, self.levels[:j]))
        totals: Floats = self.count @ self.mean[:, start : start + width(self.levels[j])]
        return totals


def _are_products(matrices: Floats) -> bool:
    """Whether no direction has a negative sum of squares, but for rounding."""
    scale = np.sqrt(np.abs(matrices.diagonal(axis1=1, axis2=2)))
    scale[scale == 0] = 1
    return bool((np.linalg.eigvalsh(matrices / scale[:, None] / scale[:, :, None]) > -1e-6).all())


def width(levels: Levels | None) -> int:
    return 1 if levels is None else len(levels)


def limit_products(cells: int, remedy: str) -> None:
    limits.enforce(cells, limits.TABLE_CELLS, "covariances", remedy)
