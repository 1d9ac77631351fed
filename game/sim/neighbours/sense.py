"""Works out what every boid senses in one tick, and returns it as a `Perception`.

This is the game's form of `Boid.sense` in reference.py, which is the easier one to read. It has two steps:

1. `find_neighbours` sorts the boids into the spatial hash.
2. `sense` runs the *neighbour pass* (fast_sums.py), which adds up each boid's flockmates, prey and hunters. It also
   senses obstacles, forces, layers, pilots, and particles of food, fire and fog.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.particle_pool import POSITION, STYLE
from game.sim.base.units import Flags, Indices, Vectors
from game.sim.base.vec3 import load_all, store_all
from game.sim.base.vectors import as_vectors, length, zeros
from game.sim.entities import Effect, Emitter, ForceField
from game.sim.entities.force import force_table, pull_at
from game.sim.layers.sniffing import layer_pull
from game.sim.model.population import GENE
from game.sim.model.species import GENES
from game.sim.model.state import CALL, State
from game.sim.neighbours.fast_attraction import attraction
from game.sim.neighbours.fast_formulas import SensorTable, boid_tags, hide, is_in_sight, sensor_table
from game.sim.neighbours.fast_queries import Positions
from game.sim.neighbours.fast_sums import NeighbourPass
from game.sim.neighbours.fast_sums_numpy import SensingJob, sort_points
from game.sim.neighbours.look_ahead import obstacle_push
from game.sim.neighbours.perception import Perception
from game.sim.neighbours.spatial_hash import Grid
from game.sim.neighbours.touches import touchers_in_reach

BITE_RADIUS = 0.012  # world units within which a boid eats a particle of food
FOOD_TAG, FIRE_TAG = 1, 2  # what a particle is to a boid, in a neighbour pass over particles
SAMPLE_STEP = 7919  # a prime: how far the sample of a dense crowd moves on in each tick (see `fast_hash.gather`)
_FROM_NEIGHBOURS = (
    "to_flock_centre",
    "flock_heading",
    "crowding",
    "prey_pull",
    "threat_push",
    "food_pull",
    "attraction",
)
_NO_INDICES = np.zeros(0, np.intp)
_grid = functools.lru_cache(1)(Grid.covering)


class Sensed(NamedTuple):
    """The result of `sense`."""

    perception: Perception
    eaten: NDArray[np.intp]  # the particles of food that a boid has reached
    eaters: NDArray[np.intp]  # for each of those, the row of the boid that gets it


def grid_of(state: State) -> Grid:
    """The grid through which this world's boids find their neighbours."""
    return _grid(state.space, state.derived(_reach), len(state.boids))


def _reach(state: State) -> float:
    return max(state.settings.catch_radius, BITE_RADIUS, *(each.sensing_range for each in state.species))


def find_neighbours(state: State) -> NeighbourPass:
    """Sort the boids into the spatial hash, and prepare the neighbour pass. The pass has not run yet."""
    boids = state.boids
    sensors = state.derived(_sensors)
    tags = boid_tags(boids.species, _in_play(state))
    points = sort_points(grid_of(state), boids.position, boids.direction, tags)
    species = boids.species.take(points.hash.rows)
    sample_offset = state.tick * SAMPLE_STEP
    job = SensingJob(
        points, species, sensors, others=points, themselves=True, seam=state.space.seam, sample_offset=sample_offset
    )
    if (covered := _covered(state, job)) is not None:
        hide(points.tags, covered[points.hash.rows])
    return NeighbourPass(job)


def _sensors(state: State) -> SensorTable:
    return sensor_table(state.species, state.settings.catch_radius)


def tags_by_row(job: SensingJob) -> Indices:
    """The boids' tags (see fast_formulas.py), in the order of their rows."""
    tags = np.empty_like(job.boids.tags)
    tags[job.boids.hash.rows] = job.boids.tags
    return tags


def sense(state: State, neighbours: NeighbourPass | None = None) -> Sensed:
    """Everything that the boids sense: their neighbours, particles, obstacles, forces and layers.

    `neighbours` is the neighbour pass of this state, if the caller has made it already.
    """
    boids = state.boids
    nothing = zeros(*boids.position.shape)
    if neighbours is None and not needs_neighbours(state):
        nobody = np.zeros(len(boids), np.int32)
        unsensed: dict[str, Any] = dict.fromkeys(_FROM_NEIGHBOURS, nothing)
        unsensed |= _surroundings(state, nothing)
        return Sensed(Perception(flockmates=nobody, caught_by=nobody - 1, **unsensed), _NO_INDICES, _NO_INDICES)

    neighbours = neighbours or find_neighbours(state)
    neighbours.begin()  # other cores start on the pass, while this one does the work that does not need its sums
    surroundings = _surroundings(state, nothing)
    ranges = state.trait("sensing_range")
    resting = np.flatnonzero(~_in_play(state))
    food, fire, eaten, eaters = _sense_particles(state, neighbours.job) or (nothing, None, _NO_INDICES, _NO_INDICES)

    near = neighbours.sums
    prey, threats = near.prey, near.threats
    if any(source.emitter.effect == Effect.COVER for source in state.sources):
        in_sight = is_in_sight(tags_by_row(neighbours.job))[:, None]  # a boid in fog senses no prey and no hunters
        prey, threats = prey * in_sight, threats * in_sight
    attracted = state.any_species("attraction")
    if state.any_species("count_self"):  # these boids count their own direction in the flock's heading
        own = state.trait("count_self")
        heading = near.heading + boids.direction * own[:, None]
        near = near._replace(heading=heading, mates_in_view=near.mates_in_view + (own > 0))
    centre, heading = near.means(ranges)
    caught_by = touchers_in_reach(state, neighbours).copy()
    caught_by[resting] = -1

    perception = Perception(
        flockmates=near.mates,
        to_flock_centre=centre,
        flock_heading=heading,
        crowding=near.crowding,
        prey_pull=prey,
        threat_push=threats if fire is None else threats + fire,
        food_pull=food,
        caught_by=caught_by,
        attraction=attraction(neighbours.job, state.species) if attracted else nothing,
        **surroundings,
    )
    return Sensed(perception, eaten, eaters)


