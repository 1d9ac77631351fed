"""Draws triangles with numba: anti-aliased, hazed and tested against a depth buffer.

Edges are found in homogeneous coordinates, where the three half-planes of a triangle enclose just the part of it that
is in front of the eye. So a triangle that passes through the camera needs no clipping.
"""

from typing import NamedTuple

import numpy as np

from game.render.pixels import mixed, tinted
from game.render.terrarium.projection import NEAR
from game.render.terrarium.triangles import PAPER, SKY, SOLID, Haze, Triangles
from game.sim.base.kernels import Doubles2, Floats1, Floats2, Floats3, Ints2, Lanes, Pixels1, formula, kernel, share_of
from game.sim.base.vec3 import Vec3, add, cross, dot, larger, scale, smaller

# The columns of `terms`. Each edge, and the inverse depth, is a × column + b × row + c within the triangle's box.
EDGES, INVERSE_DEPTH, FARTHEST, NEAREST, TIP, TERMS = 0, 9, 12, 13, 14, 16
# The columns of `boxes`. The two colours are stored without their opacities, which follow them.
LEFT, RIGHT, TOP, BOTTOM, BASE_COLOUR, TIP_COLOUR, OPACITIES, KIND, BOX = range(9)

TOLERANCE = np.float32(1.0006)  # surfaces this close in depth count as level, and the later one shows
STRIDE = 8  # spans are padded to a multiple of this, so that whole vectors cover them
SMALL = 24  # pixels; a triangle no wider or taller than this shows no gradient, so it gets its mean colour
_ZERO, _ONE, _FULL = np.float32(0), np.float32(1), np.float32(256)


class Tables(NamedTuple):
    """What `set_up` works out for `fill`, with a row of `terms` and of `boxes` for each triangle."""

    terms: Floats2
    boxes: Ints2
    rows: Ints2  # (2, n): the tops and bottoms again, or zeros for those that do not show


class Buffers(NamedTuple):
    """The colours and the inverse depths, both flat, with the length of a row of each."""

    pixels: Pixels1
    pitch: int
    depths: Floats1
    width: int


@formula
def _seen(corners: Floats3, corner: int, i: int, matrix: Doubles2) -> Vec3:
    point = np.float64(corners[0, corner, i]), np.float64(corners[1, corner, i]), np.float64(corners[2, corner, i])
    return (
        dot((matrix[0, 0], matrix[0, 1], matrix[0, 2]), point) + matrix[0, 3],
        dot((matrix[1, 0], matrix[1, 1], matrix[1, 2]), point) + matrix[1, 3],
        dot((matrix[2, 0], matrix[2, 1], matrix[2, 2]), point) + matrix[2, 3],
    )


@formula
def _extent(a: Vec3, b: Vec3, c: Vec3, axis: int, limit: int) -> tuple[int, int]:
    """The pixels that a triangle and its fringe may touch along one axis of the screen."""
    if smaller(a[2], smaller(b[2], c[2])) < NEAR:
        before = larger(a[axis], larger(b[axis], c[axis])) < 0
        beyond = (a[axis] > limit * a[2]) & (b[axis] > limit * b[2]) & (c[axis] > limit * c[2])
        return 0, 0 if before | beyond else limit
    p, q, r = a[axis] * (1 / a[2]), b[axis] * (1 / b[2]), c[axis] * (1 / c[2])  # both axes share the divisions
    low, high = smaller(p, smaller(q, r)), larger(p, larger(q, r))
    return int(smaller(larger(low + 0.1, 0.0), limit)), int(smaller(larger(high + 0.9, 0.0), limit))


@formula
def _store_plane(terms: Floats2, i: int, column: int, plane: Vec3, left: int, top: int) -> None:
    terms[i, column], terms[i, column + 1] = plane[0], plane[1]
    terms[i, column + 2] = dot(plane, (left + 0.5, top + 0.5, 1.0))


@formula
def _hazed(colour: np.uint32, depth: float, start: float, haze: Haze) -> Lanes:
    beyond = larger(depth - start, 0.0)
    return mixed(colour, np.uint32(haze.colour), np.uint32(256 * beyond / (beyond + haze.half)))


