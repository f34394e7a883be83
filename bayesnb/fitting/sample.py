"""A bounded sample of the training rows, from which a method learns its structure or weights."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor
from bayesnb.data.containers import as_table
from bayesnb.data.sources import Memory, Rows, Source
from bayesnb.fitting.selection import training_rows
from bayesnb.model.spec import Spec
from bayesnb.summaries.base import gather
from bayesnb.summaries.groups import Groups


class _Drawn(NamedTuple):
    """Rows drawn evenly from each class, which had `met` rows in all."""

    frame: pd.DataFrame
    labels: Factor
    weights: Floats
    met: Floats


def bounded_sample(spec: Spec, source: Source, size: int) -> Rows:
    """The training rows, with their computed columns; if there are over `size`, about that many.

    The sample is the same on every run, and fair to any order of the rows. A rare class gets more
    than its share of rows, with weights that make up for it.
    """
    if isinstance(source, Memory):
        rows = training_rows(source.rows, spec)
        if rows.table.n_rows <= size:
            return rows
        met = _sizes(rows.labels)
        rows = rows.take(_thinned(rows.labels.codes, _rates(met, size) * met, int(met.sum())))
    else:
        frame, labels, weights, met = source.reduce(
            partial(_of_piece, spec, size), partial(_merged, size)
        )
        table = spec.formula.completed(as_table(frame)) if len(frame) else as_table(frame)
        rows = Rows(table, labels, None if (weights == 1).all() else weights)
    rates = _rates(met, size)
    if len(np.unique(rates[met > 0])) < 2:
        return rows
    excess = (rates[met > 0].min() / rates)[rows.labels.codes]
    return replace(rows, weights=excess if rows.weights is None else excess * rows.weights)


def _sizes(labels: Factor) -> Floats:
    return Groups(labels.codes, None, len(labels.levels)).totals()


def _rates(met: Floats, size: int) -> Floats:
    """The share of each class to keep. It only falls as rows arrive, so none is wanted back."""
    least = max(min(size / 100, size / 4 / max(len(met), 1)), 2)
    return np.minimum(1, np.maximum(size / max(met.sum(), 1), least / np.maximum(met, 1)))


def _thinned(codes: Ints, wanted: Floats, seed: int) -> Ints:
    """Positions, in order, of `wanted` random rows of each class, rounded at random."""
    random, order = np.random.default_rng(seed), codes.argsort(kind="stable")
    members = np.split(order, np.cumsum(np.bincount(codes, minlength=len(wanted)))[:-1])
    counts = np.floor(wanted + random.random(len(wanted))).astype(int)
    picks = [
        rows if count >= len(rows) else random.choice(rows, count, replace=False, shuffle=False)
        for rows, count in zip(members, counts, strict=False)
    ]
    return np.sort(np.concatenate([order[:0], *picks]))


def _of_piece(spec: Spec, size: int, given: Rows) -> _Drawn:
    rows = training_rows(given, spec)
    met = _sizes(rows.labels)
    kept = _thinned(rows.labels.codes, _rates(met, size) * met, int(met.sum()))
    table = rows.table.take(kept)
    frame = pd.DataFrame({name: table.column(name) for name in spec.formula.inputs()})
    weights = np.ones(len(kept)) if rows.weights is None else rows.weights[kept]
    return _Drawn(frame, Factor(rows.labels.codes[kept], rows.labels.levels), weights, met)


def _merged(size: int, first: _Drawn, second: _Drawn) -> _Drawn:
    if not (first.met.any() and second.met.any()):
        return first if first.met.any() else second
    classes = first.labels.levels.union(second.labels.levels)
    sides = [_on(side, classes) for side in (first, second)]
    met = sides[0].met + sides[1].met
    frames, codes, weights = [], [], []
    for number, side in enumerate(sides):
        kept = _thinned(
            side.labels.codes, _rates(met, size) * side.met, 2 * int(met.sum()) + number
        )
        frames.append(side.frame.take(kept))
        codes.append(side.labels.codes[kept])
        weights.append(side.weights[kept])
    frame = pd.DataFrame({name: _stacked(*(x[name] for x in frames)) for name in first.frame})
    return _Drawn(frame, Factor(np.concatenate(codes), classes), np.concatenate(weights), met)


def _on(drawn: _Drawn, classes: Levels) -> _Drawn:
    own = drawn.labels.levels
    labels = drawn.labels.recoded(classes.exact_positions(own.labels), classes)
    return drawn._replace(labels=labels, met=gather(drawn.met, own.exact_positions(classes.labels)))


def _stacked(above: pd.Series[float], below: pd.Series[float]) -> pd.Series[float]:
    """pandas would lose the type beside a blank piece, and that of unequal categoricals."""
    above, below = (
        x if x.notna().any() else other[:0].reset_index(drop=True).reindex(range(len(x)))
        for x, other in ((above, below), (below, above))
    )
    if above.dtype != below.dtype and above.dtype == "category" == below.dtype:
        return pd.Series(pd.api.types.union_categoricals([above, below], ignore_order=True))
    return pd.concat([above, below], ignore_index=True)
