"""Posteriors from a model file by vignettes/model-file.rst alone. It does not import bayesnb."""

import numpy as np
from scipy import special, stats

from tests.storage import scorer_auto


def posteriors(model, rows):
    """`rows` map each variable to its value, or to None."""
    present = np.array(model["counts"]) > 0
    with np.errstate(all="ignore"):
        scores = np.tile(np.log(model["priors"]) + model["offsets"], (len(rows), 1))
        for term in model["terms"]:
            for score, row in zip(scores, rows, strict=True):
                values = [row[name] for name in term["columns"] + term["given"]]
                kind = term["family"]["type"]
                if kind in scorer_auto.FAMILIES or any(value is not None for value in values):
                    evidence = np.where(present, FAMILIES[kind](model, term, *values), -np.inf)
                    floor = evidence.max() - (term["limit"] or np.inf)
                    score += term["weight"] * np.maximum(evidence, floor)
    return special.softmax(np.where(present, scores, -np.inf), axis=1)


def plain(value):
    return float(value["float"][0]) if isinstance(value, dict) else value


def arrays(summary, *keys):
    return (np.array(summary[key][0]) for key in keys)


def overall(moments):
    n, mean, squares = arrays(moments, "count", "mean", "squares")
    centre = n @ mean / n.sum()
    return n.sum(), centre, squares.sum() + n @ (mean - centre) ** 2


def spreads(moments, ddof=1, added=0):
    """Means and sds by class; None if the term gives no evidence."""
    n, mean, squares = arrays(moments, "count", "mean", "squares")
    all_n, centre, all_squares = overall(moments)
    if not all_squares > 0:
        return None
    variance, whole = squares / (n - ddof) + added, all_squares / (all_n - 1)
    within = squares.sum() / (n[n > 0] - 1).sum()
    variance = np.where((n > ddof) & (variance > 0), variance, within or 1e-6 * whole)
    return np.where(n > 0, mean, centre), np.sqrt(np.where(n > 0, variance, whole))


def normal(x, found):
    return 0 if found is None else stats.norm.logpdf(x, *found)


def gaussian(model, term, x):
    family = term["family"]
    alike = [overall(other["summary"]) for other in model["terms"] if other["family"] == family]
    added = family["var_smoothing"] * max(squares / n for n, _, squares in alike if n)
    return normal(x, spreads(term["summary"], family["ddof"], added))


def lognormal(model, term, x):
    return normal(np.log(x), spreads(term["summary"]))


def pooled(table):
    return np.where(table.sum(axis=1, keepdims=True) > 0, table, table.sum(axis=0))


def log_cells(model, counts, extra):
    n = counts.sum(axis=1, keepdims=True)
    cells = (counts + extra) / (n + np.sum(extra * np.ones(counts.shape[1])))
    seen = (cells[np.array(model["counts"]) > 0] > 0).any(axis=0)
    return np.where(seen, np.log(np.where(cells > 0, cells, np.minimum(0.001, 0.5 / n))), 0)


def poisson(model, term, x):
    n, total = pooled(np.column_stack([*arrays(term["summary"], "count", "total")])).T
    rate = (total + term["family"]["laplace"]) / n
    return stats.poisson.logpmf(x, np.where(rate > 0, rate, 0.5 / n)) if rate.any() else 0


def bernoulli(model, term, x):
    n, total = arrays(term["summary"], "count", "total")
    counts = pooled(np.column_stack([n - total, total]))
    return log_cells(model, counts, term["family"]["laplace"])[:, int(x > 0)]


def multinomial(model, term, *values):
    totals, laplace = np.array(term["summary"]["total"]).T, term["family"]["laplace"]
    return log_cells(model, totals if laplace else pooled(totals), laplace) @ [
        value or 0 for value in values
    ]


def complement(model, term, *values):
    totals = np.array(term["summary"]["total"])
    others = {"total": totals.sum(axis=1, keepdims=True) - totals}
    return -multinomial(model, term | {"summary": others}, *values)


def words(model, term, found):
    summary, family = term["summary"], term["family"]["counts"]
    docs = summary["docs"] or [1] * len(summary["words"])
    kept = np.flatnonzero(np.array(docs) >= summary["min_docs"])
    counts = [found.count(summary["words"][j]) for j in kept]
    table = pooled(np.column_stack([summary["texts"], np.array(summary["totals"])[:, kept]])).T
    if family["type"] != "bernoulli":
        sums = {"total": table[1:]}
        return FAMILIES[family["type"]](model, {"family": family, "summary": sums}, *counts)
    each = ({"family": family, "summary": {"count": table[:1], "total": [x]}} for x in table[1:])
    return sum(bernoulli(model, own, x) for own, x in zip(each, counts, strict=True))


