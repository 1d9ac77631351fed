"""Tuned kernel: the loop of `Boid.sense` (reference.py) for numba. The game spends more time here than anywhere else.

It must give the same bits as `sum_with_numpy`. Its loops are shaped so that the compiler can *vectorise* them, which
means using SIMD instructions that work on several numbers at once. For each cell of the grid:

1. Copy the cell's candidates, which are the points in it and in the cells around it (`_find_candidates`).
2. Take the cell's boids one species at a time. These are a *group*. Find the box around the group (`_box_around`).
3. Keep only the candidates within reach of that box, and copy them into a list of flockmates and a list of *strangers*,
   which are all the others (`_assign_roles`, `_copy_near`).
4. For each boid of the group, measure the distances (`_measure`) and add up both lists (`_sum_up`). These loops are
   short and have no branches.

For *slot*, *row* and *run*, see fast_hash.py. `flat` is true in a 2D world.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints1, Ints2, Numeric, formula, kernel, select, share_of
from game.sim.base.vec3 import Vec3, add, column, dot, larger, scale, smaller, subtract
from game.sim.neighbours.fast_formulas import (
    FIXED_ONE,
    IN_VIEW,
    UNTOUCHED,
    Sensor,
    Sighting,
    between,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    sensor_of,
    sighting_at,
    touch_key,
    touches,
)
from game.sim.neighbours.fast_hash import MAX_CANDIDATES, count_candidates, gather, slots_of_run
from game.sim.neighbours.fast_sums_numpy import COUNTS, TOUCHER, VECTORS, SensingJob, SortedPoints

SIMD_WIDTH = 8  # lists are padded to a multiple of this, so that a vectorised loop has no items left over
FIRST_STRANGER = MAX_CANDIDATES + SIMD_WIDTH  # an index past the end of the longest list of flockmates
LIST_CAPACITY = 2 * FIRST_STRANGER + 96  # the 96 keeps lists from lying 4 KB apart, which stalls a processor
# The lists are rows of two arrays, of these shapes. The compiler then knows that they do not overlap.
FLOAT_LISTS = (13, LIST_CAPACITY)
INT_LISTS = (5, LIST_CAPACITY)
PADDING = np.int32(-1)  # in place of a slot, in the padding at the end of a list
UNPACK_BLOCK = np.uint64(128)  # rows that are unpacked together, while their sums are in the cache
# A candidate's role. A sum of roles counts the flockmates in its low 16 bits and the strangers in its high 16 bits.
FLOCKMATE = np.int32(1)
STRANGER = np.int32(1 << 16)

_ZERO, _HALF = np.float32(0), np.float32(0.5)

Seam = tuple[Numeric, ...]  # the numbers of `Space.seam`
BoundingBox = tuple[Vec3, Vec3]  # a centre, and half the size


class _Candidates(NamedTuple):
    """The candidates of one cell."""

    slots: Ints1
    position: Floats2
    tags: Ints1
    roles: Ints1  # FLOCKMATE or STRANGER to the current group, or 0 if out of its reach


class _Near(NamedTuple):
    """The candidates within reach of one group: its flockmates, padding, and then the strangers.

    Both lists keep the order of the candidates.
    """

    slots: Ints1  # here the strangers start at `FIRST_STRANGER`
    position: Floats2
    direction: Floats2
    tags: Ints1  # of the strangers alone
    offset: Floats2  # from the current boid
    distance: Floats1


@formula
def _padded(count: int) -> int:
    """`count`, rounded up to a multiple of `SIMD_WIDTH`."""
    return (count + SIMD_WIDTH - 1) & -SIMD_WIDTH


@formula
def _plus(total: Vec3, term: Vec3) -> Vec3:
    return np.int32(total[0] + term[0]), np.int32(total[1] + term[1]), np.int32(total[2] + term[2])


@formula
def _copy_candidate(others: SortedPoints, slot: Numeric, found: _Candidates, k: Numeric, flat: bool) -> None:
    found.slots[k], found.tags[k] = slot, others.tags[slot]
    for axis in range(2 if flat else 3):
        found.position[axis, k] = others.position[axis, slot]


@formula
def _find_candidates(others: SortedPoints, cell: Numeric, sample_offset: int, found: _Candidates, flat: bool) -> int:
    """Copy the candidates that `gather` chooses, and return their number. With no sampling, whole runs are copied."""
    if count_candidates(others.hash, cell) > MAX_CANDIDATES:
        for k in range(gather(others.hash, cell, sample_offset, found.slots)):
            _copy_candidate(others, np.uint32(found.slots[k]), found, k, flat)
        return MAX_CANDIDATES
    count = 0
    for run in range(others.hash.runs.shape[1] // 2):
        first, length = slots_of_run(others.hash, cell, run)
        for k in range(min(_padded(length), len(others.tags) - first)):  # the next run overwrites the padding
            _copy_candidate(others, np.uint64(first + k), found, np.uint64(count + k), flat)
        count += length
    return count


@formula
def _box_around(position: Floats2, group: Ints1, size: int, seam: Seam, flat: bool) -> BoundingBox:
    """The bounding box of a group, made a little larger to allow for rounding."""
    low = high = column(position, np.uint32(group[0]), flat)
    for k in range(size):
        x, y, z = column(position, np.uint32(group[k]), flat)
        low = smaller(low[0], x), smaller(low[1], y), smaller(low[2], z)
        high = larger(high[0], x), larger(high[1], y), larger(high[2], z)
    rounding = scale((high[0] + seam[0], high[1] + seam[1], high[2]), np.float32(1e-6))
    return scale(add(low, high), _HALF), add(scale(subtract(high, low), _HALF), rounding)


@formula
def _is_interior(box: BoundingBox, reach: Numeric, seam: Seam) -> Numeric:
    """Whether the box is out of reach of every edge that wraps round, so that offsets need no wrapping."""
    x, y, _ = box[0]
    across = box[1][0] + reach
    down = box[1][1] + reach
    clear = (seam[0] == 0) | ((x > across) & (x < seam[0] - across))
    return clear & ((seam[1] == 0) | ((y > down) & (y < seam[1] - down)))


@formula
def _assign_roles(found: _Candidates, count: int, box: BoundingBox, sensor: Sensor, seam: Seam, flat: bool) -> None:
    """Mark each candidate as a flockmate, a stranger, or out of reach of the group's box."""
    centre, half = box
    reach = reach_of(sensor)
    for k in range(_padded(count)):
        x, y, z = between(centre, column(found.position, k, flat), seam)
        x, y, z = subtract((np.abs(x), np.abs(y), np.abs(z)), half)
        gap = larger(x, _ZERO), larger(y, _ZERO), larger(z, _ZERO)
        role = select(found.tags[k] & sensor.mates != 0, FLOCKMATE, STRANGER)
        found.roles[k] = select(dot(gap, gap) < reach * reach, role, np.int32(0))


