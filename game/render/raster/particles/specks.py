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
from game.render.raster.particles.canvas import ParticleCanvas, are_in_sight
from game.render.raster.particles.halo import light_up
from game.render.raster.particles.styles import Styles
from game.render.raster.particles.transform import ScreenTransform, first_repeat, is_flat, project_packet
from game.render.raster.pixels import CACHE_LINE, ClipRect, dimmed, packet_over
from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats2, Ints1, Ints2, Pixels1, Pixels2, formula, kernel, select
from game.sim.base.packets import LANES, Packet
from game.sim.base.particle_pool import Particles, packet_of
from game.sim.base.vec3 import larger, smaller

BINS = 64
PAGE = 1024  # a bin grows by a page of this many pixels at a time
BATCH = 512  # pixels that are listed before they are put into their bins


class PixelBins(NamedTuple):
    """The pixels that are to be painted. Each array has a row for each part of the particles."""

    entries: Pixels2  # pairs of a pixel's index and its paint, page after page
    owners: Ints2  # the bin of each page
    ends: Pixels2  # for each bin, the place after its last entry; and last, the number of pages in use
    shift: int  # a pixel's bin is its index shifted right by this many bits


class _Specks(NamedTuple):
    """A packet of specks on the screen."""

    x: Packet
    y: Packet
    dx: Packet  # from one of a speck's pixels to the next
    dy: Packet
    paint: Packet  # 0 if the speck does not show
    is_large: Packet  # a particle that is too large to be a speck


