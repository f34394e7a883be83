"""From a formula's steps to its terms, once the data says what `.` stands for."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence

from bayesnb.core import limits
from bayesnb.core.errors import DataError, Notes, show, show_all
from bayesnb.data.checks.identifiers import leave_out, note_identifiers
from bayesnb.data.checks.misreads import quoted
from bayesnb.data.head import Head
from bayesnb.formula.expression import columns_of
from bayesnb.formula.parser import DOT, Compound, Formula, Steps, Term, column_variable

# A plain column's key is its name in the data; None marks one that only `.` brought in.
Terms = dict[object, Term | None]
_MOST_TERMS = 100_000


class Expansion:
    """`.` never stands for a `reserved` column."""

    def __init__(
        self,
        formula: Formula | None,
        reserved: Sequence[Hashable],
        head: Head,
        chosen: Collection[Hashable],
    ) -> None:
        self._formula, self._head, self.notes = formula, head, Notes()
        self._outcome = self._actual(columns_of(formula.response.node)) if formula else []
        self._left_out = {*self._outcome, *self._actual(reserved)}
        self._chosen = chosen
        self._identifiers: list[Hashable] = []

    def terms(self) -> Terms:
        self._refuse_ambiguous_intercept()
        if self._formula is None:
            terms = self._part(DOT)
            note_identifiers(self._head, self._unnamed(terms), self.notes)
        else:
            terms = self._without_identifiers(self._sum(self._formula.steps))
        if leaked := self._used(terms).intersection(self._outcome):
            raise DataError(f"{show_all(leaked)} is the response, so it cannot be a predictor too.")
        if not terms:
            if not self._identifiers:
                raise DataError("There is no predictor.")
            raise DataError(
                f"There is no predictor: {show_all(self._identifiers)} only identifies rows. If "
                f"that is free text, write words({quoted(self._identifiers[0])})."
            )
        return terms

    def _refuse_ambiguous_intercept(self) -> None:
        for number in self._formula.intercepts if self._formula else ():
            if any(str(x) == number and x not in self._left_out for x in self._head[0].names):
                raise DataError(
                    f"{number} in a formula is the intercept, but the data has a column of that "
                    f"name. Write `{number}` in backticks for the column; an intercept has no "
                    "effect here, so leave it out."
                )

    def _actual(self, names: Sequence[Hashable]) -> list[Hashable]:
        table = self._head[0]
        return [table.names[position] for position in table.positions(names)] if names else []

    def _columns(self, term: Term) -> list[Hashable]:
        return self._actual([c for variable in term.variables for c in columns_of(variable.node)])

    def _used(self, terms: Terms) -> set[Hashable]:
        """The columns that terms name."""
        return {column for term in filter(None, terms.values()) for column in self._columns(term)}

    def _key(self, term: Term) -> object:
        columns = self._columns(term)
        if term.column is not None:
            return columns[0]
        return term.is_joint, frozenset(variable.node for variable in term.variables)

    def _sum(self, steps: Steps) -> Terms:
        terms: Terms = {}
        for adds, part in steps:
            step = self._part(part)
            if not adds:
                self._subtract(terms, step)
            elif terms:
                terms.update({key: term or terms.get(key) for key, term in step.items()})
            else:
                terms = step
        return terms

    def _subtract(self, terms: Terms, step: Terms) -> None:
        for key, term in step.items():
            if key in terms:
                del terms[key]
            elif term and key not in self._left_out and key not in self._identifiers:
                self.notes.add(
                    "Subtracting {} had no effect: a formula is read from left to right, and no "
                    "such term comes before it.",
                    show(term.name),
                )

    def _part(self, part: Term | Compound) -> Terms:
        if part == DOT:
            everything: Terms = dict.fromkeys(self._head[0].names)
            for name in self._left_out:
                del everything[name]
            return everything
        if isinstance(part, Term):
            return {self._key(part): part}
        groups = [self._sum(steps) for steps in part.groups]
        if part.operator == "^" and part.power == 1:
            return groups[0]
        left, right = self._crossable(groups[0], part), self._crossable(groups[-1], part)
        if part.operator == "^":
            for _ in range(min(part.power, len(right)) - 1):
                left = self._distinct([*left, *_crossed(left, right)])
            crossed = left
        elif part.operator == "/":
            outer = Term(tuple(variable for term in left for variable in term.variables))
            crossed = [*left, *_crossed([outer], right)]
        else:
            crossed = (left + right if part.operator == "*" else []) + _crossed(left, right)
        return {self._key(term): term for term in self._distinct(crossed)}

    def _distinct(self, terms: list[Term]) -> list[Term]:
        distinct: dict[object, Term] = {}
        for term in terms:
            distinct.setdefault(self._key(term), term)
        return list(distinct.values())

    def _crossable(self, terms: Terms, part: Compound) -> list[Term]:
        is_linear = self._formula and self._formula.linear
        if any(term.is_joint if term else not is_linear for term in terms.values()):
            raise DataError(f"Only named factors can be joined with ':', unlike in {part.name}.")
        kept = self._without_identifiers(terms)
        return [term or Term((column_variable(key),)) for key, term in kept.items()]

    def _unnamed(self, terms: Terms) -> tuple[Hashable, ...]:
        if not (self._chosen or any(terms.values())):
            return tuple(terms)
        return tuple([x for x, term in terms.items() if term is None and x not in self._chosen])

    def _without_identifiers(self, terms: Terms) -> Terms:
        identifiers = leave_out(self._head, self._unnamed(terms), self._used(terms), self.notes)
        self._identifiers += identifiers
        for name in identifiers:
            del terms[name]
        return terms


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    limits.enforce(len(left) * len(right), _MOST_TERMS, "terms", "Join fewer.")
    return [
        Term(tuple({x.node: x for x in a.variables + b.variables}.values()))
        for a in left
        for b in right
    ]
