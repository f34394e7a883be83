"""bayesnb's classifiers as a scikit-learn estimator. It needs the ``sklearn`` extra."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.listed import CLASSIFIERS, MethodLike, result_class
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show, show_all
from bayesnb.core.types import Bandwidth, Column, Frame, KernelName, NaAction, PriorLike
from bayesnb.data.containers import as_table
from bayesnb.families.listed import FamilyLike

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import (
        Tags,
        assert_all_finite,
        check_array,
        check_consistent_length,
        column_or_1d,
    )
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "bayesnb.sklearn needs scikit-learn 1.6 or later: install bayesnb's 'sklearn' extra."
    ) from error

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["BayesClassifier"]


class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any of bayesnb's classifiers, for pipelines, searches and ensembles.

    Frames may hold factors, text and missing cells, and need no encoding or imputation.

    Parameters
    ----------
    formula : str, optional
        One-sided, such as ``"~ . - id + log(income)"``; by default every column is a predictor.
        The columns of an array are called x0, x1, ... here.
    method : str or function
        The name of one of bayesnb's classifiers, or a function that is called like one.
    prior, kernel, laplace, bw, adjust, family, calibrate, pairs, root, gamma, lambda_, na_action
        The options of `method`; None leaves one at that method's default. A `prior` given as a
        sequence is in the order of `classes_`.

    Attributes
    ----------
    result_ : Fit
        The model, with its tables, plots and `explain`.
    classes_ : ndarray
        The labels as NumPy sorts them, which is the order of the columns of `predict_proba`.
    n_features_in_, feature_names_in_
        As throughout scikit-learn.

    Examples
    --------
    >>> import bayesnb as nb
    >>> from bayesnb.sklearn import BayesClassifier
    >>> penguins = nb.datasets.penguins()
    >>> x, y = penguins.drop(columns="species"), penguins["species"]
    >>> model = BayesClassifier("~ island + bill_len + log(body_mass)", laplace=1).fit(x, y)
    >>> round(model.score(x, y), 2), list(model.result_.tables)
    (0.97, ['island', 'bill_len', 'log(body_mass)'])
    """

    result_: Fit
    classes_: NDArray[Any]

    def __init__(
        self,
        formula: str | None = None,
        method: MethodLike = "naive_bayes",
        *,
        prior: PriorLike = None,
        kernel: bool | KernelName | None = None,
        laplace: float | None = None,
        bw: Bandwidth | None = None,
        adjust: float | None = None,
        family: FamilyLike = None,
        calibrate: bool | None = None,
        pairs: bool | None = None,
        root: Hashable = None,
        gamma: float | None = None,
        lambda_: float | None = None,
        na_action: NaAction | None = None,
    ) -> None:
        self.formula = formula
        self.method = method
        self.prior = prior
        self.kernel = kernel
        self.laplace = laplace
        self.bw = bw
        self.adjust = adjust
        self.family = family
        self.calibrate = calibrate
        self.pairs = pairs
        self.root = root
        self.gamma = gamma
        self.lambda_ = lambda_
        self.na_action = na_action

    def fit(self, X: Frame, y: Column, sample_weight: Column | None = None) -> Self:
        """Fit afresh. Weights are frequencies; if they sum to 1 they are rescaled to average 1."""
        self.__dict__.pop("result_", None)
        return self._learn(X, y, None, sample_weight)

    def partial_fit(
        self,
        X: Frame,
        y: Column,
        classes: Column | None = None,
        sample_weight: Column | None = None,
    ) -> Self:
        """Add rows, as `Fit.update` does. The first call needs `classes`: all that will occur."""
        if not self.__sklearn_is_fitted__():
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
        elif classes is not None and not np.array_equal(
            np.unique(np.asarray(classes)), self.classes_
        ):
            raise ValueError(f"classes must stay as they were: {show_all(self.classes_)}.")
        return self._learn(X, y, classes, sample_weight)

    def predict(self, X: Frame) -> NDArray[Any]:
        """The most probable class of each row."""
        x = self._new_rows(X)
        return np.asarray(self.classes_[self.result_.predict(x).cat.codes.to_numpy()])

    def predict_proba(self, X: Frame) -> Floats:
        """Posteriors, with a column for each of `classes_`."""
        x = self._new_rows(X)
        return np.array(self.result_.predict(x, "raw"))

    def predict_log_proba(self, X: Frame) -> Floats:
        """Their logs."""
        x = self._new_rows(X)
        return np.array(self.result_.predict(x, "log"))

    def _learn(self, X: Frame, y: Any, classes: Any, sample_weight: Any) -> Self:
        is_first = not self.__sklearn_is_fitted__()
        x, labels = self._read(X, y, is_first), column_or_1d(y, warn=True)
        check_consistent_length(x, labels)
        codes, distinct = pd.factorize(labels)
        if (codes < 0).any():
            raise DataError("Input y contains NaN, or other missing values. Drop those rows.")
        assert_all_finite(distinct, input_name="y")
        # It sorts all that it is given. Only its warning of mostly distinct labels needs the rows.
        is_varied = 2 * len(distinct) > len(labels)
        check_classification_targets(labels if is_varied else distinct.repeat(2))
        if is_first:
            self.classes_ = np.unique(distinct if classes is None else classes)
        known = pd.Index(self.classes_)
        if ((places := known.get_indexer(distinct)) < 0).any():
            raise DataError(f"y has {show_all(distinct[places < 0])}, not among classes.")
        # Declared levels keep NumPy's order of the classes, where R's would differ.
        response = pd.Categorical.from_codes(places.take(codes), known)
        call: tuple[Any, ...] = (x, response)
        if self.formula is not None:
            name = next(name for n in range(x.shape[1] + 1) if (name := "y" + "_" * n) not in x)
            data = x.assign(**{name: response})
            call = (f"{name} {self._right_side()}", data) if is_first else (data,)
        options = {"weights": _frequencies(sample_weight)}
        if is_first:
            options |= self.get_params(deep=False) | {"formula": None, "method": None}
        learn = self._method() if is_first else self.result_.update
        self.result_ = learn(*call, **{k: v for k, v in options.items() if v is not None})
        return self

    def _method(self) -> Callable[..., Fit]:
        if callable(self.method):
            return self.method
        wanted = result_class(self.method)
        return next(function for function, result in CLASSIFIERS.items() if result is wanted)

    def _right_side(self) -> str:
        if not (isinstance(self.formula, str) and self.formula.lstrip().startswith("~")):
            raise ValueError(
                f"formula is one-sided, as in '~ a + b', as fit takes y; not {show(self.formula)}."
            )
        return self.formula

    def _new_rows(self, X: Frame) -> Any:
        check_is_fitted(self)
        return self._read(X, "no_validation", False)

    def _read(self, X: Any, y: object, is_first: bool) -> Any:
        """`X` with the columns named as they were at first: scikit-learn pairs them by place."""
        is_frame = hasattr(X, "columns")
        if not is_frame:
            X = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            X = check_array(X, "csr", dtype=None, ensure_all_finite=False, estimator=self)
            if X.dtype == object and not all(map(pd.api.types.is_scalar, X.flat)):
                raise TypeError("Each cell of the X argument must be a string or a number.")
        validate_data(self, X, y, reset=is_first, skip_check_array=True)
        if is_first:
            places = range(X.shape[1])
            unnamed = places if self.formula is None else [f"x{j}" for j in places]
            self._columns: list[Hashable] = list(getattr(self, "feature_names_in_", unnamed))
        if not is_frame and self.formula is None:
            return X
        return as_table(X).to_frame().set_axis(self._columns, axis=1)

    def __sklearn_is_fitted__(self) -> bool:
        # Left to guess, scikit-learn would take lambda_ for a fitted attribute.
        return hasattr(self, "result_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.na_action != "fail"
        tags.input_tags.sparse = True
        return tags


def _frequencies(sample_weight: Column | None) -> Any:
    if sample_weight is None:
        return None
    weights = check_array(sample_weight, dtype=np.float64, ensure_2d=False)
    if not weights.any():
        raise DataError("Every weight is zero, so there is nothing to fit.")
    # Boosting hands over shares, which as frequencies would be one row in all.
    return weights * len(weights) if np.isclose(weights.sum(), 1) else weights