def draw_specks(
    target: ParticleCanvas, particles: Particles, transform: ScreenTransform, styles: Styles, length: int, parts: int
) -> NDArray[np.intp]:
    """Draw each speck `length` pixels long, and return the columns of the particles that are too large to be one."""
    count = len(particles)
    repeats = _repeats(target.clip, transform, length)
    most_pixels = min((count + parts * LANES) * length * repeats[0] * repeats[1], MOST_SPECK_PIXELS)
    pages = most_pixels // (parts * PAGE) + BINS + 1
    bins = PixelBins(
        np.empty((parts, 2 * pages * PAGE), np.uint32),
        np.empty((parts, pages), np.int32),
        np.zeros((parts, BINS + 2 * CACHE_LINE), np.uint32),  # so wide that no two threads share a line of the cache
        (len(target.pixels) // BINS).bit_length(),
    )
    large = np.empty(math.ceil(count / LANES), np.int32)  # a bit for each particle
    _sort_specks.split(parts, target, particles.pool, count, transform, styles, length, *repeats, bins, large)
    _paint_bins.split(3 * kernels.threads(), target.pixels, bins)
    found = np.flatnonzero(large)
    packet, lane = np.nonzero(large[found, None] >> np.arange(LANES) & 1)
    return found[packet] * LANES + lane


def _repeats(clip: ClipRect, transform: ScreenTransform, length: int) -> tuple[int, int]:
    """How many repeats of a speck may be in view, across and down."""
    across = (clip.right - clip.left + 2 * length) * transform.across.inverse
    down = (clip.bottom - clip.top + 2 * length) * transform.down.inverse
    return max(math.ceil(across), 1), max(math.ceil(down), 1)


@formula
def _specks_of(
    pool: Floats2, first: int, left: int, target: ParticleCanvas, transform: ScreenTransform, styles: Styles,
    length: int, flat: bool,
) -> _Specks:  # fmt: skip
    """Place and colour a packet of particles. A speck that is thinner than a pixel is fainter instead."""
    clip = target.clip
    particles = packet_of(pool, first, left, flat)
    x, y, dx, dy, radius, inverse_depth, paint = project_packet(particles, transform, styles, flat)
    reach = np.float32(length)
    x = first_repeat(x, np.float32(clip.left), np.float32(clip.right), reach, transform.across)[0]
    y = first_repeat(y, np.float32(clip.top), np.float32(clip.bottom), reach, transform.down)[0]
    stride = 1 / larger(larger(np.abs(dx), np.abs(dy)), reach)  # a speck's pixels touch
    shows = are_in_sight(target, x, y, inverse_depth) & (packets.lane_numbers(LANES) < left)
    is_speck = shows & (radius < SPECK_RADIUS)
    cover = np.int32(select(is_speck, smaller(radius * 512, 256), 0))
    paint = dimmed(packets.gather(styles.paints, paint), cover)
    return _Specks(x, y, dx * stride, dy * stride, paint, shows ^ is_speck)


@formula
def _list_pixels(batch: Pixels2, size: int, x: Packet, y: Packet, paint: Packet, clip: ClipRect) -> int:
    """Add the index and the paint of each pixel that shows to a batch, and return the batch's new size."""
    shows = (x >= clip.left) & (x < clip.right) & (y >= clip.top) & (y < clip.bottom) & (paint != 0)
    index = np.uint32(np.int32(y) * clip.pitch + np.int32(x))
    packets.store_chosen(batch[0], size, index, shows)
    packets.store_chosen(batch[1], size, paint, shows)
    return size + packets.count(shows)


@formula
def _add_to_bins(bins: PixelBins, part: int, batch: Pixels2, size: int) -> None:
    entries = bins.entries[part]
    owners = bins.owners[part]
    ends = bins.ends[part]
    shift = np.uint64(bins.shift)
    for k in range(size):
        index = batch[0, k]
        paint = batch[1, k]
        owner = np.uint64(index) >> shift
        place = ends[owner]
        if place % (2 * PAGE) == 0:
            page = ends[BINS]
            if page == len(owners):
                continue
            owners[page] = owner
            ends[BINS] = page + 1
            place = np.uint32(page * 2 * PAGE)
        packets.prefetch(entries, place + 2 * CACHE_LINE)
        entries[place] = index
        entries[np.uint32(place + 1)] = paint
        ends[owner] = place + 2


@formula
def _add_to_halo(target: ParticleCanvas, part: int, batch: Pixels2, size: int) -> None:
    light = target.light[3 * part :]
    for k in range(HALO_SAMPLE // 2, size, HALO_SAMPLE):
        y, x = divmod(batch[0, k], np.uint32(target.clip.pitch))
        light_up(light, target.light_cell, target.clip, (np.int64(x), np.int64(y)), HALO_SAMPLE, batch[1, k])


@kernel
def _sort_specks(
    part: int, parts: int, target: ParticleCanvas, pool: Floats2, count: int, transform: ScreenTransform,
    styles: Styles, length: int, across: int, down: int, bins: PixelBins, large: Ints1,
) -> None:  # fmt: skip
    """Put one part of the specks into its bins and its light, and mark the `large` particles among them."""
    batch = np.empty((2, BATCH + LANES), np.uint32)
    size = 0
    clip = target.clip
    for packet in range(len(large) * part // parts, len(large) * (part + 1) // parts):
        first = packet * LANES
        if is_flat(transform):  # passed on as a constant, so that a 2D world does not read its rows of zeros
            specks = _specks_of(pool, first, count - first, target, transform, styles, length, True)
        else:
            specks = _specks_of(pool, first, count - first, target, transform, styles, length, False)
        large[packet] = packets.as_bits(specks.is_large)
        for row in range(down):
            for column in range(across):
                x = specks.x + column * transform.across.period
                y = specks.y + row * transform.down.period
                for _ in range(length):
                    size = _list_pixels(batch, size, x, y, specks.paint, clip)
                    x, y = x + specks.dx, y + specks.dy
                    if size >= BATCH:
                        _add_to_bins(bins, part, batch, size)
                        _add_to_halo(target, part, batch, size)
                        size = 0
    _add_to_bins(bins, part, batch, size)
    _add_to_halo(target, part, batch, size)


@kernel
def _paint_bins(part: int, parts: int, pixels: Pixels1, bins: PixelBins) -> int:
    """Paint one part of the bins.

    A bin's pixels are first read in order, which is the quickest way to bring them into the cache. Their sum is
    returned only so that the compiler cannot leave that reading out.
    """
    total = 0
    used = (len(pixels) >> bins.shift) + 1
    for owner in range(used * part // parts, used * (part + 1) // parts):
        if bins.ends[0, owner]:
            for line in range(owner << bins.shift, min((owner + 1) << bins.shift, len(pixels)), CACHE_LINE):
                total += pixels[line]
        for source, end in enumerate(bins.ends[:, owner]):
            for page in range(bins.ends[source, BINS]):
                size = min(2 * PAGE, end - 2 * PAGE * page) if bins.owners[source, page] == owner else 0
                entries = bins.entries[source, 2 * PAGE * page :]
                for k in range(size // 2):
                    packets.prefetch(entries, 2 * k + 8 * CACHE_LINE)
                    index = entries[2 * k]
                    pixel = packets.load(pixels, index, 1)  # packets of one lane
                    paint = packets.load(entries, 2 * k + 1, 1)
                    packets.store(pixels, index, packet_over(pixel, paint, paint[0] >> 24 == 0))
    return total
