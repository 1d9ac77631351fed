"""How a species keeps out of water, or keeps in it."""

import contextlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import Flags, Scalars, Vectors
from game.sim.base.vectors import unit, zeros
from game.sim.layers.grid import grid_for
from game.sim.model.state import State
from game.sim.water.wetness import DEEP, wetness_of

OPEN_WATER = np.float32(0.7)  # any wetness above this is the same to a boid
LOOK_AHEAD = 0.035  # world units: how far a boid looks for the shore
LANDMARKS = 48  # a boid that is on the wrong side heads for the nearest of this many cells on its own side


def _any_species_minds(state: State) -> bool:
    return any(each.water != "ignore" for each in state.species)


class Shore:
    """The line between water and dry land, for the species that keep to one side of it."""

    def __init__(self, state: State, wetness: Scalars) -> None:
        self._state = state
        self._grid = grid_for(state.size)
        self._wetness = np.minimum(wetness, OPEN_WATER).ravel()
        self._is_wet = self._wetness > DEEP
        habits = np.array([each.water for each in state.species])
        self._rows = np.flatnonzero((habits != "ignore")[state.boids.species])
        self._swims = (habits == "keep_in")[state.boids.species[self._rows]]

    @classmethod
    def of(cls, state: State) -> "Shore | None":
        """None if the world has no water, or no species that minds it."""
        if not state.derived(_any_species_minds) or (wetness := wetness_of(state)) is None:
            return None
        return cls(state, wetness)

    def _suits(self, places: Vectors) -> Flags:
        """For each boid that minds water, whether this place is on its own side of the shore."""
        suits: Flags = self._is_wet[self._grid.cells_at(self._state.space.confined(places))] == self._swims
        return suits

    def push(self) -> Vectors:
        """Steering for all the boids: away from a shore that is near, or back toward their own side of it."""
        boids = self._state.boids
        here = boids.position[self._rows]
        ahead = boids.direction[self._rows]
        aside = ahead[:, ::-1] * np.array([-1, 1], np.float32)
        own = np.zeros_like(here)
        for feeler in (ahead, np.float32(0.7) * (ahead + aside), np.float32(0.7) * (ahead - aside)):
            own -= np.float32(0.5) * feeler * ~self._suits(here + np.float32(LOOK_AHEAD) * feeler)[:, None]
        is_astray = ~self._suits(here)
        for swims in (True, False):
            astray = np.flatnonzero(is_astray & (self._swims == swims))
            own[astray] = self._way_to(np.flatnonzero(self._is_wet == swims), here[astray])
        push = zeros(len(boids), 2)
        push[self._rows] = own
        return push

    def _way_to(self, cells: NDArray[np.intp], places: Vectors) -> Vectors:
        """From each place, the direction to the nearest of some of these cells."""
        if not (len(cells) and len(places)):
            return np.zeros_like(places)
        row, column = np.divmod(
            cells[(2 * np.arange(LANDMARKS) + 1) * len(cells) // (2 * LANDMARKS)], self._grid.columns
        )
        landmarks = np.column_stack([(column + 0.5) * self._grid.width, (row + 0.5) * self._grid.height])
        offsets = self._state.space.offset(places[:, None], landmarks[None])
        nearest = (offsets * offsets).sum(axis=2).argmin(axis=1)
        return unit(offsets[np.arange(len(places)), nearest].astype(np.float32))

    @contextlib.contextmanager
    def keeping_sides(self) -> Iterator[None]:
        """Other rules can outweigh `push`. So a boid that strays to the wrong side in this block is turned back."""
        boids = self._state.boids
        before = boids.position[self._rows]
        yield
        after = boids.position[self._rows]
        wetter = self._wetness[self._grid.cells_at(after)] - self._wetness[self._grid.cells_at(before)]
        has_strayed = ~self._suits(after) & np.where(self._swims, wetter < 0, wetter > 0)
        rows = self._rows[has_strayed]
        boids.position[rows] = before[has_strayed]
        boids.step[rows] = 0
        boids.direction[rows] = boids.intended_direction[rows] = 0 - boids.direction[rows]
