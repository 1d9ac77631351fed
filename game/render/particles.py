"""Draws the particles of a 2D or a 3D world, within a budget of work for each frame.

The drawing itself is in `game.render.raster.particles`: kernels with numba, and sprites without.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.raster.level_of_detail import (
    LONGEST_SPECK,
    NUMPY_BUDGET_SHARE,
    PARTICLE_OVERDRAW,
    PUFF_CELL,
    SPECK_CROWD,
    SPECK_PIXELS,
    SPECK_RADIUS,
)
from game.render.raster.particles import halo, specks
from game.render.raster.particles.canvas import ParticleCanvas
from game.render.raster.particles.splats import splat
from game.render.raster.particles.sprites import Numbers, draw_single_pixels, draw_sprites
from game.render.raster.particles.styles import EXPOSURE, GROWTH, PUFF, SHAPE, Styles, styles_of
from game.render.raster.particles.transform import (
    MOST_INVERSE_DEPTH,
    ScreenTransform,
    first_repeat,
    lifelong_random,
    project,
    work_of,
)
from game.render.raster.particles.upscale import coarse_shape, enlarge_onto
from game.render.raster.pixels import canvas_of
from game.render.repeats import repeats_in_view
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Numeric
from game.sim.base.particle_pool import STYLE, Particles
from game.sim.base.units import DT
from game.sim.entities import Emitter
from game.sim.model.state import State

SAMPLE = 400  # particles that are measured to judge the work of drawing them all
PARTICLES_PER_BAND = 100  # fewer are not worth a band of their own
SPRITE_WORK = 500  # the cost of handing pygame one sprite, in pixels

NO_DEPTH = np.zeros((0, 0), np.float32)
NO_LIGHT = np.zeros((0, 0, 0), np.float32)


def work_cap_for(work: Numbers, budget: float) -> float:
    """The highest cap on one particle's `work` that keeps the total within the budget."""
    if work.sum() <= budget:
        return math.inf
    rising = np.sort(work)
    return float(np.max((budget - (np.cumsum(rising) - rising)) / np.arange(len(rising), 0, -1)))


class ParticlePainter:
    """Draws particles. It keeps the emitters' tables of colours from frame to frame."""

    def __init__(self) -> None:
        self._styles: tuple[list[Emitter], Styles] | None = None

    def paint(
        self, surface: pygame.Surface, state: State, blend: float, transform: ScreenTransform,
        glow: bool = True, inverse_depth: Floats2 | None = None, particles: Particles | None = None,
    ) -> None:  # fmt: skip
        """Draw the particles, except those that are behind something solid.

        `inverse_depth` is a depth map of the whole surface, at any resolution. It holds 1 / depth of the nearest solid.
        `particles` are drawn in place of the state's own, if they are given.
        """
        particles = state.particles if particles is None else particles
        if not (len(particles) and surface.get_clip()):
            return
        emitters = [source.emitter for source in state.sources]
        if self._styles is None or self._styles[0] != emitters:
            self._styles = emitters, styles_of(emitters)
        styles = self._styles[1]
        depth = NO_DEPTH if inverse_depth is None else inverse_depth
        transform = transform._replace(lag=np.float32((1 - blend) * DT))
        if kernels.fast_in("game.render.raster.particles"):
            _paint_with_kernel(surface, state, particles, transform, styles, depth, glow)
        else:
            _paint_with_pygame(surface, particles.live, transform, styles, depth)


def _budget(surface: pygame.Surface) -> float:
    return PARTICLE_OVERDRAW * max(surface.get_width() * surface.get_height(), 300_000)


def _projected(particles: Floats2, transform: ScreenTransform, styles: Styles) -> Numeric:
    forms = styles.forms.take(particles[STYLE].astype(np.intp), axis=1)
    return project(particles, transform, forms[GROWTH], forms[EXPOSURE], False)


class _Sample(NamedTuple):
    """The particles in view, out of a small sample of all of them. It is used to estimate the work of drawing."""

    radius: Numbers
    length: Numbers
    weight: float  # how many particles each stands for, with their repeats

    @classmethod
    def of(cls, live: Floats2, clip: pygame.Rect, transform: ScreenTransform, styles: Styles) -> "_Sample":
        stride = 1 + live.shape[1] // SAMPLE
        x, y, dx, dy, radius, near, _ = _projected(live[:, ::stride].copy(), transform, styles)
        length = np.maximum(np.abs(dx), np.abs(dy))
        across = first_repeat(x, clip.left, clip.right, radius + length, transform.across)[1]
        down = first_repeat(y, clip.top, clip.bottom, radius + length, transform.down)[1]
        columns = max(clip.width * float(transform.across.inverse), 1)  # of repeats
        rows = max(clip.height * float(transform.down.inverse), 1)
        seen = (near < MOST_INVERSE_DEPTH) & across & down
        return cls(radius[seen], length[seen], stride * columns * rows)


