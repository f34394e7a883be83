"""A term's values for the rows of a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import limits
from bayesnb.core.arrays import Floats, Ints, Mask
from bayesnb.core.errors import DataError, show
from bayesnb.core.levels import Levels
from bayesnb.data.columns import Factor, column_kind, read_factor, read_numbers
from bayesnb.data.table import Table
from bayesnb.formula import caller
from bayesnb.formula.expression import Call, Column, Constant, Node, columns_of
from bayesnb.formula.functions import BUILT_IN, Value, numbers
from bayesnb.formula.parser import Variable
from bayesnb.formula.transforms import TRANSFORMS, Mergeable, State
from bayesnb.formula.transforms import learners as learners

_TAKE_LABELS = ("factor", "as.factor", "C", "I", "==", "!=", "%in%")


@dataclass(frozen=True)
class Evaluator:
    """`training` asks for the caller's functions to be checked too."""

    table: Table
    learned: Mapping[str, State]
    functions: caller.Functions
    training: bool = False
    # Inside a branch of ifelse(), the rows that take it.
    relevant: Mask | bool = True

    def column(self, variable: Variable) -> Any:
        if isinstance(variable.node, Column):
            return self.table.column(variable.node.name)
        return self.values(variable.node, variable.name)

    def values(self, node: Node, term: str) -> Any:
        """An array or factor with a value for each row; errors name `term`."""
        with self._computing(node, term):
            values = self._value(node)
            if not columns_of(node) or np.isscalar(values) or len(values) != self.table.n_rows:
                raise ValueError("it must give one value for each row, from the columns")
        return values

    def summary(self, call: Call, term: str, weights: Floats | None) -> Mergeable:
        """What a transform takes from these rows."""
        with self._computing(call, term):
            if not columns_of(call):
                raise ValueError(f"{call.function}() must be given a column")
            arguments = [self._value(argument, True) for argument in call.arguments]
            keywords = {key.replace(".", "_"): self._value(x) for key, x in call.keywords}
            return TRANSFORMS[call.function].summarise(weights, *arguments, **keywords)

    @contextmanager
    def _computing(self, node: Node, term: str) -> Iterator[None]:
        self.table.positions(columns_of(node))
        try:
            with np.errstate(all="ignore"):
                yield
        except (TypeError, ValueError, OverflowError) as error:
            cause = str(error).rstrip(".")
            raise DataError(f"Term {show(term)} cannot be computed: {cause}.") from error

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
        numeric = node.function not in _TAKE_LABELS and node.function not in self.functions
        if BUILT_IN.get(node.function) is BUILT_IN["ifelse"] and len(node.arguments) == 3:
            arguments = self._branches(*node.arguments)
        else:
            arguments = [self._value(argument, numeric) for argument in node.arguments]
        keywords = {key.replace(".", "_"): self._value(value) for key, value in node.keywords}
        result = self._call(node, arguments, keywords)
        if not columns_of(node):
            return (
                result
                if np.isscalar(result) or isinstance(result, list)
                else numbers(result).item()
            )
        if isinstance(result, np.ndarray) and not np.isfinite(result).all():
            given = ~self._any_missing([*arguments, *keywords.values()])
            self._refuse(given & ~np.isfinite(result), f"{node.function} gives no finite number")
        return result

    def _branches(self, test: Node, yes: Node, no: Node) -> list[Value]:
        truth = numbers(self._value(test, as_number=True))
        return [
            truth,
            replace(self, relevant=self.relevant & (abs(truth) > 0))._value(yes, as_number=True),
            replace(self, relevant=self.relevant & (truth == 0))._value(no, as_number=True),
        ]

    def _call(self, node: Call, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if transform := TRANSFORMS.get(node.function):
            state = self.learned[str(node)] if transform.learns(node) else ()
            return transform.apply(state, *arguments, **keywords)
        if node.function in BUILT_IN:
            return BUILT_IN[node.function](*arguments, **keywords)
        result = caller.apply(self.functions[node.function], arguments, keywords, self.training)
        if len(result) != self.table.n_rows:
            raise ValueError("it must give one value for each row")
        missing = self._any_missing([*arguments, *keywords.values()])
        if isinstance(result, Factor):
            return Factor(np.where(missing, -1, result.codes), result.levels).take(
                np.arange(len(result))
            )
        return np.where(missing, np.nan, result)

    def _any_missing(self, values: list[Value]) -> Mask:
        missing = np.zeros(self.table.n_rows, dtype=bool)
        for value in values:
            if not isinstance(value, list):
                missing |= value.codes < 0 if isinstance(value, Factor) else pd.isna(value)
        return missing

    def _refuse(self, rows: Mask, problem: str) -> None:
        rows = rows & self.relevant
        if rows.any():
            raise ValueError(f"{problem} in row {show(self.table.row_label(int(rows.argmax())))}")

    def joined(self, variables: Sequence[Variable], term: str) -> Factor:
        """One factor of the combinations that occur; missing where any member is."""
        first, *others = factors = [self._member(variable, term) for variable in variables]
        codes, members = first.codes, [np.arange(len(first.levels))]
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


def _ranked(keys: Ints, possible: int) -> tuple[Ints, Ints]:
    """Each key's rank among those that occur, or -1 for -1; and those keys."""
    if possible > len(keys):
        distinct, ranks = np.unique(np.append(keys, -1), return_inverse=True)
        return ranks[:-1] - 1, distinct[1:]
    occurs = np.zeros(possible + 1, dtype=bool)
    occurs[keys] = True
    ranks = np.append(occurs[:-1].cumsum() - 1, -1).astype(np.int32)
    return ranks.take(keys), np.flatnonzero(occurs[:-1])
