"""Draws a crowd of tiny particles as specks of a few whole pixels.

This is the fast form of `sprites.draw_single_pixels`.

Among so many, nobody could tell specks from smooth lines. A crowd lies all over the picture in no order, so drawing it
directly would wait for memory at every pixel. So there are two passes:

1. The threads share out the particles, and sort their pixels into bins. Each bin is one stretch of the picture.
2. The threads share out the bins and paint them. Each bin's stretch fits in the processor's cache.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.raster.level_of_detail import HALO_SAMPLE, MOST_SPECK_PIXELS, SPECK_RADIUS
from game.render.raster.particles.batches import (
    BATCH_SIZE,
    DX,
    DY,
    INVERSE_DEPTH,
    PAINT,
    PIXEL_RADIUS,
    ROWS,
    ParticleCanvas,
    X,
    Y,
    is_hidden,
)
from game.render.raster.particles.halo import light_up
from game.render.raster.particles.styles import EXPOSURE, GROWTH, Styles
from game.render.raster.particles.transform import MOST_INVERSE_DEPTH, ScreenTransform, first_repeat, is_flat, project
from game.render.raster.pixels import CACHE_LINE, OPAQUE, ClipRect, dimmed, over
from game.sim.base import kernels
from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints2, Numeric, Pixels1, Pixels2, formula, kernel
from game.sim.base.particle_pool import STYLE, Particles
from game.sim.base.vec3 import larger, smaller

BINS = 64
PAGE = 1024  # a bin grows by a page of this many pixels at a time


class PixelBins(NamedTuple):
    """The pixels that are to be painted. Each array has a row for each thread that sorts them."""

    entries: Pixels2  # pairs of a pixel's index and its paint, page after page
    owners: Ints2  # the bin of each page
    ends: Pixels2  # for each bin, the place after its last entry; and last, the number of pages in use
    shift: int  # a pixel's bin is its index shifted right by this many bits


def draw_specks(
    target: ParticleCanvas, particles: Particles, transform: ScreenTransform, styles: Styles, length: int
) -> NDArray[np.intp]:
    """Draw each speck `length` pixels long, and return the columns of the particles that are too large to be one."""
    parts = kernels.threads()
    clip = target.clip
    count = len(particles)
    repeats = _repeats(clip, transform, length)
    pages = (
        min((count + parts * BATCH_SIZE) * length * repeats[0] * repeats[1], MOST_SPECK_PIXELS) // (parts * PAGE)
        + BINS
        + 1
    )
    bins = PixelBins(
        np.empty((parts, 2 * pages * PAGE), np.uint32),
        np.empty((parts, pages), np.int32),
        np.zeros((parts, BINS + 2 * CACHE_LINE), np.uint32),  # so wide that no two threads share a line of the cache
        (len(target.pixels) // BINS).bit_length(),
    )
    large = np.empty(count, np.bool_)
    _sort_specks.split(parts, target, particles.pool, large, transform, styles, length, *repeats, bins)
    _paint_bins.split(4 * parts, target.pixels, bins, bool((styles.paints >> 24).any()))
    return np.flatnonzero(large)


def _repeats(clip: ClipRect, transform: ScreenTransform, length: int) -> tuple[int, int]:
    """How many repeats of a speck may be in view, across and down."""
    across = (clip.right - clip.left + 2 * length) * transform.across.inverse
    down = (clip.bottom - clip.top + 2 * length) * transform.down.inverse
    return max(math.ceil(across), 1), max(math.ceil(down), 1)


@formula
def _place(
    table: Floats1, pool: Floats2, first: Numeric, size: Numeric,
    transform: ScreenTransform, forms: Floats2, clip: ClipRect, length: int, flat: bool,
) -> None:  # fmt: skip
    """Fill in a batch's table. The look-ups have loops of their own, so that the arithmetic is vectorised."""
    left, right, top, bottom = np.float32(clip.left), np.float32(clip.right), np.float32(clip.top), clip.bottom
    reach = np.float32(length)
    zero = np.float32(0)
    for k in range(size):
        table[X + k] = forms[np.uint32(pool[STYLE, first + k]), GROWTH]
    for k in range(size):
        x, y, _, _, radius, inverse_depth, paint = project(pool, first + k, transform, table[X + k], zero, flat)
        table[X + k] = first_repeat(x, left, right, reach, transform.across)[0]
        table[Y + k] = first_repeat(y, top, np.float32(bottom), reach, transform.down)[0]
        table[PIXEL_RADIUS + k], table[INVERSE_DEPTH + k], table[PAINT + k] = radius, inverse_depth, np.float32(paint)
    if length > 1:
        for k in range(size):
            table[DX + k] = forms[np.uint32(pool[STYLE, first + k]), EXPOSURE]
        for k in range(size):
            dx, dy = project(pool, first + k, transform, zero, table[DX + k], flat)[2:4]
            stride = np.float32(1) / larger(larger(abs(dx), abs(dy)), reach)  # a speck's pixels touch
            table[DX + k], table[DY + k] = dx * stride, dy * stride


