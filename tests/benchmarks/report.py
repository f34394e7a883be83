"""Results as reStructuredText."""

import os
import platform
import re
import subprocess
import textwrap
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks.peers import rscript

PAGE = Path(__file__).parents[2] / "vignettes" / "benchmarks.rst"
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


def publish(name, text, page=PAGE):
    """Put `text` between the page's marks for `name`."""
    old = page.read_text("utf-8")
    start = old.index(mark := f".. measured: {name}\n") + len(mark)
    end = old.index(".. end\n", start)
    page.write_text(f"{old[:start]}\n{text}\n\n{old[end:]}", "utf-8")


def ratio(theirs, ours):
    times = theirs / ours
    return f"{times:.2f}" if times < 2 else f"{times:.1f}" if times < 20 else f"{times:,.0f}"


def _processor():
    details = Path("/proc/cpuinfo")
    found = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return found[1] if found else platform.machine()


def machine():
    parts = [f"{os.cpu_count()} cores, {_processor()}", f"Python {platform.python_version()}"]
    parts += [f"{name} {version(name)}" for name in _PACKAGES]
    if rscript():
        parts.append(subprocess.check_output([rscript(), "-e", _R_VERSIONS], text=True))
    return textwrap.fill("; ".join(parts) + ".", 100, break_on_hyphens=False)
