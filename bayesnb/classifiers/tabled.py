"""What fits that are a sum of several terms have in common: a table for each term."""

from __future__ import annotations

from typing import Any, ClassVar

from bayesnb.classifiers.base import Fit
from bayesnb.core.immutable import ReadOnlyMapping
from bayesnb.display import html, text
from bayesnb.display.terms import list_terms


class _Tables(ReadOnlyMapping[Any]):
    def __init__(self, fit: TabledFit) -> None:
        terms = fit._model.terms
        super().__init__(terms, lambda name: terms[name].table())
        self._fit = fit

    def _repr_html_(self) -> str:
        return html.card(self._fit.title, self._fit._tables_html())


class TabledFit(Fit):
    tables_title: ClassVar[str] = "Conditional probabilities"

    @property
    def tables(self) -> ReadOnlyMapping[Any]:
        """Each term's parameters: a frame with a row for each class, or each class's density."""
        return _Tables(self)

    @property
    def families(self) -> ReadOnlyMapping[str]:
        """The name of each term's family."""
        terms = self._model.terms
        return ReadOnlyMapping(terms, lambda name: terms[name].family.name)

    def _tables_html(self) -> str:
        ranking, tables, rest = list_terms(self._model)
        parts = [html.titled_tables(x[:2] for x in ranking), html.heading(self.tables_title)]
        parts += [html.titled_tables((x[:2] for x in tables), self.levels)]
        return "".join(parts + [html.note(f"… and {rest}, in .tables")] * bool(rest))

    def _repr_html_(self) -> str:
        return self._html(self._tables_html())

    def __repr__(self) -> str:
        ranking, tables, rest = list_terms(self._model)
        sections = [f"{x.title}:\n{text.frame_text(x.frame, x.decimals)}" for x in ranking]
        sections += [f"{self.tables_title}:"]
        sections += [f"{x.title}\n{text.frame_text(x.frame, x.decimals)}" for x in tables]
        sections += [f"... and {rest}, in .tables"] * bool(rest)
        return text.fit_text(self.title, self.call, self.apriori, sections)
