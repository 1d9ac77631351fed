"""Tuned code: what one neighbour adds to a boid's sums. Both back ends run this same arithmetic, in float32.

`from_flockmate` must equal the body of the loop in `Boid.sense` (reference.py). It has no `if`: a neighbour that does
not count is given a weight of zero.

Each contribution is rounded to a fixed-point integer (the value times `FIXED_ONE`) before it is added. A sum of
integers does not depend on their order, so it has the same bits on any processor, and vectorises without `fastmath`.
"""

import functools
from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Floats2, Ints2, Numeric, formula, select
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Flags, Indices
from game.sim.base.vec3 import Vec3, choose, dot, larger, scale
from game.sim.model.species import MAX_SPECIES, Species

FIXED_ONE = np.float32(2**20)  # a contribution is at most 1, so 512 of them fit an int32
IN_VIEW = np.int32(1 << 16)  # two counts share one sum: flockmates in the low half, those in view in the high half
PLACE_BITS = np.int32(9)  # enough bits for an index below MAX_CANDIDATES
UNTOUCHED = np.int32(2**31 - 1)  # the `touch_key` of a neighbour that does not touch the boid
# A boid's *tag* is an integer that tells other boids what it is. For a boid of species k, bit k is always set.
# Bit IN_PLAY + k is set unless it is resting after a catch, and bit IN_SIGHT + k is set unless it is hidden in fog.
IN_PLAY = MAX_SPECIES
IN_SIGHT = 2 * MAX_SPECIES
ALL_ROUND = -2.0  # a cosine that every direction passes

# Constants are float32 because numba would widen `float32 * 0.5` to float64, and numpy would not.
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-12)
_NOTHING = np.int32(0), np.int32(0), np.int32(0)

Sighting = tuple[Vec3, Numeric]  # the offset to a neighbour, and its length


class Sensor(NamedTuple):
    """The settings with which a boid senses. The last four are bit masks, to test against a neighbour's tag."""

    sensing_range: Numeric
    inverse_range: Numeric
    inverse_personal_space: Numeric
    view_cosine: Numeric  # the cosine of half the field of view
    notice_cosine: Numeric  # `view_cosine` if the field of view limits every sense, or else ALL_ROUND
    touch_square: Numeric  # the square of the distance within which two things touch
    mates: Numeric
    prey: Numeric
    threats: Numeric
    touchers: Numeric  # the hunters that can catch it


class SensorTable(NamedTuple):
    """Every species' `Sensor`: a row for each of its fields, in order, and a column for each species."""

    numbers: Floats2
    masks: Ints2


def boid_tags(species: Indices, in_play: Flags) -> Indices:
    """The tag of each boid. All of them are in sight until `hide` is called."""
    tags: Indices = (in_play.astype(np.int32) << IN_PLAY | (1 << IN_SIGHT | 1)) << species
    return tags


def hide(tags: Indices, hidden: Flags) -> None:
    """Change the tags of the `hidden` boids, so that their prey and their hunters do not sense them."""
    tags[hidden] &= (1 << IN_SIGHT) - 1


def is_in_sight(tags: Indices) -> Flags:
    """Which of these tags have not been hidden."""
    in_sight: Flags = tags >> IN_SIGHT != 0
    return in_sight


@functools.lru_cache(8)
def sensor_table(species: tuple[Species, ...], touch: float) -> SensorTable:
    """The `Sensor` of every species. Two things touch when they are nearer than `touch`."""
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
def between(me: Vec3, other: Vec3, seam: tuple[Numeric, ...]) -> Vec3:
    """The shortest offset from `me` to `other`, across an edge if the world wraps round. `seam` is `Space.seam`."""
    x, y = other[0] - me[0], other[1] - me[1]
    return x - seam[0] * np.rint(x * seam[2]), y - seam[1] * np.rint(y * seam[3]), other[2] - me[2]


@formula
def sighting_at(offset: Vec3) -> Sighting:
    return offset, np.sqrt(dot(offset, offset))


@formula
def reach_of(sensor: Sensor) -> Numeric:
    """The distance beyond which a boid senses and touches nothing, plus a little to allow for rounding."""
    return larger(sensor.sensing_range, np.sqrt(sensor.touch_square)) * np.float32(1.001) + np.float32(1e-5)


@formula
def fixed(vector: Vec3, weight: Numeric) -> Vec3:
    """`vector × weight` as integers. The weight must include the factor `FIXED_ONE`."""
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
    """What a flockmate adds to the two counts, the centre, the heading and the crowding. All zero unless it `counts`.

    `facing` is the boid's own direction, and `heading` is the flockmate's. If both are on the very same point, `escape`
    is used in place of the direction to the flockmate.
    """
    offset, distance = sighting
    noticed, in_view = _notice(sighting, facing, sensor)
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
    """What a neighbour that is not a flockmate adds to the pull toward prey and to the push away from threats."""
    offset, distance = sighting
    noticed, _ = _notice(sighting, facing, sensor)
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
    """A sort key that is smallest for the nearest toucher. Its low bits hold `place`, the neighbour's index."""
    square = dot(offset, offset)
    touching = touches(offset, tag, sensor)
    rank = np.int32(select(touching, square, _ZERO) * (FIXED_ONE / larger(sensor.touch_square, _TINY)))
    return select(touching, np.int32(rank << PLACE_BITS | place), UNTOUCHED)


@formula
def escape_of(row: Numeric) -> Vec3:
    """A direction made from a boid's row, so that boids on one point part in different ways. Its length is near 1."""
    x = np.float32((row & 255) * 159 & 255)
    y = np.float32((row & 255) * 61 + (row >> 8) & 255)
    return (x - np.float32(127.5)) / np.float32(128), (y - np.float32(127.5)) / np.float32(128), _ZERO * x
