"""The tools that a challenge allows, and how much of each."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.editing.commands import Command, Place, Replace, Set, Spawn, Steer
from game.sim.model.world_settings import MAX_EXTENT
from game.sim.space.entity import FARTHEST, Entity
from game.sim.space.forces import FORCES, Force
from game.sim.space.obstacles import Obstacle, Wall

ENTITIES: dict[str, type[Entity]] = {**FORCES, "rock": Obstacle, "wall": Wall}
SLACK = 1 + 1e-6  # a wall that a tool has cut to length may be a rounding error too long


@dataclass(frozen=True)
class Budget(Settings, ABC):
    """Leave to use one tool."""

    kind: str

    @abstractmethod
    def covers(self, command: Command) -> bool:
        """Whether this is a use of the tool within its limits of size. The referee does the counting."""


@stored("Flying")
@dataclass(frozen=True)
class FlyBudget(Budget):
    """The player flies the first boid of the world."""

    def covers(self, command: Command) -> bool:
        return isinstance(command, Steer)


@stored("Placing")
@dataclass(frozen=True)
class PlaceBudget(Budget):
    """Entities of one kind. Taking one away gives it back."""

    count: int = setting(1, "How many may stand at a time.", 1, 32)
    radius: float = setting(0.08, "The largest radius; for a wall, half its thickness.", 0.002, 5, unit="u")

    def covers(self, command: Command) -> bool:
        return isinstance(command, Place | Replace) and self.is_for(command.entity) and self.fits(command.entity)

    def is_for(self, entity: Entity) -> bool:
        return type(entity) is ENTITIES[self.kind]

    def fits(self, entity: Entity) -> bool:
        return entity.radius <= self.radius


@stored("Forcing")
@dataclass(frozen=True)
class ForceBudget(PlaceBudget):
    """Lures, scares or vortices."""

    strength: float = setting(2.0, "The greatest strength.", 0, 10, unit="u/s²")
    held: bool = setting(False, "Whether it lasts only while the mouse button is down.")

    def fits(self, entity: Entity) -> bool:
        return super().fits(entity) and isinstance(entity, Force) and 0 <= entity.strength <= self.strength


@stored("Walling")
@dataclass(frozen=True)
class WallBudget(PlaceBudget):
    """Straight walls."""

    length: float = setting(0.2, "The greatest length.", 0.01, MAX_EXTENT, unit="u")

    def fits(self, entity: Entity) -> bool:
        half = entity.half if isinstance(entity, Wall) else ()
        return super().fits(entity) and 2 * math.sqrt(math.fsum(x * x for x in half)) <= self.length * SLACK


@stored("Spawning")
@dataclass(frozen=True)
class SpawnBudget(Budget):
    """Flocks of any species. Each one released is spent."""

    count: int = setting(3, "How many flocks may be released.", 1, 99)
    size: int = setting(10, "The boids in each.", 1, 1000)

    def covers(self, command: Command) -> bool:
        return isinstance(command, Spawn) and 0 <= command.count <= self.size


@stored("Tuning")
@dataclass(frozen=True)
class TuneBudget(Budget):
    """One slider."""

    name: str = ""  # as for `Set`

    low: float = setting(0.0, "The slider's lower end.", -FARTHEST, FARTHEST)
    high: float = setting(1.0, "Its upper end.", -FARTHEST, FARTHEST)

    def covers(self, command: Command) -> bool:
        if not isinstance(command, Set) or isinstance(command.value, str):
            return False
        return command.name == self.name and self.low <= command.value <= self.high


BUDGETS: dict[str, type[Budget]] = {
    "fly": FlyBudget,
    **dict.fromkeys(FORCES, ForceBudget),
    "rock": PlaceBudget,
    "wall": WallBudget,
    "spawn": SpawnBudget,
    "tune": TuneBudget,
}
