"""Everything solid in a world as one table: obstacles, the ground, and the edges that do not wrap."""

import collections
import functools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Doubles2, Ints1, Numeric, anywhere, formula, select
from game.sim.base.space import Space, hills, shortest
from game.sim.base.units import Point, Vectors
from game.sim.base.vec3 import Vec3, along, choose, dot, in_row, load_all, scale, subtract
from game.sim.contact.proximity import Proximity, cell_centres, proximity_map
from game.sim.entities import Gate, Obstacle
from game.sim.entities.capsule import capsule_gap, passing_distance
from game.sim.entities.obstacle import padded

KIND, ORIGIN, VECTOR, LENGTH = 0, 1, 4, 7  # the columns of the table; the second and third are three wide
ROD, PLANE, HILLS = 0.0, 1.0, 2.0  # the kinds
REACHES = (0.008, 0.017, 0.04, 0.07, 0.12, 0.21)  # world units: those of the map that moving things use
TOUCHING = 0.004  # world units between two solids that leave no way through

# A gate has a lock, and opens to any key that shares a bit with it. The bits above these two stand for species.
ONE_WAY, ANYONE = 1, 2  # no key has the first, and the second is a particle's whole key
NO_KEY = 0

Row = tuple[float, ...]


class Solids(NamedTuple):
    """A world's surfaces as a kernel takes them."""

    table: Doubles2  # a row for each
    locks: Ints1  # for each; 0 unless it is a gate
    nearby: Proximity
    box: Doubles2  # as `Space.box`
    sealed: bool  # see `rules_version.walls_are_sealed`


@formula
def gap_to(table: Doubles2, k: Numeric, point: Vec3, box: Doubles2) -> tuple[Numeric, Vec3]:
    """The signed distance from surface `k`, negative inside it, and its outward normal."""
    kind, vector, offset = table[k, KIND], in_row(table, k, VECTOR), subtract(point, in_row(table, k, ORIGIN))
    gap, outward = dot(offset, vector), vector  # for a plane
    if anywhere(kind == ROD):
        to_rod, from_rod = capsule_gap(shortest(offset, box), vector, table[k, LENGTH])
        gap, outward = select(kind == ROD, to_rod, gap), choose(kind == ROD, from_rod, outward)
    if anywhere(kind == HILLS):
        height, slope_u, slope_v = scale(hills(point[0] * vector[0], point[1] * vector[1]), table[k, LENGTH])
        uphill = (slope_u * vector[0], slope_v * vector[1], -1.0)
        flatness = 1 / np.sqrt(dot(uphill, uphill))
        gap = select(kind == HILLS, (point[2] - height) * flatness, gap)
        outward = choose(kind == HILLS, scale(uphill, -flatness), outward)
    return gap, outward


@formula
def is_wall(table: Doubles2, k: Numeric) -> Numeric:
    half = in_row(table, k, VECTOR)
    return (table[k, KIND] == ROD) & (dot(half, half) > 0)


@formula
def stops(solids: Solids, k: Numeric, key: Numeric, side: Vec3) -> Numeric:
    """Whether surface `k` is solid to the holder of `key`, who lies toward `side` from it."""
    lock = solids.locks[k]
    in_front = solids.table[k, VECTOR] * side[1] > solids.table[k, VECTOR + 1] * side[0]
    return (lock & key == 0) | ((lock & ONE_WAY != 0) & in_front)


@formula
def crosses(solids: Solids, k: Numeric, key: Numeric, start: Vec3, step: Vec3) -> Numeric:
    """Whether a straight step runs into rod `k`. From within, it may leave a rock any way, a wall on its side."""
    half, radius = in_row(solids.table, k, VECTOR), solids.table[k, LENGTH]
    midway = shortest(subtract(along(start, step, 0.5), in_row(solids.table, k, ORIGIN)), solids.box)
    offset = along(midway, step, -0.5)
    gap = capsule_gap(offset, half, radius)[0]
    core = select(gap > 0, radius, select(dot(half, half) > 0, (gap + radius) / 2 - 1e-9, 0.0))
    return (passing_distance(offset, step, half) < core) & stops(solids, k, key, scale(step, -1.0))


