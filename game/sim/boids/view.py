"""The boids as rules and users' programs see them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base.errors import InputError, unknown
from game.sim.base.trig import atan2
from game.sim.base.units import DT, Indices, Scalars, Vectors
from game.sim.base.vectors import read_only
from game.sim.boids.speed import speed_range
from game.sim.model.population import AGE, GENERATION
from game.sim.model.species import GENES
from game.sim.model.state import State

CHANGES_NOTHING = "A rule steers by what it returns, and cannot change the world."


class _ReadOnly(InputError, AttributeError):
    """What setting a property raises, with a clearer message."""


def heading_of(direction: Vectors) -> NDArray[np.float64]:
    x, y = direction.T[:2].astype(np.float64)
    heading: NDArray[np.float64] = atan2(y, x)
    return heading


def _copy(array: NDArray[Any]) -> NDArray[Any]:
    return read_only(array.copy(order="K"))


class Boids:
    """A row for each of the `len(boids)` boids. Every array is a read-only copy; vectors are (n, 2) or (n, 3)."""

    _present: Callable[[], State]

    def __init__(self, present: Callable[[], State]) -> None:
        vars(self)["_present"] = present

    def __setattr__(self, name: str, value: object) -> None:
        if isinstance(getattr(Boids, name, None), property):
            raise _ReadOnly(f"boids.{name} can only be read. {CHANGES_NOTHING}")
        super().__setattr__(name, value)

    @property
    def _state(self) -> State:
        return self._present()

    def __len__(self) -> int:
        return len(self._state.boids)

    @property
    def id(self) -> Indices:
        """A number that stays with a boid for life. It rises with the row."""
        return _copy(self._state.boids.id)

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

    def gene(self, rule: str) -> Scalars:
        """Its own inherited weight for `cohesion`, `alignment`, `separation`, `chase` or `evade`."""
        if rule not in GENES:
            raise unknown("gene", rule, GENES)
        return read_only(self._state.weights(rule))

    def table(self) -> dict[str, NDArray[Any]]:
        """A copy of all of this by column, fit for `pandas.DataFrame`. `species` is a name, and `age` in seconds."""
        state, boids = self._state, self._state.boids
        columns = {"id": self.id, "species": np.array([each.name for each in state.species])[boids.species]}
        columns |= dict(zip("xyz", self.position.T, strict=False)) | {"heading": self.heading, "speed": self.speed}
        if AGE in boids.extra:
            columns |= {AGE: boids.column(AGE) * DT, GENERATION: boids.column(GENERATION).astype(np.int32)}
        columns |= {rule: self.gene(rule) for rule in GENES} | boids.remembered()
        return {name: np.array(column) for name, column in columns.items()}
