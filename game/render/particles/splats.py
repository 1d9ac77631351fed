"""The kernel that draws particles.

Each thread takes a band of rows, so the picture is the same on any number. But specks of light add up in any order,
so a crowd of nothing else is shared out instead, which spares every thread from working out all of them.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.particles.shapes import UNIT, add_light, disc, speck, streak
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
from game.render.pixels import ClipRect, dimmed, ribbon
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Lanes, Pixels1, Pixels2, formula, kernel
from game.sim.base.vec3 import larger, smaller
from game.sim.model.particle_pool import STYLE

BATCH = 256  # particles that are worked out together, before any of them is drawn
# Where each starts in a batch's `table`. Unsigned indices spare numba's test for counting from the end.
X, Y, DX, DY, RADIUS, INVERSE_DEPTH, PAINT, MODE, CLEAR = np.arange(0, 9 * BATCH, BATCH, dtype=np.uint64)
HIDDEN, DUST, SPECK, WHOLE = range(4)  # how a particle is drawn: its MODE. Dust is a speck of one pixel's light.
SPECK_RADIUS = np.float32(1.2)  # pixels; in a crowd, anything smaller is a speck
PUFF_CELL = 4  # pixels to a side of a cell in the layer of puffs
LAYERED_RADIUS = 2.5 * PUFF_CELL  # pixels; a puff this large is so smooth that it loses nothing there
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
    light_cell: int  # pixels
    puffs: Pixels2  # the layer for large ones; it is empty if no style is a puff


@formula
def _light_halo(halo: Lanes, clip: ClipRect, x: float, y: float, energy: float, paint: np.uint32) -> None:
    """`halo` is one thread's light, and its cells per pixel."""
    light, density = halo
    if light.size > 0 and paint >> 24 == 0 and clip.left <= x < clip.right and clip.top <= y < clip.bottom:
        row, column = np.uint64(int(y * density)), np.uint64(int(x * density))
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
        speck(pixels, clip, (table[X + k] * UNIT, y * UNIT, dx, dy), paint, steps, False)
        return
    while y < clip.bottom + steps:
        x = table[X + k]
        while x < clip.right + steps:
            speck(pixels, clip, (x * UNIT, y * UNIT, dx, dy), paint, steps, True)
            x += periods[0]
        y += periods[1]


@formula
def _draw_dust(pixels: Pixels1, pitch: int, table: Floats1, size: Lanes, paints: Pixels1, scratch: Pixels2) -> int:
    """Draw the specks that are clear and only add light, at one pixel each. Return how many particles remain.

    The writes land all over the picture. In a short loop of their own, many can wait for memory at the same time.
    """
    indices, lights, remaining = scratch[1], scratch[2], np.int32(0)
    for k in range(size):
        lights[k] = paints[np.uint32(np.int32(table[PAINT + k]))]
    for k in range(size):
        mode = table[MODE + k]
        is_dust = (mode == np.float32(SPECK)) & (table[CLEAR + k] > np.float32(0)) & (lights[k] < np.uint32(1 << 24))
        table[MODE + k] = np.float32(DUST) if is_dust else mode
        remaining = np.int32(remaining + np.int32((mode != np.float32(HIDDEN)) & ~is_dust))
        indices[k] = np.int32(table[Y + k]) * np.int32(pitch) + np.int32(table[X + k])
        lights[k] = _faded(lights[k], table[RADIUS + k]) if is_dust else np.uint32(0)
    total = np.uint64(0)
    for k in range(size):
        light = lights[k]
        indices[total], lights[total] = indices[k], light
        total += np.uint64(light != 0)
    for k in range(total):
        add_light(pixels, indices[k], lights[k])
    return int(remaining)


