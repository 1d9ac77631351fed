"""Imports point one way: every module, with lazy and type-only imports counted."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# From the top down. A module imports from its own folder, and from lines below. `game` is the package's own file.
LAYERS = [
    "__main__",
    "cli",
    "game",
    "api",
    "app",
    "scenes",
    "editing",
    "ui",
    "render",
    "storage",
    "arcade pursuit",
    "compute",
    "sim.analysis",
    "sim.undo",
    "sim.simulation",
    "sim.build sim.surprise",
    "sim.scenario sim.timeline",
    "sim.editing sim.tick",
    "sim.wires",
    "sim.boids",
    "sim.particles",
    "sim.water",
    "sim.neighbours",
    "sim.layers",
    "sim.model",
    "sim.contact",
    "sim.entities",
    "sim.base",
    "sim preflight version",
]
DEPTHS = {name: depth for depth, line in enumerate(LAYERS) for name in line.split()}
OUTSIDE_WORLD = {"pygame", "pygame_gui", "numba", "time", "datetime", "pathlib", "io", "random", "secrets"}
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in sorted((ROOT / "game").rglob("*.py"))
}


def imported_by(file):
    """The modules that a file imports, wherever in it that stands."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imported_by(file)) for module, file in FILES.items()}


def layer_of(module):
    parts = module.split(".")[1:] or ["game"]
    return ".".join(parts[: 2 if parts[0] == "sim" else 1])


@pytest.mark.parametrize("layer", DEPTHS)
def test_a_layer_imports_only_from_those_below_it(layer):
    modules = [module for module in FILES if layer_of(module) == layer]
    ours = [(module, name) for module in modules for name in IMPORTS[module] if name in FILES]
    upward = [pair for pair in ours if layer_of(pair[1]) != layer and DEPTHS[layer_of(pair[1])] <= DEPTHS[layer]]
    assert modules and not upward


def test_every_module_has_a_layer():
    assert {layer_of(module) for module in FILES} == DEPTHS.keys()


def test_there_is_no_cycle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) >= len(FILES)


def test_the_simulation_knows_no_window_files_or_clock():
    pure = [module for module in FILES if module.startswith(("game.sim", "game.arcade", "game.pursuit"))]
    assert not [(module, name) for module in pure for name in IMPORTS[module] if name.split(".")[0] in OUTSIDE_WORLD]


def test_the_api_imports_no_pygame():
    script = "import sys, game; game.create('arena').step(); assert 'pygame' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
