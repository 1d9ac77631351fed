"""The one pass over the spatial hash that sums up what every boid senses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints2, Lanes
from game.sim.base.units import Indices, Vectors
from game.sim.base.vec3 import Vec3
from game.sim.sensing.neighbours_kernel import sum_neighbours, unpack
from game.sim.sensing.sensor import (
    FIXED_ONE,
    IN_VIEW,
    UNTOUCHED,
    Sensor,
    between,
    column,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    sensor_of,
    touch_key,
)
from game.sim.space.spatial_hash import Grid, SpatialHash

BATCH = 1024  # boids that numpy takes at a time, to bound its memory

Slots = NDArray[np.intp]


class SortedPoints:
    """Points sorted into a grid, with scratch copies of their data in that order."""

    def __init__(self, grid: Grid, position: Vectors, direction: Vectors, tags: Indices) -> None:
        self.hash = SpatialHash(grid, position)
        rows = self.hash.rows.astype(np.intp)
        self.position: Floats2 = position.T.take(rows, axis=1, mode="clip")  # (dimensions, n)
        self.direction: Floats2 = direction.T.take(rows, axis=1, mode="clip")
        self.tags: Indices = tags.take(rows)


@dataclass(frozen=True)
class Sums:
    """What `scan` found, by row. The five vectors are in the order in which `pairs` gives them."""

    mates: Indices
    mates_in_view: Indices
    toucher: Indices  # the row of the nearest, or -1
    centre: Vectors  # in units of the boid's own range
    heading: Vectors
    crowding: Vectors
    prey: Vectors
    threats: Vectors


def scan(
    boids: SortedPoints,
    species: Indices,
    others: SortedPoints,
    sensor_table: Floats2,
    masks: Ints2,
    phase: int,
    early: bool = False,
) -> Callable[[], Sums]:
    """A function that sums up what `boids` sense of `others`, who may be themselves.

    `sensor_table` and `masks` hold each species' `Sensor`. If the sums are asked for `early`, idle cores make a start on them.
    """
    hash, (dimensions, count) = boids.hash, boids.position.shape
    seam, kinds = hash.grid.space.seam, species.take(hash.rows)
    whole, vectors = np.empty((3, count), np.int32), np.empty((5 * dimensions, count), np.float32)
    sums = Sums(*whole, *(axes.T for axes in vectors.reshape(5, dimensions, count)))

    def with_numpy() -> Sums:
        by_row = np.empty((2 + 5 * dimensions, count), np.int32)
        by_row[:, hash.rows] = _scan_with_numpy(boids, kinds, others, seam, sensor_table, masks, phase)
        whole[:] = by_row[0] % IN_VIEW, by_row[0] // IN_VIEW, by_row[1]
        vectors[:] = by_row[2:].astype(np.float32) / FIXED_ONE
        return sums

    if not kernels.fast():
        return with_numpy
    by_row = np.empty((count, 2 + 5 * dimensions), np.int32)
    arguments = (
        boids.position, boids.direction, kinds, hash.rows, hash.cells,
        others.position, others.direction, others.tags, others.hash.rows, others.hash.starts,
        hash.grid.runs, seam, sensor_table, masks, boids is others, phase, by_row,
    )  # fmt: skip
    finish = sum_neighbours.begin(1 + count // 1000, *arguments) if early else None

    def with_kernels() -> Sums:
        if finish:
            finish()
        else:
            sum_neighbours.split(kernels.parts_for(count, 400), *arguments)
        unpack.split(kernels.parts_for(count, 2000), by_row, whole, vectors)
        return sums

    return with_kernels


def pairs_within(boids: SortedPoints, others: SortedPoints, reach: Lanes, phase: int) -> Iterator[tuple[Slots, Slots]]:
    """In batches, every pair nearer than each boid's `reach`: its slot and the other's."""
    seam, flat = tuple(boids.hash.grid.space.seam), len(boids.position) == 2
    for first in range(0, len(boids.tags), BATCH):
        batch = slice(first, first + BATCH)
        counts, other = others.hash.candidates(boids.hash.cells[batch], phase)
        here = np.repeat(boids.position[:, batch], counts, axis=1)
        x, y, z = between(column(here, ..., flat), column(others.position.take(other, axis=1), ..., flat), seam)
        near = np.flatnonzero(x * x + y * y + z * z < np.repeat(reach[batch] * reach[batch], counts))
        me = np.repeat(np.arange(first, first + len(counts)), counts)
        yield me[near], other[near]


def _scan_with_numpy(
    boids: SortedPoints,
    kinds: Indices,
    others: SortedPoints,
    seam: Floats1,
    sensor_table: Floats2,
    masks: Ints2,
    phase: int,
) -> Ints2:
    """The sums by slot, as (2 + 5 × dimensions, n)."""
    dimensions = len(boids.position)
    sums = np.zeros((2 + 5 * dimensions, len(kinds)), np.int32)
    sums[1] = -1

    def at(axes: Floats2, slots: Slots) -> Vec3:
        return column(axes.take(slots, axis=1), ..., dimensions == 2)

    def look(me: Slots, other: Slots) -> tuple[Vec3, Vec3, Sensor]:
        kind = kinds.take(me)
        offset = between(at(boids.position, me), at(others.position, other), tuple(seam))
        return (
            offset,
            at(boids.direction, me),
            sensor_of(..., sensor_table.take(kind, axis=1), masks.take(kind, axis=1)),
        )

    def total(first_row: int, me: Slots, terms: list[Lanes]) -> None:
        starts = np.flatnonzero(np.diff(me, prepend=-1))
        sums[first_row : first_row + len(terms), me[starts]] = np.add.reduceat(terms, starts, axis=1, dtype=np.int32)

    def add_flockmates(me: Slots, other: Slots) -> None:
        offset, facing, sensor = look(me, other)
        heading, escape = at(others.direction, other), escape_of(boids.hash.rows.take(me))
        counts, *vectors = from_flockmate(offset, heading, me != other, facing, escape, sensor)
        total(0, me, [counts])
        total(2, me, [axis for vector in vectors for axis in vector[:dimensions]])

    def add_strangers(me: Slots, other: Slots) -> None:
        (offset, facing, sensor), tag = look(me, other), others.tags.take(other)
        vectors = from_stranger(offset, tag, facing, sensor)
        total(2 + 3 * dimensions, me, [axis for vector in vectors for axis in vector[:dimensions]])
        keys = touch_key(offset, tag, np.int32(0), sensor)
        touching = np.flatnonzero(keys != UNTOUCHED)
        nearest_first = touching[np.argsort(keys[touching], stable=True)]  # of equals the first, as in the kernel
        touched, first = np.unique(me[nearest_first], return_index=True)
        sums[1, touched] = others.hash.rows[other[nearest_first[first]]]

    sensors = sensor_of(..., sensor_table, masks)
    for me, other in pairs_within(boids, others, reach_of(sensors)[kinds], phase):
        mate = others.tags.take(other) & sensors.mates.take(kinds.take(me)) != 0
        for add_these, chosen in ((add_flockmates, np.flatnonzero(mate)), (add_strangers, np.flatnonzero(~mate))):
            if len(chosen):
                add_these(me.take(chosen), other.take(chosen))
    return sums
