"""The passes that come before the fit: for transforms, for families and for the method."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.sources import Rows, Source
from bayesnb.families.base import Family
from bayesnb.fitting.selection import in_subset, summarize_rows, usable, weighing
from bayesnb.formula.resolved import Lesson
from bayesnb.model.merging import merge_summaries
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import Part, TrainingSummary


def learn(spec: Spec, source: Source, notes: Notes) -> Spec:
    """`spec` with all that it takes from the training data but the summaries."""
    spec = _learn_transforms(learn_response(spec, source), source, of_response=False)
    spec = settle_families(spec, source)
    if not spec.method.learns(spec):
        return spec
    _require_repeat(source, f"{spec.call} needs")
    return spec.method.learn(spec, source, notes)


def learn_response(spec: Spec, source: Source) -> Spec:
    return _learn_transforms(spec, source, of_response=True)


def _learn_transforms(spec: Spec, source: Source, of_response: bool) -> Spec:
    while lesson := spec.formula.next_lesson(of_response):
        _require_repeat(source, f"{show(lesson.term)} needs")
        summaries = source.reduce(partial(_for_lesson, spec, lesson, of_response), lesson.merge)
        spec = replace(spec, formula=lesson.learned(summaries))
    return spec


def _for_lesson(spec: Spec, lesson: Lesson, of_response: bool, given: Rows) -> list[Any]:
    rows = in_subset(given, spec)
    rows = weighing(rows) if of_response else usable(rows, spec)
    return lesson.summarise(rows.table, rows.weights)


def settle_families(spec: Spec, source: Source) -> Spec:
    waiting = [family for family in spec.families() if family.needs_earlier_pass]
    if not waiting or spec.settled:
        return spec
    _require_repeat(source, f"{show(waiting[0])} needs")
    task = partial(_for_families, spec, source.in_pieces)
    summary = source.reduce(task, partial(merge_summaries, spec), balanced=True)
    found = {x: (own, j) for batch, own in summary.parts for j, x in enumerate(batch.columns)}
    terms = spec.terms(summary.kinds) if summary.kinds else ()
    families = {term.name: term.family for term in terms if term.family.needs_earlier_pass}
    settled = {name: _without_numbers(x) for name, x in families.items() if name not in found}
    each = parallel.run(
        lambda name: families[name].settled(*found[name]),
        list(found),
        int(summary.rows.sum()) * len(found),
    )
    settled.update(zip(found, each, strict=True))
    return replace(spec, settled={name: settled[name] for name in families})


@lru_cache(maxsize=64)
def _without_numbers(family: Family) -> Family:
    """How a column settles that has none, as every factor does."""
    return family.settled(None, 0)


def _for_families(spec: Spec, is_piece: bool, rows: Rows) -> TrainingSummary:
    summary = summarize_rows(spec, rows, earlier_pass=True)
    if not is_piece:
        return summary
    # A merge keeps a summary small, and one with nothing does so before a piece's is sent on.
    parts = []
    for batch, own in summary.parts:
        nothing = own.arranged(np.full(len(summary.classes), -1), np.full(len(batch.columns), -1))
        parts.append(Part(batch, batch.family.merge(own, nothing)))
    return replace(summary, parts=tuple(parts))


def _require_repeat(source: Source, subject: str) -> None:
    if not source.can_repeat:
        raise DataError(
            f"{subject} an earlier pass over the data, and an iterator cannot be read again. "
            "Pass a function that returns the chunks: lambda: pd.read_csv(path, chunksize=...)."
        )
