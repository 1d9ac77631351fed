"""How a name, a file, pasted text or a world on the shelf becomes a sandbox scene."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

from game.scenes.common.seeds import other_seed
from game.scenes.common.toolsets import is_playground
from game.scenes.sandbox.scene import SandboxScene
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.assets import asset
from game.storage.flock import saves, shelf
from game.storage.rule_files import RuleFile
from game.storage.toml import scenarios
from game.storage.worlds import open_world

# A world of particles is run for a moment before it is shown, so that it does not open empty.
HEAD_START = 150  # ticks
HEAD_START_PARTICLES = 20_000  # the head start ends early at this many particles, so that opening stays quick

WELCOME = "Anything can be made here: flocks, food chains, pools and machines. F1 has ideas."


def open_scene(
    what: str | Path,
    seed: int | None = None,
    values: Mapping[str, object] | None = None,
    rule_files: Sequence[RuleFile] = (),
) -> SandboxScene:
    """The scene for a built-in name, a scenario file or a save. A scenario without a seed gets a random one."""
    path = scenarios.locate(what, also=["bugs"])
    if seed is None and not saves.is_save(path) and scenarios.load(path).seed is None:
        seed = other_seed(0)
    rules = [rule for file in rule_files for rule in file.load()]
    simulation, notice = open_world(what, seed, values or {}, rules, missing_ok=True)
    own_path = None if asset() in path.parents else path.absolute()
    return SandboxScene(_with_head_start(simulation), [notice], own_path, rule_files=rule_files)


def open_new_world() -> SandboxScene:
    """The empty world without its words, which would soon be untrue, and would be exported with it."""
    scenario = dataclasses.replace(scenarios.load("empty"), title="New world", about="", hint="")
    return SandboxScene(Simulation(scenario, other_seed(0)), [WELCOME])


def open_scenario(scenario: Scenario) -> SandboxScene:
    return SandboxScene(
        _with_head_start(Simulation(scenario, other_seed(0) if scenario.seed is None else scenario.seed))
    )


def open_entry(entry: shelf.ShelfEntry) -> SandboxScene:
    """The scene for a world on the shelf.

    If part of the world cannot be loaded, its entry is left untouched, and any changes are saved to a new entry.
    """
    simulation, notice = saves.load(entry.path, missing_ok=True)
    if not entry.record_path.exists():
        entry = dataclasses.replace(entry, title=simulation.scenario.title or entry.title)
    if entry.named:
        simulation.scenario = dataclasses.replace(simulation.scenario, title=entry.title)
    scene = SandboxScene(simulation, [notice], entry=None if notice else entry)
    scene.autosave.restore_view(entry.view)
    return scene


def _with_head_start(simulation: Simulation) -> Simulation:
    if is_playground(simulation.scenario) and not simulation.tick:
        while simulation.tick < HEAD_START and len(simulation.state.particles) < HEAD_START_PARTICLES:
            simulation.step()
    return simulation
