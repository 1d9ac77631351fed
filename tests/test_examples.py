"""The examples in docs/examples show what the manual says of them."""

import json
import math
import runpy

import numpy as np
import pytest

import game
from game.cli import main
from game.storage.rule_files import RuleFile
from tests.commands import ROOT, flockyard

EXAMPLES = ROOT / "docs" / "examples"


def world_of(name, what=None):
    world = game.create(what or EXAMPLES / f"{name}.toml")
    world.add_rule(*RuleFile(EXAMPLES / f"{name}.py").load())
    return world


@pytest.mark.parametrize("name", ["reynolds", "wolves", "swarmalators", "mill"])
def test_each_first_example_is_under_forty_lines(name):
    assert len((EXAMPLES / f"{name}.py").read_text(encoding="utf-8").splitlines()) < 40


def test_reynolds_rules_written_out_fly_the_same_paths_as_the_built_in_ones():
    written = world_of("reynolds", "blank")
    built_in = game.create("blank", cohesion=0.2, alignment=0.5, separation=0.9, field_of_view=360)
    written.step(60)
    built_in.step(60)
    assert written.boids.position == pytest.approx(built_in.boids.position, abs=1e-5)


def test_two_wolves_that_meet_one_sheep_get_one_meal_between_them():
    world = world_of("wolves")
    world.remove_boids(np.ones(600, bool))
    world.add_boids("wolf", [(0.5, 0.5), (0.501, 0.5)])
    world.add_boids("sheep", [(0.5, 0.501), (0.1, 0.1)])

    def wolves_store():
        return world.boids.table()["predation.meals"][world.boids.of("wolf")].sum()

    before = wolves_store()
    world.step()
    assert wolves_store() == pytest.approx(before + 1 - 2 / 20)
    assert world.counts()["sheep"] == 1


@pytest.mark.slow
def test_wolves_sheep_and_grass_settle_where_mesas_do_with_the_same_walk():
    """The figures are Mesa's, from `python -m benchmarks.wolves`."""
    world = world_of("wolves")
    world.step(800)
    means = [world.history()[name][300:].mean() for name in ("sheep", "wolf", "predation.grown")]
    assert means == pytest.approx([630, 262, 0.34], rel=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("likeness", [1, 0.7])
def test_the_swarmalators_ring_has_the_radii_of_the_theory(likeness):
    ratio = (12 - likeness - math.sqrt((12 - likeness) ** 2 - 16 * likeness**2)) / (2 * likeness)
    outer = 1 / math.sqrt(1 - ratio)
    world = world_of("swarmalators", "blank")
    world.set("swarmalators.likeness", likeness)
    world.step(1800)
    radii = runpy.run_path(EXAMPLES / "swarmalators.py")["radii"]
    assert radii(world) == pytest.approx({"inner": ratio * outer, "outer": outer}, abs=0.07)  # half the gap between two


@pytest.mark.slow
def test_swarmalators_that_pull_their_phases_together_end_with_one_phase():
    world = world_of("swarmalators", "blank")
    world.set("swarmalators.sync", 1)
    world.step(900)
    assert abs(np.exp(2j * np.pi * world.boids.table()["swarmalators.phase"]).mean()) > 0.99


@pytest.mark.slow
def test_the_mill_turns_at_the_speed_where_motor_and_friction_cancel():
    world = world_of("mill")
    world.step(3600)
    measures = world.measures()
    assert measures["rotation"] > 0.95
    assert measures["mill.speed"] == pytest.approx(math.sqrt(2 / 0.5), rel=0.025)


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


@pytest.mark.parametrize("name", ["reynolds", "wolves", "swarmalators", "mill"])
def test_the_command_in_an_examples_docstring_runs(name, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    _, arguments = runpy.run_path(f"{name}.py")["__doc__"].split("flockyard play ")
    assert main(["run", *arguments.split(), "--ticks", "2"]) == 0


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
