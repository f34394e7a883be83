"""The candidates so far, and the weights that they earn together."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.term_weights import Evidence, Weighing, fit_term_weights
from bayesnb.model.term import Term

_LASSO = 1.0
_RIDGE = 16.0
# Nats added to both sides of the unexplained share: a few rows cannot prove that there is no noise.
_DOUBT = 100.0


class Candidate(NamedTuple):
    """Held-out `evidence`, classes by cases, of `terms` with one weight, or of a `piece`."""

    terms: tuple[Term, ...]
    evidence: Evidence
    piece: Piece | None = None


class Pool(NamedTuple):
    """The penalties on weights shrink with the `noise`, as a regression's do with its variance."""

    cases: Cases
    candidates: tuple[Candidate, ...]
    weighing: Weighing
    noise: float

    @classmethod
    def empty(cls, cases: Cases) -> Pool:
        shares = cases.totals / cases.totals.sum()
        posterior = shares.astype(np.float32)[:, None].repeat(len(cases), axis=1)
        loss = -float(cases.totals @ np.log(shares))
        return cls(cases, (), Weighing(np.zeros(0), np.zeros(len(shares)), posterior, loss), 1.0)

    def adding(self, more: Iterable[Candidate]) -> Pool:
        """With all the weights fitted afresh, and without the candidates that earn none."""
        cases, candidates = self.cases, (*self.candidates, *more)
        if not candidates:
            return self
        found = fit_term_weights(
            np.array([x.evidence for x in candidates], np.float32),
            cases.codes,
            cases.weights,
            np.log(cases.totals / cases.totals.sum()),
            lasso=_LASSO * self.noise,
            ridge=_RIDGE * self.noise,
            start=self.weighing,
            tolerance=0.1,
        )
        kept = np.flatnonzero(found.weights > 1e-6)
        found = found._replace(weights=found.weights[kept])
        return Pool(cases, tuple(candidates[i] for i in kept), found, self.noise)

    def settled(self) -> Pool:
        """Weighed again, under the penalties that suit the noise that is left."""
        noise = (self.weighing.loss + _DOUBT) / (Pool.empty(self.cases).weighing.loss + _DOUBT)
        return self if noise > 0.95 * self.noise else self._replace(noise=noise).adding(())

    def gain(self, evidence: Evidence) -> float:
        """Roughly how far the loss would fall if this alone were given its best weight."""
        posterior, cases = self.weighing.posterior, self.cases
        centred = evidence - (evidence * posterior).sum(axis=0)
        slope = (centred * cases.indicators).sum(axis=0) @ cases.weights
        curvature = (posterior * centred**2).sum(axis=0) @ cases.weights
        return float(max(slope, 0) ** 2 / (2 * curvature + 2))

    def terms(self) -> dict[Hashable, Term]:
        """Each term with its weight, and its pieces with their shares of that."""
        parts: dict[Hashable, list[tuple[Term, Any, float]]] = {}
        for candidate, weight in zip(self.candidates, self.weighing.weights.tolist(), strict=True):
            for term in candidate.terms:
                parts.setdefault(term.name, []).append(
                    (term, candidate.piece, weight * term.weight)
                )
        terms = {}
        for name, own in parts.items():
            term, total = own[0][0], sum(weight for *_, weight in own)
            if pieces := tuple(x._replace(share=weight / total) for _, x, weight in own if x):
                term = term._replace(family=replace(term.family, pieces=pieces))  # type: ignore[call-arg]
            terms[name] = term._replace(weight=total)
        return terms
