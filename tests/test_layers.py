"""Imports point one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASE = {"sim", "version"}
MAY_IMPORT = {
    "sim": {"sim"},
    "storage": BASE | {"storage"},
    "render": BASE | {"render", "storage"},
    "ui": BASE | {"ui", "render", "storage"},
    "scenes": BASE | {"scenes", "ui", "render", "storage"},
}
OUTSIDE_WORLD = {"pygame", "pygame_gui", "numba", "time", "datetime", "pathlib", "io", "random", "secrets"}


def imports_of(layer):
    """(file, dotted name) for every import in a package of the game."""
    for file in sorted((ROOT / "game" / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file.name, prefix + alias.name) for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_from_those_below_it(layer):
    ours = [(file, name) for file, name in imports_of(layer) if name.startswith("game.")]
    assert ours and not [(file, name) for file, name in ours if name.split(".")[1] not in MAY_IMPORT[layer]]


def test_the_simulation_knows_no_window_files_or_clock():
    assert not [(file, name) for file, name in imports_of("sim") if name.split(".")[0] in OUTSIDE_WORLD]


def test_the_api_imports_no_pygame():
    script = "import sys, game; game.create('arena').step(); assert 'pygame' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
