"""What every fitted classifier can do."""

from __future__ import annotations

import os
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import pandas as pd

from bayesnb.arrays import Floats
from bayesnb.errors import DataError, Notes, show, show_all
from bayesnb.families.base import number_option
from bayesnb.immutable import Immutable
from bayesnb.training import posterior
from bayesnb.training.cluster import is_dask_frame, map_partitions
from bayesnb.training.driver import extend
from bayesnb.training.model import Model

if TYPE_CHECKING:
    from typing_extensions import Self

_TYPES = ("class", "raw", "prob", "log")


class Fit(Immutable):
    """A fitted classifier, as `naive_bayes`, `lda` and `qda` return it.

    It is immutable, can be pickled, and holds summaries of the training data but not its frame.

    Examples
    --------
    >>> import bayesnb as nb
    >>> fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
    >>> fit.levels, fit.counts.tolist(), fit.apriori.round(3).tolist()
    (['No', 'Yes'], [1490, 711], [0.677, 0.323])
    """

    title: ClassVar[str]
    _model: Model

    def __init__(self, model: Model) -> None:
        super().__init__(_model=model)

    @property
    def apriori(self) -> pd.Series[float]:
        """The prior probability of each class."""
        return self._by_class(self._model.priors, "apriori")

    @property
    def counts(self) -> pd.Series[Any]:
        """The number of training rows in each class, or their total weight."""
        counts = self._by_class(self._model.digest.counts, "count")
        return (
            counts.astype("int64") if (counts % 1 == 0).all() and counts.max() < 2**53 else counts
        )

    def _by_class(self, values: Floats, name: str) -> pd.Series[float]:
        index = self._model.classes.index(self._model.recipe.design.response_name)
        return pd.Series(values, index, name=name, copy=True)

    @property
    def levels(self) -> list[Hashable]:
        """The class labels, in order."""
        return list(self._model.classes.labels)

    @property
    def call(self) -> str:
        """The call that made the fit, as text."""
        return self._model.recipe.call

    @property
    def nobs(self) -> int:
        """How many rows were used."""
        return int(self._model.digest.rows.sum())

    @overload
    def predict(
        self, newdata: Any, type: Literal["class"] = "class", threshold: float | None = None
    ) -> pd.Series[Any]: ...

    @overload
    def predict(
        self, newdata: Any, type: Literal["raw", "prob", "log"], threshold: float | None = None
    ) -> pd.DataFrame: ...

    def predict(self, newdata: Any, type: str = "class", threshold: float | None = None) -> Any:
        """Classify each row of `newdata`. Missing cells and unseen levels are skipped.

        Parameters
        ----------
        newdata : frame, dict, Series or matrix
            Columns are matched by name. A dict of scalars or a Series is one row. A Dask
            DataFrame gives a lazy result.
        type : {"class", "raw", "prob", "log"}
            The most probable class, the posteriors ("raw" or "prob"), or their logs.
        threshold : float, optional
            The probability of a level that a class never had. By default it is
            ``min(0.001, 0.5 / n)``; R always uses 0.001.

        Returns
        -------
        Series or DataFrame
            A categorical Series, or a column for each class; either has the index of `newdata`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> fit = nb.naive_bayes("Survived ~ .", nb.datasets.titanic())
        >>> fit.predict({"Class": "1st", "Sex": "Female", "Age": "Adult"}, type="raw").round(3)
              No    Yes
        0  0.101  0.899
        """
        if type not in _TYPES:
            raise ValueError(f"type is one of {show_all(_TYPES)}; not {show(type)}.")
        if threshold is not None and number_option("threshold", threshold, positive=True) > 1:
            raise ValueError(f"threshold is a probability, not {threshold}.")
        predict = partial(_predict, self._model.with_threshold(threshold), type)
        return map_partitions(newdata, predict) if is_dask_frame(newdata) else predict(newdata)

    def augment(self, newdata: Any) -> pd.DataFrame:
        """A copy of `newdata` with columns ``predicted`` and ``posterior_<class>`` added.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()[["Petal.Width", "Species"]]
        >>> nb.naive_bayes("Species ~ .", iris).augment(iris).loc[77].drop("Species").to_dict()
        {'Petal.Width': 1.7, 'predicted': 'virginica', 'posterior_setosa': 0.0..., ...}
        """
        model, notes = self._model, Notes()
        table = model.read(newdata)
        values = posterior.posteriors(model, table, notes)
        added = posterior.as_frame(model, values, table.index).add_prefix("posterior_")
        classes = posterior.best_classes(model, table, notes)
        added.insert(0, "predicted", posterior.as_classes(model, classes, table.index).array)
        if taken := [name for name in added.columns if name in table.names]:
            raise DataError(f"newdata already has {show_all(taken)}. Rename or drop that first.")
        notes.emit()
        return pd.concat([table.to_frame(), added], axis=1)

    def update(
        self, data: Any, y: Any = None, *, weights: Any = None, progress: bool = True
    ) -> Self:
        """A new fit to the earlier rows and these.

        What `scale`, `cut` and quantile bins learned stays as it was. A weights column and a
        subset expression apply to the new rows too.

        Parameters
        ----------
        data : frame, chunks, Dask DataFrame or matrix
            More rows.
        y : array-like, optional
            Their labels, for a model fitted as ``x, y``.
        weights : array-like, optional
            Their frequencies.
        progress : bool
            Show a progress bar if reading chunks takes long.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()
        >>> nb.naive_bayes("Species ~ .", iris[:75]).update(iris[75:]).counts.tolist()
        [50, 50, 50]
        """
        return self.__class__(extend(self._model, data, y, weights, progress))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a JSON file that `bayesnb.load` opens; the write is atomic.

        Examples
        --------
        >>> import os, tempfile
        >>> import bayesnb as nb
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = os.path.join(folder, "iris.json")
        ...     nb.lda("Species ~ .", nb.datasets.iris()).save(path)
        ...     nb.load(path).nobs
        150
        """
        from bayesnb.storage.files import write_model

        write_model(self._model, path)


def _predict(model: Model, type: str, newdata: Any) -> Any:
    table, notes = model.read(newdata), Notes()
    result: Any
    if type == "class":
        result = posterior.as_classes(
            model, posterior.best_classes(model, table, notes), table.index
        )
    else:
        values = posterior.posteriors(model, table, notes, log=type == "log")
        result = posterior.as_frame(model, values, table.index)
    notes.emit()
    return result
