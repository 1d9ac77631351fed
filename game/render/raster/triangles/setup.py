"""Triangle setup: works out where each triangle lies on the screen, and which bands of rows it crosses.

With `fill`, this is the fast form of `_paint_in_order` in `game.render.terrarium.painter`.

Edge functions are found in 2D homogeneous coordinates (Olano and Greer 1997). There the three half-planes of a triangle
enclose just the part of it that is in front of the eye, so a triangle that passes through the camera needs no clipping.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.level_of_detail import FLAT_COLOUR_DIFFERENCE, FLAT_TRIANGLE_SIZE
from game.render.raster.pixels import mixed
from game.render.raster.triangles.inputs import NEAR, SKY, SOLID, Haze, Matrix, Triangles, seen_through
from game.sim.base.kernels import Floats2, Floats3, Ints1, Ints2, Numeric, formula, kernel, select, share_of
from game.sim.base.vec3 import Vec3, add, cross, dot, larger, scale, smaller

# The columns of `terms`. Each edge, and the inverse depth, is a × column + b × row + c within the triangle's box.
EDGES, DEPTH_PLANE, FAR_LIMIT, NEAR_LIMIT, TIP, TERMS = 0, 9, 12, 13, 14, 16
# The columns of `boxes`. The two colours are stored without their opacities, which follow them.
LEFT, RIGHT, TOP, BOTTOM, BASE_COLOUR, TIP_COLOUR, OPACITIES, TRIANGLE_KIND, BOX = range(9)
# `stages` is a block's scratch table. After the terms it has the box, and the depths at which the colours are hazed.
_BOX, _BASE_DEPTH, _TIP_DEPTH, _STAGES = TERMS, TERMS + 4, TERMS + 5, TERMS + 6

SETUP_BLOCK = 136  # triangles that are taken through each step together, so that the steps vectorise


class TriangleTables(NamedTuple):
    """What `set_up` works out for `fill`, with a row of `terms` and of `boxes` for each triangle."""

    terms: Floats2
    boxes: Ints2
    rows: Ints2  # (2, n): the tops and bottoms again, or zeros for triangles that do not show


class BandLists(NamedTuple):
    """The triangles that cross band k are `members[starts[k]:starts[k + 1]]`."""

    rows: int  # in a band
    starts: Ints1
    members: Ints1


@formula
def _seen(corners: Floats3, corner: int, i: Numeric, matrix: Matrix) -> Vec3:
    return seen_through(matrix, (corners[0, corner, i], corners[1, corner, i], corners[2, corner, i]))


@formula
def _extent(a: Vec3, b: Vec3, c: Vec3, axis: int, limit: float) -> tuple[Numeric, Numeric]:
    """The pixels that a triangle and its fringe may touch along one axis of the screen."""
    before = larger(a[axis], larger(b[axis], c[axis])) < 0
    beyond = (a[axis] > limit * a[2]) & (b[axis] > limit * b[2]) & (c[axis] > limit * c[2])
    in_front = smaller(a[2], smaller(b[2], c[2])) >= NEAR
    p, q, r = a[axis] * (1 / a[2]), b[axis] * (1 / b[2]), c[axis] * (1 / c[2])  # both axes share the divisions
    low = select(in_front, smaller(p, smaller(q, r)) + 0.1, 0.0)
    high = select(in_front, larger(p, larger(q, r)) + 0.9, select(before | beyond, 0.0, limit))
    return np.floor(smaller(larger(low, 0.0), limit)), np.floor(smaller(larger(high, 0.0), limit))


@formula
def _store_plane(stages: Floats2, row: int, k: Numeric, plane: Vec3, origin: Vec3) -> None:
    stages[row, k], stages[row + 1, k], stages[row + 2, k] = plane[0], plane[1], dot(plane, origin)


@formula
def _store_edge(stages: Floats2, row: int, k: Numeric, edge: Vec3, volume: Numeric, origin: Vec3) -> Numeric:
    """Store an edge function, scaled to give pixels inside the triangle.

    Return the signed length that it was divided by.
    """
    length = np.copysign(np.sqrt(edge[0] * edge[0] + edge[1] * edge[1] + 1e-30), volume)
    _store_plane(stages, row, k, scale(edge, 1 / length), origin)
    return length


@formula
def _project(triangles: Triangles, i: Numeric, matrix: Matrix, size: Numeric, stages: Floats2, k: Numeric) -> None:
    """Fill in column `k` of the stages. A triangle that does not show gets a box without height."""
    corners = triangles.corners
    kind = triangles.kinds[i]
    a, b, c = _seen(corners, 0, i, matrix), _seen(corners, 1, i, matrix), _seen(corners, 2, i, matrix)
    first, second, third = cross(b, c), cross(c, a), cross(a, b)
    volume = dot(first, a)
    farthest = larger(a[2], larger(b[2], c[2]))
    nearest = smaller(a[2], smaller(b[2], c[2]))
    (left, right), (top, bottom) = _extent(a, b, c, 0, size[0]), _extent(a, b, c, 1, size[1])
    shows = (select(kind > SOLID, abs(volume), volume) > 1e-12) & (farthest > NEAR) & (left < right) & (top < bottom)
    stages[_BOX + LEFT, k], stages[_BOX + RIGHT, k] = left, right
    stages[_BOX + TOP, k], stages[_BOX + BOTTOM, k] = select(shows, top, 0.0), select(shows, bottom, 0.0)
    origin = (left + 0.5, top + 0.5, 1.0)
    per_volume = 1 / volume
    _store_edge(stages, EDGES, k, first, volume, origin)
    _store_edge(stages, EDGES + 3, k, second, volume, origin)
    stages[TIP, k] = 256 * _store_edge(stages, EDGES + 6, k, third, volume, origin) * per_volume
    _store_plane(stages, DEPTH_PLANE, k, scale(add(first, add(second, third)), per_volume), origin)
    stages[FAR_LIMIT, k], stages[NEAR_LIMIT, k] = 1 / np.float32(farthest), 1 / np.float32(larger(nearest, NEAR))
    stages[_BASE_DEPTH, k], stages[_TIP_DEPTH, k] = (a[2] + b[2]) / 2, c[2]


@formula
def hazed(colour: Numeric, depth: Numeric, clear: Numeric, haze: Haze) -> Numeric:
    """A colour as it looks through the haze at some depth. It is unchanged where `clear` is true."""
    beyond = select(clear, np.float32(0), larger(depth - np.float32(haze.start), np.float32(0)))
    share = np.int32(np.float32(256) * beyond / (beyond + np.float32(haze.half)))
    return mixed(colour, np.uint32(haze.colour), np.uint32(share))


@formula
def _differ(first: Numeric, second: Numeric, shift: int) -> Numeric:
    return abs(np.int32(first >> shift & 255) - np.int32(second >> shift & 255)) > FLAT_COLOUR_DIFFERENCE


@formula
def _colour(triangles: Triangles, i: Numeric, haze: Haze, stages: Floats2, k: Numeric) -> tuple[Numeric, Numeric]:
    """A triangle's hazed colours at its base and at its tip."""
    base = hazed(triangles.colours[0, i], stages[_BASE_DEPTH, k], triangles.kinds[i] == SKY, haze)
    tip = hazed(triangles.colours[1, i], stages[_TIP_DEPTH, k], triangles.kinds[i] == SKY, haze)
    width, height = stages[_BOX + RIGHT, k] - stages[_BOX + LEFT, k], stages[_BOX + BOTTOM, k] - stages[_BOX + TOP, k]
    differ = _differ(base, tip, 0) | _differ(base, tip, 8) | _differ(base, tip, 16)
    graded = differ & (larger(width, height) > np.float32(FLAT_TRIANGLE_SIZE)) | (triangles.kinds[i] == SKY)
    mean = mixed(base, tip, np.uint32(96))
    return select(graded, base, mean), select(graded, tip, mean)


