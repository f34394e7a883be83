"""From terms to evidence, a block of rows at a time: added up, or term by term."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.table import Table
from bayesnb.model.model import Model
from bayesnb.summaries.groups import Groups

Use = Callable[[slice, Floats], object]


def each_block(model: Model, table: Table, notes: Notes, use: Use, prior: bool = True) -> None:
    """Pass `use` each block's rows and scores, classes by rows: intercept plus evidence."""
    scorers = [(estimate.scorer(table, notes), weight) for _, estimate, weight in model.batches]
    start = (model.intercepts if prior else np.where(model.present, 0, -np.inf))[:, None]

    def score(rows: slice) -> None:
        parts = (x.score(rows) if weight == 1 else x.score(rows) * weight for x, weight in scorers)
        first = next(parts) if scorers else np.zeros(rows.stop - rows.start)
        scores = np.add(first, start, order="C")
        for part in parts:
            scores += part
        use(rows, scores)

    size = min([max(256, parallel.BLOCK_CELLS // len(start)), *(x.block_rows for x, _ in scorers)])
    cells = table.n_rows * len(start) + sum(scorer.cells for scorer, _ in scorers)
    parallel.run(score, parallel.slices(table.n_rows, size), cells)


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
        evidence = np.empty((len(order), len(model.classes), rows.stop - rows.start))
        for places, of_rows in batches:
            evidence[places] = of_rows(rows)
        evidence[:, ~model.present] = 0
        use(rows, evidence)

    width = max(len(order), 1) * len(model.classes)
    blocks = parallel.slices(table.n_rows, max(1, 4 * parallel.BLOCK_CELLS // width))
    parallel.run(gather, blocks, table.n_rows * width)


def contributions(model: Model, table: Table, notes: Notes) -> Floats:
    """The intercept, then each term's weighted evidence: those by classes by rows."""
    result = np.empty((1 + len(model.terms), len(model.classes), table.n_rows))
    result[0] = model.intercepts[:, None]
    weights = np.array([term.weight for term in model.terms.values()])[:, None, None]
    each_block_by_term(
        model, table, notes, lambda rows, x: np.multiply(x, weights, out=result[1:, :, rows])
    )
    return result


def held_out(model: Model, table: Table, groups: Groups) -> Floats:
    """Each training row's evidence for its own class, had it been left out; NaN if unknown."""
    with np.errstate(all="ignore"):
        return np.sum([x.held_out(table, groups) for _, x, _ in model.batches], axis=0)  # type: ignore[no-any-return]


def refuse_far_row(model: Model, table: Table, row: int) -> NoReturn:
    sizes = np.abs(contributions(model, table.take(np.array([row])), Notes())[1:])
    worst = list(model.terms)[int(np.nan_to_num(sizes, nan=np.inf).max(axis=(1, 2)).argmax())]
    raise DataError(
        f"Predictor {show(worst)} in row {show(table.row_label(row))} lies so far from the "
        "training data that even its log density overflows. Is it a code for missing?"
    )
