"""Where on the screen a particle falls, and how large. The kernel and the plain path share these formulas."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.render.raster.particles.styles import EXPOSURE, GROWTH, Styles, paint_index
from game.sim.base import packets
from game.sim.base.kernels import Numeric, formula
from game.sim.base.particle_pool import AGE, LIFETIME, SIZE, STYLE, TINT
from game.sim.base.vec3 import larger, smaller

# Every constant is a float32, because a float64 would halve the width of the kernel's vectors.
_ZERO, _ONE = np.float32(0), np.float32(1)
MOST_INVERSE_DEPTH = np.float32(100)  # nothing is drawn whose inverse depth, 1 / W, is this or more
LARGEST_PARTICLE = np.float32(400)  # pixels; the limit on a particle's radius, and on a streak's length along each axis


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
    """The projection from the world to the screen, in 2D or 3D.

    With (X, Y, W) = matrix × (x, y, z, 1), a place is drawn at (X / W, Y / W), and a unit is focal / W pixels long.

    All the fields are scalars, which a kernel can keep in registers. It would have to read an array again after every
    write to another array, in case the two overlapped.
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
def is_flat(transform: ScreenTransform) -> Numeric:
    """Whether a transform ignores z and has no perspective, as in a 2D world."""
    w = transform.w
    return (w.x == 0) & (w.y == 0) & (w.z == 0) & (w.shift == 1) & (transform.x.z == 0) & (transform.y.z == 0)


@formula
def project(particles: Numeric, transform: ScreenTransform, growth: Numeric, exposure: Numeric, flat: bool) -> Numeric:
    """Project particles, given as the rows of the pool, to the screen. If the transform `is_flat`, `flat` saves work.

    For each, return its x and y between two ticks, the offset (dx, dy) to the end of its streak, its radius, its
    inverse depth and its paint's index.
    """
    age = particles[AGE]
    vx = particles[3]
    vy = particles[4]
    vz = _ZERO if flat else particles[5]
    lag = smaller(transform.lag, age)
    life = smaller(age / particles[LIFETIME], _ONE)
    px, py = particles[0] - lag * vx, particles[1] - lag * vy
    pz = _ZERO if flat else particles[2] - lag * vz
    depth = _ONE if flat else _dot(transform.w, px, py, pz) + transform.w.shift
    inverse_depth = _ONE / larger(depth, np.float32(0.005))
    x = (_dot(transform.x, px, py, pz) + transform.x.shift) * inverse_depth
    y = (_dot(transform.y, px, py, pz) + transform.y.shift) * inverse_depth
    radius = smaller(particles[SIZE] * (_ONE + growth * life) * transform.focal * inverse_depth, LARGEST_PARTICLE)
    back = smaller(exposure, age - lag) * inverse_depth
    receding = _dot(transform.w, vx, vy, vz)
    dx = smaller(larger((x * receding - _dot(transform.x, vx, vy, vz)) * back, -LARGEST_PARTICLE), LARGEST_PARTICLE)
    dy = smaller(larger((y * receding - _dot(transform.y, vx, vy, vz)) * back, -LARGEST_PARTICLE), LARGEST_PARTICLE)
    return x, y, dx, dy, radius, inverse_depth, paint_index(particles[STYLE], particles[TINT], life)


@formula
def project_packet(particles: Numeric, transform: ScreenTransform, styles: Styles, flat: bool) -> Numeric:
    """For kernels: `project` a packet of particles, each with the growth and the exposure of its own style."""
    style = np.int32(particles[STYLE])
    growth = packets.gather(styles.forms[GROWTH], style)
    exposure = packets.gather(styles.forms[EXPOSURE], style)
    return project(particles, transform, growth, exposure, flat)


@formula
def work_of(radius: Numeric, length: Numeric) -> Numeric:
    """The rough cost of drawing a particle, in pixels. A streak's pixels count for more, being drawn one at a time."""
    width = radius + radius + _ONE
    return width * (width + np.float32(4) * length)


@formula
def lifelong_random(particles: Numeric) -> Numeric:
    """A pseudo-random number in [0, 1) that stays the same for all of a particle's life."""
    mixed = particles[TINT] * np.float32(977) + particles[LIFETIME] * np.float32(613)
    return mixed - np.floor(mixed)


@formula
def first_repeat(x: Numeric, low: Numeric, high: Numeric, reach: Numeric, repeat: Repeat) -> tuple[Numeric, Numeric]:
    """The first repeat of a coordinate that may reach the range from `low` to `high`, and whether it does."""
    period, inverse = repeat
    start = low - (smaller(reach, period) if period > 0 else reach)
    first = x - period * np.floor((x - start) * inverse)
    return first, (first >= low - reach - _ONE) & (first < high + reach)
