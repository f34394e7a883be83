"""The result of `naive_bayes`."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from bayesnb.classifiers.base import Fit
from bayesnb.core.errors import Notes
from bayesnb.core.immutable import ReadOnlyMapping
from bayesnb.display import html, text
from bayesnb.model import posterior


class _Tables(ReadOnlyMapping[Any]):
    def __init__(self, fit: NaiveBayesFit) -> None:
        terms = fit._model.terms
        super().__init__(terms, lambda name: terms[name].estimate.table(terms[name].j))
        self._fit = fit

    def _repr_html_(self) -> str:
        return html.card("Conditional probabilities", self._fit._tables_html())


def _rows_by_terms(rows: Any, terms: Any) -> pd.MultiIndex:
    # Levels in their given order keep the index sorted, so that .loc[row, term] is quick.
    row_codes, row_labels = rows.to_flat_index().factorize()
    term_codes, term_labels = terms.factorize()
    codes: Any = [row_codes.repeat(len(terms)), np.tile(term_codes, len(rows))]
    return pd.MultiIndex([row_labels.to_flat_index(), term_labels], codes, names=["row", "term"])


class NaiveBayesFit(Fit):
    """A fitted naive Bayes classifier.

    Examples
    --------
    >>> import bayesnb as nb
    >>> nb.naive_bayes("Survived ~ Sex", nb.datasets.titanic())
    Naive Bayes Classifier
    <BLANKLINE>
    Call:
    naive_bayes('Survived ~ Sex', data)
    <BLANKLINE>
    A-priori probabilities:
          No      Yes
    0.676965 0.323035
    <BLANKLINE>
    Conditional probabilities:
    <BLANKLINE>
    Sex (categorical)
             Male    Female
    No   0.915436  0.084564
    Yes  0.516174  0.483826
    """

    method = "naive_bayes"
    title = "Naive Bayes Classifier"

    @property
    def tables(self) -> ReadOnlyMapping[Any]:
        """Each term's parameters: a frame with a row for each class, or each class's density."""
        return _Tables(self)

    @property
    def families(self) -> ReadOnlyMapping[str]:
        """The name of each term's family."""
        terms = self._model.terms
        return ReadOnlyMapping(terms, lambda name: terms[name].family.name)

    def explain(self, newdata: Any) -> pd.DataFrame:
        """The log prior and each term's log density, for each row of `newdata` and each class.

        A row's contributions add up to its log posteriors, but for a constant that all classes
        share. A missing cell contributes 0.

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
        parts = posterior.contributions(model, table, notes)
        prior = np.broadcast_to(model.log_priors[:, None], (len(model.classes), table.n_rows))
        values = np.stack([prior, *parts.values()], axis=2)
        for row in np.flatnonzero(~np.isfinite(values.sum(axis=2).max(axis=0))):
            posterior.refuse_far_row(model, table, int(row))
        notes.emit()
        index = _rows_by_terms(table.index, pd.Index(["(prior)", *parts], tupleize_cols=False))
        return posterior.as_frame(model, values.reshape(len(values), -1), index)

    def _tables_html(self) -> str:
        return html.term_tables(self.tables, self.families, self.levels)

    def _repr_html_(self) -> str:
        return self._html(self._tables_html())

    def __repr__(self) -> str:
        sections = text.term_sections(self.tables, self.families)
        return text.fit_text(self.title, self.call, self.apriori, sections)
