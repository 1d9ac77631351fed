"""Every boid of a world, as a structure of arrays: one array for each property, with a row for each boid."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from game.sim.base.rng import Rng
from game.sim.base.serialise import stored
from game.sim.base.units import Flags, Indices, Scalars, Vectors
from game.sim.base.vectors import as_vectors, zeros

NEVER = -(2**30)  # a tick long before the start
MAX_PACE = 10.0  # an inherited speed is at most this many times above or below that of the species
FIRST_ENERGY = 0.5  # of a boid that has just been released
# The names of extra columns. A new boid has 0 in each, so each holds the difference from a new boid's value.
AGE = "age"  # in ticks
GENERATION = "generation"
GENE = "gene."  # followed by a rule's name; the column is what each boid adds to its species' weight for that rule
PACE = GENE + "pace"  # the column holds each boid's inherited multiple of its species' speeds, less 1
ENERGY = "energy"  # the column holds each boid's energy, less `FIRST_ENERGY`
MEMORY = "memory."  # followed by the names of a user's rule and of what it remembers
KNOWN = "_known"  # the last part of the name of a memory's column that is 1 for each boid that has a value


@stored("Population", min_speed_factor="slow_luck", max_speed_factor="fast_luck", stamina="energy")
@dataclass
class Population:
    """One row for each boid, in the order that they were added. Lengths are in world units."""

    id: Indices  # higher in later rows; a boid keeps its id when others are erased, although its row changes
    species: Indices
    flock: Indices  # the flock that it started in
    position: Vectors
    step: Vectors  # its movement in the last tick; drawing uses this to place it between two ticks
    direction: Vectors  # unit length
    speed: Scalars
    intended_direction: Vectors
    intended_speed: Scalars
    min_speed_factor: Scalars  # in [0, 1): how far its own minimum speed lies above that of its species
    max_speed_factor: Scalars  # in [0, 1): how far its own maximum speed lies below that of its species
    stamina: Scalars  # from 0 (exhausted) to 1 (rested)
    winded: Flags  # it ran out of stamina, and has not yet recovered
    caught_at: Indices  # the tick of its last conversion
    bank: Scalars  # in 3D, its roll in radians; positive while its heading increases
    # Columns that only some worlds need, by name: ages, inherited traits, and what users' rules remember.
    extra: dict[str, Scalars] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, array in self.columns().items():
            setattr(self, name, np.asfortranarray(array))

    def columns(self) -> dict[str, NDArray[Any]]:
        """The columns that every world has, by name. The extra columns are left out."""
        return {name: array for name, array in vars(self).items() if name != "extra"}

    def column(self, name: str) -> Scalars:
        """An extra column. It is 0 for every boid that has not been given a value."""
        return self.extra[name] if name in self.extra else np.zeros(len(self), np.float32)

    @property
    def energy(self) -> Scalars:
        """Each boid's store of food, from 0 to 1. Only a species with hunger spends it."""
        return self.column(ENERGY) + np.float32(FIRST_ENERGY)

    def set_energy(self, energy: Scalars) -> None:
        self.extra[ENERGY] = energy - np.float32(FIRST_ENERGY)

    @property
    def pace(self) -> Scalars:
        """Each boid's inherited multiple of its species' speeds."""
        return self.column(PACE) + np.float32(1)

    def __len__(self) -> int:
        return len(self.id)

    def remembered(self) -> dict[str, Scalars]:
        return remembered(self.extra)

    @classmethod
    def newborn(cls, first_id: int, species: int, flock: int, position: Vectors, direction: Vectors, rng: Rng) -> Self:
        """New boids. Their speed is 0 until the caller sets it, from `boids.speed.speed_range`."""
        count, dimensions = position.shape
        min_speed_factor, max_speed_factor = rng.uniform(2, count)
        return cls(
            id=np.arange(first_id, first_id + count, dtype=np.int32),
            species=np.full(count, species, np.int32),
            flock=np.full(count, flock, np.int32),
            position=as_vectors(position),
            step=zeros(count, dimensions),
            direction=as_vectors(direction),
            speed=np.zeros(count, np.float32),
            intended_direction=as_vectors(direction).copy(order="F"),
            intended_speed=np.zeros(count, np.float32),
            min_speed_factor=min_speed_factor,
            max_speed_factor=max_speed_factor,
            stamina=np.ones(count, np.float32),
            winded=np.zeros(count, np.bool_),
            caught_at=np.full(count, NEVER, np.int32),
            bank=np.zeros(count, np.float32),
        )

    def joined(self, others: Self) -> Self:
        columns = {name: np.concatenate([array, getattr(others, name)]) for name, array in self.columns().items()}
        extra = {
            name: np.concatenate([self.column(name), others.column(name)]) for name in sorted(self.extra | others.extra)
        }
        return type(self)(**columns, extra=extra)

    def only(self, rows: Any) -> Self:
        """A population of the chosen rows. `rows` is an array of booleans or of indices."""
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        columns = {name: array.T.take(rows, axis=-1).T for name, array in self.columns().items()}
        return type(self)(**columns, extra={name: array.take(rows) for name, array in self.extra.items()})

    def row_of(self, id: int) -> int | None:
        """The row of the boid with this id, or None if it is gone."""
        row = int(np.searchsorted(self.id, id))
        return row if row < len(self) and self.id[row] == id else None


def remembered(extra: dict[str, Scalars]) -> dict[str, Scalars]:
    """What users' rules remember in these columns, as `rule.memory`, and for a vector as `rule.memory.x` and so on."""
    names = (name for name in extra if name.startswith(MEMORY) and not name.endswith(KNOWN))
    return {name.removeprefix(MEMORY): extra[name] for name in names}
