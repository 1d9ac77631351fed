"""A layer's paint with anti-aliased edges.

The simulation paints whole cells, so a slanted edge is a staircase. The view paints the same strokes again, and gives
each cell on an edge the share of it that the brush covers.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from game.render.raster.blur import blurred
from game.sim.base.kernels import Floats2
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.entities.capsule import capsule_gap
from game.sim.layers.grid import grid_for
from game.sim.layers.paint import FINEST_BRUSH
from game.sim.model.layer import BrushStroke, Layer
from game.sim.model.state import State


class Piece(NamedTuple):
    """One straight piece of a stroke. Its ends are normalised."""

    start: Point
    end: Point
    radius: float
    value: float


class Edges(NamedTuple):
    """What is needed to anti-alias the edges of anything that follows a layer's paint."""

    correction: Floats2  # the smooth paint less the simulation's
    paint_nearby: Floats2  # the simulation's paint, blurred. It is never quite 0, so it can be divided by.


class SmoothPaint:
    """Keeps the smooth paint of one layer. While the player draws, it adds only the pieces that are new."""

    def __init__(self) -> None:
        self._ground: tuple[Space, float] | None = None  # the space and the fill that the pieces were painted on
        self._strokes: tuple[BrushStroke, ...] | None = None
        self._pieces: list[Piece] = []
        self._paint = np.zeros((0, 0), np.float32)
        self._edges: Edges | None = None

    def of(self, layer: Layer, state: State) -> Floats2:
        ground = state.space, layer.fill
        if ground == self._ground and state.strokes is self._strokes:
            return self._paint
        pieces = [
            Piece(start, end, stroke.radius, stroke.value)
            for stroke in state.strokes
            if stroke.layer == layer.name
            for start, end in itertools.pairwise((stroke.path[0], *stroke.path))  # the first piece is a dab
        ]
        if ground != self._ground or pieces[: len(self._pieces)] != self._pieces:
            self._paint = np.full_like(state.cells[layer.name].paint, layer.fill)
            self._pieces = []
        for piece in pieces[len(self._pieces) :]:
            _add_piece(self._paint, piece, state.space)
        self._edges = None
        self._ground = ground
        self._strokes = state.strokes
        self._pieces = pieces
        return self._paint

    def edges_of(self, layer: Layer, state: State) -> Edges:
        smooth = self.of(layer, state)
        if self._edges is None:
            paint = state.cells[layer.name].paint
            self._edges = Edges(smooth - paint, blurred(paint, state.space.wraps) + np.float32(1e-6))
        return self._edges


def _add_piece(paint: Floats2, piece: Piece, space: Space) -> None:
    """Bring each cell toward the piece's value: all the way under the brush, and part of the way on its edge."""
    grid = grid_for(space.size)
    cell = max(grid.width, grid.height)
    radius = max(piece.radius, FINEST_BRUSH * cell)
    indices = []
    offsets = []
    halves = []
    for axis, (count, side) in enumerate(((grid.columns, grid.width), (grid.rows, grid.height))):
        middle = (piece.start[axis] + piece.end[axis]) / 2 * space.size[axis]
        half = (piece.end[axis] - piece.start[axis]) / 2 * space.size[axis]
        reach = abs(half) + min(radius, space.size[axis]) + cell
        near = np.arange(math.floor((middle - reach) / side), math.ceil((middle + reach) / side))
        if not space.wraps[axis]:
            near = near[(near >= 0) & (near < count)]
        indices.append(near % count)
        offsets.append((near + 0.5) * side - middle)
        halves.append(half)
    gap = capsule_gap((offsets[0][None, :], offsets[1][:, None], 0.0), (halves[0], halves[1], 0.0), radius)[0]
    uncovered = np.clip(0.5 + gap / cell, 0, 1).astype(np.float32).ravel()
    cells = (indices[1][:, None] * grid.columns + indices[0]).ravel()
    # Limits, unlike a blend, give the same edge however many pieces overlap on it.
    np.maximum.at(paint.ravel(), cells, piece.value - uncovered)
    np.minimum.at(paint.ravel(), cells, piece.value + uncovered)
