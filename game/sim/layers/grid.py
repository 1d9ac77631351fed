"""How a world is cut into the cells of its layers. All the layers of a world share one grid."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Numeric, formula
from game.sim.base.units import Point, Vectors
from game.sim.base.vec3 import smaller
from game.sim.base.vectors import as_vectors

CELL_WIDTH = 0.01  # world units, as nearly as a whole number of cells allows
MAX_CELLS = 250_000  # in one layer. A world that would have more gets larger cells.


class LayerGrid(NamedTuple):
    rows: int
    columns: int
    width: float  # of a cell, in world units
    height: float

    def centres(self) -> Vectors:
        """The middle of every cell in world units, row by row."""
        y, x = np.indices((self.rows, self.columns)).reshape(2, -1) + 0.5
        return as_vectors(np.array([x * self.width, y * self.height]).T)

    def cells_at(self, points: NDArray[np.floating]) -> NDArray[np.intp]:
        """The cell that each point of the world lies in, as an index into a layer's flattened array."""
        x, y = points.T.astype(np.float64)
        cells: NDArray[np.intp] = cell_at(self, x, y)
        return cells


@formula
def cell_at(grid: LayerGrid, x: Numeric, y: Numeric) -> Numeric:
    column = smaller(np.int64(x / grid.width), grid.columns - 1)
    row = smaller(np.int64(y / grid.height), grid.rows - 1)
    return row * grid.columns + column


@functools.lru_cache(8)
def grid_for(size: Point) -> LayerGrid:
    """The grid of a world of this size.

    >>> grid_for((1.5, 1.0))
    LayerGrid(rows=100, columns=150, width=0.01, height=0.01)
    """
    width, height = size
    columns, rows = round(width / CELL_WIDTH), round(height / CELL_WIDTH)
    if columns * rows > MAX_CELLS:
        side = math.sqrt(width * height / MAX_CELLS)
        columns, rows = int(width / side), int(height / side)
    return LayerGrid(rows, columns, width / columns, height / rows)
