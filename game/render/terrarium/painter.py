"""Paints triangles on a surface: with the kernels in `game.render.raster.triangles`, or else with pygame."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pygame
import pygame.gfxdraw
from numpy.typing import NDArray

from game.render.raster.pixels import OPAQUE, pixel_array
from game.render.raster.triangles.fill import BAND_CELLS, Buffers, fill
from game.render.raster.triangles.inputs import NEAR, SKY, SOLID, TRANSLUCENT, Haze, Matrix, Triangles
from game.render.raster.triangles.setup import BOX, TERMS, TriangleTables, hazed, set_up
from game.render.terrarium.projection import Points3D, Projection
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Pixels1
from game.sim.base.packets import LANES, aligned_rows
from game.sim.base.vec3 import cross, dot

GUARD_BAND = 200  # pixels beyond the view at which pygame's polygons are cut, because it visits all their rows
DEPTH_MAP_CELL = 4  # pixels to a cell of the depth map that is made without numba
DEPTH_MAP_STEPS = 2**16  # to a unit of inverse depth, when that map is drawn as colours


def can_use_kernels() -> bool:
    """Whether the kernels that paint triangles are ready. Without them, a scene should be made of fewer triangles."""
    return kernels.fast(set_up, fill)


class TrianglePainter:
    """Paints batches of triangles. It keeps its buffers from frame to frame."""

    def __init__(self) -> None:
        self._terms = np.empty((0, TERMS), np.float32)
        self._boxes = np.empty((0, BOX), np.int32)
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
        """Paint the whole surface. If `with_depths`, return the inverse depth of what is solid, as (rows, columns)."""
        if not can_use_kernels():
            return _paint_in_order(surface, projection, triangles, backdrop, haze, with_depths)
        width, height = projection.size
        count = len(triangles.kinds)
        if count > len(self._terms):
            self._terms = aligned_rows(2 * count, np.float32)
            self._boxes = np.empty((2 * count, BOX), np.int32)
        if self._depths.shape != (shape := (height * with_depths, width)):
            self._depths = np.empty(shape, np.float32)
        tables = TriangleTables(self._terms[:count], self._boxes[:count], np.empty((2, count), np.int32))
        set_up.split(1 + count // 8000, triangles, Matrix.of(projection.matrix), width, height, haze, tables)
        buffers = Buffers(*pixel_array(surface), self._depths.ravel(), width)
        rows = BAND_CELLS // (width + LANES)
        fill.split(math.ceil(height / rows), tables, rows, backdrop, buffers)
        return self._depths if with_depths else None


def _paint_in_order(
    surface: pygame.Surface,
    projection: Projection,
    triangles: Triangles,
    backdrop: Pixels1,
    haze: Haze,
    with_depths: bool,
) -> Floats2 | None:
    """Paint without numba, by the painter's algorithm: sort the triangles by depth, and draw the farthest first."""
    starts = np.flatnonzero(np.diff(backdrop, prepend=0)).tolist()
    for top, bottom in zip(starts, [*starts[1:], len(backdrop)], strict=True):
        surface.fill(int(backdrop[top]), (0, top, projection.size[0], bottom - top))
    seen = projection.homogeneous(triangles.corners)
    order = _back_to_front(seen, triangles, projection.size)
    seen = seen.take(order, axis=2)
    triangles = triangles.only(order)
    colours = _flat_colours(triangles, seen[2].mean(axis=0), haze)
    for outline, colour in zip(_outlines(seen, projection.size), colours.tolist(), strict=True):
        if colour >= OPAQUE:
            pygame.draw.polygon(surface, colour, outline)
        else:
            pygame.gfxdraw.filled_polygon(
                surface, outline, (colour >> 16 & 255, colour >> 8 & 255, colour & 255, colour >> 24)
            )
    return _coarse_depths(seen[..., triangles.kinds == SOLID], projection.size) if with_depths else None


