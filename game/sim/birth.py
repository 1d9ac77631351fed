"""Where a new particle appears, how fast it leaves, and what it is made of."""

from typing import NamedTuple

import numpy as np

from game.sim import kernels
from game.sim.dice import Dice
from game.sim.kernels import Doubles2, Floats1, Floats2, Lanes, formula, kernel
from game.sim.particles import AGE, FIELDS, LIFETIME, MASS, POSITION, SIZE, TINT, VELOCITY
from game.sim.space import Space, confine
from game.sim.trig import PI, sin_cos
from game.sim.triples import Triple, along, larger, scale, subtract
from game.sim.units import DT, Scalars

DRAWS = 9  # random numbers for each particle
_PLACE, _VELOCITY = POSITION.start, VELOCITY.start


class Nozzle(NamedTuple):
    """An emitter during one tick, as the rows of a table."""

    start: Triple  # of the disk's slide
    end: Triple
    first: Triple  # two radii of the disk, at right angles
    second: Triple
    aim: Triple
    across: Triple  # two directions at right angles to the aim
    over: Triple
    launch: Triple  # half the cone in radians, the speed, and its spread
    body: Triple  # the lifetime, the mass and the size
    body_spread: Triple


START, END, FIRST, SECOND, AIM, ACROSS, OVER, LAUNCH, BODY, BODY_SPREAD = range(len(Nozzle._fields))


def give_birth(nozzle: Nozzle, moments: Scalars, space: Space, dice: Dice) -> Scalars:
    """(FIELDS, n) particles, one for each of these moments of a tick. Their style is left for the caller."""
    luck, born = dice.signed(DRAWS, len(moments)), np.empty((FIELDS, len(moments)), np.float32)
    arguments = np.array(nozzle, np.float64), moments, luck, space.box, space.dimensions == 2, born
    if kernels.fast():
        _bear_each(*arguments)
    else:
        _bear(slice(None), *arguments)
    return born


@formula
def _row(nozzle: Doubles2, k: int) -> Triple:
    return nozzle[k, 0], nozzle[k, 1], nozzle[k, 2]


@formula
def _bear(
    i: Lanes, nozzle: Doubles2, moments: Floats1, luck: Floats2, box: Doubles2, flat: bool, born: Floats2
) -> None:
    """Fill in column `i`. Each number of `luck` lies from -1 to 1."""
    moment, start = np.float64(moments[i]), _row(nozzle, START)
    sin, cos = sin_cos(PI * np.float64(luck[0, i]))
    reach = np.sqrt(np.abs(np.float64(luck[2, i])))  # the root spreads births over the area, not along the radius
    middle = along(start, subtract(_row(nozzle, END), start), moment)
    place = confine(along(along(middle, _row(nozzle, FIRST), reach * cos), _row(nozzle, SECOND), reach * sin), box)
    (half_cone, speed, speed_spread), stray = _row(nozzle, LAUNCH), np.float64(luck[3, i])
    if flat:
        aside, ahead = sin_cos(stray * half_cone)
        way = along(scale(_row(nozzle, AIM), ahead), _row(nozzle, ACROSS), aside)
    else:  # even over a cap of the sphere
        ahead = 1 - np.abs(stray) * (1 - sin_cos(half_cone)[1])
        aside, (sin, cos) = np.sqrt(larger(1 - ahead * ahead, 0.0)), sin_cos(PI * np.float64(luck[1, i]))
        way = along(scale(_row(nozzle, AIM), ahead), _row(nozzle, ACROSS), aside * cos)
        way = along(way, _row(nozzle, OVER), aside * sin)
    velocity = scale(way, speed * (1 + speed_spread * np.float64(luck[4, i])))
    for axis, field in enumerate((LIFETIME, MASS, SIZE)):
        born[_PLACE + axis, i], born[_VELOCITY + axis, i] = place[axis] + 0.0, velocity[axis] + 0.0
        born[field, i] = nozzle[BODY, axis] * (1 + nozzle[BODY_SPREAD, axis] * np.float64(luck[5 + axis, i]))
    born[AGE, i] = -DT * moment  # not yet born at the start of the tick, so it flies for only the rest of it
    born[TINT, i] = luck[8, i]


@kernel
def _bear_each(nozzle: Doubles2, moments: Floats1, luck: Floats2, box: Doubles2, flat: bool, born: Floats2) -> None:
    for i in range(len(moments)):
        _bear(i, nozzle, moments, luck, box, flat, born)
