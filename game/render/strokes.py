"""Smooth, translucent lines, rings and discs, collected and then painted in one go. Any coordinates are safe."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.palette import FIELD, Colour, mix
from game.render.raster.capsules import LARGEST_NUMBER, NO_HOLE, PATH_SEGMENT, Stroke, paint_strokes
from game.render.raster.pixels import PIXELS_PER_QUICK_BAND, bands_for, canvas_of, pack
from game.sim.base import kernels

Spot = Sequence[float]  # x and y, in pixels


class Strokes:
    """A batch of strokes, each with its colour and opacity. The views call such a batch `ink`."""

    def __init__(self) -> None:
        self._strokes: list[tuple[Stroke, Colour, float]] = []

    def line(self, start: Spot, end: Spot, width: float, colour: Colour, opacity: float = 1.0) -> None:
        """A line with round ends."""
        self._strokes.append((Stroke(start[0], start[1], end[0], end[1], width / 2), colour, opacity))

    def path(self, points: Sequence[Spot], width: float, colour: Colour, opacity: float = 1.0) -> None:
        """Straight lines through the points, whose joints do not show."""
        for start, end in itertools.pairwise(points):
            self._strokes.append((Stroke(start[0], start[1], end[0], end[1], width / 2, PATH_SEGMENT), colour, opacity))

    def disc(self, centre: Spot, radius: float, colour: Colour, opacity: float = 1.0) -> None:
        self.line(centre, centre, 2 * radius, colour, opacity)

    def glow(self, centre: Spot, radius: float, colour: Colour, opacity: float = 1.0) -> None:
        """A disc that fades from its centre to nothing."""
        x, y = centre[0], centre[1]
        self._strokes.append((Stroke(x, y, x, y, radius, NO_HOLE, radius), colour, opacity))

    def ring(
        self, centre: Spot, radius: float, width: float, colour: Colour, opacity: float = 1.0,
        facing: float = 0.0, opening: float = math.pi,
    ) -> None:  # fmt: skip
        """A circle, or the arc of it that reaches `opening` radians either side of `facing`."""
        x = centre[0]
        y = centre[1]
        hole = max(radius - width / 2, NO_HOLE)
        self._strokes.append((Stroke(x, y, x, y, radius + width / 2, hole, 1.0, facing, opening), colour, opacity))

    def arrow(self, start: Spot, end: Spot, width: float, colour: Colour, opacity: float = 1.0) -> None:
        self.line(start, end, width, colour, opacity)
        back = math.atan2(start[1] - end[1], start[0] - end[0])
        barb = min(3 + 2.5 * width, math.dist(start, end) / 2)
        for angle in (back - 0.5, back + 0.5):
            self.line(end, toward(end, angle, barb), width, colour, opacity)

    def paint(self, surface: pygame.Surface) -> None:
        """Draw the strokes in the order that they were added, and empty the batch."""
        strokes = self._strokes
        self._strokes = []
        if not strokes:
            return
        if kernels.fast(paint_strokes):
            table = np.fromiter(itertools.chain.from_iterable(stroke for stroke, _, _ in strokes), np.float64)
            paints = np.array([pack(colour, min(max(opacity, 0), 1)) for _, colour, opacity in strokes], np.uint32)
            bands = bands_for(surface.get_clip(), PIXELS_PER_QUICK_BAND)
            paint_strokes.split(bands, *canvas_of(surface), table.reshape(len(strokes), -1), paints)
        else:
            for stroke, colour, opacity in strokes:
                _paint_with_pygame(surface, stroke, colour, min(max(opacity, 0), 1))


def toward(start: Spot, angle: float, distance: float) -> tuple[float, float]:
    """The point at a distance from `start`, in the direction `angle` (radians, clockwise on the screen)."""
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


def _paint_with_pygame(surface: pygame.Surface, stroke: Stroke, colour: Colour, opacity: float) -> None:
    """Draw one stroke without numba.

    pygame draws no translucent shapes. So a line's colour is mixed with the background's, and a faint fill is added as
    light.
    """
    x, y, end_x, end_y, radius, hole, blur, _, opening = stroke
    if blur > 1 or not sum(map(abs, stroke)) < LARGEST_NUMBER:
        return
    clip = surface.get_clip()
    box = pygame.FRect(min(x, end_x), min(y, end_y), abs(end_x - x), abs(end_y - y))
    if not (box := box.inflate(2 * radius + 2, 2 * radius + 2).clip(clip)):
        return
    is_round = (x, y) == (end_x, end_y)
    width = radius - hole if hole > 0 else 2 * radius
    ink = mix(FIELD, colour, opacity * min(width, 1))
    if width > 8 and opacity < 0.5:
        area = pygame.Rect(box)
        patch = pygame.Surface(area.size, depth=32)
        pygame.draw.polygon(patch, mix((0, 0, 0), colour, opacity), (_outline(stroke, clip) - area.topleft).tolist())
        surface.blit(patch, area, special_flags=pygame.BLEND_RGB_ADD)
    elif opacity < 0.1:  # it would be a dark line over anything brighter than the field
        return
    elif is_round and opening >= math.pi and radius < 400:
        pygame.draw.aacircle(surface, ink, (x, y), radius, max(1, round(width)) if hole > 0 else 0)
    elif not is_round and width < 4:
        if ends := pygame.FRect(clip).inflate(4, 4).clipline(x, y, end_x, end_y):
            pygame.draw.aaline(surface, ink, ends[0], ends[1], max(1, round(width)))
    else:
        corners = _outline(stroke, clip).tolist()
        if width > 1.5:
            pygame.draw.polygon(surface, ink, corners)
        pygame.draw.aalines(surface, ink, True, corners)


def _outline(stroke: Stroke, clip: pygame.Rect) -> NDArray[np.float64]:
    """A stroke as a polygon.

    It is cut off just outside the clip, because pygame would visit every row of a huge one.
    """
    x, y, end_x, end_y, radius, hole, _, facing, opening = stroke
    turns = np.linspace(-1, 1, int(min(max(8 * math.sqrt(radius), 8), 2000)))
    if (x, y) == (end_x, end_y):
        rim = np.exp(1j * (facing + opening * turns))
        inner = rim[::-1] * max(hole, 0) if hole > 0 or opening < math.pi else rim[:0]
        corners = complex(x, y) + np.concatenate([rim * radius, inner])
    else:
        start, end = complex(x, y), complex(end_x, end_y)
        cap = radius * np.exp(0.5j * math.pi * turns) * (end - start) / abs(end - start)
        corners = np.concatenate([end + cap, start - cap])
    points = np.stack([corners.real, corners.imag], axis=1)
    return _cut(points, clip.inflate(8, 8))


def _cut(points: NDArray[np.float64], room: pygame.Rect) -> NDArray[np.float64]:
    """Clamp a polygon to a rectangle. Corners are added where it crosses the sides, so the inside is unchanged."""
    if (points.min(axis=0) >= room.topleft).all() and (points.max(axis=0) <= room.bottomright).all():
        return points
    for axis, limit in ((0, room.left), (0, room.right), (1, room.top), (1, room.bottom)):
        beyond = points[:, axis] - limit
        sides = np.flatnonzero(beyond * np.roll(beyond, -1) < 0)
        if len(sides):
            ends = (sides + 1) % len(points)
            share = beyond[sides] / (beyond[sides] - beyond[ends])
            points = np.insert(
                points, sides + 1, points[sides] + share[:, None] * (points[ends] - points[sides]), axis=0
            )
    return np.clip(points, room.topleft, room.bottomright)
