"""Tuned kernel: the loop of `Boid.sense` (reference.py) for numba. The game spends more time here than anywhere else.

It must give the same bits as `sum_with_numpy`. It works on *packets* of several neighbours at once (base/packets.py).
For each cell of the grid:

1. Copy the cell's candidates, which are the points in it and in the cells around it (`_find_candidates`).
2. Take the cell's boids one species at a time. These are a *group*. Find the box around the group (`_box_around`).
3. Keep only the candidates within reach of that box, and copy them into a list of flockmates and a list of *strangers*,
   which are all the others (`_keep_near`).
4. For each boid of the group, add up both lists (`_sum_up`).

For *slot*, *row* and *run*, see fast_hash.py. `flat` is true in a 2D world.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base import packets
from game.sim.base.kernels import Bools1, Floats2, Ints1, Ints2, Numeric, anywhere, formula, kernel, share_of
from game.sim.base.packets import LANES, Packet, register_lanes
from game.sim.base.vec3 import Vec3, add, column, dot, larger, scale, smaller, subtract
from game.sim.neighbours.fast_formulas import (
    FIXED_ONE,
    IN_VIEW,
    UNTOUCHED,
    Sensor,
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
from game.sim.neighbours.fast_sums_numpy import SensingJob, SortedPoints

# The rows of the two arrays of `_Lists`. A position and a direction each take three.
POSITION, DIRECTION, FLOAT_ROWS = 0, 3, 6
SLOT, TAG, INT_ROWS = range(3)
# The three lists lie one after another in the rows. Each has room for a packet after its last point.
CANDIDATES, MATES, STRANGERS, LIST_ROOM = (k * (MAX_CANDIDATES + LANES) for k in range(4))
PADDING = np.int32(-1)  # in place of a slot, after the end of a list
FETCH_AHEAD = 2 * LANES  # rows

_ZERO, _HALF = np.float32(0), np.float32(0.5)

Seam = tuple[Numeric, ...]  # the numbers of `Space.seam`
BoundingBox = tuple[Vec3, Vec3]  # a centre, and half the size


class Totals(NamedTuple):
    """The arrays that a neighbour pass fills in."""

    taken: Bools1  # for each chunk of slots, whether a thread has started on it
    by_slot: Ints1  # a packet for each slot: its two counts in one lane, and then its five vectors in fixed point
    toucher: Ints1  # by row. It must start as -1.
    counts: Ints2  # (2, n) by row, once unpacked
    vectors: Floats2  # (5 × dimensions, n) by row, once unpacked
    unpacked: Bools1  # a single flag: whether `counts` and `vectors` have been filled in


class _Lists(NamedTuple):
    """The candidates of one cell, and the flockmates and strangers of one group. All three are in the same order."""

    floats: Floats2
    ints: Ints2


@formula
def _vectors_at(floats: Floats2, row: int, k: int, flat: bool) -> Vec3:
    """A packet of the vectors that lie in the rows from `row` on."""
    lanes = register_lanes(32)
    z = _ZERO if flat else packets.load(floats[row + 2], k, lanes)
    return packets.load(floats[row], k, lanes), packets.load(floats[row + 1], k, lanes), z


@formula
def _find_candidates(others: SortedPoints, cell: Numeric, sample_offset: int, lists: _Lists, flat: bool) -> int:
    """Copy the candidates that `gather` chooses, and return their number. With no sampling, whole runs are copied."""
    lanes = register_lanes(32)
    floats, ints = lists
    if count_candidates(others.hash, cell) > MAX_CANDIDATES:
        for k in range(gather(others.hash, cell, sample_offset, ints[SLOT])):
            slot = np.uint32(ints[SLOT, k])
            ints[TAG, k] = others.tags[slot]
            for axis in range(2 if flat else 3):
                floats[POSITION + axis, k] = others.position[axis, slot]
                floats[DIRECTION + axis, k] = others.direction[axis, slot]
        return MAX_CANDIDATES
    count = 0
    for run in range(others.hash.runs.shape[1] // 2):
        first, length = slots_of_run(others.hash, cell, run)
        for k in range(0, length, lanes):  # the next run overwrites the surplus
            start = first + k
            left = len(others.tags) - start
            packets.store(ints[SLOT], count + k, packets.lane_numbers(lanes) + start)
            packets.store(ints[TAG], count + k, packets.load_some(others.tags, start, lanes, left))
            for axis in range(2 if flat else 3):
                position = packets.load_some(others.position[axis], start, lanes, left)
                direction = packets.load_some(others.direction[axis], start, lanes, left)
                packets.store(floats[POSITION + axis], count + k, position)
                packets.store(floats[DIRECTION + axis], count + k, direction)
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
def _copy_chosen(row: Numeric, source: int, target: int, chosen: Packet) -> None:
    packets.store_chosen(row, target, packets.load(row, source, register_lanes(32)), chosen)


@formula
def _keep_near(lists: _Lists, count: int, box: BoundingBox, sensor: Sensor, seam: Seam, flat: bool) -> tuple[int, int]:
    """Copy the candidates that are within reach of a group's box into the other two lists. Return where those end."""
    lanes = register_lanes(32)
    floats, ints = lists
    centre, half = box
    reach = reach_of(sensor)
    mates, strangers = MATES, STRANGERS
    for k in range(CANDIDATES, count, lanes):
        x, y, z = between(centre, _vectors_at(floats, POSITION, k, flat), seam)
        x, y, z = subtract((np.abs(x), np.abs(y), np.abs(z)), half)
        gap = larger(x, _ZERO), larger(y, _ZERO), larger(z, _ZERO)
        is_near = (dot(gap, gap) < reach * reach) & (packets.lane_numbers(lanes) < count - k)
        is_mate = is_near & (packets.load(ints[TAG], k, lanes) & sensor.mates != 0)
        is_stranger = is_near ^ is_mate
        for axis in range(2 if flat else 3):
            _copy_chosen(floats[POSITION + axis], k, mates, is_mate)
            _copy_chosen(floats[DIRECTION + axis], k, mates, is_mate)
            _copy_chosen(floats[POSITION + axis], k, strangers, is_stranger)
        _copy_chosen(ints[SLOT], k, mates, is_mate)
        _copy_chosen(ints[SLOT], k, strangers, is_stranger)
        _copy_chosen(ints[TAG], k, strangers, is_stranger)
        mates += packets.count(is_mate)
        strangers += packets.count(is_stranger)
    nothing = packets.lane_numbers(lanes) * 0
    packets.store(ints[SLOT], mates, nothing + PADDING)
    packets.store(ints[TAG], strangers, nothing)  # no mask matches this tag
    return mates, strangers


