"""What a layer does by itself in one tick: it grows back toward its paint, spreads, and fades. Fire burns it too.

Spreading is diffusion, solved by the explicit finite-volume method. Between each two cells that touch, an amount flows
that is in proportion to their difference. What one cell loses the other gains, so the total never changes. The method
is stable only if a cell gives away less than it has, so fast diffusion is done in several short steps.
"""

import math

import numpy as np

from game.sim.base import kernels
from game.sim.base.exponential import share_per_tick
from game.sim.base.kernels import Floats2, Numeric, kernel
from game.sim.base.particle_pool import POSITION, STYLE
from game.sim.base.units import DT, Scalars
from game.sim.contact.clearance import barred, within
from game.sim.contact.surfaces import NO_KEY
from game.sim.entities import Effect
from game.sim.layers.grid import LayerGrid, grid_for
from game.sim.model.layer import Layer
from game.sim.model.state import State

MAX_FLOW = 0.2  # the share of a difference that may cross one side of a cell in one step. Above 1/4 it is unstable.
TRACE = np.float32(1e-20)  # less than this counts as nothing. Processors are very slow with far smaller numbers.


def change_layers(state: State, watering: Scalars | None = None) -> None:
    """`watering` says for each cell how many times faster than usual an edible layer grows there."""
    for layer in state.layers:
        cells = state.cells[layer.name]
        values = cells.values
        if layer.growth:
            share: Numeric = np.float32(share_per_tick(layer.growth))
            if watering is not None and is_edible(layer, state):
                share = np.minimum(share * watering, 1)
            values += share * np.maximum(cells.paint - values, 0)
        if layer.diffusion:
            _diffuse(values, layer.diffusion, grid_for(state.size), *state.derived(_open_sides))
        if layer.decay:
            values *= np.float32(1 - share_per_tick(layer.decay))
        if layer.diffusion or layer.decay:
            values *= values >= TRACE


def burn_layers(state: State) -> None:
    """Each particle of fire clears its cell of every layer that can be eaten."""
    is_fire = [source.emitter.effect == Effect.FEAR for source in state.sources]
    if any(is_fire) and (edible := [layer.name for layer in state.layers if is_edible(layer, state)]):
        live = state.particles.live
        flames = live[POSITION][:2, np.repeat(is_fire, 2)[live[STYLE].astype(np.intp)]]  # each source has two styles
        burning = grid_for(state.size).cells_at(flames.T)
        for name in edible:
            np.put(state.cells[name].values, burning, 0)


def is_edible(layer: Layer, state: State) -> bool:
    return layer.nutrition > 0 or any(layer.name in dict(each.eats) for each in state.species)


def _open_sides(state: State) -> tuple[Scalars, Scalars]:
    """For each cell, 1 if its right side is open and 0 if it is shut. Then the same for its bottom side.

    A side is shut if anything solid lies between the middles of its two cells. Gates count as solid.
    """
    grid = grid_for(state.size)
    centres = grid.centres().reshape(grid.rows, grid.columns, 2)
    points = centres.reshape(-1, 2)
    solid = within(state.surfaces, points, 0, NO_KEY).reshape(grid.rows, grid.columns)
    sides = []
    for array_axis, wraps in zip((1, 0), state.space.wraps, strict=True):
        neighbours = np.roll(centres, -1, array_axis).reshape(-1, 2)
        shut = barred(state.surfaces, points, neighbours, NO_KEY).reshape(solid.shape)
        shut |= solid | np.roll(solid, -1, array_axis)
        if not wraps:
            shut.swapaxes(0, array_axis)[-1] = True  # the last cells have no neighbour on that side
        sides.append((~shut).astype(np.float32))
    return sides[0], sides[1]


def _diffuse(values: Scalars, diffusion: float, grid: LayerGrid, open_right: Scalars, open_below: Scalars) -> None:
    across = diffusion * DT / (grid.width * grid.width)
    down = diffusion * DT / (grid.height * grid.height)
    steps = max(math.ceil(max(across, down) / MAX_FLOW), 1)
    step = _fast_step if kernels.fast(_fast_step) else _step
    for _ in range(steps):
        step(values, open_right, open_below, np.float32(across / steps), np.float32(down / steps))


def _step(values: Floats2, open_right: Floats2, open_below: Floats2, across: np.float32, down: np.float32) -> None:
    """One step of diffusion. `across` and `down` are the shares of a difference that flow along each axis."""
    from_right = (np.roll(values, -1, axis=1) - values) * open_right * across
    from_below = (np.roll(values, -1, axis=0) - values) * open_below * down
    # What flows into a cell from its right is what that neighbour loses to its left.
    values += (from_right - np.roll(from_right, 1, axis=1)) + (from_below - np.roll(from_below, 1, axis=0))


@kernel
def _fast_step(values: Floats2, open_right: Floats2, open_below: Floats2, across: np.float32, down: np.float32) -> None:
    """The fast form of `_step`, with the same bits. It works row by row, and keeps only that row's flows."""
    rows, columns = values.shape
    last = columns - 1
    from_right = np.empty(columns + 1, np.float32)  # shifted by one: the first is the flow across the left edge
    from_below = np.empty(columns, np.float32)
    across_seam = (values[0] - values[rows - 1]) * open_below[rows - 1] * down
    to_above = across_seam.copy()
    for row in range(rows):
        here = values[row]
        for k in range(last):
            from_right[k + 1] = (here[k + 1] - here[k]) * open_right[row, k] * across
        from_right[0] = from_right[columns] = (here[0] - here[last]) * open_right[row, last] * across
        if row == rows - 1:
            from_below[:] = across_seam
        else:
            for k in range(columns):
                from_below[k] = (values[row + 1, k] - here[k]) * open_below[row, k] * down
        for k in range(columns):
            here[k] += (from_right[k + 1] - from_right[k]) + (from_below[k] - to_above[k])
            to_above[k] = from_below[k]
