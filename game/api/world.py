"""The public Python API: a thin face over the simulation, in normalised positions and with every argument checked."""

import dataclasses
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game import preflight
from game.api.experiments import sweep
from game.api.particles import LiveParticles
from game.api.things import Thing, things_in
from game.compute import accelerator
from game.pursuit.run import Pursuit
from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Value
from game.sim.base.units import Point
from game.sim.base.vectors import as_vectors
from game.sim.boids import custom_rules
from game.sim.boids.custom_rules import memory, setting
from game.sim.boids.rules import Rule
from game.sim.boids.view import Boids
from game.sim.build import DIGITS
from game.sim.editing import placement, tuning
from game.sim.editing.commands import AddBoids, Place, Remove, RemoveBoids, Replace, Set
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.model.emitter import Emitter
from game.sim.model.species import Species, index_of, new_species
from game.sim.sensing.perception import Perception
from game.sim.simulation import Simulation
from game.sim.space.entity import Entity
from game.sim.space.forces import FORCES
from game.sim.space.obstacles import Obstacle, Wall
from game.sim.space.parts import PARTS, Gate, Nest, Portal
from game.storage import rule_files, worlds
from game.storage.flock import saves
from game.storage.paths import PathLike, as_path
from game.storage.toml import scenario_export, scenarios
from game.storage.toml.entities import emitter_kinds

W = TypeVar("W", bound=Wall)

__all__ = ["Boids", "Perception", "Pursuit", "Rule", "World", "create", "load", "memory", "play", "setting", "sweep"]