class _Place(NamedTuple):
    """Where one boid is."""

    position: Vec3
    seam: Seam
    is_interior: bool


@formula
def _offsets(here: _Place, lists: _Lists, k: int, flat: bool) -> Vec3:
    """A packet of the offsets from a boid to the points of a list."""
    there = _vectors_at(lists.floats, POSITION, k, flat)
    return subtract(there, here.position) if here.is_interior else between(here.position, there, here.seam)


@formula
def _nearest_toucher(here: _Place, lists: _Lists, end: int, sensor: Sensor, flat: bool) -> Numeric:
    """The slot of the nearest stranger that touches the boid. A tie goes to the first in the list."""
    lanes = register_lanes(32)
    key = UNTOUCHED
    for k in range(STRANGERS, end, lanes):
        places = packets.lane_numbers(lanes) + (k - STRANGERS)
        keys = touch_key(_offsets(here, lists, k, flat), packets.load(lists.ints[TAG], k, lanes), places, sensor)
        key = smaller(key, packets.least(keys))
    return lists.ints[SLOT, STRANGERS + key % MAX_CANDIDATES]


@formula
def _sum_up(
    job: SensingJob,
    slot: Numeric,
    here: _Place,
    sensor: Sensor,
    lists: _Lists,
    ends: Numeric,
    flat: bool,
    totals: Totals,
) -> None:
    """Add up what the boid in one slot senses. Each lane keeps sums of its own until the end."""
    lanes = register_lanes(32)
    row = job.boids.hash.rows[slot]
    facing = column(job.boids.direction, slot, flat)
    escape = escape_of(row)
    own_slot = np.int32(slot) if job.themselves else PADDING
    seen = none = packets.lane_numbers(lanes) * 0
    centre = heading = crowding = prey = threats = (none, none, none)
    for k in range(MATES, ends[0], lanes):
        slots = packets.load(lists.ints[SLOT], k, lanes)
        sighting = sighting_at(_offsets(here, lists, k, flat))
        theirs = _vectors_at(lists.floats, DIRECTION, k, flat)
        terms = from_flockmate(sighting, theirs, (slots != own_slot) & (slots != PADDING), facing, escape, sensor)
        seen = seen + np.int32(terms[0])
        centre = add(centre, terms[1])
        heading = add(heading, terms[2])
        crowding = add(crowding, terms[3])
    is_touched = none != 0
    for k in range(STRANGERS, ends[1], lanes):
        tags = packets.load(lists.ints[TAG], k, lanes)
        offsets = _offsets(here, lists, k, flat)
        pull, push = from_stranger(sighting_at(offsets), tags, facing, sensor)
        prey = add(prey, pull)
        threats = add(threats, push)
        is_touched = is_touched | touches(offsets, tags, sensor)
    if anywhere(is_touched):
        totals.toucher[row] = job.others.hash.rows[_nearest_toucher(here, lists, ends[1], sensor, flat)]
    if flat:
        sums = packets.totals((seen, *centre[:2], *heading[:2], *crowding[:2], *prey[:2], *threats[:2]))
    else:
        sums = packets.totals((seen, *centre, *heading, *crowding, *prey, *threats))
    packets.store(totals.by_slot, LANES * slot, sums)


