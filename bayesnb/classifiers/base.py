"""What every fitted classifier can do."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, overload

import pandas as pd

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show, show_all, warn
from bayesnb.core.immutable import Immutable
from bayesnb.core.types import Column, DaskFrame, Data, FilePath, Frame, Labels, PriorLike, Where
from bayesnb.data.cluster import by_partition, is_dask_frame, map_partitions
from bayesnb.display import html
from bayesnb.display.tidy import parameter_table
from bayesnb.families.base import number_option
from bayesnb.fitting.train import extend
from bayesnb.model import posterior
from bayesnb.model.explanation import by_term, in_detail
from bayesnb.model.model import Model
from bayesnb.model.priors import read_prior
from bayesnb.model.spec import Method
from bayesnb.plots import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from statsmodels.iolib.summary import Summary
    from typing_extensions import Self

_TYPES = ("class", "raw", "prob", "log")
_LARGEST_USUAL_THRESHOLD = 0.01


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

    method: ClassVar[Method]
    # What a model file calls this class.
    tag: ClassVar[str]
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
        counts = self._by_class(self._model.summary.counts, "count")
        return (
            counts.astype("int64") if (counts % 1 == 0).all() and counts.max() < 2**53 else counts
        )

    def _by_class(self, values: Floats, name: str) -> pd.Series[float]:
        index = self._model.classes.index(self._model.spec.formula.response_name)
        return pd.Series(values, index, name=name, copy=True)

    @property
    def levels(self) -> list[Hashable]:
        """The class labels, in order."""
        return list(self._model.classes.labels)

    @property
    def call(self) -> str:
        """The call that made the fit, as text."""
        return self._model.spec.call

    @property
    def nobs(self) -> int:
        """How many rows were used."""
        return int(self._model.summary.rows.sum())

    @property
    def term_weights(self) -> pd.Series[float]:
        """What each term's evidence is multiplied by: 1, unless the fit weighed its terms."""
        terms = self._model.terms
        index = pd.Index(list(terms), name="term", tupleize_cols=False)
        return pd.Series([term.weight for term in terms.values()], index, float, "weight")

    @overload
    def predict(
        self,
        newdata: Frame,
        type: Literal["class"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
    ) -> pd.Series[Any]: ...

    @overload
    def predict(
        self,
        newdata: Frame,
        type: Literal["raw", "prob", "log"],
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
    ) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        newdata: DaskFrame,
        type: Literal["class", "raw", "prob", "log"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
    ) -> Any: ...

    def predict(
        self,
        newdata: Frame | DaskFrame,
        type: Literal["class", "raw", "prob", "log"] = "class",
        threshold: float | None = None,
        *,
        prior: PriorLike = None,
    ) -> Any:
        """Classify each row of `newdata`. Missing cells and unseen levels are skipped.

        Parameters
        ----------
        newdata : frame, dict, Series or matrix
            Columns are matched by name. A dict of scalars, a Series indexed by predictors, or a
            flat list for a model fitted as ``x, y`` is one row; any other Series is one column. A
            Dask DataFrame gives a lazy result, as it does in `explain` and `augment`.
        type : {"class", "raw", "prob", "log"}
            The most probable class, the posteriors ("raw" or "prob"), or their logs.
        threshold : float, optional
            The probability of a level that a class never had. By default it is
            ``min(0.001, 0.5 / n)``; R always uses 0.001. It is not a cutoff: see `classify`.
        prior : mapping, sequence, "uniform" or "smoothed", optional
            Class priors to use in place of the fit's.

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
        0  0.099  0.901
        """
        if type not in _TYPES:
            raise ValueError(f"type is one of {show_all(_TYPES)}; not {show(type)}.")
        model = self._model.with_threshold(_checked_threshold(threshold))
        model = model if prior is None else model.with_prior(read_prior(prior))
        predict = partial(_predict, model, type)
        return map_partitions(newdata, predict) if is_dask_frame(newdata) else predict(newdata)

    @by_partition
    def explain(self, newdata: Frame | DaskFrame, *, detail: bool = False) -> pd.DataFrame:
        """The log prior and each term's log density, for each row of `newdata` and each class.

        A row's contributions add up to its log posteriors, but for a constant that all classes
        share. A missing cell contributes 0. Each is multiplied by its term's weight, and
        "(prior)" includes any class offset that was fitted with those weights.

        Parameters
        ----------
        newdata : frame, dict, Series or matrix
        detail : bool
            Give each word that is present, of a ``words()`` term or of columns of counts, a row
            of its own, named in a third level of the index. Under the Bernoulli family all other
            words share the row "(absent)". Where a fit caps the term's evidence, "(limit)" is
            what that takes back.

        Returns
        -------
        DataFrame
            Indexed by row and term, "(prior)" first, with a column for each class.

        Examples
        --------
        >>> import bayesnb as nb
        >>> fit = nb.naive_bayes("Survived ~ Sex + Age", nb.datasets.titanic())
        >>> fit.explain({"Sex": "Female", "Age": "Child"}).round(2)
                       No   Yes
        row term
        0   (prior) -0.39 -1.13
            Sex     -2.47 -0.73
            Age     -3.36 -2.52
        """
        model, notes = self._model, Notes()
        table = model.read(newdata)
        parts = (in_detail if detail else by_term)(model, table, notes)
        notes.emit()
        return posterior.as_frame(model, parts.values, parts.index_for(table.index))

    @by_partition
    def augment(self, newdata: Frame | DaskFrame) -> pd.DataFrame:
        """A copy of `newdata` with columns ``predicted`` and ``posterior_<class>`` added.

        Examples
        --------
        >>> import bayesnb as nb
        >>> iris = nb.datasets.iris()[["Petal.Width", "Species"]]
        >>> nb.naive_bayes("Species ~ .", iris).augment(iris).iloc[[77], [0, 2, 5]].round(2)
            Petal.Width  predicted  posterior_virginica
        77          1.7  virginica                 0.68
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

    def summary(self) -> Summary:
        """The call, the classes and the first terms' parameters, as a statsmodels Summary.

        It prints as text and has ``as_html()``, ``as_latex()`` and ``as_csv()``. Long tables are
        cut short; `tidy` has every parameter.

        Examples
        --------
        >>> import bayesnb as nb
        >>> summary = nb.naive_bayes("Survived ~ Sex", nb.datasets.titanic()).summary()
        >>> "0.9154" in summary.as_text(), "tabular" in summary.as_latex()
        (True, True)
        """
        from bayesnb.display.summary import fit_summary

        return fit_summary(self.title, self._model, self._sections())

    def _sections(self) -> dict[str, pd.DataFrame]:
        """Titled tables that describe the fit better than its terms' own would."""
        return {}

    def tidy(self, level: float = 0.95) -> pd.DataFrame:
        """Every parameter in one long table, the priors first.

        Parameters
        ----------
        level : float
            The intervals' confidence level.

        Returns
        -------
        DataFrame
            With columns term, family, class, parameter, level, estimate, std_error, lower and
            upper. The column ``level`` says what a probability is of. A kernel density is given by
            its ``n`` and ``bw``.

            Intervals are Wilson's for a probability, with smoothing counted as rows; Student's for
            a mean or covariance; chi-squared for an sd or variance; and exact for a Poisson rate.
            They take the family, and any bins, as given. What was not estimated from the class's
            own rows has none.

        Examples
        --------
        >>> import bayesnb as nb
        >>> tidy = nb.naive_bayes("Species ~ Petal.Width", nb.datasets.iris()).tidy()
        >>> tidy[tidy["class"] == "setosa"].set_index("parameter").loc[:, "estimate":].round(3)
                     estimate  std_error  lower  upper
        parameter
        probability     0.333      0.038  0.263  0.412
        mean            0.246      0.015  0.216  0.276
        sd              0.105      0.011  0.088  0.131
        """
        return parameter_table(self._model, level)

    def plot(
        self,
        terms: Labels = None,
        *,
        data: Frame | None = None,
        labels: Column | None = None,
        prior: bool = False,
        ax: Where = None,
    ) -> Figure:
        """Draw each term's distribution in each class, and return the matplotlib Figure.

        Numbers get densities and factors get bars. `joint`, `lda` and `qda` get an ellipse for
        each class and pair of columns. A term that is no single distribution, as in `tan` and
        `auto_bayes`, gets what it adds to the log odds.

        Parameters
        ----------
        terms : label or list, optional
            Which terms, or which columns of ``means``. By default the 12 strongest: those that
            on average move the posterior furthest from the prior.
        data : frame, contingency table or matrix, optional
            Rows with their classes. Their distribution is drawn under the fitted one.
        labels : array-like, optional
            Each row's class, for a model fitted as ``x, y``.
        prior : bool
            Multiply densities and bars by the priors, so that the highest is the best class.
        ax : matplotlib.axes.Axes or a sequence of them, optional
            Where to draw: one for each panel.

        Examples
        --------
        >>> import bayesnb as nb
        >>> figure = nb.naive_bayes("Species ~ .", nb.datasets.iris()).plot("Petal.Width")
        >>> figure.axes[0].get_xlabel(), len(figure.axes[0].lines)
        ('Petal.Width', 3)
        """
        require_matplotlib()
        from bayesnb.plots.terms.figure import plot_terms

        return plot_terms(self._model, terms, prior, data, labels, ax)

    def plot_priors(self, *, ax: Where = None) -> Figure:
        """Draw the priors beside the class counts, on a new Figure or the two axes in `ax`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> figure = nb.naive_bayes("Survived ~ .", nb.datasets.titanic()).plot_priors()
        >>> [ax.get_xlabel() for ax in figure.axes]
        ['Prior probability', 'Training count']
        """
        require_matplotlib()
        from bayesnb.plots.priors import plot_priors

        return plot_priors(self._by_class(self._model.priors, "prior"), self.counts, ax)

    def _html(self, *parameters: str) -> str:
        classes = self._by_class(self._model.priors, "prior").to_frame().assign(count=self.counts)
        priors = html.table(classes, "A-priori probabilities", self.levels)
        return html.card(self.title, html.code(self.call), html.side_by_side([priors]), *parameters)

    def update(
        self,
        data: Data,
        y: Column | None = None,
        *,
        weights: Column | None = None,
        progress: bool = True,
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

    def save(self, path: FilePath) -> None:
        """Write the model to a JSON file that `bayesnb.load` opens; the write is atomic.

        Your own functions and families are saved by name, and `bayesnb.load` takes them from you.
        The file holds labels, words and the values behind kernel densities.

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

        write_model(self._model, self.tag, path)


def _checked_threshold(threshold: float | None) -> float | None:
    if threshold is not None and number_option("threshold", threshold, positive=True) > 1:
        raise ValueError(f"threshold is a probability, not {threshold}.")
    if threshold is not None and threshold > _LARGEST_USUAL_THRESHOLD:
        warn(
            f"threshold={threshold:g} is the probability given to a level that a class never had, "
            "not a cutoff. For a cutoff, call classify(fit.predict(newdata, 'raw'), positive, "
            f"{threshold:g})."
        )
    return threshold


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
