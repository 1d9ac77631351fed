"""The particles as users' programs see them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import read_only
from game.sim.model.particle_pool import AGE, LIFETIME, MASS, POSITION, SIZE, STYLE, VELOCITY
from game.sim.model.state import State


class LiveParticles:
    """A row for each of the `len(particles)` live particles, in no lasting order. Every array is a read-only copy."""

    def __init__(self, present: Callable[[], State]) -> None:
        self._present = present

    @property
    def _state(self) -> State:
        return self._present()

    def __len__(self) -> int:
        return len(self._state.particles)

    @property
    def position(self) -> NDArray[np.float64]:
        """(n, 2) or (n, 3), normalised like that of the boids."""
        return read_only(self._vectors(POSITION) / np.array(self._state.size))

    @property
    def velocity(self) -> Vectors:
        """(n, 2) or (n, 3), in world units a second."""
        return read_only(self._vectors(VELOCITY))

    @property
    def age(self) -> Scalars:
        """Seconds since its birth."""
        return self._scalars(AGE)

    @property
    def lifetime(self) -> Scalars:
        """The age at which it is retired."""
        return self._scalars(LIFETIME)

    @property
    def mass(self) -> Scalars:
        return self._scalars(MASS)

    @property
    def size(self) -> NDArray[np.float64]:
        """Its radius now, in world units."""
        return read_only(self._scalars(SIZE) * (1 + (self._from_emitter("growth") - 1) * self._life()))

    @property
    def colour(self) -> NDArray[np.uint8]:
        """(n, 3) red, green and blue at its age, before the emitter's `hue_spread` is applied."""
        codes = [[getattr(each.emitter, f"{stage}colour")[1:] for each in self._state.sources] for stage in _STAGES]
        stages = np.array([list(bytes.fromhex("".join(stage))) for stage in codes]).reshape(3, -1, 3)
        return read_only(np.rint(_blend(stages[:, self._sources()], self._life()[:, None])).astype(np.uint8))

    @property
    def transparency(self) -> NDArray[np.float64]:
        """At its age: 0 is solid and 1 invisible."""
        stages = np.array([self._from_emitter(f"{stage}opacity") for stage in _STAGES])
        return read_only(1 - _blend(stages, self._life()))

    @property
    def shape(self) -> NDArray[np.str_]:
        """`dot`, `streak` or `puff`."""
        return read_only(self._from_emitter("shape").astype(np.str_))

    def _vectors(self, rows: slice) -> Vectors:
        return self._state.particles.live[rows][: len(self._state.size)].T.copy()

    def _scalars(self, row: int) -> Scalars:
        return read_only(self._state.particles.live[row].copy())

    def _life(self) -> Scalars:
        """The share of its lifetime that each has lived."""
        life: Scalars = np.clip(self.age / self.lifetime, 0, 1)
        return life

    def _sources(self) -> NDArray[np.intp]:
        return self._scalars(STYLE).astype(np.intp) // 2

    def _from_emitter(self, name: str) -> NDArray[Any]:
        return np.array([getattr(source.emitter, name) for source in self._state.sources])[self._sources()]


_STAGES = ("", "middle_", "end_")  # how an emitter's settings for birth, midlife and death begin


def _blend(stages: NDArray[Any], life: Scalars) -> NDArray[np.float64]:
    """Straight lines through the values at birth, midlife and death."""
    birth, middle, end = stages.astype(np.float64)
    blended: NDArray[np.float64] = middle + np.where(life < 0.5, birth - middle, end - middle) * np.abs(2 * life - 1)
    return blended
