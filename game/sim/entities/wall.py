"""The wall: a straight obstacle. A line drawn by hand is many walls, end to end."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import Point
from game.sim.base.vec3 import Vec3, padded
from game.sim.entities.entity import as_point
from game.sim.entities.obstacle import Obstacle


@dataclass(frozen=True)
class Barrier(Obstacle):
    """The shape that walls and gates share: a straight line with a thickness. Its position is its middle."""

    radius: float = setting(
        0.006,
        "Half its thickness.",
        0.0005,
        0.2,
        unit="u",
        group="Wall",
        curved=True,
        caption="Thickness",
        doubled=True,
    )
    half: Point = (0.0, 0.0)  # the vector from its middle to its end
    stroke: int = 0  # the pieces of one drawn line share a number, and are selected together; 0 means none

    vector_fields = ("half",)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "half", as_point(self.half, "A wall's extent"))

    @classmethod
    def between(cls, start: Point, end: Point) -> Self:
        return cls(start).with_ends(start, end)

    @property
    def axis(self) -> Vec3:
        return padded(self.half)

    def anchors(self) -> tuple[Point, Point]:
        """Its start and its end."""
        pairs = list(zip(self.position, self.axis, strict=False))
        return tuple(x - half for x, half in pairs), tuple(x + half for x, half in pairs)

    def with_anchor(self, index: int, point: Point) -> Self:
        start, end = self.anchors()
        return self.with_ends(start, point) if index else self.with_ends(point, end)

    def with_ends(self, start: Point, end: Point) -> Self:
        middle = tuple((a + b) / 2 for a, b in zip(start, end, strict=True))
        half = tuple((b - a) / 2 for a, b in zip(start, end, strict=True))
        return dataclasses.replace(self, position=middle, half=half)

    def check_fits(self, size: Point) -> None:
        if any(abs(x) > 2 * extent for x, extent in zip(self.half, size, strict=False)):
            raise InputError("A wall can be at most four times as long as the world.")

    @property
    def stroke_id(self) -> int:
        return self.stroke

    def with_stroke_id(self, number: int) -> Self:
        return dataclasses.replace(self, stroke=number)


@stored("Wall")
@dataclass(frozen=True)
class Wall(Barrier):
    """A barrier that stops everything."""
