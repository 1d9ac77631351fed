"""Measures of a flock as a whole. They are only ever displayed, and never affect the state."""

import dataclasses

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Ints1, formula, kernel
from game.sim.base.units import Indices
from game.sim.base.vec3 import column, dot
from game.sim.model.state import State
from game.sim.neighbours.fast_formulas import between
from game.sim.neighbours.fast_hash import MAX_CANDIDATES, gather
from game.sim.neighbours.fast_sums_numpy import SortedPoints, pairs_within, sort_points
from game.sim.neighbours.sense import grid_of

SMALLEST_FLOCK = 3


def of_species(state: State, index: int) -> State:
    """The same world with only this species' boids, to be measured and never changed."""
    return dataclasses.replace(state, boids=state.boids.only(state.boids.species == index))


def polarisation(state: State) -> float:
    """The length of the mean direction: 1 when all boids fly the same way, and near 0 when they fly at random.

    This is the order parameter of Vicsek and others, "Novel Type of Phase Transition in a System of Self-Driven
    Particles" (1995).
    """
    return float(np.linalg.norm(state.boids.direction.mean(axis=0, dtype=np.float64))) if len(state.boids) else 0.0


def rotation(state: State) -> float:
    """The mean angular momentum about the centre, from unit vectors: 1 for a ring of boids that all circle one way.

    This is the measure of milling in Couzin and others, "Collective Memory and Spatial Sorting in Animal Groups"
    (2002).
    """
    if not len(state.boids):
        return 0.0
    position = state.boids.position.astype(np.float64)
    size = np.array(state.size)
    # On an axis that wraps, an ordinary mean is wrong for a flock that lies across the seam. So treat it as a circle.
    circular_mean = np.angle(np.exp(2j * np.pi * position / size).mean(axis=0)) * size / (2 * np.pi)
    outward = state.space.offset(np.where(state.space.wraps, circular_mean, 0), position)
    outward -= outward.mean(axis=0)
    outward /= np.maximum(np.linalg.norm(outward, axis=1, keepdims=True), 1e-12)
    to_3d = ((0, 0), (0, 3 - state.space.dimensions))
    return float(np.linalg.norm(np.cross(np.pad(outward, to_3d), np.pad(state.boids.direction, to_3d)).mean(axis=0)))


def flock_count(state: State) -> int:
    """The number of flocks that have at least `SMALLEST_FLOCK` boids.

    Two boids of one species are linked if they are within sensing range, and a flock is a connected component of those
    links. Components are found by union-find (Galler and Fischer, 1964): each boid has a `parent` in its flock, and
    following parents leads to the flock's root. A link between two flocks makes one root the parent of the other.
    """
    boids = state.boids
    points = sort_points(grid_of(state), boids.position, boids.direction, boids.species)
    seam = state.space.seam
    reach = state.trait("sensing_range").take(points.hash.rows)
    parent = np.arange(len(boids), dtype=np.int32)
    if kernels.fast(_link):
        _link(points, reach, seam, parent)
    else:
        for me, other in pairs_within(points, points, reach, seam, 0):
            mates = points.tags[me] == points.tags[other]
            parent = _merged(parent, me[mates].astype(np.int32), other[mates].astype(np.int32))
    return int(np.count_nonzero(np.bincount(parent) >= SMALLEST_FLOCK))


def _merged(parent: Indices, first: Indices, second: Indices) -> Indices:
    """The numpy form of union-find, which joins the flocks of many pairs at once.

    Hook each root onto a smaller one, and then point every boid straight at its root (after Shiloach and Vishkin,
    1982).
    """
    while (apart := parent[first] != parent[second]).any():
        first, second = parent[first[apart]], parent[second[apart]]
        parent[np.maximum(first, second)] = np.minimum(first, second)
        while ((grandparent := parent[parent]) != parent).any():
            parent = grandparent
    return parent


@formula
def _root(parent: Ints1, slot: int) -> int:
    """The "find" of union-find, with path halving: each boid on the way is pointed at its grandparent."""
    while parent[slot] != slot:
        parent[slot] = parent[parent[slot]]
        slot = parent[slot]
    return slot


@kernel
def _link(points: SortedPoints, reach: Floats1, periods: Floats1, parent: Ints1) -> None:
    """Union-find as a kernel. Afterwards `parent` holds the root of each boid's flock."""
    position = points.position
    species = points.tags
    cells = points.hash.cells
    flat = len(position) == 2
    seam = (periods[0], periods[1], periods[2], periods[3])
    slots = np.zeros(MAX_CANDIDATES, np.int32)
    cell = -1
    count = 0
    for i in range(len(species)):
        if cells[i] != cell:
            cell = cells[i]
            count = gather(points.hash, cells[i], 0, slots)
        mine = _root(parent, i)
        here = column(position, i, flat)
        for j in range(count):
            other = np.uint32(slots[j])
            if parent[other] != mine and species[other] == species[i]:
                offset = between(here, column(position, other, flat), seam)
                if dot(offset, offset) < reach[i] * reach[i]:
                    theirs = _root(parent, slots[j])
                    parent[mine] = parent[theirs] = parent[other] = min(mine, theirs)
                    mine = parent[mine]
    for i in range(len(species)):
        parent[i] = _root(parent, i)
