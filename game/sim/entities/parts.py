"""The parts that machines are built from, in 2D. Boids and particles alike are blown, drained, carried and sorted."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError, brief
from game.sim.base.serialise import stored
from game.sim.base.settings import setting
from game.sim.base.space import Space
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Point
from game.sim.entities.entity import Entity, as_point
from game.sim.entities.force import Force
from game.sim.entities.obstacle import Wall

MOST_PARTS = 64


def _radius(default: float, help: str, group: str) -> float:
    return setting(default, help, 0.005, 5, unit="u", group=group, curved=True)


def _species_name(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(f"A species is given by its name, not {brief(name)}.")
    return name.strip().lower()


@stored("Fan")
@dataclass(frozen=True)
class Fan(Force):
    """A wind in one direction, within a disc round it. It is strongest in the middle, and fades to the rim."""

    radius: float = setting(0.2, "How far it reaches.", 0.02, 50, unit="u", group="Fan", curved=True)
    strength: float = setting(2.0, "How hard it blows.", 0, 10, unit="u/s²", group="Fan")
    direction: float = setting(0.0, "Where it blows: 0 is right and -90 up.", -180, 180, unit="°", group="Fan")

    plural = "parts"
    most = MOST_PARTS
    flat_only = True

    @property
    def wind(self) -> Point:
        sin, cos = sin_cos(self.direction * PI / 180)
        return float(cos * self.strength), float(sin * self.strength)


@stored("Drain")
@dataclass(frozen=True)
class Drain(Entity):
    """Removes the boids and particles that enter it. `State.counters` has how many."""

    radius: float = _radius(0.04, "Its radius.", "Drain")

    plural = "parts"
    most = MOST_PARTS
    flat_only = True


@stored("Portal")
@dataclass(frozen=True)
class Portal(Entity):
    """A pair of round mouths, at `position` and at `exit`. What enters either comes out of the other."""

    radius: float = _radius(0.04, "The radius of each mouth.", "Portal")
    exit: Point = (0.0, 0.0)
    turn: float = setting(
        0.0, "How far it turns a heading, clockwise. The way back undoes it.", -180, 180, unit="°", group="Portal"
    )

    plural = "parts"
    most = MOST_PARTS
    flat_only = True
    points = ("position", "exit")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "exit", as_point(self.exit, "A portal's exit"))

    def moved_to(self, position: Point) -> Self:
        """With both mouths carried along."""
        position = as_point(position)
        carried = tuple(x + (new - old) for x, new, old in zip(self.exit, position, self.position, strict=False))
        return dataclasses.replace(self, position=position, exit=carried)

    def distance_to(self, point: Point, space: Space) -> float:
        return min(self.distance_from(tuple(space.offset(mouth, point))) for mouth in (self.position, self.exit))


@stored("Gate")
@dataclass(frozen=True)
class Gate(Wall):
    """A wall that lets the species in `passes` through, and stops all others and particles.

    A one-way gate lets them through only `forward`. If it names no species, it lets everything through that way,
    particles too. It counts among the obstacles.
    """

    passes: tuple[str, ...] = ()
    one_way: bool = setting(False, "Whether it can be passed in one direction only.", group="Gate")

    flat_only = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.passes, list | tuple):
            raise InputError(f"passes must be a list of species, not {brief(self.passes)}.")
        object.__setattr__(self, "passes", tuple(dict.fromkeys(map(_species_name, self.passes))))

    @property
    def forward(self) -> Point:
        """The unit vector to the right of the way from its start to its end: down the screen, if that runs right."""
        x, y = self.half[:2]
        length = math.sqrt(x * x + y * y)
        return (-y / length, x / length) if length else (1.0, 0.0)

    def admits(self, species: str | None) -> bool:
        """Whether this species, or with None a particle, can pass it in some direction."""
        return species in self.passes if self.passes else self.one_way

    @property
    def species_named(self) -> tuple[str, ...]:
        return self.passes

    def with_species_renamed(self, old: str, new: str | None) -> Self:
        if old not in self.passes:
            return self
        passes = tuple(name for each in self.passes if (name := new if each == old else each))
        return dataclasses.replace(self, passes=passes, one_way=self.one_way and bool(passes))  # shut to the rest still


@stored("Nest")
@dataclass(frozen=True)
class Nest(Entity):
    """Releases boids of one species. `State.counters` has how many so far."""

    radius: float = _radius(0.04, "The radius of the disc that boids appear on.", "Nest")
    species: str = ""
    rate: float = setting(5.0, "How many it releases each second.", 0, 1000, unit="/s", group="Nest", curved=True)
    limit: int = setting(100, "How many it releases in all.", 0, 1_000_000, group="Nest", curved=True)

    plural = "parts"
    most = MOST_PARTS
    flat_only = True

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "species", _species_name(self.species))

    @property
    def species_named(self) -> tuple[str, ...]:
        return (self.species,)

    def with_species_renamed(self, old: str, new: str | None) -> Self | None:
        if old != self.species:
            return self
        return None if new is None else dataclasses.replace(self, species=new)


PARTS: dict[str, type[Entity]] = {"fan": Fan, "drain": Drain, "portal": Portal, "gate": Gate, "nest": Nest}
