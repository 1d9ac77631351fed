"""The motion model: from the sum of a boid's rules to its intentions, and from those to its next position."""

import numpy as np

from game.sim import kernels
from game.sim.collisions import REACHES, glide, surfaces_in_reach
from game.sim.kernels import Doubles2, Floats1, Floats2, Ints2, Lanes, formula, kernel, select
from game.sim.pilot import fly_pilot
from game.sim.space import confine
from game.sim.state import State
from game.sim.surfaces import map_cell
from game.sim.trig import atan2, sin_cos
from game.sim.triples import Triple, along, choose, inner, load, load_all, scale, store, store_all, subtract
from game.sim.units import DT, Scalars, Vectors
from game.sim.vectors import length

MARGINS = {2: 0.004, 3: 0.012}  # by dimensions: world units that a boid's centre keeps from anything solid
CRUISE = np.float32(0.7)  # the effort above which a boid with stamina tires
WINDED_EFFORT = np.float32(0.15)
REST = 1.5  # seconds from empty to rested
BANK_PER_TURN = 22.0  # radians of roll for each radian a tick of turning
MAX_BANK = 1.2  # radians
ROLL_RATE = 0.12  # the share of the remaining roll made each tick


def speed_range(state: State) -> tuple[Scalars, Scalars]:
    """Each boid's own minimum and maximum speed, which lie within those of its species."""
    lows = [min(each.min_speed, each.max_speed) for each in state.species]
    play = state.per_boid(
        [(each.max_speed - low) * each.speed_spread for each, low in zip(state.species, lows, strict=True)]
    )
    return state.per_boid(lows) + play * state.boids.slow_luck, state.trait("max_speed") - play * state.boids.fast_luck


def move(state: State, steering: Vectors) -> None:
    """Turn, change speed and travel for one tick."""
    boids, urge = state.boids, length(steering)
    slowest, fastest = speed_range(state)
    wanted = slowest + (fastest - slowest) * _within_stamina(state, np.minimum(urge, 1))
    boids.intended_speed = np.clip(np.where(urge > 0, wanted, boids.intended_speed), slowest, fastest)
    noise = state.trait("wander")
    if noise.any():
        noise *= state.dice.uniform(len(boids)) - 0.5
    fly_pilot(state, steering, noise, fastest)
    boids.speed = boids.speed + state.trait("acceleration") * (boids.intended_speed - boids.speed)
    before = boids.direction
    _turn(state, steering, noise)
    if state.space.dimensions == 3:
        yaw = before[:, 0] * boids.direction[:, 1] - before[:, 1] * boids.direction[:, 0]
        boids.bank += ROLL_RATE * (np.clip(BANK_PER_TURN * yaw, -MAX_BANK, MAX_BANK) - boids.bank)
    _travel(state)


def _within_stamina(state: State, effort: Scalars) -> Scalars:
    """Spend and regain energy, and return the effort that each boid can still make."""
    boids = state.boids
    if not any(each.stamina for each in state.species) and boids.energy.min() == 1:
        return effort
    drain = state.per_boid([DT / max(each.stamina, DT) if each.stamina else 0.0 for each in state.species])
    sprints = (effort > CRUISE) & ~boids.winded & (drain > 0)
    boids.energy = np.clip(boids.energy + DT / REST - (drain + DT / REST) * sprints, 0, 1)
    boids.winded = (boids.energy == 0) | (boids.winded & (boids.energy < 1))
    ceiling: Scalars = np.maximum(~boids.winded, WINDED_EFFORT)
    return np.minimum(effort, ceiling)


@formula
def _intention(steering: Triple, previous: Triple, noise: Lanes) -> Triple:
    """The direction of `steering`, or the previous intention if that is zero, turned by `noise` over the ground."""
    x, y, z = choose(inner(steering, steering) > 0, steering, previous)
    sin, cos = sin_cos(noise)
    aim = x * cos - y * sin, x * sin + y * cos, z
    return scale(aim, 1 / np.sqrt(inner(aim, aim)))


