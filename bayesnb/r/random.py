"""R's random numbers, so that a published split can be reproduced."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import show
from bayesnb.r.resampling import Resampler
from bayesnb.r.stream import LARGEST_INTEGER, Stream, read_integer
from bayesnb.r.weighted import weighted_positions


def set_seed(seed: int, sample_kind: Literal["Rejection", "Rounding"] = "Rejection") -> Generator:
    """Start the stream that R's ``set.seed(seed)`` starts, with no global state.

    Parameters
    ----------
    seed : int
    sample_kind : {"Rejection", "Rounding"}
        "Rounding" reproduces ``sample`` in R before 3.6.0, so most scripts from before 2019.

    Returns
    -------
    Generator
        Call its methods in the order that the R script does.

    Examples
    --------
    >>> from bayesnb import r
    >>> r.set_seed(123).sample(range(1, 11))
    array([ 3, 10,  2,  8,  6,  9,  1,  7,  5,  4])
    """
    if sample_kind not in ("Rejection", "Rounding"):
        raise ValueError(f"sample_kind is 'Rejection' or 'Rounding', not {show(sample_kind)}.")
    return Generator(
        Stream(read_integer(seed, "seed", -LARGEST_INTEGER), sample_kind == "Rounding")
    )


class Generator(Resampler):
    """R's ``sample``, ``runif`` and ``rnorm``, and caret's splits, on one stream.

    `set_seed` makes one.

    Examples
    --------
    >>> from bayesnb import r
    >>> rng = r.set_seed(1)
    >>> rng.runif(2), rng.rnorm(1)
    (array([0.26550866, 0.3721239 ]), array([0.18364332]))
    """

    def __repr__(self) -> str:
        kind = "Rounding" if self._stream.rounding else "Rejection"
        return f"R's generator: Mersenne-Twister, Inversion, {kind}"

    def sample(
        self,
        x: Sequence[Any] | ArrayLike,
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> Any:
        """Draw elements of `x`.

        Parameters
        ----------
        x : sequence
            Such as ``df.index``. A bare integer is refused, since R would count from 1.
        size : number, optional
            By default ``len(x)``. A fraction is dropped, as in R.
        replace : bool
        prob : sequence of numbers, optional
            A weight for each element, by position.

        Returns
        -------
        array, Index, Series or Categorical
            A pandas object gives one of its own kind, anything else an array.

        Examples
        --------
        >>> from bayesnb import datasets, r
        >>> iris = datasets.iris()
        >>> iris.loc[r.set_seed(1).sample(iris.index, 0.7 * len(iris))].shape
        (105, 5)
        >>> r.set_seed(1234).sample([1, 2], 8, replace=True, prob=[0.7, 0.3])
        array([1, 1, 1, 1, 2, 1, 1, 1])
        """
        values = _population(x)
        size = read_integer(len(values) if size is None else size, "size")
        drawn = values.take(self._positions(len(values), size, replace, prob))
        return drawn if isinstance(x, pd.Index | pd.Series | pd.Categorical) else np.array(drawn)

    def runif(self, n: int, min: ArrayLike = 0, max: ArrayLike = 1) -> Floats:
        """Draw `n` uniform numbers. The limits are numbers or sequences, recycled as in R.

        Examples
        --------
        >>> from bayesnb import r
        >>> r.set_seed(42).runif(3, 10, 20)
        array([19.14806043, 19.37075413, 12.86139535])
        """
        values = _recycled(min, "min", n)
        width = _recycled(max, "max", n) - values
        if (width < 0).any():
            raise ValueError("min is above max; swap them.")
        varies = width > 0
        values[varies] += width[varies] * self._stream.uniform(int(varies.sum()))
        return values

    def rnorm(self, n: int, mean: ArrayLike = 0, sd: ArrayLike = 1) -> Floats:
        """Draw `n` normal numbers. `mean` and `sd` are numbers or sequences, recycled as in R.

        Examples
        --------
        >>> from bayesnb import r
        >>> r.set_seed(42).rnorm(3)
        array([ 1.37095845, -0.56469817,  0.36312841])
        """
        values, spread = _recycled(mean, "mean", n), _recycled(sd, "sd", n)
        if (spread < 0).any():
            raise ValueError("sd cannot be negative.")
        varies = spread > 0
        # One uniform number is too coarse for the tails, so each quantile takes two.
        coarse, fine = self._stream.uniform(2 * int(varies.sum())).reshape(-1, 2).T
        quantiles = (np.floor(2**27 * coarse) + fine) / 2**27
        # The standard library inverts by Wichura's algorithm, as R does; SciPy does not.
        scores = np.fromiter(map(NormalDist().inv_cdf, quantiles.tolist()), np.float64)
        values[varies] += spread[varies] * scores
        return values

    def _positions(self, population: int, size: int, replace: bool, prob: ArrayLike | None) -> Ints:
        weights = None if prob is None else _weights(prob, population)
        available = population if weights is None else int(np.count_nonzero(weights))
        if size and not available:
            raise ValueError("x is empty, so there is nothing to draw.")
        if size > available and not replace:
            raise ValueError(
                f"Cannot draw {size:,} of {available:,} possible elements without replacement. "
                "Lower size, or pass replace=True."
            )
        if weights is not None:
            return weighted_positions(self._stream, weights, size, replace)
        draw = self._stream.with_replacement if replace else self._stream.without_replacement
        return draw(population, size)


def _population(x: Any) -> Any:
    if isinstance(x, Real):
        raise TypeError(
            f"sample takes a sequence, not the number {show(x)}: R would count from 1 and Python "
            "from 0. Pass df.index, range(n) for positions, or range(1, n + 1) for R's numbers."
        )
    if isinstance(x, Sequence) and not isinstance(x, str):
        x = pd.Index(x, tupleize_cols=False)
    if getattr(x, "ndim", None) != 1 or not hasattr(x, "take"):
        raise TypeError(f"sample takes one sequence, such as df.index, not a {type(x).__name__}.")
    read_integer(len(x), "The length of x")
    return x


def _weights(prob: ArrayLike, population: int) -> Floats:
    weights = np.asarray(prob, dtype=np.float64)
    if weights.shape != (population,):
        raise ValueError(f"prob needs one number for each of x's {population:,} elements.")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("prob must be finite, never negative, and not all zero.")
    return weights


def _recycled(parameter: ArrayLike, name: str, n: int) -> Floats:
    values = np.asarray(parameter, dtype=np.float64)
    if not (values.size and np.isfinite(values).all()):
        raise ValueError(f"{name} must be finite, not {show(parameter)}.")
    return values.ravel()[np.arange(read_integer(n, "n")) % values.size]
