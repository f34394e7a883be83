"""What .ci/run tests with: python .ci/versions.py newest | oldest | minimums"""

import configparser
import os
import re
import subprocess
import sys
from pathlib import Path

SETUP = configparser.ConfigParser()
SETUP.read(Path(__file__).parents[1] / "setup.cfg")
OLDEST = SETUP["options"]["python_requires"].removeprefix(">=")


def pythons():
    """The released CPythons on the path or in pyenv that can make an environment, by version."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*pyenv.glob("versions/3.*/bin"), *map(Path, os.get_exec_path())]
    ask = "import ensurepip, sys; print(sys.implementation.name, *sys.version_info[:4])"
    found = {}
    for path in (path for folder in folders for path in folder.glob("python3.*")):
        if re.fullmatch(r"python3\.\d+", path.name) and path.parent.name != "shims":
            answer = subprocess.run([path, "-c", ask], capture_output=True, text=True).stdout
            if version := re.fullmatch(r"cpython (\d+) (\d+) (\d+) final\n", answer):
                found[tuple(map(int, version.groups()))] = path
    return dict(sorted(found.items()))


def newest():
    return list(pythons().values())[-1]


def oldest():
    """Nothing, if the machine lacks it."""
    matches = [path for (x, y, _), path in pythons().items() if f"{x}.{y}" == OLDEST]
    return matches[-1] if matches else ""


def minimums():
    """Constraints for pip that hold every requirement with a lower bound at that bound."""
    lists = [SETUP["options"]["install_requires"], *SETUP["options.extras_require"].values()]
    bounds = re.findall(r"^([\w.-]+)(?:\[.*\])?>=([\w.]+)", "\n".join(lists), re.MULTILINE)
    return "\n".join(sorted({f"{name}=={version}" for name, version in bounds}))


print({"newest": newest, "oldest": oldest, "minimums": minimums}[sys.argv[1]]())
