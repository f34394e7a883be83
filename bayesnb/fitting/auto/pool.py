"""The candidates so far, and the weights that they earn together."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.families.adaptive.smoothing import Piece
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.term_weights import Evidence, Weighing, fit_term_weights
from bayesnb.model.term import Term

_SURPRISE = 0.3
_LASSO = 1.5
_RIDGE = 16.0
# Nats added to both sides of the unexplained share: a few rows cannot prove that there is no noise.
_DOUBT = 100.0


@dataclass(frozen=True, eq=False)
class Label:
    """Stands for a term's name until it is known which terms stay."""

    kind: str = ""


class Shares(NamedTuple):
    """Evidence, classes by cells, for predictors' own tables; and what is `left` to the offsets."""

    tables: dict[Hashable, Floats]
    left: Floats


class Candidate(NamedTuple):
    """Held-out `evidence`, classes by cases, of `terms`, a `piece` of one, or `shares`."""

    terms: tuple[Term, ...]
    evidence: Evidence
    piece: Piece | None = None
    shares: Shares | None = None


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
        evidence = np.array([x.evidence for x in candidates], np.float32)
        # The rows so far cannot rule out a surprise, and the surer a term is, the more one costs.
        against = (1 / cases.n_classes - cases.indicators) * (cases.weights / cases.totals.sum())
        margins = np.abs(evidence.reshape(len(evidence), -1) @ against.astype(np.float32).ravel())
        found = fit_term_weights(
            evidence,
            cases.codes,
            cases.weights,
            np.log(cases.totals / cases.totals.sum()),
            lasso=(_LASSO + _SURPRISE * margins) * self.noise,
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
        return float(max(float(slope), 0) ** 2 / (2 * curvature + 2))

    def trying(self, more: Iterable[Candidate], price: float) -> Pool:
        """With these only if they take `price` nats off the loss, since each is more to read."""
        tried = self.adding(more) if (more := list(more)) else self
        # The penalties fall whenever a weight is spread over more terms, which proves nothing.
        gain = min(self.misfit - tried.misfit, self.weighing.loss - tried.weighing.loss)
        return tried.settled() if gain > price else self

    @property
    def misfit(self) -> float:
        """The loss without its penalties."""
        own = self.weighing.posterior[self.cases.codes, np.arange(len(self.cases))]
        return -float(self.cases.weights @ np.log(own))
