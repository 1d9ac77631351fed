"""The shape of a world: its size, which axes wrap round, and its ground.

On an axis that wraps, whatever leaves by one edge comes back at the other (periodic boundaries). The *seam* is where
those two edges meet, and the axis' length is its *period*. Offsets are measured the short way, which may be across the
seam. Physicists call this the minimum-image convention.
"""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.base.kernels import Doubles2, Floats1, Numeric, formula
from game.sim.base.trig import wave
from game.sim.base.units import Point, Scalars, Vectors
from game.sim.base.vec3 import Vec3, larger, load_all, smaller, store_all
from game.sim.base.vectors import as_vectors, length, zeros

LAST, PERIOD, INVERSE_PERIOD = range(3)  # the rows of `Space.box`


@dataclass(frozen=True)
class Space:
    """In 2D, x runs right and y down the screen. In 3D, x and y lie over the ground and z is height."""

    size: Point
    wrapping: bool
    ground: float = 0.0  # in world units: the floor's thickness in 2D, the height of the hills in 3D

    @property
    def dimensions(self) -> int:
        return len(self.size)

    @property
    def wraps(self) -> tuple[bool, ...]:
        """Whether each axis wraps. The vertical axis never does if there is a ground, or in 3D."""
        if self.dimensions == 2:
            return self.wrapping, self.wrapping and not self.ground
        return self.wrapping, self.wrapping, False

    @functools.cached_property
    def box(self) -> Doubles2:
        """The space as a (3, 3) array for formulas, with a column for each axis.

        The rows are the last position inside the world, the period, and 1 / period. The last two are 0 if the axis does
        not wrap.
        """
        box = np.zeros((3, 3))
        for axis, (extent, wraps) in enumerate(zip(self.size, self.wraps, strict=True)):
            box[:, axis] = extent * (1 - 2**-22), wraps * extent, wraps / extent
        return box

    @functools.cached_property
    def seam(self) -> Floats1:
        """For sensing, in float32: the periods of x and y, and then their inverses."""
        return self.box[PERIOD:, :2].astype(np.float32).ravel()

    def offset(self, origin: ArrayLike, target: ArrayLike) -> NDArray[Any]:
        """From `origin` to `target`, the short way across any seam. Either may be one point or many."""
        direct = np.subtract(target, origin)
        _, period, inverse = self.box[:, : self.dimensions]
        shortest: NDArray[Any] = direct - period * np.rint(direct * inverse)
        return shortest

    def distances(self, origin: ArrayLike, points: Vectors) -> Scalars:
        """The distance from one point to each of many, the short way."""
        return length(as_vectors(self.offset(origin, points)))

    def confined(self, points: ArrayLike) -> Vectors:
        """(n, dimensions) points, wrapped or clamped into the world."""
        axes = np.asarray(points).T
        inside = zeros(axes.shape[1], self.dimensions)
        store_all(inside.T, confine(load_all(axes), self.box))
        return inside

    def ground_height(self, x: Numeric, y: Numeric) -> Numeric:
        """The height of a 3D world's ground, at one place or many."""
        return hills(x / self.size[0], y / self.size[1])[0] * self.ground


@formula
def hills(u: Numeric, v: Numeric) -> Vec3:
    """The hills of a 3D world at (u, v) in the unit square: the height in (0, 1), and the slopes along u and v.

    They are a sum of waves, so opposite edges of the square match.
    """
    a, a_slope = wave(u + 0.1)
    b, b_slope = wave(v + 0.35)
    c, c_slope = wave(2 * u + v + 0.2)
    d, d_slope = wave(u - 3 * v + 0.6)
    height = 0.5 + 0.27 * a * b + 0.14 * c + 0.07 * d
    return (
        height,
        0.27 * a_slope * b + 0.28 * c_slope + 0.07 * d_slope,
        0.27 * a * b_slope + 0.14 * c_slope - 0.21 * d_slope,
    )


@formula
def shortest(offset: Vec3, box: Doubles2) -> Vec3:
    """An offset, taken the short way across any seam."""
    return (
        offset[0] - box[PERIOD, 0] * np.rint(offset[0] * box[INVERSE_PERIOD, 0]),
        offset[1] - box[PERIOD, 1] * np.rint(offset[1] * box[INVERSE_PERIOD, 1]),
        offset[2],
    )


@formula
def _confine_axis(x: Numeric, box: Doubles2, axis: int) -> Numeric:
    wrapped = x - box[PERIOD, axis] * np.floor(x * box[INVERSE_PERIOD, axis])
    return smaller(larger(wrapped, 0.0), box[LAST, axis])


@formula
def confine(point: Vec3, box: Doubles2) -> Vec3:
    """A point, wrapped or clamped into the world, and far enough inside to stay there when rounded to float32."""
    return _confine_axis(point[0], box, 0), _confine_axis(point[1], box, 1), _confine_axis(point[2], box, 2)
