"""What one neighbour adds to what a boid senses. Both back ends run this same arithmetic, in float32.

Each contribution is rounded to a fixed-point integer before it is summed. Integer sums do not depend on their
order, so they give the same bits on any processor and vectorise without `fastmath`.
"""

from typing import NamedTuple

import numpy as np

from game.sim.kernels import Floats2, Ints2, Lanes, formula, select
from game.sim.triples import Triple, choose, inner, larger, scale

FIXED_ONE = np.float32(2**20)  # a contribution is at most 1, so 512 of them fit an int32
IN_VIEW = np.int32(1 << 16)  # two counts share one sum: flockmates in the low half, those in view in the high half
PLACE_BITS = np.int32(9)  # enough for a place among MAX_CANDIDATES
UNTOUCHED = np.int32(2**31 - 1)

# Constants are float32 because numba would widen `float32 * 0.5` to float64, and numpy would not.
_ZERO, _ONE, _TINY = np.float32(0), np.float32(1), np.float32(1e-12)


class Eye(NamedTuple):
    """How a boid senses. The masks are matched against each neighbour's tag."""

    sensing_range: Lanes
    inverse_range: Lanes
    inverse_personal_space: Lanes
    view_cosine: Lanes  # of half the field of view
    notice_cosine: Lanes  # the same if the field of view limits everything, else below -1
    touch_square: Lanes  # the squared distance at which a touch counts
    mates: Lanes
    prey: Lanes
    threats: Lanes
    touchers: Lanes


@formula
def eye_of(kind: Lanes, optics: Floats2, masks: Ints2) -> Eye:
    return Eye(
        optics[0, kind], optics[1, kind], optics[2, kind], optics[3, kind], optics[4, kind], optics[5, kind],
        masks[0, kind], masks[1, kind], masks[2, kind], masks[3, kind],
    )  # fmt: skip


@formula
def column(axes: Floats2, i: Lanes, flat: bool) -> Triple:
    return axes[0, i], axes[1, i], np.float32(0) if flat else axes[2, i]


@formula
def between(me: Triple, other: Triple, seam: tuple[Lanes, ...]) -> Triple:
    """The offset the short way. `seam` holds the numbers of `Space.seam`."""
    x, y = other[0] - me[0], other[1] - me[1]
    return x - seam[0] * np.rint(x * seam[2]), y - seam[1] * np.rint(y * seam[3]), other[2] - me[2]


@formula
def reach_of(eye: Eye) -> Lanes:
    """A distance beyond which nothing counts, with room for rounding."""
    return larger(eye.sensing_range, np.sqrt(eye.touch_square)) * np.float32(1.001) + np.float32(1e-5)


@formula
def fixed(vector: Triple, weight: Lanes) -> Triple:
    x, y, z = scale(vector, weight)
    return np.int32(x), np.int32(y), np.int32(z)


@formula
def sight(offset: Triple, facing: Triple, eye: Eye) -> tuple[Lanes, Lanes, Lanes]:
    """The distance of a neighbour, whether it is noticed at all, and whether it is in the cone of vision."""
    distance, ahead = np.sqrt(inner(offset, offset)), inner(offset, facing)
    noticed = (distance < eye.sensing_range) & (ahead >= eye.notice_cosine * distance)
    return distance, noticed, ahead >= eye.view_cosine * distance


@formula
def from_flockmate(
    offset: Triple, heading: Triple, counts: Lanes, facing: Triple, escape: Triple, eye: Eye
) -> tuple[Lanes, Triple, Triple, Triple]:
    """A flockmate's part in the two counts, the flock's centre, its heading and the crowding, if it `counts`.

    `escape` is the way that this boid leaves a flockmate who is on the very same point.
    """
    distance, noticed, in_view = sight(offset, facing, eye)
    mate = noticed & counts
    toward = scale(offset, _ONE / larger(distance, _TINY))
    crowding = larger(_ONE - distance * eye.inverse_personal_space, _ZERO) * FIXED_ONE
    return (
        select(mate, select(in_view, IN_VIEW + np.int32(1), np.int32(1)), np.int32(0)),
        fixed(offset, select(mate, eye.inverse_range * FIXED_ONE, _ZERO)),
        fixed(heading, select(mate & in_view, FIXED_ONE, _ZERO)),
        fixed(choose(distance > _ZERO, toward, escape), select(mate, -crowding, _ZERO)),
    )


@formula
def from_stranger(offset: Triple, tag: Lanes, facing: Triple, eye: Eye) -> tuple[Triple, Triple]:
    """Any other neighbour's part in the pull of prey and the push of threats."""
    distance, noticed, _ = sight(offset, facing, eye)
    toward = scale(offset, _ONE / larger(distance, _TINY))
    nearness = _ONE - distance * eye.inverse_range
    urgency = nearness * nearness * FIXED_ONE
    return (
        fixed(toward, select(noticed & (tag & eye.prey != 0), urgency, _ZERO)),
        fixed(toward, select(noticed & (tag & eye.threats != 0), -urgency, _ZERO)),
    )


@formula
def touch_key(offset: Triple, tag: Lanes, place: Lanes, eye: Eye) -> Lanes:
    """An integer that is least for the nearest toucher and has its `place` among the candidates in its low bits."""
    square = inner(offset, offset)
    touches = (square < eye.touch_square) & (tag & eye.touchers != 0)
    rank = np.int32(select(touches, square, _ZERO) * (FIXED_ONE / larger(eye.touch_square, _TINY)))
    return select(touches, np.int32(rank << PLACE_BITS | place), UNTOUCHED)


@formula
def escape_of(row: Lanes) -> Triple:
    """A direction that differs from boid to boid, roughly of unit length."""
    x, y = np.float32((row & 255) * 159 & 255), np.float32((row & 255) * 61 + (row >> 8) & 255)
    return (x - np.float32(127.5)) / np.float32(128), (y - np.float32(127.5)) / np.float32(128), _ZERO * x
