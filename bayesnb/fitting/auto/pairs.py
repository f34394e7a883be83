"""Candidates for pairs, screened by what the model so far leaves unexplained."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayesnb.families.adaptive.pair import pair
from bayesnb.fitting.auto.cases import Cases
from bayesnb.fitting.auto.pool import Candidate, Label, Pool
from bayesnb.fitting.auto.predictors import Coarse, Predictor
from bayesnb.fitting.term_weights import Evidence
from bayesnb.model.term import Term

_GROUPS = 6
_MOST_LEVELS = 16
_PULLS = np.array([2.0, 8.0, 32.0, 128.0])
_MOST_PREDICTORS = 2048
# Predictors have several contrasts each while that makes no more than this in all.
_CONTRASTS = 128
# Multiplications in one screening; past that it reads fewer rows.
_SCREENING_WORK = 3e10
_LEAST_Z = 3.0
_PAIRS_A_ROUND = 24
_LEAST_GAIN = 2.0


class PairSearch:
    """A score test of every pair at once: products of contrasts, against the residuals."""

    def __init__(self, cases: Cases, strongest: Sequence[Predictor]) -> None:
        self._cases = cases
        self._predictors = strongest[:_MOST_PREDICTORS]
        self._coarse = [x.coarse(_GROUPS, _MOST_LEVELS) for x in self._predictors]
        most = max(1, _CONTRASTS // len(self._predictors))
        contrasts = [
            _contrasts(cases, coarse, x.is_ordered, most)
            for x, coarse in zip(self._predictors, self._coarse, strict=True)
        ]
        self._widths = np.array(list(map(len, contrasts)))
        self._rows = slice(int(_SCREENING_WORK / self._widths.sum() ** 2 / cases.n_classes) + 200)
        self._contrasts = np.vstack(
            [
                x.take(own.codes[self._rows], axis=1)
                for x, own in zip(contrasts, self._coarse, strict=True)
            ]
        )
        self._untried = ~np.tri(len(contrasts), dtype=bool)

    def candidates(self, pool: Pool) -> Iterator[Candidate]:
        from scipy.special import ndtri

        z = np.where(self._untried, self._z_scores(pool.weighing.posterior), 0).ravel()
        # However many pairs there are, one passes by chance about one time in five.
        passed = np.flatnonzero(z > max(_LEAST_Z, -ndtri(0.4 / len(z))))
        for place in passed[np.argsort(-z[passed].round(3), kind="stable")][:_PAIRS_A_ROUND]:
            i, j = divmod(int(place), len(self._untried))
            self._untried[i, j] = False
            candidate = self._candidate(i, j)
            if pool.gain(candidate.evidence) > _LEAST_GAIN:
                yield candidate

    def _z_scores(self, posterior: Evidence) -> Evidence:
        contrasts, squares, n_classes = self._contrasts, self._contrasts**2, len(posterior)
        weights, own = (
            x[self._rows].astype(np.float32) for x in (self._cases.weights, self._cases.own)
        )
        # The second of two classes says the same as the first.
        classes = range(n_classes if n_classes > 2 else 1)
        statistics = np.zeros((len(contrasts), len(contrasts)), np.float32)
        for k in classes:
            chance, is_in = posterior[k, self._rows], self._cases.indicators[k, self._rows]
            spread = squares * np.sqrt(chance * (1 - chance) * weights * own)
            slopes = (contrasts * ((is_in - chance) * weights)) @ contrasts.T
            statistics += slopes**2 / (spread @ spread.T + 1)
        starts = self._widths.cumsum() - self._widths
        if len(starts) < len(contrasts):
            statistics = np.add.reduceat(np.add.reduceat(statistics, starts), starts, axis=1)
        cells = np.outer(self._widths, self._widths).astype(np.float32)
        # Wilson and Hilferty: the cube root of a chi-square is nearly normal.
        variance = 2 / (9 * cells * (n_classes - 1))
        scores: Evidence = (np.cbrt(statistics / cells / len(classes)) - 1 + variance) / np.sqrt(
            variance
        )
        return scores

    def _candidate(self, i: int, j: int) -> Candidate:
        cases, first, second = self._cases, self._coarse[i], self._coarse[j]
        family = pair(first.cells, second.cells, 1.0, unit=cases.unit)
        cells = family.locate([first.codes, second.codes])
        counts = cases.count(cells, family.n_cells + 1)
        counts, removed = counts[:, :-1], cases.removed(cells, counts)[:, :-1]
        own, other = family.from_margins(counts, removed)
        rest, pulls = np.maximum(counts - removed, 0), _PULLS[:, None, None]
        fits = counts * np.log((rest + pulls * own) / (counts.sum(axis=0) - removed + pulls))
        family = replace(family, pull=float(_PULLS[fits.sum(axis=(1, 2)).argmax()]))
        evidence = cases.held_out(cells, family.excess(rest, own), family.excess(counts, other))
        names = self._predictors[i].name, self._predictors[j].name
        return Candidate((Term(Label(), names, family),), evidence)


def _contrasts(cases: Cases, coarse: Coarse, ordered: bool, most: int) -> Evidence:
    """Contrasts by codes: uncorrelated, with mean 0 and variance 1; an unknown cell has 0."""
    size = coarse.cells.size
    shares = np.bincount(coarse.codes, cases.weights, size + 1)[:size] + 1e-9
    count = max(min(size - 1, 2 if ordered else 6, most), 1)
    basis = np.vander(np.linspace(-1, 1, size), count + 1, increasing=True)
    if not ordered:
        basis[:, 1:] = np.arange(size)[:, None] == np.argsort(-shares, kind="stable")[:count]
    roots = np.sqrt(shares / shares.sum())[:, None]
    contrasts = np.zeros((count, size + 1), np.float32)
    if size > 1:
        contrasts[:, :size] = (np.linalg.qr(basis * roots)[0][:, 1:] / roots).T
    return contrasts
