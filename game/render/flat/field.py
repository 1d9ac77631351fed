"""The backdrop of a 2D world: its dot grid, its edges or its seam, its floor and the cells of its hash."""

import functools
import itertools
import math

import numpy as np
import pygame

from game.render import hash_cells
from game.render.boxes import dot
from game.render.flat.camera import Camera
from game.render.palette import ACCENT, FIELD, mix, rgb
from game.render.raster.pixels import OPAQUE, direct_surface, pack, repeat_rows
from game.sim.base.kernels import Ints1, Pixels1, Pixels2
from game.sim.model.state import State

OUTSIDE = rgb("#060810")
GRID_DOT = rgb("#1B2338")
FORCE_FIELD = rgb("#4F7BE8")
SOLID_FILL = rgb("#192137")
SOLID_RIM = rgb("#51629A")
CELL_LINE = rgb("#222D4C")
BUSY_CELL = rgb("#223C6C")  # the light that a full cell adds
SEARCHED_CELL = mix(FIELD, ACCENT, 0.7)
SNAP_LINE = rgb("#182038")
SEAM = rgb("#3A4875")

CLOSEST_LINES = 6  # pixels; a snapping grid that is any finer shows only some of its lines
CELL_SHADES = 32  # a cell with more boids than this is no brighter
DIMMING = 0.55  # the share of a repeat's light that is taken away
SEAM_DASH = 7  # pixels
GRID_DOT_SPACING = 32  # pixels; the spacing stays between about this and twice this
FIELD_DEPTH = 16  # pixels that the glow of an edge reaches


def _divisions(camera: Camera, axis: int, count: int, shift: float = 0.0) -> list[tuple[int, int]]:
    """Divide an axis of the world into `count` parts. Return the index and pixel of each in view, and of one beyond."""
    origin = camera.origin[axis]
    gap = camera.space.size[axis] * camera.scale / count
    first = math.floor((camera.viewport.topleft[axis] - origin) / gap)
    last = math.ceil((camera.viewport.bottomright[axis] - origin) / gap)
    return [(k % count, round(origin + (k + shift) * gap)) for k in range(first, last + 1)]


def draw_backdrop(surface: pygame.Surface, camera: Camera, scale: float) -> None:
    """Paint the whole surface, and leave it clipped to the viewport."""
    surface.set_clip(None)
    repeat_rows(surface, *backdrop_rows(camera, scale))
    surface.set_clip(camera.viewport)


def draw_margins(surface: pygame.Surface, camera: Camera) -> None:
    """Paint only what lies outside the viewport, and leave the surface clipped to the viewport."""
    width, height = camera.size
    inner = camera.viewport
    surface.set_clip(None)
    surface.fill(OUTSIDE, (0, 0, width, inner.top))
    surface.fill(OUTSIDE, (0, inner.bottom, width, height - inner.bottom))
    surface.fill(OUTSIDE, (0, 0, inner.left, height))
    surface.fill(OUTSIDE, (inner.right, 0, width - inner.right, height))
    surface.set_clip(inner)


