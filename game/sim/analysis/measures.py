"""Figures that describe a flock as a whole. They are only ever displayed, and never feed back into the state."""

import dataclasses

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Ints1, formula, kernel
from game.sim.base.units import Indices
from game.sim.base.vec3 import dot
from game.sim.model.state import State
from game.sim.neighbours.scan import SortedPoints, pairs_within, sort_points
from game.sim.neighbours.sense import grid_of
from game.sim.neighbours.sensor import between, column
from game.sim.neighbours.spatial_hash import MAX_CANDIDATES, gather

SMALLEST_FLOCK = 3


def of_species(state: State, index: int) -> State:
    """The same world with only this species' boids, to be measured and never changed."""
    return dataclasses.replace(state, boids=state.boids.only(state.boids.species == index))


def polarisation(state: State) -> float:
    """The length of the mean direction: 1 when all fly the same way, near 0 when they fly every which way."""
    return float(np.linalg.norm(state.boids.direction.mean(axis=0, dtype=np.float64))) if len(state.boids) else 0.0


def rotation(state: State) -> float:
    """The mean angular momentum about the centre, from unit vectors: 1 for a ring that turns one way."""
    if not len(state.boids):
        return 0.0
    position, size = state.boids.position.astype(np.float64), np.array(state.size)
    round_the_seam = np.angle(np.exp(2j * np.pi * position / size).mean(axis=0)) * size / (2 * np.pi)
    outward = state.space.offset(np.where(state.space.wraps, round_the_seam, 0), position)
    outward -= outward.mean(axis=0)
    outward /= np.maximum(np.linalg.norm(outward, axis=1, keepdims=True), 1e-12)
    to_3d = ((0, 0), (0, 3 - state.space.dimensions))
    return float(np.linalg.norm(np.cross(np.pad(outward, to_3d), np.pad(state.boids.direction, to_3d)).mean(axis=0)))


def flock_count(state: State) -> int:
    """How many groups of at least `SMALLEST_FLOCK` there are, linking boids of one species within sensing range."""
    boids = state.boids
    points, seam = sort_points(grid_of(state), boids.position, boids.direction, boids.species), state.space.seam
    reach, leader = state.trait("sensing_range").take(points.hash.rows), np.arange(len(boids), dtype=np.int32)
    if kernels.fast():
        _link(points, reach, seam, leader)
    else:
        for me, other in pairs_within(points, points, reach, seam, 0):
            mates = points.tags[me] == points.tags[other]
            leader = _merged(leader, me[mates].astype(np.int32), other[mates].astype(np.int32))
    return int(np.count_nonzero(np.bincount(leader) >= SMALLEST_FLOCK))


def _merged(leader: Indices, first: Indices, second: Indices) -> Indices:
    """Join the groups of each pair, by hooking leaders onto smaller ones and then shortening the chains."""
    while (apart := leader[first] != leader[second]).any():
        first, second = leader[first[apart]], leader[second[apart]]
        leader[np.maximum(first, second)] = np.minimum(first, second)
        while ((higher := leader[leader]) != leader).any():
            leader = higher
    return leader


@formula
def _root(leader: Ints1, slot: int) -> int:
    while leader[slot] != slot:
        leader[slot] = leader[leader[slot]]
        slot = leader[slot]
    return slot


@kernel
def _link(points: SortedPoints, reach: Floats1, periods: Floats1, leader: Ints1) -> None:
    position, species, cells = points.position, points.tags, points.hash.cells
    flat, seam = len(position) == 2, (periods[0], periods[1], periods[2], periods[3])
    slots, cell, count = np.zeros(MAX_CANDIDATES, np.int32), -1, 0
    for i in range(len(species)):
        if cells[i] != cell:
            cell, count = cells[i], gather(points.hash, cells[i], 0, slots)
        mine, here = _root(leader, i), column(position, i, flat)
        for j in range(count):
            other = np.uint32(slots[j])
            if leader[other] != mine and species[other] == species[i]:
                offset = between(here, column(position, other, flat), seam)
                if dot(offset, offset) < reach[i] * reach[i]:
                    theirs = _root(leader, slots[j])
                    leader[mine] = leader[theirs] = leader[other] = min(mine, theirs)
                    mine = leader[mine]
    for i in range(len(species)):
        leader[i] = _root(leader, i)
