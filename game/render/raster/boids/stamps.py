"""Draws small boids by copying stamps. This is the fast form of the sprites in `outlines._draw_with_pygame`.

A stamp is a tiny picture of a boid's cover. One is made beforehand for each heading and each position within a pixel,
by sampling a signed distance field of the boid's outline.
"""

import functools
import math

import numpy as np
import pygame

from game.render.appearance import OUTLINES
from game.render.raster.boids.bodies import Bodies
from game.render.raster.boids.strips import (
    Strips,
    parts_for_strips,
    places_in,
    prefetch_next_strip,
    strips_near,
    strips_of,
)
from game.render.raster.level_of_detail import LONGEST_DOTTED_TRAIL
from game.render.raster.pixels import ClipRect, band, canvas_of, tint_pixel, tinted
from game.sim.base import packets
from game.sim.base.kernels import Bytes1, Bytes3, Floats2, Floats3, Ints1, Ints2, Numeric, Pixels1, formula, kernel
from game.sim.base.packets import LANES
from game.sim.base.vec3 import larger, smaller

TEXELS = 128  # samples along each side of a distance field
EXTENT = 1.25  # radii that a distance field reaches from its middle
SIZES = 12  # sizes of stamp for each doubling of the radius
TURNS = 32  # headings that stamps are made for
SHIFTS = 3  # positions within a pixel that stamps are made for, on each axis
FAINT = 28  # of 255; a stamp leaves out pixels that it covers less, which would only blur a crowd
TAIL_DOTS = (85, 85), (140, 55)  # how far along the tail each dot lies, and its cover, both out of 256
TAILS_AHEAD = np.uint64(6)  # boids. A run of pixels is slow to load just after one of them has been stored.
RUN = 8  # pixels of a row that are blended at once
# The columns of the table of placements. The corner and the tail are each an x and a y in one number (see `_joined`).
CORNER, STAMP, PAINT, TAIL, PLACEMENT = range(5)
NO_TAILS = np.zeros((0, 0), np.float32)

_FAR = np.float32(30_000)  # pixels: outside any picture, but within 16 bits
_SHIFTS = np.float32(SHIFTS - 1e-3)  # a share of a pixel may have been rounded up to 1


def stamp_bodies(
    surface: pygame.Surface, bodies: Bodies, shapes: tuple[str, ...], steps: Floats2 = NO_TAILS, stretch: float = 0.0
) -> None:
    """Draw the boids, and perhaps trails that are so short that two dots will do for each.

    `steps` is (2, n). Times `stretch`, it is the offset in pixels from each boid to the end of its trail.
    """
    radius = 2 ** (round(SIZES * math.log2(bodies.radius)) / SIZES)
    stamps = _stamps(shapes, radius)
    strips = strips_of(bodies.spots, surface)
    placements = np.empty((len(bodies.rows), PLACEMENT), np.int32)
    _choose_stamps(bodies, steps, np.float32(stretch), stamps.shape[1], strips, placements)
    _stamp.split(parts_for_strips(strips), *canvas_of(surface), placements, strips, stamps, steps.size > 0)


@functools.cache
def _distance_field(shape: str) -> Floats2:
    """The signed distance field of a shape: how far inside the outline each point lies, in radii.

    The array is (TEXELS, TEXELS). Its first axis runs across the boid, and its second along it.
    """
    axis = np.linspace(-EXTENT, EXTENT, TEXELS, dtype=np.float32)
    x, y = axis[None, :], axis[:, None]
    nearest = np.full((TEXELS, TEXELS), 9, np.float32)
    inside = np.zeros((TEXELS, TEXELS), np.bool_)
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

    Empty columns pad each row to a multiple of `RUN`.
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
    """Which of the `TURNS` a heading is nearest to.

    The angle is measured round a diamond, which is cheaper than atan2.
    """
    rise = sin / (abs(cos) + abs(sin) + np.float32(1e-9))
    quarters = np.float32(2) - np.copysign(np.float32(1) - rise, cos)
    return np.int32(quarters * np.float32(TURNS / 4)) & (TURNS - 1)


@formula
def _joined(x: Numeric, y: Numeric) -> Numeric:
    """Two whole numbers of 16 bits, which may be negative, as one of 32 bits."""
    return np.int32(np.int32(y) << 16 | np.int32(x) & 0xFFFF)


