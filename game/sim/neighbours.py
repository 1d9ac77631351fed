"""The one pass over the spatial hash that sums up what every boid senses: a kernel, and the same in numpy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim import kernels
from game.sim.kernels import Floats1, Floats2, Ints1, Ints2, Lanes, formula, kernel, share_of
from game.sim.pairs import (
    FIXED_ONE,
    IN_VIEW,
    UNTOUCHED,
    Eye,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    touch_key,
)
from game.sim.spatial_hash import MAX_CANDIDATES, Grid, SpatialHash, gather
from game.sim.triples import Triple, smaller, subtract
from game.sim.units import Indices, Vectors

LANES = 8  # candidates are padded to a multiple of this, which leaves the vector loop no remainder
STRANGERS = MAX_CANDIDATES + LANES  # where they start in the kernel's buffers, after the flockmates
PADDING = np.int32(-1)  # the slot of nobody
BATCH = 1024  # boids taken at a time, to bound numpy's memory and stay in the cache

Slots = NDArray[np.intp]


class Crowd:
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
    boids: Crowd, species: Indices, others: Crowd, optics: Floats2, masks: Ints2, phase: int, early: bool = False
) -> Callable[[], Sums]:
    """A function that sums up what `boids` sense of `others`, who may be themselves.

    `optics` and `masks` hold each species' `Eye`. If the sums are asked for `early`, idle cores make a start on them.
    """
    hash, (dimensions, count) = boids.hash, boids.position.shape
    seam, kinds = hash.grid.space.seam, species.take(hash.rows)
    whole, vectors = np.empty((3, count), np.int32), np.empty((5 * dimensions, count), np.float32)
    sums = Sums(*whole, *(axes.T for axes in vectors.reshape(5, dimensions, count)))

    def with_numpy() -> Sums:
        by_row = np.empty((2 + 5 * dimensions, count), np.int32)
        by_row[:, hash.rows] = _scan_with_numpy(boids, kinds, others, seam, optics, masks, phase)
        whole[:] = by_row[0] % IN_VIEW, by_row[0] // IN_VIEW, by_row[1]
        vectors[:] = by_row[2:].astype(np.float32) / FIXED_ONE
        return sums

    if not kernels.fast():
        return with_numpy
    by_row = np.empty((count, 2 + 5 * dimensions), np.int32)
    arguments = (
        boids.position, boids.direction, kinds, hash.rows, hash.cells,
        others.position, others.direction, others.tags, others.hash.rows, others.hash.starts,
        hash.grid.runs, seam, optics, masks, boids is others, phase, by_row,
    )  # fmt: skip
    finish = _scan.begin(1 + count // 1000, *arguments) if early else None

    def with_kernels() -> Sums:
        if finish:
            finish()
        else:
            _scan.split(kernels.parts_for(count, 400), *arguments)
        _unpack.split(kernels.parts_for(count, 2000), by_row, whole, vectors)
        return sums

    return with_kernels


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


def pairs_within(boids: Crowd, others: Crowd, reach: Lanes, phase: int) -> Iterator[tuple[Slots, Slots]]:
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
    boids: Crowd, kinds: Indices, others: Crowd, seam: Floats1, optics: Floats2, masks: Ints2, phase: int
) -> Ints2:
    """The sums by slot, as (2 + 5 × dimensions, n)."""
    dimensions = len(boids.position)
    sums = np.zeros((2 + 5 * dimensions, len(kinds)), np.int32)
    sums[1] = -1

    def at(axes: Floats2, slots: Slots) -> Triple:
        return column(axes.take(slots, axis=1), ..., dimensions == 2)

    def look(me: Slots, other: Slots) -> tuple[Triple, Triple, Eye]:
        kind = kinds.take(me)
        offset = between(at(boids.position, me), at(others.position, other), tuple(seam))
        return offset, at(boids.direction, me), eye_of(..., optics.take(kind, axis=1), masks.take(kind, axis=1))

    def total(first_row: int, me: Slots, terms: list[Lanes]) -> None:
        starts = np.flatnonzero(np.diff(me, prepend=-1))
        sums[first_row : first_row + len(terms), me[starts]] = np.add.reduceat(terms, starts, axis=1, dtype=np.int32)

    def add_flockmates(me: Slots, other: Slots) -> None:
        offset, facing, eye = look(me, other)
        heading, escape = at(others.direction, other), escape_of(boids.hash.rows.take(me))
        counts, *vectors = from_flockmate(offset, heading, me != other, facing, escape, eye)
        total(0, me, [counts])
        total(2, me, [axis for vector in vectors for axis in vector[:dimensions]])

    def add_strangers(me: Slots, other: Slots) -> None:
        (offset, facing, eye), tag = look(me, other), others.tags.take(other)
        vectors = from_stranger(offset, tag, facing, eye)
        total(2 + 3 * dimensions, me, [axis for vector in vectors for axis in vector[:dimensions]])
        keys = touch_key(offset, tag, np.int32(0), eye)
        touching = np.flatnonzero(keys != UNTOUCHED)
        nearest_first = touching[np.argsort(keys[touching], stable=True)]  # of equals the first, as in the kernel
        touched, first = np.unique(me[nearest_first], return_index=True)
        sums[1, touched] = others.hash.rows[other[nearest_first[first]]]

    eyes = eye_of(..., optics, masks)
    for me, other in pairs_within(boids, others, reach_of(eyes)[kinds], phase):
        mate = others.tags.take(other) & eyes.mates.take(kinds.take(me)) != 0
        for add_these, chosen in ((add_flockmates, np.flatnonzero(mate)), (add_strangers, np.flatnonzero(~mate))):
            if len(chosen):
                add_these(me.take(chosen), other.take(chosen))
    return sums


Near = tuple[Floats2, Floats2, Ints1, Ints1]  # the position, direction, tag and slot of one cell's candidates


@formula
def _plus(total: Triple, term: Triple) -> Triple:
    return np.int32(total[0] + term[0]), np.int32(total[1] + term[1]), np.int32(total[2] + term[2])


@formula
def _write(sums: Ints2, i: Lanes, seen: Lanes, toucher: Lanes, vectors: tuple[Triple, ...], flat: bool) -> None:
    sums[i, 0], sums[i, 1] = seen, toucher
    for k, vector in enumerate(vectors):
        if flat:
            sums[i, 2 + 2 * k], sums[i, 3 + 2 * k], _ = vector
        else:
            sums[i, 2 + 3 * k], sums[i, 3 + 3 * k], sums[i, 4 + 3 * k] = vector


@formula
def _sum_up(
    me: tuple[Triple, Triple, Triple, Eye, Lanes], near: Near, counts: tuple[int, int], seam: tuple[Lanes, ...],
    flat: bool, inland: bool,
) -> tuple[Lanes, Lanes, tuple[Triple, ...]]:  # fmt: skip
    """One boid's two branch-free loops. `flat` and `inland` are constants, so that z and seams cost nothing unused."""
    here, facing, escape, eye, own_slot = me
    position, direction, tags, slots = near
    none = np.int32(0)
    seen, key = none, UNTOUCHED
    centre = heading = crowding = prey = threats = (none, none, none)
    for j in range((counts[0] + LANES - 1) & -LANES):
        there, other = column(position, j, flat), (slots[j] != own_slot) & (slots[j] != PADDING)
        offset = subtract(there, here) if inland else between(here, there, seam)
        terms = from_flockmate(offset, column(direction, j, flat), other, facing, escape, eye)
        seen, centre = np.int32(seen + terms[0]), _plus(centre, terms[1])
        heading, crowding = _plus(heading, terms[2]), _plus(crowding, terms[3])
    for j in range((counts[1] + LANES - 1) & -LANES):
        there = column(position, STRANGERS + j, flat)
        offset = subtract(there, here) if inland else between(here, there, seam)
        pull, push = from_stranger(offset, tags[j], facing, eye)
        prey, threats = _plus(prey, pull), _plus(threats, push)
        key = smaller(key, touch_key(offset, tags[j], np.int32(j), eye))
    return seen, key, (centre, heading, crowding, prey, threats)


