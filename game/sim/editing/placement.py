"""Puts boids and entities into a world, clear of whatever is solid."""

import collections
from collections.abc import Mapping

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.trig import sin_cos
from game.sim.base.units import Point, Scalars, Vectors
from game.sim.base.vectors import as_vectors, unit, zeros
from game.sim.boids.motion import MARGINS
from game.sim.boids.speed import speed_range
from game.sim.model.emitter import Emitter
from game.sim.model.population import Population
from game.sim.model.state import Source, State
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.space.bounds import Space
from game.sim.space.entity import Entity
from game.sim.space.obstacles import Obstacle, Wall

TRIES = 60  # a boid that finds no clear place in this many stays where it is: the world is all but filled


def check_room(state: State, count: int) -> None:
    if not 0 <= count <= MAX_BOIDS - len(state.boids):
        raise InputError(
            f"A world holds at most {MAX_BOIDS:,} boids. With {len(state.boids):,}, it cannot take {count:,} more."
        )


def check_dimensions(point: Point, space: Space) -> None:
    if len(point) != space.dimensions:
        raise InputError(f"This world needs {space.dimensions} coordinates, not {len(point)}: {point}.")


def directions_of(headings: Scalars, dimensions: int) -> Vectors:
    """Level unit vectors with these headings, in radians."""
    direction = zeros(len(headings), dimensions)
    direction[:, 1], direction[:, 0] = sin_cos(headings.astype(np.float64))
    return unit(direction)


def random_directions(state: State, count: int) -> Vectors:
    """Level, so that planes do not start in a dive."""
    return directions_of(np.pi * state.rng.signed(count), state.space.dimensions)


def add_boids(state: State, species: int, position: Vectors, direction: Vectors) -> None:
    """Append one flock of boids, each at a random speed between its own limits."""
    count, first = len(position), len(state.boids)
    inside = state.space.confined(position)
    state.boids = state.boids.joined(
        Population.newborn(state.next_boid, species, state.next_flock, inside, direction, state.rng)
    )
    state.next_boid += count
    state.next_flock += 1
    slowest, fastest = (limit[first:] for limit in speed_range(state))
    state.boids.speed[first:] = state.boids.intended_speed[first:] = slowest + (fastest - slowest) * state.rng.uniform(
        count
    )
    evict(state, first)


def scatter(state: State, species: int, count: int) -> None:
    """Add boids evenly over all the open space, heading anywhere."""
    position = zeros(count, state.space.dimensions)
    blocked = np.arange(count)
    for _ in range(TRIES):
        position[blocked] = state.rng.uniform(len(blocked), state.space.dimensions) * np.array(state.size)
        blocked = blocked[state.surfaces.clearance(position[blocked]) < MARGINS[state.space.dimensions]]
        if not len(blocked):
            break
    add_boids(state, species, position, random_directions(state, count))


def release(state: State, species: int, count: int, centre: Point, spread: float, heading: float | None) -> None:
    """Add a flock within `spread` of `centre`, all with one `heading` in radians, or each with its own if None."""
    dimensions = state.space.dimensions
    position = as_vectors(np.array(centre) + spread * state.rng.in_ball(count, dimensions))
    if heading is None:
        add_boids(state, species, position, random_directions(state, count))
    else:
        add_boids(state, species, position, directions_of(np.full(count, heading, np.float32), dimensions))


def evict(state: State, first: int = 0) -> None:
    """Move every boid from row `first` on out of anything solid: straight out, or else to a clear place nearby."""
    position, surfaces, dimensions = state.boids.position, state.surfaces, state.space.dimensions
    stuck = first + np.flatnonzero(surfaces.clearance(position[first:]) < 0)
    for attempt in range(TRIES):
        if not len(stuck):
            break
        guess = position[stuck]
        if attempt:
            reach = max(state.size) * attempt * attempt / (TRIES * TRIES / 4)
            guess = state.space.confined(guess + reach * state.rng.in_ball(len(stuck), dimensions))
        guess = surfaces.pushed_out(guess, MARGINS[dimensions])
        clear = surfaces.clearance(guess) >= 0
        position[stuck[clear]], state.boids.step[stuck[clear]] = guess[clear], 0
        stuck = stuck[~clear]


def to_world(position: Point, space: Space) -> Point:
    """From normalised coordinates to world units. In 3D, two coordinates name a place on the ground."""
    point = tuple(x * extent for x, extent in zip(position, space.size, strict=False))
    if len(position) == 2 and space.dimensions == 3:
        return (*point, float(space.ground_height(point[0], point[1])))
    check_dimensions(position, space)
    return point


def in_world_units(entity: Entity, space: Space) -> Entity:
    """An entity that was described in normalised coordinates."""
    return entity.stretched(space.size).moved_to(to_world(entity.position, space))


def put(state: State, changes: Mapping[int, Entity | None]) -> None:
    """By id, add or replace entities, or with None remove them. If any is refused, nothing changes."""
    placed = {id: _fitted(state, entity) for id, entity in changes.items() if entity is not None}
    after = {id: entity for id, entity in state.entities.items() if id not in changes} | placed
    families = collections.Counter(entity.plural for entity in after.values())
    for entity in placed.values():
        if families[entity.plural] > entity.most:
            raise InputError(f"A world holds at most {entity.most} {entity.plural}. Remove one first.")
    state.entities = dict(sorted(after.items()))
    state.next_entity = max(state.next_entity, max(placed, default=-1) + 1)
    for id, entity in placed.items():
        if isinstance(entity, Emitter):
            if source := next((each for each in state.sources if each.id == id), None):
                source.emitter = entity
            else:
                state.sources.append(Source(id, entity, entity.position))
    if any(isinstance(entity, Obstacle) for entity in placed.values()):
        evict(state)


def _fitted(state: State, entity: Entity) -> Entity:
    """An entity, brought inside the world."""
    check_dimensions(entity.position, state.space)
    if isinstance(entity, Wall) and any(
        abs(x) > 2 * extent for x, extent in zip(entity.half, state.size, strict=False)
    ):
        raise InputError("A wall can be at most four times as long as the world.")
    if all(0 <= x < extent for x, extent in zip(entity.position, state.size, strict=True)):
        return entity
    return entity.moved_to(tuple(state.space.confined([entity.position])[0].tolist()))
