"""The zones of a level in which the player may build nothing."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.entities import Barrier, Entity
from game.sim.entities.capsule import passing_distance
from game.sim.model.layer import BrushStroke

MAX_ZONES = 32


class NoBuildError(InputError):
    """Something would reach into a no-build zone."""

    def __init__(self) -> None:
        super().__init__("Nothing may be built in a hatched zone.")


@stored("NoBuildZone")
@dataclass(frozen=True)
class NoBuildZone:
    """All the points within `radius` of a box, in a 2D world. A rectangle has no radius, and a circle's box no size."""

    low: Point  # the top left corner of the box
    high: Point  # its bottom right corner
    radius: float = 0.0

    @classmethod
    def circle(cls, centre: Point, radius: float) -> Self:
        return cls(centre, centre, radius)

    @classmethod
    def rectangle(cls, corner: Point, opposite: Point) -> Self:
        return cls(tuple(map(min, corner, opposite)), tuple(map(max, corner, opposite)))

    @property
    def is_circle(self) -> bool:
        return self.radius > 0

    def with_corners(self, move: Callable[[Point], Point]) -> Self:
        """A copy with both corners passed through a function."""
        return type(self)(move(self.low), move(self.high), self.radius)

    def distance_to(self, start: Point, end: Point) -> float:
        """The distance from its edge to the nearest point of a line segment. It is 0 or less if they touch.

        >>> NoBuildZone.rectangle((0, 0), (1, 1)).distance_to((3, -5), (3, 5))
        2.0
        """
        left, top = self.low
        right, bottom = self.high
        x, y = start
        if left <= x <= right and top <= y <= bottom:
            return -self.radius
        step = end[0] - x, end[1] - y, 0.0
        across = (right - left) / 2, 0.0, 0.0
        down = 0.0, (bottom - top) / 2, 0.0
        sides = [((left + across[0], edge), across) for edge in (top, bottom)]  # the middle and the half of each
        sides += [((edge, top + down[1]), down) for edge in (left, right)]
        gaps = (passing_distance((x - middle[0], y - middle[1], 0.0), step, half) for middle, half in sides)
        return min(map(float, gaps)) - self.radius

    def touches(self, path: Sequence[Point], radius: float, space: Space) -> bool:
        """Whether a disc would touch it as it slides along a path of one or more points."""
        for image in _images(path, space):
            segments = itertools.pairwise(image if len(image) > 1 else image * 2)
            if any(self.distance_to(start, end) <= radius for start, end in segments):
                return True
        return False


def check_entity(zones: Sequence[NoBuildZone], entity: Entity, space: Space) -> None:
    """Raise `NoBuildError` if an entity's body is in a zone. The pull of a force or a fan may reach into one."""
    thickness = -entity.distance_from((0.0, 0.0))
    paths = [entity.anchors()] if isinstance(entity, Barrier) else [(place,) for place in entity.places()]
    for path in paths:
        check_path(zones, path, thickness, space)


def check_stroke(zones: Sequence[NoBuildZone], stroke: BrushStroke, space: Space) -> None:
    check_path(zones, path_in_world(stroke, space.size), stroke.radius, space)


def check_path(zones: Sequence[NoBuildZone], path: Sequence[Point], radius: float, space: Space) -> None:
    """Raise `NoBuildError` if any zone `touches` a disc on this path."""
    if any(zone.touches(path, radius, space) for zone in zones):
        raise NoBuildError


def path_in_world(stroke: BrushStroke, size: Point) -> list[Point]:
    """A stroke's points in world units."""
    return [(x * size[0], y * size[1]) for x, y in stroke.path]


def _images(path: Sequence[Point], space: Space) -> Iterator[list[Point]]:
    """The path and, if the world wraps, its copies on the other side of each seam."""
    shifts = []
    for axis, (extent, wraps) in enumerate(zip(space.size, space.wraps, strict=True)):
        laps = [int(point[axis] // extent) for point in path]
        shifts.append([lap * extent for lap in range(min(laps) - 1, max(laps) + 2)] if wraps else [0.0])
    for across, down in itertools.product(*shifts):
        yield [(x - across, y - down) for x, y in path]
