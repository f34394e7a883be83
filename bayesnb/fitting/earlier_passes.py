"""The passes that come before the fit, for scale(), cut() and quantile bins."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from bayesnb.core import parallel
from bayesnb.core.errors import DataError, show
from bayesnb.data.columns import Kind
from bayesnb.data.sources import Rows, Source
from bayesnb.families.binned import binned
from bayesnb.fitting.selection import in_subset, training_rows, usable, weighing
from bayesnb.formula.evaluator import learners
from bayesnb.formula.expression import Call
from bayesnb.formula.parser import Variable
from bayesnb.formula.transforms import Extent
from bayesnb.model.spec import Recipe
from bayesnb.summaries.points import Points

# Each call that is yet to learn, and the term that it is in.
_Pending = dict[Call, str]
_NO_POINTS = Points(np.zeros(0))


def learn(recipe: Recipe, source: Source) -> Recipe:
    """`recipe` with all that its terms take from the training data."""
    recipe = learn_response(recipe, source)
    recipe = _learn_calls(recipe, source, recipe.design.expressions(), is_response=False)
    return _learn_edges(recipe, source)


def learn_response(recipe: Recipe, source: Source) -> Recipe:
    response = recipe.design.response
    return _learn_calls(recipe, source, [response] if response else [], is_response=True)


def quantile_binned(recipe: Recipe) -> dict[Hashable, binned]:
    """The variables that get quantile bins if they are numbers."""
    options = recipe.options
    default = options.by_kind["number"]
    if not any(isinstance(x, binned) for x in (default, *options.by_name.values())):
        return {}
    grouped = recipe.design.grouped()
    free = (name for name in recipe.design.variables if name not in grouped)
    families = ((name, options.by_name.get(name, default)) for name in free)
    return {name: x for name, x in families if isinstance(x, binned) and x.learns_edges}


def _learn_calls(
    recipe: Recipe, source: Source, variables: list[Variable], is_response: bool
) -> Recipe:
    while True:
        known = recipe.design.learned
        unknown = {c: x.name for x in variables for c in learners(x.node) if str(c) not in known}
        ready = {c: term for c, term in unknown.items() if not unknown.keys() & learners(c)[:-1]}
        if not ready:
            return recipe
        _require_repeat(source, f"{show(next(iter(ready.values())))} needs")
        extents = source.reduce(partial(_extents, recipe, ready, is_response), _merge_extents)
        states = {str(call): x.state(call.function) for call, x in zip(ready, extents, strict=True)}
        recipe = replace(recipe, design=replace(recipe.design, learned={**known, **states}))


def _learn_edges(recipe: Recipe, source: Source) -> Recipe:
    families = quantile_binned(recipe)
    if not families:
        return recipe
    _require_repeat(source, "Quantile bins need")
    names = list(families)
    task = partial(_points, recipe, names, source.in_pieces)
    columns = source.reduce(task, _merge_points, balanced=True)
    pairs, cells = list(zip(families.values(), columns, strict=True)), sum(map(len, columns))
    edges = parallel.run(lambda pair: pair[0].quantile_edges(pair[1]), pairs, cells)
    design = replace(recipe.design, edges=dict(zip(names, edges, strict=True)))
    return replace(recipe, design=design)


def _require_repeat(source: Source, subject: str) -> None:
    if not source.can_repeat:
        raise DataError(
            f"{subject} an earlier pass over the data, and an iterator cannot be read again. "
            "Pass a function that returns the chunks: lambda: pd.read_csv(path, chunksize=...)."
        )


def _extents(recipe: Recipe, calls: _Pending, is_response: bool, given: Rows) -> list[Extent]:
    rows = in_subset(given, recipe)
    rows = weighing(rows) if is_response else usable(rows, recipe)
    evaluator = recipe.design.evaluator(rows.table, training=True)
    # Unary plus reads its argument as numbers.
    arguments = ((Call("+", call.arguments[:1]), term) for call, term in calls.items())
    with np.errstate(all="ignore"):
        return [Extent.of(evaluator.values(*argument), rows.weights) for argument in arguments]


def _merge_extents(first: list[Extent], second: list[Extent]) -> list[Extent]:
    with np.errstate(all="ignore"):
        return list(map(Extent.merge, first, second))


def _points(recipe: Recipe, names: list[Hashable], sketched: bool, given: Rows) -> list[Points]:
    """Each variable's values; none for a factor, which may be one that is all missing so far."""
    rows = training_rows(given, recipe)

    def of(name: Hashable, kind: Kind) -> Points:
        if kind != "number" and name not in recipe.options.by_name:
            return _NO_POINTS
        block = rows.table.numbers([name]).read()
        points = Points(block.values[0], rows.weights)
        points = points if block.missing is None else points[~block.missing[0]]
        return points.sketch() if sketched else points

    if not rows.table.n_rows:
        return [_NO_POINTS] * len(names)
    with np.errstate(all="ignore"):
        return list(map(of, names, rows.table.kinds(names)))


def _merge_points(first: list[Points], second: list[Points]) -> list[Points]:
    with np.errstate(all="ignore"):
        return [Points.joined(pair).sketch() for pair in zip(first, second, strict=True)]
