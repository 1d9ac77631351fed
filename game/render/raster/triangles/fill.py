"""Fills triangles, anti-aliased and tested against a depth buffer (a z-buffer).

With `setup`, this is the fast form of `_paint_in_order` in `game.render.terrarium.painter`.

A pixel is inside a triangle where all three edge functions are positive (Pineda 1988). The picture is drawn in bands,
which the threads share. Along a row, a packet of pixels is worked out at once (see `game/sim/base/packets.py`).
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import OPAQUE, mixed
from game.render.raster.tiles import clamped
from game.render.raster.triangles.inputs import PAPER, SOLID, TRANSLUCENT
from game.render.raster.triangles.setup import (
    BASE_COLOUR,
    BOTTOM,
    DEPTH_PLANE,
    EDGES,
    FAR_LIMIT,
    LEFT,
    NEAR_LIMIT,
    OPACITIES,
    RIGHT,
    TIP,
    TIP_COLOUR,
    TOP,
    TRIANGLE_KIND,
    TriangleTables,
)
from game.sim.base import packets
from game.sim.base.kernels import Floats1, Ints1, Numeric, Pixels1, anywhere, formula, kernel, select
from game.sim.base.packets import LANES, Packet, multiply_add
from game.sim.base.vec3 import larger, smaller

DEPTH_TOLERANCE = np.float32(1.0006)  # surfaces this close in depth count as level, and the later one shows
LONG_SPAN = 48  # pixels; in a longer span it pays to look for the middle that is wholly covered
BAND_CELLS = 100_000  # a band with this many colours and depths stays in the processor's cache
UNIFORM, FADING, GRADIENT = range(3)  # what varies across a triangle: nothing, its opacity, or its colour too
FETCH_AHEAD = 6  # triangles
_ZERO, _ONE, _FULL = np.float32(0), np.float32(1), np.float32(256)


class Buffers(NamedTuple):
    """The colours and the inverse depths, both flat, with the length of a row of each. The depths may be empty."""

    pixels: Pixels1
    pitch: int
    depths: Floats1
    width: int


class Band(NamedTuple):
    """The rows that one thread is drawing. Each has a packet of spare cells at its end."""

    colours: Pixels1
    depths: Floats1  # inverse
    pitch: int
    top: int
    bottom: int


class Shading(NamedTuple):
    """The values that are the same all over one triangle."""

    colours: tuple[Numeric, Numeric]  # at the base and at the tip
    opacity: Numeric  # at the base, out of 256
    opacity_rise: Numeric
    fringe: Numeric  # pixels outside its edges over which it fades; 1 closes the cracks between triangles
    hides_from: Numeric  # how far within the fringe it hides what is behind
    farthest: Numeric
    nearest: Numeric
    to_tip: Numeric  # 256ths of the way to the tip, for each pixel from the base, at a depth of one


@formula
def _narrowed(span: tuple[Numeric, Numeric], level: Numeric, per_slope: Numeric) -> tuple[Numeric, Numeric]:
    """The part of a span where slope × column + `level` is positive, given −1 / slope."""
    low, high = span
    crossing = level * per_slope
    return larger(crossing if per_slope < 0 else low, low), smaller(crossing if per_slope > 0 else high, high)


@formula
def _within(
    span: tuple[Numeric, Numeric], levels: Numeric, per_slopes: Numeric, margin: Numeric
) -> tuple[Numeric, Numeric]:
    """The part of a span that is at least `margin` inside all three edges."""
    span = _narrowed(span, levels[0] - margin, per_slopes[0])
    span = _narrowed(span, levels[1] - margin, per_slopes[1])
    return _narrowed(span, levels[2] - margin, per_slopes[2])


@formula
def _shading_of(tables: TriangleTables, i: int) -> Shading:
    terms, boxes, _ = tables
    per_step = np.float32(256.5 / 255)
    kind = boxes[i, TRIANGLE_KIND]
    opaque = boxes[i, OPACITIES] == 0xFFFF
    opacity = np.float32(boxes[i, OPACITIES] & 255) * per_step
    rise = (np.float32(boxes[i, OPACITIES] >> 8) * per_step - opacity) / _FULL
    fringe = np.float32(0.5 if not opaque else 0.62 if kind == PAPER else 1.0)
    hides_from = fringe if (kind == SOLID) | (kind == PAPER) else np.float32(np.inf)
    colours = np.uint32(boxes[i, BASE_COLOUR]), np.uint32(boxes[i, TIP_COLOUR])
    return Shading(colours, opacity, rise, fringe, hides_from, terms[i, FAR_LIMIT], terms[i, NEAR_LIMIT], terms[i, TIP])


@formula
def _shaded(shading: Shading, from_base: Packet, inverse_depth: Packet, detail: int) -> tuple[Packet, Packet]:
    """The colour and the opacity of each pixel. Only a gradient in colour is worth a division for its perspective."""
    colour, tip = shading.colours
    opacity = shading.opacity
    if detail != UNIFORM:
        depth = _ONE / inverse_depth if detail == GRADIENT else np.float32(2) / (shading.nearest + shading.farthest)
        share = smaller(larger((from_base - shading.fringe) * (shading.to_tip * depth), _ZERO), _FULL)
        opacity = multiply_add(share, shading.opacity_rise, shading.opacity)
        if detail == GRADIENT:
            colour = mixed(shading.colours[0], tip, np.uint32(np.int32(share)))
    return colour, opacity


@formula
def _blend(
    band: Band, at: int, x: Packet, last: Numeric, slopes: Numeric, levels: Numeric, shading: Shading, detail: int
) -> None:
    """Draw the pixels in the columns `x` of a triangle's box, each as far as the triangle covers it."""
    behind = packets.load(band.depths, at, LANES)
    from_base = multiply_add(x, slopes[2], levels[2])
    inside = smaller(smaller(multiply_add(x, slopes[0], levels[0]), multiply_add(x, slopes[1], levels[1])), from_base)
    inside = select(x <= last, inside, _ZERO)
    inverse_depth = smaller(larger(multiply_add(x, slopes[3], levels[3]), shading.farthest), shading.nearest)
    cover = select(behind > inverse_depth * DEPTH_TOLERANCE, _ZERO, clamped(inside))
    colour, opacity = _shaded(shading, from_base, inverse_depth, detail)
    below = packets.load(band.colours, at, LANES)
    packets.store(band.colours, at, mixed(below, colour, np.uint32(np.int32(cover * opacity))))
    packets.store(band.depths, at, select(inside >= shading.hides_from, larger(behind, inverse_depth), behind))


