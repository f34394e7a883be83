"""The result of `check_assumptions`."""

from __future__ import annotations

from typing import NamedTuple

import pandas as pd

from bayesnb.core.immutable import Immutable
from bayesnb.display import html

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
    """

    _dependence: pd.DataFrame
    _normality: pd.DataFrame
    _scope: str

    def __init__(self, dependence: pd.DataFrame, normality: pd.DataFrame, scope: str) -> None:
        super().__init__(_dependence=dependence, _normality=normality, _scope=scope)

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

        The columns are predictor, class, family, n, skewness, effect, statistic (Anderson and
        Darling's), p_value, p_adjusted, flagged and remedy. ``effect`` is the largest gap between
        the data's distribution function and the normal one. Log-normal values are tested as logs.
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
        return html.card(f"Checks of assumptions, on {self._scope}", *parts)

    def __repr__(self) -> str:
        lines = [f"Checks of assumptions, on {self._scope}"]
        for heading, found, attribute in self._sections():
            lines += ["", heading]
            if len(found):
                lines.append(found[:_SHOWN].to_string(index=False, float_format="{:.3f}".format))
            if len(found) > _SHOWN:
                lines.append(f"... and {len(found) - _SHOWN:,} more, in .{attribute}")
        return "\n".join(lines)


def _section(subject: str, units: str, attribute: str, table: pd.DataFrame) -> _Section:
    if table.empty:
        return _Section(f"{subject}: nothing to test", table, attribute)
    found, tested = table[table["flagged"]], int(table["p_value"].notna().sum())
    heading = f"{subject}: {len(found):,} of {tested:,} {units} tested"
    if tested < len(table):
        heading += f" ({len(table) - tested:,} more had too few rows or no spread)"
    shown = found[[*table.columns[:2], "effect", "p_adjusted", "remedy"]]
    p_values = [_p_value_text(p_value) for p_value in shown["p_adjusted"]]
    return _Section(heading, shown.assign(p_adjusted=p_values), attribute)


def _p_value_text(p_value: float) -> str:
    return "<1e-16" if p_value < 1e-16 else f"{p_value:.2g}"
