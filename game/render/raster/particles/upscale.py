"""Enlarges a coarse picture onto the real one, by bilinear interpolation.

Blurred things, such as puffs and the halo, lose nothing by being drawn small. This is the fast form of a
`pygame.transform.smoothscale` and a blit. It skips the places where the coarse picture is empty.
"""

import numpy as np
import pygame

from game.render.raster.pixels import OPAQUE, RED_AND_BLUE, ClipRect, band, canvas_of, packet_over
from game.sim.base import kernels, packets
from game.sim.base.kernels import Numeric, Pixels1, Pixels2, anywhere, formula, kernel
from game.sim.base.packets import LANES


def coarse_shape(surface: pygame.Surface, cell: int) -> tuple[int, int]:
    """The rows and columns of a coarse picture that has one paint for each square of `cell` by `cell` pixels."""
    return surface.get_height() // cell + 1, surface.get_width() // cell + 1


def enlarge_onto(surface: pygame.Surface, coarse: Pixels2, cell: int) -> None:
    """Enlarge a coarse picture `cell` times, and lay it over a surface. `cell` is a power of two, from 2 to `LANES`."""
    _enlarge.split(3 * kernels.threads(), *canvas_of(surface), coarse, cell)  # some bands have far more to do


@formula
def between(first: Numeric, second: Numeric, share: Numeric) -> Numeric:
    """The same as `pixels.mixed`, but for all four channels of a paint."""
    channels = np.uint32(RED_AND_BLUE)
    eight = np.uint32(8)
    even, odd = np.uint32(first & channels), np.uint32(first >> eight & channels)
    even = np.uint32((even << eight) + np.uint32(np.uint32(second & channels) - even) * share)
    odd = np.uint32((odd << eight) + np.uint32(np.uint32(second >> eight & channels) - odd) * share)
    return np.uint32(even >> eight & channels | odd & np.uint32(RED_AND_BLUE << 8))


@formula
def _widen(paints: Pixels1, cell: int, wide: Pixels1) -> None:
    """Stretch a row of the coarse picture into `wide`, which starts half a cell left of the real picture."""
    shares = np.uint32((2 * packets.lane_numbers(LANES) + 1) * (128 // cell))
    before = paints[0]
    for column in range(len(paints) + 1):  # each packet overwrites the surplus of the one before
        after = paints[np.uint64(min(column, len(paints) - 1))]
        packets.store(wide, column * cell, between(before, after, shares) if before | after else shares * 0)
        before = after


@kernel
def _enlarge(part: int, parts: int, pixels: Pixels1, clip: ClipRect, coarse: Pixels2, cell: int) -> None:
    """Draw one band. Each coarse row is widened once, and serves the rows of pixels on both sides of it."""
    pitch, left, top, right, bottom = band(clip, part, parts)
    half = cell // 2
    half_step = 128 // cell  # of the share of the row below, from one row of pixels to the next
    wide = np.zeros((2, coarse.shape[1] * cell + 2 * LANES), np.uint32)
    for row in range((top - half) // cell, (bottom - half) // cell + 2):
        start = row * cell - half
        _widen(coarse[min(max(row, 0), len(coarse) - 1)], cell, wide[row & 1])
        for x in range(left, right, LANES):
            above = packets.load(wide[(row + 1) & 1], x + half, LANES)
            below = packets.load(wide[row & 1], x + half, LANES)
            if not anywhere(above | below != 0):
                continue
            only_adds_light = not anywhere(above | below >= 1 << 24)
            for y in range(max(start, top), min(start + cell, bottom)):
                at = y * pitch + x
                packets.prefetch(pixels, at + cell * pitch)
                paints = between(above, below, np.uint32((2 * (y - start) + 1) * half_step))
                under = packets.load_some(pixels, at, LANES, right - x)
                packets.store_some(pixels, at, packet_over(under, paints, only_adds_light) | OPAQUE, right - x)
