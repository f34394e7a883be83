"""A pair of labels of each type that a model may hold."""

import datetime
import enum
import uuid
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd


class Colour(enum.Enum):
    RED = "r"
    BLUE = "b"


def _objects(*labels):
    return pd.Categorical.from_codes([0, 1], pd.Index(labels, object, tupleize_cols=False))


_DAYS = pd.to_datetime(["2020-01-01", "2020-07-01"]).as_unit("ms")
_INDIA = datetime.timezone(datetime.timedelta(hours=5, minutes=30))
LABELS = {
    "text": ["no", "Yes"],
    "odd text": ['é"\\\n', "体重\U0001f600"],
    "integers": [-1, 2**62 + 1],
    "whole floats": [0.0, 1.0],
    "booleans": [False, True],
    "bytes": _objects(b"", b"\xff"),
    "mixed": [1, "a"],
    "floats": pd.Categorical([0.1, np.inf]),
    "ordered": pd.Categorical(["lo", "hi"], ["lo", "unused", "hi"], ordered=True),
    "tuples": _objects((1, "a"), (2, "b")),
    "numpy scalars": _objects(np.int16(3), np.str_("a")),
    "decimals": _objects(Decimal("1.10"), Decimal("2.5")),
    "fractions": _objects(Fraction(1, 3), Fraction(7, 2)),
    "sets": _objects(frozenset({1}), frozenset({2})),
    "uuids": _objects(uuid.UUID(int=1), uuid.UUID(int=2**100)),
    "enums": _objects(*Colour),
    "dates": _objects(datetime.date(2020, 2, 29), datetime.date(1, 1, 1)),
    "times": _objects(datetime.time(9), datetime.time(17, 30, 0, 5)),
    "datetimes": _objects(datetime.datetime(1, 1, 1, 9), datetime.datetime(9999, 1, 1)),
    "timestamps": pd.Categorical(_DAYS),
    "zoned": pd.Categorical(_DAYS.tz_localize("Europe/Paris")),
    "zoneinfo": pd.Categorical(_DAYS.tz_localize(ZoneInfo("Asia/Tokyo"))),
    "utc": pd.Categorical(_DAYS.tz_localize("UTC")),
    "offset": pd.Categorical(_DAYS.tz_localize(_INDIA)),
    "durations": pd.Categorical(pd.to_timedelta([-1, 10**15 + 1])),
    "quarters": pd.Categorical(pd.period_range("2020Q1", periods=2, freq="Q")),
    "months": pd.Categorical(pd.period_range("2020-01", periods=2, freq="M")),
    "weeks": pd.Categorical(pd.period_range("2020-01-01", periods=2, freq="W")),
    "days": pd.Categorical(pd.period_range("2020-01-01", periods=2, freq="D")),
    "intervals": pd.cut([0.5, 1.5], [-np.inf, 1, 2]),
    "date intervals": pd.Categorical(pd.interval_range(_DAYS[0], periods=2)),
}


def labelled(name):
    """Five rows whose classes `y` and factor `f` have those labels."""
    labels = pd.Series(LABELS[name])
    data = pd.DataFrame({"y": labels.array.take([0, 0, 0, 1, 1]), "x": [1.0, 2, 4, 6, 9]})
    return data.assign(f=labels.astype("category").array.take([0, 0, 1, 1, 1]))
