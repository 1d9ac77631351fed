"""Arithmetic on one vector per row, in any number of dimensions, with the same bits on every processor."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats2, kernel
from game.sim.base.units import Scalars, Vectors

TINY = 1e-15  # a length that counts as none; its square is still an ordinary float32


def as_vectors(rows: ArrayLike) -> Vectors:
    return np.asfortranarray(rows, np.float32)


def zeros(count: int, dimensions: int) -> Vectors:
    return np.zeros((count, dimensions), np.float32, order="F")


def dot(first: Vectors, second: Vectors) -> Scalars:
    """Row by row. Written out, because `sum` and `einsum` are free to add in any order."""
    products = (first * second).T
    total: Scalars = products[0] + products[1]
    return total + products[2] if len(products) == 3 else total


def length(vectors: Vectors) -> Scalars:
    """The length of each vector."""
    return np.sqrt(dot(vectors, vectors))


def _over_length(vectors: Vectors, least: float) -> Vectors:
    """Each vector divided by its length, or by `least` if that is more."""
    if kernels.fast() and vectors.dtype == np.float32 and vectors.shape[1:] in ((2,), (3,)):
        shortened = np.array(vectors, order="F")
        _divide_each(shortened.T, np.float32(least))
        return shortened
    return cast(Vectors, vectors / np.maximum(length(vectors), least)[:, None])


@kernel
def _divide_each(axes: Floats2, least: np.float32) -> None:
    for i in range(axes.shape[1]):
        x, y, z = axes[0, i], axes[1, i], axes[2, i] if len(axes) == 3 else np.float32(0)
        size = np.sqrt(x * x + y * y + z * z)
        divisor = least if size < least else size
        axes[0, i], axes[1, i] = x / divisor, y / divisor
        if len(axes) == 3:
            axes[2, i] = z / divisor


def unit(vectors: Vectors) -> Vectors:
    """Each vector scaled to length 1. A zero vector stays zero."""
    return _over_length(vectors, TINY)


def limited(vectors: Vectors) -> Vectors:
    """Each vector shortened to length 1 if it is longer."""
    return _over_length(vectors, 1)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
