"""The one pass over the spatial hash that sums up what every boid senses: a kernel, and the same in numpy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim import kernels
from game.sim.kernels import Floats1, Floats2, Ints1, Ints2, Lanes, formula, kernel, select
from game.sim.pairs import FIXED_ONE, IN_VIEW, UNTOUCHED, Eye, contribution, escape_of, touch_key
from game.sim.spatial_hash import MAX_CANDIDATES, Grid, SpatialHash, gather, ranges
from game.sim.triples import Triple, smaller
from game.sim.units import Indices, Vectors

LANES = 16  # candidates are padded to a multiple of this, which leaves the vector loop no remainder
BATCH = 256  # boids that numpy takes at a time, to bound its memory and stay in the cache


class Crowd:
    """Points sorted into a grid, with scratch copies of their data in that order."""

    def __init__(self, grid: Grid, position: Vectors, direction: Vectors, tags: Indices) -> None:
        self.hash = SpatialHash(grid, position)
        rows = self.hash.rows.astype(np.intp)
        self.position: Floats2 = position.T.take(rows, axis=1)  # (dimensions, n)
        self.direction: Floats2 = direction.T.take(rows, axis=1)
        self.tags: Indices = tags.take(rows)


@dataclass(frozen=True)
class Sums:
    """What `scan` found, by row. The five vectors are in the order of `pairs.contribution`."""

    mates: Indices
    mates_in_view: Indices
    toucher: Indices  # the row of the nearest, or -1
    centre: Vectors  # in units of the boid's own range
    heading: Vectors
    crowding: Vectors
    prey: Vectors
    threats: Vectors


def scan(boids: Crowd, species: Indices, others: Crowd, optics: Floats2, masks: Ints2, phase: int) -> Sums:
    """Sum up what `boids` sense of `others`, who may be themselves. `optics` and `masks` hold each species' `Eye`."""
    hash, (dimensions, count) = boids.hash, boids.position.shape
    seam = hash.grid.space.seam
    kinds = species.take(hash.rows)
    whole, vectors = np.empty((3, count), np.int32), np.empty((5 * dimensions, count), np.float32)
    if kernels.fast():
        by_slot = np.empty((count, 2 + 5 * dimensions), np.int32)
        _scan.split(
            kernels.parts_for(count, 600),
            boids.position, boids.direction, kinds, hash.rows, hash.cells,
            others.position, others.direction, others.tags, others.hash.rows, others.hash.starts,
            hash.grid.runs, seam, optics, masks, boids is others, phase, by_slot,
        )  # fmt: skip
        _unsort(by_slot, hash.rows, whole, vectors)
    else:
        sums = np.empty((2 + 5 * dimensions, count), np.int32)
        sums[:, hash.rows] = _scan_with_numpy(boids, kinds, others, seam, optics, masks, phase)
        whole[:] = sums[0] % IN_VIEW, sums[0] // IN_VIEW, sums[1]
        vectors[:] = sums[2:].astype(np.float32) / FIXED_ONE
    return Sums(*whole, *(axes.T for axes in vectors.reshape(5, dimensions, count)))


@formula
def eye_of(kind: Lanes, optics: Floats2, masks: Ints2) -> Eye:
    return Eye(
        optics[0, kind], optics[1, kind], optics[2, kind], optics[3, kind], optics[4, kind], optics[5, kind],
        masks[0, kind], masks[1, kind], masks[2, kind], masks[3, kind],
    )  # fmt: skip


@formula
def column(axes: Floats2, i: Lanes, flat: bool) -> Triple:
    return axes[0, i], axes[1, i], np.float32(0) if flat else axes[2, i]


@formula
def between(me: Triple, other: Triple, seam: tuple[Lanes, ...]) -> Triple:
    """The offset the short way. `seam` holds the numbers of `Space.seam`."""
    x, y = other[0] - me[0], other[1] - me[1]
    return x - seam[0] * np.rint(x * seam[2]), y - seam[1] * np.rint(y * seam[3]), other[2] - me[2]


def pairs_within(boids: Crowd, others: Crowd, reach: Lanes, phase: int) -> Iterator[tuple[NDArray[np.intp], ...]]:
    """In batches, every pair nearer than each boid's `reach`: its slot, the other's slot, and the other's place."""
    seam, flat = tuple(boids.hash.grid.space.seam), len(boids.position) == 2
    for first in range(0, len(boids.tags), BATCH):
        batch = slice(first, first + BATCH)
        counts, other = others.hash.candidates(boids.hash.cells[batch], phase)
        here = np.repeat(boids.position[:, batch], counts, axis=1)
        x, y, z = between(column(here, ..., flat), column(others.position.take(other, axis=1), ..., flat), seam)
        near = np.flatnonzero(x * x + y * y + z * z < np.repeat(reach[batch] * reach[batch], counts))
        me = np.repeat(np.arange(first, first + len(counts)), counts)
        yield me[near], other[near], ranges(0 * counts, counts)[near]


