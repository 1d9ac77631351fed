"""Sorts a crowd of boids into horizontal strips of the picture, so that drawing them stays in the processor's cache.

This only changes the order of drawing. One kernel writes what is needed of each boid at the boid's place in the sorted
order. A second kernel then reads that table from start to end, and so works down the picture.
"""

from typing import NamedTuple

import numpy as np
import pygame

from game.render.raster.level_of_detail import SORTED_CROWD
from game.render.raster.pixels import CACHE_LINE, ClipRect
from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, Pixels1, formula, kernel

STRIP_HEIGHT = 16  # rows
LINES_PER_BOID = 3  # of the cache, which are fetched ahead while one boid is drawn


class Strips(NamedTuple):
    places: Ints1  # each spot's place in the sorted order; spots in the same strip keep their order
    starts: Ints1  # strip k has the places [starts[k], starts[k + 1])


def strips_of(spots: Floats2, surface: pygame.Surface) -> Strips:
    """Sort spots into strips. A spot above or below the surface belongs to the first strip or the last."""
    count = spots.shape[1]
    extra = surface.get_height() // STRIP_HEIGHT if count > SORTED_CROWD else 0  # strips after the first
    strips = Strips(np.empty(count, np.int32), np.zeros(2 + extra, np.int32))
    _counting_sort(spots[1], strips)
    return strips


def parts_for_strips(strips: Strips) -> int:
    """How many parts to draw in. Each thread gets two, so that one which is late from sensing still finds work."""
    return kernels.parts_for(len(strips.places), SORTED_CROWD // 2, 2)


@formula
def _strip_at(strips: Strips, y: Numeric) -> Numeric:
    return np.uint32(min(max(int(y * np.float32(1 / STRIP_HEIGHT)), 0), len(strips.starts) - 2))


@kernel
def _counting_sort(heights: Floats1, strips: Strips) -> None:
    """Fill in `strips`, by a counting sort of the spots' y coordinates."""
    places, starts = strips
    for k, y in enumerate(heights):
        places[k] = _strip_at(strips, y)
    for strip in places:
        starts[np.uint32(strip + 1)] += 1
    for k in range(1, len(starts)):
        starts[k] += starts[k - 1]
    free = starts.copy()
    for k, strip in enumerate(places):
        places[k] = free[np.uint32(strip)]
        free[np.uint32(strip)] += 1


@formula
def strips_near(strips: Strips, clip: ClipRect, reach: float) -> tuple[Numeric, Numeric]:
    """The range of strips that has all the spots within `reach` of a clip's rows."""
    return _strip_at(strips, clip.top - reach), _strip_at(strips, clip.bottom + reach) + np.uint32(1)


@formula
def places_in(strips: Strips, strip: Numeric) -> tuple[Numeric, Numeric]:
    return np.uint64(strips.starts[strip]), np.uint64(strips.starts[strip + 1])


@formula
def prefetch_next_strip(strips: Strips, strip: Numeric, place: Numeric, pixels: Pixels1, clip: ClipRect) -> None:
    """Called for each boid of a crowded strip, this brings the rows that come next into the cache, a little at a time.

    A processor drops such requests if they come too fast.
    """
    first = (strip * STRIP_HEIGHT + STRIP_HEIGHT + STRIP_HEIGHT // 4) * clip.pitch
    fetched = np.int64(place - np.uint64(strips.starts[strip])) * (LINES_PER_BOID * CACHE_LINE)
    if fetched < STRIP_HEIGHT * clip.pitch:
        for line in range(LINES_PER_BOID):
            packets.prefetch(pixels, first + fetched + line * CACHE_LINE)
