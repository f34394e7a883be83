"""The inside of a term, as a small tree of columns, constants and calls."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError
from bayesnb.formula.tokens import Token, syntax_error, tokenize

# R binds & and | more loosely than comparisons, as Python does `and` and `or`.
_PYTHON_SPELLING = {
    "^": "**", "%%": "%", "%/%": "//", "%in%": "in", "!": "not",
    "&": "and", "&&": "and", "|": "or", "||": "or",
}  # fmt: skip
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%",
    ast.FloorDiv: "%/%", ast.USub: "-", ast.UAdd: "+", ast.Not: "!", ast.And: "&", ast.Or: "|",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.In: "%in%",
}  # fmt: skip
_CONSTANTS = {
    "TRUE": True, "True": True, "FALSE": False, "False": False, "NA": math.nan,
    "Inf": math.inf, "np.inf": math.inf, "np.nan": math.nan, "np.pi": math.pi,
}  # fmt: skip
# A sum of n columns is a tree n deep.
_DEEPEST = 4 * limits.FORMULA_NESTING


@dataclass(frozen=True)
class Column:
    name: str

    def __str__(self) -> str:
        return f"Q({self.name!r})"


@dataclass(frozen=True)
class Constant:
    value: float | bool | str

    def __str__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Call:
    """A function or operator applied. Its text names what it learns, in saved models too."""

    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[tuple[str, Node], ...] = ()

    def __str__(self) -> str:
        named = [f"{name}={node}" for name, node in self.keywords]
        return f"{self.function}({', '.join([*map(str, self.arguments), *named])})"


Node = Column | Constant | Call


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything inside it, innermost first."""
    if isinstance(node, Call):
        for child in (*node.arguments, *(value for _, value in node.keywords)):
            yield from walk(child)
    yield node


def columns_of(node: Node) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Column)))


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Node:
    tokens = tokenize(text)
    # Python parses only placeholders and operators, so it never sees a name from the data.
    python = " ".join(_python_token(tokens, i) for i in range(len(tokens)))
    limits.enforce(len(tokens), 2000, "pieces in one term", "Compute a column first.")
    try:
        tree = ast.parse(python, mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise syntax_error("This is not a valid expression.", text, 0, len(text)) from None
    return _Reader(text, tokens).node(tree.body, 0)


def _python_token(tokens: list[Token], at: int) -> str:
    token = tokens[at]
    if token.kind == "operator":
        return _PYTHON_SPELLING.get(token.text, token.text)
    follows_operand = at > 0 and (
        tokens[at - 1].text in (")", "]")
        or (tokens[at - 1].kind != "operator" and tokens[at - 1].text not in ("and", "or"))
    )
    return token.text if follows_operand and token.text in ("and", "or", "in") else f"t{at}"


class _Reader:
    """Turns the allowed parts of Python's tree into ours, and refuses the rest."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self._text, self._tokens = text, tokens

    def node(self, tree: Any, depth: int) -> Node:
        limits.enforce(depth, _DEEPEST, "operations in one term", "Compute a column first.")

        def call(function: str, *children: Any) -> Call:
            return Call(function, tuple([self.node(child, depth + 1) for child in children]))

        match tree:
            case ast.Name(id=placeholder):
                return self._leaf(self._token(placeholder))
            case ast.BinOp(
                op=ast.Mod() | ast.FloorDiv(), left=ast.BinOp(op=ast.Mult() | ast.Div()) as product
            ) if product.col_offset == tree.col_offset:
                # R binds %% tighter than * and /; Python does not.
                inner = ast.BinOp(product.right, tree.op, tree.right, col_offset=-1)
                return call(_OPERATORS[type(product.op)], product.left, inner)
            case (
                ast.BinOp(op=op, left=left, right=right)
                | ast.Compare(ops=[op], left=left, comparators=[right])
            ) if type(op) in _OPERATORS:
                return call(_OPERATORS[type(op)], left, right)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return call(_OPERATORS[type(op)], operand)
            case ast.BoolOp(op=op, values=values):
                return call(_OPERATORS[type(op)], *values)
            case ast.List(elts=items):
                return call("c", *items)
            case ast.Call(func=ast.Name(id=placeholder)) if all(k.arg for k in tree.keywords):
                name = self._token(placeholder)
                arguments = call("", *tree.args).arguments
                keywords = tuple(
                    (self._token(str(k.arg)).content, self.node(k.value, depth + 1))
                    for k in tree.keywords
                )
                return self._function(name, arguments, keywords)
        raise self._error("A term may hold only columns, constants, operators and calls.")

    def _token(self, placeholder: str) -> Token:
        return self._tokens[int(placeholder[1:])]

    def _leaf(self, token: Token) -> Node:
        if token.kind == "number":
            return Constant(float(token.text.rstrip("L")))
        if token.kind == "string":
            return Constant(token.content)
        if token.text in _CONSTANTS:
            return Constant(_CONSTANTS[token.text])
        return Column(token.content)

    def _function(
        self, name: Token, arguments: tuple[Node, ...], keywords: tuple[tuple[str, Node], ...]
    ) -> Node:
        if name.kind != "name":
            raise self._error(f"{name.text} is not a function.")
        if name.text != "Q":
            return Call(name.text, arguments, keywords)
        match arguments:
            case [Constant(value=str(column))] if not keywords:
                return Column(column)
        raise self._error('Q takes one name in quotes, as in Q("a b").')

    def _error(self, problem: str) -> DataError:
        return syntax_error(problem, self._text, 0, len(self._text))
