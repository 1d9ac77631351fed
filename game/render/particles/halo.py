"""The glow round hot particles: their light is gathered on a coarse grid, blurred there, and added to the picture."""

import numpy as np
import pygame

from game.render.pixels import ClipRect, band, brighter, canvas_of, mixed
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Floats3, Lanes, Pixels1, Pixels2, formula, kernel

CELL = 8  # pixels
GAIN = 0.9  # the halo's light, as a share of the particles' own
BRIGHTEST = 90.0  # of 255


def light_buffers(surface: pygame.Surface, parts: int) -> Floats3:
    """(3 × parts, rows, columns): red, green and blue for each thread to add light to."""
    return np.zeros((3 * parts, surface.get_height() // CELL + 1, surface.get_width() // CELL + 1), np.float32)


def add_halo(surface: pygame.Surface, light: Floats3) -> None:
    halo = np.empty(light.shape[1:], np.uint32)
    _blur(light, halo)
    _spread.split(kernels.threads(), *canvas_of(surface), halo)


@formula
def _smooth(source: Floats2, target: Floats2, gap: int) -> None:
    """Blur by 1-2-1 between cells `gap` apart: down into `target`, and then across back into `source`."""
    rows, columns = source.shape
    for row in range(rows):
        above, here, below = source[max(row - gap, 0)], source[row], source[min(row + gap, rows - 1)]
        for k in range(columns):
            target[row, k] = above[k] + here[k] + here[k] + below[k]
    for row in range(rows):
        here = target[row]
        for k in range(columns):
            before, after = np.uint64(max(k - gap, 0)), np.uint64(min(k + gap, columns - 1))
            source[row, k] = (here[before] + here[k] + here[k] + here[after]) * np.float32(1 / 16)


@kernel
def _blur(light: Floats3, halo: Pixels2) -> None:
    """Add up the threads' light, blur it, and pack it into `halo` with its peaks eased off and its hues kept."""
    rows, columns = halo.shape
    for layer in range(3, len(light)):
        for row in range(rows):
            for k in range(columns):
                light[layer % 3, row, k] += light[layer, row, k]
    scratch = np.empty((rows, columns), np.float32)
    for channel in range(3):
        for gap in (1, 2, 3):
            _smooth(light[channel], scratch, gap)
    for row in range(rows):
        for k in range(columns):
            red, green, blue = light[0, row, k], light[1, row, k], light[2, row, k]
            share = 1 / (CELL * CELL / GAIN + max(red, green, blue) / BRIGHTEST)
            halo[row, k] = int(red * share) << 16 | int(green * share) << 8 | int(blue * share)


@formula
def _between(first: Lanes, second: Lanes, step: int) -> Lanes:
    """The colour `step` pixels of the way across a cell."""
    return mixed(first, second, np.uint32(step * (256 // CELL)))


@kernel
def _spread(part: int, parts: int, pixels: Pixels1, clip: ClipRect, halo: Pixels2) -> None:
    """Enlarge the halo smoothly and add it. Each of its rows is widened once, for the rows of pixels on both sides."""
    pitch, left, top, right, bottom = band(clip, part, parts)
    rows, columns = halo.shape
    wide = np.zeros((2, (columns + 1) * CELL), np.uint32)  # it starts half a cell left of the surface
    first = (top - CELL // 2) // CELL
    for row in range(first, (bottom - CELL // 2) // CELL + 2):
        cells, above, below = halo[min(max(row, 0), rows - 1)], wide[(row + 1) & 1], wide[row & 1]
        for column in range(columns + 1):
            before, after = cells[max(column - 1, 0)], cells[min(column, columns - 1)]
            for step in range(CELL):
                below[np.uint64(column * CELL + step)] = _between(before, after, step)
        start = row * CELL - CELL // 2
        for y in range(max(start, top), min(start + CELL, bottom)):
            run = pixels[y * pitch + left : y * pitch + right]
            upper, lower = above[left + CELL // 2 :], below[left + CELL // 2 :]
            for x in range(len(run)):
                run[x] = brighter(run[x], _between(upper[x], lower[x], y - start))
