"""Which columns a model uses and how it computes the rest: a formula, resolved against data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.checks.identifiers import find_identifiers
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.table import Table
from bayesnb.formula.caller import Functions
from bayesnb.formula.evaluator import Evaluator
from bayesnb.formula.expression import Call, Column, Node, columns_of
from bayesnb.formula.parser import DOT, Formula, Term, Variable
from bayesnb.formula.transforms import TRANSFORMS, Mergeable, State, learners


@dataclass(frozen=True)
class ResolvedFormula:
    """`variables` names every predictor column, plain or computed, in the formula's order.

    A computed one is an expression, or several that are joined into one factor. `response` is
    None when the labels came apart from the data. `learned` is what transforms took from
    the training data, and `edges` what quantile bins did.
    """

    response: Variable | None
    response_name: Hashable
    variables: tuple[Hashable, ...]
    computed: dict[Hashable, tuple[Variable, ...]]
    joints: dict[str, tuple[Hashable, ...]]
    learned: dict[str, State] = field(default_factory=dict)
    edges: dict[Hashable, tuple[float, ...]] = field(default_factory=dict)
    functions: Functions = field(default_factory=dict)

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
        """The response, and everything that is computed."""
        members = [member for members in self.computed.values() for member in members]
        return members + ([self.response] if self.response else [])

    def learns(self, name: Hashable) -> bool:
        """Whether a variable depends on what the training data taught."""
        return any(map(learners, self.nodes(name)))

    def next_lesson(self, of_response: bool = False) -> Lesson | None:
        """What the next pass over the training data has to find; None once all is known."""
        variables = [x for x in self.expressions() if x is self.response or not of_response]
        unknown = {
            c: x.name for x in variables for c in learners(x.node) if str(c) not in self.learned
        }
        ready = {c: term for c, term in unknown.items() if not unknown.keys() & learners(c)[:-1]}
        return Lesson(self, ready) if ready else None

    def check_learned(self) -> None:
        """A ValueError unless each transform has a state that it can use."""
        for call in (c for variable in self.expressions() for c in learners(variable.node)):
            state = self.learned.get(str(call))
            if not (isinstance(state, tuple) and TRANSFORMS[call.function].is_sound(state)):
                raise ValueError("a term lacks its state")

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
        return replace(self.design, learned=self.design.learned | states)


def resolve(
    formula: Formula | None, reserved: Sequence[Hashable], tables: Sequence[Table]
) -> tuple[ResolvedFormula, Notes]:
    """Expand `.` (all there is without a formula) over the columns that are not `reserved`."""
    table, notes = tables[0], Notes()

    def actual(names: Sequence[Hashable]) -> list[Hashable]:
        return [table.names[position] for position in table.positions(names)] if names else []

    response = formula.response if formula else None
    outcome = actual(columns_of(response.node)) if response else []
    left_out = {*outcome, *actual(reserved)}
    # A plain column stands for itself; None marks one that only `.` brought in.
    terms: dict[object, Term | None] = {}
    for adds, term in formula.steps if formula else [(True, DOT)]:
        used = actual([c for variable in term.variables for c in columns_of(variable.node)])
        if term == DOT:
            step: dict[object, Term | None] = dict.fromkeys(table.names)
            for name in left_out:
                del step[name]
            if adds:
                terms = terms | step | terms if terms else step
            else:
                terms = {key: terms[key] for key in terms if key not in step}
        elif not adds:
            terms.pop(term.identity if term.column is None else used[0], None)
        elif leaked := set(used).intersection(outcome):
            raise DataError(f"{show_all(leaked)} is the response, so it cannot be a predictor too.")
        else:
            terms[term.identity if term.column is None else used[0]] = term
    unnamed = tuple([key for key, term in terms.items() if term is None])
    identifiers = find_identifiers(tables, unnamed)
    notes.add(
        "These columns only identify rows, or are blank, so they were left out: {}. To use one, "
        "name it in the formula.",
        *map(show, identifiers),
    )
    for name in identifiers:
        del terms[name]
    if not terms:
        cause = f": {show_all(identifiers)} only identifies rows" if identifiers else ""
        raise DataError(f"There is no predictor{cause}.")
    return _design(response, terms), notes


def _design(response: Variable | None, terms: dict[object, Term | None]) -> ResolvedFormula:
    name = response.name if response else "Y"
    if not any(terms.values()):
        return ResolvedFormula(response, name, tuple(terms), {}, {})
    variables: list[Hashable] = []
    computed: dict[Hashable, tuple[Variable, ...]] = {}
    joints: dict[str, tuple[Hashable, ...]] = {}
    members: list[Hashable] = []
    for key, term in terms.items():
        if term is None or term.column is not None:
            variables.append(key)
        elif term.is_joint:
            joints[term.name] = tuple(variable.name for variable in term.variables)
            variables += joints[term.name]
            computed.update(
                {x.name: (x,) for x in term.variables if not isinstance(x.node, Column)}
            )
        else:
            variables.append(term.name)
            computed[term.name] = term.variables
            members += [variable.name for variable in term.variables] if term.variables[1:] else []
    if computed or joints:
        _refuse_repeats(variables + members)
    return ResolvedFormula(response, name, tuple(variables), computed, joints)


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
    uses = Counter(c for term in terms for c in {c for x in term for c in design.columns_behind(x)})
    notes.add(
        "The evidence of {} counts twice, as more than one term uses it. Keep one of those terms, "
        "or put them in one joint().",
        *(show(column) for column, count in uses.items() if count > 1),
    )
