"""`calibrate=True`: a weight for each term, fitted to evidence that has not seen its own row."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.data.sources import Rows, Source, naming
from bayesnb.fitting.dealing import FOLDS, dealt
from bayesnb.fitting.fold_evidence import fold_evidence
from bayesnb.fitting.sample import bounded_sample
from bayesnb.fitting.term_weights import Evidence, fit_term_weights
from bayesnb.model.spec import Spec
from bayesnb.summaries.groups import Groups

_SAMPLE_ROWS = 60_000
# Terms times classes times rows of evidence that are held at once.
_EVIDENCE_CELLS = 1 << 25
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
    weights, n_rows = groups.row_weights(), len(groups.codes)
    own = groups.codes.astype(np.intp) * n_rows + np.arange(n_rows)
    shares = prior.astype(np.float32)

    def of(term: Evidence) -> float:
        centred = term - shares @ term
        favour = centred.take(own) @ weights
        return float(favour / np.sqrt(shares @ np.square(centred, out=centred) @ weights + 1e-12))

    return np.array(parallel.run(of, list(evidence), evidence.size))


def _held_out_evidence(spec: Spec, rows: Rows, limits: Floats) -> tuple[Evidence, Groups]:
    """Terms by classes by rows, each from a model of the other folds; and those rows' classes."""
    n_classes, in_fold = len(rows.labels.levels), dealt(rows)
    most = max(_EVIDENCE_CELLS // (len(limits) * n_classes * FOLDS), 10)
    scored = [_at_most(np.flatnonzero(weights > 0), most) for weights in in_fold]
    with naming("a fold that calibrate=True holds out"):
        evidence = fold_evidence(spec, rows, in_fold, scored, limits)
    weights = np.concatenate([x[own] for x, own in zip(in_fold, scored, strict=True)])
    return evidence, Groups(rows.labels.codes[np.concatenate(scored)], weights, n_classes)


def _at_most(positions: Ints, count: int) -> Ints:
    if len(positions) <= count:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, count, replace=False))
