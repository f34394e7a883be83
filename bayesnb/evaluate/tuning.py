"""Choosing options by cross-validation."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.classifiers.listed import result_class
from bayesnb.core.errors import Notes, show, show_all
from bayesnb.core.immutable import Immutable
from bayesnb.core.progress import tracked
from bayesnb.data.sources import naming
from bayesnb.display import html
from bayesnb.evaluate.cross_validation import validate
from bayesnb.fitting.options import read_options
from bayesnb.fitting.train import fit_spec, prepare
from bayesnb.plots import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HIGHER_IS_BETTER = {"accuracy": True, "kappa": True, "log_loss": False, "brier": False}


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
    _scores: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """A row for each setting, best first: its options, its scores over all rows, and the
        standard error of `metric` across folds."""
        names = dict.fromkeys(name for setting in self._settings for name in setting)
        settings = deepcopy(self._settings)
        columns = {x: pd.Series([one.get(x) for one in settings], dtype=object) for x in names}
        table = pd.concat([pd.DataFrame(columns).infer_objects(), self._scores], axis=1)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank")).copy()

    @property
    def best_options(self) -> dict[str, Any]:
        """The setting in the first row of `table`."""
        return deepcopy(self._settings[0])

    def plot(self, *, ax: Any = None) -> Figure:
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

    def _repr_html_(self) -> str:
        title = f"Settings ranked by cross-validated {self.metric}"
        return html.card(title, html.table(self.table, rows=20, columns=20))

    def __repr__(self) -> str:
        table = self.table.to_string(max_rows=20, float_format="{:.4g}".format)
        return f"Settings ranked by cross-validated {self.metric}\n\n{table}"


def tune(
    formula: Any,
    data: Any,
    grid: Any,
    folds: Any = 10,
    seed: Any = None,
    *,
    metric: str = "accuracy",
    progress: bool = True,
    **fit_options: Any,
) -> Tuning:
    """Cross-validate each setting on the same folds, and refit the best.

    Parameters
    ----------
    formula, data, folds, seed, progress
        As for `cross_validate`.
    grid : mapping or list of mappings
        A list of values for each option, to try every combination; or the settings one by one.
        ``method`` is an option too.
    metric : {"accuracy", "kappa", "log_loss", "brier"}
        What to rank by. Ties go to the lower log loss, then to the earlier setting.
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
    if metric not in _HIGHER_IS_BETTER:
        raise ValueError(f"metric is one of {show_all(_HIGHER_IS_BETTER)}; not {show(metric)}.")
    settings, notes = _settings(grid, fit_options), Notes()
    calls = [_call(fit_options | setting) for setting in settings]
    fixed_seed = (
        seed if isinstance(seed, int | np.integer) else np.random.default_rng(seed).integers(2**63)
    )
    rows = []
    for setting, (method, options) in zip(
        settings, tracked(calls, "settings", progress), strict=True
    ):
        with naming(f"the setting {show(setting)}"):
            result = validate(formula, data, folds, fixed_seed, method, False, options, notes)
        rows.append({**result.overall.to_dict(), f"{metric}_se": result.scores[metric].sem()})
    scores = pd.DataFrame(rows)
    first = scores[metric].round(12) * (-1 if _HIGHER_IS_BETTER[metric] else 1)
    order = np.lexsort([scores["log_loss"].round(12), first])
    method, options = calls[order[0]]
    kind = result_class(method)
    best = kind(fit_spec(*prepare(kind.method, formula, data, options, notes), notes))
    notes.emit()
    return Tuning(
        metric=metric,
        best=best,
        _settings=deepcopy([settings[i] for i in order]),
        _scores=scores.iloc[order].reset_index(drop=True),
    )


def _settings(grid: Any, shared: Mapping[str, Any]) -> list[dict[str, Any]]:
    if isinstance(grid, Mapping):
        for name, values in grid.items():
            if isinstance(values, str | Mapping) or not hasattr(values, "__len__"):
                raise TypeError(f"grid needs a list of values for {name!r}, not {show(values)}.")
        grid = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    settings: list[Any] = list(grid.to_dict("records") if isinstance(grid, pd.DataFrame) else grid)
    if not settings or not all(isinstance(setting, Mapping) for setting in settings):
        raise ValueError("grid needs a setting or more, as in {'laplace': [0, 1]}.")
    for name in {name for setting in settings for name in setting}:
        if name in ("subset", "weights") or name in shared:
            raise ValueError(f"{name} must be the same for every setting, so not in the grid.")
    return [dict(setting) for setting in settings]


def _call(setting: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The method and its options, checked before any fold is fitted."""
    method = setting.pop("method", "naive_bayes")
    read_options(result_class(method).method, setting)
    return method, setting