@formula
def _colour(
    table: Floats1, size: Numeric, styles: Styles, target: ParticleCanvas, paints: Pixels1, large: Bools1
) -> None:
    """Find each speck's paint, which is 0 if it does not show. One that is thinner than a pixel is fainter instead."""
    for k in range(size):
        paints[k] = styles.paints[np.uint32(np.int32(table[PAINT + k]))]
    for k in range(size):
        radius = table[PIXEL_RADIUS + k]
        in_front = table[INVERSE_DEPTH + k] < MOST_INVERSE_DEPTH
        cover = smaller(radius * np.float32(512), np.float32(256)) * np.float32(in_front & (radius < SPECK_RADIUS))
        paints[k] = dimmed(paints[k], np.int32(cover))
        large[k] = in_front & (radius >= SPECK_RADIUS)
    if target.inverse_depth.size:
        for k in range(size):
            paints[k] *= not is_hidden(target, table, k)


@formula
def _locate(table: Floats1, size: Numeric, clip: ClipRect, offset: Numeric, step: Numeric, indices: Pixels1) -> None:
    """Find one pixel of each speck, in the repeat at `offset`. The index of one outside the clip has every bit set."""
    pitch, left, top, right, bottom = clip
    for k in range(size):
        x, y = table[X + k] + offset[0] + step * table[DX + k], table[Y + k] + offset[1] + step * table[DY + k]
        inside = (x >= np.float32(left)) & (x < np.float32(right)) & (y >= np.float32(top)) & (y < np.float32(bottom))
        indices[k] = np.int32(y) * np.int32(pitch) + np.int32(x) if inside else -1


@formula
def _add_to_bins(bins: PixelBins, part: int, indices: Pixels1, paints: Pixels1, size: Numeric) -> None:
    entries = bins.entries[part]
    owners = bins.owners[part]
    ends = bins.ends[part]
    shift = np.uint64(bins.shift)
    for k in range(size):
        index = indices[k]
        paint = paints[k]
        owner = np.uint64(index) >> shift
        if owner < BINS and paint != 0:
            place = ends[owner]
            if place % (2 * PAGE) == 0:
                page = ends[BINS]
                if page == len(owners):
                    continue
                owners[page] = owner
                ends[BINS] = page + 1
                place = np.uint32(page * 2 * PAGE)
            entries[place] = index
            entries[np.uint32(place + 1)] = paint
            ends[owner] = place + 2


@kernel
def _sort_specks(
    part: int, parts: int, target: ParticleCanvas, pool: Floats2, large: Bools1, transform: ScreenTransform,
    styles: Styles, length: int, across: int, down: int, bins: PixelBins,
) -> None:  # fmt: skip
    """Put one thread's share of the specks into its bins and its light, and mark the `large` particles among them."""
    table = np.zeros(ROWS * BATCH_SIZE, np.float32)
    paints = np.empty(BATCH_SIZE, np.uint32)
    indices = np.empty(BATCH_SIZE, np.uint32)
    count = len(large)
    clip = target.clip
    light = target.light[3 * part :]
    batches = (count + BATCH_SIZE - 1) // BATCH_SIZE
    for batch in range(batches * part // parts, batches * (part + 1) // parts):
        first = np.uint64(batch * BATCH_SIZE)
        size = np.uint64(min(BATCH_SIZE, count - batch * BATCH_SIZE))
        if is_flat(transform):  # passed on as a constant, so that a 2D world does not read its rows of zeros
            _place(table, pool, first, size, transform, styles.forms, clip, length, True)
        else:
            _place(table, pool, first, size, transform, styles.forms, clip, length, False)
        _colour(table, size, styles, target, paints, large[first:])
        for repeat in range(across * down):
            x = np.float32(repeat % across) * transform.across.period
            y = np.float32(repeat // across) * transform.down.period
            for step in range(length):
                _locate(table, size, clip, (x, y), np.float32(step), indices)
                _add_to_bins(bins, part, indices, paints, size)
            for k in range(np.uint64(0), size, np.uint64(HALO_SAMPLE)):
                at = table[X + k] + x, table[Y + k] + y
                light_up(light, target.light_cell, clip, at, HALO_SAMPLE * length, paints[k])


@formula
def _lit(pixel: Numeric, light: Numeric) -> Numeric:
    """The fast form of `pixels.brighter`, in half the time.

    Each channel gives up its lowest bit to its neighbour's carry.
    """
    total = (pixel & 0xFEFEFE) + (light & 0xFEFEFE)
    carries = total & 0x1010100
    return total | carries - (carries >> 8) | OPAQUE


@kernel
def _paint_bins(part: int, parts: int, pixels: Pixels1, bins: PixelBins, covering: bool) -> int:
    """Paint every `parts`-th bin. Unless some paints are `covering`, they all just add light.

    A bin's pixels are first read in order, which is the quickest way to bring them into the cache. Their sum is
    returned only so that the compiler cannot leave that reading out.
    """
    total = 0
    for owner in range(part, BINS, parts):
        if bins.ends[0, owner]:
            for index in range(owner << bins.shift, min((owner + 1) << bins.shift, len(pixels)), CACHE_LINE):
                total += pixels[index]
        for thread, end in enumerate(bins.ends[:, owner]):
            for page in range(bins.ends[thread, BINS]):
                size = min(2 * PAGE, end - 2 * PAGE * page) if bins.owners[thread, page] == owner else 0
                entries = bins.entries[thread, 2 * PAGE * page :]
                for k in range(size // 2):
                    index = entries[2 * k]
                    paint = entries[2 * k + 1]
                    pixels[index] = over(pixels[index], paint, 256) if covering else _lit(pixels[index], paint)
    return total
