"""A formula's text as a response and a list of terms."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError
from bayesnb.formula.expression import Column, Node, parse_expression
from bayesnb.formula.tokens import Token, syntax_error, tokenize

_FORMULA_OPERATORS = ("~", "+", "-", ":", "(", ")")
_MOST_EXPANDED_TERMS = 100_000
_REFUSED_OPERATORS = {
    "*": "a*b means a + b + a:b, which would count each column twice. Write a + b, or a:b for "
    "one joint factor, or I(a*b) for the product.",
    "/": "Nesting with / has no meaning here. Write I(a/b) for the ratio.",
    "^": "A power of terms has no meaning here. Write I(x^2) for the square.",
    "**": "A power of terms has no meaning here. Write I(x**2) for the square.",
}
_REFUSALS = {
    "~": "A formula has one ~.",
    "NUMBER": "A number is not a term. Put a column of that name in backticks.",
}


@dataclass(frozen=True)
class Variable:
    """A column or an expression. `text` spells it in a formula; `name` is what users see."""

    text: str
    node: Node

    @property
    def name(self) -> str:
        return self.node.name if isinstance(self.node, Column) else self.text


@dataclass(frozen=True)
class Term:
    """One variable, several joined by ``:``, or the members of ``joint()``; none for ``.``."""

    variables: tuple[Variable, ...]
    is_joint: bool = False

    @property
    def name(self) -> str:
        names = [variable.name for variable in self.variables]
        return f"joint({', '.join(names)})" if self.is_joint else ":".join(names)

    @property
    def column(self) -> str | None:
        """The column's name, if the term is nothing but a column."""
        node = self.variables[0].node if len(self.variables) == 1 else None
        return node.name if isinstance(node, Column) and not self.is_joint else None

    @property
    def identity(self) -> object:
        return self.is_joint, frozenset(variable.node for variable in self.variables)


DOT = Term(())


@dataclass(frozen=True)
class Formula:
    """`steps` add (True) or remove (False) a term, from left to right."""

    response: Variable
    steps: tuple[tuple[bool, Term], ...]


@lru_cache(maxsize=128)
def parse_formula(text: str) -> Formula:
    import patsy
    from patsy.parse_formula import parse_formula as parse_tree

    try:
        tree = parse_tree(_masked(text))
    except patsy.PatsyError as error:
        span = (error.origin.start, error.origin.end) if error.origin else (0, len(text))
        raise syntax_error(f"The formula cannot be read: {error.message}.", text, *span) from None
    if len(tree.args) != 2:
        raise DataError(f"A formula needs a response and a ~, as in 'y ~ .'; got {text[:200]!r}.")
    left, right = _steps(tree.args[0], text, 0), _steps(tree.args[1], text, 0)
    match left:
        case [(True, Term(variables=[response], is_joint=False))]:
            return Formula(response, tuple(right))
    raise _error_at(tree.args[0], "The response must be one column or expression.", text)


def _masked(text: str) -> str:
    """`text` with each name and call overwritten by letters, so that patsy's carets still fit."""
    tokens, masked, at, depth = tokenize(text), [" "] * len(text), 0, 0
    while at < len(tokens):
        token, last = tokens[at], _end_of_call(tokens, at, text)
        is_operand = token.kind != "operator"
        if token.text in _REFUSED_OPERATORS:
            raise syntax_error(_REFUSED_OPERATORS[token.text], text, *token[2:])
        if token.kind == "string" or not (is_operand or token.text in _FORMULA_OPERATORS):
            problem = "This cannot stand between terms. Use I(...) or factor(...) for an "
            raise syntax_error(f"{problem}expression, backticks for a name.", text, *token[2:])
        if at and (is_operand or token.text == "(") and _ends_operand(tokens[at - 1]):
            problem = "An operator is missing. Put a name with spaces or signs in backticks."
            raise syntax_error(problem, text, tokens[at - 1].start, token.end)
        depth += (token.text == "(") - (token.text == ")")
        if depth < 0:
            raise syntax_error("This bracket closes nothing.", text, *token[2:])
        for position in range(token.start, tokens[last].end):
            masked[position] = "v" if is_operand else text[position]
        if token.kind == "number":
            masked[token.start : token.end] = (
                token.text if token.text in "01" else "2" * len(token.text)
            )
        at = last + 1
    if depth:
        raise syntax_error("A bracket is not closed.", text, text.rfind("("), len(text))
    return "".join(masked)