@kernel
def set_up(
    part: int, parts: int, triangles: Triangles, matrix: Doubles2, width: int, height: int, haze: Haze, tables: Tables
) -> None:
    """Project one share of the triangles, and fill in their rows of the tables."""
    (corners, colours, kinds), (terms, boxes, rows) = triangles, tables
    start_of_part, end_of_part = share_of(len(kinds), part, parts)
    for i in range(start_of_part, end_of_part):
        a, b, c = _seen(corners, 0, i, matrix), _seen(corners, 1, i, matrix), _seen(corners, 2, i, matrix)
        first, second, third = cross(b, c), cross(c, a), cross(a, b)
        volume, farthest = dot(first, a), larger(a[2], larger(b[2], c[2]))
        rows[0, i] = rows[1, i] = 0
        if not ((abs(volume) if kinds[i] > SOLID else volume) > 1e-12 and farthest > NEAR):
            continue
        (left, right), (top, bottom) = _extent(a, b, c, 0, width), _extent(a, b, c, 1, height)
        if left >= right:
            continue
        inward = 1.0
        for k, edge in enumerate((first, second, third)):
            inward = (1.0 if volume > 0 else -1.0) / np.sqrt(edge[0] * edge[0] + edge[1] * edge[1] + 1e-30)
            _store_plane(terms, i, EDGES + 3 * k, scale(edge, inward), left, top)
        _store_plane(terms, i, INVERSE_DEPTH, scale(add(first, add(second, third)), 1 / volume), left, top)
        terms[i, FARTHEST], terms[i, NEAREST] = 1 / farthest, 1 / larger(smaller(a[2], smaller(b[2], c[2])), NEAR)
        terms[i, TIP] = 256 / (inward * volume)
        start = np.inf if kinds[i] == SKY else haze.start
        if larger(right - left, bottom - top) <= SMALL:
            mean, depth = mixed(colours[0, i], colours[1, i], np.uint32(96)), (a[2] + b[2] + c[2]) * (1 / 3)
            boxes[i, BASE_COLOUR] = boxes[i, TIP_COLOUR] = _hazed(mean, depth, start, haze)
        else:
            boxes[i, BASE_COLOUR] = _hazed(colours[0, i], (a[2] + b[2]) / 2, start, haze)
            boxes[i, TIP_COLOUR] = _hazed(colours[1, i], c[2], start, haze)
        boxes[i, OPACITIES], boxes[i, KIND] = colours[0, i] >> 24 | colours[1, i] >> 24 << 8, kinds[i]
        boxes[i, LEFT], boxes[i, RIGHT], boxes[i, TOP], boxes[i, BOTTOM] = left, right, top, bottom
        rows[0, i], rows[1, i] = top, bottom


@formula
def _narrowed(low: Lanes, high: Lanes, slope: Lanes, level: Lanes) -> tuple[Lanes, Lanes]:
    """The part of a span where `slope` × column + `level` is positive. A level edge leaves it as it is."""
    crossing = -level / slope
    return larger(low, crossing if slope > 0 else low), smaller(high, crossing if slope < 0 else high)


