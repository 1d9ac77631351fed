"""The particles as users' programs see them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.particle_pool import AGE, LIFETIME, MASS, POSITION, SIZE, STYLE, VELOCITY
from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import read_only
from game.sim.model.state import State


class LiveParticles:
    """The live particles, as read-only copies of arrays that have a row for each particle.

    A particle's row may change from one tick to the next. `len(particles)` is the number of rows.
    """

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
        return read_only((self._axes(POSITION) / np.array(self._state.size)[:, None]).T)

    @property
    def velocity(self) -> Vectors:
        """(n, 2) or (n, 3), in world units a second."""
        return read_only(self._axes(VELOCITY).copy().T)

    @property
    def age(self) -> Scalars:
        """Seconds since each particle was born."""
        return self._scalars(AGE)

    @property
    def lifetime(self) -> Scalars:
        """The age, in seconds, at which each particle is retired."""
        return self._scalars(LIFETIME)

    @property
    def mass(self) -> Scalars:
        return self._scalars(MASS)

    @property
    def size(self) -> NDArray[np.float64]:
        """Each particle's present radius, in world units."""
        return read_only(self._scalars(SIZE) * (1 + (self._from_emitter("growth") - 1) * self._life()))

    @property
    def colour(self) -> NDArray[np.uint8]:
        """(n, 3) red, green and blue at each particle's present age, before the emitter's `hue_spread` is applied."""
        codes = [[getattr(each.emitter, f"{stage}colour")[1:] for each in self._state.sources] for stage in _STAGES]
        stages = np.array([list(bytes.fromhex("".join(stage))) for stage in codes]).reshape(3, -1, 3)
        return read_only(np.rint(_blend(stages[:, self._sources()], self._life()[:, None])).astype(np.uint8))

    @property
    def transparency(self) -> NDArray[np.float64]:
        """Each particle's present transparency: 0 is opaque and 1 is invisible."""
        stages = np.array([self._from_emitter(f"{stage}opacity") for stage in _STAGES])
        return read_only(1 - _blend(stages, self._life()))

    @property
    def shape(self) -> NDArray[np.str_]:
        """`dot`, `streak` or `puff`."""
        return read_only(self._from_emitter("shape").astype(np.str_))

    def _axes(self, rows: slice) -> Vectors:
        """A row for each axis, as the pool has them. numpy is many times faster along long rows."""
        return self._state.particles.live[rows][: len(self._state.size)]

    def _scalars(self, row: int) -> Scalars:
        return read_only(self._state.particles.live[row].copy())

    def _life(self) -> Scalars:
        """The fraction of its lifetime that each particle has lived, from 0 to 1."""
        life: Scalars = np.clip(self.age / self.lifetime, 0, 1)
        return life

    def _sources(self) -> NDArray[np.intp]:
        """For each particle, the index in `State.sources` of the emitter that made it."""
        return self._scalars(STYLE).astype(np.intp) // 2

    def _from_emitter(self, name: str) -> NDArray[Any]:
        """For each particle, its emitter's value of the setting `name`."""
        return np.array([getattr(source.emitter, name) for source in self._state.sources])[self._sources()]


_STAGES = ("", "middle_", "end_")  # the prefixes of an emitter's settings for birth, midlife and death


def _blend(stages: NDArray[Any], life: Scalars) -> NDArray[np.float64]:
    """Interpolate linearly between the values at birth (`life` is 0), midlife (0.5) and death (1)."""
    birth, middle, end = stages.astype(np.float64)
    blended: NDArray[np.float64] = middle + np.where(life < 0.5, birth - middle, end - middle) * np.abs(2 * life - 1)
    return blended
