"""The expressions of a model from 0.1.0, respelt so that they keep the values it was fitted on."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

from bayesnb.data.containers import as_table
from bayesnb.formula.evaluator import Evaluator
from bayesnb.formula.expression import Call, Column, Constant, Node, function_of, walk
from bayesnb.formula.functions import GIVE_NUMBERS
from bayesnb.formula.grammar import BINDING, COMPARISON, Reader
from bayesnb.formula.labels import ORDERINGS
from bayesnb.formula.parser import Variable, column_variable, variable
from bayesnb.formula.tokens import tokenize
from bayesnb.formula.transforms import State
from bayesnb.formula.vocabulary import CHOICES

_BINDING = BINDING | {"%in%": COMPARISON} | dict.fromkeys(["%%", "%/%", "%", "//"], BINDING["*"])
_NA, _TRUE = Constant(math.nan), Constant(True)
_CUT_PARAMETERS = ("x", "breaks", "labels", "right", "include_lowest")
# These were missing wherever an argument was, as were the caller's own.
_KEPT_MISSING = {"^", "%in%", "pd.isna", "pd.isnull", "pd.notna", "pd.notnull"} | {
    f"{module}.{name}"
    for module in ("np", "numpy")
    for name in "isnan isfinite isinf fmax fmin nan_to_num power pow float_power copysign heaviside".split()  # noqa: E501, SIM905
}


class _Reader(Reader):
    def combined(self, operator: str, left: Node, right: Node, before: str) -> Node:
        if operator in ("%%", "%/%") and before in ("*", "/") and isinstance(left, Call):
            first, last = left.arguments
            return Call(before, (first, Call(operator, (last, right))))
        return super().combined(operator, left, right, before)


def upgraded(
    text: str, learned: Mapping[str, State], own_functions: Collection[str] = ()
) -> tuple[Variable, dict[str, State]]:
    """The expression as it is written now, and what it learned, keyed for that."""
    if len(tokenize(text)) == 1:
        return variable(text), {}
    old = _Reader(text, _BINDING).whole()

    def new(node: Node) -> Node:
        if not isinstance(node, Call):
            return node
        keywords = tuple((key, new(value)) for key, value in node.keywords)
        call = Call(node.function, tuple(map(new, node.arguments)), keywords)
        return _as_it_was(call, own_functions)

    states = {str(new(x)): learned[str(x)] for x in walk(old) if str(x) in learned}
    node = new(old)
    return variable(text if str(node) == str(old) and "%" not in text else _spelled(node)), states


def _as_it_was(call: Call, own_functions: Collection[str]) -> Node:
    function, arguments = call.function, call.arguments
    if function == "^" and isinstance(arguments[1], Constant) and arguments[1].value:
        return call
    if function in _KEPT_MISSING or function in own_functions:
        given = [*arguments, *dict(call.keywords).values()]
        tests = [Call("is.na", (x,)) for x in given if any(isinstance(y, Column) for y in walk(x))]
        if not tests:
            return call
        return Call("ifelse", (Call("|", tuple(tests)) if tests[1:] else tests[0], _NA, call))
    if function in (*CHOICES, *ORDERINGS):
        # Unary plus reads labels and flags as numbers.
        plain = (x if _is_number(x) else Call("+", (x,)) for x in arguments)
        return Call(function, tuple(plain), call.keywords)
    if function == "log" and (base := call.argument(1, "base")):
        return Call("/", (Call("np.log", (call.argument(0, "x") or _NA,)), Call("np.log", (base,))))
    return _with_old_labels(call) if function == "cut" else call


def _is_number(node: Node) -> bool:
    if isinstance(node, Constant):
        return isinstance(node.value, float) and not math.isnan(node.value)
    return function_of(node) in GIVE_NUMBERS


def _with_old_labels(call: Call) -> Call:
    """include.lowest did not show in the labels."""
    given = dict(zip(_CUT_PARAMETERS, call.arguments, strict=False))
    given |= {key.replace(".", "_"): value for key, value in call.keywords}
    if "labels" in given or "include_lowest" not in given or function_of(given["breaks"]) != "c":
        return call
    evaluator = Evaluator(as_table({"x": [0.0]}), {}, {})
    labels = Call("cut", (Column("x"), given["breaks"]), (("right", given.get("right", _TRUE)),))
    levels = evaluator.values(labels, "cut").levels
    given["labels"] = Call("c", tuple(Constant(str(label)) for label in levels.labels))
    return Call("cut", (given.pop("x"),), tuple(given.items()))


def _spelled(node: Node, floor: int = 0) -> str:
    """Text that is read as `node`, in brackets unless it binds more tightly than `floor`."""
    if isinstance(node, Column):
        return column_variable(node.name).text
    if isinstance(node, Constant):
        if isinstance(node.value, str):
            return '"' + node.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        return {"nan": "NA", "inf": "Inf"}.get(str(node), str(node))
    function, (first, *others) = node.function, node.arguments or (None,)
    if first is None or not (function == "!" or function in BINDING):
        named = [f"{key} = {_spelled(value)}" for key, value in node.keywords]
        return f"{function}({', '.join([*map(_spelled, node.arguments), *named])})"
    if not others:
        return f"({function}{_spelled(first, BINDING['^'])})"
    binding = BINDING[function]
    # Arithmetic groups to the left by itself, so a long sum needs no brackets.
    left = _spelled(first, binding - (function in ("+", "-", "*", "/")))
    text = f" {function} ".join([left, *(_spelled(x, binding) for x in others)])
    return text if binding > floor else f"({text})"
