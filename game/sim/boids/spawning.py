"""Puts boids into a world, clear of whatever is solid."""

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.trig import sin_cos
from game.sim.base.units import Point, Scalars, Vectors
from game.sim.base.vectors import as_vectors, unit, zeros
from game.sim.boids.motion import MARGINS
from game.sim.boids.speed import speed_range
from game.sim.model.population import Population
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS

TRIES = 60  # a boid that finds no clear place in this many stays where it is: the world is all but filled


def check_room(state: State, count: int) -> None:
    if not 0 <= count <= MAX_BOIDS - len(state.boids):
        raise InputError(
            f"A world holds at most {MAX_BOIDS:,} boids. With {len(state.boids):,}, it cannot take {count:,} more."
        )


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


def beside(state: State, origins: Vectors, spread: float) -> Vectors:
    """For each origin a random place within `spread`, neither inside a solid nor beyond one; if need be, the origin."""
    places, offsets = as_vectors(origins).copy(order="F"), spread * state.rng.in_ball(*origins.shape)
    left = np.arange(len(places))
    for share in (1, -1, 0.25, -0.25):  # where one way is barred, the opposite is likely to be open
        if not len(left):
            break
        offset = share * offsets[left]
        guess = state.space.confined(places[left] + offset)
        clear = (state.surfaces.clearance(guess) >= 0) & ~state.surfaces.crossed(places[left], offset)
        places[left[clear]], left = guess[clear], left[~clear]
    return places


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
