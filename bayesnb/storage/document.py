"""A model as JSON values, and back: what both a file and a pickle hold."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.errors import DataError, Notes, show_all
from bayesnb.data.containers import as_table
from bayesnb.formula.caller import foreign_names
from bayesnb.model.model import Model
from bayesnb.model.posterior import posteriors
from bayesnb.model.spec import Method, Spec
from bayesnb.model.term import Term
from bayesnb.model.training_summary import TrainingSummary
from bayesnb.storage import schema
from bayesnb.storage.codecs import AMOUNT, COUNT, FLAG, LABEL, TEXT, VECTOR, pairs_of, require
from bayesnb.storage.own_code import OwnCode
from bayesnb.storage.schema import FAMILY, LABELS, SUMMARIES

Document = dict[str, Any]
_SETTLED = pairs_of(LABEL, FAMILY)


def write_document(model: Model, result: str, own: OwnCode) -> Document:
    """`result` is the tag of the class that shows the model to its user."""
    spec, summary = model.spec, model.summary
    return {
        "result": result,
        "call": spec.call,
        "classes": schema.LEVELS.write(model.classes, own),
        "counts": summary.counts.tolist(),
        "priors": model.priors.tolist(),
        "offsets": [float(spec.offsets.get(label, 0)) for label in model.classes.labels],
        "formula": schema.FORMULA.write(spec.formula, own),
        "kinds": [summary.kinds[name] for name in spec.formula.variables],
        "terms": _write_terms(model, own),
        "training": {
            "options": schema.OPTIONS.write(spec.options, own),
            "settled": _SETTLED.write(spec.settled, own),
            "terms_are_fixed": spec.structure is not None,
            "rows": summary.rows.tolist(),
            "unlabelled": int(summary.unlabelled),
            "incomplete": int(summary.incomplete),
        },
    }


def read_document(document: Document, method: Method, own: OwnCode) -> Model:
    """The model, once it is seen to hold together and to call nothing that was not supplied."""
    training, classes = document["training"], schema.LEVELS.read(document["classes"], own)
    limits.enforce(len(classes), limits.CLASSES, "classes", "")
    offsets = zip(classes.labels, VECTOR.read(document["offsets"], own).tolist(), strict=True)
    spec = Spec(
        method,
        schema.FORMULA.read(document["formula"], own),
        schema.OPTIONS.read(training["options"], own),
        TEXT.read(document["call"], own),
        settled=_SETTLED.read(training["settled"], own),
        offsets={label: offset for label, offset in offsets if offset},
    )
    _check_formula(spec)
    terms = _read_terms(document["terms"], own)
    if FLAG.read(training["terms_are_fixed"], own):
        spec = replace(spec, structure=terms)
    kinds = dict(zip(spec.formula.variables, document["kinds"], strict=True))
    for kind in set(kinds.values()):
        schema.KIND.read(kind, own)
    summaries = {
        term.name: SUMMARIES.read(written["summary"], own)
        for term, written in zip(terms, document["terms"], strict=True)
    }
    require(len(summaries) == len(terms) and spec.terms(kinds) == terms, "its terms do not fit it")
    summary = TrainingSummary.of_terms(
        spec,
        summaries,
        classes=classes,
        counts=VECTOR.read(document["counts"], own),
        rows=VECTOR.read(training["rows"], own),
        kinds=kinds,
        unlabelled=COUNT.read(training["unlabelled"], own),
        incomplete=COUNT.read(training["incomplete"], own),
    )
    _check_summary(summary)
    model = Model(spec, summary, Notes())
    # The priors follow from the options. They are written for other programs to score by.
    priors = document["priors"]
    require(priors is None or np.allclose(priors, model.priors), "its priors do not fit it")
    return model


def try_out(model: Model) -> None:
    """Whatever the estimates build on first use is built now, so that it fails now."""
    posteriors(model, as_table(dict.fromkeys(model.spec.formula.variables, np.nan)), Notes())


def _once_each(convert: Callable[..., Any], key: Callable[[Any], object]) -> Callable[..., Any]:
    """There may be 50,000 terms that share a family."""
    done: dict[object, Any] = {}

    def converted(value: Any, own: OwnCode) -> Any:
        if (found := key(value)) not in done:
            done[found] = convert(value, own)
        return done[found]

    return converted


def _write_terms(model: Model, own: OwnCode) -> list[Document]:
    family, terms = _once_each(FAMILY.write, id), []
    for term in model.terms.values():
        written = {
            "name": LABEL.write(term.name, own),
            "columns": LABELS.write(term.columns, own),
            "given": LABELS.write(term.given, own),
            "weight": float(term.weight),
            "limit": None if term.limit == inf else float(term.limit),
            "family": family(term.family, own),
            "summary": SUMMARIES.write(term.summary, own),
        }
        # This follows from the summary, and is only for other programs to score by.
        if (by_cell := term.estimate.evidence_by_cell()) is not None:
            written["evidence"] = by_cell.tolist()
        terms.append(written)
    return terms


def _read_terms(written: list[Document], own: OwnCode) -> tuple[Term, ...]:
    family = _once_each(FAMILY.read, repr)
    return tuple(
        Term(
            name=LABEL.read(term["name"], own),
            columns=LABELS.read(term["columns"], own),
            family=family(term["family"], own),
            given=LABELS.read(term["given"], own),
            weight=AMOUNT.read(term["weight"], own),
            limit=inf if term["limit"] is None else AMOUNT.read(term["limit"], own),
        )
        for term in written
    )


def _check_formula(spec: Spec) -> None:
    formula = spec.formula
    if foreign := [name for name in foreign_names(spec.nodes()) if name not in formula.functions]:
        raise DataError(f"its terms call {show_all(foreign)}, which it does not declare.")
    formula.check_learned()
    require(all(formula.computed.values()), "a term is empty")
    require(len(set(formula.variables)) == len(formula.variables), "a variable is there twice")


def _check_summary(summary: TrainingSummary) -> None:
    n_classes = len(summary.classes)
    for counts in (summary.counts, summary.rows):
        require(counts.shape == (n_classes,) and counts.min() >= 0, "class counts are impossible")
    require(np.array_equal(summary.counts > 0, summary.rows > 0), "class counts are impossible")
    for batch, own in summary.parts:
        require(
            batch.family.is_sound(own, n_classes, len(batch.columns)), "a summary is impossible"
        )
