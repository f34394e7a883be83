"""All that a fit keeps of its rows. A frame, a chunk, a partition and a fold each give one."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Rows
from bayesnb.model.batches import Batch
from bayesnb.model.spec import Spec
from bayesnb.summaries.base import Summary
from bayesnb.summaries.groups import Groups

_KIND_WORDS = {"number": "numbers", "factor": "text or labels", "flag": "booleans"}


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
            for j in np.flatnonzero(summary.observed() == 0)
        }

    def factors(self) -> Iterator[tuple[Hashable, Levels, Floats]]:
        """The name, levels and level totals of each column that is summarised as a factor."""
        for batch, summary in self.parts:
            yield from ((batch.columns[j], *found) for j, *found in summary.factors())  # type: ignore[misc]


def merge_summaries(spec: Spec, first: TrainingSummary, second: TrainingSummary) -> TrainingSummary:
    """The summary of two sets of rows that were read apart, perhaps with other types."""
    _refuse_relabelling(spec.formula.response_name, first.classes, second.classes)
    _merged_kinds(first, second)
    before, now = ({name: x for name, x, _ in side.factors()} for side in (first, second))
    for name in before.keys() & now.keys():
        _refuse_relabelling(name, before[name], now[name])
    return merge_folds(spec, first, second)


def without_each(
    spec: Spec, folds: Sequence[TrainingSummary], always: TrainingSummary
) -> Iterator[TrainingSummary]:
    """For each of `folds`, the summary of all the others together with `always`.

    Merging those before it with those after it never subtracts, which an outlier would spoil.
    """
    after = list(accumulate(folds[:0:-1], lambda later, own: merge_folds(spec, own, later)))
    for own in folds[:-1]:
        yield merge_folds(spec, always, after.pop())
        always = merge_folds(spec, always, own)
    yield always


def merge_folds(spec: Spec, first: TrainingSummary, second: TrainingSummary) -> TrainingSummary:
    """The summary of both sets of rows, whichever classes, levels and columns each has met."""
    classes, *classes_at = first.classes.joined(second.classes)
    limits.enforce(len(classes), limits.CLASSES, "classes", "Is the response the right column?")
    sides = [(side, side.classes.exact_positions(classes.labels)) for side in (first, second)]
    kinds, parts = _merged_kinds(first, second), []
    found = [({part.batch.key: part for part in side.parts}, side, at) for side, at in sides]
    own, other = ([part.batch for part in side.parts] for side in (first, second))
    for batch in own if own == other else spec.batches(kinds):
        pieces = [
            _arranged(by_key[batch.key], positions, side.classes.labels == classes.labels, batch)
            for by_key, side, positions in found
            if batch.key in by_key
        ]
        with np.errstate(all="ignore"):
            parts += [Part(batch, reduce(batch.family.merge, pieces))] if pieces else []
    counts, rows = np.zeros((2, len(classes)))
    for side, places in zip((first, second), classes_at, strict=True):
        counts[places] += side.counts
        rows[places] += side.rows
    dropped = first.unlabelled + second.unlabelled, first.incomplete + second.incomplete
    return TrainingSummary(classes, counts, rows, kinds, tuple(parts), *dropped)


def _arranged(part: Part, classes: Ints, same_classes: bool, batch: Batch) -> Summary:
    own, columns = part.batch.columns, batch.columns
    if same_classes and own == columns:
        return part.summary
    return part.summary.arranged(classes, Levels(own, "declared").exact_positions(columns))


def _merged_kinds(first: TrainingSummary, second: TrainingSummary) -> dict[Hashable, Kind]:
    if first.kinds == second.kinds or not first.kinds or not second.kinds:
        return first.kinds or second.kinds
    kinds, open_before, open_now = dict(first.kinds), first.blank(), second.blank()
    for name, kind in second.kinds.items():
        if name in open_now:
            continue
        if name not in open_before and kind != kinds[name]:
            raise _changed_kind(name, _KIND_WORDS[kinds[name]], _KIND_WORDS[kind])
        kinds[name] = kind
    return kinds


def _refuse_relabelling(name: Hashable, before: Levels, now: Levels) -> None:
    """The codes 4 and "4" would be two levels, though the whole file has one."""
    if len(before) and len(now) and before != now:
        for was_text, is_text in zip(before.has_text(), now.has_text(), strict=True):
            if was_text != is_text:
                raise _changed_kind(
                    name, *("text" if x else "numbers" for x in (was_text, is_text))
                )


def _changed_kind(name: Hashable, before: str, now: str) -> DataError:
    return DataError(
        f"Column {show(name)} holds {now} here, but {before} in earlier rows. Read it with one "
        "dtype=, or with na_values= if some text means missing."
    )
