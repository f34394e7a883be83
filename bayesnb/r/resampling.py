"""caret's stratified splits and folds, drawn from R's stream."""

from __future__ import annotations

import math
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Ints
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import sort_key
from bayesnb.data.columns import Factor, column_kind, read_factor, read_numbers
from bayesnb.data.crosstab import side_by_side
from bayesnb.data.intervals import interval_codes, interval_levels
from bayesnb.r.stream import LARGEST_INTEGER, Stream, read_integer

_MOST_BREAKS = 5


class Resampler:
    """The part of `Generator` that is spelt after caret."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def createDataPartition(
        self, y: Any, p: float = 0.5, *, times: int = 1, list: bool = False, groups: int = 5
    ) -> Any:
        """Draw the share `p`, rounded up, of each class.

        Parameters
        ----------
        y : sequence
            Classes. As in caret, numbers are not classes, not even 0 and 1: they are cut at
            their quantiles. Where the script has a factor, pass a Categorical.
        p : float
            It is the second argument here, and the third in caret.
        times : int
            How many partitions to draw.
        list : bool
            Return a dict with an Index for each partition. This is caret's default, not ours.
        groups : int
            For numbers, how many quantiles to cut at, the least and the greatest among them.

        Returns
        -------
        pandas.Index
            The drawn labels of `y`'s index, in its order; positions from 0 if it has none. For
            several `times`, a frame with a column for each.

        Examples
        --------
        >>> from bayesnb import datasets, r
        >>> iris = datasets.iris()
        >>> rows = r.set_seed(1).createDataPartition(iris["Species"], p=0.8, list=False)
        >>> train, test = iris.loc[rows], iris.drop(rows)
        >>> test["Species"].value_counts().tolist()
        [10, 10, 10]
        """
        if not isinstance(p, Real) or not 0 < p <= 1:
            raise ValueError(f"p is a share, above 0 and at most 1, not {show(p)}.")
        values, index = _read_outcome(y)
        if not index.is_unique:
            raise DataError(
                "y's index repeats labels, so those drawn would select other rows too. Call "
                "reset_index(drop=True) on the data first."
            )
        classes = _classes(values, min(read_integer(groups, "groups", 2), len(index)))
        # caret keeps the order of a factor's levels only if all of them occur.
        if column_kind(values, "y") != "number" and not classes.occurring().all():
            classes = _in_text_order(classes)
        unlabelled, *strata = _rows_by_class(classes)
        drawn = {
            name: index.take(self._share_of_each([*strata, unlabelled], p))
            for name in _numbered("Resample", read_integer(times, "times", 1))
        }
        if list:
            return drawn
        return pd.DataFrame(drawn) if len(drawn) > 1 else drawn["Resample1"]

    def createFolds(
        self, y: Any, k: int = 10, list: bool = False, returnTrain: bool = False
    ) -> Any:
        """Share each class out among `k` folds.

        Parameters
        ----------
        y : sequence
            As for `createDataPartition`.
        k : int
        list : bool
            Return a dict with the index labels of each fold. This is caret's default, not ours.
        returnTrain : bool
            With `list`, give the labels outside each fold.

        Returns
        -------
        pandas.Series
            Each row's fold, from 1, with `y`'s index; 0 where `y` is missing. `cross_validate`
            takes it as `folds`.

        Examples
        --------
        >>> from bayesnb import datasets, r
        >>> r.set_seed(1).createFolds(datasets.iris()["Species"], k=5).head(6).tolist()
        [4, 4, 1, 4, 3, 3]
        """
        if returnTrain and not list:
            raise TypeError("returnTrain needs list=True, which is caret's default but not ours.")
        values, index = _read_outcome(y)
        folds = self._folds(values, read_integer(k, "k", 2))
        if not list:
            return pd.Series(folds, index, name="fold")
        used = np.unique(folds[folds > 0])
        names = _numbered("Fold", len(used))
        return {
            name: index[(folds == fold) != returnTrain]
            for name, fold in zip(names, used, strict=True)
        }

    def trainFolds(self, y: Any, number: int = 10, repeats: int = 1) -> pd.DataFrame:
        """The folds that caret's ``train`` draws, for the method "cv" or "repeatedcv".

        ``train`` goes on to reseed R, so draws after this one are R's only after a new seed.

        Parameters
        ----------
        y : sequence
            As for `createDataPartition`.
        number, repeats : int
            As in ``trainControl``.

        Returns
        -------
        pandas.DataFrame
            A column as from `createFolds` for each repeat. `cross_validate` and `tune` take it
            as `folds`.

        Examples
        --------
        >>> from bayesnb import datasets, r
        >>> r.set_seed(7).trainFolds(datasets.iris()["Species"], number=5, repeats=2).head(2)
           Rep1  Rep2
        0     2     2
        1     5     1
        """
        values, index = _read_outcome(y)
        number = read_integer(number, "number", 2)
        names = _numbered("Rep", read_integer(repeats, "repeats", 1))
        seed = 1 + int(self._stream.with_replacement(LARGEST_INTEGER, 1)[0])
        own = Resampler(Stream(seed, self._stream.rounding))
        return pd.DataFrame({name: own._folds(values, number) for name in names}, index)

    def _share_of_each(self, strata: list[Ints], share: float) -> Ints:
        draw = self._stream.without_replacement
        drawn = [
            rows[draw(len(rows), math.ceil(len(rows) * share))] if len(rows) > 1 else rows
            for rows in strata
        ]
        return np.sort(np.concatenate(drawn))

    def _folds(self, values: Any, k: int) -> Ints:
        if k >= len(values):
            return np.arange(1, len(values) + 1)
        classes = _classes(values, min(max(len(values) // k, 2), _MOST_BREAKS))
        folds, draw = np.zeros(len(values), np.int64), self._stream.without_replacement
        for rows in _rows_by_class(_in_text_order(classes))[1:]:
            rounds, spare = divmod(len(rows), k)
            dealt = np.append(np.tile(np.arange(k), rounds), draw(k, spare))
            folds[rows] = 1 + (dealt[draw(len(rows), len(rows))] if rounds else dealt)
        return folds


def _read_outcome(y: Any) -> tuple[Any, pd.Index]:
    (values,), index = side_by_side([("y", y)])
    if len(index) < 2:
        raise DataError(f"y needs two or more rows to split, not {len(index)}.")
    return values, index


def _classes(values: Any, breaks: int) -> Factor:
    """Labels as they are, and numbers by the intervals between so many of their quantiles."""
    if column_kind(values, "y") != "number":
        return read_factor(values, "y")
    numbers = read_numbers(values, "y").astype(np.float64)
    if not np.isfinite(numbers).all():
        raise DataError(
            "y has missing or infinite numbers, so it cannot be cut at its quantiles. Drop those "
            "rows, or pass classes as a Categorical."
        )
    ordered, places = np.sort(numbers), 1 + (len(numbers) - 1) * np.linspace(0, 1, breaks)
    low, high = (ordered[to(places).astype(np.intp) - 1] for to in (np.floor, np.ceil))
    # np.quantile rounds otherwise than R, which can move a number at an edge to the next interval.
    edges = np.unique(np.where(low == high, low, (1 - places % 1) * low + places % 1 * high))
    if len(edges) == 1:
        return read_factor(numbers, "y")
    levels = interval_levels(edges)
    labels = (str(levels.labels[0]).replace("(", "["), *levels.labels[1:])
    return Factor(interval_codes(numbers, edges[1:-1]), replace(levels, labels=labels))


def _in_text_order(classes: Factor) -> Factor:
    """With the levels sorted as text, so that 10 comes before 9 and the lowest interval last."""
    labels = sorted(classes.levels.labels, key=lambda label: sort_key(str(label)))
    levels = replace(classes.levels, labels=tuple(labels))
    return classes.recoded(levels.exact_positions(classes.levels.labels), levels)


def _rows_by_class(classes: Factor) -> list[Ints]:
    """The rows without a class, then those of each."""
    sizes = np.bincount(classes.codes.astype(np.intp) + 1)
    return np.split(np.argsort(classes.codes, kind="stable"), np.cumsum(sizes)[:-1])


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}}" for number in range(1, count + 1)]
