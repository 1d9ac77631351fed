"""Moves the particles: gravity, drag, wind, forces and eddies, and then whatever they hit.

`_integrate_with_numpy` is the plain form. The rest of the file, from `_get` on, is its tuned kernel.
"""

from typing import Any, NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles1, Doubles2, Floats2, Ints1, Numeric, formula, kernel
from game.sim.base.particle_pool import AGE, MASS, POSITION, STYLE, TINT, VELOCITY
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.space import confine
from game.sim.base.trig import wave
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, cross, larger, load_all, scale, smaller, store_all
from game.sim.contact.collisions import Flight, Material, move_and_slide, move_and_slide_all, move_freely
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import ANYONE, Solids
from game.sim.entities.emitter_settings import TOP_SPEED
from game.sim.entities.force import force_table, pull_at
from game.sim.model.state import State

MARGIN = 0.002  # world units that a particle's centre keeps from a surface
BLOCK = 256  # particles that the kernel takes at a time

WEIGHT, DRAG, SWIRL, BOUNCE, FRICTION = range(5)  # the rows of the table of styles
_POSITION, _VELOCITY = POSITION.start, VELOCITY.start


class Air(NamedTuple):
    """What acts on every particle alike."""

    wind: float
    time: float  # seconds, by which the eddies change
    depth: float  # 1 in 3D and 0 in 2D
    forces: Doubles2  # as `force_table`


def integrate(state: State) -> None:
    """Advance every particle by one tick."""
    count = len(state.particles)
    settings = state.settings
    if not count:
        return
    rows = [
        ((1 - each.buoyancy) * settings.gravity, 0 if rocket else each.drag, each.swirl, each.bounce, each.friction)
        for each in (source.emitter for source in state.sources)
        for rocket in (each.stars > 0, False)
    ]
    styles = np.array(rows, np.float64).T.copy()
    solids = state.surfaces.solids(walls_are_sealed(state.rules_version))
    forces = (each for each in state.forces if each.is_felt_by(None))
    air = Air(settings.wind, state.tick * DT, state.space.dimensions - 2.0, force_table(forces))
    if kernels.fast(_integrate):
        _integrate.split(kernels.parts_for(count, 8000, 6), state.particles.pool, count, styles, air, solids)
    else:
        for first in range(0, count, 16384):  # batches that stay in the cache
            _integrate_with_numpy(state.particles.live[:, first : first + 16384], styles, air, solids)


@formula
def _capped(velocity: Vec3) -> Vec3:
    x, y, z = smaller(velocity[0], TOP_SPEED), smaller(velocity[1], TOP_SPEED), smaller(velocity[2], TOP_SPEED)
    return larger(x, -TOP_SPEED), larger(y, -TOP_SPEED), larger(z, -TOP_SPEED)


@formula
def _acceleration(point: Vec3, velocity: Vec3, force: Vec3, body: Vec3, style: Vec3, air: Air, eddies: bool) -> Vec3:
    """Everything that acts on a particle in flight. `body` is its age, mass and tint; `style` its first three rows."""
    age, mass, tint = body
    weight, drag, swirl = style
    time = air.time
    down = (0.0, 1 - air.depth, 0 - air.depth)
    force = along(along(force, velocity, -drag), down, mass * weight)
    pull = scale(force, 1 / (mass + drag * DT))  # the drag is taken at the end of the tick, so it cannot overshoot
    if eddies:
        # Eddies turn the velocity without adding to it, so what lies at rest stays at rest.
        own = wave(0.6 * age + 3 * tint)[0]
        x = wave(3.1 * point[1] + 2.7 * point[2] + 0.31 * time)[0] - own
        y = wave(2.9 * point[0] - 3.7 * point[2] + 0.23 * time)[0] + wave(0.5 * age + 7 * tint)[0]
        z = wave(2.3 * point[0] + 4.1 * point[1] + 0.37 * time)[0] + own
        pull = along(pull, cross((x * air.depth, y * air.depth, z), velocity), 0.5 * swirl)
    return pull


@formula
def _time_in_flight(age: Numeric) -> Numeric:
    """The whole tick, or for a newborn the part of it since its birth."""
    return DT + smaller(age, 0.0)


@formula
def _travel(velocity: Vec3, pull: Vec3) -> Numeric:
    """A cheap upper limit on how far a particle reaches in this tick."""
    speed = np.abs(velocity[0]) + np.abs(velocity[1]) + np.abs(velocity[2])
    return MARGIN + DT * (speed + DT * (np.abs(pull[0]) + np.abs(pull[1]) + np.abs(pull[2])))


def _integrate_with_numpy(live: Floats2, styles: Doubles2, air: Air, solids: Solids) -> None:
    point = load_all(live[POSITION])
    velocity = load_all(live[VELOCITY])
    body = load_all(live[[AGE, MASS, TINT]])
    style = styles.take(live[STYLE].astype(np.intp), axis=1)
    left = _time_in_flight(body[0])
    force = pull_at(point, air.wind, air.forces, solids.box)
    eddies = bool(styles[SWIRL].any())
    pull = _acceleration(point, velocity, force, body, (style[WEIGHT], style[DRAG], style[SWIRL]), air, eddies)
    flight = Flight(point, velocity, pull, left, map_cell(point, solids.nearby.grid), _travel(velocity, pull))
    material = Material(MARGIN, style[BOUNCE], style[FRICTION], np.full(len(left), ANYONE))
    end, onward = move_and_slide_all(flight, material, solids)
    store_all(live[POSITION], confine(end, solids.box))
    store_all(live[VELOCITY], _capped(onward))
    live[AGE] = body[0] + DT


