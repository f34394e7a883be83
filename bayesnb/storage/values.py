"""The values, other than JSON's own, that a model file can hold: mostly types of label."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from bayesnb.formula.parser import Variable, variable


class Form(NamedTuple):
    """A type's `tag` in a file, its plain `parts`, and how to `build` it from those again."""

    tag: str
    parts: Callable[[Any], tuple[Any, ...]]
    build: Callable[..., Any]


def _iso_form(kind: Any) -> Form:
    return Form(kind.__name__, lambda x: (x.isoformat(),), kind.fromisoformat)


def _timestamp_parts(moment: pd.Timestamp) -> tuple[str, str, str | None]:
    # zoneinfo calls a zone's name `key`, and pytz calls it `zone`.
    zone = getattr(moment.tz, "key", getattr(moment.tz, "zone", None))
    return moment.isoformat(), moment.unit, zone


def _timestamp(text: str, unit: Any, zone: str | None) -> pd.Timestamp:
    moment = pd.Timestamp(text).as_unit(unit)
    # ZoneInfo takes only the name of a zone, where pandas would take the path of a file too.
    return moment if zone is None else moment.tz_convert(ZoneInfo(zone).key)


def _period(ordinal: int, frequency: str) -> pd.Period:
    return pd.Period(ordinal=ordinal, freq=frequency)


FORMS: dict[type, Form] = {
    float: Form("float", lambda x: (repr(x),), float),
    dict: Form(
        "mapping",
        lambda x: (tuple(x), tuple(x.values())),
        lambda keys, values: dict(zip(keys, values, strict=True)),
    ),
    Variable: Form("expression", lambda x: (x.text,), variable),
    bytes: Form("bytes", lambda x: (x.hex(),), bytes.fromhex),
    Decimal: Form("decimal", lambda x: (str(x),), Decimal),
    **{kind: _iso_form(kind) for kind in (datetime.date, datetime.time, datetime.datetime)},
    pd.Timestamp: Form("timestamp", _timestamp_parts, _timestamp),
    pd.Timedelta: Form(
        "timedelta",
        lambda x: (int(x.to_timedelta64().astype("int64")), x.unit),
        lambda count, unit: pd.Timedelta(np.timedelta64(count, unit)),
    ),
    pd.Period: Form("period", lambda x: (x.ordinal, x.freqstr), _period),
    pd.Interval: Form("interval", lambda x: (x.left, x.right, x.closed), pd.Interval),
}
