"""Where on the screen a particle falls, and how large. The kernel and the plain path share these formulas."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.render.particles.looks import EXPOSURE, GROWTH, paint_index
from game.sim.kernels import Doubles1, Floats2, Lanes, formula
from game.sim.particles import AGE, LIFETIME, SIZE, STYLE, TINT
from game.sim.triples import larger, smaller
from game.sim.units import DT

NEAREST = 0.01  # nothing is drawn at a smaller W
FOCAL, LAG, PERIOD = 12, 13, 14  # places in `Lens.numbers`, after the matrix; the period takes two
LARGEST = 400.0  # pixels; the limit on a particle's radius, and on half a streak's length


@dataclass(frozen=True)
class Lens:
    """With (X, Y, W) = matrix × (x, y, z, 1), a place falls on (X / W, Y / W) and a unit is focal / W pixels long."""

    matrix: ArrayLike  # (3, 4)
    focal: float
    period: tuple[float, float] = (0.0, 0.0)  # in pixels, on each axis along which the picture repeats

    def numbers(self, blend: float) -> Doubles1:
        return np.array([*np.ravel(self.matrix), self.focal, (1 - blend) * DT, *self.period], np.float64)


@formula
def _row(lens: Lanes, row: int, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return lens[4 * row] * x + lens[4 * row + 1] * y + lens[4 * row + 2] * z


@formula
def place(pool: Floats2, i: Lanes, lens: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The pixel of particle `i` between two ticks, and its nearness 1 / W."""
    lag = smaller(lens[LAG], pool[AGE, i])
    x, y, z = pool[0, i] - lag * pool[3, i], pool[1, i] - lag * pool[4, i], pool[2, i] - lag * pool[5, i]
    nearness = 1 / larger(_row(lens, 2, x, y, z) + lens[11], NEAREST / 2)
    return (_row(lens, 0, x, y, z) + lens[3]) * nearness, (_row(lens, 1, x, y, z) + lens[7]) * nearness, nearness


@formula
def figure(pool: Floats2, i: Lanes, lens: Lanes, forms: Floats2, placed: Lanes) -> Lanes:
    """Its style, the index of its paint, its radius, and the way to the end of its streak, in pixels."""
    x, y, nearness = placed
    style, life = np.uint32(pool[STYLE, i]), smaller(pool[AGE, i] / pool[LIFETIME, i], 1.0)
    radius = pool[SIZE, i] * (1 + forms[style, GROWTH] * life) * lens[FOCAL] * nearness
    vx, vy, vz = pool[3, i], pool[4, i], pool[5, i]
    back, receding = smaller(forms[style, EXPOSURE], pool[AGE, i]) * nearness, _row(lens, 2, vx, vy, vz)
    dx = smaller(larger((x * receding - _row(lens, 0, vx, vy, vz)) * back, -LARGEST), LARGEST)
    dy = smaller(larger((y * receding - _row(lens, 1, vx, vy, vz)) * back, -LARGEST), LARGEST)
    return style, paint_index(style, pool[TINT, i], life), smaller(radius, LARGEST), dx, dy


@formula
def area(radius: Lanes, dx: Lanes, dy: Lanes) -> Lanes:
    """About how many pixels' work a particle is. Those of a streak count double, being drawn one at a time."""
    return (2 * radius + 1) * (2 * radius + 1 + 2 * (np.abs(dx) + np.abs(dy)))


@formula
def luck(pool: Floats2, i: Lanes) -> Lanes:
    """A number in [0, 1) that stays with a particle for life."""
    mixed = pool[TINT, i] * 977.0 + pool[LIFETIME, i] * 613.0
    return mixed - np.floor(mixed)


@formula
def first_image(x: Lanes, low: Lanes, period: float) -> Lanes:
    """The first repeat of a coordinate from `low` on."""
    return x - period * np.floor((x - low) * (1 / period)) if period else x
