"""A world's random number generator. Its seed decides every number, so a run can be repeated exactly."""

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
    """Random numbers from PCG64, a permuted congruential generator (Melissa O'Neill, 2014).

    Only the generator's raw bits are used, because numpy keeps those the same in every release. PCG can jump ahead, so
    the seed and the count of words drawn are enough to save and restore it.
    """

    seed: int
    drawn: int = 0  # 64-bit words used so far

    def __post_init__(self) -> None:
        self._bits = np.random.PCG64(check_seed(self.seed)).advance(self.drawn)

    def uniform(self, *shape: int) -> Scalars:
        """Numbers in [0, 1). Each has 24 random bits, and one 64-bit word gives two of them."""
        count = math.prod(shape)
        words = self._bits.random_raw((count + 1) // 2).astype("<u8", copy=False)
        self.drawn += len(words)
        numbers: Scalars = (words.view("<u4")[:count] >> 8).astype(np.float32) * np.float32(2**-24)
        return numbers.reshape(shape)

    def signed(self, *shape: int) -> Scalars:
        """Numbers in [-1, 1)."""
        return 2 * self.uniform(*shape) - 1

    def directions(self, count: int, dimensions: int) -> Vectors:
        """Unit vectors, spread evenly over the circle or the sphere.

        On a sphere, an even height and an even angle give an even spread (Archimedes' hat-box theorem).
        """
        sin, cos = sin_cos(PI * self.signed(count))
        if dimensions == 2:
            return as_vectors(np.array([cos, sin]).T)
        up = self.signed(count)
        level = np.sqrt(1 - up * up)
        return as_vectors(np.array([cos * level, sin * level, up]).T)

    def in_ball(self, count: int, dimensions: int) -> Vectors:
        """Points spread evenly over the unit disk or ball.

        In d dimensions the radius must be the d-th root of a uniform number. The largest of d uniform numbers has the
        same distribution, and needs no root.
        """
        radius: Scalars = self.uniform(dimensions, count).max(axis=0)
        return self.directions(count, dimensions) * radius[:, None]