@formula
def _cover(band: Band, at: int, x: Packet, slopes: Numeric, levels: Numeric, shading: Shading, detail: int) -> None:
    """Draw pixels that an opaque triangle covers wholly. These need neither the edge functions nor blending."""
    inverse_depth = smaller(larger(multiply_add(x, slopes[3], levels[3]), shading.farthest), shading.nearest)
    colour, _ = _shaded(shading, multiply_add(x, slopes[2], levels[2]), inverse_depth, detail)
    if shading.hides_from <= _ONE:  # not the sky, which comes first and hides nothing
        behind = packets.load(band.depths, at, LANES)
        colour = select(behind > inverse_depth * DEPTH_TOLERANCE, packets.load(band.colours, at, LANES), colour)
        packets.store(band.depths, at, larger(behind, inverse_depth))
    packets.store(band.colours, at, colour)


@formula
def _fill_triangle(tables: TriangleTables, i: int, band: Band, detail: int) -> None:
    """Draw a band's rows of one triangle. `detail` is a constant, so each gets code with only the work it needs."""
    terms, boxes, _ = tables
    shading = _shading_of(tables, i)
    left = boxes[i, LEFT]
    top = boxes[i, TOP]
    across = boxes[i, RIGHT] - boxes[i, LEFT]
    opaque = (detail != FADING) & (boxes[i, OPACITIES] == 0xFFFF) & (boxes[i, TRIANGLE_KIND] != TRANSLUCENT)
    slopes = terms[i, EDGES], terms[i, EDGES + 3], terms[i, EDGES + 6], terms[i, DEPTH_PLANE]
    b0, b1, b2, b3 = terms[i, EDGES + 1], terms[i, EDGES + 4], terms[i, EDGES + 7], terms[i, DEPTH_PLANE + 1]
    c0, c1, c2, c3 = terms[i, EDGES + 2], terms[i, EDGES + 5], terms[i, EDGES + 8], terms[i, DEPTH_PLANE + 2]
    c0, c1, c2 = c0 + shading.fringe, c1 + shading.fringe, c2 + shading.fringe
    per_slopes = (-_ONE / slopes[0], -_ONE / slopes[1], -_ONE / slopes[2])
    box = (_ZERO, np.float32(across - 1))
    lanes = np.float32(packets.lane_numbers(LANES))
    for row in range(max(top, band.top), min(boxes[i, BOTTOM], band.bottom)):
        y = np.float32(row - top)
        origin = (row - band.top) * band.pitch + left
        levels = b0 * y + c0, b1 * y + c1, b2 * y + c2, b3 * y + c3
        if across <= LANES:  # a narrow triangle is not worth finding where each row begins and ends
            _blend(band, origin, lanes, box[1], slopes, levels, shading, detail)
            continue
        low, high = _within(box, levels, per_slopes, _ZERO)
        if not low <= high:
            continue
        whole_from, whole_to = box[1], _ZERO
        if opaque and high - low > LONG_SPAN:
            whole_from, whole_to = _within(box, levels, per_slopes, _ONE)
        for column in range(int(low), int(high) + 1, LANES):
            x = lanes + np.float32(column)
            if whole_from < column and column + LANES <= whole_to:
                _cover(band, origin + column, x, slopes, levels, shading, detail)
            else:
                _blend(band, origin + column, x, box[1], slopes, levels, shading, detail)


