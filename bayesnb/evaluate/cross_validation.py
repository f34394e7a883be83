"""Cross-validation."""

from __future__ import annotations

from collections.abc import Hashable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.classifiers.listed import result_class
from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes, show
from bayesnb.core.immutable import Immutable
from bayesnb.data.columns import Factor
from bayesnb.data.containers import is_contingency_table
from bayesnb.display import html
from bayesnb.display.text import shortened
from bayesnb.evaluate.agreement import kappa
from bayesnb.evaluate.confusion import ConfusionMatrix
from bayesnb.evaluate.folds import Folds, as_cases, assign_folds
from bayesnb.evaluate.held_out import HeldOut
from bayesnb.fitting.earlier_passes import learn_response
from bayesnb.fitting.labelled_rows import for_labelled, in_memory, labelled
from bayesnb.fitting.train import prepare
from bayesnb.model import posterior
from bayesnb.summaries.groups import Groups
from bayesnb.summaries.tally import count_levels

_SMALLEST_PROBABILITY = float(np.finfo(np.float64).eps)


class CrossValidation(Immutable):
    """What `cross_validate` returns. Scores count each row that has a class, by its weight.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.cross_validate("Species ~ .", nb.datasets.iris(), folds="loo")
    Cross-validation of naive_bayes('Species ~ .', data)
    150 rows in 150 folds
    <BLANKLINE>
    accuracy   0.9533
    kappa      0.9300
    log_loss   0.1316
    brier      0.0740
    """

    call: str
    _posterior: Floats
    _predicted: Ints
    _actual: Factor
    _weights: Floats | None
    _folds: Ints
    _fold_labels: pd.Index
    _index: pd.Index
    _response: Hashable

    @property
    def posterior(self) -> pd.DataFrame:
        """Each row's posteriors from the model that did not see it, in the data's order."""
        columns = self._actual.levels.index()
        return pd.DataFrame(self._posterior.T, self._index.view(), columns, copy=True)

    @property
    def predicted(self) -> pd.Series[Any]:
        """The most probable class in `posterior`."""
        classes = self._actual.levels
        values = pd.Categorical.from_codes(self._predicted.copy(), classes.index(), classes.ordered)
        return pd.Series(values, self._index.view(), name=self._response)

    @property
    def folds(self) -> pd.Series[Any]:
        """The fold of each row."""
        return pd.Series(self._fold_labels.take(self._folds), self._index.view(), name="fold")

    @property
    def confusion(self) -> ConfusionMatrix:
        """The confusion matrix of all folds together."""
        counts = self._counts(slice(None))
        whole = counts.astype(np.int64) if self._weights is None else counts
        return ConfusionMatrix(whole, self._actual.levels)

    @property
    def scores(self) -> pd.DataFrame:
        """Accuracy, kappa, log loss and Brier score, a row for each fold.

        As in scikit-learn, log loss takes no probability below 2.2e-16, and the Brier score sums
        over the classes but is halved if there are two. A fold of one row has no kappa.
        """
        return self._scores(self._folds, self._fold_labels)

    @property
    def overall(self) -> pd.Series[float]:
        """The same scores, of all rows together."""
        return self._scores(np.zeros_like(self._folds), pd.Index(["overall"])).iloc[0]

    def _counts(self, rows: Any) -> Floats:
        size = len(self._actual.levels)
        return count_levels(
            self._actual.codes[rows], size, Groups(self._predicted, self._weights, size)[rows]
        )

    def _scores(self, folds: Ints, labels: pd.Index) -> pd.DataFrame:
        actual, every = self._actual.codes, self._posterior
        weights = (actual >= 0) * (1.0 if self._weights is None else self._weights)
        own = every[actual, np.arange(len(actual))]
        brier = np.maximum(np.einsum("ij,ij->j", every, every) - 2 * own + 1, 0)
        totals = np.bincount(folds, weights)

        def mean(values: Any) -> Floats:
            return np.bincount(folds, weights * values) / np.where(totals > 0, totals, np.nan)

        kappas = np.full(len(labels), np.nan)
        if len(labels) < len(folds):
            members = map(Folds(folds).rows, range(len(labels)))
            kappas[:] = [kappa(self._counts(x)) if len(x) > 1 else np.nan for x in members]
        scores = {
            "accuracy": mean(self._predicted == actual),
            "kappa": kappas,
            "log_loss": mean(-np.log(np.maximum(own, _SMALLEST_PROBABILITY))),
            "brier": mean(brier / 2 if len(every) == 2 else brier),
        }
        return pd.DataFrame(scores, labels.copy())

    def _repr_html_(self) -> str:
        sizes = f"{len(self._index):,} rows in {len(self._fold_labels):,} folds"
        counts = html.table(
            self.confusion.table, "Held-out predictions", self._actual.levels.labels
        )
        tables = html.side_by_side([html.table(self.overall, sizes), counts])
        return html.card("Cross-validation", html.code(self.call), tables)

    def __repr__(self) -> str:
        sizes = f"{len(self._index):,} rows in {len(self._fold_labels):,} folds"
        scores = self.overall.to_string(float_format="{:.4f}".format)
        return f"Cross-validation of {shortened(self.call)}\n{sizes}\n\n{scores}"


