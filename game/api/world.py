"""The public Python API: a thin face over the simulation, in normalised positions and with every argument checked."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game import preflight
from game.api.experiments import sweep
from game.api.particles import LiveParticles
from game.compute import accelerator
from game.pursuit.run import Pursuit
from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.settings import Value
from game.sim.base.units import Point
from game.sim.base.vectors import as_vectors
from game.sim.boids.rules import Rule
from game.sim.boids.view import Boids
from game.sim.editing import placement, tuning
from game.sim.editing.commands import AddBoids, Place, Remove, Replace, Set
from game.sim.model.emitter import Emitter
from game.sim.model.species import index_of
from game.sim.sensing.perception import Perception
from game.sim.simulation import Simulation
from game.sim.space.entity import Entity
from game.sim.space.obstacles import Obstacle
from game.storage import worlds
from game.storage.flock import saves
from game.storage.paths import PathLike, as_path
from game.storage.toml import scenarios

__all__ = ["Boids", "Perception", "Pursuit", "Rule", "World", "create", "load", "play", "sweep"]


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
        return Boids(self.simulation.state)

    @property
    def particles(self) -> LiveParticles:
        return LiveParticles(self.simulation.state)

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

    def add_obstacle(self, position: Sequence[float], radius: float = Obstacle.radius) -> int:
        """Add a disc, or a ball in 3D, and return its id."""
        return self._place(Obstacle(self._in_world(position), radius))

    def add_emitter(self, kind: str, position: Sequence[float], **settings: object) -> int:
        """Add an emitter of a ready-made kind, with any of its settings changed, and return its id."""
        kinds, name = scenarios.emitter_kinds(), str(kind).strip().lower()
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
        """Take away an emitter or an obstacle. An emitter's particles live out their lives."""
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

    def save(self, path: PathLike) -> None:
        """Write the world and its past to a `.flock` file. Rules added from Python are recorded by name only."""
        saves.save(self.simulation, as_path(path))

    def _in_world(self, position: Sequence[float]) -> Point:
        point = _numbers(position, "A position")
        if point.ndim != 1:
            raise InputError(f"A position must be one point, such as (0.5, 0.25), not {brief(position)}.")
        _check_inside(point)
        return placement.to_world(tuple(point.tolist()), self.simulation.state.space)

    def _place(self, entity: Entity) -> int:
        id = self.simulation.state.next_entity
        self.simulation.do(Place(entity))
        return id

    def _entity(self, id: object) -> Entity:
        entities = self.simulation.state.entities
        if isinstance(id, bool) or not isinstance(id, int | np.integer) or id not in entities:
            raise InputError(f"No emitter or obstacle has the id {brief(id)}. In use: {brief(list(entities))}.")
        return entities[int(id)]


def create(what: PathLike = "arena", seed: int = 0, **settings: object) -> World:
    """A new world from a built-in name or a scenario file. For one species' setting, pass `**{"red.agility": 0.3}`."""
    return World(Simulation(scenarios.load(what).tuned(settings), seed))


def load(path: PathLike, rules: Iterable[Rule] = ()) -> World:
    """A saved world, given the `rules` that had been added to it. Warns if its past can no longer be replayed."""
    given = [_checked_rule(rule) for rule in _listed(rules)]
    accelerator.prepare()
    simulation, notice = saves.load(as_path(path), given)
    if notice:
        warnings.warn(notice, stacklevel=2)
    return World(simulation)


def play(world: World) -> None:
    """Open a world in the window, and return when that is closed."""
    if not isinstance(world, World):
        raise InputError(f"play needs a World, from game.create or game.load, not {brief(world)}.")
    preflight.check(window=True)
    from game.app import loop  # only now, so that the rest of the API needs no pygame
    from game.scenes.sandbox import SandboxScene

    loop.run(SandboxScene(world.simulation, handed_over=True))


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
