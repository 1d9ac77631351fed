"""Everything that is simulated. Copy this and you have copied the world."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, TypeVarTuple

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.particle_pool import Particles
from game.sim.base.rng import Rng
from game.sim.base.serialise import UNHASHED, stored
from game.sim.base.settings import Setting
from game.sim.base.space import Space
from game.sim.base.units import TICKS_PER_SECOND, Flags, Indices, Point, Scalars
from game.sim.base.vectors import look_up
from game.sim.contact.surfaces import Surfaces, surfaces_of
from game.sim.entities import Emitter, Entity, ForceField, Obstacle
from game.sim.entities.emitter import Source
from game.sim.model.layer import BrushStroke, Cells, Layer
from game.sim.model.population import GENE, NEVER, Population
from game.sim.model.releases import Flock, Release
from game.sim.model.signal import Signal
from game.sim.model.species import MAX_WEIGHT, Species
from game.sim.model.world_settings import WorldSettings

CALL = 2.5  # flockmates follow a pilot within this many times their sensing range

MAX_ID = 2**30  # of boids and of entities; ids are stored in 32 bits
_RULE_TYPES: dict[str, type[int] | type[float]] = {"number": float, "whole": int, "switch": bool}
T = TypeVar("T", bound=Entity)
R = TypeVar("R")
Details = TypeVarTuple("Details")

_space = functools.lru_cache(8)(Space)


@stored("Pilot")
@dataclass
class Pilot:
    """A boid that a player is flying."""

    id: int
    direction: Point  # where the player is steering; zero holds the course
    boosting: bool = False
    fuel: float = 1.0
    seat: int = 0  # which player flies it. Someone who plays alone has seat 0.


@stored("RuleSetting")
@dataclass(frozen=True)
class RuleSetting:
    """A number that a user's rule has declared, with its present value."""

    value: float
    default: float
    low: float
    high: float
    kind: str  # as `Setting.kind`: "number", "whole" or "switch"
    help: str = field(default="", metadata=UNHASHED)

    def __post_init__(self) -> None:
        if self.kind not in _RULE_TYPES or not (self.low <= self.value <= self.high >= self.default >= self.low):
            raise InputError(f"A rule's setting needs a default from its low to its high, not {self.default:g}.")

    def typed(self, value: float) -> bool | int | float:
        return _RULE_TYPES[self.kind](value)

    def declaration(self, name: str) -> Setting:
        caption = name.replace(".", ": ").replace("_", " ").capitalize()
        return Setting(
            name, self.typed(self.default), self.help, self.low, self.high, group="Your rules", caption=caption
        )

    def with_value(self, value: float) -> Self:
        """A copy with this value, brought within its range."""
        return dataclasses.replace(self, value=float(self.typed(min(max(value, self.low), self.high))))


@dataclass(frozen=True)
class Catches:
    """The catches of one tick, as rows."""

    caught: Indices
    catchers: Indices


NO_CATCHES = Catches(np.zeros(0, np.int32), np.zeros(0, np.int32))


@dataclass
class Referee:
    """The base of goals and game modes. Being part of the state, a referee is saved, rewound and replayed with it."""

    def permit(self, state: "State", command: Any) -> None:
        """Raise `InputError`, changing nothing, to refuse a command."""

    def record(self, state: "State", command: Any) -> None:
        """Take note of a command that has been carried out."""

    def judge(self, state: "State", catches: Catches) -> None:
        """Look at the world at the end of a tick."""


