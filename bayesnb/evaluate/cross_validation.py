"""Cross-validation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bayesnb.classifiers.listed import MethodLike, result_class
from bayesnb.core import parallel
from bayesnb.core.arrays import Floats, Ints
from bayesnb.core.errors import Notes, show
from bayesnb.core.progress import tracked
from bayesnb.core.types import FormulaOrX, Frame
from bayesnb.data.columns import Factor
from bayesnb.data.containers import is_contingency_table
from bayesnb.data.sources import Rows
from bayesnb.evaluate.held_out import HeldOut
from bayesnb.evaluate.metrics import Predictions
from bayesnb.evaluate.resampling import FoldsLike, Partition, Resampling, Seed, as_cases
from bayesnb.evaluate.validation_result import CrossValidation
from bayesnb.fitting.earlier_passes import learn_response
from bayesnb.fitting.labelled_rows import for_folds, for_labelled, in_memory, labelled
from bayesnb.fitting.train import prepare
from bayesnb.model import posterior
from bayesnb.model.priors import for_parts
from bayesnb.model.spec import Method, Spec


def cross_validate(
    formula: FormulaOrX,
    data: Frame,
    folds: FoldsLike = 10,
    seed: Seed = None,
    *,
    repeats: int = 1,
    method: MethodLike = "naive_bayes",
    progress: bool = True,
    **fit_options: object,
) -> CrossValidation:
    """Predict each fold from a model fitted to the others.

    The result equals refitting on each fold: no level, bin, bandwidth or transform is shared.
    Only the classes are settled beforehand, should the response be a ``cut``. A model that has no
    row of some class gives it probability 0, whatever its prior.

    Parameters
    ----------
    formula, data
        As for `naive_bayes`; the data must be in memory.
    folds : int, "loo", array-like, DataFrame, splitter or iterable of pairs
        How many folds, stratified by class; leave-one-out; each row's fold, or a column of them
        for each repeat; a scikit-learn splitter, or the (train, test) positions that it gives,
        which must test each row once in each repeat. A row is held out with all its weight. But
        unless its folds are given, a contingency table is split case by case, and the result has
        a row for each case.
    seed : int or generator, optional
        Makes the random folds repeatable. With ``r.set_seed(n)`` they are the ones that caret's
        ``train`` draws after ``set.seed(n)``.
    repeats : int
        How many times to draw a number of `folds`.
    method : str or function
        One of bayesnb's classifiers, or its name.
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
    notes, resampling = Notes(), Resampling(folds, repeats, seed)
    kind = result_class(method).method
    result = validate(kind, formula, data, fit_options, resampling, notes, progress)
    notes.emit()
    return result


def validate(
    method: Method,
    formula: object,
    data: object,
    options: Mapping[str, Any],
    resampling: Resampling,
    notes: Notes,
    progress: bool = False,
) -> CrossValidation:
    spec, source = prepare(method, formula, data, options, notes)
    given = in_memory(source, "Cross-validation")
    rows = labelled(spec := learn_response(spec, source), given)
    if resampling.chooses_rows and isinstance(formula, str) and is_contingency_table(data):
        rows = as_cases(rows)
    partitions, spec = (
        resampling.partitions(rows, given.table.n_rows),
        _with_whole_prior(spec, rows),
    )
    rows = for_folds(spec, rows)
    actual = Factor(rows.labels.codes.copy(), rows.labels.levels)
    weights, is_repeated = (
        None if rows.weights is None else rows.weights.copy(),
        len(partitions) > 1,
    )

    def run(partition: Partition) -> Predictions:
        def name(fold: int) -> str:
            if resampling.leaves_one_out:
                return f"the fit without row {show(rows.table.row_label(fold))}"
            return f"the fit without fold {show(partition.labels[fold])}"

        held_out = HeldOut(rows, partition.codes, name, notes, progress and not is_repeated)
        return Predictions(*_finished(held_out.scores(spec), actual), actual, weights)

    return CrossValidation(
        call=spec.call,
        _runs=list(map(run, tracked(partitions, "repeats", progress and is_repeated))),
        _partitions=partitions,
        _index=rows.table.index.copy(deep=True),
        _response=spec.formula.response_name,
    )


def _with_whole_prior(spec: Spec, rows: Rows) -> Spec:
    if not isinstance(prior := spec.options.prior, str):
        classes = rows.labels.levels
        counts = np.bincount(rows.labels.codes.astype(np.intp) + 1, rows.weights, len(classes) + 1)[
            1:
        ]
        spec = replace(spec, options=replace(spec.options, prior=for_parts(prior, classes, counts)))
    return for_labelled(spec)


def _finished(scores: Floats, actual: Factor) -> tuple[Floats, Ints]:
    """Posteriors in place of `scores`, and each row's best class."""
    predicted = np.empty_like(actual.codes)

    def finish(block: slice) -> None:
        below_best = scores[:, block] - scores[:, block].max(axis=0)
        predicted[block] = posterior.first_best(below_best)
        posterior.normalize(below_best, scores[:, block])

    blocks = parallel.slices(len(predicted), parallel.BLOCK_CELLS // len(scores))
    parallel.run(finish, blocks, scores.size)
    return scores, predicted