@formula
def _is_inland(here: Triple, reach: Lanes, seam: tuple[Lanes, ...]) -> Lanes:
    """Whether no seam is within reach."""
    across = (seam[0] == 0) | ((here[0] > reach) & (here[0] < seam[0] - reach))
    return across & ((seam[1] == 0) | ((here[1] > reach) & (here[1] < seam[1] - reach)))


@formula
def _line_up(
    found: Ints1, count: int, others: tuple[Floats2, Floats2, Ints1], mates: Lanes, flat: bool, near: Near
) -> tuple[int, int]:
    """Copy the flockmates among the `found` slots, and then the strangers, and return how many there are of each."""
    position, direction, tags, slots = near
    kin = 0
    for k in range(count):  # each slot is written to both lists, and kept by one
        slots[np.uint64(kin)] = slots[np.uint64(STRANGERS + k - kin)] = found[k]
        kin += others[2][np.uint32(found[k])] & mates != 0
    strangers = count - kin
    for j in range(kin):
        slot = np.uint32(slots[j])
        for axis in range(2 if flat else 3):
            position[axis, j], direction[axis, j] = others[0][axis, slot], others[1][axis, slot]
    for j in range(strangers):
        slot = np.uint32(slots[STRANGERS + j])
        tags[j] = others[2][slot]
        for axis in range(2 if flat else 3):
            position[axis, STRANGERS + j] = others[0][axis, slot]
    for k in range(LANES):
        slots[np.uint64(kin + k)], tags[np.uint64(strangers + k)] = PADDING, 0  # no mask matches that tag
    return kin, strangers