@formula
def _copy_near(found: _Candidates, count: int, others: SortedPoints, flat: bool, near: _Near) -> tuple[int, int]:
    """Copy the candidates that have a role, and return how many flockmates and how many strangers there are."""
    slots, position, direction, tags, _, _ = near
    kept = 0
    for k in range(count):  # to avoid a branch, write to both lists, but lengthen at most one of them
        slots[np.uint16(kept)] = slots[np.uint64(FIRST_STRANGER + (kept >> 16))] = found.slots[k]
        kept += found.roles[k]
    mates, strangers = kept & 0xFFFF, kept >> 16
    for j in range(mates):
        slot = np.uint32(slots[j])
        for axis in range(2 if flat else 3):
            position[axis, j], direction[axis, j] = others.position[axis, slot], others.direction[axis, slot]
    for j in range(strangers):
        slot = np.uint32(slots[FIRST_STRANGER + j])
        tags[j] = others.tags[slot]
        for axis in range(2 if flat else 3):
            position[axis, np.uint64(_padded(mates) + j)] = others.position[axis, slot]
    for k in range(SIMD_WIDTH):
        slots[np.uint64(mates + k)], tags[np.uint64(strangers + k)] = PADDING, 0  # no mask matches that tag
    return mates, strangers


@formula
def _measure(here: Vec3, near: _Near, count: int, seam: Seam, flat: bool, interior: bool) -> None:
    """Store the offset and the distance from `here` to each point of `near`.

    This is a separate loop because, inside the long loops of `_sum_up`, every step would wait for its square root.
    """
    for j in range(_padded(count)):
        there = column(near.position, j, flat)
        offset, near.distance[j] = sighting_at(subtract(there, here) if interior else between(here, there, seam))
        near.offset[0, j], near.offset[1, j] = offset[0], offset[1]
        if not flat:
            near.offset[2, j] = offset[2]