@kernel
def set_up(
    part: int,
    parts: int,
    triangles: Triangles,
    matrix: Matrix,
    width: int,
    height: int,
    haze: Haze,
    tables: TriangleTables,
) -> None:
    """Project one share of the triangles, and fill in their rows of the tables."""
    _, colours, kinds = triangles
    terms, boxes, rows = tables
    stages = np.zeros((_STAGES, SETUP_BLOCK), np.float32)
    tints = np.empty((2, SETUP_BLOCK), np.uint32)
    start_of_part, end_of_part = share_of(len(kinds), part, parts)
    for start in range(start_of_part, end_of_part, np.uint64(SETUP_BLOCK)):
        first = np.uint64(start)
        count = min(np.uint64(SETUP_BLOCK), end_of_part - first)
        for k in range(count):
            _project(triangles, first + k, matrix, (float(width), float(height)), stages, k)
        for k in range(count):
            tints[0, k], tints[1, k] = _colour(triangles, first + k, haze, stages, k)
        for k in range(count):
            i = first + k
            for column in range(TERMS):
                terms[i, column] = stages[column, k]
            for column in range(4):
                boxes[i, column] = np.int32(stages[_BOX + column, k])
            boxes[i, BASE_COLOUR], boxes[i, TIP_COLOUR] = tints[0, k], tints[1, k]
            boxes[i, OPACITIES], boxes[i, TRIANGLE_KIND] = colours[0, i] >> 24 | colours[1, i] >> 24 << 8, kinds[i]
            rows[0, i], rows[1, i] = boxes[i, TOP], boxes[i, BOTTOM]


@kernel
def sort_into_bands(rows: Ints2, band_rows: int, starts: Ints1) -> Ints1:
    """List the triangles that cross each band, in order. `starts` goes in as zeros, and comes out as in `BandLists`."""
    per_row = 1 / band_rows
    for i in range(rows.shape[1]):
        for band in range(*_bands_crossed(rows[0, i], rows[1, i], per_row)):
            starts[band + np.uint64(1)] += 1
    for after in range(1, len(starts)):
        starts[after] += starts[after - 1]
    members = np.empty(starts[-1], np.int32)
    free = starts.copy()
    for i in range(rows.shape[1]):
        for band in range(*_bands_crossed(rows[0, i], rows[1, i], per_row)):
            members[np.uint64(free[band])] = i
            free[band] += 1
    return members


@formula
def _bands_crossed(top: int, bottom: int, per_row: float) -> tuple[Numeric, Numeric]:
    return np.uint64(int((top + 0.5) * per_row)), np.uint64(int((bottom - 0.5) * per_row + 1))
