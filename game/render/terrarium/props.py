"""Emitters, forces and markers as triangles, and the outlines of whatever is selected or about to be placed."""

import numpy as np

from game.render.appearance import THREAT
from game.render.palette import ACCENT, TEXT, Colour, mix, rgb
from game.render.terrarium.projection import Projection
from game.render.terrarium.ribbons import UP, circle, draped, drop_line, fan, lines, path, rings, sphere, unit
from game.render.terrarium.triangles import PAPER, TRANSLUCENT, Triangles, packed, strip
from game.render.view import Marker
from game.sim.base.space import Space
from game.sim.entities import Emitter, Entity, Force, Wall
from game.sim.entities.force import CORE
from game.sim.entities.obstacle import padded

METAL = rgb("#2A3553")
LURE, VORTEX = rgb("#FFE066"), rgb("#7FE3FF")
SMALLEST_DISK = 0.012  # world units, so that an emitter of no radius still shows
WIDEST_NOZZLE = 0.12  # a wider emitter, such as a rain cloud, is only outlined
RIPPLES = 3


def emitter(projection: Projection, entity: Emitter, space: Space) -> list[Triangles]:
    """The disk that particles are born on, tilted as it truly is, on a small nozzle."""
    aim, colour = np.array(entity.axes()[0], float), rgb(entity.middle_colour)
    radius = max(entity.radius, SMALLEST_DISK)
    centre = entity.position + np.array(UP) * 0.008 * min(space.size)  # clear of the triangles of the ground
    rim = circle(centre, aim, radius)
    if radius > WIDEST_NOZZLE:
        return [fan(rim, centre, packed(colour, 0.1), packed(colour, 0.0)), path(projection, rim, packed(colour, 0.5))]
    base = circle(centre - aim * 0.02, aim, 1.25 * radius)
    return [
        strip(PAPER, base, rim, packed(METAL), packed(mix(METAL, TEXT, 0.35))),
        fan(rim, centre, packed(mix(METAL, colour, 0.35)), packed(colour), PAPER),
        path(projection, rim, packed(mix(colour, TEXT, 0.4))),
    ]


def force(projection: Projection, entity: Force, space: Space, seconds: float) -> list[Triangles]:
    """A glowing core, with ripples that close in on a lure and spread from a scare, or the arms of a whirl."""
    draws_in = entity.inward * entity.strength > 0
    colour, centre = VORTEX if entity.around else LURE if draws_in else THREAT, np.array(entity.position)
    reach = min(entity.radius, max(space.size) / 4)
    halo, core = rings(projection, centre[:, None], (3 * CORE, 0.6 * CORE)).swapaxes(0, 1)
    parts = [
        fan(halo, centre, packed(colour, 0.0), packed(colour, 0.6)),
        fan(core, centre, packed(colour), packed(TEXT), PAPER),
    ]
    if entity.around:
        out = np.linspace(0.08, 1, 17)
        angle = np.sign(entity.strength) * (3 * seconds - 4 * out) + np.arange(4)[:, None] * (np.pi / 2)
        arms = centre[:, None, None] + reach * out * np.array([np.cos(angle), np.sin(angle), 0.35 * out + 0 * angle])
        parts.append(path(projection, arms, np.tile(packed(colour, 0.8 - 0.75 * out[1:]), 4)))
    else:
        for age in (0.5 * seconds + np.arange(RIPPLES) / RIPPLES) % 1:
            share = 1 - age if draws_in else age
            parts.append(path(projection, circle(centre, UP, reach * share), packed(colour, 0.75 * (1 - share))))
    return parts + drop_line(projection, entity.position, space, colour)


def outline(projection: Projection, entity: Entity, colour: Colour, opacity: float) -> list[Triangles]:
    """What marks an entity as selected, under the cursor or about to be placed."""
    centre = np.array(entity.position)
    if isinstance(entity, Emitter):
        aim, radius = np.array(entity.axes()[0], float), max(entity.radius, SMALLEST_DISK)
        rim, jet = circle(centre + 0.01 * aim, aim, radius + 0.008), np.array([centre, centre + 0.15 * aim]).T
        return [path(projection, each, packed(colour, opacity), 2) for each in (rim, jet)]
    if isinstance(entity, Wall):
        ends = [circle(centre + side * np.array(entity.axis), entity.axis, 1.2 * entity.radius) for side in (-1, 1)]
        rails = lines(projection, ends[0][:, :-1:10], ends[1][:, :-1:10], packed(colour, opacity))
        return [rails, *(path(projection, end, packed(colour, opacity)) for end in ends)]
    return sphere(projection, centre, 1.02 * entity.radius, colour, opacity)


def marker(projection: Projection, mark: Marker, space: Space) -> list[Triangles]:
    """A hoop to fly through, a sphere in the air or a circle on the ground."""
    centre, paint = np.array(padded(mark.centre)), packed(mark.colour, 0.9)
    if mark.facing is not None:
        rim = circle(centre, padded(mark.facing), mark.radius)
        tint = fan(rim, centre, packed(mark.colour, 0.3 * mark.filled), packed(mark.colour, 0.0))
        along = 0.12 * mark.radius * unit(padded(mark.facing))[:, None]  # so that it shows edge on
        hoop = strip(TRANSLUCENT, rim - along, rim + along, packed(mark.colour, 0.6), packed(mark.colour, 0.6))
        parts = [tint, hoop, path(projection, rim, paint, 2.5)]
        parts += drop_line(projection, tuple(rim[:, rim[2].argmin()]), space, mark.colour)
    elif centre[2] < space.ground_height(*centre[:2]) + 0.01 and not mark.filled:
        rim = draped(centre, mark.radius, space)
        parts = [path(projection, rim, paint)]
    else:
        rim = circle(centre, UP, mark.radius)
        parts = sphere(projection, centre, mark.radius, mark.colour, 0.9 if mark.filled else 0.5)
        parts += drop_line(projection, tuple(centre), space, mark.colour)
    done = rim[:, : 1 + round(np.clip(mark.progress, 0, 1) * (rim.shape[1] - 1))]
    return [*parts, path(projection, done, packed(mix(mark.colour, ACCENT, 0.3)), 5)]
