"""From the candidates that earned a weight to the model's terms and offsets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.shapes import Partial
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.fitting.auto.linear import MOST_LEVELS
from bayesnb.fitting.auto.pool import Label, Pool
from bayesnb.fitting.auto.predictors import Predictor
from bayesnb.model.term import Term

# A predictor that earns no weight still has a table.
_PLAIN = Piece("cells", pull=16.0)


def structure(
    pool: Pool, required: Mapping[Hashable, Term], predictors: Mapping[Hashable, Predictor]
) -> tuple[tuple[Term, ...], dict[Hashable, float]]:
    """The `required` terms, with or without a weight, and then the others."""
    terms, offsets = dict(required), pool.weighing.offsets.copy()
    weights: dict[Hashable, float] = defaultdict(float)
    pieces: dict[Hashable, list[Piece]] = defaultdict(list)
    partials: dict[Hashable, Floats] = {}
    for candidate, weight in zip(pool.candidates, pool.weighing.weights.tolist(), strict=True):
        for term in candidate.terms:
            terms[term.name] = term
            weights[term.name] += weight * term.weight
            pieces[term.name] += [candidate.piece._replace(share=weight)] if candidate.piece else []
        if candidate.shares:
            offsets += weight * candidate.shares.left
            for name, table in candidate.shares.tables.items():
                weights[name] += weight
                partials[name] = partials.get(name, 0) + weight * table
    classes, finished = pool.cases.rows.labels.levels.labels, []
    for key, name in zip(terms, _names(terms), strict=True):
        weight, changes = weights[key], dict[str, Any]()
        if pieces[key] or (key in predictors and not weight):
            own = [x._replace(share=x.share / weight) for x in pieces[key]]
            changes["pieces"] = tuple(own or [_PLAIN])
        if key in partials:
            changes["partial"] = _partial(classes, predictors[key], partials[key] / weight)
        family = replace(terms[key].family, **changes)
        finished.append(terms[key]._replace(name=name, family=family, weight=weight))
    return tuple(finished), dict(zip(classes, offsets.tolist(), strict=True))


def _partial(classes: tuple[Hashable, ...], predictor: Predictor, table: Floats) -> Partial:
    labels: tuple[Hashable, ...] = ()
    if predictor.levels is not None:
        kept = predictor.commonest(MOST_LEVELS)
        labels, table = tuple(predictor.levels.labels[i] for i in kept.tolist()), table[:, kept]
    return Partial(classes, labels, tuple(map(tuple, table.tolist())))


def _names(terms: Mapping[Hashable, Term]) -> Iterator[Hashable]:
    """Such as a:b, joint(a, b, ...) and tree 1(a, b); never one that is taken."""
    taken, numbers = set(terms), Counter[str]()
    for key, term in terms.items():
        if not isinstance(key, Label):
            yield key
            continue
        numbers[key.kind] += 1
        columns = list(map(str, term.columns))
        columns = columns if len(columns) <= 3 else [*columns[:2], "..."]
        number = f" {numbers[key.kind]}" * (key.kind == "tree")
        name = f"{key.kind}{number}({', '.join(columns)})" if key.kind else ":".join(columns)
        name = next(x for x in (name + "'" * n for n in count()) if x not in taken)
        taken.add(name)
        yield name
