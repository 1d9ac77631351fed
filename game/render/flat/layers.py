"""Draws the layers of a 2D world on its backdrop. Each layer becomes one or two coats: see `raster/coats.py`."""

import functools
import math

import numpy as np
import pygame

from game.render.flat import field
from game.render.flat.camera import Camera
from game.render.flat.smooth_paint import SmoothPaint
from game.render.flat.tufts import blade_heights, side_for
from game.render.palette import FIELD, Colour, rgb
from game.render.raster.blur import blurred, bordered
from game.render.raster.coats import (
    GLOW,
    GRASS,
    HAZE,
    SOIL,
    ZONE,
    Channels,
    Coats,
    Samples,
    paint_coats,
    with_glow,
    with_grass,
    with_soft_zone,
    with_wash,
)
from game.render.raster.pixels import canvas_of, direct_surface
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints1
from game.sim.base.packets import LANES
from game.sim.layers.grid import grid_for
from game.sim.model.layer import Layer
from game.sim.model.state import State

SOIL_COLOUR = rgb("#281C14")
SOIL_OPACITY = np.float32(0.9)
HAZE_OPACITY = np.float32(0.3)  # at a value of 1
FAINT_ZONE = 0.02  # the value at which a zone begins to show
LOWEST_ZONE = np.float32(0.72)  # the level that it then has
LEAST_SHARPNESS = 9.0  # pixels; with less, the rim of a zone would spread all over it
CELLS_IN_A_TILE = 30  # along one side of the texture of grass
CELLS_IN_AN_EDGE = 2.2  # over which the level of a painted zone falls from 1 to 0, once it has been blurred
FAINT_GLOW = 0.015  # the value at which a glow begins to show
FULL_GLOW = 50.0  # the value at which it is as bright as it can be
TRACE = np.float32(1e-4)  # a value that counts as nothing
MEAN_BLADE = 0.25  # the height of the grass everywhere, without numba
NO_BLADES = np.zeros((1, 1), np.float32)


class LayerPainter:
    def __init__(self) -> None:
        self._smooth: dict[str, SmoothPaint] = {}  # by the layer's name

    def paint(self, surface: pygame.Surface, camera: Camera, state: State, scale: float) -> None:
        """Paint the whole surface with the backdrop and any layers on it, and leave it clipped to the viewport."""
        self._smooth = {layer.name: self._smooth.get(layer.name) or SmoothPaint() for layer in state.layers}
        if not state.layers:
            field.draw_backdrop(surface, camera, scale)
        elif kernels.fast(paint_coats):
            _draw_with_kernel(surface, camera, self._coats(state), scale)
        else:
            field.draw_backdrop(surface, camera, scale)
            _draw_with_pygame(surface, camera, self._coats(state))

    def _coats(self, state: State) -> Coats:
        """The coats of all the layers, from the bottom to the top."""
        wraps = state.space.wraps
        found: list[tuple[int, Colour, Floats2]] = []
        soils = []
        for layer in state.layers:
            values = state.cells[layer.name].values
            if layer.look == "glow":
                found.append((GLOW, rgb(layer.colour), _brightness(values)))
            elif layer.look == "grass":
                found.append((GRASS, rgb(layer.colour), np.sqrt(_levels(values)) * _patchiness(values.shape)))
                soils.append(self._smooth[layer.name].of(layer, state))
            elif layer.diffusion:  # it spreads, so it has no edge to outline
                found.append((HAZE, rgb(layer.colour), HAZE_OPACITY * np.sqrt(blurred(_levels(values), wraps))))
            else:
                found.append((ZONE, rgb(layer.colour), self._zone(layer, state)))
        if soils:
            found.append((SOIL, SOIL_COLOUR, SOIL_OPACITY * functools.reduce(np.maximum, soils)))
        kinds, colours, grids = zip(*sorted(found, key=lambda coat: coat[0]), strict=True)
        return Coats(np.array(kinds, np.int32), np.array(colours, np.float32), bordered(grids, wraps))

    def _zone(self, layer: Layer, state: State) -> Floats2:
        """The levels of a zone. They are 0 or high, so they cross the level of the outline only at the zone's edge."""
        cells = state.cells[layer.name]
        wraps = state.space.wraps
        levels = (LOWEST_ZONE + (1 - LOWEST_ZONE) * _levels(cells.values)) * (cells.values > FAINT_ZONE)
        # Anti-alias the edges of the paint, but only where that paint has not been eaten.
        edges = self._smooth[layer.name].edges_of(layer, state)
        level_per_paint = np.minimum(blurred(levels, wraps) / edges.paint_nearby, 2)
        levels += level_per_paint * edges.correction
        return blurred(_levels(levels), wraps)


def _levels(values: Floats2) -> Floats2:
    """Values as levels from 0 to 1. Tiny ones become 0, because a processor is very slow on the tiniest floats."""
    levels: Floats2 = values.clip(TRACE, np.float32(1))
    levels -= TRACE
    return levels


def _brightness(values: Floats2) -> Floats2:
    """A logarithmic tone curve, so that a faint trail and one a thousand times as strong can both be seen."""
    strength = np.clip(values, 1e-3, FULL_GLOW) - np.float32(1e-3)
    share = np.log(1 + strength * np.float32(1 / FAINT_GLOW)) * np.float32(1 / math.log(1 + FULL_GLOW / FAINT_GLOW))
    levels: Floats2 = share * (np.float32(0.3) + np.float32(0.65) * share)
    return levels


