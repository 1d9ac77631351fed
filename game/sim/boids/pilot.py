"""A boid under a player's control: the player replaces its rules, and everything else applies as usual."""

import numpy as np

from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vectors import as_vectors, length, zeros
from game.sim.model.state import State

CRUISE = 0.9  # times its own maximum speed, so that flockmates can catch up
BOOST = 1.6
BOOST_SECONDS = 1.5  # from a full tank to an empty one
REFILL_SECONDS = 3.0
CALL = 2.5  # flockmates heed the pilot within this many times their sensing range


def fly_pilot(state: State, steering: Vectors, noise: Scalars) -> float:
    """Overwrite the pilot's steering and wander with what the player asks for, and return the pace asked for."""
    pilot, row = state.pilot, state.pilot_row
    if pilot is None or row is None:
        return 0
    boosted = pilot.boosting and pilot.fuel > 0
    change = -DT / BOOST_SECONDS if pilot.boosting else DT / REFILL_SECONDS
    pilot.fuel = min(max(pilot.fuel + change, 0.0), 1.0)
    steering[row], noise[row] = pilot.direction if any(pilot.direction) else state.boids.direction[row], 0
    return BOOST if boosted else CRUISE


def lead(state: State) -> Vectors:
    """For the pilot's flockmates within its call: its direction, plus a pull toward it that grows with distance."""
    boids, row = state.boids, state.pilot_row
    way = zeros(*boids.position.shape)
    if row is not None:
        mates = np.flatnonzero(boids.species == boids.species[row])
        call = CALL * state.species[boids.species[row]].sensing_range
        offset = as_vectors(state.space.offset(boids.position[mates], boids.position[row]) / call)
        way[mates] = (boids.direction[row] + 2 * offset) * (length(offset) < 1)[:, None]
    return way
