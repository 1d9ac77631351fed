"""What one neighbour adds to what a boid senses. Both back ends run this same arithmetic, in float32.

Each contribution is rounded to a fixed-point integer before it is summed. Integer sums do not depend on their
order, so they give the same bits on any processor and vectorise without `fastmath`.
"""

import functools
from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Floats2, Ints2, Numeric, formula, select
from game.sim.base.trig import PI, sin_cos
from game.sim.base.vec3 import Vec3, choose, dot, larger, scale
from game.sim.model.species import MAX_SPECIES, Species

FIXED_ONE = np.float32(2**20)  # a contribution is at most 1, so 512 of them fit an int32
IN_VIEW = np.int32(1 << 16)  # two counts share one sum: flockmates in the low half, those in view in the high half
PLACE_BITS = np.int32(9)  # enough for a place among MAX_CANDIDATES
UNTOUCHED = np.int32(2**31 - 1)
# A boid's tag has the bit of its species up to three times: as it is, and shifted by each of these while that holds.
IN_PLAY, IN_SIGHT = MAX_SPECIES, 2 * MAX_SPECIES
ALL_ROUND = -2.0  # a cosine that every direction passes

# Constants are float32 because numba would widen `float32 * 0.5` to float64, and numpy would not.
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-12)
_NOTHING = np.int32(0), np.int32(0), np.int32(0)

Sighting = tuple[Vec3, Numeric]  # the offset to a neighbour, and its length


class Sensor(NamedTuple):
    """How a boid senses. The masks are matched against each neighbour's tag."""

    sensing_range: Numeric
    inverse_range: Numeric
    inverse_personal_space: Numeric
    view_cosine: Numeric  # of half the field of view
    notice_cosine: Numeric  # the same if the field of view limits everything, else below -1
    touch_square: Numeric  # the squared distance at which a touch counts
    mates: Numeric
    prey: Numeric
    threats: Numeric
    touchers: Numeric


class SensorTable(NamedTuple):
    """Every species' `Sensor`: a row for each of its fields, in order, and a column for each species."""

    numbers: Floats2
    masks: Ints2


@functools.lru_cache(8)
def sensor_table(species: tuple[Species, ...], touch: float) -> SensorTable:
    """The masks say who hunts whom, as bits."""
    numbers, masks = [], []
    for index, each in enumerate(species):
        view = ALL_ROUND if each.field_of_view == 360 else sin_cos(each.field_of_view * PI / 360)[1]
        notice = view if each.view_limits == "everything" else ALL_ROUND
        numbers.append(
            (each.sensing_range, 1 / each.sensing_range, 1 / each.personal_space, view, notice, touch * touch)
        )
        prey = sum(1 << k for k, other in enumerate(species) if other.name in each.hunts)
        hunters = sum(1 << k for k, other in enumerate(species) if each.name in other.hunts)
        masks.append((1 << index, prey << IN_SIGHT, hunters << IN_SIGHT, hunters << IN_PLAY))
    return SensorTable(np.array(numbers, np.float32).T.copy(), np.array(masks, np.int32).T.copy())


@formula
def sensor_of(kind: Numeric, table: SensorTable) -> Sensor:
    numbers, masks = table
    return Sensor(
        numbers[0, kind], numbers[1, kind], numbers[2, kind], numbers[3, kind], numbers[4, kind], numbers[5, kind],
        masks[0, kind], masks[1, kind], masks[2, kind], masks[3, kind],
    )  # fmt: skip


@formula
def column(axes: Floats2, i: Numeric, flat: bool) -> Vec3:
    return axes[0, i], axes[1, i], np.float32(0) if flat else axes[2, i]


@formula
def between(me: Vec3, other: Vec3, seam: tuple[Numeric, ...]) -> Vec3:
    """The offset the short way. `seam` holds the numbers of `Space.seam`."""
    x, y = other[0] - me[0], other[1] - me[1]
    return x - seam[0] * np.rint(x * seam[2]), y - seam[1] * np.rint(y * seam[3]), other[2] - me[2]


@formula
def sighting_at(offset: Vec3) -> Sighting:
    return offset, np.sqrt(dot(offset, offset))


