"""The uniform grid that answers "who may be near me?", in two or three dimensions."""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Ints1, Ints2, Numeric, formula, kernel
from game.sim.base.space import Space
from game.sim.base.units import Indices, Vectors
from game.sim.base.vec3 import smaller

# Sensing is exact while a cell and the cells round it hold no more than this. Past it, an even stride through them
# stands for the rest: otherwise a lure that draws everyone to one spot would make the cost quadratic.
MAX_CANDIDATES = 512
CELLS_PER_POINT = 3  # at the most


@dataclass(frozen=True)
class Grid:
    """How a space is cut into cells. Cells are numbered along x first."""

    space: Space
    shape: tuple[int, ...]

    @classmethod
    def covering(cls, space: Space, reach: float, count: int) -> Self:
        """Cells at least `reach` wide, and few enough that memory follows the `count` of points, not the volume."""
        side, most = reach * 1.001, max(CELLS_PER_POINT * count, 1024)  # the side has room for rounding
        while math.prod(shape := tuple(max(1, int(extent / side)) for extent in space.size)) > most:
            side *= 1.25
        return cls(space, shape)

    def cells_of(self, points: Vectors) -> Indices:
        cells = np.zeros(len(points), np.int32)
        for axis in reversed(range(len(self.shape))):
            across, coordinates = np.int32(self.shape[axis]), np.ascontiguousarray(points[:, axis])
            density = np.float32(self.shape[axis] / self.space.size[axis])
            if kernels.fast():
                _subdivide_each(cells, coordinates, density, int(across))
            else:
                cells = _subdivided(cells, coordinates, density, across)
        return cells

    @property
    def runs(self) -> Ints2:
        """(cells, 2 × runs): each cell's neighbourhood as ranges [first, end) of cells. No cell is in it twice."""
        return _runs(self.shape, self.space.wraps)


@formula
def _subdivided(cell: Numeric, coordinate: Numeric, density: np.float32, across: Numeric) -> Numeric:
    """The number of a cell once one more axis is taken into account."""
    return cell * across + smaller(np.int32(coordinate * density), np.int32(across - 1))


@kernel
def _subdivide_each(cells: Ints1, coordinates: Floats1, density: np.float32, across: int) -> None:
    for i in range(len(cells)):
        cells[i] = _subdivided(cells[i], coordinates[i], density, np.int32(across))


@functools.lru_cache(2)
def _runs(shape: tuple[int, ...], wraps: tuple[bool, ...]) -> Ints2:
    x, *others = np.unravel_index(np.arange(math.prod(shape)), shape, order="F")
    width = shape[0]
    spans = [(np.maximum(x - 1, 0), np.minimum(x + 2, width))]
    if wraps[0] and width > 2:  # with one or two cells, the first span already has them all
        across_seam = np.where(x == 0, width - 1, 0)
        spans.append((across_seam, across_seam + ((x == 0) | (x == width - 1))))
    columns = []
    for shifts in itertools.product((-1, 0, 1), repeat=len(others)):
        line, exists = 0 * x, x >= 0
        for axis in reversed(range(len(others))):
            index, cells = others[axis] + shifts[axis], shape[axis + 1]
            exists = exists & ((wraps[axis + 1] and cells > 2) | ((index >= 0) & (index < cells)))
            line = line * cells + index % cells
        columns += [((line * width + limit) * exists).astype(np.int32) for span in spans for limit in span]
    return np.stack(columns, axis=1)


class SpatialHash(NamedTuple):
    """Points sorted into the cells of a grid. A place in that order is called a slot."""

    rows: Ints1  # the row in each slot
    cells: Ints1  # and its cell
    slots: Ints1  # the slot of each row
    starts: Ints1  # cell c holds the slots [starts[c], starts[c + 1])
    runs: Ints2  # as `Grid.runs`


def spatial_hash(grid: Grid, points: Vectors) -> SpatialHash:
    cells, starts = grid.cells_of(points), np.zeros(math.prod(grid.shape) + 1, np.int32)
    hash = SpatialHash(np.empty_like(cells), np.empty_like(cells), np.empty_like(cells), starts, grid.runs)
    if kernels.fast():
        _counting_sort(cells, hash)
    else:
        starts[1:] = np.cumsum(np.bincount(cells, minlength=len(starts) - 1))
        hash.rows[:] = np.argsort(cells, kind="stable")
        hash.cells[:] = cells.take(hash.rows)
        hash.slots[hash.rows] = np.arange(len(cells))
    return hash


def candidates(hash: SpatialHash, cells: Indices, phase: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """numpy's `gather`: how many candidates each of `cells` has, and all their slots end to end."""
    visited, visit = np.unique(cells, return_inverse=True)
    limits = hash.starts[hash.runs[visited]].astype(np.intp)
    firsts, lengths = limits[:, ::2], limits[:, 1::2] - limits[:, ::2]
    everyone = ranges(firsts.ravel(), lengths.ravel())
    totals = lengths.sum(axis=1)
    counts = np.minimum(totals, MAX_CANDIDATES)
    total = np.repeat(totals, counts)
    stride = (ranges(0 * counts, counts) * total + phase % total) // np.repeat(counts, counts)
    taken = everyone[np.repeat(np.cumsum(totals) - totals, counts) + stride]
    return counts[visit], taken[ranges((np.cumsum(counts) - counts)[visit], counts[visit])]


def ranges(firsts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """`range(first, first + length)` for each pair, end to end."""
    shifts: NDArray[np.intp] = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    shifts += np.arange(len(shifts))
    return shifts


@kernel
def _counting_sort(cells: Ints1, hash: SpatialHash) -> None:
    starts = hash.starts
    for cell in cells:
        starts[np.uint32(cell + 1)] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    free = starts.copy()
    for row in range(len(cells)):
        cell = np.uint32(cells[row])
        slot = np.uint32(free[cell])
        hash.rows[slot], hash.cells[slot], hash.slots[row] = row, cell, slot
        free[cell] += 1


@formula
def slots_of_run(hash: SpatialHash, cell: Numeric, run: int) -> tuple[Numeric, Numeric]:
    """In a kernel: the first slot of one run of cells round a cell, and how many slots it has."""
    limits = hash.runs[np.uint32(cell)]
    first = hash.starts[np.uint32(limits[np.uint64(2 * run)])]
    return first, hash.starts[np.uint32(limits[np.uint64(2 * run + 1)])] - first


@formula
def crowd_round(hash: SpatialHash, cell: Numeric) -> int:
    """In a kernel: how many points a cell and the cells round it hold."""
    total = 0
    for run in range(hash.runs.shape[1] // 2):
        total += slots_of_run(hash, cell, run)[1]
    return total


@formula
def gather(hash: SpatialHash, cell: Numeric, phase: int, slots: Ints1) -> int:
    """In a kernel: write the slots of a cell's candidates into `slots`, and return how many there are.

    `phase` shifts the stride from tick to tick, so that in a crowd nobody goes unseen for long.
    """
    total = crowd_round(hash, cell)
    count, passed, stride = 0, 0, phase % total if total > MAX_CANDIDATES else 0
    for run in range(hash.runs.shape[1] // 2):
        first, length = slots_of_run(hash, cell, run)
        if total <= MAX_CANDIDATES:
            for k in range(length):
                slots[np.uint64(count + k)] = first + k
            count += length
        else:
            while stride // MAX_CANDIDATES < passed + length:
                slots[count] = first + stride // MAX_CANDIDATES - passed
                count, stride = count + 1, stride + total
            passed += length
    return count
