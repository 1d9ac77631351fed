"""Hunger: a boid spends energy, gains it from food, dies when it has none, and splits in two when it is full.

This is the energy budget of Wilensky's "Wolf Sheep Predation" (NetLogo, 1997), but with a birth at a threshold and not
by chance. A species whose `hunger` is 0 neither starves nor splits.
"""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import DT, Flags, Scalars
from game.sim.model.species import COSTED_SPEED
from game.sim.model.state import State

FULL = 1.0  # the energy at which a boid splits

Rows = NDArray[np.intp]


def spend_and_gain(state: State, grazed: Scalars | None, meals: Rows) -> None:
    """Update each boid's energy. `grazed` is what it gained from layers, and `meals` has its row once for each meal."""
    boids = state.boids
    hunger = state.trait("hunger")
    energy = boids.energy - hunger * np.float32(DT)
    if state.any_species("speed_mutation"):
        cost = state.per_boid([each.speed_cost if each.speed_mutation and each.hunger else 0 for each in state.species])
        relative_speed = boids.speed / np.float32(COSTED_SPEED)
        energy -= cost * relative_speed * relative_speed * np.float32(DT)
    if grazed is not None:
        energy += grazed
    if len(meals):
        energy += state.trait("meal") * np.bincount(meals, minlength=len(boids)).astype(np.float32)
    boids.set_energy(energy)


def starving(state: State) -> Flags:
    return (state.boids.energy <= 0) & (state.trait("hunger") > 0)


def full(state: State) -> Flags:
    return (state.boids.energy >= FULL) & (state.trait("hunger") > 0)


def split(state: State, parents: Rows) -> Scalars:
    """Take half of each parent's energy, and return that for its child.

    A parent of several children in one tick shares its energy equally with them all.
    """
    energy = state.boids.energy
    shares: Scalars = np.minimum(energy[parents] / (1 + np.bincount(parents)[parents]), FULL).astype(np.float32)
    energy[parents] = shares
    state.boids.set_energy(energy)
    return shares


def keep_in_range(state: State) -> None:
    """A full boid that did not split, as in a crowd, can hold no more."""
    state.boids.set_energy(np.clip(state.boids.energy, 0, FULL))