def _speck_length(sample: _Sample) -> int:
    """How many pixels long each speck may be, or 0 if there are too few small particles to need specks."""
    lengths = sample.length[sample.radius < SPECK_RADIUS]
    if (crowd := len(lengths) * sample.weight) <= SPECK_CROWD:
        return 0
    return max(1, min(math.ceil(lengths.mean()), LONGEST_SPECK, int(SPECK_PIXELS / crowd)))


def _paint_with_kernel(
    surface: pygame.Surface,
    state: State,
    particles: Particles,
    transform: ScreenTransform,
    styles: Styles,
    inverse_depth: Floats2,
    glow: bool,
) -> None:
    """Draw with numba, from back to front: specks, whole particles, large puffs and the halo."""
    clip = surface.get_clip()
    sorters = 2 * kernels.threads()  # parts of a crowd. They light the same places, so each needs its own grids.
    glows = glow and any(source.emitter.glow for source in state.sources)
    sample = _Sample.of(particles.live, clip, transform, styles)
    length = _speck_length(sample)
    light = halo.light_buffers(surface, sorters if length else 1) if glows else NO_LIGHT
    target = ParticleCanvas(*canvas_of(surface), inverse_depth, light, halo.cell_for(surface))
    if length:
        large = specks.draw_specks(target, particles, transform, styles, length, sorters)
        particles = Particles(particles.pool.take(large, axis=1))
    if len(particles):
        sample = _Sample.of(particles.live, clip, transform, styles) if length else sample
        work_cap = np.float32(work_cap_for(work_of(sample.radius, sample.length), _budget(surface) / sample.weight))
        has_puffs = bool((styles.forms[SHAPE] == PUFF).any())
        puffs = np.zeros(coarse_shape(surface, PUFF_CELL) if has_puffs else (0, 0), np.uint32)
        # More bands share the work more evenly, but each band has to read every particle.
        bands = kernels.parts_for(len(particles), PARTICLES_PER_BAND, 2 if len(particles) > SPECK_CROWD else 3)
        splat.split(bands, target, puffs, particles.pool, len(particles), transform, styles, work_cap)
        if has_puffs:
            enlarge_onto(surface, puffs, PUFF_CELL)
    if glows:
        halo.add_halo(surface, light)


def _paint_with_pygame(
    surface: pygame.Surface, live: Floats2, transform: ScreenTransform, styles: Styles, inverse_depth: Floats2
) -> None:
    """Draw without numba: as sprites, or as single pixels in a crowd. There is no halo."""
    x, y, dx, dy, radius, near, index = _projected(live, transform, styles)
    reach = np.where(near < MOST_INVERSE_DEPTH, radius + np.abs(dx) + np.abs(dy) + 1, 0)
    periods = transform.across.period, transform.down.period
    rows, (x, y) = repeats_in_view(np.array([x, y]), surface.get_clip(), map(float, periods), float(reach.max()))
    shown = reach[rows] > 0
    if inverse_depth.size:
        shown &= _behind(inverse_depth, x / surface.get_width(), y / surface.get_height()) <= near[rows]
    tiny = shown & (radius[rows] < 1) & (len(rows) > SPECK_CROWD)
    draw_single_pixels(surface, x[tiny], y[tiny], radius[rows[tiny]], styles.paints[index[rows[tiny]]])
    rows, x, y = (each[shown & ~tiny] for each in (rows, x, y))
    work = (2 * radius[rows] + np.abs(dx[rows])) * (2 * radius[rows] + np.abs(dy[rows])) + SPRITE_WORK
    kept = work * lifelong_random(live[:, rows]) <= work_cap_for(work, NUMPY_BUDGET_SHARE * _budget(surface))
    rows = rows[kept]
    at = np.array([x[kept], y[kept], dx[rows], dy[rows]])
    shapes = styles.forms[SHAPE, live[STYLE, rows].astype(np.intp)]
    draw_sprites(surface, at, radius[rows], shapes, styles.paints[index[rows]])


def _behind(inverse_depth: Floats2, across: Numbers, down: Numbers) -> NDArray[np.float32]:
    """The inverse depth of the solid at these shares of the view's width and height."""
    row, column = (
        np.clip(share * n, 0, n - 1).astype(np.intp)
        for share, n in zip((down, across), inverse_depth.shape, strict=True)
    )
    solid: NDArray[np.float32] = inverse_depth[row, column]
    return solid
