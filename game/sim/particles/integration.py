"""Moves the particles: gravity, drag, wind, forces and eddies, and then whatever they hit."""

from typing import Any

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles1, Doubles2, Floats2, Ints2, Lanes, formula, kernel
from game.sim.base.trig import wave
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, cross, larger, load_all, pick, scale, smaller, store_all
from game.sim.model.emitter import TOP_SPEED
from game.sim.model.particle_pool import AGE, MASS, POSITION, STYLE, TINT, VELOCITY
from game.sim.model.state import State
from game.sim.space.bounds import confine
from game.sim.space.collisions import REACHES, move_and_slide, move_freely, surfaces_in_reach
from game.sim.space.forces import force_table, pull_at
from game.sim.space.surfaces import map_cell

MARGIN = 0.002  # world units that a particle's centre keeps from a surface
BLOCK = 256  # particles that the kernel takes at a time

WEIGHT, DRAG, SWIRL, BOUNCE, FRICTION = range(5)  # the rows of the table of styles
DOWN, WIND, TIME, SOLID = 0, 3, 4, 5  # places in the array of weather; SOLID is 1 in 3D and 0 in 2D


def integrate(state: State) -> None:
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
    world = (
        styles,
        weather,
        force_table(state.forces),
        surfaces.table,
        surfaces.nearby(*REACHES),
        surfaces.grid,
        space.box,
    )
    if kernels.fast():
        _integrate.split(kernels.parts_for(count, 8000), state.particles.pool, count, *world)
    else:
        for first in range(0, count, 16384):  # batches that stay in the cache
            _integrate_with_numpy(state.particles.live[:, first : first + 16384], *world)


@formula
def _capped(velocity: Vec3) -> Vec3:
    x, y, z = smaller(velocity[0], TOP_SPEED), smaller(velocity[1], TOP_SPEED), smaller(velocity[2], TOP_SPEED)
    return larger(x, -TOP_SPEED), larger(y, -TOP_SPEED), larger(z, -TOP_SPEED)


@formula
def _acceleration(point: Vec3, velocity: Vec3, force: Vec3, body: Vec3, style: Vec3, air: Any, eddies: bool) -> Vec3:
    """Everything that acts on a particle in flight. `body` is its age, mass and tint; `style` its first three rows."""
    (age, mass, tint), (weight, drag, swirl), (down, time, solid) = body, style, air
    force = along(along(force, velocity, -drag), down, mass * weight)
    pull = scale(force, 1 / (mass + drag * DT))  # the drag is taken at the end of the tick, so it cannot overshoot
    if eddies:
        # Eddies turn the velocity without adding to it, so what lies at rest stays at rest.
        own = wave(0.6 * age + 3 * tint)[0]
        x = wave(3.1 * point[1] + 2.7 * point[2] + 0.31 * time)[0] - own
        y = wave(2.9 * point[0] - 3.7 * point[2] + 0.23 * time)[0] + wave(0.5 * age + 7 * tint)[0]
        z = wave(2.3 * point[0] + 4.1 * point[1] + 0.37 * time)[0] + own
        pull = along(pull, cross((x * solid, y * solid, z), velocity), 0.5 * swirl)
    return pull


@formula
def _air(weather: Doubles1) -> tuple[Vec3, float, float]:
    return (weather[DOWN], weather[DOWN + 1], weather[DOWN + 2]), weather[TIME], weather[SOLID]


@formula
def _time_in_flight(age: Lanes) -> Lanes:
    """The whole tick, or for a newborn the part of it since its birth."""
    return DT + smaller(age, 0.0)


@formula
def _travel(velocity: Vec3, pull: Vec3) -> Lanes:
    """A cheap upper limit on how far a particle reaches in this tick."""
    speed = np.abs(velocity[0]) + np.abs(velocity[1]) + np.abs(velocity[2])
    return MARGIN + DT * (speed + DT * (np.abs(pull[0]) + np.abs(pull[1]) + np.abs(pull[2])))


def _integrate_with_numpy(
    live: Floats2, styles: Doubles2, weather: Doubles1, forces: Doubles2,
    table: Doubles2, nearby: Ints2, grid: Doubles2, box: Doubles2,
) -> None:  # fmt: skip
    point, velocity, body = load_all(live[POSITION]), load_all(live[VELOCITY]), load_all(live[[AGE, MASS, TINT]])
    style, left = styles.take(live[STYLE].astype(np.intp), axis=1), _time_in_flight(body[0])
    force, eddies = pull_at(point, weather[WIND], forces, box), bool(styles[SWIRL].any())
    pull = _acceleration(
        point, velocity, force, body, (style[WEIGHT], style[DRAG], style[SWIRL]), _air(weather), eddies
    )
    end, onward = move_freely(point, velocity, pull, left)
    mask = surfaces_in_reach(map_cell(point, grid), _travel(velocity, pull), nearby)
    if len(near := np.flatnonzero(mask)):
        start, material = (pick(point, near), pick(velocity, near), pick(pull, near)), style[BOUNCE:, near]
        stopped, turned = move_and_slide(*start, left[near], (MARGIN, material[0], material[1]), mask[near], table, box)
        for axis, corrected in zip((*end, *onward), (*stopped, *turned), strict=True):
            axis[near] = corrected
    store_all(live[POSITION], confine(end, box))
    store_all(live[VELOCITY], _capped(onward))
    live[AGE] = body[0] + DT


