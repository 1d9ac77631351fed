"""The pool of particles: one array with a column for each particle and a row for each of its numbers."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats2, Ints1, formula, kernel
from game.sim.base.packets import LANES, Packet
from game.sim.base.serialise import stored
from game.sim.base.units import Scalars

MAX_PARTICLES = 1_000_000

# The rows of the pool. Position and velocity always have three; in 2D the third is zero.
POSITION, VELOCITY = slice(0, 3), slice(3, 6)
AGE, LIFETIME, MASS, SIZE = 6, 7, 8, 9
TINT = 10  # from -1 to 1: where its colour lies in the emitter's spread of hues
STYLE = 11  # 2 × the index of its `Source`, plus 1 for a star from a rocket
FIELDS = 12
FETCH_AHEAD = 192  # columns. A kernel reads more rows side by side than a processor can fetch ahead by itself.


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
        if not kernels.fast(_find_expired):
            return np.flatnonzero(self.live[AGE] >= self.live[LIFETIME])
        return _find_expired(self.pool, len(self))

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
def _find_expired(pool: Floats2, count: int) -> NDArray[np.intp]:
    found = np.empty(count, np.intp)
    total = 0
    for first in range(0, count, LANES):
        left = count - first
        is_old = _field(pool, AGE, first, left) >= _field(pool, LIFETIME, first, left)
        for lane in packets.set_bits(packets.as_bits(is_old & (packets.lane_numbers(LANES) < left))):
            found[total] = first + lane
            total += 1
    return found[:total]


@formula
def packet_of(pool: Floats2, first: int, left: int, flat: bool) -> tuple[Packet, ...]:
    """For kernels that draw: the rows of the pool for one packet of particles, of which `left` lie from `first` on.

    The mass is not read, and nor is z if the world is `flat`.
    """
    zero = np.float32(packets.lane_numbers(LANES) * 0)
    z, vz = (zero, zero) if flat else (_field(pool, 2, first, left), _field(pool, 5, first, left))
    return (
        _field(pool, 0, first, left), _field(pool, 1, first, left), z,
        _field(pool, 3, first, left), _field(pool, 4, first, left), vz,
        _field(pool, AGE, first, left), _field(pool, LIFETIME, first, left), zero,
        _field(pool, SIZE, first, left), _field(pool, TINT, first, left), _field(pool, STYLE, first, left),
    )  # fmt: skip


@formula
def _field(pool: Floats2, row: int, first: int, left: int) -> Packet:
    packets.prefetch(pool[row], first + FETCH_AHEAD)
    return packets.load_some(pool[row], first, LANES, left)