@formula
def _sighting(near: _Near, j: int, flat: bool) -> Sighting:
    return column(near.offset, np.uint64(j), flat), near.distance[np.uint64(j)]


@formula
def _nearest_toucher(near: _Near, counts: tuple[int, int], sensor: Sensor, flat: bool) -> Numeric:
    """The slot of the nearest stranger that touches the boid. A tie goes to the first in the list."""
    key = UNTOUCHED
    for j in range(_padded(counts[1])):
        offset, _ = _sighting(near, _padded(counts[0]) + j, flat)
        key = smaller(key, touch_key(offset, near.tags[j], np.int32(j), sensor))
    return near.slots[FIRST_STRANGER + key % MAX_CANDIDATES]


@formula
def _write(sums: Ints2, i: Numeric, vectors: tuple[Vec3, ...], flat: bool) -> None:
    for k, vector in enumerate(vectors):
        if flat:
            sums[i, VECTORS + 2 * k], sums[i, VECTORS + 1 + 2 * k], _ = vector
        else:
            sums[i, VECTORS + 3 * k], sums[i, VECTORS + 1 + 3 * k], sums[i, VECTORS + 2 + 3 * k] = vector


@formula
def _sum_up(
    job: SensingJob, i: Numeric, sensor: Sensor, near: _Near, counts: tuple[int, int], flat: bool, sums: Ints2
) -> None:
    """Add up what the boid in slot `i` senses. `_measure` must have been called for that boid."""
    facing = column(job.boids.direction, i, flat)
    escape = escape_of(job.boids.hash.rows[i])
    own_slot = np.int32(i) if job.themselves else PADDING
    seen = touched = none = np.int32(0)
    centre = heading = crowding = prey = threats = (none, none, none)
    for j in range(_padded(counts[0])):
        other = (near.slots[j] != own_slot) & (near.slots[j] != PADDING)
        terms = from_flockmate(_sighting(near, j, flat), column(near.direction, j, flat), other, facing, escape, sensor)
        seen = np.int32(seen + terms[0])
        centre = _plus(centre, terms[1])
        heading = _plus(heading, terms[2])
        crowding = _plus(crowding, terms[3])
    for j in range(_padded(counts[1])):
        sighting = _sighting(near, _padded(counts[0]) + j, flat)
        pull, push = from_stranger(sighting, near.tags[j], facing, sensor)
        prey = _plus(prey, pull)
        threats = _plus(threats, push)
        touched = np.int32(touched | touches(sighting[0], near.tags[j], sensor))
    toucher = job.others.hash.rows[_nearest_toucher(near, counts, sensor, flat)] if touched else -1
    sums[i, COUNTS], sums[i, TOUCHER] = seen, toucher
    _write(sums, i, (centre, heading, crowding, prey, threats), flat)


@formula
def _sum_cells(
    job: SensingJob, slots: Numeric, found: _Candidates, near: _Near, group: Ints1, flat: bool, sums: Ints2
) -> None:
    """Work out the sums for a range of slots. `flat` is a constant, so in 2D the compiler drops all work on z."""
    first, last = slots
    cells = job.boids.hash.cells
    kinds = job.species
    position = job.boids.position
    seam = job.seam[0], job.seam[1], job.seam[2], job.seam[3]
    while first < last:
        end = first
        present = 0  # a bit for each species in the cell, whose slots will be [first, end)
        while end < last and cells[end] == cells[first]:
            end, present = end + np.uint64(1), present | 1 << int(kinds[end])
        count = _find_candidates(job.others, cells[first], job.sample_offset, found, flat)
        for kind in range(job.sensors.masks.shape[1]):
            if not present >> kind & 1:
                continue
            sensor = sensor_of(kind, job.sensors)
            size = 0
            for i in range(first, end):
                group[np.uint64(size)] = i
                size += kinds[i] == kind
            box = _box_around(position, group, size, seam, flat)
            _assign_roles(found, count, box, sensor, seam, flat)
            counts = _copy_near(found, count, job.others, flat, near)
            interior = _is_interior(box, reach_of(sensor), seam)
            for k in range(size):
                slot = np.uint32(group[k])
                here = column(position, slot, flat)
                if interior:
                    _measure(here, near, _padded(counts[0]) + counts[1], seam, flat, True)
                else:
                    _measure(here, near, _padded(counts[0]) + counts[1], seam, flat, False)
                _sum_up(job, slot, sensor, near, counts, flat, sums)
        first = end


