"""Tuned code: the fast form of `Boid.sense` in reference.py, for all the boids at once.

The *neighbour pass* visits every boid's neighbours once, and adds up everything that the built-in rules need. This file
starts the pass and hands out its results. The loop itself is in fast_sums_kernel.py for numba, and in
fast_sums_numpy.py for numpy.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, kernel
from game.sim.base.packets import aligned_rows
from game.sim.base.units import Indices, Scalars, Vectors
from game.sim.neighbours.fast_formulas import FIXED_ONE, IN_VIEW
from game.sim.neighbours.fast_sums_kernel import Totals, sum_in_2d, sum_in_3d, unpack
from game.sim.neighbours.fast_sums_numpy import COUNTS, TOUCHER, VECTORS, SensingJob, sum_with_numpy

BOIDS_PER_SUM_THREAD = 400  # with fewer boids than this, one more thread costs more than it saves
BOIDS_PER_CHUNK = 200  # how many boids a thread takes at a time


class Sums(NamedTuple):
    """The results of a neighbour pass, by row. The five vectors are in the order that fast_formulas.py gives them."""

    mates: Indices  # the number of flockmates
    mates_in_view: Indices
    toucher: Indices  # the row of the nearest hunter (or particle) that touches the boid, or -1
    centre: Vectors  # the sum of the offsets to the flockmates, divided by the boid's sensing range
    heading: Vectors  # the sum of the directions of the flockmates in view
    crowding: Vectors  # as `Perception.crowding`
    prey: Vectors  # as `Perception.prey_pull`
    threats: Vectors  # as `Perception.threat_push`

    def means(self, ranges: Scalars) -> tuple[Vectors, Vectors]:
        """The mean offset to the flockmates, in world units, and their mean direction. Zero if there are none."""
        if not kernels.fast(_average):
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
    """One pass over every boid's neighbours. The work is finished when `sums` is first read."""

    def __init__(self, job: SensingJob) -> None:
        self.job = job
        dimensions, count = job.boids.position.shape
        self._totals = Totals(
            taken=np.zeros(1 + count // BOIDS_PER_CHUNK, np.bool_),
            by_slot=aligned_rows(count, np.int32).ravel(),
            toucher=np.full(count, -1, np.int32),
            counts=np.empty((2, count), np.int32),
            vectors=np.empty((5 * dimensions, count), np.float32),
            unpacked=np.zeros(1, np.bool_),
        )
        self._finish: Callable[[], None] | None = None

    def begin(self) -> None:
        """Start the pass on the other cores, if it has not started yet, and return at once."""
        sum_neighbours = sum_in_2d if len(self.job.boids.position) == 2 else sum_in_3d
        if not self._finish and kernels.fast(sum_neighbours, unpack):
            parts = kernels.parts_for(len(self.job.species), BOIDS_PER_SUM_THREAD)
            self._finish = sum_neighbours.begin(parts, self.job, self._totals)

    @functools.cached_property
    def sums(self) -> Sums:
        _, _, toucher, counts, vectors, unpacked = self._totals
        slots = self.job.boids.hash.slots
        self.begin()
        if self._finish:
            self._finish()
            if not unpacked[0]:
                unpack.split(kernels.parts_for(len(slots), 8000), slots, self._totals)
        else:
            by_row = sum_with_numpy(self.job).take(slots, axis=1)
            counts[:] = by_row[COUNTS] % IN_VIEW, by_row[COUNTS] // IN_VIEW
            toucher[:] = by_row[TOUCHER]
            vectors[:] = by_row[VECTORS:].astype(np.float32) / FIXED_ONE
        return Sums(
            counts[0], counts[1], toucher, *vectors.reshape(5, len(vectors) // 5, len(slots)).transpose(0, 2, 1)
        )
