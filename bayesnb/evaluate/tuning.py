"""Choosing options by cross-validation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.listed import result_class
from bayesnb.core.errors import Notes, show
from bayesnb.core.immutable import Immutable
from bayesnb.core.progress import tracked
from bayesnb.core.types import FormulaOrX, Frame, Where
from bayesnb.data.containers import read_if_stream
from bayesnb.data.sources import naming
from bayesnb.display import html
from bayesnb.evaluate.cross_validation import validate
from bayesnb.evaluate.metrics import STANDARD, MetricLike, is_loss, read_metric
from bayesnb.evaluate.resampling import FoldsLike, Resampling, Seed
from bayesnb.fitting.options import ROW_OPTIONS
from bayesnb.fitting.train import fit_spec, prepare
from bayesnb.plots import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Grid: TypeAlias = "Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]] | pd.DataFrame"

_NOT_TAKEN = "n/a"


class Tuning(Immutable):
    """What `tune` returns: the ranked `table`, and the `best` model refitted to all the data.

    Examples
    --------
    >>> import bayesnb as nb
    >>> grid = {"method": ["naive_bayes", "lda", "qda"]}
    >>> nb.tune("Species ~ .", nb.datasets.iris(), grid, folds="loo").best_options
    {'method': 'lda'}
    """

    metric: str
    best: Fit
    _settings: list[dict[str, Any]]
    _options: pd.DataFrame
    _scores: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """A row for each setting, best first: its options, then its scores over all rows.

        With caret's folds (a frame of them, or R's generator as the seed) the scores are means over
        the folds instead, as in caret's ``train``.

        An option that a setting leaves out shows its default, or "n/a" if the method has no such
        option. ``<metric>_se`` is the standard error of the folds' mean, which takes no credit for
        repeats; `compare` tests two settings. Any that failed come last, with their ``error``.
        """
        table = pd.concat([self._options, self._scores], axis=1)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank")).copy()

    @property
    def best_options(self) -> dict[str, Any]:
        """The setting in the first row of `table`, as the grid gave it."""
        return deepcopy(self._settings[0])

    def plot(self, *, ax: Where = None) -> Figure:
        """Draw each setting's `metric` and its standard error, on a new Figure or on `ax`.

        Examples
        --------
        >>> import bayesnb as nb
        >>> tuning = nb.tune("Species ~ .", nb.datasets.iris(), {"method": ["qda", "lda"]}, "loo")
        >>> [label.get_text() for label in tuning.plot().axes[0].get_yticklabels()]
        ['method=lda', 'method=qda']
        """
        require_matplotlib()
        from bayesnb.plots.evaluation import plot_tuning

        return plot_tuning(self._scores, self._settings, self.metric, ax)

    def _shown(self) -> tuple[str, pd.DataFrame, list[str]]:
        """The title, the settings that ran with their options as text, and the failures."""
        table = self.table
        for name in self._options.select_dtypes(exclude="number"):
            table[name] = [str(getattr(x, "__name__", x)) for x in table[name]]
        errors = table.pop("error").tolist() if "error" in table else []
        failures = [f"Failed: {error}" for error in errors if error]
        title = f"Settings ranked by cross-validated {self.metric}"
        return title, table.iloc[: len(table) - len(failures)], failures

    def _repr_html_(self) -> str:
        title, table, failures = self._shown()
        return html.card(title, html.table(table, rows=20, columns=20), *map(html.note, failures))

    def __repr__(self) -> str:
        title, table, failures = self._shown()
        text = table.to_string(max_rows=20, max_colwidth=60, float_format="{:.4g}".format)
        return "\n\n".join([title, text, *failures])


def tune(
    formula: FormulaOrX,
    data: Frame,
    grid: Grid,
    folds: FoldsLike = 10,
    seed: Seed = None,
    *,
    repeats: int = 1,
    metric: MetricLike = "accuracy",
    progress: bool = True,
    **fit_options: object,
) -> Tuning:
    """Cross-validate each setting on the same folds, and refit the best.

    A setting that cannot be fitted is reported in a warning and in the table, and the rest go on.

    Parameters
    ----------
    formula, data, folds, seed, repeats, progress
        As for `cross_validate`.
    grid : mapping or list of mappings
        A list of values for each option, to try every combination; or the settings one by one.
        ``method`` and ``formula`` are options too; every formula needs the same response.
    metric : str or function
        What to rank by: "accuracy", "kappa", "log_loss", "brier", "auc", "balanced_accuracy" (the
        classes' mean recall) or "f1" (their mean F1). Or ``metric(actual, posteriors)``, such as
        scikit-learn's ``log_loss``. It is given a Series and a frame with the classes in NumPy's
        order, and ``sample_weight=`` if there are weights. Its column is called "score", and better
        is the way that it moves for right predictions. Ties go to the lower log loss, then to the
        earlier setting.
    **fit_options
        Options that every setting shares.

    Returns
    -------
    Tuning

    Examples
    --------
    >>> import bayesnb as nb
    >>> votes = nb.datasets.house_votes84()
    >>> result = nb.tune("Class ~ .", votes, {"laplace": [0, 1, 10]}, "loo", metric="log_loss")
    >>> result.table[["laplace", "log_loss"]].round(3)
          laplace  log_loss
    rank
    1          10     0.581
    2           1     0.620
    3           0     0.621
    """
    goal, settings = read_metric(metric), _settings(grid, fit_options)
    formula, data = read_if_stream(formula), read_if_stream(data)
    shared = {"formula": formula, "method": "naive_bayes", **fit_options}
    resampling, notes = Resampling(folds, repeats, seed), Notes()
    rows: list[dict[str, Any]] = []
    errors: list[Exception] = []
    for setting in tracked(settings, "settings", progress):
        try:
            with naming(f"the setting {show(setting)}"):
                kind, own_formula, options = _call(shared | setting)
                result = validate(
                    kind.method, own_formula, data, options, resampling, own := Notes()
                )
        except (TypeError, ValueError) as error:
            errors.append(error)
            cause = str(error) if show(setting) in str(error) else f"In {show(setting)}: {error}"
            notes.add("Some settings failed, and are ranked last. {}", cause)
            rows.append({"error": cause})
            continue
        notes.include(own)
        shown = STANDARD if goal in STANDARD else (*STANDARD, goal)
        scores = result._by_fold(shown).mean() if resampling.is_carets else result._pooled(shown)
        spread = result.score(metric).sem() * len(result._runs) ** 0.5
        rows.append(
            {
                **dict(zip(map(str, scores.index), scores, strict=True)),
                f"{goal.name}_se": spread,
                "error": "",
            }
        )
    if len(errors) == len(settings):
        raise errors[0]
    table = pd.DataFrame(rows)
    causes, merit = (
        table.pop("error"),
        table[goal.name].round(12) * (-1 if is_loss(goal, result._runs[0]) else 1),
    )
    order = np.lexsort([table["log_loss"].round(12), -merit, causes != ""])
    kind, own_formula, options = _call(shared | settings[order[0]])
    best = kind(fit_spec(*prepare(kind.method, own_formula, data, options, notes), notes))
    notes.emit()
    ranked = deepcopy([settings[i] for i in order])
    return Tuning(
        metric=goal.name,
        best=best,
        _settings=ranked,
        _options=_with_defaults(ranked, shared, [name for one in settings for name in one]),
        _scores=(table.assign(error=causes) if errors else table)
        .take(order)
        .reset_index(drop=True),
    )


def _settings(grid: Any, shared: Mapping[str, object]) -> list[dict[str, Any]]:
    if isinstance(grid, Mapping):
        for name, values in grid.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise TypeError(f"grid needs a list of values for {name!r}, not {show(values)}.")
        grid = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    settings: list[Any] = list(grid.to_dict("records") if isinstance(grid, pd.DataFrame) else grid)
    if not settings or not all(isinstance(setting, Mapping) for setting in settings):
        raise ValueError("grid needs a setting or more, as in {'laplace': [0, 1]}.")
    for name in {name for setting in settings for name in setting}:
        if name in ("subset", "weights") or name in shared:
            raise ValueError(f"{name} must be the same for every setting, so not in the grid.")
    return [dict(setting) for setting in settings]


def _call(arguments: dict[str, Any]) -> tuple[type[Fit], object, dict[str, Any]]:
    return result_class(arguments.pop("method")), arguments.pop("formula"), arguments


def _with_defaults(
    settings: list[dict[str, Any]], shared: dict[str, Any], names: list[str]
) -> pd.DataFrame:
    def completed(setting: dict[str, Any]) -> dict[str, Any]:
        try:
            defaults = result_class((shared | setting)["method"]).method.defaults
        except ValueError:
            defaults = {}
        return {**ROW_OPTIONS, **defaults, **shared, **setting}

    rows, columns = list(map(completed, settings)), {}
    for name in dict.fromkeys(names):
        column = pd.Series([row.get(name, _NOT_TAKEN) for row in rows], dtype=object)
        # Inferring a type would turn None into NaN.
        columns[name] = column if column.isna().any() else column.infer_objects()
    return pd.DataFrame(columns, pd.RangeIndex(len(rows)))
