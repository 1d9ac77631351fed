"""A boid becomes another species: on a layer, or by chance.

So species serve as states. An ant that finds food becomes a carrying ant, and an infected boid becomes a recovered one.
"""

import numpy as np

from game.sim.base.exponential import share_per_tick
from game.sim.base.units import Indices
from game.sim.layers.grid import grid_for
from game.sim.model.species import index_of
from game.sim.model.state import State

ON_A_LAYER = 0.5  # a boid is on a layer where that layer's value is above this


def next_species(state: State) -> Indices | None:
    """The species that each boid has next, or None if no species ever changes.

    A boid changes at most once in a tick. A layer wins over chance, and the first of two layers wins.
    """
    by_chance = state.derived(_any_changes_by_chance)
    on_layers = state.any_species("becomes_on")
    if not (by_chance or on_layers):
        return None
    before = state.boids.species
    after = before.copy()
    if by_chance:
        chance = state.per_boid([share_per_tick(each.becomes_rate) for each in state.species])
        targets = _indices(state, [each.becomes or each.name for each in state.species])
        after = np.where(state.rng.uniform(len(before)) < chance, targets[before], after)
    if on_layers:
        cells = grid_for(state.size).cells_at(state.boids.position)
        for layer in reversed(state.layers):
            names = [dict(each.becomes_on).get(layer.name, each.name) for each in state.species]
            targets = _indices(state, names)[before]
            is_on = state.cells[layer.name].values.take(cells) > ON_A_LAYER
            after = np.where(is_on & (targets != before), targets, after)
    return after


def _any_changes_by_chance(state: State) -> bool:
    return any(each.becomes and each.becomes_rate for each in state.species)


def _indices(state: State, names: list[str]) -> Indices:
    return np.array([index_of(name, state.species) for name in names], np.int32)
