"""The fast form of `_take_two_steps` in flow.py. It adds up the neighbours in the same order, for the same bits."""

import threading
from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles1, Doubles2, Ints1, Ints2, Numeric, formula, kernel, share_of
from game.sim.base.space import LAST, confine, shortest
from game.sim.base.units import DT
from game.sim.contact.collisions import Material, move_and_slide, move_freely
from game.sim.contact.surfaces import ANYONE, Solids
from game.sim.neighbours.fast_hash import MAX_CANDIDATES, PackedHash, gather
from game.sim.water.pressure import REACH, pressures, push_apart
from game.sim.water.step import (
    MARGIN,
    MOST_NEIGHBOURS,
    THICKNESS,
    TOP_SPEED,
    VX,
    VY,
    Sums,
    X,
    Y,
    after_contact,
    drag_share,
    flight_of,
    pair_ahead,
)

DROPS_PER_THREAD = 1500
EDGE = REACH + TOP_SPEED * DT  # no two neighbours can be further apart than this, even after a step
DROPS_PER_BLOCK = 16  # their pairs are measured together, in one loop that vectorises

PRESSURE, NEAR_PRESSURE, CROWDING, DRAG_X, DRAG_Y, DRAG, SUMS = range(7)  # the rows of `_Pairs.sums`
OFFSET_X, OFFSET_Y, MOTION_X, MOTION_Y, SHARE, STAGES = range(6)  # the rows of a block's scratch space


class _Pairs(NamedTuple):
    """What the first kernel finds out, for the second. A drop's pairs lie side by side."""

    firsts: Ints1  # for each drop, its first pair
    ends: Ints1  # and the one after its last
    others: Ints1  # for each pair, the neighbour
    closeness: Doubles1  # these three are the fields of a `Pair`
    x: Doubles1
    y: Doubles1
    sums: Doubles2  # for each drop


_kept = threading.local()  # memory for the pairs. New memory in every step would cost more than the work on it.


def _room_for_pairs(count: int) -> _Pairs:
    if getattr(_kept, "drops", 0) < count:
        _kept.drops = 2 * count
        _kept.others = np.empty(_kept.drops * MOST_NEIGHBOURS, np.int32)
        _kept.measures = np.empty((3, _kept.drops * MOST_NEIGHBOURS))
        _kept.sums = np.empty(SUMS * _kept.drops)
    firsts, ends = np.empty((2, count), np.int32)
    closeness, x, y = _kept.measures
    return _Pairs(firsts, ends, _kept.others, closeness, x, y, _kept.sums[: SUMS * count].reshape(SUMS, count))


def take_two_steps(drops: Doubles2, hash: PackedHash, seconds: float, solids: Solids) -> None:
    pairs = _room_for_pairs(drops.shape[1])
    parts = kernels.parts_for(drops.shape[1], DROPS_PER_THREAD)
    for is_first in (True, False):
        _measure_pairs.split(parts, drops, hash, seconds, solids.box, pairs, is_first)
        _push_and_move.split(parts, drops, pairs, seconds, solids)


@formula
def _offset(x: Numeric, y: Numeric, box: Doubles2, is_at_edge: bool) -> tuple[Numeric, Numeric]:
    """Only a drop at the edge of the world can have a neighbour across a seam."""
    return shortest((x, y, 0.0), box)[:2] if is_at_edge else (x, y)


@formula
def _list_neighbours(
    drops: Doubles2, i: Numeric, slots: Ints1, places: Doubles2, box: Doubles2, is_at_edge: bool, near: Ints2
) -> Numeric:
    """List in `near[0]` those of the candidates that are neighbours of drop `i`, and return how many it heeds."""
    here_x, here_y = drops[X, i], drops[Y, i]
    for k in range(np.uint64(len(slots))):
        x, y = _offset(places[X, k] - here_x, places[Y, k] - here_y, box, is_at_edge)
        near[1, k] = (x * x + y * y < REACH * REACH) & (slots[k] != np.int32(i))
    count = np.uint64(0)
    for k in range(np.uint64(len(slots))):  # with no branch, which the processor would often guess wrong
        near[0, count] = slots[k]
        count += np.uint64(np.uint32(near[1, k]))
    return min(count, np.uint64(MOST_NEIGHBOURS))


@formula
def _measure_block(stages: Doubles2, first: Numeric, count: Numeric, seconds: float, pairs: _Pairs) -> None:
    """Work out `count` pairs from their differences in `stages`. Both loops vectorise."""
    closeness, x, y = pairs.closeness[first:], pairs.x[first:], pairs.y[first:]
    for n in range(count):
        offset = stages[OFFSET_X, n], stages[OFFSET_Y, n]
        closeness[n], x[n], y[n] = pair_ahead(offset, (stages[MOTION_X, n], stages[MOTION_Y, n]), seconds)
    for n in range(count):
        stages[SHARE, n] = drag_share((stages[MOTION_X, n], stages[MOTION_Y, n]), stages[SHARE, n], closeness[n])


