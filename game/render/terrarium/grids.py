"""Grids that are shown on request: the lines on the ground that edits snap to."""

import math

import numpy as np

from game.render.palette import TEXT
from game.render.terrarium.projection import Projection
from game.render.terrarium.ribbons import path
from game.render.terrarium.triangles import Triangles, packed
from game.sim.space.bounds import Space

MOST_LINES = 40  # each way; a finer snapping grid shows only some of its lines
JOINTS = 25  # in a line that follows the hills


def snapping_grid(projection: Projection, space: Space, spacing: float) -> Triangles:
    """Lines from the world's origin, draped over the ground."""
    width, depth, _ = space.size
    spacing *= math.ceil(max(width, depth) / spacing / (MOST_LINES + 0.5))
    along_y = np.meshgrid(np.arange(0, width, spacing), np.linspace(0, depth, JOINTS), indexing="ij")
    along_x = np.meshgrid(np.linspace(0, width, JOINTS), np.arange(0, depth, spacing))
    x, y = np.concatenate([along_y, along_x], axis=1)
    points = np.array([x, y, space.ground_height(x, y) + 0.008 * min(space.size)])
    return path(projection, points, packed(TEXT, 0.2), 1)
