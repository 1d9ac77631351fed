"""Fills in the `Perception` of every boid."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Floats2, Ints2
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Flags, Scalars, Vectors
from game.sim.base.vec3 import load_all, store_all
from game.sim.base.vectors import zeros
from game.sim.boids.pilot import lead
from game.sim.model.particle_pool import POSITION, STYLE
from game.sim.model.species import MAX_SPECIES, Species
from game.sim.model.state import State
from game.sim.sensing.look_ahead import obstacle_push
from game.sim.sensing.neighbours import SortedPoints, Sums, scan
from game.sim.sensing.perception import Perception
from game.sim.space.forces import force_table, pull_at
from game.sim.space.spatial_hash import Grid

BITE = 0.012  # world units within which a boid eats a particle of food
FOOD, FIRE = 1, 2  # the tags of particles. A boid's tag has a bit for its species, and a second while it can catch.
ALL_ROUND = -2.0  # a cosine that every direction passes

Sensed = tuple[Perception, NDArray[np.intp]]  # what every boid perceives, and which particles are being eaten


def grid_of(state: State) -> Grid:
    """The grid through which this world's boids find their neighbours."""
    reach = max(state.settings.catch_radius, BITE, *(each.sensing_range for each in state.species))
    return Grid.covering(state.space, reach, len(state.boids))


def phase_of(state: State) -> int:
    return state.tick * 7919


@functools.lru_cache(8)
def sensor_table_of(species: tuple[Species, ...], touch: float) -> Floats2:
    """The numbers of each species' `Sensor`, as (6, species)."""
    rows = []
    for each in species:
        view = ALL_ROUND if each.field_of_view == 360 else sin_cos(each.field_of_view * PI / 360)[1]
        notice = view if each.view_limits == "everything" else ALL_ROUND
        rows.append((each.sensing_range, 1 / each.sensing_range, 1 / each.personal_space, view, notice, touch * touch))
    return np.ascontiguousarray(np.array(rows, np.float32).T)


@functools.lru_cache(8)
def masks_of(species: tuple[Species, ...]) -> Ints2:
    """The masks of each species' `Sensor`, as (4, species): who hunts whom, as bits."""
    rows = []
    for index, each in enumerate(species):
        prey = sum(1 << k for k, other in enumerate(species) if other.name in each.hunts)
        hunters = sum(1 << k for k, other in enumerate(species) if each.name in other.hunts)
        rows.append((1 << index, prey, hunters, hunters << MAX_SPECIES))
    return np.ascontiguousarray(np.array(rows, np.int32).T)


def sensing(state: State, early: bool = False) -> Callable[[], Sensed]:
    """A function that tells what is sensed now, as long as the state is not changed. `early` is as for `scan`."""
    boids = state.boids
    in_play = state.tick - boids.caught_at >= state.recovery_ticks
    tags = (1 + (in_play.astype(np.int32) << MAX_SPECIES)) << boids.species
    points = SortedPoints(grid_of(state), boids.position, boids.direction, tags)
    sensor_table = sensor_table_of(state.species, state.settings.catch_radius)
    sums = scan(points, boids.species, points, sensor_table, masks_of(state.species), phase_of(state), early)
    return lambda: _perceive(state, points, sums(), sensor_table, in_play)


def _perceive(state: State, points: SortedPoints, near: Sums, sensor_table: Floats2, in_play: Flags) -> Sensed:
    boids = state.boids
    nothing = zeros(*boids.position.shape)
    food, fire, eaten = _sense_particles(state, points) or (nothing, None, np.zeros(0, np.intp))
    heading, voices = near.heading, near.mates_in_view.astype(np.float32)
    if any(each.count_self for each in state.species):
        own = state.trait("count_self")
        heading, voices = heading + boids.direction * own[:, None], voices + own
    mates: Scalars = np.maximum(near.mates.astype(np.float32), 1)
    voices = np.maximum(voices, 1)
    perception = Perception(
        flockmates=near.mates,
        to_flock_centre=near.centre * (state.trait("sensing_range") / mates)[:, None],
        flock_heading=heading / voices[:, None],
        crowding=near.crowding,
        prey_pull=near.prey,
        threat_push=near.threats if fire is None else near.threats + fire,
        food_pull=food,
        obstacle_push=obstacle_push(state, sensor_table),
        force=_force(state) if state.forces or state.settings.wind else nothing,
        lead=lead(state) if state.pilot else nothing,
        caught_by=near.toucher | (in_play.astype(np.int32) - 1),  # -1 for those still recovering
    )
    return perception, eaten


def _sense_particles(state: State, boids: SortedPoints) -> tuple[Vectors, Vectors, NDArray[np.intp]] | None:
    """The pull of food, the push of fire and what is eaten: the same pass, with food as prey and fire as threat."""
    tags = [{"food": FOOD, "fear": FIRE}.get(source.emitter.effect, 0) for source in state.sources]
    if not any(tags):
        return None
    live = state.particles.live
    tag = np.repeat(np.array(tags, np.int32), 2).take(live[STYLE].astype(np.intp))
    notable = np.flatnonzero(tag)
    position = live[POSITION][: state.space.dimensions].take(notable, axis=1).T
    particles = SortedPoints(boids.hash.grid, position, position, tag[notable])
    masks = np.repeat(np.array([[0], [FOOD], [FIRE], [FOOD]], np.int32), len(state.species), axis=1)
    near = scan(boids, state.boids.species, particles, sensor_table_of(state.species, BITE), masks, phase_of(state))()
    return near.prey, near.threats, notable[np.unique(near.toucher[near.toucher >= 0])]


def _force(state: State) -> Vectors:
    force, here = zeros(*state.boids.position.shape), load_all(state.boids.position.T)
    store_all(force.T, pull_at(here, state.settings.wind, force_table(state.forces), state.space.box))
    return force
