"""Icons, drawn in code because the font has no such signs."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from game.render.boxes import OVERSAMPLING
from game.render.palette import ACCENT, PANEL, Colour, rgb

ICON_GRID = 16  # an icon is designed on a square of this many units
Outline = Sequence[float]  # x, y, x, y…


def _arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Outline:
    """Part of a circle, clockwise, in degrees from three o'clock."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return [value for angle in angles for value in (x + radius * math.cos(angle), y + radius * math.sin(angle))]


def _box(left: float, top: float, right: float, bottom: float) -> Outline:
    return left, top, right, top, right, bottom, left, bottom, left, top


def _star() -> Outline:
    tips = (pygame.Vector2(0, -(3.4 if tip % 2 else 7.8)).rotate(36 * tip) for tip in range(10))
    return [value for tip in tips for value in (8 + tip.x, 8.6 + tip.y)]


@dataclass(frozen=True)
class _Design:
    filled: Sequence[Outline] = ()
    lines: Sequence[Outline] = ()


_SPEAKER = (1, 5.5, 4, 5.5, 8, 2, 8, 14, 4, 10.5, 1, 10.5)
DESIGNS = {
    "play": _Design([(4, 2, 14, 8, 4, 14)]),
    "pause": _Design([_box(3.5, 2.5, 6.5, 13.5), _box(9.5, 2.5, 12.5, 13.5)]),
    "step": _Design([(3, 3, 11, 8, 3, 13), _box(11, 3, 13, 13)]),
    "end": _Design([(1.5, 3.5, 7.5, 8, 1.5, 12.5), (7, 3.5, 13, 8, 7, 12.5), _box(12.5, 3.5, 14.3, 12.5)]),
    "step_back": _Design([(13, 3, 5, 8, 13, 13), _box(3, 3, 5, 13)]),
    "reset": _Design([(1, 1.5, 1.5, 7, 6.8, 5.8)], [_arc(8.2, 8.2, 5.5, -140, 155)]),
    "undo": _Design([(1, 6, 6, 2, 6, 10)], [(5, 6, *_arc(10, 9.7, 3.7, -90, 90), 6, 13.4)]),
    "dice": _Design([_arc(at, at, 1.2) for at in (5.2, 8, 10.8)], [_box(2, 2, 14, 14)]),
    "minus": _Design(lines=[(4, 8, 12, 8)]),
    "plus": _Design(lines=[(4, 8, 12, 8), (8, 4, 8, 12)]),
    "camera": _Design(
        [_arc(8, 8.8, 2.4)], [(1, 4.5, 4.5, 4.5, 6, 2.5, 10, 2.5, 11.5, 4.5, 15, 4.5, 15, 13.5, 1, 13.5, 1, 4.5)]
    ),
    "record": _Design([_arc(8, 8, 3.4)], [_arc(8, 8, 6.5)]),
    "help": _Design([_arc(8, 13.7, 1.2)], [(*_arc(8, 5, 3.2, -180, 55), 8, 9, 8, 10.3)]),
    "menu": _Design(lines=[(2.5, y, 13.5, y) for y in (4, 8, 12)]),
    "star": _Design([_star()]),
    "folder": _Design([(1, 2.5, 6, 2.5, 7.5, 4.5, 15, 4.5, 15, 13.5, 1, 13.5)]),
    "file": _Design(lines=[(3.5, 1.5, 9, 1.5, 12.5, 5, 12.5, 14.5, 3.5, 14.5, 3.5, 1.5)]),
    "close": _Design(lines=[(4, 4, 12, 12), (12, 4, 4, 12)]),
    "sound": _Design([_SPEAKER], [_arc(8, 8, 3.3, -40, 40), _arc(8, 8, 6.5, -45, 45)]),
    "mute": _Design([_SPEAKER], [(10.5, 6, 14.5, 10), (14.5, 6, 10.5, 10)]),
    "full_screen": _Design(lines=[(x, 8 + (y - 8) / 3, x, y, 8 + (x - 8) / 3, y) for x in (2, 14) for y in (2, 14)]),
    "panels": _Design([_box(10, 2.5, 14.5, 13.5)], [_box(1.5, 2.5, 14.5, 13.5)]),
    "flock": _Design([(x + 7, y, x, y + 3.2, x + 1.8, y, x, y - 3.2) for x, y in ((9, 8), (1, 3.5), (1, 12.5))]),
    "spiral": _Design(
        lines=[(*_arc(8, 8, 1.4, 180), *_arc(6.8, 8, 2.6, 0, 180), *_arc(8.8, 8, 4.6, 180), *_arc(7.3, 8, 6.1, 0, 200))]
    ),
    "sparks": _Design(
        [
            _arc(*spark)
            for spark in ((8, 13.5, 2.2), (5, 8.5, 1.6), (11, 8, 1.7), (8, 4, 1.5), (2, 4, 1.1), (14, 3, 1.1))
        ]
    ),
    "plane": _Design([(0.5, 7.5, 15.5, 1, 5, 10), (15.5, 1, 12, 14.5, 6.5, 10.8), (5.3, 11.3, 7.5, 12.8, 5.3, 15)]),
    "redo": _Design([(15, 6, 10, 2, 10, 10)], [(11, 6, *_arc(6, 9.7, 3.7, -90, -270), 10, 13.4)]),
    "copy": _Design(lines=[_box(5.5, 5.5, 14, 14), (2, 10.5, 2, 2, 10.5, 2)]),
    "paste": _Design([_box(5.5, 0.8, 10.5, 5)], [_box(3, 3, 13, 14.5)]),
    "rotate": _Design([(15, 1.5, 14.5, 7, 9.2, 5.8), _arc(7.8, 8.2, 1.4)], [_arc(7.8, 8.2, 5.5, -40, -335)]),
    "mirror": _Design([(6.3, 2, 6.3, 14, 0.5, 14)], [(10.3, 3, 10.3, 13.2, 15, 13.2, 10.3, 3)]),
    "grid": _Design(lines=[line for at in (5.3, 10.7) for line in ((at, 2, at, 14), (2, at, 14, at))]),
    "trash": _Design([_box(6, 1, 10, 4)], [(2.5, 4, 13.5, 4), (4, 4, 4.8, 14.3, 11.2, 14.3, 12, 4), (8, 7, 8, 11.3)]),
    "check": _Design(lines=[(2.5, 8.5, 6.3, 12.3, 13.5, 4)]),
    "chevron": _Design(lines=[(4, 6, 8, 10, 12, 6)]),
    "chevron_up": _Design(lines=[(4, 10, 8, 6, 12, 10)]),
    "pencil": _Design([(1.5, 14.5, 2.3, 10.7, 9.3, 3.7, 12.3, 6.7, 5.3, 13.7), (10.2, 2.8, 12, 1, 15, 4, 13.2, 5.8)]),
    "lock": _Design([_box(3, 7, 13, 14.5)], [(5, 7, *_arc(8, 5, 3, 180), 11, 7)]),
    "bolt": _Design([(10, 0, 2.5, 9.3, 7.3, 9.3, 6, 16, 13.5, 6.5, 8.7, 6.5)]),
}


