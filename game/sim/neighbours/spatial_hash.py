"""The spatial hash: finds the points near a point without testing every point in the world.

Each boid needs to know which others are within its sensing range. To test every pair of n boids takes about n² tests,
which is 100 million in each tick for 10,000 boids. Nearly all of those pairs are far apart. A spatial hash skips them:

1. Cut the world into a grid of equal cells, each at least as wide as the sensing range.
2. Put every point into a list for the cell that it lies in. A dictionary (a hash table) maps each cell to its list.
3. To find the neighbours of a point, take the lists of its own cell and of the 8 cells around it (26 in 3D). These
   points are the *candidates*. Any other point is more than a cell's width away, so it cannot be in range.
4. Measure the distance to each candidate, and keep those that are in range.

    +-----+-----+-----+-----+-----+
    |     |     |   b |     |     |     To find the neighbours of P, search the 3 × 3 cells on the left.
    +-----+-----+-----+-----+-----+
    |     |  P a|     |     |  c  |     a is a candidate, and is in range.
    +-----+-----+-----+-----+-----+     b is a candidate, but turns out to be too far away.
    |     |     |     |   d |     |     c and d are never looked at.
    +-----+-----+-----+-----+-----+

The cost of a search now depends on how crowded the place is, and not on how many points the world holds. Boids move,
so the hash is built again in every tick, which takes one step for each point.

Here a world of 10 × 10 is cut into 4 × 4 cells. Points are known by their index in the list:

>>> points = [(1.0, 1.0), (2.0, 1.0), (4.5, 4.5), (9.5, 1.0)]
>>> spatial_hash = SpatialHash(Space(size=(10, 10), wrapping=False), points, max_radius=2)
>>> spatial_hash.cells
{(0, 0): [0, 1], (1, 1): [2], (3, 0): [3]}
>>> spatial_hash.candidates((0.5, 1.0))
[0, 1, 2]
>>> spatial_hash.neighbours((0.5, 1.0), radius=2)
[0, 1]

In a world that wraps round, the last column of cells lies next to the first, so point 3 is near as well:

>>> SpatialHash(Space(size=(10, 10), wrapping=True), points, max_radius=2).neighbours((0.5, 1.0), radius=2)
[0, 1, 3]

The method is also called a uniform grid, or cell lists (Allen and Tildesley, "Computer Simulation of Liquids", 1987).
Reynolds used it for flocks as "bin-lattice spatial subdivision" ("Interaction with Groups of Autonomous Characters",
2000). `reference.py` shows a boid using it. The game itself uses this `Grid` with `fast_hash.py`, the fast form of
`SpatialHash`.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from game.sim.base.space import Space
from game.sim.base.units import Point

# Empty cells take memory in the fast form. So a grid has at most this many cells for each point...
MAX_CELLS_PER_POINT = 3
SMALL_GRID = 1024  # ...unless it has no more than this many cells in all.

Cell = tuple[int, ...]  # a cell's index along each axis: (column, row), and a layer too in 3D


@dataclass(frozen=True)
class Grid:
    """How a space is cut into equal cells."""

    space: Space
    shape: tuple[int, ...]  # the number of cells along each axis

    @classmethod
    def covering(cls, space: Space, reach: float, count: int) -> Self:
        """A grid for `count` points, whose cells are at least `reach` wide."""
        max_cells = max(MAX_CELLS_PER_POINT * count, SMALL_GRID)
        width = reach * 1.001  # a little extra, so that a rounding error cannot hide a neighbour
        while True:
            shape = tuple(max(1, int(extent / width)) for extent in space.size)
            if math.prod(shape) <= max_cells:
                return cls(space, shape)
            width *= 1.25  # wider cells find the same neighbours, from more candidates

    def cell_of(self, point: Point) -> Cell:
        """The cell in which a point of the world lies."""
        cell = []
        for coordinate, extent, cells in zip(point, self.space.size, self.shape, strict=True):
            index = int(coordinate / extent * cells)
            cell.append(min(index, cells - 1))  # a point on the far edge belongs to the last cell
        return tuple(cell)

    def cells_around(self, cell: Cell) -> list[Cell]:
        """A cell and all the cells that touch it, each listed once."""
        indices_by_axis = []
        for index, cells, wraps in zip(cell, self.shape, self.space.wraps, strict=True):
            nearby = (index - 1, index, index + 1)
            if wraps:
                # With only one or two cells along this axis, the same cell lies on both sides. A set keeps it once.
                indices_by_axis.append({each % cells for each in nearby})
            else:
                indices_by_axis.append({each for each in nearby if 0 <= each < cells})
        return sorted(itertools.product(*indices_by_axis))


class SpatialHash:
    """Points of a world, sorted into the cells of a grid. It can be searched up to a distance of `max_radius`."""

    def __init__(self, space: Space, points: Sequence[Point], max_radius: float) -> None:
        self.space = space
        self.points = points
        self.max_radius = max_radius
        self.grid = Grid.covering(space, max_radius, len(points))
        self.cells: dict[Cell, list[int]] = {}  # the indices of the points in each cell that has any
        for index, point in enumerate(points):
            self.cells.setdefault(self.grid.cell_of(point), []).append(index)

    def candidates(self, point: Point) -> list[int]:
        """The indices of the points that may be near `point`: those in its cell and in the cells around that."""
        found: list[int] = []
        for cell in self.grid.cells_around(self.grid.cell_of(point)):
            found += self.cells.get(cell, [])
        return found

    def neighbours(self, point: Point, radius: float) -> list[int]:
        """The indices of the points that are nearer to `point` than `radius`. A point at that very place is one."""
        if radius > self.max_radius:
            raise ValueError(f"The cells are only wide enough for a radius of {self.max_radius:g}, not {radius:g}.")
        found = []
        for index in self.candidates(point):
            offset = self.space.offset(point, self.points[index])  # the short way, if the world wraps round
            if math.hypot(*offset) < radius:
                found.append(index)
        return found
