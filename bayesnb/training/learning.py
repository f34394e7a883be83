"""The passes that come before the fit, for scale(), cut() and quantile bins."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from bayesnb import parallel
from bayesnb.errors import DataError, show
from bayesnb.families.binned import binned
from bayesnb.formula.evaluator import learners
from bayesnb.formula.expression import Call
from bayesnb.formula.learned import Extent
from bayesnb.formula.parser import Variable
from bayesnb.summaries.points import Points
from bayesnb.training.cases import Rows, in_subset, training_rows, usable, weighing
from bayesnb.training.recipe import Recipe
from bayesnb.training.sources import Source

# Each call that is yet to learn, and the term that it is in.
_Pending = dict[Call, str]


def learn(recipe: Recipe, source: Source) -> Recipe:
    """`recipe` with all that its terms take from the training data."""
    recipe = learn_response(recipe, source)
    recipe = _learn_calls(recipe, source, recipe.design.expressions(), is_response=False)
    if families := quantile_binned(recipe):
        _require_repeat(source, "Quantile bins need")
        points = source.reduce(
            partial(_points, recipe, list(families)), _merge_points, balanced=True
        )
        names = list(points)
        cells = sum(map(len, points.values()))
        edges = parallel.run(lambda x: families[x].quantile_edges(points[x]), names, cells)
        recipe = replace(
            recipe, design=replace(recipe.design, edges=dict(zip(names, edges, strict=True)))
        )
    return recipe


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


def _points(recipe: Recipe, names: list[Hashable], given: Rows) -> dict[Hashable, Points]:
    rows, found = training_rows(given, recipe), {}
    for name, kind in zip(names, rows.table.kinds(names), strict=True) if rows.table.n_rows else ():
        if kind == "number" or name in recipe.options.by_name:
            block = rows.table.numbers([name]).read()
            points = Points(block.values[0], rows.weights)
            found[name] = points if block.missing is None else points[~block.missing[0]]
    return found


def _merge_points(
    first: dict[Hashable, Points], second: dict[Hashable, Points]
) -> dict[Hashable, Points]:
    with np.errstate(all="ignore"):
        both = {x: Points.joined([first[x], second[x]]).sketch() for x in first if x in second}
    return {**first, **second, **both}
