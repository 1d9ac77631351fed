"""The tools that a challenge allows, and how much of each.

`BUDGETS`, at the end, has a row for each kind of tool. Level files and the level editor both go by that table. A new
kind of part needs a row there, and a subclass of `PlaceBudget` only if it has limits besides its count and radius.
"""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.editing.commands import Command, Place, Replace, Set, Spawn, Steer
from game.sim.entities import (
    Barrier,
    Drain,
    Effect,
    Emitter,
    Entity,
    Fan,
    Force,
    Gate,
    Lure,
    Nest,
    Obstacle,
    Portal,
    Scare,
    Vortex,
    Wall,
)
from game.sim.entities.entity import FARTHEST
from game.sim.model.world_settings import MAX_EXTENT

SLACK = 1 + 1e-6  # a wall cut to the greatest length may exceed it by a rounding error
ORIGIN = (0.0, 0.0)


@dataclass(frozen=True)
class Budget(Settings, ABC):
    """One tool that a level allows, and how much of it."""

    kind: str  # its key in `BUDGETS`

    per_species: ClassVar[bool] = False  # whether it has a `species` field, and a level may list it once for each
    hidden_settings: ClassVar[tuple[str, ...]] = ()  # those that the level editor does not show

    @property
    def species_name(self) -> str:
        """The species that this budget is for, or "" if it is for none."""
        return getattr(self, "species", "")

    @property
    def needs_species(self) -> bool:
        """Whether the budget is invalid unless it names a species."""
        return self.per_species

    def for_species(self, name: str) -> Self:
        """The same budget for another species. A budget that is not `per_species` is returned as it is."""
        changes: dict[str, Any] = {"species": name} if self.per_species else {}
        return dataclasses.replace(self, **changes)

    @abstractmethod
    def covers(self, command: Command) -> bool:
        """Whether the command uses this tool within its limits of size. The referee checks the number of uses."""

    @abstractmethod
    def in_words(self) -> str:
        """The tool and its amount, as the briefing lists them."""

    def limit_in_words(self, width: float) -> str:
        """A sentence that gives the tool's greatest length as a share of the world's `width`, or "" if it has none."""
        return ""


@stored("Flying")
@dataclass(frozen=True)
class FlyBudget(Budget):
    """The player flies the first boid of the world."""

    def covers(self, command: Command) -> bool:
        return isinstance(command, Steer)

    def in_words(self) -> str:
        return "the arrow keys, WASD or the mouse to steer, and Shift to boost"


@stored("Placing")
@dataclass(frozen=True)
class PlaceBudget(Budget):
    """The player may place entities of one kind. Removing one returns it to the budget."""

    count: int = setting(1, "How many may stand at a time.", 1, 32)
    radius: float = setting(0.08, "The largest radius; for a wall, half its thickness.", 0.002, 5, unit="u")

    @property
    def entity_type(self) -> type[Entity]:
        placed = BUDGETS[self.kind].entity
        assert placed is not None
        return placed

    @property
    def template(self) -> Entity:
        """The largest entity that the budget allows, at the origin."""
        return self.entity_type(ORIGIN).changed({"radius": self.radius})

    def covers(self, command: Command) -> bool:
        return isinstance(command, Place | Replace) and self.is_for(command.entity) and self.fits(command.entity)

    def is_for(self, entity: Entity) -> bool:
        """Whether the entity counts against this budget, whatever its size."""
        return type(entity) is self.entity_type

    def fits(self, entity: Entity) -> bool:
        """Whether the entity is within this budget's limits."""
        return entity.radius <= self.radius

    def in_words(self) -> str:
        return self._counted(self.kind)

    def _counted(self, noun: str) -> str:
        return f"{self.count} {noun}" + ("" if self.count == 1 else "es" if noun.endswith("x") else "s")


@stored("Forcing")
@dataclass(frozen=True)
class ForceBudget(PlaceBudget):
    """Lures, scares or vortices."""

    strength: float = setting(2.0, "The greatest strength.", 0, 10, unit="u/s²")
    held: bool = setting(False, "Whether it lasts only while the mouse button is down.")

    @property
    def template(self) -> Entity:
        return super().template.changed({"strength": self.strength})

    def fits(self, entity: Entity) -> bool:
        return super().fits(entity) and isinstance(entity, Force) and 0 <= entity.strength <= self.strength

    def in_words(self) -> str:
        return f"a {self.kind}, for as long as you hold the left button" if self.held else super().in_words()


