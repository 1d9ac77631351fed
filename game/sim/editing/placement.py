"""Puts entities into a world, takes them out, and converts their coordinates."""

import collections
from collections.abc import Mapping

from game.sim.base.errors import InputError
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.boids.spawning import evict
from game.sim.entities import Emitter, Entity, Obstacle
from game.sim.entities.emitter import Source
from game.sim.model.species import index_of
from game.sim.model.state import State
from game.sim.particles.emission import evict_particles
from game.sim.wires.signals import first_signal
from game.sim.wires.switching import switch


def check_dimensions(point: Point, space: Space) -> None:
    if len(point) != space.dimensions:
        raise InputError(f"This world needs {space.dimensions} coordinates, not {len(point)}: {point}.")


def to_world(position: Point, space: Space) -> Point:
    """From normalised coordinates to world units. In 3D, two coordinates name a place on the ground."""
    point = tuple(x * extent for x, extent in zip(position, space.size, strict=False))
    if len(position) == 2 and space.dimensions == 3:
        return (*point, float(space.ground_height(point[0], point[1])))
    check_dimensions(position, space)
    return point


def in_world_units(entity: Entity, space: Space) -> Entity:
    """Convert an entity from normalised coordinates to world units."""
    return entity.stretched(space.size).moved_to(to_world(entity.position, space))


def put(state: State, changes: Mapping[int, Entity | None]) -> None:
    """By id, add or replace entities, or with None remove them. If any is refused, nothing changes.

    The wires from a thing are removed with it.
    """
    placed = {id: fitted(state, entity) for id, entity in changes.items() if entity is not None}
    after = {id: entity for id, entity in state.entities.items() if id not in changes} | placed
    sources = {id: id for id, entity in after.items() if entity.sends_signal}
    loose = {id: entity.rewired(sources) for id, entity in after.items() if set(entity.wired_from) - sources.keys()}
    after |= loose
    families = collections.Counter(entity.plural for entity in after.values())
    for entity in placed.values():
        if families[entity.plural] > entity.most:
            raise InputError(f"A world holds at most {entity.most} {entity.plural}. Remove one first.")
    kept = {id for id, entity in after.items() if type(entity) is type(state.entities.get(id))}
    state.counters = {id: count for id, count in state.counters.items() if id in kept}
    state.entities = dict(sorted(after.items()))
    signals = {id: signal for id, signal in state.signals.items() if id in kept}
    signals |= {id: first for id in placed.keys() - kept if (first := first_signal(after[id], state.tick))}
    state.signals = dict(sorted(signals.items()))
    state.next_entity = max(state.next_entity, max(placed, default=-1) + 1)
    for id in placed | loose:
        if isinstance(entity := after[id], Emitter):
            if source := next((each for each in state.sources if each.id == id), None):
                source.emitter = entity
            else:
                state.sources.append(Source(id, entity, entity.position))
    switch(state)
    if any(isinstance(entity, Obstacle) for entity in placed.values()):
        evict(state)
        evict_particles(state)


def fitted(state: State, entity: Entity) -> Entity:
    """Check that an entity suits this world, and return it with all its places inside the world."""
    if not entity.works_in_3d and state.space.dimensions == 3:
        raise InputError(f"A {'liquid' if isinstance(entity, Emitter) else entity.kind_name} works only in a 2D world.")
    check_dimensions(entity.position, state.space)
    for name in entity.species_named:
        index_of(name, state.species)
    entity.check_fits(state.size)
    if (inside := _inside(entity.position, state.space)) != entity.position:
        entity = entity.moved_to(inside)
    for place in entity.places()[1:]:
        check_dimensions(place, state.space)
    if len(entity.places()) > 1:
        return entity.with_places(lambda place: _inside(place, state.space))
    return entity


def _inside(point: Point, space: Space) -> Point:
    if all(0 <= x < extent for x, extent in zip(point, space.size, strict=True)):
        return point
    return tuple(space.confined([point])[0].tolist())
