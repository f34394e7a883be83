"""From terms to evidence, a block of rows at a time: added up, or term by term."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NoReturn

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Mask
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.table import Table
from bayesnb.families.base import Estimate, Scorer
from bayesnb.model.batches import Batch
from bayesnb.model.model import Model

Use = Callable[[slice, Floats], object]


def each_block(model: Model, table: Table, notes: Notes, use: Use, prior: bool = True) -> None:
    """Pass `use` each block's rows and scores, classes by rows: intercept plus evidence."""
    scorers = _scorers(model, table, notes)
    start = (model.intercepts if prior else np.where(model.present, 0, -np.inf))[:, None]

    def score(rows: slice) -> None:
        first = scorers[0].score(rows) if scorers else np.zeros(rows.stop - rows.start)
        scores = np.add(first, start, order="C")
        for scorer in scorers[1:]:
            scores += scorer.score(rows)
        use(rows, scores)

    size = min([max(256, parallel.BLOCK_CELLS // len(start)), *[x.block_rows for x in scorers]])
    cells = table.n_rows * len(start) + sum([scorer.cells for scorer in scorers])
    parallel.run(score, parallel.slices(table.n_rows, size), cells)


def _scorers(model: Model, table: Table, notes: Notes) -> list[Scorer]:
    scorers = []
    alike: dict[Callable[..., list[Scorer]], list[tuple[Estimate, float]]] = {}
    with_limit = {term.name for term in model.spec.structure or () if term.limit < inf}
    for batch, estimate, weight in model.batches:
        if with_limit and not with_limit.isdisjoint(batch.terms):
            scorers.append(_limited_scorer(model, batch, estimate.evidence(table, notes), table))
        else:
            alike.setdefault(estimate.scorers, []).append((estimate, weight))
    for of_all, weighted in alike.items():
        scorers += of_all(weighted, table, notes)
    return scorers


def _limited_scorer(
    model: Model, batch: Batch, of_rows: Callable[[slice], Floats], table: Table
) -> Scorer:
    """A limit holds for each term apart, so the terms cannot be added up at one stroke."""
    terms = [model.terms[name] for name in batch.terms]
    width = len(terms) * len(model.classes)
    weights, limits = np.array([(term.weight, term.limit) for term in terms]).T

    def score(rows: slice) -> Floats:
        return np.tensordot(weights, limited(of_rows(rows), limits, model.present), 1)

    return Scorer(score, max(16, parallel.BLOCK_CELLS // 2 // width), table.n_rows * width)


def limited(evidence: Floats, limits: Floats, present: Mask) -> Floats:
    """`evidence`, raised in place to each term's limit below the best class that is present."""
    best = (evidence if present.all() else evidence[:, present]).max(axis=1, keepdims=True)
    return np.maximum(evidence, best - limits[:, None, None], out=evidence)


def each_block_by_term(model: Model, table: Table, notes: Notes, use: Use) -> None:
    """Pass `use` each block's rows and unweighted log densities, terms by classes by rows.

    A missing cell gives 0, and so does a class without rows.
    """
    order = dict(zip(model.terms, range(len(model.terms)), strict=True))
    with np.errstate(all="ignore"):
        batches = [
            ([order[name] for name in batch.terms], estimate.evidence(table, notes))
            for batch, estimate, _ in model.batches
        ]

    def gather(rows: slice) -> None:
        if len(batches) == 1:
            evidence = batches[0][1](rows)
        else:
            evidence = np.empty((len(order), len(model.classes), rows.stop - rows.start))
            for places, of_rows in batches:
                evidence[places] = of_rows(rows)
        evidence[:, ~model.present] = 0
        use(rows, evidence)

    width = max(len(order), 1) * len(model.classes)
    # A block fits the cache if it can, but needs rows enough to be worth its calls.
    size = max(parallel.BLOCK_CELLS // 2 // width, min(4 * parallel.BLOCK_CELLS // width, 1024), 1)
    blocks = parallel.slices(table.n_rows, size)
    parallel.run(gather, blocks, table.n_rows * width)


def contributions(model: Model, table: Table, notes: Notes) -> Floats:
    """Classes by rows by parts: the intercept, then each term's weighted evidence."""
    result = np.empty((len(model.classes), table.n_rows, 1 + len(model.terms)))
    weights, limits = np.array([(x.weight, x.limit) for x in model.terms.values()]).reshape(-1, 2).T
    has_limits = np.isfinite(limits).any()

    def fill(rows: slice, evidence: Floats) -> None:
        evidence = limited(evidence, limits, model.present) if has_limits else evidence
        result[:, rows, 0] = model.intercepts[:, None]
        np.multiply(evidence.transpose(1, 2, 0), weights, out=result[:, rows, 1:])

    each_block_by_term(model, table, notes, fill)
    return result


def refuse_far_row(model: Model, table: Table, row: int) -> NoReturn:
    sizes = np.abs(contributions(model, table.take(np.array([row])), Notes())[:, 0, 1:])
    worst = list(model.terms)[int(np.nan_to_num(sizes, nan=np.inf).max(axis=0).argmax())]
    raise DataError(
        f"Predictor {show(worst)} in row {show(table.row_label(row))} lies so far from the "
        "training data that even its log density overflows. Is it a code for missing?"
    )
