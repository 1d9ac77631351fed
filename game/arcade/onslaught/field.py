"""What the referee does to the field: laying a ground, the weather, and moving the flock."""

import numpy as np
from numpy.typing import NDArray

from game.arcade.onslaught.waves import DARTS, FLOCK, Wave
from game.sim.base.units import DT, Point
from game.sim.base.vectors import as_vectors, unit
from game.sim.boids import spawning
from game.sim.boids.spawning import evict
from game.sim.editing import placement
from game.sim.entities import Emitter, Entity, Force
from game.sim.model.state import State

Rows = NDArray[np.intp]

GATES = tuple((x, y) for x in (0.06, 0.5, 0.94) for y in (0.12, 0.88))  # normalised
LEASH, HOMING_SPEED = 0.1, 0.6  # a follower farther than this from the pilot hurries back
FAN = 0.3  # how far the outermost darts are aimed aside, for each unit ahead
EDGE = 0.06  # world units that whatever roams keeps from the edges


def rows_of(state: State, species: int) -> Rows:
    """Those of a species, without the pilot."""
    assert state.pilot
    return np.flatnonzero((state.boids.species == species) & (state.boids.id != state.pilot.id))


def place_of(state: State, row: int) -> Point:
    return tuple(state.boids.position[row].tolist())


def within(state: State, rows: Rows, centre: Point, radius: float) -> Rows:
    """Those of the rows that are near a place, the nearest first."""
    gaps = state.space.distances(centre, state.boids.position[rows])
    order = np.argsort(gaps, kind="stable")
    return rows[order[gaps[order] < radius]]


def touching(state: State, some: Rows, others: Rows, reach: float) -> list[list[int]]:
    """Each pair of one of `some` and one of `others` that are within reach."""
    x, y = (axis[some][:, None] - axis[others] for axis in state.boids.position.T)
    i, j = np.nonzero(x * x + y * y < np.float32(reach * reach))
    pairs: list[list[int]] = np.array([some[i], others[j]]).T.tolist()
    return pairs


def by_distance(state: State, places: list[Point], origin: Point, least: float) -> list[Point]:
    """The places at least so far away, the nearest first. If there are none, the farthest."""
    ranked = sorted(zip(state.space.distances(origin, as_vectors(places)).tolist(), places, strict=True))
    return [place for gap, place in ranked if gap >= least] or [ranked[-1][1]]


def gates(state: State) -> list[Point]:
    return [placement.to_world(gate, state.space) for gate in GATES]


def open_place(state: State, room: float) -> Point:
    """A random place away from the edges, with room round it if any of a dozen tries has."""
    tries = as_vectors((0.15 + 0.7 * state.rng.uniform(12, 2)) * np.array(state.size))
    return tuple(tries[(state.surfaces.clearance(tries) > room).argmax()].tolist())


def emitters(state: State, effect: str) -> list[Emitter]:
    return [each for each in state.emitters if each.effect == effect]


def lay(state: State, entities: tuple[Entity, ...]) -> None:
    """Replace whatever stands on the field."""
    changes: dict[int, Entity | None] = dict.fromkeys(state.entities)
    for id, entity in enumerate(entities, state.next_entity):
        changes[id] = placement.in_world_units(entity, state.space)
    placement.put(state, changes)


def blow(state: State, wave: Wave, way: int) -> None:
    """Let fires and forces roam, bouncing off the edges, and the gale carry everybody."""
    if wave.roam:
        moved = {}
        for id, entity in state.entities.items():
            if isinstance(entity, Force) or (isinstance(entity, Emitter) and entity.effect == "fear"):
                position = []
                for axis, (at, extent) in enumerate(zip(entity.position, state.size, strict=True)):
                    bits = state.counters.get(id, id)  # one for each axis: which way it is going
                    if at < EDGE or at > extent - EDGE:
                        bits = bits & ~(1 << axis) | (at < EDGE) << axis
                    state.counters[id] = bits
                    position.append(at + (1 if bits >> axis & 1 else -1) * wave.roam * DT * (1, 0.6)[axis])
                moved[id] = entity.moved_to(tuple(position))
        placement.put(state, moved)
    if wave.gale:
        state.boids.position = state.space.confined(state.boids.position + as_vectors([(way * wave.gale * DT, 0)]))
        evict(state)


def gather(state: State, pilot: int) -> None:
    """Turn stragglers toward the pilot, and hurry them."""
    boids, rows = state.boids, rows_of(state, FLOCK)
    rows = rows[state.distances_from(pilot)[rows] > LEASH]
    home = unit(as_vectors(boids.position[pilot] - boids.position[rows]))
    boids.direction[rows] = unit(as_vectors(boids.direction[rows] + np.float32(0.4) * home))
    boids.speed[rows] = HOMING_SPEED


def fling(state: State, pilot: int) -> None:
    """Make darts of the followers, in a fan along the pilot's heading."""
    boids, rows = state.boids, rows_of(state, FLOCK)
    x, y = boids.direction[pilot].tolist()
    aside = FAN * (2 * np.arange(len(rows)) + 1 - len(rows)) / len(rows)
    boids.direction[rows] = boids.intended_direction[rows] = unit(
        as_vectors(np.array([x - y * aside, y + x * aside]).T)
    )
    boids.species[rows], boids.speed[rows] = DARTS, state.species[DARTS].max_speed


def release_toward(state: State, species: int, count: int, centre: Point, spread: float, target: Point) -> None:
    """Add a flock that heads for a place."""
    position = as_vectors(np.array(centre) + spread * state.rng.in_ball(count, 2))
    spawning.add_boids(state, species, position, unit(as_vectors(np.array(target) - position)))
