"""The density object that a kernel predictor's table holds for each class."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesnb.core.arrays import Floats
from bayesnb.core.immutable import Immutable, ReadOnlyMapping
from bayesnb.display import html, text
from bayesnb.families.kde.keeping import Keeper
from bayesnb.families.kde.kernel_sum import KernelSums
from bayesnb.summaries.samples import Sample


class Density(Immutable):
    """One class's kernel density, like the value of R's ``density()``.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Species ~ Petal.Length", nb.datasets.iris(), kernel=True)
    >>> density = fit.tables["Petal.Length"]["setosa"]
    >>> density
    gaussian kernel density of 50 values, bandwidth 0.05375
    >>> density.pdf([1.5, 1.9]).round(3).tolist()
    [2.457, 0.297]
    """

    _sample: Sample
    _sums: KernelSums
    _bounds: tuple[float, float]

    def __init__(self, sample: Sample, keeper: Keeper, bounds: tuple[float, float]) -> None:
        sums = KernelSums([keeper.for_sums(sample)], keeper.kernel, bounds)
        super().__init__(_sample=sample, _sums=sums, _bounds=bounds)

    @property
    def bw(self) -> float:
        """The kernel's standard deviation, after `adjust`."""
        return float(self._sums.bandwidths[0])

    @property
    def n(self) -> float:
        """How many values there were, or their total weight."""
        total = round(self._sample.points.total(), 9)
        return int(total) if total.is_integer() else total

    @property
    def kernel(self) -> str:
        """The kernel's name."""
        return self._sums.kernel.name

    @property
    def x(self) -> Floats:
        """R's 512 points, to three bandwidths beyond the data but not beyond a bound."""
        ends = self._sample.points.values[[0, -1]] + np.array([-3, 3]) * self.bw
        low, high = np.clip(ends, *self._bounds)
        return np.linspace(low, high, 512)

    @property
    def y(self) -> Floats:
        """The density at `x`."""
        return np.asarray(self.pdf(self.x))

    def pdf(self, x: ArrayLike) -> Any:
        """The density at any `x`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> fit = nb.naive_bayes([[0], [0], [5], [6]], list("aabb"), kernel=True, bw=1)
        >>> fit.tables[0]["a"].pdf([0, 50]).round(4).tolist()
        [0.3989, 0.0]
        """
        return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Any:
        """The log density at any `x`, which does not underflow far from the data.

        Examples
        --------
        >>> import bayesnb as nb
        >>> fit = nb.naive_bayes([[0], [0], [5], [6]], list("aabb"), kernel=True, bw=1)
        >>> fit.tables[0]["a"].logpdf([0, 50]).round(2).tolist()
        [-0.92, -1250.92]
        """
        values = np.asarray(x, dtype=np.float64)
        low, high = self._bounds
        inside = np.isfinite(values) & (values >= low) & (values <= high)
        result = np.where(np.isnan(values), np.nan, -np.inf)
        with np.errstate(all="ignore"):
            result[inside] = self._sums.log_density(np.zeros(inside.sum(), int), values[inside])
        return result[()]

    def _repr_html_(self) -> str:
        return html.card("Density", html.note(repr(self)), html.sparkline(self.x, self.y))

    def __repr__(self) -> str:
        return f"{self.kernel} kernel density of {self.n:,} values, bandwidth {self.bw:.4g}"


class Densities(ReadOnlyMapping[Density]):
    """Each class's density of one predictor."""

    def _repr_html_(self) -> str:
        return html.card("Densities", html.side_by_side([html.table(text.as_frame(self))]))
