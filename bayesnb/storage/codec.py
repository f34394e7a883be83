"""A model's parts as JSON values, and back.

Text, whole and finite numbers, booleans and None stand for themselves, and a tuple is a list.
Anything else is an object with one key, which names an entry of `FORMS` or a record below.
The names of the classes and of their fields are therefore part of the file format.
"""

from __future__ import annotations

import dataclasses
import math
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.families.base import FAMILIES
from bayesnb.fitting.options import Options
from bayesnb.formula.resolved import ResolvedFormula
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import Digest, Part
from bayesnb.storage.values import FORMS
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import Sample, Samples
from bayesnb.summaries.scatter import Scatter
from bayesnb.summaries.sums import Sums
from bayesnb.summaries.tally import Tally

_SUMMARIES = (Moments, Points, Sample, Samples, Scatter, Sums, Tally)
_RECORDS: dict[str, type] = {
    "Design": ResolvedFormula,
    **{x.__name__: x for x in (Recipe, Options, Digest, Part, Levels, *_SUMMARIES)},
    **{x.__name__: x for x in FAMILIES.values() if x.__module__.startswith("bayesnb.")},
}
_BUILDERS = {form.tag: form.build for form in FORMS.values()}


def encode(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    kind = type(value)
    if value is None or kind in (str, int, bool) or (kind is float and math.isfinite(value)):
        return value
    if kind is tuple:
        return list(map(encode, value))
    if kind is np.ndarray:
        return {"array": [list(value.shape), value.ravel().tolist()]}
    if form := FORMS.get(kind):
        return {form.tag: encode(form.parts(value))}
    tag = "Design" if kind is ResolvedFormula else kind.__name__
    if _RECORDS.get(tag) is kind:
        fields = (field.name for field in dataclasses.fields(value))
        return {tag: {name: encode(getattr(value, name)) for name in fields}}
    raise DataError(f"A model file cannot hold {show(value)}, a {kind.__name__}. Use pickle.")


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(decode, value))
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag == "array":
        return _array(*content)
    if tag in _BUILDERS:
        return _BUILDERS[tag](*decode(content))
    if tag not in _RECORDS:
        raise ValueError(f"{show(tag)} is no part of a model")
    return _RECORDS[tag](**{name: decode(field) for name, field in content.items()})


def _array(shape: list[int], values: list[float]) -> Floats:
    array = np.array(values, dtype=np.float64).reshape(shape)
    # An empty array could claim sides so long that any sum along its empty one fills the memory.
    claimed = math.prod(max(side, 1) for side in shape)
    if not np.isfinite(array).all() or claimed > max(array.size, limits.JOINT_LEVELS):
        raise ValueError("an array has a value that is not finite, or an impossible shape")
    return array
