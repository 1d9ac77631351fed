"""The kernel that draws particles.

Each thread takes a band of rows, so the picture is the same on any number. But specks of light add up in any order,
so a crowd of nothing else is shared out instead, which spares every thread from working out all of them.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.particles.halo import CELL
from game.render.particles.styles import EXPOSURE, GROWTH, PUFF, SHAPE, Styles
from game.render.particles.transform import (
    NEAREST,
    ONE,
    ScreenTransform,
    first_image,
    lifelong_random,
    project,
    work_of,
)
from game.render.pixels import OPAQUE, ClipRect, dimmed, over, ribbon, span
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Lanes, Pixels1, formula, kernel
from game.sim.base.vec3 import larger, smaller
from game.sim.model.particle_pool import STYLE

BATCH = 256  # particles that are worked out together, before any of them is drawn
# Where each starts in a batch's `table`. Unsigned indices spare numba's test for counting from the end.
X, Y, DX, DY, RADIUS, INVERSE_DEPTH, PAINT, MODE, CLEAR = np.arange(0, 9 * BATCH, BATCH, dtype=np.uint64)
HIDDEN, SPECK, WHOLE = 0, 1, 2  # how a particle is drawn: its MODE
SPECK_RADIUS = np.float32(1.2)  # pixels; in a crowd, anything smaller is a speck
POINT, UNIT = 12, np.float32(2**12)  # specks are walked in fixed point
HALO_SAMPLE = 16  # one speck in this many lights the halo for the rest


class Plan(NamedTuple):
    """How this frame's work is limited and shared out."""

    work_cap: np.float32  # a particle that is more work than this is drawn only by chance
    speck_length: int  # in pixels; at 0 nothing is a speck
    cuts: Ints1  # the rows between the threads' bands; with none, each takes a share of the particles instead


class Target(NamedTuple):
    """What is drawn into."""

    pixels: Pixels1
    clip: ClipRect
    inverse_depth: Floats2  # of the solids, which hide particles; it may be empty
    light: Floats3  # for the halo, with three channels for each thread; it may be empty


