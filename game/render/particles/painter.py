"""Decides how much drawing the particles may have in this frame, and hands them to the kernel or to the sprites."""

import math

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.particles import halo
from game.render.particles.lens import LARGEST, NEAREST, PERIOD, Lens, area, figure, first_image, luck, place
from game.render.particles.looks import SHAPE, Looks, looks_of
from game.render.particles.splats import splat
from game.render.particles.sprites import Numbers, draw_specks, draw_sprites
from game.render.pixels import canvas_of
from game.render.repeats import images
from game.sim import kernels
from game.sim.emitter import Emitter
from game.sim.kernels import Doubles1, Floats2
from game.sim.state import State

CROWD = 40_000  # above this many particles, those thinner than two pixels are drawn without smoothing
SAMPLE = 400  # particles that are measured to judge the work of drawing them all
OVERDRAW = 30  # how many times over the particles may cover the view before the largest are thinned out
SPRITE_WORK = 900  # the cost of handing pygame one sprite, in pixels

NO_DEPTH, NO_LIGHT = np.zeros((0, 0), np.float32), np.zeros((0, 0, 0), np.float32)


def ration_for(work: Numbers, budget: float) -> float:
    """The highest cap on each particle's `work` that keeps the total within the budget."""
    if work.sum() <= budget:
        return math.inf
    rising = np.sort(work)
    return float(np.max((budget - (np.cumsum(rising) - rising)) / np.arange(len(rising), 0, -1)))


class ParticlePainter:
    def __init__(self) -> None:
        self._looks: tuple[list[Emitter], Looks] | None = None

    def paint(
        self, surface: pygame.Surface, state: State, blend: float, lens: Lens,
        glow: bool = True, nearness: Floats2 | None = None,
    ) -> None:  # fmt: skip
        """`nearness` covers the surface at any resolution with 1 / W of the nearest solid, which hides particles."""
        if not len(state.particles):
            return
        emitters = [source.emitter for source in state.sources]
        if self._looks is None or self._looks[0] != emitters:
            self._looks = emitters, looks_of(emitters)
        looks, depth = self._looks[1], NO_DEPTH if nearness is None else nearness
        if kernels.fast():
            _paint_with_kernel(surface, state, lens.numbers(blend), looks, depth, glow)
        else:
            _paint_with_pygame(surface, state.particles.live, lens.numbers(blend), looks, depth)


def _budget(surface: pygame.Surface) -> float:
    return OVERDRAW * max(surface.get_width() * surface.get_height(), 300_000)


def _paint_with_kernel(
    surface: pygame.Surface, state: State, lens: Doubles1, looks: Looks, nearness: Floats2, glow: bool
) -> None:
    count, clip = len(state.particles), surface.get_clip()
    stride = 1 + count // SAMPLE
    sample, everyone = state.particles.live[:, ::stride].copy(), slice(None)
    x, y, near = placed = place(sample, everyone, lens)
    _, _, radius, dx, dy = figure(sample, everyone, lens, looks.forms, placed)
    extent = (radius + np.maximum(np.abs(dx), np.abs(dy))) * (near < 1 / NEAREST)
    seen = near < 1 / NEAREST
    for at, low, high, period in (
        (x, clip.left, clip.right, lens[PERIOD]),
        (y, clip.top, clip.bottom, lens[PERIOD + 1]),
    ):
        at = first_image(at, low - extent, period)
        seen &= (at >= low - extent) & (at < high + extent)
    ration = ration_for(area(radius, dx, dy)[seen], _budget(surface) / stride)
    crowded = count > CROWD
    # The reach only spares work, so it is cut fine only when there is much work to spare.
    reach = 4 + 1.5 * float(extent.max()) if crowded else 2 * LARGEST
    parts = kernels.threads() if count > 500 else 1
    glows = glow and any(source.emitter.glow for source in state.sources)
    light = halo.darkness(surface, parts) if glows else NO_LIGHT
    pool = state.particles.pool
    splat.split(
        parts,
        *canvas_of(surface),
        pool,
        count,
        lens,
        looks.paints,
        looks.forms,
        nearness,
        light,
        reach,
        ration,
        crowded,
    )
    if glows:
        halo.add_halo(surface, light)


def _paint_with_pygame(surface: pygame.Surface, live: Floats2, lens: Doubles1, looks: Looks, nearness: Floats2) -> None:
    everyone = slice(None)
    x, y, near = placed = place(live, everyone, lens)
    style, index, radius, dx, dy = figure(live, everyone, lens, looks.forms, placed)
    reach = np.where(near < 1 / NEAREST, radius + np.abs(dx) + np.abs(dy) + 1, -np.inf)
    rows, (x, y) = images(np.array([x, y]), surface.get_clip(), lens[PERIOD:], max(float(reach.max()), 0))
    shown = reach[rows] > 0
    if nearness.size:
        shown &= _behind(nearness, x / surface.get_width(), y / surface.get_height()) <= near[rows]
    tiny = shown & (radius[rows] < 1) & (live.shape[1] > CROWD / 2)
    draw_specks(surface, x[tiny], y[tiny], radius[rows[tiny]], looks.paints[index[rows[tiny]]])
    rows, x, y = (each[shown & ~tiny] for each in (rows, x, y))
    work = (2 * radius[rows] + np.abs(dx[rows])) * (2 * radius[rows] + np.abs(dy[rows])) + SPRITE_WORK
    kept = work * luck(live, rows) <= ration_for(work, _budget(surface))
    rows = rows[kept]
    at = np.array([x[kept], y[kept], dx[rows], dy[rows]])
    draw_sprites(surface, at, radius[rows], looks.forms[style[rows], SHAPE], looks.paints[index[rows]])


def _behind(nearness: Floats2, across: Numbers, down: Numbers) -> NDArray[np.float32]:
    """The nearness of the solid at these shares of the view's width and height."""
    row, column = (
        np.clip(share * n, 0, n - 1).astype(np.intp) for share, n in zip((down, across), nearness.shape, strict=True)
    )
    return nearness[row, column]
