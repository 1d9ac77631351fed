"""Turns whatever a user names (a built-in scenario, a scenario file or a save) into a running world."""

from collections.abc import Mapping, Sequence

from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting, Value
from game.sim.boids.rules import Rule
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.flock import saves
from game.storage.flock.saves import Opened
from game.storage.paths import PathLike
from game.storage.toml import scenarios

MAX_TICKS = 10**8
_TICKS = Setting("ticks", 0, "", 0, MAX_TICKS)


def open_world(
    what: PathLike, seed: int | None = None, values: Mapping[str, object] | None = None, rules: Sequence[Rule] = ()
) -> Opened:
    """Start a scenario, or take up a save. `values` are settings by name."""
    path = scenarios.locate(what, also=["bugs"])
    if not saves.is_save(path):
        return Opened(start(scenarios.load(path).tuned(values or {}), seed), "")
    opened = saves.load(path, rules)
    if seed not in (None, opened.simulation.seed):
        raise InputError(f"A save keeps its own seed, which is {opened.simulation.seed} here. Leave the seed out.")
    for name, value in (values or {}).items():
        opened.simulation.do(Set(name, live_value(opened.simulation.state, name, value)))
    return opened


def start(scenario: Scenario, seed: int | None = None) -> Simulation:
    """A seed that is given wins over the scenario's own, and without either it is 0."""
    return Simulation(scenario, (scenario.seed or 0) if seed is None else seed)


def live_value(state: State, name: str, value: object) -> Value:
    """`value`, checked for a setting that can change in a world that has already started."""
    declaration = tuning.declaration_of(state, name)
    checked = declaration.check(value)
    if not declaration.live:
        raise InputError(f"{brief(name)} only counts at the start, so give it when the world is created.")
    return checked


def check_ticks(ticks: object) -> int:
    return int(_TICKS.check(ticks))