@formula
def _round(pixels: Pixels1, clip: ClipRect, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """A dot or a puff. One smaller than a pixel keeps that size, and fades instead."""
    pitch, left, top, right, bottom = clip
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
def _speck(pixels: Pixels1, clip: ClipRect, at: Lanes, paint: np.uint32, steps: int, clipped: bool) -> None:
    """A few whole pixels, for crowds so dense that nobody could tell them from smooth lines."""
    pitch, left, top, right, bottom = clip
    u, v, du, dv = int(at[0]), int(at[1]), int(at[2]), int(at[3])
    if clipped or paint >> 24:
        for _ in range(steps):
            column, row = u >> POINT, v >> POINT
            if left <= column < right and top <= row < bottom:
                index = np.uint64(row * pitch + column)
                pixels[index] = over(pixels[index], paint, 256)
            u, v = u + du, v + dv
        return
    light = paint & 0xFEFEFE  # `brighter` in half the time: each channel's lowest bit holds its neighbour's carry
    for _ in range(steps):
        index = np.uint64((v >> POINT) * pitch + (u >> POINT))
        total = (pixels[index] & 0xFEFEFE) + light
        carries = total & 0x1010100
        pixels[index], u, v = total | carries - (carries >> 8) | OPAQUE, u + du, v + dv


@formula
def _add_light(light: Floats3, clip: ClipRect, x: float, y: float, energy: float, paint: np.uint32) -> None:
    if light.size > 0 and paint >> 24 == 0 and clip.left <= x < clip.right and clip.top <= y < clip.bottom:
        row, column = np.uint64(int(y) // CELL), np.uint64(int(x) // CELL)
        for channel in range(3):
            light[channel, row, column] += energy * (paint >> (16 - 8 * channel) & 255)


@formula
def _lay_out(
    table: Floats1, pool: Floats2, first: Lanes, size: Lanes,
    transform: ScreenTransform, periods: Lanes, forms: Floats2, clip: ClipRect, plan: Plan,
) -> None:  # fmt: skip
    """Fill in the table for a batch. The look-ups have a loop of their own, so that the arithmetic is vectorised."""
    left, right = np.float32(clip.left), np.float32(clip.right)
    top, bottom, steps = np.float32(clip.top), np.float32(clip.bottom), plan.speck_length
    for k in range(size):
        style = np.uint32(pool[STYLE, first + k])
        table[X + k], table[Y + k] = forms[style, GROWTH], forms[style, EXPOSURE]
    for k in range(size):
        x, y, dx, dy, radius, inverse_depth, paint = project(pool, first + k, transform, table[X + k], table[Y + k])
        length = larger(abs(dx), abs(dy))
        is_speck = (steps > 0) & (radius < SPECK_RADIUS)
        reach = radius + length + ONE + ONE
        x, across = first_image(x, left, right, reach, transform.across)
        y, down = first_image(y, top, bottom, reach, transform.down)
        affordable = is_speck | (work_of(radius, length) * lifelong_random(pool, first + k) <= plan.work_cap)
        shown = across & down & (inverse_depth < NEAREST) & affordable
        stride = UNIT / larger(length, np.float32(steps)) if is_speck else ONE  # a speck's pixels touch
        table[X + k], table[Y + k], table[DX + k], table[DY + k] = x, y, dx * stride, dy * stride
        table[RADIUS + k], table[INVERSE_DEPTH + k], table[PAINT + k] = radius, inverse_depth, np.float32(paint)
        # A speck is clear when it lies well inside the clip, and its next repeat well outside.
        room = smaller(smaller(x - left, right - x), smaller(y - top, bottom - y))
        table[CLEAR + k] = smaller(room, smaller(x + periods[0] - right, y + periods[1] - bottom)) - np.float32(steps)
        table[MODE + k] = (np.float32(SPECK) if is_speck else np.float32(WHOLE)) if shown else np.float32(HIDDEN)


@formula
def _hide_behind(table: Floats1, size: Lanes, inverse_depth: Floats2, width: int, height: int) -> None:
    rows, columns = inverse_depth.shape
    for k in range(size):
        if table[MODE + k] != HIDDEN:
            down, across = min(max(table[Y + k] / height, 0.0), 0.99999), min(max(table[X + k] / width, 0.0), 0.99999)
            if inverse_depth[int(down * rows), int(across * columns)] > table[INVERSE_DEPTH + k]:
                table[MODE + k] = HIDDEN


@formula
def _choose(table: Floats1, size: Lanes, mode: int, chosen: Pixels1) -> int:
    """List those that are drawn in this mode, without a branch, and return how many they are."""
    total = 0
    for k in range(size):
        chosen[np.uint64(total)] = k
        total += table[MODE + k] == np.float32(mode)
    return total


@formula
def _draw_speck(
    pixels: Pixels1, clip: ClipRect, table: Floats1, k: Lanes, periods: Lanes, paint: np.uint32, steps: int
) -> None:
    y, dx, dy = table[Y + k], table[DX + k], table[DY + k]
    if table[CLEAR + k] > 0:
        _speck(pixels, clip, (table[X + k] * UNIT, y * UNIT, dx, dy), paint, steps, False)
        return
    while y < clip.bottom + steps:
        x = table[X + k]
        while x < clip.right + steps:
            _speck(pixels, clip, (x * UNIT, y * UNIT, dx, dy), paint, steps, True)
            x += periods[0]
        y += periods[1]


@formula
def _draw_whole(
    pixels: Pixels1,
    clip: ClipRect,
    table: Floats1,
    k: Lanes,
    periods: Lanes,
    paint: np.uint32,
    soft: bool,
    light: Floats3,
) -> None:
    y, dx, dy, radius = float(table[Y + k]), float(table[DX + k]), float(table[DY + k]), float(table[RADIUS + k])
    length = max(abs(dx), abs(dy))
    while y < clip.bottom + min(radius + length + 2, periods[1]):
        x = float(table[X + k])
        while x < clip.right + min(radius + length + 2, periods[0]):
            if length > 1.5:
                ribbon(pixels, clip, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
            if radius > 0.8 or length <= 1.5:
                _round(pixels, clip, x, y, radius, soft, paint)
            _add_light(light, clip, x, y, radius * (0.8 * radius if soft else 3 * radius + length), paint)
            x += periods[0]
        y += periods[1]


@kernel
def splat(
    part: int, parts: int, target: Target, pool: Floats2, count: int, transform: ScreenTransform,
    styles: Styles, plan: Plan,
) -> None:  # fmt: skip
    """Draw one thread's part of the first `count` particles, and add the hot ones to its light."""
    (pixels, whole, inverse_depth, lights), (paints, forms), (_, steps, cuts) = target, styles, plan
    top, bottom = (cuts[part], cuts[part + 1]) if len(cuts) else (whole.top, whole.bottom)
    start, end = (0, count) if len(cuts) else (count * part // parts, count * (part + 1) // parts)
    clip, light = ClipRect(whole.pitch, whole.left, top, whole.right, bottom), lights[3 * part : 3 * part + 3]
    periods = transform.across.period or np.float32(math.inf), transform.down.period or np.float32(math.inf)
    table, chosen = np.empty(9 * BATCH, np.float32), np.empty(BATCH, np.uint32)
    for batch in range(start, end, BATCH):
        first, size = np.uint64(batch), np.uint64(min(BATCH, end - batch))
        _lay_out(table, pool, first, size, transform, periods, forms, clip, plan)
        if inverse_depth.size:
            _hide_behind(table, size, inverse_depth, whole.right, whole.bottom)
        for j in range(_choose(table, size, SPECK, chosen) if steps else 0):
            k = np.uint64(chosen[j])
            _draw_speck(pixels, clip, table, k, periods, _speck_paint(table, k, paints), steps)
        for j in range(0, np.int64(size) if steps else 0, HALO_SAMPLE):
            k = np.uint64(j)
            if table[MODE + k] == SPECK:
                paint = _speck_paint(table, k, paints)
                _add_light(light, clip, table[X + k], table[Y + k], HALO_SAMPLE * steps, paint)
        for j in range(_choose(table, size, WHOLE, chosen)):
            k = np.uint64(chosen[j])
            soft, paint = forms[np.uint32(pool[STYLE, first + k]), SHAPE] == PUFF, paints[np.uint32(table[PAINT + k])]
            _draw_whole(pixels, clip, table, k, periods, paint, soft, light)


@formula
def _speck_paint(table: Floats1, k: Lanes, paints: Pixels1) -> Lanes:
    """One that is thinner than a pixel is fainter instead."""
    cover = np.int32(smaller(table[RADIUS + k] * np.float32(512), np.float32(256)))
    return dimmed(paints[np.uint32(table[PAINT + k])], cover)
