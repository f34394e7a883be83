"""Candidates for the terms that the formula writes out, words() and joint(), judged by folds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesnb.families.bag_of_words import bag_of_words
from bayesnb.families.base import Family
from bayesnb.families.complement import complement
from bayesnb.families.multinomial import multinomial
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate
from bayesnb.fitting.fold_evidence import fold_evidence
from bayesnb.model.spec import Spec
from bayesnb.model.term import Term

FOR_WORDS = tuple(map(bag_of_words, (multinomial(1), multinomial(0.1), complement(1))))
_LIMITS = (4.0, 16.0)
_FOLDS = 5


def written_candidates(
    cases: Cases, spec: Spec, term: Term, families: tuple[Family, ...]
) -> Iterator[Candidate]:
    """One for each family, and each limit on its evidence; the model can have only one."""
    folds, rows = cases.folds(_FOLDS, 0), cases.rows
    scored = list(map(np.flatnonzero, folds))
    for family in families:
        alone = replace(spec, structure=(term._replace(family=family),))
        (logs,) = fold_evidence(alone, rows, folds * rows.weights, scored, np.array(_LIMITS[-1:]))
        evidence = np.zeros(cases.indicators.shape, np.float32)
        np.add.at(evidence.T, np.concatenate(scored), (logs * folds[folds > 0]).T)
        for limit in _LIMITS:
            yield Candidate((term._replace(family=family, limit=limit),), evidence.clip(-limit))
