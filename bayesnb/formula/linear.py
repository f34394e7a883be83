"""A linear model's terms as plain numeric columns, coded and named as in R's model.matrix.

A factor on its own stays a factor, which the multivariate normal codes for itself.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

from bayesnb.core import limits
from bayesnb.formula.expression import Call, Column, Node, bare, function_of
from bayesnb.formula.functions import GIVE_NUMBERS
from bayesnb.formula.labels import MAKE_FACTORS
from bayesnb.formula.parser import Term, Variable, column_variable, variable
from bayesnb.formula.transforms import CONTRASTS, INDICATORS, State
from bayesnb.formula.transforms.poly import degree_of

_MOST_COLUMNS = 10_000
Members = tuple[Variable, ...]


def in_order(terms: Sequence[Term]) -> list[Term]:
    """Main effects, then pairs, and so on; each with its variables as they first appeared."""
    seen = dict.fromkeys(member.node for term in terms for member in term.variables)
    rank = {node: at for at, node in enumerate(seen)}
    return [
        term if term.is_joint else Term(tuple(sorted(term.variables, key=lambda x: rank[x.node])))
        for term in sorted(terms, key=lambda term: 1 if term.is_joint else len(term.variables))
    ]


def coded(term: Term, earlier: Sequence[Term], is_number: Callable[[str], bool]) -> Members | None:
    """The members of a product, each marked with its coding; None if the term is one column."""
    members = term.variables
    if term.is_joint or not (members[1:] or function_of(members[0].node) == "poly"):
        return None

    def coding(member: Variable) -> str | None:
        if _is_number(member.node, is_number):
            return None
        # A factor drops its first level where an earlier term spans what that level would add.
        rest = {x.node for x in members} - {member.node}
        is_spanned = any(rest <= {x.node for x in other.variables} for other in earlier)
        return CONTRASTS if is_spanned else INDICATORS

    codings = list(map(coding, members))
    if set(codings) == {INDICATORS} and all(_is_factor(x.node) for x in members):
        # An indicator for each combination is one joined factor.
        return None
    return tuple(
        variable(f"{how}({member.text})") if how else member
        for member, how in zip(members, codings, strict=True)
    )


def _is_number(node: Node, is_number: Callable[[str], bool]) -> bool:
    node = bare(node)
    return is_number(node.name) if isinstance(node, Column) else function_of(node) in GIVE_NUMBERS


def _is_factor(node: Node) -> bool:
    return isinstance(node, Column) or function_of(node) in (*MAKE_FACTORS, "cut")


def is_ready(members: Members, learned: Mapping[str, State]) -> bool:
    """Whether these are the members of a product that can be multiplied out now."""
    is_product = len(members) > 1 or function_of(members[0].node) == "poly"
    return is_product and all(str(x.node) in learned for x in members if _has_coding(x))


def _has_coding(member: Variable) -> bool:
    return function_of(member.node) in (CONTRASTS, INDICATORS)


def columns(members: Members, learned: Mapping[str, State]) -> dict[str, Variable]:
    """A product's columns by name, the first member varying fastest."""
    choices = [_columns_of(member, learned) for member in members]
    remedy = "Cross fewer variables, or merge their levels."
    limits.enforce(prod(map(len, choices)), _MOST_COLUMNS, "columns in one term", remedy)
    combinations = (zip(*chosen[::-1], strict=True) for chosen in product(*choices[::-1]))
    return {":".join(names): variable(" * ".join(texts)) for names, texts in combinations}


def _columns_of(member: Variable, learned: Mapping[str, State]) -> list[tuple[str, str]]:
    """The name and the expression of each."""
    node = member.node
    if isinstance(node, Call) and node.function == "poly":
        degrees = range(1, degree_of(node) + 1)
        names = [f"{member.name}{degree if degrees[1:] else ''}" for degree in degrees]
        return [(name, f".column({member.text}, {j})") for j, name in enumerate(names, 1)]
    if not _has_coding(member):
        return [(member.name, f"({_spelled(member)})")]
    name = variable(member.text.partition("(")[2][:-1]).name
    labels = learned[str(node)]
    if not labels:
        return [(name, member.text)]
    each = [(f"{name}{label}", f"({member.text} == {j})") for j, label in enumerate(labels, 1)]
    return each[function_of(node) == CONTRASTS :]


def _spelled(member: Variable) -> str:
    return column_variable(member.name).text if isinstance(member.node, Column) else member.text
