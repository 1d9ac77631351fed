"""The glow round hot particles: their light is gathered on a coarse grid, blurred there, and added to the picture."""

import numpy as np
import pygame

from game.render.particles.layers import enlarge_onto, layer_shape
from game.render.pixels import ClipRect
from game.sim.base.kernels import Floats2, Floats3, Numeric, Pixels2, formula, kernel

GAIN = 0.9  # the halo's light, as a share of the particles' own
BRIGHTEST = 90.0  # of 255


def cell_for(surface: pygame.Surface) -> int:
    """The pixels to a side of the grid's cells. A large picture has a wider halo, like everything else in it."""
    return 16 if min(surface.get_size()) > 1200 else 8


def light_buffers(surface: pygame.Surface, parts: int) -> Floats3:
    """(3 × parts, rows, columns): red, green and blue for each thread to add light to."""
    return np.zeros((3 * parts, *layer_shape(surface, cell_for(surface))), np.float32)


def add_halo(surface: pygame.Surface, light: Floats3) -> None:
    halo, cell = np.empty(light.shape[1:], np.uint32), cell_for(surface)
    _blur(light, halo, cell)
    enlarge_onto(surface, halo, cell)


@formula
def light_up(light: Floats3, cell: int, clip: ClipRect, at: Numeric, energy: float, paint: np.uint32) -> None:
    """Add a particle to the first three layers of `light`, if it is hot and in the clip."""
    x, y = at
    if light.size > 0 and paint >> 24 == 0 and clip.left <= x < clip.right and clip.top <= y < clip.bottom:
        row, column = np.uint64(int(y * (1 / cell))), np.uint64(int(x * (1 / cell)))
        for channel in range(3):
            light[channel, row, column] += energy * (paint >> (16 - 8 * channel) & 255)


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
        before, middle, after, blurred = here, here[gap:], here[2 * gap :], source[row, gap:]
        for k in range(len(after)):
            blurred[k] = (before[k] + middle[k] + middle[k] + after[k]) * np.float32(1 / 16)
        for inset in range(min(gap, columns)):  # the ends are apart, so that the loop above is vectorised
            for k in (inset, columns - 1 - inset):
                sides = here[max(k - gap, 0)] + here[min(k + gap, columns - 1)]
                source[row, k] = (sides + here[k] + here[k]) * np.float32(1 / 16)


@kernel
def _blur(light: Floats3, halo: Pixels2, cell: int) -> None:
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
            share = np.float32(1) / (np.float32(cell * cell / GAIN) + max(red, green, blue) * np.float32(1 / BRIGHTEST))
            halo[row, k] = np.int32(red * share) << 16 | np.int32(green * share) << 8 | np.int32(blue * share)
