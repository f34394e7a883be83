"""All that a fit keeps of its rows. A frame, a chunk, a partition and a fold each give one."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Rows
from bayesnb.families.base import Family
from bayesnb.fitting.selection import training_rows
from bayesnb.model.spec import Recipe
from bayesnb.summaries.base import Summary, gather
from bayesnb.summaries.groups import Groups

_KIND_WORDS = {"number": "numbers", "factor": "text or labels", "flag": "booleans"}


@dataclass(frozen=True)
class Part:
    names: tuple[Hashable, ...]
    summary: Summary


@dataclass(frozen=True)
class Digest:
    """`counts` is each class's weight and `rows` its number of rows."""

    classes: Levels
    counts: Floats
    rows: Floats
    kinds: dict[Hashable, Kind]
    parts: dict[Family, Part]
    unlabelled: int = 0
    incomplete: int = 0

    def blank(self) -> set[Hashable]:
        """The variables that have been all missing, and so could still be of any kind."""
        return {
            part.names[j]
            for part in self.parts.values()
            for j in np.flatnonzero(part.summary.observed() == 0)
        }


def digest_rows(recipe: Recipe, given: Rows) -> Digest:
    rows = training_rows(given, recipe)
    table, classes = rows.table, rows.labels.levels
    groups = Groups(rows.labels.codes, rows.weights, len(classes))
    kinds, parts = {}, {}
    if table.n_rows:
        kinds = dict(
            zip(recipe.design.variables, table.kinds(recipe.design.variables), strict=True)
        )
        with np.errstate(all="ignore"):
            for family, names in recipe.plan(kinds).items():
                parts[family] = Part(names, family.summarize(table, names, groups))
    counts = groups.totals()
    sizes = counts if rows.weights is None else Groups(groups.codes, None, len(classes)).totals()
    return Digest(classes, counts, sizes, kinds, parts, rows.unlabelled, rows.incomplete)


def merge_digests(recipe: Recipe, first: Digest, second: Digest) -> Digest:
    """The digest of both sets of rows, whichever classes, levels and columns each has met."""
    _refuse_relabelling(recipe.design.response_name, first.classes, second.classes)
    classes = first.classes.union(second.classes)
    limits.enforce(len(classes), limits.CLASSES, "classes", "Is the response the right column?")
    sides = [(side, side.classes.exact_positions(classes.labels)) for side in (first, second)]
    kinds = _merged_kinds(first, second)
    before, now = _factor_levels(first), _factor_levels(second)
    for name in before.keys() & now.keys():
        _refuse_relabelling(name, before[name], now[name])
    parts = {}
    for family, names in recipe.plan(kinds).items() if kinds else ():
        pieces = [
            _arranged(side.parts[family], positions, side.classes.labels == classes.labels, names)
            for side, positions in sides
            if family in side.parts
        ]
        with np.errstate(all="ignore"):
            parts[family] = Part(names, reduce(family.merge, pieces))
    counts, rows = (
        np.add(*(gather(getattr(side, name), positions) for side, positions in sides))
        for name in ("counts", "rows")
    )
    dropped = first.unlabelled + second.unlabelled, first.incomplete + second.incomplete
    return Digest(classes, counts, rows, kinds, parts, *dropped)


def _arranged(
    part: Part, classes: Ints, same_classes: bool, names: tuple[Hashable, ...]
) -> Summary:
    if same_classes and part.names == names:
        return part.summary
    return part.summary.arranged(classes, Levels(part.names, "declared").exact_positions(names))


def _merged_kinds(first: Digest, second: Digest) -> dict[Hashable, Kind]:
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


def _factor_levels(digest: Digest) -> dict[Hashable, Levels]:
    parts = digest.parts.values()
    return {part.names[j]: levels for part in parts for j, levels, _ in part.summary.factors()}


def _changed_kind(name: Hashable, before: str, now: str) -> DataError:
    return DataError(
        f"Column {show(name)} holds {now} here, but {before} in earlier rows. Read it with one "
        "dtype=, or with na_values= if some text means missing."
    )
