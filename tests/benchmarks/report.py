"""Results as reStructuredText."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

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


def _processor():
    details = Path("/proc/cpuinfo")
    found = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return found[1] if found else platform.machine()


def machine():
    parts = [f"{os.cpu_count()} cores, {_processor()}", f"Python {platform.python_version()}"]
    parts += [f"{name} {version(name)}" for name in _PACKAGES]
    if rscript():
        parts.append(subprocess.check_output([rscript(), "-e", _R_VERSIONS], text=True))
    return "; ".join(parts) + "."
