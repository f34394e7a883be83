"""The keys of the model file, written out. vignettes/model-file.rst says what each means.

A change to them needs a new `FORMAT_VERSION`, and a migration from the one before.
"""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from bayesnb import families
from bayesnb.core.levels import Levels
from bayesnb.families.bag_of_words import bag_of_words
from bayesnb.families.base import Family
from bayesnb.families.conditional import conditional
from bayesnb.families.joint import joint
from bayesnb.formula.parser import variable
from bayesnb.formula.resolved import ResolvedFormula
from bayesnb.model.spec import Options
from bayesnb.storage.adaptive_schema import ADAPTIVE_FAMILIES
from bayesnb.storage.codecs import (
    AMOUNT,
    BY_COLUMN,
    FLAG,
    LABEL,
    MATRIX,
    TEXT,
    VALUE,
    VECTOR,
    Choice,
    Codec,
    Pair,
    Record,
    array,
    checked,
    list_of,
    lone,
    object_of,
    one_of,
    optional,
    pairs_of,
    require,
)
from bayesnb.storage.own_code import OwnCode
from bayesnb.summaries.cell_counts import CellCounts
from bayesnb.summaries.cross_tally import CrossTally
from bayesnb.summaries.moments import Moments
from bayesnb.summaries.points import Points
from bayesnb.summaries.samples import Sample, Samples
from bayesnb.summaries.scatter import Scatter
from bayesnb.summaries.sums import Sums
from bayesnb.summaries.tally import Tally
from bayesnb.summaries.vocabulary import Vocabulary

FORMAT_VERSION = 2

LABELS = list_of(LABEL)
KIND = one_of("number", "factor", "flag", "words")
EXPRESSION = Pair(lambda value, own: value.text, lambda text, own: variable(TEXT.read(text, own)))


def _read_levels(written: Any, own: OwnCode) -> Levels:
    levels: Levels = LEVELS_RECORD.read(written, own)
    labels, width = levels.labels, len(levels.parts)
    require(len({x for x in labels if x is not None and x == x}) == len(labels), "labels repeat")
    fit_parts = (type(label) is tuple and len(label) == width for label in labels)
    require(not width or all(fit_parts), "a joint factor's labels do not fit its parts")
    return levels


LEVELS: Codec = Pair(lambda value, own: LEVELS_RECORD.write(value, own), _read_levels)
LEVELS_RECORD: Record = Record(
    Levels,
    labels=LABELS,
    origin=one_of("declared", "coded", "text"),
    parts=list_of(LEVELS),
    ordered=FLAG,
    among=LABELS,
)


def _write_family(family: Family, own: OwnCode) -> dict[str, Any]:
    if type(family) in FAMILIES.tags:
        return FAMILIES.write(family, own)
    options = {x.name: VALUE.write(getattr(family, x.name), own) for x in fields(family) if x.init}
    return {"type": "own", "name": own.add_family(type(family)), "options": options}


def _read_family(written: Any, own: OwnCode) -> Any:
    if written["type"] != "own":
        return FAMILIES.read(written, own)
    return own.family(written["name"])(**object_of(VALUE).read(written["options"], own))


FAMILY: Codec = Pair(_write_family, _read_family)
# A family's constructor checks its options, so most need be no more than a VALUE.
FAMILIES = Choice(
    {
        **ADAPTIVE_FAMILIES,
        "bernoulli": Record(families.bernoulli, laplace=VALUE),
        "binned": Record(families.binned, bins=VALUE, laplace=VALUE),
        "categorical": Record(families.categorical, laplace=VALUE, m=VALUE, p=VALUE),
        "complement": Record(families.complement, laplace=VALUE),
        "conditional": Record(conditional, child=FAMILY, parent=FAMILY),
        "gaussian": Record(families.gaussian, ddof=VALUE, var_smoothing=VALUE),
        "joint": Record(joint, pooled=FLAG, gamma=VALUE, lambda_=VALUE, tol=VALUE, mle=FLAG),
        "kde": Record(families.kde, kernel=VALUE, bw=VALUE, adjust=VALUE, bounds=VALUE),
        "lognormal": Record(families.lognormal),
        "multinomial": Record(families.multinomial, laplace=VALUE),
        "poisson": Record(families.poisson, laplace=VALUE),
        "words": Record(bag_of_words, counts=FAMILY),
    }
)

MOMENTS = Record(Moments, count=BY_COLUMN, mean=BY_COLUMN, squares=BY_COLUMN)
POINTS = Record(Points, values=VECTOR, weights=optional(VECTOR))
SAMPLE = Record(Sample, points=POINTS, bandwidth=optional(AMOUNT), resolution=AMOUNT)
TALLY = Record(Tally, levels=list_of(LEVELS), counts=list_of(MATRIX))
# Each summary's `is_sound` checks its shapes and signs.
SUMMARIES = Choice(
    {
        "cell_counts": Record(CellCounts, counts=MATRIX, outside=VECTOR, tally=optional(TALLY)),
        "cross_tally": Record(
            CrossTally,
            child=("children", lone(LEVELS)),
            parent=("parents", lone(LEVELS)),
            counts=lone(array(3)),
        ),
        "moments": MOMENTS,
        "samples": Record(Samples, moments=MOMENTS, columns=list_of(list_of(SAMPLE))),
        "scatter": Record(
            Scatter,
            levels=list_of(optional(LEVELS)),
            pooled=FLAG,
            seen=VECTOR,
            count=VECTOR,
            mean=MATRIX,
            products=array(3),
        ),
        "sums": Record(Sums, count=BY_COLUMN, total=BY_COLUMN),
        "tally": TALLY,
        "vocabulary": Record(
            Vocabulary,
            words=list_of(TEXT),
            texts=VECTOR,
            totals=MATRIX,
            docs=VECTOR,
            min_docs=AMOUNT,
        ),
    }
)


def _write_functions(functions: dict[str, Any], own: OwnCode) -> list[str]:
    own.functions.update(functions)
    return list(functions)


FORMULA = Record(
    ResolvedFormula,
    response=optional(EXPRESSION),
    response_name=LABEL,
    variables=LABELS,
    computed=pairs_of(LABEL, list_of(EXPRESSION)),
    joints=pairs_of(TEXT, LABELS),
    origins=pairs_of(LABEL, TEXT),
    # Each transform's `is_sound` checks its state.
    learned=pairs_of(TEXT, VALUE),
    functions=Pair(_write_functions, lambda names, own: own.named(names)),
)


def _is_prior(prior: Any) -> bool:
    return type(prior) is str or all(AMOUNT.read(x, OwnCode()) >= 0 for _, x in prior)


OPTIONS = Record(
    Options,
    prior=checked(_is_prior, "the prior is impossible"),
    laplace=AMOUNT,
    by_kind=object_of(FAMILY),
    overall=optional(FAMILY),
    by_name=pairs_of(LABEL, FAMILY),
    weights=LABEL,
    subset=optional(TEXT),
    na_action=one_of("pass", "omit", "fail"),
    arrays=list_of(one_of("weights", "subset")),
    shared=object_of(VALUE),
    settings=object_of(VALUE),
)