@formula
def _sum_cells(job: SensingJob, slots: Numeric, lists: _Lists, group: Ints1, flat: bool, totals: Totals) -> None:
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
        count = _find_candidates(job.others, cells[first], job.sample_offset, lists, flat)
        for kind in packets.set_bits(present):
            sensor = sensor_of(kind, job.sensors)
            size = 0
            for i in range(first, end):
                group[np.uint64(size)] = i
                size += kinds[i] == kind
            box = _box_around(position, group, size, seam, flat)
            ends = _keep_near(lists, count, box, sensor, seam, flat)
            is_interior = _is_interior(box, reach_of(sensor), seam)
            for k in range(size):
                slot = np.uint32(group[k])
                here = _Place(column(position, slot, flat), seam, is_interior)
                _sum_up(job, slot, here, sensor, lists, ends, flat, totals)
        first = end


@kernel
def sum_in_2d(part: int, parts: int, job: SensingJob, totals: Totals) -> None:
    """2D and 3D each have a kernel, so that `flat` is a constant, and a world waits for only one to compile."""
    lists = _Lists(np.zeros((FLOAT_ROWS, LIST_ROOM), np.float32), np.zeros((INT_ROWS, LIST_ROOM), np.int32))
    _sum_chunks(part, parts, job, totals, lists, np.empty(max(len(job.species), LANES * LANES), np.int32), True)


@kernel
def sum_in_3d(part: int, parts: int, job: SensingJob, totals: Totals) -> None:
    lists = _Lists(np.zeros((FLOAT_ROWS, LIST_ROOM), np.float32), np.zeros((INT_ROWS, LIST_ROOM), np.int32))
    _sum_chunks(part, parts, job, totals, lists, np.empty(max(len(job.species), LANES * LANES), np.int32), False)


@formula
def _sum_chunks(
    part: int, parts: int, job: SensingJob, totals: Totals, lists: _Lists, scratch: Ints1, flat: bool
) -> None:
    """Work out every chunk of slots that no other thread has taken. A thread that did them all also unpacks them.

    The threads share out the chunks inside the kernel, because in Python each would have to wait for the global
    interpreter lock. If two threads take the same chunk at once, no harm is done: they write the same numbers.
    """
    taken = totals.taken
    count = len(job.species)
    chunks = len(taken)
    done = 0
    for turn in range(chunks):
        chunk = (chunks * part // parts + turn) % chunks
        if taken[chunk]:
            continue
        taken[chunk] = True
        done += 1
        _sum_cells(job, share_of(count, chunk, chunks), lists, scratch, flat, totals)
    if done == chunks:
        _unpack(0, count, job.boids.hash.slots, totals, scratch)
        totals.unpacked[0] = True


@kernel
def unpack(part: int, parts: int, slots: Ints1, totals: Totals) -> None:
    first, end = len(slots) * part // parts, len(slots) * (part + 1) // parts
    _unpack(first, end, slots, totals, np.zeros(LANES * LANES, np.int32))


@formula
def _unpack(first: int, end: int, slots: Ints1, totals: Totals, square: Ints1) -> None:
    """Copy the sums from the order of the slots into the order of the rows, and from fixed point to floats."""
    for start in range(first, end, LANES):
        left = end - start
        for k in range(min(left, LANES)):
            row = np.uint64(start + k)
            packets.prefetch(totals.by_slot, LANES * slots[np.uint64(min(start + k + FETCH_AHEAD, end - 1))])
            packets.store(square, LANES * k, packets.load(totals.by_slot, LANES * slots[row], LANES))
        packets.transpose(square)
        counts = packets.load(square, 0, LANES)
        packets.store_some(totals.counts[0], start, counts & IN_VIEW - 1, left)
        packets.store_some(totals.counts[1], start, counts >> 16, left)
        for k in range(len(totals.vectors)):
            sums = np.float32(packets.load(square, LANES * (k + 1), LANES))
            packets.store_some(totals.vectors[k], start, sums * (np.float32(1) / FIXED_ONE), left)