@formula
def _get(rows: Any, first: int, i: Lanes, flat: bool) -> Vec3:
    return np.float64(rows[first, i]), np.float64(rows[first + 1, i]), 0.0 if flat else np.float64(rows[first + 2, i])


@formula
def _put(rows: Any, first: int, i: Lanes, flat: bool, value: Vec3) -> None:
    rows[first, i], rows[first + 1, i] = value[0] + 0.0, value[1] + 0.0
    if not flat:
        rows[first + 2, i] = value[2] + 0.0


@formula
def _move_block(pool: Floats2, first: Lanes, size: Lanes, world: Any, scratch: Any, plain: bool) -> None:
    """Find where each particle of a block ends up if it hits nothing, and what it might hit."""
    (styles, weather, _, _, nearby, grid, _), (given, found, masks) = world, scratch
    air = _air(weather)
    for j in range(size):
        _put(given, 3, j, plain, _get(styles, WEIGHT, np.uint32(pool[STYLE, first + j]), plain))
    for j in range(size):
        i = first + j
        point, velocity = _get(pool, 0, i, plain), _get(pool, 3, i, plain)
        body = np.float64(pool[AGE, i]), np.float64(pool[MASS, i]), np.float64(pool[TINT, i])
        pull = _acceleration(point, velocity, _get(given, 0, j, plain), body, _get(given, 3, j, plain), air, not plain)
        end, onward = move_freely(point, velocity, pull, _time_in_flight(body[0]))
        _put(found, 0, j, plain, end)
        _put(found, 3, j, plain, onward)
        _put(found, 6, j, plain, pull)
        found[9, j] = _travel(velocity, (pull[0], pull[1], 0.0 if plain else pull[2]))
    for j in range(size):
        masks[j] = map_cell(_get(pool, 0, first + j, plain), grid)
    for j in range(size):
        masks[j] = surfaces_in_reach(np.uint32(masks[j]), found[9, j], nearby)


@formula
def _store_block(pool: Floats2, first: Lanes, size: Lanes, found: Doubles2, box: Doubles2, plain: bool) -> None:
    for j in range(size):
        _put(pool, 0, first + j, plain, confine(_get(found, 0, j, plain), box))
    for j in range(size):
        _put(pool, 3, first + j, plain, _capped(_get(found, 3, j, plain)))
    for j in range(size):
        pool[AGE, first + j] = np.float64(pool[AGE, first + j]) + DT


@kernel
def _integrate(
    part: int, parts: int, pool: Floats2, count: int, styles: Doubles2, weather: Doubles1, forces: Doubles2,
    table: Doubles2, nearby: Ints2, grid: Doubles2, box: Doubles2,
) -> None:  # fmt: skip
    """`_integrate_with_numpy`, a block at a time. The arithmetic has loops of its own, free of look-ups, which vectorise.

    A `plain` world is flat and has no eddies. That is passed on as a constant, so that it pays for neither.
    """
    given, found, masks = np.zeros((6, BLOCK)), np.zeros((10, BLOCK)), np.empty(BLOCK, np.int32)
    world, scratch = (styles, weather, forces, table, nearby, grid, box), (given, found, masks)
    plain, last = not (weather[SOLID] or styles[SWIRL].any()), count * (part + 1) // parts
    given[0] = weather[WIND]
    for start in range(count * part // parts, last, BLOCK):
        first, size = np.uint64(start), np.uint64(min(BLOCK, last - start))
        for j in range(size if len(forces) else np.uint64(0)):
            _put(given, 0, j, False, pull_at(_get(pool, 0, first + j, False), weather[WIND], forces, box))
        if plain:
            _move_block(pool, first, size, world, scratch, True)
        else:
            _move_block(pool, first, size, world, scratch, False)
        for j in range(size):
            if masks[j]:
                i = first + j
                style, left = np.uint32(pool[STYLE, i]), _time_in_flight(np.float64(pool[AGE, i]))
                flight = _get(pool, 0, i, plain), _get(pool, 3, i, plain), _get(found, 6, j, plain)
                material = MARGIN, styles[BOUNCE, style], styles[FRICTION, style]
                end, onward = move_and_slide(flight[0], flight[1], flight[2], left, material, masks[j], table, box)
                _put(found, 0, j, plain, end)
                _put(found, 3, j, plain, onward)
        if plain:
            _store_block(pool, first, size, found, box, True)
        else:
            _store_block(pool, first, size, found, box, False)
