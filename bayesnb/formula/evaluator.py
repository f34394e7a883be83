"""A term's values for the rows of a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor, column_kind, missing_cells, read_factor, read_numbers
from bayesnb.data.documents import Documents
from bayesnb.data.table import Table
from bayesnb.formula import caller
from bayesnb.formula.expression import Call, Column, Constant, Node, bare, columns_of
from bayesnb.formula.functions import Value, numbers
from bayesnb.formula.labels import MAKE_FACTORS, ORDERINGS
from bayesnb.formula.parser import Variable
from bayesnb.formula.transforms import TRANSFORMS, Mergeable, State
from bayesnb.formula.transforms.levels import USE_ORDER, in_training_order, placed
from bayesnb.formula.vocabulary import BUILT_IN, CHOICES, TAKE_ANYTHING, TAKE_NUMBERS


@dataclass(frozen=True)
class Evaluator:
    """`training` asks for the caller's functions to be checked too."""

    table: Table
    learned: Mapping[str, State]
    functions: caller.Functions
    training: bool = False
    # Inside a branch of ifelse(), the rows that take it.
    relevant: Mask | bool = True
    # The columns of one product or polynomial share their transforms' values.
    transformed: dict[Call, Value] = field(init=False, default_factory=dict)

    def column(self, variable: Variable) -> Any:
        if isinstance(variable.node, Column):
            return self.table.column(variable.node.name)
        return self.values(variable.node, variable.name)

    def values(self, node: Node, term: str) -> Any:
        """An array or factor with a value for each row; errors name `term`."""
        with self._computing(node, term):
            values = self._value(node)
            if getattr(values, "ndim", 1) > 1:
                raise ValueError(
                    "poly() gives several columns, which only lda, qda and rda take. Write "
                    "joint(x, I(x^2)), or let kernel=True follow the shape of x"
                )
            if not columns_of(node) or np.isscalar(values) or len(values) != self.table.n_rows:
                raise ValueError("it must give one value for each row, from the columns")
        return values

    def summary(self, call: Call, term: str, weights: Floats | None) -> Mergeable:
        """What a transform takes from these rows."""
        with self._computing(call, term):
            if not columns_of(call):
                raise ValueError(f"{call.function}() must be given a column")
            arguments, keywords = self._arguments(call)
            return TRANSFORMS[call.function].summarise(weights, *arguments, **keywords)

    @contextmanager
    def _computing(self, node: Node, term: str) -> Iterator[None]:
        self.table.positions(columns_of(node))
        try:
            with np.errstate(all="ignore"):
                yield
        except (TypeError, ValueError, OverflowError) as error:
            cause = str(error) if str(error).endswith((".", "?")) else f"{error}."
            raise DataError(f"Term {show(term)} cannot be computed: {cause}") from error

    def _value(self, node: Node, as_number: bool = False) -> Value:
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Column):
            values = self.table.column(node.name)
            if as_number or column_kind(values, node.name) == "number":
                values = read_numbers(values, node.name)
                self._refuse(np.isinf(values), f"column {show(node.name)} is infinite")
                return values
            return read_factor(values, node.name)
        if node.function in TRANSFORMS and node.function not in self.functions:
            if node not in self.transformed:
                self.transformed[node] = self._result(node)
            return self.transformed[node]
        return self._result(node)

    def _result(self, node: Call) -> Value:
        arguments, keywords = self._arguments(node)
        if any(isinstance(x, Documents) for x in (*arguments, *keywords.values())):
            raise ValueError("words() is a term of its own; it cannot stand inside another")
        result = self._call(node, arguments, keywords)
        if not columns_of(node):
            return _constant(result)
        if isinstance(result, np.ndarray) and result.ndim == 1 and not np.isfinite(result).all():
            # Text that is no number, and a value outside the breaks, are missing by rule.
            by_rule = node.function in TRANSFORMS and node.function != "scale"
            wrong = np.isinf(result) if by_rule else ~np.isfinite(result)
            for value in (*arguments, *keywords.values()):
                if value is not None and not isinstance(value, list):
                    wrong &= ~np.atleast_2d(missing_cells(value)).any(axis=0)
            self._refuse(wrong, f"{node.function} gives no finite number")
        return result

    def _arguments(self, node: Call) -> tuple[list[Value], dict[str, Value]]:
        if node.function in CHOICES and len(node.arguments) + len(node.keywords) == 3:
            test, yes, no = map(node.argument, range(3), ("test", "yes", "no"))
            if test and yes and no:
                return self._branches(test, yes, no), {}
        keywords = {key.replace(".", "_"): self._argument(node, x) for key, x in node.keywords}
        return [self._argument(node, x) for x in node.arguments], keywords

    def _argument(self, call: Call, node: Node) -> Value:
        """The argument in the form that its function needs."""
        function = call.function
        column = placed(call, node) if function in USE_ORDER else bare(node)
        if not isinstance(column, Column):
            return self._value(column)
        if function in self.functions:
            stored = self.table.column(column.name)
            is_time = not isinstance(stored, Factor) and stored.dtype.kind in "mM"
            return stored if is_time else self._value(column)
        if function in TAKE_ANYTHING or function in MAKE_FACTORS:
            return self.table.column(column.name)
        if function in USE_ORDER:
            state = self.learned.get(str(column))
            if state and not state[0] and function in ORDERINGS:
                state = None
            return in_training_order(self._value(column), state, self.training)
        transform = TRANSFORMS.get(function)
        return self._value(
            column, transform.takes_numbers if transform else function in TAKE_NUMBERS
        )

    def _branches(self, test: Node, yes: Node, no: Node) -> list[Value]:
        truth = numbers(self._value(test, as_number=True))
        return [
            truth,
            replace(self, relevant=self.relevant & (abs(truth) > 0))._value(yes),
            replace(self, relevant=self.relevant & (truth == 0))._value(no),
        ]

    def _call(self, node: Call, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if function := self.functions.get(node.function):
            result = caller.apply(function, arguments, keywords, self.training)
            if len(result) != self.table.n_rows:
                raise ValueError("it must give one value for each row")
            return result
        if transform := TRANSFORMS.get(node.function):
            state = self.learned[str(node)] if transform.learns(node) else ()
            return transform.apply(state, *arguments, **keywords)
        return BUILT_IN[node.function](*arguments, **keywords)

    def _refuse(self, rows: Mask, problem: str) -> None:
        rows = rows & self.relevant
        if rows.any():
            raise ValueError(f"{problem} in row {show(self.table.row_label(int(rows.argmax())))}")

    def joined(self, variables: Sequence[Variable], term: str) -> Factor:
        """One factor of the combinations that occur; missing where any member is."""
        first, *others = factors = [self._member(variable, term) for variable in variables]
        codes = first.codes
        members: list[Ints] = [np.arange(len(first.levels))]
        for factor in others:
            size = len(factor.levels)
            keys = np.where(
                (codes | factor.codes) < 0, -1, codes.astype(np.intp) * size + factor.codes
            )
            codes, distinct = _ranked(keys, len(members[0]) * size)
            remedy = "Join fewer factors, or merge their levels."
            limits.enforce(len(distinct), limits.JOINT_LEVELS, f"levels in {show(term)}", remedy)
            earlier, own = np.divmod(distinct, size)
            members = [*(member[earlier] for member in members), own]
        parts = tuple(factor.levels for factor in factors)
        labels = (
            map(x.labels.__getitem__, at.tolist()) for x, at in zip(parts, members, strict=True)
        )
        return Factor(codes, Levels(tuple(zip(*labels, strict=True)), "coded", parts))

    def _member(self, variable: Variable, term: str) -> Factor:
        values = self.column(variable)
        factor = read_factor(values, variable.name)
        if self.training and len(factor.levels) and column_kind(values, variable.name) == "number":
            raise DataError(
                f"{show(term)} joins factors, but {show(variable.name)} is numeric. Write "
                "joint(x1, x2) for a multivariate normal, I(x1*x2) for the product, or "
                "factor(x) if the numbers are codes."
            )
        return factor


def _constant(value: Value) -> Value:
    """What was computed from constants alone, as one again."""
    if isinstance(value, Factor):
        label = [*value.levels.labels, np.nan][value.codes.item()]
        return float(label) if type(label) is int else label
    return value.item() if isinstance(value, np.ndarray) else value


def _ranked(keys: Ints, possible: int) -> tuple[Ints, Ints]:
    """Each key's rank among those that occur, or -1 for -1; and those keys."""
    if possible > len(keys):
        distinct, ranks = np.unique(np.append(keys, -1), return_inverse=True)
        return ranks[:-1] - 1, distinct[1:]
    occurs = np.zeros(possible + 1, dtype=bool)
    occurs[keys] = True
    ranks = np.append(occurs[:-1].cumsum() - 1, -1).astype(np.int32)
    return ranks.take(keys), np.flatnonzero(occurs[:-1])
