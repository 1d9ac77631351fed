"""The tools that a challenge allows, and how much of each.

`BUDGETS`, at the end, has a row for each kind of tool. Level files and the level editor both go by that table. A new
kind of part needs a row there, and a subclass of `PlaceBudget` only if it has limits besides its count and radius.
"""

import dataclasses
import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.arcade.no_build import path_in_world
from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.base.settings import Setting, Settings, setting
from game.sim.base.units import Point
from game.sim.editing.commands import Command, Place, Replace, Set, Spawn, Steer
from game.sim.editing.layer_commands import Paint
from game.sim.entities import (
    Barrier,
    Clock,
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
    PushButton,
    Relay,
    Scare,
    Sensor,
    Vortex,
    Wall,
)
from game.sim.entities.emitter_settings import ENDLESS, LARGEST_SUPPLY
from game.sim.entities.entity import FARTHEST
from game.sim.model.layer import BrushStroke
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
    def variant(self) -> str:
        """What tells it from a level's other budgets of its kind: a species, a layer or a kind of emitter."""
        return self.species_name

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
        """A sentence on the tool's limit, or "" if it has none. A length is given as a share of the world's `width`."""
        return ""


@stored("Flying")
@dataclass(frozen=True)
class FlyBudget(Budget):
    """The player flies the first boid of the world."""

    def covers(self, command: Command) -> bool:
        return isinstance(command, Steer)

    def in_words(self) -> str:
        return "the arrow keys, WASD or the mouse to steer, and Shift to boost"


@dataclass(frozen=True)
class PartBudget(Budget):
    """A tool whose every use is one part of the player's build. Removing a part returns it to the budget."""

    count: int = setting(1, "How many may stand at a time.", 1, 32)

    def in_words(self) -> str:
        return self._counted(self.kind)

    def _counted(self, noun: str) -> str:
        return f"{self.count} {noun}" + ("" if self.count == 1 else "es" if noun.endswith("x") else "s")


@stored("Placing")
@dataclass(frozen=True)
class PlaceBudget(PartBudget):
    """The player may place entities of one kind."""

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
        in_range = (
            each.choices or each.low <= getattr(entity, each.name) <= each.high for each in self.adjustable_settings()
        )
        return entity.radius <= self.radius and all(in_range)

    def adjustable_settings(self) -> list[Setting]:
        """The settings of a placed part that the player may change, each with the range that the budget allows."""
        return []

    def _setting(self, name: str, **limits: Any) -> Setting:
        return dataclasses.replace(self.entity_type.declared()[name], **limits)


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

    radius: float = setting(0.006, "Half its thickness.", 0.002, 0.2, unit="u", caption="Thickness", doubled=True)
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


@dataclass(frozen=True)
class EmitterBudget(PlaceBudget):
    """Emitters of one kind. A level file names the kind, and `emitter` is what that name stands for in its world."""

    emitter: Emitter = dataclasses.field(default_factory=lambda: Emitter(ORIGIN, "water", liquid=True))

    @property
    def variant(self) -> str:
        return self.emitter.kind

    @property
    def template(self) -> Entity:
        return self.emitter.changed({"radius": self.radius})

    def is_for(self, entity: Entity) -> bool:
        return isinstance(entity, Emitter) and entity.kind == self.emitter.kind

    def fits(self, entity: Entity) -> bool:
        """Only its place, its radius and its adjustable settings may differ from the template's."""
        free = ["radius", *(each.name for each in self.adjustable_settings())]
        usual = {name: getattr(self.template, name) for name in free}
        return super().fits(entity) and entity.changed(usual).moved_to(ORIGIN) == self.template


@stored("Fogging")
@dataclass(frozen=True)
class FogBudget(EmitterBudget):
    """Banks of fog."""

    radius: float = setting(0.12, "The largest radius.", 0.01, 2, unit="u")
    emitter: Emitter = dataclasses.field(default_factory=lambda: Emitter(ORIGIN, "fog", effect=Effect.COVER))

    def in_words(self) -> str:
        return f"{self._counted('bank')} of fog"


