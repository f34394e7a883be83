"""Reading a pickle without importing or calling anything that it names."""

from __future__ import annotations

import datetime
import io
import pickle
import uuid
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from bayesnb.core.errors import DataError
from bayesnb.storage.codecs import require
from bayesnb.storage.own_code import OwnCode


class Inert:
    """What the pickle would have made: `module.name(*arguments)`, then given its `state`."""

    module: ClassVar[str] = ""
    name: ClassVar[str] = ""
    arguments: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *arguments: Any, **_: Any) -> Inert:
        made = super().__new__(cls)
        made.arguments = arguments
        return made

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __call__(self, *arguments: Any) -> Inert:
        return Inert(self, *arguments)

    @property
    def package(self) -> str:
        return "builtins" if self.module == "__builtin__" else self.module.partition(".")[0]


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("joblib."):
            raise DataError(
                "joblib wrote it, in a format of its own. Open it with joblib.load, under the "
                "release of bayesnb that wrote it, and write the fit with pickle.dump."
            )
        # Protocols 0 and 1 make every instance through this function.
        if name == "_reconstructor":
            return lambda kind, base, value: kind() if value is None else kind(*value)
        return type("Inert", (Inert,), {"module": module, "name": name.rpartition(".")[2]})


def read_inert(content: bytes) -> Any:
    try:
        return _Unpickler(io.BytesIO(content)).load()
    except (pickle.UnpicklingError, EOFError) as error:
        raise DataError(f"it is a pickle that is cut short or damaged ({error}).") from None


def revived(value: Any, own: OwnCode) -> Any:
    """A label, an option or an array, made by the functions below or by a class of the user's."""
    if isinstance(value, tuple | list | frozenset):
        return type(value)(revived(member, own) for member in value)
    if isinstance(value, dict):
        return {revived(key, own): revived(x, own) for key, x in value.items()}
    if not isinstance(value, Inert):
        return value
    if (value.package, value.name) == ("numpy", "_reconstruct"):
        _, shape, dtype, by_columns, content = revived(value.state, own)
        return _array(content, dtype, shape, "F" if by_columns else "C")
    if value.name == "getattr":
        kind, member = value.arguments
        return own.named([kind.name])[kind.name].__members__[member]
    if not value.name and value.arguments[0].arguments[0].name == "ZoneInfo":
        return ZoneInfo(value.arguments[1])
    if value.package == "dateutil":
        # The same instants, without the rules of their zone.
        return datetime.timezone.utc
    arguments, state = revived(value.arguments, own), revived(value.state, own)
    if build := _BUILDERS.get((value.package, value.name)):
        return build(*arguments) if state is None else build(*arguments, state=state)
    if value.module == "pandas._libs.tslibs.offsets":
        return getattr(pd.offsets, value.name.lstrip("_"))(*arguments)
    return _of_own_class(own.named([value.name])[value.name], arguments, state)


def _of_own_class(kind: type, arguments: tuple[Any, ...], state: Any) -> Any:
    require(isinstance(kind, type), "a label's class is not a class")
    if arguments:
        return kind(*arguments)
    made: object = object.__new__(kind)
    vars(made).update(state or {})
    return made


def _dtype(code: str, *_: object, state: tuple[Any, ...]) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(state[1] + code)
    require(dtype.kind in "biufSU", "an array holds neither numbers nor text")
    return dtype


def _array(content: bytes, dtype: Any, shape: Any = (), order: Any = "C") -> Any:
    return np.frombuffer(content, dtype).reshape(shape, order=order)


def _bytes(content: bytes | str = b"", encoding: str = "") -> bytes:
    return content.encode("latin-1") if isinstance(content, str) else b"" + content


# NumPy's codes for the units of time.
_UNITS: dict[int, Any] = {7: "s", 8: "ms", 9: "us", 10: "ns"}


def _timestamp(count: int, _: None, zone: Any, unit: int) -> pd.Timestamp:
    moment = pd.Timestamp(np.datetime64(count, _UNITS[unit]))
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


_BUILDERS: dict[tuple[str, str], Callable[..., Any]] = {
    ("builtins", "bytearray"): _bytes,
    ("builtins", "bytes"): _bytes,
    ("builtins", "complex"): complex,
    ("builtins", "frozenset"): frozenset,
    ("_codecs", "encode"): _bytes,
    ("datetime", "date"): datetime.date,
    ("datetime", "datetime"): datetime.datetime,
    ("datetime", "time"): datetime.time,
    ("datetime", "timedelta"): datetime.timedelta,
    ("datetime", "timezone"): datetime.timezone,
    ("decimal", "Decimal"): Decimal,
    ("fractions", "Fraction"): Fraction,
    ("numpy", "_frombuffer"): _array,
    ("numpy", "dtype"): _dtype,
    ("numpy", "scalar"): lambda dtype, content: _array(content, dtype).item(),
    ("pandas", "Interval"): pd.Interval,
    ("pandas", "Period"): lambda _, freq, ordinal: pd.Period(ordinal=ordinal, freq=freq),
    ("pandas", "_timedelta_unpickle"): lambda n, unit: pd.Timedelta(
        np.timedelta64(n, _UNITS[unit])
    ),
    ("pandas", "_unpickle_timestamp"): _timestamp,
    ("pytz", "FixedOffset"): lambda minutes: datetime.timezone(datetime.timedelta(minutes=minutes)),
    ("pytz", "_UTC"): lambda: datetime.timezone.utc,
    ("pytz", "_p"): lambda zone, *_: ZoneInfo(zone).key,
    ("uuid", "UUID"): lambda state: uuid.UUID(int=state["int"]),
}
