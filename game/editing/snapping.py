"""Snapping: while it is on, things are placed on a grid and aimed in steps of 15°."""

import math

from game.editing.locator import Locator
from game.render.view import Pixel, View
from game.sim.base.units import Point

GRID = 0.05  # world units between the grid's lines, in a world about 1 high
ANGLE_STEP = 15  # degrees


class Snapping:
    def __init__(self, view: View, locator: Locator) -> None:
        self._view = view
        self._locator = locator
        self.on = False

    def toggle(self) -> None:
        self.on = not self.on

    @property
    def grid(self) -> float:
        """World units between the grid's lines, or 0 while snapping is off. It doubles when the world's size does."""
        if not self.on:
            return 0.0
        shorter_side = min(self._view.simulation.state.size[:2])
        return GRID * 2.0 ** round(math.log2(shorter_side))

    def snapped(self, point: Point) -> Point:
        """While snapping, the nearest crossing of the grid. In 3D that is on the ground."""
        grid = self.grid
        return self._locator.ground_under(tuple(round(round(x / grid) * grid, 9) for x in point)) if grid else point

    def point_at(self, pixel: Pixel) -> Point:
        """Where a thing goes that is placed at a pixel. The grid lies on the ground, so a place on a rock is exact."""
        return self._view.rock_at(pixel) or self.snapped(self._view.to_world(pixel))

    def bearing(self, x: float, y: float) -> int:
        """The direction of a vector in whole degrees or, while snapping, in steps of 15."""
        step = ANGLE_STEP if self.on else 1
        return step * round(math.degrees(math.atan2(y, x)) / step)