@functools.lru_cache(2)
def backdrop_rows(camera: Camera, scale: float) -> tuple[Pixels2, Ints1]:
    """The few different rows of pixels in the backdrop, and for each row of the view which of them it is.

    There is a plain row, the rows through a line of dots, and the rows of the glow inside the edges.
    """
    wide, high = camera.size
    viewport = camera.viewport
    plain = np.full(wide, pack(OUTSIDE), np.uint32)
    rows = [plain.copy(), plain]
    which = np.zeros(high, np.int32)

    def add(row: Pixels1, *heights: int) -> None:
        which[[y for y in heights if viewport.top <= y < viewport.bottom]] = len(rows)
        rows.append(row)

    glow = _glow(0 if camera.space.wrapping else round(FIELD_DEPTH * scale))
    left, top = map(round, camera.origin)
    width, height = (round(side * camera.scale) for side in camera.space.size)
    x = np.arange(viewport.left, viewport.right)
    from_side = np.minimum(x - left, left + width - 1 - x)
    plain[x] = glow.take(from_side, mode="clip")
    which[viewport.top : viewport.bottom] = 1
    spacing = 0.05 * 2 ** math.ceil(math.log2(GRID_DOT_SPACING * scale / (0.05 * camera.scale) / 1.1))
    across, down = (
        _divisions(camera, axis, max(1, round(camera.space.size[axis] / spacing)), 0.5) for axis in range(2)
    )
    for line, row in enumerate(_dotted(plain, [x for _, x in across], viewport, max(2, round(2 * scale)))):
        add(row, *(y + line for _, y in down))
    for inset, colour in enumerate(glow[: min(len(glow) - 1, height // 2)]):
        edge = plain.copy()
        edge[viewport.left : viewport.right][from_side >= inset] = colour
        add(edge, top + inset, top + height - 1 - inset)
    return np.array(rows, order="C"), which


@functools.lru_cache(2)
def _glow(depth: int) -> Pixels1:
    """The background's colour at each distance in pixels from an edge. The last colour is for everywhere farther in."""
    shares = *(0.2 * (1 - inset / depth) ** 2 if inset else 0.55 for inset in range(depth)), 0
    return np.array([pack(mix(FIELD, FORCE_FIELD, share)) for share in shares], np.uint32)


def _dotted(row: Pixels1, places: list[int], viewport: pygame.Rect, size: int) -> Pixels2:
    """`size` copies of a row, with a dot of that size at each place."""
    strip = direct_surface((len(row), size))
    pygame.surfarray.pixels2d(strip).T[:] = row
    strip.set_clip((viewport.left, 0, viewport.width, size))
    strip.fblits([(dot(size, GRID_DOT), (x, 0)) for x in places])
    dotted: Pixels2 = pygame.surfarray.pixels2d(strip).T | np.uint32(OPAQUE)
    return dotted


def draw_floor(surface: pygame.Surface, camera: Camera, scale: float) -> None:
    space = camera.space
    viewport = camera.viewport
    top = round(camera.origin[1] + (space.size[1] - space.ground) * camera.scale)
    if not space.ground or top >= viewport.bottom:
        return
    depth = space.ground * camera.scale
    strips = 12
    for strip in range(strips):
        area = pygame.Rect(viewport.left, top + depth * strip / strips, viewport.width, depth / strips + 2)
        surface.fill(mix(SOLID_FILL, OUTSIDE, 0.7 * strip / strips), area.clip(viewport))
    surface.fill(SOLID_RIM, pygame.Rect(viewport.left, top, viewport.width, max(1, round(1.5 * scale))).clip(viewport))


def _seams(camera: Camera, axis: int) -> list[int]:
    """The pixels along an axis at which one repeat of the world ends and the next begins, with one beyond each side."""
    if not camera.periods[axis]:
        return [camera.viewport.topleft[axis], camera.viewport.bottomright[axis]]
    return [at for _, at in _divisions(camera, axis, 1)]


def dim_repeats(surface: pygame.Surface, camera: Camera) -> None:
    """Dim every repeat of the world but the middle one.

    A repeat brightens as it nears the middle, so a pan is smooth.
    """
    x, y = camera.size[0] / 2, camera.size[1] / 2
    fade = min(0.15 * min(camera.size), *(0.4 * period for period in camera.periods if period))
    columns, rows = (itertools.pairwise(_seams(camera, axis)) for axis in range(2))
    for (left, right), (top, bottom) in itertools.product(columns, rows):
        if gap := math.hypot(max(left - x, x - right, 0), max(top - y, y - bottom, 0)):
            level = round(255 * (1 - DIMMING * min(gap / fade, 1)))
            area = pygame.Rect(left, top, right - left, bottom - top).clip(camera.viewport)
            surface.fill((level, level, level), area, pygame.BLEND_RGB_MULT)


def draw_seams(surface: pygame.Surface, camera: Camera, scale: float) -> None:
    """Draw dashed lines where the world wraps, except along the sides of the view."""
    area = camera.viewport
    dash = round(SEAM_DASH * scale)
    width = max(1, round(scale))
    for axis, size in enumerate(((width, dash), (dash, width))):
        start = area.topleft[1 - axis] + (round(camera.origin[1 - axis]) - area.topleft[1 - axis]) % (2 * dash)
        dashes = range(start - 2 * dash, area.bottomright[1 - axis], 2 * dash)
        stroke = direct_surface(size)
        seams = [at for at in _seams(camera, axis) if area.topleft[axis] + 1 < at < area.bottomright[axis] - 1]
        stroke.fill(SEAM)
        surface.fblits([(stroke, (along, at) if axis else (at, along)) for at in seams for along in dashes])


def draw_snapping_grid(surface: pygame.Surface, camera: Camera, spacing: float) -> None:
    """Draw the lines that edits snap to. They start at the world's origin, and start again in each repeat."""
    spacing *= math.ceil(CLOSEST_LINES / (spacing * camera.scale))
    area = camera.viewport
    for axis in range(2):
        along = np.arange(0, camera.space.size[axis] - 1e-9, spacing, dtype=np.float32)
        places = np.array([along, np.full_like(along, camera.centre[1 - axis])])[:: -1 if axis else 1]
        for at in np.unique(camera.repeats_in_view(places, 0)[1][axis].round()).tolist():
            surface.fill(SNAP_LINE, (area.left, at, area.width, 1) if axis else (at, area.top, 1, area.height))


def draw_hash_cells(surface: pygame.Surface, camera: Camera, state: State, selected: int | None) -> None:
    """Draw the cells of the spatial hash, brighter for more boids. Outline those that the selected boid searches."""
    held = hash_cells.occupancy(state)
    viewport = camera.viewport
    columns, rows = (_divisions(camera, axis, held.shape[axis]) for axis in range(2))
    shades = np.array([pack(BUSY_CELL, count / (count + 8)) for count in range(CELL_SHADES)], np.uint32)
    column_of, row_of = (
        _cell_of_pixels(marks, viewport.topleft[axis], viewport.bottomright[axis])
        for axis, marks in enumerate((columns, rows))
    )
    picture = shades[np.minimum(held, CELL_SHADES - 1).T].take(column_of, axis=1).take(row_of, axis=0)
    light = direct_surface(viewport.size)
    pygame.surfarray.pixels2d(light).T[:] = picture
    surface.blit(light, viewport, special_flags=pygame.BLEND_RGB_ADD)  # so that the layers show through
    if viewport.width > 4 * len(columns):  # any closer, and the lines would hide the cells
        for _, x in columns:
            pygame.draw.line(surface, CELL_LINE, (x, viewport.top), (x, viewport.bottom))
        for _, y in rows:
            pygame.draw.line(surface, CELL_LINE, (viewport.left, y), (viewport.right, y))
    searched = hash_cells.searched_by(state, selected)
    across, down = (
        [(start, end) for (index, start), (_, end) in itertools.pairwise(marks) if wanted[index]]
        for marks, wanted in ((columns, searched.max(axis=1)), (rows, searched.max(axis=0)))
    )
    for (left, right), (top, bottom) in itertools.product(across, down):
        cell = pygame.Rect(left, top, right - left + 1, bottom - top + 1)
        pygame.draw.rect(surface, SEARCHED_CELL, cell.clip(viewport.inflate(2, 2)), 1)


def _cell_of_pixels(marks: list[tuple[int, int]], first: int, end: int) -> list[int]:
    """For each pixel from `first` up to `end`, the index of the part that it lies in."""
    parts = ([index] * (min(stop, end) - max(start, first)) for (index, start), (_, stop) in itertools.pairwise(marks))
    return list(itertools.chain.from_iterable(parts))
