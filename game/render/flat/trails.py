"""Draws the trail behind each boid: a path through its past places, fading as it goes."""

from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.flat.bodies import Bodies, near_band
from game.render.flat.camera import Camera
from game.render.flat.strips import CROWD, Strips, open_strip, parts_for_strips, strips_near, strips_of
from game.render.pixels import ClipRect, band, canvas_of, pixels_of, ribbon, tinted, touch
from game.render.trail_history import Trails
from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Numeric, Pixels1, formula, kernel

STRONGEST = 125.0  # the cover at a trail's head, of 256
SHORTEST_LEG = 10.0  # pixels; samples that would lie closer than this are passed over
CROWD_PIXELS = 110_000  # for all the trails of a crowd together; each is a run of whole pixels along one curve
MOST_INK = 2  # screenfuls; long trails that would cover more, and be only a haze, are shortened
PLAIN_LEGS, PLAIN_PIXELS = 8, 40_000  # without numba: straight pieces in a trail, and pixels in all trails together


class Paths(NamedTuple):
    """Where the boids are and have been, in world units, and how that is put on the screen."""

    heads: Floats2  # (2, n)
    points: Floats3  # (slots, 2, columns)
    columns: Ints1  # of the points, by row
    reach: float  # the longest trail, in pixels
    scale: float  # pixels to a world unit
    width: float  # of the world, as in `Space.box`, for the short way across a seam
    height: float
    inverse_width: float
    inverse_height: float


