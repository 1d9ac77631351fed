"""Where on the screen a particle falls, and how large. The kernel and the plain path share these formulas."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.render.particles.looks import paint_index
from game.sim.base.kernels import Floats1, Floats2, Lanes, formula
from game.sim.base.units import DT
from game.sim.base.vec3 import larger, smaller
from game.sim.model.particle_pool import AGE, LIFETIME, SIZE, STYLE, TINT

FOCAL, LAG, PERIOD, INVERSE_PERIOD = (
    12,
    13,
    14,
    16,
)  # places in `Projection.numbers`; the last two take one for each axis

# Every constant is a float32, because a float64 would halve the width of the kernel's vectors.
ONE = np.float32(1)
NEAREST = np.float32(100)  # nothing is drawn whose nearness, 1 / W, is this or more
LARGEST = np.float32(400)  # pixels; the limit on a particle's radius, and on a streak's length along each axis


@dataclass(frozen=True)
class Projection:
    """With (X, Y, W) = matrix × (x, y, z, 1), a place falls on (X / W, Y / W) and a unit is focal / W pixels long."""

    matrix: ArrayLike  # (3, 4)
    focal: float
    period: tuple[float, float] = (0.0, 0.0)  # in pixels, on each axis along which the picture repeats

    def numbers(self, blend: float) -> Floats1:
        inverse = [1 / period if period else 0 for period in self.period]
        return np.array([*np.ravel(self.matrix), self.focal, (1 - blend) * DT, *self.period, *inverse], np.float32)


@formula
def _row(projection: Lanes, row: int, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return projection[4 * row] * x + projection[4 * row + 1] * y + projection[4 * row + 2] * z


@formula
def figure(pool: Floats2, i: Lanes, projection: Lanes, growth: Lanes, exposure: Lanes) -> Lanes:
    """Particle `i` between two ticks: its pixel, the way to its streak's end, its radius, nearness and paint."""
    age, vx, vy, vz = pool[AGE, i], pool[3, i], pool[4, i], pool[5, i]
    lag, life = smaller(projection[LAG], age), smaller(age / pool[LIFETIME, i], ONE)
    px, py, pz = pool[0, i] - lag * vx, pool[1, i] - lag * vy, pool[2, i] - lag * vz
    inverse_depth = ONE / larger(_row(projection, 2, px, py, pz) + projection[11], np.float32(0.005))
    x, y = (
        (_row(projection, 0, px, py, pz) + projection[3]) * inverse_depth,
        (_row(projection, 1, px, py, pz) + projection[7]) * inverse_depth,
    )
    radius = smaller(pool[SIZE, i] * (ONE + growth * life) * projection[FOCAL] * inverse_depth, LARGEST)
    back, receding = smaller(exposure, age - lag) * inverse_depth, _row(projection, 2, vx, vy, vz)
    dx = smaller(larger((x * receding - _row(projection, 0, vx, vy, vz)) * back, -LARGEST), LARGEST)
    dy = smaller(larger((y * receding - _row(projection, 1, vx, vy, vz)) * back, -LARGEST), LARGEST)
    return x, y, dx, dy, radius, inverse_depth, paint_index(pool[STYLE, i], pool[TINT, i], life)


@formula
def work_of(radius: Lanes, length: Lanes) -> Lanes:
    """About how many pixels' work a particle is. Those of a streak count for more, being drawn one at a time."""
    width = radius + radius + ONE
    return width * (width + np.float32(4) * length)


@formula
def luck(pool: Floats2, i: Lanes) -> Lanes:
    """A number in [0, 1) that stays with a particle for life."""
    mixed = pool[TINT, i] * np.float32(977) + pool[LIFETIME, i] * np.float32(613)
    return mixed - np.floor(mixed)


@formula
def first_image(x: Lanes, low: Lanes, high: Lanes, reach: Lanes, projection: Lanes, axis: int) -> tuple[Lanes, Lanes]:
    """The first repeat of a coordinate that may reach the range from `low` to `high`, and whether it does."""
    period = projection[PERIOD + axis]
    start = low - (smaller(reach, period) if period > 0 else reach)
    first = x - period * np.floor((x - start) * projection[INVERSE_PERIOD + axis])
    return first, (first >= low - reach - ONE) & (first < high + reach)