def _scan_with_numpy(
    boids: Crowd, kinds: Indices, others: Crowd, seam: Floats1, optics: Floats2, masks: Ints2, phase: int
) -> Ints2:
    """The sums by slot, as (2 + 5 × dimensions, n)."""
    dimensions, flat = len(boids.position), len(boids.position) == 2
    sums = np.zeros((2 + 5 * dimensions, len(kinds)), np.int32)
    sums[1] = -1
    eyes = eye_of(..., optics, masks)
    reach = 1.001 * np.maximum(eyes.sensing_range, np.sqrt(eyes.touch_square))
    for me, other, place in pairs_within(boids, others, reach[kinds], phase):
        if not len(me):
            continue
        kind = kinds.take(me)
        eye = eye_of(..., optics.take(kind, axis=1), masks.take(kind, axis=1))
        tag = others.tags.take(other) * ((me != other) | (boids is not others))
        here, facing = (column(axes.take(me, axis=1), ..., flat) for axes in (boids.position, boids.direction))
        there, heading = (column(axes.take(other, axis=1), ..., flat) for axes in (others.position, others.direction))
        offset = between(here, there, tuple(seam))
        counts, *vectors = contribution(offset, heading, tag, facing, escape_of(boids.hash.rows.take(me)), eye)
        starts = np.flatnonzero(np.diff(me, prepend=-1))
        terms = np.array([counts, *(axis for vector in vectors for axis in vector[:dimensions])])
        totals = np.add.reduceat(terms, starts, axis=1, dtype=np.int32)
        sums[0, me[starts]], sums[2:, me[starts]] = totals[0], totals[1:]
        keys = touch_key(offset, tag, place, eye)
        least = np.repeat(np.minimum.reduceat(keys, starts), np.diff(starts, append=len(me)))
        nearest = (keys == least) & (keys != UNTOUCHED)
        sums[1, me[nearest]] = others.hash.rows[other[nearest]]
    return sums


@formula
def _plus(total: Triple, term: Triple) -> Triple:
    return np.int32(total[0] + term[0]), np.int32(total[1] + term[1]), np.int32(total[2] + term[2])


@formula
def _sum_up(
    me: tuple[Triple, Triple, Triple, Eye, Lanes],
    near: tuple[Floats2, Floats2, Ints1, Ints1],
    count: int,
    seam: tuple[Lanes, ...],
    flat: bool,
    sums: Ints2,
    i: int,
) -> None:
    """One boid's branch-free loop over the gathered candidates. `flat` is a constant, so 2D pays nothing for z."""
    here, facing, escape, eye, own_slot = me
    position, direction, tags, slots = near
    none = np.int32(0)
    counts, key = none, UNTOUCHED
    centre = heading = crowding = prey = threats = (none, none, none)
    for j in range(count):
        offset = between(here, column(position, j, flat), seam)
        tag = select(slots[j] == own_slot, none, tags[j])
        terms = contribution(offset, column(direction, j, flat), tag, facing, escape, eye)
        counts, key = np.int32(counts + terms[0]), smaller(key, touch_key(offset, tag, np.int32(j), eye))
        centre, heading, crowding = _plus(centre, terms[1]), _plus(heading, terms[2]), _plus(crowding, terms[3])
        prey, threats = _plus(prey, terms[4]), _plus(threats, terms[5])
    sums[i, 0], sums[i, 1] = counts, key
    for k, vector in enumerate((centre, heading, crowding, prey, threats)):
        if flat:
            sums[i, 2 + 2 * k], sums[i, 3 + 2 * k], _ = vector
        else:
            sums[i, 2 + 3 * k], sums[i, 3 + 3 * k], sums[i, 4 + 3 * k] = vector


@kernel
def _scan(
    part: int, parts: int,
    position: Floats2, direction: Floats2, kinds: Ints1, rows: Ints1, cells: Ints1,
    other_position: Floats2, other_direction: Floats2, other_tags: Ints1, other_rows: Ints1, other_starts: Ints1,
    runs: Ints2, periods: Floats1, optics: Floats2, masks: Ints2, themselves: bool, phase: int, sums: Ints2,
) -> None:  # fmt: skip
    """Copy each cell's neighbourhood once into short buffers, then sum it up for every boid of the cell."""
    flat, seam = len(position) == 2, (periods[0], periods[1], periods[2], periods[3])
    room = MAX_CANDIDATES + LANES
    near_position, near_direction = np.zeros((3, room), np.float32), np.zeros((3, room), np.float32)
    near_tags, slots = np.zeros(room, np.int32), np.zeros(room, np.int32)
    near, cell, count = (near_position, near_direction, near_tags, slots), -1, 0
    for i in range(len(kinds) * part // parts, len(kinds) * (part + 1) // parts):
        if cells[i] != cell:
            cell = cells[i]
            count = gather(cell, runs, other_starts, phase, slots)
            for j in range(count):
                slot = np.uint32(slots[j])
                near_tags[j] = other_tags[slot]
                near_position[0, j], near_position[1, j], near_position[2, j] = column(other_position, slot, flat)
                near_direction[0, j], near_direction[1, j], near_direction[2, j] = column(other_direction, slot, flat)
            for j in range(LANES):
                near_tags[count + j] = 0  # no mask matches the padding
            count = (count + LANES - 1) // LANES * LANES
        own_slot = np.int32(i if themselves else -1)
        me = (
            column(position, i, flat),
            column(direction, i, flat),
            escape_of(rows[i]),
            eye_of(kinds[i], optics, masks),
            own_slot,
        )
        if flat:
            _sum_up(me, near, count, seam, True, sums, i)
        else:
            _sum_up(me, near, count, seam, False, sums, i)
        sums[i, 1] = -1 if sums[i, 1] == UNTOUCHED else other_rows[slots[sums[i, 1] % MAX_CANDIDATES]]


@kernel
def _unsort(by_slot: Ints2, rows: Ints1, whole: Ints2, vectors: Floats2) -> None:
    """Put the sums back in the order of the rows, and out of fixed point."""
    slots = np.empty(len(rows), np.uint32)
    for place, row in enumerate(rows):
        slots[row] = place
    for row, slot in enumerate(slots):
        counts = by_slot[slot, 0]
        whole[0, row], whole[1, row], whole[2, row] = counts % IN_VIEW, counts // IN_VIEW, by_slot[slot, 1]
        for k in range(len(vectors)):
            vectors[k, row] = np.float32(by_slot[slot, 2 + k]) / FIXED_ONE
