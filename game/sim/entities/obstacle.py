"""Solid things: discs, which are rocks in 3D, and walls."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from game.sim.base.kernels import Numeric, anywhere, formula, select
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import Point
from game.sim.base.vec3 import Vec3, along, choose, dot, larger, scale, smaller
from game.sim.entities.entity import Entity, as_point


def padded(point: Point) -> Vec3:
    """A point of two or three coordinates as three."""
    return point[0], point[1], point[2] if len(point) == 3 else 0.0


@formula
def capsule_gap(offset: Vec3, half: Vec3, radius: Numeric) -> tuple[Numeric, Vec3]:
    """Signed distance and outward normal at `offset` from the middle of a rod that reaches `half` either way."""
    span = dot(half, half)
    if anywhere(span > 0):
        offset = along(offset, half, -smaller(larger(dot(offset, half) / select(span > 0, span, 1.0), -1.0), 1.0))
    distance = np.sqrt(dot(offset, offset))
    outward = scale(offset, 1 / larger(distance, 1e-12))
    if anywhere(distance <= 1e-12):  # on its very axis
        sideways = np.sqrt(half[0] * half[0] + half[1] * half[1])
        across = (-half[1] / larger(sideways, 1e-300), half[0] / larger(sideways, 1e-300), 0.0)
        outward = choose(distance > 1e-12, outward, choose(sideways > 0, across, (1.0, 0.0, 0.0)))
    return distance - radius, outward


@formula
def passing_distance(offset: Vec3, step: Vec3, half: Vec3) -> Numeric:
    """How near the axis of a rod a point comes, which starts at `offset` from its middle and moves by `step`."""
    travel, span, slant = larger(dot(step, step), 1e-30), larger(dot(half, half), 1e-30), dot(step, half)
    ahead, aside = -dot(offset, step), dot(offset, half)
    share = smaller(larger((ahead * span + slant * aside) / larger(travel * span - slant * slant, 1e-60), 0.0), 1.0)
    place = smaller(larger((aside + share * slant) / span, -1.0), 1.0)  # on the rod, from -1 to 1
    share = smaller(larger((ahead + place * slant) / travel, 0.0), 1.0)
    apart = along(along(offset, step, share), half, -place)
    return np.sqrt(dot(apart, apart))


@stored("Obstacle")
@dataclass(frozen=True)
class Obstacle(Entity):
    """A disc, or a ball in 3D. Boids steer round it and particles bounce off it."""

    radius: float = setting(0.08, "Its radius.", 0.002, 5, unit="u", group="Obstacle", curved=True)

    plural = "obstacles"
    most = 256

    @property
    def kind_name(self) -> str:
        return "rock" if type(self) is Obstacle else super().kind_name

    @property
    def axis(self) -> Vec3:
        """From its middle to one end. Every obstacle is a rod with round ends, and a disc is one of no length."""
        return 0.0, 0.0, 0.0

    def signed_distance(self, offset: Vec3) -> tuple[Numeric, Vec3]:
        """The distance from its surface, negative inside, and the outward normal, at `offset` from its position."""
        return capsule_gap(offset, self.axis, self.radius)

    def distance_from(self, offset: Point) -> float:
        return float(self.signed_distance(padded(offset))[0])


@stored("Wall")
@dataclass(frozen=True)
class Wall(Obstacle):
    """A straight wall. Its position is its middle."""

    radius: float = setting(0.006, "Half its thickness.", 0.0005, 0.2, unit="u", group="Wall", curved=True)
    half: Point = (0.0, 0.0)  # from its middle to one end
    stroke: int = 0  # the pieces of one drawn line share a number, and are selected together; 0 is on its own

    points = ("position", "half")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "half", as_point(self.half, "A wall's extent"))

    @classmethod
    def between(cls, start: Point, end: Point) -> Self:
        middle = tuple((a + b) / 2 for a, b in zip(start, end, strict=True))
        return cls(middle, half=tuple((b - a) / 2 for a, b in zip(start, end, strict=True)))

    @property
    def axis(self) -> Vec3:
        return padded(self.half)