def draw_trails(
    surface: pygame.Surface, camera: Camera, bodies: Bodies, heads: Floats2, trails: Trails, blend: float, reach: float
) -> None:
    """`heads` are the (2, n) places where the boids are drawn, and `reach` the longest trail in pixels."""
    slots, ages = trails.recent()
    ages = ages - np.float32(1 - blend)
    length = trails.length - (1 - blend)
    if length <= 0 or not len(bodies.rows):
        return
    crowded = len(bodies.rows) > CROWD
    if kernels.fast() and not crowded:
        ink = len(bodies.rows) * reach * (1 + _widest(bodies.radius))
        share = min(MOST_INK * camera.viewport.width * camera.viewport.height / max(ink, 1), 1)
        length, reach = length * share, reach * share
    end = min(int(np.searchsorted(ages, length)), len(ages) - 1)
    slots, fades = slots[: end + 1].astype(np.int32), 1 - ages[: end + 1] / np.float32(length)
    if not kernels.fast():
        chosen = _spaced(end, PLAIN_LEGS)
        points = np.array([trails.sample(slot) for slot in slots[chosen]])
        _draw_with_numpy(surface, camera, bodies, heads, points, fades[chosen], reach)
        return
    paths = Paths(heads, trails.points, trails.columns, reach, camera.scale, *camera.space.box[1:, :2].ravel().tolist())
    if crowded and end >= 2:
        steps = max(3, min(round(0.6 * reach), CROWD_PIXELS // len(bodies.rows)))
        weights = _curve(1 - fades[end // 2], 1 - fades[end], steps)
        strips, legs = strips_of(bodies.spots, surface), np.empty((len(bodies.rows), 7), np.float32)
        _find_legs(bodies, paths, slots[end // 2], slots[end], strips, legs)
        _draw_crowd.split(parts_for_strips(strips), *canvas_of(surface), legs, strips, reach, weights)
    else:
        chosen = _spaced(end, round(reach / SHORTEST_LEG))
        parts = kernels.threads() if len(bodies.rows) > 300 else 1
        _draw.split(parts, *canvas_of(surface), bodies, paths, slots[chosen], fades[chosen])


def _spaced(end: int, legs: int) -> NDArray[np.intp]:
    """About `legs` evenly spaced samples, of which the last is `end`."""
    return np.arange(end, -1, -max(1, round((end + 1) / max(legs, 1))))[::-1]


def _curve(middle: float, last: float, steps: int) -> Floats2:
    """(steps, 3): along the parabola through the head and two samples, their weights and the cover.

    `middle` and `last` are how far along the trail those samples lie.
    """
    t = np.linspace(0.2, 0.85, steps)
    weights = t * (t - last) / (middle * (middle - last)), t * (t - middle) / (last * (last - middle))
    return np.stack([*weights, STRONGEST * (1 - t)], axis=1).astype(np.float32)


@formula
def _widest(radius: float) -> float:
    """The width in pixels of a trail's head."""
    return min(radius / 7.5, 6.0)


@formula
def _leg(paths: Paths, slot: Numeric, column: Numeric, x: float, y: float) -> tuple[float, float]:
    """The pixels from a place to one of a boid's samples, the short way."""
    dx, dy = float(paths.points[slot, 0, column] - x), float(paths.points[slot, 1, column] - y)
    dx -= paths.width * np.rint(dx * paths.inverse_width)
    dy -= paths.height * np.rint(dy * paths.inverse_height)
    return dx * paths.scale, dy * paths.scale


@kernel
def _find_legs(bodies: Bodies, paths: Paths, middle: int, last: int, strips: Strips, legs: Floats2) -> None:
    """Give each boid a row of `legs`: its spot, the pixels from there to each of two samples, and its colour."""
    for k in range(len(legs)):
        row, place = np.uint32(bodies.rows[k]), np.uint32(strips.places[k])
        column, x, y = np.uint32(paths.columns[row]), paths.heads[0, row], paths.heads[1, row]
        legs[place, 0], legs[place, 1] = bodies.spots[0, k], bodies.spots[1, k]
        legs[place, 2], legs[place, 3] = _leg(paths, np.uint64(middle), column, x, y)
        legs[place, 4], legs[place, 5] = _leg(paths, np.uint64(last), column, x, y)
        legs[place, 6] = np.int32(bodies.paints[row] & 0xFFFFFF)  # few enough bits for a float


@kernel
def _draw_crowd(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, legs: Floats2, strips: Strips, reach: float, curve: Floats2
) -> None:
    clip = band(clip, part, parts)
    for strip in range(*strips_near(strips, clip, reach)):
        for k in range(*open_strip(strips, strip, pixels, clip)):
            x, y, colour = legs[k, 0], legs[k, 1], np.uint32(np.int32(legs[k, 6]))
            ax, ay, bx, by = legs[k, 2], legs[k, 3], legs[k, 4], legs[k, 5]
            for step in range(np.uint64(len(curve))):
                a, b = curve[step, 0], curve[step, 1]
                touch(pixels, clip, int(x + a * ax + b * bx), int(y + a * ay + b * by), colour, int(curve[step, 2]))


@kernel
def _draw(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, bodies: Bodies, paths: Paths, slots: Ints1, fades: Floats1
) -> None:
    """`fades` fall from 1 at the head to 0 at the end of a trail, which may come before the last sample."""
    rows, spots, paints, heads, points = bodies.rows, bodies.spots, bodies.paints, paths.heads, paths.points
    clip, chosen, widest = band(clip, part, parts), np.empty(len(rows), np.uint32), _widest(bodies.radius)
    for k in chosen[: near_band(spots, clip, paths.reach, chosen)]:
        row, x, y = rows[k], float(spots[0, k]), float(spots[1, k])
        column, from_x, from_y, fade = paths.columns[row], heads[0, row], heads[1, row], 1.0
        for leg, slot in enumerate(slots):
            dx, dy = _leg(paths, slot, column, from_x, from_y)
            next_fade = max(float(fades[leg]), 0.0)
            drawn = 1.0 if fades[leg] >= 0 else fade / (fade - fades[leg])
            ends = x, y, x + dx * drawn, y + dy * drawn
            width = max(widest * (0.4 + 0.6 * fade), 1.0)
            ribbon(pixels, clip, ends, width, paints[row], (STRONGEST * fade, STRONGEST * next_fade))
            x, y, fade = ends[2], ends[3], next_fade
            from_x, from_y = points[slot, 0, column], points[slot, 1, column]


def _draw_with_numpy(
    surface: pygame.Surface, camera: Camera, bodies: Bodies, heads: Floats2,
    points: Floats3, fades: Floats1, reach: float,
) -> None:  # fmt: skip
    """Whole pixels, at even intervals of time along each trail."""
    places = np.concatenate([heads[None], points])[:, :, bodies.rows].transpose(0, 2, 1)  # (corners, m, 2)
    legs = camera.space.offset(places[:-1], places[1:]) * camera.scale
    corners = np.cumsum([bodies.spots.T, *legs], axis=0).astype(np.float32)
    fade = np.linspace(0.9, 0.1, max(1, min(round(0.7 * reach), PLAIN_PIXELS // len(bodies.rows))))
    along = np.interp(-fade, [-1, *-fades], range(len(corners))).astype(np.float32)
    leg = np.minimum(along.astype(np.intp), len(legs) - 1)
    share = (along - leg).astype(np.float32)[:, None]
    x, y = (axis[leg] + np.diff(axis, axis=0)[leg] * share for axis in corners.transpose(2, 0, 1))
    clip, (pixels, pitch) = surface.get_clip(), pixels_of(surface)
    inside = (x >= clip.left) & (x < clip.right) & (y >= clip.top) & (y < clip.bottom)
    at = (y.astype(np.int32) * pitch + x.astype(np.int32))[inside]
    paints, covers = np.broadcast_arrays(bodies.paints[bodies.rows], (STRONGEST * fade[:, None]).astype(np.uint32))
    pixels[at] = tinted(pixels[at], paints[inside], covers[inside])
