"""A term's values, as the engine computes them."""

from functools import reduce

import numpy as np
import pandas as pd

from bayesnb.data.columns import Factor
from bayesnb.data.containers import as_table
from bayesnb.data.head import Head
from bayesnb.formula.parser import parse_formula
from bayesnb.formula.resolved import resolve


def taught(formula, *pieces, linear=False):
    """The design once it has learned from these pieces of data."""
    tables = [as_table(piece) for piece in pieces]
    design = resolve(parse_formula(formula, linear), [], Head(tables, is_all=True))[0]
    while lesson := design.next_lesson():
        design = lesson.learned(reduce(lesson.merge, [lesson.summarise(x, None) for x in tables]))
    return design


def cells(column):
    """A list with None for missing."""
    if isinstance(column, Factor):
        return [[*column.levels.labels, None][code] for code in column.codes]
    return [None if np.isnan(x) else x for x in column.tolist()]


def values(term, data, new=None):
    design = taught(f"y ~ I({term})", pd.DataFrame(data).assign(y=0))
    table = design.completed(as_table(pd.DataFrame(data if new is None else new)), new is None)
    return cells(table.column(design.variables[0]))