@formula
def _add_up(i: Numeric, stages: Doubles2, block_first: Numeric, pairs: _Pairs) -> None:
    density = near_density = crowding = drag_x = drag_y = drag = 0.0
    for pair in range(np.uint64(np.uint32(pairs.firsts[i])), np.uint64(np.uint32(pairs.ends[i]))):
        closeness = pairs.closeness[pair]
        n = pair - block_first
        density += closeness * closeness
        near_density += closeness * closeness * closeness
        crowding += closeness
        drag_x += stages[SHARE, n] * stages[MOTION_X, n]
        drag_y += stages[SHARE, n] * stages[MOTION_Y, n]
        drag += stages[SHARE, n]
    sums = pairs.sums
    sums[PRESSURE, i], sums[NEAR_PRESSURE, i] = pressures(density, near_density)
    sums[CROWDING, i] = crowding
    sums[DRAG_X, i], sums[DRAG_Y, i], sums[DRAG, i] = drag_x, drag_y, drag


@kernel
def _measure_pairs(
    part: int, parts: int, drops: Doubles2, hash: PackedHash, seconds: float, box: Doubles2, pairs: _Pairs, search: bool
) -> None:  # fmt: skip
    """Without `search`, the drops keep the neighbours that `pairs` has from the step before."""
    slots = np.empty(MAX_CANDIDATES, np.int32)
    places = np.empty((2, MAX_CANDIDATES))  # of the candidates, side by side
    near = np.empty((2, MAX_CANDIDATES), np.int32)
    stages = np.empty((STAGES, DROPS_PER_BLOCK * MOST_NEIGHBOURS))
    first, last = share_of(drops.shape[1], part, parts)
    block_first = first * np.uint64(MOST_NEIGHBOURS)  # the block's first pair
    cell = -1
    gathered = 0
    for start in range(first, last, np.uint64(DROPS_PER_BLOCK)):
        block = range(np.uint64(start), min(np.uint64(start) + np.uint64(DROPS_PER_BLOCK), last))
        n = np.uint64(0)
        for i in block:
            if search and hash.cells[i] != cell:
                cell = hash.cells[i]
                gathered = gather(hash, cell, 0, slots)
                for k in range(np.uint64(gathered)):
                    places[X, k], places[Y, k] = drops[X, np.uint32(slots[k])], drops[Y, np.uint32(slots[k])]
            x, y, vx, vy, thickness = drops[X, i], drops[Y, i], drops[VX, i], drops[VY, i], drops[THICKNESS, i]
            is_at_edge = min(x, y, box[LAST, 0] - x, box[LAST, 1] - y) < EDGE
            if search:
                count = _list_neighbours(drops, i, slots[:gathered], places, box, is_at_edge, near)
                pairs.firsts[i] = block_first + n
                pairs.ends[i] = block_first + n + count
                for k in range(count):
                    pairs.others[block_first + n + k] = near[0, k]
            for _ in range(pairs.ends[i] - pairs.firsts[i]):
                j = np.uint32(pairs.others[block_first + n])
                stages[OFFSET_X, n], stages[OFFSET_Y, n] = _offset(drops[X, j] - x, drops[Y, j] - y, box, is_at_edge)
                stages[MOTION_X, n], stages[MOTION_Y, n] = drops[VX, j] - vx, drops[VY, j] - vy
                stages[SHARE, n] = thickness + drops[THICKNESS, j]
                n += np.uint64(1)
        _measure_block(stages, block_first, n, seconds, pairs)
        for i in block:
            _add_up(i, stages, block_first, pairs)
        block_first += n


@kernel
def _push_and_move(part: int, parts: int, drops: Doubles2, pairs: _Pairs, seconds: float, solids: Solids) -> None:
    sums = pairs.sums
    for i in range(*share_of(drops.shape[1], part, parts)):
        push_x = push_y = 0.0
        pressure, near_pressure = sums[PRESSURE, i], sums[NEAR_PRESSURE, i]
        for pair in range(np.uint64(np.uint32(pairs.firsts[i])), np.uint64(np.uint32(pairs.ends[i]))):
            j = np.uint32(pairs.others[pair])
            push = push_apart(
                pairs.closeness[pair], pressure + sums[PRESSURE, j], near_pressure + sums[NEAR_PRESSURE, j]
            )
            push_x += -push * pairs.x[pair]
            push_y += -push * pairs.y[pair]
        own = Sums(sums[CROWDING, i], push_x, push_y, sums[DRAG_X, i], sums[DRAG_Y, i], sums[DRAG, i])
        flight = flight_of(drops, i, own, seconds, solids)
        end, velocity = move_freely(flight.point, flight.velocity, flight.pull, flight.left)
        if flight.travel >= solids.nearby.room[np.uint32(flight.cell)]:
            end, velocity = move_and_slide(flight, Material(MARGIN, 0.0, 0.0, ANYONE), solids)
        drops[X, i], drops[Y, i], _ = confine(end, solids.box)
        drops[VX, i], drops[VY, i] = after_contact(flight.velocity, velocity, drops[THICKNESS, i])
