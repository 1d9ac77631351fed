"""Takes boids down drains and through portals."""

import numpy as np

from game.sim.base.units import Flags
from game.sim.base.vectors import unit
from game.sim.boids.motion import MARGINS
from game.sim.contact.openings import Openings
from game.sim.model.state import State


def carry_boids(state: State, openings: Openings) -> Flags:
    """Call after the boids have moved. Carry those that entered a portal, and flag those that entered a drain."""
    boids = state.boids
    drained = np.zeros(len(state.boids), np.bool_)
    starts = boids.position - boids.step
    entries = openings.entered(starts, boids.step)
    into_drain = openings.drain(entries, state.counters)
    drained[entries.rows[into_drain]] = True
    if not into_drain.all():
        rows, entrances, _ = entries.only(~into_drain)
        places, can_exit = openings.exits(entrances, starts[rows], boids.step[rows], state.surfaces, MARGINS[2])
        rows, entrances = rows[can_exit], entrances[can_exit]
        boids.position[rows] = places[can_exit]
        boids.step[rows] = 0  # so that the jump is not drawn as a flight
        for direction in (boids.direction, boids.intended_direction):
            direction[rows] = unit(openings.turned(entrances, direction[rows]))
    return drained
