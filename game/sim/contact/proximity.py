"""The broad phase: a coarse map of which surfaces are near each place, so that the far ones cost nothing."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Doubles1, Doubles2, Ints1, Ints2, Numeric, formula, select
from game.sim.base.space import Space
from game.sim.base.vec3 import Vec3, dot, in_row
from game.sim.entities.obstacle import padded

DENSITY, CELLS = range(2)  # the rows of a map's grid: along each axis, its cells per world unit and their number
WORD = 32  # surfaces to one word of a mask


class Proximity(NamedTuple):
    """For each of some reaches, and each cell, a mask of the surfaces that may lie within reach of a point in it."""

    reaches: Doubles1  # rising
    masks: Ints2  # (words, reaches × cells + 1). The last mask has every surface in it.
    room: Doubles1  # for each cell, the longest of the reaches within which there is none
    grid: Doubles2  # how the world is cut into cells


@formula
def map_cell(point: Vec3, grid: Doubles2) -> Numeric:
    """The cell of a point inside the world."""
    density = in_row(grid, DENSITY)
    x, y, z = np.int32(point[0] * density[0]), np.int32(point[1] * density[1]), np.int32(point[2] * density[2])
    return (z * np.int32(grid[CELLS, 1]) + y) * np.int32(grid[CELLS, 0]) + x


@formula
def mask_for(nearby: Proximity, cell: Numeric, reach: Numeric) -> Numeric:
    """The index of the mask of those surfaces that may lie within `reach` of a point in this cell."""
    level = 0
    for each in range(len(nearby.reaches)):
        level = level + select(reach < nearby.reaches[each], 0, 1)
    return select(level < len(nearby.reaches), level * len(nearby.room) + np.int64(cell), nearby.masks.shape[1] - 1)


@formula
def bits_of(nearby: Proximity, mask: Numeric, word: int) -> Numeric:
    return np.int64(nearby.masks[word, mask]) & 0xFFFFFFFF


@formula
def first_of(bits: Numeric, word: Numeric) -> tuple[Numeric, Numeric]:
    """The first surface among these bits of a word, and the bits that are left. With none, the word's first."""
    low = bits & -bits
    place = 16 * (low & 0xFFFF0000 != 0) + 8 * (low & 0xFF00FF00 != 0) + 4 * (low & 0xF0F0F0F0 != 0)
    return WORD * word + place + 2 * (low & 0xCCCCCCCC != 0) + (low & 0xAAAAAAAA != 0), bits - low


def members(nearby: Proximity, masks: Numeric) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For numpy: all the surfaces in these masks, as the place of the mask among them and the surface."""
    words: Ints2 = np.asarray(nearby.masks.take(masks, axis=1))
    word, owner = np.nonzero(words)
    bits, owners, surfaces = words[word, owner].astype(np.int64) & 0xFFFFFFFF, [owner[:0]], [owner[:0]]
    while len(bits):
        k, bits = first_of(bits, word)
        owners.append(owner)
        surfaces.append(k)
        more = np.flatnonzero(bits)
        word, owner, bits = word[more], owner[more], bits[more]
    return np.concatenate(owners), np.concatenate(surfaces)


def proximity_map(space: Space, reaches: Sequence[float], entries: Sequence[Ints1], folded: bool) -> Proximity:
    """`entries` has, for each surface and each cell that it is near, the index of the first mask that it belongs in.

    In a `folded` map, a surface is near wherever any is that has the same bit in another word.
    """
    grid = _map_grid(space)
    cells, words = int(np.prod(grid[CELLS])), math.ceil(len(entries) / WORD)
    masks = np.zeros((words, len(reaches) * cells + 1), np.uint32)
    for k, indices in enumerate(entries):
        word, bit = masks[k // WORD], np.uint32(1 << k % WORD)
        word[indices] |= bit
        word[-1] |= bit
    for first in range(cells, len(reaches) * cells, cells):
        masks[:, first : first + cells] |= masks[:, first - cells : first]
    union = np.bitwise_or.reduce(masks, axis=0)
    if folded:
        masks = union & masks[:, -1:]
    empty = np.count_nonzero(union[:-1].reshape(-1, cells) == 0, axis=0)
    room = np.array([0.0, *reaches])[empty] if entries else np.full(cells, np.inf)
    return Proximity(np.array(reaches, np.float64), masks.view(np.int32), room, grid)


@functools.lru_cache(8)
def cell_centres(space: Space) -> tuple[Vec3, float]:
    """The middle of every cell, and how far it is from there to a corner."""
    density, cells = _map_grid(space)
    sides = [1 / each if each else 0.0 for each in density]
    z, y, x = np.meshgrid(*((np.arange(cells[axis]) + 0.5) * sides[axis] for axis in (2, 1, 0)), indexing="ij")
    return (x.ravel(), y.ravel(), z.ravel()), math.sqrt(dot(padded(tuple(sides)), padded(tuple(sides)))) / 2


def _map_grid(space: Space) -> Doubles2:
    """(2, 3): the map's cells per world unit, and its number of cells, along each axis."""
    most = 128 if space.dimensions == 2 else 32
    grid = np.array([[0.0] * 3, [1.0] * 3])
    for axis, extent in enumerate(space.size):
        cells = math.ceil(most * extent / max(space.size))
        grid[:, axis] = cells / extent, cells
    return grid
