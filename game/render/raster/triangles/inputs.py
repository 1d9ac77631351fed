"""What the rasteriser is given: triangles in world space, the camera's matrix and the haze."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Bytes1, Floats3, Numeric, Pixels2, formula
from game.sim.base.vec3 import Vec3

NEAR = 0.004  # world units; nothing nearer to the eye than this is drawn

# The kinds of triangle. The first two are seen only from the side that their normal, (b − a) × (c − a), points out of.
SKY = 0  # behind everything else and never hazed; it must come first, and is drawn in the order given
SOLID = 1  # part of a closed surface
PAPER = 2  # thin and opaque
TRANSLUCENT = 3  # it tints what is behind it, and hides nothing


class Haze(NamedTuple):
    """Distance fog. Colours begin to fade to `colour` at the depth `start`, and have gone halfway at `start + half`."""

    start: float
    half: float
    colour: int


class Triangles(NamedTuple):
    """A batch of triangles. Each has one colour along its base and another at its tip."""

    corners: Floats3  # (3 axes, 3 corners, n)
    colours: Pixels2  # (2, n) as 0xAARRGGBB: along the base, which is the first two corners, and at the tip
    kinds: Bytes1  # (n,)

    def only(self, chosen: NDArray[np.intp]) -> "Triangles":
        return Triangles(self.corners.take(chosen, axis=2), self.colours.take(chosen, axis=1), self.kinds.take(chosen))


class ProjectionRow(NamedTuple):
    x: float
    y: float
    z: float
    shift: float


class Matrix(NamedTuple):
    """`Projection.matrix` as plain numbers, which stay in a kernel's registers."""

    column: ProjectionRow
    row: ProjectionRow
    depth: ProjectionRow

    @classmethod
    def of(cls, matrix: NDArray[np.float64]) -> "Matrix":
        return cls(*(ProjectionRow(*row) for row in matrix.tolist()))


@formula
def seen_through(matrix: Matrix, point: Vec3) -> Vec3:
    """Project a point to (column × depth, row × depth, depth). numpy's `@` is avoided: it would wake BLAS's threads."""
    return _times(matrix.column, point), _times(matrix.row, point), _times(matrix.depth, point)


@formula
def _times(row: ProjectionRow, point: Vec3) -> Numeric:
    return row.x * point[0] + row.y * point[1] + row.z * point[2] + row.shift
