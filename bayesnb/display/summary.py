"""A model as a statsmodels Summary, in which labels stay text in every format."""

from __future__ import annotations

import csv
import html
import io
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd
from statsmodels.iolib.summary import Summary
from statsmodels.iolib.table import SimpleTable

from bayesnb.display import text
from bayesnb.display.terms import Listing, list_terms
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
    ranking, tables, rest = Listing([], [], "") if sections else list_terms(model)
    frames = [("Classes", classes), *sections.items(), *(x[:2] for x in ranking + tables)]
    summary = _Summary()
    summary.tables = [_overview(title, model, rest)]
    summary.tables += [table for titled in frames for table in _frame_tables(*titled)]
    return summary


def _overview(title: str, model: Model, rest: str) -> _Table:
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
    if rest:
        facts["Not shown"] = f"{rest}; tidy() has them all"
    rows = [
        ["" if number else f"{name}:", line]
        for name, fact in facts.items()
        for number, line in enumerate(
            [fact] if isinstance(fact, _Figure) else textwrap.wrap(fact, _LINE_LENGTH)
        )
    ]
    return _Table(title, rows, has_header=False)


def _frame_tables(title: str, whole: pd.DataFrame) -> Iterator[_Table]:
    """A wide table is turned on its side or, failing that, continued in another."""
    if whole.empty:
        yield _Table(title, [["(no evidence)"]], has_header=False)
    shown = text.corner(whole := text.upright(whole, _SHOWN_COLUMNS, _LABEL_LENGTH))
    if rest := text.left_out(whole, shown):
        title += f" (not shown: {rest})"
    write = text.number_writer(shown, 4, ",")
    # Rows' names may have the room that the columns leave.
    room = max(_LABEL_LENGTH, 90 - 12 * min(shown.shape[1], _SHOWN_COLUMNS))
    names = ["", *(_label(name, room) for name in shown.index)]
    columns = [[_label(name), *_cells(values, write)] for name, values in shown.items()]
    for start in range(0, len(columns) if shown.size else 0, _SHOWN_COLUMNS):
        rows = zip(names, *columns[start : start + _SHOWN_COLUMNS], strict=True)
        yield _Table("(continued)" if start else title, list(map(list, rows)))


def _label(label: object, limit: int = _LABEL_LENGTH) -> str:
    return text.label_text(label, limit)


def _cells(values: pd.Series[Any], write: Callable[[float], str]) -> list[str]:
    write = _count if text.is_whole(values) else write
    return [x if isinstance(x, str) else _number(x, write) for x in values]


def _count(value: float) -> str:
    return f"{value:,.15g}" if value % 1 == 0 else f"{value:,.6g}"


def _number(value: float, write: Callable[[float], str] = _count) -> str:
    figure = _Figure(write(value))
    figure.value = int(value) if float(value).is_integer() else float(value)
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
