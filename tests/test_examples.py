"""The examples in docs/examples show what the manual says of them."""

import json
import runpy

import numpy as np
import pytest

import game
from game.storage.rule_files import RuleFile
from tests.commands import ROOT, flockyard

EXAMPLES = ROOT / "docs" / "examples"


def world_of(name):
    world = game.create(EXAMPLES / f"{name}.toml")
    world.add_rule(*RuleFile(EXAMPLES / f"{name}.py").load())
    return world


@pytest.mark.slow
def test_one_slider_gives_a_swarm_then_a_torus_then_a_parallel_flock():
    world = world_of("zones")
    seen = []
    for width in (0, 0.025, 0.18):
        world.set("zones.orientation", width)
        world.step(400)
        seen.append(world.measures())
    swarm, torus, parallel = seen
    assert max(swarm["polarisation"], swarm["rotation"]) < 0.3
    assert torus["rotation"] > 0.7 and torus["polarisation"] < 0.3
    assert parallel["polarisation"] > 0.85 and [each["flocks"] for each in seen] == [1, 1, 1]


@pytest.mark.slow
def test_ten_informed_boids_steer_a_hundred():
    names = runpy.run_path(EXAMPLES / "leaders.py")
    rows = game.sweep(names["SCENARIO"], {}, seeds=2, ticks=900, rules=[names["Leaders"]()], measure=names["accuracy"])
    assert [(row["informed"], row["uninformed"], row["accuracy"] > 0.75) for row in rows] == [(10, 90, True)] * 2


def test_seven_nearest_leave_fewer_stragglers_than_a_fixed_range():
    names = runpy.run_path(EXAMPLES / "starlings.py")
    vary = {"neighbours.nearest": [True, False]}
    nearest, fixed = game.sweep(names["SCENARIO"], vary, rules=[names["Neighbours"]()], measure=names["pieces"])
    assert nearest["stragglers"] <= 1 and fixed["stragglers"] >= 4


@pytest.mark.parametrize("name", ["zones", "leaders", "starlings"])
@pytest.mark.parametrize("what", ["empty", "terrarium", None])
def test_each_works_with_the_rule_option_in_any_world(name, what):
    result = flockyard("run", what or EXAMPLES / f"{name}.toml", "--rule", EXAMPLES / f"{name}.py", "--ticks", 2)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.slow
def test_the_notebook_runs_to_its_plots(monkeypatch, tmp_path):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    plt = pytest.importorskip("matplotlib.pyplot")
    plots = []
    names = {}
    monkeypatch.setattr(plt, "show", lambda: plots.append(plt.gca()))
    for cell in json.loads((EXAMPLES / "notebook.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    plt.close("all")
    counts, order = plots
    assert np.sum([line.get_ydata() for line in counts.lines], axis=0).tolist() == [600] * 901
    polarisation = order.collections[0].get_offsets()[:, 1]
    assert polarisation[0] > 0.8 > 0.2 > polarisation[-1]
