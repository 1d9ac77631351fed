"""Occlusion culling: leaves out planes that are hidden behind others, so a crowd costs only the area that it covers.

The planes are taken from the nearest to the farthest. A coarse grid of samples counts how many planes overlap each
place so far, and a plane is buried if all its samples are already full. These kernels draw nothing. Without numba,
`_foremost` makes a rougher choice.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.raster.thinning import first_in_each
from game.render.raster.triangles.inputs import NEAR, Matrix, seen_through
from game.render.terrarium.planes import SIMPLE_CORNERS, Poses, point_of
from game.render.terrarium.projection import Projection
from game.sim.base import kernels, packets
from game.sim.base.kernels import Bytes1, Floats2, Floats3, Ints1, Numeric, formula, kernel, select
from game.sim.base.packets import LANES, Packet, multiply_add
from game.sim.base.units import Indices
from game.sim.base.vec3 import in_row, larger, smaller

SAMPLE_ROWS = 240  # down the view
FULL_OVERLAP = 2  # planes that hide a place; just one could leave gaps between the samples
FEW_SAMPLES = 12  # a plane over fewer samples could miss a gap, so the samples near its corners count too
SHORT_PLANE = 5  # samples; a plane no longer than this is buried if its corners are
TRAIL_REACH = np.float32(1.5)  # plane lengths
SQUARES = 32  # of `_foremost`, at most, in the length of a plane
DEPTH_KEYS = 2**16 - 1  # numpy sorts 16-bit keys in linear time

CORNERS = len(SIMPLE_CORNERS)
CORNER_BLOCK = 512
FETCH_AHEAD = 8  # planes
_HALF, _ONE = np.float32(0.5), np.float32(1)

GridPoint = tuple[Numeric, Numeric]  # a place on the grid, whose samples are at whole numbers


class Visible(NamedTuple):
    """The rows of the planes that may show. Each list runs from far to near, which gives the smoothest edges."""

    glimpsed: Indices  # seen only through the gaps in a crowd
    clear: Indices  # with some part that no other plane covers
    trailing: Indices  # the clear planes whose trails would not be lost among other planes


def visible(poses: Poses, projection: Projection) -> Visible:
    """Sort the planes by depth, and leave out those that are buried."""
    depth = np.maximum(projection.depth(poses.position), 0)
    keys = (depth * (DEPTH_KEYS / depth.max(initial=NEAR))).astype(np.uint16)
    order = np.argsort(keys, stable=True).astype(np.int32)
    buried, behind = np.zeros((2, len(order)), np.uint8)
    if kernels.fast_in(__name__):
        width, height = projection.size
        shrink = min(SAMPLE_ROWS / height, 1)
        overlaps = np.zeros((math.ceil(height * shrink) + 1, math.ceil(width * shrink) + 1), np.uint8)
        matrix = Matrix.of(projection.matrix * [[shrink], [shrink], [1]])
        outlines = np.empty((len(order), CORNERS, 2), np.float32)
        _project_corners(poses, SIMPLE_CORNERS, matrix, outlines)
        _count_overlaps(outlines, order, overlaps.ravel(), overlaps.shape[1], buried)
        _look_behind(outlines, order, overlaps.ravel(), overlaps.shape[1], behind)
    else:
        buried[:] = FULL_OVERLAP
        buried[_foremost(poses.only(order), projection)] = 0
    chosen = (buried > 0) & (buried < FULL_OVERLAP), buried == 0, (buried == 0) & (behind < FULL_OVERLAP)
    return Visible(*(order.compress(each)[::-1] for each in chosen))


def _foremost(poses: Poses, projection: Projection) -> NDArray[np.intp]:
    """Cull without numba.

    Given planes from near to far, keep those with the nearest corner in some small square of pixels.
    """
    x, y, depth = projection.project(np.stack([poses.at(tuple(corner)) for corner in SIMPLE_CORNERS], axis=2))
    lengths = poses.length * poses.sizes[:, None].astype(float)
    size = np.ceil(np.log2(np.clip(lengths * projection.focal / np.maximum(depth, NEAR) / SQUARES, 1, 2**10)))
    across, down = (np.clip(each // 2**size, -(2**13), 2**13).astype(np.int64) for each in (x, y))
    return first_in_each(((size.astype(np.int64) << 32) + (across << 16) + down).ravel(), 1) // CORNERS


@kernel
def _project_corners(poses: Poses, corners: Floats2, matrix: Matrix, outlines: Floats3) -> None:
    """The `GridPoint` of each corner of each plane, which is NaN if it is not in front of the eye."""
    seen = np.empty((2, CORNER_BLOCK), np.float32)  # written side by side, so that the arithmetic vectorises
    for start in range(0, len(outlines), CORNER_BLOCK):
        first = np.uint64(start)
        count = np.uint64(min(CORNER_BLOCK, len(outlines) - start))
        for corner in range(len(corners)):
            point = in_row(corners, corner)
            for k in range(count):
                x, y, depth = seen_through(matrix, point_of(poses, first + k, point))
                shrink = np.float32(1) / np.float32(depth if depth > NEAR else np.nan)
                seen[0, k], seen[1, k] = np.float32(x) * shrink, np.float32(y) * shrink
            for k in range(count):
                outlines[first + k, corner, 0], outlines[first + k, corner, 1] = seen[0, k], seen[1, k]


@formula
def _is_inside(x: Packet, y: Numeric, tail: GridPoint, tip: GridPoint) -> Packet:
    """Which samples of a row lie in the triangle of a nose, its tail and a tip. All are measured from the nose."""
    area = tail[0] * tip[1] - tail[1] * tip[0]
    sign = select(area < 0, -_ONE, _ONE)
    # A sample is a blend of the three corners. These are the shares of the tail and of the tip, times the area.
    of_tail = multiply_add(x, tip[1] * sign, -y * tip[0] * sign)
    of_tip = multiply_add(x, -tail[1] * sign, y * tail[0] * sign)
    return (smaller(of_tail, of_tip) >= 0) & (of_tail + of_tip < area * sign)


@formula
def _add_plane(overlaps: Bytes1, width: int, height: int, seen: Floats2) -> tuple[int, int]:
    """Count each of a plane's three triangles at each sample inside it.

    Return how many samples that is, and the fewest overlaps that any had.
    """
    left, top = right, bottom = nose = seen[0, 0], seen[0, 1]
    for k in range(1, CORNERS):
        left, right = smaller(left, seen[k, 0]), larger(right, seen[k, 0])
        top, bottom = smaller(top, seen[k, 1]), larger(bottom, seen[k, 1])
    tail = seen[1, 0] - nose[0], seen[1, 1] - nose[1]
    samples = packets.lane_numbers(LANES) * 0
    fewest = samples + FULL_OVERLAP
    for column in range(_next_sample(left, width), _next_sample(right, width), LANES):
        columns = packets.lane_numbers(LANES) + column
        x = np.float32(columns) - nose[0]
        for row in range(_next_sample(top, height), _next_sample(bottom, height)):
            added = samples * 0
            for k in range(2, CORNERS):
                tip = seen[k, 0] - nose[0], seen[k, 1] - nose[1]
                added += np.int32(_is_inside(x, np.float32(row) - nose[1], tail, tip) & (columns < width))
            counts = np.int32(packets.load_some(overlaps, row * width + column, LANES, width - column))
            after = np.uint8(smaller(counts + added, FULL_OVERLAP))
            packets.store_some(overlaps, row * width + column, after, width - column)
            samples += added
            fewest = select(added > 0, smaller(fewest, counts), fewest)
    return packets.total(samples), packets.least(fewest)


@formula
def _next_sample(place: Numeric, count: int) -> int:
    return int(smaller(larger(place + np.float32(1), np.float32(0)), np.float32(count)))


@formula
def _overlaps_near(overlaps: Bytes1, width: int, height: int, x: Numeric, y: Numeric) -> Numeric:
    return overlaps[np.uint64(_next_sample(y - _HALF, height - 1) * width + _next_sample(x - _HALF, width - 1))]


@kernel
def _count_overlaps(outlines: Floats3, order: Ints1, overlaps: Bytes1, width: int, buried: Bytes1) -> None:
    """Set `buried` to the fewest planes in front of any part of each plane. Out of view, the nearest edge is used."""
    height = len(overlaps) // width
    for i, row in enumerate(order):
        packets.prefetch(outlines[np.uint32(order[min(i + FETCH_AHEAD, len(order) - 1)]), CORNERS // 2], 0)
        seen = outlines[np.uint32(row)]
        at_corners = FULL_OVERLAP
        whole = True
        for k in range(CORNERS):
            x, y = seen[k, 0], seen[k, 1]
            at_corners = min(at_corners, _overlaps_near(overlaps, width, height, x, y))
            whole = whole & (x == x)
        if not whole:
            continue
        nose = (seen[0, 0], seen[0, 1])
        tail = (seen[1, 0], seen[1, 1])
        samples = 0
        inside = FULL_OVERLAP
        if at_corners < FULL_OVERLAP or abs(nose[0] - tail[0]) + abs(nose[1] - tail[1]) > SHORT_PLANE:
            samples, inside = _add_plane(overlaps, width, height, seen)
        buried[i] = min(inside, at_corners) if samples < FEW_SAMPLES else inside


@kernel
def _look_behind(outlines: Floats3, order: Ints1, overlaps: Bytes1, width: int, behind: Bytes1) -> None:
    """Set `behind` to the number of planes, nearer or farther, that cover the place where each plane's trail fades."""
    height = len(overlaps) // width
    for i, row in enumerate(order):
        nose, tail = outlines[np.uint32(row), 0], outlines[np.uint32(row), 1]
        x, y = tail[0] + TRAIL_REACH * (tail[0] - nose[0]), tail[1] + TRAIL_REACH * (tail[1] - nose[1])
        behind[i] = _overlaps_near(overlaps, width, height, x, y)
