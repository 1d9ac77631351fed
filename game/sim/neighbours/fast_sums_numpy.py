"""Tuned code: the loop of `Boid.sense` (reference.py) in numpy, and the description of its input.

numpy is only fast on whole arrays. So this lists all the pairs of nearby boids, works out what each pair adds, and then
adds up the pairs of each boid. fast_sums_kernel.py gives the same bits with numba. For *slot* and *row*, see
fast_hash.py.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints1, Ints2, Numeric, kernel
from game.sim.base.units import Indices, Vectors
from game.sim.base.vec3 import Vec3, column
from game.sim.neighbours.fast_formulas import (
    UNTOUCHED,
    Sensor,
    SensorTable,
    between,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    sensor_of,
    sighting_at,
    touch_key,
)
from game.sim.neighbours.fast_hash import PackedHash, candidates, pack_hash
from game.sim.neighbours.spatial_hash import Grid

BOIDS_PER_BATCH = 1024  # how many boids numpy takes at a time, which limits the memory used
# Indices into one boid's sums: its two counts packed into one number, its toucher, and the start of its five vectors.
COUNTS, TOUCHER, VECTORS = range(3)

Slots = NDArray[np.intp]


class SortedPoints(NamedTuple):
    """A packed hash, with copies of its points' data in the order of the slots, so that neighbours lie together."""

    hash: PackedHash
    position: Floats2  # (dimensions, n)
    direction: Floats2
    tags: Ints1


def sort_points(grid: Grid, position: Vectors, direction: Vectors, tags: Indices) -> SortedPoints:
    hash = pack_hash(grid, position)
    if not kernels.fast(_put_in_order):
        rows = hash.rows.astype(np.intp)
        return SortedPoints(hash, position.T.take(rows, axis=1), direction.T.take(rows, axis=1), tags.take(rows))
    by_row = SortedPoints(hash, np.ascontiguousarray(position.T), np.ascontiguousarray(direction.T), tags)
    by_slot = SortedPoints(hash, np.empty_like(by_row.position), np.empty_like(by_row.direction), np.empty_like(tags))
    _put_in_order(by_row, by_slot)
    return by_slot


@kernel
def _put_in_order(by_row: SortedPoints, by_slot: SortedPoints) -> None:
    rows = by_row.hash.rows
    for slot in range(len(rows)):
        by_slot.tags[slot] = by_row.tags[np.uint32(rows[slot])]
    for axis in range(len(by_row.position)):
        for slot in range(len(rows)):
            by_slot.position[axis, slot] = by_row.position[axis, np.uint32(rows[slot])]
            by_slot.direction[axis, slot] = by_row.direction[axis, np.uint32(rows[slot])]


class SensingJob(NamedTuple):
    """The input of a neighbour pass, which adds up what `boids` sense of `others` (boids or particles)."""

    boids: SortedPoints
    species: Ints1  # of the boids, by slot
    sensors: SensorTable
    others: SortedPoints
    themselves: bool  # whether `others` are the same points as `boids`
    seam: Floats1  # as `Space.seam`
    sample_offset: int  # as for `gather`


def pairs_within(
    boids: SortedPoints, others: SortedPoints, reach: Numeric, seam: Floats1, sample_offset: int
) -> Iterator[tuple[Slots, Slots]]:
    """Yield, in batches, the two slots of every pair whose distance is less than the boid's `reach`."""
    flat = len(boids.position) == 2
    for first in range(0, len(boids.tags), BOIDS_PER_BATCH):
        batch = slice(first, first + BOIDS_PER_BATCH)
        counts, other = candidates(others.hash, boids.hash.cells[batch], sample_offset)
        here = np.repeat(boids.position[:, batch], counts, axis=1)
        x, y, z = between(column(here, ..., flat), _at(others.position, other), tuple(seam))
        near = np.flatnonzero(x * x + y * y + z * z < np.repeat(reach[batch] * reach[batch], counts))
        me = np.repeat(np.arange(first, first + len(counts)), counts)
        yield me[near], other[near]


def sum_with_numpy(job: SensingJob) -> Ints2:
    """Every boid's sums in fixed point, with a column for each slot. The shape is (2 + 5 × dimensions, n)."""
    sums = np.zeros((VECTORS + 5 * len(job.boids.position), len(job.species)), np.int32)
    sums[TOUCHER] = -1
    sensors = sensor_of(..., job.sensors)
    for me, other in pairs_within(job.boids, job.others, reach_of(sensors)[job.species], job.seam, job.sample_offset):
        mate = job.others.tags.take(other) & sensors.mates.take(job.species.take(me)) != 0
        for add, chosen in ((_add_flockmates, np.flatnonzero(mate)), (_add_strangers, np.flatnonzero(~mate))):
            if len(chosen):
                add(job, me.take(chosen), other.take(chosen), sums)
    return sums


def _add_flockmates(job: SensingJob, me: Slots, other: Slots, sums: Ints2) -> None:
    offset, facing, sensor = _pair_data(job, me, other)
    dimensions = len(job.boids.position)
    heading = _at(job.others.direction, other)
    escape = escape_of(job.boids.hash.rows.take(me))
    counts, *vectors = from_flockmate(sighting_at(offset), heading, me != other, facing, escape, sensor)
    _add_up(sums[COUNTS:], me, [counts])
    _add_up(sums[VECTORS:], me, [axis for vector in vectors for axis in vector[:dimensions]])


def _add_strangers(job: SensingJob, me: Slots, other: Slots, sums: Ints2) -> None:
    offset, facing, sensor = _pair_data(job, me, other)
    dimensions = len(job.boids.position)
    tag = job.others.tags.take(other)
    vectors = from_stranger(sighting_at(offset), tag, facing, sensor)
    _add_up(sums[VECTORS + 3 * dimensions :], me, [axis for vector in vectors for axis in vector[:dimensions]])
    keys = touch_key(offset, tag, np.int32(0), sensor)
    touching = np.flatnonzero(keys != UNTOUCHED)
    nearest_first = touching[np.argsort(keys[touching], stable=True)]  # ties go to the first, as in the kernel
    touched, first = np.unique(me[nearest_first], return_index=True)
    sums[TOUCHER, touched] = job.others.hash.rows[other[nearest_first[first]]]


def _at(axes: Floats2, slots: Slots) -> Vec3:
    return column(axes.take(slots, axis=1), ..., len(axes) == 2)


def _pair_data(job: SensingJob, me: Slots, other: Slots) -> tuple[Vec3, Vec3, Sensor]:
    """For each pair: the offset from the boid to the other, the boid's direction, and the boid's `Sensor`."""
    numbers, masks = job.sensors
    species = job.species.take(me)
    offset = between(_at(job.boids.position, me), _at(job.others.position, other), tuple(job.seam))
    sensor = sensor_of(..., SensorTable(numbers.take(species, axis=1), masks.take(species, axis=1)))
    return offset, _at(job.boids.direction, me), sensor


def _add_up(sums: Ints2, me: Slots, terms: list[Numeric]) -> None:
    """Add up each boid's terms, into the first rows of `sums`."""
    starts = np.flatnonzero(np.diff(me, prepend=-1))
    sums[: len(terms), me[starts]] = np.add.reduceat(terms, starts, axis=1, dtype=np.int32)
