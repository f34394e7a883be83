"""Checks for misread data that need all of it, and so wait for the last chunk."""

from __future__ import annotations

from bayesnb.core.errors import Notes
from bayesnb.data.checks.misreads import refuse_dates_as_text, refuse_numbers_as_text
from bayesnb.data.checks.stray_labels import (
    check_lone_classes,
    check_response_spellings,
    note_predictor_spellings,
    refuse_repeated_header,
)
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import Digest


def audit(recipe: Recipe, digest: Digest, notes: Notes) -> None:
    """Refuse, or note, what the whole of the data shows to have been misread or dropped."""
    response = recipe.design.response_name
    check_response_spellings(response, digest.classes)
    if digest.kinds:
        recipe.check_kinds(digest.kinds)
    columns = [(response, digest.classes)]
    for part in digest.parts.values():
        for j, levels, totals in part.summary.factors():
            refuse_dates_as_text(part.names[j], levels, totals)
            refuse_numbers_as_text(part.names[j], levels, totals)
            for own in levels.parts or [levels]:
                note_predictor_spellings(part.names[j], own, notes)
            columns.append((part.names[j], levels))
    refuse_repeated_header(columns)
    check_lone_classes(response, digest.classes, digest.rows, notes)
    if digest.unlabelled:
        notes.add("Rows with a missing response were dropped: {}.", f"{digest.unlabelled:,}")
    if digest.incomplete and recipe.options.na_action == "pass":
        notes.add(
            f"{recipe.options.method} needs complete rows, so the others were dropped: {{}}.",
            f"{digest.incomplete:,}",
        )