@stored("TapBudget")
@dataclass(frozen=True)
class TapBudget(EmitterBudget):
    """Emitters of any kind, such as water, each with a supply."""

    radius: float = setting(0.02, "The largest radius.", 0, 2, unit="u")
    supply: int = setting(
        ENDLESS, "How many particles each gives.", 1, ENDLESS, curved=True, no_limit=ENDLESS, slider_high=LARGEST_SUPPLY
    )
    aimed: bool = setting(False, "Whether the player may choose its direction.")

    def of_kind(self, emitter: Emitter) -> Self:
        """The budget for another kind of emitter, with that kind's own radius and supply."""
        own = {"radius": min(emitter.radius, self.declared()["radius"].high), "supply": max(emitter.supply, 1)}
        return dataclasses.replace(self, emitter=emitter).changed(own)

    @property
    def template(self) -> Entity:
        return super().template.changed({"supply": self.supply})

    def adjustable_settings(self) -> list[Setting]:
        return [self._setting("direction")] if self.aimed else []

    def in_words(self) -> str:
        taps = f"{self._counted('tap')} of {self.emitter.kind}"
        if self.supply == ENDLESS:
            return taps
        each = " each" if self.count > 1 else ""
        return f"{taps} ({self.supply:,} {'drops' if self.emitter.liquid else 'particles'}{each})"


@stored("SensorBudget")
@dataclass(frozen=True)
class SensorBudget(PlaceBudget):
    """Sensors that all count the same things. The player chooses how many turn each one on."""

    radius: float = setting(0.06, "The largest radius.", 0.005, 5, unit="u")
    most: int = setting(
        100, "The highest count that the player may set it to.", 1, 100_000, curved=True, caption="Highest count"
    )
    counts: str = setting(
        Sensor.counts, "What it counts, unless a species is chosen.", choices=Sensor.declared()["counts"].choices
    )
    species: str = ""

    per_species = True

    @property
    def needs_species(self) -> bool:
        return False

    @property
    def template(self) -> Entity:
        return Sensor(ORIGIN, self.radius, counts=self.counts, species=self.species)

    def is_for(self, entity: Entity) -> bool:
        return isinstance(entity, Sensor) and (entity.species, entity.counts) == (self.species, self.counts)

    def adjustable_settings(self) -> list[Setting]:
        return [self._setting("at_least", high=self.most)]

    def in_words(self) -> str:
        counted = self.species.capitalize() or self.counts
        return super().in_words() + ("" if counted == Sensor.counts else f" for {counted}")


@dataclass(frozen=True)
class SmallPartBudget(PlaceBudget):
    """Parts whose size makes no difference to what they do."""

    radius: float = setting(0.025, "How large it is drawn.", 0.005, 5, unit="u")

    hidden_settings = ("radius",)


