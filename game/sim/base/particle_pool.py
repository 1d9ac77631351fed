"""The pool of particles: one array with a column for each particle and a row for each of its numbers."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Bools1, Floats2, Ints1, kernel, share_of
from game.sim.base.serialise import stored
from game.sim.base.units import Scalars

MAX_PARTICLES = 1_000_000

# The rows of the pool. Position and velocity always have three; in 2D the third is zero.
POSITION, VELOCITY = slice(0, 3), slice(3, 6)
AGE, LIFETIME, MASS, SIZE = 6, 7, 8, 9
TINT = 10  # from -1 to 1: where its colour lies in the emitter's spread of hues
STYLE = 11  # 2 × the index of its `Source`, plus 1 for a star from a rocket
FIELDS = 12


@stored("Particles")
@dataclass
class Particles:
    """The live particles are packed at the front of a pool that grows as needed, up to `MAX_PARTICLES`."""

    live: Scalars = field(default_factory=lambda: np.zeros((FIELDS, 0), np.float32))  # (FIELDS, n), a view of the pool

    def __post_init__(self) -> None:
        self.pool = self.live = np.ascontiguousarray(self.live)

    def __len__(self) -> int:
        return int(self.live.shape[1])

    def add(self, born: Scalars) -> None:
        """Append an array of (FIELDS, n) new particles. The caller must keep the total within `MAX_PARTICLES`."""
        count = len(self)
        total = len(self) + born.shape[1]
        if total > self.pool.shape[1]:
            self.pool = np.empty((FIELDS, min(2 * total + 1000, MAX_PARTICLES)), np.float32)
            self.pool[:, :count] = self.live
        self.pool[:, count:total] = born
        self.live = self.pool[:, :total]

    def expired(self) -> NDArray[np.intp]:
        """The columns of the particles whose age has reached their lifetime."""
        if not kernels.fast(_flag_expired):
            return np.flatnonzero(self.live[AGE] >= self.live[LIFETIME])
        flags = np.empty(len(self), np.bool_)
        _flag_expired.split(kernels.parts_for(len(self), 100_000), self.pool, flags)
        return np.flatnonzero(flags)

    def remove(self, dead: NDArray[np.intp]) -> None:
        """Drop these columns, given in rising order. The last survivors fill the holes, so few have to move."""
        count = len(self) - len(dead)
        holes = dead[: np.searchsorted(dead, count)]
        survives = np.ones(len(dead), np.bool_)
        survives[dead[len(holes) :] - count] = False
        survivors = count + np.flatnonzero(survives)
        if kernels.fast(_move_columns):
            parts = kernels.parts_for(len(holes), 1000)
            _move_columns.split(parts, self.pool, survivors.astype(np.int32), holes.astype(np.int32))
        else:
            for row in self.pool:
                row[holes] = row[survivors]
        self.live = self.pool[:, :count]


@kernel
def _move_columns(part: int, parts: int, pool: Floats2, sources: Ints1, targets: Ints1) -> None:
    for row in range(part, FIELDS, parts):
        for k in range(len(targets)):
            pool[row, np.uint32(targets[k])] = pool[row, np.uint32(sources[k])]


@kernel
def _flag_expired(part: int, parts: int, pool: Floats2, flags: Bools1) -> None:
    for i in range(*share_of(len(flags), part, parts)):
        flags[i] = pool[AGE, i] >= pool[LIFETIME, i]
