"""Turns whatever a user names (a built-in scenario, a scenario file, a level or a save) into a running world."""

import warnings
from collections.abc import Mapping, Sequence

from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting, Value
from game.sim.boids.custom.mistakes import why_nothing_is_ruled
from game.sim.boids.custom.names import names_for
from game.sim.boids.custom.settings import settings_of
from game.sim.boids.rules import Rule
from game.sim.editing import tuning
from game.sim.editing.commands import Set
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage.flock import saves
from game.storage.flock.saves import Opened
from game.storage.paths import PathLike
from game.storage.toml import challenges, scenarios

MAX_TICKS = 10**8
_TICKS = Setting("ticks", 0, "", 0, MAX_TICKS)


def open_world(
    what: PathLike,
    seed: int | None = None,
    values: Mapping[str, object] | None = None,
    rules: Sequence[Rule] = (),
    missing_ok: bool = False,
) -> Opened:
    """Start a scenario or a level, or resume a save. `values` are settings by name, including those of the `rules`.

    The rules that a save had are found among `rules` by the names of their classes. With `missing_ok`, the save opens
    even if some of them are not there.
    """
    path = scenarios.locate(what, also=["bugs"])
    if challenges.is_level(path):
        check_level_unchanged(seed, values, rules)
        return Opened(challenges.load(path).begin(), "")
    if not saves.is_save(path):
        return Opened(start(scenarios.load(path), seed, values, rules), "")
    opened = saves.load(path, rules, missing_ok)
    if seed not in (None, opened.simulation.seed):
        raise InputError(f"A save keeps its own seed, which is {opened.simulation.seed} here. Leave the seed out.")
    taken = set(map(id, opened.simulation.rules.values()))
    _add_rules_and_set(opened.simulation, [rule for rule in rules if id(rule) not in taken], values or {})
    return opened


def check_level_unchanged(seed: int | None, values: Mapping[str, object] | None, rules: Sequence[object]) -> None:
    if seed is not None or values or rules:
        raise InputError("A level is played as it was made, so it takes no --seed, --set or --rule.")


def start(
    scenario: Scenario, seed: int | None = None, values: Mapping[str, object] | None = None, rules: Sequence[Rule] = ()
) -> Simulation:
    """Start a scenario with these settings and rules. The seed is `seed`, or else the scenario's own, or else 0."""
    own, of_rules = split_values(scenario, values or {}, rules)
    simulation = Simulation(scenario.tuned(own), (scenario.seed or 0) if seed is None else seed)
    _add_rules_and_set(simulation, rules, of_rules)
    return simulation


def split_values(
    scenario: Scenario, values: Mapping[str, object], rules: Sequence[Rule]
) -> tuple[dict[str, object], dict[str, object]]:
    """Split `values` into the scenario's own settings and the rest, which can only be set once the rules are added."""
    names = names_for(rules)
    declared = {f"{name}.{key}" for name, rule in zip(names, rules, strict=True) for key in settings_of(rule)}

    def is_own(name: str) -> bool:
        try:
            return tuning.resolve(name, scenario.species, names)[0] not in names and name.lower() not in declared
        except InputError:
            return not rules

    own = {name: value for name, value in values.items() if is_own(name)}
    return own, {name: value for name, value in values.items() if name not in own}


def add_rule(simulation: Simulation, rule: Rule, weights: Sequence[float]) -> str:
    """Add a user's rule, and return its name. Warn if the world has nothing for it to act on."""
    if reason := why_nothing_is_ruled(simulation.state):
        warnings.warn(reason, stacklevel=3)
    return simulation.add_rule(rule, weights)


def _add_rules_and_set(simulation: Simulation, rules: Sequence[Rule], values: Mapping[str, object]) -> None:
    for rule in rules:
        add_rule(simulation, rule, [1.0] * len(simulation.state.species))
    for name, value in values.items():
        simulation.do(Set(name, live_value(simulation.state, name, value)))


def live_value(state: State, name: str, value: object) -> Value:
    """Check `value` for the setting `name`, and check that the setting can change in a world that has started."""
    declaration = tuning.declaration_of(state, name)
    checked = declaration.check(value)
    if not declaration.live:
        raise InputError(f"{brief(name)} only counts at the start, so give it when the world is created.")
    return checked


def check_ticks(ticks: object) -> int:
    return int(_TICKS.check(ticks))
