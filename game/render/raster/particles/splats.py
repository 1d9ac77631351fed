"""Draws each particle in its full shape. This is the fast form of `sprites.draw_sprites`.

Each thread takes a band of rows, so the picture is the same on any number of threads.
"""

import math
from typing import NamedTuple

import numpy as np

from game.render.raster.level_of_detail import COARSE_PUFF_RADIUS, PUFF_CELL
from game.render.raster.particles.batches import (
    BATCH_SIZE,
    DX,
    DY,
    INVERSE_DEPTH,
    PAINT,
    PIXEL_RADIUS,
    ROWS,
    SHOWN,
    ParticleCanvas,
    X,
    Y,
    is_hidden,
)
from game.render.raster.particles.halo import light_up
from game.render.raster.particles.shapes import disc, streak
from game.render.raster.particles.styles import EXPOSURE, GROWTH, PUFF, SHAPE, Styles
from game.render.raster.particles.transform import (
    MOST_INVERSE_DEPTH,
    ScreenTransform,
    first_repeat,
    lifelong_random,
    project,
    work_of,
)
from game.render.raster.pixels import ClipRect
from game.render.raster.tiles import smooth_line
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, Pixels2, formula, kernel
from game.sim.base.particle_pool import STYLE
from game.sim.base.vec3 import larger


class SplatPlan(NamedTuple):
    """How this frame's work is limited and shared out."""

    work_cap: np.float32  # a particle that is more work is drawn with probability work_cap / work
    cuts: Ints1  # the rows between the threads' bands


@formula
def _lay_out(
    table: Floats1, pool: Floats2, first: Numeric, size: Numeric,
    transform: ScreenTransform, forms: Floats2, clip: ClipRect, work_cap: np.float32,
) -> None:  # fmt: skip
    """Fill in the table for a batch. The look-ups have a loop of their own, so that the arithmetic is vectorised."""
    left, right = np.float32(clip.left), np.float32(clip.right)
    top, bottom = np.float32(clip.top), np.float32(clip.bottom)
    for k in range(size):
        style = np.uint32(pool[STYLE, first + k])
        table[X + k], table[Y + k] = forms[style, GROWTH], forms[style, EXPOSURE]
    for k in range(size):
        growth, exposure = table[X + k], table[Y + k]
        x, y, dx, dy, radius, inverse_depth, paint = project(pool, first + k, transform, growth, exposure, False)
        length = larger(abs(dx), abs(dy))
        reach = radius + length + np.float32(2)
        x, across = first_repeat(x, left, right, reach, transform.across)
        y, down = first_repeat(y, top, bottom, reach, transform.down)
        affordable = work_of(radius, length) * lifelong_random(pool, first + k) <= work_cap
        table[X + k], table[Y + k], table[DX + k], table[DY + k] = x, y, dx, dy
        table[PIXEL_RADIUS + k], table[INVERSE_DEPTH + k], table[PAINT + k] = radius, inverse_depth, np.float32(paint)
        table[SHOWN + k] = np.float32(across & down & (inverse_depth < MOST_INVERSE_DEPTH) & affordable)


@formula
def _draw(
    picture: Numeric,
    puffs: Numeric,
    halo: Numeric,
    table: Floats1,
    k: Numeric,
    periods: Numeric,
    paint: np.uint32,
    soft: bool,
) -> None:
    """Draw every repeat of particle `k`. `picture` and `puffs`, the coarse picture, are each pixels and a clip."""
    y = float(table[Y + k])
    dx = float(table[DX + k])
    dy = float(table[DY + k])
    radius = float(table[PIXEL_RADIUS + k])
    pixels, clip = picture
    length = max(abs(dx), abs(dy))
    (canvas, window), scale = (puffs, 1 / PUFF_CELL) if soft and radius >= COARSE_PUFF_RADIUS else (picture, 1.0)
    while y < clip.bottom + min(radius + length + 2, periods[1]):
        x = float(table[X + k])
        while x < clip.right + min(radius + length + 2, periods[0]):
            if length <= 1.5:
                disc(canvas, window, x * scale, y * scale, radius * scale, soft, paint)
            elif radius > 0.8:
                streak(pixels, clip, (x, y), (dx, dy), radius, paint)
            else:
                smooth_line(pixels, clip, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
            light_up(halo[0], halo[1], clip, (x, y), radius * (0.8 * radius if soft else 3 * radius + length), paint)
            x += periods[0]
        y += periods[1]


@kernel
def splat(
    part: int, parts: int, target: ParticleCanvas, coarse: Pixels2, pool: Floats2, count: int,
    transform: ScreenTransform, styles: Styles, plan: SplatPlan,
) -> None:  # fmt: skip
    """Draw one band of the first `count` particles. Large puffs go into `coarse`, and hot particles light the halo."""
    cuts: Numeric = plan.cuts.astype(np.int64)  # numba needs both clips to have the same type
    paints, forms = styles
    rows, columns = coarse.shape
    top = cuts[part]
    bottom = cuts[part + 1]
    clip = ClipRect(target.clip.pitch, target.clip.left, top, target.clip.right, bottom)
    first_row, end_row = top // PUFF_CELL if part else 0, bottom // PUFF_CELL if part < parts - 1 else rows
    puffs = coarse.reshape(-1), ClipRect(columns, 0, first_row, columns, end_row)
    halo = (target.light[3 * part :], target.light_cell)
    table = np.empty(ROWS * BATCH_SIZE, np.float32)
    periods = transform.across.period or np.float32(math.inf), transform.down.period or np.float32(math.inf)
    for batch in range(0, count, BATCH_SIZE):
        first = np.uint64(batch)
        size = np.uint64(min(BATCH_SIZE, count - batch))
        _lay_out(table, pool, first, size, transform, forms, clip, plan.work_cap)
        for k in range(size):
            if table[SHOWN + k] and not (target.inverse_depth.size and is_hidden(target, table, k)):
                soft = forms[np.uint32(pool[STYLE, first + k]), SHAPE] == PUFF
                _draw((target.pixels, clip), puffs, halo, table, k, periods, paints[np.uint32(table[PAINT + k])], soft)
