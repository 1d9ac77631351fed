"""Vector arithmetic for formulas. A `Vec3` is (x, y, z), each a number or an array of them; in 2D, z is zero."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from game.sim.base import packets
from game.sim.base.kernels import Floats2, Numeric, formula, select
from game.sim.base.units import Point

Vec3: TypeAlias = tuple[Numeric, Numeric, Numeric]


def padded(point: Point) -> Vec3:
    """A point of two or three coordinates as three. In 2D the third is 0."""
    return point[0], point[1], point[2] if len(point) == 3 else 0.0


@formula
def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@formula
def subtract(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@formula
def scale(a: Vec3, factor: Numeric) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@formula
def along(start: Vec3, direction: Vec3, distance: Numeric) -> Vec3:
    """`start + direction × distance`."""
    return add(start, scale(direction, distance))


@formula
def dot(a: Vec3, b: Vec3) -> Numeric:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@formula
def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@formula
def choose(condition: Numeric, a: Vec3, b: Vec3) -> Vec3:
    return select(condition, a[0], b[0]), select(condition, a[1], b[1]), select(condition, a[2], b[2])


@formula
def larger(a: Numeric, b: Numeric) -> Numeric:
    return select(a > b, a, b)


@formula
def smaller(a: Numeric, b: Numeric) -> Numeric:
    return select(a < b, a, b)


@formula
def in_row(table: NDArray[Any], row: int, first: int = 0) -> Vec3:
    """The vector in three neighbouring columns of a table's row, starting at column `first`."""
    return table[row, first], table[row, first + 1], table[row, first + 2]


@formula
def column(axes: Floats2, i: Numeric, flat: bool) -> Vec3:
    """Column `i` of a (3, n) array, or of a (2, n) one if `flat`. Unlike `load`, it stays in float32."""
    return axes[0, i], axes[1, i], np.float32(0) if flat else axes[2, i]


@formula
def load(axes: Floats2, i: int, flat: bool) -> Vec3:
    """For kernels: column `i` of a (3, n) array, or of a (2, n) one if `flat`, in float64."""
    return np.float64(axes[0, i]), np.float64(axes[1, i]), 0.0 if flat else np.float64(axes[2, i])


@formula
def load_packet(axes: Floats2, first: int, lanes: int, left: int, flat: bool) -> Vec3:
    """For kernels: `load` for a packet of columns. There are `left` columns from `first` on."""
    x = np.float64(packets.load_some(axes[0], first, lanes, left))
    y = np.float64(packets.load_some(axes[1], first, lanes, left))
    return x, y, 0.0 if flat else np.float64(packets.load_some(axes[2], first, lanes, left))


@formula
def store(axes: Floats2, i: int, flat: bool, value: Vec3) -> None:
    """For kernels: the reverse of `load`. Adding zero turns -0.0 into 0.0, so both back ends store the same bits."""
    axes[0, i], axes[1, i] = value[0] + 0.0, value[1] + 0.0
    if not flat:
        axes[2, i] = value[2] + 0.0


@formula
def store_packet(axes: Floats2, first: int, left: int, flat: bool, value: Vec3) -> None:
    """For kernels: `store` for a packet of columns."""
    packets.store_some(axes[0], first, np.float32(value[0] + 0.0), left)
    packets.store_some(axes[1], first, np.float32(value[1] + 0.0), left)
    if not flat:
        packets.store_some(axes[2], first, np.float32(value[2] + 0.0), left)


def load_all(axes: NDArray[Any]) -> Vec3:
    """The numpy form of `load`: every column at once."""
    x, y, *z = axes.astype(np.float64)
    return x, y, z[0] if z else np.zeros_like(x)


def store_all(axes: Floats2, value: Vec3, columns: Any = slice(None)) -> None:
    """The numpy form of `store`."""
    for axis, component in zip(axes, value, strict=False):
        axis[columns] = component + 0.0


@formula
def pick(value: Vec3, chosen: Any) -> Vec3:
    """The chosen elements of a vector whose components are arrays or packets."""
    return value[0][chosen], value[1][chosen], value[2][chosen]
