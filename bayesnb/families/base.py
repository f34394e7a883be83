"""What a family is: a way from columns to a summary, and from that to an estimate."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints, Mask, where
from bayesnb.core.errors import DataError, Notes, listing, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.data.table import Table
from bayesnb.families.pictures import Picture
from bayesnb.families.support import Support
from bayesnb.summaries.groups import Groups


@dataclass(frozen=True)
class Family(ABC):
    """A distribution and its options, as `family=` takes it. To add one, see `Parametric`.

    Examples
    --------
    >>> from bayesnb import families
    >>> isinstance(families.poisson(), families.Family), families.poisson().support.whole
    (True, True)
    """

    # The kinds of predictor that it takes over when it is given alone.
    kinds: ClassVar[tuple[Kind, ...]] = ("number",)
    # Whether a term's columns are modelled together. If not, each column is a term, and one
    # summary and one estimate serve all the terms that have this family.
    spans_columns: ClassVar[bool] = False
    # Whether a missing column is marginalised out, as opposed to counted as 0.
    has_margins: ClassVar[bool] = True
    # Whether merged summaries give exactly the fit to all the rows.
    merges_exactly: ClassVar[bool] = True
    # Whether predict's `threshold` changes its estimate.
    has_empty_cells: ClassVar[bool] = False
    # What it takes to be normal within a class, if anything.
    assumes_normal: ClassVar[Literal["values", "logs"] | None] = None

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def support(self) -> Support:
        return Support()

    @property
    def ignores_units(self) -> bool:
        """Whether its evidence is sure to be the same in any units, and from any origin."""
        return False

    @property
    def needs_earlier_pass(self) -> bool:
        """If so, `summarize` makes that pass, and `settled` gives the families to fit."""
        return False

    def settled(self, summary: Any, j: int) -> Family:
        """The family of column j, from the earlier pass's `summary`; None if it has no numbers."""
        return self

    def alike_without(self, x: Floats, weights: Floats) -> Ints | None:
        """If known, a key for each row: without either of two with one key, it settles alike.

        `x` is NaN in rows that do not train.
        """
        return None

    def with_defaults(self, defaults: Mapping[str, object]) -> Family:
        """With each option left at None taken from `defaults`."""
        unset = {k: v for k, v in defaults.items() if getattr(self, k, False) is None}
        return replace(self, **unset) if unset else self

    def uses(self, option: str, value: object) -> bool:
        return bool(getattr(self, option, None) == value)

    @abstractmethod
    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Any:
        """The `Summary` of these columns."""

    def is_sound(self, summary: Any, n_classes: int, n_columns: int) -> bool:
        """Whether `summarize` could have given this summary, which comes from a file."""
        return bool(summary.is_sound(n_classes, n_columns))

    def merge(self, first: Any, second: Any) -> Any:
        return first.merge(second)

    def finished(self, summary: Any) -> Any:
        """The summary that a model keeps, without what was held only for further merging."""
        return summary

    @abstractmethod
    def estimate(self, summary: Any, context: Context) -> Estimate:
        """Apply smoothing and the rules for awkward data to a finished summary."""

    def _settle(self, **options: object) -> None:
        """Store checked options in their plain form, while the instance is being made."""
        vars(self).update(options)


@dataclass(frozen=True)
class Context:
    """What an estimate knows besides its summary.

    `names` are its columns, then any that they are conditional on. `term` names the one
    term of a family that spans columns. Any other's `weights` has one for each term, if not all 1.
    `origins` has the formula's term for each column of a linear model's product or polynomial.
    """

    names: Sequence[Hashable]
    classes: Levels
    present: Mask
    response: Hashable
    notes: Notes
    threshold: float | None = None
    term: Hashable = None
    weights: Floats | None = None
    origins: Mapping[Hashable, str] = field(default_factory=dict)

    def frame(self, values: Floats, columns: Any) -> pd.DataFrame:
        """A fresh table with a row for each class; that of a class without rows is NaN."""
        shown = np.where(self.present[:, None], values, np.nan)
        return pd.DataFrame(shown, index=self.classes.index(self.response), columns=columns)

    def _named(self, cells: Mask) -> list[str]:
        return [
            f"{show(self.names[j])} in class {show(self.classes.labels[k])}"
            for j, k in np.argwhere(cells.T).tolist()
        ]

    def refuse_cells(self, problem: str, cells: Mask) -> None:
        if cells.any():
            raise DataError(f"{problem} for {listing(self._named(cells))}. Choose another family.")

    def note_cells(self, cause: str, cells: Mask) -> None:
        """Note `cause` for each true cell of classes by columns."""
        if np.count_nonzero(cells):
            self.notes.add(cause, *self._named(cells))

    def note_columns(self, cause: str, columns: Mask) -> None:
        if found := where(columns):
            self.notes.add(cause, *(show(self.names[j]) for j in found))


