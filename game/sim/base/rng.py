"""A world's one source of chance."""

import math
from dataclasses import dataclass

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.base.serialise import stored
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import as_vectors

MAX_SEED = 2**63 - 1


def check_seed(seed: object) -> int:
    """Return the seed as an integer, reading text if need be."""
    number = int(seed) if isinstance(seed, str) and seed.strip().isdecimal() and len(seed) < 40 else seed
    if isinstance(number, bool) or not isinstance(number, int | np.integer) or not 0 <= number <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}, not {brief(seed)}.")
    return int(number)


@stored("Dice")
@dataclass
class Rng:
    """A seeded PCG64 stream. Only its raw bits are used: numpy keeps those the same in every release."""

    seed: int
    drawn: int = 0  # 64-bit words used so far

    def __post_init__(self) -> None:
        self._bits = np.random.PCG64(check_seed(self.seed)).advance(self.drawn)

    def uniform(self, *shape: int) -> Scalars:
        """Numbers in [0, 1), 24 bits each and two to a word."""
        count = math.prod(shape)
        words = self._bits.random_raw((count + 1) // 2).astype("<u8", copy=False)
        self.drawn += len(words)
        numbers: Scalars = (words.view("<u4")[:count] >> 8).astype(np.float32) * np.float32(2**-24)
        return numbers.reshape(shape)

    def signed(self, *shape: int) -> Scalars:
        """Numbers in [-1, 1)."""
        return 2 * self.uniform(*shape) - 1

    def directions(self, count: int, dimensions: int) -> Vectors:
        """Unit vectors, even over the circle or the sphere."""
        sin, cos = sin_cos(PI * self.signed(count))
        if dimensions == 2:
            return as_vectors(np.array([cos, sin]).T)
        up = self.signed(count)
        level = np.sqrt(1 - up * up)
        return as_vectors(np.array([cos * level, sin * level, up]).T)

    def in_ball(self, count: int, dimensions: int) -> Vectors:
        """Points even over the unit disk or ball. The largest of d uniform numbers is spread like a d-th root."""
        radius: Scalars = self.uniform(dimensions, count).max(axis=0)
        return self.directions(count, dimensions) * radius[:, None]