def conditional(model, term, x, parent):
    family, summary = term["family"], term["summary"]

    def place(side, value):
        labels = summary[side]["labels"]
        if value is not None and family[side]["type"] == "binned":
            return 1 + sum(value > edge for edge in family[side]["bins"][1:-1])
        return 1 + labels.index(value) if value in labels else 0

    i, j, laplace = place("parent", parent), place("child", x), family["child"]["laplace"]
    every = np.array(summary["counts"])
    counts = every[:, :, 1:]
    counts = np.where(counts.any(axis=(1, 2), keepdims=True), counts, counts.sum(axis=0))
    usable = i > 0 and every[:, i].any()
    own = usable & (counts[:, i].any(axis=1, keepdims=True) | (laplace > 0))
    cells = log_cells(model, np.where(own, counts[:, i], counts.sum(axis=1)), laplace)
    return cells[:, j - 1] if j else 0


def categorical(model, term, x):
    family, labels = term["family"], term["summary"]["levels"][0]["labels"]
    extra = family["laplace"]
    if family["m"] is not None:
        given = family["p"] or [[None, 1]] * len(labels)
        shares = [p for _, p in given] if given[0][0] is None else [dict(given)[x] for x in labels]
        extra = family["m"] * np.array(shares) / sum(shares)
    cells = log_cells(model, pooled(*arrays(term["summary"], "counts")), extra)
    return cells[:, labels.index(x)] if x in labels else 0


def binned(model, term, x):
    cells = log_cells(model, pooled(*arrays(term["summary"], "counts")), term["family"]["laplace"])
    return cells[:, sum(x > edge for edge in term["family"]["bins"][1:-1])]


KERNELS = {"gaussian": stats.norm(), "epanechnikov": stats.beta(2, 2, -(5**0.5), 2 * 5**0.5)}


def kde(model, term, x):
    family, moments = term["family"], term["summary"]["moments"]
    if (found := spreads(moments)) is None:
        return 0
    kernel, bounds = KERNELS[family["kernel"]], family["bounds"] or [-np.inf, np.inf]
    (low, high), (n, _, squares) = map(plain, bounds), overall(moments)
    floor = -np.inf if family["kernel"] == "gaussian" else np.log(1e-9 / np.sqrt(squares / n))
    logs = []
    for sample, sd in zip(term["summary"]["columns"][0], found[1], strict=True):
        values = np.array(sample["points"]["values"])
        weights = sample["points"]["weights"] or [1] * len(values)
        h = sample["bandwidth"] or 0.9 * sd * np.sum(weights) ** -0.2 * family["adjust"]
        images = [values, *(2 * end - values for end in (low, high) if np.isfinite(end))]
        values, weights = np.concatenate(images), np.tile(weights, len(images))
        inside = weights @ (kernel.cdf((high - values) / h) - kernel.cdf((low - values) / h))
        heights = kernel.logpdf((x - values) / h) + np.log(weights / h / inside)
        logs.append(max(np.logaddexp.reduce(heights), floor))
    return np.array(logs)


def joint(model, term, *values):
    summary, family = term["summary"], term["family"]
    n, mean, products = (np.array(summary[key]) for key in ("count", "mean", "products"))
    if products.shape[1] < products.shape[2]:
        products = products.transpose(0, 2, 1) @ products
    x, start = {}, 0
    for value, levels in zip(values, summary["levels"], strict=True):
        if levels is None:
            x[start] = np.nan if value is None else value
        else:
            occurs = {i: v for i, v in enumerate(levels["labels"], start) if mean[:, i].any()}
            unit = 1 if value in occurs.values() else np.nan
            keeps_all = family["gamma"] and levels["origin"] == "declared"
            kept = list(enumerate(levels["labels"], start) if keeps_all else occurs.items())
            x |= {axis: unit * (label == value) for axis, label in kept[1:]}
        start += 1 if levels is None else len(levels["labels"])
    axes, x = list(x), np.array(list(x.values()))
    products, freedom = products[:, axes][:, :, axes], np.maximum(n - (not family["mle"]), 0)
    shared, logs = products.sum(axis=0) / freedom.sum(), np.zeros(len(n))
    for k in np.flatnonzero(n):
        own = shared if summary["pooled"] or not freedom[k] else products[k] / freedom[k]
        own = own + family["lambda_"] * (shared - own)
        own = own + family["gamma"] * (np.diag(own).mean() * np.eye(len(axes)) - own)
        known = ~np.isnan(x) & (np.diag(own) > 0)
        sd = np.sqrt(np.diag(own)[known])
        sizes, directions = np.linalg.eigh(own[known][:, known] / np.outer(sd, sd))
        kept = sizes > summary["pooled"] * family["tol"] ** 2 * freedom.sum() / (n.sum() - 1)
        z = (x - mean[k, axes])[known] / sd @ directions[:, kept]
        logs[k] = stats.norm.logpdf(z, 0, np.sqrt(sizes[kept])).sum() - np.log(sd).sum()
    return logs


_COUNTING = bernoulli, binned, categorical, complement, conditional, multinomial, poisson, words
FAMILIES = {x.__name__: x for x in (*_COUNTING, gaussian, joint, kde, lognormal)}
FAMILIES |= scorer_auto.FAMILIES
