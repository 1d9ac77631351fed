"""Smooth, translucent lines, rings and discs, collected and then painted in one go. Any coordinates are safe."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.palette import FIELD, Colour, mix
from game.render.pixels import ClipRect, band, bands_for, canvas_of, over, pack, ribbon, span
from game.sim.base import kernels
from game.sim.base.kernels import Doubles1, Doubles2, Numeric, Pixels1, formula, kernel

Spot = Sequence[float]  # x and y, in pixels

FARTHEST = 1e8  # pixels; a stroke with larger numbers, or with NaN, is left out
SOLID, RIBBON = -1.0, -2.0  # in place of a hole's radius: no hole, and one leg of a path
X, Y, END_X, END_Y, RADIUS, HOLE, BLUR, FACING, OPENING = range(9)  # a `Stroke` as a row of the kernel's table


class Stroke(NamedTuple):
    """All within `radius` of a line segment and outside `hole`, as far as `opening` radians either side of `facing`."""

    x: float
    y: float
    end_x: float
    end_y: float
    radius: float
    hole: float = SOLID
    blur: float = 1.0  # the width of its outer edge
    facing: float = 0.0
    opening: float = math.pi


class Strokes:
    """A batch of strokes, each with its colour and opacity."""

    def __init__(self) -> None:
        self._strokes: list[tuple[Stroke, Colour, float]] = []

    def line(self, start: Spot, end: Spot, width: float, colour: Colour, opacity: float = 1.0) -> None:
        """A line with round ends."""
        self._strokes.append((Stroke(start[0], start[1], end[0], end[1], width / 2), colour, opacity))

    def path(self, points: Sequence[Spot], width: float, colour: Colour, opacity: float = 1.0) -> None:
        for start, end in itertools.pairwise(points):
            self._strokes.append((Stroke(start[0], start[1], end[0], end[1], width / 2, RIBBON), colour, opacity))

    def disc(self, centre: Spot, radius: float, colour: Colour, opacity: float = 1.0) -> None:
        self.line(centre, centre, 2 * radius, colour, opacity)

    def glow(self, centre: Spot, radius: float, colour: Colour, opacity: float = 1.0) -> None:
        """A disc that fades from its centre to nothing."""
        x, y = centre[0], centre[1]
        self._strokes.append((Stroke(x, y, x, y, radius, SOLID, radius), colour, opacity))

    def ring(
        self, centre: Spot, radius: float, width: float, colour: Colour, opacity: float = 1.0,
        facing: float = 0.0, opening: float = math.pi,
    ) -> None:  # fmt: skip
        """A circle, or the arc of it that reaches `opening` radians either side of `facing`."""
        x, y, hole = centre[0], centre[1], max(radius - width / 2, SOLID)
        self._strokes.append((Stroke(x, y, x, y, radius + width / 2, hole, 1.0, facing, opening), colour, opacity))

    def arrow(self, start: Spot, end: Spot, width: float, colour: Colour, opacity: float = 1.0) -> None:
        self.line(start, end, width, colour, opacity)
        back = math.atan2(start[1] - end[1], start[0] - end[0])
        barb = min(3 + 2.5 * width, math.dist(start, end) / 2)
        for angle in (back - 0.5, back + 0.5):
            self.line(end, toward(end, angle, barb), width, colour, opacity)

    def paint(self, surface: pygame.Surface) -> None:
        """Draw everything in the order given, and forget it."""
        strokes, self._strokes = self._strokes, []
        if not strokes:
            return
        if kernels.fast():
            table = np.fromiter(itertools.chain.from_iterable(stroke for stroke, _, _ in strokes), np.float64)
            paints = np.array([pack(colour, min(max(opacity, 0), 1)) for _, colour, opacity in strokes], np.uint32)
            _paint.split(bands_for(surface.get_clip()), *canvas_of(surface), table.reshape(len(strokes), -1), paints)
        else:
            for stroke, colour, opacity in strokes:
                _paint_with_pygame(surface, stroke, colour, min(max(opacity, 0), 1))


def toward(start: Spot, angle: float, distance: float) -> tuple[float, float]:
    return start[0] + distance * math.cos(angle), start[1] + distance * math.sin(angle)


@formula
def _fill_row(row: Pixels1, x: np.float32, y: np.float32, stroke: Doubles1, wedge: Numeric, paint: np.uint32) -> None:
    """Paint a run of pixels whose first lies at (x, y) from the stroke's start. The loop has no branch."""
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    dx, dy = np.float32(stroke[END_X] - stroke[X]), np.float32(stroke[END_Y] - stroke[Y])
    per_length = one / max(dx * dx + dy * dy, np.float32(1e-9))
    radius, hole, sharpness = np.float32(stroke[RADIUS]), np.float32(stroke[HOLE]), np.float32(1 / stroke[BLUR])
    ahead_x, ahead_y, cos, sin = np.float32(wedge[0]), np.float32(wedge[1]), np.float32(wedge[2]), np.float32(wedge[3])
    whole, soft = one if stroke[OPENING] >= math.pi else zero, stroke[BLUR] > 1
    for k in range(len(row)):
        px = x + np.float32(np.int32(k))
        along = min(max((px * dx + y * dy) * per_length, zero), one)
        gap_x, gap_y = px - along * dx, y - along * dy
        distance = np.sqrt(gap_x * gap_x + gap_y * gap_y)
        cover = min(max((radius + half - distance) * sharpness, zero), one)
        cover = (cover * cover if soft else cover) - min(max(hole + half - distance, zero), one)
        ahead, aside = px * ahead_x + y * ahead_y, abs(y * ahead_x - px * ahead_y)
        inside = ahead * sin - aside * cos  # the distance from the wedge's edge, where that edge is the nearest part
        inside = inside if ahead * cos + aside * sin > zero else (distance if inside >= zero else -distance)
        cover *= max(min(inside + half, one), whole)
        row[k] = over(row[k], paint, np.int32(cover * np.float32(256)))