@formula
def _turned(facing: Triple, aim: Triple, agility: Lanes) -> Triple:
    """Rotate `facing` toward `aim` by `agility` times the angle between them. Blending would never make a U-turn."""
    ahead = inner(facing, aim)
    aside = along(aim, facing, -ahead / inner(facing, facing))
    gap = np.sqrt(inner(aside, aside))
    upright = np.abs(facing[2]) > 0.9
    any_side = choose(upright, (facing[2], 0.0, -facing[0]), (-facing[1], facing[0], 0.0))  # if the aim is dead astern
    aside = choose(gap > 1e-6, aside, any_side)
    sin, cos = sin_cos(select((gap > 1e-6) | (ahead < 0), agility * atan2(gap, ahead), 0.0))
    turned = along(scale(facing, cos), aside, sin / np.sqrt(inner(aside, aside)))
    return choose(sin == 0, scale(facing, cos), scale(turned, 1 / np.sqrt(inner(turned, turned))))


def _turn(state: State, steering: Vectors, noise: Scalars) -> None:
    boids, agility = state.boids, state.trait("agility")
    old = steering.T, boids.intended_direction.T, boids.direction.T
    new = np.empty_like(old[1]), np.empty_like(old[2])  # a loop that worked in place would not vectorise
    if kernels.fast():
        _turn_each(*old, noise, agility, *new)
    else:
        aim = _intention(load_all(old[0]), load_all(old[1]), noise.astype(np.float64))
        store_all(new[0], aim)
        store_all(new[1], _turned(load_all(old[2]), aim, agility.astype(np.float64)))
    boids.intended_direction, boids.direction = new[0].T, new[1].T


@formula
def _turn_all(old: tuple[Floats2, ...], noise: Floats1, agility: Floats1, new: tuple[Floats2, ...], flat: bool) -> None:
    for i in range(len(noise)):
        aim = _intention(load(old[0], i, flat), load(old[1], i, flat), np.float64(noise[i]))
        store(new[1], i, flat, _turned(load(old[2], i, flat), aim, np.float64(agility[i])))
        store(new[0], i, flat, aim)


@kernel
def _turn_each(
    steering: Floats2, intended: Floats2, direction: Floats2, noise: Floats1, agility: Floats1,
    new_intended: Floats2, new_direction: Floats2,
) -> None:  # fmt: skip
    old, new = (steering, intended, direction), (new_intended, new_direction)
    if len(direction) == 2:  # the loop only vectorises where `flat` is a constant
        _turn_all(old, noise, agility, new, True)
    else:
        _turn_all(old, noise, agility, new, False)


@formula
def _destination(
    here: Triple,
    facing: Triple,
    speed: Lanes,
    margin: float,
    table: Doubles2,
    nearby: Ints2,
    grid: Doubles2,
    box: Doubles2,
) -> Triple:
    """Where a boid ends up. A rule can be outvoted, so what is solid also stops it outright, and it slides along."""
    mask = surfaces_in_reach(map_cell(here, grid), margin + DT * speed, nearby)
    return glide(here, scale(facing, speed), (0.0, 0.0, 0.0), DT + 0 * speed, (margin, 0.0, 0.0), mask, table, box)[0]


def _travel(state: State) -> None:
    boids, surfaces, box = state.boids, state.surfaces, state.space.box
    solids = MARGINS[state.space.dimensions], surfaces.table, surfaces.nearby(*REACHES), surfaces.grid, box
    if kernels.fast():
        _travel_each(boids.position.T, boids.step.T, boids.direction.T, boids.speed, *solids)
    else:
        here = load_all(boids.position.T)
        there = _destination(here, load_all(boids.direction.T), boids.speed.astype(np.float64), *solids)
        store_all(boids.step.T, subtract(there, here))
        store_all(boids.position.T, confine(there, box))


@kernel
def _travel_each(
    position: Floats2, step: Floats2, direction: Floats2, speed: Floats1,
    margin: float, table: Doubles2, nearby: Ints2, grid: Doubles2, box: Doubles2,
) -> None:  # fmt: skip
    flat = len(position) == 2
    for i in range(len(speed)):
        here = load(position, i, flat)
        there = _destination(here, load(direction, i, flat), np.float64(speed[i]), margin, table, nearby, grid, box)
        store(step, i, flat, subtract(there, here))
        store(position, i, flat, confine(there, box))
