"""Emitters, forces and markers as facets, and the outlines of whatever is selected or about to be placed."""

import numpy as np

from game.render.livery import THREAT
from game.render.palette import ACCENT, TEXT, Colour, mix, rgb
from game.render.terrarium.facets import FILM, PAPER, Facets, packed, strip
from game.render.terrarium.lens import Lens
from game.render.terrarium.ribbons import UP, bubble, circle, draped, fan, lines, path, rings, stalk, unit
from game.render.view import Marker
from game.sim.emitter import Emitter
from game.sim.forces import CORE, Force
from game.sim.obstacles import Wall, padded
from game.sim.space import Space
from game.sim.things import Thing

METAL = rgb("#2A3553")
LURE, VORTEX = rgb("#FFE066"), rgb("#7FE3FF")
SMALLEST_DISK = 0.012  # world units, so that an emitter of no radius still shows
WIDEST_NOZZLE = 0.12  # a wider emitter, such as a rain cloud, is only outlined
RIPPLES = 3


def emitter(lens: Lens, thing: Emitter, space: Space) -> list[Facets]:
    """The disk that particles are born on, tilted as it truly is, on a small nozzle."""
    aim, colour = np.array(thing.axes()[0], float), rgb(thing.middle_colour)
    radius = max(thing.radius, SMALLEST_DISK)
    centre = thing.position + np.array(UP) * 0.008 * min(space.size)  # clear of the facets of the ground
    rim = circle(centre, aim, radius)
    if radius > WIDEST_NOZZLE:
        return [fan(rim, centre, packed(colour, 0.1), packed(colour, 0.0)), path(lens, rim, packed(colour, 0.5))]
    return [
        strip(
            PAPER, circle(centre - aim * 0.02, aim, 1.25 * radius), rim, packed(METAL), packed(mix(METAL, TEXT, 0.35))
        ),
        fan(rim, centre, packed(mix(METAL, colour, 0.35)), packed(colour), PAPER),
        path(lens, rim, packed(mix(colour, TEXT, 0.4))),
    ]


def force(lens: Lens, thing: Force, space: Space, seconds: float) -> list[Facets]:
    """A glowing core, with ripples that close in on a lure and spread from a scare, or the arms of a whirl."""
    draws_in = thing.inward * thing.strength > 0
    colour, centre = VORTEX if thing.around else LURE if draws_in else THREAT, np.array(thing.position)
    reach = min(thing.radius, max(space.size) / 4)
    halo, core = rings(lens, centre[:, None], (3 * CORE, 0.6 * CORE)).swapaxes(0, 1)
    parts = [
        fan(halo, centre, packed(colour, 0.0), packed(colour, 0.6)),
        fan(core, centre, packed(colour), packed(TEXT), PAPER),
    ]
    if thing.around:
        out = np.linspace(0.08, 1, 17)
        angle = (
            np.sign(thing.strength) * (3 * seconds - 4 * out) + np.linspace(0, 2 * np.pi, 4, endpoint=False)[:, None]
        )
        arms = centre[:, None, None] + reach * out * np.array([np.cos(angle), np.sin(angle), 0.35 * out + 0 * angle])
        parts.append(path(lens, arms, np.tile(packed(colour, 0.8 - 0.75 * out[1:]), 4)))
    else:
        for age in (0.5 * seconds + np.arange(RIPPLES) / RIPPLES) % 1:
            share = 1 - age if draws_in else age
            parts.append(path(lens, circle(centre, UP, reach * share), packed(colour, 0.75 * (1 - share))))
    return parts + stalk(lens, thing.position, space, colour)


def outline(lens: Lens, thing: Thing, colour: Colour, opacity: float) -> list[Facets]:
    """What marks a thing as selected, under the cursor or about to be placed."""
    centre = np.array(thing.position)
    if isinstance(thing, Emitter):
        aim, radius = np.array(thing.axes()[0], float), max(thing.radius, SMALLEST_DISK)
        rim, jet = circle(centre + 0.01 * aim, aim, radius + 0.008), np.array([centre, centre + 0.15 * aim]).T
        return [path(lens, each, packed(colour, opacity), 2) for each in (rim, jet)]
    if isinstance(thing, Wall):
        ends = [circle(centre + side * np.array(thing.axis), thing.axis, 1.2 * thing.radius) for side in (-1, 1)]
        rails = lines(lens, ends[0][:, :-1:10], ends[1][:, :-1:10], packed(colour, opacity))
        return [rails, *(path(lens, end, packed(colour, opacity)) for end in ends)]
    return bubble(lens, centre, 1.02 * thing.radius, colour, opacity)


def marker(lens: Lens, mark: Marker, space: Space) -> list[Facets]:
    """A hoop to fly through, a sphere in the air or a circle on the ground."""
    centre, paint = np.array(padded(mark.centre)), packed(mark.colour, 0.9)
    if mark.facing is not None:
        rim = circle(centre, padded(mark.facing), mark.radius)
        tint = fan(rim, centre, packed(mark.colour, 0.3 * mark.filled), packed(mark.colour, 0.0))
        along = 0.12 * mark.radius * unit(padded(mark.facing))[:, None]  # so that it shows edge on
        hoop = strip(FILM, rim - along, rim + along, packed(mark.colour, 0.6), packed(mark.colour, 0.6))
        parts = [
            tint,
            hoop,
            path(lens, rim, paint, 2.5),
            *stalk(lens, tuple(rim[:, rim[2].argmin()]), space, mark.colour),
        ]
    elif centre[2] < space.ground_height(*centre[:2]) + 0.01 and not mark.filled:
        rim = draped(centre, mark.radius, space)
        parts = [path(lens, rim, paint)]
    else:
        rim = circle(centre, UP, mark.radius)
        parts = bubble(lens, centre, mark.radius, mark.colour, 0.9 if mark.filled else 0.5) + stalk(
            lens, tuple(centre), space, mark.colour
        )
    done = rim[:, : 1 + round(np.clip(mark.progress, 0, 1) * (rim.shape[1] - 1))]
    return [*parts, path(lens, done, packed(mix(mark.colour, ACCENT, 0.3)), 5)]
