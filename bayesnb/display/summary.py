"""A model as a statsmodels Summary, in which labels stay text in every format."""

from __future__ import annotations

import csv
import html
import io
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.iolib.summary import Summary
from statsmodels.iolib.table import SimpleTable

from bayesnb.display import text
from bayesnb.model.model import Model

_SHOWN_COLUMNS = 6
_LABEL_LENGTH = 30
_LINE_LENGTH = 64
_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        # After the \\ that ends a row, [ and * would be read as its options.
        **{mark: f"{{{mark}}}" for mark in "[*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
    }
)


class _Figure(str):
    """A number as it is shown. A CSV file gets `value` instead, in full and without commas."""

    value: float


class _Table(SimpleTable):  # type: ignore[misc]
    """A SimpleTable escapes only some characters, and only in some cells, so this one renders."""

    def __init__(self, title: str, rows: list[list[str]], has_header: bool = True) -> None:
        self._heading, self._cells, self._has_header = title, rows, has_header
        header, body = (rows[0], rows[1:]) if has_header else (None, rows)
        self._aligns = "l" + ("r" if has_header else "l") * (len(rows[0]) - 1)
        layout = {"data_aligns": self._aligns, "header_align": "r", "colsep": "  "}
        super().__init__(body, header, title=title, txt_fmt=layout | {"title_align": "l"})

    def __reduce__(self) -> tuple[Any, ...]:
        return _Table, (self._heading, self._cells, self._has_header)

    def as_html(self, **_: Any) -> str:
        lines = ['<table class="simpletable">', f"<caption>{_html(self._heading)}</caption>"]
        for i, row in enumerate(self._cells):
            tags = [
                "th" if j == 0 or (i == 0 and self._has_header) else "td" for j in range(len(row))
            ]
            cells = (f"<{tag}>{_html(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True))
            lines.append(f"<tr>{''.join(cells)}</tr>")
        return "\n".join([*lines, "</table>"])

    def as_latex_tabular(self, center: bool = True, **_: Any) -> str:
        rows = [" & ".join(map(_latex, row)) + r" \\" for row in self._cells]
        if self._has_header:
            rows.insert(1, r"\midrule")
        lines = [
            rf"\textbf{{{_latex(self._heading)}}}\par\nopagebreak",
            rf"\begin{{tabular}}{{{self._aligns}}}",
            *[r"\toprule", *rows, r"\bottomrule"],
            r"\end{tabular}",
        ]
        return "\n".join([r"\begin{center}", *lines, r"\end{center}"] if center else lines)

    def as_csv(self, **_: Any) -> str:
        buffer = io.StringIO()
        rows = (map(_csv, row) for row in [[self._heading], *self._cells])
        csv.writer(buffer, lineterminator="\n").writerows(rows)
        return buffer.getvalue()


class _Summary(Summary):  # type: ignore[misc]
    """Tables one after another; the base class would splice and pad them as a regression's."""

    def as_text(self) -> str:
        lines = "\n\n".join(table.as_text() for table in self.tables).splitlines()
        return "\n".join(line.rstrip() for line in lines)

    def as_html(self) -> str:
        return "\n".join(table.as_html() for table in self.tables)

    def as_latex(self) -> str:
        return "\n".join(table.as_latex_tabular() for table in self.tables)

    def as_csv(self) -> str:
        return "\n".join(table.as_csv() for table in self.tables)

    def __repr__(self) -> str:
        return self.as_text()


def fit_summary(title: str, model: Model, sections: Mapping[str, pd.DataFrame]) -> Summary:
    """Titled `sections`, if there are any, stand in for the tables of the model's terms."""
    counts = {"count": model.summary.counts, "prior": model.priors}
    classes = pd.DataFrame(counts, model.classes.index())
    frames = [("Classes", classes), *(sections.items() or _term_frames(model))]
    summary = _Summary()
    summary.tables = [_overview(title, model), *(_frame_table(*titled) for titled in frames)]
    return summary


def _overview(title: str, model: Model) -> _Table:
    formula, summary = model.spec.formula, model.summary
    families = Counter(term.family.name for term in model.terms.values())
    facts = {
        "Call": text.shortened(model.spec.call),
        "Response": _label(formula.response_name),
        "Rows": _number(summary.rows.sum()),
        "Classes": _number(len(model.classes)),
        "Predictors": _number(len(formula.variables)),
    }
    if (summary.counts != summary.rows).any():
        facts["Total weight"] = _number(summary.counts.sum())
    if model.spec.method.terms(model.spec) is None:
        facts["Terms"] = ", ".join(f"{count:,} {name}" for name, count in families.items())
    if len(model.terms) > text.SHOWN_TERMS:
        facts["Shown"] = f"the first {text.SHOWN_TERMS} terms; tidy() has them all"
    rows = [
        ["" if number else f"{name}:", line]
        for name, fact in facts.items()
        for number, line in enumerate(
            [fact] if isinstance(fact, _Figure) else textwrap.wrap(fact, _LINE_LENGTH)
        )
    ]
    return _Table(title, rows, has_header=False)


def _term_frames(model: Model) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, term in islice(model.terms.items(), text.SHOWN_TERMS):
        title = f"{_label(name, _LINE_LENGTH)} ({term.family.name})"
        yield title, text.as_frame(term.table())


def _frame_table(title: str, frame: pd.DataFrame) -> _Table:
    if frame.empty:
        return _Table(title, [["(no evidence)"]], has_header=False)
    shown = frame.iloc[: text.SHOWN_ROWS, :_SHOWN_COLUMNS]
    rows = [["", *map(_label, shown.columns)]]
    rows += [[_label(label), *map(_number, cells)] for label, *cells in shown.itertuples(name=None)]
    if hidden := frame.shape[1] - shown.shape[1]:
        rows = [[*rows[0], f"{hidden:,} more"], *([*row, "..."] for row in rows[1:])]
    if hidden := len(frame) - len(shown):
        rows.append([f"{hidden:,} more", *["..."] * (len(rows[0]) - 1)])
    return _Table(title, rows)


def _label(label: object, limit: int = _LABEL_LENGTH) -> str:
    line = "".join(mark if mark.isprintable() else " " for mark in str(label))
    # Long labels often differ only at their ends.
    return line if len(line) <= limit else f"{line[: limit - 13]}...{line[-10:]}"


def _number(value: Any) -> str:
    if isinstance(value, str):
        return value
    is_whole = np.isfinite(value) and value % 1 == 0 and abs(value) < 1e15
    form = "," if is_whole else ".4f" if 0.01 <= abs(value) < 1e9 else ".4g"
    exact = int(value) if is_whole else float(value)
    figure = _Figure(format(exact, form))
    figure.value = exact
    return figure


def _csv(cell: str) -> str | float:
    if isinstance(cell, _Figure):
        return cell.value
    # A spreadsheet would run it as a formula; after an apostrophe it is text.
    return f"'{cell}" if re.match(r"\s*(?!-[\d.]+$)[-+=@]", cell) else cell


def _latex(cell: str) -> str:
    return re.sub("-(?=-)", "-{}", cell.translate(_LATEX))


def _html(cell: str) -> str:
    # A notebook would typeset whatever lies between two dollar signs in one element.
    return html.escape(cell).replace("$", "<span>$</span>")
