"""A build: the description of a world before it starts, and how a seed turns that into a state."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.base.rng import Rng, check_seed
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.base.vectors import as_vectors, zeros
from game.sim.boids import spawning
from game.sim.editing import placement, tuning
from game.sim.editing.commands import AddBoids, Command, Edit, EraseBoids, RemoveBoids, Spawn
from game.sim.entities import Emitter, Entity
from game.sim.model.population import Population
from game.sim.model.releases import ErasedArea, Flock, PlacedBoids, Release, RemovedBoids
from game.sim.model.species import Species, check_species, index_of
from game.sim.model.state import State
from game.sim.model.world_settings import WorldSettings

# By dimensions: a world's usual size, and the number of boids above which it grows to keep their density.
USUAL = {2: ((1.5, 1.0), 600), 3: ((2.0, 2.0, 1.0), 500)}
SMALLEST_EXTENT = 0.05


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
    seed: int | None = None  # used unless another is given
    ids: tuple[int, ...] = ()  # of the entities, unless they simply count from 0
    releases: tuple[Release, ...] = ()  # after the flocks, and on top of the world's `boids`
    kinds: tuple[Emitter, ...] = ()  # of emitter, beside the built-in ones

    def __post_init__(self) -> None:
        check_species(self.species)
        if self.dimensions not in USUAL:
            raise InputError(f"dimensions must be 2 or 3, not {brief(self.dimensions)}.")
        for flock in (*self.flocks, *self.releases):
            if isinstance(flock, Flock | PlacedBoids):
                index_of(flock.species, self.species)
        if self.ids and not len(self.entities) == len(self.ids) == len({*self.ids}):
            raise InputError("No two things may have the same id.")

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

    def placed(self, space: Space) -> dict[int, Entity]:
        """Its entities in world units, by id."""
        pairs = zip(self.ids or itertools.count(), self.entities, strict=False)
        return {id: placement.in_world_units(entity.grown(self.growth), space) for id, entity in pairs}

    def start(self, seed: int, rules_version: int = RULES_VERSION) -> State:
        """The world at tick 0."""
        rng, nowhere = Rng(check_seed(seed)), zeros(0, self.dimensions)
        ground, nobody = self.settings.ground * self.size[-1], Population.newborn(0, 0, 0, nowhere, nowhere, rng)
        state = State(self.size, ground, self.settings, self.species, rng, nobody, rules_version=rules_version)
        Edit(dict(sorted(self.placed(state.space).items()))).apply(state)
        if self.flocks:
            counts = divide(self.settings.boids, [each.count for each in self.flocks])
            for flock, count in zip(self.flocks, counts, strict=True):
                self._command_for(flock.changed({"count": count}), state.space).apply(state)
        else:
            for species, count in enumerate(divide(self.settings.boids, [each.share for each in self.species])):
                spawning.scatter(state, species, count)
        for release in self.releases:
            self._command_for(release, state.space).apply(state)
        state.flocks, state.releases = self.flocks, self.releases
        return state

    def _command_for(self, release: Release, space: Space) -> Command:
        match release:
            case Flock():
                centre = placement.to_world((*release.position, 0.6)[: self.dimensions], space)
                heading = np.pi * release.heading / 180 if release.aligned else None
                return Spawn(release.species, centre, release.count, release.spread * self.growth, heading)
            case PlacedBoids() if release.positions.shape[1:] == (self.dimensions,):
                return AddBoids(release.species, as_vectors(release.positions * space.size), release.headings)
            case ErasedArea():
                return EraseBoids(placement.to_world(release.position, space), release.radius * self.growth)
            case RemovedBoids():
                return RemoveBoids(release.ids)
        raise InputError(f"Boids need {self.dimensions} coordinates in this world.")


def divide(total: int, shares: Sequence[float]) -> list[int]:
    """Whole parts of `total` in proportion to `shares`, each within one of exact. No shares at all count as equal."""
    weights = shares if any(shares) else [1] * len(shares)
    exact = [total * (weight / math.fsum(weights)) for weight in weights]
    parts = [int(each) for each in exact]
    for k in sorted(range(len(parts)), key=lambda k: parts[k] - exact[k])[: total - sum(parts)]:
        parts[k] += 1
    return parts
