"""The result of `check_assumptions`."""

from __future__ import annotations

from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from bayesnb.core.immutable import Immutable
from bayesnb.display import html
from bayesnb.evaluate.assumptions.remedies import Remedies
from bayesnb.evaluate.assumptions.suggestion import suggest

_SHOWN = 10


class _Section(NamedTuple):
    heading: str
    findings: pd.DataFrame
    attribute: str


class Assumptions(Immutable):
    """What `check_assumptions` returns.

    In both tables, findings come first and then the largest effects. ``p_adjusted`` is Holm's,
    within the table. What has too few rows or no spread to test has a ``p_value`` of NaN.

    Examples
    --------
    >>> import bayesnb as nb
    >>> titanic = nb.datasets.titanic()
    >>> nb.check_assumptions(nb.naive_bayes("Survived ~ Class + Sex", titanic), titanic)
    Checks of assumptions, on 2,201 rows
    <BLANKLINE>
    Dependent within classes: 1 of 1 pairs tested
    first second effect p_adjusted    remedy
    Class    Sex  0.402     <1e-16 Class:Sex
    <BLANKLINE>
    Not normal within a class: nothing to test
    <BLANKLINE>
    The remedies that survive cross-validation are in .suggestion
    """

    _dependence: pd.DataFrame
    _normality: pd.DataFrame
    _scope: str
    _remedies: Remedies
    _unchanged: dict[str, Any]

    def __init__(
        self,
        dependence: pd.DataFrame,
        normality: pd.DataFrame,
        scope: str,
        remedies: Remedies,
        unchanged: dict[str, Any],
    ) -> None:
        super().__init__(_dependence=dependence, _normality=normality, _scope=scope)
        super().__init__(_remedies=remedies, _unchanged=deepcopy(unchanged))

    @property
    def suggestion(self) -> dict[str, Any]:
        """Arguments for the function that made the fit: ``naive_bayes(data=data, **suggestion)``.

        For a model of ``x, y`` they have no formula: ``naive_bayes(x, y, **suggestion)``.

        The remedies are tried a kind at a time: families for lumpy numbers, families or bins for
        smooth ones, logs, ``joint()``, joint factors, ``laplace=1`` and, only after some other
        remedy, ``calibrate=True``. Each stays if it cuts the log loss by 1% in five-fold
        cross-validation, so the suggestion may be the fit itself. That takes some dozens of fits
        at first use, to a sample of about 10,000 rows that this result holds.
        """
        return deepcopy(self._suggested | self._unchanged)

    @cached_property
    def _suggested(self) -> dict[str, Any]:
        return suggest(self._remedies)

    @property
    def dependence(self) -> pd.DataFrame:
        """A row for each pair of predictors that the model takes to be independent.

        The columns are first, second, measure, n, effect, statistic (chi-squared), df, p_value,
        p_adjusted, flagged and remedy. ``effect`` runs from 0 to 1: it is the root mean square,
        over classes, of `measure`, less what chance alone would give.
        """
        return self._dependence.copy()

    @property
    def normality(self) -> pd.DataFrame:
        """A row for each class of each predictor that the model takes to be normal or log-normal.

        The columns are predictor, class, family, shape, n, skewness, effect, statistic (Anderson
        and Darling's), p_value, p_adjusted, flagged and remedy. ``effect`` is the largest gap
        between the data's distribution function and the normal one; log-normal values are tested
        as logs. ``shape`` is "0/1", "count", "few values", "spike", "log-normal" or "smooth".
        """
        return self._normality.copy()

    def _sections(self) -> list[_Section]:
        return [
            _section("Dependent within classes", "pairs", "dependence", self._dependence),
            _section("Not normal within a class", "distributions", "normality", self._normality),
        ]

    def _repr_html_(self) -> str:
        parts = [
            html.table(found.set_axis(found.index + 1), heading, rows=_SHOWN)
            if len(found)
            else html.note(heading)
            for heading, found, _ in self._sections()
        ]
        return html.card(
            f"Checks of assumptions, on {self._scope}", *parts, *map(html.note, self._footer())
        )

    def __repr__(self) -> str:
        lines = [f"Checks of assumptions, on {self._scope}"]
        for heading, found, attribute in self._sections():
            lines += ["", heading]
            if len(found):
                lines.append(
                    found[:_SHOWN].to_string(
                        index=False, max_colwidth=60, float_format="{:.3f}".format
                    )
                )
            if len(found) > _SHOWN:
                lines.append(f"... and {len(found) - _SHOWN:,} more, in .{attribute}")
        return "\n\n".join(["\n".join(lines), *self._footer()])

    def _footer(self) -> list[str]:
        is_found = self._dependence["flagged"].any() or self._normality["flagged"].any()
        return ["The remedies that survive cross-validation are in .suggestion"] * bool(is_found)


def _section(subject: str, units: str, attribute: str, table: pd.DataFrame) -> _Section:
    if table.empty:
        return _Section(f"{subject}: nothing to test", table, attribute)
    found, tested = table[table["flagged"]], int(table["p_value"].notna().sum())
    heading = f"{subject}: {len(found):,} of {tested:,} {units} tested"
    if tested < len(table):
        heading += f" ({len(table) - tested:,} more had too few rows or no spread)"
    shown = found.filter([*table.columns[:2], "shape", "effect", "p_adjusted", "remedy"])
    p_values = [_p_value_text(p_value) for p_value in shown["p_adjusted"]]
    return _Section(heading, shown.assign(p_adjusted=p_values), attribute)


def _p_value_text(p_value: float) -> str:
    return "<1e-16" if p_value < 1e-16 else f"{p_value:.2g}"
