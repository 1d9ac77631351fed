"""What the referee of Versus does to the flocks: it calls strays back, steers flung boids, and brings in newcomers."""

import numpy as np

from game.arcade.places import Rows, by_distance, entry_points, place_of, release_toward, rows_near
from game.sim.base.units import Point
from game.sim.base.vectors import as_vectors, dot, length, unit
from game.sim.model.state import CALL, State

SEATS = 3
SMALLEST_FLOCK = 100  # a flock that falls below this gets newcomers
NEWCOMERS = 10  # arrive together
ENTRY_RADIUS = 0.05  # of the disc on which they arrive
HOMING = np.float32(0.2)  # how hard a stray is turned toward its pilot in each tick
DARTS = 24  # the followers that one fling throws
DART_SPEED = 0.95
DART_SPREAD = 0.25  # how far the outermost darts are aimed aside, for each unit ahead
DART_SIGHT = 0.14  # a dart homes on prey that is ahead of it, and nearer than this


def prey_of(seat: int) -> int:
    return (seat + 1) % SEATS


def hunter_of(seat: int) -> int:
    return (seat - 1) % SEATS


def row_of(state: State, seat: int) -> int | None:
    """The row of a seat's pilot, or None while it is on its way back."""
    pilot = state.pilot_in(seat)
    return None if pilot is None else state.boids.row_of(pilot.id)


def flock_of(state: State, seat: int) -> Rows:
    return np.flatnonzero(state.boids.species == seat)


def call_of(state: State) -> float:
    """The distance within which boids follow their pilot."""
    return CALL * state.species[0].sensing_range


def followers_of(state: State, seat: int) -> Rows:
    """The boids that follow a seat's pilot, the nearest first."""
    row = row_of(state, seat)
    if row is None:
        return np.zeros(0, np.intp)
    near = rows_near(state, flock_of(state, seat), place_of(state, row), call_of(state))
    others: Rows = near[near != row]
    return others


def call_strays(state: State) -> None:
    """Turn each boid that is too far away to follow its pilot toward that pilot."""
    boids = state.boids
    leaders = np.arange(len(boids))  # a boid that has no pilot leads itself, and so is no stray
    for pilot, row in state.flights():
        leaders[boids.species == pilot.seat] = row
    way = as_vectors(boids.position[leaders] - boids.position)
    strays = np.flatnonzero(length(way) > call_of(state))
    boids.direction[strays] = unit(as_vectors(boids.direction[strays] + HOMING * unit(as_vectors(way[strays]))))
    boids.intended_speed[strays] = boids.speed[strays] = state.species[0].max_speed


def steer_darts(state: State, seat: int, ids: list[int], aim: Point) -> None:
    """Keep flung boids flying fast, spread out round the `aim`. Each turns toward any prey that is just ahead."""
    boids = state.boids
    rows = np.flatnonzero(np.isin(boids.id, ids) & (boids.species == seat))
    prey = flock_of(state, prey_of(seat))
    if not (len(rows) and len(prey)):
        return
    x, y = aim
    aside = DART_SPREAD * (2 * np.arange(len(rows)) + 1 - len(rows)) / len(rows)
    way = unit(as_vectors(np.column_stack([x - y * aside, y + x * aside])))
    across, down = (axis[prey] - axis[rows][:, None] for axis in boids.position.T)
    to_nearest = as_vectors(boids.position[prey[(across * across + down * down).argmin(axis=1)]] - boids.position[rows])
    homes = (length(to_nearest) < DART_SIGHT) & (dot(to_nearest, way) > 0)
    boids.direction[rows] = np.where(homes[:, None], unit(to_nearest), way)
    boids.speed[rows] = DART_SPEED


def safest_entry(state: State, seat: int) -> Point:
    """The entry point that is farthest from the middle of the flock that hunts this seat."""
    hunters = state.boids.position[flock_of(state, hunter_of(seat))]
    middle = np.median(hunters, axis=0) if len(hunters) else np.divide(state.size, 2)
    return by_distance(state, entry_points(state), tuple(middle.tolist()), 0)[-1]


def bring_in(state: State, seat: int, count: int, entry: Point) -> None:
    """Add newcomers to a flock. As many leave the largest flock, so the number of boids stays the same."""
    largest = int(np.bincount(state.boids.species, minlength=SEATS).argmax())
    rows = flock_of(state, largest)
    leader = row_of(state, largest)
    farthest_last = rows if leader is None else rows[np.argsort(state.distances_from(leader)[rows], kind="stable")]
    stays = np.ones(len(state.boids), np.bool_)
    stays[farthest_last[-count:]] = False
    state.keep_boids(stays)
    release_toward(state, seat, count, entry, ENTRY_RADIUS, (state.size[0] / 2, state.size[1] / 2))
    state.boids.caught_at[-count:] = state.tick  # like a boid that was just caught, each is out of play for a moment
