"""How a boid moves, given its steering vector, which is the weighted sum of its rules. In each tick it does this:

1. Change speed (speed.py). The longer the steering vector, the faster the boid wants to fly.
2. Turn. Its intended direction is that of the steering vector, plus a random angle (`wander`), like the noise in
   Vicsek's model (1995). It turns through a share (`agility`) of the angle to that direction.
3. Travel: position += direction × speed × DT, which is one step of Euler's method. If it hits an obstacle, it slides
   along it.

In 3D it also banks into its turns, as Reynolds' boids do (1987).

`Boid.fly` in neighbours/reference.py shows steps 2 and 3 for one boid: read that first. Here `_turn_with_numpy` and
`_travel_with_numpy` do them for all the boids. `_move_share` is their fast form, and gives the same bits.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, formula, kernel, select, share_of
from game.sim.base.packets import LANES, Packet, register_lanes
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.space import confine
from game.sim.base.trig import atan2, sin_cos
from game.sim.base.units import DT, Vectors
from game.sim.base.vec3 import (
    Vec3,
    along,
    choose,
    dot,
    load_all,
    load_packet,
    pick,
    scale,
    store,
    store_all,
    store_packet,
    subtract,
)
from game.sim.boids.pilot import fly_pilots
from game.sim.boids.speed import (
    TRAITS,
    Speeds,
    change_pilots_speeds,
    change_speeds,
    change_speeds_with_numpy,
    speeds_of,
)
from game.sim.contact.collisions import Flight, Material, move_and_slide, move_and_slide_all, move_freely
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import Solids
from game.sim.model.state import State

MARGINS = {2: 0.004, 3: 0.012}  # in 2D and in 3D: how far a boid's centre stays from any obstacle, in world units
BANK_PER_TURN = 22.0  # radians of roll for a turn of one radian per tick
MAX_BANK = 1.2  # radians
ROLL_RATE = 0.12  # the share of the remaining roll made each tick
BOIDS_PER_MOVE_THREAD = 6000  # with fewer boids than this, one more thread costs more than it saves
BOIDS_PER_BLOCK = 16 * LANES  # few enough that their settings, which `change_speeds` copies, stay in the fastest cache
NO_ACCELERATION = (0.0, 0.0, 0.0)


class _Turns(NamedTuple):
    """The input and output of turning. Vectors are (dimensions, n).

    The results go into new arrays, because `move` still needs the old directions afterwards.
    """

    steering: Floats2
    noise: Floats1
    agility: Floats1
    intended: Floats2
    direction: Floats2
    new_intended: Floats2
    new_direction: Floats2


class _Journeys(NamedTuple):
    """The input and output of travelling: columns of the `Population`, and the obstacles in the way."""

    position: Floats2
    step: Floats2
    direction: Floats2
    speed: Floats1
    species: Ints1
    margin: float
    keys: Ints1  # for each species, which gates let it through
    solids: Solids


def move(state: State, steering: Vectors, obstacle_push: Vectors, velocity: Vectors | None = None) -> None:
    """Change speed, turn and travel for one tick. `velocity` holds any velocities that users' rules have set."""
    boids = state.boids
    noise = state.trait("wander")
    if state.any_species("wander"):
        noise *= state.rng.uniform(len(boids)) - 0.5
    speeds = speeds_of(state)
    change_pilots_speeds(speeds, fly_pilots(state, steering, noise, obstacle_push))
    intended = boids.intended_direction
    before = boids.direction
    boids.intended_direction = np.empty_like(intended)
    boids.direction = np.empty_like(before)
    old = (intended.T, before.T)
    new = (boids.intended_direction.T, boids.direction.T)
    turns = _Turns(steering.T, noise, state.trait("agility"), *old, *new)
    journeys = _journeys_of(state)
    move_each = _move_in_2d if state.space.dimensions == 2 else _move_in_3d
    if velocity is None and kernels.fast(move_each):
        move_each.split(kernels.parts_for(len(boids), BOIDS_PER_MOVE_THREAD), speeds, turns, journeys)
    else:
        change_speeds_with_numpy(speeds, steering)
        _turn_with_numpy(turns)
        if velocity is not None:
            _set_velocities(state, velocity, before)
        _travel_with_numpy(journeys)
    if state.space.dimensions == 3:
        yaw = before[:, 0] * boids.direction[:, 1] - before[:, 1] * boids.direction[:, 0]
        boids.bank += ROLL_RATE * (np.clip(BANK_PER_TURN * yaw, -MAX_BANK, MAX_BANK) - boids.bank)


