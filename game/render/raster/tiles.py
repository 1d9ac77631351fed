"""Draws small and thin shapes in *tiles* of 4 × 4 pixels. A tile is one packet (see `game/sim/base/packets.py`).

A packet that lay along one row would be mostly wasted on a steep line. So a shape is drawn four rows at a time: find
the columns that it may touch in those rows, work out its cover in each tile of them, and blend that tile.
"""

import numpy as np

from game.render.raster.pixels import OPAQUE, ClipRect, dimmed, packet_over, span, tinted
from game.sim.base import packets
from game.sim.base.kernels import Numeric, Pixels1, formula, select
from game.sim.base.packets import LANES, TILE, Packet, multiply_add
from game.sim.base.vec3 import larger, smaller

_ZERO, _ONE, _FULL = np.array([0, 1, 256], np.float32)


@formula
def clamped(share: Numeric) -> Numeric:
    """A share that is limited to the range from 0 to 1."""
    return smaller(larger(share, _ZERO), _ONE)


@formula
def offsets_across(column: int, x: float) -> Packet:
    """How far to the right of `x` the middle of each pixel is, in a tile that starts at this column."""
    return np.float32((packets.lane_numbers(LANES) & TILE - 1) + column) + np.float32(0.5 - x)


@formula
def offsets_down(row: int, y: float) -> Packet:
    return np.float32((packets.lane_numbers(LANES) >> 2) + row) + np.float32(0.5 - y)


@formula
def paint_tile(
    pixels: Pixels1, clip: ClipRect, column: int, row: int, paint: np.uint32, cover: Packet, is_translucent: bool
) -> None:
    """Lay a paint over the tile whose top left pixel is (column, row). That pixel must be in the clip.

    If the picture `is_translucent`, its pixels are paints themselves, and their alphas are worked out too.
    """
    at = row * clip.pitch + column
    below = packets.load_tile(pixels, at, clip.pitch, clip.right - column, clip.bottom - row)
    whole = np.uint32(np.int32(cover))
    only_adds_light = paint >> 24 == 0
    if is_translucent:
        painted = packet_over(below, dimmed(paint, whole), only_adds_light)
    elif paint >= OPAQUE:
        painted = tinted(below, paint, whole)
    else:
        painted = packet_over(below, dimmed(paint, whole), only_adds_light) | OPAQUE
    packets.store_tile(pixels, at, clip.pitch, clip.right - column, clip.bottom - row, painted)


@formula
def rows_near(ends: Numeric, reach: float, clip: ClipRect) -> tuple[int, int]:
    """The range of rows that lie within `reach` of a line with `ends` (x, y, x, y)."""
    return span(smaller(ends[1], ends[3]) - reach, larger(ends[1], ends[3]) + reach, clip.top, clip.bottom)


@formula
def columns_near(ends: Numeric, reach: float, clip: ClipRect, row: int) -> tuple[int, int]:
    """The range of columns that may lie within `reach` of a line, in the row of tiles that starts at `row`."""
    x, y, end_x, end_y = ends
    per_row = 1 / select(end_y == y, 1e-9, end_y - y)
    above = x + (end_x - x) * clamped((row + 0.5 - reach - y) * per_row)
    below = x + (end_x - x) * clamped((row + TILE - 0.5 + reach - y) * per_row)
    return span(smaller(above, below) - reach, larger(above, below) + reach, clip.left, clip.right)


@formula
def prefetch_line(pixels: Pixels1, clip: ClipRect, ends: Numeric) -> None:
    """Start to bring the pixels of a short line into the cache: those in the middle of it, on each of its rows."""
    middle = int(smaller(larger((ends[0] + ends[2]) / 2, clip.left), clip.right))
    first_row, end_row = rows_near(ends, 2.0, clip)
    for row in range(first_row, end_row):
        packets.prefetch(pixels, row * clip.pitch + middle)


@formula
def smooth_line(pixels: Pixels1, clip: ClipRect, ends: Numeric, width: float, paint: Numeric, covers: Numeric) -> None:
    """Draw an anti-aliased line with `ends` (x, y, x, y), whose cover changes from `covers[0]` to `covers[1]`.

    Each step along the line's longer axis, u, shares its cover among the pixels across it, along v. For a thin line
    this is Wu's algorithm (1991). The last pixel is left out, so that the joints of a path do not show.
    """
    dx, dy = ends[2] - ends[0], ends[3] - ends[1]
    steep = abs(dy) > abs(dx)
    length, rise = (dy, dx) if steep else (dx, dy)
    if length == 0:
        return
    slope = rise / length
    across = width * (1 + 0.41 * slope * slope)  # along v; close to width × √(1 + slope²)
    spread, strength = (1.0, across) if width <= 1 else (across, 1.0)
    reach = spread / 2 + 0.5
    start = np.float32(strength * covers[0])
    fade = np.float32(strength * (covers[1] - covers[0]) / length)
    first_row, end_row = rows_near(ends, reach, clip)
    for row in range(first_row, end_row, TILE):
        down = offsets_down(row, ends[1])
        first, end = columns_near(ends, reach, clip, row)
        for column in range(first, end, TILE):
            right = offsets_across(column, ends[0])
            u, v = (down, right) if steep else (right, down)
            share = clamped(np.float32(reach) - np.abs(multiply_add(u, np.float32(-slope), v)))
            cover = smaller(multiply_add(u, fade, start), _FULL) * share
            is_on = (u >= np.float32(smaller(length, 0.0))) & (u < np.float32(larger(length, 0.0)))
            paint_tile(pixels, clip, column, row, paint, select(is_on, cover, _ZERO), False)
