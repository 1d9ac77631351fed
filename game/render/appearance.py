"""The colours and outlines by which species, flocks and rules are told apart, wherever they are shown."""

import functools
from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.life.colour_scale import scale_of
from game.render.palette import Colour, rgb
from game.sim.base.units import Indices
from game.sim.boids.rules import RULES
from game.sim.model.species import Species
from game.sim.model.state import State


def _colours(codes: str) -> tuple[Colour, ...]:
    return tuple(rgb(code) for code in codes.split())


# These differ in lightness and along the blue to yellow axis, which the common kinds of colour blindness leave alone.
SAFE_COLOURS = _colours("#F0701E #4A9EFF #FFFBE0 #F5E342 #CC79A7 #00B386 #A8E4FF #8A8F9E")
FLOCK_COLOURS = _colours("#FF5468 #4A9EFF #96F582 #FFC857 #C792FF #3FE0D0 #FF9A4D #FF8AD8 #E6ECF8 #B5C94A")
# In the order of `RULES`. With more rules than colours, the colours start again.
RULE_COLOURS = _colours(
    "#3FE0D0 #C792FF #FF9A4D #C6FF5E #FF6FB5 #B8C4E0 #FFE9A8 #7FC4FF #FFFFFF #8FE3B0 #3FE0D0 #5B7CFF"
)
OWN_RULE_COLOUR = rgb("#F5E342")
PREY, THREAT = rgb("#FFE066"), rgb("#FF3355")  # for the marks round the boids that one hunts, and those that hunt it
LURE_COLOUR = rgb("#5EEAD4")
SCARE_COLOUR = rgb("#FF8A5C")
VORTEX_COLOUR = rgb("#B79CFF")


def _arc(centre: float, radius: float, start: float, end: float) -> list[tuple[float, float]]:
    """Points on a circle round (centre, 0), between two angles in degrees."""
    angles = np.radians(np.linspace(start, end, 2 + int(abs(end - start) / 12)))
    return [(centre + radius * float(np.cos(angle)), radius * float(np.sin(angle))) for angle in angles]


def _mirrored(half: list[tuple[float, float]]) -> NDArray[np.float64]:
    """A whole outline from one side of it."""
    return np.array(half + [(x, -y) for x, y in reversed(half)])


# Closed outlines inside the unit circle, heading along x. Each is given as one side, from nose to tail.
OUTLINES = {
    "arrow": _mirrored([(1, 0), (-0.8, 0.58), (-0.42, 0)]),
    "diamond": _mirrored([(0.95, 0), (0.05, 0.48), (-0.9, 0)]),
    "crescent": _mirrored(_arc(-0.2, 0.8, 0, 105) + _arc(-0.92, 0.92, 56, 0)),
    "dart": _mirrored([(1, 0), (0.1, 0.2), (-0.55, 0.17), (-0.88, 0.45), (-0.8, 0)]),
    "drop": _mirrored([*_arc(0.35, 0.48, 0, 112), (-1, 0)]),
    "star": _mirrored([(r * np.cos(k * np.pi / 5), r * np.sin(k * np.pi / 5)) for k, r in enumerate([0.9, 0.4] * 3)]),
    "fish": _mirrored([*_arc(0.38, 0.56, 0, 150), (-0.25, 0.16), (-0.78, 0.85), (-0.66, 0)]) * (1, 0.72),
    "ring": _mirrored([(0.95, 0), *_arc(0, 0.66, 35, 180), *_arc(0, 0.38, 180, 0)]),
}


def species_colour(species: Sequence[Species], index: int, colour_blind: bool = False) -> Colour:
    return SAFE_COLOURS[index] if colour_blind else rgb(species[index].colour)


def boid_colours(state: State, colour_by: str, colour_blind: bool) -> tuple[Sequence[Colour], Indices]:
    """A short list of colours, and for each boid the index of its colour in that list."""
    if colour_by == "flock":
        colours = SAFE_COLOURS if colour_blind else FLOCK_COLOURS
        return colours, state.boids.flock % len(colours)
    if scale := scale_of(state, colour_by):
        return scale.colours, scale.steps()
    return [species_colour(state.species, k, colour_blind) for k in range(len(state.species))], state.boids.species


def rule_colour(name: str) -> Colour:
    """The colour of a rule's arrow in the inspector."""
    return RULE_COLOURS[list(RULES).index(name) % len(RULE_COLOURS)] if name in RULES else OWN_RULE_COLOUR


@functools.lru_cache(maxsize=4096)
def icon(shape: str, colour: Colour, side: int, heading: float = 0.0) -> pygame.Surface:
    """A species' shape, filled, on a transparent square. The picture is cached and shared."""
    large = side * (4 if side < 64 else 2)
    picture = pygame.Surface((large, large), pygame.SRCALPHA)
    picture.fill((*colour, 0))  # clear black would darken the rim when shrunk
    cos, sin = np.cos(heading), np.sin(heading)
    corners = (OUTLINES[shape] @ [[cos, sin], [-sin, cos]] + 1) * (large - 1) / 2 + 0.5
    pygame.draw.polygon(picture, colour, corners.tolist())
    return pygame.transform.smoothscale(picture, (side, side))


def draw_icon(surface: pygame.Surface, area: pygame.Rect, shape: str, colour: Colour) -> None:
    """Draw a species' shape in the middle of `area`, as large as fits."""
    picture = icon(shape, colour, max(1, min(area.size)))
    surface.blit(picture, picture.get_rect(center=area.center))
