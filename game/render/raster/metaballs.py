"""Draws many drops as one body, by the method of metaballs (Blinn 1982).

1. Each drop adds a smooth bump of density, and of its colour, to the nodes of a coarse grid. This is called splatting.
2. Each pixel interpolates the density from the four nodes round it.
3. The body is wherever the density is above `SURFACE`. It has a bright rim where the density is only just above.

The edge is found for each pixel, so it is sharp although the grid is coarse.
Without numba the rim is not whitened, and pale colours are no more opaque than others.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from game.render.raster.particles.upscale import between
from game.render.raster.pixels import ClipRect, band, bands_for, canvas_of, mixed, tinted
from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Numeric, Pixels1, formula, kernel
from game.sim.base.vec3 import larger, smaller

# A lone drop has a density of 1 at its centre, and the inside of a pool has about 3.
SURFACE = 1.1
SLOPE = 3.5  # about how much the density rises in one radius, going in through the surface
RIM = 0.25  # the rim's width, in radii
OPACITY, RIM_OPACITY = 0.5, 0.95
PALE = 64  # a colour gets more opaque as its weakest channel rises above this. Thin white on black would look grey.
WHITE = 0xFFFFFF
FACING_UP, FACING_ASIDE = 200, 30  # how white the rim is, out of 256. The light comes from above.
LARGEST_CELL = 16  # pixels. With more, the surface would show corners.
LEAST_RADIUS = 1.5  # cells. A smaller bump could fall between the nodes.

DENSITY, RED, GREEN, BLUE = range(4)  # a node's numbers. The colours are sums, weighted by density.
_ZERO, _ONE = np.float32(0), np.float32(1)


class NodeGrid(NamedTuple):
    nodes: Floats3  # (rows, columns, 4)
    left: int  # the pixel of the first node
    top: int
    cell: int  # pixels between nodes


def draw_metaballs(surface: pygame.Surface, spots: Floats2, colours: Floats2, radius: float) -> Floats1:
    """Draw drops at (2, n) spots in (3, n) colours, and return the density at each. A bump has `radius` pixels.

    There must be at least one spot, and none may be far outside the clip.
    """
    fast = kernels.fast(_splat, _shade)
    cell = min(max(math.ceil(radius / (3 if fast else 2)), 2), LARGEST_CELL)
    spread = max(radius, LEAST_RADIUS * cell)
    height = (radius / spread) ** 2  # a bump that is made wider is also made lower
    reach = spread / cell
    # The grid covers all the bumps, with a border of empty nodes.
    corner = (np.floor(spots.min(axis=1) / cell - reach) - 2).astype(np.float32)
    places = (spots - np.float32(0.5)) / np.float32(cell) - corner[:, None]
    columns, rows = (int(each + reach) + 4 for each in places.max(axis=1))
    grid = NodeGrid(np.zeros((rows, columns, 4), np.float32), int(corner[0]) * cell, int(corner[1]) * cell, cell)
    if fast:
        _splat(grid.nodes, places, colours, np.float32(reach), np.float32(height))
        _shade.split(bands_for(surface.get_clip()), *canvas_of(surface), grid, np.float32(spread / SLOPE))
    else:
        _splat_with_numpy(grid.nodes, places, colours, reach, height)
        _shade_with_pygame(surface, grid, spread / SLOPE)
    column, row = np.rint(places).astype(np.intp)
    densities: Floats1 = grid.nodes.take((row * columns + column) * 4 + DENSITY)
    return densities


@formula
def _bump(across: Numeric, down: Numeric) -> Numeric:
    """The density that a drop adds at this offset, in radii. It falls smoothly from 1 to 0."""
    nearness = larger(_ONE - across * across - down * down, _ZERO)
    return nearness * nearness


@formula
def _rim_and_opacity(density: Numeric, paleness: Numeric, pixels_per_density: Numeric) -> tuple[Numeric, Numeric]:
    """How much a pixel is part of the rim, and how opaque it is. Both are from 0 to 1, and so is `paleness`."""
    excess = density - np.float32(SURFACE)
    cover = smaller(larger(excess * pixels_per_density + np.float32(0.5), _ZERO), _ONE)
    rim = smaller(larger(_ONE - excess * np.float32(1 / (RIM * SLOPE)), _ZERO), _ONE)
    return rim, cover * (np.float32(OPACITY) + np.float32(RIM_OPACITY - OPACITY) * larger(rim, paleness))


def _splat_with_numpy(nodes: Floats3, places: Floats2, colours: Floats2, reach: float, height: float) -> None:
    rows, columns, _ = nodes.shape
    steps = np.arange(math.ceil(2 * reach), dtype=np.float32)[:, None]
    x, y = (np.ceil(along - reach) + steps for along in places)  # the nodes near each drop, as (steps, n)
    weights = height * _bump((x - places[0])[None] / reach, (y - places[1])[:, None] / reach)
    indices = (y.astype(np.intp)[:, None] * columns + x.astype(np.intp)).ravel()
    for channel, amounts in enumerate((1, *colours)):
        nodes[..., channel] = np.bincount(indices, (weights * amounts).ravel(), rows * columns).reshape(rows, columns)


def _shade_with_pygame(surface: pygame.Surface, grid: NodeGrid, pixels_per_density: float) -> None:
    """Enlarge a picture whose alpha holds the density. Then turn each pixel's density into its opacity."""
    alpha_per_density = 64
    density = grid.nodes[..., DENSITY, None]
    rows, columns, _ = density.shape
    channels = np.dstack([grid.nodes[..., RED:] / np.maximum(density, 1e-9), density * alpha_per_density])
    coarse = pygame.image.frombytes(np.minimum(channels, 255).astype(np.uint8).tobytes(), (columns, rows), "RGBA")
    body = pygame.transform.smoothscale(coarse, ((columns - 1) * grid.cell, (rows - 1) * grid.cell))
    _, opacities = _rim_and_opacity(np.arange(256) / alpha_per_density, 0, pixels_per_density)
    alpha = pygame.surfarray.pixels_alpha(body).T
    alpha[:] = (255 * opacities).astype(np.uint8)[alpha]
    del alpha  # it locks the surface
    surface.blit(body, (grid.left, grid.top))