@functools.lru_cache(2)
def _patchiness(shape: tuple[int, int]) -> Floats2:
    """Smooth noise a little under 1. It makes some grass lusher than the rest, which hides the repeats of the tile."""
    noise = np.random.default_rng(0).random(shape, np.float32)
    for _ in range(10):
        noise = blurred(noise, (True, True))
    patchiness: Floats2 = np.clip(0.9 + 1.6 * (noise - 0.5), 0.8, 1)
    return patchiness


def _cell_count(camera: Camera, axis: int) -> int:
    grid = grid_for(camera.space.size)
    return grid.rows if axis else grid.columns


def _cell_pixels(camera: Camera, axis: int) -> float:
    return camera.space.size[axis] * camera.scale / _cell_count(camera, axis)


def _tile_cells(camera: Camera, axis: int) -> float:
    """The cells to a side of the texture of grass. A whole number of tiles fits the world, so no seam shows."""
    count = _cell_count(camera, axis)
    return count / max(1, round(count / CELLS_IN_A_TILE))


def _tile_pixels(camera: Camera, axis: int) -> int:
    return side_for(_tile_cells(camera, axis) * _cell_pixels(camera, axis))


@functools.lru_cache(4)
def _samples(camera: Camera, axis: int) -> Samples:
    count = _cell_count(camera, axis)
    middles = np.arange(camera.viewport.topleft[axis], camera.viewport.bottomright[axis]) + 0.5
    places = (middles - camera.origin[axis]) / _cell_pixels(camera, axis)  # in cells
    places = places % count if camera.space.wraps[axis] else np.clip(places, 0, count)
    cells = np.minimum(places.astype(np.int32), count - 1)
    share = places - cells
    before = (1 - share) ** 2 / 2
    after = share**2 / 2
    side = _tile_pixels(camera, axis)
    texels = (places * (side / _tile_cells(camera, axis))).astype(np.int32) % side
    weights = np.zeros((3, len(cells) + LANES), np.float32)
    weights[:, : len(cells)] = before, 1 - before - after, after
    return Samples(cells, weights, texels, _runs(cells, 0), _runs(texels, 1))


def _runs(numbers: Ints1, step: int) -> Ints1:
    """The bounds of the runs in which each number is `step` more than the one before.

    >>> _runs(np.array([4, 5, 6, 0, 1]), 1).tolist()
    [0, 3, 5]
    """
    bounds = np.ones(len(numbers) + 1, np.bool_)
    bounds[1:-1] = np.diff(numbers) != step
    return np.flatnonzero(bounds).astype(np.int32)


def _draw_with_kernel(surface: pygame.Surface, camera: Camera, coats: Coats, scale: float) -> None:
    """The kernel writes each pixel of the viewport once, so the backdrop is not drawn first."""
    field.draw_margins(surface, camera)
    across = _samples(camera, 0)
    down = _samples(camera, 1)
    tufts = blade_heights((_tile_pixels(camera, 0), _tile_pixels(camera, 1))) if GRASS in coats.kinds else NO_BLADES
    sharpness = np.float32(max(CELLS_IN_AN_EDGE * _cell_pixels(camera, 0), LEAST_SHARPNESS))
    backdrop = field.backdrop_rows(camera, scale)
    paint_coats.split(4 * kernels.threads(), *canvas_of(surface), *backdrop, coats, across, down, tufts, sharpness)


def _draw_with_pygame(surface: pygame.Surface, camera: Camera, coats: Coats) -> None:
    """Without numba: colour the cells that are in view, and let pygame enlarge them. There are no blades or rims."""
    (columns, left, right), (rows, top, bottom) = _cells_in_view(camera, 0), _cells_in_view(camera, 1)
    channels: Channels = np.float32(FIELD[0]), np.float32(FIELD[1]), np.float32(FIELD[2])
    for kind, colour, levels in zip(coats.kinds, map(tuple, coats.colours), coats.levels, strict=True):
        if kind in (SOIL, HAZE):
            channels = with_wash(channels, colour, levels)
        elif kind == GRASS:
            channels = with_grass(channels, colour, levels, np.float32(MEAN_BLADE))
        elif kind == ZONE:
            channels = with_soft_zone(channels, colour, levels)
        else:
            channels = with_glow(channels, colour, levels)
    red, green, blue = (np.minimum(channel, 255).astype(np.uint32) for channel in channels)
    small = direct_surface((len(columns), len(rows)))
    pygame.surfarray.pixels2d(small).T[:] = (red << 16 | green << 8 | blue).take(rows, axis=0).take(columns, axis=1)
    large = pygame.transform.smoothscale(small, (right - left, bottom - top))
    surface.blit(large, (left, top), special_flags=pygame.BLEND_RGB_MAX)  # the backdrop's dots and edges still show


def _cells_in_view(camera: Camera, axis: int) -> tuple[list[int], int, int]:
    """The cells along an axis, as indices into a bordered grid, and the pixels at the middles of the first and last."""
    count = _cell_count(camera, axis)
    step = _cell_pixels(camera, axis)
    origin = camera.origin[axis] + step / 2
    first = math.floor((camera.viewport.topleft[axis] - origin) / step)
    last = math.ceil((camera.viewport.bottomright[axis] - origin) / step)
    cells = np.arange(first, last + 1)
    cells = cells % count if camera.space.wraps[axis] else np.clip(cells, 0, count - 1)
    return (cells + 1).tolist(), round(origin + first * step), round(origin + last * step)