def cross_validate(
    formula: Any,
    data: Any,
    folds: Any = 10,
    seed: Any = None,
    *,
    method: Any = "naive_bayes",
    progress: bool = True,
    **fit_options: Any,
) -> CrossValidation:
    """Predict each fold from a model fitted to the others.

    The result equals refitting on each fold: no level, bin, bandwidth or transform is shared.
    Only the classes are settled beforehand, should the response be a ``cut``.

    Parameters
    ----------
    formula, data
        As for `naive_bayes`; the data must be in memory.
    folds : int, array-like or "loo"
        How many folds, stratified by class; each row's fold; or leave-one-out. A row is held out
        with all its weight, but a contingency table is split case by case, and the result has a
        row for each case.
    seed : int, optional
        Makes the random folds repeatable.
    method : {"naive_bayes", "lda", "qda"}
        The classifier, or its name.
    progress : bool
        Show a progress bar if the run is long.
    **fit_options
        The classifier's other arguments. The result has the rows of `subset` only.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> import bayesnb as nb
    >>> result = nb.cross_validate("Species ~ .", nb.datasets.iris(), "loo", method=nb.lda)
    >>> result.confusion.table
    actual      setosa  versicolor  virginica
    predicted
    setosa          50           0          0
    versicolor       0          48          1
    virginica        0           2         49
    """
    notes = Notes()
    result = validate(formula, data, folds, seed, method, progress, fit_options, notes)
    notes.emit()
    return result


def validate(
    formula: Any,
    data: Any,
    folds: Any,
    seed: Any,
    method: Any,
    progress: bool,
    options: Any,
    notes: Notes,
) -> CrossValidation:
    spec, source = prepare(result_class(method).method, formula, data, options, notes)
    given = in_memory(source, "Cross-validation")
    rows = labelled(spec := learn_response(spec, source), given)
    if not isinstance(folds, str | Integral):
        folds = rows.table.beside(folds, "folds")
    elif is_contingency_table(data):
        rows = labelled(spec, as_cases(rows))
    spec, response = for_labelled(spec), rows.labels
    codes, labels = assign_folds(folds, response, seed)

    def name(fold: int) -> str:
        if isinstance(folds, str):
            return f"the fit without row {show(rows.table.row_label(fold))}"
        return f"the fit without fold {show(labels[fold])}"

    held_out = HeldOut(rows, codes, name, notes, progress)
    scores, predicted = held_out.scores(spec), np.empty_like(response.codes)

    def finish(block: slice) -> None:
        below_best = scores[:, block] - scores[:, block].max(axis=0)
        predicted[block] = posterior.first_best(below_best)
        posterior.normalize(below_best, scores[:, block])

    blocks = parallel.slices(len(predicted), parallel.BLOCK_CELLS // len(scores))
    parallel.run(finish, blocks, scores.size)
    return CrossValidation(
        call=spec.call,
        _posterior=scores,
        _predicted=predicted,
        _actual=Factor(response.codes.copy(), response.levels),
        _weights=None if rows.weights is None else rows.weights.copy(),
        _folds=codes.copy(),
        _fold_labels=labels,
        _index=rows.table.index.copy(deep=True),
        _response=spec.formula.response_name,
    )
