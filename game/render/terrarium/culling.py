"""Finds the planes that are buried behind others, so that the cost of a crowd goes by the area that it covers.

The planes are taken from the nearest to the farthest, and a coarse grid of samples counts the layers of paper so far.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.terrarium.planes import SIMPLE_CORNERS, Poses
from game.render.terrarium.projection import NEAR, Projection
from game.sim.base import kernels
from game.sim.base.kernels import Bytes1, Doubles2, Floats2, formula, kernel
from game.sim.base.units import Indices
from game.sim.base.vec3 import Vec3, add, dot, larger, scale, smaller

SAMPLE_ROWS = 240  # down the view
LAYERS = 2  # one could leave chinks between the samples, through which a plane would show
FEW = 12  # a plane that covers fewer samples may slip between the bare ones, so those nearest its corners count too
SHORT = 5  # samples; a plane no longer than this is buried if its corners are
DEPTH_STEPS = 2**16 - 1  # numpy sorts 16-bit keys in linear time

Sample = tuple[float, float]  # a place on the grid, whose samples are at whole numbers


class Visible(NamedTuple):
    """The rows of the planes that may show. Each list runs from far to near, which gives the smoothest edges."""

    glimpsed: Indices  # seen only through the gaps in a crowd
    clear: Indices


def visible(poses: Poses, projection: Projection) -> Visible:
    depth = np.maximum(projection.depth(poses.position), 0)
    keys = (depth * (DEPTH_STEPS / depth.max(initial=NEAR))).astype(np.uint16)
    order = np.argsort(keys, stable=True).astype(np.int32)
    buried = np.zeros(len(order), np.uint8)
    if kernels.fast():
        width, height = projection.size
        shrink = min(SAMPLE_ROWS / height, 1)
        layers = np.zeros((math.ceil(height * shrink) + 1, math.ceil(width * shrink) + 1), np.uint8)
        matrix = projection.matrix * [[shrink], [shrink], [1]]
        vectors = np.concatenate(poses[:4], dtype=np.float32).T.take(order, axis=0)
        _count_layers(vectors, SIMPLE_CORNERS * poses.length, matrix, layers.ravel(), layers.shape[1], buried)
    return Visible(order.compress((buried > 0) & (buried < LAYERS))[::-1], order.compress(buried == 0)[::-1])


@formula
def _turned(matrix: Doubles2, vectors: Floats2, i: int, column: int) -> Vec3:
    vector = np.float64(vectors[i, column]), np.float64(vectors[i, column + 1]), np.float64(vectors[i, column + 2])
    return (
        dot((matrix[0, 0], matrix[0, 1], matrix[0, 2]), vector),
        dot((matrix[1, 0], matrix[1, 1], matrix[1, 2]), vector),
        dot((matrix[2, 0], matrix[2, 1], matrix[2, 2]), vector),
    )


@formula
def _add_layer(layers: Bytes1, width: int, height: int, a: Sample, b: Sample, c: Sample) -> tuple[int, int]:
    """Count a triangle at the samples inside it, and return how many, and the fewest layers that any of them had."""
    a, b = (a, b) if a[1] < b[1] else (b, a)
    b, c = (b, c) if b[1] < c[1] else (c, b)
    a, b = (a, b) if a[1] < b[1] else (b, a)
    long, upper, lower = (c[0] - a[0]) / (c[1] - a[1]), (b[0] - a[0]) / (b[1] - a[1]), (c[0] - b[0]) / (c[1] - b[1])
    samples, fewest = 0, np.uint8(LAYERS)
    for row in range(_next_sample(a[1], height), _next_sample(c[1], height)):
        one, other = a[0] + long * (row - a[1]), b[0] + (upper if row < b[1] else lower) * (row - b[1])
        first, end = _next_sample(smaller(one, other), width), _next_sample(larger(one, other), width)
        samples += end - first
        for k in range(np.uint64(row * width + first), np.uint64(row * width + end)):
            count = layers[k]
            fewest = np.uint8(min(fewest, count))
            layers[k] = count + (count < LAYERS)
    return samples, int(fewest)


@formula
def _next_sample(place: float, count: int) -> int:
    return int(smaller(larger(place + 1, 0.0), count))


@kernel
def _count_layers(
    vectors: Floats2, corners: Doubles2, matrix: Doubles2, layers: Bytes1, width: int, buried: Bytes1
) -> None:
    """Find the fewest layers in front of any part of each plane. One out of view goes by the view's nearest edge.

    A row of `vectors` is a plane's position and its three axes.
    """
    height, seen = len(layers) // width, np.empty((len(corners), 2))
    for i in range(len(vectors)):
        middle = add(_turned(matrix, vectors, i, 0), (matrix[0, 3], matrix[1, 3], matrix[2, 3]))
        ahead, right, up = (
            _turned(matrix, vectors, i, 3),
            _turned(matrix, vectors, i, 6),
            _turned(matrix, vectors, i, 9),
        )
        at_corners, whole = LAYERS, True
        for k in range(len(corners)):
            offset = add(scale(ahead, corners[k, 0]), add(scale(right, corners[k, 1]), scale(up, corners[k, 2])))
            x, y, depth = add(middle, offset)
            x, y = seen[k, 0], seen[k, 1] = x * (1 / depth), y * (1 / depth)
            whole &= depth > NEAR
            nearest = _next_sample(y - 0.5, height - 1) * width + _next_sample(x - 0.5, width - 1)
            at_corners = min(at_corners, layers[np.uint64(nearest)])
        if not whole:
            continue
        nose, tail, samples, inside = (seen[0, 0], seen[0, 1]), (seen[1, 0], seen[1, 1]), 0, LAYERS
        if at_corners < LAYERS or abs(nose[0] - tail[0]) + abs(nose[1] - tail[1]) > SHORT:
            for k in range(2, len(corners)):
                more, fewest = _add_layer(layers, width, height, nose, tail, (seen[k, 0], seen[k, 1]))
                samples, inside = samples + more, min(inside, fewest)
        buried[i] = min(inside, at_corners) if samples < FEW else inside
