"""The description of a world before it starts, and how a seed turns that into a state."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.base.rng import Rng, check_seed
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Point
from game.sim.base.vectors import zeros
from game.sim.editing import placement, tuning
from game.sim.model.population import Population
from game.sim.model.species import Species, check_species, index_of
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT, WorldSettings
from game.sim.space.entity import Entity, as_point

# By dimensions: a world's usual size, and the number of boids above which it grows to keep their density.
USUAL = {2: ((1.5, 1.0), 600), 3: ((2.0, 2.0, 1.0), 500)}
SMALLEST_EXTENT = 0.05


@stored("Flock")
@dataclass(frozen=True)
class Flock(Settings):
    """Boids that start together. From the first tick on they are free to split and merge."""

    species: str
    position: Point  # normalised

    count: int = setting(100, "Its part of the world's `boids`; its size, if the counts add up to that.", 0, MAX_BOIDS)
    spread: float = setting(0.15, "The radius that it starts within.", 0, MAX_EXTENT, unit="u")
    heading: float = setting(0.0, "The way that it flies: 0 is right and 90 down.", -360, 360, unit="°")
    aligned: bool = setting(True, "Whether all take that heading, or each a random one.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "position", as_point(self.position))


@stored("Scenario", entities="things")
@dataclass(frozen=True)
class Scenario:
    """Without flocks, the boids are scattered evenly and divided among the species by their `share`."""

    title: str
    species: tuple[Species, ...]
    settings: WorldSettings = dataclasses.field(default_factory=WorldSettings)
    dimensions: int = 2
    flocks: tuple[Flock, ...] = ()
    entities: tuple[Entity, ...] = ()  # at normalised positions
    about: str = ""
    hint: str = ""

    def __post_init__(self) -> None:
        check_species(self.species)
        if self.dimensions not in USUAL:
            raise InputError(f"dimensions must be 2 or 3, not {brief(self.dimensions)}.")
        for flock in self.flocks:
            index_of(flock.species, self.species)

    def tuned(self, values: Mapping[str, object]) -> Self:
        """With these settings changed, in order. Names are as for `tuning`."""
        settings, species = self.settings, self.species
        for name, value in values.items():
            settings, species = tuning.tuned(settings, species, name, value)
        return dataclasses.replace(self, settings=settings, species=species)

    @property
    def _given_size(self) -> Point:
        settings = self.settings
        return (
            (settings.width, settings.height)
            if self.dimensions == 2
            else (settings.width, settings.depth, settings.height)
        )

    @property
    def growth(self) -> float:
        """How many times wider than usual the world is, to make room for its boids. Giving any extent fixes it at 1."""
        crowding = 1 if any(self._given_size) else max(1, self.settings.boids / USUAL[self.dimensions][1])
        return round(math.pow(crowding, 1 / self.dimensions), 3)  # rounded, so that no maths library can differ

    @property
    def size(self) -> Point:
        extents = zip(self._given_size, USUAL[self.dimensions][0], strict=True)
        return tuple(max(given, SMALLEST_EXTENT) if given else usual * self.growth for given, usual in extents)

    def start(self, seed: int, rules_version: int = RULES_VERSION) -> State:
        """The world at tick 0."""
        rng, nowhere = Rng(check_seed(seed)), zeros(0, self.dimensions)
        ground, nobody = self.settings.ground * self.size[-1], Population.newborn(0, 0, 0, nowhere, nowhere, rng)
        state = State(self.size, ground, self.settings, self.species, rng, nobody, rules_version=rules_version)
        for entity in self.entities:
            placement.put(state, state.next_entity, placement.in_world_units(entity.grown(self.growth), state.space))
        if not self.flocks:
            for species, count in enumerate(divide(self.settings.boids, [each.share for each in self.species])):
                placement.scatter(state, species, count)
            return state
        for flock, count in zip(
            self.flocks, divide(self.settings.boids, [each.count for each in self.flocks]), strict=True
        ):
            centre = placement.to_world((*flock.position, 0.6)[: self.dimensions], state.space)
            heading = np.pi * flock.heading / 180 if flock.aligned else None
            placement.release(
                state, index_of(flock.species, self.species), count, centre, flock.spread * self.growth, heading
            )
        return state


def divide(total: int, shares: Sequence[float]) -> list[int]:
    """Whole parts of `total` in proportion to `shares`, each within one of exact. No shares at all count as equal."""
    weights = shares if any(shares) else [1] * len(shares)
    exact = [total * (weight / math.fsum(weights)) for weight in weights]
    parts = [int(each) for each in exact]
    for k in sorted(range(len(parts)), key=lambda k: parts[k] - exact[k])[: total - sum(parts)]:
        parts[k] += 1
    return parts
