"""Draws the boids themselves. The kernel reads each outline's distance field, so edges are smooth at any size."""

import functools
import math
from dataclasses import dataclass

import numpy as np
import pygame

from game.render.livery import OUTLINES, icon
from game.render.pixels import Frame, band, canvas_of, dimmed, over, span
from game.sim import kernels
from game.sim.kernels import Bytes3, Floats2, Floats3, Ints1, Lanes, Pixels1, formula, kernel
from game.sim.units import Indices

TEXELS, EXTENT = 128, 1.25  # a distance field has this many to a side, and reaches this many radii from its middle
SMALL = 7.0  # pixels of radius up to which boids are stamped from ready-made masks
TURNS, SHIFTS = 32, 3  # a mask is made for this many headings, and this many places within a pixel on each axis
SPRITE_TURNS = 48
SPECK = 2.5  # pixels of radius below which a crowd is drawn as specks, without numba


@dataclass(frozen=True)
class Bodies:
    """The boids in view, with one entry for each repeat of each."""

    rows: Indices
    spots: Floats2  # (2, m) pixels
    radius: float  # pixels
    directions: Floats2  # (2, n), like the next two by row
    species: Indices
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
    boids = bodies.rows, bodies.spots, bodies.radius, bodies.directions, bodies.species, bodies.paints
    _draw.split(parts, *canvas_of(surface), *boids, _fields(shapes))


@formula
def _depth(fields: Floats3, species: int, u: float, v: float) -> float:
    """The distance field between its texels."""
    column, row = np.uint64(u), np.uint64(v)
    right, down, one = u - column, v - row, np.uint64(1)
    upper = fields[species, row, column] * (1 - right) + fields[species, row, column + one] * right
    lower = fields[species, row + one, column] * (1 - right) + fields[species, row + one, column + one] * right
    return float(upper + (lower - upper) * down)


@formula
def _body(
    pixels: Pixels1, frame: Frame, pose: Lanes, radius: float, fields: Floats3, species: int, paint: Lanes
) -> None:
    """One boid. A large one is shaded on one side of its spine, like folded paper."""
    pitch, left, top, right, bottom = frame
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
            u, v = min(max(middle + along, 0.0), TEXELS - 1.001), min(max(middle + across, 0.0), TEXELS - 1.001)
            cover = min(0.6 + _depth(fields, species, u, v) * radius, 1.0)
            if cover > 0:
                side = min(max(across / texels + 0.5, 0.0), 1.0)
                at = np.uint64(row * pitch + column)
                pixels[at] = over(pixels[at], dimmed(paint, int(256 - shade * side)) | 0xFF000000, int(256 * cover))


@kernel
def _draw(
    part: int, parts: int, pixels: Pixels1, clip: Ints1, rows: Ints1, spots: Floats2, radius: float,
    directions: Floats2, species: Ints1, paints: Pixels1, fields: Floats3,
) -> None:  # fmt: skip
    frame = band(clip, part, parts)
    for k, row in enumerate(rows):
        if frame[2] - radius < spots[1, k] < frame[4] + radius:
            pose = float(spots[0, k]), float(spots[1, k]), float(directions[0, row]), float(directions[1, row])
            _body(pixels, frame, pose, radius, fields, species[row], paints[row])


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
