"""The term: one part of the sum that scores a class."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from typing import Any, NamedTuple

from bayesnb.families.base import Estimate, Family, Parameters
from bayesnb.families.pictures import Picture
from bayesnb.summaries.base import Summary


class Term(NamedTuple):
    """`weight` times the log density of `columns` in a class, conditional on the columns `given`.

    A term has one column unless its family spans columns. No class's log density
    counts as more than `limit` below the best class's.
    """

    name: Hashable
    columns: tuple[Hashable, ...]
    family: Family
    given: tuple[Hashable, ...] = ()
    weight: float = 1.0
    limit: float = inf


class FittedTerm(NamedTuple):
    """A `Term`, and its `position` in an estimate and a summary that it may share with others."""

    name: Hashable
    columns: tuple[Hashable, ...]
    family: Family
    given: tuple[Hashable, ...]
    weight: float
    limit: float
    estimate: Estimate
    shared_summary: Summary
    position: int

    @property
    def summary(self) -> Summary:
        whole = self.shared_summary
        return whole if self.family.spans_columns else whole.column(self.position)

    def table(self) -> Any:
        return self.estimate.table(self.position)

    def parameters(self) -> Parameters:
        return self.estimate.parameters(self.position)

    def picture(self) -> Picture:
        return self.estimate.picture(self.position)
