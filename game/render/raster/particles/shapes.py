"""How a kernel draws one particle: as a dot, a puff or a streak. These are the fast form of `sprites._mask`."""

import numpy as np

from game.render.raster.pixels import ClipRect, span
from game.render.raster.tiles import clamped, columns_near, offsets_across, offsets_down, paint_tile, rows_near
from game.sim.base.kernels import Numeric, Pixels1, formula
from game.sim.base.packets import TILE, multiply_add


@formula
def disc(pixels: Pixels1, clip: ClipRect, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """Draw a dot, or a puff if `soft`. A particle that is smaller than a pixel is drawn a pixel wide, and fainter."""
    drawn = max(radius, 1.5 if soft else 0.7)
    strength = np.float32(256 * (radius / drawn) ** 2)
    reach = drawn if soft else drawn + 0.5
    # Both profiles are functions of the squared distance. A dot's falls from 1 to 0 over its outermost pixel.
    limit = np.float32(reach * reach)
    slope = np.float32(1 / (reach * reach) if soft else 0.5 / drawn)
    first, end = span(x - reach, x + reach, clip.left, clip.right)
    first_row, end_row = span(y - reach, y + reach, clip.top, clip.bottom)
    for row in range(first_row, end_row, TILE):
        down = offsets_down(row, y)
        room = limit - down * down
        for column in range(first, end, TILE):
            across = offsets_across(column, x)
            cover = clamped((room - across * across) * slope)
            cover = cover * cover * cover if soft else cover
            paint_tile(pixels, clip, column, row, paint, cover * strength, soft)  # puffs may have their own picture


@formula
def streak(pixels: Pixels1, clip: ClipRect, head: Numeric, tail: Numeric, radius: float, paint: np.uint32) -> None:
    """Draw a capsule that fades from its `head` to nothing at the offset `tail`."""
    x, y = head
    ends = x, y, x + tail[0], y + tail[1]
    dx, dy = np.float32(tail[0]), np.float32(tail[1])
    reach = radius + 0.5
    limit = np.float32(reach * reach)
    slope = np.float32(0.5 / radius)
    inverse = np.float32(1) / (dx * dx + dy * dy)
    first_row, end_row = rows_near(ends, reach, clip)
    for row in range(first_row, end_row, TILE):
        down = offsets_down(row, y)
        first, end = columns_near(ends, reach, clip, row)
        for column in range(first, end, TILE):
            across = offsets_across(column, x)
            along = clamped(multiply_add(across, dx * inverse, down * (dy * inverse)))
            u, v = multiply_add(along, -dx, across), multiply_add(along, -dy, down)
            cover = clamped(multiply_add(multiply_add(u, u, v * v), -slope, limit * slope))
            paint_tile(pixels, clip, column, row, paint, cover * multiply_add(along, -256, 256), False)
