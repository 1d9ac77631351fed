"""The pass over the spatial hash as a kernel: the hottest loop of the game."""

import numpy as np

from game.sim.base.kernels import Floats2, Ints1, Ints2, Lanes, formula, kernel, share_of
from game.sim.base.vec3 import Vec3, smaller, subtract
from game.sim.sensing.scan import COUNTS, TOUCHER, VECTORS, Scan, SortedPoints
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
from game.sim.space.spatial_hash import MAX_CANDIDATES, gather

LANES = 8  # candidates are padded to a multiple of this, which leaves the vector loop no remainder
STRANGERS = MAX_CANDIDATES + LANES  # where they start in the kernel's buffers, after the flockmates
PADDING = np.int32(-1)  # the slot of nobody
BLOCK = np.uint64(256)  # rows that are unpacked together, while they are in the cache

Near = tuple[Floats2, Floats2, Ints1, Ints1]  # the position, direction, tag and slot of one cell's candidates


@formula
def _plus(total: Vec3, term: Vec3) -> Vec3:
    return np.int32(total[0] + term[0]), np.int32(total[1] + term[1]), np.int32(total[2] + term[2])


@formula
def _write(sums: Ints2, i: Lanes, seen: Lanes, toucher: Lanes, vectors: tuple[Vec3, ...], flat: bool) -> None:
    sums[i, COUNTS], sums[i, TOUCHER] = seen, toucher
    for k, vector in enumerate(vectors):
        if flat:
            sums[i, VECTORS + 2 * k], sums[i, VECTORS + 1 + 2 * k], _ = vector
        else:
            sums[i, VECTORS + 3 * k], sums[i, VECTORS + 1 + 3 * k], sums[i, VECTORS + 2 + 3 * k] = vector


@formula
def _sum_up(
    me: tuple[Vec3, Vec3, Vec3, Sensor, Lanes], near: Near, counts: tuple[int, int], seam: tuple[Lanes, ...],
    flat: bool, interior: bool,
) -> tuple[Lanes, Lanes, tuple[Vec3, ...]]:  # fmt: skip
    """One boid's two branch-free loops. `flat` and `interior` are constants, so an unused z or seam is free."""
    here, facing, escape, sensor, own_slot = me
    position, direction, tags, slots = near
    none = np.int32(0)
    seen, key = none, UNTOUCHED
    centre = heading = crowding = prey = threats = (none, none, none)
    for j in range((counts[0] + LANES - 1) & -LANES):
        there, other = column(position, j, flat), (slots[j] != own_slot) & (slots[j] != PADDING)
        offset = subtract(there, here) if interior else between(here, there, seam)
        terms = from_flockmate(offset, column(direction, j, flat), other, facing, escape, sensor)
        seen, centre = np.int32(seen + terms[0]), _plus(centre, terms[1])
        heading, crowding = _plus(heading, terms[2]), _plus(crowding, terms[3])
    for j in range((counts[1] + LANES - 1) & -LANES):
        there = column(position, STRANGERS + j, flat)
        offset = subtract(there, here) if interior else between(here, there, seam)
        pull, push = from_stranger(offset, tags[j], facing, sensor)
        prey, threats = _plus(prey, pull), _plus(threats, push)
        key = smaller(key, touch_key(offset, tags[j], np.int32(j), sensor))
    return seen, key, (centre, heading, crowding, prey, threats)


@formula
def _is_interior(here: Vec3, reach: Lanes, seam: tuple[Lanes, ...]) -> Lanes:
    """Whether no seam is within reach."""
    across = (seam[0] == 0) | ((here[0] > reach) & (here[0] < seam[0] - reach))
    return across & ((seam[1] == 0) | ((here[1] > reach) & (here[1] < seam[1] - reach)))


