"""Labels, names and options as JSON, with their types kept.

Text, whole and finite numbers, booleans and None stand for themselves, and a tuple is a list.
Anything else is an object with one key, its type's tag, that holds a list of its parts.
"""

from __future__ import annotations

import datetime
import math
import uuid
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from bayesnb.storage.own_code import OwnCode


class Form(NamedTuple):
    """A type's `tag` in a file, its plain `parts`, and how to `build` it from those again."""

    tag: str
    parts: Callable[[Any], tuple[Any, ...]]
    build: Callable[..., Any]


def _iso_form(tag: str, kind: Any) -> Form:
    return Form(tag, lambda x: (x.isoformat(),), kind.fromisoformat)


def _timestamp_parts(moment: pd.Timestamp) -> tuple[str, str, str | None, bool]:
    # zoneinfo calls a zone's name `key`, and pytz calls it `zone`.
    zone = getattr(moment.tz, "key", getattr(moment.tz, "zone", None))
    return moment.isoformat(), moment.unit, zone, isinstance(moment.tz, ZoneInfo)


def _timestamp(text: str, unit: Any, zone: str | None, is_zoneinfo: bool = False) -> pd.Timestamp:
    moment = pd.Timestamp(text).as_unit(unit)
    if zone is None:
        return moment
    # ZoneInfo takes only the name of a zone, where pandas would take the path of a file too.
    rules = ZoneInfo(zone)
    # By name, pandas 2 takes pytz's zone, and counts that as another dtype.
    return moment.tz_convert(rules if is_zoneinfo else rules.key)


def _period(ordinal: int, frequency: str) -> pd.Period:
    return pd.Period(ordinal=ordinal, freq=frequency)


FORMS: dict[type, Form] = {
    float: Form("float", lambda x: (repr(x),), float),
    dict: Form(
        "mapping",
        lambda x: (tuple(x), tuple(x.values())),
        lambda keys, values: dict(zip(keys, values, strict=True)),
    ),
    frozenset: Form("set", lambda x: tuple(sorted(x, key=repr)), lambda *x: frozenset(x)),
    Fraction: Form("fraction", lambda x: (x.numerator, x.denominator), lambda a, b: Fraction(a, b)),
    complex: Form("complex", lambda x: (x.real, x.imag), complex),
    uuid.UUID: Form("uuid", lambda x: (str(x),), uuid.UUID),
    datetime.timedelta: Form(
        "duration", lambda x: (x.days, x.seconds, x.microseconds), datetime.timedelta
    ),
    bytes: Form("bytes", lambda x: (x.hex(),), bytes.fromhex),
    Decimal: Form("decimal", lambda x: (str(x),), Decimal),
    datetime.date: _iso_form("date", datetime.date),
    datetime.time: _iso_form("time", datetime.time),
    datetime.datetime: _iso_form("datetime", datetime.datetime),
    pd.Timestamp: Form("timestamp", _timestamp_parts, _timestamp),
    pd.Timedelta: Form(
        "timedelta",
        lambda x: (int(x.to_timedelta64().astype("int64")), x.unit),
        lambda count, unit: pd.Timedelta(np.timedelta64(count, unit)),
    ),
    pd.Period: Form("period", lambda x: (x.ordinal, x.freqstr), _period),
    pd.Interval: Form("interval", lambda x: (x.left, x.right, x.closed), pd.Interval),
}
_BUILDERS = {form.tag: form.build for form in FORMS.values()}
_PLAIN = {str, int, bool, type(None)}


def write_value(value: Any, own: OwnCode) -> Any:
    kind = type(value)
    if kind in _PLAIN or (kind is float and math.isfinite(value)):
        return value
    if kind is tuple:
        return [write_value(member, own) for member in value]
    if form := FORMS.get(kind):
        return {form.tag: write_value(form.parts(value), own)}
    if isinstance(value, np.generic) and value.dtype.kind in "biufSU" and kind is not np.longdouble:
        return write_value(value.item(), own)
    is_member = isinstance(value, Enum) and value.name in kind.__members__
    if is_member and own.functions.setdefault(kind.__name__, kind) is kind:
        return {"enum": [kind.__name__, value.name]}
    own.objects.append(value)
    return {"object": [len(own.objects) - 1]}


def read_value(written: Any, own: OwnCode) -> Any:
    if isinstance(written, list):
        return tuple([read_value(member, own) for member in written])
    if not isinstance(written, dict):
        return written
    ((tag, parts),) = written.items()
    if tag == "enum":
        return own.named(parts[:1])[parts[0]].__members__[parts[1]]
    if tag == "object":
        return own.objects[parts[0]]
    return _BUILDERS[tag](*read_value(parts, own))
