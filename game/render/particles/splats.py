"""Draws particles whole. Each thread takes a band of rows, so the picture is the same on any number."""

import math
from typing import NamedTuple

import numpy as np

from game.render.particles.batches import (
    BATCH,
    DX,
    DY,
    INVERSE_DEPTH,
    PAINT,
    RADIUS,
    ROWS,
    SHOWN,
    Target,
    X,
    Y,
    is_hidden,
)
from game.render.particles.halo import light_up
from game.render.particles.shapes import disc, streak
from game.render.particles.styles import EXPOSURE, GROWTH, PUFF, SHAPE, Styles
from game.render.particles.transform import NEAREST, ScreenTransform, first_image, lifelong_random, project, work_of
from game.render.pixels import ClipRect, ribbon
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, Pixels2, formula, kernel
from game.sim.base.vec3 import larger
from game.sim.model.particle_pool import STYLE

PUFF_CELL = 4  # pixels to a side of a cell in the layer of puffs
LAYERED_RADIUS = 2.5 * PUFF_CELL  # pixels; a puff this large is so smooth that it loses nothing there


class Plan(NamedTuple):
    """How this frame's work is limited and shared out."""

    work_cap: np.float32  # a particle that is more work than this is drawn only by chance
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
        x, y, dx, dy, radius, inverse_depth, paint = project(pool, first + k, transform, table[X + k], table[Y + k])
        length = larger(abs(dx), abs(dy))
        reach = radius + length + np.float32(2)
        x, across = first_image(x, left, right, reach, transform.across)
        y, down = first_image(y, top, bottom, reach, transform.down)
        affordable = work_of(radius, length) * lifelong_random(pool, first + k) <= work_cap
        table[X + k], table[Y + k], table[DX + k], table[DY + k] = x, y, dx, dy
        table[RADIUS + k], table[INVERSE_DEPTH + k], table[PAINT + k] = radius, inverse_depth, np.float32(paint)
        table[SHOWN + k] = np.float32(across & down & (inverse_depth < NEAREST) & affordable)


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
    """Draw every repeat of particle `k`. The `picture` and the layer of `puffs` are each pixels and a clip."""
    y, dx, dy, radius = float(table[Y + k]), float(table[DX + k]), float(table[DY + k]), float(table[RADIUS + k])
    (pixels, clip), length = picture, max(abs(dx), abs(dy))
    (canvas, window), scale = (puffs, 1 / PUFF_CELL) if soft and radius >= LAYERED_RADIUS else (picture, 1.0)
    while y < clip.bottom + min(radius + length + 2, periods[1]):
        x = float(table[X + k])
        while x < clip.right + min(radius + length + 2, periods[0]):
            if length <= 1.5:
                disc(canvas, window, x * scale, y * scale, radius * scale, soft, paint)
            elif radius > 0.8:
                streak(pixels, clip, (x, y), (dx, dy), radius, paint)
            else:
                ribbon(pixels, clip, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
            light_up(halo[0], halo[1], clip, (x, y), radius * (0.8 * radius if soft else 3 * radius + length), paint)
            x += periods[0]
        y += periods[1]


@kernel
def splat(
    part: int, parts: int, target: Target, layer: Pixels2, pool: Floats2, count: int, transform: ScreenTransform,
    styles: Styles, plan: Plan,
) -> None:  # fmt: skip
    """Draw the first `count` particles in one band. Large puffs go into the `layer`, and hot ones light the halo."""
    cuts: Numeric = plan.cuts.astype(np.int64)  # the picture's clip and the layer's must be of one type
    (paints, forms), (rows, columns), top, bottom = styles, layer.shape, cuts[part], cuts[part + 1]
    clip = ClipRect(target.clip.pitch, target.clip.left, top, target.clip.right, bottom)
    first_row, end_row = top // PUFF_CELL if part else 0, bottom // PUFF_CELL if part < parts - 1 else rows
    puffs = layer.reshape(-1), ClipRect(columns, 0, first_row, columns, end_row)
    halo, table = (target.light[3 * part :], target.light_cell), np.empty(ROWS * BATCH, np.float32)
    periods = transform.across.period or np.float32(math.inf), transform.down.period or np.float32(math.inf)
    for batch in range(0, count, BATCH):
        first, size = np.uint64(batch), np.uint64(min(BATCH, count - batch))
        _lay_out(table, pool, first, size, transform, forms, clip, plan.work_cap)
        for k in range(size):
            if table[SHOWN + k] and not (target.inverse_depth.size and is_hidden(target, table, k)):
                soft = forms[np.uint32(pool[STYLE, first + k]), SHAPE] == PUFF
                _draw((target.pixels, clip), puffs, halo, table, k, periods, paints[np.uint32(table[PAINT + k])], soft)