@formula
def _copy_candidates(
    found: Ints1, count: int, others: SortedPoints, mates: Lanes, flat: bool, near: Near
) -> tuple[int, int]:
    """Copy the flockmates among the `found` slots, and then the strangers, and return how many there are of each."""
    position, direction, tags, slots = near
    kept = 0
    for k in range(count):  # each slot is written to both lists, and kept by one
        slots[np.uint64(kept)] = slots[np.uint64(STRANGERS + k - kept)] = found[k]
        kept += others.tags[np.uint32(found[k])] & mates != 0
    strangers = count - kept
    for j in range(kept):
        slot = np.uint32(slots[j])
        for axis in range(2 if flat else 3):
            position[axis, j], direction[axis, j] = others.position[axis, slot], others.direction[axis, slot]
    for j in range(strangers):
        slot = np.uint32(slots[STRANGERS + j])
        tags[j] = others.tags[slot]
        for axis in range(2 if flat else 3):
            position[axis, STRANGERS + j] = others.position[axis, slot]
    for k in range(LANES):
        slots[np.uint64(kept + k)], tags[np.uint64(strangers + k)] = PADDING, 0  # no mask matches that tag
    return kept, strangers


@kernel
def sum_neighbours(part: int, parts: int, scan: Scan, sums: Ints2) -> None:
    """Copy each cell's neighbourhood into short buffers, once for each species in it, and sum it up for their boids."""
    (rows, cells, _, _), position, direction, _ = scan.boids
    flat, seam = len(position) == 2, (scan.seam[0], scan.seam[1], scan.seam[2], scan.seam[3])
    room, kinds, others = 2 * STRANGERS, scan.species, scan.others
    found, tags, slots = np.zeros(MAX_CANDIDATES, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int32)
    near = np.zeros((3, room), np.float32), np.zeros((3, room), np.float32), tags, slots
    first, last = share_of(len(kinds), part, parts)
    while first < last:
        end, present = first, 0  # the cell's slots, and a bit for each species among them
        while end < last and cells[end] == cells[first]:
            end, present = end + np.uint64(1), present | 1 << int(kinds[end])
        count = gather(others.hash, cells[first], scan.phase, found)
        for kind in range(scan.sensors.masks.shape[1]):
            if not present >> kind & 1:
                continue
            sensor = sensor_of(kind, scan.sensors)
            reach = reach_of(sensor)
            if flat:
                counts = _copy_candidates(found, count, others, sensor.mates, True, near)
            else:
                counts = _copy_candidates(found, count, others, sensor.mates, False, near)
            for i in range(first, end):
                if kinds[i] != kind:
                    continue
                here, own_slot = column(position, i, flat), np.int32(i) if scan.themselves else PADDING
                me = here, column(direction, i, flat), escape_of(rows[i]), sensor, own_slot
                if not _is_interior(here, reach, seam):
                    seen, key, vectors = _sum_up(me, near, counts, seam, False, False)
                elif flat:
                    seen, key, vectors = _sum_up(me, near, counts, seam, True, True)
                else:
                    seen, key, vectors = _sum_up(me, near, counts, seam, False, True)
                toucher = -1 if key == UNTOUCHED else others.hash.rows[slots[STRANGERS + key % MAX_CANDIDATES]]
                _write(sums, np.uint32(rows[i]), seen, toucher, vectors, flat)
        first = end


@kernel
def unpack(part: int, parts: int, sums: Ints2, whole: Ints2, vectors: Floats2) -> None:
    """Turn the sums, which lie row by row, into an array for each, and take them out of fixed point."""
    first, last = share_of(len(sums), part, parts)
    for start in range(first, last, BLOCK):
        end = min(start + BLOCK, last)
        for row in range(start, end):
            counts = sums[row, COUNTS]
            whole[0, row], whole[1, row], whole[2, row] = counts % IN_VIEW, counts // IN_VIEW, sums[row, TOUCHER]
        for k in range(len(vectors)):
            for row in range(start, end):
                vectors[k, row] = np.float32(sums[row, VECTORS + k]) * (np.float32(1) / FIXED_ONE)
