"""Finds the planes that are buried behind others, so that the cost of a crowd goes by the area that it covers.

The planes are taken from the nearest to the farthest, and a coarse grid of samples counts the layers of paper so far.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.raster.thinning import first_in_each
from game.render.terrarium.planes import SIMPLE_CORNERS, Poses, point_of
from game.render.terrarium.projection import NEAR, Matrix, Projection, seen_through
from game.sim.base import kernels
from game.sim.base.kernels import Bytes1, Floats2, Floats3, Ints1, Numeric, formula, kernel
from game.sim.base.units import Indices
from game.sim.base.vec3 import in_row, larger, smaller

SAMPLE_ROWS = 240  # down the view
LAYERS = 2  # one could leave chinks between the samples, through which a plane would show
FEW = 12  # a plane that covers fewer samples may slip between the bare ones, so those nearest its corners count too
SHORT = 5  # samples; a plane no longer than this is buried if its corners are
TRAIL = np.float32(1.5)  # plane lengths
SQUARES = 32  # to the length of a plane, at the most
DEPTH_STEPS = 2**16 - 1  # numpy sorts 16-bit keys in linear time

CORNERS, BLOCK, _HALF = len(SIMPLE_CORNERS), 512, np.float32(0.5)

Sample = tuple[Numeric, Numeric]  # a place on the grid, whose samples are at whole numbers


class Visible(NamedTuple):
    """The rows of the planes that may show. Each list runs from far to near, which gives the smoothest edges."""

    glimpsed: Indices  # seen only through the gaps in a crowd
    clear: Indices
    trailing: Indices  # those of the clear ones behind which there is more to see than paper


def visible(poses: Poses, projection: Projection) -> Visible:
    depth = np.maximum(projection.depth(poses.position), 0)
    keys = (depth * (DEPTH_STEPS / depth.max(initial=NEAR))).astype(np.uint16)
    order = np.argsort(keys, stable=True).astype(np.int32)
    buried, behind = np.zeros((2, len(order)), np.uint8)
    if kernels.fast():
        width, height = projection.size
        shrink = min(SAMPLE_ROWS / height, 1)
        layers = np.zeros((math.ceil(height * shrink) + 1, math.ceil(width * shrink) + 1), np.uint8)
        matrix = Matrix.of(projection.matrix * [[shrink], [shrink], [1]])
        outlines = np.empty((len(order), CORNERS, 2), np.float32)
        _project_corners(poses, SIMPLE_CORNERS, matrix, outlines)
        _count_layers(outlines, order, layers.ravel(), layers.shape[1], buried)
        _look_behind(outlines, order, layers.ravel(), layers.shape[1], behind)
    else:
        buried[:] = LAYERS
        buried[_foremost(poses.only(order), projection)] = 0
    chosen = (buried > 0) & (buried < LAYERS), buried == 0, (buried == 0) & (behind < LAYERS)
    return Visible(*(order.compress(each)[::-1] for each in chosen))


def _foremost(poses: Poses, projection: Projection) -> NDArray[np.intp]:
    """Without numba: of planes that come nearest first, those with the first corner in any small square of pixels."""
    x, y, depth = projection.project(np.stack([poses.at(tuple(corner)) for corner in SIMPLE_CORNERS], axis=2))
    size = np.ceil(np.log2(np.clip(poses.length * projection.focal / np.maximum(depth, NEAR) / SQUARES, 1, 2**10)))
    across, down = (np.clip(each // 2**size, -(2**13), 2**13).astype(np.int64) for each in (x, y))
    return first_in_each(((size.astype(np.int64) << 32) + (across << 16) + down).ravel(), 1) // CORNERS


@kernel
def _project_corners(poses: Poses, corners: Floats2, matrix: Matrix, outlines: Floats3) -> None:
    """The `Sample` of each corner of each plane, which is NaN if it is not in front of the eye."""
    seen = np.empty((2, BLOCK), np.float32)  # written side by side, so that the arithmetic vectorises
    for start in range(0, len(outlines), BLOCK):
        first, count = np.uint64(start), np.uint64(min(BLOCK, len(outlines) - start))
        for corner in range(len(corners)):
            point = in_row(corners, corner)
            for k in range(count):
                x, y, depth = seen_through(matrix, point_of(poses, first + k, point))
                shrink = np.float32(1) / np.float32(depth if depth > NEAR else np.nan)
                seen[0, k], seen[1, k] = np.float32(x) * shrink, np.float32(y) * shrink
            for k in range(count):
                outlines[first + k, corner, 0], outlines[first + k, corner, 1] = seen[0, k], seen[1, k]


@formula
def _add_layer(layers: Bytes1, width: int, height: int, a: Sample, b: Sample, c: Sample) -> tuple[int, int]:
    """Count a triangle at the samples inside it, and return how many, and the fewest layers that any of them had."""
    a, b = (a, b) if a[1] < b[1] else (b, a)
    b, c = (b, c) if b[1] < c[1] else (c, b)
    a, b = (a, b) if a[1] < b[1] else (b, a)
    long, upper, lower = (c[0] - a[0]) / (c[1] - a[1]), (b[0] - a[0]) / (b[1] - a[1]), (c[0] - b[0]) / (c[1] - b[1])
    samples, fewest = 0, np.uint8(LAYERS)
    for row in range(_next_sample(a[1], height), _next_sample(c[1], height)):
        y = np.float32(row)
        one, other = a[0] + long * (y - a[1]), b[0] + (upper if y < b[1] else lower) * (y - b[1])
        first, end = _next_sample(smaller(one, other), width), _next_sample(larger(one, other), width)
        samples += end - first
        for k in range(np.uint64(row * width + first), np.uint64(row * width + end)):
            count = layers[k]
            fewest = np.uint8(min(fewest, count))
            layers[k] = count + (count < LAYERS)
    return samples, int(fewest)


@formula
def _next_sample(place: Numeric, count: int) -> int:
    return int(smaller(larger(place + np.float32(1), np.float32(0)), np.float32(count)))


@formula
def _layers_near(layers: Bytes1, width: int, height: int, x: Numeric, y: Numeric) -> Numeric:
    return layers[np.uint64(_next_sample(y - _HALF, height - 1) * width + _next_sample(x - _HALF, width - 1))]


@kernel
def _count_layers(outlines: Floats3, order: Ints1, layers: Bytes1, width: int, buried: Bytes1) -> None:
    """Find the fewest layers in front of any part of each plane. One out of view goes by the view's nearest edge."""
    height = len(layers) // width
    for i, row in enumerate(order):
        seen, at_corners, whole = outlines[np.uint32(row)], LAYERS, True
        for k in range(CORNERS):
            x, y = seen[k, 0], seen[k, 1]
            at_corners, whole = min(at_corners, _layers_near(layers, width, height, x, y)), whole & (x == x)
        if not whole:
            continue
        nose, tail, samples, inside = (seen[0, 0], seen[0, 1]), (seen[1, 0], seen[1, 1]), 0, LAYERS
        if at_corners < LAYERS or abs(nose[0] - tail[0]) + abs(nose[1] - tail[1]) > SHORT:
            for k in range(2, CORNERS):
                more, fewest = _add_layer(layers, width, height, nose, tail, (seen[k, 0], seen[k, 1]))
                samples, inside = samples + more, min(inside, fewest)
        buried[i] = min(inside, at_corners) if samples < FEW else inside


@kernel
def _look_behind(outlines: Floats3, order: Ints1, layers: Bytes1, width: int, behind: Bytes1) -> None:
    """Find how much paper there is in the end, nearer or farther, about where each plane's trail fades."""
    height = len(layers) // width
    for i, row in enumerate(order):
        nose, tail = outlines[np.uint32(row), 0], outlines[np.uint32(row), 1]
        x, y = tail[0] + TRAIL * (tail[0] - nose[0]), tail[1] + TRAIL * (tail[1] - nose[1])
        behind[i] = _layers_near(layers, width, height, x, y)
