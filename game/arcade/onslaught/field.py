"""Queries and changes of the world that Onslaught's referee needs: the entities, the weather and the flock."""

import numpy as np

from game.arcade.onslaught.waves import DARTS, FLOCK, Wave
from game.arcade.places import Rows
from game.sim.base.units import DT, Point
from game.sim.base.vectors import as_vectors, unit
from game.sim.boids.spawning import evict
from game.sim.editing import placement
from game.sim.entities import Effect, Emitter, Entity, ForceField
from game.sim.model.state import State

STRAGGLER_DISTANCE = 0.1  # a follower farther than this from the pilot hurries back
HOMING_SPEED = 0.6  # the speed at which it does so
DART_SPREAD = 0.3  # how far the outermost darts are aimed aside, for each unit ahead
ROAMING_MARGIN = 0.06  # world units from an edge at which a roaming fire or force turns back


def rows_of(state: State, species: int) -> Rows:
    """The rows of the boids of a species, without the pilot."""
    assert state.pilot
    return np.flatnonzero((state.boids.species == species) & (state.boids.id != state.pilot.id))


def touching(state: State, some: Rows, others: Rows, reach: float) -> list[list[int]]:
    """Every pair of rows, one from `some` and one from `others`, whose boids are closer than `reach`."""
    x, y = (axis[some][:, None] - axis[others] for axis in state.boids.position.T)
    i, j = np.nonzero(x * x + y * y < np.float32(reach * reach))
    pairs: list[list[int]] = np.array([some[i], others[j]]).T.tolist()
    return pairs


def open_place(state: State, room: float) -> Point:
    """A random place away from the edges: the first of 12 tries with `room` clear round it, or else the first try."""
    tries = as_vectors((0.15 + 0.7 * state.rng.uniform(12, 2)) * np.array(state.size))
    return tuple(tries[(state.surfaces.clearance(tries) > room).argmax()].tolist())


def emitters(state: State, effect: Effect) -> list[Emitter]:
    return [each for each in state.emitters if each.effect == effect]


def replace_entities(state: State, entities: tuple[Entity, ...]) -> None:
    """Remove every entity from the world, and place these, whose positions are normalised."""
    changes: dict[int, Entity | None] = dict.fromkeys(state.entities)
    for id, entity in enumerate(entities, state.next_entity):
        changes[id] = placement.in_world_units(entity, state.space)
    placement.put(state, changes)


def apply_weather(state: State, wave: Wave, way: int) -> None:
    """Move the roaming fires and forces, which bounce off the edges, and let the gale carry every boid.

    `way` is 1 for a gale that blows to the right, and -1 for one that blows to the left.
    """
    if wave.roam:
        moved = {}
        for id, entity in state.entities.items():
            if isinstance(entity, ForceField) or (isinstance(entity, Emitter) and entity.effect == Effect.FEAR):
                position = []
                for axis, (at, extent) in enumerate(zip(entity.position, state.size, strict=True)):
                    bits = state.counters.get(id, id)  # a bit for each axis, set if the entity moves up that axis
                    if at < ROAMING_MARGIN or at > extent - ROAMING_MARGIN:
                        bits = bits & ~(1 << axis) | (at < ROAMING_MARGIN) << axis
                    state.counters[id] = bits
                    position.append(at + (1 if bits >> axis & 1 else -1) * wave.roam * DT * (1, 0.6)[axis])
                moved[id] = entity.moved_to(tuple(position))
        placement.put(state, moved)
    if wave.gale:
        state.boids.position = state.space.confined(state.boids.position + as_vectors([(way * wave.gale * DT, 0)]))
        evict(state)


def gather(state: State, pilot: int) -> None:
    """Turn the followers that have fallen behind toward the pilot, and speed them up."""
    boids = state.boids
    rows = rows_of(state, FLOCK)
    rows = rows[state.distances_from(pilot)[rows] > STRAGGLER_DISTANCE]
    home = unit(as_vectors(boids.position[pilot] - boids.position[rows]))
    boids.direction[rows] = unit(as_vectors(boids.direction[rows] + np.float32(0.4) * home))
    boids.speed[rows] = HOMING_SPEED


def fling(state: State, pilot: int) -> None:
    """Turn the followers into darts, which spread out round the pilot's heading."""
    boids = state.boids
    rows = rows_of(state, FLOCK)
    x, y = boids.direction[pilot].tolist()
    aside = DART_SPREAD * (2 * np.arange(len(rows)) + 1 - len(rows)) / len(rows)
    boids.direction[rows] = boids.intended_direction[rows] = unit(
        as_vectors(np.array([x - y * aside, y + x * aside]).T)
    )
    boids.species[rows] = DARTS
    boids.speed[rows] = state.species[DARTS].max_speed