@formula
def _get(rows: Any, first: int, i: Numeric, flat: bool) -> Vec3:
    return np.float64(rows[first, i]), np.float64(rows[first + 1, i]), 0.0 if flat else np.float64(rows[first + 2, i])


@formula
def _put(rows: Any, first: int, i: Numeric, flat: bool, value: Vec3) -> None:
    rows[first, i], rows[first + 1, i] = value[0] + 0.0, value[1] + 0.0
    if not flat:
        rows[first + 2, i] = value[2] + 0.0


class _Block(NamedTuple):
    """Scratch rows for the particles from `first` on, while the kernel works on them."""

    force: Doubles2  # (3, BLOCK), like the next four
    style: Doubles2  # its first three rows
    end: Doubles2  # where it ends up
    onward: Doubles2  # its velocity there
    pull: Doubles2
    travel: Doubles1
    cells: Ints1  # on the map of what is nearby


@formula
def _move_block(
    pool: Floats2, first: Numeric, size: Numeric, styles: Doubles2, air: Air, solids: Solids, block: _Block, plain: bool
) -> None:
    """Find where each particle of a block ends up if it hits nothing, and how far it might reach."""
    for j in range(size):
        _put(block.style, 0, j, plain, _get(styles, WEIGHT, np.uint32(pool[STYLE, first + j]), plain))
    for j in range(size):
        i = first + j
        point, velocity = _get(pool, _POSITION, i, plain), _get(pool, _VELOCITY, i, plain)
        body = np.float64(pool[AGE, i]), np.float64(pool[MASS, i]), np.float64(pool[TINT, i])
        force = _get(block.force, 0, j, plain)
        style = _get(block.style, 0, j, plain)
        pull = _acceleration(point, velocity, force, body, style, air, not plain)
        end, onward = move_freely(point, velocity, pull, _time_in_flight(body[0]))
        _put(block.end, 0, j, plain, end)
        _put(block.onward, 0, j, plain, onward)
        _put(block.pull, 0, j, plain, pull)
        block.travel[j] = _travel(velocity, (pull[0], pull[1], 0.0 if plain else pull[2]))
    for j in range(size):
        block.cells[j] = map_cell(_get(pool, _POSITION, first + j, plain), solids.nearby.grid)


@formula
def _list_near(block: _Block, size: Numeric, room: Doubles1, near: Any) -> Numeric:
    """List those of a block that might reach a surface, and count them. A branch here would often be mispredicted."""
    for j in range(size):
        near[j] = block.travel[j] >= room[np.uint32(block.cells[j])]
    count = np.uint64(0)
    for j in range(size):
        near[count], count = j, count + near[j]
    return count


@formula
def _store_block(pool: Floats2, first: Numeric, size: Numeric, block: _Block, box: Doubles2, plain: bool) -> None:
    for j in range(size):
        _put(pool, _POSITION, first + j, plain, confine(_get(block.end, 0, j, plain), box))
    for j in range(size):
        _put(pool, _VELOCITY, first + j, plain, _capped(_get(block.onward, 0, j, plain)))
    for j in range(size):
        pool[AGE, first + j] = np.float64(pool[AGE, first + j]) + DT


@kernel
def _integrate(part: int, parts: int, pool: Floats2, count: int, styles: Doubles2, air: Air, solids: Solids) -> None:
    """`_integrate_with_numpy`, a block at a time. The arithmetic has loops free of look-ups, which vectorise.

    A `plain` world is flat and has no eddies. That is passed on as a constant, so that it pays for neither.
    """
    rows = (3, BLOCK)
    block = _Block(
        np.zeros(rows), np.zeros(rows), np.zeros(rows), np.zeros(rows), np.zeros(rows),
        np.zeros(BLOCK), np.zeros(BLOCK, np.int32),
    )  # fmt: skip
    plain = not (air.depth or styles[SWIRL].any())
    last = count * (part + 1) // parts
    block.force[0] = air.wind
    near = np.zeros(BLOCK, np.uint64)
    for start in range(count * part // parts, last, BLOCK):
        first, size = np.uint64(start), np.uint64(min(BLOCK, last - start))
        for j in range(size if len(air.forces) else np.uint64(0)):
            force = pull_at(_get(pool, _POSITION, first + j, False), air.wind, air.forces, solids.box)
            _put(block.force, 0, j, False, force)
        if plain:
            _move_block(pool, first, size, styles, air, solids, block, True)
        else:
            _move_block(pool, first, size, styles, air, solids, block, False)
        for j in near[: _list_near(block, size, solids.nearby.room, near)]:
            i = first + j
            style = np.uint32(pool[STYLE, i])
            left = _time_in_flight(np.float64(pool[AGE, i]))
            point, velocity = _get(pool, _POSITION, i, plain), _get(pool, _VELOCITY, i, plain)
            flight = Flight(point, velocity, _get(block.pull, 0, j, plain), left, block.cells[j], block.travel[j])
            material = Material(MARGIN, styles[BOUNCE, style], styles[FRICTION, style], ANYONE)
            end, onward = move_and_slide(flight, material, solids)
            _put(block.end, 0, j, plain, end)
            _put(block.onward, 0, j, plain, onward)
        if plain:
            _store_block(pool, first, size, block, solids.box, True)
        else:
            _store_block(pool, first, size, block, solids.box, False)