@formula
def reach_of(sensor: Sensor) -> Numeric:
    """A distance beyond which nothing counts, with room for rounding."""
    return larger(sensor.sensing_range, np.sqrt(sensor.touch_square)) * np.float32(1.001) + np.float32(1e-5)


@formula
def fixed(vector: Vec3, weight: Numeric) -> Vec3:
    x, y, z = scale(vector, weight)
    return np.int32(x), np.int32(y), np.int32(z)


@formula
def _notice(sighting: Sighting, facing: Vec3, sensor: Sensor) -> tuple[Numeric, Numeric]:
    """Whether a neighbour is noticed at all, and whether it is in the cone of vision."""
    offset, distance = sighting
    ahead = dot(offset, facing)
    noticed = (distance < sensor.sensing_range) & (ahead >= sensor.notice_cosine * distance)
    return noticed, ahead >= sensor.view_cosine * distance


def sight(offset: Vec3, facing: Vec3, sensor: Sensor) -> tuple[Numeric, Numeric, Numeric]:
    """The distance of a neighbour, and whether it is noticed and in the cone of vision."""
    sighting = sighting_at(offset)
    return sighting[1], *_notice(sighting, facing, sensor)


@formula
def from_flockmate(
    sighting: Sighting, heading: Vec3, counts: Numeric, facing: Vec3, escape: Vec3, sensor: Sensor
) -> tuple[Numeric, Vec3, Vec3, Vec3]:
    """A flockmate's part in the two counts, the flock's centre, its heading and the crowding, if it `counts`.

    `escape` is the way that this boid leaves a flockmate who is on the very same point.
    """
    (offset, distance), (noticed, in_view) = sighting, _notice(sighting, facing, sensor)
    mate = noticed & counts
    toward = scale(offset, _ONE / larger(distance, _TINY))
    crowding = larger(_ONE - distance * sensor.inverse_personal_space, _ZERO) * FIXED_ONE
    return (
        select(mate, select(in_view, IN_VIEW + np.int32(1), np.int32(1)), np.int32(0)),
        fixed(offset, select(mate, sensor.inverse_range * FIXED_ONE, _ZERO)),
        fixed(heading, select(mate & in_view, FIXED_ONE, _ZERO)),
        fixed(choose(distance > _ZERO, toward, escape), select(mate, -crowding, _ZERO)),
    )


@formula
def from_stranger(sighting: Sighting, tag: Numeric, facing: Vec3, sensor: Sensor) -> tuple[Vec3, Vec3]:
    """Any other neighbour's part in the pull of prey and the push of threats."""
    (offset, distance), (noticed, _) = sighting, _notice(sighting, facing, sensor)
    toward = scale(offset, _ONE / larger(distance, _TINY))
    closeness = _ONE - distance * sensor.inverse_range
    x, y, z = fixed(toward, select(noticed, closeness * closeness * FIXED_ONE, _ZERO))
    prey, threat = tag & sensor.prey != 0, tag & sensor.threats != 0
    return choose(prey, (x, y, z), _NOTHING), choose(threat, (-x, -y, -z), _NOTHING)


@formula
def touches(offset: Vec3, tag: Numeric, sensor: Sensor) -> Numeric:
    return (dot(offset, offset) < sensor.touch_square) & (tag & sensor.touchers != 0)


@formula
def touch_key(offset: Vec3, tag: Numeric, place: Numeric, sensor: Sensor) -> Numeric:
    """An integer that is least for the nearest toucher and has its `place` among the candidates in its low bits."""
    square, touching = dot(offset, offset), touches(offset, tag, sensor)
    rank = np.int32(select(touching, square, _ZERO) * (FIXED_ONE / larger(sensor.touch_square, _TINY)))
    return select(touching, np.int32(rank << PLACE_BITS | place), UNTOUCHED)


@formula
def escape_of(row: Numeric) -> Vec3:
    """A direction that differs from boid to boid, roughly of unit length."""
    x, y = np.float32((row & 255) * 159 & 255), np.float32((row & 255) * 61 + (row >> 8) & 255)
    return (x - np.float32(127.5)) / np.float32(128), (y - np.float32(127.5)) / np.float32(128), _ZERO * x
