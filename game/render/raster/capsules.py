"""Draws a batch of anti-aliased strokes. This is the fast form of `_paint_with_pygame` in `game.render.strokes`.

Every stroke is a capsule: all the points within some radius of a line segment. A disc is a capsule of no length, and a
ring is a disc with a hole. A pixel's cover comes from its distance to the capsule's edge.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import ClipRect, band, over, smooth_line, span
from game.sim.base.kernels import Doubles1, Doubles2, Numeric, Pixels1, formula, kernel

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
def _fill_row(row: Pixels1, x: np.float32, y: np.float32, stroke: Doubles1, wedge: Numeric, paint: np.uint32) -> None:
    """Paint a run of pixels whose first lies at (x, y) from the stroke's start. The loop has no branch."""
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    dx, dy = np.float32(stroke[END_X] - stroke[START_X]), np.float32(stroke[END_Y] - stroke[START_Y])
    per_length = one / max(dx * dx + dy * dy, np.float32(1e-9))
    radius = np.float32(stroke[OUTER_RADIUS])
    hole = np.float32(stroke[HOLE])
    sharpness = np.float32(1 / stroke[BLUR])
    ahead_x = np.float32(wedge[0])
    ahead_y = np.float32(wedge[1])
    cos = np.float32(wedge[2])
    sin = np.float32(wedge[3])
    whole = one if stroke[OPENING] >= math.pi else zero
    soft = stroke[BLUR] > 1
    for k in range(len(row)):
        px = x + np.float32(np.int32(k))
        along = min(max((px * dx + y * dy) * per_length, zero), one)
        gap_x, gap_y = px - along * dx, y - along * dy
        distance = np.sqrt(gap_x * gap_x + gap_y * gap_y)
        cover = min(max((radius + half - distance) * sharpness, zero), one)
        cover = (cover * cover if soft else cover) - min(max(hole + half - distance, zero), one)
        ahead, aside = px * ahead_x + y * ahead_y, abs(y * ahead_x - px * ahead_y)
        inside = ahead * sin - aside * cos  # the distance from the wedge's edge, where that edge is the nearest part
        inside = inside if ahead * cos + aside * sin > zero else (distance if inside >= zero else -distance)
        cover *= max(min(inside + half, one), whole)
        row[k] = over(row[k], paint, np.int32(cover * np.float32(256)))


@formula
def _fill(pixels: Pixels1, clip: ClipRect, stroke: Doubles1, paint: np.uint32) -> None:
    """Visit only the pixels near a stroke: in each row one run, or two with the hole between them."""
    pitch, left, top, right, bottom = clip
    x, y, dx, dy = stroke[START_X], stroke[START_Y], stroke[END_X] - stroke[START_X], stroke[END_Y] - stroke[START_Y]
    reach = stroke[OUTER_RADIUS] + 0.5
    hole = max(stroke[HOLE] - 0.5, 0.0)
    wedge = math.cos(stroke[FACING]), math.sin(stroke[FACING]), math.cos(stroke[OPENING]), math.sin(stroke[OPENING])
    first_row, end_row = span(y + min(dy, 0.0) - reach, y + max(dy, 0.0) + reach, top, bottom)
    for row in range(first_row, end_row):
        down = row + 0.5 - y
        a = 0.0
        b = dx
        wide = reach
        if dy != 0:
            a, b = dx * min(max((down - reach) / dy, 0.0), 1.0), dx * min(max((down + reach) / dy, 0.0), 1.0)
        else:
            wide = math.sqrt(max(reach * reach - down * down, 0.0))
        first, end = span(x + min(a, b) - wide, x + max(a, b) + wide, left, right)
        empty = math.sqrt(max(hole * hole - down * down, 0.0))
        gap, resume = span(x - empty, x + empty, first, end)
        for start, stop in ((first, gap), (resume, end)):
            run = pixels[row * pitch + start : row * pitch + stop]
            _fill_row(run, np.float32(start + 0.5 - x), np.float32(down), stroke, wedge, paint)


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
