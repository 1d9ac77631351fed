"""Where the wires of a 2D world lie, and how they look. A wire is a straight line, which never crosses a seam."""

import math
from typing import NamedTuple

from game.render.strokes import toward
from game.sim.base.units import Point
from game.sim.entities import Entity, Fan, Force
from game.sim.entities.force import CORE
from game.sim.model.state import State

SIDESTEP = 0.007  # world units; how far each of two opposite wires moves to its right, so that both can be seen


class Wire(NamedTuple):
    source: int
    target: int  # for a drawn wall, the id of its middle piece
    inverted: bool
    start: Point  # in world units
    end: Point


def wire_ends(state: State) -> list[Wire]:
    """Every wire, from the edge of its source to the edge of its target. A drawn wall has one for all its pieces."""
    pieces: dict[tuple[int, bool, int, int], list[int]] = {}
    for id, entity in state.entities.items():
        whole = (entity.stroke_id, 0) if entity.stroke_id else (0, id)
        for source in entity.wired_from:
            pieces.setdefault((source, source in entity.inverted_wires, *whole), []).append(id)
    wires = []
    for (source, inverted, _, _), ids in pieces.items():
        target = ids[len(ids) // 2]
        is_two_way = target in state.entities[source].wired_from
        ends = _ends(state.entities[source], state.entities[target], SIDESTEP if is_two_way else 0.0)
        wires.append(Wire(source, target, inverted, *ends))
    return wires


def _ends(source: Entity, target: Entity, sidestep: float) -> tuple[Point, Point]:
    if source is target:  # a thing that is wired to itself has a short wire over its top
        x, y = toward(source.position, -math.pi / 2, source.radius + SIDESTEP)
        return (x - source.radius, y), (x + source.radius, y)
    angle = math.atan2(target.position[1] - source.position[1], target.position[0] - source.position[0])
    start = toward(source.position, angle + math.pi / 2, sidestep)
    end = toward(target.position, angle + math.pi / 2, sidestep)
    # The radius of a force or a fan is its reach. What one sees of it is much smaller.
    body = CORE if isinstance(target, Force | Fan) else target.radius
    if source.radius + body >= math.dist(start, end):
        return start, end
    return toward(start, angle, source.radius), toward(end, angle, -body)
