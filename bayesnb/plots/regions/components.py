"""Regions in the plane of the first two principal components: a slice through the model."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from bayesnb.core import limits
from bayesnb.core.arrays import Floats
from bayesnb.core.errors import DataError, Notes
from bayesnb.families.base import Family
from bayesnb.model.model import Model
from bayesnb.plots.drawn_rows import DrawnRows, bulk, padded
from bayesnb.plots.regions.grid import cell_centres, crossed, families_of, held_values, verdicts
from bayesnb.plots.regions.scene import ALL_PREDICTORS, Ruler, Scene


def component_scene(model: Model, drawn: DrawnRows, cells: int, notes: Notes) -> Scene:
    families = families_of(model)
    names = [
        name
        for name, family in families.items()
        if family.support.reads == "presence"
        or (model.summary.kinds[name] == "number" and family.support.reads != "label")
    ]
    if len(names) < 2:
        raise DataError("pca=True needs two numeric predictors or more. Name x and y instead.")
    remedy = "Draw fewer rows, or name x and y."
    limits.enforce(len(names) * len(drawn.actual), limits.TABLE_CELLS, "cells to rotate", remedy)
    drawn = drawn.where(~drawn.table.incomplete(names))
    wrong = drawn.misclassified(model, notes)
    columns = drawn.table.numbers(names).read().values
    columns = np.array([_onto_plane(families[n], x) for n, x in zip(names, columns, strict=True)])
    centre, loadings, scores, shares = _components(columns, drawn.weights)
    rulers = [
        Ruler(
            f"PC{j + 1} ({shares[j]:.0%} of the variance)",
            cell_centres(*padded(*bulk(x)), cells),
            x,
        )
        for j, x in enumerate(scores)
    ]
    held = held_values(model, drawn.table, [name for name in families if name not in names])
    grid = np.array(crossed(rulers[0].centres, rulers[1].centres))

    def known(rows: slice) -> dict[Hashable, Floats]:
        values = centre + loadings @ grid[:, rows]
        return {n: _off_plane(families[n], x) for n, x in zip(names, values, strict=True)}

    return Scene(
        rulers[0],
        rulers[1],
        verdicts(model, cells * cells, known, held, len(names)),
        drawn.actual,
        wrong,
        drawn.weights,
        drawn.error(wrong),
        model.classes.index(model.spec.formula.response_name),
        np.flatnonzero(model.present),
        _description([families[name] for name in names], len(families), bool(held))
        + drawn.left_out(),
    )


def _onto_plane(family: Family, values: Floats) -> Floats:
    if family.assumes_normal == "logs":
        return np.log(values)
    return np.sign(values) if family.support.reads == "presence" else values


def _off_plane(family: Family, values: Floats) -> Floats:
    if family.assumes_normal == "logs":
        return np.exp(values)
    return family.support.nearest(values.round() if family.support.reads == "presence" else values)


def _components(columns: Floats, weights: Floats | None) -> tuple[Floats, Floats, Floats, Floats]:
    """Of the standardised columns: centre, loadings in the columns' units, scores and shares."""
    weights = np.ones(columns.shape[1]) if weights is None else weights
    centre = np.average(columns, axis=1, weights=weights)[:, None]
    varies = np.ptp(columns, axis=1, keepdims=True) > 0
    if varies.sum() < 2 or columns.shape[1] < 3 or weights.sum() <= 1:
        raise DataError("pca=True needs three rows or more, and two predictors that vary in them.")
    centre = np.where(varies, centre, columns[:, :1])
    sd = np.sqrt((columns - centre) ** 2 @ weights / (weights.sum() - 1))[:, None]
    standard = (columns - centre) / np.where(varies, sd, 1)
    directions, sizes, _ = np.linalg.svd(standard * np.sqrt(weights), full_matrices=False)
    directions = directions[:, :2]
    # The sign is arbitrary, so fix one: the largest loading is positive.
    directions *= np.sign(directions[np.abs(directions).round(9).argmax(axis=0), [0, 1]])
    return centre, directions * sd, directions.T @ standard, sizes**2 / (sizes**2).sum()


def _description(rotated: list[Family], total: int, are_held: bool) -> list[str]:
    logs = any(family.assumes_normal == "logs" for family in rotated)
    probe = np.array([-np.inf, 0.5, np.inf])
    moved = any(
        (family.support.nearest(probe) != probe).any()
        for family in set(rotated)
        if family.assumes_normal != "logs"
    )
    fate = "held at their commonest levels" if are_held else "marginalised out of it"
    sentences = {
        "Shading: the fitted model on the plane of the first two principal components of "
        f"{len(rotated):,} standardised predictors{' (log-normal ones as logs)' if logs else ''}, "
        "with any later components at 0.": True,
        "Values outside a family's support are moved to the nearest inside.": moved,
        f"The factors are {fate}.": total > len(rotated),
        ALL_PREDICTORS: total > 2,
    }
    return [sentence for sentence, applies in sentences.items() if applies]