@formula
def _list_crossing(tables: TriangleTables, band: Band, members: Ints1) -> int:
    """List the triangles that cross a band, in order, and return how many there are."""
    count = 0
    for first in range(0, len(tables.terms), LANES):
        left = len(tables.terms) - first
        tops = packets.load_some(tables.rows[0], first, LANES, left)
        bottoms = packets.load_some(tables.rows[1], first, LANES, left)
        crosses = (tops < band.bottom) & (bottoms > band.top)
        if anywhere(crosses):
            packets.store_chosen(members, count, packets.lane_numbers(LANES) + first, crosses)
            count += packets.count(crosses)
    return count


@kernel
def fill(part: int, parts: int, tables: TriangleTables, rows: int, backdrop: Pixels1, buffers: Buffers) -> None:
    """Draw one band of `rows`: the `backdrop` colour of each row, and then every triangle that crosses the band."""
    terms, boxes, _ = tables
    pixels, pitch, depths, width = buffers
    top, bottom = part * rows, min((part + 1) * rows, len(backdrop))
    band = Band(np.empty(BAND_CELLS, np.uint32), np.zeros(BAND_CELLS, np.float32), width + LANES, top, bottom)
    for row in range(top, bottom):
        at = (row - top) * band.pitch
        band.colours[at : at + band.pitch] = backdrop[row]
    members = np.empty(len(terms) + LANES, np.int32)
    count = _list_crossing(tables, band, members)
    for k in range(count):
        ahead = np.uint32(members[min(k + FETCH_AHEAD, count - 1)])
        packets.prefetch(terms[ahead], 0)
        packets.prefetch(boxes[ahead], 0)
        i: Numeric = np.uint32(members[k])
        fades = boxes[i, OPACITIES] >> 8 != boxes[i, OPACITIES] & 255
        if boxes[i, BASE_COLOUR] != boxes[i, TIP_COLOUR] or (fades and terms[i, NEAR_LIMIT] > 2 * terms[i, FAR_LIMIT]):
            _fill_triangle(tables, i, band, GRADIENT)
        elif fades:
            _fill_triangle(tables, i, band, FADING)
        else:
            _fill_triangle(tables, i, band, UNIFORM)
    for row in range(top, bottom):
        first = np.uint64((row - top) * band.pitch)
        pixel = np.uint64(row * pitch)
        cell = np.uint64(row * width)
        for k in range(np.uint64(width)):
            pixels[pixel + k] = band.colours[first + k] | OPAQUE
        for k in range(np.uint64(width if len(depths) else 0)):
            depths[cell + k] = band.depths[first + k]
