"""gmodels' ``CrossTable``: counts with their shares, and tests of independence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.display import html
from bayesnb.r.lists import NamedList
from bayesnb.r.tables import prop_table, table

_TEST_TITLES = {
    "chisq": "Pearson's chi-squared test",
    "chisq.corr": "Pearson's chi-squared test, with Yates's correction",
    "fisher.ts": "Fisher's exact test, two-sided",
    "mcnemar": "McNemar's test",
    "mcnemar.corr": "McNemar's test, with the continuity correction",
}


def CrossTable(
    x: Any,
    y: Any = None,
    digits: int = 3,
    *,
    expected: bool = False,
    prop_r: bool = True,
    prop_c: bool = True,
    prop_t: bool = True,
    prop_chisq: bool = True,
    chisq: bool = False,
    fisher: bool = False,
    mcnemar: bool = False,
    dnn: Sequence[str] | None = None,
) -> Mapping[str, Any]:
    """Cross two factors, as in gmodels. The result shows the table; nothing is printed.

    Parameters
    ----------
    x, y : sequences of labels
        The rows and the columns, without levels that do not occur. `x` alone is counted, or is a
        frame of counts such as `table` gives.
    digits : int
        Decimals shown.
    expected, prop_r, prop_c, prop_t, prop_chisq : bool
        Show in each cell the count expected under independence; its share of the row, the column
        and the table; and its part of chi-squared.
    chisq, fisher, mcnemar : bool
        Add that test. `expected` brings `chisq` with it. Fisher's is for two rows and two columns.
    dnn : sequence of str, optional
        Names for the rows and the columns.

    Returns
    -------
    mapping
        The frames ``"t"``, ``"prop.row"``, ``"prop.col"`` and ``"prop.tbl"``. Each test is a Series
        with a ``p_value``: ``"chisq"``, ``"fisher.ts"``, ``"mcnemar"``, and for two rows and two
        columns ``"chisq.corr"`` and ``"mcnemar.corr"``.

    Examples
    --------
    >>> from bayesnb import datasets, r
    >>> votes = datasets.house_votes84()
    >>> r.CrossTable(votes["Class"], votes["V4"], prop_c=False, prop_t=False, prop_chisq=False)
    Total observations in table: 424
    <BLANKLINE>
    V4                              n      y Row Total
    Class
    democrat     N                245     14       259
                 N / Row Total  0.946  0.054     0.611
    republican   N                  2    163       165
                 N / Row Total  0.012  0.988     0.389
    Column Total N                247    177       424
    """
    counts = _counts(x, y, dnn)
    parts: dict[str, Any] = {"t": counts}
    for name, margin in [("prop.row", 1), ("prop.col", 2), ("prop.tbl", None)]:
        parts[name] = prop_table(counts, margin)
    observed = counts.to_numpy(np.float64)
    independent = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    crossed = min(observed.shape) > 1
    if not crossed and (expected or chisq or fisher or mcnemar):
        raise DataError("Tests and expected counts need two or more rows and two or more columns.")
    with np.errstate(invalid="ignore"):
        lines = {
            "N": (True, observed),
            "Expected N": (expected, independent),
            "Chi-square contribution": (
                prop_chisq and crossed,
                (observed - independent) ** 2 / independent,
            ),
            "N / Row Total": (prop_r and crossed, parts["prop.row"]),
            "N / Col Total": (prop_c and crossed, parts["prop.col"]),
            "N / Table Total": (prop_t, parts["prop.tbl"]),
        }
        parts |= _tests(observed, independent, chisq or expected, fisher, mcnemar)
    shown = {name: np.asarray(values) for name, (wanted, values) in lines.items() if wanted}
    return _CrossTable(parts, _sheet(counts, shown, digits))


class _CrossTable(NamedList):
    def __init__(self, parts: Mapping[str, Any], sheet: pd.DataFrame) -> None:
        super().__init__(parts, "t")
        self._sheet = sheet

    def _total(self) -> str:
        return f"Total observations in table: {self['t'].to_numpy().sum():,}"

    def _findings(self) -> list[str]:
        return [
            f"{title}: " + ", ".join(f"{key} = {value:.7g}" for key, value in self[name].items())
            for name, title in _TEST_TITLES.items()
            if name in self
        ]

    def __repr__(self) -> str:
        return "\n\n".join([self._total(), self._sheet.to_string(), *self._findings()])

    def _repr_html_(self) -> str:
        sheet = self._sheet.reset_index(level=1, allow_duplicates=True)
        sheet.index = sheet.index.where(~sheet.index.duplicated(), "")
        drawn = html.table(sheet, "", (), *sheet.shape)
        return html.card(self._total(), drawn, *map(html.note, self._findings()))


def _counts(x: Any, y: Any, dnn: Sequence[str] | None) -> pd.DataFrame:
    if y is None and np.ndim(x) == 2 and np.shape(x)[1] > 1:
        counts = pd.DataFrame(x, copy=True)
        if not all(dtype.kind in "fiu" for dtype in counts.dtypes) or not counts.ge(0).all(
            axis=None
        ):
            raise DataError("A table holds counts. To cross two columns, pass them as x and y.")
        if dnn is not None:
            counts.index.name, counts.columns.name = dnn
    else:
        counts = table(x, dnn=dnn).to_frame().T if y is None else table(x, y, dnn=dnn)
        counts = counts.loc[counts.any(axis=1), counts.any(axis=0)]
    if not counts.any(axis=None):
        raise DataError("The table has no observations.")
    return counts


def _sheet(counts: pd.DataFrame, lines: Mapping[str, Any], digits: int) -> pd.DataFrame:
    """The cells as text, with a line for each figure, and the totals beside and below them."""

    are_whole = not (lines["N"] % 1).any()

    def texts(values: Any, line: str) -> list[str]:
        whole = line == "N" and are_whole
        return [f"{value:.{0 if whole else digits}f}".replace("nan", "NaN") for value in values]

    across, down, total = lines["N"].sum(axis=1), lines["N"].sum(axis=0), lines["N"].sum()
    beside = {"N": across, "N / Row Total": across / total}
    keys, rows = [], []
    for i, label in enumerate(counts.index):
        for line, values in lines.items():
            keys.append((label, line))
            rows.append(texts([*values[i], *beside.get(line, [])[i : i + 1]], line))
    for line, values in {"N": [*down, total], "N / Col Total": down / total}.items():
        if line in lines:
            keys.append(("Column Total", line))
            rows.append(texts(values, line))
    index = pd.MultiIndex.from_tuples(keys, names=[counts.index.name, None])
    columns = pd.Index([*counts.columns, "Row Total"], name=counts.columns.name)
    return pd.DataFrame([[*row, ""][: len(columns)] for row in rows], index, columns)


def _tests(
    observed: Any, independent: Any, chisq: bool, fisher: bool, mcnemar: bool
) -> dict[str, pd.Series[float]]:
    tests, (rows, columns) = {}, observed.shape
    two_by_two = rows == columns == 2
    if chisq:
        gaps, freedom = np.abs(observed - independent), (rows - 1) * (columns - 1)
        tests["chisq"] = _chi_squared(gaps, independent, freedom)
        if two_by_two:
            tests["chisq.corr"] = _chi_squared(np.maximum(gaps - 0.5, 0), independent, 1)
    if fisher:
        if not two_by_two:
            raise DataError("fisher=True needs two rows and two columns. Use chisq=True.")
        from scipy.stats import fisher_exact

        tests["fisher.ts"] = pd.Series({"p_value": fisher_exact(observed).pvalue})
    if mcnemar:
        if rows != columns:
            raise DataError("mcnemar=True needs as many rows as columns.")
        above = np.triu_indices(rows, 1)
        gaps, pairs = np.abs(observed - observed.T)[above], (observed + observed.T)[above]
        tests["mcnemar"] = _chi_squared(gaps, pairs, len(pairs))
        if two_by_two:
            tests["mcnemar.corr"] = _chi_squared(np.maximum(gaps - 1, 0), pairs, 1)
    return tests


def _chi_squared(gaps: Any, variances: Any, freedom: int) -> pd.Series[float]:
    from scipy.special import chdtrc

    statistic = (gaps**2 / variances).sum()
    return pd.Series({"statistic": statistic, "df": freedom, "p_value": chdtrc(freedom, statistic)})
