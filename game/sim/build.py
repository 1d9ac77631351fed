"""Writes a build as a scenario, which is the form that Reset starts from and that a file holds."""

import dataclasses
import math

from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.editing.releases import DIGITS, rounded
from game.sim.entities import Barrier, Entity
from game.sim.model.build import Build
from game.sim.model.releases import Release
from game.sim.model.world_settings import MAX_EXTENT
from game.sim.scenario import Scenario


def scenario_of(build: Build, begun_from: Scenario, space: Space) -> Scenario:
    """The scenario that starts a build afresh. The build was made in `space`, in a run that began from `begun_from`."""
    growth = begun_from.growth
    entities = build.entities
    placed = begun_from.placed(space)
    as_given = dict(zip(placed, begun_from.entities, strict=True))  # these need no converting unless they have changed
    scenario = dataclasses.replace(
        begun_from,
        settings=build.settings,
        species=build.species,
        flocks=begun_from.flocks if build.flocks is None else build.flocks,
        releases=build.releases,
        layers=build.layers,
        strokes=tuple(each.grown(1 / growth) for each in build.strokes),
        ids=() if list(entities) == list(range(len(entities))) else tuple(entities),
        entities=tuple(
            _by_its_ends(as_given[id] if placed.get(id) == entity else _normalised(entity, space.size, growth))
            for id, entity in entities.items()
        ),
    )
    radii = zip(scenario.entities, entities.values(), strict=True)
    if all(math.isclose(small.grown(growth).radius, entity.radius, abs_tol=1e-9) for small, entity in radii):
        return scenario
    return _at_fixed_size(scenario, build, space.size, growth)


def _at_fixed_size(scenario: Scenario, build: Build, size: Point, growth: float) -> Scenario:
    """For a world that grew to fit its boids, and holds something too small to be described as having grown too."""

    def grown(release: Release) -> Release:
        lengths = {name: getattr(release, name) for name in ("spread", "radius") if name in release.declared()}
        return release.changed({name: min(length * growth, MAX_EXTENT) for name, length in lengths.items()})

    extents = ("width", "height") if scenario.dimensions == 2 else ("width", "depth", "height")
    return dataclasses.replace(
        scenario.tuned(dict(zip(extents, size, strict=True))),
        entities=tuple(_by_its_ends(_normalised(each, size, 1)) for each in build.entities.values()),
        flocks=tuple(each.changed({"spread": min(each.spread * growth, MAX_EXTENT)}) for each in scenario.flocks),
        releases=tuple(map(grown, scenario.releases)),
        strokes=build.strokes,
    )


def ends_of(barrier: Barrier) -> tuple[Point, Point]:
    """Its start and its end, rounded as a file holds them."""
    start, end = barrier.anchors()
    return rounded(start), rounded(end)


def _normalised(entity: Entity, size: Point, growth: float) -> Entity:
    small = entity.stretched(tuple(1 / extent for extent in size)).grown(1 / growth)
    radius = small.radius if growth == 1 else round(small.radius, DIGITS)
    return small.with_places(rounded).changed({"radius": radius})


def _by_its_ends(entity: Entity) -> Entity:
    """A file gives a wall by its two ends. Rebuild it from those, so that the build and its file agree to the bit."""
    return entity.with_ends(*ends_of(entity)) if isinstance(entity, Barrier) else entity
