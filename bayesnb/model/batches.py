"""Terms of one family are summarised and scored together: 5,000 normals are one array."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from bayesnb.families.base import Family
from bayesnb.model.term import Term


class Batch(NamedTuple):
    """`terms` are names. `columns` ends with any that the terms are conditional on."""

    family: Family
    terms: tuple[Hashable, ...]
    columns: tuple[Hashable, ...]

    @property
    def key(self) -> Hashable:
        """The same in every chunk, though a column that was blank so far may change batches."""
        return (self.family, self.terms) if self.family.spans_columns else self.family


def batches_of(terms: Iterable[Term]) -> list[Batch]:
    groups: dict[Hashable, list[Term]] = {}
    # Hashing a family is slow, and there may be 50,000 terms that share one.
    by_identity: dict[int, list[Term]] = {}
    for term in terms:
        if term.family.spans_columns:
            groups[term.family, term.name] = [term]
            continue
        if id(term.family) not in by_identity:
            by_identity[id(term.family)] = groups.setdefault(term.family, [])
        by_identity[id(term.family)].append(term)
    return [
        Batch(
            group[0].family,
            tuple([term.name for term in group]),
            tuple(
                [column for term in group for column in term.columns]
                + [column for term in group for column in term.given]
            ),
        )
        for group in groups.values()
    ]
