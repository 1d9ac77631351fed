"""Puts boids into a world, outside every obstacle and wall."""

import math

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.trig import sin_cos
from game.sim.base.units import TICKS_PER_SECOND, Indices, Point, Scalars, Vectors
from game.sim.base.vectors import as_vectors, unit, zeros
from game.sim.boids.motion import MARGINS
from game.sim.boids.speed import speed_range
from game.sim.contact.clearance import barred, kept_in_sight, pushed_out, squeezed_out, within
from game.sim.contact.surfaces import NO_KEY
from game.sim.entities import Nest
from game.sim.model.population import Population
from game.sim.model.species import index_of
from game.sim.model.state import MAX_ID, State
from game.sim.model.world_settings import MAX_BOIDS

# A boid that finds no clear place in this many tries stays where it is, since obstacles fill nearly all the world.
PLACEMENT_TRIES = 60


def check_room(state: State, count: int) -> None:
    if not 0 <= count <= MAX_BOIDS - len(state.boids):
        raise InputError(
            f"A world holds at most {MAX_BOIDS:,} boids. With {len(state.boids):,}, it cannot take {count:,} more."
        )


def directions_of(headings: Scalars, dimensions: int) -> Vectors:
    """Horizontal unit vectors with these headings, in radians."""
    direction = zeros(len(headings), dimensions)
    direction[:, 1], direction[:, 0] = sin_cos(headings.astype(np.float64))
    return unit(direction)


def random_directions(state: State, count: int) -> Vectors:
    """Random unit vectors. In 3D they are horizontal, so that planes do not start in a dive."""
    return directions_of(np.pi * state.rng.signed(count), state.space.dimensions)


def add_boids(state: State, species: int, position: Vectors, direction: Vectors) -> None:
    """Append one flock of boids, each at a random speed between its own limits."""
    count = len(position)
    first = len(state.boids)
    inside = state.space.confined(position)
    state.boids = state.boids.joined(
        Population.newborn(state.next_boid, species, state.next_flock, inside, direction, state.rng)
    )
    state.next_boid += count
    state.next_flock += 1
    slowest, fastest = (limit[first:] for limit in speed_range(state))
    speed = slowest + (fastest - slowest) * state.rng.uniform(count)
    state.boids.speed[first:] = speed
    state.boids.intended_speed[first:] = speed
    evict(state, first)


def scatter(state: State, species: int, count: int) -> None:
    """Add boids with random headings, spread evenly over the open space by rejection sampling."""
    position = zeros(count, state.space.dimensions)
    blocked = np.arange(count)
    for _ in range(PLACEMENT_TRIES):
        position[blocked] = state.rng.uniform(len(blocked), state.space.dimensions) * np.array(state.size)
        blocked = blocked[within(state.surfaces, position[blocked], MARGINS[state.space.dimensions], NO_KEY)]
        if not len(blocked):
            break
    add_boids(state, species, position, random_directions(state, count))


def release(state: State, species: int, count: int, centre: Point, spread: float, heading: float | None) -> None:
    """Add a flock within `spread` of `centre`, all with one `heading` in radians, or each with its own if None."""
    dimensions = state.space.dimensions
    position = as_vectors(np.array(centre) + spread * state.rng.in_ball(count, dimensions))
    if walls_are_sealed(state.rules_version) and state.obstacles:
        origins = state.space.confined(np.tile(centre, (count, 1)))
        position = kept_in_sight(state.surfaces, origins, state.space.confined(position), NO_KEY)
    if heading is None:
        add_boids(state, species, position, random_directions(state, count))
    else:
        add_boids(state, species, position, directions_of(np.full(count, heading, np.float32), dimensions))


def hatch(state: State) -> None:
    """Let every nest release the boids that are due in this tick, within its own limit and the world's."""
    for id, nest in state.working(Nest).items():
        before, after = (math.ceil(tick * nest.rate / TICKS_PER_SECOND) for tick in (state.tick, state.tick + 1))
        given = state.counters.get(id, 0)
        due = min(after - before, nest.limit - given)
        room = min(MAX_BOIDS - len(state.boids), MAX_ID - state.next_boid)
        if due > room:
            state.full_at = state.tick
        if (count := min(due, room)) > 0:
            places = beside(state, as_vectors([nest.position] * count), nest.radius)
            add_boids(state, index_of(nest.species, state.species), places, random_directions(state, count))
            state.counters[id] = given + count


def beside(state: State, origins: Vectors, spread: float) -> Vectors:
    """A random place within `spread` of each origin, not inside or behind an obstacle. Failing that, the origin."""
    places = state.space.confined(origins + spread * state.rng.in_ball(*origins.shape))
    return kept_in_sight(state.surfaces, origins, places, NO_KEY, MARGINS[state.space.dimensions])


def gate_keys(state: State) -> Indices:
    """Each boid's key, which says which gates let its species through."""
    return state.surfaces.keys(each.name for each in state.species).take(state.boids.species)


def evict(state: State, first: int = 0) -> None:
    """Move every boid from row `first` on out of anything solid: straight out, or else to a clear place nearby."""
    position = state.boids.position
    surfaces = state.surfaces
    dimensions = state.space.dimensions
    if not len(surfaces.table):
        return
    margin = MARGINS[dimensions]
    keys = gate_keys(state)
    sealed = walls_are_sealed(state.rules_version)
    near = first + np.flatnonzero(within(surfaces, position[first:], 0.9 * margin, keys[first:]))
    if not len(near):
        return
    trapped = near[:0]  # the rows of the boids whose way out leads through a wall
    if sealed:
        straight_out = pushed_out(surfaces, position[near], margin, keys[near])
        beyond = barred(surfaces, position[near], straight_out, keys[near])
        trapped = near[beyond]
        near = near[~beyond]
    stuck = near[within(surfaces, position[near], 0, keys[near])]
    for attempt in range(PLACEMENT_TRIES):
        if not len(stuck):
            break
        guess = position[stuck]
        if attempt:
            reach = max(state.size) * attempt * attempt / (PLACEMENT_TRIES * PLACEMENT_TRIES / 4)
            guess = state.space.confined(guess + reach * state.rng.in_ball(len(stuck), dimensions))
        guess = pushed_out(surfaces, guess, margin, keys[stuck])
        clear = ~within(surfaces, guess, 0, keys[stuck])
        beyond = clear & barred(surfaces, position[stuck], guess, keys[stuck]) if sealed else np.zeros_like(clear)
        moved = clear & ~beyond
        position[stuck[moved]] = guess[moved]
        state.boids.step[stuck[moved]] = 0
        trapped = np.concatenate([trapped, stuck[beyond]])
        stuck = stuck[~clear]
    position[trapped] = squeezed_out(surfaces, position[trapped], margin, keys[trapped])
    state.boids.step[trapped] = 0
