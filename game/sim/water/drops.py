"""Which particles are drops of water, how many there may be, and where there is room for more."""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.particle_pool import POSITION, STYLE
from game.sim.base.units import Flags, Scalars
from game.sim.model.state import State
from game.sim.neighbours.fast_hash import cells_of
from game.sim.neighbours.spatial_hash import Grid
from game.sim.water.pressure import REACH

MAX_DROPS = 30_000  # in a world. That much water covers about 1.3 square units.
MOST_IN_A_CELL = 6.5  # a tap adds no drop to a cell of the hash that holds this many. At rest, water has 5.5.
GRID_POINTS = 100_000  # the hash is made as fine as for this many points, because drops crowd together

Columns = NDArray[np.intp]


def has_liquid(state: State) -> bool:
    return any(source.emitter.liquid for source in state.sources)


def drops_of(state: State) -> Columns:
    """The columns of the particles that are drops."""
    if not has_liquid(state):
        return np.zeros(0, np.intp)
    is_liquid = np.repeat([source.emitter.liquid for source in state.sources], 2)  # by style
    return np.flatnonzero(is_liquid[state.particles.live[STYLE].astype(np.intp)])


def is_at_limit(state: State) -> bool:
    """Whether the taps have stopped because the world holds all the water that it can."""
    return len(drops_of(state)) >= MAX_DROPS


def spill_excess(state: State) -> None:
    """Remove the drops beyond the limit. There are some if an emitter of many particles has just been made liquid."""
    if len(excess := drops_of(state)[MAX_DROPS:]):
        state.particles.remove(excess)


def hash_grid(state: State) -> Grid:
    return Grid.covering(state.space, REACH, GRID_POINTS)


def those_with_room(state: State, born: Scalars) -> Scalars:
    """The newborn drops that there is room for. Water cannot be squeezed, so a narrow tap gives only so much."""
    grid = hash_grid(state)
    present = drops_of(state)
    cells = cells_of(grid, born[POSITION][:2].T)
    already = np.bincount(cells_of(grid, state.particles.live[:2, present].T), minlength=cells.max() + 1)[cells]
    # Count how many of the newborn are ahead of each one in the queue for its cell.
    queue = np.argsort(cells, kind="stable")
    ahead = np.empty_like(queue)
    ahead[queue] = np.arange(len(queue)) - np.searchsorted(cells[queue], cells[queue])
    cell_area = grid.space.size[0] * grid.space.size[1] / (grid.shape[0] * grid.shape[1])
    has_room: Flags = already + ahead < MOST_IN_A_CELL * cell_area / (REACH * REACH)
    return born[:, np.flatnonzero(has_room)[: max(MAX_DROPS - len(present), 0)]]
