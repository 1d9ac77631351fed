"""Takes boids down drains and through portals."""

import numpy as np

from game.sim.base.units import Flags
from game.sim.base.vectors import unit
from game.sim.boids.motion import MARGINS
from game.sim.contact.openings import Openings
from game.sim.model.state import State


def carry_boids(state: State, mouths: Openings) -> Flags:
    """Once they have moved: carry those that entered a portal, and flag those that entered a drain."""
    boids, doomed = state.boids, np.zeros(len(state.boids), np.bool_)
    starts = boids.position - boids.step
    entries = mouths.entered(starts, boids.step)
    drained = mouths.drain(entries, state.counters)
    doomed[entries.rows[drained]] = True
    if not drained.all():
        rows, entrances, _ = entries.only(~drained)
        places, can = mouths.exits(entrances, starts[rows], boids.step[rows], state.surfaces, MARGINS[2])
        rows, entrances = rows[can], entrances[can]
        boids.position[rows], boids.step[rows] = places[can], 0  # so that it is not drawn on its way there
        for direction in (boids.direction, boids.intended_direction):
            direction[rows] = unit(mouths.turned(entrances, direction[rows]))
    return doomed
