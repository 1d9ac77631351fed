"""Stops a hunter from catching, and a boid from eating, through a barrier such as a wall or a shut gate.

The neighbour pass knows nothing of walls. It gives each boid its *toucher*: the nearest hunter, or particle of food,
that is close enough. This file corrects that result in two steps:

1. Test the straight line between each boid and its toucher.
2. For the few boids whose line is barred, search again for the nearest toucher whose line is clear.

The line is tested as a path for the one that catches or eats. So a gate that would let a hunter fly to its prey also
lets it catch that prey. Both back ends run this same numpy code.
"""

import numpy as np

from game.sim.base.rules_version import walls_stop_touches
from game.sim.base.units import Flags, Indices
from game.sim.base.vec3 import column, dot
from game.sim.contact.clearance import barred
from game.sim.model.state import State
from game.sim.neighbours.fast_formulas import between, reach_of, sensor_of, touches
from game.sim.neighbours.fast_sums import NeighbourPass
from game.sim.neighbours.fast_sums_numpy import SensingJob, Slots, SortedPoints, pairs_within


def touchers_in_reach(state: State, neighbours: NeighbourPass) -> Indices:
    """For each boid, the row of its nearest toucher with no barrier in between, or -1."""
    touchers = neighbours.sums.toucher
    if not (walls_stop_touches(state.rules_version) and state.derived(_has_barriers)):
        return touchers
    touched = np.flatnonzero(touchers >= 0)
    if not len(touched):
        return touchers
    job = neighbours.job
    slots = job.boids.hash.slots[touched].astype(np.intp)
    others = job.others.hash.slots[touchers[touched]].astype(np.intp)
    blocked = _is_barred(state, job, slots, others)
    if not blocked.any():
        return touchers
    corrected = touchers.copy()
    corrected[touched[blocked]] = _nearest_clear(state, job, slots[blocked])
    return corrected


def _has_barriers(state: State) -> bool:
    return bool(state.obstacles and state.surfaces.barriers.any())


def _is_barred(state: State, job: SensingJob, slots: Slots, others: Slots) -> Flags:
    """For each pair of a boid and a toucher, whether a barrier stands between them."""
    keys = state.surfaces.keys(each.name for each in state.species)
    here = job.boids.position[:, slots].T
    there = job.others.position[:, others].T
    if job.themselves:  # the other is a hunter, which must reach the boid
        return barred(state.surfaces, there, here, keys[job.species[others]])
    return barred(state.surfaces, here, there, keys[job.species[slots]])  # the boid must reach the food


def _nearest_clear(state: State, job: SensingJob, slots: Slots) -> Indices:
    """For the boids in these slots, the row of the nearest toucher whose line is not barred, or -1."""
    hash, position, direction, tags = job.boids
    chosen = SortedPoints(hash._replace(cells=hash.cells[slots]), position[:, slots], direction[:, slots], tags[slots])
    flat = len(position) == 2
    species = job.species[slots]
    reach = reach_of(sensor_of(species, job.sensors))
    nearest = np.full(len(slots), -1, np.int32)
    for me, other in pairs_within(chosen, job.others, reach, job.seam, job.sample_offset):  # `me` indexes `slots`
        offset = between(column(chosen.position, me, flat), column(job.others.position, other, flat), tuple(job.seam))
        touching = np.flatnonzero(touches(offset, job.others.tags[other], sensor_of(species[me], job.sensors)))
        clear = touching[~_is_barred(state, job, slots[me[touching]], other[touching])]
        nearest_first = clear[np.argsort(dot(offset, offset)[clear], stable=True)]
        found, first = np.unique(me[nearest_first], return_index=True)
        nearest[found] = job.others.hash.rows[other[nearest_first[first]]]
    return nearest
