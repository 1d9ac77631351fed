"""The obstacle: a solid thing, and how a boid steers round it.

This is obstacle avoidance, from Reynolds' "Steering Behaviors for Autonomous Characters" (1999).
In each tick, for each obstacle within its sensing range, a boid does this:

1. It measures the gap to the obstacle's surface, and the direction that points straight out of the surface.
2. If it is flying toward the surface, it swerves along the surface. The nearer and the more head-on, the harder.
3. It is also pushed straight out, whichever way it is flying. That push is only strong when it is very near.

`Obstacle.push_on` shows these steps for one boid. The game runs their fast form, `neighbours/look_ahead.py`, and the
rule `Avoid` steers by the sum of the pushes. A boid that hits an obstacle all the same slides along it: see
`contact/collisions.py`.
"""

from dataclasses import dataclass

import numpy as np

from game.sim.base.kernels import Numeric, formula
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.units import Point
from game.sim.base.vec3 import Vec3, along, dot, larger, padded, scale
from game.sim.entities.capsule import capsule_gap
from game.sim.entities.entity import Entity


@stored("Obstacle")
@dataclass(frozen=True)
class Obstacle(Entity):
    """A rock: a disc, or a ball in 3D. Boids steer round it and particles bounce off it.

    A boid that flies to the right, a little below the rock's centre, is pushed back and further down:

    >>> rock = Obstacle((0.5, 0.5), radius=0.1)
    >>> x, y, _ = rock.push_on((0.38, 0.52), facing=(1.0, 0.0), sensing_range=0.07)
    >>> print(x < 0, y > 0)
    True True
    """

    radius: float = setting(0.08, "Its radius.", 0.002, 5, unit="u", group="Obstacle", curved=True)

    plural = "obstacles"
    most = 256

    @property
    def kind_name(self) -> str:
        return "rock" if type(self) is Obstacle else super().kind_name

    @property
    def axis(self) -> Vec3:
        """The vector from its middle to one end. A rock has no length, but a wall has."""
        return 0.0, 0.0, 0.0

    def signed_distance(self, offset: Vec3) -> tuple[Numeric, Vec3]:
        """For the point at `offset` from its position: the gap to its surface, and the unit vector that points out."""
        return capsule_gap(offset, self.axis, self.radius)

    def distance_from(self, offset: Point) -> float:
        return float(self.signed_distance(padded(offset))[0])

    def push_on(self, position: Point, facing: Point, sensing_range: float) -> Vec3:
        """How it pushes one boid that sees it. `facing` is the unit vector along which the boid flies."""
        offset = tuple(np.subtract(position, self.position))
        gap, outward = self.signed_distance(padded(offset))
        return avoiding_push(padded(facing), outward, closeness_of(gap, sensing_range))


@formula
def closeness_of(gap: Numeric, sensing_range: Numeric) -> Numeric:
    """1 at the surface, falling evenly to 0 at the limit of the boid's sensing range."""
    return larger(1 - larger(gap, 0.0) / sensing_range, 0.0)


@formula
def avoiding_push(facing: Vec3, outward: Vec3, closeness: Numeric) -> Vec3:
    """The push on a boid that flies along `facing`, from a surface out of which `outward` points.

    `along(a, b, c)` is the vector a + b × c.
    """
    head_on = -dot(facing, outward)  # 1 when flying straight at the surface, and below 0 when flying away
    along_surface = along(facing, outward, head_on)  # this cancels the part of `facing` that leads into the surface
    # Make that a unit vector, and lean it outward. The small number prevents a division by zero when dead ahead.
    swerve = along(outward, along_surface, 1 / np.sqrt(dot(along_surface, along_surface) + 1e-4))
    urgency = closeness * larger(head_on, 0.0)
    return along(scale(swerve, urgency), outward, closeness * closeness * closeness)
