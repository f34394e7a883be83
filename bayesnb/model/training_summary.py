"""All that a fit keeps of its rows. A frame, a chunk, a partition and a fold each give one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats, where
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Rows
from bayesnb.model.batches import Batch
from bayesnb.model.spec import Spec
from bayesnb.summaries.base import Summary
from bayesnb.summaries.groups import Groups


class Part(NamedTuple):
    batch: Batch
    summary: Summary


@dataclass(frozen=True)
class TrainingSummary:
    """`counts` is each class's weight and `rows` its number of rows."""

    classes: Levels
    counts: Floats
    rows: Floats
    kinds: dict[Hashable, Kind]
    parts: tuple[Part, ...]
    unlabelled: int = 0
    incomplete: int = 0

    @classmethod
    def of(cls, spec: Spec, rows: Rows, earlier_pass: bool = False) -> TrainingSummary:
        """Of rows that train; for an `earlier_pass`, of only the terms that need one."""
        table, classes, variables = rows.table, rows.labels.levels, spec.formula.variables
        groups = Groups(rows.labels.codes, rows.weights, len(classes))
        kinds = table.kinds_by_name(variables) if table.n_rows else {}
        with np.errstate(all="ignore"):
            parts = tuple(
                Part(batch, batch.family.summarize(table, batch.columns, groups))
                for batch in (spec.batches(kinds) if kinds else ())
                if batch.family.needs_earlier_pass or not earlier_pass
            )
        # A column that changes its kind is left for the last pass, which names the right chunk.
        kinds = dict.fromkeys(kinds, "number") if earlier_pass else kinds
        counts = groups.totals()
        sizes = (
            counts if rows.weights is None else Groups(groups.codes, None, len(classes)).totals()
        )
        return cls(classes, counts, sizes, kinds, parts, rows.unlabelled, rows.incomplete)

    @classmethod
    def of_terms(
        cls, spec: Spec, summaries: Mapping[Hashable, Summary], **fields: Any
    ) -> TrainingSummary:
        """From each term's own summary, and the other `fields`."""
        parts = []
        for batch in spec.batches(fields["kinds"]):
            own = [summaries[name] for name in batch.terms]
            parts.append(Part(batch, type(own[0]).side_by_side(own)))
        return cls(parts=tuple(parts), **fields)

    def finished(self) -> TrainingSummary:
        """As a model keeps it."""
        if all(batch.family.merges_exactly for batch, _ in self.parts):
            return self
        with np.errstate(all="ignore"):
            parts = [Part(batch, batch.family.finished(own)) for batch, own in self.parts]
        return replace(self, parts=tuple(parts))

    def blank(self) -> set[Hashable]:
        """The variables that have been all missing, and so could still be of any kind."""
        return {
            batch.columns[j]
            for batch, summary in self.parts
            for j in where(summary.observed() == 0)
        }

    def factors(self) -> list[tuple[Hashable, Levels, Callable[[], Floats]]]:
        """The name and levels of each column that is summarised as a factor, and its totals."""
        return [
            (batch.columns[j], levels, partial(summary.level_totals, j))
            for batch, summary in self.parts
            for j, levels in summary.factors().items()
        ]
