"""The search: each predictor's shapes, then joint densities, pairs and trees, while they pay.

Every candidate is judged on evidence that has not seen its own row.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayesnb.core import parallel
from bayesnb.data.sources import Source
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.fitting.auto.cases import distinct_cases
from bayesnb.fitting.auto.densities import density_candidates
from bayesnb.fitting.auto.pairs import PairSearch
from bayesnb.fitting.auto.pool import Candidate, Pool
from bayesnb.fitting.auto.predictors import Predictor, read_predictor
from bayesnb.fitting.auto.shapes import own_term, shape_candidates
from bayesnb.fitting.auto.trees import TreeSearch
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
_TEMPER = 0.3
# What a round of trees must take off the loss, in nats, to be kept.
_LEAST_TREE_GAIN = 2.0


def searched(spec: Spec, source: Source, pairs: bool) -> Spec:
    """`spec` with a structure and offsets."""
    variables = spec.formula.variables
    rows = bounded_sample(spec, source, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(variables)))
    if not rows.table.n_rows:
        return spec
    kinds = dict(zip(variables, rows.table.kinds(variables), strict=True))
    with parallel.alone(), np.errstate(all="ignore"):
        cases = distinct_cases(rows, kinds, max(_EVIDENCE_CELLS // len(rows.labels.levels), 2000))
        predictors = [read_predictor(cases, name, kind) for name, kind in kinds.items()]
        terms = {x.name: own_term(x, cases.unit) for x in predictors}
        pool = Pool.empty(cases)
        if cases.n_classes > 1:
            pool = _search(pool, predictors, terms, pairs)
    offsets = dict(
        zip(cases.rows.labels.levels.labels, pool.weighing.offsets.tolist(), strict=True)
    )
    chosen = {name: _unweighted(term) for name, term in terms.items()} | pool.terms()
    return replace(spec, structure=tuple(chosen.values()), offsets=offsets)


def _search(
    pool: Pool, predictors: Sequence[Predictor], terms: Mapping[Hashable, Term], pairs: bool
) -> Pool:
    cases, taken = pool.cases, set(terms)

    def unused(name: str) -> Hashable:
        names = (f"{name} {n}" if n > 1 else name for n in range(1, len(taken) + 2))
        taken.add(found := next(x for x in names if x not in taken))
        return found

    def shapes(predictor: Predictor) -> list[Candidate]:
        return list(shape_candidates(cases, predictor, terms[predictor.name]))

    strongest = [x for x in predictors if x.n_values > 1 or x.missing_matters]
    is_wide = len(strongest) > _FEW_PREDICTORS
    found = {} if is_wide else {x.name: shapes(x) for x in strongest}
    gains = {
        x.name: max(pool.gain(own.evidence) for own in found.get(x.name) or shapes(x))
        for x in strongest
    }
    strongest.sort(key=lambda x: -round(gains[x.name], 2))
    shaped = strongest[: _discoveries(list(gains.values())) if is_wide else None]
    candidates = [own for x in shaped[:_MOST_SHAPED] for own in found.pop(x.name, 0) or shapes(x)]
    if pairs:
        candidates += density_candidates(cases, shaped, unused)
    pool = pool.adding(candidates).settled()
    del candidates
    if not pairs or len(strongest) < 2:
        return pool
    search = PairSearch(cases, strongest, unused)
    for _ in range(_PAIR_ROUNDS):
        if not (more := list(search.candidates(pool))):
            break
        pool = pool.adding(more).settled()
    used = {name for x in pool.candidates for name in x.terms[0].columns}
    return _with_trees(
        pool, TreeSearch(cases, sorted(strongest, key=lambda x: x.name not in used), unused)
    )


def _discoveries(gains: list[float]) -> int:
    """How many pass Benjamini and Hochberg. Twice a held-out gain is about chi-square - 2."""
    from scipy.special import chdtrc

    chances = np.sort(chdtrc(1, 2 * np.array(gains) + 2) * 2)
    allowed = _FALSE_DISCOVERIES * np.arange(1, len(gains) + 1) / len(gains)
    return int(np.flatnonzero(chances <= allowed).max(initial=-1)) + 1


def _with_trees(pool: Pool, search: TreeSearch) -> Pool:
    for number in range(_TREE_ROUNDS):
        candidate = search.candidate(pool, _TEMPER if number else 0)
        tried = pool if candidate is None else pool.adding([candidate])
        if tried.weighing.loss < pool.weighing.loss - _LEAST_TREE_GAIN:
            pool = tried.settled()
        elif number:
            break
    return pool


def _unweighted(term: Term) -> Term:
    """A predictor that earns no weight still has a table."""
    pieces = (Piece("cells", pull=16.0),)
    return term._replace(family=replace(term.family, pieces=pieces), weight=0.0)  # type: ignore[call-arg]
