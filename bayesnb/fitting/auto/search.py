"""The search: each predictor's shapes, then joint densities, pairs and trees, while they pay.

Every candidate is judged on evidence that has not seen its own row.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayesnb.core import parallel
from bayesnb.data.sources import Source
from bayesnb.fitting.auto.cases import distinct_cases
from bayesnb.fitting.auto.densities import density_candidates
from bayesnb.fitting.auto.linear import linear_candidates
from bayesnb.fitting.auto.pairs import PairSearch
from bayesnb.fitting.auto.pool import Candidate, Pool
from bayesnb.fitting.auto.predictors import Predictor, read_predictor
from bayesnb.fitting.auto.screening import Ranking, ranked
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
# Among more predictors than this, only those that pass screening get a shape of their own.
_FEW_PREDICTORS = 10
_MOST_SHAPED = 150
_PAIR_ROUNDS = 2
_TREE_ROUNDS = 4
_TEMPER = 0.5
# What joint terms must take off the loss to be kept: nats, and a share of it.
_PRICE, _PRICE_AS_SHARE = 3.0, 0.001
_LEAST_GAIN = 1.0


def searched(spec: Spec, source: Source, pairs: bool) -> Spec:
    """`spec` with a structure and offsets."""
    variables = spec.formula.variables
    rows = bounded_sample(spec, source, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(variables)))
    if not rows.table.n_rows:
        return spec
    kinds = rows.table.kinds_by_name(variables)
    written = {x.name: x for x in spec.terms(kinds) if x.family.spans_columns}
    with parallel.alone(but_for_runs=True), np.errstate(all="ignore"):
        cases = distinct_cases(rows, kinds, max(_EVIDENCE_CELLS // len(rows.labels.levels), 2000))
        names = [name for name in kinds if name not in written]
        cells = len(cases) * len(names)
        read = parallel.run(lambda name: read_predictor(cases, name, kinds[name]), names, cells)
        predictors = dict(zip(names, read, strict=True))
        terms = {x: written.get(x) or own_term(predictors[x], cases.unit) for x in kinds} | written
        pool = Pool.empty(cases)
        if cases.n_classes > 1:
            for name, term in written.items():
                families = FOR_WORDS if name in kinds else (term.family,)
                tried = (pool.adding([x]) for x in written_candidates(cases, spec, term, families))
                pool = min(tried, key=lambda x: x.weighing.loss)
            pool, ranking = _additive(pool, list(predictors.values()), terms)
            if pairs and len(ranking.strongest) > 1:
                pool = _joint(pool, ranking)
    chosen, offsets = structure(pool, terms, predictors)
    return replace(spec, structure=chosen, offsets=offsets)


def _additive(
    pool: Pool, predictors: Sequence[Predictor], terms: Mapping[Hashable, Term]
) -> tuple[Pool, Ranking]:
    cases, nothing = pool.cases, Pool.empty(pool.cases)
    varied = {x.name: x for x in predictors if x.n_values > 1 or x.missing_matters}

    # Of wide data, the candidates would not all fit in memory.
    @lru_cache(maxsize=_MOST_SHAPED)
    def shapes(name: Hashable) -> list[Candidate]:
        return list(shape_candidates(cases, varied[name], terms[name]))

    gains = [max(nothing.gain(x.evidence) for x in shapes(name)) for name in varied]
    ranking = ranked(list(varied.values()), np.array(gains))
    shaped = ranking.passed[:_MOST_SHAPED] if len(varied) > _FEW_PREDICTORS else ranking.strongest
    candidates = [own for x in shaped for own in shapes(x.name)]
    candidates += linear_candidates(cases, ranking)
    return pool.trying(candidates, _LEAST_GAIN), ranking


def _joint(pool: Pool, ranking: Ranking) -> Pool:
    def price() -> float:
        return _PRICE + _PRICE_AS_SHARE * pool.weighing.loss

    pool = pool.trying(density_candidates(pool.cases, ranking), price())
    pairs = PairSearch(pool.cases, ranking.strongest)
    for _ in range(_PAIR_ROUNDS):
        before, pool = pool, pool.trying(pairs.candidates(pool), _PRICE)
        if pool is before:
            break
    used = {name for x in pool.candidates for term in x.terms for name in term.columns}
    trees = TreeSearch(pool.cases, ranking, used)
    for number in range(_TREE_ROUNDS):
        before, pool = pool, pool.trying(trees.candidates(pool, _TEMPER * bool(number)), price())
        if number and pool is before:
            break
    return pool
