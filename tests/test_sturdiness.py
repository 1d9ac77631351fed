"""Random input, extreme settings and awkward computers."""

import dataclasses
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.render.views import view_for
from game.sim.base import serialise
from game.sim.entities import Emitter, Obstacle, Vortex, Wall
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from tests.monkey import rampage

ROOT = Path(__file__).parent.parent
ENTITIES = {Emitter: Emitter((0.3, 0.5), effect="food"), Vortex: Vortex((0.6, 0.4)), Obstacle: Obstacle((0.7, 0.6))}
ENTITIES[Wall] = Wall((0.4, 0.7), half=(0.2, 0.05))


def extremes_of(setting):
    return {"switch": (False, True), "choice": setting.choices, "colour": ("#000000", "#FFFFFF")}.get(
        setting.kind, (setting.low, setting.high)
    )


EXTREMES = [
    (owner, name, value)
    for owner in (WorldSettings, Species, *ENTITIES)
    for name, setting in owner.declared().items()
    for value in extremes_of(setting)
]


def run_and_draw(scene, changes):
    """Start the scene with these changes, and require finite state inside the world and a fully painted frame."""
    entities = dict(ENTITIES)
    scenario = scenarios.load(scene).tuned({"boids": 40})
    for owner, name, value in changes:
        if name == "liquid" and scenario.dimensions == 3:
            continue  # it is refused there
        if owner in entities:
            entities[owner] = entities[owner].changed({name: value})
        else:
            scenario = scenario.tuned({name: value})
    simulation = Simulation(dataclasses.replace(scenario, entities=tuple(entities.values())))
    view = view_for(simulation)
    unpainted = (255, 0, 254)
    surface = pygame.Surface((160, 120), depth=32)
    for _ in range(2):
        simulation.step(2)
        surface.fill(unpainted)
        view.draw(surface, view.simulation.state, 0.5)
    arrays = []
    state = simulation.state
    serialise.encode(state, arrays)
    assert all(np.isfinite(array).all() for array in arrays), changes
    assert ((state.boids.position >= 0) & (state.boids.position < state.size)).all(), changes
    assert not (pygame.surfarray.array3d(surface) == unpainted).all(axis=2).any(), changes


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["arena", "skywar"])
def test_every_setting_at_each_extreme_gives_finite_state_and_a_frame(scene):
    for change in EXTREMES:
        run_and_draw(scene, [change])


@pytest.mark.parametrize("mixes", [1, pytest.param(12, marks=pytest.mark.slow)])
@pytest.mark.parametrize("scene", ["arena", "skywar"])
def test_random_mixes_of_extremes_give_finite_state_and_a_frame(backend, scene, mixes):
    chance = random.Random(9)
    light = [change for change in EXTREMES if change[1] not in ("boids", "stars")]
    for _ in range(mixes):
        run_and_draw(scene, chance.sample(light, 40))


@pytest.mark.slow
def test_a_monkey_at_the_controls_breaks_nothing(tmp_path):
    visits = rampage(600, seed=1, folder=tmp_path, per_visit=45)
    assert visits.total() >= 600 and {"MenuScene", "BugScene", "SandboxScene"} <= set(visits)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="folders are made read-only in a Linux way")
def test_the_game_runs_from_a_read_only_folder_with_a_read_only_home(tmp_path):
    locked = tmp_path / "locked"
    for part in ("game", "assets"):
        shutil.copytree(ROOT / part, locked / part, ignore=shutil.ignore_patterns("__pycache__"))
    # root ignores permissions unless it gives that right up
    humble = ["setpriv", "--bounding-set", "-dac_override", "--inh-caps", "-dac_override"] if os.geteuid() == 0 else []
    script = (
        "import json, os, pathlib; from game.compute import accelerator\n"
        "from game.sim.neighbours import fast_hash\n"
        "from game.sim.base import kernels\n"
        "assert kernels.KERNELS and not os.access('.', os.W_OK)\n"
        "accelerator.prepare(); compiled = accelerator.backend(); accelerator.switch_to('numpy')\n"
        "from tests.driver import Driver\n"
        "with Driver() as game:\n"
        "    game.click('Boids arena'); game.frames(5); game.press('m', 'f12', 'esc'); game.frames(5)\n"
        "    print(json.dumps([compiled == accelerator.wanted(), type(game.scene).__name__, game.toasts()]))"
    )
    (locked / "tests").mkdir()
    shutil.copy(ROOT / "tests" / "driver.py", locked / "tests")
    unset = ("XDG_", "FLOCKYARD_HOME", "NUMBA_CACHE_DIR")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    subprocess.run(["chmod", "-R", "a-w", locked], check=True)
    try:
        command = [*humble, sys.executable, "-c", script]
        done = subprocess.run(command, cwd=locked, env=environment | {"HOME": str(locked)}, capture_output=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", locked], check=True)
    assert done.returncode == 0, done.stderr.decode()
    compiled, scene, toasts = json.loads(done.stdout)
    assert compiled and scene == "MenuScene" and any("Permission denied" in toast for toast in toasts)
