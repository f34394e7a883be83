"""The summary of several sets of rows, from each one's own."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Ints
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.model.batches import Batch
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import Part, TrainingSummary
from bayesnb.summaries.backlog import Backlog
from bayesnb.summaries.base import Summary

_KIND_WORDS = {"number": "numbers", "factor": "text or labels", "flag": "booleans"}
# With fewer, a merge is too quick to be worth putting off.
_MANY_LABELS = 1000


def merge_later(spec: Spec, earlier: TrainingSummary, later: TrainingSummary) -> TrainingSummary:
    """As `merge_summaries`, but only `caught_up` makes its result whole."""
    parts = tuple(Part(batch, _with_backlog(own)) for batch, own in earlier.parts)
    return merge_summaries(spec, replace(earlier, parts=parts), caught_up(later))


def _with_backlog(summary: Summary) -> Summary:
    if isinstance(summary, Backlog) or summary.n_labels() < _MANY_LABELS:
        return summary
    return Backlog.of(summary)


def caught_up(summary: TrainingSummary) -> TrainingSummary:
    if not any(isinstance(own, Backlog) for _, own in summary.parts):
        return summary
    with np.errstate(all="ignore"):
        parts = [
            Part(x, own.merged() if isinstance(own, Backlog) else own) for x, own in summary.parts
        ]
    return replace(summary, parts=tuple(parts))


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
    classes, classes_at = first.classes.joined(second.classes)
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
        for was_text, is_text in zip(before.has_text, now.has_text, strict=True):
            if was_text != is_text:
                raise _changed_kind(
                    name, *("text" if x else "numbers" for x in (was_text, is_text))
                )


def _changed_kind(name: Hashable, before: str, now: str) -> DataError:
    return DataError(
        f"Column {show(name)} holds {now} here, but {before} in earlier rows. Read it with one "
        "dtype=, or with na_values= if some text means missing."
    )
