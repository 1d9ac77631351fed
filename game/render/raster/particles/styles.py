"""Turns each emitter's colours and shape into tables, so that drawing a particle takes two look-ups."""

import functools
from typing import NamedTuple

import numpy as np

from game.render.palette import mix, rgb
from game.sim.base.kernels import Floats2, Numeric, Pixels1, formula
from game.sim.entities import Emitter

HUES, AGES = 16, 32  # the steps in a style's table of paints
DOT, STREAK, PUFF = range(3)
SHAPE, GROWTH, EXPOSURE = range(3)  # the rows of `Styles.forms`

# A streak is motion blur. As in a photograph, its exposure is the seconds of flight that it shows.
STREAK_PER_SIZE = 25.0  # seconds of exposure for each unit of a particle's size
LONGEST_EXPOSURE = 0.06  # seconds
FIREWORK_EXPOSURE = 0.16  # seconds
SPRAY_WHITENESS = 0.45  # only the spray of a liquid is drawn as particles, and it is paler than the body
ROCKET = {"colour": "#FFF3D0", "middle_colour": "#FFD98A", "end_colour": "#FFB060", "hue_spread": 0.0, "growth": 1.0}
ROCKET |= {"opacity": 1.0, "middle_opacity": 0.9, "end_opacity": 0.6, "shape": "streak"}


class Styles(NamedTuple):
    paints: Pixels1  # (styles × HUES × AGES,), as `paint_index` finds them
    forms: Floats2  # (3, styles): the shape, the share by which it grows in a life, and a streak's seconds of flight


@formula
def paint_index(style: Numeric, tint: Numeric, life: Numeric) -> Numeric:
    """Where a particle's paint is in `Styles.paints`. `life` is the share of its lifetime that has passed, 0 to 1."""
    hue = np.int32((tint + np.float32(1)) * np.float32(HUES / 2 - 0.001)) & (HUES - 1)
    return np.int32((np.int32(style) * HUES + hue) * AGES + (np.int32(life * np.float32(AGES - 0.001)) & (AGES - 1)))


def styles_of(emitters: list[Emitter]) -> Styles:
    """Two styles for each emitter: one for its particles, and one for the stars that they may burst into."""
    paints, forms = zip(*(_style_pair(emitter) for emitter in emitters), strict=True)
    return Styles(np.concatenate(paints), np.concatenate(forms).T.copy())


@functools.lru_cache(256)
def _style_pair(emitter: Emitter) -> tuple[Pixels1, Floats2]:
    pair = emitter.changed(ROCKET) if emitter.stars else emitter, emitter
    exposure = FIREWORK_EXPOSURE if emitter.stars else min(emitter.size * STREAK_PER_SIZE, LONGEST_EXPOSURE)
    shapes = Emitter.declared()["shape"].choices
    forms = [(shapes.index(each.shape), each.growth - 1, exposure if each.shape == "streak" else 0) for each in pair]
    return np.concatenate([_paints(each) for each in pair]), np.array(forms, np.float32)


def _paints(emitter: Emitter) -> Pixels1:
    """An emitter's table of paints, (HUES × AGES,): the colour and opacity at each age, for each shift of hue."""
    colours = [rgb(code) for code in (emitter.colour, emitter.middle_colour, emitter.end_colour)]
    if emitter.liquid:
        colours = [mix(colour, (255, 255, 255), SPRAY_WHITENESS) for colour in colours]
    opacities = emitter.opacity, emitter.middle_opacity, emitter.end_opacity
    life = np.linspace(0, 2, AGES)
    *channels, opacity = (np.interp(life, range(3), stops) for stops in (*zip(*colours, strict=True), opacities))
    colour = np.array(channels)[:, None]
    # Turning about the grey axis changes the hue and keeps the lightness.
    turn = np.pi * emitter.hue_spread * ((np.arange(HUES)[:, None] + 0.5) * 2 / HUES - 1)
    grey = colour.mean(axis=0)
    sideways = (colour[[2, 0, 1]] - colour[[1, 2, 0]]) / np.sqrt(3)
    turned = np.clip(grey + (colour - grey) * np.cos(turn) + sideways * np.sin(turn), 0, 255)
    red, green, blue = np.rint(turned * opacity).astype(np.uint32)
    hides = np.rint(opacity * (0 if emitter.glow else 255)).astype(np.uint32)
    paints: Pixels1 = (hides << 24 | red << 16 | green << 8 | blue).ravel()
    return paints
