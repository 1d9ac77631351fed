"""Starting a run again: with which seed, and from what."""

import random

from game.sim.base import serialise
from game.sim.base.rng import Rng
from game.sim.model.state import State
from game.sim.simulation import Simulation

SEEDS = 10_000  # new seeds are below this, so that they are easy to note down


def other_seed(seed: int) -> int:
    """A random seed that is not this one."""
    return (seed + random.randrange(1, SEEDS)) % SEEDS


def as_handed_over(simulation: Simulation, handed: State, seed: int | None) -> Simulation:
    """A new run from the state that a script handed over, with the settings as they are tuned now.

    Settings that act at reset need the world to be built anew, so changing one starts from the scenario instead.
    """
    state = simulation.state
    if _starting_values(state) != _starting_values(handed):
        return simulation.restarted(seed)
    origin = serialise.copy(handed)
    origin.settings, origin.species = state.settings, state.species
    origin.custom_weights |= state.custom_weights
    if (seed := simulation.seed if seed is None else seed) != handed.rng.seed:
        origin.rng = Rng(seed)
    fresh = Simulation(simulation.scenario, origin=origin)
    fresh.rules = simulation.rules
    return fresh


def _starting_values(state: State) -> list[object]:
    owners = state.settings, *state.species
    return [getattr(owner, name) for owner in owners for name, each in owner.declared().items() if not each.live]
