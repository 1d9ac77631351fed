"""Colours boids by a number, such as a trait or an age, and draws the legend that says which colour is which."""

import colorsys
import math
from typing import NamedTuple

import numpy as np
import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import DIM, PANEL, TEXT, Colour, mix, rgb
from game.sim.base.units import TICKS_PER_SECOND, Indices, Scalars
from game.sim.model.population import AGE, ENERGY, GENERATION, MEMORY
from game.sim.model.species import GENES
from game.sim.model.state import State

# Values of `Display.colour_by`
BY_SPEED = "speed"
BY_HEADING = "heading"
BY_PACE = "pace"  # inherited speed

# From low to high it grows lighter and goes from blue to yellow, so it can be read with any colour vision.
_STOPS = [rgb(code) for code in ("#5B5BF0", "#2E9BE0", "#35CFB0", "#A5E868", "#FFE94D")]
RAMP = (*(mix(_STOPS[step // 3], _STOPS[step // 3 + 1], step % 3 / 3) for step in range(12)), _STOPS[-1])


def _hue(turns: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(turns, 0.66, 1))
    return red, green, blue


# A cyclic scale for angles. It ends where it began, so 359° and 1° look alike.
WHEEL = tuple(_hue(step / 24) for step in range(24))


class ColourScale(NamedTuple):
    """A number for each boid, and the round numbers at the two ends of the colour ramp."""

    title: str
    values: Scalars
    low: float
    high: float
    colours: tuple[Colour, ...] = RAMP

    def steps(self) -> Indices:
        """Each boid's place in `colours`."""
        shares = (self.values.astype(float) - self.low) / (self.high - self.low)
        count = len(self.colours)
        steps: Indices = np.clip(shares * count, 0, count - 1).astype(np.int32)
        return steps


def title_of(colour_by: str) -> str:
    """The title that a player sees for a value of `Display.colour_by`."""
    if colour_by == BY_PACE:
        return "Inherited speed"
    return colour_by.removeprefix(MEMORY).replace(".", ": ", 1).replace(".", " ").replace("_", " ").capitalize()


def has_hunger(state: State) -> bool:
    return state.any_species("hunger")


def scale_of(state: State, colour_by: str) -> ColourScale | None:
    """The scale for a value of `Display.colour_by`, or None if that is not a number which these boids have."""
    boids = state.boids
    title = title_of(colour_by)
    if colour_by == ENERGY:
        return ColourScale(title, boids.energy, 0, 1) if len(boids) and has_hunger(state) else None
    if colour_by == BY_SPEED and len(boids):
        # The ends are the species' limits, which stay still while the boids speed up and slow down.
        limits = [limit for each in state.species for limit in (each.min_speed, each.max_speed)]
        return ColourScale(title, boids.speed, *_ends(np.array(limits, np.float32), whole=False))
    if colour_by == BY_HEADING and len(boids):
        degrees = np.degrees(np.arctan2(boids.direction[:, 1], boids.direction[:, 0]))
        return ColourScale("Heading in degrees", degrees + np.float32(360) * (degrees < 0), 0, 360, WHEEL)
    if colour_by == BY_PACE and state.any_species("speed_mutation"):
        title = f"{title} (×)"
        values = boids.pace
    elif colour_by in GENES:
        title = f"{title} weight"
        values = state.weights(colour_by)
    elif colour_by == AGE and AGE in boids.extra:
        title = "Age in seconds"
        values = boids.extra[AGE] / np.float32(TICKS_PER_SECOND)
    elif colour_by in boids.extra or colour_by == GENERATION:
        values = boids.column(colour_by)
    else:
        return None
    return ColourScale(title, values, *_ends(values, whole=colour_by in (AGE, GENERATION))) if len(values) else None


def _ends(values: Scalars, whole: bool) -> tuple[float, float]:
    """Two round numbers that all the values lie between. They seldom change, so the colours do not flicker."""
    low, high = float(values.min()), float(values.max())
    spread = max(high - low, 1e-3 * abs(high), 4 * whole, 1e-30) if high > low else max(abs(high), 1, 4 * whole)
    power = 10.0 ** math.floor(math.log10(spread / 4))
    step = next(power * each for each in (1, 2, 5, 10) if 4 * power * each >= spread * (1 - 1e-6))
    first = math.floor(low / step + 1e-5)
    return first * step, max(math.ceil(high / step - 1e-5), first + 1) * step


def draw_legend(surface: pygame.Surface, scale: ColourScale, zoom: float) -> None:
    """Draw the legend on a small card in the top left corner. `zoom` is the interface's pixels per point."""
    card = pygame.Rect([round(points * zoom) for points in (10, 10, 150, 54)])
    rounded_box(surface, card, PANEL, round(7 * zoom))
    bar = pygame.Rect(0, 0, card.width - round(20 * zoom), round(6 * zoom))
    size = round(11 * zoom)
    bar.center = card.centerx, card.centery + round(zoom)
    text.draw(
        surface, text.shorten(scale.title, size, bar.width), (bar.x, bar.y - 3 * zoom), size, TEXT, anchor="bottomleft"
    )
    for step, colour in enumerate(scale.colours):
        left = bar.x + bar.width * step // len(scale.colours)
        surface.fill(colour, (left, bar.y, bar.right - left, bar.height))
    for figure, x, anchor in ((scale.low, bar.left, "topleft"), (scale.high, bar.right, "topright")):
        text.draw(surface, f"{figure:g}", (x, bar.bottom + 2 * zoom), size, DIM, anchor=anchor)
