"""The pass over the spatial hash as a kernel: the hottest loop of the game.

The boids of one species in one cell are a group. A group picks out the candidates that any of its boids could reach and
copies them side by side, so that each boid's loops over them are short, have no branches, and vectorise.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints1, Ints2, Numeric, formula, kernel, select, share_of
from game.sim.base.vec3 import Vec3, add, dot, larger, scale, smaller, subtract
from game.sim.neighbours.scan import COUNTS, TOUCHER, VECTORS, Scan, SortedPoints
from game.sim.neighbours.sensor import (
    FIXED_ONE,
    IN_VIEW,
    UNTOUCHED,
    Sensor,
    Sighting,
    between,
    column,
    escape_of,
    from_flockmate,
    from_stranger,
    reach_of,
    sensor_of,
    sighting_at,
    touch_key,
    touches,
)
from game.sim.neighbours.spatial_hash import MAX_CANDIDATES, crowd_round, gather, slots_of_run

LANES = 8  # lists are padded to a multiple of this, which leaves a vector loop no remainder
STRANGERS = MAX_CANDIDATES + LANES  # a place beyond any list of flockmates
ROOM = 2 * STRANGERS + 96  # in a list; the extra keeps rows from lying 4 KB apart, which stalls a processor
PADDING = np.int32(-1)  # the slot of nobody
BLOCK = np.uint64(128)  # rows that are unpacked together, while their sums are in the cache
FLOCKMATE, STRANGER = np.int32(1), np.int32(1 << 16)  # a candidate's role; the sum of roles counts both at once

_ZERO, _HALF = np.float32(0), np.float32(0.5)

Seam = tuple[Numeric, ...]  # the numbers of `Space.seam`
Box = tuple[Vec3, Vec3]  # a centre, and half the size


class _Candidates(NamedTuple):
    """Those of one cell."""

    slots: Ints1
    position: Floats2
    tags: Ints1
    roles: Ints1  # to the group at hand, or 0 if out of its reach


class _Near(NamedTuple):
    """Those of one group: its flockmates, padded, and then the strangers, each in the order of the candidates."""

    slots: Ints1  # here the strangers start at `STRANGERS`
    position: Floats2
    direction: Floats2
    tags: Ints1  # of the strangers alone
    offset: Floats2  # from the boid at hand
    distance: Floats1


@formula
def _padded(count: int) -> int:
    return (count + LANES - 1) & -LANES


@formula
def _plus(total: Vec3, term: Vec3) -> Vec3:
    return np.int32(total[0] + term[0]), np.int32(total[1] + term[1]), np.int32(total[2] + term[2])


@formula
def _copy_candidate(others: SortedPoints, slot: Numeric, found: _Candidates, k: Numeric, flat: bool) -> None:
    found.slots[k], found.tags[k] = slot, others.tags[slot]
    for axis in range(2 if flat else 3):
        found.position[axis, k] = others.position[axis, slot]


@formula
def _find_candidates(others: SortedPoints, cell: Numeric, phase: int, found: _Candidates, flat: bool) -> int:
    """Those that `gather` chooses, and how many. Where that is everybody, whole runs are copied."""
    if crowd_round(others.hash, cell) > MAX_CANDIDATES:
        for k in range(gather(others.hash, cell, phase, found.slots)):
            _copy_candidate(others, np.uint32(found.slots[k]), found, k, flat)
        return MAX_CANDIDATES
    count = 0
    for run in range(others.hash.runs.shape[1] // 2):
        first, length = slots_of_run(others.hash, cell, run)
        for k in range(min(_padded(length), len(others.tags) - first)):  # the next run overwrites what is too much
            _copy_candidate(others, np.uint64(first + k), found, np.uint64(count + k), flat)
        count += length
    return count


@formula
def _box_round(position: Floats2, group: Ints1, size: int, seam: Seam, flat: bool) -> Box:
    low = high = column(position, np.uint32(group[0]), flat)
    for k in range(size):
        x, y, z = column(position, np.uint32(group[k]), flat)
        low = smaller(low[0], x), smaller(low[1], y), smaller(low[2], z)
        high = larger(high[0], x), larger(high[1], y), larger(high[2], z)
    rounding = scale((high[0] + seam[0], high[1] + seam[1], high[2]), np.float32(1e-6))
    return scale(add(low, high), _HALF), add(scale(subtract(high, low), _HALF), rounding)


@formula
def _is_interior(box: Box, reach: Numeric, seam: Seam) -> Numeric:
    """Whether no seam is within reach."""
    (x, y, _), across, down = box[0], box[1][0] + reach, box[1][1] + reach
    clear = (seam[0] == 0) | ((x > across) & (x < seam[0] - across))
    return clear & ((seam[1] == 0) | ((y > down) & (y < seam[1] - down)))


@formula
def _assign_roles(found: _Candidates, count: int, box: Box, sensor: Sensor, seam: Seam, flat: bool) -> None:
    (centre, half), reach = box, reach_of(sensor)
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
    for k in range(count):  # each slot is written to both lists, and kept by one at the most
        slots[np.uint16(kept)] = slots[np.uint64(STRANGERS + (kept >> 16))] = found.slots[k]
        kept += found.roles[k]
    mates, strangers = kept & 0xFFFF, kept >> 16
    for j in range(mates):
        slot = np.uint32(slots[j])
        for axis in range(2 if flat else 3):
            position[axis, j], direction[axis, j] = others.position[axis, slot], others.direction[axis, slot]
    for j in range(strangers):
        slot = np.uint32(slots[STRANGERS + j])
        tags[j] = others.tags[slot]
        for axis in range(2 if flat else 3):
            position[axis, np.uint64(_padded(mates) + j)] = others.position[axis, slot]
    for k in range(LANES):
        slots[np.uint64(mates + k)], tags[np.uint64(strangers + k)] = PADDING, 0  # no mask matches that tag
    return mates, strangers


@formula
def _measure(here: Vec3, near: _Near, count: int, seam: Seam, flat: bool, interior: bool) -> None:
    """This is a loop of its own because in the long loops every step would wait for its square root."""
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
    """Its slot. Of equals it is the first."""
    key = UNTOUCHED
    for j in range(_padded(counts[1])):
        offset, _ = _sighting(near, _padded(counts[0]) + j, flat)
        key = smaller(key, touch_key(offset, near.tags[j], np.int32(j), sensor))
    return near.slots[STRANGERS + key % MAX_CANDIDATES]


@formula
def _write(sums: Ints2, i: Numeric, vectors: tuple[Vec3, ...], flat: bool) -> None:
    for k, vector in enumerate(vectors):
        if flat:
            sums[i, VECTORS + 2 * k], sums[i, VECTORS + 1 + 2 * k], _ = vector
        else:
            sums[i, VECTORS + 3 * k], sums[i, VECTORS + 1 + 3 * k], sums[i, VECTORS + 2 + 3 * k] = vector


@formula
def _sum_up(
    scan: Scan, i: Numeric, sensor: Sensor, near: _Near, counts: tuple[int, int], flat: bool, sums: Ints2
) -> None:
    """The sums of the boid in slot `i`, from which `near` has been measured."""
    facing, escape = column(scan.boids.direction, i, flat), escape_of(scan.boids.hash.rows[i])
    own_slot = np.int32(i) if scan.themselves else PADDING
    seen = touched = none = np.int32(0)
    centre = heading = crowding = prey = threats = (none, none, none)
    for j in range(_padded(counts[0])):
        other = (near.slots[j] != own_slot) & (near.slots[j] != PADDING)
        terms = from_flockmate(_sighting(near, j, flat), column(near.direction, j, flat), other, facing, escape, sensor)
        seen, centre = np.int32(seen + terms[0]), _plus(centre, terms[1])
        heading, crowding = _plus(heading, terms[2]), _plus(crowding, terms[3])
    for j in range(_padded(counts[1])):
        sighting = _sighting(near, _padded(counts[0]) + j, flat)
        pull, push = from_stranger(sighting, near.tags[j], facing, sensor)
        prey, threats = _plus(prey, pull), _plus(threats, push)
        touched = np.int32(touched | touches(sighting[0], near.tags[j], sensor))
    toucher = scan.others.hash.rows[_nearest_toucher(near, counts, sensor, flat)] if touched else -1
    sums[i, COUNTS], sums[i, TOUCHER] = seen, toucher
    _write(sums, i, (centre, heading, crowding, prey, threats), flat)


@formula
def _sum_cells(
    scan: Scan, slots: Numeric, found: _Candidates, near: _Near, group: Ints1, flat: bool, sums: Ints2
) -> None:
    """`flat` is a constant, so an unused z is free."""
    (first, last), cells, kinds, position = slots, scan.boids.hash.cells, scan.species, scan.boids.position
    seam = scan.seam[0], scan.seam[1], scan.seam[2], scan.seam[3]
    while first < last:
        end, present = first, 0  # the cell's slots, and a bit for each species among them
        while end < last and cells[end] == cells[first]:
            end, present = end + np.uint64(1), present | 1 << int(kinds[end])
        count = _find_candidates(scan.others, cells[first], scan.phase, found, flat)
        for kind in range(scan.sensors.masks.shape[1]):
            if not present >> kind & 1:
                continue
            sensor, size = sensor_of(kind, scan.sensors), 0
            for i in range(first, end):
                group[np.uint64(size)] = i
                size += kinds[i] == kind
            box = _box_round(position, group, size, seam, flat)
            _assign_roles(found, count, box, sensor, seam, flat)
            counts = _copy_near(found, count, scan.others, flat, near)
            interior = _is_interior(box, reach_of(sensor), seam)
            for k in range(size):
                slot = np.uint32(group[k])
                here = column(position, slot, flat)
                if interior:
                    _measure(here, near, _padded(counts[0]) + counts[1], seam, flat, True)
                else:
                    _measure(here, near, _padded(counts[0]) + counts[1], seam, flat, False)
                _sum_up(scan, slot, sensor, near, counts, flat, sums)
        first = end


class Totals(NamedTuple):
    """What a pass fills in."""

    taken: Bools1  # for each run of slots, whether a thread has begun on it
    by_slot: Ints2  # (n, 2 + 5 × dimensions), in fixed point
    whole: Ints2  # (3, n) by row, once unpacked: the two counts and the toucher
    vectors: Floats2  # (5 × dimensions, n), likewise
    unpacked: Bools1  # just one


@kernel
def sum_neighbours(part: int, parts: int, scan: Scan, totals: Totals) -> None:
    """Sum every run that no other thread has taken. A thread that gets them all unpacks them too.

    The threads share the runs out in here, because in Python each would have to wait its turn for the GIL. If two
    take the same run at once, they write the same numbers.
    """
    # Rows of one array lie a known way apart, which spares each vector loop a test for overlap.
    floats, ints = np.zeros((13, ROOM), np.float32), np.zeros((5, ROOM), np.int32)
    found = _Candidates(ints[0], floats[:3], ints[1], ints[2])
    near = _Near(ints[3], floats[3:6], floats[6:9], ints[4], floats[9:12], floats[12])
    taken, sums = totals.taken, totals.by_slot
    runs, done, group = len(taken), 0, np.empty(len(sums), np.int32)
    for turn in range(runs):
        run = (runs * part // parts + turn) % runs
        if taken[run]:
            continue
        taken[run], done, slots = True, done + 1, share_of(len(sums), run, runs)
        if len(scan.boids.position) == 2:
            _sum_cells(scan, slots, found, near, group, True, sums)
        else:
            _sum_cells(scan, slots, found, near, group, False, sums)
    if done == runs:
        _unpack(share_of(len(sums), 0, 1), scan.boids.hash.slots, totals)
        totals.unpacked[0] = True


@kernel
def unpack(part: int, parts: int, slots: Ints1, totals: Totals) -> None:
    _unpack(share_of(len(slots), part, parts), slots, totals)


@formula
def _unpack(rows: Numeric, slots: Ints1, totals: Totals) -> None:
    """Turn the sums, which lie slot by slot, into an array by row for each, and take them out of fixed point."""
    (first, last), (_, sums, whole, vectors, _) = rows, totals
    for start in range(first, last, BLOCK):
        end = min(start + BLOCK, last)
        for row in range(start, end):
            counts, toucher = sums[np.uint32(slots[row]), COUNTS], sums[np.uint32(slots[row]), TOUCHER]
            whole[0, row], whole[1, row], whole[2, row] = counts % IN_VIEW, counts // IN_VIEW, toucher
        for k in range(len(vectors)):
            for row in range(start, end):
                vectors[k, row] = np.float32(sums[np.uint32(slots[row]), VECTORS + k]) * (np.float32(1) / FIXED_ONE)
