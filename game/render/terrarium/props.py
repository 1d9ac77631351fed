"""How each kind of entity looks in 3D, and the markers. To add a kind, give it a row in `PAINTERS`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from game.render.appearance import LURE_COLOUR, SCARE_COLOUR, VORTEX_COLOUR
from game.render.palette import ACCENT, TEXT, Colour, mix, rgb
from game.render.raster.triangles.inputs import PAPER, TRANSLUCENT, Triangles
from game.render.terrarium.projection import Projection
from game.render.terrarium.ribbons import UP, circle, draped, drop_line, lines, path, rings, sphere, triangle_fan, unit
from game.render.terrarium.triangles import packed, strip
from game.render.view import Marker
from game.sim.base.space import Space
from game.sim.base.vec3 import padded
from game.sim.entities import Emitter, Entity, Force, Lure, Obstacle, Scare, Vortex, Wall
from game.sim.entities.force import CORE

METAL = rgb("#2A3553")
SMALLEST_NOZZLE = 0.012  # world units, so that an emitter of no radius still shows
WIDEST_NOZZLE = 0.12  # a wider emitter, such as a rain cloud, is only outlined
RIPPLE_RINGS = 3


def _emitter(projection: Projection, entity: Emitter, space: Space, seconds: float, marks: bool) -> list[Triangles]:
    """The disk that particles are born on, at its true tilt, on a small nozzle."""
    aim = np.array(entity.axes()[0], float)
    colour = rgb(entity.middle_colour)
    radius = max(entity.radius, SMALLEST_NOZZLE)
    centre = entity.position + np.array(UP) * 0.008 * min(space.size)  # clear of the triangles of the ground
    rim = circle(centre, aim, radius)
    if radius > WIDEST_NOZZLE:
        tint = triangle_fan(rim, centre, packed(colour, 0.1), packed(colour, 0.0))
        return [tint, path(projection, rim, packed(colour, 0.5))] if marks else []
    base = circle(centre - aim * 0.02, aim, 1.25 * radius)
    return [
        strip(PAPER, base, rim, packed(METAL), packed(mix(METAL, TEXT, 0.35))),
        triangle_fan(rim, centre, packed(mix(METAL, colour, 0.35)), packed(colour), PAPER),
        path(projection, rim, packed(mix(colour, TEXT, 0.4))),
    ]


def _force(projection: Projection, entity: Force, space: Space, seconds: float, marks: bool) -> list[Triangles]:
    """A glowing core, with ripples that close in on a lure and spread from a scare, or the arms of a whirl."""
    draws_in = entity.inward * entity.strength > 0
    colour = VORTEX_COLOUR if entity.around else LURE_COLOUR if draws_in else SCARE_COLOUR
    centre = np.array(entity.position)
    reach = min(entity.radius, max(space.size) / 4)
    halo, core = rings(projection, centre[:, None], (3 * CORE, 0.6 * CORE)).swapaxes(0, 1)
    parts = [
        triangle_fan(halo, centre, packed(colour, 0.0), packed(colour, 0.6)),
        triangle_fan(core, centre, packed(colour), packed(TEXT), PAPER),
    ]
    if not marks:
        return parts
    if entity.around:
        out = np.linspace(0.08, 1, 17)
        angle = np.sign(entity.strength * entity.around) * (3 * seconds - 4 * out) + np.arange(4)[:, None] * (np.pi / 2)
        arms = centre[:, None, None] + reach * out * np.array([np.cos(angle), np.sin(angle), 0.35 * out + 0 * angle])
        parts.append(path(projection, arms, np.tile(packed(colour, 0.8 - 0.75 * out[1:]), 4)))
    else:
        for age in (0.5 * seconds + np.arange(RIPPLE_RINGS) / RIPPLE_RINGS) % 1:
            share = 1 - age if draws_in else age
            parts.append(path(projection, circle(centre, UP, reach * share), packed(colour, 0.75 * (1 - share))))
    return parts + drop_line(projection, entity.position, space, colour)


def _nothing(projection: Projection, entity: Entity, space: Space, seconds: float, marks: bool) -> list[Triangles]:
    """Rocks and walls stand still, so `terrain.rock` makes them once, as part of the scenery."""
    return []


def _ball_outline(projection: Projection, entity: Entity, colour: Colour, opacity: float) -> list[Triangles]:
    return sphere(projection, np.array(entity.position), 1.02 * entity.radius, colour, opacity)


def _emitter_outline(projection: Projection, entity: Emitter, colour: Colour, opacity: float) -> list[Triangles]:
    """A ring round the disk, and a line in the direction of the spray."""
    centre = np.array(entity.position)
    aim = np.array(entity.axes()[0], float)
    rim = circle(centre + 0.01 * aim, aim, max(entity.radius, SMALLEST_NOZZLE) + 0.008)
    jet = np.array([centre, centre + 0.15 * aim]).T
    return [path(projection, each, packed(colour, opacity), 2) for each in (rim, jet)]


def _wall_outline(projection: Projection, entity: Wall, colour: Colour, opacity: float) -> list[Triangles]:
    """A ring round each end, and four lines that join the rings."""
    centre = np.array(entity.position)
    ends = [circle(centre + side * np.array(entity.axis), entity.axis, 1.2 * entity.radius) for side in (-1, 1)]
    rails = lines(projection, ends[0][:, :-1:10], ends[1][:, :-1:10], packed(colour, opacity))
    return [rails, *(path(projection, end, packed(colour, opacity)) for end in ends)]


class PropPainter(NamedTuple):
    """How one kind of entity looks in 3D."""

    # Its last two arguments are the time in seconds, and whether to draw the editing marks.
    draw: Callable[[Projection, Any, Space, float, bool], list[Triangles]] = _nothing
    # What marks the entity as selected, under the cursor or about to be placed.
    outline: Callable[[Projection, Any, Colour, float], list[Triangles]] = _ball_outline
    order: int = 0  # higher numbers are drawn later, as translucent things should be
    picked_at_centre: bool = False  # true where the radius is a reach, and not the size of anything to click on


_FORCE_PAINTER = PropPainter(_force, order=1, picked_at_centre=True)
PAINTERS: dict[type[Entity], PropPainter] = {
    Obstacle: PropPainter(),
    Wall: PropPainter(outline=_wall_outline),
    Emitter: PropPainter(_emitter, _emitter_outline),
    Lure: _FORCE_PAINTER,
    Scare: _FORCE_PAINTER,
    Vortex: _FORCE_PAINTER,
}


def painter_of(entity: Entity) -> PropPainter:
    """A kind that exists only in 2D needs no row in `PAINTERS`. Its ghost is outlined as a ball."""
    return PAINTERS.get(type(entity)) or PropPainter()


def marker(projection: Projection, mark: Marker, space: Space) -> list[Triangles]:
    """A hoop to fly through, a sphere in the air or a circle on the ground."""
    centre = np.array(padded(mark.centre))
    paint = packed(mark.colour, 0.9)
    if mark.facing is not None:
        rim = circle(centre, padded(mark.facing), mark.radius)
        tint = triangle_fan(rim, centre, packed(mark.colour, 0.3 * mark.filled), packed(mark.colour, 0.0))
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
