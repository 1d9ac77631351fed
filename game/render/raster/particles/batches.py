"""What the kernels for specks and for whole particles share: their canvas, and a table for a batch of particles."""

from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import ClipRect
from game.sim.base.kernels import Floats1, Floats2, Floats3, Numeric, Pixels1, formula

BATCH_SIZE = 512  # particles that are worked out together, before any of them is drawn
ROWS = 8
# Where each row starts in a batch's `table`. Unsigned indices avoid numba's test for a negative index.
X, Y, DX, DY, PIXEL_RADIUS, INVERSE_DEPTH, PAINT, SHOWN = np.arange(0, ROWS * BATCH_SIZE, BATCH_SIZE, dtype=np.uint64)


class ParticleCanvas(NamedTuple):
    """The arrays that the particle kernels draw into, and the depth map that they test against."""

    pixels: Pixels1
    clip: ClipRect
    inverse_depth: Floats2  # of the solids, which hide particles; it may be empty
    light: Floats3  # for the halo, with three channels for each thread; it may be empty
    light_cell: int  # pixels


@formula
def is_hidden(target: ParticleCanvas, table: Floats1, k: Numeric) -> Numeric:
    """Whether particle `k` of a batch is behind a solid. The canvas must have an `inverse_depth`."""
    rows, columns = target.inverse_depth.shape
    down = min(max(table[Y + k] / target.clip.bottom, 0.0), 0.99999)
    across = min(max(table[X + k] / target.clip.right, 0.0), 0.99999)
    return target.inverse_depth[int(down * rows), int(across * columns)] > table[INVERSE_DEPTH + k]
