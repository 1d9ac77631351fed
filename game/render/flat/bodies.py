"""The boids that are in view, as the drawing kernels take them."""

from typing import NamedTuple

import numpy as np
import pygame

from game.render.pixels import ClipRect
from game.render.raster.thinning import first_in_each
from game.sim.base.kernels import Floats2, Ints1, Pixels1, formula

OVERDRAW = 3  # screenfuls of boids beyond which the buried ones are left out
DEEPEST = 2  # boids that are kept in each square, half a radius wide, of such a heap


class Bodies(NamedTuple):
    """The boids in view, with one entry for each repeat of each."""

    rows: Ints1
    spots: Floats2  # (2, m) pixels
    radius: float  # pixels
    directions: Floats2  # (2, n), like the next two by row
    species: Ints1
    paints: Pixels1


def unburied(bodies: Bodies, area: pygame.Rect) -> Bodies:
    """Without those that lie deep in a heap, so that drawing costs no more than filling `area` a few times over."""
    if len(bodies.rows) * bodies.radius**2 < OVERDRAW * area.width * area.height:
        return bodies
    last_first = bodies.spots[:, ::-1] // np.float32(max(bodies.radius / 2, 2))
    across, down = (last_first - last_first.min(axis=1, keepdims=True)).astype(np.int64)
    kept = np.sort(len(across) - 1 - first_in_each(across * (down.max() + 1) + down, DEEPEST))
    return bodies._replace(rows=bodies.rows[kept], spots=bodies.spots.take(kept, axis=1))


@formula
def near_band(spots: Floats2, clip: ClipRect, reach: float, chosen: Pixels1) -> int:
    """List in `chosen`, without a branch, the spots within `reach` of a band's rows. Return how many they are."""
    total = 0
    for k in range(len(chosen)):
        chosen[np.uint64(total)] = k
        total += (spots[1, k] > clip.top - reach) & (spots[1, k] < clip.bottom + reach)
    return total
