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
from game.sim.base.units import Flags, Point, Vectors
from game.sim.base.vec3 import Vec3, along, choose, dot, in_row, load_all, padded, scale, subtract
from game.sim.contact.proximity import Proximity, cell_centres, proximity_map
from game.sim.entities import Gate, Obstacle
from game.sim.entities.capsule import capsule_gap, passing_distance

# The table has a row for each surface, with these columns. ORIGIN and VECTOR are three columns wide.
KIND, ORIGIN, VECTOR, LENGTH = 0, 1, 4, 7
ROD = 0.0  # a capsule: its middle, the vector to one end, and its radius
PLANE = 1.0  # an edge of the world: a point on it, and its normal
HILLS = 2.0  # the ground in 3D: 1 / the world's size, and the height of the hills
REACHES = (0.008, 0.017, 0.04, 0.07, 0.12, 0.21)  # world units: the distances that the proximity map tells apart
TOUCHING = 0.004  # world units between two solids that leave no way through

# Who may pass a gate is a set of bits, called its lock. Each boid or particle has a set of bits, called its key.
# The gate opens if the two share a bit. Each species that some gate names has one bit, above these two.
ONE_WAY = 1  # in a lock only: it opens from behind, and never from in front
ANYONE = 2  # every key has this bit, and it is all that a particle's key has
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
    kind = table[k, KIND]
    vector = in_row(table, k, VECTOR)
    offset = subtract(point, in_row(table, k, ORIGIN))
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
    """Whether a straight step runs into rod `k`.

    A point that starts inside a rock may leave in any direction. Inside a wall, it must not cross the middle line.
    """
    half = in_row(solids.table, k, VECTOR)
    radius = solids.table[k, LENGTH]
    midway = shortest(subtract(along(start, step, 0.5), in_row(solids.table, k, ORIGIN)), solids.box)
    offset = along(midway, step, -0.5)
    gap = capsule_gap(offset, half, radius)[0]
    core = select(gap > 0, radius, select(dot(half, half) > 0, (gap + radius) / 2 - 1e-9, 0.0))
    return (passing_distance(offset, step, half) < core) & stops(solids, k, key, scale(step, -1.0))


class Surfaces:
    """The table that `gap_to` reads, and coarse maps of which surfaces are near each place."""

    def __init__(self, space: Space, obstacles: tuple[Obstacle, ...], bounded: bool = True) -> None:
        self.space = space
        self.obstacles = obstacles
        edges = list(_bounds(space)) if bounded else []
        rods = [(obstacle, row) for obstacle in obstacles for row in _rods(obstacle, space)]
        self._rows = [*edges, *(row for _, row in rods)]
        self.table: Doubles2 = np.array(self._rows, np.float64).reshape(-1, 8)
        names = sorted({name for obstacle in obstacles for name in obstacle.species_named})
        self._bits = {name: ANYONE << place for place, name in enumerate(names, 1)}
        self.locks: Ints1 = np.array([0] * len(edges) + [self._lock(obstacle) for obstacle, _ in rods], np.int32)
        self.solids = functools.lru_cache(4)(self._solids)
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
        """The surfaces as a kernel takes them. Old runs keep their coarser map, since it affects their results."""
        reaches = reaches if sealed else reaches[:3]
        entries = [_cells_near(self.space, row, reaches) for row in self._rows]
        nearby = proximity_map(self.space, reaches, entries, folded=not sealed)
        return Solids(self.table, self.locks, nearby, self.space.box, sealed)

    def clearance(self, points: Vectors) -> NDArray[np.float64]:
        """Each point's signed distance from the nearest surface, however far. For many, see `clearance.within`."""
        point = load_all(points.T)
        least = np.full(len(points), np.inf)
        for k in range(len(self.table)):
            least = np.minimum(least, gap_to(self.table, k, point, self.space.box)[0])
        return least

    def _gaps(self, point: Vec3) -> Numeric:
        return gap_to(self.table, np.arange(len(self.table)), point, self.space.box)[0]

    @functools.cached_property
    def barriers(self) -> Flags:
        """Which surfaces can help to shut things in: the walls, and in 2D the rocks that touch another solid."""
        flags: Flags = is_wall(self.table, slice(None))
        rocks = np.flatnonzero((self.table[:, KIND] == ROD) & ~flags)
        if len(rocks) and self.space.dimensions == 2:
            columns = self.table[rocks].T[:, :, None]  # so the gaps have a row for each rock, with every surface in it
            x, y, z = columns[ORIGIN:VECTOR]
            touched = self._gaps((x, y, z)) < columns[LENGTH] + TOUCHING
            flags[rocks] = np.count_nonzero(touched, axis=1) > 1  # a rock touches itself
        return flags

    def _has_barrier_near(self, point: Point, reach: float) -> bool:
        return bool(self.barriers[self._gaps(padded(point)) < reach].any())


_recent: collections.deque[Surfaces] = collections.deque(maxlen=8)


def surfaces_of(space: Space, obstacles: tuple[Obstacle, ...]) -> Surfaces:
    """The surfaces for these obstacles, from a small cache.

    The cache is searched by comparing, which is instant for the same objects. A hash would read every field of each.
    """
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
    """An obstacle as rows of the table.

    Distances are measured the short way to a rod's middle. In a wrapping world that goes wrong for a long rod, so a
    long one is cut into pieces.
    """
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