class Surfaces:
    """The table that `gap_to` reads, and coarse maps of which surfaces are near each place."""

    def __init__(self, space: Space, obstacles: tuple[Obstacle, ...], bounded: bool = True) -> None:
        self.space, self.obstacles = space, obstacles
        edges = list(_bounds(space)) if bounded else []
        rods = [(obstacle, row) for obstacle in obstacles for row in _rods(obstacle, space)]
        self._rows = [*edges, *(row for _, row in rods)]
        self.table: Doubles2 = np.array(self._rows, np.float64).reshape(-1, 8)
        names = sorted({name for obstacle in obstacles for name in obstacle.species_named})
        self._bits = {name: ANYONE << place for place, name in enumerate(names, 1)}
        self.locks: Ints1 = np.array([0] * len(edges) + [self._lock(obstacle) for obstacle, _ in rods], np.int32)
        self.solids = functools.lru_cache(4)(self._solids)
        self.is_barrier = functools.cache(self._is_barrier)
        self.has_barrier_near = functools.lru_cache(256)(self._has_barrier_near)

    def _lock(self, obstacle: Obstacle) -> int:
        if not isinstance(obstacle, Gate):
            return 0
        admitted = sum(self._bits[name] for name in obstacle.passes) | ANYONE * obstacle.admits(None)
        return admitted | ONE_WAY * obstacle.one_way

    def keys(self, species: Iterable[str]) -> Ints1:
        """The key that each of these species has to the gates."""
        return np.array([ANYONE | self._bits.get(name, 0) for name in species], np.int32)

    def _solids(self, sealed: bool = True, reaches: tuple[float, ...] = REACHES) -> Solids:
        """Version 1 of the rules had a coarser map, which decides where a point goes that starts inside a solid."""
        reaches = reaches if sealed else reaches[:3]
        entries = [_cells_near(self.space, row, reaches) for row in self._rows]
        nearby = proximity_map(self.space, reaches, entries, folded=not sealed)
        return Solids(self.table, self.locks, nearby, self.space.box, sealed)

    def clearance(self, points: Vectors) -> NDArray[np.float64]:
        """Each point's signed distance from the nearest surface, however far. For many, see `clearance.within`."""
        point, least = load_all(points.T), np.full(len(points), np.inf)
        for k in range(len(self.table)):
            least = np.minimum(least, gap_to(self.table, k, point, self.space.box)[0])
        return least

    def _gaps(self, point: Vec3) -> Numeric:
        return gap_to(self.table, np.arange(len(self.table)), point, self.space.box)[0]

    def _is_barrier(self, k: int) -> bool:
        """Whether a surface can help to shut things in: a wall, or in 2D a rock that touches another solid."""
        wall = bool(is_wall(self.table, k))
        if wall or self.table[k, KIND] != ROD or self.space.dimensions == 3:
            return wall
        touched = self._gaps(in_row(self.table, k, ORIGIN)) < self.table[k, LENGTH] + TOUCHING
        return int(np.count_nonzero(touched)) > 1  # it touches itself

    def _has_barrier_near(self, point: Point, reach: float) -> bool:
        return any(map(self.is_barrier, np.flatnonzero(self._gaps(padded(point)) < reach).tolist()))


_recent: collections.deque[Surfaces] = collections.deque(maxlen=8)


def surfaces_of(space: Space, obstacles: tuple[Obstacle, ...]) -> Surfaces:
    """Cached by comparing, which passes over identical obstacles at once, where hashing would read each in full."""
    for surfaces in tuple(_recent):
        if surfaces.obstacles == obstacles and surfaces.space == space:
            return surfaces
    _recent.appendleft(surfaces := Surfaces(space, obstacles))
    return surfaces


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


@functools.lru_cache(1024)
def _rods(obstacle: Obstacle, space: Space) -> tuple[Row, ...]:
    """An obstacle, cut into pieces if it is so long that the short way to its middle may not lead to its near end."""
    spans = [
        2 * abs(x) / extent for x, extent, wraps in zip(obstacle.axis, space.size, space.wraps, strict=False) if wraps
    ]
    pieces = max(1, math.ceil(2 * max(spans, default=0)))
    middles = (along(padded(obstacle.position), obstacle.axis, (2 * piece + 1) / pieces - 1) for piece in range(pieces))
    return tuple((ROD, *middle, *scale(obstacle.axis, 1 / pieces), obstacle.radius) for middle in middles)


@functools.lru_cache(2048)  # so dragging one obstacle measures only that one again
def _cells_near(space: Space, row: Row, reaches: tuple[float, ...]) -> Ints1:
    """The entries of `proximity_map` for one surface."""
    centres, to_corner = cell_centres(space)
    gap, _ = gap_to(np.array([row], np.float64), 0, centres, space.box)
    slack = 2.0 if row[KIND] == HILLS else 1.001  # the distance from hills is only an estimate
    limits = (np.array(reaches) + to_corner) * slack
    cells = np.flatnonzero(gap < limits[-1])
    return np.asarray(np.searchsorted(limits, gap[cells], "right") * len(gap) + cells, np.int32)