def _ends_operand(token: Token) -> bool:
    return token.kind != "operator" or token.text == ")"


def _end_of_call(tokens: list[Token], at: int, text: str) -> int:
    """The last token of the call that starts at `at`; `at` itself if none does."""
    if tokens[at].kind != "name" or at + 1 == len(tokens) or tokens[at + 1].text != "(":
        return at
    depth = 0
    for last in range(at + 1, len(tokens)):
        depth += (tokens[last].text == "(") - (tokens[last].text == ")")
        if not depth:
            return last
    raise syntax_error("A bracket is not closed.", text, tokens[at].start, len(text))


def _steps(tree: Any, text: str, depth: int) -> list[tuple[bool, Term]]:
    limits.enforce(depth, 4 * limits.FORMULA_NESTING, "operators in one term", "Simplify it.")
    # A long sum is a deep tree, so it is unwound in a loop.
    operands = []
    while tree.type in ("+", "-"):
        operands.append((tree.type == "+", tree.args[-1]))
        if len(tree.args) == 1:
            break
        tree = tree.args[0]
    else:
        operands.append((True, tree))
    steps: list[tuple[bool, Term]] = []
    for adds, operand in reversed(operands):
        if operand.type not in ("+", "-"):
            steps += [(adds, term) for term in _terms(operand, text, depth)]
        elif adds:
            steps += _steps(operand, text, depth + 1)
        else:
            steps += [(False, term) for term in _listed(operand, text, depth)]
        limits.enforce(len(steps), _MOST_EXPANDED_TERMS, "terms", "Write '.' for the rest.")
    return steps


def _listed(tree: Any, text: str, depth: int) -> list[Term]:
    terms: dict[object, Term] = {}
    for adds, term in _steps(tree, text, depth + 1):
        if adds:
            terms.setdefault(term.identity, term)
        else:
            terms.pop(term.identity, None)
    return list(terms.values())


def _terms(tree: Any, text: str, depth: int) -> list[Term]:
    if tree.type in ("ZERO", "ONE"):
        return []
    if tree.type in _REFUSALS:
        raise _error_at(tree.token or tree, _REFUSALS[tree.type], text)
    if tree.type == ":":
        left, right = (_listed(side, text, depth) for side in tree.args)
        if any(not term.variables or term.is_joint for term in left + right):
            raise _error_at(tree, "Only named factors can be joined with ':'.", text)
        limits.enforce(len(left) * len(right), _MOST_EXPANDED_TERMS, "terms", "Join fewer.")
        return [Term(tuple(dict.fromkeys(a.variables + b.variables))) for a in left for b in right]
    return [_atom(text[tree.origin.start : tree.origin.end])]


def _atom(text: str) -> Term:
    tokens = tokenize(text)
    if text == ".":
        return DOT
    if len(tokens) == 1 or tokens[0].text != "joint":
        return Term((variable(text),))
    members, depth, start = [], 0, tokens[1].end
    for token in tokens[1:]:
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if not depth or (depth == 1 and token.text == ","):
            members.append(variable(text[start : token.start].strip()))
            start = token.end
    return Term(tuple(dict.fromkeys(members)), is_joint=True)


def variable(text: str) -> Variable:
    tokens = tokenize(text)
    if len(tokens) == 1 and tokens[0].kind in ("name", "quoted"):
        return Variable(text, Column(tokens[0].content))
    return Variable(text, parse_expression(text))


def _error_at(part: Any, problem: str, text: str) -> DataError:
    return syntax_error(problem, text, part.origin.start, part.origin.end)
