"""The three-star build of each built-in building puzzle, from which its recorded solution is made."""

import dataclasses
import math
from typing import NamedTuple

from game.arcade.budget import Budget, PlaceBudget
from game.arcade.challenge import Challenge
from game.sim.base.units import Point
from game.sim.entities import Barrier, Entity, Fan, Portal


class Piece(NamedTuple):
    """One use of a tool, at its full size."""

    x: float  # in world units
    y: float
    degrees: float = 0.0  # the direction of a wall or a gate, of a fan's wind, or toward a portal's exit
    tool: int = 0  # the index of its budget among the level's tools

    def made_with(self, budget: Budget) -> Entity:
        assert isinstance(budget, PlaceBudget)
        match entity := budget.template:
            case Barrier():
                entity = dataclasses.replace(entity, half=self._along(entity.half[0]))
            case Portal():
                entity = entity.with_anchor(1, self._along(entity.exit[0]))
            case Fan():
                entity = entity.changed({"direction": self.degrees})
        return entity.moved_to((self.x, self.y))

    def _along(self, length: float) -> Point:
        """A vector of nearly this length in the piece's direction.

        It is rounded, so that every maths library gives the same result. It is made a little short first, so that
        rounding cannot take it over the budget.
        """
        angle = math.radians(self.degrees)
        length -= 0.001
        return round(length * math.cos(angle), 3), round(length * math.sin(angle), 3)


BUILDS: dict[str, tuple[Piece, ...]] = {
    "bank-shot": (Piece(0.539, 0.48, 22),),
    "trick-shot": (Piece(0.195, 0.137, -42), Piece(0.889, 0.438, 99)),
    "slingshot": (Piece(0.419, 0.355), Piece(0.987, 0.356)),
    "updraft": (Piece(0.307, 0.421, -48), Piece(0.615, 0.35, -18)),
    "clean-water": (Piece(0.62, 0.2), Piece(0.75, 0.36)),
    "wormhole": (Piece(0.24, 0.57, -42), Piece(0.75, 0.36, 28)),
    "rendezvous": (Piece(1.45, 0.7),),
    "lobster-pot": (Piece(1.11, 0.4, 90),),
    "sorting-office": (Piece(0.68, 0.21, 42), Piece(1.08, 0.48, 42, tool=1)),
    "chain-reaction": (Piece(0.6, 0.2), Piece(1.4, 0.6)),
    "smokescreen": (Piece(0.58, 0.39), Piece(1.1, 0.4)),
    "the-refuge": (Piece(1.33, 0.39, 42),),
}


def build_of(challenge: Challenge) -> list[Entity]:
    return [piece.made_with(challenge.tools[piece.tool]) for piece in BUILDS[challenge.name]]