class World:
    """A running world, from `create` or `load`. Bad input raises `InputError` and leaves it as it was.

    Positions are normalised to [0, 1). Other lengths are in world units, and speeds in world units a second.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation  # internal

    def __repr__(self) -> str:
        return f"<World at tick {self.tick}: {self.counts()}, {len(self.particles)} particles>"

    @property
    def tick(self) -> int:
        """How many ticks of 1/60 s have passed."""
        return self.simulation.tick

    @property
    def size(self) -> Point:
        """The extent along each axis, in world units."""
        return self.simulation.state.size

    @property
    def boids(self) -> Boids:
        """A live view: it follows every step, seek and reset. The arrays taken from it are copies."""
        return Boids(lambda: self.simulation.state)

    @property
    def particles(self) -> LiveParticles:
        return LiveParticles(lambda: self.simulation.state)

    @property
    def things(self) -> Mapping[int, Thing]:
        """The rocks, walls, forces, emitters and parts, by id."""
        return things_in(self.simulation.state)

    def counts(self) -> dict[str, int]:
        """The number of boids of each species."""
        return self.simulation.state.counts()

    def state_hash(self) -> str:
        """Hex text that covers all simulated state, and is the same on every computer and back end."""
        return self.simulation.state_hash()

    def step(self, ticks: int = 1) -> None:
        """Advance. After a `seek` back, this replays what was done the first time."""
        count = worlds.check_ticks(ticks)
        accelerator.prepare()
        self.simulation.step(count)

    def seek(self, tick: int) -> None:
        """Go to any tick that this world has been through. Changing it there starts a new future."""
        accelerator.prepare()
        self.simulation.seek(tick)

    def reset(self, seed: int | None = None) -> None:
        """Start a new run of the same build: species, settings, things, and the boids added before the first tick."""
        custom_rules.refuse_changes_to(self.simulation.state)
        self.simulation = self.simulation.restarted(seed)

    def get(self, name: str) -> Value:
        """A setting of the world (`edges`), of one species (`red.agility`), or one that all species share."""
        values = tuning.values_of(self.simulation.state, name)
        if len(set(values)) > 1:
            each = ", ".join(
                f"{species}.{name} = {value}" for species, value in zip(self.counts(), values, strict=True)
            )
            raise InputError(f"The species differ in {name}, so name one: {each}.")
        return values[0]

    def set(self, name: str, value: object) -> None:
        """Change a setting from now on. Without a species, a species' setting changes for all of them."""
        self.simulation.do(Set(name, worlds.live_value(self.simulation.state, name, value)))

    def add_boids(self, species: str, positions: ArrayLike, headings: ArrayLike = 0.0) -> None:
        """Append boids at (n, 2) or (n, 3) `positions`, with a heading in radians for each or one for all."""
        dimensions = len(self.size)
        places, angles = _numbers(positions, "Positions"), _numbers(headings, "Headings")
        places = places.reshape(0, dimensions) if places.shape == (0,) else places
        if places.ndim != 2 or places.shape[1] != dimensions:
            raise InputError(f"Positions must have the shape (n, {dimensions}), not {places.shape}.")
        _check_inside(places)
        angles = np.full(len(places), angles) if angles.ndim == 0 else angles
        angles = np.where(np.abs(angles) <= np.pi, angles, np.remainder(angles, 2 * np.pi))
        self.simulation.do(AddBoids(species, as_vectors(places * self.size), angles.astype(np.float32)))

    def remove_boids(self, mask: ArrayLike) -> None:
        """Remove the boids whose flag is set. `mask` has one for each row of `boids`."""
        ids, flags = self.simulation.state.boids.id, np.array(_listed(mask), object)
        if flags.shape != ids.shape or not all(isinstance(flag, bool | np.bool_) for flag in flags):
            raise InputError(f"The mask must hold True or False for each of the {len(ids):,} boids, not {brief(mask)}.")
        self.simulation.do(RemoveBoids(ids[flags.astype(np.bool_)]))

    def add_species(self, name: str, **settings: object) -> None:
        """Add a species, with `hunts`, `attraction` and any species setting. It has no boids until some are added."""
        plain = new_species(_name(name), self.simulation.state.species)
        self.simulation.do(AddSpecies(_changed(plain, settings)))

    def set_species(self, species: str, /, **settings: object) -> None:
        """Change a species: its `name`, whom it `hunts`, its `attraction` ({name: -1 to 1}), or any setting."""
        everyone = self.simulation.state.species
        old = everyone[index_of(species, everyone)]
        self.simulation.do(ReplaceSpecies(old.name, _changed(old, settings)))

    def remove_species(self, name: str) -> None:
        """Take away a species and its boids."""
        everyone = self.simulation.state.species
        self.simulation.do(RemoveSpecies(everyone[index_of(name, everyone)].name))

    def add_wall(self, start: Sequence[float], end: Sequence[float], radius: float = Wall.radius) -> int:
        """Add a straight wall, whose thickness is twice the radius, and return its id."""
        return self._place(self._wall(Wall, start, end).changed({"radius": radius}))

    def add_part(
        self, kind: str, position: Sequence[float], end: Sequence[float] | None = None, **settings: object
    ) -> int:
        """Add a part or a force, and return its id. A gate runs from `position` to `end`, and a portal leads there."""
        kinds, name = {**PARTS, **FORCES}, _name(kind)
        if name not in kinds:
            raise unknown("kind of part", kind, kinds)
        if (end is None) == (name in ("gate", "portal")):
            raise InputError("A gate and a portal need an `end` as well as a position, and nothing else has one.")
        part: Entity = kinds[name](self._in_world(position))
        if end is not None and name == "gate":
            passes = tuple(_listed(settings.pop("passes", ())))
            part = dataclasses.replace(self._wall(Gate, position, end), passes=passes)
        elif end is not None:
            part = Portal(part.position, exit=self._in_world(end))
        elif name == "nest":
            part = Nest(part.position, species=_name(settings.pop("species", next(iter(self.counts())))))
        return self._place(part.changed(settings))

    def add_obstacle(self, position: Sequence[float], radius: float = Obstacle.radius) -> int:
        """Add a disc, or a ball in 3D, and return its id."""
        return self._place(Obstacle(self._in_world(position), radius))

    def add_emitter(self, kind: str, position: Sequence[float], **settings: object) -> int:
        """Add an emitter of a ready-made kind, with any of its settings changed, and return its id."""
        kinds, name = emitter_kinds(self.simulation.scenario.kinds), _name(kind)
        if name not in kinds:
            raise unknown("kind of emitter", kind, kinds)
        return self._place(kinds[name].changed(settings).moved_to(self._in_world(position)))

    def set_emitter(self, emitter: int, position: Sequence[float] | None = None, **settings: object) -> None:
        """Change an emitter's settings, or move it."""
        entity = self._entity(emitter)
        if not isinstance(entity, Emitter):
            raise InputError(f"The id {emitter} belongs to one of the {entity.plural}, not to an emitter.")
        moved = entity if position is None else entity.moved_to(self._in_world(position))
        self.simulation.do(Replace(int(emitter), moved.changed(settings)))

    def remove(self, id: int) -> None:
        """Take away one of the `things`. An emitter's particles live out their lives."""
        self._entity(id)
        self.simulation.do(Remove(int(id)))

    def add_rule(self, rule: Rule, weight: float = 1.0, species: Iterable[str] | None = None) -> str:
        """Let these species, or all, steer by a rule too. Returns the name of its weight, for `set` and `get`."""
        everyone = self.simulation.state.species
        checked = float(tuning.rule_weight("weight").check(weight))
        names = self.counts() if species is None else _listed(species)
        chosen = {index_of(name, everyone) for name in names}
        weights = [checked if k in chosen else 0.0 for k in range(len(everyone))]
        return self.simulation.add_rule(_checked_rule(rule), weights)

    def remove_rule(self, name: str) -> None:
        """Take away a rule, by the name that `add_rule` returned."""
        self.simulation.remove_rule(_name(name))

    def export(self, path: PathLike) -> None:
        """Write the build and its seed as a scenario file, which runs as after `reset`. Warns of what is left out."""
        scenario_export.write(self.simulation, as_path(path))
        if omitted := scenario_export.omissions(self.simulation):
            warnings.warn(f"A scenario file cannot hold {' or '.join(omitted)}.", stacklevel=2)

    def save(self, path: PathLike) -> None:
        """Write the world and its past to a `.flock` file. Rules added from Python are recorded by name only."""
        saves.save(self.simulation, as_path(path))

    def _in_world(self, position: Sequence[float]) -> Point:
        point = _numbers(position, "A position")
        if point.ndim != 1:
            raise InputError(f"A position must be one point, such as (0.5, 0.25), not {brief(position)}.")
        _check_inside(point)
        return placement.to_world(tuple(point.tolist()), self.simulation.state.space)

    def _wall(self, kind: type[W], start: Sequence[float], end: Sequence[float]) -> W:
        """Measured as a scenario file's is, so that a reset puts it back to the last bit."""
        ends = [self._in_world(start), self._in_world(end)]
        if ends[0] == ends[1]:
            raise InputError("A wall needs two different ends.")
        normalised = (tuple(np.divide(each, self.size).round(DIGITS).tolist()) for each in ends)
        return kind.between(*normalised).stretched(self.size)

    def _place(self, entity: Entity) -> int:
        id = self.simulation.state.next_entity
        self.simulation.do(Place(entity))
        return id

    def _entity(self, id: object) -> Entity:
        entities = self.simulation.state.entities
        if isinstance(id, bool) or not isinstance(id, int | np.integer) or id not in entities:
            raise InputError(f"No emitter or obstacle has the id {brief(id)}. In use: {brief(list(entities))}.")
        return entities[int(id)]


