"""How a bot's build is written down: as pieces, wires and strokes. Places are in world units."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from game.arcade.budget import Budget, PaintBudget, PlaceBudget
from game.arcade.challenge import Challenge
from game.arcade.players_build import Connection, PlayersBuild, own_part
from game.sim.base.units import Point
from game.sim.entities import Barrier, Entity, Fan, Portal

DECIMALS = 4  # of a stroke's normalised points


class Piece(NamedTuple):
    """One placed thing, at the full size of its budget."""

    x: float
    y: float
    degrees: float = 0.0  # the direction of a wall or a gate, of a fan's wind, or toward a portal's exit
    tool: int = 0  # the index of its budget among the level's tools
    settings: Mapping[str, object] = {}  # such as a clock's "period" or an emitter's "direction"
    name: str = ""  # by which a `Wire` refers to it
    length: float | None = None  # of a wall, a gate or a portal, if it is shorter than the budget allows
    needs: str = Entity.needs  # "all" or "any" of its wires

    def made_with(self, budget: Budget) -> Entity:
        assert isinstance(budget, PlaceBudget)
        match entity := budget.template:
            case Barrier():
                half = self.length / 2 if self.length else entity.half[0]
                entity = dataclasses.replace(entity, half=self._along(half))
            case Portal():
                entity = entity.with_anchor(1, self._along(self.length or entity.exit[0]))
            case Fan():
                entity = entity.changed({"direction": self.degrees})
        return dataclasses.replace(entity, needs=self.needs).changed(self.settings).moved_to((self.x, self.y))

    def _along(self, length: float) -> Point:
        """A vector of nearly this length in the piece's direction.

        It is rounded, so that every maths library gives the same result. It is made a little short first, so that
        rounding cannot take it over the budget.
        """
        angle = math.radians(self.degrees)
        length -= 0.001
        return round(length * math.cos(angle), 3), round(length * math.sin(angle), 3)


class Wire(NamedTuple):
    """Each end is the `name` of a piece, or the id of one of the level's things."""

    source: str | int
    target: str | int
    inverted: bool = False


class Stroke(NamedTuple):
    """A line of paint through some points. A single point is a dab."""

    path: Sequence[Point]
    tool: int = 0


Plan = Sequence[Piece | Wire | Stroke]


def build_from(plan: Plan, challenge: Challenge) -> PlayersBuild:
    pieces = [each for each in plan if isinstance(each, Piece)]
    names = [each.name for each in pieces]
    width, height = challenge.scenario.size[:2]

    def end(thing: str | int) -> int:
        return own_part(names.index(thing)) if isinstance(thing, str) else thing

    wires = []
    strokes = []
    for each in plan:
        if isinstance(each, Wire):
            wires.append(Connection(end(each.source), end(each.target), each.inverted))
        elif isinstance(each, Stroke):
            budget = challenge.tools[each.tool]
            assert isinstance(budget, PaintBudget)
            path = tuple((round(x / width, DECIMALS), round(y / height, DECIMALS)) for x, y in each.path)
            strokes.append(budget.stroke_along(path))
    parts = tuple(piece.made_with(challenge.tools[piece.tool]) for piece in pieces)
    return PlayersBuild(parts, tuple(wires), tuple(strokes))
