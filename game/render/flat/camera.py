"""Maps a 2D world onto the view. Along an axis that wraps, the world repeats to fill it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.raster.particles.transform import ScreenTransform
from game.render.repeats import repeats_in_view
from game.render.view import Pixel
from game.sim.base.space import Space
from game.sim.base.units import Point

CLOSEST = 0.06  # world units across the shorter side of the view, at full zoom
MOST_REPEATS = 3  # along each axis; beyond these, a very narrow world leaves the view empty


@dataclass(frozen=True)
class Camera:
    space: Space
    size: tuple[int, int]  # of the view, in pixels
    centre: Point  # the place in the middle of the view
    magnification: float = 1.0  # at 1 the whole world just fits

    @classmethod
    def aimed(cls, space: Space, size: tuple[int, int], centre: Point, magnification: float) -> Self:
        """The camera nearest to the one asked for that neither zooms out of range nor looks past an edge."""
        fitting = cls(space, size, centre).scale
        magnification = max(min(magnification, min(size) / CLOSEST / fitting), 1)
        middle = []
        for at, extent, wraps, pixels in zip(centre, space.size, space.wraps, size, strict=True):
            half = min(pixels / (fitting * magnification), extent) / 2
            middle.append(at % extent if wraps else min(max(at, half), extent - half))
        return cls(space, size, tuple(middle), magnification)

    @cached_property
    def scale(self) -> float:
        """Pixels to a world unit."""
        return self.magnification * min(self.size[0] / self.space.size[0], self.size[1] / self.space.size[1])

    @cached_property
    def origin(self) -> Pixel:
        """The pixel of the world's top left corner."""
        return self.size[0] / 2 - self.centre[0] * self.scale, self.size[1] / 2 - self.centre[1] * self.scale

    @cached_property
    def periods(self) -> tuple[float, float]:
        """Per axis, the pixels after which the picture repeats, or zero."""
        size = self.space.size
        wraps = self.space.wraps
        return size[0] * self.scale * wraps[0], size[1] * self.scale * wraps[1]

    @cached_property
    def viewport(self) -> pygame.Rect:
        """The part of the view that shows the world."""
        width, height = (
            min(pixels, math.ceil(MOST_REPEATS * period or extent * self.scale))
            for pixels, period, extent in zip(self.size, self.periods, self.space.size, strict=True)
        )
        return pygame.Rect((self.size[0] - width) // 2, (self.size[1] - height) // 2, width, height)

    @property
    def transform(self) -> ScreenTransform:
        x, y = self.origin
        scale = self.scale
        return ScreenTransform.of(np.array([[scale, 0, 0, x], [0, scale, 0, y], [0, 0, 0, 1]]), scale, self.periods)

    def under(self, pixel: Pixel) -> Point:
        """The place at a pixel, which may lie outside the world."""
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale

    def pixel_of(self, point: Point) -> Pixel:
        """Of all the repeats of a place, the one nearest the middle of the view."""
        x, y = self.space.offset(self.centre, point).tolist()
        return self.size[0] / 2 + x * self.scale, self.size[1] / 2 + y * self.scale

    def pixels_of(self, point: Point, margin: float) -> list[Pixel]:
        """Every repeat of a place within `margin` pixels of the viewport."""
        spots = []
        for axis, period in enumerate(self.periods):
            extra = min(margin, period) if period else margin
            at = self.origin[axis] + point[axis] * self.scale
            low = self.viewport.topleft[axis] - extra
            high = self.viewport.bottomright[axis] + extra
            if period:
                turns = range(math.ceil((low - at) / period), math.ceil((high - at) / period))
                spots.append([at + k * period for k in turns])
            else:
                spots.append([at] if low <= at < high else [])
        return [(x, y) for x in spots[0] for y in spots[1]]

    def repeats_in_view(self, points: NDArray[np.float32], margin: float) -> tuple[NDArray[np.intp], NDArray[Any]]:
        """`pixels_of` for (2, n) places at once. Return the index of each repeat's place, and the (2, m) pixels."""
        spots = points * np.float32(self.scale)
        spots += np.array(self.origin, np.float32)[:, None]
        return repeats_in_view(spots, self.viewport, self.periods, margin)
