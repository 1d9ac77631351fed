"""The tuned kernel for the birth of particles. It is the fast form of `Emitter.give_birth`, and gives the same bits."""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Doubles2, Floats1, Floats2, kernel
from game.sim.base.particle_pool import AGE, FIELDS, LIFETIME, MASS, POSITION, SIZE, TINT, VELOCITY
from game.sim.base.rng import Rng
from game.sim.base.space import Space, confine
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import DT, Point, Scalars
from game.sim.base.vec3 import Vec3, along, in_row, larger, padded, scale, subtract
from game.sim.entities.emitter import RADIANS, Dice, Emitter

_PLACE, _VELOCITY = POSITION.start, VELOCITY.start
_ANGLE, _ROLL, _AREA, _STRAY, _SPEED, _LIFETIME, _MASS, _SIZE, _TINT = range(len(Dice._fields))


class _Nozzle(NamedTuple):
    """An emitter during one tick, as the rows of a table that the kernel can read."""

    start: Vec3  # the disk's centre at the start of the tick
    end: Vec3
    first: Vec3  # as `Emitter.disk`
    second: Vec3
    aim: Vec3  # as `Emitter.axes`
    across: Vec3
    over: Vec3
    launch: Vec3  # half the cone in radians, the speed, and its spread
    body: Vec3  # the lifetime, the mass and the size
    body_spread: Vec3


START, END, FIRST, SECOND, AIM, ACROSS, OVER, LAUNCH, BODY, BODY_SPREAD = range(len(_Nozzle._fields))


def give_birth(emitter: Emitter, moments: Scalars, came_from: Point, space: Space, rng: Rng) -> Scalars:
    nozzle = _Nozzle(
        padded(came_from),
        padded(emitter.position),
        *emitter.disk(),
        *emitter.axes(),
        launch=(emitter.cone * RADIANS / 2, emitter.speed, emitter.speed_spread),
        body=(emitter.lifetime, emitter.mass, emitter.size),
        body_spread=(emitter.lifetime_spread, emitter.mass_spread, emitter.size_spread),
    )
    dice = rng.signed(len(Dice._fields), len(moments))
    born = np.empty((FIELDS, len(moments)), np.float32)
    _create(np.array(nozzle, np.float64), moments, dice, space.box, space.dimensions == 2, born)
    return born


@kernel
def _create(nozzle: Doubles2, moments: Floats1, dice: Floats2, box: Doubles2, flat: bool, born: Floats2) -> None:
    start = in_row(nozzle, START)
    half_cone, speed, speed_spread = in_row(nozzle, LAUNCH)
    for i in range(len(moments)):
        when = np.float64(moments[i])
        sin, cos = sin_cos(PI * np.float64(dice[_ANGLE, i]))
        distance = np.sqrt(np.abs(np.float64(dice[_AREA, i])))
        centre = along(start, subtract(in_row(nozzle, END), start), when)
        place = along(along(centre, in_row(nozzle, FIRST), distance * cos), in_row(nozzle, SECOND), distance * sin)
        place = confine(place, box)
        stray = np.float64(dice[_STRAY, i])
        if flat:
            aside, ahead = sin_cos(stray * half_cone)
            way = along(scale(in_row(nozzle, AIM), ahead), in_row(nozzle, ACROSS), aside)
        else:
            ahead = 1 - np.abs(stray) * (1 - sin_cos(half_cone)[1])
            aside = np.sqrt(larger(1 - ahead * ahead, 0.0))
            sin, cos = sin_cos(PI * np.float64(dice[_ROLL, i]))
            way = along(scale(in_row(nozzle, AIM), ahead), in_row(nozzle, ACROSS), aside * cos)
            way = along(way, in_row(nozzle, OVER), aside * sin)
        velocity = scale(way, speed * (1 + speed_spread * np.float64(dice[_SPEED, i])))
        for axis in range(3):
            born[_PLACE + axis, i] = place[axis] + 0.0
            born[_VELOCITY + axis, i] = velocity[axis] + 0.0
        for k, (field, die) in enumerate(((LIFETIME, _LIFETIME), (MASS, _MASS), (SIZE, _SIZE))):
            born[field, i] = nozzle[BODY, k] * (1 + nozzle[BODY_SPREAD, k] * np.float64(dice[die, i]))
        born[AGE, i] = -DT * when
        born[TINT, i] = dice[_TINT, i]
