"""Draws a batch of anti-aliased strokes. This is the fast form of `_paint_with_pygame` in `game.render.strokes`.

Every stroke is a capsule: all the points within some radius of a line segment. A disc is a capsule of no length, and a
ring is a disc with a hole. A pixel's cover comes from its distance to the capsule's edge.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import ClipRect, band, span
from game.render.raster.tiles import (
    clamped,
    columns_near,
    offsets_across,
    offsets_down,
    paint_tile,
    rows_near,
    smooth_line,
)
from game.sim.base.kernels import Doubles1, Doubles2, Numeric, Pixels1, formula, kernel, select
from game.sim.base.packets import TILE, Packet
from game.sim.base.vec3 import larger

LARGEST_NUMBER = 1e8  # pixels; a stroke with larger numbers, or with NaN, is left out
# Two special values for a stroke's `hole`:
NO_HOLE = -1.0
PATH_SEGMENT = -2.0  # a line without round ends, which would show at the joints of a translucent path
# The columns of the kernel's table, which has a `Stroke` in each row:
START_X, START_Y, END_X, END_Y, OUTER_RADIUS, HOLE, BLUR, FACING, OPENING = range(9)


class Stroke(NamedTuple):
    """The points that are within `radius` of a line segment, and farther than `hole` from it.

    An arc has only those within `opening` radians either side of the direction `facing`.
    """

    x: float
    y: float
    end_x: float
    end_y: float
    radius: float
    hole: float = NO_HOLE
    blur: float = 1.0  # the width of its outer edge
    facing: float = 0.0
    opening: float = math.pi


@formula
def _in_wedge(x: Packet, y: Packet, distance: Packet, wedge: Numeric) -> Packet:
    """How much of each pixel lies within an arc's opening. `wedge` is the cosine and sine of its facing and opening."""
    ahead = x * wedge[0] + y * wedge[1]
    aside = np.abs(y * wedge[0] - x * wedge[1])
    inside = ahead * wedge[3] - aside * wedge[2]  # the distance from the wedge's edge, where that is the nearest part
    is_beside_edge = ahead * wedge[2] + aside * wedge[3] > 0
    return clamped(select(is_beside_edge, inside, select(inside >= 0, distance, -distance)) + 0.5)


@formula
def _fill(pixels: Pixels1, clip: ClipRect, stroke: Doubles1, paint: np.uint32) -> None:
    """Visit only the tiles near a stroke: in each row of them one run, or two with the hole between them."""
    ends = stroke[START_X], stroke[START_Y], stroke[END_X], stroke[END_Y]
    x, y = ends[:2]
    dx, dy = ends[2] - x, ends[3] - y
    per_length = 1 / max(dx * dx + dy * dy, 1e-9)
    reach = stroke[OUTER_RADIUS] + 0.5
    hole = stroke[HOLE]
    sharpness = 1 / stroke[BLUR]
    is_arc = stroke[OPENING] < math.pi
    wedge = math.cos(stroke[FACING]), math.sin(stroke[FACING]), math.cos(stroke[OPENING]), math.sin(stroke[OPENING])
    first_row, end_row = rows_near(ends, reach, clip)
    for row in range(first_row, end_row, TILE):
        down = offsets_down(row, y)
        from_middle = abs(row + TILE / 2 - y)
        column, end = columns_near(ends, reach, clip, row)
        if dx == dy == 0:
            wide = _half_chord(reach, from_middle - TILE / 2)
            column, end = span(x - wide, x + wide, clip.left, clip.right)
        empty = _half_chord(hole - 0.5, from_middle + TILE / 2)
        gap, resume = span(x - empty, x + empty, column, end)
        while column < end:
            across = offsets_across(column, x)
            along = clamped((across * dx + down * dy) * per_length)
            gap_x, gap_y = across - along * dx, down - along * dy
            distance = np.sqrt(gap_x * gap_x + gap_y * gap_y)
            cover = clamped((reach - distance) * sharpness)
            cover = (cover * cover if sharpness < 1 else cover) - clamped(hole + 0.5 - distance)
            if is_arc:
                cover *= _in_wedge(across, down, distance, wedge)
            paint_tile(pixels, clip, column, row, paint, larger(cover, 0) * 256, False)
            column += TILE
            if gap <= column < resume:
                column = resume


@formula
def _half_chord(radius: float, height: float) -> float:
    """Half the width of a circle at a height above its middle. A negative radius or height counts as 0."""
    return math.sqrt(max(max(radius, 0.0) ** 2 - max(height, 0.0) ** 2, 0.0))


@kernel
def paint_strokes(part: int, parts: int, pixels: Pixels1, clip: ClipRect, strokes: Doubles2, paints: Pixels1) -> None:
    """Draw one band of every stroke. Each row of `strokes` has the fields of a `Stroke`."""
    clip = band(clip, part, parts)
    for k in range(len(strokes)):
        stroke = strokes[k]
        if not np.abs(stroke).sum() < LARGEST_NUMBER:
            continue
        if stroke[HOLE] == PATH_SEGMENT:
            ends = stroke[START_X], stroke[START_Y], stroke[END_X], stroke[END_Y]
            smooth_line(pixels, clip, ends, 2 * stroke[OUTER_RADIUS], paints[k], (256.0, 256.0))
        else:
            _fill(pixels, clip, stroke, paints[k])
