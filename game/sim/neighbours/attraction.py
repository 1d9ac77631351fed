"""How strongly each boid is drawn to its neighbours by their species, as in Particle Life.

Between its personal space and its sensing range a neighbour pulls by the species' attraction, most halfway. Inside its
personal space any neighbour pushes, so that nothing collapses to a point.
"""

import functools

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints2, Numeric, formula, kernel, select, share_of
from game.sim.base.units import Vectors
from game.sim.base.vec3 import Vec3, dot, larger, smaller
from game.sim.model.species import Species
from game.sim.neighbours.scan import Scan, pairs_within
from game.sim.neighbours.sensor import FIXED_ONE, Sensor, between, column, fixed, reach_of, sensor_of
from game.sim.neighbours.spatial_hash import MAX_CANDIDATES, gather

FULL_EFFORT = np.float32(4)  # this many neighbours that pull their hardest make a vector of length 1
_ZERO, _ONE, _TWO, _TINY = np.float32(0), np.float32(1), np.float32(2), np.float32(1e-12)


def attraction(scan: Scan, species: tuple[Species, ...]) -> Vectors:
    """By row. A species that has no attraction to any feels nothing."""
    (dimensions, count), table = scan.boids.position.shape, _table(species)
    sums = np.zeros((dimensions, count), np.int32)
    if kernels.fast():
        _sum_pulls.split(kernels.parts_for(count, 400), scan, table, sums)
    else:
        _sum_with_numpy(scan, table, sums)
    feels = np.array([bool(each.attraction) for each in species], np.float32)[scan.species]
    by_row = np.empty((count, dimensions), np.float32, order="F")
    by_row[scan.boids.hash.rows] = (sums.astype(np.float32) * (feels / (FIXED_ONE * FULL_EFFORT))).T
    return by_row


@functools.lru_cache(8)
def _table(species: tuple[Species, ...]) -> Floats2:
    """(species, species): how much the first is drawn to the second."""
    return np.array([[dict(each.attraction).get(other.name, 0) for other in species] for each in species], np.float32)


@formula
def _pull(offset: Vec3, strength: Numeric, sensor: Sensor) -> Vec3:
    """One neighbour's part, in fixed point."""
    distance = np.sqrt(dot(offset, offset))
    core = smaller(sensor.inverse_range / sensor.inverse_personal_space, np.float32(0.9))  # as a share of the range
    share = distance * sensor.inverse_range
    tent = larger(_ONE - np.abs(_TWO * share - _ONE - core) * (_ONE / (_ONE - core)), _ZERO)
    pull = select(share < core, (share * (_ONE / core) - _ONE) * _TWO, strength * tent)
    return fixed(offset, pull * FIXED_ONE / larger(distance, _TINY))


def _sum_with_numpy(scan: Scan, table: Floats2, sums: Ints2) -> None:
    points, flat = scan.boids, len(sums) == 2
    for me, other in pairs_within(
        points, points, reach_of(sensor_of(scan.species, scan.sensors)), scan.seam, scan.phase
    ):
        offset = between(column(points.position, me, flat), column(points.position, other, flat), tuple(scan.seam))
        kinds = scan.species[me]
        pull = _pull(offset, table[kinds, scan.species[other]], sensor_of(kinds, scan.sensors))
        for total, axis in zip(sums, pull, strict=False):
            total += np.bincount(me, axis, len(total)).astype(np.int32)


@kernel
def _sum_pulls(part: int, parts: int, scan: Scan, table: Floats2, sums: Ints2) -> None:
    """By slot. Each cell's candidates are copied side by side, so that the loop over them vectorises."""
    position, cells, flat = scan.boids.position, scan.boids.hash.cells, len(sums) == 2
    seam, (first, last) = (scan.seam[0], scan.seam[1], scan.seam[2], scan.seam[3]), share_of(len(cells), part, parts)
    slots, near = np.zeros(MAX_CANDIDATES, np.int32), np.zeros((3, MAX_CANDIDATES), np.float32)
    strengths, cell, count = np.zeros((len(table), MAX_CANDIDATES), np.float32), -1, 0
    for i in range(first, last):
        if cells[i] != cell:
            cell, count = cells[i], gather(scan.boids.hash, cells[i], scan.phase, slots)
            for j in range(count):
                slot = np.uint32(slots[j])
                near[0, j], near[1, j], near[2, j] = column(position, slot, flat)
                for kind in range(len(table)):
                    strengths[kind, j] = table[kind, np.uint32(scan.species[slot])]
        own = np.uint32(scan.species[i])
        here, sensor = column(position, i, flat), sensor_of(own, scan.sensors)
        x = y = z = np.int32(0)
        for j in range(count):
            pull = _pull(between(here, column(near, j, False), seam), strengths[own, j], sensor)
            x, y, z = np.int32(x + pull[0]), np.int32(y + pull[1]), np.int32(z + pull[2])
        sums[0, i], sums[1, i] = x, y
        if not flat:
            sums[2, i] = z
