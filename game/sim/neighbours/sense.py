"""Fills in the `Perception` of every boid."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import Flags, Indices, Vectors
from game.sim.base.vec3 import load_all, store_all
from game.sim.base.vectors import as_vectors, length, zeros
from game.sim.entities.force import force_table, pull_at
from game.sim.model.particle_pool import POSITION, STYLE
from game.sim.model.state import CALL, State
from game.sim.neighbours.attraction import attraction
from game.sim.neighbours.look_ahead import obstacle_push
from game.sim.neighbours.neighbours import NeighbourPass, Sums
from game.sim.neighbours.perception import Perception
from game.sim.neighbours.queries import Points
from game.sim.neighbours.scan import Scan, sort_points
from game.sim.neighbours.sensor import IN_PLAY, IN_SIGHT, SensorTable, sensor_table
from game.sim.neighbours.spatial_hash import Grid

BITE = 0.012  # world units within which a boid eats a particle of food
FOOD, FIRE = 1, 2  # the tags of particles
_NONE = np.zeros(0, np.intp)


class Sensed(NamedTuple):
    perception: Perception
    eaten: NDArray[np.intp]  # the particles of food that a boid has reached
    eaters: NDArray[np.intp]  # for each of those, the row of the boid that gets it


def grid_of(state: State) -> Grid:
    """The grid through which this world's boids find their neighbours."""
    reach = max(state.settings.catch_radius, BITE, *(each.sensing_range for each in state.species))
    return Grid.covering(state.space, reach, len(state.boids))


def find_neighbours(state: State) -> NeighbourPass:
    """Sort the boids into the spatial hash, ready for the pass in which they sense each other."""
    boids, sensors = state.boids, state.derived(_sensors)
    tags = (_in_play(state) * np.int32(1 << IN_PLAY) + (1 + (1 << IN_SIGHT))) << boids.species
    points = sort_points(grid_of(state), boids.position, boids.direction, tags)
    species, phase = boids.species.take(points.hash.rows), state.tick * 7919
    scan = Scan(points, species, sensors, points, True, state.space.seam, phase)
    if (covered := _covered(state, scan)) is not None:
        points.tags[covered[points.hash.rows]] &= (1 << IN_SIGHT) - 1
    return NeighbourPass(scan)


def _sensors(state: State) -> SensorTable:
    return sensor_table(state.species, state.settings.catch_radius)


def tags_by_row(scan: Scan) -> Indices:
    tags = np.empty_like(scan.boids.tags)
    tags[scan.boids.hash.rows] = scan.boids.tags
    return tags


def sense(state: State, neighbours: NeighbourPass) -> Sensed:
    """What the boids make of their neighbours, of particles, of what is solid and of forces."""
    neighbours.begin()  # what needs none of its sums is done meanwhile
    boids, nothing = state.boids, zeros(*state.boids.position.shape)
    push, ranges = obstacle_push(state, neighbours.scan.sensors), state.trait("sensing_range")
    force = _force(state) if state.forces or state.settings.wind else nothing
    recovering = _in_play(state).astype(np.int32) - 1  # all bits for those that cannot be caught yet
    food, fire, eaten, eaters = _sense_particles(state, neighbours.scan) or (nothing, None, _NONE, _NONE)
    near = neighbours.sums
    prey, threats = near.prey, near.threats
    if any(source.emitter.effect == "cover" for source in state.sources):
        in_sight = (tags_by_row(neighbours.scan) >> IN_SIGHT != 0)[:, None]
        prey, threats = prey * in_sight, threats * in_sight
    attracted = any(each.attraction for each in state.species)
    if any(each.count_self for each in state.species):
        own = state.trait("count_self")
        heading = near.heading + boids.direction * own[:, None]
        near = near._replace(heading=heading, mates_in_view=near.mates_in_view + (own > 0))
    centre, heading = near.means(ranges)
    perception = Perception(
        flockmates=near.mates,
        to_flock_centre=centre,
        flock_heading=heading,
        crowding=near.crowding,
        prey_pull=prey,
        threat_push=threats if fire is None else threats + fire,
        food_pull=food,
        obstacle_push=push,
        force=force,
        lead=_lead(state) if state.pilot else nothing,
        caught_by=near.toucher | recovering,
        attraction=attraction(neighbours.scan, state.species) if attracted else nothing,
        tick=state.tick,
        world_size=state.size,
        _points=Points(state.space, boids.position),
    )
    return Sensed(perception, eaten, eaters)


