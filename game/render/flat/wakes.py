"""Draws the trail behind each boid: a path through its past places, fading as it goes."""

import numpy as np
import pygame

from game.render.flat.bodies import Bodies
from game.render.flat.camera import Camera
from game.render.palette import FIELD
from game.render.pixels import band, canvas_of, over, pack, ribbon
from game.render.trails import Trails
from game.sim import kernels
from game.sim.kernels import Doubles1, Floats1, Floats2, Floats3, Ints1, Pixels1, kernel

STRONGEST = 125.0  # the cover at a trail's head, of 256
SHORTEST_LEG = 5.0  # pixels; samples that would lie closer than this are passed over
PLAIN_LEGS = 2400  # how many lines pygame is given in a frame

SCALE, WIDTH, SIZE, INVERSE_SIZE = 0, 1, 2, 4  # places in the kernel's `geometry`; the sizes take two each


def draw_wakes(
    surface: pygame.Surface, camera: Camera, bodies: Bodies, heads: Floats2, trails: Trails, blend: float, reach: float
) -> None:
    """`heads` are the (2, n) places where the boids are drawn, and `reach` the longest trail in pixels."""
    slots, ages = trails.recent()
    ages = ages - np.float32(1 - blend)
    length = trails.length - (1 - blend)
    if length <= 0 or not len(bodies.rows):
        return
    end = min(int(np.searchsorted(ages, length)), len(ages) - 1)
    legs = round(reach / SHORTEST_LEG) if kernels.fast() else PLAIN_LEGS // len(bodies.rows)
    if not kernels.fast() and not legs:
        return
    chosen = np.arange(end, -1, -max(1, round((end + 1) / max(legs, 1))))[::-1]
    slots, fades = slots[chosen].astype(np.int32), (1 - ages[chosen] / length).astype(np.float32)
    if kernels.fast():
        width = min(max(bodies.radius / 5, 1), 6) if bodies.radius > 7.5 else 1
        geometry = np.array([camera.scale, width, *camera.space.box[1:, :2].ravel()])
        parts = kernels.threads() if len(bodies.rows) > 300 else 1
        boids = bodies.rows, bodies.spots, heads, bodies.paints
        _draw.split(parts, *canvas_of(surface), *boids, trails.points, slots, fades, geometry, reach)
    else:
        _draw_with_pygame(surface, camera, bodies, heads, trails.points[slots], fades)


@kernel
def _draw(
    part: int, parts: int, pixels: Pixels1, clip: Ints1, rows: Ints1, spots: Floats2, heads: Floats2, paints: Pixels1,
    points: Floats3, slots: Ints1, fades: Floats1, geometry: Doubles1, reach: float,
) -> None:  # fmt: skip
    """`fades` fall from 1 at the head to 0 at the end of a trail, which may come before the last sample."""
    frame, scale = band(clip, part, parts), geometry[SCALE]
    for k, row in enumerate(rows):
        x, y = float(spots[0, k]), float(spots[1, k])
        if not frame[2] - reach < y < frame[4] + reach:
            continue
        from_x, from_y, fade = heads[0, row], heads[1, row], 1.0
        for leg, slot in enumerate(slots):
            dx, dy = float(points[slot, 0, row] - from_x), float(points[slot, 1, row] - from_y)
            dx -= geometry[SIZE] * np.rint(dx * geometry[INVERSE_SIZE])
            dy -= geometry[SIZE + 1] * np.rint(dy * geometry[INVERSE_SIZE + 1])
            next_fade = max(float(fades[leg]), 0.0)
            drawn = scale if fades[leg] >= 0 else scale * fade / (fade - fades[leg])
            ends = x, y, x + dx * drawn, y + dy * drawn
            width = max(geometry[WIDTH] * (0.4 + 0.6 * fade), 1.0)
            ribbon(pixels, frame, ends, width, paints[row], (STRONGEST * fade, STRONGEST * next_fade))
            x, y, from_x, from_y, fade = ends[2], ends[3], points[slot, 0, row], points[slot, 1, row], next_fade


def _draw_with_pygame(
    surface: pygame.Surface, camera: Camera, bodies: Bodies, heads: Floats2, points: Floats3, fades: Floats1
) -> None:
    """Each leg is one line, in the colour that its middle would have over the bare field."""
    rows, field = bodies.rows, np.full(len(bodies.rows), pack(FIELD), np.uint32)
    start, place, fade = bodies.spots.T, heads.T[rows], 1.0
    for sample, next_fade in zip(points, fades.tolist(), strict=True):
        drawn = camera.scale * (1 if next_fade >= 0 else fade / (fade - next_fade))
        end = start + camera.space.offset(place, sample.T[rows]) * drawn
        paints = over(field, bodies.paints[rows], np.uint32(STRONGEST * (fade + max(next_fade, 0)) / 2))
        colours = (paints[:, None] >> np.array([16, 8, 0], np.uint32) & 255).tolist()
        for colour, a, b in zip(colours, start.tolist(), end.tolist(), strict=True):
            pygame.draw.aaline(surface, colour, a, b)
        start, place, fade = end, sample.T[rows], next_fade
