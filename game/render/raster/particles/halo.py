"""The glow round hot particles, known as bloom. It is drawn only with numba, and has no plain form.

The particles' light is gathered on a coarse grid, blurred there, enlarged, and added to the picture.
"""

import numpy as np
import pygame

from game.render.raster.particles.upscale import coarse_shape, enlarge_onto
from game.render.raster.pixels import ClipRect
from game.sim.base.kernels import Floats2, Floats3, Numeric, Pixels2, formula, kernel

GAIN = 0.9  # the halo's light, as a share of the particles' own
BRIGHTEST = 90.0  # of 255


def cell_for(surface: pygame.Surface) -> int:
    """The width of the grid's cells in pixels. A large picture has a wider halo, like everything else in it."""
    return 16 if min(surface.get_size()) > 1200 else 8


def light_buffers(surface: pygame.Surface, parts: int) -> Floats3:
    """Empty grids, (3 × parts, rows, columns): a red, a green and a blue one for each part of a kernel."""
    return np.zeros((3 * parts, *coarse_shape(surface, cell_for(surface))), np.float32)


def add_halo(surface: pygame.Surface, light: Floats3) -> None:
    halo = np.empty(light.shape[1:], np.uint32)
    cell = cell_for(surface)
    _blur(light, halo, cell)
    enlarge_onto(surface, halo, cell)


@formula
def light_up(light: Floats3, cell: int, clip: ClipRect, at: Numeric, energy: float, paint: np.uint32) -> None:
    """Add a particle's light to the first three grids of `light`, if the particle glows and is in the clip."""
    x, y = at
    if light.size > 0 and paint >> 24 == 0 and clip.left <= x < clip.right and clip.top <= y < clip.bottom:
        row, column = np.uint64(int(y * (1 / cell))), np.uint64(int(x * (1 / cell)))
        for channel in range(3):
            light[channel, row, column] += energy * (paint >> (16 - 8 * channel) & 255)


@formula
def _smooth(source: Floats2, target: Floats2, gap: int) -> None:
    """Blur `source` in place, with weights 1, 2, 1 on cells that are `gap` apart.

    The first pass blurs vertically into `target`, and the second blurs horizontally back into `source`.
    """
    rows, columns = source.shape
    for row in range(rows):
        above = source[max(row - gap, 0)]
        here = source[row]
        below = source[min(row + gap, rows - 1)]
        for k in range(columns):
            target[row, k] = above[k] + here[k] + here[k] + below[k]
    for row in range(rows):
        here = target[row]
        before = here
        middle = here[gap:]
        after = here[2 * gap :]
        blurred = source[row, gap:]
        for k in range(len(after)):
            blurred[k] = (before[k] + middle[k] + middle[k] + after[k]) * np.float32(1 / 16)
        for inset in range(min(gap, columns)):  # the ends are done here, so that the loop above vectorises
            for k in (inset, columns - 1 - inset):
                sides = here[max(k - gap, 0)] + here[min(k + gap, columns - 1)]
                source[row, k] = (sides + here[k] + here[k]) * np.float32(1 / 16)


@kernel
def _blur(light: Floats3, halo: Pixels2, cell: int) -> None:
    """Add up the parts' light, blur it, and pack it into `halo`. Bright peaks are dimmed without changing hue."""
    rows, columns = halo.shape
    for plane in range(3, len(light)):
        for row in range(rows):
            for k in range(columns):
                light[plane % 3, row, k] += light[plane, row, k]
    scratch = np.empty((rows, columns), np.float32)
    for channel in range(3):
        for gap in (1, 2, 3):
            _smooth(light[channel], scratch, gap)
    for row in range(rows):
        for k in range(columns):
            red, green, blue = light[0, row, k], light[1, row, k], light[2, row, k]
            share = np.float32(1) / (np.float32(cell * cell / GAIN) + max(red, green, blue) * np.float32(1 / BRIGHTEST))
            halo[row, k] = np.int32(red * share) << 16 | np.int32(green * share) << 8 | np.int32(blue * share)