@formula
def _fill(pixels: Pixels1, clip: ClipRect, stroke: Doubles1, paint: np.uint32) -> None:
    """Visit only the pixels near a stroke: in each row one run, or two with the hole between them."""
    pitch, left, top, right, bottom = clip
    x, y, dx, dy = stroke[X], stroke[Y], stroke[END_X] - stroke[X], stroke[END_Y] - stroke[Y]
    reach, hole = stroke[RADIUS] + 0.5, max(stroke[HOLE] - 0.5, 0.0)
    wedge = math.cos(stroke[FACING]), math.sin(stroke[FACING]), math.cos(stroke[OPENING]), math.sin(stroke[OPENING])
    first_row, end_row = span(y + min(dy, 0.0) - reach, y + max(dy, 0.0) + reach, top, bottom)
    for row in range(first_row, end_row):
        down = row + 0.5 - y
        a, b, wide = 0.0, dx, reach
        if dy != 0:
            a, b = dx * min(max((down - reach) / dy, 0.0), 1.0), dx * min(max((down + reach) / dy, 0.0), 1.0)
        else:
            wide = math.sqrt(max(reach * reach - down * down, 0.0))
        first, end = span(x + min(a, b) - wide, x + max(a, b) + wide, left, right)
        empty = math.sqrt(max(hole * hole - down * down, 0.0))
        gap, resume = span(x - empty, x + empty, first, end)
        for start, stop in ((first, gap), (resume, end)):
            run = pixels[row * pitch + start : row * pitch + stop]
            _fill_row(run, np.float32(start + 0.5 - x), np.float32(down), stroke, wedge, paint)


@kernel
def _paint(part: int, parts: int, pixels: Pixels1, clip: ClipRect, strokes: Doubles2, paints: Pixels1) -> None:
    clip = band(clip, part, parts)
    for k in range(len(strokes)):
        stroke = strokes[k]
        if not np.abs(stroke).sum() < FARTHEST:
            continue
        if stroke[HOLE] == RIBBON:
            ends = stroke[X], stroke[Y], stroke[END_X], stroke[END_Y]
            ribbon(pixels, clip, ends, 2 * stroke[RADIUS], paints[k], (256.0, 256.0))
        else:
            _fill(pixels, clip, stroke, paints[k])


def _paint_with_pygame(surface: pygame.Surface, stroke: Stroke, colour: Colour, opacity: float) -> None:
    """pygame draws no translucent shapes, so a line is mixed with the field's colour and a faint fill is added."""
    x, y, end_x, end_y, radius, hole, blur, _, opening = stroke
    if blur > 1 or not sum(map(abs, stroke)) < FARTHEST:
        return
    clip = surface.get_clip()
    box = pygame.FRect(min(x, end_x), min(y, end_y), abs(end_x - x), abs(end_y - y))
    if not (box := box.inflate(2 * radius + 2, 2 * radius + 2).clip(clip)):
        return
    is_round, width = (x, y) == (end_x, end_y), radius - hole if hole > 0 else 2 * radius
    ink = mix(FIELD, colour, opacity * min(width, 1))
    if width > 8 and opacity < 0.5:
        area = pygame.Rect(box)
        layer = pygame.Surface(area.size, depth=32)
        pygame.draw.polygon(layer, mix((0, 0, 0), colour, opacity), (_outline(stroke, clip) - area.topleft).tolist())
        surface.blit(layer, area, special_flags=pygame.BLEND_RGB_ADD)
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
    """The corners of a stroke, squeezed to near the clip because pygame would walk every row of a huge polygon."""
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
    """A polygon pressed into a rectangle. Corners are added where it crosses the sides, so the inside is unchanged."""
    if (points.min(axis=0) >= room.topleft).all() and (points.max(axis=0) <= room.bottomright).all():
        return points
    for axis, limit in ((0, room.left), (0, room.right), (1, room.top), (1, room.bottom)):
        beyond = points[:, axis] - limit
        legs = np.flatnonzero(beyond * np.roll(beyond, -1) < 0)
        if len(legs):
            ends = (legs + 1) % len(points)
            share = beyond[legs] / (beyond[legs] - beyond[ends])
            points = np.insert(points, legs + 1, points[legs] + share[:, None] * (points[ends] - points[legs]), axis=0)
    return np.clip(points, room.topleft, room.bottomright)
