"""`calibrate=True`: a weight for each term, fitted to evidence that has not seen its own row."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes
from bayesnb.core.levels import Levels
from bayesnb.data.sources import Memory, Rows, Source, naming
from bayesnb.data.table import Table
from bayesnb.fitting.earlier_passes import settle_families
from bayesnb.fitting.labelled_rows import for_labelled
from bayesnb.fitting.sample import bounded_sample
from bayesnb.fitting.term_weights import Evidence, fit_term_weights
from bayesnb.model.evidence import each_block_by_term
from bayesnb.model.model import Model
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary
from bayesnb.summaries.groups import Groups

_SAMPLE_ROWS = 60_000
# Terms times classes times rows of evidence that are held at once.
_EVIDENCE_CELLS = 1 << 25
_FOLDS = 10
# A density's tails are its least believable part, so in log units it counts no more than this
# against a class, for each of its columns. A table's cells are counts, and need no limit.
_LIMIT = 5.0
# A term pays this much for each unit of weight, unless it stands this many standard errors
# above chance.
_PENALTY, _CHANCE = 2.0, 1.5


def calibrated(spec: Spec, source: Source) -> Spec:
    rows = bounded_sample(spec, source, _SAMPLE_ROWS)
    if not rows.table.n_rows:
        return spec
    variables, classes = spec.formula.variables, rows.labels.levels
    terms = spec.terms(rows.table.kinds_by_name(variables))
    terms = tuple(
        x if x.family.has_empty_cells else x._replace(limit=_LIMIT * len(x.columns)) for x in terms
    )
    evidence, groups = _held_out_evidence(spec, rows, np.array([term.limit for term in terms]))
    # Too many to be weighed one by one, the terms also share a weight: that of their sum.
    shares = len(terms) > evidence.shape[2] / 2 and len(terms) > 100
    if shares:
        evidence = np.concatenate([evidence, evidence.sum(axis=0, keepdims=True)])
    totals = Groups(rows.labels.codes, rows.weights, len(classes)).totals()
    prior = totals / totals.sum()
    penalty = np.where(_above_chance(evidence, groups, prior) > _CHANCE, 0, _PENALTY)
    with np.errstate(divide="ignore"):
        found = fit_term_weights(
            evidence, groups.codes, groups.weights, np.log(prior), lasso=penalty
        )
    weights = found.weights[:-1] + found.weights[-1] if shares else found.weights
    structure = tuple(x._replace(weight=w) for x, w in zip(terms, weights.tolist(), strict=True))
    offsets = dict(zip(classes.labels, found.offsets.tolist(), strict=True))
    return replace(spec, structure=structure, offsets=offsets)


def _above_chance(evidence: Evidence, groups: Groups, prior: Floats) -> Floats:
    """How far each term on its own favours the true classes, in standard errors."""
    weights, rows = groups.row_weights(), np.arange(len(groups.codes))

    def of(term: Evidence) -> float:
        centred = term - prior.astype(term.dtype) @ term
        variance = prior @ (centred * centred) @ weights
        return float(centred[groups.codes, rows] @ weights / np.sqrt(variance + 1e-12))

    return np.array(list(map(of, evidence)))


def _held_out_evidence(spec: Spec, rows: Rows, limits: Floats) -> tuple[Evidence, Groups]:
    """Terms by classes by rows, each from a model of the other folds; and those rows' classes."""
    spec = for_labelled(replace(spec, options=replace(spec.options, prior="proportional")))
    n_classes, whole = len(rows.labels.levels), 1.0 if rows.weights is None else rows.weights
    in_fold = _dealt(rows)
    most = max(_EVIDENCE_CELLS // (len(limits) * n_classes * _FOLDS), 10)
    scored = [_at_most(np.flatnonzero(weights), most) for weights in in_fold]
    ends = np.cumsum(list(map(len, scored)))
    evidence = np.zeros((len(limits), n_classes, ends[-1]), np.float32)
    for weights, own, end in zip(in_fold, scored, ends, strict=True):
        others = replace(rows, weights=whole - weights).where(whole > weights)
        if len(own) and others.table.n_rows:
            with naming("a fold that calibrate=True holds out"):
                model = fold_model(spec, others)
                table, part = rows.table.take(own), evidence[:, :, end - len(own) : end]
                fill_evidence(part, rows.labels.levels, model, table, limits)
    weights = np.concatenate([x[own] for x, own in zip(in_fold, scored, strict=True)])
    return evidence, Groups(rows.labels.codes[np.concatenate(scored)], weights, n_classes)


def _dealt(rows: Rows) -> Floats:
    """Each row's weight in each fold. Classes are dealt evenly, and whole weights case by case."""
    # Classes take their turn as they first occur, so that their labels and order do not matter.
    order, weights = pd.factorize(rows.labels.codes)[0].argsort(kind="stable"), rows.weights
    by_case = weights is not None and not (weights % 1).any() and weights.sum() < 2**53
    cases = weights[order] if weights is not None and by_case else np.ones(len(order))
    rounds, dealt = np.divmod(np.append(0.0, cases.cumsum()).astype(np.int64), _FOLDS)
    # Each round starts at another fold, lest folds fall in step with a design that repeats.
    starts = np.random.default_rng(0).integers(_FOLDS, size=4093)[rounds % 4093]
    so_far = rounds + ((np.arange(_FOLDS)[:, None] + starts) % _FOLDS < dealt)
    in_fold = np.empty((_FOLDS, len(order)))
    in_fold[:, order] = np.diff(so_far)
    return in_fold if weights is None or by_case else in_fold * weights


def _at_most(positions: Ints, count: int) -> Ints:
    if len(positions) <= count:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, count, replace=False))


def fold_model(spec: Spec, rows: Rows) -> Model:
    if rows.weights is not None and (rows.weights == 1).all():
        rows = replace(rows, weights=None)
    if spec.settled:
        # Supervised bins have seen the labels too.
        spec = settle_families(replace(spec, settled={}), Memory(rows))
    summary = TrainingSummary.of(spec, rows)
    # A class that is light in one fold is no fault of the weights.
    return Model(spec, replace(summary, rows=np.minimum(summary.rows, 1)), Notes())


def fill_evidence(
    evidence: Evidence, classes: Levels, model: Model, table: Table, limits: Floats
) -> None:
    found = model.classes.exact_positions(classes.labels)
    known = np.append(model.present, False)[found]

    def fill(block: slice, every: Floats) -> None:
        own = every if known.all() and len(known) == every.shape[1] else every[:, found[known]]
        own -= own.max(axis=1, keepdims=True)
        np.fmax(own, -np.minimum(limits, 1e4)[:, None, None], out=own)
        # A class that the other folds lack is as likely as their average.
        if not known.all():
            evidence[:, :, block] = own.mean(axis=1, keepdims=True)
        evidence[:, known, block] = own

    each_block_by_term(model, model.completed(table), Notes(), fill)