class Scorer(NamedTuple):
    """`score` gives, for a block of rows, a fresh array of log densities, classes by rows.

    It may leave out anything that all classes share.
    """

    score: Callable[[slice], Floats]
    block_rows: int
    cells: int

    def times(self, weight: float) -> Scorer:
        if weight == 1:
            return self
        return Scorer(lambda rows: self.score(rows) * weight, self.block_rows, self.cells)


class Parameters(NamedTuple):
    """A term's `values`, classes by `names`. If `of_levels`, those levels' probabilities."""

    values: Floats
    names: Any
    of_levels: bool = False


class Items(NamedTuple):
    """The `evidence`, classes by items, of each word that is present, and its row and name.

    If `has_rest`, what is absent is evidence too.
    """

    rows: Ints
    names: Any
    evidence: Floats
    has_rest: bool


class Estimate(ABC):
    """A family's fitted distributions. Position j counts its terms."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @abstractmethod
    def scorer(self, table: Table, notes: Notes) -> Scorer:
        """Check the columns of `table` and prepare to add up all terms, by `context.weights`."""

    @staticmethod
    def scorers(weighted: Sequence[tuple[Any, float]], table: Table, notes: Notes) -> list[Scorer]:
        """For all of a model's estimates that share this method, which may share their reading."""
        return [estimate.scorer(table, notes).times(weight) for estimate, weight in weighted]

    def evidence(self, table: Table, notes: Notes) -> Callable[[slice], Floats]:
        """For a block of rows, each term's log density: terms by classes by rows, 0 if missing.

        It is not weighted. A family whose columns are a term each must override this.
        """
        score = self.scorer(table, notes).score
        return lambda rows: score(rows)[None]

    def items(self, table: Table) -> Items | None:
        """What `scorer` adds up, word by word, if it counts words."""
        return None

    def evidence_by_cell(self) -> Floats | None:
        """Classes by cells, for a model file to list where the smoothing is too long to restate."""
        return None

    @abstractmethod
    def parameters(self, j: int) -> Parameters:
        """What `tidy` lists."""

    def uncertainty(self, level: float) -> Sequence[Floats] | None:
        """For each term: the errors, lower ends and upper ends of its `parameters`, if any."""
        return None

    def table(self, j: int) -> Any:
        """What `fit.tables` shows."""
        return self.context.frame(*self.parameters(j)[:2])

    @abstractmethod
    def picture(self, j: int) -> Picture:
        """What `fit.plot` draws."""

    def picture_with(self, j: int, columns: Collection[Hashable]) -> Picture:
        """Sure to have these `columns`, where a very wide term's picture leaves some out."""
        return self.picture(j)

    def held_out(self, table: Table, groups: Groups) -> Floats:
        """How each training row's scores change, classes by rows, when that row is left out.

        NaN asks for a model of the other rows instead. Warnings go to the context's notes.
        """
        return np.full((groups.n_classes, table.n_rows), np.nan)


def number_option(name: str, value: object, positive: bool = False) -> float:
    """`value` as a finite float that is not negative, or if `positive` not zero either."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {show(value)}.")
    if not 0 <= float(value) < math.inf or (positive and value == 0):
        wanted = "above 0" if positive else "0 or more"
        raise ValueError(f"{name} must be finite and {wanted}, not {show(value)}.")
    return float(value)


@dataclass(frozen=True)
class Smoothed:
    """The option of families that count. None takes `naive_bayes`'s own `laplace`."""

    laplace: float | None = None

    def __post_init__(self) -> None:
        if self.laplace is not None:
            vars(self)["laplace"] = number_option("laplace", self.laplace)