class Totals(NamedTuple):
    """The arrays that a neighbour pass fills in."""

    taken: Bools1  # for each chunk of slots, whether a thread has started on it
    by_slot: Ints2  # (n, 2 + 5 × dimensions), in fixed point
    whole: Ints2  # (3, n) by row, once unpacked: the two counts and the toucher
    vectors: Floats2  # (5 × dimensions, n) by row, once unpacked: the five vectors
    unpacked: Bools1  # a single flag: whether `whole` and `vectors` have been filled in


@kernel
def sum_in_2d(part: int, parts: int, job: SensingJob, totals: Totals) -> None:
    """2D and 3D each have a kernel, so that `flat` is a constant, and a world waits for only one to compile."""
    scratch = np.zeros(FLOAT_LISTS, np.float32), np.zeros(INT_LISTS, np.int32), np.empty(len(job.species), np.int32)
    _sum_chunks(part, parts, job, totals, scratch, True)


@kernel
def sum_in_3d(part: int, parts: int, job: SensingJob, totals: Totals) -> None:
    scratch = np.zeros(FLOAT_LISTS, np.float32), np.zeros(INT_LISTS, np.int32), np.empty(len(job.species), np.int32)
    _sum_chunks(part, parts, job, totals, scratch, False)


@formula
def _sum_chunks(part: int, parts: int, job: SensingJob, totals: Totals, scratch: Numeric, flat: bool) -> None:
    """Work out every chunk of slots that no other thread has taken. A thread that did them all also unpacks them.

    The threads share out the chunks inside the kernel, because in Python each would have to wait for the global
    interpreter lock. If two threads take the same chunk at once, no harm is done: they write the same numbers.
    """
    floats, ints, group = scratch
    found = _Candidates(ints[0], floats[:3], ints[1], ints[2])
    near = _Near(ints[3], floats[3:6], floats[6:9], ints[4], floats[9:12], floats[12])
    taken = totals.taken
    sums = totals.by_slot
    chunks = len(taken)
    done = 0
    for turn in range(chunks):
        chunk = (chunks * part // parts + turn) % chunks
        if taken[chunk]:
            continue
        taken[chunk] = True
        done += 1
        _sum_cells(job, share_of(len(sums), chunk, chunks), found, near, group, flat, sums)
    if done == chunks:
        _unpack(share_of(len(sums), 0, 1), job.boids.hash.slots, totals)
        totals.unpacked[0] = True


@kernel
def unpack(part: int, parts: int, slots: Ints1, totals: Totals) -> None:
    _unpack(share_of(len(slots), part, parts), slots, totals)


@formula
def _unpack(rows: Numeric, slots: Ints1, totals: Totals) -> None:
    """Copy the sums from the order of the slots into the order of the rows, and from fixed point to floats."""
    first, last = rows
    _, sums, whole, vectors, _ = totals
    for start in range(first, last, UNPACK_BLOCK):
        end = min(start + UNPACK_BLOCK, last)
        for row in range(start, end):
            counts, toucher = sums[np.uint32(slots[row]), COUNTS], sums[np.uint32(slots[row]), TOUCHER]
            whole[0, row], whole[1, row], whole[2, row] = counts % IN_VIEW, counts // IN_VIEW, toucher
        for k in range(len(vectors)):
            for row in range(start, end):
                vectors[k, row] = np.float32(sums[np.uint32(slots[row]), VECTORS + k]) * (np.float32(1) / FIXED_ONE)
