"""Drawing. These modules need matplotlib, so they are imported only when a plot is asked for."""

try:
    import matplotlib  # noqa: F401
except ImportError:
    raise ImportError(
        "Plots need matplotlib: pip install matplotlib, or install bayesnb's 'plot' extra."
    ) from None