def create(what: PathLike = "arena", seed: int | None = None, **settings: object) -> World:
    """A new world from a built-in name or a scenario file. For one species' setting, pass `**{"red.agility": 0.3}`.

    Without a `seed` it has the file's own, or else 0.
    """
    return World(worlds.start(scenarios.load(what), seed, settings))


def load(path: PathLike, rules: Iterable[Rule] = ()) -> World:
    """A saved world, given the `rules` that had been added to it. Warns if its past can no longer be replayed."""
    given = [_checked_rule(rule) for rule in _listed(rules)]
    accelerator.prepare()
    simulation, notice = saves.load(as_path(path), given)
    if notice:
        warnings.warn(notice, stacklevel=2)
    return World(simulation)


def play(world: World) -> None:
    """Open a world in the window, and return when that is closed. `world` is then as the player left it."""
    if not isinstance(world, World):
        raise InputError(f"play needs a World, from game.create or game.load, not {brief(world)}.")
    if rule_files.is_loading():
        return
    preflight.check(window=True)
    from game.app import loop  # only now, so that the rest of the API needs no pygame
    from game.scenes.sandbox import SandboxScene

    scene = SandboxScene(world.simulation)
    try:
        loop.run(scene)
    finally:
        world.simulation = scene.simulation


def _name(given: object) -> str:
    if not isinstance(given, str):
        raise InputError(f"A name must be text, not {brief(given)}.")
    return unicodedata.normalize("NFC", given.strip().lower())


def _changed(species: Species, settings: dict[str, Any]) -> Species:
    """With these settings, and perhaps another `name`, `hunts` and `attraction`."""
    attraction = settings.pop("attraction", dict(species.attraction))
    if not isinstance(attraction, Mapping):
        raise InputError(f"attraction must map species to numbers, such as {{'red': 0.5}}, not {brief(attraction)}.")
    return dataclasses.replace(
        species,
        name=_name(settings.pop("name", species.name)),
        hunts=tuple(dict.fromkeys(map(_name, _listed(settings.pop("hunts", species.hunts))))),
        attraction=tuple((_name(name), pull) for name, pull in attraction.items()),
    ).changed(settings)


def _numbers(values: object, what: str) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
    except ValueError:  # rows of different lengths
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"{what} must hold only finite numbers (no NaN), in rows of one length, not {brief(values)}.")
    return array.astype(np.float64)


def _check_inside(positions: NDArray[np.float64]) -> None:
    outside = positions[(positions < 0) | (positions > 1)]
    if len(outside):
        raise InputError(f"Positions are normalised: each coordinate must be from 0 to 1, not {outside[0]:g}.")


def _listed(one_or_many: object) -> list[Any]:
    return list(one_or_many) if np.iterable(one_or_many) and not isinstance(one_or_many, str) else [one_or_many]


def _checked_rule(rule: object) -> Rule:
    if not isinstance(rule, Rule):
        raise InputError(f"A rule must be an instance of a subclass of game.Rule, such as MyRule(), not {brief(rule)}.")
    return rule
