"""Turns a layer's fill and its brush strokes into the paint of each cell."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.sim.base.space import Space
from game.sim.base.units import Point, Scalars
from game.sim.entities.capsule import capsule_gap
from game.sim.layers.grid import grid_for
from game.sim.model.layer import BrushStroke, Cells, Layer
from game.sim.model.state import State

Indices = NDArray[np.intp]

FINEST_BRUSH = 0.71  # cells of radius: from the middle of a cell to just past its corner


def brush(cells: Cells, stroke: BrushStroke, space: Space) -> None:
    """Set both the paint and the present values under a stroke."""
    for covered in _covered_cells(stroke, space):
        cells.paint[covered] = stroke.value
        cells.values[covered] = stroke.value


def set_layers(state: State, layers: tuple[Layer, ...], strokes: tuple[BrushStroke, ...]) -> None:
    """Give a world these layers and strokes. Wherever that changes a layer's paint, its values change with it."""
    fills_before = {each.name: each.fill for each in state.layers}
    cells = {}
    for layer in layers:
        own = [each for each in strokes if each.layer == layer.name]
        old = state.cells.get(layer.name)
        if (
            old
            and layer.fill == fills_before[layer.name]
            and own == [each for each in state.strokes if each.layer == layer.name]
        ):
            cells[layer.name] = old
            continue
        paint = _paint_of(layer, own, state.space)
        cells[layer.name] = Cells(paint, np.where(paint == old.paint, old.values, paint) if old else paint.copy())
    state.layers = layers
    state.strokes = strokes
    state.cells = cells


def _paint_of(layer: Layer, strokes: list[BrushStroke], space: Space) -> Scalars:
    grid = grid_for(space.size)
    paint = np.full((grid.rows, grid.columns), layer.fill, np.float32)
    for stroke in strokes:
        for covered in _covered_cells(stroke, space):
            paint[covered] = stroke.value
    return paint


def _covered_cells(stroke: BrushStroke, space: Space) -> Iterator[tuple[Indices, Indices]]:
    """The rows and columns of the cells under each straight piece of a stroke."""
    points = [(x * space.size[0], y * space.size[1]) for x, y in stroke.path]
    for start, end in itertools.pairwise(points * 2 if len(points) == 1 else points):
        yield _under_line(start, end, stroke.radius, space)


def _under_line(start: Point, end: Point, radius: float, space: Space) -> tuple[Indices, Indices]:
    """The cells whose middles are within `radius` of a line. The finest brush still covers the cells on the line."""
    grid = grid_for(space.size)
    radius = max(radius, FINEST_BRUSH * max(grid.width, grid.height))
    columns = _span(start[0], end[0], radius, grid.width, grid.columns, space.wraps[0])
    rows = _span(start[1], end[1], radius, grid.height, grid.rows, space.wraps[1])
    x = (columns[None, :] + 0.5) * grid.width - (start[0] + end[0]) / 2
    y = (rows[:, None] + 0.5) * grid.height - (start[1] + end[1]) / 2
    half = ((end[0] - start[0]) / 2, (end[1] - start[1]) / 2, 0.0)
    row, column = np.nonzero(capsule_gap((x, y, 0.0), half, radius)[0] <= 0)
    return rows[row] % grid.rows, columns[column] % grid.columns


def _span(start: float, end: float, radius: float, cell: float, count: int, wraps: bool) -> Indices:
    """Along one axis, the cells that a brush may touch. If the axis wraps, their indices may run past its ends."""
    reach = min(radius, count * cell)  # any farther would only cover the same cells again
    first = int((min(start, end) - reach) // cell)
    last = int((max(start, end) + reach) // cell)
    return np.arange(first, last + 1) if wraps else np.arange(max(first, 0), min(last, count - 1) + 1)
