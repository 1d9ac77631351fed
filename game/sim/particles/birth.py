"""Where a new particle appears, how fast it leaves, and what it is made of."""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Floats1, Floats2, Numeric, formula, kernel
from game.sim.base.rng import Rng
from game.sim.base.space import Space, confine
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import DT, Point, Scalars
from game.sim.base.vec3 import Vec3, along, in_row, larger, scale, subtract
from game.sim.entities import Emitter
from game.sim.entities.emitter import RADIANS
from game.sim.entities.obstacle import padded
from game.sim.model.particle_pool import AGE, FIELDS, LIFETIME, MASS, POSITION, SIZE, TINT, VELOCITY

DRAWS = 9  # random numbers for each particle
_PLACE, _VELOCITY = POSITION.start, VELOCITY.start


class Nozzle(NamedTuple):
    """An emitter during one tick, as the rows of a table."""

    start: Vec3  # of the disk's slide
    end: Vec3
    first: Vec3  # two radii of the disk, at right angles
    second: Vec3
    aim: Vec3
    across: Vec3  # two directions at right angles to the aim
    over: Vec3
    launch: Vec3  # half the cone in radians, the speed, and its spread
    body: Vec3  # the lifetime, the mass and the size
    body_spread: Vec3


START, END, FIRST, SECOND, AIM, ACROSS, OVER, LAUNCH, BODY, BODY_SPREAD = range(len(Nozzle._fields))


def give_birth(emitter: Emitter, moments: Scalars, came_from: Point, space: Space, rng: Rng) -> Scalars:
    """New particles, as (FIELDS, n), born at these `moments` of a tick, each from 0 to 1.

    The disk slides from `came_from` during the tick, so that a dragged emitter leaves an even ribbon.
    """
    aim, across, over = emitter.axes()
    disk = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)) if len(emitter.position) == 2 else (across, over)
    nozzle = Nozzle(
        start=padded(came_from),
        end=padded(emitter.position),
        first=scale(disk[0], emitter.radius),
        second=scale(disk[1], emitter.radius),
        aim=aim,
        across=across,
        over=over,
        launch=(emitter.cone * RADIANS / 2, emitter.speed, emitter.speed_spread),
        body=(emitter.lifetime, emitter.mass, emitter.size),
        body_spread=(emitter.lifetime_spread, emitter.mass_spread, emitter.size_spread),
    )
    return _from_nozzle(nozzle, moments, space, rng)


def explode(emitter: Emitter, rockets: Scalars, count: int, rng: Rng) -> Scalars:
    """`count` stars, shared among the (FIELDS, n) `rockets`. In 2D they are a sphere seen from the side."""
    born: Scalars = rockets[:, np.arange(count) * rockets.shape[1] // count]
    speed, life = rng.signed(2, count)
    way = rng.directions(count, 3).T
    way[len(emitter.position) :] = 0
    born[VELOCITY] = 0.3 * born[VELOCITY] + way * (emitter.star_speed * (0.9 + 0.1 * speed))
    born[AGE] = 0
    born[LIFETIME] = emitter.star_lifetime * (1 + emitter.lifetime_spread * life)
    return born


def _from_nozzle(nozzle: Nozzle, moments: Scalars, space: Space, rng: Rng) -> Scalars:
    """(FIELDS, n) particles, one for each of these moments of a tick. Their style is left for the caller."""
    draws, born = rng.signed(DRAWS, len(moments)), np.empty((FIELDS, len(moments)), np.float32)
    arguments = np.array(nozzle, np.float64), moments, draws, space.box, space.dimensions == 2, born
    if kernels.fast():
        _create_each(*arguments)
    else:
        _create(slice(None), *arguments)
    return born


@formula
def _create(
    i: Numeric, nozzle: Doubles2, moments: Floats1, draws: Floats2, box: Doubles2, flat: bool, born: Floats2
) -> None:
    """Fill in column `i`. Each number of `draws` lies from -1 to 1."""
    moment, start = np.float64(moments[i]), in_row(nozzle, START)
    sin, cos = sin_cos(PI * np.float64(draws[0, i]))
    reach = np.sqrt(np.abs(np.float64(draws[2, i])))  # the root spreads births over the area, not along the radius
    middle = along(start, subtract(in_row(nozzle, END), start), moment)
    place = confine(along(along(middle, in_row(nozzle, FIRST), reach * cos), in_row(nozzle, SECOND), reach * sin), box)
    (half_cone, speed, speed_spread), stray = in_row(nozzle, LAUNCH), np.float64(draws[3, i])
    if flat:
        aside, ahead = sin_cos(stray * half_cone)
        way = along(scale(in_row(nozzle, AIM), ahead), in_row(nozzle, ACROSS), aside)
    else:  # even over a cap of the sphere
        ahead = 1 - np.abs(stray) * (1 - sin_cos(half_cone)[1])
        aside, (sin, cos) = np.sqrt(larger(1 - ahead * ahead, 0.0)), sin_cos(PI * np.float64(draws[1, i]))
        way = along(scale(in_row(nozzle, AIM), ahead), in_row(nozzle, ACROSS), aside * cos)
        way = along(way, in_row(nozzle, OVER), aside * sin)
    velocity = scale(way, speed * (1 + speed_spread * np.float64(draws[4, i])))
    for axis, field in enumerate((LIFETIME, MASS, SIZE)):
        born[_PLACE + axis, i], born[_VELOCITY + axis, i] = place[axis] + 0.0, velocity[axis] + 0.0
        born[field, i] = nozzle[BODY, axis] * (1 + nozzle[BODY_SPREAD, axis] * np.float64(draws[5 + axis, i]))
    born[AGE, i] = -DT * moment  # not yet born at the start of the tick, so it flies for only the rest of it
    born[TINT, i] = draws[8, i]


@kernel
def _create_each(nozzle: Doubles2, moments: Floats1, draws: Floats2, box: Doubles2, flat: bool, born: Floats2) -> None:
    for i in range(len(moments)):
        _create(i, nozzle, moments, draws, box, flat, born)
