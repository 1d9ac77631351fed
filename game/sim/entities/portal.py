"""The portal: a part that carries things from one place to another. `contact/openings.py` does the carrying."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import Point
from game.sim.entities.entity import MOST_PARTS, Entity, as_point


@stored("Portal")
@dataclass(frozen=True)
class Portal(Entity):
    """A pair of round mouths, at `position` and at `exit`. What enters either comes out of the other."""

    radius: float = setting(0.04, "The radius of each mouth.", 0.005, 5, unit="u", group="Portal", curved=True)
    exit: Point = (0.0, 0.0)
    turn: float = setting(
        0.0, "How far it turns a heading, clockwise. The way back undoes it.", -180, 180, unit="°", group="Portal"
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    place_fields = ("position", "exit")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "exit", as_point(self.exit, "A portal's exit"))

    def moved_to(self, position: Point) -> Self:
        """A copy with both mouths moved by the same amount."""
        position = as_point(position)
        carried = tuple(x + (new - old) for x, new, old in zip(self.exit, position, self.position, strict=False))
        return dataclasses.replace(self, position=position, exit=carried)

    def mirrored(self, centre: Point) -> Self:
        return dataclasses.replace(super().mirrored(centre), turn=0 - self.turn)
