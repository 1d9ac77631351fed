"""Triangle setup: works out where each triangle lies on the screen, and its colours.

With `fill`, this is the fast form of `_paint_in_order` in `game.render.terrarium.painter`.

Edge functions are found in 2D homogeneous coordinates (Olano and Greer 1997). There the three half-planes of a triangle
enclose just the part of it that is in front of the eye, so a triangle that passes through the camera needs no clipping.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.level_of_detail import FLAT_COLOUR_DIFFERENCE, FLAT_TRIANGLE_SIZE
from game.render.raster.pixels import mixed
from game.render.raster.triangles.inputs import NEAR, SKY, SOLID, Haze, Matrix, Triangles, seen_through
from game.sim.base import packets
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints2, Numeric, formula, kernel, select
from game.sim.base.packets import LANES, Packet
from game.sim.base.vec3 import Vec3, add, cross, dot, larger, scale, smaller

# The columns of `terms`. Each edge, and the inverse depth, is a × column + b × row + c within the triangle's box.
EDGES, DEPTH_PLANE, FAR_LIMIT, NEAR_LIMIT, TIP, TERMS = 0, 9, 12, 13, 14, LANES
# The columns of `boxes`. The two colours are stored without their opacities, which follow them.
LEFT, RIGHT, TOP, BOTTOM, BASE_COLOUR, TIP_COLOUR, OPACITIES, TRIANGLE_KIND, BOX = range(9)


class TriangleTables(NamedTuple):
    """What `set_up` works out for `fill`, with a row of `terms` and of `boxes` for each triangle."""

    terms: Floats2
    boxes: Ints2
    rows: Ints2  # (2, n): the tops and bottoms again, or zeros for triangles that do not show


@formula
def _seen(corners: Floats3, corner: int, first: int, left: int, matrix: Matrix) -> Vec3:
    """Project one corner of a packet of triangles. There are `left` triangles from `first` on."""
    x = np.float64(packets.load_some(corners[0, corner], first, LANES, left))
    y = np.float64(packets.load_some(corners[1, corner], first, LANES, left))
    z = np.float64(packets.load_some(corners[2, corner], first, LANES, left))
    return seen_through(matrix, (x, y, z))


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
def _store_term(square: Floats1, column: int, term: Packet) -> None:
    """Store one column of `terms` for a packet of triangles. It is a row of `square`, until that is transposed."""
    packets.store(square, column * LANES, np.float32(term))


@formula
def _store_plane(square: Floats1, column: int, plane: Vec3, origin: Vec3) -> None:
    _store_term(square, column, plane[0])
    _store_term(square, column + 1, plane[1])
    _store_term(square, column + 2, dot(plane, origin))


@formula
def _store_edge(square: Floats1, column: int, edge: Vec3, volume: Packet, origin: Vec3) -> Packet:
    """Store an edge function, scaled to give pixels inside the triangle.

    Return the signed length that it was divided by.
    """
    length = np.sqrt(edge[0] * edge[0] + edge[1] * edge[1] + 1e-30) * select(volume < 0, -1.0, 1.0)
    _store_plane(square, column, scale(edge, 1 / length), origin)
    return length


@formula
def _project(a: Vec3, b: Vec3, c: Vec3, kind: Packet, size: Numeric, square: Floats1) -> tuple[Packet, ...]:
    """Store the terms of a packet of triangles, and return their boxes. One that does not show gets no height."""
    first, second, third = cross(b, c), cross(c, a), cross(a, b)
    volume = dot(first, a)
    farthest = larger(a[2], larger(b[2], c[2]))
    nearest = smaller(a[2], smaller(b[2], c[2]))
    (left, right), (top, bottom) = _extent(a, b, c, 0, size[0]), _extent(a, b, c, 1, size[1])
    shows = (select(kind > SOLID, np.abs(volume), volume) > 1e-12) & (farthest > NEAR) & (left < right) & (top < bottom)
    origin = (left + 0.5, top + 0.5, 1.0)
    per_volume = 1 / volume
    _store_edge(square, EDGES, first, volume, origin)
    _store_edge(square, EDGES + 3, second, volume, origin)
    _store_term(square, TIP, 256 * _store_edge(square, EDGES + 6, third, volume, origin) * per_volume)
    _store_plane(square, DEPTH_PLANE, scale(add(first, add(second, third)), per_volume), origin)
    _store_term(square, FAR_LIMIT, 1 / np.float32(farthest))
    _store_term(square, NEAR_LIMIT, 1 / np.float32(larger(nearest, NEAR)))
    return np.int32(left), np.int32(right), np.int32(select(shows, top, 0.0)), np.int32(select(shows, bottom, 0.0))


@formula
def hazed(colour: Numeric, depth: Numeric, clear: Numeric, haze: Haze) -> Numeric:
    """A colour as it looks through the haze at some depth. It is unchanged where `clear` is true."""
    beyond = select(clear, np.float32(0), larger(depth - np.float32(haze.start), np.float32(0)))
    share = np.int32(np.float32(256) * beyond / (beyond + np.float32(haze.half)))
    return mixed(colour, np.uint32(haze.colour), np.uint32(share))


@formula
def _differ(first: Packet, second: Packet, shift: int) -> Packet:
    difference = np.int32(first >> shift & 255) - np.int32(second >> shift & 255)
    return larger(difference, -difference) > FLAT_COLOUR_DIFFERENCE


@formula
def _graded_or_flat(base: Packet, tip: Packet, box: tuple[Packet, ...], is_sky: Packet) -> tuple[Packet, Packet]:
    """The colours at the base and at the tip. Both become their mean if a gradient would not be seen."""
    differ = _differ(base, tip, 0) | _differ(base, tip, 8) | _differ(base, tip, 16)
    graded = differ & (larger(box[RIGHT] - box[LEFT], box[BOTTOM] - box[TOP]) > FLAT_TRIANGLE_SIZE) | is_sky
    mean = mixed(base, tip, np.uint32(96))
    return np.int32(select(graded, base, mean)), np.int32(select(graded, tip, mean))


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
    corners, colours, kinds = triangles
    terms, boxes, rows = tables
    floats = np.zeros(LANES * LANES, np.float32)
    ints = np.zeros(LANES * LANES, np.int32)
    end = len(kinds) * (part + 1) // parts
    for first in range(len(kinds) * part // parts, end, LANES):
        left = end - first
        kind = np.int32(packets.load_some(kinds, first, LANES, left))
        a = _seen(corners, 0, first, left, matrix)
        b = _seen(corners, 1, first, left, matrix)
        c = _seen(corners, 2, first, left, matrix)
        box = _project(a, b, c, kind, (float(width), float(height)), floats)
        base = packets.load_some(colours[0], first, LANES, left)
        tip = packets.load_some(colours[1], first, LANES, left)
        opacities = np.int32(base >> 24 | tip >> 24 << 8)
        base = hazed(base, np.float32((a[2] + b[2]) / 2), kind == SKY, haze)
        tip = hazed(tip, np.float32(c[2]), kind == SKY, haze)
        for column, values in enumerate((*box, *_graded_or_flat(base, tip, box, kind == SKY), opacities, kind)):
            packets.store(ints, column * LANES, values)
        packets.store_some(rows[0], first, box[TOP], left)
        packets.store_some(rows[1], first, box[BOTTOM], left)
        packets.transpose(floats)
        packets.transpose(ints)
        for k in range(min(left, LANES)):
            packets.store(terms[first + k], 0, packets.load(floats, k * LANES, TERMS))
            packets.store(boxes[first + k], 0, packets.load(ints, k * LANES, BOX))
