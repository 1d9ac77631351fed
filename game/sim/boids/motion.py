"""The motion model: from the sum of a boid's rules to its intentions, and from those to its next position."""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints1, Lanes, formula, kernel, select, share_of
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.trig import atan2, sin_cos
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vec3 import Vec3, along, choose, dot, load, load_all, scale, store, store_all, subtract
from game.sim.base.vectors import length
from game.sim.boids.pilot import fly_pilot
from game.sim.boids.speed import change_speeds
from game.sim.model.state import State
from game.sim.space.bounds import confine
from game.sim.space.collisions import Flight, Material, move_and_slide, move_and_slide_all, move_freely
from game.sim.space.proximity import map_cell
from game.sim.space.surfaces import Solids

MARGINS = {2: 0.004, 3: 0.012}  # by dimensions: world units that a boid's centre keeps from anything solid
BANK_PER_TURN = 22.0  # radians of roll for each radian a tick of turning
MAX_BANK = 1.2  # radians
ROLL_RATE = 0.12  # the share of the remaining roll made each tick
WORTH_A_THREAD = 1000  # boids
NO_PULL = (0.0, 0.0, 0.0)


def move(state: State, steering: Vectors, obstacle_push: Vectors) -> None:
    """Turn, change speed and travel for one tick."""
    boids, noise = state.boids, state.trait("wander")
    if any(each.wander for each in state.species):
        noise *= state.rng.uniform(len(boids)) - 0.5
    change_speeds(state, length(steering), fly_pilot(state, steering, noise, obstacle_push))
    before = boids.direction
    _turn(state, steering, noise)
    if state.space.dimensions == 3:
        yaw = before[:, 0] * boids.direction[:, 1] - before[:, 1] * boids.direction[:, 0]
        boids.bank += ROLL_RATE * (np.clip(BANK_PER_TURN * yaw, -MAX_BANK, MAX_BANK) - boids.bank)
    _travel(state)


@formula
def _intention(steering: Vec3, previous: Vec3, noise: Lanes) -> Vec3:
    """The direction of `steering`, or the previous intention if that is zero, turned by `noise` over the ground."""
    x, y, z = choose(dot(steering, steering) > 0, steering, previous)
    sin, cos = sin_cos(noise)
    aim = x * cos - y * sin, x * sin + y * cos, z
    return scale(aim, 1 / np.sqrt(dot(aim, aim)))


@formula
def _turned(facing: Vec3, aim: Vec3, agility: Lanes) -> Vec3:
    """Rotate `facing` toward `aim` by `agility` times the angle between them. Blending would never make a U-turn."""
    ahead = dot(facing, aim)
    aside = along(aim, facing, -ahead / dot(facing, facing))
    gap = np.sqrt(dot(aside, aside))
    upright = np.abs(facing[2]) > 0.9
    any_side = choose(upright, (facing[2], 0.0, -facing[0]), (-facing[1], facing[0], 0.0))  # if the aim is dead astern
    aside = choose(gap > 1e-6, aside, any_side)
    sin, cos = sin_cos(select((gap > 1e-6) | (ahead < 0), agility * atan2(gap, ahead), 0.0))
    turned = along(scale(facing, cos), aside, sin / np.sqrt(dot(aside, aside)))
    return choose(sin == 0, scale(facing, cos), scale(turned, 1 / np.sqrt(dot(turned, turned))))


class _Headings(NamedTuple):
    """Unit vectors, as (dimensions, n)."""

    intended: Floats2
    actual: Floats2


def _turn(state: State, steering: Vectors, noise: Scalars) -> None:
    boids, agility = state.boids, state.trait("agility")
    old = _Headings(boids.intended_direction.T, boids.direction.T)
    new = _Headings(*map(np.empty_like, old))  # a loop that worked in place would not vectorise
    if kernels.fast():
        _turn_each.split(kernels.parts_for(len(boids), WORTH_A_THREAD), steering.T, noise, agility, old, new)
    else:
        aim = _intention(load_all(steering.T), load_all(old.intended), noise.astype(np.float64))
        store_all(new.intended, aim)
        store_all(new.actual, _turned(load_all(old.actual), aim, agility.astype(np.float64)))
    boids.intended_direction, boids.direction = new.intended.T, new.actual.T


@formula
def _turn_all(
    rows: Lanes, steering: Floats2, noise: Floats1, agility: Floats1, old: _Headings, new: _Headings, flat: bool
) -> None:
    for i in range(rows[0], rows[1]):
        aim = _intention(load(steering, i, flat), load(old.intended, i, flat), np.float64(noise[i]))
        store(new.actual, i, flat, _turned(load(old.actual, i, flat), aim, np.float64(agility[i])))
        store(new.intended, i, flat, aim)


@kernel
def _turn_each(
    part: int, parts: int, steering: Floats2, noise: Floats1, agility: Floats1, old: _Headings, new: _Headings
) -> None:
    rows = share_of(len(noise), part, parts)
    if len(steering) == 2:  # the loop only vectorises where `flat` is a constant
        _turn_all(rows, steering, noise, agility, old, new, True)
    else:
        _turn_all(rows, steering, noise, agility, old, new, False)


class _Bodies(NamedTuple):
    """The columns of the `Population` that travelling reads and writes. Vectors are (dimensions, n)."""

    position: Floats2
    step: Floats2
    direction: Floats2
    speed: Floats1
    species: Ints1


def _travel(state: State) -> None:
    """A rule can be outvoted, so what is solid also stops a boid outright, and it slides along."""
    boids, margin, surfaces = state.boids, MARGINS[state.space.dimensions], state.surfaces
    solids = surfaces.solids(walls_are_sealed(state.rules_version))
    keys = surfaces.keys(each.name for each in state.species)
    bodies = _Bodies(boids.position.T, boids.step.T, boids.direction.T, boids.speed, boids.species)
    if kernels.fast():
        _travel_each.split(kernels.parts_for(len(boids), WORTH_A_THREAD), bodies, margin, keys, solids)
        return
    here, speed, none = load_all(bodies.position), bodies.speed.astype(np.float64), np.zeros(len(boids))
    velocity, cell = scale(load_all(bodies.direction), speed), map_cell(here, solids.nearby.grid)
    flight = Flight(here, velocity, (none, none, none), none + DT, cell, margin + DT * speed)
    there = move_and_slide_all(flight, Material(margin, none, none, keys.take(bodies.species)), solids)[0]
    store_all(bodies.step, subtract(there, here))
    store_all(bodies.position, confine(there, solids.box))


@kernel
def _travel_each(part: int, parts: int, bodies: _Bodies, margin: float, keys: Ints1, solids: Solids) -> None:
    position, step, direction, speed, species = bodies
    flat, (first, last) = len(position) == 2, share_of(len(speed), part, parts)
    for i in range(first, last):
        here, velocity = load(position, i, flat), scale(load(direction, i, flat), np.float64(speed[i]))
        cell, travel = np.uint32(map_cell(here, solids.nearby.grid)), margin + DT * speed[i]
        if travel >= solids.nearby.room[cell]:
            material = Material(margin, 0.0, 0.0, keys[species[i]])
            there = move_and_slide(Flight(here, velocity, NO_PULL, DT, cell, travel), material, solids)[0]
        else:
            there = move_freely(here, velocity, NO_PULL, DT)[0]
        store(step, i, flat, subtract(there, here))
        store(position, i, flat, confine(there, solids.box))
