"""What every summary can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels

if TYPE_CHECKING:
    from typing_extensions import Self


class Summary(ABC):
    """All that a family needs to know of some rows, for each class and column."""

    @abstractmethod
    def merge(self, other: Self) -> Self:
        """The summary of both sets of rows, which have the same classes and columns."""

    def merge_all(self, others: Sequence[Self]) -> Self:
        """With one or more `others`, which are merged in pairs so that none is copied often."""
        while len(others) > 1:
            pairs = zip(others[::2], others[1::2], strict=False)
            others = [*(a.merge(b) for a, b in pairs), *others[len(others) // 2 * 2 :]]
        return self.merge(others[0])

    @abstractmethod
    def arranged(self, classes: Ints, columns: Ints) -> Self:
        """The classes and columns at these positions; -1 gives one without data."""

    def column(self, j: int) -> Self:
        """The summary of one column, where each column is a term."""
        raise NotImplementedError

    @classmethod
    def side_by_side(cls, strips: Sequence[Self]) -> Self:
        """The summary of all their columns, of the same rows: the reverse of `column`."""
        (only,) = strips
        return only

    @abstractmethod
    def observed(self) -> Floats:
        """The weight of the cells that are not missing, for each column."""

    @abstractmethod
    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        """Whether data of this size could have given it; asked of a summary from a file."""

    def factors(self) -> Mapping[int, Levels]:
        """The levels of each column that is a factor, by its position."""
        return {}

    def level_totals(self, j: int) -> Floats:
        """The weight of each level of one of its `factors`."""
        raise NotImplementedError

    def n_labels(self) -> int:
        """How many levels or words it holds, which more rows may add to without end."""
        return sum(map(len, self.factors().values()))


@dataclass(frozen=True)
class ArraySummary(Summary):
    """A summary whose fields are arrays of classes by columns, all 0 where there is no data."""

    count: Floats

    def arranged(self, classes: Ints, columns: Ints) -> Self:
        return type(self)(*(gather(field, classes, columns) for field in vars(self).values()))

    def column(self, j: int) -> Self:
        return type(self)(*(field[:, j : j + 1] for field in vars(self).values()))

    def observed(self) -> Floats:
        return self.count.sum(axis=0)

    def is_sound(self, n_classes: int, n_columns: int) -> bool:
        return all(
            field.shape == (n_classes, n_columns) and (name == "mean" or field.min() >= 0)
            for name, field in vars(self).items()
        )

    @classmethod
    def side_by_side(cls, strips: Sequence[Self]) -> Self:
        if len(strips) == 1:
            return strips[0]
        return cls(*map(np.hstack, zip(*(vars(strip).values() for strip in strips), strict=True)))


def gather(array: np.ndarray[Any, Any], *positions: Ints) -> np.ndarray[Any, Any]:
    """Pick `positions` along each leading axis, with zeros at -1."""
    padded = np.zeros([size + 1 for size in array.shape], dtype=array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    picked: np.ndarray[Any, Any] = padded[np.ix_(*positions)]
    return picked