@formula
def _fill_triangle(tables: Tables, i: int, rows: tuple[int, int], plain: bool, buffers: Buffers) -> None:
    """Draw some rows of one triangle. The innermost loop has no branches, so that it becomes vector code.

    `plain` is a constant that spares a triangle of one colour the gradient, and the division for its perspective.
    """
    (terms, boxes, _), (pixels, pitch, depths, width) = tables, buffers
    left, across, top, kind = boxes[i, LEFT], boxes[i, RIGHT] - boxes[i, LEFT], boxes[i, TOP], boxes[i, KIND]
    base, tip = np.uint32(boxes[i, BASE_COLOUR]), np.uint32(boxes[i, TIP_COLOUR])
    opacity = np.float32(boxes[i, OPACITIES] & 255) * np.float32(256.5 / 255)
    opacity_rise = (np.float32(boxes[i, OPACITIES] >> 8) * np.float32(256.5 / 255) - opacity) / _FULL
    # How far outside its edges a triangle fades out, in pixels. A whole one seals the seams of a surface.
    fringe = np.float32(0.5 if boxes[i, OPACITIES] != 0xFFFF else 0.62 if kind == PAPER else 1.0)
    hides_from = np.float32(0.0 if (kind == SOLID) | (kind == PAPER) else np.inf)
    a0, a1, a2, depth_slope = terms[i, EDGES], terms[i, EDGES + 3], terms[i, EDGES + 6], terms[i, INVERSE_DEPTH]
    farthest, nearest, to_tip = terms[i, FARTHEST], terms[i, NEAREST], terms[i, TIP]
    to_tip = to_tip * np.float32(2) / (nearest + farthest) if plain else to_tip
    for row in range(max(top, rows[0]), min(boxes[i, BOTTOM], rows[1])):
        y = np.float32(row - top)
        c0 = terms[i, EDGES + 1] * y + terms[i, EDGES + 2]
        c1 = terms[i, EDGES + 4] * y + terms[i, EDGES + 5]
        c2 = terms[i, EDGES + 7] * y + terms[i, EDGES + 8]
        level = terms[i, INVERSE_DEPTH + 1] * y + terms[i, INVERSE_DEPTH + 2]
        low, high = _ZERO, np.float32(across - 1)
        if across > 2 * STRIDE:
            low, high = _narrowed(low, high, a0, c0 + fringe)
            low, high = _narrowed(low, high, a1, c1 + fringe)
            low, high = _narrowed(low, high, a2, c2 + fringe)
            if not low <= high:
                continue
        first = int(low)
        count = min((int(high) - first + STRIDE) & -STRIDE, width - left - first)
        pixel, cell = np.uint64(row * pitch + left + first), np.uint64(row * width + left + first)
        for k in range(np.uint64(count)):
            x = np.float32(np.int32(np.int32(k) + np.int32(first)))
            from_base, behind = a2 * x + c2, depths[cell + k]
            inside = smaller(smaller(a0 * x + c0, a1 * x + c1), from_base) if x <= high else -_ONE
            inverse_depth = smaller(larger(depth_slope * x + level, farthest), nearest)
            cover = smaller(larger(inside + fringe, _ZERO), _ONE) if inverse_depth * TOLERANCE >= behind else _ZERO
            share = smaller(larger(from_base * to_tip if plain else from_base * to_tip / inverse_depth, _ZERO), _FULL)
            colour = base if plain else mixed(base, tip, np.uint32(np.int32(share)))
            pixels[pixel + k] = tinted(pixels[pixel + k], colour, np.int32(cover * (opacity + opacity_rise * share)))
            depths[cell + k] = larger(behind, inverse_depth if inside >= hides_from else _ZERO)


@kernel
def fill(part: int, parts: int, tables: Tables, backdrop: Pixels1, buffers: Buffers) -> None:
    """Clear one band of the picture to the `backdrop` colour of each row, and draw every triangle that crosses it."""
    (terms, boxes, rows), (pixels, pitch, depths, width) = tables, buffers
    top, bottom = len(backdrop) * part // parts, len(backdrop) * (part + 1) // parts
    for row in range(top, bottom):
        colour, pixel, cell = backdrop[row], np.uint64(row * pitch), np.uint64(row * width)
        for k in range(np.uint64(width)):
            pixels[pixel + k], depths[cell + k] = colour, _ZERO
    crossing, count = np.empty(len(boxes), np.uint32), 0
    for i in range(len(boxes)):
        crossing[np.uint64(count)] = i
        count += (rows[0, i] < bottom) & (rows[1, i] > top)
    for i in crossing[:count]:
        if boxes[i, BASE_COLOUR] == boxes[i, TIP_COLOUR] and terms[i, NEAREST] < 2 * terms[i, FARTHEST]:
            _fill_triangle(tables, i, (top, bottom), True, buffers)
        else:
            _fill_triangle(tables, i, (top, bottom), False, buffers)
