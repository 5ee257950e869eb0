"""Imports run one way, cost little, and change nothing."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"
# A part may import those on earlier lines, and none on its own line.
LAYERS = [
    {"_errors", "_arrays", "_jit", "_progress"},
    {"r"},
    {"_core"},
    {"_learners"},
    {"rtemis", "vennabers"},
    {"_storage"},
    {"_walkthrough"},
    {"crosscheck"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
PATHS = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported_by(module):
    """Yield all that a module imports, also inside functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(PATHS[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            submodules = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in PATHS else node.module for name in submodules)


GRAPH = {module: set(imported_by(module)) for module in PATHS}
EDGES = [(a, b) for a in GRAPH for b in GRAPH[a] if b in PATHS and "rconformal" not in (a, b)]


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout


def test_a_part_imports_only_the_parts_below_it():
    parts = [(a, b, a.split(".")[1], b.split(".")[1]) for a, b in EDGES]
    assert not [(a, b) for a, b, own, other in parts if own != other and LEVEL[other] >= LEVEL[own]]


def test_no_modules_import_each_other_in_a_circle():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(PATHS)


def test_the_core_knows_nothing_of_pandas_or_of_messages():
    core = {
        name for module in GRAPH if module.startswith("rconformal._core") for name in GRAPH[module]
    }
    assert "numpy" in core
    assert not core & {"pandas", "sklearn", "matplotlib", "rconformal._errors"}


def test_importing_loads_no_heavy_library_and_changes_no_global_state():
    code = """
import sys, warnings, numpy, pandas
def state():
    return list(warnings.filters), numpy.random.get_state()[1].tolist(), numpy.geterr()
before = state()
import rconformal, rconformal.r, rconformal.vennabers, rconformal.crosscheck
from rconformal.rtemis import *
heavy = {"numba", "scipy", "sklearn", "matplotlib", "joblib", "tqdm", "xxhash", "lightgbm", "rpy2"}
print(sorted(heavy & set(sys.modules)), state() == before)
"""
    assert run(code).strip() == "[] True"


@pytest.mark.parametrize("module", ["rconformal.rtemis", "rconformal.vennabers"])
def test_a_star_import_shares_the_generics_and_shadows_no_builtin(module):
    import builtins

    from rconformal import r

    scope = {}
    exec(f"from {module} import *", scope)
    assert [scope[name] for name in ("predict", "plot", "set_seed")] == [
        r.predict,
        r.plot,
        r.set_seed,
    ]
    assert not set(scope) & set(dir(builtins))
