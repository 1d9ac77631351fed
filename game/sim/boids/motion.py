"""The motion model: from the sum of a boid's rules to its intentions, and from those to its next position."""

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Floats1, Floats2, Ints2, Lanes, formula, kernel, select, share_of
from game.sim.base.trig import atan2, sin_cos
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vec3 import Vec3, along, choose, dot, load, load_all, pick, scale, store, store_all, subtract
from game.sim.base.vectors import length
from game.sim.boids.pilot import fly_pilot
from game.sim.boids.speed import change_speeds
from game.sim.model.state import State
from game.sim.space.bounds import confine
from game.sim.space.collisions import REACHES, move_and_slide, move_freely, surfaces_in_reach
from game.sim.space.surfaces import map_cell

MARGINS = {2: 0.004, 3: 0.012}  # by dimensions: world units that a boid's centre keeps from anything solid
BANK_PER_TURN = 22.0  # radians of roll for each radian a tick of turning
MAX_BANK = 1.2  # radians
ROLL_RATE = 0.12  # the share of the remaining roll made each tick
WORTH_A_THREAD = 1000  # boids
NO_PULL = (0.0, 0.0, 0.0)


def move(state: State, steering: Vectors) -> None:
    """Turn, change speed and travel for one tick."""
    boids, noise = state.boids, state.trait("wander")
    if any(each.wander for each in state.species):
        noise *= state.rng.uniform(len(boids)) - 0.5
    change_speeds(state, length(steering), fly_pilot(state, steering, noise))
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


def _turn(state: State, steering: Vectors, noise: Scalars) -> None:
    boids, agility = state.boids, state.trait("agility")
    old = steering.T, boids.intended_direction.T, boids.direction.T
    new = np.empty_like(old[1]), np.empty_like(old[2])  # a loop that worked in place would not vectorise
    if kernels.fast():
        _turn_each.split(kernels.parts_for(len(boids), WORTH_A_THREAD), *old, noise, agility, *new)
    else:
        aim = _intention(load_all(old[0]), load_all(old[1]), noise.astype(np.float64))
        store_all(new[0], aim)
        store_all(new[1], _turned(load_all(old[2]), aim, agility.astype(np.float64)))
    boids.intended_direction, boids.direction = new[0].T, new[1].T


@formula
def _turn_all(
    rows: Lanes, old: tuple[Floats2, ...], noise: Floats1, agility: Floats1, new: tuple[Floats2, ...], flat: bool
) -> None:
    for i in range(rows[0], rows[1]):
        aim = _intention(load(old[0], i, flat), load(old[1], i, flat), np.float64(noise[i]))
        store(new[1], i, flat, _turned(load(old[2], i, flat), aim, np.float64(agility[i])))
        store(new[0], i, flat, aim)


@kernel
def _turn_each(
    part: int, parts: int, steering: Floats2, intended: Floats2, direction: Floats2, noise: Floats1, agility: Floats1,
    new_intended: Floats2, new_direction: Floats2,
) -> None:  # fmt: skip
    rows, old, new = share_of(len(noise), part, parts), (steering, intended, direction), (new_intended, new_direction)
    if len(direction) == 2:  # the loop only vectorises where `flat` is a constant
        _turn_all(rows, old, noise, agility, new, True)
    else:
        _turn_all(rows, old, noise, agility, new, False)


def _travel(state: State) -> None:
    """A rule can be outvoted, so what is solid also stops a boid outright, and it slides along."""
    boids, surfaces, box = state.boids, state.surfaces, state.space.box
    margin, table, nearby = MARGINS[state.space.dimensions], surfaces.table, surfaces.nearby(*REACHES)
    if kernels.fast():
        parts, arrays = (
            kernels.parts_for(len(boids), WORTH_A_THREAD),
            (boids.position.T, boids.step.T, boids.direction.T),
        )
        _travel_each.split(parts, *arrays, boids.speed, margin, table, nearby, surfaces.grid, box)
        return
    here, speed = load_all(boids.position.T), boids.speed.astype(np.float64)
    velocity = scale(load_all(boids.direction.T), speed)
    there = move_freely(here, velocity, NO_PULL, DT)[0]
    mask = surfaces_in_reach(map_cell(here, surfaces.grid), margin + DT * speed, nearby)
    if len(near := np.flatnonzero(mask)):
        start, left = (pick(here, near), pick(velocity, near), NO_PULL), np.full(len(near), DT)
        for axis, stopped in zip(
            there, move_and_slide(*start, left, (margin, 0.0, 0.0), mask[near], table, box)[0], strict=True
        ):
            axis[near] = stopped
    store_all(boids.step.T, subtract(there, here))
    store_all(boids.position.T, confine(there, box))


@kernel
def _travel_each(
    part: int, parts: int, position: Floats2, step: Floats2, direction: Floats2, speed: Floats1,
    margin: float, table: Doubles2, nearby: Ints2, grid: Doubles2, box: Doubles2,
) -> None:  # fmt: skip
    flat, (first, last) = len(position) == 2, share_of(len(speed), part, parts)
    for i in range(first, last):
        here, velocity = load(position, i, flat), scale(load(direction, i, flat), np.float64(speed[i]))
        mask = surfaces_in_reach(np.uint32(map_cell(here, grid)), margin + DT * speed[i], nearby)
        if mask:
            there = move_and_slide(here, velocity, NO_PULL, DT, (margin, 0.0, 0.0), mask, table, box)[0]
        else:
            there = move_freely(here, velocity, NO_PULL, DT)[0]
        store(step, i, flat, subtract(there, here))
        store(position, i, flat, confine(there, box))
