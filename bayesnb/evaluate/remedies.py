"""What to write, in a formula or a call, when an assumption fails."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from bayesnb.core.errors import show
from bayesnb.data.checks.misreads import quoted
from bayesnb.families.base import Family
from bayesnb.model.model import Model
from bayesnb.model.spec import Spec


class Predictor(NamedTuple):
    """`spelling` is what a formula needs for it, or for each member of its joint() term."""

    name: Hashable
    family: Family
    is_number: bool
    spelling: tuple[str, ...]
    # The name of its term, if that spans columns.
    spanning: Hashable


def describe(model: Model, names: list[Hashable]) -> list[Predictor]:
    formula, kinds = model.spec.formula, model.summary.kinds

    def predictor(name: Hashable) -> Predictor:
        term = model.term_of[name]
        family, spanning = term.family, term.name if term.family.spans_columns else None
        members = formula.joints.get(str(spanning), (name,))
        spelling = tuple(str(x) if x in formula.computed else quoted(x) for x in members)
        is_number = kinds[name] == "number" and family.support.reads != "label"
        return Predictor(name, family, is_number, spelling, spanning)

    return list(map(predictor, names))


def for_dependence(first: Predictor, second: Predictor) -> str:
    """The one term that models both, if there is one."""
    pair = first, second
    if all(
        x.is_number and x.family.support.reads != "presence" and x.family.has_margins for x in pair
    ):
        members = (
            f"log({text})" if x.family.assumes_normal == "logs" else text
            for x in pair
            for text in x.spelling
        )
        return f"joint({', '.join(members)})"
    if any(x.spanning for x in pair):
        return "drop one of them"
    return ":".join(map(_as_factor, pair))


def _as_factor(predictor: Predictor) -> str:
    (text,) = predictor.spelling
    if not predictor.is_number:
        return text
    return f"I({text} > 0)" if predictor.family.support.reads == "presence" else f"cut({text}, 4)"


def for_shape(predictor: Predictor, logs_are_normal: bool, spec: Spec) -> str:
    """A family that fits better, or what makes room for one."""
    if predictor.spanning:
        if logs_are_normal:
            return "take logs"
        alone = "a term of its own" if spec.method.terms(spec) is None else "naive_bayes"
        return f"{alone} with kernel=True"
    # A family that was asked for wins over kernel=True.
    options = spec.options
    was_named = predictor.name in options.by_name or options.overall == predictor.family
    kernel = _family_option(predictor, "kde") if was_named else "kernel=True"
    return f"{_family_option(predictor, 'lognormal')} or {kernel}" if logs_are_normal else kernel


def _family_option(predictor: Predictor, family: str) -> str:
    return f"family={show({predictor.name: family})}"
