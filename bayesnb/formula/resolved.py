"""Which columns a model uses and how it computes the rest: a formula, resolved against data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.head import Head
from bayesnb.data.table import Table
from bayesnb.formula import linear
from bayesnb.formula.caller import Functions
from bayesnb.formula.evaluator import Evaluator
from bayesnb.formula.expansion import Expansion, Terms
from bayesnb.formula.expression import Call, Column, Node, bare, columns_of, function_of, walk
from bayesnb.formula.parser import Formula, Term, Variable, column_variable
from bayesnb.formula.transforms import TRANSFORMS, Mergeable, State, learners
from bayesnb.formula.transforms.levels import are_declared_levels, declared_levels


@dataclass(frozen=True)
class ResolvedFormula:
    """`variables` names every predictor column, plain or computed, in the formula's order.

    A computed one is an expression, or several that are joined into one factor. `response` is
    None when the labels came apart from the data. `learned` is what transforms took from
    the training data. `origins` has the term of each column that a linear model's product or
    polynomial became.
    """

    response: Variable | None
    response_name: Hashable
    variables: tuple[Hashable, ...]
    computed: dict[Hashable, tuple[Variable, ...]]
    joints: dict[str, tuple[Hashable, ...]]
    learned: dict[str, State] = field(default_factory=dict)
    functions: Functions = field(default_factory=dict)
    origins: dict[Hashable, str] = field(default_factory=dict)

    def term_of(self, name: Hashable) -> Hashable:
        """What the formula calls the term that a variable is, or is a column of."""
        return self.origins.get(name, name)

    def nodes(self, name: Hashable) -> list[Node]:
        return [variable.node for variable in self.computed.get(name, ())]

    def columns_behind(self, name: Hashable) -> list[Hashable]:
        if name not in self.computed:
            return [name]
        return list(dict.fromkeys(c for node in self.nodes(name) for c in columns_of(node)))

    def inputs(self) -> Sequence[Hashable]:
        """The columns that new data must have."""
        if not self.computed:
            return self.variables
        return list(dict.fromkeys(c for name in self.variables for c in self.columns_behind(name)))

    def grouped(self) -> set[Hashable]:
        """The variables that are inside a joint()."""
        return {name for members in self.joints.values() for name in members}

    def expressions(self) -> list[Variable]:
        """Everything that is computed, the response last if it is."""
        members = [member for members in self.computed.values() for member in members]
        response = self.response
        return [*members, response] if response and type(response.node) is not Column else members

    def _learners(self, node: Node) -> list[Call]:
        return learners(node, self.functions)

    def learns(self, name: Hashable) -> bool:
        """Whether a variable depends on what the training data taught."""
        return bool(self.lessons_of(name))

    def lessons_of(self, name: Hashable) -> list[Call]:
        """The calls in a variable that learn from the training data."""
        return [call for node in self.nodes(name) for call in self._learners(node)]

    def only_rescales(self, name: Hashable) -> bool:
        """Whether all that a variable learns is its own units and origin."""
        calls = self.lessons_of(name)
        is_outermost = len(calls) == 1 and self.nodes(name) == calls
        return is_outermost and TRANSFORMS[calls[0].function].only_rescales

    def next_lesson(self, of_response: bool = False) -> Lesson | None:
        """What the next pass over the training data has to find; None once all is known."""
        variables = [x for x in self.expressions() if x is self.response or not of_response]
        if not variables:
            return None
        unknown = {
            c: x.name
            for x in variables
            for c in self._learners(x.node)
            if str(c) not in self.learned
        }
        ready = {
            c: term for c, term in unknown.items() if not unknown.keys() & self._learners(c)[:-1]
        }
        return Lesson(self, ready) if ready else None

    def check_learned(self) -> None:
        """A ValueError unless each transform has a state that it can use."""
        for call in (c for variable in self.expressions() for c in self._learners(variable.node)):
            state = self.learned.get(str(call))
            if not (isinstance(state, tuple) and TRANSFORMS[call.function].is_sound(state)):
                raise ValueError("a term lacks its state")
        for name in self.inputs() if self.learned else ():
            state = self.learned.get(str(Column(str(name))))
            if state is not None and not are_declared_levels(state):
                raise ValueError("a column's levels are impossible")

    def evaluator(self, table: Table, training: bool = False) -> Evaluator:
        return Evaluator(table, self.learned, self.functions, training)

    def completed(self, table: Table, training: bool = False) -> Table:
        """`table` with the computed columns."""
        if not self.computed:
            return table
        evaluator = self.evaluator(table, training)
        return table.with_columns(
            {
                name: evaluator.joined(members, str(name))
                if members[1:]
                else evaluator.column(members[0])
                for name, members in self.computed.items()
            }
        )

    def only(self, names: Collection[Hashable]) -> ResolvedFormula:
        """The design of some of the variables; a joint term's go together."""
        return replace(
            self,
            variables=tuple(name for name in self.variables if name in names),
            computed={name: x for name, x in self.computed.items() if name in names},
            joints={label: x for label, x in self.joints.items() if x[0] in names},
        )


