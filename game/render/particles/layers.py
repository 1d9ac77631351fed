"""Soft things are drawn small, into a layer of paints, which is then enlarged smoothly onto the picture."""

import numpy as np
import pygame

from game.render.pixels import LANES, ClipRect, band, brighter, canvas_of, over
from game.sim.base import kernels
from game.sim.base.kernels import Numeric, Pixels1, Pixels2, formula, kernel

TILE = 64  # pixels of a row; where a layer is empty for this long, the picture is left alone


def layer_shape(surface: pygame.Surface, cell: int) -> tuple[int, int]:
    """The rows and columns of a layer that has one paint for each square of `cell` pixels to a side."""
    return surface.get_height() // cell + 1, surface.get_width() // cell + 1


def enlarge_onto(surface: pygame.Surface, layer: Pixels2, cell: int) -> None:
    """`cell` is a power of two, from 2 up to `TILE`."""
    _enlarge.split(4 * kernels.threads(), *canvas_of(surface), layer, cell)  # some bands have far more to do


@formula
def _between(first: Numeric, second: Numeric, share: Numeric) -> Numeric:
    """`pixels.mixed`, for all four channels of a paint."""
    lanes, eight = np.uint32(LANES), np.uint32(8)
    even, odd = np.uint32(first & lanes), np.uint32(first >> eight & lanes)
    even = np.uint32((even << eight) + np.uint32(np.uint32(second & lanes) - even) * share)
    odd = np.uint32((odd << eight) + np.uint32(np.uint32(second >> eight & lanes) - odd) * share)
    return np.uint32(even >> eight & lanes | odd & np.uint32(LANES << 8))


@formula
def _widen(paints: Pixels1, cell: int, wide: Pixels1, used: Pixels1) -> None:
    """Stretch a row of a layer into `wide`, which starts half a cell left of the picture.

    `used` has, for each tile of `wide`, all the bits that are set in any of its paints.
    """
    per_tile, last, half_step = TILE // cell, len(paints) - 1, 128 // cell
    for tile in range(len(used)):
        first, bits = tile * per_tile, np.uint32(0)
        for column in range(np.uint64(min(max(first - 1, 0), last)), np.uint64(min(first + per_tile, last + 1))):
            bits |= paints[column]
        if bits or used[tile]:
            for column in range(first, first + per_tile):
                before, after = paints[np.uint64(min(max(column - 1, 0), last))], paints[np.uint64(min(column, last))]
                for step in range(cell):
                    wide[np.uint64(column * cell + step)] = _between(
                        before, after, np.uint32((2 * step + 1) * half_step)
                    )
        used[tile] = bits


@kernel
def _enlarge(part: int, parts: int, pixels: Pixels1, clip: ClipRect, layer: Pixels2, cell: int) -> None:
    """Each row of the layer is widened once, for the rows of pixels on both sides of it."""
    pitch, left, top, right, bottom = band(clip, part, parts)
    half, tiles = cell // 2, (right + cell) // TILE + 1
    wide, used = np.zeros((2, tiles * TILE), np.uint32), np.zeros((2, tiles), np.uint32)
    for row in range((top - half) // cell, (bottom - half) // cell + 2):
        above, below, start = wide[(row + 1) & 1], wide[row & 1], row * cell - half
        _widen(layer[min(max(row, 0), len(layer) - 1)], cell, below, used[row & 1])
        for y in range(max(start, top), min(start + cell, bottom)):
            share, shift = np.uint32((2 * (y - start) + 1) * 128 // cell), np.uint64(y * pitch - half)
            for tile in range(tiles):
                bits = used[0, tile] | used[1, tile]
                first, end = np.uint64(max(tile * TILE, left + half)), np.uint64(min((tile + 1) * TILE, right + half))
                if bits >> 24:
                    for x in range(first, end):
                        pixels[shift + x] = over(pixels[shift + x], _between(above[x], below[x], share), 256)
                elif bits:
                    for x in range(first, end):
                        pixels[shift + x] = brighter(pixels[shift + x], _between(above[x], below[x], share))
