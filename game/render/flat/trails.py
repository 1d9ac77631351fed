"""Draws the trail behind each boid: a path through its past places, fading as it goes."""

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.flat.camera import Camera
from game.render.raster.boids.bodies import Bodies, crowd_kernels_are_ready
from game.render.raster.boids.strips import parts_for_strips, strips_of
from game.render.raster.boids.trails import (
    HEAD_COVER,
    TrailPaths,
    draw_crowd_curves,
    draw_smooth_trails,
    find_crowd_curves,
    head_width,
)
from game.render.raster.level_of_detail import (
    CROWD_TRAIL_PIXELS,
    LONG_TRAIL_PIXELS,
    NUMPY_LONG_TRAIL_PIXELS,
    NUMPY_TRAIL_PIXELS,
    NUMPY_TRAIL_SEGMENTS,
    SHORTEST_TRAIL_SEGMENT,
    SORTED_CROWD,
    TRAIL_OVERDRAW,
)
from game.render.raster.pixels import canvas_of, pixel_array, tinted
from game.render.trail_history import Trails
from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Pixels1
from game.sim.base.units import Indices

TRAILS_PER_BAND = 100  # fewer are not worth a band of their own
GOLDEN_RATIO = (1 + 5**0.5) / 2


def draw_trails(
    surface: pygame.Surface,
    camera: Camera,
    bodies: Bodies,
    positions: Floats2,
    trails: Trails,
    blend: float,
    reach: float,
) -> None:
    """Draw the trails by the best method for their number.

    `positions` are the (2, n) places where the boids are drawn, and `reach` is the longest trail in pixels.
    """
    length = trails.length - (1 - blend)
    if length <= 0 or not len(bodies.rows):
        return
    crowded = len(bodies.rows) > SORTED_CROWD
    fast = crowd_kernels_are_ready() if crowded else kernels.fast(draw_smooth_trails)
    if fast and not crowded:
        area = len(bodies.rows) * reach * (1 + head_width(bodies.radius))
        share = min(TRAIL_OVERDRAW * camera.viewport.width * camera.viewport.height / max(area, 1), 1)
        length = length * share
        reach = reach * share
    slots, fades = _samples(trails, blend, length)
    if not fast:
        chosen = _spaced(len(slots) - 1, NUMPY_TRAIL_SEGMENTS)
        corners = _corners(camera, bodies, positions, trails, slots[chosen])
        _draw_with_numpy(surface, corners, bodies.paints[bodies.rows], fades[chosen], reach, NUMPY_TRAIL_PIXELS)
        return
    paths = _paths(camera, positions, trails, reach)
    end = len(slots) - 1
    if crowded and end >= 2:
        steps = max(3, min(round(0.6 * reach), CROWD_TRAIL_PIXELS // len(bodies.rows)))
        weights = _curve(1 - fades[end // 2], 1 - fades[end], steps)
        strips = strips_of(bodies.spots, surface)
        segments = np.empty((len(bodies.rows), 7), np.float32)
        find_crowd_curves(bodies, paths, slots[end // 2], slots[end], strips, segments)
        draw_crowd_curves.split(parts_for_strips(strips), *canvas_of(surface), segments, strips, reach, weights)
    else:
        _draw_lines(surface, bodies, paths, slots, fades)


def draw_long_trails(
    surface: pygame.Surface, camera: Camera, bodies: Bodies, ids: Indices,
    positions: Floats2, trails: Trails, blend: float, reach: float,
) -> None:  # fmt: skip
    """Draw long trails as unbroken lines. If there are too many, only some of the boids get one.

    Sharing the pixels out among all the boids would leave each trail as a few dots, too far apart to read as a line.
    """
    length = trails.length - (1 - blend)
    if length <= 0:
        return
    fast = kernels.fast(draw_smooth_trails)
    budget = LONG_TRAIL_PIXELS if fast else NUMPY_LONG_TRAIL_PIXELS
    in_view = np.count_nonzero(_touch(camera.viewport, bodies.spots, bodies.spots))
    # Each boid has a fixed rank from 0 to 1 (Fibonacci hashing), so the same boids keep their trails in every frame.
    rank = ids[bodies.rows] * GOLDEN_RATIO % 1
    chosen = np.flatnonzero(rank * in_view * reach < budget)
    if not len(chosen):
        return
    bodies = bodies._replace(rows=bodies.rows[chosen], spots=bodies.spots.take(chosen, axis=1))
    slots, fades = _samples(trails, blend, length)
    if fast:
        _draw_lines(surface, bodies, _paths(camera, positions, trails, reach), slots, fades)
        return
    corners = _corners(camera, bodies, positions, trails, slots)
    seen = _touch(camera.viewport, corners.min(axis=0).T, corners.max(axis=0).T)
    if seen.any():  # Boids outside the view add their trails to it, so allow more pixels than the budget.
        _draw_with_numpy(surface, corners[:, seen], bodies.paints[bodies.rows[seen]], fades, reach, 3 * budget)


def _touch(view: pygame.Rect, low: Floats2, high: Floats2) -> NDArray[np.bool_]:
    """Which of the boxes with these (2, n) corners touch the view."""
    touch: NDArray[np.bool_] = (high[0] >= view.left) & (low[0] < view.right)
    touch &= (high[1] >= view.top) & (low[1] < view.bottom)
    return touch


def _samples(trails: Trails, blend: float, length: float) -> tuple[Indices, Floats1]:
    """The slots of a trail that is `length` ticks long, and the fade at each: 1 at its head and 0 at its end."""
    slots, ages = trails.recent()
    ages = ages - np.float32(1 - blend)
    end = min(int(np.searchsorted(ages, length)), len(ages) - 1)
    return slots[: end + 1].astype(np.int32), 1 - ages[: end + 1] / np.float32(length)


def _paths(camera: Camera, positions: Floats2, trails: Trails, reach: float) -> TrailPaths:
    periods = camera.space.box[1:, :2].ravel().tolist()
    return TrailPaths(positions, trails.points, trails.columns, reach, camera.scale, *periods)


def _draw_lines(surface: pygame.Surface, bodies: Bodies, paths: TrailPaths, slots: Indices, fades: Floats1) -> None:
    chosen = _spaced(len(slots) - 1, round(paths.reach / SHORTEST_TRAIL_SEGMENT))
    parts = kernels.parts_for(len(bodies.rows), TRAILS_PER_BAND, 3)
    draw_smooth_trails.split(parts, *canvas_of(surface), bodies, paths, slots[chosen], fades[chosen])


def _spaced(end: int, segments: int) -> NDArray[np.intp]:
    """The indices of about `segments` evenly spaced samples, of which the last is `end`."""
    return np.arange(end, -1, -max(1, round((end + 1) / max(segments, 1))))[::-1]


def _curve(middle: float, last: float, steps: int) -> Floats2:
    """Points on the parabola through a trail's head and two of its samples, by Lagrange interpolation.

    `middle` and `last` are how far along the trail those samples lie. Each of the `steps` rows has the weights of the
    two samples, and the cover.
    """
    t = np.linspace(0.2, 0.85, steps)
    weights = t * (t - last) / (middle * (middle - last)), t * (t - middle) / (last * (last - middle))
    return np.stack([*weights, HEAD_COVER * (1 - t)], axis=1).astype(np.float32)


def _corners(camera: Camera, bodies: Bodies, positions: Floats2, trails: Trails, slots: Indices) -> Floats3:
    """Without numba: the (corners, m, 2) pixels at which the trails bend, starting with their heads."""
    places = np.array([positions, *map(trails.sample, slots)])
    places = places[:, :, bodies.rows].transpose(0, 2, 1)
    segments = camera.space.offset(places[:-1], places[1:]) * camera.scale
    return np.cumsum([bodies.spots.T, *segments], axis=0).astype(np.float32)


def _draw_with_numpy(
    surface: pygame.Surface, corners: Floats3, colours: Pixels1, fades: Floats1, reach: float, most_pixels: int
) -> None:
    """Draw the trails without numba: as single pixels, at even intervals of time along each trail."""
    fade = np.linspace(0.9, 0.1, max(1, min(round(0.7 * reach), most_pixels // len(colours))))
    along = np.interp(-fade, [-1, *-fades], range(len(corners))).astype(np.float32)
    segment = np.minimum(along.astype(np.intp), len(corners) - 2)
    share = (along - segment).astype(np.float32)[:, None]
    x, y = (axis[segment] + np.diff(axis, axis=0)[segment] * share for axis in corners.transpose(2, 0, 1))
    clip = surface.get_clip()
    pixels, pitch = pixel_array(surface)
    inside = (x >= clip.left) & (x < clip.right) & (y >= clip.top) & (y < clip.bottom)
    at = (y.astype(np.int32) * pitch + x.astype(np.int32))[inside]
    paints, covers = np.broadcast_arrays(colours, (HEAD_COVER * fade[:, None]).astype(np.uint32))
    pixels[at] = tinted(pixels[at], paints[inside], covers[inside])
