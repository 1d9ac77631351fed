"""Moves the particles: gravity, drag, wind, forces and eddies, and then whatever they hit."""

import numpy as np

from game.sim import kernels
from game.sim.collisions import NEAR, glide, surfaces_in_reach
from game.sim.emitter import TOP_SPEED
from game.sim.forces import force_table, pull_at
from game.sim.kernels import Doubles1, Doubles2, Floats2, Ints1, Lanes, anywhere, formula, kernel
from game.sim.particles import AGE, MASS, POSITION, STYLE, TINT, VELOCITY
from game.sim.space import confine
from game.sim.state import State
from game.sim.trig import wave
from game.sim.triples import Triple, along, cross, larger, load_all, pick, scale, smaller, store_all
from game.sim.units import DT

MARGIN = 0.002  # world units that a particle's centre keeps from a surface

WEIGHT, DRAG, SWIRL, BOUNCE, FRICTION = range(5)  # the rows of the table of styles
DOWN, WIND, TIME, SOLID = 0, 3, 4, 5  # places in the array of weather; SOLID is 1 in 3D and 0 in 2D


def fly(state: State) -> None:
    """Advance every particle by one tick."""
    count, surfaces = len(state.particles), state.surfaces
    if not count:
        return
    space, settings = state.space, state.settings
    rows = [
        (
            (1 - emitter.buoyancy) * settings.gravity,
            0 if rocket else emitter.drag,
            emitter.swirl,
            emitter.bounce,
            emitter.friction,
        )
        for emitter in (source.emitter for source in state.sources)
        for rocket in (emitter.stars > 0, False)
    ]
    styles = np.ascontiguousarray(np.array(rows, np.float64).T)
    weather = np.array([*space.down, settings.wind, state.tick * DT, space.dimensions - 2], np.float64)
    world = styles, weather, force_table(state.forces), surfaces.table, surfaces.nearby(NEAR), surfaces.grid, space.box
    if kernels.fast():
        _fly.split(kernels.parts_for(count, 8000), state.particles.pool, count, *world)
    else:
        for first in range(0, count, 16384):  # batches that stay in the cache
            _fly_with_numpy(state.particles.live[:, first : first + 16384], *world)


@formula
def _capped(x: Lanes) -> Lanes:
    return smaller(larger(x, -TOP_SPEED), TOP_SPEED)


@formula
def _acceleration(
    point: Triple,
    velocity: Triple,
    traits: Triple,
    style: Lanes,
    styles: Doubles2,
    weather: Doubles1,
    forces: Doubles2,
    box: Doubles2,
) -> Triple:
    """Everything that acts on a particle in flight. `traits` are its age, mass and tint."""
    age, mass, tint = traits
    drag, swirl = styles[DRAG, style], styles[SWIRL, style]
    force = along(pull_at(point, weather[WIND], forces, box), velocity, -drag)
    force = along(force, (weather[DOWN], weather[DOWN + 1], weather[DOWN + 2]), mass * styles[WEIGHT, style])
    pull = scale(force, 1 / (mass + drag * DT))  # the drag is taken at the end of the tick, so it cannot overshoot
    if anywhere(swirl > 0):
        # Eddies turn the velocity without adding to it, so what lies at rest stays at rest.
        own = wave(0.6 * age + 3 * tint)[0]
        x = wave(3.1 * point[1] + 2.7 * point[2] + 0.31 * weather[TIME])[0] - own
        y = wave(2.9 * point[0] - 3.7 * point[2] + 0.23 * weather[TIME])[0] + wave(0.5 * age + 7 * tint)[0]
        z = wave(2.3 * point[0] + 4.1 * point[1] + 0.37 * weather[TIME])[0] + own
        pull = along(pull, cross((x * weather[SOLID], y * weather[SOLID], z), velocity), 0.5 * swirl)
    return pull


@formula
def _travel(velocity: Triple, pull: Triple) -> Lanes:
    """A cheap upper limit on how far a particle reaches in this tick."""
    speed = np.abs(velocity[0]) + np.abs(velocity[1]) + np.abs(velocity[2])
    return MARGIN + DT * (speed + DT * (np.abs(pull[0]) + np.abs(pull[1]) + np.abs(pull[2])))


def _fly_with_numpy(
    live: Floats2,
    styles: Doubles2,
    weather: Doubles1,
    forces: Doubles2,
    table: Doubles2,
    nearby: Ints1,
    grid: Doubles2,
    box: Doubles2,
) -> None:
    point, velocity, style = load_all(live[POSITION]), load_all(live[VELOCITY]), live[STYLE].astype(np.intp)
    traits = load_all(live[[AGE, MASS, TINT]])
    pull = _acceleration(point, velocity, traits, style, styles, weather, forces, box)
    mask, left = surfaces_in_reach(point, _travel(velocity, pull), nearby, grid), DT + smaller(traits[0], 0.0)
    for lanes in (np.flatnonzero(mask == 0), np.flatnonzero(mask)):  # apart, so that free flight takes one round
        material = MARGIN, styles[BOUNCE, style[lanes]], styles[FRICTION, style[lanes]]
        start = pick(point, lanes), pick(velocity, lanes), pick(pull, lanes)
        end, (x, y, z) = glide(*start, left[lanes], material, mask[lanes], table, box)
        store_all(live[POSITION], confine(end, box), lanes)
        store_all(live[VELOCITY], (_capped(x), _capped(y), _capped(z)), lanes)
    live[AGE] = traits[0] + DT


@kernel
def _fly(
    part: int, parts: int, pool: Floats2, count: int,
    styles: Doubles2, weather: Doubles1, forces: Doubles2, table: Doubles2, nearby: Ints1, grid: Doubles2, box: Doubles2,
) -> None:  # fmt: skip
    for i in range(np.uint64(count * part // parts), np.uint64(count * (part + 1) // parts)):
        point = np.float64(pool[0, i]), np.float64(pool[1, i]), np.float64(pool[2, i])
        velocity: Triple = np.float64(pool[3, i]), np.float64(pool[4, i]), np.float64(pool[5, i])
        traits, style = (
            (np.float64(pool[AGE, i]), np.float64(pool[MASS, i]), np.float64(pool[TINT, i])),
            np.uint32(pool[STYLE, i]),
        )
        pull = _acceleration(point, velocity, traits, style, styles, weather, forces, box)
        mask, left = surfaces_in_reach(point, _travel(velocity, pull), nearby, grid), DT + smaller(traits[0], 0.0)
        material = MARGIN, styles[BOUNCE, style], styles[FRICTION, style]
        end, velocity = glide(point, velocity, pull, left, material, mask, table, box)
        end = confine(end, box)
        for axis in range(3):
            pool[axis, i], pool[3 + axis, i] = end[axis] + 0.0, _capped(velocity[axis]) + 0.0
        pool[AGE, i] = traits[0] + DT