@stored("Fanning")
@dataclass(frozen=True)
class FanBudget(PlaceBudget):
    """Fans, which may blow any way."""

    radius: float = setting(0.2, "The greatest reach.", 0.02, 5, unit="u")
    strength: float = setting(2.0, "The greatest strength.", 0, 10, unit="u/s²")

    @property
    def template(self) -> Entity:
        return Fan(ORIGIN, self.radius, self.strength)

    def fits(self, entity: Entity) -> bool:
        return super().fits(entity) and isinstance(entity, Fan) and entity.strength <= self.strength


@stored("Walling")
@dataclass(frozen=True)
class WallBudget(PlaceBudget):
    """Straight walls."""

    length: float = setting(0.2, "The greatest length.", 0.01, MAX_EXTENT, unit="u")

    hidden_settings = ("radius",)

    @property
    def template(self) -> Entity:
        return Wall(ORIGIN, self.radius, (self.length / 2, 0.0))

    def fits(self, entity: Entity) -> bool:
        half = entity.half if isinstance(entity, Barrier) else ()
        return super().fits(entity) and 2 * math.sqrt(math.fsum(x * x for x in half)) <= self.length * SLACK

    def limit_in_words(self, width: float) -> str:
        return f"A {self.kind} can span {self.length / width:.0%} of the field's width."


@stored("Gating")
@dataclass(frozen=True)
class GateBudget(WallBudget):
    """Straight gates that all let the same boids through."""

    radius: float = setting(0.006, "Half its thickness.", 0.002, 0.2, unit="u")
    species: str = ""  # the species that may pass. A one-way gate with no species lets everything pass.
    one_way: bool = setting(False, "Whether it can be passed in one direction only.")

    per_species = True

    @property
    def needs_species(self) -> bool:
        return not self.one_way

    @property
    def template(self) -> Entity:
        return Gate(ORIGIN, self.radius, (self.length / 2, 0.0), passes=self._passes, one_way=self.one_way)

    @property
    def _passes(self) -> tuple[str, ...]:
        return (self.species,) if self.species else ()

    def is_for(self, entity: Entity) -> bool:
        return isinstance(entity, Gate) and (entity.passes, entity.one_way) == (self._passes, self.one_way)

    def in_words(self) -> str:
        gates = self._counted("one-way gate" if self.one_way else "gate")
        return f"{gates} for {self.species.capitalize()}" if self.species else gates


@stored("Porting")
@dataclass(frozen=True)
class PortalBudget(PlaceBudget):
    """Portals that all turn a heading by the same angle."""

    radius: float = setting(0.04, "The largest radius of a mouth.", 0.005, 5, unit="u")
    length: float = setting(0.4, "The greatest distance between the mouths.", 0.01, MAX_EXTENT, unit="u")
    turn: float = setting(0.0, "How far it turns a heading, clockwise.", -180, 180, unit="°")

    @property
    def template(self) -> Entity:
        return Portal(ORIGIN, self.radius, (self.length, 0.0), self.turn)

    def fits(self, entity: Entity) -> bool:
        if not (super().fits(entity) and isinstance(entity, Portal) and entity.turn == self.turn):
            return False
        entrance, exit = entity.anchors()
        return math.dist(entrance[:2], exit[:2]) <= self.length * SLACK

    def limit_in_words(self, width: float) -> str:
        return f"A portal can span {self.length / width:.0%} of the field's width."


@stored("Nesting")
@dataclass(frozen=True)
class NestBudget(PlaceBudget):
    """Nests of one species."""

    radius: float = setting(0.04, "The largest radius.", 0.005, 5, unit="u")
    species: str = ""
    size: int = setting(10, "The boids that each releases.", 1, 1000)
    rate: float = setting(5.0, "How many it releases each second.", 0.1, 1000, unit="/s", curved=True)

    per_species = True

    @property
    def template(self) -> Entity:
        return Nest(ORIGIN, self.radius, self.species, self.rate, self.size)

    def is_for(self, entity: Entity) -> bool:
        return isinstance(entity, Nest) and entity.species == self.species

    def fits(self, entity: Entity) -> bool:
        within = isinstance(entity, Nest) and entity.rate <= self.rate and entity.limit <= self.size
        return within and super().fits(entity)

    def in_words(self) -> str:
        if self.size == 1:
            return f"{self._counted(self.species)} to place"
        nests = f"{super().in_words()} of {self.size} {self.species.capitalize()}"
        return f"{nests} each" if self.count > 1 else nests


