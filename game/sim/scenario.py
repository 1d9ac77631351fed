"""A scenario, or build: the description of a world before it starts, and how a seed turns that into a state."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError, brief
from game.sim.base.rng import Rng, check_seed
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.base.vectors import zeros
from game.sim.boids import spawning
from game.sim.editing import placement, releases, tuning
from game.sim.editing.commands import Edit
from game.sim.entities import Emitter, Entity
from game.sim.layers import paint
from game.sim.model.layer import BrushStroke, Layer, check_layers, check_strokes
from game.sim.model.population import Population
from game.sim.model.releases import Flock, PlacedBoids, Release, RemovedBoids, species_of
from game.sim.model.species import Species, check_species, index_of
from game.sim.model.state import State
from game.sim.model.world_settings import WorldSettings

# For 2D and 3D: a world's usual size, and the number of boids above which it grows to keep their density.
USUAL = {2: ((1.5, 1.0), 600), 3: ((2.0, 2.0, 1.0), 500)}
SMALLEST_EXTENT = 0.05


@stored("Scenario", entities="things")
@dataclass(frozen=True)
class Scenario:
    """A world before it starts. With no `flocks`, boids are scattered evenly, and each species gets its `share`."""

    title: str
    species: tuple[Species, ...]
    settings: WorldSettings = dataclasses.field(default_factory=WorldSettings)
    dimensions: int = 2
    flocks: tuple[Flock, ...] = ()
    entities: tuple[Entity, ...] = ()  # at normalised positions
    about: str = ""
    hint: str = ""
    seed: int | None = None  # used unless another is given
    ids: tuple[int, ...] = ()  # the entities' ids; empty if they simply count from 0
    releases: tuple[Release, ...] = ()  # applied after the flocks, in addition to the setting `boids`
    kinds: tuple[Emitter, ...] = ()  # this world's own kinds of emitter, besides the built-in ones
    layers: tuple[Layer, ...] = ()
    strokes: tuple[BrushStroke, ...] = ()  # of paint on the layers, in order

    def __post_init__(self) -> None:
        check_species(self.species)
        if self.dimensions not in USUAL:
            raise InputError(f"dimensions must be 2 or 3, not {brief(self.dimensions)}.")
        check_layers(self.layers, self.species, self.dimensions)
        check_strokes(self.strokes, self.layers)
        for flock in (*self.flocks, *self.releases):
            if isinstance(flock, Flock | PlacedBoids) or species_of(flock):
                index_of(species_of(flock), self.species)
        if self.ids and not len(self.entities) == len(self.ids) == len({*self.ids}):
            raise InputError("No two things may have the same id.")

    def tuned(self, values: Mapping[str, object]) -> Self:
        """A copy with these settings changed, in order. editing/tuning.py explains the names, such as `red.agility`."""
        settings, species = self.settings, self.species
        layers = self.layers
        for name, value in values.items():
            if tuning.of_a_layer(name, layers):
                layers = tuning.tuned_layers(layers, name, value)
            else:
                settings, species = tuning.tuned(settings, species, name, value)
        return dataclasses.replace(self, settings=settings, species=species, layers=layers)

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
        """How many times wider than usual the world is, to make room for its boids. It is 1 if any size is given."""
        crowding = 1 if any(self._given_size) else max(1, self.settings.boids / USUAL[self.dimensions][1])
        return round(math.pow(crowding, 1 / self.dimensions), 3)  # rounded, because maths libraries differ in `pow`

    @property
    def size(self) -> Point:
        extents = zip(self._given_size, USUAL[self.dimensions][0], strict=True)
        return tuple(max(given, SMALLEST_EXTENT) if given else usual * self.growth for given, usual in extents)

    def placed(self, space: Space) -> dict[int, Entity]:
        """The entities in world units, by id."""
        pairs = zip(self.ids or itertools.count(), self.entities, strict=False)
        return {id: placement.in_world_units(entity.grown(self.growth), space) for id, entity in pairs}

    def start(self, seed: int, rules_version: int = RULES_VERSION) -> State:
        """The world at tick 0."""
        rng = Rng(check_seed(seed))
        no_vectors = zeros(0, self.dimensions)
        ground = self.settings.ground * self.size[-1]
        no_boids = Population.newborn(0, 0, 0, no_vectors, no_vectors, rng)
        state = State(self.size, ground, self.settings, self.species, rng, no_boids, rules_version=rules_version)
        Edit(dict(sorted(self.placed(state.space).items()))).apply(state)
        paint.set_layers(state, self.layers, tuple(each.grown(self.growth) for each in self.strokes))
        if self.flocks:
            counts = divide(self.settings.boids, [each.count for each in self.flocks])
            for flock, count in zip(self.flocks, counts, strict=True):
                releases.command_for(flock.changed({"count": count}), state, self.growth).apply(state)
        else:
            for species, count in enumerate(divide(self.settings.boids, [each.share for each in self.species])):
                spawning.scatter(state, species, count)
        state.flocks = self.flocks
        for release in self.releases:
            command = releases.command_for(release, state, self.growth)
            if isinstance(release, RemovedBoids) and not release.species:  # from an older file
                state.releases += releases.removals(release.ids, state.boids, state)
            else:
                state.releases += (release,)
            command.apply(state)
        return state


def divide(total: int, shares: Sequence[float]) -> list[int]:
    """Split `total` into whole numbers in proportion to `shares`. If every share is 0, they count as equal.

    This is the largest remainder method (Hamilton's method): round every part down, and then give what is left over to
    the parts that lost the most.
    """
    weights = shares if any(shares) else [1] * len(shares)
    exact = [total * (weight / math.fsum(weights)) for weight in weights]
    parts = [int(each) for each in exact]
    for k in sorted(range(len(parts)), key=lambda k: parts[k] - exact[k])[: total - sum(parts)]:
        parts[k] += 1
    return parts
