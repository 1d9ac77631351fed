"""Where the world is wet, and what that does to fire and to grass.

Wetness is known for each cell of the layers' grid. A cell is wet if it and the eight around it hold enough drops.
"""

import numpy as np

from game.sim.base.particle_pool import AGE, LIFETIME, MASS, POSITION, SIZE, STYLE, VELOCITY
from game.sim.base.units import Scalars
from game.sim.entities import Effect, Emitter
from game.sim.entities.emitter import Source
from game.sim.layers.grid import grid_for
from game.sim.model.state import State
from game.sim.water.drops import drops_of
from game.sim.water.pressure import SPACING

DEEP = 0.45  # the least wetness that a boid counts as water. A full cell has 1.
UNDER_WATER = 0.7  # a flame goes out at this wetness. Just across a wall from a pool, the wetness is less.
BANK_CELLS = 4  # grass is watered this many cells from water
WATERED_GROWTH = 4.0  # times the usual growth

STEAM_ID = -1  # of the source that all steam belongs to. No placed thing has it.
STEAM = Emitter(
    (0.0, 0.0), "steam", lifetime=1.3, buoyancy=1.35, drag=1.5, swirl=2, bounce=0, shape="puff", size=0.008, growth=4,
    colour="#FFFFFF", middle_colour="#DDE6F2", end_colour="#C4CEDD", opacity=0.22, middle_opacity=0.1,
)  # fmt: skip
FLAMES_PER_PUFF = 6  # of steam


def wetness_of(state: State) -> Scalars | None:
    """How full of water each cell is, as (rows, columns), or None if the world has no water."""
    counts = _drops_in_cells(state)
    return None if counts is None else _wetness_from(counts, state)


def _drops_in_cells(state: State) -> Scalars | None:
    drops = drops_of(state)
    if not len(drops):
        return None
    grid = grid_for(state.size)
    cells = grid.cells_at(state.particles.live[:2, drops].T)
    return np.bincount(cells, minlength=grid.rows * grid.columns).reshape(grid.rows, grid.columns).astype(np.float32)


def _wetness_from(counts: Scalars, state: State) -> Scalars:
    grid = grid_for(state.size)
    return _sum_around(counts, 1, state) * np.float32(SPACING * SPACING / (9 * grid.width * grid.height))


def _sum_around(values: Scalars, reach: int, state: State) -> Scalars:
    """For each cell, the sum over the square of cells that are at most `reach` away."""
    for wraps in state.space.wraps[::-1]:  # first down the columns, and then, transposed, along the rows
        padded = np.pad(values, ((reach, reach), (0, 0)), "wrap" if wraps else "edge")
        values = np.add.reduce([padded[k : k + len(values)] for k in range(2 * reach + 1)]).T
    return np.ascontiguousarray(values)


def growth_factors(state: State) -> Scalars | None:
    """For each cell, how many times faster than usual grass grows there. None if there is no water or no growth."""
    if not any(layer.growth for layer in state.layers) or (wetness := wetness_of(state)) is None:
        return None
    is_near = _sum_around((wetness > DEEP / 2).astype(np.float32), BANK_CELLS, state) > 0
    return np.where(is_near, np.float32(WATERED_GROWTH), np.float32(1))


def put_out_fire(state: State) -> None:
    """Remove the flames that share a cell with a drop, or are under water. Some of them become steam."""
    is_fire = [each.emitter.effect == Effect.FEAR and not each.emitter.liquid for each in state.sources]
    if not any(is_fire) or (counts := _drops_in_cells(state)) is None:
        return
    douses = (counts > 0) | (_wetness_from(counts, state) > UNDER_WATER)
    live = state.particles.live
    flames = np.flatnonzero(np.repeat(is_fire, 2)[live[STYLE].astype(np.intp)])
    doused = flames[douses.take(grid_for(state.size).cells_at(live[POSITION][:2, flames].T))]
    is_puff = (np.arange(len(doused)) + state.tick) % FLAMES_PER_PUFF == 0
    if is_puff.any():
        puffs = doused[is_puff]
        for row, value in {AGE: 0, LIFETIME: STEAM.lifetime, MASS: 1, SIZE: STEAM.size}.items():
            live[row, puffs] = value
        live[VELOCITY, puffs] *= 0.5
        live[STYLE, puffs] = 2 * _steam_source(state)
    state.particles.remove(doused[~is_puff])


def _steam_source(state: State) -> int:
    """Its index. Like the source of an emitter that has been removed, it lasts as long as it has particles."""
    if all(each.id != STEAM_ID for each in state.sources):
        state.sources.append(Source(STEAM_ID, STEAM, STEAM.position))
    return next(index for index, each in enumerate(state.sources) if each.id == STEAM_ID)
