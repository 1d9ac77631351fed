"""The shadows of the paper planes on the ground."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.raster.level_of_detail import MOST_SHADOWS
from game.render.raster.thinning import first_in_each
from game.render.raster.triangles.inputs import TRANSLUCENT, Triangles
from game.render.terrarium.planes import WING_CORNERS, Poses
from game.render.terrarium.projection import Points3D
from game.render.terrarium.triangles import SUN, packed
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints1, Numeric, formula, kernel
from game.sim.base.space import Space, hills
from game.sim.base.vec3 import Vec3, column, larger, smaller

SHADOW = (8, 18, 44)
WIDEST_SHADOW = 1.7  # in plane lengths
PATCHES = 200  # at most, along each side
SLOPE_SAMPLES = 256  # samples along each side of the table of heights

_LEAN_X, _LEAN_Y = (SUN[:2] / SUN[2]).astype(np.float32)
_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)


class _Ground(NamedTuple):
    """Where shadows fall, in world units."""

    width: np.float32
    breadth: np.float32
    level: np.float32  # its mean height
    fading: np.float32  # the opacity that a shadow loses for each unit that its plane is higher
    margin: np.float32  # shadows fade out over this distance from the glass
    patch: np.float32  # the side of a square in which there may be `MOST_SHADOWS`


def shadows(poses: Poses, space: Space) -> Triangles:
    """The outline of each plane's wings, cast along the sun onto the ground. It is fainter the higher the plane."""
    width, breadth, height = space.size
    patch = max(poses.length, max(space.size) / PATCHES)
    ground = _Ground(*map(np.float32, (width, breadth, space.ground / 2, 0.3 / height, poses.length, patch)))
    rows, crowds = _thinned(poses.position, ground)
    x, y, opacity, patches = _cast(tuple(poses.position.take(rows, axis=1)), ground)
    merged = np.maximum(crowds[patches] / MOST_SHADOWS, 1).astype(np.float32)
    area = np.minimum(merged, WIDEST_SHADOW**2)  # a shadow that stands for several is larger, and then darker
    colour = packed(SHADOW, 1 - (1 - opacity) ** (merged / area))
    length = poses.length * poses.sizes[rows] * np.sqrt(area)
    forward, sideways = (axis[:2].take(rows, axis=1) * length for axis in (poses.ahead, poses.right))
    a, b, c = _slope_under(x, y, space)
    corners = np.empty((3, 3, len(rows)), np.float32)
    ahead, right = np.array(WING_CORNERS, np.float32).T[:2, :, None]  # each is (3 corners, 1)
    for axis, middle in enumerate((x, y)):
        (middle + (forward[axis] * ahead + sideways[axis] * right)).clip(0, space.size[axis], out=corners[axis])
    corners[2] = a + 0.008 * min(space.size) + b * corners[0] + c * corners[1]  # lifted clear of the triangles
    return Triangles(corners, np.array([colour, colour]), np.full(len(rows), TRANSLUCENT, np.uint8))


@formula
def _cast(position: Vec3, ground: _Ground) -> tuple[Numeric, Numeric, Numeric, Numeric]:
    """The x and y of a plane's shadow, its opacity, and the number of its patch."""
    drop = larger(position[2] - ground.level, _ZERO)
    x = position[0] - _LEAN_X * drop
    y = position[1] - _LEAN_Y * drop
    from_glass = smaller(smaller(x, ground.width - x), smaller(y, ground.breadth - y))
    opacity = smaller(larger(from_glass / ground.margin - _HALF, _ZERO), _ONE) * (_HALF - ground.fading * drop)
    return x, y, opacity, np.int32(x / ground.patch) * np.int32(PATCHES) + np.int32(y / ground.patch)


def _thinned(positions: Floats2, ground: _Ground) -> tuple[NDArray[np.intp], NDArray[np.integer]]:
    """The rows of the first few planes whose shadows fall in each patch, and how many fall in each patch in all."""
    if kernels.fast(_thin):
        counts = np.zeros(PATCHES * (PATCHES + 1), np.int32)
        return _thin(positions, ground, MOST_SHADOWS, counts), counts
    _, _, opacity, patches = _cast(tuple(positions), ground)
    rows = np.flatnonzero(opacity > 0)
    return np.sort(rows[first_in_each(patches[rows], MOST_SHADOWS)]), np.bincount(patches[rows])


@kernel
def _thin(positions: Floats2, ground: _Ground, most: int, counts: Ints1) -> NDArray[np.intp]:
    """The fast form of the numpy code in `_thinned`."""
    patches = np.empty(positions.shape[1], np.int32)
    for i in range(len(patches)):
        _, _, opacity, patch = _cast(column(positions, i, False), ground)
        patches[i] = patch if opacity > 0 else -1
    rows = np.empty(len(patches), np.intp)
    kept = 0
    for i, patch in enumerate(patches):
        if 0 <= patch < len(counts):
            rows[kept] = i
            kept += counts[patch] < most
            counts[patch] += 1
    return rows[:kept]


@functools.lru_cache(2)
def _slopes(space: Space) -> NDArray[np.float32]:
    """A table of the ground's slope, which is quicker to look up than to work out.

    Near each sample, height = a + b x + c y. The table has a, b and c, as (3, SLOPE_SAMPLES²).
    """
    u, v = (
        each.ravel() for each in np.meshgrid(*[(np.arange(SLOPE_SAMPLES) + 0.5) / SLOPE_SAMPLES] * 2, indexing="ij")
    )
    height, along_u, along_v = hills(u, v)
    slope = [height - along_u * u - along_v * v, along_u / space.size[0], along_v / space.size[1]]
    return np.array(slope, np.float32) * np.float32(space.ground)


def _slope_under(x: Points3D, y: Points3D, space: Space) -> Points3D:
    cell = (x * (SLOPE_SAMPLES / space.size[0])).astype(np.intp) * SLOPE_SAMPLES + (
        y * (SLOPE_SAMPLES / space.size[1])
    ).astype(np.intp)
    return _slopes(space).take(cell, axis=1, mode="clip")
