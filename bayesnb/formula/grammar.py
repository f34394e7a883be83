"""An expression's text as a tree, with R's precedence."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache

from bayesnb.core import limits
from bayesnb.core.errors import DataError
from bayesnb.formula.expression import Call, Column, Constant, Node
from bayesnb.formula.tokens import COMPUTE_FIRST, Token, syntax_error, tokenize

COMPARISON = 4
# How tightly each operator binds, as in R's ?Syntax. Python's `in` is a comparison.
BINDING = {
    **dict.fromkeys(["|", "||", "or"], 1),
    **dict.fromkeys(["&", "&&", "and"], 2),
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in"], COMPARISON),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/"], 6),
    **dict.fromkeys(["%%", "%/%", "%in%", "%", "//"], 7),
    ":": 8,
    **dict.fromkeys(["^", "**"], 10),
}
_PREFIX_BINDING = {"!": 3, "+": 9, "-": 9}
_R_SPELLING = {
    "**": "^", "%": "%%", "//": "%/%", "in": "%in%", "&&": "&", "and": "&", "||": "|", "or": "|",
}  # fmt: skip
_CONSTANTS = {
    "TRUE": True, "True": True, "FALSE": False, "False": False, "NA": math.nan, "NULL": None,
    "Inf": math.inf, "np.inf": math.inf, "np.nan": math.nan, "np.pi": math.pi,
}  # fmt: skip
# A sum of n columns is a tree n deep.
_DEEPEST = 4 * limits.FORMULA_NESTING
# A list of stop words is long, and costs little.
_MOST_PIECES = 20_000


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Node:
    return Reader(text, BINDING).whole()


class Reader:
    """Precedence climbing. Only columns, constants, operators and calls can come out."""

    def __init__(self, text: str, binding: Mapping[str, int]) -> None:
        self._text, self._binding, self._at = text, binding, 0
        self._tokens = [*tokenize(text), Token("end", "", len(text), len(text))]
        limits.enforce(len(self._tokens) - 1, _MOST_PIECES, "pieces in one term", COMPUTE_FIRST)

    def whole(self) -> Node:
        node = self._expression(0, 0)
        self._expect("")
        layer: list[Node] = [node]
        for _ in range(_DEEPEST + 1):
            calls = [x for x in layer if isinstance(x, Call)]
            layer = [x for call in calls for x in (*call.arguments, *dict(call.keywords).values())]
            if not layer:
                return node
        raise self._too_deep()

    def _expression(self, floor: int, depth: int) -> Node:
        """Everything from here on that binds more tightly than `floor`."""
        if depth > _DEEPEST:
            raise self._too_deep()
        left, before = self._operand(depth), ""
        while (binding := self._binding.get(self._next.text, 0)) > floor:
            if binding == COMPARISON == self._binding.get(before):
                raise self._error("Comparisons cannot be chained. Write a < x & x < b.")
            spelling = self._take().text
            operator = _R_SPELLING.get(spelling, spelling)
            # Only powers group to the right.
            right = self._expression(binding - (operator == "^"), depth + 1)
            left = self.combined(operator, left, right, _R_SPELLING.get(before, before))
            before = spelling
        return left

    def combined(self, operator: str, left: Node, right: Node, before: str) -> Node:
        """`before` is the operator that made `left`, if no brackets came between."""
        if operator == before and operator in ("&", "|") and isinstance(left, Call):
            return Call(operator, (*left.arguments, right))
        return Call(operator, (left, right))

    def _operand(self, depth: int) -> Node:
        if self._next.text in _PREFIX_BINDING:
            sign = self._take().text
            return Call(sign, (self._expression(_PREFIX_BINDING[sign], depth + 1),))
        if self._skip("("):
            inner = self._expression(0, depth + 1)
            self._expect(")")
            return inner
        if self._skip("["):
            return self._call("c", "]", depth)
        if self._next.kind in ("operator", "end"):
            raise self._error("This is not a valid expression.")
        token = self._take()
        if token.kind == "name" and self._skip("("):
            return self._call(token.text, ")", depth)
        if token.kind == "number":
            return Constant(float(token.text.rstrip("L")))
        if token.kind == "string":
            return Constant(token.content)
        if token.text in _CONSTANTS:
            return Constant(_CONSTANTS[token.text])
        return Column(token.content)

    def _call(self, function: str, closing: str, depth: int) -> Node:
        arguments: list[Node] = []
        keywords: dict[str, Node] = {}
        while not self._skip(closing):
            if self._next.kind in ("name", "quoted") and self._tokens[self._at + 1].text == "=":
                if self._next.content in keywords:
                    raise self._error("This argument is given twice.")
                name, _ = self._take().content, self._take()
                keywords[name] = self._expression(0, depth + 1)
            elif keywords:
                raise self._error("Name this argument, as one before it has a name.")
            else:
                arguments.append(self._expression(0, depth + 1))
            if self._next.text != closing:
                self._expect(",")
        match function, arguments:
            case "Q", [Constant(value=str(column))] if not keywords:
                return Column(column)
            case "Q", _:
                raise self._error('Q takes one name in quotes, as in Q("a b").')
        return Call(function, tuple(arguments), tuple(keywords.items()))

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _skip(self, text: str) -> bool:
        found = self._next.text == text
        self._at += found
        return found

    def _expect(self, text: str) -> None:
        if not self._skip(text):
            raise self._error("A term may hold only columns, constants, operators and calls.")

    def _error(self, problem: str) -> DataError:
        return syntax_error(problem, self._text, self._next.start, self._next.end)

    def _too_deep(self) -> DataError:
        return DataError(
            f"Too many operations in one term: the limit is {_DEEPEST}. {COMPUTE_FIRST}"
        )
