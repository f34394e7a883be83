"""From the ways to give folds, repeats and a seed, to the fold of each row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd

from bayesnb.core import limits
from bayesnb.core.arrays import Ints
from bayesnb.core.errors import DataError, show
from bayesnb.core.types import Column
from bayesnb.data.columns import Factor, read_factor
from bayesnb.data.sources import Rows

_MOST_CASES = 50_000_000
_FORMS = "a number, 'loo', a label for each row, a splitter, or its (train, test) pairs"


@runtime_checkable
class Splitter(Protocol):
    """One of scikit-learn's, such as ``StratifiedKFold``."""

    def split(self, X: Any, y: Any, /) -> Iterable[Any]: ...

    def get_n_splits(self) -> int: ...


@runtime_checkable
class DrawsFolds(Protocol):
    """What `r.set_seed` returns."""

    def trainFolds(self, y: Any, number: int, repeats: int, /) -> pd.DataFrame: ...


FoldsLike: TypeAlias = (
    "int | Literal['loo'] | Column | pd.DataFrame | Splitter | Iterable[tuple[Column, Column]]"
)
Seed: TypeAlias = "int | np.random.Generator | DrawsFolds | None"


class Partition(NamedTuple):
    """Each row's fold in one repeat, as a position in `labels`."""

    codes: Ints
    labels: pd.Index


class Resampling:
    """Draws its partitions once, so that every model that asks for them gets the same."""

    _repeats: int
    _seed: Seed
    leaves_one_out: bool
    chooses_rows: bool
    is_carets: bool

    def __init__(self, folds: FoldsLike, repeats: int, seed: Seed) -> None:
        if not isinstance(repeats, int | np.integer) or repeats < 1:
            raise ValueError(f"repeats is a whole number, 1 or more; not {show(repeats)}.")
        if repeats > 1 and not isinstance(folds, int | np.integer):
            raise ValueError(
                "repeats draws the folds afresh, so folds must be a number. Or give a splitter "
                "that repeats, or a frame with a column of folds for each repeat."
            )
        is_rows = hasattr(folds, "__len__") and not isinstance(folds, Mapping)
        if isinstance(folds, type) or not (
            is_rows or isinstance(folds, Integral | Iterator | Splitter)
        ):
            raise TypeError(f"folds is {_FORMS}; not {show(folds)}.")
        self._folds: Any = list(folds) if isinstance(folds, Iterator) else folds
        self._repeats, self._seed = repeats, seed
        self._drawn: tuple[Factor, list[Partition]] | None = None
        self.leaves_one_out = isinstance(folds, str)
        self.is_carets = isinstance(folds, pd.DataFrame) or isinstance(seed, DrawsFolds)
        # Otherwise they are given for the rows as the user has them.
        self.chooses_rows = isinstance(folds, str | Integral | Splitter)

    def partitions(self, rows: Rows, n_given: int) -> list[Partition]:
        """`rows` are those in the subset, of the `n_given` that the data has."""
        if self._drawn is None:
            self._drawn = rows.labels, self._draw(rows, n_given)
        first, partitions = self._drawn
        if not np.array_equal(first.codes, rows.labels.codes):
            raise DataError("Its response differs from that of the first setting.")
        return partitions

    def _draw(self, rows: Rows, n_given: int) -> list[Partition]:
        folds, response = self._folds, rows.labels
        if isinstance(folds, str | Integral):
            return self._by_count(response)
        if isinstance(folds, Splitter):
            return list(map(_labelled, _from_pairs(_split(folds, response), len(response))))
        columns: Iterable[Any] = [folds]
        if isinstance(folds, pd.DataFrame) and folds.shape[1]:
            columns = (column for _, column in folds.items())
        elif isinstance(folds, np.ndarray) and folds.ndim == 2 and folds.size:
            columns = folds.T
        elif isinstance(folds, Sequence) and len(folds) and _is_pair(folds[0]):
            columns = _from_pairs(folds, n_given)
        return [_labelled(rows.table.beside(column, "folds")) for column in columns]

    def _by_count(self, response: Factor) -> list[Partition]:
        folds, seed, n_rows = self._folds, self._seed, len(response)
        if folds == "loo":
            return [Partition(np.arange(n_rows), pd.RangeIndex(n_rows, name="fold"))]
        if isinstance(folds, str) or not 2 <= folds <= n_rows:
            raise ValueError(
                f"folds is 'loo', a label for each row, a splitter, or a number from 2 to the "
                f"{n_rows:,} rows; not {show(folds)}."
            )
        if isinstance(seed, DrawsFolds):
            classes = pd.Categorical.from_codes(response.codes, response.levels.index())
            drawn = seed.trainFolds(classes, int(folds), self._repeats).to_numpy()
            # A row without a class is in fold 0, but neither trains nor is scored.
            return list(map(_labelled, np.maximum(drawn.T, 1)))
        random, labels = np.random.default_rng(seed), pd.RangeIndex(folds, name="fold")
        return [
            Partition(_stratified(response, int(folds), random), labels)
            for _ in range(self._repeats)
        ]


