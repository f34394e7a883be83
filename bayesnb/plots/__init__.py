"""Every picture. Modules that draw need matplotlib, and are imported when a plot is asked for."""

from importlib.util import find_spec


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise ImportError(
            "Plots need matplotlib: pip install matplotlib, or install bayesnb's 'plot' extra."
        )
