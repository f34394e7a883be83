"""Which predictors say most alone, and which of those say more than chance would."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.fitting.auto.predictors import Predictor

_FALSE_DISCOVERIES = 0.1
_LEAST_GAIN_TO_TELL = 0.2


class Ranking(NamedTuple):
    """`passed` starts `strongest`. `telling` names those that gain anything at all alone."""

    strongest: list[Predictor]
    passed: list[Predictor]
    telling: set[Hashable]

    def among(self, wanted: Callable[[Predictor], bool]) -> Ranking:
        strongest, passed = (list(filter(wanted, own)) for own in self[:2])
        return self._replace(strongest=strongest, passed=passed)

    def best(self, most: int, also: Collection[Hashable] = ()) -> list[Predictor]:
        """All of them if there is room, or else only those named `also` and those that passed.

        The best of many were picked by the very rows that judge them, and noise would look good.
        """
        first = sorted(self.strongest, key=lambda x: x.name not in also)
        if len(first) <= most:
            return first
        allowed = {*also, *(x.name for x in self.passed)}
        return [x for x in first if x.name in allowed][:most]


def ranked(predictors: Sequence[Predictor], gains: Floats) -> Ranking:
    """By Benjamini and Hochberg's rule; `gains` are in held-out log likelihood."""
    from scipy.special import chdtrc

    # Many gain nothing, and their order must not be left to that of the columns.
    order = np.lexsort(np.array([[-round(x.information, 6) for x in predictors], -gains.round(2)]))
    strongest = [predictors[j] for j in order.tolist()]
    # Leaving each row out costs about one nat. Each gain is the best of a few, hence the double.
    chances = 2 * chdtrc(1, 2 * (gains[order] + 1))
    allowed = _FALSE_DISCOVERIES * np.arange(1, len(gains) + 1) / max(len(gains), 1)
    count = np.flatnonzero(chances <= allowed).max(initial=-1) + 1
    telling = {x.name for x in strongest[: np.count_nonzero(gains > _LEAST_GAIN_TO_TELL)]}
    return Ranking(strongest, strongest[:count], telling)
