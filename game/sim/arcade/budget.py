"""The tools that a challenge allows, and how much of each."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from game.sim.commands import Command, Place, Replace, Set, Spawn, Steer
from game.sim.forces import FORCES, Force
from game.sim.obstacles import Obstacle, Wall
from game.sim.records import stored
from game.sim.settings import Settings, setting
from game.sim.things import FARTHEST, Thing
from game.sim.world_settings import MAX_EXTENT

THINGS: dict[str, type[Thing]] = {**FORCES, "rock": Obstacle, "wall": Wall}
SLACK = 1 + 1e-6  # a wall that a tool has cut to length may be a rounding error too long


@dataclass(frozen=True)
class Allowance(Settings, ABC):
    """Leave to use one tool."""

    kind: str

    @abstractmethod
    def covers(self, command: Command) -> bool:
        """Whether this is a use of the tool within its limits of size. The referee does the counting."""


@stored("Flying")
@dataclass(frozen=True)
class Flying(Allowance):
    """The player flies the first boid of the world."""

    def covers(self, command: Command) -> bool:
        return isinstance(command, Steer)


@stored("Placing")
@dataclass(frozen=True)
class Placing(Allowance):
    """Things of one kind. Taking one away gives it back."""

    count: int = setting(1, "How many may stand at a time.", 1, 32)
    radius: float = setting(0.08, "The largest radius; for a wall, half its thickness.", 0.002, 5, unit="u")

    def covers(self, command: Command) -> bool:
        return isinstance(command, Place | Replace) and self.is_for(command.thing) and self.fits(command.thing)

    def is_for(self, thing: Thing) -> bool:
        return type(thing) is THINGS[self.kind]

    def fits(self, thing: Thing) -> bool:
        return thing.radius <= self.radius


@stored("Forcing")
@dataclass(frozen=True)
class Forcing(Placing):
    """Lures, scares or vortices."""

    strength: float = setting(2.0, "The greatest strength.", 0, 10, unit="u/s²")
    held: bool = setting(False, "Whether it lasts only while the mouse button is down.")

    def fits(self, thing: Thing) -> bool:
        return super().fits(thing) and isinstance(thing, Force) and 0 <= thing.strength <= self.strength


@stored("Walling")
@dataclass(frozen=True)
class Walling(Placing):
    """Straight walls."""

    length: float = setting(0.2, "The greatest length.", 0.01, MAX_EXTENT, unit="u")

    def fits(self, thing: Thing) -> bool:
        half = thing.half if isinstance(thing, Wall) else ()
        return super().fits(thing) and 2 * math.sqrt(math.fsum(x * x for x in half)) <= self.length * SLACK


@stored("Spawning")
@dataclass(frozen=True)
class Spawning(Allowance):
    """Flocks of any species. Each one released is spent."""

    count: int = setting(3, "How many flocks may be released.", 1, 99)
    size: int = setting(10, "The boids in each.", 1, 1000)

    def covers(self, command: Command) -> bool:
        return isinstance(command, Spawn) and 0 <= command.count <= self.size


@stored("Tuning")
@dataclass(frozen=True)
class Tuning(Allowance):
    """One slider."""

    name: str = ""  # as for `Set`

    low: float = setting(0.0, "The slider's lower end.", -FARTHEST, FARTHEST)
    high: float = setting(1.0, "Its upper end.", -FARTHEST, FARTHEST)

    def covers(self, command: Command) -> bool:
        if not isinstance(command, Set) or isinstance(command.value, str):
            return False
        return command.name == self.name and self.low <= command.value <= self.high


ALLOWANCES: dict[str, type[Allowance]] = {
    "fly": Flying,
    **dict.fromkeys(FORCES, Forcing),
    "rock": Placing,
    "wall": Walling,
    "spawn": Spawning,
    "tune": Tuning,
}
