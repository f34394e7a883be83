"""Each term's evidence for the rows of some folds, from models that have not seen them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints, starts_of
from bayesnb.core.errors import Notes
from bayesnb.core.levels import Levels
from bayesnb.data.sources import Memory, Rows
from bayesnb.data.table import Table
from bayesnb.fitting.earlier_passes import settle_families
from bayesnb.fitting.labelled_rows import for_folds, for_labelled
from bayesnb.fitting.term_weights import Evidence
from bayesnb.model.evidence import each_block_by_term
from bayesnb.model.merging import without_each
from bayesnb.model.model import Model
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary

# With fewer rows, or a vocabulary, it is quicker to summarise the other folds than to merge them.
_WORTH_MERGING = 2000


def fold_evidence(
    spec: Spec, rows: Rows, in_fold: Floats, scored: Sequence[Ints], limits: Floats
) -> Evidence:
    """Terms by classes, by the rows `scored` in each fold in turn, relative to the best class.

    `in_fold` is each row's weight in each fold, and `limits` has one for each term.
    """
    spec = for_labelled(replace(spec, options=replace(spec.options, prior="proportional")))
    rows, starts = for_folds(spec, rows), starts_of(np.array(list(map(len, scored))))
    evidence = np.zeros((len(limits), len(rows.labels.levels), starts[-1]), np.float32)
    others = _summaries_of_others(spec, rows, in_fold)

    def fill(fold: int) -> None:
        own, summary = others(fold)
        if summary.rows.any():
            # A class that is light in one fold is no fault of the weights.
            model = Model(own, replace(summary, rows=np.minimum(summary.rows, 1)), Notes())
            part = evidence[:, :, starts[fold] : starts[fold + 1]]
            _fill(part, rows.labels.levels, model, rows.table.take(scored[fold]), limits)

    parallel.run(fill, [fold for fold, own in enumerate(scored) if len(own)], evidence.size // 2)
    return evidence


def _summaries_of_others(
    spec: Spec, rows: Rows, in_fold: Floats
) -> Callable[[int], tuple[Spec, TrainingSummary]]:
    def weighing(weights: Floats) -> Rows:
        kept = replace(rows, weights=weights).where(weights > 0)
        return replace(kept, weights=None) if (kept.weights == 1).all() else kept

    def afresh(fold: int) -> tuple[Spec, TrainingSummary]:
        others = weighing((1.0 if rows.weights is None else rows.weights) - in_fold[fold])
        # Supervised bins have seen the labels too.
        own = settle_families(replace(spec, settled={}), Memory(others)) if spec.settled else spec
        return own, TrainingSummary.of(own, others)

    has_words = "words" in rows.table.kinds(spec.formula.variables)
    if spec.settled or has_words or rows.table.n_rows < _WORTH_MERGING:
        return afresh
    *folds, nothing = (TrainingSummary.of(spec, weighing(x)) for x in [*in_fold, 0 * in_fold[0]])
    merged = list(without_each(spec, folds, nothing))
    return lambda fold: (spec, merged[fold])


def _fill(evidence: Evidence, classes: Levels, model: Model, table: Table, limits: Floats) -> None:
    found = model.classes.exact_positions(classes.labels)
    known = np.append(model.present, False)[found]
    least = -np.minimum(limits, 1e4)[:, None, None]

    def fill(block: slice, every: Floats) -> None:
        own = every if known.all() and len(known) == every.shape[1] else every[:, found[known]]
        own -= own.max(axis=1, keepdims=True)
        if known.all():
            np.fmax(own, least, out=evidence[:, :, block])
            return
        # A class that the other folds lack is as likely as their average.
        evidence[:, :, block] = np.fmax(own, least, out=own).mean(axis=1, keepdims=True)
        evidence[:, known, block] = own

    each_block_by_term(model, model.completed(table), Notes(), fill)
