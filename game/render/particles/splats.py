"""The kernel that draws particles. Each thread takes a band of rows, so the picture is the same on any number."""

import math

import numpy as np

from game.render.particles.halo import CELL
from game.render.particles.lens import NEAREST, PERIOD, area, figure, first_image, luck, place
from game.render.particles.looks import PUFF, SHAPE
from game.render.pixels import Frame, band, brighter, dimmed, over, ribbon, span
from game.sim.kernels import Doubles1, Floats2, Floats3, Ints1, Lanes, Pixels1, formula, kernel

BATCH = 512
HALO_SAMPLE = 16  # in a crowd, one particle in this many lights the halo for the rest


@formula
def _round(pixels: Pixels1, frame: Frame, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """A dot or a puff. One smaller than a pixel keeps that size, and fades instead."""
    pitch, left, top, right, bottom = frame
    drawn = max(radius, 1.5 if soft else 0.7)
    strength, reach = np.float32(256 * (radius / drawn) ** 2), drawn if soft else drawn + 0.5
    # Both profiles are functions of the squared distance. A dot's falls from 1 to 0 over its outermost pixel.
    limit, slope = np.float32(reach * reach), np.float32(1 / (reach * reach) if soft else 0.5 / drawn)
    first, end = span(x - reach, x + reach, left, right)
    first_row, end_row = span(y - reach, y + reach, top, bottom)
    start = np.float32(first + 0.5 - x)
    for row in range(first_row, end_row):
        room, base = limit - np.float32((row + 0.5 - y) ** 2), np.uint64(row * pitch + first)
        for k in range(np.uint64(max(end - first, 0))):
            across = start + np.float32(np.int32(k))
            cover = min(max((room - across * across) * slope, np.float32(0)), np.float32(1))
            cover = cover * cover * cover if soft else cover
            pixels[base + k] = over(pixels[base + k], paint, np.int32(cover * strength))


@formula
def _speck(pixels: Pixels1, frame: Frame, x: float, y: float, dx: float, dy: float, paint: np.uint32) -> None:
    """A line of whole pixels, for crowds so dense that nobody could see a smooth one."""
    pitch, left, top, right, bottom = frame
    steps = int(max(abs(dx), abs(dy))) + 1
    # Fixed point, with 16 bits after the point.
    u, v, du, dv = int(x * 65536), int(y * 65536), int(dx * (65536 / steps)), int(dy * (65536 / steps))
    for _ in range(steps):
        column, row = u >> 16, v >> 16
        if np.uint64(column - left) < np.uint64(right - left) and np.uint64(row - top) < np.uint64(bottom - top):
            at = np.uint64(row * pitch + column)
            pixels[at] = over(pixels[at], paint, 256) if paint >> 24 else brighter(pixels[at], paint)
        u, v = u + du, v + dv


@formula
def _draw(pixels: Pixels1, frame: Frame, at: Lanes, radius: float, soft: bool, paint: np.uint32, crowded: bool) -> None:
    x, y, dx, dy = at
    is_long = max(abs(dx), abs(dy)) > 1.5
    if crowded and radius < 1:
        _speck(pixels, frame, x, y, dx, dy, dimmed(paint, int(256 * min(2 * radius, 1.0))))
        return
    if is_long:
        ribbon(pixels, frame, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
    if radius > 0.8 or not is_long:
        _round(pixels, frame, x, y, radius, soft, paint)


@formula
def _shine(light: Floats3, x: float, y: float, energy: float, paint: np.uint32) -> None:
    row, column = np.uint64(int(y) // CELL), np.uint64(int(x) // CELL)
    for channel in range(3):
        light[channel, row, column] += energy * (paint >> (16 - 8 * channel) & 255)


@kernel
def splat(
    part: int, parts: int, pixels: Pixels1, clip: Ints1, pool: Floats2, count: int, numbers: Doubles1,
    paints: Pixels1, forms: Floats2, nearness: Floats2, light: Floats3, reach: float, ration: float, crowded: bool,
) -> None:  # fmt: skip
    """Draw the particles, and add the hot ones to `light`, which has three channels for each part.

    None extends beyond `reach` pixels. One whose area is above the `ration` is drawn only by chance.
    """
    frame = band(clip, part, parts)
    _, left, top, right, bottom = frame
    lens, own_light = numbers.copy(), light[3 * part : 3 * part + 3]
    period_x, period_y = lens[PERIOD], lens[PERIOD + 1]
    reach_x, reach_y = min(reach, period_x) if period_x else reach, min(reach, period_y) if period_y else reach
    wanted, chosen = np.empty(BATCH, np.uint8), np.empty(BATCH, np.uint32)
    for batch in range(0, count, BATCH):
        size = np.uint64(min(BATCH, count - batch))
        for k in range(size):  # this loop is vectorised, and the next has no branch
            x, y, near = place(pool, np.uint64(batch) + k, lens)
            x, y = first_image(x, left - reach_x, period_x), first_image(y, top - reach_y, period_y)
            inside = (x >= left - reach_x) & (x < right + reach_x) & (y >= top - reach_y) & (y < bottom + reach_y)
            wanted[k] = inside & (near < 1 / NEAREST)
        total = 0
        for k in range(size):
            chosen[np.uint64(total)] = np.uint64(batch) + k
            total += wanted[k]
        for i in chosen[:total]:
            x, y, near = placed = place(pool, i, lens)
            style, index, radius, dx, dy = figure(pool, i, lens, forms, placed)
            work, paint = area(radius, dx, dy), paints[np.uint64(index)]
            if work > ration and work * luck(pool, i) > ration:
                continue
            if nearness.size:
                row = math.floor(min(max(y / clip[4], 0.0), 0.99999) * nearness.shape[0])
                if nearness[row, math.floor(min(max(x / right, 0.0), 0.99999) * nearness.shape[1])] > near:
                    continue
            soft, first_x = forms[style, SHAPE] == PUFF, first_image(x, left - reach_x, period_x)
            shines = light.size > 0 and paint >> 24 == 0 and not (crowded and i % HALO_SAMPLE)
            y = first_image(y, top - reach_y, period_y)
            while y < bottom + reach_y:
                x = first_x
                while x < right + reach_x:
                    _draw(pixels, frame, (x, y, dx, dy), radius, soft, paint, crowded)
                    if shines and left <= x < right and top <= y < bottom:
                        energy = radius * (0.8 * radius if soft else 3 * radius + 0.8 * (abs(dx) + abs(dy)))
                        _shine(own_light, x, y, energy * (HALO_SAMPLE if crowded else 1), paint)
                    x += period_x or math.inf
                y += period_y or math.inf
