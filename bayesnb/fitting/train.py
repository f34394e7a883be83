"""The one route from a call to a model, which every interface takes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bayesnb.core.errors import Notes
from bayesnb.data.checks.leaks import refuse_response_in_x
from bayesnb.data.columns import name_of
from bayesnb.data.opening import open_source
from bayesnb.data.sources import Memory, Source
from bayesnb.fitting.audit import audit
from bayesnb.fitting.earlier_passes import learn
from bayesnb.fitting.labelled_rows import reopen
from bayesnb.fitting.options import call_text, changed_options, read_options
from bayesnb.fitting.selection import summarize_rows
from bayesnb.formula.caller import capture
from bayesnb.formula.parser import parse_formula
from bayesnb.formula.resolved import resolve
from bayesnb.model.merging import caught_up, merge_later, merge_summaries
from bayesnb.model.model import Model
from bayesnb.model.priors import labelled_prior
from bayesnb.model.spec import Method, Spec
from bayesnb.model.training_summary import TrainingSummary


def train(
    method: Method,
    formula: Any,
    data: Any,
    given: Mapping[str, Any],
    progress: bool = True,
    call: str | None = None,
) -> Model:
    """`call` is its text, if the caller spells the options in another way than `given`."""
    notes = Notes()
    spec, source = prepare(method, formula, data, given, notes, progress)
    model = fit_spec(spec if call is None else replace(spec, call=call), source, notes)
    notes.emit()
    return model


def fit_spec(spec: Spec, source: Source, notes: Notes) -> Model:
    spec = learn(spec, source, notes)
    summary = summarize(spec, source)
    audit(spec, summary, notes)
    return Model(spec, summary, notes)


def summarize(spec: Spec, source: Source) -> TrainingSummary:
    return caught_up(source.reduce(partial(summarize_rows, spec), partial(merge_later, spec)))


def prepare(
    method: Method,
    formula: Any,
    data: Any,
    given: Mapping[str, Any],
    notes: Notes,
    progress: bool = True,
) -> tuple[Spec, Source]:
    """A spec that has learned nothing yet, and its data. `formula, data` may be `x, y`."""
    given = changed_options(method, given)
    options, by_formula, name = read_options(method, given), isinstance(formula, str), method.name
    if data is None or isinstance(data, str) or formula is None:
        raise TypeError(f"Call {name}(formula, data), as in 'y ~ .', or {name}(x, y).")
    parsed = parse_formula(formula, linear=method.linear_formulas) if by_formula else None
    weights = given.get("weights") if options.weights is None else None
    subset = given.get("subset") if options.subset is None else None
    x, y = (data, None) if by_formula else (formula, data)
    source = open_source(x, y, weights, subset, progress)
    reserved = [] if options.weights is None else [options.weights]
    resolved, found = source.inspect(partial(resolve, parsed, reserved, chosen=options.by_name))
    notes.include(found)
    if isinstance(source, Memory) and not by_formula:
        if (y_name := name_of(y)) is not None:
            resolved = replace(resolved, response_name=y_name)
        refuse_response_in_x(source.rows.table, resolved.variables, source.rows.labels, y_name)
    spec = Spec(method, resolved, options, call_text(name, formula, given, method.defaults))
    method.check(spec, notes)
    if (nodes := spec.nodes()) and (functions := capture(nodes)):
        spec = replace(spec, formula=replace(resolved, functions=functions))
    return spec, source


def extend(model: Model, data: Any, labels: Any, weights: Any, progress: bool) -> Model:
    """The model of its own rows and these; what its terms have learned stays."""
    spec, notes = model.spec, Notes()
    if not isinstance(prior := spec.options.prior, str):
        # More data can change the order of the classes.
        options = replace(spec.options, prior=labelled_prior(prior, model.classes))
        spec = replace(spec, options=options)
    how = "update(x, y)" if labels is None else "update(data)"
    more = summarize(spec, reopen(spec, data, labels, weights, None, how, progress))
    summary = merge_summaries(spec, replace(model.summary, unlabelled=0, incomplete=0), more)
    audit(replace(spec, options=replace(spec.options, shared={})), summary, notes)
    extended = Model(spec, summary, notes)
    notes.emit()
    return extended
