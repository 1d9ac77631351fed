"""Draws each particle in its full shape. This is the fast form of `sprites.draw_sprites`.

Each thread takes a band of rows, so the picture is the same on any number of threads.
"""

import math

import numpy as np

from game.render.raster.level_of_detail import COARSE_PUFF_RADIUS, PUFF_CELL
from game.render.raster.particles.canvas import ParticleCanvas, are_in_sight
from game.render.raster.particles.halo import light_up
from game.render.raster.particles.shapes import disc, streak
from game.render.raster.particles.styles import PUFF, SHAPE, Styles
from game.render.raster.particles.transform import (
    ScreenTransform,
    first_repeat,
    lifelong_random,
    project_packet,
    work_of,
)
from game.render.raster.pixels import ClipRect, band
from game.render.raster.tiles import smooth_line
from game.sim.base import packets
from game.sim.base.kernels import Floats2, Numeric, Pixels2, formula, kernel
from game.sim.base.packets import LANES
from game.sim.base.particle_pool import STYLE, packet_of
from game.sim.base.vec3 import larger


@formula
def _draw(
    picture: Numeric, puffs: Numeric, halo: Numeric, shape: Numeric, periods: Numeric, paint: np.uint32, soft: bool
) -> None:
    """Draw every repeat of a particle. `picture` and `puffs`, the coarse picture, are each pixels and a clip.

    `shape` is the x and y of its first repeat, the offset to the end of its streak, and its radius.
    """
    y = float(shape[1])
    dx = float(shape[2])
    dy = float(shape[3])
    radius = float(shape[4])
    pixels, clip = picture
    length = max(abs(dx), abs(dy))
    (canvas, window), scale = (puffs, 1 / PUFF_CELL) if soft and radius >= COARSE_PUFF_RADIUS else (picture, 1.0)
    while y < clip.bottom + min(radius + length + 2, periods[1]):
        x = float(shape[0])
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


@formula
def _cut(target: ParticleCanvas, part: int, parts: int) -> int:
    """The first row of a band. Bands share no cell of the halo's light, and so none of the puffs' smaller cells."""
    clip = target.clip
    row = band(clip, part, parts).top
    return row if part in (0, parts) else max(row // target.light_cell * target.light_cell, clip.top)


@kernel
def splat(
    part: int, parts: int, target: ParticleCanvas, coarse: Pixels2, pool: Floats2, count: int,
    transform: ScreenTransform, styles: Styles, work_cap: np.float32,
) -> None:  # fmt: skip
    """Draw one band of the first `count` particles. Large puffs go into `coarse`, and hot particles light the halo.

    A particle that is more work than `work_cap` is drawn with the probability `work_cap` / work.
    """
    paints, forms = styles
    rows, columns = coarse.shape
    top = _cut(target, part, parts)
    bottom = _cut(target, part + 1, parts)
    clip = ClipRect(target.clip.pitch, target.clip.left, top, target.clip.right, bottom)
    first_row, end_row = top // PUFF_CELL if part else 0, bottom // PUFF_CELL if part < parts - 1 else rows
    puffs = coarse.reshape(-1), ClipRect(columns, 0, first_row, columns, end_row)
    halo = target.light, target.light_cell
    periods = transform.across.period or np.float32(math.inf), transform.down.period or np.float32(math.inf)
    for first in range(0, count, LANES):
        particles = packet_of(pool, first, count - first, False)
        x, y, dx, dy, radius, inverse_depth, paint = project_packet(particles, transform, styles, False)
        length = larger(np.abs(dx), np.abs(dy))
        x, across = first_repeat(x, clip.left, clip.right, radius + length + 2, transform.across)
        y, down = first_repeat(y, top, bottom, radius + length + 2, transform.down)
        is_affordable = work_of(radius, length) * lifelong_random(particles) <= work_cap
        exists = packets.lane_numbers(LANES) < count - first
        shows = exists & across & down & is_affordable & are_in_sight(target, x, y, inverse_depth)
        for k in packets.set_bits(packets.as_bits(shows)):
            soft = forms[SHAPE, np.int32(particles[STYLE][k])] == PUFF
            shape = x[k], y[k], dx[k], dy[k], radius[k]
            _draw((target.pixels, clip), puffs, halo, shape, periods, paints[paint[k]], soft)