@stored("Fogging")
@dataclass(frozen=True)
class FogBudget(PlaceBudget):
    """Banks of fog."""

    radius: float = setting(0.12, "The largest radius.", 0.01, 2, unit="u")
    emitter: Emitter = dataclasses.field(default_factory=lambda: Emitter(ORIGIN, "fog", effect=Effect.COVER))

    @property
    def template(self) -> Entity:
        return self.emitter.changed({"radius": self.radius})

    def fits(self, entity: Entity) -> bool:
        return super().fits(entity) and entity.changed({"radius": self.radius}).moved_to(ORIGIN) == self.template

    def in_words(self) -> str:
        return f"{self._counted('bank')} of fog"


@stored("Spawning")
@dataclass(frozen=True)
class SpawnBudget(Budget):
    """Flocks of any species. Each one released is spent."""

    count: int = setting(3, "How many flocks may be released.", 1, 99)
    size: int = setting(10, "The boids in each.", 1, 1000)

    def covers(self, command: Command) -> bool:
        return isinstance(command, Spawn) and 0 <= command.count <= self.size

    def in_words(self) -> str:
        flocks = "flocks" if self.count > 1 else "flock"
        return f"{self.count} {flocks} of {self.size}, of any species"


@stored("Tuning")
@dataclass(frozen=True)
class TuneBudget(Budget):
    """The player may change one setting with a slider."""

    name: str = ""  # the setting's name, as the `Set` command takes it

    low: float = setting(0.0, "The slider's lower end.", -FARTHEST, FARTHEST)
    high: float = setting(1.0, "Its upper end.", -FARTHEST, FARTHEST)

    @property
    def label(self) -> str:
        return self.name.replace(".", " ").replace("_", " ").capitalize()

    def covers(self, command: Command) -> bool:
        if not isinstance(command, Set) or isinstance(command.value, str):
            return False
        return command.name == self.name and self.low <= command.value <= self.high

    def in_words(self) -> str:
        return f"one slider, {self.label}"


@dataclass(frozen=True)
class BudgetKind:
    """One row of `BUDGETS`."""

    budget: type[Budget]
    entity: type[Entity] | None  # what the tool places, if anything
    tip: str  # shown in the level editor
    starts_with: Mapping[str, object] = dataclasses.field(default_factory=dict)  # in the editor, in place of defaults
    offered_in_3d: bool = True  # by the editor, which never offers an entity that is `flat_only` there


# The keys are the `kind` of a `[[tools]]` table in a level file. The level editor lists them in this order.
BUDGETS: dict[str, BudgetKind] = {
    "fly": BudgetKind(FlyBudget, None, "The player steers one boid, and its flockmates follow"),
    "lure": BudgetKind(ForceBudget, Lure, "A force that draws boids and particles in", {"radius": 0.4, "held": True}),
    "scare": BudgetKind(
        ForceBudget, Scare, "A force that drives boids and particles away", {"radius": 0.25, "held": True}
    ),
    "vortex": BudgetKind(ForceBudget, Vortex, "A force that whirls boids and particles round", {"radius": 0.25}),
    "rock": BudgetKind(PlaceBudget, Obstacle, "Round obstacles"),
    "wall": BudgetKind(
        WallBudget, Wall, "Straight walls.", {"count": 2, "length": 0.3, "radius": 0.008}, offered_in_3d=False
    ),
    "fan": BudgetKind(FanBudget, Fan, "Fans, which may blow any way."),
    "drain": BudgetKind(PlaceBudget, Drain, "Holes that swallow what comes near"),
    "portal": BudgetKind(PortalBudget, Portal, "Pairs of mouths, which all turn by the same angle."),
    "gate": BudgetKind(GateBudget, Gate, "Straight gates that all let the same boids through."),
    "nest": BudgetKind(NestBudget, Nest, "Nests of one species."),
    "fog": BudgetKind(FogBudget, Emitter, "Banks of fog."),
    "spawn": BudgetKind(SpawnBudget, None, "Flocks of any species. Each one released is spent."),
    "tune": BudgetKind(TuneBudget, None, "One slider."),
}
