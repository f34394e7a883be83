"""What a family is: a way from columns to a summary, and from that to an estimate."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Mask, where
from bayesnb.core.errors import Notes, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.data.table import Table
from bayesnb.summaries.groups import Groups

FAMILIES: dict[str, type[Family]] = {}


@dataclass(frozen=True)
class Family(ABC):
    """A distribution and its options. One instance serves all its predictors in one batch."""

    # The kinds of predictor that it takes over when it is given alone.
    kinds: ClassVar[tuple[Kind, ...]] = ("number",)
    # Whether merged summaries give exactly the fit to all the rows.
    merges_exactly: ClassVar[bool] = True
    # Whether predict's `threshold` changes its estimate.
    has_empty_cells: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        FAMILIES[cls.__name__] = cls

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def term(self) -> str | None:
        """The name of the one term that all its columns form, if they are not a term each."""
        return None

    def with_defaults(self, defaults: Mapping[str, object]) -> Family:
        """With each option left at None taken from `defaults`."""
        unset = {k: v for k, v in defaults.items() if getattr(self, k, False) is None}
        return replace(self, **unset) if unset else self

    @abstractmethod
    def summarize(self, table: Table, names: Sequence[Hashable], groups: Groups) -> Any:
        """The `Summary` of these columns."""

    def nearest_supported(self, values: Floats) -> Floats:
        """`values`, each moved to the nearest one that the family can score."""
        return values

    def merge(self, first: Any, second: Any) -> Any:
        return first.merge(second)

    @abstractmethod
    def estimate(self, summary: Any, setting: Setting) -> Estimate:
        """Apply smoothing and the rules for awkward data to a finished summary."""

    def _settle(self, **options: object) -> None:
        """Store checked options in their plain form, while the instance is being made."""
        vars(self).update(options)


@dataclass(frozen=True)
class Setting:
    """What an estimate knows besides its summary."""

    names: Sequence[Hashable]
    classes: Levels
    present: Mask
    response: Hashable
    notes: Notes
    threshold: float | None = None

    def frame(self, values: Floats, columns: Any) -> pd.DataFrame:
        """A fresh table with a row for each class; that of a class without rows is NaN."""
        shown = np.where(self.present[:, None], values, np.nan)
        return pd.DataFrame(shown, index=self.classes.index(self.response), columns=columns)

    def note_cells(self, cause: str, cells: Mask) -> None:
        """Note `cause` for each true cell of classes by columns."""
        self.notes.add(
            cause,
            *(
                f"{show(self.names[j])} in class {show(self.classes.labels[k])}"
                for j, k in np.argwhere(cells.T).tolist()
            ),
        )

    def note_columns(self, cause: str, columns: Mask) -> None:
        self.notes.add(cause, *(show(self.names[j]) for j in where(columns)))


class Scorer(NamedTuple):
    """`score` gives, for a block of rows, a fresh array of log densities, classes by rows.

    It may leave out anything that all classes share.
    """

    score: Callable[[slice], Floats]
    block_rows: int
    cells: int


class Estimate(ABC):
    """A family's fitted distributions. Position j counts its terms."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @abstractmethod
    def scorer(self, table: Table, notes: Notes) -> Scorer:
        """Check the columns of `table` and prepare to score all terms together."""

    @abstractmethod
    def contributions(self, table: Table, notes: Notes) -> list[Floats]:
        """Each term's log density, classes by rows; 0 where it is missing."""

    @abstractmethod
    def table(self, j: int) -> Any:
        """What `fit.tables` shows."""

    def curve(self, j: int) -> pd.DataFrame | None:
        """Densities, classes by values, to draw a numeric term by; None if `table` says it all."""
        return None

    def held_out(self, table: Table, groups: Groups) -> Floats:
        """Each training row's score for its own class, had the row been left out.

        NaN asks for a refit: leaving that row out would change more than its class's parameters.
        """
        return np.full(table.n_rows, np.nan)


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
