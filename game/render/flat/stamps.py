"""Draws small boids, from pictures that are made beforehand for each heading and each place within a pixel."""

import functools
import math

import numpy as np
import pygame

from game.render.appearance import OUTLINES
from game.render.flat.bodies import Bodies
from game.render.flat.strips import Strips, open_strip, parts_for_strips, strips_near, strips_of
from game.render.pixels import RUN, ClipRect, band, canvas_of, tinted, touch
from game.sim.base.kernels import Bytes3, Floats2, Floats3, Ints2, Numeric, Pixels1, formula, kernel

TEXELS, EXTENT = 128, 1.25  # a distance field has this many to a side, and reaches this many radii from its middle
SIZES = 12  # to a doubling of the radius
TURNS, SHIFTS = 32, 3  # a stamp is made for this many headings, and this many places within a pixel on each axis
FAINT = 28  # of 255; a stamp leaves out pixels that it covers less, which would only blur a crowd
LONGEST_TAIL = 20  # pixels
DOTS = (85, 85), (140, 55)  # of a tail: how far along it each lies and its cover, both of 256
NO_TAILS = np.zeros((0, 0), np.float32)

_SHIFTS = np.float32(SHIFTS - 1e-3)  # a share of a pixel may have been rounded up to 1


def stamp_bodies(surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...], tails: Floats2 = NO_TAILS) -> None:
    """`tails` are (2, n): by row, the pixels to the end of a trail that is so short that two dots will do for it."""
    radius = 2 ** (round(SIZES * math.log2(bodies.radius)) / SIZES)
    stamps, strips = _stamps(shapes, radius), strips_of(bodies.spots, surface)
    prints = np.empty((len(bodies.rows), 6 if tails.size else 4), np.int32)
    _choose_stamps(bodies, tails, stamps.shape[1], strips, prints)
    _stamp.split(parts_for_strips(strips), *canvas_of(surface), prints, strips, stamps)


@functools.cache
def _distance_field(shape: str) -> Floats2:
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
    return np.array([_distance_field(shape) for shape in shapes])


@functools.lru_cache(32)
def _stamps(shapes: tuple[str, ...], radius: float) -> Bytes3:
    """(species × TURNS × SHIFTS², rows, columns): how much of each pixel a boid covers, in each pose.

    Empty columns pad the rows to a multiple of `RUN`, so that the kernel blends a row in a few vector instructions.
    """
    side = math.ceil(2 * radius + 0.5)
    quarter = (np.arange(TURNS) + 0.5) * 4 / TURNS  # as `_turn_of` counts
    rising, falling = quarter - 1, 3 - quarter
    heading = np.where(quarter < 2, 1 - abs(rising) + 1j * rising, abs(falling) - 1 + 1j * falling)
    gaps = np.arange(side) + 1 - side / 2 - (np.arange(SHIFTS)[:, None] + 0.5) / SHIFTS
    grid = (gaps[None, :, None, :] + 1j * gaps[:, None, :, None]).ravel()  # shift down, shift across, row, column
    turned = np.outer(abs(heading) / heading, grid) * ((TEXELS - 1) / 2 / EXTENT / radius)
    v, u = (np.clip(part + TEXELS / 2, 0, TEXELS - 1).astype(np.intp) for part in (turned.imag, turned.real))
    covers = (255 * np.clip(0.6 + _fields(shapes)[:, v, u] * radius, 0, 1)).astype(np.uint8)
    covers[covers < FAINT] = 0
    return np.pad(covers.reshape(-1, side, side), ((0, 0), (0, 0), (0, -side % RUN)))


@formula
def _turn_of(cos: Numeric, sin: Numeric) -> Numeric:
    """A heading's stamp. It is measured round a diamond, which is cheaper than round a circle."""
    rise = sin / (abs(cos) + abs(sin) + np.float32(1e-9))
    quarters = np.float32(2) - np.copysign(np.float32(1) - rise, cos)
    return np.int32(quarters * np.float32(TURNS / 4)) & (TURNS - 1)


@kernel
def _choose_stamps(bodies: Bodies, tails: Floats2, side: int, strips: Strips, prints: Ints2) -> None:
    """Give each boid a row of `prints`: its stamp's left and top, which stamp that is, its paint, and any tail."""
    rows, spots, _, directions, species, paints = bodies
    poses, half = np.empty(len(species), np.int32), np.float32((side - 1) / 2)
    for i in range(len(species)):
        poses[i] = species[i] * TURNS + _turn_of(directions[0, i], directions[1, i])
    for k in range(len(rows)):
        row, place = np.uint32(rows[k]), np.uint32(strips.places[k])
        x, y = spots[0, k] - half, spots[1, k] - half
        left, top = np.floor(x), np.floor(y)
        across, down = np.int32((x - left) * _SHIFTS), np.int32((y - top) * _SHIFTS)
        prints[place, 0], prints[place, 1] = np.int32(left), np.int32(top)
        prints[place, 2], prints[place, 3] = (poses[row] * SHIFTS + down) * SHIFTS + across, paints[row]
        for axis in range(len(tails)):
            prints[place, 4 + axis] = np.int32(tails[axis, row] * np.float32(256))


@kernel
def _stamp(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, prints: Ints2, strips: Strips, stamps: Bytes3
) -> None:
    clip, (_, high, wide) = band(clip, part, parts), stamps.shape
    for strip in range(*strips_near(strips, clip, high + LONGEST_TAIL)):
        for k in range(*open_strip(strips, strip, pixels, clip)):
            left, top, stamp, paint = prints[k, 0], prints[k, 1], np.uint32(prints[k, 2]), np.uint32(prints[k, 3])
            if prints.shape[1] > 4:
                for share, cover in DOTS:
                    x, y = (prints[k, 4] * share >> 8) + 128 * high, (prints[k, 5] * share >> 8) + 128 * high
                    touch(pixels, clip, left + (x >> 8), top + (y >> 8), paint, cover)
            skipped = max(clip.left - left, 0)
            columns = np.uint64(max(min(clip.right - left, wide) - skipped, 0))
            for line in range(max(clip.top - top, 0), min(clip.bottom - top, high)):
                at = np.uint64((top + line) * clip.pitch + left + skipped)
                for j in range(columns):
                    cover = stamps[stamp, np.uint64(line), np.uint64(skipped) + j]
                    pixels[at + j] = tinted(pixels[at + j], paint, cover)
