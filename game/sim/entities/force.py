"""Pushes and pulls from the surroundings. They accelerate particles, and the `Drift` rule lets them steer boids."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from game.sim.base.kernels import Doubles2, Numeric, formula
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.space import shortest
from game.sim.base.units import Point
from game.sim.base.vec3 import Vec3, along, dot, in_row, larger, subtract
from game.sim.entities.entity import Entity
from game.sim.entities.obstacle import padded

CORE = 0.02  # world units; inside this a force eases off, so that nothing is flung from its very centre
INVERSE_SQUARE, INWARD, AROUND, WIND = 3, 4, 5, 6  # the columns of a force's row, after its position


@dataclass(frozen=True)
class Force(Entity):
    """A force round a point, which fades to nothing at its radius. Gravity and wind are world settings."""

    radius: float = setting(0.3, "How far it reaches.", 0.02, 50, unit="u", group="Force", curved=True)
    strength: float = setting(
        2.0, "How strong it is. A negative strength reverses it.", -10, 10, unit="u/s²", group="Force"
    )
    held: bool = False  # it lasts only while a player holds it, and is no part of the build

    plural = "forces"
    most = 32
    inward: ClassVar[float] = 0.0
    around: ClassVar[float] = 0.0

    @property
    def wind(self) -> Point:
        """The acceleration that it gives in one fixed direction, at its centre."""
        return 0.0, 0.0

    def distance_from(self, offset: Point) -> float:
        return math.hypot(*offset) - CORE


@stored("Lure")
@dataclass(frozen=True)
class Lure(Force):
    """Attracts."""

    inward = 1.0


@stored("Scare")
@dataclass(frozen=True)
class Scare(Force):
    """Repels."""

    inward = -1.5


@stored("Vortex")
@dataclass(frozen=True)
class Vortex(Force):
    """Whirls round the upright axis, and draws in enough to hold what it whirls."""

    inward = 0.9
    around = 0.5


FORCES: dict[str, type[Force]] = {"lure": Lure, "scare": Scare, "vortex": Vortex}


def force_table(forces: Iterable[Force]) -> Doubles2:
    """For `pull_at`, a row for each force: x, y, z, 1 / radius², inward strength, strength around, wind x, y."""
    rows = [
        (*padded(f.position), 1 / (f.radius * f.radius), f.inward * f.strength, f.around * f.strength, *f.wind)
        for f in forces
    ]
    return np.array(rows, np.float64).reshape(-1, 8)


@formula
def pull_at(point: Vec3, wind: float, forces: Doubles2, box: Doubles2) -> Vec3:
    """The wind and all the forces together, as the acceleration of a unit mass."""
    none: Numeric = 0.0 * point[0]
    total = (none + wind, none, none)
    for k in range(len(forces)):
        inward = shortest(subtract(in_row(forces, k), point), box)
        square = dot(inward, inward)
        fade = larger(1 - square * forces[k, INVERSE_SQUARE], 0.0)
        if forces[k, WIND] or forces[k, WIND + 1]:
            total = along(total, (forces[k, WIND], forces[k, WIND + 1], 0.0), fade)
        else:
            fade = fade / np.sqrt(square + CORE * CORE)
            total = along(total, inward, fade * forces[k, INWARD])
            total = along(total, (-inward[1], inward[0], none), fade * forces[k, AROUND])
    return total
