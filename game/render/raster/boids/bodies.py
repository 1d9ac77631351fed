"""The boids that are in view, as the drawing kernels take them."""

from typing import NamedTuple

import numpy as np
import pygame

from game.render.raster.level_of_detail import BOID_OVERDRAW, HEAP_DEPTH
from game.render.raster.pixels import ClipRect
from game.render.raster.thinning import first_in_each
from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints1, Pixels1, formula


class Bodies(NamedTuple):
    """The boids in view. `rows` and `spots` have an entry for each repeat of each boid."""

    rows: Ints1  # (m,): each repeat's row in the population
    spots: Floats2  # (2, m) pixels
    radius: float  # pixels
    directions: Floats2  # (2, n); this and the next two are indexed by row
    species: Ints1
    paints: Pixels1


def crowd_kernels_are_ready() -> bool:
    """A crowd may need any of the kernels that draw boids and their trails."""
    return kernels.fast_in("game.render.raster.boids")


def without_buried(bodies: Bodies, area: pygame.Rect) -> Bodies:
    """Leave out the boids that lie deep in a heap, so that drawing costs no more than filling `area` a few times."""
    if len(bodies.rows) * bodies.radius**2 < BOID_OVERDRAW * area.width * area.height:
        return bodies
    last_first = bodies.spots[:, ::-1] // np.float32(max(bodies.radius / 2, 2))
    across, down = (last_first - last_first.min(axis=1, keepdims=True)).astype(np.int64)
    kept = np.sort(len(across) - 1 - first_in_each(across * (down.max() + 1) + down, HEAP_DEPTH))
    return bodies._replace(rows=bodies.rows[kept], spots=bodies.spots.take(kept, axis=1))


@formula
def near_band(spots: Floats2, clip: ClipRect, reach: float, chosen: Pixels1) -> int:
    """List in `chosen` the spots within `reach` of a band's rows, and return how many. The loop has no branch."""
    total = 0
    for k in range(len(chosen)):
        chosen[np.uint64(total)] = k
        total += (spots[1, k] > clip.top - reach) & (spots[1, k] < clip.bottom + reach)
    return total