@stored("ClockBudget")
@dataclass(frozen=True)
class ClockBudget(SmallPartBudget):
    """Clocks. The player chooses the period of each, and the share of it for which the clock is on."""

    shortest: float = setting(0.5, "The shortest period.", 0.03, 600, unit="s", curved=True)
    longest: float = setting(20.0, "The longest period.", 0.03, 600, unit="s", curved=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shortest > self.longest:
            raise InputError("A clock's shortest period cannot be more than its longest.")

    @property
    def template(self) -> Entity:
        return Clock(ORIGIN, min(max(Clock.period, self.shortest), self.longest), radius=self.radius)

    def adjustable_settings(self) -> list[Setting]:
        return [self._setting("period", low=self.shortest, high=self.longest), self._setting("duty")]


@stored("RelayBudget")
@dataclass(frozen=True)
class RelayBudget(SmallPartBudget):
    """Relays. The player chooses the mode and the delay of each."""

    delay: float = setting(10.0, "The longest delay.", 0, 60, unit="s", curved=True)

    def adjustable_settings(self) -> list[Setting]:
        return [self._setting("mode"), self._setting("delay", high=self.delay)]


@stored("ButtonBudget")
@dataclass(frozen=True)
class ButtonBudget(SmallPartBudget):
    """Buttons, which the player presses while the world runs."""

    duration: float = setting(0.5, "How long it stays on after a press.", 0.02, 600, unit="s", curved=True)

    @property
    def template(self) -> Entity:
        return PushButton(ORIGIN, self.duration, self.radius)

    def fits(self, entity: Entity) -> bool:
        return super().fits(entity) and isinstance(entity, PushButton) and entity.duration == self.duration


@stored("WireBudget")
@dataclass(frozen=True)
class WireBudget(PartBudget):
    """Wires. Each starts at a source that is not `sealed`, and ends at a player's part or at an `open` thing."""

    open: tuple[int, ...] = ()  # the ids of the level's things that take the player's wires
    sealed: tuple[int, ...] = ()  # the ids of the level's sources at which none of them may start

    def covers(self, command: Command) -> bool:
        """A wire is laid by changing the thing at its end, so no command belongs to this tool alone."""
        return False

    def limit_in_words(self, width: float) -> str:
        ends = "one of your parts or at a green socket" if self.open else "one of your parts"
        padlocks = " A thing with a padlock cannot be wired." if self.sealed else ""
        return f"A wire is a part too, and ends at {ends}.{padlocks}"


@stored("PaintBudget")
@dataclass(frozen=True)
class PaintBudget(PartBudget):
    """Strokes of paint on one of the level's layers."""

    layer: str = ""

    radius: float = setting(0.04, "The radius of the brush.", 0.01, 2, unit="u", curved=True)
    length: float = setting(0.4, "The greatest length of a stroke.", 0.01, MAX_EXTENT, unit="u", curved=True)
    erases: bool = setting(False, "Whether the brush rubs the layer out.")

    @property
    def variant(self) -> str:
        return self.layer

    def stroke_along(self, path: tuple[Point, ...]) -> BrushStroke:
        """A stroke of this brush. The path is normalised."""
        return BrushStroke(self.layer, path, self.radius, 0.0 if self.erases else 1.0)

    def covers(self, command: Command) -> bool:
        """The referee checks the length, because a command may carry on from an earlier stroke."""
        return isinstance(command, Paint) and command.stroke == self.stroke_along(command.stroke.path)

    def length_left(self, stroke: BrushStroke, size: Point) -> float:
        """How much longer a stroke may grow in a world of this size. It is negative if the stroke is too long."""
        steps = itertools.pairwise(path_in_world(stroke, size))
        return self.length * SLACK - math.fsum(math.dist(start, end) for start, end in steps)

    def in_words(self) -> str:
        return f"{self._counted('stroke')} {'to rub out' if self.erases else 'of'} {self.layer.capitalize()}"

    def limit_in_words(self, width: float) -> str:
        return f"A stroke can run for {self.length / width:.0%} of the field's width."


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
    "tap": BudgetKind(
        TapBudget, Emitter, "Emitters of one kind, such as water, each with a supply", {"supply": 300}, False
    ),
    "paint": BudgetKind(PaintBudget, None, "Strokes of paint on one of the world's layers", offered_in_3d=False),
    "sensor": BudgetKind(SensorBudget, Sensor, "Sensors. The player sets how many turn each one on"),
    "clock": BudgetKind(ClockBudget, Clock, "Clocks. The player sets the period of each"),
    "relay": BudgetKind(RelayBudget, Relay, "Relays. The player sets the mode and the delay of each"),
    "button": BudgetKind(ButtonBudget, PushButton, "Buttons to press while the world runs"),
    "wire": BudgetKind(
        WireBudget, None, "Wires into the player's parts, and into the things that you open", {"count": 2}, False
    ),
    "spawn": BudgetKind(SpawnBudget, None, "Flocks of any species. Each one released is spent."),
    "tune": BudgetKind(TuneBudget, None, "One slider."),
}
