"""The search: each predictor's shapes, then joint densities, pairs and trees, while they pay.

Every candidate is judged on evidence that has not seen its own row.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.data.sources import Source
from bayesnb.fitting.auto.cases import distinct_cases
from bayesnb.fitting.auto.densities import density_candidates
from bayesnb.fitting.auto.linear import linear_candidates
from bayesnb.fitting.auto.pairs import PairSearch
from bayesnb.fitting.auto.pool import Candidate, Pool
from bayesnb.fitting.auto.predictors import Predictor, read_predictor
from bayesnb.fitting.auto.shapes import own_term, shape_candidates
from bayesnb.fitting.auto.structure import structure
from bayesnb.fitting.auto.trees import TreeSearch
from bayesnb.fitting.auto.written import FOR_WORDS, written_candidates
from bayesnb.fitting.sample import bounded_sample
from bayesnb.model.spec import Spec
from bayesnb.model.term import Term

_SAMPLE_ROWS = 50_000
_SAMPLE_CELLS = 20_000_000
# Classes times rows, of each candidate.
_EVIDENCE_CELLS = 250_000
# Among more predictors than this, some would earn a weight by chance, so they are screened first.
_FEW_PREDICTORS = 100
_FALSE_DISCOVERIES = 0.3
_MOST_SHAPED = 200
_PAIR_ROUNDS = 2
_TREE_ROUNDS = 4
_TEMPER = 0.5
# What joint densities, or a round of trees, must take off the loss to be kept, in nats.
_PRICE = 3.0


def searched(spec: Spec, source: Source, pairs: bool) -> Spec:
    """`spec` with a structure and offsets."""
    variables = spec.formula.variables
    rows = bounded_sample(spec, source, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(variables)))
    if not rows.table.n_rows:
        return spec
    kinds = dict(zip(variables, rows.table.kinds(variables), strict=True))
    written = {x.name: x for x in spec.terms(kinds) if x.family.spans_columns}
    with parallel.alone(), np.errstate(all="ignore"):
        cases = distinct_cases(rows, kinds, max(_EVIDENCE_CELLS // len(rows.labels.levels), 2000))
        predictors = {x: read_predictor(cases, x, kinds[x]) for x in kinds if x not in written}
        terms = {x: written.get(x) or own_term(predictors[x], cases.unit) for x in kinds} | written
        pool = Pool.empty(cases)
        if cases.n_classes > 1:
            for name, term in written.items():
                families = FOR_WORDS if name in kinds else (term.family,)
                tried = (pool.adding([x]) for x in written_candidates(cases, spec, term, families))
                pool = min(tried, key=lambda x: x.weighing.loss)
            pool, strongest, shaped = _additive(pool, list(predictors.values()), terms)
            if pairs and len(strongest) > 1:
                pool = _joint(pool, strongest, shaped)
    chosen, offsets = structure(pool, terms, predictors)
    return replace(spec, structure=chosen, offsets=offsets)


def _additive(
    pool: Pool, predictors: Sequence[Predictor], terms: Mapping[Hashable, Term]
) -> tuple[Pool, list[Predictor], list[Predictor]]:
    """Also the predictors that vary, strongest first, and those of them that pass screening."""
    cases, nothing = pool.cases, Pool.empty(pool.cases)
    strongest = [x for x in predictors if x.n_values > 1 or x.missing_matters]
    is_wide = len(strongest) > _FEW_PREDICTORS

    # Of wide data, the candidates would not all fit in memory.
    @lru_cache(maxsize=_FEW_PREDICTORS)
    def shapes(j: int) -> list[Candidate]:
        return list(shape_candidates(cases, strongest[j], terms[strongest[j].name]))

    gains = np.array(
        [max(nothing.gain(x.evidence) for x in shapes(j)) for j in range(len(strongest))]
    )
    order = np.argsort(-gains.round(2), kind="stable").tolist()
    passed = order[: _discoveries(gains) if is_wide else None]
    candidates = [own for j in passed[:_MOST_SHAPED] for own in shapes(j)]
    shaped, telling = (
        [strongest[j] for j in passed],
        {strongest[j].name for j in order if gains[j] > 0.2},
    )
    candidates += linear_candidates(cases, shaped, telling)
    return pool.adding(candidates).settled(), [strongest[j] for j in order], shaped


def _joint(pool: Pool, strongest: list[Predictor], shaped: list[Predictor]) -> Pool:
    pool = pool.trying(density_candidates(pool.cases, shaped), _PRICE)
    pairs = PairSearch(pool.cases, strongest)
    for _ in range(_PAIR_ROUNDS):
        if not (more := list(pairs.candidates(pool))):
            break
        pool = pool.adding(more).settled()
    used = {name for x in pool.candidates for term in x.terms for name in term.columns}
    trees = TreeSearch(pool.cases, sorted(strongest, key=lambda x: x.name not in used))
    for number in range(_TREE_ROUNDS):
        before, pool = pool, pool.trying(trees.candidates(pool, _TEMPER if number else 0), _PRICE)
        if number and pool is before:
            break
    return pool


def _discoveries(gains: Floats) -> int:
    """How many pass Benjamini and Hochberg. Twice a held-out gain is about chi-square - 2."""
    from scipy.special import chdtrc

    chances = np.sort(chdtrc(1, 2 * gains + 2) * 2)
    allowed = _FALSE_DISCOVERIES * np.arange(1, len(gains) + 1) / len(gains)
    return int(np.flatnonzero(chances <= allowed).max(initial=-1)) + 1
