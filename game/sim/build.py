"""Finds the build in a running world: what the player made, apart from what has happened to it since."""

import dataclasses
import math

import numpy as np

from game.sim.base.units import Point
from game.sim.editing.commands import AddBoids, Command, EraseBoids, RemoveBoids, Spawn
from game.sim.entities import Barrier, Entity
from game.sim.model.releases import ErasedArea, Flock, PlacedBoids, Release, RemovedBoids
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_EXTENT
from game.sim.scenario import Scenario

# A build's numbers are rounded to this many decimals. That undoes the rounding error of normalising, so 0.3 comes back
# as 0.3, and lets a file hold a wall exactly by its two ends.
DIGITS = 12


def build_of(state: State, begun_from: Scenario) -> Scenario:
    """The scenario that starts this world afresh. `begun_from` is the one that started it last time."""
    growth = begun_from.growth
    entities = state.built_entities
    own = dict(zip(placed := begun_from.placed(state.space), begun_from.entities, strict=True))
    build = dataclasses.replace(
        begun_from,
        settings=state.settings,
        species=state.species,
        flocks=begun_from.flocks if state.flocks is None else state.flocks,
        releases=state.releases,
        ids=() if list(entities) == list(range(len(entities))) else tuple(entities),
        entities=tuple(
            _by_its_ends(own[id] if placed.get(id) == entity else _normalised(entity, state.size, growth))
            for id, entity in entities.items()
        ),
    )
    radii = zip(build.entities, entities.values(), strict=True)
    if all(math.isclose(small.grown(growth).radius, entity.radius, abs_tol=1e-9) for small, entity in radii):
        return build
    return _at_fixed_size(build, state, growth)


def _at_fixed_size(build: Scenario, state: State, growth: float) -> Scenario:
    """For a world that grew to fit its boids, and holds something too small to be described as having grown too."""

    def grown(release: Release) -> Release:
        sizes = {name: getattr(release, name) for name in ("spread", "radius") if name in release.declared()}
        return release.changed({name: min(size * growth, MAX_EXTENT) for name, size in sizes.items()})

    extents = ("width", "height") if build.dimensions == 2 else ("width", "depth", "height")
    return dataclasses.replace(
        build.tuned(dict(zip(extents, state.size, strict=True))),
        entities=tuple(_by_its_ends(_normalised(each, state.size, 1)) for each in state.built_entities.values()),
        flocks=tuple(each.changed({"spread": min(each.spread * growth, MAX_EXTENT)}) for each in build.flocks),
        releases=tuple(map(grown, build.releases)),
    )


def release_of(command: Command, size: Point, growth: float) -> Release | None:
    """How a build keeps a command that was given before the first tick, if that command adds or removes boids."""
    match command:
        case Spawn():
            degrees = round(math.remainder(math.degrees(command.heading or 0), 360), DIGITS)
            spread = _length(command.spread, growth)
            aligned = command.heading is not None
            return Flock(_name(command), _inside(command.position, size), command.count, spread, degrees, aligned)
        case AddBoids():
            positions = np.clip(command.positions / np.array(size), 0, 1).round(DIGITS)
            return PlacedBoids(_name(command), positions, command.headings)
        case EraseBoids():
            return ErasedArea(_inside(command.position, size), _length(command.radius, growth))
        case RemoveBoids():
            return RemovedBoids(command.ids)
    return None


def ends_of(barrier: Barrier) -> tuple[Point, Point]:
    """Its start and its end, rounded as a file holds them."""
    start, end = barrier.anchors()
    return _rounded(start), _rounded(end)


def _normalised(entity: Entity, size: Point, growth: float) -> Entity:
    small = entity.stretched(tuple(1 / extent for extent in size)).grown(1 / growth)
    radius = small.radius if growth == 1 else round(small.radius, DIGITS)
    return small.with_places(_rounded).changed({"radius": radius})


def _by_its_ends(entity: Entity) -> Entity:
    """A file gives a wall by its two ends. Rebuild it from those, so that the build and its file agree to the bit."""
    return entity.with_ends(*ends_of(entity)) if isinstance(entity, Barrier) else entity


def _name(command: Spawn | AddBoids) -> str:
    return command.species.strip().lower()


def _rounded(point: Point) -> Point:
    return tuple(round(x, DIGITS) + 0.0 for x in point)


def _inside(point: Point, size: Point) -> Point:
    return _rounded(tuple(min(max(x / extent, 0.0), 1.0) for x, extent in zip(point, size, strict=True)))


def _length(length: float, growth: float) -> float:
    return min(round(length / growth, DIGITS), MAX_EXTENT)
