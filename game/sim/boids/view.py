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
from game.sim.model.population import AGE, ENERGY, GENERATION, PACE
from game.sim.model.species import GENES
from game.sim.model.state import State

CHANGES_NOTHING = "A rule steers by what it returns, and cannot change the world."


class _ReadOnly(InputError, AttributeError):
    """Raised when a property of `Boids` is assigned to. It has a clearer message than Python's own error."""


def heading_of(direction: Vectors) -> NDArray[np.float64]:
    x, y = direction.T[:2].astype(np.float64)
    heading: NDArray[np.float64] = atan2(y, x)
    return heading


def _copy(array: NDArray[Any]) -> NDArray[Any]:
    return read_only(array.copy(order="K"))


class Boids:
    """The boids of a world, as arrays with a row for each boid. `World.boids` is one, and a rule's `apply` gets one.

    Every array is a read-only copy. Vectors have the shape (n, 2), or (n, 3) in 3D.

    >>> import game
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.25, 0.5), (0.75, 0.5)])
    >>> world.add_boids("blue", [(0.5, 0.25)])
    >>> boids = world.boids
    >>> len(boids)
    3
    >>> boids.species.tolist()
    [0, 0, 1]
    >>> boids.position[boids.species == 0].tolist()
    [[0.25, 0.5], [0.75, 0.5]]
    """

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
        """A number that stays with a boid for life. Later rows have higher ids."""
        return _copy(self._state.boids.id)

    @property
    def position(self) -> NDArray[np.float64]:
        """Normalised to [0, 1) on each axis, with (0, 0) at the top left. In 3D the third axis is height."""
        return read_only(self._state.boids.position / np.array(self._state.size))

    @property
    def location(self) -> Vectors:
        """The position in world units. These are the same on every axis, so use this for distances and angles."""
        return _copy(self._state.boids.position)

    @property
    def direction(self) -> Vectors:
        """The way that each boid flies, as a unit vector."""
        return _copy(self._state.boids.direction)

    @property
    def heading(self) -> NDArray[np.float64]:
        """Radians in [-π, π]: 0 is right and π/2 down the screen. In 3D, the direction over the ground."""
        return read_only(heading_of(self._state.boids.direction))

    @property
    def speed(self) -> Scalars:
        """In world units per second."""
        return _copy(self._state.boids.speed)

    @property
    def species(self) -> Indices:
        """The index of each boid's species, in the order of `World.counts()`."""
        return _copy(self._state.boids.species)

    @property
    def intended_heading(self) -> NDArray[np.float64]:
        """The heading that each boid is turning toward."""
        return read_only(heading_of(self._state.boids.intended_direction))

    @property
    def intended_speed(self) -> Scalars:
        """The speed that each boid is speeding up or slowing down to."""
        return _copy(self._state.boids.intended_speed)

    @property
    def min_speed(self) -> Scalars:
        """Each boid's own minimum speed."""
        return read_only(speed_range(self._state)[0])

    @property
    def max_speed(self) -> Scalars:
        """Each boid's own maximum speed."""
        return read_only(speed_range(self._state)[1])

    @property
    def energy(self) -> Scalars:
        """Each boid's store of food, from 0 to 1. It starts at a half, and only a species with `hunger` spends it."""
        return read_only(self._state.boids.energy)

    @property
    def agility(self) -> Scalars:
        """The share of the remaining turn that a boid makes in each tick."""
        return read_only(self._state.trait("agility"))

    @property
    def acceleration(self) -> Scalars:
        """The share of the remaining change of speed that a boid makes in each tick."""
        return read_only(self._state.trait("acceleration"))

    @property
    def sensing_range(self) -> Scalars:
        """How far each boid senses, in world units."""
        return read_only(self._state.trait("sensing_range"))

    def gene(self, rule: str) -> Scalars:
        """Each boid's own inherited weight for `cohesion`, `alignment`, `separation`, `chase` or `evade`.

        The gene `pace` is its inherited multiple of its species' speeds.
        """
        if rule == "pace":
            return read_only(self._state.boids.pace)
        if rule not in GENES:
            raise unknown("gene", rule, (*GENES, "pace"))
        return read_only(self._state.weights(rule))

    def table(self) -> dict[str, NDArray[Any]]:
        """A copy of the boids' data by column, for `pandas.DataFrame`. `species` is a name, and `age` is in seconds."""
        state = self._state
        boids = self._state.boids
        columns = {"id": self.id, "species": np.array([each.name for each in state.species])[boids.species]}
        columns |= dict(zip("xyz", self.position.T, strict=False)) | {"heading": self.heading, "speed": self.speed}
        if AGE in boids.extra:
            columns |= {AGE: boids.column(AGE) * DT, GENERATION: boids.column(GENERATION).astype(np.int32)}
        if ENERGY in boids.extra:
            columns[ENERGY] = self.energy
        genes = (*GENES, "pace") if PACE in boids.extra else GENES
        columns |= {name: self.gene(name) for name in genes} | boids.remembered()
        return {name: np.array(column) for name, column in columns.items()}
