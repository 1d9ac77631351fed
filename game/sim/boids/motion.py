"""The motion model: from the sum of a boid's rules to its intentions, and from those to its next position."""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, formula, kernel, select, share_of
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.space import confine
from game.sim.base.trig import atan2, sin_cos
from game.sim.base.units import DT, Vectors
from game.sim.base.vec3 import Vec3, along, choose, dot, load, load_all, scale, store, store_all, subtract
from game.sim.boids.pilot import fly_pilot
from game.sim.boids.speed import TRAITS, Speeds, change_pilots_speed, change_speeds, change_speeds_with_numpy, speeds_of
from game.sim.contact.collisions import Flight, Material, move_and_slide, move_and_slide_all, move_freely
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import Solids
from game.sim.model.state import State

MARGINS = {2: 0.004, 3: 0.012}  # by dimensions: world units that a boid's centre keeps from anything solid
BANK_PER_TURN = 22.0  # radians of roll for each radian a tick of turning
MAX_BANK = 1.2  # radians
ROLL_RATE = 0.12  # the share of the remaining roll made each tick
WORTH_A_THREAD = 6000  # boids
BLOCK = 200  # boids that a kernel takes through all its steps together, while they are in the cache
NO_PULL = (0.0, 0.0, 0.0)


class _Turns(NamedTuple):
    """The job of turning. Vectors are (dimensions, n), and are not changed in place, which would not vectorise."""

    steering: Floats2
    noise: Floats1
    agility: Floats1
    intended: Floats2
    direction: Floats2
    new_intended: Floats2
    new_direction: Floats2


class _Journeys(NamedTuple):
    """The job of travelling: columns of the `Population`, and what stands in the way."""

    position: Floats2
    step: Floats2
    direction: Floats2
    speed: Floats1
    species: Ints1
    margin: float
    keys: Ints1  # to the gates, by species
    solids: Solids


def move(state: State, steering: Vectors, obstacle_push: Vectors) -> None:
    """Change speed, turn and travel for one tick."""
    boids, noise = state.boids, state.trait("wander")
    if any(each.wander for each in state.species):
        noise *= state.rng.uniform(len(boids)) - 0.5
    speeds = speeds_of(state)
    change_pilots_speed(speeds, fly_pilot(state, steering, noise, obstacle_push))
    intended, before = boids.intended_direction, boids.direction
    boids.intended_direction, boids.direction = np.empty_like(intended), np.empty_like(before)
    old, new = (intended.T, before.T), (boids.intended_direction.T, boids.direction.T)
    turns, journeys = _Turns(steering.T, noise, state.trait("agility"), *old, *new), _journeys_of(state)
    if kernels.fast():
        _move_each.split(kernels.parts_for(len(boids), WORTH_A_THREAD), speeds, turns, journeys)
    else:
        change_speeds_with_numpy(speeds, steering)
        _turn_with_numpy(turns)
        _travel_with_numpy(journeys)
    if state.space.dimensions == 3:
        yaw = before[:, 0] * boids.direction[:, 1] - before[:, 1] * boids.direction[:, 0]
        boids.bank += ROLL_RATE * (np.clip(BANK_PER_TURN * yaw, -MAX_BANK, MAX_BANK) - boids.bank)


@kernel
def _move_each(part: int, parts: int, speeds: Speeds, turns: _Turns, journeys: _Journeys) -> None:
    """All three in one, since waking a thread costs as much as a short job."""
    (first, last), flat = share_of(len(turns.noise), part, parts), len(turns.steering) == 2
    stages, traits = np.empty((11, BLOCK)), np.empty((TRAITS, BLOCK), np.float32)  # what is handed from loop to loop
    for start in range(first, last, np.uint64(BLOCK)):
        rows = np.uint64(start), min(np.uint64(start) + np.uint64(BLOCK), last)
        if flat:  # the loops only vectorise where this is a constant
            _move_block(rows, speeds, turns, journeys, (stages, traits), True)
        else:
            _move_block(rows, speeds, turns, journeys, (stages, traits), False)


@formula
def _move_block(
    rows: Numeric, speeds: Speeds, turns: _Turns, journeys: _Journeys, scratch: Numeric, flat: bool
) -> None:
    change_speeds(rows, speeds, turns.steering, scratch[1], flat)
    _turn(rows, turns, scratch[0], flat)
    _travel(rows, journeys, scratch[0], flat)


@formula
def _intention(steering: Vec3, previous: Vec3, sin: Numeric, cos: Numeric) -> Vec3:
    """The direction of `steering`, or the previous intention if that is zero, turned by an angle over the ground."""
    x, y, z = choose(dot(steering, steering) > 0, steering, previous)
    aim = x * cos - y * sin, x * sin + y * cos, z
    return scale(aim, 1 / np.sqrt(dot(aim, aim)))


@formula
def _bearing(facing: Vec3, aim: Vec3) -> tuple[Vec3, Numeric, Numeric]:
    """The part of `aim` that lies aside, the length of that, and how far `aim` lies ahead."""
    ahead = dot(facing, aim)
    aside = along(aim, facing, -ahead / dot(facing, facing))
    return aside, np.sqrt(dot(aside, aside)), ahead


@formula
def _angle_to_turn(gap: Numeric, ahead: Numeric, agility: Numeric) -> Numeric:
    """`agility` times the angle to the aim."""
    return select((gap > 1e-6) | (ahead < 0), agility * atan2(gap, ahead), 0.0)


