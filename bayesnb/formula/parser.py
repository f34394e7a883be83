"""A formula's text as a response and a list of terms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bayesnb.core import limits
from bayesnb.core.errors import DataError
from bayesnb.formula.caller import is_masked
from bayesnb.formula.expression import Call, Column, Constant, Node
from bayesnb.formula.grammar import parse_expression
from bayesnb.formula.tokens import Token, syntax_error, tokenize

_FORMULA_OPERATORS = ("~", "+", "-", ":", "(", ")")
# What only a linear model has use for, and why naive Bayes has none.
_LINEAR_OPERATORS = {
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


DOT = Term(())


@dataclass(frozen=True)
class Compound:
    """Groups of terms under ``:``, ``*`` or ``/``; or one group, to a `power`."""

    name: str
    operator: str
    groups: tuple[Steps, ...]
    power: int = 1
    column = None


# Each adds (True) or removes (False) terms, from left to right.
Steps = tuple[tuple[bool, Term | Compound], ...]


@dataclass(frozen=True)
class Formula:
    """`intercepts` has any 0 or 1 that stood among the terms."""

    response: Variable
    steps: Steps
    linear: bool = False
    intercepts: tuple[str, ...] = ()
    has_own_poly: bool = False


def parse_formula(text: str, linear: bool = False) -> Formula:
    """A `linear` model's formula may cross its terms and hold poly()."""
    formula = _parsed(text, linear)
    is_own = linear and "poly" in text and is_masked("poly")
    return replace(formula, has_own_poly=True) if is_own else formula


@lru_cache(maxsize=128)
def _parsed(text: str, linear: bool) -> Formula:
    import patsy
    from patsy.infix_parser import Operator
    from patsy.parse_formula import parse_formula as parse_tree

    masked = _masked(text, linear)
    try:
        tree = parse_tree(masked, [Operator("^", 2, 500)])
    except patsy.PatsyError as error:
        span = (error.origin.start, error.origin.end) if error.origin else (0, len(text))
        raise syntax_error(f"The formula cannot be read: {error.message}.", text, *span) from None
    if len(tree.args) != 2:
        raise DataError(f"A formula needs a response and a ~, as in 'y ~ .'; got {text[:200]!r}.")
    left, right = _steps(tree.args[0], text, 0), _steps(tree.args[1], text, 0)
    match left:
        case [(True, Term(variables=[response], is_joint=False))]:
            return Formula(response, right, linear, tuple(x for x in "01" if x in masked))
    raise _error_at(tree.args[0], "The response must be one column or expression.", text)


def _masked(text: str, linear: bool) -> str:
    """`text` with each name and call overwritten by letters, so that patsy's carets still fit."""
    tokens, masked, at, depth = tokenize(text), [" "] * len(text), 0, 0
    _refuse_two_frames(tokens, text)
    operators = (*_FORMULA_OPERATORS, *_LINEAR_OPERATORS)
    while at < len(tokens):
        token, last = tokens[at], _end_of_call(tokens, at, text)
        is_operand = token.kind != "operator"
        if token.text in _LINEAR_OPERATORS and not linear:
            raise syntax_error(_LINEAR_OPERATORS[token.text], text, *token[2:])
        if token.kind == "string" or not (is_operand or token.text in operators):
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
                token.text if token.text in ("0", "1") else "2" * len(token.text)
            )
        at = last + 1
    if depth:
        raise syntax_error("A bracket is not closed.", text, text.rfind("("), len(text))
    return "".join(masked)


def _refuse_two_frames(tokens: list[Token], text: str) -> None:
    members = [token for token in tokens if token.kind == "member"]
    for token in members:
        if token.text.partition("$")[0] != members[0].text.partition("$")[0]:
            problem = "Every column comes from the one data set given. Put this one in it."
            raise syntax_error(problem, text, token.start, token.end)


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


def _steps(tree: Any, text: str, depth: int) -> Steps:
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
    return tuple((adds, x) for adds, part in operands[::-1] for x in _terms(part, text, depth))


def _terms(tree: Any, text: str, depth: int) -> list[Term | Compound]:
    if tree.type in ("ZERO", "ONE"):
        return []
    if tree.type in _REFUSALS:
        raise _error_at(tree.token or tree, _REFUSALS[tree.type], text)
    name = text[tree.origin.start : tree.origin.end]
    if tree.type in ("+", "-"):
        steps = _steps(tree, text, depth + 1)
        is_sum = all(adds for adds, _ in steps)
        return [term for _, term in steps] if is_sum else [Compound(name, "^", (steps,))]
    if tree.type in ("^", "**"):
        base, exponent = tree.args
        power = text[exponent.origin.start : exponent.origin.end].strip("() L")
        if not (power.isascii() and power.isdigit() and len(power) < 4 and int(power)):
            raise _error_at(exponent, "A power of terms is a small whole number.", text)
        return [Compound(name, "^", (_steps(base, text, depth + 1),), int(power))]
    if tree.args:
        return [Compound(name, tree.type, tuple(_steps(x, text, depth + 1) for x in tree.args))]
    return list(_listed(_atom(name)))


def _listed(term: Term) -> list[Term]:
    """R users write c(a, b) and c("a", "b") for (a + b)."""
    match term:
        case Term([Variable(node=Call("c", [_, *_] as items, ()))], is_joint=False):
            names = [x.value if isinstance(x, Constant) else getattr(x, "name", 0) for x in items]
            if all(isinstance(name, str) for name in names):
                return [Term((column_variable(name),)) for name in names]
    return [term]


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
    if len(tokens) == 1 and tokens[0].kind in ("name", "quoted", "member"):
        return Variable(text, Column(tokens[0].content))
    return Variable(text, parse_expression(text))


def column_variable(name: object) -> Variable:
    escaped = str(name).replace("\\", "\\\\").replace("`", "\\`")
    return Variable(f"`{escaped}`", Column(str(name)))


def _error_at(part: Any, problem: str, text: str) -> DataError:
    return syntax_error(problem, text, part.origin.start, part.origin.end)