def _coarse_depths(seen: Points3D, size: tuple[int, int]) -> Floats2:
    """Make a small depth map, by painting each triangle with the inverse depth of its farthest corner as its colour."""
    cells = pygame.Surface([-(-side // DEPTH_MAP_CELL) for side in size], depth=32)
    steps = (DEPTH_MAP_STEPS / np.maximum(seen[2].max(axis=0), 2 * NEAR)).astype(int)
    shrunk = seen / np.array([DEPTH_MAP_CELL, DEPTH_MAP_CELL, 1])[:, None, None]
    for outline, step in zip(_outlines(shrunk, cells.get_size()), steps.tolist(), strict=True):
        pygame.draw.polygon(cells, step, outline)
    return np.ascontiguousarray(pygame.surfarray.array2d(cells).T / DEPTH_MAP_STEPS, np.float32)


def _sides_of_view(seen: Points3D, size: tuple[int, int], margin: float) -> Points3D:
    """How far points lie inside each of the five planes that bound the view."""
    x, y, depth = seen
    right, bottom = size[0] + margin, size[1] + margin
    return np.array([depth - NEAR, x + margin * depth, right * depth - x, y + margin * depth, bottom * depth - y])


def _back_to_front(seen: Points3D, triangles: Triangles, size: tuple[int, int]) -> NDArray[np.intp]:
    """The triangles that show, in the order to paint them.

    A solid triangle is sorted by its farthest corner and a translucent one by its nearest, so that shadows and planes
    come after the ground that they are over.
    """
    a, b, c = (tuple(seen[:, corner].astype(np.float64)) for corner in range(3))
    shows = ((dot(cross(b, c), a) > 0) | (triangles.kinds > SOLID)) & (triangles.colours.max(axis=0) >> 24 > 2)
    shown = np.flatnonzero(shows & (_sides_of_view(seen, size, 0) > 0).any(axis=1).all(axis=0))
    depths = seen[2][:, shown]
    kinds = triangles.kinds[shown]
    keys = [np.inf, depths.max(axis=0), depths.min(axis=0)]
    key = np.select([kinds == SKY, kinds == SOLID, kinds == TRANSLUCENT], keys, depths.mean(axis=0))
    return shown[np.argsort(-key, stable=True)]


def _outlines(seen: Points3D, size: tuple[int, int]) -> Iterator[Sequence[tuple[int, int]]]:
    """Each triangle's corners in pixels. The few that reach far out of the view or behind the eye are cut.

    They are made one at a time: thousands of them at once would set off the garbage collector every few frames.
    """
    sides = _sides_of_view(seen, size, GUARD_BAND)
    whole = sides.min(axis=(0, 1)) > 0
    xs, ys = (seen[:2] * whole / np.maximum(seen[2], NEAR)).astype(int).tolist()
    triangles = zip(*(zip(x, y, strict=True) for x, y in zip(xs, ys, strict=True)), strict=True)
    to_cut = iter(np.concatenate([sides[..., ~whole], seen[..., ~whole]]).T.tolist())
    for triangle, is_whole in zip(triangles, whole.tolist(), strict=True):
        if is_whole:
            yield triangle
        else:
            left = [(int(x / max(depth, NEAR)), int(y / max(depth, NEAR))) for *_, x, y, depth in _cut(next(to_cut))]
            yield left if len(left) > 2 else [(-GUARD_BAND, -GUARD_BAND)] * 3


def _cut(polygon: list[list[float]]) -> list[list[float]]:
    """Clip a polygon to the view (Sutherland and Hodgman 1974). Each corner begins with its five `_sides_of_view`."""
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


def _flat_colours(triangles: Triangles, depth: Points3D, haze: Haze) -> Pixels1:
    """One colour for each triangle, halfway from base to tip, and hazed."""
    base, tip = triangles.colours
    halfway = (base & tip) + ((base ^ tip) >> 1 & 0x7F7F7F7F)  # the mean of all four channels at once
    colours: Pixels1 = hazed(halfway, depth, triangles.kinds == SKY, haze) | halfway & OPAQUE
    return colours
