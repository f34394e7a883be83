"""The one route from a call to a model, which every interface takes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from bayesnb.core.errors import DataError, Notes, show
from bayesnb.data.containers import as_table
from bayesnb.data.opening import open_source
from bayesnb.data.sources import Source
from bayesnb.fitting.audit import audit
from bayesnb.fitting.earlier_passes import learn
from bayesnb.fitting.options import call_text, read_options
from bayesnb.formula.caller import capture
from bayesnb.formula.parser import parse_formula
from bayesnb.formula.resolved import note_shared_columns, resolve
from bayesnb.model.model import Model
from bayesnb.model.priors import labelled_prior
from bayesnb.model.spec import Recipe
from bayesnb.model.training_summary import digest_rows, merge_digests


def train(
    method: str, formula: Any, data: Any, given: Mapping[str, Any], progress: bool = True
) -> Model:
    notes = Notes()
    recipe, source = prepare(method, formula, data, given, notes, progress)
    model = fit_recipe(recipe, source, notes)
    notes.emit()
    return model


def fit_recipe(recipe: Recipe, source: Source, notes: Notes) -> Model:
    recipe = learn(recipe, source)
    digest = source.reduce(partial(digest_rows, recipe), partial(merge_digests, recipe))
    audit(recipe, digest, notes)
    return Model(recipe, digest, notes)


def prepare(
    method: str,
    formula: Any,
    data: Any,
    given: Mapping[str, Any],
    notes: Notes,
    progress: bool = True,
) -> tuple[Recipe, Source]:
    """A recipe that has learned nothing yet, and its data. `formula, data` may be `x, y`."""
    options, by_formula = read_options(method, given), isinstance(formula, str)
    if data is None or isinstance(data, str) or formula is None:
        raise TypeError(f"Call {method}(formula, data), as in 'y ~ .', or {method}(x, y).")
    parsed = parse_formula(formula) if by_formula else None
    weights = given.get("weights") if options.weights is None else None
    subset = given.get("subset") if options.subset is None else None
    x, y = (data, None) if by_formula else (formula, data)
    source = open_source(x, y, weights, subset, progress)
    reserved = [] if options.weights is None else [options.weights]
    design, found = source.inspect(partial(resolve, parsed, reserved))
    notes.include(found)
    if isinstance(y, pd.Series) and y.name is not None:
        design = replace(design, response_name=y.name)
        if isinstance(x, pd.DataFrame) and y.name in design.variables and x[y.name].equals(y):
            raise DataError(f"x holds the response, {show(y.name)}. Drop that column from x.")
    if method == "naive_bayes":
        note_shared_columns(design, notes)
    recipe = Recipe(design, options, call_text(method, formula if by_formula else None, given))
    recipe.check_names()
    if functions := capture(recipe.nodes()):
        recipe = replace(recipe, design=replace(design, functions=functions))
    return recipe, source


def extend(model: Model, data: Any, labels: Any, weights: Any, progress: bool) -> Model:
    """The model of its own rows and these; what its terms have learned stays."""
    recipe, notes = model.recipe, Notes()
    if (labels is None) != (recipe.design.response is not None):
        how = "update(x, y)" if labels is None else "update(data)"
        raise TypeError(f"The model was fitted as {recipe.call}, so call {how}.")
    if not isinstance(prior := recipe.options.prior, str):
        # More data can change the order of the classes.
        options = replace(recipe.options, prior=labelled_prior(prior, model.classes))
        recipe = replace(recipe, options=options)
    if labels is not None:
        data = as_table(data, recipe.design.variables)
    source = open_source(data, labels, weights, None, progress)
    more = source.reduce(partial(digest_rows, recipe), partial(merge_digests, recipe))
    digest = merge_digests(recipe, replace(model.digest, unlabelled=0, incomplete=0), more)
    audit(recipe, digest, notes)
    extended = Model(recipe, digest, notes)
    notes.emit()
    return extended
