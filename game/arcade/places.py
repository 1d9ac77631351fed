"""Where boids are and where flocks come in: what the referees of Onslaught and Versus both need."""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import Point
from game.sim.base.vectors import as_vectors, unit
from game.sim.boids import spawning
from game.sim.editing import placement
from game.sim.model.state import State

Rows = NDArray[np.intp]

ENTRY_POINTS = tuple((x, y) for x in (0.06, 0.5, 0.94) for y in (0.12, 0.88))  # normalised


def place_of(state: State, row: int) -> Point:
    return tuple(state.boids.position[row].tolist())


def rows_near(state: State, rows: Rows, centre: Point, radius: float) -> Rows:
    """The `rows` whose boids are within `radius` of `centre`, the nearest first."""
    gaps = state.space.distances(centre, state.boids.position[rows])
    order = np.argsort(gaps, kind="stable")
    return rows[order[gaps[order] < radius]]


def by_distance(state: State, places: list[Point], origin: Point, least: float) -> list[Point]:
    """The places at least `least` from `origin`, the nearest first. If there are none, only the farthest place."""
    ranked = sorted(zip(state.space.distances(origin, as_vectors(places)).tolist(), places, strict=True))
    return [place for gap, place in ranked if gap >= least] or [ranked[-1][1]]


def entry_points(state: State) -> list[Point]:
    return [placement.to_world(point, state.space) for point in ENTRY_POINTS]


def release_toward(state: State, species: int, count: int, centre: Point, spread: float, target: Point) -> None:
    """Add a flock that heads for a place."""
    position = as_vectors(np.array(centre) + spread * state.rng.in_ball(count, 2))
    spawning.add_boids(state, species, position, unit(as_vectors(np.array(target) - position)))