@formula
def _draw_whole(
    pixels: Pixels1, clip: ClipRect, table: Floats1, k: Lanes, periods: Lanes, paint: np.uint32, soft: bool,
    halo: Lanes, puffs: Lanes,
) -> None:  # fmt: skip
    """`puffs` is the pixels of their layer, and one thread's clip in it."""
    y, dx, dy, radius = float(table[Y + k]), float(table[DX + k]), float(table[DY + k]), float(table[RADIUS + k])
    length, layered = max(abs(dx), abs(dy)), soft and radius >= LAYERED_RADIUS
    (canvas, window), scale = (puffs, 1 / PUFF_CELL) if layered else ((pixels, clip), 1.0)
    while y < clip.bottom + min(radius + length + 2, periods[1]):
        x = float(table[X + k])
        while x < clip.right + min(radius + length + 2, periods[0]):
            if length <= 1.5:
                disc(canvas, window, x * scale, y * scale, radius * scale, soft, paint)
            elif radius > 0.8:
                streak(pixels, clip, (x, y), (dx, dy), 0.9 * radius, paint)
            else:
                ribbon(pixels, clip, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
            _light_halo(halo, clip, x, y, radius * (0.8 * radius if soft else 3 * radius + length), paint)
            x += periods[0]
        y += periods[1]


@formula
def _faded(paint: Lanes, radius: Lanes) -> Lanes:
    """A speck that is thinner than a pixel is fainter instead."""
    return dimmed(paint, np.int32(smaller(radius * np.float32(512), np.float32(256))))


@formula
def _speck_paint(table: Floats1, k: Lanes, paints: Pixels1) -> Lanes:
    return _faded(paints[np.uint32(table[PAINT + k])], table[RADIUS + k])


@kernel
def splat(
    part: int, parts: int, target: Target, pool: Floats2, count: int, transform: ScreenTransform,
    styles: Styles, plan: Plan,
) -> None:  # fmt: skip
    """Draw one thread's part of the first `count` particles, and add the hot ones to its light."""
    (pixels, whole, inverse_depth, lights, light_cell, layer), (paints, forms), (_, steps, cuts) = target, styles, plan
    top, bottom = (cuts[part], cuts[part + 1]) if len(cuts) else (whole.top, whole.bottom)
    start, end = (0, count) if len(cuts) else (count * part // parts, count * (part + 1) // parts)
    clip, halo = ClipRect(whole.pitch, whole.left, top, whole.right, bottom), (lights[3 * part :], 1 / light_cell)
    rows, columns = layer.shape
    first_row = top // PUFF_CELL if len(cuts) and part else 0
    end_row = bottom // PUFF_CELL if len(cuts) and part < parts - 1 else rows
    puffs = layer.reshape(-1), ClipRect(columns, 0, first_row, columns, end_row)
    periods = transform.across.period or np.float32(math.inf), transform.down.period or np.float32(math.inf)
    table, scratch = np.empty(9 * BATCH, np.float32), np.empty((3, BATCH), np.uint32)
    chosen = scratch[0]
    for batch in range(start, end, BATCH):
        first, size = np.uint64(batch), np.uint64(min(BATCH, end - batch))
        _lay_out(table, pool, first, size, transform, periods, forms, clip, plan)
        if inverse_depth.size:
            _hide_behind(table, size, inverse_depth, whole.right, whole.bottom)
        for j in range(0, np.int64(size) if steps else 0, HALO_SAMPLE):
            k = np.uint64(j)
            if table[MODE + k] == SPECK:
                paint = _speck_paint(table, k, paints)
                _light_halo(halo, clip, table[X + k], table[Y + k], HALO_SAMPLE * steps, paint)
        if steps == 1 and not _draw_dust(pixels, clip.pitch, table, size, paints, scratch):
            continue
        for j in range(_choose(table, size, SPECK, chosen) if steps else 0):
            k = np.uint64(chosen[j])
            _draw_speck(pixels, clip, table, k, periods, _speck_paint(table, k, paints), steps)
        for j in range(_choose(table, size, WHOLE, chosen)):
            k = np.uint64(chosen[j])
            soft, paint = forms[np.uint32(pool[STYLE, first + k]), SHAPE] == PUFF, paints[np.uint32(table[PAINT + k])]
            _draw_whole(pixels, clip, table, k, periods, paint, soft, halo, puffs)
