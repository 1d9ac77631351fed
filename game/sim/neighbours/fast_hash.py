"""Tuned kernels: the fast form of `SpatialHash`. Read spatial_hash.py first, which explains the method.

A dictionary of lists is slow, and numba cannot use it. So here the points are sorted by the number of their cell, and
the whole hash is a few arrays (`PackedHash`). Three words are used in all the fast files:

- A *row* is a point's index in the original order, as in the arrays of the boids.
- A *slot* is a point's index in the sorted order. The points of one cell have consecutive slots.
- A *run* is a range of cells that lie side by side along x. Their numbers are consecutive, and so are their points'
  slots. The 3 × 3 cells around a point are three runs, and three more where the world wraps round.

Each function must equal a plain one:

    cells_of             Grid.cell_of
    runs_of              Grid.cells_around
    pack_hash            SpatialHash.__init__
    gather, candidates   SpatialHash.candidates, while there are no more than MAX_CANDIDATES

The kernels cast indices to unsigned integers, because numba then leaves out its test for a negative index.
"""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Ints1, Ints2, Numeric, formula, kernel
from game.sim.base.units import Indices, Vectors
from game.sim.base.vec3 import smaller
from game.sim.neighbours.spatial_hash import Grid

# Sensing is exact while a cell and the cells around it hold no more points than this. If they hold more, an evenly
# spaced sample of this size is used. Otherwise a lure that draws all boids to one spot would make the cost quadratic.
MAX_CANDIDATES = 512


def cells_of(grid: Grid, points: Vectors) -> Indices:
    """`Grid.cell_of` for many points. Each cell is given as one number: x + width × (y + height × z)."""
    cells = np.zeros(len(points), np.int32)
    for axis in reversed(range(len(grid.shape))):
        across = np.int32(grid.shape[axis])
        coordinates = np.ascontiguousarray(points[:, axis])
        density = np.float32(grid.shape[axis] / grid.space.size[axis])  # cells per world unit
        if kernels.fast(_subdivide_each):
            _subdivide_each(cells, coordinates, density, int(across))
        else:
            cells = _subdivided(cells, coordinates, density, across)
    return cells


def runs_of(grid: Grid) -> Ints2:
    """`Grid.cells_around` for every cell, as a table with a row for each cell.

    A row lists runs of cell numbers: first, end, first, end and so on. `end` is the number after a run's last cell.
    Runs that a cell does not need are empty, and no cell is in two runs of one row.
    """
    return _runs(grid.shape, grid.space.wraps)


@formula
def _subdivided(cell: Numeric, coordinate: Numeric, density: np.float32, across: Numeric) -> Numeric:
    """Extend a cell's number by one more axis, which has `across` cells."""
    return cell * across + smaller(np.int32(coordinate * density), np.int32(across - 1))


@kernel
def _subdivide_each(cells: Ints1, coordinates: Floats1, density: np.float32, across: int) -> None:
    for i in range(len(cells)):
        cells[i] = _subdivided(cells[i], coordinates[i], density, np.int32(across))


@functools.lru_cache(2)
def _runs(shape: tuple[int, ...], wraps: tuple[bool, ...]) -> Ints2:
    """A line is all the cells along x at one y and z. Take the same spans of x from each line near the cell."""
    x, *others = np.unravel_index(np.arange(math.prod(shape)), shape, order="F")
    width = shape[0]
    spans = [(np.maximum(x - 1, 0), np.minimum(x + 2, width))]
    if wraps[0] and width > 2:  # with one or two cells, the first span already has them all
        across_seam = np.where(x == 0, width - 1, 0)
        spans.append((across_seam, across_seam + ((x == 0) | (x == width - 1))))
    columns = []
    for shifts in itertools.product((-1, 0, 1), repeat=len(others)):
        line = 0 * x
        exists = np.ones(len(x), np.bool_)  # false for a line past the edge of the world, whose runs are left empty
        for axis in reversed(range(len(others))):
            index = others[axis] + shifts[axis]
            cells = shape[axis + 1]
            exists = exists & ((wraps[axis + 1] and cells > 2) | ((index >= 0) & (index < cells)))
            line = line * cells + index % cells
        columns += [((line * width + limit) * exists).astype(np.int32) for span in spans for limit in span]
    return np.stack(columns, axis=1)