def needs_neighbours(state: State) -> bool:
    """Whether anything in this world uses the neighbour pass. Boids that heed only layers can skip all that work."""
    if state.any_species("cohesion", "alignment", "separation", "hunts", "attraction", "capacity"):
        return True
    has_genes = any(GENE + rule in state.boids.extra for rule in GENES)
    senses_particles = any(source.emitter.effect != Effect.NONE for source in state.sources)
    return bool(has_genes or senses_particles or state.custom_weights)


def _surroundings(state: State, nothing: Vectors) -> dict[str, Any]:
    """The fields of the `Perception` that do not depend on the neighbour pass."""
    return {
        "obstacle_push": obstacle_push(state, state.derived(_sensors)),
        "force": _force(state) if state.forces or state.settings.wind else nothing,
        "layer_pull": layer_pull(state) if state.any_species("seeks") else nothing,
        "lead": _lead(state) if state.pilots else nothing,
        "tick": state.tick,
        "world_size": state.size,
        "_points": Positions(state.space, state.boids.position),
    }


def _in_play(state: State) -> Flags:
    """Which boids can catch and be caught. A boid that has just been converted must rest first."""
    return state.boids.caught_at <= state.tick - state.recovery_ticks


def _sense_particles(
    state: State, boids_job: SensingJob
) -> tuple[Vectors, Vectors, NDArray[np.intp], NDArray[np.intp]] | None:
    """The pull of food, the push of fire, the particles eaten, and the rows of the boids that eat them.

    The neighbour pass treats food as prey, and fire as a threat. The result is None if no emitter gives off either.
    """
    if not (found := _among_particles(state, boids_job, {Effect.FOOD: FOOD_TAG, Effect.FEAR: FIRE_TAG}, BITE_RADIUS)):
        return None
    near, particle_indices = found
    bites = touchers_in_reach(state, near)
    touching = np.flatnonzero(bites >= 0)
    eaten, first = np.unique(bites[touching], return_index=True)
    return near.sums.prey, near.sums.threats, particle_indices[eaten], touching[first]


def _covered(state: State, boids_job: SensingJob) -> Flags | None:
    """Which boids are hidden in fog, or None if the world has no fog.

    A boid is hidden if it is on the disk of a fog emitter, or nearer to a particle of fog than that particle's size at
    birth.
    """
    fogs = [source for source in state.sources if source.emitter.effect == Effect.COVER]
    if not fogs:
        return None
    puff = min(max(each.emitter.size for each in fogs), max(each.sensing_range for each in state.species))
    found = _among_particles(state, boids_job, {Effect.COVER: FOOD_TAG}, puff)
    assert found is not None
    covered: Flags = found[0].sums.toucher >= 0
    for emitter in (each.emitter for each in fogs if each.id in state.working(Emitter) and each.emitter.rate):
        covered |= state.space.distances(emitter.position, state.boids.position) < emitter.radius
    return covered


def _among_particles(
    state: State, boids_job: SensingJob, tags: dict[str, int], touch: float
) -> tuple[NeighbourPass, NDArray[np.intp]] | None:
    """A neighbour pass over the particles whose effect is in `tags`, and those particles' indices.

    A boid touches the particles tagged `FOOD_TAG` that are nearer than `touch`.
    """
    by_source = [tags.get(source.emitter.effect, 0) for source in state.sources]
    if not any(by_source):
        return None
    live = state.particles.live
    tag = np.repeat(np.array(by_source, np.int32), 2).take(live[STYLE].astype(np.intp))
    particle_indices = np.flatnonzero(tag)
    position = live[POSITION][: state.space.dimensions].take(particle_indices, axis=1).T
    particles = sort_points(grid_of(state), position, position, tag[particle_indices])
    masks = np.repeat(np.array([[0], [FOOD_TAG], [FIRE_TAG], [FOOD_TAG]], np.int32), len(state.species), axis=1)
    sensors = sensor_table(state.species, touch)._replace(masks=masks)
    return NeighbourPass(boids_job._replace(sensors=sensors, others=particles, themselves=False)), particle_indices


def _force(state: State) -> Vectors:
    """The acceleration that the wind and the forces (lures, scares, vortices and fans) give each boid."""
    force = zeros(*state.boids.position.shape)
    groups: dict[tuple[ForceField, ...], list[int]] = {}  # the species that feel each set of forces
    for index, species in enumerate(state.species):
        groups.setdefault(tuple(each for each in state.forces if each.is_felt_by(species.name)), []).append(index)
    for forces, members in groups.items():
        rows = slice(None) if len(groups) == 1 else np.flatnonzero(np.isin(state.boids.species, members))
        here = load_all(state.boids.position[rows].T)
        store_all(force.T, pull_at(here, state.settings.wind, force_table(forces), state.space.box), rows)
    return force


def _lead(state: State) -> Vectors:
    """How the flockmates near each pilot follow it: its direction, plus a pull toward it that grows with distance."""
    boids = state.boids
    way = zeros(*boids.position.shape)
    for _, row in state.flights():
        mates = np.flatnonzero(boids.species == boids.species[row])
        call = CALL * state.species[boids.species[row]].sensing_range
        offset = as_vectors(state.space.offset(boids.position[mates], boids.position[row]) / call)
        way[mates] = (boids.direction[row] + 2 * offset) * (length(offset) < 1)[:, None]
    return way
