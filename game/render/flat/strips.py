"""Sorts a crowd into strips of the picture, from the top down, so that drawing it stays in the cache.

A kernel writes all that it needs of each boid at the boid's place in that order, and another then reads straight on.
"""

from typing import NamedTuple

import numpy as np
import pygame

from game.render.pixels import CACHE_LINE, OPAQUE, ClipRect
from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, Pixels1, formula, kernel

CROWD = 3000  # fewer keep their order: one would see them change places as they crossed from strip to strip
HEIGHT = 32  # rows


class Strips(NamedTuple):
    places: Ints1  # of the spots. Those of one strip keep their order.
    starts: Ints1  # strip k has the places [starts[k], starts[k + 1])


def strips_of(spots: Floats2, surface: pygame.Surface) -> Strips:
    """What lies above or below the surface counts to the first strip or the last."""
    count = spots.shape[1]
    strips = Strips(np.empty(count, np.int32), np.zeros(2 + surface.get_height() // HEIGHT * (count > CROWD), np.int32))
    _count_out(spots[1], strips)
    return strips


def parts_for_strips(strips: Strips) -> int:
    """Several for each thread, so that one which comes late from sensing still finds work."""
    return kernels.parts_for(len(strips.places), CROWD // 2, 3)


@formula
def _strip_at(strips: Strips, y: Numeric) -> Numeric:
    return np.uint32(min(max(int(y * np.float32(1 / HEIGHT)), 0), len(strips.starts) - 2))


@kernel
def _count_out(heights: Floats1, strips: Strips) -> None:
    places, starts = strips
    for k, y in enumerate(heights):
        places[k] = _strip_at(strips, y)
    for strip in places:
        starts[np.uint32(strip + 1)] += 1
    free = np.cumsum(starts)
    starts[:] = free
    for k, strip in enumerate(places):
        places[k] = free[np.uint32(strip)]
        free[np.uint32(strip)] += 1


@formula
def strips_near(strips: Strips, clip: ClipRect, reach: float) -> tuple[Numeric, Numeric]:
    """The range of strips that has all the spots within `reach` of a clip's rows."""
    return _strip_at(strips, clip.top - reach), _strip_at(strips, clip.bottom + reach) + np.uint32(1)


@formula
def open_strip(strips: Strips, strip: Numeric, pixels: Pixels1, clip: ClipRect) -> tuple[Numeric, Numeric]:
    """The range of a strip's places. If it is crowded, its rows are first read in order, which is the quickest way.

    Those rows lie half a strip further down, since the upper ones have been fetched for the strip before.
    """
    first, end = np.uint64(strips.starts[strip]), np.uint64(strips.starts[strip + 1])
    if len(strips.starts) > 2 and end - first > (clip.right - clip.left) // 4:
        top = strip * HEIGHT + HEIGHT // 2
        for row in range(max(top, clip.top), min(top + HEIGHT, clip.bottom)):
            for at in range(row * clip.pitch + clip.left, row * clip.pitch + clip.right, CACHE_LINE):
                pixels[np.uint64(at)] |= OPAQUE  # a read alone would be left out by the compiler
    return first, end