@kernel
def _scan(
    part: int, parts: int,
    position: Floats2, direction: Floats2, kinds: Ints1, rows: Ints1, cells: Ints1,
    other_position: Floats2, other_direction: Floats2, other_tags: Ints1, other_rows: Ints1, other_starts: Ints1,
    runs: Ints2, periods: Floats1, optics: Floats2, masks: Ints2, themselves: bool, phase: int, sums: Ints2,
) -> None:  # fmt: skip
    """Copy each cell's neighbourhood into short buffers, once for each species in it, and sum it up for their boids."""
    flat, seam = len(position) == 2, (periods[0], periods[1], periods[2], periods[3])
    room, others = 2 * STRANGERS, (other_position, other_direction, other_tags)
    found, tags, slots = np.zeros(MAX_CANDIDATES, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int32)
    near = np.zeros((3, room), np.float32), np.zeros((3, room), np.float32), tags, slots
    first, last = share_of(len(kinds), part, parts)
    while first < last:
        end, present = first, 0  # the cell's slots, and a bit for each species among them
        while end < last and cells[end] == cells[first]:
            end, present = end + np.uint64(1), present | 1 << kinds[end]
        count = gather(np.uint32(cells[first]), runs, other_starts, phase, found)
        for kind in range(masks.shape[1]):
            if not present >> kind & 1:
                continue
            eye = eye_of(kind, optics, masks)
            reach = reach_of(eye)
            if flat:
                counts = _line_up(found, count, others, eye.mates, True, near)
            else:
                counts = _line_up(found, count, others, eye.mates, False, near)
            for i in range(first, end):
                if kinds[i] != kind:
                    continue
                here, own_slot = column(position, i, flat), np.int32(i) if themselves else PADDING
                me = here, column(direction, i, flat), escape_of(rows[i]), eye, own_slot
                if not _is_inland(here, reach, seam):
                    seen, key, vectors = _sum_up(me, near, counts, seam, False, False)
                elif flat:
                    seen, key, vectors = _sum_up(me, near, counts, seam, True, True)
                else:
                    seen, key, vectors = _sum_up(me, near, counts, seam, False, True)
                toucher = -1 if key == UNTOUCHED else other_rows[slots[STRANGERS + key % MAX_CANDIDATES]]
                _write(sums, np.uint32(rows[i]), seen, toucher, vectors, flat)
        first = end


@kernel
def _unpack(part: int, parts: int, sums: Ints2, whole: Ints2, vectors: Floats2) -> None:
    """Turn the sums, which lie row by row, into an array for each, and take them out of fixed point."""
    first, last = share_of(len(sums), part, parts)
    for start in range(first, last, np.uint64(BATCH)):
        end = min(start + np.uint64(BATCH), last)
        for row in range(start, end):
            whole[0, row], whole[1, row], whole[2, row] = sums[row, 0] % IN_VIEW, sums[row, 0] // IN_VIEW, sums[row, 1]
        for k in range(len(vectors)):
            for row in range(start, end):
                vectors[k, row] = np.float32(sums[row, 2 + k]) * (np.float32(1) / FIXED_ONE)
