"""A model's verdicts at made-up points, where only some predictors are known."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayesnb.core import parallel
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import Notes
from bayesnb.data.columns import Factor
from bayesnb.data.containers import as_table
from bayesnb.data.table import Table
from bayesnb.families.base import Family
from bayesnb.model import posterior
from bayesnb.model.model import Model
from bayesnb.model.strength import is_weighted
from bayesnb.plots.regions.scene import Verdicts

_BATCH_CELLS = 1 << 22


def cell_centres(low: float, high: float, cells: int) -> Floats:
    return low + (np.arange(cells) + 0.5) * ((high - low) / cells)


def crossed(x: Any, y: Any) -> tuple[Any, Any]:
    """Every pair, x running fastest."""
    return np.tile(x, len(y)), np.repeat(y, len(x))


def families_of(model: Model) -> dict[Hashable, Family]:
    """The family of each variable that training saw a value of, in the formula's order."""
    blank, terms = model.summary.blank(), model.term_of
    return {
        x: terms[x].family for x in model.spec.formula.variables if x in terms and x not in blank
    }


def held_values(model: Model, table: Table, names: Iterable[Hashable]) -> dict[Hashable, Any]:
    """The median or commonest level of each, if the model cannot do without them.

    Terms that were weighed together have no margins, and a missing cell may be evidence to them.
    """
    held: dict[Hashable, Any] = {}
    for name in names if is_weighted(model) else ():
        if model.summary.kinds[name] == "words" or table.incomplete([name]).all():
            continue
        if model.summary.kinds[name] == "number":
            values = table.numbers([name]).read().values
            held[name] = np.nanquantile(values, [0.5], method="lower")
        else:
            (factor,) = table.factors([name])
            commonest = np.bincount(factor.codes[factor.codes >= 0]).argmax(keepdims=True)
            held[name] = Factor(commonest, factor.levels)
    return held


def verdicts(
    model: Model,
    count: int,
    known: Callable[[slice], Mapping[Hashable, Any]],
    held: Mapping[Hashable, Any],
    width: int = 2,
) -> Verdicts:
    """`known` gives `width` variables at some of `count` points. Others are `held`, or missing."""

    def judge(rows: slice) -> Verdicts:
        size = len(range(count)[rows])
        unknown = dict.fromkeys(model.spec.formula.variables, np.full(size, np.nan))
        table = as_table(pd.DataFrame(index=range(size)))
        fixed = {name: value.take(np.zeros(size, np.intp)) for name, value in held.items()}
        table = table.with_columns({**unknown, **fixed, **known(rows)})
        scores = posterior.relative_scores(model, table, Notes())
        best = posterior.first_best(scores)
        chance = 1 / np.exp(scores).sum(axis=0)
        scores[best, np.arange(size)] = -np.inf
        return Verdicts(best, chance, -scores.max(axis=0))

    batches = parallel.slices(
        count, max(_BATCH_CELLS // max(width + len(held), len(model.classes)), 1)
    )
    return Verdicts(*map(np.concatenate, zip(*map(judge, batches), strict=True)))
