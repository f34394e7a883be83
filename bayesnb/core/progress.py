"""A progress bar that stays silent unless the work is long."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

SILENT_SECONDS = 2.0


def tracked(items: Iterable[Item], unit: str, enabled: bool) -> Iterable[Item]:
    if not enabled:
        return items
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", delay=SILENT_SECONDS, leave=False)
