"""The result of `cross_validate`."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.immutable import Immutable
from bayesnb.display import html
from bayesnb.display.text import shortened
from bayesnb.evaluate.confusion import ConfusionMatrix
from bayesnb.evaluate.metrics import (
    STANDARD,
    Metric,
    MetricLike,
    Predictions,
    read_metric,
    score_folds,
)
from bayesnb.evaluate.resampling import Partition


class CrossValidation(Immutable):
    """What `cross_validate` returns. Scores count each row that has a class, by its weight.

    With repeats, `posterior`, `confusion` and `overall` are means over them.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.cross_validate("Species ~ .", nb.datasets.iris(), folds=5, seed=1, repeats=3)
    Cross-validation of naive_bayes('Species ~ .', data)
    150 rows in 5 folds, repeated 3 times
    <BLANKLINE>
              overall  fold_mean  fold_sd
    accuracy   0.9533     0.9533   0.0433
    kappa      0.9300     0.9300   0.0649
    log_loss   0.1276     0.1276   0.1174
    brier      0.0721     0.0721   0.0639
    auc        0.9940     0.9956   0.0064
    """

    call: str
    _runs: list[Predictions]
    _partitions: list[Partition]
    _index: pd.Index
    _response: Hashable

    @property
    def posterior(self) -> pd.DataFrame:
        """Each row's posteriors from the model that did not see it, in the data's order."""
        columns = self._runs[0].actual.levels.index()
        return pd.DataFrame(self._mean_posterior().T, self._index.view(), columns, copy=False)

    def _mean_posterior(self) -> Floats:
        return np.divide(sum(run.posterior for run in self._runs), len(self._runs))

    @property
    def predicted(self) -> pd.Series[Any]:
        """The most probable class in `posterior`."""
        first, *more = self._runs
        codes = self._mean_posterior().argmax(axis=0) if more else first.predicted.copy()
        classes = first.actual.levels
        values = pd.Categorical.from_codes(codes, classes.index(), classes.ordered)
        return pd.Series(values, self._index.view(), name=self._response)

    @property
    def folds(self) -> pd.Series[Any] | pd.DataFrame:
        """The fold of each row, or a column of them for each repeat; `cross_validate` takes it."""
        columns = [labels.take(codes) for codes, labels in self._partitions]
        if len(columns) == 1:
            return pd.Series(columns[0], self._index.view(), name="fold")
        frame = pd.DataFrame(dict(enumerate(columns)), self._index.view())
        return frame.rename_axis(columns="repeat")

    @property
    def confusion(self) -> ConfusionMatrix:
        """The confusion matrix of all folds together."""
        counts = np.mean([run.counts() for run in self._runs], axis=0)
        is_whole = self._runs[0].weights is None and not (counts % 1).any()
        classes = self._runs[0].actual.levels
        return ConfusionMatrix(counts.astype(np.int64) if is_whole else counts, classes)

    @property
    def scores(self) -> pd.DataFrame:
        """Accuracy, kappa, log loss, Brier score and AUC, a row for each repeat and fold.

        As in scikit-learn, log loss takes no probability below 2.2e-16, and the Brier score sums
        over the classes but is halved if there are two. AUC is the mean, over the fold's classes,
        of each one's against the rest. A fold of one row has no kappa, nor one of one class an AUC.
        """
        return self._by_fold(STANDARD)

    @property
    def overall(self) -> pd.Series[float]:
        """The same scores, of all rows together."""
        return self._overall.copy()

    @cached_property
    def _overall(self) -> pd.Series[float]:
        return self._pooled(STANDARD)

    def score(self, metric: MetricLike) -> pd.Series[float]:
        """Each fold's value of any metric that `tune` takes.

        Examples
        --------
        >>> import bayesnb as nb
        >>> result = nb.cross_validate("Species ~ .", nb.datasets.iris(), folds=3, seed=1)
        >>> result.score("f1").round(3).tolist()
        [0.98, 0.938, 0.941]
        """
        return self._by_fold([read_metric(metric)]).iloc[:, 0]

    def _pooled(self, metrics: Sequence[Metric]) -> pd.Series[float]:
        values = np.mean([score_folds(metrics, run)[0] for run in self._runs], axis=0)
        return pd.Series(values, [metric.name for metric in metrics], name="overall")

    def _by_fold(self, metrics: Sequence[Metric]) -> pd.DataFrame:
        names = [metric.name for metric in metrics]
        tables = [
            pd.DataFrame(score_folds(metrics, run, codes), labels.copy(), names)
            for run, (codes, labels) in zip(self._runs, self._partitions, strict=True)
        ]
        return pd.concat(dict(enumerate(tables)), names=["repeat"]) if tables[1:] else tables[0]

    def _std_error(self, values: pd.Series[float]) -> float:
        """That of the mean of the folds' `values`, by Nadeau and Bengio (2003).

        The folds' models share most of their rows, so their scores are not independent, and no
        number of repeats takes the error to zero.
        """
        masses = self._runs[0].masses()
        scored = [np.count_nonzero(np.bincount(codes, masses)) for codes, _ in self._partitions]
        test_over_train = 1 / max(float(np.mean(scored)) - 1, 1)
        return float(np.sqrt(values.var() * (1 / max(values.count(), 1) + test_over_train)))

    def _shown(self) -> tuple[str, pd.DataFrame]:
        n_folds, table = len(self._partitions[0].labels), self.overall.to_frame()
        sizes = f"{len(self._index):,} rows in {n_folds:,} folds"
        if len(self._runs) > 1:
            sizes += f", repeated {len(self._runs):,} times"
        if n_folds < len(self._index):
            scores = self.scores
            table = table.assign(fold_mean=scores.mean(), fold_sd=scores.std())
        return sizes, table

    def _repr_html_(self) -> str:
        (sizes, scores), counts = self._shown(), self.confusion.table
        tables = html.table(scores, sizes), html.table(counts, "Held-out predictions", list(counts))
        return html.card("Cross-validation", html.code(self.call), html.side_by_side(tables))

    def __repr__(self) -> str:
        sizes, scores = self._shown()
        table = scores.to_string(float_format="{:.4f}".format)
        return f"Cross-validation of {shortened(self.call)}\n{sizes}\n\n{table}"
