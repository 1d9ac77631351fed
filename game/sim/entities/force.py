"""The forces: lures, scares and vortices. They accelerate particles, and the rule `Drift` lets them steer boids."""

import dataclasses
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.base.kernels import Doubles2, Numeric, formula
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.space import shortest
from game.sim.base.units import Point
from game.sim.base.vec3 import Vec3, along, dot, in_row, larger, padded, subtract
from game.sim.entities.entity import Entity, as_species_name

CORE = 0.02  # world units. A force weakens within this distance, so that nothing is flung out of its centre.
INVERSE_SQUARE, INWARD, AROUND, WIND = 3, 4, 5, 6  # the columns of a force's row, after its position


@dataclass(frozen=True)
class ForceField(Entity):
    """What forces and fans share: an acceleration within a disc, strongest in the middle and zero at the rim.

    Gravity and the wind act everywhere, so they are settings of the world instead.
    """

    radius: float = setting(0.3, "How far it reaches.", 0.02, 50, unit="u", group="Force", curved=True)
    strength: float = setting(
        2.0, "How strong it is. A negative strength reverses it.", -10, 10, unit="u/s²", group="Force"
    )
    held: bool = False  # True if it lasts only while a player holds the button down. Then it is not part of the build.
    # The species that feel it. If it names none, all do, and so do particles.
    acts_on: tuple[str, ...] = dataclasses.field(default=(), kw_only=True)

    inward: ClassVar[float] = 0.0  # the pull toward its centre, as a multiple of its strength

    @property
    def around(self) -> float:
        """The push round its centre, as a multiple of its strength."""
        return 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.acts_on, list | tuple):
            raise InputError(f"acts_on must be a list of species, not {brief(self.acts_on)}.")
        object.__setattr__(self, "acts_on", tuple(dict.fromkeys(map(as_species_name, self.acts_on))))

    def is_felt_by(self, species: str | None) -> bool:
        """Whether it acts on this species or, with None, on particles."""
        return not self.acts_on or species in self.acts_on

    @property
    def species_named(self) -> tuple[str, ...]:
        return self.acts_on

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        """A force goes with the last of its species. Otherwise it would suddenly act on everything."""
        if old not in self.acts_on:
            return self
        acts_on = tuple(name for each in self.acts_on if (name := new if each == old else each))
        return dataclasses.replace(self, acts_on=acts_on) if acts_on else None

    @property
    def wind(self) -> Point:
        """The acceleration that it gives in one fixed direction, at its centre."""
        return 0.0, 0.0

    def distance_from(self, offset: Point) -> float:
        return math.hypot(*offset) - CORE


@dataclass(frozen=True)
class Force(ForceField):
    """A force that acts toward its centre, away from it, or round it."""

    plural = "forces"
    most = 32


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
    """Whirls things round the upright axis. It also attracts them, or they would fly off."""

    reverse_spin: bool = setting(False, "Whether it whirls the other way round. It attracts as before.", group="Force")

    inward = 0.9

    @property
    def around(self) -> float:
        return -0.5 if self.reverse_spin else 0.5

    def mirrored(self, centre: Point) -> Self:
        return super().mirrored(centre).changed({"reverse_spin": not self.reverse_spin})


def force_table(forces: Iterable[ForceField]) -> Doubles2:
    """For `pull_at`, a row for each force: x, y, z, 1 / radius², inward strength, strength around, wind x, y."""
    rows = [
        (*padded(f.position), 1 / (f.radius * f.radius), f.inward * f.strength, f.around * f.strength, *f.wind)
        for f in forces
    ]
    return np.array(rows, np.float64).reshape(-1, 8)


@formula
def pull_at(point: Vec3, wind: float, forces: Doubles2, box: Doubles2) -> Vec3:
    """The acceleration of a unit mass at a point, from the wind and all the forces together."""
    none: Numeric = 0.0 * point[0]
    total = (none + wind, none, none)
    for k in range(len(forces)):
        inward = shortest(subtract(in_row(forces, k), point), box)
        square = dot(inward, inward)
        fade = larger(1 - square * forces[k, INVERSE_SQUARE], 0.0)
        if forces[k, WIND] or forces[k, WIND + 1]:  # a fan
            total = along(total, (forces[k, WIND], forces[k, WIND + 1], 0.0), fade)
        else:
            fade = fade / np.sqrt(square + CORE * CORE)
            total = along(total, inward, fade * forces[k, INWARD])
            total = along(total, (-inward[1], inward[0], none), fade * forces[k, AROUND])
    return total
