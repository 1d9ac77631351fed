"""The fast form of `_take_step` in flow.py. It adds up each drop's neighbours in the same order, for the same bits."""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Ints1, Ints2, kernel, share_of
from game.sim.base.space import confine
from game.sim.contact.collisions import Material, move_and_slide, move_freely
from game.sim.contact.surfaces import ANYONE, Solids
from game.sim.neighbours.fast_hash import MAX_CANDIDATES, PackedHash, gather
from game.sim.water.pressure import REACH, pressures, push_apart
from game.sim.water.step import (
    MARGIN,
    MOST_NEIGHBOURS,
    THICKNESS,
    VX,
    VY,
    Sums,
    X,
    Y,
    after_contact,
    drag_between,
    flight_of,
    offset_between,
    pair_ahead,
)

DROPS_PER_THREAD = 1500


class _Neighbourhoods(NamedTuple):
    """What the first kernel finds out about each drop, for the second."""

    counts: Ints1
    neighbours: Ints2  # (drops, MOST_NEIGHBOURS)
    pressures: Doubles2  # (2, drops). The first kernel leaves the two densities here.


def take_step(drops: Doubles2, hash: PackedHash, seconds: float, solids: Solids) -> None:
    count = drops.shape[1]
    found = _Neighbourhoods(
        np.empty(count, np.int32), np.empty((count, MOST_NEIGHBOURS), np.int32), np.empty((2, count))
    )
    moved = np.empty((VY + 1, count))
    parts = kernels.parts_for(count, DROPS_PER_THREAD, 2)
    _find_densities.split(parts, drops, hash, seconds, solids.box, found)
    found.pressures[:] = pressures(*found.pressures)
    _push_and_move.split(parts, drops, found, seconds, solids, moved)
    drops[: VY + 1] = moved


@kernel
def _find_densities(
    part: int, parts: int, drops: Doubles2, hash: PackedHash, seconds: float, box: Doubles2, found: _Neighbourhoods
) -> None:
    slots = np.empty(MAX_CANDIDATES, np.int32)
    near = np.empty(MAX_CANDIDATES + 1, np.uint64)
    cell = -1
    gathered = 0
    for i in range(*share_of(drops.shape[1], part, parts)):
        if hash.cells[i] != cell:
            cell = hash.cells[i]
            gathered = gather(hash, cell, 0, slots)
        count = np.uint64(0)
        for k in range(gathered):  # with no branch, which the processor would often guess wrong
            j = np.uint64(np.uint32(slots[k]))
            x, y, _ = offset_between(drops, i, j, box)
            near[count] = j
            count += np.uint64((x * x + y * y < REACH * REACH) & (i != j))
        count = min(count, np.uint64(MOST_NEIGHBOURS))
        density = 0.0
        near_density = 0.0
        for n in range(count):
            j = near[n]
            closeness = pair_ahead(drops, i, j, offset_between(drops, i, j, box), seconds).closeness
            density += closeness * closeness
            near_density += closeness * closeness * closeness
            found.neighbours[i, n] = j
        found.counts[i] = count
        found.pressures[0, i] = density
        found.pressures[1, i] = near_density


@kernel
def _push_and_move(
    part: int, parts: int, drops: Doubles2, found: _Neighbourhoods, seconds: float, solids: Solids, moved: Doubles2
) -> None:
    box = solids.box
    for i in range(*share_of(drops.shape[1], part, parts)):
        crowding = push_x = push_y = drag_x = drag_y = drag = 0.0
        for n in range(np.uint32(found.counts[i])):
            j = np.uint64(np.uint32(found.neighbours[i, n]))
            closeness, x, y = pair_ahead(drops, i, j, offset_between(drops, i, j, box), seconds)
            pressure = found.pressures[0, i] + found.pressures[0, j]
            push = push_apart(closeness, pressure, found.pressures[1, i] + found.pressures[1, j])
            crowding += closeness
            push_x += -push * x
            push_y += -push * y
            along_x, along_y, share = drag_between(drops, i, j, closeness)
            drag_x += along_x
            drag_y += along_y
            drag += share
        flight = flight_of(drops, i, Sums(crowding, push_x, push_y, drag_x, drag_y, drag), seconds, solids)
        end, velocity = move_freely(flight.point, flight.velocity, flight.pull, flight.left)
        if flight.travel >= solids.nearby.room[np.uint32(flight.cell)]:
            end, velocity = move_and_slide(flight, Material(MARGIN, 0.0, 0.0, ANYONE), solids)
        moved[X, i], moved[Y, i], _ = confine(end, box)
        moved[VX, i], moved[VY, i] = after_contact(flight.velocity, velocity, drops[THICKNESS, i])