@dataclass(frozen=True)
class Lesson:
    """The calls that can learn in one pass, each with the term that it is in."""

    design: ResolvedFormula
    calls: dict[Call, str]

    @property
    def term(self) -> str:
        """A term to name in messages."""
        return next(iter(self.calls.values()))

    def summarise(self, table: Table, weights: Floats | None) -> list[Mergeable]:
        evaluator = self.design.evaluator(table, training=True)
        return [evaluator.summary(call, term, weights) for call, term in self.calls.items()]

    @staticmethod
    def merge(first: list[Mergeable], second: list[Mergeable]) -> list[Mergeable]:
        with np.errstate(all="ignore"):
            return [a.merge(b) for a, b in zip(first, second, strict=True)]

    def learned(self, summaries: list[Mergeable]) -> ResolvedFormula:
        """The design, once it knows what the summaries of all the rows tell."""
        pairs = zip(self.calls, summaries, strict=True)
        states = {str(call): TRANSFORMS[call.function].state(x) for call, x in pairs}
        return _multiplied_out(replace(self.design, learned=self.design.learned | states))


def resolve(
    formula: Formula | None,
    reserved: Sequence[Hashable],
    tables: Head,
    chosen: Collection[Hashable] = (),
) -> tuple[ResolvedFormula, Notes]:
    """Expand `.` (all there is without a formula) over the columns that are not `reserved`.

    A column that the user has `chosen` in another way stays, whatever it looks like.
    """
    expansion = Expansion(formula, reserved, tables, chosen)
    terms, response = expansion.terms(), formula.response if formula else None
    design = ResolvedFormula(response, response.name if response else "Y", tuple(terms), {}, {})
    if formula and any(term and term.column is None for term in terms.values()):
        design = _with_terms(design, terms, formula, tables)
    nodes = [x.node for x in design.expressions()]
    if nodes and (levels := declared_levels(nodes, tables)):
        design = replace(design, learned=levels)
    return design, expansion.notes


def _with_terms(
    design: ResolvedFormula, terms: Terms, formula: Formula, tables: Sequence[Table]
) -> ResolvedFormula:
    def is_number(name: str) -> bool:
        return all(table.kinds([name]) == ["number"] for table in tables)

    listed = [term or Term((column_variable(key),)) for key, term in terms.items()]
    actual = {term.column: key for term, key in zip(listed, terms, strict=True)}
    listed = linear.in_order(listed) if formula.linear else listed
    variables: list[Hashable] = []
    computed: dict[Hashable, tuple[Variable, ...]] = {}
    joints: dict[str, tuple[Hashable, ...]] = {}
    origins: dict[Hashable, str] = {}
    members: list[Hashable] = []
    for at, term in enumerate(listed):
        names = [variable.name for variable in term.variables]
        if term.column is not None:
            variables.append(actual[term.column])
        elif term.is_joint:
            joints[term.name] = tuple(names)
            variables += names
            computed |= {x.name: (x,) for x in term.variables if not isinstance(x.node, Column)}
        else:
            variables.append(term.name)
            computed[term.name] = term.variables
            is_product = formula.linear and (names[1:] or not formula.has_own_poly)
            if is_product and (coded := linear.coded(term, listed[:at], is_number)):
                computed[term.name], origins[term.name] = coded, term.name
            members += names if names[1:] and not formula.linear else []
    _refuse_repeats(variables + members)
    return _multiplied_out(
        replace(
            design, variables=tuple(variables), computed=computed, joints=joints, origins=origins
        )
    )


def _multiplied_out(design: ResolvedFormula) -> ResolvedFormula:
    """With columns in place of each product whose factors' levels are known by now."""
    products = {
        name: linear.columns(members, design.learned)
        for name, members in design.computed.items()
        if name in design.origins and linear.is_ready(members, design.learned)
    }
    if not products:
        return design
    variables = [column for name in design.variables for column in products.get(name, [name])]
    _refuse_repeats(variables)
    computed = {name: x for name, x in design.computed.items() if name not in products}
    origins = {name: x for name, x in design.origins.items() if name not in products}
    for name, columns in products.items():
        computed |= {column: (expression,) for column, expression in columns.items()}
        origins |= dict.fromkeys(columns, design.origins[name])
    return replace(design, variables=tuple(variables), computed=computed, origins=origins)


def _refuse_repeats(names: list[Hashable]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(
            f"{show_all(repeated)} would count twice, being in two terms. Keep each in one; "
            f"after '.', subtract it first: . - {quoted(repeated[0])} + ..."
        )


def note_shared_columns(design: ResolvedFormula, notes: Notes) -> None:
    """Different functions of one column are allowed, as in R, but are not independent."""
    if not design.computed:
        return
    grouped = design.grouped()
    terms = [*design.joints.values(), *((x,) for x in design.variables if x not in grouped)]
    # A text's length, or a flag for a missing value, is not the evidence of the value again.
    aspects = ({x for name in term for x in _aspects(design, name)} for term in terms)
    uses = Counter(aspect for own in aspects for aspect in own)
    notes.add(
        "The evidence of {} counts twice, as more than one term uses it. Keep one of those terms, "
        "or put them in one joint().",
        *(show(column) for (column, _), count in uses.items() if count > 1),
    )


def _aspects(design: ResolvedFormula, name: Hashable) -> list[tuple[Hashable, str | None]]:
    called = {function_of(x) for node in design.nodes(name) for x in walk(node)}
    is_flag = [function_of(bare(node)) for node in design.nodes(name)] == ["is.na"]
    aspect = "is.na" if is_flag else "nchar" if "nchar" in called else None
    return [(column, aspect) for column in design.columns_behind(name)]
