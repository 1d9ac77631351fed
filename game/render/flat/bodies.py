"""Draws the boids themselves. The kernel reads each outline's distance field, so edges are smooth at any size."""

import functools
import math
from typing import NamedTuple

import numpy as np
import pygame

from game.render.appearance import OUTLINES, icon
from game.render.pixels import ClipRect, band, canvas_of, dimmed, span, touch
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Floats3, Ints1, Ints2, Lanes, Pixels1, formula, kernel

TEXELS, EXTENT = 128, 1.25  # a distance field has this many to a side, and reaches this many radii from its middle
SMALL = 5.0  # pixels of radius up to which boids are stamped, rather than worked out pixel by pixel
STAMP_SIZES = 12  # to a doubling of the radius
TURNS, SHIFTS = 32, 3  # a stamp is made for this many headings, and this many places within a pixel on each axis
SPRITE_TURNS = 48


class Bodies(NamedTuple):
    """The boids in view, with one entry for each repeat of each."""

    rows: Ints1
    spots: Floats2  # (2, m) pixels
    radius: float  # pixels
    directions: Floats2  # (2, n), like the next two by row
    species: Ints1
    paints: Pixels1


@functools.cache
def distance_field(shape: str) -> Floats2:
    """(TEXELS, TEXELS), across by along: how far inside its outline each point lies, in radii."""
    axis = np.linspace(-EXTENT, EXTENT, TEXELS, dtype=np.float32)
    x, y = axis[None, :], axis[:, None]
    nearest, inside = np.full((TEXELS, TEXELS), 9, np.float32), np.zeros((TEXELS, TEXELS), np.bool_)
    corners = OUTLINES[shape].tolist()
    for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners[:1], strict=True):
        if abs(ay) + abs(by) > 1e-9:  # an edge along the axis only joins the two halves
            dx, dy = bx - ax, by - ay
            t = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1)
            nearest = np.minimum(nearest, (x - ax - t * dx) ** 2 + (y - ay - t * dy) ** 2)
            inside ^= ((ay > y) != (by > y)) & (((x - ax) * dy < (y - ay) * dx) == (dy > 0))
    field: Floats2 = np.where(inside, 1, -1).astype(np.float32) * np.sqrt(nearest)
    return field


@functools.lru_cache(8)
def _fields(shapes: tuple[str, ...]) -> Floats3:
    return np.array([distance_field(shape) for shape in shapes])


def draw_bodies(surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...]) -> None:
    """`shapes` has one for each species."""
    if not kernels.fast():
        _draw_with_pygame(surface, bodies, shapes)
        return
    parts = kernels.threads() if len(bodies.rows) * bodies.radius**2 > 20_000 else 1
    if bodies.radius <= SMALL:
        radius = 2 ** (round(STAMP_SIZES * math.log2(bodies.radius)) / STAMP_SIZES)
        _stamp.split(parts, *canvas_of(surface), bodies, math.ceil(radius) + 1, _stamps(shapes, radius))
    else:
        _draw.split(parts, *canvas_of(surface), bodies, _fields(shapes))


