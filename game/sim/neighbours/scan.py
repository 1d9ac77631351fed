"""What a pass over the spatial hash is given, and that pass in numpy. `scan_kernel` is its compiled twin."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints1, Ints2, Numeric, kernel
from game.sim.base.units import Indices, Vectors
from game.sim.base.vec3 import Vec3
from game.sim.neighbours.sensor import (
    UNTOUCHED,
    Sensor,
    SensorTable,
    between,
    column,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    sensor_of,
    sighting_at,
    touch_key,
)
from game.sim.neighbours.spatial_hash import Grid, SpatialHash, candidates, spatial_hash

BATCH = 1024  # boids that numpy takes at a time, to bound its memory
COUNTS, TOUCHER, VECTORS = range(3)  # places in a boid's sums. Five vectors follow the first two numbers.

Slots = NDArray[np.intp]


class SortedPoints(NamedTuple):
    """Points sorted into a grid, with scratch copies of their data in that order."""

    hash: SpatialHash
    position: Floats2  # (dimensions, n)
    direction: Floats2
    tags: Ints1


def sort_points(grid: Grid, position: Vectors, direction: Vectors, tags: Indices) -> SortedPoints:
    hash = spatial_hash(grid, position)
    if not kernels.fast():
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


class Scan(NamedTuple):
    """The job of summing up what `boids` sense of `others`."""

    boids: SortedPoints
    species: Ints1  # of the boids, by slot
    sensors: SensorTable
    others: SortedPoints
    themselves: bool  # the others are the boids
    seam: Floats1  # as `Space.seam`
    phase: int  # as for `gather`


def pairs_within(
    boids: SortedPoints, others: SortedPoints, reach: Numeric, seam: Floats1, phase: int
) -> Iterator[tuple[Slots, Slots]]:
    """In batches, every pair nearer than each boid's `reach`: its slot and the other's."""
    flat = len(boids.position) == 2
    for first in range(0, len(boids.tags), BATCH):
        batch = slice(first, first + BATCH)
        counts, other = candidates(others.hash, boids.hash.cells[batch], phase)
        here = np.repeat(boids.position[:, batch], counts, axis=1)
        x, y, z = between(column(here, ..., flat), _at(others.position, other), tuple(seam))
        near = np.flatnonzero(x * x + y * y + z * z < np.repeat(reach[batch] * reach[batch], counts))
        me = np.repeat(np.arange(first, first + len(counts)), counts)
        yield me[near], other[near]


def sum_with_numpy(scan: Scan) -> Ints2:
    """The sums by slot, as (2 + 5 × dimensions, n)."""
    sums = np.zeros((VECTORS + 5 * len(scan.boids.position), len(scan.species)), np.int32)
    sums[TOUCHER] = -1
    sensors = sensor_of(..., scan.sensors)
    for me, other in pairs_within(scan.boids, scan.others, reach_of(sensors)[scan.species], scan.seam, scan.phase):
        mate = scan.others.tags.take(other) & sensors.mates.take(scan.species.take(me)) != 0
        for add, chosen in ((_add_flockmates, np.flatnonzero(mate)), (_add_strangers, np.flatnonzero(~mate))):
            if len(chosen):
                add(scan, me.take(chosen), other.take(chosen), sums)
    return sums


def _add_flockmates(scan: Scan, me: Slots, other: Slots, sums: Ints2) -> None:
    (offset, facing, sensor), dimensions = _look(scan, me, other), len(scan.boids.position)
    heading, escape = _at(scan.others.direction, other), escape_of(scan.boids.hash.rows.take(me))
    counts, *vectors = from_flockmate(sighting_at(offset), heading, me != other, facing, escape, sensor)
    _total(sums[COUNTS:], me, [counts])
    _total(sums[VECTORS:], me, [axis for vector in vectors for axis in vector[:dimensions]])


def _add_strangers(scan: Scan, me: Slots, other: Slots, sums: Ints2) -> None:
    (offset, facing, sensor), dimensions = _look(scan, me, other), len(scan.boids.position)
    tag = scan.others.tags.take(other)
    vectors = from_stranger(sighting_at(offset), tag, facing, sensor)
    _total(sums[VECTORS + 3 * dimensions :], me, [axis for vector in vectors for axis in vector[:dimensions]])
    keys = touch_key(offset, tag, np.int32(0), sensor)
    touching = np.flatnonzero(keys != UNTOUCHED)
    nearest_first = touching[np.argsort(keys[touching], stable=True)]  # of equals the first, as in the kernel
    touched, first = np.unique(me[nearest_first], return_index=True)
    sums[TOUCHER, touched] = scan.others.hash.rows[other[nearest_first[first]]]


def _at(axes: Floats2, slots: Slots) -> Vec3:
    return column(axes.take(slots, axis=1), ..., len(axes) == 2)


def _look(scan: Scan, me: Slots, other: Slots) -> tuple[Vec3, Vec3, Sensor]:
    """For each pair: the offset to the other, and the boid's direction and sensor."""
    (numbers, masks), species = scan.sensors, scan.species.take(me)
    offset = between(_at(scan.boids.position, me), _at(scan.others.position, other), tuple(scan.seam))
    sensor = sensor_of(..., SensorTable(numbers.take(species, axis=1), masks.take(species, axis=1)))
    return offset, _at(scan.boids.direction, me), sensor


def _total(sums: Ints2, me: Slots, terms: list[Numeric]) -> None:
    """Add up each boid's terms, into the first rows of `sums`."""
    starts = np.flatnonzero(np.diff(me, prepend=-1))
    sums[: len(terms), me[starts]] = np.add.reduceat(terms, starts, axis=1, dtype=np.int32)