@kernel
def _splat(nodes: Floats3, places: Floats2, colours: Floats2, reach: np.float32, height: np.float32) -> None:
    numbers = nodes.reshape(-1)
    columns = nodes.shape[1]
    per_cell = _ONE / reach
    steps = math.ceil(2 * reach)
    for i in range(places.shape[1]):
        x, y = places[0, i], places[1, i]
        red, green, blue = colours[0, i], colours[1, i], colours[2, i]
        left, top = math.ceil(x - reach), math.ceil(y - reach)
        for row in range(top, top + steps):
            down = (np.float32(row) - y) * per_cell
            across = (np.float32(left) - x) * per_cell
            at = np.uint64((row * columns + left) * 4)
            for _ in range(steps):
                weight = height * _bump(across, down)
                numbers[at + np.uint64(DENSITY)] += weight
                numbers[at + np.uint64(RED)] += weight * red
                numbers[at + np.uint64(GREEN)] += weight * green
                numbers[at + np.uint64(BLUE)] += weight * blue
                across += per_cell
                at += np.uint64(4)


@formula
def _paint_of(nodes: Floats3, row: int, column: int) -> Numeric:
    """A node's mean colour. The top byte is how white the rim is there, which depends on the way that it faces."""
    density = nodes[row, column, DENSITY]
    if density == 0:  # this also keeps the reads below off the grid's border
        return np.uint32(0)
    down = nodes[row + 1, column, DENSITY] - nodes[row - 1, column, DENSITY]
    across = nodes[row, column + 1, DENSITY] - nodes[row, column - 1, DENSITY]
    upward = larger(down, _ZERO) / (abs(down) + abs(across) + np.float32(1e-6))
    paint = int(np.float32(FACING_ASIDE) + np.float32(FACING_UP - FACING_ASIDE) * upward)
    per_density = _ONE / density
    for channel in range(RED, BLUE + 1):
        paint = paint << 8 | min(int(nodes[row, column, channel] * per_density), 255)
    return np.uint32(paint)


@formula
def _paleness(paint: Numeric) -> Numeric:
    """1 for white. It is 0 or less for a strong colour."""
    weakest = smaller(smaller(np.int32(paint >> 16 & 255), np.int32(paint >> 8 & 255)), np.int32(paint & 255))
    return (np.float32(weakest) - np.float32(PALE)) * np.float32(1 / (255 - PALE))


@formula
def _widen(nodes: Floats3, row: int, cell: int, densities: Floats1, paints: Pixels1) -> tuple[int, int]:
    """Interpolate a row of nodes to one density and one paint a pixel. Return the range that has any density."""
    first, end = len(densities), 0
    densities[:] = 0
    per_pixel = _ONE / np.float32(cell)
    next_paint = np.uint32(0)
    for column in range(nodes.shape[1] - 1):
        density, next_density = nodes[row, column, DENSITY], nodes[row, column + 1, DENSITY]
        if density + next_density > 0:
            paint = next_paint
            next_paint = _paint_of(nodes, row, column + 1)
            first, end = min(first, column * cell), (column + 1) * cell
            for step in range(cell):
                share = np.float32(step) * per_pixel
                at = np.uint64(column * cell + step)
                densities[at] = density + (next_density - density) * share
                paints[at] = between(paint, next_paint, np.uint32(np.int32(share * np.float32(256))))
    return first, end


@kernel
def _shade(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, grid: NodeGrid, pixels_per_density: np.float32
) -> None:
    """Draw one band. Each row of nodes is widened once, and serves the rows of pixels on both sides of it."""
    pitch, left, top, right, bottom = band(clip, part, parts)
    nodes, grid_left, grid_top, cell = grid
    densities = np.zeros((2, nodes.shape[1] * cell), np.float32)
    paints = np.zeros((2, nodes.shape[1] * cell), np.uint32)
    first_row = max((top - grid_top) // cell, 0)
    below = (0, 0)
    for row in range(first_row, min((bottom - grid_top) // cell + 2, len(nodes))):
        density_above, density_below = densities[(row + 1) & 1], densities[row & 1]
        paint_above, paint_below = paints[(row + 1) & 1], paints[row & 1]
        above = below
        below = _widen(nodes, row, cell, density_below, paint_below)
        first = max(min(above[0], below[0]), left - grid_left)
        end = min(max(above[1], below[1]), right - grid_left)
        if row == first_row or first >= end:
            continue
        start = grid_top + (row - 1) * cell
        for y in range(max(start, top), min(start + cell, bottom)):
            share = np.float32(y - start) / np.float32(cell)
            paint_share = np.uint32(256 * (y - start) // cell)
            shift = np.uint64(y * pitch + grid_left)
            for x in range(np.uint64(first), np.uint64(end)):
                density = density_above[x] + (density_below[x] - density_above[x]) * share
                paint = between(paint_above[x], paint_below[x], paint_share)
                rim, opacity = _rim_and_opacity(density, _paleness(paint), pixels_per_density)
                whiteness = np.uint32(np.int32(rim * np.float32(np.int32(paint >> 24))))
                colour = mixed(paint, np.uint32(WHITE), whiteness)
                pixels[shift + x] = tinted(pixels[shift + x], colour, np.int32(opacity * np.float32(256)))
