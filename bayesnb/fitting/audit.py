"""Checks for misread data that need all of it, and so wait for the last chunk."""

from __future__ import annotations

from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.checks.identifiers import note_free_text
from bayesnb.data.checks.misreads import MANY_VALUES, refuse_dates_as_text, refuse_numbers_as_text
from bayesnb.data.checks.stray_labels import (
    check_lone_classes,
    check_response_spellings,
    note_predictor_spellings,
)
from bayesnb.model.spec import Spec
from bayesnb.model.training_summary import TrainingSummary

_UNUSED = "No term's family takes {}, so that had no effect. "
_FOR_KERNELS = "bw and adjust shape kernel densities, which numbers get with kernel=True."
_USED_BY = {
    "laplace": "It smooths tables of counts, such as a factor's.",
    "kernel": "It is for numbers that family= does not name.",
}


def audit(spec: Spec, summary: TrainingSummary, notes: Notes) -> None:
    """Refuse, or note, what the whole of the data shows to have been misread or dropped."""
    response, by_formula = spec.formula.response_name, spec.formula.response is not None
    check_response_spellings(response, summary.classes, by_formula)
    if summary.kinds:
        _check_families(spec, summary, notes)
    for name, levels, level_totals in summary.factors():
        # A family given for this very column says what it holds.
        if name in spec.options.by_name:
            continue
        if levels.origin == "text" and len(levels) >= MANY_VALUES:
            totals = level_totals()
            refuse_dates_as_text(name, levels, totals, by_formula)
            refuse_numbers_as_text(name, levels, totals, by_formula, notes)
            if not levels.parts:
                note_free_text(name, levels, totals, notes, by_formula)
        for own in levels.parts or [levels]:
            if own.origin == "text":
                note_predictor_spellings(name, own, notes, by_formula)
    check_lone_classes(response, summary.classes, summary.rows, notes, by_formula)
    if summary.unlabelled:
        notes.add("Rows with a missing response were dropped: {}.", f"{summary.unlabelled:,}")
    if summary.incomplete and spec.options.na_action == "pass":
        notes.add(
            f"{spec.method.name} needs complete rows, so the others were dropped: {{}}.",
            f"{summary.incomplete:,}",
        )


def _check_families(spec: Spec, summary: TrainingSummary, notes: Notes) -> None:
    """See that families meet the kinds of variable that they model, and options a family."""
    overall, kinds = spec.options.overall, summary.kinds
    if overall and not any(kind in overall.kinds for kind in kinds.values()):
        raise DataError(
            f"family {overall.name!r} models {overall.kinds[0]}s, and no predictor is one. "
            "To give it to a predictor all the same, name that: family={'x': ...}."
            + " To count the words of a text, write words(x) in a formula."
            * ("words" in overall.kinds)
        )
    if overall and "words" in overall.kinds and "words" in set(kinds.values()):
        notes.add(
            f"The {overall.name} family took the numbers in {{}} too. To give it to the words "
            "alone, name their term: family={{'words(x)': ...}}.",
            *(
                show(name)
                for name, kind in kinds.items()
                if kind == "number" and name not in spec.options.by_name
            ),
        )
    for label, members in spec.formula.joints.items():
        if factors := [name for name in members if kinds[name] != "number"]:
            raise DataError(
                f"{label} is a multivariate normal, but {show_all(factors)} is not numeric. "
                "Join factors with a:b."
            )
    for option, value in spec.options.shared.items():
        is_used = any(part.batch.family.uses(option, value) for part in summary.parts)
        if not is_used and (option, spec.options.prior) != ("laplace", "smoothed"):
            notes.add(_UNUSED + _USED_BY.get(option, _FOR_KERNELS), option)
