"""Draws the boids of a 2D world. `_draw` is the fast form of `_draw_with_pygame`.

The kernel is a scanline polygon fill. It works out how much of each pixel a boid's outline covers, so that edges are
smooth at any size. Small boids are handed to `stamps` instead.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
import pygame

from game.render.appearance import OUTLINES, icon
from game.render.raster.boids.bodies import Bodies, crowd_kernels_are_ready, near_band
from game.render.raster.boids.stamps import stamp_bodies
from game.render.raster.level_of_detail import (
    CROWD_STAMP_RADIUS,
    PIXEL_RADIUS,
    POLYGON_CROWD,
    POLYGON_RADIUS,
    STAMP_CROWD,
    STAMP_RADIUS,
)
from game.render.raster.pixels import ClipRect, band, canvas_of, mixed, prefetch_box, span, tinted
from game.render.raster.tiles import clamped
from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats2, Floats3, Ints1, Numeric, Pixels1, formula, kernel
from game.sim.base.packets import LANES, multiply_add
from game.sim.base.vec3 import smaller

SPRITE_TURNS = 48
AREA_PER_BAND = 10_000  # the sum of the squares of the boids' radii, in pixels, that is worth a band of its own


def are_stamped(bodies: Bodies) -> bool:
    """Whether the boids are small enough to be copied from ready-made stamps."""
    largest = CROWD_STAMP_RADIUS if len(bodies.rows) > STAMP_CROWD else STAMP_RADIUS
    return bodies.radius <= largest and crowd_kernels_are_ready()


def draw_bodies(surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...]) -> None:
    """Draw the boids by the best method for their size and number. `shapes` names the shape of each species."""
    if are_stamped(bodies):
        stamp_bodies(surface, bodies, shapes)
    elif kernels.fast(_draw):
        parts = kernels.parts_for(int(len(bodies.rows) * bodies.radius**2), AREA_PER_BAND, 3)
        _draw.split(parts, *canvas_of(surface), bodies, _outlines(shapes))
    elif bodies.radius <= PIXEL_RADIUS:
        _draw_as_pixels(surface, bodies)
    else:
        _draw_with_pygame(surface, bodies, shapes)


@functools.lru_cache(8)
def _outlines(shapes: tuple[str, ...]) -> Floats3:
    """The outlines as one array, (species, corners, 2). Each is closed and padded by repeating its first corner."""
    most = max(len(OUTLINES[shape]) for shape in shapes) + 1
    closed = [np.concatenate([OUTLINES[shape], [OUTLINES[shape][0]] * most])[:most] for shape in shapes]
    return np.array(closed, np.float32)


class _Scratch(NamedTuple):
    """Room for the kernel to work on one boid at a time."""

    corners: Floats2  # (corners, 2) pixels
    crossings: Floats3  # (rows, edges, 3): each edge's middle, steepness and signed height within the row
    counts: Ints1  # for each row, how many edges cross it
    extents: Floats2  # for each row, how far its edges reach to the left and to the right


@formula
def _find_crossings(scratch: _Scratch, first_row: int, end_row: int) -> None:
    """List the edges that cross each row of pixels, by following each edge down its own rows."""
    corners, crossings, counts, extents = scratch
    half, one = np.float32(0.5), np.float32(1)
    for k in range(end_row - first_row):
        counts[k], extents[k, 0], extents[k, 1] = 0, np.inf, -np.inf
    for k in range(len(corners) - 1):
        x, y, end_y = corners[k, 0], corners[k, 1], corners[k + 1, 1]
        if y == end_y:
            continue
        slope = (corners[k + 1, 0] - x) / (end_y - y)
        for row in range(max(math.floor(min(y, end_y)), first_row), min(math.ceil(max(y, end_y)), end_row)):
            top = np.float32(row)
            start, end = min(max(y, top), top + one), min(max(end_y, top), top + one)
            middle = x + (half * (start + end) - y) * slope
            wide = (end - start) * slope
            wide = np.sqrt(wide * wide + one)
            line = np.uint64(row - first_row)
            place = np.uint64(counts[line])
            crossings[line, place, 0], crossings[line, place, 1] = middle, one / wide
            crossings[line, place, 2] = end - start
            counts[line] += 1
            extents[line, 0] = min(extents[line, 0], middle - half * wide)
            extents[line, 1] = max(extents[line, 1], middle + half * wide)


@formula
def _fill_outline(
    pixels: Pixels1,
    clip: ClipRect,
    pose: Numeric,
    radius: float,
    paint: Numeric,
    scratch: _Scratch,
) -> None:
    """Fill one boid's outline. Each edge adds its signed height to the cover of the pixels on its right.

    A large boid is shaded on one side of its spine, like folded paper.
    """
    x, y, cos, sin = pose
    _, crossings, counts, extents = scratch
    shade = np.float32(min(max(radius - 6, 0.0) * 8, 50.0))
    first_row, end_row = span(y - radius - 0.5, y + radius + 0.5, clip.top, clip.bottom)
    prefetch_box(pixels, clip, span(x - radius, x + radius + LANES, clip.left, clip.right), (first_row, end_row))
    _find_crossings(scratch, first_row, end_row)
    for row in range(first_row, end_row):
        line = np.uint64(row - first_row)
        if not counts[line]:
            continue
        first, end = span(extents[line, 0], extents[line, 1], clip.left, clip.right)
        for column in range(first, end, LANES):
            middles = np.float32(packets.lane_numbers(LANES) + column) + 0.5
            covers = middles * 0
            for k in range(np.uint64(counts[line])):
                share = clamped(multiply_add(middles - crossings[line, k, 0], crossings[line, k, 1], 0.5))
                covers = multiply_add(share, crossings[line, k, 2], covers)
            side = clamped(multiply_add(x - middles, sin, (row + 0.5 - y) * cos + 0.5))
            shaded = mixed(paint, np.uint32(0), np.uint32(np.int32(shade * side)))
            cover = np.int32(multiply_add(smaller(np.abs(covers), 1), 256, 0.5))
            at = row * clip.pitch + column
            below = packets.load_some(pixels, at, LANES, clip.right - column)
            packets.store_some(pixels, at, tinted(below, shaded, cover), clip.right - column)


@kernel
def _draw(part: int, parts: int, pixels: Pixels1, clip: ClipRect, bodies: Bodies, outlines: Floats3) -> None:
    rows, spots, radius, directions, species, paints = bodies
    clip = band(clip, part, parts)
    chosen = np.empty(len(rows), np.uint32)
    size = np.float32(radius + 0.25)
    corners = np.zeros((outlines.shape[1], 2), np.float32)
    lines = max(min(int(2 * radius) + 3, clip.bottom - clip.top), 0)  # the most rows that a boid can touch
    crossings = np.empty((lines, len(corners), 3), np.float32)
    extents = np.empty((lines, 2), np.float32)
    scratch = _Scratch(corners, crossings, np.empty(lines, np.int32), extents)
    for k in chosen[: near_band(spots, clip, radius + 1, chosen)]:
        row = np.uint64(rows[k])
        x, y, cos, sin = spots[0, k], spots[1, k], directions[0, row], directions[1, row]
        for j in range(len(corners)):
            along, across = size * outlines[species[row], j, 0], size * outlines[species[row], j, 1]
            corners[j, 0], corners[j, 1] = x + along * cos - across * sin, y + along * sin + across * cos
        _fill_outline(pixels, clip, (x, y, cos, sin), radius, paints[row], scratch)


def _draw_as_pixels(surface: pygame.Surface, bodies: Bodies) -> None:
    pixels, clip = canvas_of(surface)
    x, y = bodies.spots
    inside = (x >= clip.left) & (x < clip.right) & (y >= clip.top) & (y < clip.bottom)
    at = y[inside].astype(np.intp) * clip.pitch + x[inside].astype(np.intp)
    pixels[at] = bodies.paints[bodies.rows[inside]]


def _draw_with_pygame(surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...]) -> None:
    """Draw the boids without numba: as cached sprites, or as polygons if they are few and large."""
    rows = bodies.rows
    radius = bodies.radius
    cos, sin = bodies.directions[:, rows]
    species = bodies.species[rows]
    paints = bodies.paints[rows]
    if radius > POLYGON_RADIUS and len(rows) < POLYGON_CROWD:
        for k, spot in enumerate(bodies.spots.T):
            corners = (radius * OUTLINES[shapes[species[k]]] @ [[cos[k], sin[k]], [-sin[k], cos[k]]] + spot).tolist()
            pygame.draw.polygon(surface, _colour(int(paints[k])), corners)
            pygame.draw.aalines(surface, _colour(int(paints[k])), True, corners)
        return
    side = min(math.ceil(2 * radius), 48)
    turns = np.rint(np.arctan2(sin, cos) * (SPRITE_TURNS / math.tau)).astype(np.int64) % SPRITE_TURNS
    keys, which = np.unique((species * SPRITE_TURNS + turns) << 32 | paints, return_inverse=True)
    sprites = np.empty(len(keys), object)
    for k, key in enumerate(keys.tolist()):
        kind, turn = divmod(key >> 32, SPRITE_TURNS)
        sprites[k] = icon(shapes[kind], _colour(key), side, turn * math.tau / SPRITE_TURNS)
    left, top = np.rint(bodies.spots - side / 2).astype(int).tolist()
    surface.fblits(zip(sprites[which].tolist(), zip(left, top, strict=True), strict=True))


def _colour(paint: int) -> tuple[int, int, int]:
    return paint >> 16 & 255, paint >> 8 & 255, paint & 255
