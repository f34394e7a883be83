"""Functions that learn from the training data, and apply that to any other."""

from __future__ import annotations

from collections.abc import Collection

from bayesnb.formula.expression import Call, Node, walk
from bayesnb.formula.transforms.base import Mergeable, State, Transform
from bayesnb.formula.transforms.levels import AsNumber, Coding, MakeFactor
from bayesnb.formula.transforms.poly import Poly
from bayesnb.formula.transforms.scale_and_cut import Cut, Scale

__all__ = ["CONTRASTS", "INDICATORS", "TRANSFORMS", "Mergeable", "State", "learners"]

# A linear model wraps each factor of a product in one of these, to learn its levels.
CONTRASTS, INDICATORS = ".contrasts", ".indicators"
TRANSFORMS: dict[str, Transform] = {
    "scale": Scale(),
    "cut": Cut(),
    "poly": Poly(),
    **dict.fromkeys(["factor", "as.factor", "C"], MakeFactor(ordered=False)),
    **dict.fromkeys(["ordered", "as.ordered"], MakeFactor(ordered=True)),
    "as.numeric": AsNumber(truncates=False),
    "as.integer": AsNumber(truncates=True),
    **dict.fromkeys([CONTRASTS, INDICATORS], Coding(truncates=False)),
}


def learners(node: Node, own: Collection[str] = ()) -> list[Call]:
    """The calls in `node` that learn from the training data, innermost first.

    The caller's `own` functions do not, whatever their names.
    """
    calls = (part for part in walk(node) if isinstance(part, Call) and part.function in TRANSFORMS)
    return [
        call
        for call in calls
        if call.function not in own and TRANSFORMS[call.function].learns(call)
    ]
