"""The boids as rules and users' programs see them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.trig import atan2
from game.sim.base.units import Indices, Scalars, Vectors
from game.sim.base.vectors import read_only
from game.sim.boids.speed import speed_range
from game.sim.model.state import State


def heading_of(direction: Vectors) -> NDArray[np.float64]:
    x, y = direction.T[:2].astype(np.float64)
    heading: NDArray[np.float64] = atan2(y, x)
    return heading


def _copy(array: NDArray[Any]) -> NDArray[Any]:
    return read_only(array.copy(order="K"))


class Boids:
    """A row for each of the `len(boids)` boids. Every array is a read-only copy; vectors are (n, 2) or (n, 3)."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __len__(self) -> int:
        return len(self._state.boids)

    @property
    def position(self) -> NDArray[np.float64]:
        """Normalised to [0, 1) on each axis, with (0, 0) at the top left. In 3D the third axis is height."""
        return read_only(self._state.boids.position / np.array(self._state.size))

    @property
    def location(self) -> Vectors:
        """The position in world units, in which circles are round and directions true."""
        return _copy(self._state.boids.position)

    @property
    def direction(self) -> Vectors:
        """The way that it flies, as a unit vector."""
        return _copy(self._state.boids.direction)

    @property
    def heading(self) -> NDArray[np.float64]:
        """Radians in [-π, π]: 0 is right and π/2 down the screen. In 3D, the direction over the ground."""
        return read_only(heading_of(self._state.boids.direction))

    @property
    def speed(self) -> Scalars:
        """World units a second."""
        return _copy(self._state.boids.speed)

    @property
    def species(self) -> Indices:
        """An index into `World.counts()`."""
        return _copy(self._state.boids.species)

    @property
    def intended_heading(self) -> NDArray[np.float64]:
        """The heading that it is turning toward."""
        return read_only(heading_of(self._state.boids.intended_direction))

    @property
    def intended_speed(self) -> Scalars:
        """The speed that it is changing toward."""
        return _copy(self._state.boids.intended_speed)

    @property
    def min_speed(self) -> Scalars:
        """Its own least speed."""
        return read_only(speed_range(self._state)[0])

    @property
    def max_speed(self) -> Scalars:
        """Its own greatest speed."""
        return read_only(speed_range(self._state)[1])

    @property
    def agility(self) -> Scalars:
        """The share of the remaining turn that it makes each tick."""
        return read_only(self._state.trait("agility"))

    @property
    def acceleration(self) -> Scalars:
        """The share of the remaining change of speed that it makes each tick."""
        return read_only(self._state.trait("acceleration"))

    @property
    def sensing_range(self) -> Scalars:
        """World units."""
        return read_only(self._state.trait("sensing_range"))
