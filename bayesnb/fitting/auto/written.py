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
from bayesnb.fitting.calibration import fill_evidence, fold_model
from bayesnb.fitting.labelled_rows import for_labelled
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
    spec = for_labelled(replace(spec, options=replace(spec.options, prior="proportional")))
    for family in families:
        alone = replace(spec, structure=(term._replace(family=family),))
        evidence = np.zeros(cases.indicators.shape, np.float32)
        for held in folds:
            others = replace(rows, weights=rows.weights * (1 - held)).where(held < 1)
            if len(scored := np.flatnonzero(held)) and others.table.n_rows:
                logs = np.zeros((1, cases.n_classes, len(scored)), np.float32)
                model, table = fold_model(alone, others), rows.table.take(scored)
                fill_evidence(logs, rows.labels.levels, model, table, np.array(_LIMITS[-1:]))
                evidence[:, scored] += held[scored] * logs[0]
        for limit in _LIMITS:
            yield Candidate((term._replace(family=family, limit=limit),), evidence.clip(-limit))
