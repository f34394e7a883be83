"""Results as reStructuredText."""

import os
import platform
import subprocess
from importlib.metadata import version

from tests.benchmarks.peers import rscript

_PACKAGES = ["numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "dask"]
_R_VERSIONS = (
    "cat('R', format(getRversion()), 'with naivebayes', format(packageVersion('naivebayes')))"
)


def milliseconds(seconds):
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.01 else f"{seconds * 1e3:.2f}"


def table(header, rows):
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["=" * width for width in widths]
    lines = [rule, header, rule, *rows, rule]
    return "\n".join(" ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def machine():
    parts = [f"{os.cpu_count()} cores, {platform.machine()}", f"Python {platform.python_version()}"]
    parts += [f"{name} {version(name)}" for name in _PACKAGES]
    if rscript():
        parts.append(subprocess.check_output([rscript(), "-e", _R_VERSIONS], text=True))
    return "; ".join(parts) + "."
