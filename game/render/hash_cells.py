"""Which cells of the spatial hash hold boids, and which ones a boid searches. Arrays are indexed by x, y and z."""

import math

import numpy as np
from numpy.typing import NDArray

from game.sim.model.state import State
from game.sim.neighbours.fast_hash import cells_of, runs_of
from game.sim.neighbours.sense import grid_of


def occupancy(state: State) -> NDArray[np.intp]:
    """How many boids each cell holds."""
    grid = grid_of(state)
    held = np.bincount(cells_of(grid, state.boids.position), minlength=math.prod(grid.shape))
    return held.reshape(grid.shape, order="F")


def searched_by(state: State, id: int | None) -> NDArray[np.bool_]:
    """The cells in which the boid with this id looks for neighbours: none, if there is no such boid."""
    grid = grid_of(state)
    searched = np.zeros(math.prod(grid.shape), np.bool_)
    if id is not None and (row := state.boids.row_of(id)) is not None:
        for first, end in runs_of(grid)[cells_of(grid, state.boids.position[row : row + 1])[0]].reshape(-1, 2):
            searched[first:end] = True
    return searched.reshape(grid.shape, order="F")
