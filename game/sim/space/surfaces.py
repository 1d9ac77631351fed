"""Everything solid in a world as one table: obstacles, the ground, and the edges that do not wrap."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Doubles2, Ints2, Lanes, formula
from game.sim.base.units import Flags, Vectors
from game.sim.base.vec3 import Vec3, along, dot, in_row, load_all, scale, subtract
from game.sim.space.bounds import Space, hills, shortest
from game.sim.space.obstacles import Obstacle, capsule_gap, padded, passing_distance

KIND, ORIGIN, VECTOR, LENGTH = 0, 1, 4, 7  # the columns of the table; the second and third are three wide
ROD, PLANE, HILLS = 0.0, 1.0, 2.0  # the kinds
DENSITY, CELLS = range(2)  # the rows of a map's grid: along each axis, its cells per world unit and their number
EVERY = -1  # the mask with all surfaces in it

Row = tuple[float, ...]


class Solids(NamedTuple):
    """A world's surfaces as a kernel takes them."""

    table: Doubles2  # a row for each
    nearby: Ints2  # (reaches, cells): masks of those that may lie within each reach of a point in each cell
    grid: Doubles2  # how the world is cut into those cells
    box: Doubles2  # as `Space.box`


@formula
def gap_to(table: Doubles2, k: int, point: Vec3, box: Doubles2) -> tuple[Lanes, Vec3]:
    """The signed distance from surface `k`, negative inside it, and its outward normal."""
    origin, vector = in_row(table, k, ORIGIN), in_row(table, k, VECTOR)
    if table[k, KIND] == ROD:
        return capsule_gap(shortest(subtract(point, origin), box), vector, table[k, LENGTH])
    if table[k, KIND] == PLANE:
        return dot(subtract(point, origin), vector), vector
    height, slope_u, slope_v = scale(hills(point[0] * vector[0], point[1] * vector[1]), table[k, LENGTH])
    uphill = (slope_u * vector[0], slope_v * vector[1], -1.0)
    flatness = 1 / np.sqrt(dot(uphill, uphill))
    return (point[2] - height) * flatness, scale(uphill, -flatness)


@formula
def includes(mask: Lanes, k: int) -> Lanes:
    """Whether a mask of nearby surfaces has surface `k`. Every 32nd surface shares a bit, which only costs time."""
    return (mask >> (k & 31)) & 1 != 0


@formula
def map_cell(point: Vec3, grid: Doubles2) -> Lanes:
    """The index into a map of `Solids.nearby` of a point inside the world."""
    density = in_row(grid, DENSITY)
    x, y, z = np.int32(point[0] * density[0]), np.int32(point[1] * density[1]), np.int32(point[2] * density[2])
    return (z * np.int32(grid[CELLS, 1]) + y) * np.int32(grid[CELLS, 0]) + x


class Surfaces:
    """The table that `gap_to` reads, and coarse maps of which surfaces are near each place."""

    def __init__(self, space: Space, obstacles: tuple[Obstacle, ...]) -> None:
        self.space = space
        self._rows = [*_bounds(space), *(row for obstacle in obstacles for row in _rods(obstacle, space))]
        self.table: Doubles2 = np.array(self._rows, np.float64).reshape(-1, 8)
        self.solids = functools.lru_cache(4)(self._solids)

    def _solids(self, *reaches: float) -> Solids:
        grid = _map_grid(self.space)
        masks = np.zeros((len(reaches), int(np.prod(grid[CELLS]))), np.uint32)
        for k, row in enumerate(self._rows):
            for level, reach in zip(masks, reaches, strict=True):
                level[_cells_near(self.space, row, reach)] |= np.uint32(1 << (k & 31))
        return Solids(self.table, masks.view(np.int32), grid, self.space.box)

    def clearance(self, points: Vectors) -> NDArray[np.float64]:
        """Each point's signed distance from the nearest surface."""
        point, least = load_all(points.T), np.full(len(points), np.inf)
        for k in range(len(self.table)):
            least = np.minimum(least, gap_to(self.table, k, point, self.space.box)[0])
        return least

    def crossed(self, starts: Vectors, steps: Vectors) -> Flags:
        """Whether each straight step from its start runs through an obstacle."""
        start, step, hit = load_all(starts.T), load_all(steps.T), np.zeros(len(starts), np.bool_)
        for k in np.flatnonzero(self.table[:, KIND] == ROD).tolist():
            offset = shortest(subtract(start, in_row(self.table, k, ORIGIN)), self.space.box)
            hit |= passing_distance(offset, step, in_row(self.table, k, VECTOR)) < self.table[k, LENGTH]
        return hit

    def pushed_out(self, points: Vectors, margin: float) -> Vectors:
        """The points, moved straight out of each surface in turn. Out of one may be into another."""
        point = load_all(points.T)
        for k in range(len(self.table)):
            gap, normal = gap_to(self.table, k, point, self.space.box)
            point = along(point, normal, np.maximum(margin - gap, 0))
        return self.space.confined(np.array(point[: self.space.dimensions]).T)


surfaces_of = functools.lru_cache(8)(Surfaces)


def _bounds(space: Space) -> Iterator[Row]:
    """The ground, and a plane for every edge that does not wrap."""
    for axis, extent in enumerate(space.size):
        if space.wraps[axis]:
            continue
        ahead = tuple(float(each == axis) for each in range(3))
        far = extent - (space.ground if space.dimensions == 2 and axis == 1 else 0)
        yield PLANE, *(far * x for x in ahead), *(-x for x in ahead), 0
        if axis == 2:
            yield HILLS, 0, 0, 0, 1 / space.size[0], 1 / space.size[1], 0, space.ground
        else:
            yield PLANE, 0, 0, 0, *ahead, 0


def _rods(obstacle: Obstacle, space: Space) -> Iterator[Row]:
    """An obstacle, cut into pieces if it is so long that the short way to its middle may not lead to its near end."""
    spans = [
        2 * abs(x) / extent for x, extent, wraps in zip(obstacle.axis, space.size, space.wraps, strict=False) if wraps
    ]
    pieces = max(1, math.ceil(2 * max(spans, default=0)))
    for piece in range(pieces):
        middle = along(padded(obstacle.position), obstacle.axis, (2 * piece + 1) / pieces - 1)
        yield ROD, *middle, *scale(obstacle.axis, 1 / pieces), obstacle.radius


def _map_grid(space: Space) -> Doubles2:
    """(2, 3): the map's cells per world unit, and its number of cells, along each axis."""
    most = 128 if space.dimensions == 2 else 32
    grid = np.array([[0.0] * 3, [1.0] * 3])
    for axis, extent in enumerate(space.size):
        cells = math.ceil(most * extent / max(space.size))
        grid[:, axis] = cells / extent, cells
    return grid


@functools.lru_cache(2048)  # so dragging one obstacle measures only that one again
def _cells_near(space: Space, row: Row, reach: float) -> Flags:
    density, cells = _map_grid(space)
    sides = [1 / each if each else 0.0 for each in density]
    z, y, x = np.meshgrid(*((np.arange(cells[axis]) + 0.5) * sides[axis] for axis in (2, 1, 0)), indexing="ij")
    gap, _ = gap_to(np.array([row], np.float64), 0, (x.ravel(), y.ravel(), z.ravel()), space.box)
    to_corner = math.sqrt(dot(padded(tuple(sides)), padded(tuple(sides)))) / 2
    slack = 2.0 if row[KIND] == HILLS else 1.001  # the distance from hills is only an estimate
    near: Flags = gap < (reach + to_corner) * slack
    return near