@functools.lru_cache(maxsize=256)
def icon(name: str, size: int, colour: Colour) -> pygame.Surface:
    """One of `DESIGNS` on a transparent square of `size` pixels. The surface is cached, so do not draw on it."""
    unit = size * OVERSAMPLING / ICON_GRID
    large = pygame.Surface((size * OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*colour, 0))

    def points(outline: Outline) -> list[pygame.Vector2]:
        return [pygame.Vector2(x, y) * unit for x, y in zip(outline[::2], outline[1::2], strict=True)]

    for outline in DESIGNS[name].filled:
        pygame.draw.polygon(large, colour, points(outline))
    for outline in DESIGNS[name].lines:
        for start, end in itertools.pairwise(points(outline)):
            steps = math.ceil(start.distance_to(end) / unit * 3) + 1
            for step in range(steps + 1):  # a round pen, dragged along
                pygame.draw.circle(large, colour, start.lerp(end, step / steps), 0.85 * unit)
    return pygame.transform.smoothscale(large, (size, size))


def emblem(size: int) -> pygame.Surface:
    """The game's badge and window icon: three darts, each chasing the next."""
    large = pygame.Surface((size * OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*PANEL, 0))
    centre = pygame.Vector2(large.get_rect().center)
    pygame.draw.circle(large, ACCENT, centre, centre.x)
    pygame.draw.circle(large, PANEL, centre, 0.93 * centre.x)
    dart = [(0.5, -0.4), (-0.36, -0.12), (-0.16, -0.43), (-0.33, -0.76)]
    for place, code in enumerate(("#FF5468", "#4A9EFF", "#96F582")):
        corners = [centre + pygame.Vector2(corner).rotate(120 * place) * centre.x for corner in dart]
        pygame.draw.polygon(large, rgb(code), corners)
    return pygame.transform.smoothscale(large, (size, size))
