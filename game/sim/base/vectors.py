"""Arithmetic on one vector per row, in any number of dimensions, with the same bits on every processor."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
    return cast(Vectors, vectors / np.maximum(length(vectors), least)[:, None])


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
