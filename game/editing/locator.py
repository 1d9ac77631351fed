"""Finds places and lengths in a world from what is on screen, in the same way in 2D and in 3D."""

import math

from game.render.view import Pixel, View
from game.sim.base.units import Point

FLYING_HEIGHT = 0.35  # the share of the way from the ground to the ceiling at which tools act on planes
_NUDGE = 1e-3  # world units
_RESTING = 0.005  # world units: a point this near to a surface is on it


class Locator:
    def __init__(self, view: View) -> None:
        self._view = view

    @property
    def middle(self) -> Point:
        """The place in the middle of the view."""
        width, height = self._view.size
        return self._view.to_world((width / 2, height / 2))

    def position_of(self, row: int) -> Point:
        """Where the boid in this row is."""
        return tuple(self._view.simulation.state.boids.position[row].tolist())

    def ground_under(self, point: Point) -> Point:
        """The place on the ground under a point in 3D. In 2D it is the point itself."""
        space = self._view.simulation.state.space
        return point if space.dimensions == 2 else (*point[:2], float(space.ground_height(point[0], point[1])))

    def surface_at(self, pixel: Pixel) -> Point:
        """The place that is seen at a pixel. In 3D it is on a rock or on the ground, whichever is in front."""
        return self._view.rock_at(pixel) or self._view.to_world(pixel)

    def is_on_surface(self, point: Point) -> bool:
        """Whether a point of a 3D world is on the ground or on a rock."""
        state = self._view.simulation.state
        height = point[2] - self.ground_under(point)[2]
        gaps = (rock.distance_to(point, state.space) for rock in state.obstacles)
        return any(abs(gap) < _RESTING for gap in (height, *gaps))

    def at_flying_height(self, point: Point) -> Point:
        """The place above a point on a surface at which planes fly. In 2D it is the point itself."""
        size = self._view.simulation.state.size
        return point if len(size) == 2 else (*point[:2], point[2] + FLYING_HEIGHT * (size[2] - point[2]))

    def length_of(self, points: float, at: Point) -> float:
        """The length in world units that looks `points` long on screen at this place."""
        here = self._view.to_screen(at)

        def pixels_for(x: float, y: float) -> float:
            there = self._view.to_screen((at[0] + x, at[1] + y, *at[2:]))
            return math.dist(here, there) if here and there else 0.0

        # Take a small step both ways, and keep the shorter on screen, because one of them may cross a seam.
        along_x = min(pixels_for(_NUDGE, 0), pixels_for(-_NUDGE, 0))
        along_y = min(pixels_for(0, _NUDGE), pixels_for(0, -_NUDGE))
        pixels = max(along_x, along_y)  # in 3D, an axis that points at the camera looks shorter than it is
        return points * self._view.scale * _NUDGE / pixels if pixels else 0.0
