"""Each row's score in parts: term by term, or word by word."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.data.table import Table
from bayesnb.model import evidence
from bayesnb.model.model import Model


class Parts(NamedTuple):
    """`values` is classes by parts. Each of `labels` is each part's position in an index."""

    values: Floats
    rows: Ints
    labels: dict[str, tuple[Ints, pd.Index]]

    def index_for(self, rows: pd.Index) -> pd.MultiIndex:
        # Levels in their given order keep the index sorted, so that .loc[row, term] is quick.
        levels: list[Any] = []
        codes: list[Any] = []
        for positions, labels in [(self.rows, rows.to_flat_index()), *self.labels.values()]:
            numbered, distinct = labels.factorize()
            levels.append(pd.Index(distinct, tupleize_cols=False))
            codes.append(positions if len(distinct) == len(labels) else numbered.take(positions))
        return pd.MultiIndex(levels, codes, names=["row", *self.labels], verify_integrity=False)


class _Share(NamedTuple):
    """One term's parts. `words` is one for each, or one for all."""

    term: Hashable
    words: Any
    rows: Ints
    values: Floats


def by_term(model: Model, table: Table, notes: Notes) -> Parts:
    _check_size(model, table.n_rows * len(model.terms))
    values = evidence.contributions(model, table, notes)
    _refuse_far_rows(model, table, np.einsum("krt->kr", values))
    names = pd.Index(["(prior)", *model.terms], tupleize_cols=False)
    rows = _positions(table.n_rows).repeat(len(names))
    terms = np.tile(_positions(len(names)), table.n_rows)
    return Parts(values.reshape(len(values), -1), rows, {"term": (terms, names)})


def _positions(count: int) -> Ints:
    """In the smallest type, which is what a MultiIndex keeps."""
    return np.arange(count, dtype=np.min_scalar_type(-count - 1))


def in_detail(model: Model, table: Table, notes: Notes) -> Parts:
    totals = np.empty((len(model.classes), table.n_rows))
    # This checks the columns, too.
    evidence.each_block(model, table, notes, lambda rows, x: np.copyto(totals[:, rows], x))
    _refuse_far_rows(model, table, totals)
    with np.errstate(all="ignore"):
        placed = sorted(_shares(model, table), key=lambda pair: pair[0])
    intercepts = model.intercepts[:, None].repeat(table.n_rows, axis=1)
    shares = [_Share("(prior)", "", np.arange(table.n_rows), intercepts), *(x for _, x in placed)]
    values = np.concatenate([share.values for share in shares], axis=1)
    values[~model.present, table.n_rows :] = 0
    rows = np.concatenate([share.rows for share in shares])
    order, sizes = rows.argsort(kind="stable"), [len(share.rows) for share in shares]
    words = np.concatenate([np.full(len(x.rows), x.words, object) for x in shares])
    terms = pd.Index([share.term for share in shares], tupleize_cols=False)
    labels: dict[str, tuple[Ints, pd.Index]] = {
        "term": (np.arange(len(shares)).repeat(sizes)[order], terms),
        "word": (order, pd.Index(words, tupleize_cols=False)),
    }
    return Parts(values[:, order], rows[order], labels)


def _shares(model: Model, table: Table) -> Iterator[tuple[int, _Share]]:
    """Each with the position of its term. Columns of counts go under their family's name."""
    every, everyone = slice(0, table.n_rows), np.arange(table.n_rows)
    places = {name: at for at, name in enumerate(model.terms)}
    for batch, estimate, weight in model.batches:
        terms = [model.terms[name] for name in batch.terms]
        bounds = np.array([term.limit for term in terms])
        if (items := estimate.items(table)) is None:
            _check_size(model, table.n_rows * len(batch.terms))
            each = evidence.limited(estimate.evidence(table, Notes())(every), bounds, model.present)
            for term, own in zip(terms, each, strict=True):
                yield places[term.name], _Share(term.name, "", everyone, own * term.weight)
            continue
        place = places[batch.terms[0]]
        name = batch.terms[0] if batch.family.spans_columns else batch.family.name
        yield place, _Share(name, items.names, items.rows, items.evidence * weight)
        if items.has_rest:
            present = [np.bincount(items.rows, own, table.n_rows) for own in items.evidence]
            rest = estimate.scorer(table, Notes()).score(every) - present
            yield place, _Share(name, "(absent)", everyone, rest * weight)
        if np.isfinite(bounds).any():
            each = estimate.evidence(table, Notes())(every)
            raised = evidence.limited(each.copy(), bounds, model.present) - each
            added = np.tensordot([term.weight for term in terms], raised, 1)
            rows = np.flatnonzero(added[model.present].any(axis=0))
            yield place, _Share(name, "(limit)", rows, added[:, rows])


def _check_size(model: Model, parts: int) -> None:
    size = parts * len(model.classes)
    limits.enforce(size, limits.TABLE_CELLS, "contributions", "Explain fewer rows at a time.")


def _refuse_far_rows(model: Model, table: Table, scores: Floats) -> None:
    for row in np.flatnonzero(~np.isfinite(scores.max(axis=0))):
        evidence.refuse_far_row(model, table, int(row))