def _set_velocities(state: State, velocity: Vectors, old_direction: Vectors) -> None:
    """Replace speeds and directions, except in the rows that hold NaN and in the pilots'."""
    boids = state.boids
    is_set = ~np.isnan(velocity[:, 0])
    for _, row in state.flights():
        is_set[row] = False
    wanted = velocity[is_set]
    speed = np.sqrt((wanted * wanted).sum(axis=1, keepdims=True))
    direction = old_direction[is_set].astype(np.float64)  # a boid that stops keeps facing the same way
    np.divide(wanted, speed, out=direction, where=speed > 1e-30)
    boids.speed[is_set] = boids.intended_speed[is_set] = speed[:, 0]
    boids.direction[is_set] = boids.intended_direction[is_set] = direction


@kernel
def _move_in_2d(part: int, parts: int, speeds: Speeds, turns: _Turns, journeys: _Journeys) -> None:
    """2D and 3D each have a kernel, so that `flat` is a constant, and a world waits for only one to compile."""
    traits = np.empty((TRAITS, BOIDS_PER_BLOCK), np.float32)
    _move_share(share_of(len(turns.noise), part, parts), speeds, turns, journeys, traits, True)


@kernel
def _move_in_3d(part: int, parts: int, speeds: Speeds, turns: _Turns, journeys: _Journeys) -> None:
    traits = np.empty((TRAITS, BOIDS_PER_BLOCK), np.float32)
    _move_share(share_of(len(turns.noise), part, parts), speeds, turns, journeys, traits, False)


@formula
def _move_share(
    share: Numeric, speeds: Speeds, turns: _Turns, journeys: _Journeys, traits: Floats2, flat: bool
) -> None:
    """Change speed, turn and travel in one kernel, because waking a thread costs as much as a short job."""
    first, last = share
    for start in range(first, last, np.uint64(BOIDS_PER_BLOCK)):
        rows = np.uint64(start), min(np.uint64(start) + np.uint64(BOIDS_PER_BLOCK), last)
        change_speeds(rows, speeds, turns.steering, traits, flat)
        _turn(rows, turns, flat)
        _travel(rows, journeys, flat)


@formula
def _intention(steering: Vec3, previous: Vec3, sin: Numeric, cos: Numeric) -> Vec3:
    """The intended direction: that of `steering`, or `previous` if there is no steering.

    It is then rotated horizontally by the wander angle, whose sine and cosine are given.
    """
    x, y, z = choose(dot(steering, steering) > 0, steering, previous)
    aim = x * cos - y * sin, x * sin + y * cos, z
    return scale(aim, 1 / np.sqrt(dot(aim, aim)))


@formula
def _bearing(facing: Vec3, aim: Vec3) -> tuple[Vec3, Numeric, Numeric]:
    """Split `aim` into its part at right angles to `facing`, that part's length, and its length along `facing`."""
    ahead = dot(facing, aim)
    aside = along(aim, facing, -ahead / dot(facing, facing))
    return aside, np.sqrt(dot(aside, aside)), ahead


@formula
def _angle_to_turn(gap: Numeric, ahead: Numeric, agility: Numeric) -> Numeric:
    """`agility` times the angle to the aim."""
    return select((gap > 1e-6) | (ahead < 0), agility * atan2(gap, ahead), 0.0)


@formula
def _turned(facing: Vec3, aside: Vec3, gap: Numeric, sin: Numeric, cos: Numeric) -> Vec3:
    """Rotate `facing` toward `aside`, by the angle whose sine and cosine are given.

    A rotation is needed because a blend of the two directions could never make a U-turn.
    """
    upright = np.abs(facing[2]) > 0.9
    any_side = choose(upright, (facing[2], 0.0, -facing[0]), (-facing[1], facing[0], 0.0))  # if the aim is right behind
    side = choose(gap > 1e-6, aside, any_side)
    turned = along(scale(facing, cos), side, sin / np.sqrt(dot(side, side)))
    return choose(sin == 0, scale(facing, cos), scale(turned, 1 / np.sqrt(dot(turned, turned))))


