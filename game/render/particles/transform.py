"""Where on the screen a particle falls, and how large. The kernel and the plain path share these formulas."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.render.particles.styles import paint_index
from game.sim.base.kernels import Floats2, Numeric, formula
from game.sim.base.vec3 import larger, smaller
from game.sim.model.particle_pool import AGE, LIFETIME, SIZE, STYLE, TINT

# Every constant is a float32, because a float64 would halve the width of the kernel's vectors.
ONE = np.float32(1)
NEAREST = np.float32(100)  # nothing is drawn whose inverse depth, 1 / W, is this or more
LARGEST = np.float32(400)  # pixels; the limit on a particle's radius, and on a streak's length along each axis


class MatrixRow(NamedTuple):
    x: np.float32
    y: np.float32
    z: np.float32
    shift: np.float32


class Repeat(NamedTuple):
    """The pixels after which the picture repeats along one axis. Both numbers are zero if it does not."""

    period: np.float32
    inverse: np.float32


class ScreenTransform(NamedTuple):
    """With (X, Y, W) = matrix × (x, y, z, 1), a place falls on (X / W, Y / W) and a unit is focal / W pixels long.

    It is all scalars, which stay in a kernel's registers; any write to another array might have changed an array.
    """

    x: MatrixRow
    y: MatrixRow
    w: MatrixRow
    across: Repeat
    down: Repeat
    focal: np.float32
    lag: np.float32  # the seconds by which the picture is behind the last tick

    @classmethod
    def of(cls, matrix: ArrayLike, focal: float, periods: tuple[float, float] = (0, 0)) -> "ScreenTransform":
        x, y, w = (MatrixRow(*row) for row in np.asarray(matrix, np.float32))
        across, down = (Repeat(np.float32(each), np.float32(1 / each if each else 0)) for each in periods)
        return cls(x, y, w, across, down, np.float32(focal), np.float32(0))


@formula
def _dot(row: MatrixRow, x: Numeric, y: Numeric, z: Numeric) -> Numeric:
    return row.x * x + row.y * y + row.z * z


@formula
def project(pool: Floats2, i: Numeric, transform: ScreenTransform, growth: Numeric, exposure: Numeric) -> Numeric:
    """Particle `i` between two ticks: its pixel, the way to its streak's end, its radius, inverse depth and paint."""
    age, vx, vy, vz = pool[AGE, i], pool[3, i], pool[4, i], pool[5, i]
    lag, life = smaller(transform.lag, age), smaller(age / pool[LIFETIME, i], ONE)
    px, py, pz = pool[0, i] - lag * vx, pool[1, i] - lag * vy, pool[2, i] - lag * vz
    inverse_depth = ONE / larger(_dot(transform.w, px, py, pz) + transform.w.shift, np.float32(0.005))
    x = (_dot(transform.x, px, py, pz) + transform.x.shift) * inverse_depth
    y = (_dot(transform.y, px, py, pz) + transform.y.shift) * inverse_depth
    radius = smaller(pool[SIZE, i] * (ONE + growth * life) * transform.focal * inverse_depth, LARGEST)
    back, receding = smaller(exposure, age - lag) * inverse_depth, _dot(transform.w, vx, vy, vz)
    dx = smaller(larger((x * receding - _dot(transform.x, vx, vy, vz)) * back, -LARGEST), LARGEST)
    dy = smaller(larger((y * receding - _dot(transform.y, vx, vy, vz)) * back, -LARGEST), LARGEST)
    return x, y, dx, dy, radius, inverse_depth, paint_index(pool[STYLE, i], pool[TINT, i], life)


@formula
def work_of(radius: Numeric, length: Numeric) -> Numeric:
    """About how many pixels' work a particle is. Those of a streak count for more, being drawn one at a time."""
    width = radius + radius + ONE
    return width * (width + np.float32(4) * length)


@formula
def lifelong_random(pool: Floats2, i: Numeric) -> Numeric:
    """A number in [0, 1) that stays with a particle for life."""
    mixed = pool[TINT, i] * np.float32(977) + pool[LIFETIME, i] * np.float32(613)
    return mixed - np.floor(mixed)


@formula
def first_image(x: Numeric, low: Numeric, high: Numeric, reach: Numeric, repeat: Repeat) -> tuple[Numeric, Numeric]:
    """The first repeat of a coordinate that may reach the range from `low` to `high`, and whether it does."""
    period, inverse = repeat
    start = low - (smaller(reach, period) if period > 0 else reach)
    first = x - period * np.floor((x - start) * inverse)
    return first, (first >= low - reach - ONE) & (first < high + reach)
