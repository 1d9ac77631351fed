"""Colours boids by a number, such as a trait or an age, and draws the legend that says which colour is which."""

import math
from typing import NamedTuple

import numpy as np
import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import DIM, PANEL, TEXT, mix, rgb
from game.sim.base.units import TICKS_PER_SECOND, Indices, Scalars
from game.sim.model.population import AGE, GENERATION, MEMORY
from game.sim.model.species import GENES
from game.sim.model.state import State

# From low to high it grows lighter and goes from blue to yellow, so it can be read with any colour vision.
_STOPS = [rgb(code) for code in ("#5B5BF0", "#2E9BE0", "#35CFB0", "#A5E868", "#FFE94D")]
RAMP = (*(mix(_STOPS[step // 3], _STOPS[step // 3 + 1], step % 3 / 3) for step in range(12)), _STOPS[-1])


class Scale(NamedTuple):
    """A number for each boid, and the round figures at the two ends of the ramp."""

    title: str
    values: Scalars
    low: float
    high: float

    def steps(self) -> Indices:
        """Each boid's place in `RAMP`."""
        shares = (self.values.astype(float) - self.low) / (self.high - self.low)
        steps: Indices = np.clip(shares * len(RAMP), 0, len(RAMP) - 1).astype(np.int32)
        return steps


def title_of(colour_by: str) -> str:
    """A way of colouring, as a player reads it."""
    return colour_by.removeprefix(MEMORY).replace(".", ": ", 1).replace(".", " ").replace("_", " ").capitalize()


def scale_of(state: State, colour_by: str) -> Scale | None:
    """None unless the name is that of a number which these boids have."""
    boids, title = state.boids, title_of(colour_by)
    if colour_by in GENES:
        title, values = f"{title} weight", state.weights(colour_by)
    elif colour_by == AGE and AGE in boids.extra:
        title, values = "Age in seconds", boids.extra[AGE] / np.float32(TICKS_PER_SECOND)
    elif colour_by in boids.extra or colour_by == GENERATION:
        values = boids.column(colour_by)
    else:
        return None
    return Scale(title, values, *_ends(values, whole=colour_by in (AGE, GENERATION))) if len(values) else None


def _ends(values: Scalars, whole: bool) -> tuple[float, float]:
    """Round figures that hold them all. They seldom change, so the colours do not flicker."""
    low, high = float(values.min()), float(values.max())
    spread = max(high - low, 1e-3 * abs(high), 4 * whole, 1e-30) if high > low else max(abs(high), 1, 4 * whole)
    power = 10.0 ** math.floor(math.log10(spread / 4))
    step = next(power * each for each in (1, 2, 5, 10) if 4 * power * each >= spread * (1 - 1e-6))
    first = math.floor(low / step + 1e-5)
    return first * step, max(math.ceil(high / step - 1e-5), first + 1) * step


def draw_legend(surface: pygame.Surface, scale: Scale, zoom: float) -> None:
    """A small card in the top left corner. `zoom` is the interface's pixels per point."""
    card = pygame.Rect([round(points * zoom) for points in (10, 10, 150, 54)])
    rounded_box(surface, card, PANEL, round(7 * zoom))
    bar, size = pygame.Rect(0, 0, card.width - round(20 * zoom), round(6 * zoom)), round(11 * zoom)
    bar.center = card.centerx, card.centery + round(zoom)
    text.draw(
        surface, text.shorten(scale.title, size, bar.width), (bar.x, bar.y - 3 * zoom), size, TEXT, anchor="bottomleft"
    )
    for step, colour in enumerate(RAMP):
        left = bar.x + bar.width * step // len(RAMP)
        surface.fill(colour, (left, bar.y, bar.right - left, bar.height))
    for figure, x, anchor in ((scale.low, bar.left, "topleft"), (scale.high, bar.right, "topright")):
        text.draw(surface, f"{figure:g}", (x, bar.bottom + 2 * zoom), size, DIM, anchor=anchor)
