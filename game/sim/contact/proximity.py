"""The broad phase of collision detection: a coarse grid that says which surfaces may be near each place.

The world is cut into cells. For each cell, and for each of a few fixed distances (the reaches), the map holds a bit
mask. Bit `k` is set if surface `k` may lie within that distance of some point in the cell. A moving point looks up one
mask, and only the surfaces in it are measured exactly (the narrow phase, in `collisions.py`).

To list the surfaces near a point:
1. `map_cell` finds the point's cell.
2. `mask_for` picks the cell's mask for the shortest reach that is long enough.
3. `bits_of` reads one 32-bit word of the mask, and `first_of` takes the surfaces out of that word one by one. `members`
   does this step for many masks at once, with numpy.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Doubles1, Doubles2, Ints1, Ints2, Numeric, formula, select
from game.sim.base.space import Space
from game.sim.base.vec3 import Vec3, dot, in_row, padded

DENSITY, CELLS = range(2)  # the rows of `Proximity.grid`: cells per world unit, and the number of cells
BITS_PER_WORD = 32  # a mask has one bit for each surface, so it may take several words


class Proximity(NamedTuple):
    """The map: for each reach and each cell, a bit mask of the surfaces that may lie within that reach of the cell."""

    reaches: Doubles1  # world units, the shortest first
    masks: Ints2  # (words, reaches × cells + 1). The last mask has every surface in it.
    room: Doubles1  # for each cell, the longest reach that has no surface within it, or 0
    grid: Doubles2  # (2, 3): how the world is cut into cells along each axis


@formula
def map_cell(point: Vec3, grid: Doubles2) -> Numeric:
    """The index of the cell that holds `point`, which must be inside the world."""
    density = in_row(grid, DENSITY)
    x, y, z = np.int32(point[0] * density[0]), np.int32(point[1] * density[1]), np.int32(point[2] * density[2])
    return (z * np.int32(grid[CELLS, 1]) + y) * np.int32(grid[CELLS, 0]) + x


@formula
def mask_for(nearby: Proximity, cell: Numeric, reach: Numeric) -> Numeric:
    """The index of the mask of the surfaces that may lie within `reach` of a point in `cell`.

    `reach` is rounded up to the next of the map's reaches. If there is none, the result is the mask of all surfaces.
    """
    level = 0
    for each in range(len(nearby.reaches)):
        level = level + select(reach < nearby.reaches[each], 0, 1)
    return select(level < len(nearby.reaches), level * len(nearby.room) + np.int64(cell), nearby.masks.shape[1] - 1)


@formula
def bits_of(nearby: Proximity, mask: Numeric, word: int) -> Numeric:
    """One word of the mask with the index `mask`, as a number that is never negative."""
    return np.int64(nearby.masks[word, mask]) & 0xFFFFFFFF


@formula
def first_of(bits: Numeric, word: Numeric) -> tuple[Numeric, Numeric]:
    """Take the lowest set bit out of `bits`. Return the index of its surface, and the bits that remain.

    `word` says which word of the mask the bits came from. If no bit is set, the index is that of the word's first
    surface, so it is always safe to look up.
    """
    low = bits & -bits  # in two's complement, this keeps only the lowest set bit
    # Count the trailing zeros without a loop: each of the five tests gives one binary digit of the bit's position.
    place = 16 * (low & 0xFFFF0000 != 0) + 8 * (low & 0xFF00FF00 != 0) + 4 * (low & 0xF0F0F0F0 != 0)
    return BITS_PER_WORD * word + place + 2 * (low & 0xCCCCCCCC != 0) + (low & 0xAAAAAAAA != 0), bits - low


def members(nearby: Proximity, masks: Numeric) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """List the surfaces in many masks at once, with numpy. `masks` holds indices from `mask_for`.

    Returns two arrays with an item for each set bit: the position of its mask in `masks`, and the index of its surface.
    """
    words: Ints2 = np.asarray(nearby.masks.take(masks, axis=1))
    word, owner = np.nonzero(words)
    bits = words[word, owner].astype(np.int64) & 0xFFFFFFFF
    owners = [owner[:0]]
    surfaces = [owner[:0]]
    while len(bits):  # each pass takes one bit out of every word that still has any
        k, bits = first_of(bits, word)
        owners.append(owner)
        surfaces.append(k)
        more = np.flatnonzero(bits)
        word, owner, bits = word[more], owner[more], bits[more]
    return np.concatenate(owners), np.concatenate(surfaces)


def proximity_map(space: Space, reaches: Sequence[float], entries: Sequence[Ints1], folded: bool) -> Proximity:
    """Build the map from a list of the cells that each surface is near.

    `entries[k]` has an item for each cell near surface `k`: the index of that cell's mask for the shortest reach that
    includes the surface.

    `folded` gives the coarser map of version 1 of the rules, which old saves need in order to replay. In it, surfaces
    that have the same bit in different words (such as 0, 32 and 64) all count as near wherever one of them is.
    """
    grid = _map_grid(space)
    cells = int(np.prod(grid[CELLS]))
    words = math.ceil(len(entries) / BITS_PER_WORD)
    masks = np.zeros((words, len(reaches) * cells + 1), np.uint32)
    for k, indices in enumerate(entries):
        word = masks[k // BITS_PER_WORD]
        bit = np.uint32(1 << k % BITS_PER_WORD)
        word[indices] |= bit
        word[-1] |= bit
    # A surface that is within one reach is also within every longer reach.
    for first in range(cells, len(reaches) * cells, cells):
        masks[:, first : first + cells] |= masks[:, first - cells : first]
    union = np.bitwise_or.reduce(masks, axis=0)
    if folded:
        masks = union & masks[:, -1:]
    # For each cell, count the reaches that have no surface. Those are always the shortest ones.
    empty = np.count_nonzero(union[:-1].reshape(-1, cells) == 0, axis=0)
    room = np.array([0.0, *reaches])[empty] if entries else np.full(cells, np.inf)
    return Proximity(np.array(reaches, np.float64), masks.view(np.int32), room, grid)


@functools.lru_cache(8)
def cell_centres(space: Space) -> tuple[Vec3, float]:
    """The centre of every cell, and the distance from a cell's centre to its corners."""
    density, cells = _map_grid(space)
    sides = [1 / each if each else 0.0 for each in density]
    z, y, x = np.meshgrid(*((np.arange(cells[axis]) + 0.5) * sides[axis] for axis in (2, 1, 0)), indexing="ij")
    return (x.ravel(), y.ravel(), z.ravel()), math.sqrt(dot(padded(tuple(sides)), padded(tuple(sides)))) / 2


def _map_grid(space: Space) -> Doubles2:
    """(2, 3): the map's cells per world unit, and its number of cells, along each axis."""
    most = 128 if space.dimensions == 2 else 32  # cells along the world's longest side
    grid = np.array([[0.0] * 3, [1.0] * 3])
    for axis, extent in enumerate(space.size):
        cells = math.ceil(most * extent / max(space.size))
        grid[:, axis] = cells / extent, cells
    return grid
