"""A boid under a player's control: the player replaces its rules, and everything else applies as usual."""

from game.sim.base.rules_version import pilots_are_fended_off
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vectors import unit
from game.sim.model.state import State

CRUISE = 0.9  # times its own maximum speed, so that flockmates can catch up
BOOST = 1.6
BOOST_SECONDS = 1.5  # from a full tank to an empty one
REFILL_SECONDS = 3.0
FENDING = 1.5  # the weight of the way round what is solid, where the player's wish has 1


def fly_pilot(state: State, steering: Vectors, noise: Scalars, obstacle_push: Vectors) -> float:
    """Put the player's wish in place of the pilot's steering and wander. Return the share of top speed asked for."""
    pilot, row = state.pilot, state.pilot_row
    if pilot is None or row is None:
        return 0
    boosted = pilot.boosting and pilot.fuel > 0
    change = -DT / BOOST_SECONDS if pilot.boosting else DT / REFILL_SECONDS
    pilot.fuel = min(max(pilot.fuel + change, 0.0), 1.0)
    steering[row], noise[row] = pilot.direction if any(pilot.direction) else state.boids.direction[row], 0
    if pilots_are_fended_off(state.rules_version) and obstacle_push[row].any():
        steering[row] = unit(steering[row : row + 1])[0] + FENDING * obstacle_push[row]
    return BOOST if boosted else CRUISE
