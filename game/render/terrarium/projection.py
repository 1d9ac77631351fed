"""Perspective: from the world to the pixels of one frame, and back along a ray."""

import functools
import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.raster.triangles.inputs import NEAR, Matrix, seen_through

Points3D: TypeAlias = NDArray[np.floating[Any]]  # (3, ...): x, y and z come first, so that numpy runs along the rest


@dataclass(frozen=True)
class Projection:
    """A perspective camera. Seen from above, x runs right and y runs down, as in 2D, so a rising yaw turns right."""

    eye: tuple[float, float, float]
    yaw: float  # the heading that it looks along, in radians
    pitch: float  # how far it looks down
    focal: float  # pixels for each unit of width at a depth of one
    size: tuple[int, int]

    @functools.cached_property
    def axes(self) -> NDArray[np.float64]:
        """(3, 3): the unit vectors to the right, down the screen and ahead."""
        return axes_of(self.yaw, self.pitch)

    @functools.cached_property
    def matrix(self) -> NDArray[np.float64]:
        """(3, 4): takes (x, y, z, 1) to (column × depth, row × depth, depth)."""
        turn = np.array([[self.focal, 0, self.size[0] / 2], [0, self.focal, self.size[1] / 2], [0, 0, 1]]) @ self.axes
        return np.column_stack([turn, -turn @ self.eye])

    def homogeneous(self, points: Points3D) -> Points3D:
        """`matrix` applied to any number of points."""
        return np.array(seen_through(Matrix.of(self.matrix), tuple(points)))

    def depth(self, points: Points3D) -> Points3D:
        a, b, c, d = self.matrix[2].tolist()
        depth: Points3D = a * points[0] + b * points[1] + c * points[2] + d
        return depth

    def project(self, points: ArrayLike) -> Points3D:
        """The column, row and depth of (3, ...) points. Only a depth above `NEAR` has a true column and row."""
        seen = self.homogeneous(np.asarray(points))
        seen[:2] /= np.maximum(seen[2], NEAR)
        return seen

    def ray(self, pixel: tuple[float, float]) -> NDArray[np.float64]:
        """The unit direction from the eye through a pixel."""
        way: NDArray[np.float64] = (pixel[0] - self.size[0] / 2, pixel[1] - self.size[1] / 2, self.focal) @ self.axes
        return way / math.hypot(*way)


def axes_of(yaw: float, pitch: float) -> NDArray[np.float64]:
    x = math.cos(yaw)
    y = math.sin(yaw)
    level = math.cos(pitch)
    dip = math.sin(pitch)
    return np.array([[-y, x, 0], [-x * dip, -y * dip, -level], [x * level, y * level, -dip]])
