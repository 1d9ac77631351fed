"""Boids eat from the cells that they are on, and add to them.

Many boids may be on one cell. Their amounts are rounded to whole multiples of a tiny unit before they are added up, as
sums over neighbours are. Whole numbers add exactly, so the order of the boids cannot change the result.
"""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import DT, Scalars
from game.sim.layers.grid import grid_for
from game.sim.model.state import State

UNIT = 2.0**-24  # of a full cell

Amounts = NDArray[np.float64]
CellIndices = NDArray[np.intp]


def eat_and_lay(state: State) -> Scalars | None:
    """Let every boid eat and then lay, where it is now. Return the energy that each gained, or None if none eats."""
    if not state.any_species("eats", "lays"):
        return None
    cells = grid_for(state.size).cells_at(state.boids.position)
    gains = None
    for layer in state.layers:
        values = state.cells[layer.name].values
        if (bites := _per_tick(state, "eats", layer.name)) is not None:
            energy = (take(values, cells, bites) * layer.nutrition).astype(np.float32)
            gains = energy if gains is None else gains + energy
        if (deposits := _per_tick(state, "lays", layer.name)) is not None:
            add(values, cells, deposits)
    return gains


def take(values: Scalars, cells: CellIndices, wanted: Amounts) -> Amounts:
    """Take an amount from each of these cells, and return what each taker got.

    If a cell has too little for all who want from it, each gets the same share of what it wanted.
    """
    wanted = _whole_units(wanted)
    flat = values.ravel()
    demand = np.bincount(cells, wanted)[cells]  # on each taker's cell
    supply = flat[cells].astype(np.float64)
    taken = np.minimum(demand, supply)
    flat[cells] = supply - taken
    return wanted * (taken / np.maximum(demand, UNIT))


def add(values: Scalars, cells: CellIndices, amounts: Amounts) -> None:
    """Add an amount to each of these cells."""
    flat = values.ravel()
    flat[cells] += np.bincount(cells, _whole_units(amounts))[cells]  # a cell that is listed twice is written only once


def _whole_units(amounts: Amounts) -> Amounts:
    return np.rint(amounts / UNIT) * UNIT


def _per_tick(state: State, field: str, layer: str) -> Amounts | None:
    """How much of a layer each boid `eats` or `lays` in one tick, or None if no species does."""
    amounts = state.derived(_per_tick_by_species, field, layer)
    return None if amounts is None else amounts.take(state.boids.species)


def _per_tick_by_species(state: State, field: str, layer: str) -> Amounts | None:
    rates = np.array([dict(getattr(each, field)).get(layer, 0.0) for each in state.species])
    return rates * DT if rates.any() else None
