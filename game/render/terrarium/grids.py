"""Grids that are shown on request: the cells of the spatial hash, and the lines that edits snap to."""

import math

import numpy as np
from numpy.typing import NDArray

from game.render import hash_cells
from game.render.palette import ACCENT, TEXT, rgb
from game.render.raster.triangles.inputs import TRANSLUCENT, Triangles
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.ribbons import lines, path
from game.render.terrarium.triangles import packed, triangles
from game.sim.base.space import Space
from game.sim.model.state import State

CELL_COLOUR = rgb("#9CD2FF")
MOST_GRID_LINES = 40  # each way; a finer snapping grid shows only some of its lines
LINE_POINTS = 25  # in a line that follows the hills


def snapping_grid(projection: Projection, space: Space, spacing: float) -> Triangles:
    """Lines from the world's origin, draped over the ground."""
    width, depth, _ = space.size
    spacing *= math.ceil(max(width, depth) / spacing / (MOST_GRID_LINES + 0.5))
    along_y = np.meshgrid(np.arange(0, width, spacing), np.linspace(0, depth, LINE_POINTS), indexing="ij")
    along_x = np.meshgrid(np.linspace(0, width, LINE_POINTS), np.arange(0, depth, spacing))
    x, y = np.concatenate([along_y, along_x], axis=1)
    points = np.array([x, y, space.ground_height(x, y) + 0.008 * min(space.size)])
    return path(projection, points, packed(TEXT, 0.2), 1)


def cells(projection: Projection, state: State, selected: int | None) -> list[Triangles]:
    """A wire box round each cell that holds a plane, and a tinted block of those that the selected one searches."""
    space = state.space
    searched = hash_cells.searched_by(state, selected)
    starts, ends = _edges(hash_cells.occupancy(state) > 0, space)
    opacity = min(0.7, 14 / math.sqrt(1 + starts.shape[1])) * (0.75 if searched.any() else 1)  # many lines add up
    parts = [lines(projection, starts, ends, packed(CELL_COLOUR, max(opacity, 0.08)), 1.2)]
    if searched.any():
        parts += [_hull(searched, space), lines(projection, *_edges(searched, space), packed(ACCENT, 0.7), 1.2)]
    return parts


def _lattice(indices: NDArray[np.intp], shape: tuple[int, ...], space: Space) -> Points3D:
    """The (3, n) places of the cells' corners with these indices."""
    return np.asarray(indices * np.divide(space.size, shape)[:, None], float)


def _above_ground(points: Points3D, space: Space) -> Points3D:
    x, y, z = points
    return np.array([x, y, np.maximum(z, space.ground_height(x, y))])


def _edges(chosen: NDArray[np.bool_], space: Space) -> tuple[Points3D, Points3D]:
    """The (3, n) starts and ends of the lines round some cells.

    A shared edge comes once, and edges in line are joined.
    """
    corners = np.indices(np.add(chosen.shape, 1).tolist())
    x, y, z = _lattice(corners.reshape(3, -1), chosen.shape, space).reshape(corners.shape)
    aloft = z > space.ground_height(x, y)
    starts = []
    ends = []
    for axis in range(3):
        padded = np.moveaxis(np.pad(chosen, 1), axis, -1)
        open_air = np.moveaxis(aloft, axis, -1)
        drawn = padded[:-1, :-1] | padded[1:, :-1] | padded[:-1, 1:] | padded[1:, 1:]
        drawn[..., 1:-1] &= open_air[..., 1:] & (open_air[..., :-1] | (axis == 2))  # an upright may start underground
        turns = np.diff(drawn.astype(np.int8))  # at each corner: 1 where a line starts, and -1 where it ends
        starts.append(np.moveaxis(corners, axis + 1, -1)[:, turns > 0])
        ends.append(np.moveaxis(corners, axis + 1, -1)[:, turns < 0])
    first, last = (_above_ground(_lattice(np.hstack(each), chosen.shape, space), space) for each in (starts, ends))
    return first, last


def _hull(chosen: NDArray[np.bool_], space: Space) -> Triangles:
    """The faces between the chosen cells and the rest."""
    faces = []
    for axis in range(3):
        index = np.argwhere(np.diff(chosen, axis=axis, prepend=False, append=False)).T
        u, v = np.delete(np.eye(3, dtype=np.intp), axis, 0)[..., None]
        a, b, c, d = (_above_ground(_lattice(index + each, chosen.shape, space), space) for each in (0, u, u + v, v))
        faces += [(a, b, c), (c, d, a)]
    return triangles(TRANSLUCENT, np.concatenate(faces, axis=2), packed(ACCENT, 0.07))
