"""Where the wires of a 2D world lie, and how they look. A wire is a straight line, which never crosses a seam."""

import math
from typing import NamedTuple

from game.render.flat.entity_painter import EntityCanvas
from game.render.palette import DIM, Colour, rgb
from game.render.strokes import toward
from game.render.view import Highlights, Pixel
from game.sim.base.units import Point
from game.sim.entities import Entity, Fan, Force
from game.sim.entities.force import CORE
from game.sim.model.state import State
from game.sim.wires.signals import is_sending

LIT = rgb("#B6F27A")  # a wire or a source that is on
FADED = 0.35  # the opacity of a wire while the player only watches
RING = 4.0  # points; the radius of the ring that marks an inverted wire
SIDESTEP = 0.007  # world units; how far each of two opposite wires moves to its right, so that both can be seen


class Wire(NamedTuple):
    source: int
    target: int  # for a drawn wall, the id of its middle piece
    inverted: bool
    start: Point  # in world units
    end: Point


def wire_ends(state: State) -> list[Wire]:
    """Every wire, from the edge of its source to the edge of its target. A drawn wall has one for all its pieces."""
    pieces: dict[tuple[int, bool, tuple[str, int]], list[int]] = {}
    for id, entity in state.entities.items():
        for source in entity.wired_from:
            pieces.setdefault((source, source in entity.inverted_wires, _whole(state, id)), []).append(id)
    wires = []
    for (source, inverted, _), ids in pieces.items():
        target = ids[len(ids) // 2]
        is_two_way = target in state.entities[source].wired_from
        ends = _ends(state.entities[source], state.entities[target], SIDESTEP if is_two_way else 0.0)
        wires.append(Wire(source, target, inverted, *ends))
    return wires


def signal_colour(is_on: bool) -> Colour:
    return LIT if is_on else DIM


def draw_wires(canvas: EntityCanvas, highlights: Highlights) -> None:
    """Wires are faded, unless the player is building, or one of their ends is selected or under the cursor."""
    state = canvas.state
    camera = canvas.camera
    chosen = {_whole(state, id) for id in highlights.outlines if id in state.entities}
    for wire in state.derived(wire_ends):
        in_full = highlights.wiring or not chosen.isdisjoint([_whole(state, wire.source), _whole(state, wire.target)])
        dx, dy = ((b - a) * camera.scale for a, b in zip(wire.start, wire.end, strict=True))
        for x, y in camera.pixels_of(wire.start, max(abs(dx), abs(dy)) + 2 * RING * canvas.scale):
            _draw_wire(canvas, wire, (x, y), (x + dx, y + dy), 1.0 if in_full else FADED)


def _draw_wire(canvas: EntityCanvas, wire: Wire, start: Pixel, end: Pixel, opacity: float) -> None:
    """A wire ends in an arrowhead, or if it is inverted in a ring, as in a logic diagram.

    The line is lit while the source is on. The ring is lit while it is off, because the target then gets an on.
    """
    ink = canvas.ink
    is_on = is_sending(canvas.state, wire.source)
    width = (1.8 if is_on else 1.2) * canvas.scale
    if not wire.inverted:
        ink.arrow(start, end, width, signal_colour(is_on), opacity)
        return
    radius = RING * canvas.scale
    back = math.atan2(start[1] - end[1], start[0] - end[0])
    ink.line(start, toward(end, back, 2.5 * radius), width, signal_colour(is_on), opacity)
    ink.ring(toward(end, back, 1.5 * radius), radius, 1.6 * canvas.scale, signal_colour(not is_on), min(2 * opacity, 1))


def _whole(state: State, id: int) -> tuple[str, int]:
    """A key that all the pieces of one drawn wall share. Any other thing has a key of its own."""
    stroke = state.entities[id].stroke_id
    return ("stroke", stroke) if stroke else ("thing", id)


def _ends(source: Entity, target: Entity, sidestep: float) -> tuple[Point, Point]:
    if source is target:  # a thing that is wired to itself has a short wire over its top
        x, y = toward(source.position, -math.pi / 2, source.radius + SIDESTEP)
        return (x - source.radius, y), (x + source.radius, y)
    angle = math.atan2(target.position[1] - source.position[1], target.position[0] - source.position[0])
    start = toward(source.position, angle + math.pi / 2, sidestep)
    end = toward(target.position, angle + math.pi / 2, sidestep)
    # The radius of a force or a fan is its reach. What one sees of it is much smaller.
    body = CORE if isinstance(target, Force | Fan) else target.radius
    apart = math.dist(start, end)
    if source.radius + body >= apart:  # they overlap. Start half way, clear of the source's caption.
        return toward(start, angle, apart / 2), end
    return toward(start, angle, source.radius), toward(end, angle, -body)
