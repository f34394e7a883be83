"""The part of scorer.py for the terms of auto_bayes. These take missing values too."""

import numpy as np
from scipy import stats


def size(cells):
    return (len(cells["labels"]) or len(cells["edges"]) + 1) + cells["missing"]


def cell(cells, x):
    if x is None:
        return size(cells) - 1 if cells["missing"] else None
    if cells["labels"]:
        return cells["labels"].index(x) if x in cells["labels"] else None
    return sum(x > edge for edge in cells["edges"])


def column(term, place):
    return 0 if place is None else np.array(term["evidence"])[:, place]


def curve(model, term, x):
    return column(term, -1 if x is None else cell(term["family"]["cells"], x))


def levels(model, term, x):
    tally = term["summary"]["tally"]
    seen = zip(tally["levels"][0]["labels"], np.sum(tally["counts"][0], axis=0), strict=True)
    places = [place for place, (label, count) in enumerate(seen) if label == x and count]
    return column(term, -1 if x is None else places[0] if places else None)


def pair(model, term, x, y):
    first, second = term["family"]["first"], term["family"]["second"]
    i, j = cell(first, x), cell(second, y)
    return column(term, None if None in (i, j) else i * size(second) + j)


def tree(model, term, *values):
    node, cells = 0, list(map(cell, term["family"]["cells"], values))
    for i, split in enumerate(term["family"]["splits"]):
        if split["node"] == node and (own := cells[split["column"]]) is not None:
            node = 2 * i + (1 if split["low"] <= own < split["high"] else 2)
    return column(term, node)


def density(model, term, *values):
    family, summary = term["family"], term["summary"]
    if all(value is None for value in values):
        return 0
    pairs = list(zip(values, family["scales"], strict=True))
    x = np.array([0 if v is None else np.interp(v, s["knots"], s["scores"]) for v, s in pairs])
    known = np.array([v is not None or s["filled"] for v, s in pairs])
    n, products = (np.array(summary[key]) / family["unit"] for key in ("count", "products"))
    shared, total = products.sum(axis=0) / n.sum(), np.zeros(len(n))
    for piece in family["pieces"]:
        logs, borrowed = np.full(len(n), -np.inf), piece["width"] * len(x)
        for k in np.flatnonzero(n):
            own = (products[k] + borrowed * shared) / (n[k] + borrowed)
            own = (own + piece["pull"] * np.eye(len(x)))[known][:, known]
            centre = np.array(summary["mean"][k])[known]
            logs[k] = stats.multivariate_t(centre, own, df=5).logpdf(x[known])
        total += piece["share"] * np.maximum(logs - logs.max(), -20)
    return total


FAMILIES = {x.__name__: x for x in (curve, density, levels, pair, tree)}
