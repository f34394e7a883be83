"""The remedies that cross-validation bears out."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError, Notes
from bayesnb.evaluate.assumptions.draft import Draft
from bayesnb.evaluate.assumptions.remedies import Change, Remedies
from bayesnb.evaluate.cross_validation import validate
from bayesnb.evaluate.resampling import Resampling

_FOLDS = 5
# A change must cut the loss by this share, or it is not worth its words.
_LEAST_GAIN = 0.01
# Otherwise one wild row could decide.
_SMALLEST_PROBABILITY = 1e-6


def suggest(remedies: Remedies) -> dict[str, Any]:
    """Try each change in turn, and keep it if it lowers the log loss."""
    trial = _Trial(remedies)
    for change in remedies.changes():
        trial.consider(change)
    is_changed = trial.best != remedies.draft
    if "laplace" in trial.best.method.defaults and "laplace" not in trial.best.options:
        trial.consider(lambda draft: draft.with_options(laplace=1))
    # Weights hide a wrong model rather than mend it, so they only finish what a remedy began.
    if is_changed and remedies.can_calibrate:
        trial.consider(lambda draft: draft.with_options(calibrate=True))
    return trial.best.arguments()


class _Trial:
    """The sampled variables, already computed, as columns with names that any formula can spell."""

    def __init__(self, remedies: Remedies) -> None:
        samples = remedies.samples
        sizes = [sample.size for sample in samples]
        self._classes = np.arange(len(samples)).repeat(sizes)
        stands_for = np.repeat([sample.total / sample.size for sample in samples], sizes)
        self._weights = stands_for / stands_for.min()
        self._spelling = {x.name: f"x{j}" for j, x in enumerate(remedies.chosen)}
        columns: dict[str, Any] = {"y": pd.Categorical(self._classes)}
        for predictor in remedies.chosen:
            values: Any = np.concatenate([sample.columns[predictor.name] for sample in samples])
            if predictor.kind == "flag":
                values = pd.arrays.BooleanArray(values > 0, values < 0)
            elif not predictor.is_number:
                values = pd.Categorical.from_codes(values, pd.RangeIndex(values.max() + 1))
            columns[self._spelling[predictor.name]] = values
        self._data = pd.DataFrame(columns)
        self._resampling = Resampling(max(min(_FOLDS, sum(sizes)), 2), 1, 0)
        self.best = remedies.draft
        self._best_loss: float | None = None

    def consider(self, change: Change) -> None:
        if (draft := change(self.best)).arguments() == self.best.arguments():
            return
        if self._best_loss is None:
            self._best_loss = self._loss(self.best)
        if (loss := self._loss(draft)) < (1 - _LEAST_GAIN) * self._best_loss:
            self.best, self._best_loss = draft, loss

    def _loss(self, draft: Draft) -> float:
        options = replace(draft.only(self._spelling), response="y").arguments(renamed=True)
        formula = options.pop("formula")
        if self._weights.max() > 1:
            options["weights"] = self._weights
        try:
            result = validate(draft.method, formula, self._data, options, self._resampling, Notes())
        except DataError:
            return math.inf
        own = np.maximum(result._runs[0].own_posterior(), _SMALLEST_PROBABILITY)
        return float(np.average(-np.log(own), weights=self._weights))
