"""The boids as rules and users' programs see them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from game.sim.base.errors import InputError, WrongAttribute, WrongUse, brief, no_such_attribute, unknown
from game.sim.base.trig import atan2
from game.sim.base.units import DT, Flags, Indices, Scalars, Vectors
from game.sim.base.vectors import read_only
from game.sim.boids.speed import speed_range
from game.sim.model.population import AGE, ENERGY, GENERATION, PACE, remembered
from game.sim.model.species import GENES, index_of
from game.sim.model.state import State

CHANGES_NOTHING = (
    "A rule cannot change the world, except by what it returns: steering, or a game.Action with velocity, die, breed "
    "or become. Its own numbers go in a game.memory."
)
_HOW_TO_CHANGE = f"{CHANGES_NOTHING} A script uses world.add_boids and world.remove_boids."
_NO_SINGLE_BOIDS = (
    "`boids` is not a list of boids that you can loop over or index. It has an array for each field, with a row for "
    "each boid. Work on whole arrays, as in `boids.speed > 0.1`, or read one row, as in `boids.position[i]`."
)


class _SpeciesNumbers(np.ndarray[Any, np.dtype[np.int32]]):
    """An ordinary array, except that it explains two mistakes. numpy would quietly find no number equal to a name."""

    def __eq__(self, other: object) -> Any:
        if np.asarray(other).dtype.kind == "U":
            raise InputError(f"boids.species holds numbers, not names. For a mask, write boids.of({brief(other)}).")
        return np.asarray(self) == other

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)

    def __setitem__(self, where: Any, value: Any) -> None:
        if not self.flags.writeable:
            example = 'game.Action(become={"blue": mask})'
            raise InputError(
                f"boids.species is read-only. A rule cannot change the world, but it can return {example}."
            )
        super().__setitem__(where, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic on it gives an ordinary array."""
        return array.view(np.ndarray)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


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
    >>> boids.position[boids.of("red")].tolist()
    [[0.25, 0.5], [0.75, 0.5]]
    """

    _present: Callable[[], State]
    _memories: Callable[[], dict[str, Scalars]]  # columns that take the place of those in the state

    def __init__(self, present: Callable[[], State], memories: Callable[[], dict[str, Scalars]] = dict) -> None:
        vars(self).update(_present=present, _memories=memories)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise WrongAttribute(f"boids.{name} cannot be set. {_HOW_TO_CHANGE}")

    def __iter__(self) -> NoReturn:
        raise WrongUse(_NO_SINGLE_BOIDS)

    def __getitem__(self, row: object) -> NoReturn:
        raise WrongUse(_NO_SINGLE_BOIDS)

    if not TYPE_CHECKING:  # a type checker would take this to mean that every name is allowed

        def __getattr__(self, name: str) -> NoReturn:
            raise no_such_attribute("boids", name, dir(self))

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
    def velocity(self) -> Vectors:
        """Its direction times its speed, in world units per second."""
        return read_only(self._state.boids.direction * self._state.boids.speed[:, None])

    @property
    def species(self) -> Indices:
        """The index of each boid's species, in the order of `World.counts()`."""
        return _copy(self._state.boids.species).view(_SpeciesNumbers)

    def of(self, species: str) -> Flags:
        """A mask: True for each boid of the species with this name."""
        mask: Flags = self._state.boids.species == index_of(species, self._state.species)
        return mask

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
        columns |= {name: self.gene(name) for name in genes} | remembered(boids.extra | self._memories())
        return {name: np.array(column) for name, column in columns.items()}
