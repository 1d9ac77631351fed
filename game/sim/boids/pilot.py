"""A pilot is a boid that a player flies. The player's input replaces its rules, and all else applies as usual."""

from game.sim.base.rules_version import pilots_are_fended_off
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vectors import unit
from game.sim.model.state import State

CRUISE = 0.9  # times its own maximum speed, so that flockmates can catch up
BOOST = 1.6  # times its own maximum speed
BOOST_SECONDS = 1.5  # from a full tank to an empty one
REFILL_SECONDS = 3.0
AVOID_WEIGHT = 1.5  # the weight of the push around obstacles; the player's input has a weight of 1


def fly_pilots(state: State, steering: Vectors, noise: Scalars, obstacle_push: Vectors) -> dict[int, float]:
    """Replace each pilot's steering and wander by its player's input.

    Return the share of its top speed that each asks for, by its row.
    """
    shares = {}
    for pilot, row in state.flights():
        shares[row] = BOOST if pilot.boosting and pilot.fuel > 0 else CRUISE
        change = -DT / BOOST_SECONDS if pilot.boosting else DT / REFILL_SECONDS
        pilot.fuel = min(max(pilot.fuel + change, 0.0), 1.0)
        steering[row] = pilot.direction if any(pilot.direction) else state.boids.direction[row]
        noise[row] = 0
        if pilots_are_fended_off(state.rules_version) and obstacle_push[row].any():
            steering[row] = unit(steering[row : row + 1])[0] + AVOID_WEIGHT * obstacle_push[row]
    return shares
