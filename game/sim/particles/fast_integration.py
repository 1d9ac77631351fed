"""Tuned kernel: the fast form of `_integrate_with_numpy` in integration.py, with the same bits.

It takes the particles a block at a time, and a *packet* at a time within that (base/packets.py):

1. Move those that are far from every surface, and list the others (`_move_or_list`).
2. Test the listed ones against the surfaces near them. The few that hit one slide along it one by one (`_move_listed`).

A `plain` world is flat and has no eddies. In step 1 that is a constant, so that such a world pays for neither.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base import packets
from game.sim.base.kernels import Doubles2, Floats2, Ints1, Numeric, formula, kernel, select
from game.sim.base.packets import LANES, Packet, register_lanes
from game.sim.base.particle_pool import AGE, FETCH_AHEAD, LIFETIME, MASS, POSITION, SIZE, STYLE, TINT, VELOCITY
from game.sim.base.space import confine
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, choose, load_packet, pick, store, store_packet
from game.sim.contact.collisions import Flight, Material, may_hit, move_and_slide, move_freely
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import ANYONE, Solids
from game.sim.entities.force import pull_at
from game.sim.particles.forces import (
    BOUNCE,
    DRAG,
    FRICTION,
    MARGIN,
    SWIRL,
    WEIGHT,
    Air,
    acceleration,
    capped,
    time_in_flight,
    travel_of,
)

BLOCK = 2048  # particles, which are still in the processor's cache for step 2

_POSITION, _VELOCITY = POSITION.start, VELOCITY.start
_UNUSED = LIFETIME, SIZE  # rows of the pool
_UNUSED_IF_PLAIN = _POSITION + 2, _VELOCITY + 2, TINT


class _World(NamedTuple):
    pool: Floats2
    styles: Doubles2
    air: Air
    solids: Solids


@formula
def _read(pool: Floats2, row: int, first: int, left: int) -> Packet:
    """One row of the pool, for the packet of particles from `first` on. There are `left` particles from there on."""
    packets.prefetch(pool[row], first + FETCH_AHEAD)
    return np.float64(packets.load_some(pool[row], first, register_lanes(64), left))


@formula
def _read_vectors(axes: Floats2, first: int, left: int, flat: bool) -> Vec3:
    for axis in range(2 if flat else 3):
        packets.prefetch(axes[axis], first + FETCH_AHEAD)
    return load_packet(axes, first, register_lanes(64), left, flat)


@formula
def _flights_of(pool: Floats2, first: int, left: int, world: _World, plain: bool) -> tuple[Flight, Packet]:
    """The flights that a packet of particles set out on in this tick, and their ages."""
    _, styles, air, solids = world
    point = _read_vectors(pool[_POSITION:], first, left, plain)
    velocity = _read_vectors(pool[_VELOCITY:], first, left, plain)
    age = _read(pool, AGE, first, left)
    body = age, _read(pool, MASS, first, left), 0.0 if plain else _read(pool, TINT, first, left)
    kind = np.int32(_read(pool, STYLE, first, left))
    swirl = 0.0 if plain else packets.gather(styles[SWIRL], kind)
    style = packets.gather(styles[WEIGHT], kind), packets.gather(styles[DRAG], kind), swirl
    force = pull_at(point, air.wind, air.forces, solids.box)
    x, y, z = acceleration(point, velocity, force, body, style, air, not plain)
    pull = x, y, 0.0 if plain else z
    cell = map_cell(point, solids.nearby.grid)
    return Flight(point, velocity, pull, time_in_flight(age), cell, travel_of(velocity, pull)), age


@formula
def _move_or_list(world: _World, start: int, end: int, listed: Ints1, plain: bool) -> int:
    """Step 1, for the particles from `start` up to `end`. Return how many were listed. Those are left as they were."""
    pool, _, _, solids = world
    count = 0
    for first in range(start, end, register_lanes(64)):
        left = end - first
        flights, age = _flights_of(pool, first, left, world, plain)
        columns = packets.lane_numbers(register_lanes(64)) + first
        is_near = (flights.travel >= packets.gather(solids.nearby.room, flights.cell)) & (columns < end)
        packets.store_chosen(listed, count, columns, is_near)
        count += packets.count(is_near)
        there, onward = move_freely(flights.point, flights.velocity, flights.pull, flights.left)
        store_packet(pool[_POSITION:], first, left, plain, choose(is_near, flights.point, confine(there, solids.box)))
        store_packet(pool[_VELOCITY:], first, left, plain, choose(is_near, flights.velocity, capped(onward)))
        packets.store_some(pool[AGE], first, np.float32(select(is_near, age, age + DT)), left)
    return count


@formula
def _move_listed(world: _World, listed: Ints1, count: int, copies: Floats2, plain: bool) -> None:
    """Step 2. The listed particles are first copied side by side, so that they can be read as packets."""
    pool, styles, _, solids = world
    for row in range(len(pool)):
        if not (row in _UNUSED or (plain and row in _UNUSED_IF_PLAIN)):
            for k in range(count):
                copies[row, k] = pool[row, np.uint32(listed[k])]
    for first in range(0, count, register_lanes(64)):
        lanes = min(count - first, register_lanes(64))
        flights, ages = _flights_of(copies, first, lanes, world, plain)
        point, velocity, pull, time, cell, travel = flights
        hits = packets.as_bits(may_hit(flights, lanes, MARGIN, solids))
        for k in range(lanes):
            i: Numeric = np.uint32(listed[first + k])
            flight = Flight(pick(point, k), pick(velocity, k), pick(pull, k), time[k], cell[k], travel[k])
            if hits >> k & 1:
                style = np.uint32(pool[STYLE, i])
                material = Material(MARGIN, styles[BOUNCE, style], styles[FRICTION, style], ANYONE)
                there, onward = move_and_slide(flight, material, solids)
            else:
                there, onward = move_freely(flight.point, flight.velocity, flight.pull, flight.left)
            store(pool[_POSITION:], i, plain, confine(there, solids.box))
            store(pool[_VELOCITY:], i, plain, capped(onward))
            pool[AGE, i] = ages[k] + DT


@kernel
def integrate_part(
    part: int, parts: int, pool: Floats2, count: int, styles: Doubles2, air: Air, solids: Solids
) -> None:
    world = _World(pool, styles, air, solids)
    plain = not (air.depth or styles[SWIRL].any())
    listed = np.empty(BLOCK + LANES, np.int32)
    copies = np.empty((len(pool), len(listed)), np.float32)
    last = count * (part + 1) // parts
    for start in range(count * part // parts, last, BLOCK):
        end = min(start + BLOCK, last)
        if plain:
            near = _move_or_list(world, start, end, listed, True)
        else:
            near = _move_or_list(world, start, end, listed, False)
        _move_listed(world, listed, near, copies, plain)