@functools.lru_cache(32)
def _stamps(shapes: tuple[str, ...], radius: float) -> Ints2:
    """(species × TURNS × SHIFTS², samples): the most covered pixels of each pose, as row << 24 | column << 16 | cover.

    All have the same number of samples, so that the kernel's loop over them is always predicted.
    """
    offsets = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
    quarter = (np.arange(TURNS) + 0.5) * 4 / TURNS  # as `_turn_of` counts
    rising, falling = quarter - 1, 3 - quarter
    heading = np.where(quarter < 2, 1 - abs(rising) + 1j * rising, abs(falling) - 1 + 1j * falling)
    gaps = offsets + 0.5 - (np.arange(SHIFTS)[:, None] + 0.5) / SHIFTS
    grid = (gaps[None, :, None, :] + 1j * gaps[:, None, :, None]).ravel()  # shift down, shift across, row, column
    turned = np.outer(abs(heading) / heading, grid) * ((TEXELS - 1) / 2 / EXTENT / radius)
    v, u = (np.clip(part + TEXELS / 2, 0, TEXELS - 1).astype(np.intp) for part in (turned.imag, turned.real))
    covers = (256 * np.clip(0.6 + _fields(shapes)[:, v, u] * radius, 0, 1)).astype(np.int32)
    covers = covers.reshape(-1, len(offsets) ** 2)
    samples = max(1, int(np.percentile(np.count_nonzero(covers > 28, axis=1), 85)))
    pixel = np.argpartition(-covers, samples - 1, axis=1)[:, :samples]
    row, column = offsets[pixel // len(offsets)] + 64, offsets[pixel % len(offsets)] + 64
    return np.ascontiguousarray(row << 24 | column << 16 | np.take_along_axis(covers, pixel, 1), np.int32)


@formula
def _turn_of(cos: float, sin: float) -> int:
    """A heading's stamp. It is measured round a diamond, which is cheaper than round a circle."""
    rise = sin / (abs(cos) + abs(sin) + 1e-9)
    return int((2 - math.copysign(1 - rise, cos)) * (TURNS / 4)) & (TURNS - 1)


@kernel
def _stamp(part: int, parts: int, pixels: Pixels1, clip: ClipRect, bodies: Bodies, reach: int, stamps: Ints2) -> None:
    rows, spots, _, directions, species, paints = bodies
    clip, chosen = band(clip, part, parts), np.empty(len(rows), np.uint32)
    for k in chosen[: near_band(spots, clip, reach, chosen)]:
        row = np.uint64(rows[k])
        x, y = math.floor(spots[0, k] * SHIFTS), math.floor(spots[1, k] * SHIFTS)
        pose = species[row] * TURNS + _turn_of(directions[0, row], directions[1, row])
        stamp, paint = np.uint64((pose * SHIFTS + y % SHIFTS) * SHIFTS + x % SHIFTS), paints[row]
        x, y = x // SHIFTS - 64, y // SHIFTS - 64
        for j in range(np.uint64(stamps.shape[1])):
            sample = stamps[stamp, j]
            touch(pixels, clip, x + (sample >> 16 & 255), y + (sample >> 24), paint, sample & 511)


@formula
def near_band(spots: Floats2, clip: ClipRect, reach: float, chosen: Pixels1) -> int:
    """List in `chosen`, without a branch, the spots within `reach` of a band's rows. Return how many they are."""
    total = 0
    for k in range(len(chosen)):
        chosen[np.uint64(total)] = k
        total += (spots[1, k] > clip.top - reach) & (spots[1, k] < clip.bottom + reach)
    return total


@formula
def _depth(fields: Floats3, species: Lanes, u: float, v: float) -> float:
    """The distance field between its texels."""
    column, row, one = np.uint64(int(u)), np.uint64(int(v)), np.uint64(1)
    right, down = u - np.floor(u), v - np.floor(v)
    upper = fields[species, row, column] * (1 - right) + fields[species, row, column + one] * right
    lower = fields[species, row + one, column] * (1 - right) + fields[species, row + one, column + one] * right
    return float(upper + (lower - upper) * down)


@formula
def _body(
    pixels: Pixels1, clip: ClipRect, pose: Lanes, radius: float, fields: Floats3, species: Lanes, paint: Lanes
) -> None:
    """One boid. A large one is shaded on one side of its spine, like folded paper."""
    _, left, top, right, bottom = clip
    x, y, cos, sin = pose
    middle = (TEXELS - 1) / 2
    texels = middle / EXTENT / radius  # to a pixel
    cos, sin, shade = cos * texels, sin * texels, min(max(radius - 6, 0.0) * 8, 50.0)
    first, end = span(x - radius, x + radius, left, right)
    first_row, end_row = span(y - radius, y + radius, top, bottom)
    for row in range(first_row, end_row):
        for column in range(first, end):
            dx, dy = column + 0.5 - x, row + 0.5 - y
            along, across = dx * cos + dy * sin, dy * cos - dx * sin
            if along * along + across * across < middle * middle - 1:
                cover = min(0.6 + _depth(fields, species, middle + along, middle + across) * radius, 1.0)
                if cover > 0:
                    side = min(max(across * (1 / texels) + 0.5, 0.0), 1.0)
                    touch(pixels, clip, column, row, dimmed(paint, int(256 - shade * side)), int(256 * cover))


@kernel
def _draw(part: int, parts: int, pixels: Pixels1, clip: ClipRect, bodies: Bodies, fields: Floats3) -> None:
    rows, spots, radius, directions, species, paints = bodies
    clip = band(clip, part, parts)
    for k, row in enumerate(rows):
        if clip.top - radius < spots[1, k] < clip.bottom + radius:
            pose = float(spots[0, k]), float(spots[1, k]), float(directions[0, row]), float(directions[1, row])
            _body(pixels, clip, pose, radius, fields, np.uint64(species[row]), paints[row])


def _draw_with_pygame(surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...]) -> None:
    """Cached sprites, or for the few that fit in a close view, polygons."""
    rows, radius = bodies.rows, bodies.radius
    (cos, sin), species, paints = bodies.directions[:, rows], bodies.species[rows], bodies.paints[rows]
    if radius > 20 and len(rows) < 2000:
        for k, spot in enumerate(bodies.spots.T):
            corners = (radius * OUTLINES[shapes[species[k]]] @ [[cos[k], sin[k]], [-sin[k], cos[k]]] + spot).tolist()
            pygame.draw.polygon(surface, _colour(int(paints[k])), corners)
            pygame.draw.aalines(surface, _colour(int(paints[k])), True, corners)
        return
    side = min(math.ceil(2 * radius), 48)
    turns = np.rint(np.arctan2(sin, cos) * (SPRITE_TURNS / math.tau)).astype(np.int64) % SPRITE_TURNS
    keys, which = np.unique((species * SPRITE_TURNS + turns) << 32 | paints, return_inverse=True)
    sprites = np.empty(len(keys), object)
    for k, key in enumerate(keys.tolist()):
        kind, turn = divmod(key >> 32, SPRITE_TURNS)
        sprites[k] = icon(shapes[kind], _colour(key), side, turn * math.tau / SPRITE_TURNS)
    left, top = np.rint(bodies.spots - side / 2).astype(int).tolist()
    surface.fblits(zip(sprites[which].tolist(), zip(left, top, strict=True), strict=True))


def _colour(paint: int) -> tuple[int, int, int]:
    return paint >> 16 & 255, paint >> 8 & 255, paint & 255
