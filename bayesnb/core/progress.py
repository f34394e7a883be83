"""A progress bar that stays silent unless the work is long."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")

SILENT_SECONDS = 2.0


def tracked(items: Iterable[Item], unit: str, enabled: bool) -> Iterable[Item]:
    if not enabled:
        return items
    bar: Iterable[Item] = _bar_class()(
        items, unit=f" {unit}", delay=SILENT_SECONDS, leave=False, miniters=1
    )
    return bar


@cache
def _bar_class() -> Any:
    from tqdm import tqdm

    # tqdm's monitor is a thread that outlives the bar, and its default lock fixes
    # multiprocessing's start method.
    bar: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar.set_lock(threading.RLock())
    return bar
