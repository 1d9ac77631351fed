"""Arithmetic on one vector per row, in any number of dimensions, with the same bits on every processor."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats1, Floats2, Ints1, ReadOnlyFloats2, kernel, select
from game.sim.base.packets import LANES
from game.sim.base.units import Indices, Scalars, Vectors

TINY = 1e-15  # a length that counts as zero; its square is still large enough for a normal float32


def as_vectors(rows: ArrayLike) -> Vectors:
    return np.asfortranarray(rows, np.float32)


def zeros(count: int, dimensions: int) -> Vectors:
    return np.zeros((count, dimensions), np.float32, order="F")


def dot(first: Vectors, second: Vectors) -> Scalars:
    """The dot product of each pair of rows. `sum` and `einsum` may add in any order, which would change the bits."""
    products = (first * second).T
    total: Scalars = products[0] + products[1]
    return total + products[2] if len(products) == 3 else total


def length(vectors: Vectors) -> Scalars:
    """The length of each vector."""
    return np.sqrt(dot(vectors, vectors))


def _over_length(vectors: Vectors, least: float) -> Vectors:
    """Each vector divided by its length, or by `least` if that is more."""
    if kernels.fast(_divide_each) and vectors.dtype == np.float32 and vectors.shape[1:] in ((2,), (3,)):
        shortened = np.empty(vectors.shape, np.float32, order="F")
        _divide_each(np.ascontiguousarray(vectors.T), np.float32(least), shortened.T)
        return shortened
    return cast(Vectors, vectors / np.maximum(length(vectors), least)[:, None])


@kernel
def _divide_each(axes: ReadOnlyFloats2, least: np.float32, shortened: Floats2) -> None:
    for i in range(axes.shape[1]):
        x, y, z = axes[0, i], axes[1, i], axes[2, i] if len(axes) == 3 else np.float32(0)
        size = np.sqrt(x * x + y * y + z * z)
        divisor = least if size < least else size
        shortened[0, i], shortened[1, i] = x / divisor, y / divisor
        if len(axes) == 3:
            shortened[2, i] = z / divisor


def unit(vectors: Vectors) -> Vectors:
    """Each vector scaled to length 1. A zero vector stays zero."""
    return _over_length(vectors, TINY)


def limited(vectors: Vectors) -> Vectors:
    """Each vector shortened to length 1 if it is longer."""
    return _over_length(vectors, 1)


def add_scaled(total: Vectors, vectors: Vectors, factors: Scalars) -> None:
    """`total += vectors × factors`. There is a factor for each vector, or a single factor for all."""
    if kernels.fast(_add_each) and vectors.shape == total.shape and vectors.dtype == factors.dtype == np.float32:
        _add_each(total.T, np.ascontiguousarray(vectors.T), factors)
    else:
        total += vectors * factors[:, None]


@kernel
def _add_each(total: Floats2, axes: ReadOnlyFloats2, factors: Floats1) -> None:
    for axis in range(len(total)):
        for i in range(total.shape[1]):
            total[axis, i] += axes[axis, i] * (factors[i] if len(factors) > 1 else factors[0])


def look_up(table: Scalars, indices: Indices) -> Scalars:
    """`table[indices]`, but faster: numpy is slow at this when the indices have 32 bits."""
    if not kernels.fast(_look_up_each):
        return table.take(indices, mode="clip")
    values = np.empty(len(indices), np.float32)
    _look_up_each(table, indices, values)
    return values


@kernel
def _look_up_each(table: Floats1, indices: Ints1, values: Floats1) -> None:
    for first in range(0, len(indices), LANES):
        left = len(indices) - first
        chosen = np.uint32(packets.load_some(indices, first, LANES, left))
        found = packets.gather(table, select(chosen < len(table), chosen, len(table) - 1))
        packets.store_some(values, first, found, left)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.setflags(write=False)
    return view
