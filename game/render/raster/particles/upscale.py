"""Enlarges a coarse picture onto the real one, by bilinear interpolation.

Blurred things, such as puffs and the halo, lose nothing by being drawn small. This is the fast form of a
`pygame.transform.smoothscale` and a blit. It skips the tiles where the coarse picture is empty.
"""

import numpy as np
import pygame

from game.render.raster.pixels import RED_AND_BLUE, ClipRect, band, brighter, canvas_of, over
from game.sim.base import kernels
from game.sim.base.kernels import Numeric, Pixels1, Pixels2, formula, kernel

TILE = 64  # pixels of a row that are skipped together, if the coarse picture is empty there


def coarse_shape(surface: pygame.Surface, cell: int) -> tuple[int, int]:
    """The rows and columns of a coarse picture that has one paint for each square of `cell` by `cell` pixels."""
    return surface.get_height() // cell + 1, surface.get_width() // cell + 1


def enlarge_onto(surface: pygame.Surface, coarse: Pixels2, cell: int) -> None:
    """Enlarge a coarse picture `cell` times, and lay it over a surface. `cell` is a power of two, from 2 to `TILE`."""
    _enlarge.split(4 * kernels.threads(), *canvas_of(surface), coarse, cell)  # some bands have far more to do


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
def _widen(paints: Pixels1, cell: int, wide: Pixels1, used: Pixels1) -> None:
    """Stretch a row of the coarse picture into `wide`, which starts half a cell left of the real picture.

    `used` gets the bitwise OR of the paints in each tile of `wide`, so it is zero for an empty tile.
    """
    per_tile = TILE // cell
    last = len(paints) - 1
    half_step = 128 // cell
    for tile in range(len(used)):
        first = tile * per_tile
        bits = np.uint32(0)
        for column in range(np.uint64(min(max(first - 1, 0), last)), np.uint64(min(first + per_tile, last + 1))):
            bits |= paints[column]
        if bits or used[tile]:
            for column in range(first, first + per_tile):
                before = paints[np.uint64(min(max(column - 1, 0), last))]
                after = paints[np.uint64(min(column, last))]
                for step in range(cell):
                    wide[np.uint64(column * cell + step)] = between(
                        before, after, np.uint32((2 * step + 1) * half_step)
                    )
        used[tile] = bits


@kernel
def _enlarge(part: int, parts: int, pixels: Pixels1, clip: ClipRect, coarse: Pixels2, cell: int) -> None:
    """Draw one band. Each coarse row is widened once, and serves the rows of pixels on both sides of it."""
    pitch, left, top, right, bottom = band(clip, part, parts)
    half = cell // 2
    tiles = (right + cell) // TILE + 1
    wide = np.zeros((2, tiles * TILE), np.uint32)
    used = np.zeros((2, tiles), np.uint32)
    for row in range((top - half) // cell, (bottom - half) // cell + 2):
        above = wide[(row + 1) & 1]
        below = wide[row & 1]
        start = row * cell - half
        _widen(coarse[min(max(row, 0), len(coarse) - 1)], cell, below, used[row & 1])
        for y in range(max(start, top), min(start + cell, bottom)):
            share = np.uint32((2 * (y - start) + 1) * 128 // cell)
            shift = np.uint64(y * pitch - half)
            for tile in range(tiles):
                bits = used[0, tile] | used[1, tile]
                first, end = np.uint64(max(tile * TILE, left + half)), np.uint64(min((tile + 1) * TILE, right + half))
                if bits >> 24:
                    for x in range(first, end):
                        pixels[shift + x] = over(pixels[shift + x], between(above[x], below[x], share), 256)
                elif bits:
                    for x in range(first, end):
                        pixels[shift + x] = brighter(pixels[shift + x], between(above[x], below[x], share))