def _in_play(state: State) -> Flags:
    """Which boids have recovered from their last conversion."""
    return state.boids.caught_at <= state.tick - state.recovery_ticks


def _sense_particles(
    state: State, among_boids: Scan
) -> tuple[Vectors, Vectors, NDArray[np.intp], NDArray[np.intp]] | None:
    """The pull of food, the push of fire, what is eaten and by whom. Food counts as prey, and fire as a threat."""
    if not (found := _among_particles(state, among_boids, {"food": FOOD, "fear": FIRE}, BITE)):
        return None
    near, notable = found
    touching = np.flatnonzero(near.toucher >= 0)
    eaten, first = np.unique(near.toucher[touching], return_index=True)
    return near.prey, near.threats, notable[eaten], touching[first]


def _covered(state: State, among_boids: Scan) -> Flags | None:
    """Which boids are in fog: on the disk of an emitter of cover, or within the birth size of one of its particles."""
    fogs = [source for source in state.sources if source.emitter.effect == "cover"]
    if not fogs:
        return None
    puff = min(max(each.emitter.size for each in fogs), max(each.sensing_range for each in state.species))
    found = _among_particles(state, among_boids, {"cover": FOOD}, puff)
    assert found is not None
    covered: Flags = found[0].toucher >= 0
    for emitter in (each.emitter for each in fogs if each.id in state.entities and each.emitter.rate):
        covered |= state.space.distances(emitter.position, state.boids.position) < emitter.radius
    return covered


def _among_particles(
    state: State, among_boids: Scan, tags: dict[str, int], touch: float
) -> tuple[Sums, NDArray[np.intp]] | None:
    """The same pass over the particles that have these effects, and which particles those are. `FOOD` is touched."""
    by_source = [tags.get(source.emitter.effect, 0) for source in state.sources]
    if not any(by_source):
        return None
    live = state.particles.live
    tag = np.repeat(np.array(by_source, np.int32), 2).take(live[STYLE].astype(np.intp))
    notable = np.flatnonzero(tag)
    position = live[POSITION][: state.space.dimensions].take(notable, axis=1).T
    particles = sort_points(grid_of(state), position, position, tag[notable])
    masks = np.repeat(np.array([[0], [FOOD], [FIRE], [FOOD]], np.int32), len(state.species), axis=1)
    sensors = sensor_table(state.species, touch)._replace(masks=masks)
    return NeighbourPass(among_boids._replace(sensors=sensors, others=particles, themselves=False)).sums, notable


def _force(state: State) -> Vectors:
    force, here = zeros(*state.boids.position.shape), load_all(state.boids.position.T)
    store_all(force.T, pull_at(here, state.settings.wind, force_table(state.forces), state.space.box))
    return force


def _lead(state: State) -> Vectors:
    """For the pilot's flockmates within its call: its direction, plus a pull toward it that grows with distance."""
    boids, row = state.boids, state.pilot_row
    way = zeros(*boids.position.shape)
    if row is not None:
        mates = np.flatnonzero(boids.species == boids.species[row])
        call = CALL * state.species[boids.species[row]].sensing_range
        offset = as_vectors(state.space.offset(boids.position[mates], boids.position[row]) / call)
        way[mates] = (boids.direction[row] + 2 * offset) * (length(offset) < 1)[:, None]
    return way
