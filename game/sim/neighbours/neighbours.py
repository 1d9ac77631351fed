"""The one pass over the spatial hash that sums up what every boid senses, on either back end."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, kernel
from game.sim.base.units import Indices, Scalars, Vectors
from game.sim.neighbours.scan import COUNTS, TOUCHER, VECTORS, Scan, sum_with_numpy
from game.sim.neighbours.scan_kernel import Totals, sum_neighbours, unpack
from game.sim.neighbours.sensor import FIXED_ONE, IN_VIEW

WORTH_A_THREAD = 400  # boids
RUN = 200  # boids that a thread takes at a time


class Sums(NamedTuple):
    """What a pass found, by row. The five vectors are in the order in which `sensor`'s formulas give them."""

    mates: Indices
    mates_in_view: Indices
    toucher: Indices  # the row of the nearest, or -1
    centre: Vectors  # in units of the boid's own range
    heading: Vectors
    crowding: Vectors
    prey: Vectors
    threats: Vectors

    def means(self, ranges: Scalars) -> tuple[Vectors, Vectors]:
        """The flock's centre, in world units, and its heading. With no flockmate they are zero."""
        if not kernels.fast():
            mates, in_view = (np.maximum(each, 1).astype(np.float32) for each in (self.mates, self.mates_in_view))
            return self.centre * (ranges / mates)[:, None], self.heading / in_view[:, None]
        means = np.empty((2, *self.centre.T.shape), np.float32)
        _average(self.centre.T, self.heading.T, self.mates, self.mates_in_view, ranges, means)
        return means[0].T, means[1].T


@kernel
def _average(centre: Floats2, heading: Floats2, mates: Ints1, in_view: Ints1, ranges: Floats1, means: Floats3) -> None:
    for axis in range(len(centre)):
        for i in range(len(mates)):
            means[0, axis, i] = centre[axis, i] * (ranges[i] / np.float32(max(mates[i], np.int32(1))))
            means[1, axis, i] = heading[axis, i] / np.float32(max(in_view[i], np.int32(1)))


class NeighbourPass:
    """A scan that is done when its `sums` are first read."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        dimensions, count = scan.boids.position.shape
        self._totals = Totals(
            taken=np.zeros(1 + count // RUN, np.bool_),
            by_slot=np.empty((count, VECTORS + 5 * dimensions), np.int32),
            whole=np.empty((3, count), np.int32),
            vectors=np.empty((5 * dimensions, count), np.float32),
            unpacked=np.zeros(1, np.bool_),
        )
        self._finish: Callable[[], None] | None = None

    def begin(self) -> None:
        """Let the other cores make a start on it, unless they have."""
        if kernels.fast() and not self._finish:
            parts = kernels.parts_for(len(self.scan.species), WORTH_A_THREAD)
            self._finish = sum_neighbours.begin(parts, self.scan, self._totals)

    @functools.cached_property
    def sums(self) -> Sums:
        (_, _, whole, vectors, unpacked), slots = self._totals, self.scan.boids.hash.slots
        self.begin()
        if self._finish:
            self._finish()
            if not unpacked[0]:
                unpack.split(kernels.parts_for(len(slots), 8000), slots, self._totals)
        else:
            by_row = sum_with_numpy(self.scan).take(slots, axis=1)
            whole[:] = by_row[COUNTS] % IN_VIEW, by_row[COUNTS] // IN_VIEW, by_row[TOUCHER]
            vectors[:] = by_row[VECTORS:].astype(np.float32) / FIXED_ONE
        return Sums(*whole, *vectors.reshape(5, len(vectors) // 5, len(slots)).transpose(0, 2, 1))