@formula
def _apart(both: Numeric) -> tuple[int, int]:
    return int(np.int16(both)), both >> 16


@kernel
def _choose_stamps(
    bodies: Bodies, steps: Floats2, stretch: np.float32, side: int, strips: Strips, placements: Ints2
) -> None:
    """Fill in each boid's row of `placements`. Only the last loop jumps about in memory, so the others vectorise."""
    rows, spots, _, directions, species, paints = bodies
    poses = np.empty(len(species), np.int32)
    for i in range(len(species)):
        poses[i] = (species[i] * TURNS + _turn_of(directions[0, i], directions[1, i])) * (SHIFTS * SHIFTS)
    ends = np.zeros(len(species), np.int32)  # of the tails, in 256ths of a pixel
    for i in range(steps.shape[1]):
        ends[i] = _joined(steps[0, i] * stretch * np.float32(256), steps[1, i] * stretch * np.float32(256))
    corners = np.empty(len(rows), np.int32)
    shifts = np.empty(len(rows), np.uint8)
    half = np.float32((side - 1) / 2)
    for k in range(len(rows)):
        x, y = spots[0, k] - half, spots[1, k] - half
        left, top = np.floor(x), np.floor(y)
        corners[k] = _joined(smaller(larger(left, -_FAR), _FAR), smaller(larger(top, -_FAR), _FAR))
        shifts[k] = np.int32((y - top) * _SHIFTS) * SHIFTS + np.int32((x - left) * _SHIFTS)
    table = placements.reshape(-1)
    for k in range(len(rows)):
        row = np.uint32(rows[k])
        at = np.uint64(strips.places[k]) * np.uint64(PLACEMENT)
        packets.prefetch(table, at + np.uint64(2 * LANES))
        placement = table[at:]
        placement[CORNER], placement[STAMP] = corners[k], poses[row] + shifts[k]
        placement[PAINT], placement[TAIL] = paints[row], ends[row]


@formula
def _draw_tail(pixels: Pixels1, clip: ClipRect, placement: Ints1, side: int) -> None:
    left, top = _apart(placement[CORNER])
    across, down = _apart(placement[TAIL])
    for share, cover in TAIL_DOTS:
        x, y = (across * share >> 8) + 128 * side, (down * share >> 8) + 128 * side
        tint_pixel(pixels, clip, left + (x >> 8), top + (y >> 8), np.uint32(placement[PAINT]), cover)


@formula
def _draw_stamp(pixels: Pixels1, clip: ClipRect, placement: Ints1, covers: Bytes1, high: int, wide: int) -> None:
    left, top = _apart(placement[CORNER])
    paint = np.uint32(placement[PAINT])
    first_row, end_row = max(clip.top - top, 0), min(clip.bottom - top, high)
    end = min(clip.right - left, wide)
    for column in range(max(clip.left - left, 0), end, RUN):
        at = (top + first_row) * clip.pitch + left + column
        texel = (placement[STAMP] * high + first_row) * wide + column
        for _ in range(first_row, end_row):
            below = packets.load_some(pixels, at, RUN, end - column)
            cover = np.uint32(packets.load_some(covers, texel, RUN, end - column))
            packets.store_some(pixels, at, tinted(below, paint, cover), end - column)
            at += clip.pitch
            texel += wide


@kernel
def _stamp(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, placements: Ints2, strips: Strips, stamps: Bytes3,
    with_tails: bool,
) -> None:  # fmt: skip
    clip = band(clip, part, parts)
    _, high, wide = stamps.shape
    covers = stamps.reshape(-1)
    reach = max(high / 2, TAIL_DOTS[-1][0] / 256 * LONGEST_DOTTED_TRAIL) + 2  # from a boid's middle
    for strip in range(*strips_near(strips, clip, reach)):
        first, end = places_in(strips, strip)
        for k in range(first, end + TAILS_AHEAD):
            if k < end:
                prefetch_next_strip(strips, strip, k, pixels, clip)
                if with_tails:
                    _draw_tail(pixels, clip, placements[k], high)
            if k >= first + TAILS_AHEAD:
                _draw_stamp(pixels, clip, placements[k - TAILS_AHEAD], covers, high, wide)