def _labelled(labels: Any) -> Partition:
    given = read_factor(labels, "folds").pruned()
    if len(given.levels) < 2 or given.codes.min() < 0:
        raise DataError("folds needs a label for every row, and two or more different ones.")
    return Partition(given.codes.copy(), given.levels.index("fold"))


def _stratified(response: Factor, count: int, random: np.random.Generator) -> Ints:
    """Shuffle each class, then deal all the rows round the folds like cards."""
    dealt = (np.arange(len(response)) % count).astype(np.min_scalar_type(-count))
    sizes = np.bincount(response.codes.astype(np.intp) + 1)
    for hand in np.split(dealt, np.cumsum(sizes)[:-1]):
        hand[:] = hand.take(random.permutation(len(hand)))
    codes = np.empty_like(dealt)
    codes[np.argsort(response.codes, kind="stable")] = dealt
    return codes


def _split(splitter: Splitter, response: Factor) -> Iterator[Any]:
    try:
        yield from splitter.split(np.empty((len(response), 1)), response.codes)
    except ValueError as error:
        advice = " Give folds=splitter.split(data, y, groups)." * ("groups" in str(error))
        raise DataError(f"The splitter in folds failed: {error}{advice}") from None


def _is_pair(given: object) -> bool:
    return isinstance(given, tuple | list) and len(given) == 2 and np.ndim(given[1]) == 1


def _from_pairs(pairs: Iterable[Any], n_rows: int) -> Iterator[Ints]:
    """Each row's fold in each repeat; a repeat ends once every row has been tested."""
    codes, fold, left = np.full(n_rows, -1), 0, n_rows
    for number, pair in enumerate(pairs):
        train, test = (_positions(rows, n_rows) for rows in pair)
        uses = np.bincount(np.concatenate([train, test]), minlength=n_rows)
        if (uses != 1).any() or (codes[test] >= 0).any():
            problem = "tests a row again" if (uses == 1).all() else "does not use each row once"
            raise DataError(
                "folds must test each row once, on a model of all the other folds, but split "
                f"{number} {problem}. For other schemes, give bayesnb.sklearn.BayesClassifier to "
                "scikit-learn's cross_validate."
            )
        codes[test], fold, left = fold, fold + 1, left - len(test)
        if not left:
            yield codes
            codes, fold, left = np.full(n_rows, -1), 0, n_rows
    if fold:
        raise DataError(f"folds must test each row once, but leaves {left:,} rows untested.")


def _positions(rows: Any, n_rows: int) -> Ints:
    found = np.asarray(rows)
    if found.dtype == bool and found.shape == (n_rows,):
        return np.flatnonzero(found)
    if found.dtype.kind not in "iu" or not found.size or found.min() < 0 or found.max() >= n_rows:
        raise DataError(f"A split in folds is two arrays of positions, from 0 to {n_rows - 1:,}.")
    return found.astype(np.intp, copy=False)


def as_cases(cells: Rows) -> Rows:
    """A row for each case in a contingency table.

    Holding out whole cells would test each combination on a model that has seen it only in the
    other classes.
    """
    counts = cells.weights
    if (counts % 1).any():
        raise DataError("Cross-validation holds out cases, so the table needs whole counts.")
    limits.enforce(int(counts.sum()), _MOST_CASES, "cases to hold out", "Sample from the table.")
    cases = np.arange(len(counts)).repeat(counts.astype(np.intp))
    return Rows(cells.table.take(cases), cells.labels.take(cases))
