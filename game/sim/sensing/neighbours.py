"""The one pass over the spatial hash that sums up what every boid senses, on either back end."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.sim.base import kernels
from game.sim.base.units import Indices, Vectors
from game.sim.sensing.scan import COUNTS, TOUCHER, VECTORS, Scan, sum_with_numpy
from game.sim.sensing.scan_kernel import sum_neighbours, unpack
from game.sim.sensing.sensor import FIXED_ONE, IN_VIEW

WORTH_A_THREAD = 400  # boids
RUN = 200  # boids that a thread takes at a time


@dataclass(frozen=True)
class Sums:
    """What a pass found, by row. The five vectors are in the order in which `sensor`'s formulas give them."""

    mates: Indices
    mates_in_view: Indices
    toucher: Indices  # the row of the nearest, or -1
    centre: Vectors  # in units of the boid's own range
    heading: Vectors
    crowding: Vectors
    prey: Vectors
    threats: Vectors


class NeighbourPass:
    """A scan that is done when its `sums` are first read."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self._dimensions, self._count = scan.boids.position.shape
        self._by_slot = np.empty((self._count, VECTORS + 5 * self._dimensions), np.int32)  # in fixed point
        self._finish: Callable[[], None] | None = None

    def begin(self) -> None:
        """Let the other cores make a start on it, unless they have."""
        if kernels.fast() and not self._finish:
            parts, taken = kernels.parts_for(self._count, WORTH_A_THREAD), np.zeros(1 + self._count // RUN, np.bool_)
            self._finish = sum_neighbours.begin(parts, self.scan, taken, self._by_slot)

    @functools.cached_property
    def sums(self) -> Sums:
        count, by_slot, slots = self._count, self._by_slot, self.scan.boids.hash.slots
        whole, vectors = np.empty((3, count), np.int32), np.empty((5 * self._dimensions, count), np.float32)
        self.begin()
        if self._finish:
            self._finish()
            unpack.split(kernels.parts_for(count, 8000), by_slot, slots, whole, vectors)
        else:
            by_row = sum_with_numpy(self.scan).take(slots, axis=1)
            whole[:] = by_row[COUNTS] % IN_VIEW, by_row[COUNTS] // IN_VIEW, by_row[TOUCHER]
            vectors[:] = by_row[VECTORS:].astype(np.float32) / FIXED_ONE
        return Sums(*whole, *(axes.T for axes in vectors.reshape(5, self._dimensions, count)))
