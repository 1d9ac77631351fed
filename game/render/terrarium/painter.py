"""Paints triangles on a surface: through the numba rasteriser, or else from back to front with plain pygame calls."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pygame
import pygame.gfxdraw
from numpy.typing import NDArray

from game.render.pixels import OPAQUE, pixels_of
from game.render.terrarium import raster
from game.render.terrarium.projection import NEAR, Matrix, Points, Projection
from game.render.terrarium.triangle_setup import BOX, TERMS, Bins, Tables, hazed, set_up, sort_into_bands
from game.render.terrarium.triangles import SKY, SOLID, TRANSLUCENT, Haze, Triangles
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Pixels1
from game.sim.base.vec3 import cross, dot

GUARD = 200  # pixels beyond the view at which pygame's polygons are cut, because it walks every row of them
COARSE = 4  # pixels to a cell of the depth map that is made without numba
DEPTH_STEPS = 2**16  # to a unit of inverse depth, when that map is drawn as colours


class TrianglePainter:
    """It keeps its buffers from frame to frame."""

    def __init__(self) -> None:
        self._terms, self._boxes = np.empty((0, TERMS), np.float32), np.empty((0, BOX), np.int32)
        self._depths: Floats2 = np.empty((0, 0), np.float32)

    def paint(
        self,
        surface: pygame.Surface,
        projection: Projection,
        triangles: Triangles,
        backdrop: Pixels1,
        haze: Haze,
        with_depths: bool,
    ) -> Floats2 | None:
        """Cover the surface. If asked, return the inverse depth of what is solid, as (rows, columns)."""
        if not kernels.fast():
            return _paint_in_order(surface, projection, triangles, backdrop, haze, with_depths)
        (width, height), count = projection.size, len(triangles.kinds)
        if count > len(self._terms):
            self._terms = np.empty((2 * count, TERMS), np.float32)
            self._boxes = np.empty((2 * count, BOX), np.int32)
        if self._depths.shape != (shape := (height * with_depths, width)):
            self._depths = np.empty(shape, np.float32)
        tables = Tables(self._terms[:count], self._boxes[:count], np.empty((2, count), np.int32))
        set_up.split(1 + count // 8000, triangles, Matrix.of(projection.matrix), width, height, haze, tables)
        buffers = raster.Buffers(*pixels_of(surface), self._depths.ravel(), width)
        rows = raster.BAND_CELLS // (width + raster.STRIDE)
        starts = np.zeros(math.ceil(height / rows) + 1, np.int32)
        bins = Bins(rows, starts, sort_into_bands(tables.rows, rows, starts))
        raster.fill.split(len(starts) - 1, tables, bins, backdrop, buffers)
        return self._depths if with_depths else None


def _paint_in_order(
    surface: pygame.Surface,
    projection: Projection,
    triangles: Triangles,
    backdrop: Pixels1,
    haze: Haze,
    with_depths: bool,
) -> Floats2 | None:
    starts = np.flatnonzero(np.diff(backdrop, prepend=0)).tolist()
    for top, bottom in zip(starts, [*starts[1:], len(backdrop)], strict=True):
        surface.fill(int(backdrop[top]), (0, top, projection.size[0], bottom - top))
    seen = projection.homogeneous(triangles.corners)
    order = _back_to_front(seen, triangles, projection.size)
    seen, triangles = seen.take(order, axis=2), triangles.only(order)
    colours = _flat_colours(triangles, seen[2].mean(axis=0), haze)
    for outline, colour in zip(_outlines(seen, projection.size), colours.tolist(), strict=True):
        if colour >= OPAQUE:
            pygame.draw.polygon(surface, colour, outline)
        else:
            pygame.gfxdraw.filled_polygon(
                surface, outline, (colour >> 16 & 255, colour >> 8 & 255, colour & 255, colour >> 24)
            )
    return _coarse_depths(seen[..., triangles.kinds == SOLID], projection.size) if with_depths else None


def _coarse_depths(seen: Points, size: tuple[int, int]) -> Floats2:
    """Paint the triangles again, small, each with the inverse depth of its farthest corner for a colour."""
    cells = pygame.Surface([-(-side // COARSE) for side in size], depth=32)
    steps = (DEPTH_STEPS / np.maximum(seen[2].max(axis=0), 2 * NEAR)).astype(int)
    shrunk = seen / np.array([COARSE, COARSE, 1])[:, None, None]
    for outline, step in zip(_outlines(shrunk, cells.get_size()), steps.tolist(), strict=True):
        pygame.draw.polygon(cells, step, outline)
    return np.ascontiguousarray(pygame.surfarray.array2d(cells).T / DEPTH_STEPS, np.float32)


def _sides_of_view(seen: Points, size: tuple[int, int], margin: float) -> Points:
    """How far points lie inside each of the five planes that bound the view."""
    x, y, depth = seen
    right, bottom = size[0] + margin, size[1] + margin
    return np.array([depth - NEAR, x + margin * depth, right * depth - x, y + margin * depth, bottom * depth - y])


def _back_to_front(seen: Points, triangles: Triangles, size: tuple[int, int]) -> NDArray[np.intp]:
    """The triangles that show, in the order to paint them.

    What is solid goes by its farthest corner and what is translucent by its nearest, so that shadows and planes
    come after the ground that they are over.
    """
    a, b, c = (tuple(seen[:, corner].astype(np.float64)) for corner in range(3))
    shows = ((dot(cross(b, c), a) > 0) | (triangles.kinds > SOLID)) & (triangles.colours.max(axis=0) >> 24 > 2)
    shown = np.flatnonzero(shows & (_sides_of_view(seen, size, 0) > 0).any(axis=1).all(axis=0))
    depths, kinds = seen[2][:, shown], triangles.kinds[shown]
    keys = [np.inf, depths.max(axis=0), depths.min(axis=0)]
    key = np.select([kinds == SKY, kinds == SOLID, kinds == TRANSLUCENT], keys, depths.mean(axis=0))
    return shown[np.argsort(-key, stable=True)]


def _outlines(seen: Points, size: tuple[int, int]) -> Iterator[Sequence[tuple[int, int]]]:
    """Each triangle's corners in pixels. The few that reach far out of the view or behind the eye are cut.

    They are made one at a time: thousands of them at once would set off the garbage collector every few frames.
    """
    sides = _sides_of_view(seen, size, GUARD)
    whole = sides.min(axis=(0, 1)) > 0
    xs, ys = (seen[:2] * whole / np.maximum(seen[2], NEAR)).astype(int).tolist()
    triangles = zip(*(zip(x, y, strict=True) for x, y in zip(xs, ys, strict=True)), strict=True)
    to_cut = iter(np.concatenate([sides[..., ~whole], seen[..., ~whole]]).T.tolist())
    for triangle, is_whole in zip(triangles, whole.tolist(), strict=True):
        if is_whole:
            yield triangle
        else:
            left = [(int(x / max(depth, NEAR)), int(y / max(depth, NEAR))) for *_, x, y, depth in _cut(next(to_cut))]
            yield left if len(left) > 2 else [(-GUARD, -GUARD)] * 3


def _cut(polygon: list[list[float]]) -> list[list[float]]:
    """The part of a polygon within the view. Each corner begins with its five `_sides_of_view`."""
    for side in range(5):
        kept = []
        for start, end in zip(polygon[-1:] + polygon[:-1], polygon, strict=True):
            if (start[side] > 0) != (end[side] > 0):
                share = start[side] / (start[side] - end[side])
                kept.append([a + (b - a) * share for a, b in zip(start, end, strict=True)])
            if end[side] > 0:
                kept.append(end)
        polygon = kept
    return polygon


def _flat_colours(triangles: Triangles, depth: Points, haze: Haze) -> Pixels1:
    """One colour for each triangle, halfway from base to tip, and hazed."""
    base, tip = triangles.colours
    halfway = (base & tip) + ((base ^ tip) >> 1 & 0x7F7F7F7F)  # the mean of all four channels at once
    colours: Pixels1 = hazed(halfway, depth, triangles.kinds == SKY, haze) | halfway & OPAQUE
    return colours
