"""Checks that what a file decodes to is a model that runs no code and holds together."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from bayesnb import limits
from bayesnb.errors import DataError, Notes, show_all
from bayesnb.formula.caller import foreign_names
from bayesnb.formula.evaluator import learners
from bayesnb.formula.parser import Variable
from bayesnb.frame.holders import as_table
from bayesnb.training.digest import Digest
from bayesnb.training.model import Model
from bayesnb.training.posterior import posteriors
from bayesnb.training.recipe import Recipe


def vetted_model(recipe: Recipe, digest: Digest) -> Model:
    _require(_conforms(recipe, Recipe) and _conforms(digest, Digest), "a field has the wrong type")
    design, n_classes = recipe.design, len(digest.classes)
    if foreign := foreign_names(recipe.nodes()) or list(design.functions):
        raise DataError(
            f"its terms call {show_all(foreign)}, and only built-in functions are allowed."
        )
    limits.enforce(n_classes, limits.CLASSES, "classes", "")
    learning = [call for node in recipe.nodes() for call in learners(node)]
    _require(
        all(len(design.learned[str(call)]) == 2 for call in learning), "a term lacks its state"
    )
    plan = recipe.plan(digest.kinds)
    _require(plan == {x: part.names for x, part in digest.parts.items()}, "terms and tables differ")
    _require(len(set(digest.classes.labels)) == n_classes, "a class is there twice")
    for counts in (digest.counts, digest.rows):
        _require(counts.shape == (n_classes,) and counts.min() >= 0, "class counts are impossible")
    for part in digest.parts.values():
        _require(part.summary.is_sound(n_classes, len(part.names)), "a summary is impossible")
    model = Model(recipe, digest, Notes())
    unknown = as_table(dict.fromkeys(design.variables, np.nan))
    posteriors(model, unknown, Notes())
    return model


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


@cache
def _field_types(record: type) -> dict[str, Any]:
    hints = get_type_hints(record)
    return {field.name: hints[field.name] for field in fields(record)}


def _conforms(value: Any, expected: Any) -> bool:
    """Whether `value`, and everything inside it, has the type that its field declares."""
    origin, inner = get_origin(expected) or expected, get_args(expected)
    if expected is Any:
        return True
    if origin in (Union, UnionType):
        return any(_conforms(value, choice) for choice in inner)
    if origin is Literal:
        return isinstance(value, str) and value in inner
    if not isinstance(value, int | float if origin is float else origin):
        return False
    if origin is tuple:
        kinds = [inner[0]] * len(value) if inner[-1] is ... else inner
        return len(kinds) == len(value) and all(map(_conforms, value, kinds))
    if origin is dict:
        return all(_conforms(k, inner[0]) and _conforms(v, inner[1]) for k, v in value.items())
    if is_dataclass(value) and not isinstance(value, Variable):
        return all(_conforms(getattr(value, k), x) for k, x in _field_types(type(value)).items())  # type: ignore[arg-type]
    return True
