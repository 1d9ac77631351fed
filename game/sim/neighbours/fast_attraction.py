"""Tuned kernel: how strongly each boid is attracted to its neighbours, according to their species.

This is the force of Particle Life (Tom Mohr, after Jeffrey Ventrella's Clusters). `_pull` gives it for one neighbour:

- Inside the boid's personal space every neighbour repels it, so that a cluster cannot collapse to a point.
- From there to the sensing range, the pull rises in a straight line from zero to the species' attraction, which it
  reaches halfway, and falls to zero again.

The total must equal the sum of that force over `SpatialHash.neighbours`. The tests check it against a sum over all
pairs.
"""

import functools

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints2, Numeric, formula, kernel, select, share_of
from game.sim.base.units import Vectors
from game.sim.base.vec3 import Vec3, column, dot, larger, smaller
from game.sim.model.species import Species
from game.sim.neighbours.fast_formulas import FIXED_ONE, Sensor, between, fixed, reach_of, sensor_of
from game.sim.neighbours.fast_hash import MAX_CANDIDATES, gather
from game.sim.neighbours.fast_sums_numpy import SensingJob, pairs_within

FULL_EFFORT = np.float32(4)  # this many neighbours that pull their hardest make a vector of length 1
_ZERO, _ONE, _TWO, _TINY = np.float32(0), np.float32(1), np.float32(2), np.float32(1e-12)


def attraction(job: SensingJob, species: tuple[Species, ...]) -> Vectors:
    """The attraction that each boid feels, by row. It is zero for a species that has no attractions set."""
    dimensions, count = job.boids.position.shape
    table = _table(species)
    sums = np.zeros((dimensions, count), np.int32)
    if kernels.fast(_sum_pulls):
        _sum_pulls.split(kernels.parts_for(count, 400), job, table, sums)
    else:
        _sum_with_numpy(job, table, sums)
    feels = np.array([bool(each.attraction) for each in species], np.float32)[job.species]
    by_row = np.empty((count, dimensions), np.float32, order="F")
    by_row[job.boids.hash.rows] = (sums.astype(np.float32) * (feels / (FIXED_ONE * FULL_EFFORT))).T
    return by_row


@functools.lru_cache(8)
def _table(species: tuple[Species, ...]) -> Floats2:
    """A (species, species) table: entry [a, b] is how strongly species a is attracted to species b."""
    return np.array([[dict(each.attraction).get(other.name, 0) for other in species] for each in species], np.float32)


@formula
def _pull(offset: Vec3, strength: Numeric, sensor: Sensor) -> Vec3:
    """What one neighbour adds to the attraction, in fixed point."""
    distance = np.sqrt(dot(offset, offset))
    core = smaller(sensor.inverse_range / sensor.inverse_personal_space, np.float32(0.9))  # as a share of the range
    share = distance * sensor.inverse_range
    tent = larger(_ONE - np.abs(_TWO * share - _ONE - core) * (_ONE / (_ONE - core)), _ZERO)
    pull = select(share < core, (share * (_ONE / core) - _ONE) * _TWO, strength * tent)
    return fixed(offset, pull * FIXED_ONE / larger(distance, _TINY))


def _sum_with_numpy(job: SensingJob, table: Floats2, sums: Ints2) -> None:
    points = job.boids
    flat = len(sums) == 2
    for me, other in pairs_within(
        points, points, reach_of(sensor_of(job.species, job.sensors)), job.seam, job.sample_offset
    ):
        offset = between(column(points.position, me, flat), column(points.position, other, flat), tuple(job.seam))
        kinds = job.species[me]
        pull = _pull(offset, table[kinds, job.species[other]], sensor_of(kinds, job.sensors))
        for total, axis in zip(sums, pull, strict=False):
            total += np.bincount(me, axis, len(total)).astype(np.int32)


@kernel
def _sum_pulls(part: int, parts: int, job: SensingJob, table: Floats2, sums: Ints2) -> None:
    """Add up the pulls, by slot. Each cell's candidates are copied side by side, so that their loop vectorises."""
    position = job.boids.position
    cells = job.boids.hash.cells
    flat = len(sums) == 2
    seam = (job.seam[0], job.seam[1], job.seam[2], job.seam[3])
    first, last = share_of(len(cells), part, parts)
    slots = np.zeros(MAX_CANDIDATES, np.int32)
    near = np.zeros((3, MAX_CANDIDATES), np.float32)
    strengths = np.zeros((len(table), MAX_CANDIDATES), np.float32)
    cell = -1
    count = 0
    for i in range(first, last):
        if cells[i] != cell:
            cell = cells[i]
            count = gather(job.boids.hash, cells[i], job.sample_offset, slots)
            for j in range(count):
                slot = np.uint32(slots[j])
                near[0, j], near[1, j], near[2, j] = column(position, slot, flat)
                for kind in range(len(table)):
                    strengths[kind, j] = table[kind, np.uint32(job.species[slot])]
        own = np.uint32(job.species[i])
        here = column(position, i, flat)
        sensor = sensor_of(own, job.sensors)
        x = y = z = np.int32(0)
        for j in range(count):
            pull = _pull(between(here, column(near, j, False), seam), strengths[own, j], sensor)
            x, y, z = np.int32(x + pull[0]), np.int32(y + pull[1]), np.int32(z + pull[2])
        sums[0, i], sums[1, i] = x, y
        if not flat:
            sums[2, i] = z
