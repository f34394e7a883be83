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
    scorers = [_scorer(model, *batch, table, notes) for batch in model.batches]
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


def _scorer(
    model: Model, batch: Batch, estimate: Estimate, weight: float, table: Table, notes: Notes
) -> Scorer:
    terms = [model.terms[name] for name in batch.terms] if model.spec.structure else []
    if all(term.limit == inf for term in terms):
        whole = estimate.scorer(table, notes)
        return whole if weight == 1 else whole._replace(score=lambda x: whole.score(x) * weight)
    # A limit holds for each term apart, so the terms cannot be added up at one stroke.
    of_rows, width = estimate.evidence(table, notes), len(terms) * len(model.classes)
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
    """The intercept, then each term's weighted evidence: those by classes by rows."""
    result = np.empty((1 + len(model.terms), len(model.classes), table.n_rows))
    result[0] = model.intercepts[:, None]
    weights, limits = np.array([(x.weight, x.limit) for x in model.terms.values()]).reshape(-1, 2).T

    def fill(rows: slice, evidence: Floats) -> None:
        result[1:, :, rows] = limited(evidence, limits, model.present) * weights[:, None, None]

    each_block_by_term(model, table, notes, fill)
    return result


def refuse_far_row(model: Model, table: Table, row: int) -> NoReturn:
    sizes = np.abs(contributions(model, table.take(np.array([row])), Notes())[1:])
    worst = list(model.terms)[int(np.nan_to_num(sizes, nan=np.inf).max(axis=(1, 2)).argmax())]
    raise DataError(
        f"Predictor {show(worst)} in row {show(table.row_label(row))} lies so far from the "
        "training data that even its log density overflows. Is it a code for missing?"
    )