@formula
def _turned(facing: Vec3, aside: Vec3, gap: Numeric, sin: Numeric, cos: Numeric) -> Vec3:
    """Rotate `facing` to that side. Blending it with the aim would never make a U-turn."""
    upright = np.abs(facing[2]) > 0.9
    any_side = choose(upright, (facing[2], 0.0, -facing[0]), (-facing[1], facing[0], 0.0))  # if the aim is dead astern
    side = choose(gap > 1e-6, aside, any_side)
    turned = along(scale(facing, cos), side, sin / np.sqrt(dot(side, side)))
    return choose(sin == 0, scale(facing, cos), scale(turned, 1 / np.sqrt(dot(turned, turned))))


def _turn_with_numpy(turns: _Turns) -> None:
    facing, wander = load_all(turns.direction), sin_cos(turns.noise.astype(np.float64))
    aim = _intention(load_all(turns.steering), load_all(turns.intended), *wander)
    aside, gap, ahead = _bearing(facing, aim)
    sin, cos = sin_cos(_angle_to_turn(gap, ahead, turns.agility.astype(np.float64)))
    store_all(turns.new_intended, aim)
    store_all(turns.new_direction, _turned(facing, aside, gap, sin, cos))


@formula
def _turn(rows: Numeric, turns: _Turns, stages: Numeric, flat: bool) -> None:
    """A loop for each step. In one long loop the processor would mostly wait for the result before."""
    first, count = rows[0], rows[1] - rows[0]
    sin, cos, gap, ahead, angle = stages[0], stages[1], stages[2], stages[3], stages[4]
    aim, aside = stages[5:8], stages[8:]
    for k in range(count):
        sin[k], cos[k] = sin_cos(np.float64(turns.noise[first + k]))
    for k in range(count):
        steering, previous = load(turns.steering, first + k, flat), load(turns.intended, first + k, flat)
        aim[0, k], aim[1, k], aim[2, k] = _intention(steering, previous, sin[k], cos[k])
    for k in range(count):
        store(turns.new_intended, first + k, flat, load(aim, k, flat))
    for k in range(count):
        facing = load(turns.direction, first + k, flat)
        (aside[0, k], aside[1, k], aside[2, k]), gap[k], ahead[k] = _bearing(facing, load(aim, k, flat))
    for k in range(count):
        angle[k] = _angle_to_turn(gap[k], ahead[k], np.float64(turns.agility[first + k]))
    for k in range(count):
        sin[k], cos[k] = sin_cos(angle[k])
    for k in range(count):
        turned = _turned(load(turns.direction, first + k, flat), load(aside, k, flat), gap[k], sin[k], cos[k])
        store(turns.new_direction, first + k, flat, turned)


def _journeys_of(state: State) -> _Journeys:
    boids, margin = state.boids, MARGINS[state.space.dimensions]
    columns = boids.position.T, boids.step.T, boids.direction.T, boids.speed, boids.species
    return _Journeys(*columns, margin, *state.derived(_in_the_way))


def _in_the_way(state: State) -> tuple[Ints1, Solids]:
    surfaces = state.surfaces
    return surfaces.keys(each.name for each in state.species), surfaces.solids(walls_are_sealed(state.rules_version))


def _travel_with_numpy(journeys: _Journeys) -> None:
    """A rule can be outvoted, so what is solid also stops a boid outright, and it slides along."""
    position, step, direction, speed, species, margin, keys, solids = journeys
    here, pace, none = load_all(position), speed.astype(np.float64), np.zeros(len(speed))
    velocity, cell = scale(load_all(direction), pace), map_cell(here, solids.nearby.grid)
    flight = Flight(here, velocity, (none, none, none), none + DT, cell, margin + DT * pace)
    there = move_and_slide_all(flight, Material(margin, none, none, keys.take(species)), solids)[0]
    store_all(step, subtract(there, here))
    store_all(position, confine(there, solids.box))


@formula
def _travel(rows: Numeric, journeys: _Journeys, stages: Numeric, flat: bool) -> None:
    """All fly straight on, in loops that vectorise. The few that might hit something are then put right."""
    position, step, _, speed, species, margin, keys, solids = journeys
    first, count, there, cells = rows[0], rows[1] - rows[0], stages[:3], stages[3]
    for k in range(count):
        here, velocity = load(position, first + k, flat), _velocity(journeys, first + k, flat)
        there[0, k], there[1, k], there[2, k] = move_freely(here, velocity, NO_PULL, DT)[0]
        cells[k] = np.int32(map_cell(here, solids.nearby.grid))
    for k in range(count):
        i = first + k
        cell, travel = np.uint32(np.int32(cells[k])), margin + DT * speed[i]
        if travel >= solids.nearby.room[cell]:
            flight = Flight(load(position, i, flat), _velocity(journeys, i, flat), NO_PULL, DT, cell, travel)
            material = Material(margin, 0.0, 0.0, keys[species[i]])
            there[0, k], there[1, k], there[2, k] = move_and_slide(flight, material, solids)[0]
    for axis in range(len(step)):
        for k in range(count):
            step[axis, first + k] = there[axis, k] - position[axis, first + k] + 0.0  # as in `store`
    for k in range(count):
        store(position, first + k, flat, confine(load(there, k, flat), solids.box))


@formula
def _velocity(journeys: _Journeys, i: Numeric, flat: bool) -> Vec3:
    return scale(load(journeys.direction, i, flat), np.float64(journeys.speed[i]))
