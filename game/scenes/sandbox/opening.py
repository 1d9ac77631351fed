"""How a name, a file, pasted text or a world on the shelf becomes a sandbox."""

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

# A world of particles opens in full swing: after this many ticks, or fewer if so many particles would hold it up.
HEAD_START, HEAD_START_PARTICLES = 150, 20_000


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
    return SandboxScene(_under_way(simulation), [notice], own_path, rule_files=rule_files)


def open_scenario(scenario: Scenario) -> SandboxScene:
    return SandboxScene(_under_way(Simulation(scenario, other_seed(0) if scenario.seed is None else scenario.seed)))


def open_entry(entry: shelf.ShelfEntry) -> SandboxScene:
    """A world that cannot be opened whole leaves its entry as it is, and gets another if it is changed."""
    simulation, notice = saves.load(entry.path, missing_ok=True)
    if not entry.record_path.exists():
        entry = dataclasses.replace(entry, title=simulation.scenario.title or entry.title)
    if entry.named:
        simulation.scenario = dataclasses.replace(simulation.scenario, title=entry.title)
    scene = SandboxScene(simulation, [notice], entry=None if notice else entry)
    scene.keeper.restore_view(entry.view)
    return scene


def _under_way(simulation: Simulation) -> Simulation:
    if is_playground(simulation.scenario) and not simulation.tick:
        while simulation.tick < HEAD_START and len(simulation.state.particles) < HEAD_START_PARTICLES:
            simulation.step()
    return simulation