def _turn_with_numpy(turns: _Turns) -> None:
    facing = load_all(turns.direction)
    wander = sin_cos(turns.noise.astype(np.float64))
    aim = _intention(load_all(turns.steering), load_all(turns.intended), *wander)
    aside, gap, ahead = _bearing(facing, aim)
    sin, cos = sin_cos(_angle_to_turn(gap, ahead, turns.agility.astype(np.float64)))
    store_all(turns.new_intended, aim)
    store_all(turns.new_direction, _turned(facing, aside, gap, sin, cos))


@formula
def _turn(rows: Numeric, turns: _Turns, flat: bool) -> None:
    """For kernels: `_turn_with_numpy`, a packet of boids at a time."""
    lanes = register_lanes(32)
    end: Numeric = np.int64(rows[1])
    for first in range(np.int64(rows[0]), end, lanes):
        left = end - first
        facing = load_packet(turns.direction, first, lanes, left, flat)
        sin, cos = sin_cos(np.float64(packets.load_some(turns.noise, first, lanes, left)))
        steering = load_packet(turns.steering, first, lanes, left, flat)
        aim = _intention(steering, load_packet(turns.intended, first, lanes, left, flat), sin, cos)
        aim = aim[0], aim[1], 0.0 if flat else aim[2]
        aside, gap, ahead = _bearing(facing, aim)
        aside = aside[0], aside[1], 0.0 if flat else aside[2]
        agility = np.float64(packets.load_some(turns.agility, first, lanes, left))
        sin, cos = sin_cos(_angle_to_turn(gap, ahead, agility))
        store_packet(turns.new_intended, first, left, flat, aim)
        store_packet(turns.new_direction, first, left, flat, _turned(facing, aside, gap, sin, cos))


def _journeys_of(state: State) -> _Journeys:
    boids = state.boids
    margin = MARGINS[state.space.dimensions]
    columns = boids.position.T, boids.step.T, boids.direction.T, boids.speed, boids.species
    return _Journeys(*columns, margin, *state.derived(_in_the_way))


def _in_the_way(state: State) -> tuple[Ints1, Solids]:
    surfaces = state.surfaces
    return surfaces.keys(each.name for each in state.species), surfaces.solids(walls_are_sealed(state.rules_version))


def _travel_with_numpy(journeys: _Journeys) -> None:
    """Move every boid. Other rules can outweigh `Avoid`, so an obstacle also stops a boid, which slides along it."""
    position, step, direction, speed, species, margin, keys, solids = journeys
    here = load_all(position)
    pace = speed.astype(np.float64)
    none = np.zeros(len(speed))
    velocity = scale(load_all(direction), pace)
    cell = map_cell(here, solids.nearby.grid)
    flight = Flight(here, velocity, (none, none, none), none + DT, cell, margin + DT * pace)
    there = move_and_slide_all(flight, Material(margin, none, none, keys.take(species)), solids)[0]
    store_all(step, subtract(there, here))
    store_all(position, confine(there, solids.box))


@formula
def _travel(rows: Numeric, journeys: _Journeys, flat: bool) -> None:
    """For kernels: the fast form of `_travel_with_numpy`.

    A packet of boids first flies straight on. The few that may have hit something then fly again, one by one.
    """
    lanes = register_lanes(32)
    position, step, direction, speed, species, margin, keys, solids = journeys
    end: Numeric = np.int64(rows[1])
    for first in range(np.int64(rows[0]), end, lanes):
        left = end - first
        here = load_packet(position, first, lanes, left, flat)
        pace: Packet = np.float64(packets.load_some(speed, first, lanes, left))
        velocity = scale(load_packet(direction, first, lanes, left, flat), pace)
        there = move_freely(here, velocity, NO_ACCELERATION, DT)[0]
        store_packet(step, first, left, flat, subtract(there, here))
        store_packet(position, first, left, flat, confine(there, solids.box))
        cells = map_cell(here, solids.nearby.grid)
        travel = margin + DT * pace
        is_near = (travel >= packets.gather(solids.nearby.room, cells)) & (packets.lane_numbers(lanes) < left)
        for k in packets.set_bits(packets.as_bits(is_near)):
            i: Numeric = np.uint64(first + k)
            flight = Flight(pick(here, k), pick(velocity, k), NO_ACCELERATION, DT, cells[k], travel[k])
            arrival = move_and_slide(flight, Material(margin, 0.0, 0.0, keys[species[i]]), solids)[0]
            store(step, i, flat, subtract(arrival, flight.point))
            store(position, i, flat, confine(arrival, solids.box))