class PackedHash(NamedTuple):
    """Points sorted by their cell: the fast form of `SpatialHash`."""

    rows: Ints1  # for each slot, the row of its point
    cells: Ints1  # for each slot, the number of its cell
    slots: Ints1  # for each row, its slot
    starts: Ints1  # cell c holds the slots [starts[c], starts[c + 1])
    runs: Ints2  # the cells around each cell; see `runs_of`


def pack_hash(grid: Grid, points: Vectors) -> PackedHash:
    """Sort points into the cells of a grid. Within a cell they stay in the order of their rows."""
    cells = cells_of(grid, points)
    starts = np.zeros(math.prod(grid.shape) + 1, np.int32)
    hash = PackedHash(np.empty_like(cells), np.empty_like(cells), np.empty_like(cells), starts, runs_of(grid))
    if kernels.fast(_counting_sort):
        _counting_sort(cells, hash)
    else:
        starts[1:] = np.cumsum(np.bincount(cells, minlength=len(starts) - 1))
        hash.rows[:] = np.argsort(cells, kind="stable")
        hash.cells[:] = cells.take(hash.rows)
        hash.slots[hash.rows] = np.arange(len(cells))
    return hash


def candidates(hash: PackedHash, cells: Indices, sample_offset: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The numpy form of `gather`, for many cells at once.

    Returns the number of candidates of each of `cells`, and the slots of all those candidates in one array.
    """
    visited, visit = np.unique(cells, return_inverse=True)
    limits = hash.starts[hash.runs[visited]].astype(np.intp)
    firsts = limits[:, ::2]
    lengths = limits[:, 1::2] - limits[:, ::2]
    everyone = ranges(firsts.ravel(), lengths.ravel())  # the slots around each visited cell, before sampling
    totals = lengths.sum(axis=1)
    counts = np.minimum(totals, MAX_CANDIDATES)
    total = np.repeat(totals, counts)
    stride = (ranges(0 * counts, counts) * total + sample_offset % total) // np.repeat(counts, counts)  # as in `gather`
    taken = everyone[np.repeat(np.cumsum(totals) - totals, counts) + stride]
    return counts[visit], taken[ranges((np.cumsum(counts) - counts)[visit], counts[visit])]


def ranges(firsts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """The numbers of `range(first, first + length)` for each pair, joined into one array."""
    shifts: NDArray[np.intp] = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    shifts += np.arange(len(shifts))
    return shifts


@kernel
def _counting_sort(cells: Ints1, hash: PackedHash) -> None:
    """Counting sort (Seward, 1954), which takes linear time.

    Count the points in each cell, add up the counts to find where each cell starts, and then put each point into the
    next free slot of its cell.
    """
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
def slots_of_run(hash: PackedHash, cell: Numeric, run: int) -> tuple[Numeric, Numeric]:
    """For kernels: the first slot of one of the runs around a cell, and how many slots that run has."""
    limits = hash.runs[np.uint32(cell)]
    first = hash.starts[np.uint32(limits[np.uint64(2 * run)])]
    return first, hash.starts[np.uint32(limits[np.uint64(2 * run + 1)])] - first


@formula
def count_candidates(hash: PackedHash, cell: Numeric) -> int:
    """For kernels: how many points a cell and the cells around it hold."""
    total = 0
    for run in range(hash.runs.shape[1] // 2):
        total += slots_of_run(hash, cell, run)[1]
    return total


@formula
def gather(hash: PackedHash, cell: Numeric, sample_offset: int, slots: Ints1) -> int:
    """For kernels: write the slots of a cell's candidates into `slots`, and return how many there are.

    If there are more than `MAX_CANDIDATES`, take that many at an even stride (systematic sampling). `sample_offset`
    says where the sample starts. It changes in every tick, so that no boid in a crowd goes unseen for long.
    """
    total = count_candidates(hash, cell)
    count = 0
    passed = 0  # how many points the earlier runs hold
    # The position of the next sample among all the points, times MAX_CANDIDATES so that it is a whole number.
    stride = sample_offset % total if total > MAX_CANDIDATES else 0
    for run in range(hash.runs.shape[1] // 2):
        first, length = slots_of_run(hash, cell, run)
        if total <= MAX_CANDIDATES:
            for k in range(length):
                slots[np.uint64(count + k)] = first + k
            count += length
        else:
            while stride // MAX_CANDIDATES < passed + length:
                slots[count] = first + stride // MAX_CANDIDATES - passed
                count = count + 1
                stride = stride + total
            passed += length
    return count