@stored("State", rng="dice", entities="things", next_entity="next_thing")
@dataclass
class State:
    """Every field is plain data, so `serialise` can copy, hash and store it without a list of what to keep."""

    size: Point
    ground: float
    settings: WorldSettings
    species: tuple[Species, ...]
    rng: Rng
    boids: Population
    particles: Particles = field(default_factory=Particles)
    entities: dict[int, Entity] = field(default_factory=dict)  # by id. An edit replaces the whole dict: see `derived`.
    sources: list[Source] = field(default_factory=list)
    custom_weights: dict[str, tuple[float, ...]] = field(default_factory=dict)  # per species, by the rule's name
    pilot: Pilot | None = None  # the one in seat 0: see `pilots`
    referee: Referee | None = None
    tick: int = 0
    catches: int = 0
    eaten: int = 0
    starved_at: int = NEVER  # the last tick at which the pool had no room for a birth
    next_boid: int = 0
    next_flock: int = 0
    next_entity: int = 0
    counters: dict[int, int] = field(default_factory=dict)  # by entity: what it has taken, given or sensed
    rule_settings: dict[str, RuleSetting] = field(default_factory=dict)  # of users' rules, as `rule.setting`
    full_at: int = NEVER  # the last tick at which the world had no room for a boid's birth
    layers: tuple[Layer, ...] = ()
    cells: dict[str, Cells] = field(default_factory=dict)  # of each layer, by its name, in the order of `layers`
    signals: dict[int, Signal] = field(default_factory=dict)  # of each sensor, clock, button and relay, by id
    off: tuple[int, ...] = ()  # the ids of the things that their wires have switched off
    other_pilots: list[Pilot] = field(default_factory=list)
    # Part of the build: what was painted by hand. Left out of the hash, since `cells` has the result.
    strokes: tuple[BrushStroke, ...] = field(default=(), metadata=UNHASHED)
    # By the name of a user's rule: how often its code has been replaced.
    rule_editions: dict[str, int] = field(default_factory=dict, metadata=UNHASHED)
    # What users' rules have measured, as `rule.name`. None is no value. They have no effect on the run.
    records: dict[str, float | None] = field(default_factory=dict, metadata=UNHASHED)
    # Part of the build, and of no effect on the run: what was done to the boids before the first tick.
    releases: tuple[Release, ...] = field(default=(), metadata=UNHASHED)
    # The scenario's flocks, which follow the changes to its species. None, in an early save, is the scenario's own.
    flocks: tuple[Flock, ...] | None = field(default=None, metadata=UNHASHED)
    # Left out of the hash, so that a run keeps its hash as long as no correction of the rules affects it.
    rules_version: int = field(default=1, metadata=UNHASHED)

    def __post_init__(self) -> None:
        self._derived: dict[object, Any] = {}
        self._derived_from: tuple[object, ...] = (None, None, None, None, None)

    def derived(self, make: Callable[["State", *Details], R], *details: *Details) -> R:
        """The result of `make(self, *details)`, cached until the species, settings, entities, layers or `off` change.

        `make` must not read the boids, the particles or the tick, since a change to those does not clear the cache.
        """
        species, settings, entities, layers, off = self._derived_from
        same_things = entities is self.entities and layers is self.layers and off is self.off
        if not (same_things and species is self.species and settings is self.settings):
            self._derived = {}
            self._derived_from = (self.species, self.settings, self.entities, self.layers, self.off)
        value: R
        try:
            value = self._derived[make, details]
        except KeyError:
            value = self._derived[make, details] = make(self, *details)
        return value

    @property
    def space(self) -> Space:
        return _space(self.size, self.settings.edges == "wrap", self.ground)

    @property
    def surfaces(self) -> Surfaces:
        return self.derived(_surfaces)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """The rocks, walls and gates that are solid now."""
        return tuple(self.working(Obstacle).values())

    @property
    def forces(self) -> tuple[ForceField, ...]:
        """The lures, scares, vortices and fans that act now."""
        return tuple(self.working(ForceField).values())

    @property
    def emitters(self) -> tuple[Emitter, ...]:
        return tuple(self.family(Emitter).values())

    @property
    def held(self) -> list[int]:
        """The ids of the forces that last only while a player holds them."""
        return [id for id, force in self.family(ForceField).items() if force.held]

    @property
    def built_entities(self) -> dict[int, Entity]:
        held = self.held
        return {id: entity for id, entity in self.entities.items() if id not in held}

    def family(self, kind: type[T]) -> Mapping[int, T]:
        """The entities of one kind, by id."""
        members: Mapping[int, T] = self.derived(_family, kind)
        return members

    def working(self, kind: type[T]) -> Mapping[int, T]:
        """The entities of one kind that no wire has switched off, by id."""
        members: Mapping[int, T] = self.derived(_working, kind)
        return members

    @property
    def pool_is_full(self) -> bool:
        """Whether the limit on particles has stopped a birth in the last second."""
        return self.tick - self.starved_at < TICKS_PER_SECOND

    @property
    def is_full(self) -> bool:
        """Whether the limit on boids has stopped a birth in the last second."""
        return self.tick - self.full_at < TICKS_PER_SECOND

    @property
    def pilots(self) -> list[Pilot]:
        """Every pilot, in the order of their seats. Seat 0 has a field of its own, because saves store it so."""
        return [self.pilot, *self.other_pilots] if self.pilot else list(self.other_pilots)

    @pilots.setter
    def pilots(self, pilots: list[Pilot]) -> None:
        self.pilot = next((each for each in pilots if each.seat == 0), None)
        self.other_pilots = sorted((each for each in pilots if each.seat != 0), key=lambda each: each.seat)

    def pilot_in(self, seat: int) -> Pilot | None:
        return next((each for each in self.pilots if each.seat == seat), None)

    def flights(self) -> list[tuple[Pilot, int]]:
        """Each pilot, with the row of its boid."""
        return [(each, row) for each in self.pilots if (row := self.boids.row_of(each.id)) is not None]

    @property
    def pilot_row(self) -> int | None:
        """The row of the boid that is flown from seat 0."""
        return None if self.pilot is None else self.boids.row_of(self.pilot.id)

    @property
    def recovery_ticks(self) -> int:
        """How long a boid that was just converted stays out of play."""
        return round(self.settings.recovery * TICKS_PER_SECOND)

    def keep_boids(self, kept: Flags) -> None:
        """Remove the other boids, and close up the rows. A flight ends with its boid."""
        self.boids = self.boids.only(kept)
        self.pilots = [pilot for pilot, _ in self.flights()]

    def distances_from(self, row: int) -> Scalars:
        """Every boid's distance from the one in this row."""
        return self.space.distances(self.boids.position[row], self.boids.position)

    def counts(self) -> dict[str, int]:
        return {each.name: int(np.count_nonzero(self.boids.species == k)) for k, each in enumerate(self.species)}

    def any_species(self, *names: str) -> bool:
        """Whether any species uses one of these settings: that is, has it set to something other than 0 or nothing."""
        return self.derived(_any_species, names)

    def trait(self, name: str) -> Scalars:
        """A species setting for each boid."""
        return self.per_boid(self.derived(_by_species, name))

    def weights(self, rule: str) -> Scalars:
        """Each boid's own weight for a built-in rule: that of its species, plus what it has inherited."""
        weights = self.trait(rule)
        offsets = self.boids.extra.get(GENE + rule)
        return weights if offsets is None else np.clip(weights + offsets, 0, MAX_WEIGHT)

    def per_boid(self, by_species: Sequence[float]) -> Scalars:
        """Look up each boid's value in a table with one for every species."""
        if len(set(by_species)) == 1:
            return np.full(len(self.boids), by_species[0], np.float32)
        return look_up(np.array(by_species, np.float32), self.boids.species)


def _any_species(state: State, names: tuple[str, ...]) -> bool:
    return any(getattr(each, name) for each in state.species for name in names)


def _by_species(state: State, name: str) -> list[float]:
    return [getattr(each, name) for each in state.species]


def _surfaces(state: State) -> Surfaces:
    return surfaces_of(state.space, state.obstacles)


def _family(state: State, kind: type[Entity]) -> dict[int, Any]:
    return {id: entity for id, entity in state.entities.items() if isinstance(entity, kind)}


def _working(state: State, kind: type[Entity]) -> dict[int, Any]:
    return {id: entity for id, entity in state.family(kind).items() if id not in state.off}
