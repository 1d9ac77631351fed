"""Draws the trails of 2D boids. These kernels are the fast form of `_draw_with_numpy` in `game.render.flat.trails`.

A trail is normally a path of smooth lines through the boid's past positions. In a crowd it is single pixels along a
parabola through the boid and two of those positions.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.boids.bodies import Bodies, near_band
from game.render.raster.boids.strips import Strips, places_in, prefetch_next_strip, strips_near
from game.render.raster.pixels import ClipRect, band, tint_pixel
from game.render.raster.tiles import prefetch_line, smooth_line
from game.sim.base.kernels import Doubles2, Floats1, Floats2, Floats3, Ints1, Numeric, Pixels1, formula, kernel
from game.sim.base.vec3 import larger, smaller

HEAD_COVER = 125.0  # the cover at a trail's head, of 256


class TrailPaths(NamedTuple):
    """Where the boids are and have been, in world units, and what is needed to turn that into pixels."""

    positions: Floats2  # (2, n)
    points: Floats3  # (slots, 2, columns)
    columns: Ints1  # each boid's column in `points`
    reach: float  # the longest trail, in pixels
    scale: float  # pixels to a world unit
    width: float  # of the world, as in `Space.box`, for the short way across a seam
    height: float
    inverse_width: float
    inverse_height: float


@formula
def head_width(radius: float) -> float:
    """The width in pixels of a trail's head."""
    return min(radius / 7.5, 6.0)


@formula
def _offset_to_sample(paths: TrailPaths, slot: Numeric, column: Numeric, x: float, y: float) -> tuple[float, float]:
    """The offset in pixels from a place to one of a boid's past positions, the short way across any seam."""
    dx, dy = float(paths.points[slot, 0, column] - x), float(paths.points[slot, 1, column] - y)
    dx -= paths.width * np.rint(dx * paths.inverse_width)
    dy -= paths.height * np.rint(dy * paths.inverse_height)
    return dx * paths.scale, dy * paths.scale


@kernel
def find_crowd_curves(
    bodies: Bodies, paths: TrailPaths, middle: int, last: int, strips: Strips, segments: Floats2
) -> None:
    """Fill in each boid's row of `segments`: its spot, the offsets from there to two samples, and its colour."""
    for k in range(len(segments)):
        row = np.uint32(bodies.rows[k])
        place = np.uint32(strips.places[k])
        column = np.uint32(paths.columns[row])
        x = paths.positions[0, row]
        y = paths.positions[1, row]
        segments[place, 0], segments[place, 1] = bodies.spots[0, k], bodies.spots[1, k]
        segments[place, 2], segments[place, 3] = _offset_to_sample(paths, np.uint64(middle), column, x, y)
        segments[place, 4], segments[place, 5] = _offset_to_sample(paths, np.uint64(last), column, x, y)
        segments[place, 6] = np.int32(bodies.paints[row] & 0xFFFFFF)  # 24 bits, which a float32 holds exactly


@kernel
def draw_crowd_curves(
    part: int,
    parts: int,
    pixels: Pixels1,
    clip: ClipRect,
    segments: Floats2,
    strips: Strips,
    reach: float,
    curve: Floats2,
) -> None:
    """Draw one band of a crowd's trails.

    Each row of `curve` is one pixel: the weights of the two offsets, and a cover.
    """
    clip = band(clip, part, parts)
    for strip in range(*strips_near(strips, clip, reach)):
        for k in range(*places_in(strips, strip)):
            prefetch_next_strip(strips, strip, k, pixels, clip)
            x = segments[k, 0]
            y = segments[k, 1]
            colour = np.uint32(np.int32(segments[k, 6]))
            ax, ay, bx, by = segments[k, 2], segments[k, 3], segments[k, 4], segments[k, 5]
            for step in range(np.uint64(len(curve))):
                a, b = curve[step, 0], curve[step, 1]
                tint_pixel(
                    pixels, clip, int(x + a * ax + b * bx), int(y + a * ay + b * by), colour, int(curve[step, 2])
                )


@kernel
def draw_smooth_trails(
    part: int,
    parts: int,
    pixels: Pixels1,
    clip: ClipRect,
    bodies: Bodies,
    paths: TrailPaths,
    slots: Ints1,
    fades: Floats1,
) -> None:
    """Draw one band of the trails as smooth lines.

    `fades` fall from 1 at the head of a trail to 0 at its end, which may come before the last sample.
    """
    clip = band(clip, part, parts)
    chosen = np.empty(len(bodies.rows), np.uint32)
    corners = np.empty((len(slots) + 1, 2))
    widest = head_width(bodies.radius)
    margin = 2 * max(widest, 1.0)
    for k in chosen[: near_band(bodies.spots, clip, paths.reach, chosen)]:
        row = np.uint32(bodies.rows[k])
        corners[0, 0], corners[0, 1] = bodies.spots[0, k], bodies.spots[1, k]
        _trace(paths, row, slots, fades, corners)
        for segment in range(len(slots)):  # ask for all the trail's pixels at once, and not each when it is needed
            ends = _ends_of(corners, segment)
            if _may_show(ends, margin, clip):
                prefetch_line(pixels, clip, ends)
        fade = 1.0
        for segment in range(len(slots)):
            ends = _ends_of(corners, segment)
            next_fade = max(float(fades[segment]), 0.0)
            width = max(widest * (0.4 + 0.6 * fade), 1.0)
            if _may_show(ends, margin, clip):
                smooth_line(pixels, clip, ends, width, bodies.paints[row], (HEAD_COVER * fade, HEAD_COVER * next_fade))
            fade = next_fade


@formula
def _trace(paths: TrailPaths, row: Numeric, slots: Ints1, fades: Floats1, corners: Doubles2) -> None:
    """Fill in the pixels at which a boid's trail bends. The first corner, which is its head, is given."""
    column = np.uint32(paths.columns[row])
    from_x, from_y = paths.positions[0, row], paths.positions[1, row]
    fade = 1.0
    for segment in range(len(slots)):
        slot = np.uint32(slots[segment])
        dx, dy = _offset_to_sample(paths, slot, column, from_x, from_y)
        drawn = 1.0 if fades[segment] >= 0 else fade / (fade - fades[segment])
        corners[segment + 1, 0] = corners[segment, 0] + dx * drawn
        corners[segment + 1, 1] = corners[segment, 1] + dy * drawn
        fade = max(float(fades[segment]), 0.0)
        from_x, from_y = paths.points[slot, 0, column], paths.points[slot, 1, column]


@formula
def _ends_of(corners: Doubles2, segment: int) -> tuple[float, float, float, float]:
    return corners[segment, 0], corners[segment, 1], corners[segment + 1, 0], corners[segment + 1, 1]


@formula
def _may_show(ends: Numeric, margin: float, clip: ClipRect) -> Numeric:
    x, y, end_x, end_y = ends
    across = (larger(x, end_x) + margin > clip.left) & (smaller(x, end_x) - margin < clip.right)
    return across & (larger(y, end_y) + margin > clip.top) & (smaller(y, end_y) - margin < clip.bottom)
