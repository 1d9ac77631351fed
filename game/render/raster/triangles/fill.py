"""Fills triangles, anti-aliased and tested against a depth buffer (a z-buffer).

With `setup`, this is the fast form of `_paint_in_order` in `game.render.terrarium.painter`.

A pixel is inside a triangle where all three edge functions are positive (Pineda 1988). The picture is drawn in bands,
which the threads share. Along a row, `VECTOR_PIXELS` pixels are worked out at once.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import OPAQUE, VECTOR_PIXELS, mixed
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
    BandLists,
    TriangleTables,
)
from game.sim.base.kernels import (
    Floats1,
    Ints1,
    Numeric,
    Pixels1,
    formula,
    kernel,
)
from game.sim.base.vec3 import larger, smaller

DEPTH_TOLERANCE = np.float32(1.0006)  # surfaces this close in depth count as level, and the later one shows
LONG_SPAN = 32  # pixels; in a longer span it pays to look for the middle that is wholly covered
BAND_CELLS = 100_000  # a band with this many colours and depths stays in the processor's cache
UNIFORM, FADING, GRADIENT = range(3)  # what varies across a triangle: nothing, its opacity, or its colour too
_DEPTHS = np.uint64(BAND_CELLS)
_SECOND_VECTOR = np.float32(VECTOR_PIXELS)
_ZERO, _ONE, _FULL = np.float32(0), np.float32(1), np.float32(256)


class Buffers(NamedTuple):
    """The colours and the inverse depths, both flat, with the length of a row of each. The depths may be empty."""

    pixels: Pixels1
    pitch: int
    depths: Floats1
    width: int


class Band(NamedTuple):
    """The rows that one thread is drawing. Each has `VECTOR_PIXELS` spare cells at its end."""

    cells: Ints1  # the colours, and `BAND_CELLS` farther on the bits of the inverse depths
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
def _shaded(shading: Shading, from_base: Numeric, inverse_depth: Numeric, detail: int) -> tuple[Numeric, Numeric]:
    """The colour and the opacity at a pixel. Only a gradient in colour is worth a division for its perspective."""
    depth = _ONE / inverse_depth if detail == GRADIENT else np.float32(2) / (shading.nearest + shading.farthest)
    share = smaller(larger((from_base - shading.fringe) * (shading.to_tip * depth), _ZERO), _FULL)
    base, tip = shading.colours
    colour = mixed(base, tip, np.uint32(np.int32(share))) if detail == GRADIENT else base
    return colour, shading.opacity if detail == UNIFORM else shading.opacity + shading.opacity_rise * share


@formula
def _bits(inverse_depth: Numeric) -> Numeric:
    """A depth as an integer, so that it can share an array with colours.

    Positive floats are ordered like their bits.
    """
    return np.float32(inverse_depth).view(np.int32)


@formula
def _blend(
    cells: Ints1,
    at: Numeric,
    start: Numeric,
    last: Numeric,
    slopes: Numeric,
    levels: Numeric,
    shading: Shading,
    detail: int,
) -> None:
    """Draw `VECTOR_PIXELS` pixels from the column `start`, each as far as the triangle covers it.

    With a fixed length, no branches and only one array, the loop becomes a single run of vector instructions.
    """
    for k in range(np.uint64(VECTOR_PIXELS)):
        x = start + np.float32(k)
        behind = cells[at + k + _DEPTHS]
        from_base = slopes[2] * x + levels[2]
        inside = smaller(smaller(slopes[0] * x + levels[0], slopes[1] * x + levels[1]), from_base)
        inside = inside if x <= last else _ZERO
        inverse_depth = smaller(larger(slopes[3] * x + levels[3], shading.farthest), shading.nearest)
        cover = _ZERO if behind > _bits(inverse_depth * DEPTH_TOLERANCE) else smaller(larger(inside, _ZERO), _ONE)
        colour, opacity = _shaded(shading, from_base, inverse_depth, detail)
        cells[at + k] = mixed(np.uint32(cells[at + k]), colour, np.uint32(np.int32(cover * opacity)))
        cells[at + k + _DEPTHS] = max(behind, _bits(inverse_depth if inside >= shading.hides_from else _ZERO))


@formula
def _cover(
    cells: Ints1,
    at: Numeric,
    start: Numeric,
    slopes: Numeric,
    levels: Numeric,
    shading: Shading,
    count: int,
    detail: int,
) -> None:
    """Draw pixels that an opaque triangle covers wholly. These need neither the edge functions nor blending."""
    for k in range(np.uint64(count)):
        x = start + np.float32(np.int32(k))
        behind = cells[at + k + _DEPTHS]
        inverse_depth = smaller(larger(slopes[3] * x + levels[3], shading.farthest), shading.nearest)
        colour, _ = _shaded(shading, slopes[2] * x + levels[2], inverse_depth, detail)
        if shading.hides_from > _ONE:  # the sky, which comes first
            cells[at + k] = colour
        else:
            # A plain choice would become a masked store, which is very slow on some processors.
            share = min(max(np.int32(_bits(inverse_depth * DEPTH_TOLERANCE) - behind), np.int32(-1)), np.int32(0))
            cells[at + k] = colour + np.int32(share) * np.int32(colour - cells[at + k])
            cells[at + k + _DEPTHS] = max(behind, _bits(inverse_depth))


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
    for row in range(max(top, band.top), min(boxes[i, BOTTOM], band.bottom)):
        y = np.float32(row - top)
        origin = (row - band.top) * band.pitch + left
        levels = b0 * y + c0, b1 * y + c1, b2 * y + c2, b3 * y + c3
        # A narrow triangle is not worth finding where each row begins and ends.
        if detail != GRADIENT and across <= 2 * VECTOR_PIXELS:
            _blend(band.cells, np.uint64(origin), _ZERO, box[1], slopes, levels, shading, detail)
            if across > VECTOR_PIXELS:
                _blend(
                    band.cells,
                    np.uint64(origin + VECTOR_PIXELS),
                    _SECOND_VECTOR,
                    box[1],
                    slopes,
                    levels,
                    shading,
                    detail,
                )
            continue
        low, high = _within(box, levels, per_slopes, _ZERO)
        if not low <= high:
            continue
        column = int(low)
        last = int(high)
        stop = -1
        resume = -1
        if opaque and last - column > LONG_SPAN:
            low, high = _within(box, levels, per_slopes, _ONE)
            if high - low > 2 * VECTOR_PIXELS:
                stop = column + ((int(low) - column + VECTOR_PIXELS) & -VECTOR_PIXELS)
                count = (int(high) - stop) & -VECTOR_PIXELS
                _cover(band.cells, np.uint64(origin + stop), np.float32(stop), slopes, levels, shading, count, detail)
                resume = stop + count
        while column <= last:
            _blend(band.cells, np.uint64(origin + column), np.float32(column), box[1], slopes, levels, shading, detail)
            column = resume if column + VECTOR_PIXELS == stop else column + VECTOR_PIXELS


@kernel
def fill(part: int, parts: int, tables: TriangleTables, bins: BandLists, backdrop: Pixels1, buffers: Buffers) -> None:
    """Draw one band of the picture: the `backdrop` colour of each row, and then every triangle that crosses it."""
    terms, boxes, _ = tables
    pixels, pitch, depths, width = buffers
    top, bottom = part * bins.rows, min((part + 1) * bins.rows, len(backdrop))
    cells = np.empty(2 * BAND_CELLS, np.int32)
    band = Band(cells, width + VECTOR_PIXELS, top, bottom)
    for row in range(top, bottom):
        colour = backdrop[row]
        at = np.uint64((row - top) * band.pitch)
        for k in range(np.uint64(band.pitch)):
            cells[at + k], cells[at + k + _DEPTHS] = colour, 0
    for i in bins.members[bins.starts[part] : bins.starts[part + 1]]:
        fades = boxes[i, OPACITIES] >> 8 != boxes[i, OPACITIES] & 255
        if boxes[i, BASE_COLOUR] != boxes[i, TIP_COLOUR] or (fades and terms[i, NEAR_LIMIT] > 2 * terms[i, FAR_LIMIT]):
            _fill_triangle(tables, i, band, GRADIENT)
        elif fades:
            _fill_triangle(tables, i, band, FADING)
        else:
            _fill_triangle(tables, i, band, UNIFORM)
    for row in range(top, bottom):
        at = np.uint64((row - top) * band.pitch)
        pixel = np.uint64(row * pitch)
        cell = np.uint64(row * width)
        for k in range(np.uint64(width)):
            pixels[pixel + k] = cells[at + k] | OPAQUE
        for k in range(np.uint64(width if len(depths) else 0)):
            depths[cell + k] = np.int32(cells[at + k + _DEPTHS]).view(np.float32)
