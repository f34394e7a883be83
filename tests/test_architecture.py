"""The rules of vignettes/architecture.rst."""

import ast
import inspect
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import bayesnb as nb
from bayesnb.families.listed import BY_NAME

PACKAGE = Path(nb.__file__).parent
# A module may import its own folder, and anything on an earlier line.
LAYERS = [
    "core plots.__init__",
    "summaries",
    "data",
    "display.palette display.text display.html formula",
    "families",
    "model",
    "fitting",
    "storage display plots",
    "classifiers",
    "evaluate plots.explanation plots.regions.functions",
    "r datasets sklearn",
    "loading",
    "__init__",
]
RANKS = {name: rank for rank, line in enumerate(LAYERS) for name in line.split()}
MODULES = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_imports(module):
    inner = (x.removeprefix("bayesnb.") for x in imports(MODULES[module]) if x[:8] == "bayesnb.")
    for name in inner:
        parent = name.rpartition(".")[0]
        yield next(
            x for x in (name, f"{name}.__init__", parent, f"{parent}.__init__") if x in MODULES
        )


def rank(module):
    return RANKS.get(module, RANKS[module.split(".")[0]])


def test_imports_run_one_way():
    graph = {module: set(own_imports(module)) for module in MODULES}
    assert [(a, b) for a, below in graph.items() for b in below if rank(b) > rank(a)] == []
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


@pytest.mark.parametrize(("library", "home"), [("patsy", "formula."), ("dask", "data.cluster")])
def test_a_library_has_one_home(library, home):
    users = [m for m, path in MODULES.items() if any(x.startswith(library) for x in imports(path))]
    assert users
    assert all(module.startswith(home) for module in users)


def test_slow_libraries_are_not_imported_until_they_are_needed(child_environment):
    script = "import sys, bayesnb as nb; nb.naive_bayes([[1], [2], [4], [7]], [0, 0, 1, 1])"
    command = [sys.executable, "-c", f"{script}; print(*sys.modules)"]
    loaded = subprocess.check_output(command, env=child_environment, text=True).split()
    assert {"matplotlib", "statsmodels", "scipy", "dask", "patsy", "tqdm"}.isdisjoint(loaded)


def public_objects():
    for module in (nb, nb.r, nb.families, nb.datasets):
        for name in module.__all__:
            if not inspect.ismodule(found := getattr(module, name)):
                yield f"{module.__name__}.{name}", found


def test_every_public_name_has_an_example_and_a_place_in_the_reference():
    reference = (PACKAGE.parent / "vignettes" / "api.rst").read_text(encoding="utf-8")
    for name, found in public_objects():
        assert ">>>" in found.__doc__, name
        assert name.rpartition(".")[2] in reference, name
        # A family's members are for the engine; its users only construct it.
        is_result = inspect.isclass(found) and not name.startswith("bayesnb.families")
        for member, value in vars(found).items() if is_result else ():
            if not member.startswith("_") and isinstance(value, property):
                assert value.__doc__, f"{name}.{member}"
            elif member[0] != "_" and callable(value):
                assert ">>>" in value.__doc__, f"{name}.{member}"


def test_nothing_outside_families_asks_which_family_it_has():
    names = "|".join([*BY_NAME, "joint", "conditional", "[A-Z]\\w+Estimate"])
    asks = re.compile(rf"isinstance\([^()]*, [^()]*\b({names})\b|family\.name (==|!=|in|not in) ")
    assert asks.search("isinstance(own, poisson | multinomial)")
    outside = {name: path for name, path in MODULES.items() if not name.startswith("families.")}
    assert [x for x, path in outside.items() if asks.search(path.read_text(encoding="utf-8"))] == []
