"""The games' visual effects: bursts of sparks, screen shake and confetti.

Each is drawn from its age alone, so it runs backward when time is rewound.
"""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from game.render.appearance import FLOCK_COLOURS
from game.render.palette import TEXT, Colour, mix
from game.render.strokes import Strokes, toward
from game.render.view import View
from game.sim.base.units import Point

BURST_TICKS = 28
SHAKE_TICKS = 16
CONFETTI_SECONDS = 3.2
SPARK_ANGLE = math.pi * (3 - math.sqrt(5))  # the golden angle, which spreads any number of sparks evenly

_CONFETTI = np.random.default_rng(0).random((150, 4)).tolist()  # for each piece: aim, speed, spin and delay


@dataclass(frozen=True)
class Burst:
    """Sparks that fly from a place."""

    position: Point
    tick: int
    colour: Colour
    radius: float = 34  # points


@dataclass(frozen=True)
class Shake:
    """A jolt of the whole picture, which dies away."""

    tick: float = -math.inf
    strength: float = 0  # points

    def left(self, now: float) -> float:
        """The strength that is left at the tick `now`."""
        age = (now - self.tick) / SHAKE_TICKS
        return self.strength * (1 - age) ** 2 if 0 <= age < 1 else 0.0


def draw_bursts(surface: pygame.Surface, view: View, bursts: list[Burst], now: float) -> None:
    """Draw the bursts. In calm mode a burst is only a ring that fades."""
    ink = Strokes()
    for burst in bursts:
        age = max(now - burst.tick, 0) / BURST_TICKS
        at = view.to_screen(burst.position)
        if not at or age >= 1:
            continue
        radius = burst.radius * view.scale
        out = 1 - (1 - age) ** 3
        if view.calm:
            ink.ring(at, radius / 2, 1.5 * view.scale, burst.colour, 0.5 * (1 - age))
            continue
        ink.glow(at, radius, burst.colour, 0.55 * (1 - age) ** 2)
        for spark in range(round(burst.radius / 4)):
            angle = burst.tick + spark * SPARK_ANGLE
            reach = radius * (0.6 + 0.25 * (spark % 3))
            ends = toward(at, angle, reach * out * (0.45 + 0.55 * age)), toward(at, angle, reach * out)
            ink.line(*ends, 2.2 * view.scale, mix(TEXT, burst.colour, out), 1 - age * age)
    ink.paint(surface)


def draw_shake(surface: pygame.Surface, view: View, shake: Shake, now: float) -> None:
    """Shift what has been drawn so far."""
    if not view.calm and (reach := shake.left(now) * view.scale):
        surface.scroll(round(reach * math.sin(2.3 * now)), round(reach * math.cos(1.7 * now)))


def draw_confetti(surface: pygame.Surface, view: View, seconds: float) -> None:
    """Draw confetti that was thrown from the lower corners `seconds` ago. In calm mode a few pieces hang and fade."""
    if not 0 <= seconds < CONFETTI_SECONDS:
        return
    ink = Strokes()
    width, height = surface.size
    for k, (aim, speed, spin, delay) in enumerate(_CONFETTI[: 24 if view.calm else None]):
        if (age := 0.8 if view.calm else seconds - 0.35 * delay) > 0:
            thrown = (0.35 + 0.65 * speed) * (1 - math.exp(-3.5 * age))
            across = (0.03 + 0.45 * aim) * thrown + 0.006 * math.sin(5 * age + k)
            at = width * (across if k % 2 else 1 - across), height * (1 - 1.1 * thrown + 0.11 * age**1.5)
            end = toward(at, k + age * (3 + 9 * spin), 8 * view.scale)
            opacity = min(CONFETTI_SECONDS - seconds, 1)
            ink.line(at, end, 3.6 * view.scale, FLOCK_COLOURS[k % len(FLOCK_COLOURS)], opacity)
    ink.paint(surface)
