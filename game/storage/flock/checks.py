"""Checks that a decoded state and log are ones that the game could have made. The kernels trust what they are given."""

import collections
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.base import particle_pool, serialise
from game.sim.base.units import Point
from game.sim.boids.custom.names import RESERVED_NAMES
from game.sim.editing.commands import Edit
from game.sim.editing.rule_commands import AddRule
from game.sim.entities import FORCES, PARTS, Barrier, Emitter, Entity, Obstacle, Wall
from game.sim.entities.entity import FARTHEST
from game.sim.layers.grid import grid_for
from game.sim.model.layer import MAX_VALUE, check_layers, check_strokes
from game.sim.model.population import MAX_PACE, NEVER
from game.sim.model.releases import Flock, PlacedBoids, species_of
from game.sim.model.species import MAX_WEIGHT, check_species
from game.sim.model.state import NO_CATCHES, State
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT, WorldSettings
from game.sim.scenario import SMALLEST_EXTENT, Scenario
from game.sim.timeline import LogEntry
from game.sim.water.wetness import STEAM_ID
from game.sim.wires.signals import first_signal
from game.storage.flock.container import damaged

LARGEST_COUNT = 2**30  # ticks and ids are stored in 32 bits, and must have room to grow
FASTEST = 100.0  # world units a second; far beyond anything that the settings allow
_ENTITIES = (Obstacle, Wall, Emitter, *FORCES.values(), *PARTS.values())
_BOID_VECTORS = ("position", "step", "direction", "intended_direction")


def require(sound: bool | np.bool_, what: str) -> None:
    if not sound:
        raise damaged(f"something is wrong with {what}")


def check_state(state: State, scenario: Scenario, rules: Collection[str]) -> None:
    """Raise `InputError` unless `state` is a sound world of this scenario, with no users' rules but these."""
    size = state.size
    require(len(size) == scenario.dimensions and _within(size, SMALLEST_EXTENT, MAX_EXTENT), "the world's size")
    require(0 <= state.ground <= WorldSettings.declared()["ground"].high * size[-1], "the ground")
    check_species(state.species)
    require(_within((state.tick, state.next_boid, state.next_flock, state.next_entity), 0, LARGEST_COUNT), "a counter")
    require(min(state.catches, state.eaten, state.rng.drawn) >= 0 and state.starved_at <= state.tick, "a counter")
    for name, weights in state.custom_weights.items():
        named = name in rules and name not in RESERVED_NAMES
        weighed = len(weights) == len(state.species) and _within(weights, -2 * MAX_WEIGHT, 2 * MAX_WEIGHT)
        require(named and weighed, "a rule's weights")
    require(all(_is_sound(entity) for entity in scenario.entities), "the scenario")
    require(all(name.partition(".")[0] in state.custom_weights for name in state.rule_settings), "a rule's settings")
    require(all(name.partition(".")[0] in state.custom_weights for name in state.records), "a rule's records")
    require(state.full_at <= state.tick and min(state.counters.values(), default=0) >= 0, "a counter")
    _check_boids(state)
    _check_entities(state)
    _check_layers(state)
    _check_particles(state)
    _check_players(state)
    _check_releases(state, scenario)


def check_past(origin: State, log: Sequence[LogEntry], applied: int, present: State, end: int) -> None:
    """Raise `InputError` unless the log runs in order from the origin, by the present, to the end.

    Each command checks its own values when it is replayed.
    """
    require((origin.size, origin.ground) == (present.size, present.ground), "the world's origin")
    require(origin.rules_version == present.rules_version >= 1, "the version of its rules")
    require(0 <= applied <= len(log), "its place in the log")
    ticks = [entry.tick for entry in log]
    moments = [origin.tick, *ticks[:applied], present.tick, *ticks[applied:], end, LARGEST_COUNT]
    require(all(earlier <= later for earlier, later in itertools.pairwise(moments)), "the order of the log")
    for entry in log:
        values = entry.command.changes if isinstance(entry.command, Edit) else vars(entry.command)
        entities = (value for value in values.values() if isinstance(value, Entity))
        require(all(_is_sound(entity, len(present.size)) for entity in entities), "a command in the log")


def rules_added(log: Sequence[LogEntry], rules: Collection[str]) -> Iterator[str]:
    """The names of the users' rules that the log adds, which must be among `rules`."""
    for entry in log:
        if isinstance(entry.command, AddRule):
            require(entry.command.name in rules, "a rule's name")
            yield entry.command.name


def _within(values: NDArray[Any] | Sequence[float], low: float, high: float) -> bool:
    """Whether all the values lie from `low` to `high`. NaN does not."""
    array = np.asarray(values)
    return not array.size or bool(low <= array.min() and array.max() <= high)


def _inside(axes: NDArray[Any] | Point, size: Point) -> bool:
    """Whether coordinates, given axis by axis, lie in the world."""
    return len(axes) == len(size) and all(np.all((x >= 0) & (x < end)) for x, end in zip(axes, size, strict=True))


def _is_sound(entity: Entity, dimensions: int | None = None) -> bool:
    most = 2 if entity.flat_only else dimensions or 3
    points = (getattr(entity, name) for name in entity.place_fields + entity.vector_fields)
    return type(entity) in _ENTITIES and all(len(point) <= most for point in points)


def _check_releases(state: State, scenario: Scenario) -> None:
    """What a reset would start from. Each release checks its own values when it is carried out."""
    names = [each.name for each in state.species]
    for each in (*(scenario.flocks if state.flocks is None else state.flocks), *state.releases):
        require(
            species_of(each) in names or not (isinstance(each, Flock | PlacedBoids) or species_of(each)),
            "a starting flock",
        )
        if isinstance(each, PlacedBoids):
            require(each.positions.shape == (*each.headings.shape, len(state.size)), "a starting flock")


def _check_boids(state: State) -> None:
    boids = state.boids
    count = len(state.boids)
    require(count <= MAX_BOIDS, "the number of boids")
    for name, array in (boids.columns() | boids.extra).items():
        shape = (count, len(state.size)) if name in _BOID_VECTORS else (count,)
        require(array.shape == shape and np.isfinite(array).all(), f"the boids' {name}")
    require(not boids.extra.keys() & boids.columns().keys(), "the boids' columns")
    ranges = {
        "id": (0, state.next_boid - 1),
        "species": (0, len(state.species) - 1),
        "flock": (0, state.next_flock - 1),
        "step": (-MAX_EXTENT, MAX_EXTENT),
        "speed": (-1e-6, FASTEST),
        "intended_speed": (0, FASTEST),
        "min_speed_factor": (0, 1),
        "max_speed_factor": (0, 1),
        "stamina": (0, 1),
        "caught_at": (NEVER, state.tick),
        "bank": (-np.pi, np.pi),
    }
    for name, (low, high) in ranges.items():
        require(_within(getattr(boids, name), low, high), f"the boids' {name}")
    require(_within(boids.energy, 0, 1) and _within(boids.pace, 0, MAX_PACE), "the boids' energy or pace")
    require((boids.id[1:] > boids.id[:-1]).all(), "the boids' id")
    require(_inside(boids.position.T, state.size), "the boids' position")
    for direction in (boids.direction, boids.intended_direction):
        require(_within(np.linalg.norm(direction.astype(np.float64), axis=1), 0.99, 1.01), "the boids' direction")


def _check_entities(state: State) -> None:
    """The entities, and the sources through which emitters work."""
    for id, entity in state.entities.items():
        placed = 0 <= id < state.next_entity and _inside(entity.position, state.size)
        require(placed and _is_sound(entity, len(state.size)), "an obstacle, force or emitter")
        known = set(entity.species_named) <= state.counts().keys()
        require(known and (entity.works_in_3d or len(state.size) == 2), "a part")
        if isinstance(entity, Barrier):
            require(all(abs(x) <= 2 * extent for x, extent in zip(entity.half, state.size, strict=False)), "a wall")
    families = collections.Counter(entity.plural for entity in state.entities.values())
    require(all(families[entity.plural] <= entity.most for entity in state.entities.values()), "the number of things")
    sources = {id for id, entity in state.entities.items() if entity.sends_signal}
    connected = all(sources.issuperset(entity.wired_from) for entity in state.entities.values())
    signalling = {id for id, entity in state.entities.items() if first_signal(entity, 0)}
    require(connected and state.signals.keys() == signalling, "the wires")
    emitters = {source.id: source.emitter for source in state.sources}
    running = {id: entity for id, entity in state.entities.items() if isinstance(entity, Emitter) or id in emitters}
    require(len(emitters) == len(state.sources) and running.items() <= emitters.items(), "the emitters")
    for source in state.sources:
        placed = _inside(source.came_from, state.size) and _inside(source.emitter.position, state.size)
        require(placed and STEAM_ID <= source.id < state.next_entity and -1e-6 <= source.owed <= 1, "an emitter")


def _check_layers(state: State) -> None:
    check_layers(state.layers, state.species, len(state.size))
    check_strokes(state.strokes, state.layers)
    require(list(state.cells) == [each.name for each in state.layers], "the layers")
    for cells in state.cells.values():
        shaped = cells.paint.shape == cells.values.shape == grid_for(state.size)[:2]
        in_rows = cells.paint.flags.c_contiguous and cells.values.flags.c_contiguous
        require(
            shaped and in_rows and _within(cells.paint, 0, 1) and _within(cells.values, 0, MAX_VALUE), "a layer's cells"
        )


def _check_particles(state: State) -> None:
    live = state.particles.live
    dimensions = len(state.size)
    shaped = live.ndim == 2 and len(live) == particle_pool.FIELDS and live.shape[1] <= particle_pool.MAX_PARTICLES
    require(shaped, "the number of particles")
    position = live[particle_pool.POSITION]
    velocity = live[particle_pool.VELOCITY]
    style = live[particle_pool.STYLE]
    require(_inside(position[:dimensions], state.size), "the particles' position")
    require(not position[dimensions:].any() and not velocity[dimensions:].any(), "the particles' height")
    require(_within(velocity, -FASTEST, FASTEST), "the particles' velocity")
    require(_within(live[particle_pool.AGE], -1, FARTHEST), "the particles' age")
    require(
        _within(live[[particle_pool.LIFETIME, particle_pool.MASS]], 1e-3, FARTHEST), "the particles' lifetime or mass"
    )
    require(
        _within(live[particle_pool.SIZE], 0, 0.2) and _within(live[particle_pool.TINT], -1, 1), "the particles' look"
    )
    require(
        _within(style, 0, 2 * len(state.sources) - 1) and (style == np.floor(style)).all(), "the particles' emitter"
    )


def _check_players(state: State) -> None:
    """Check the pilots and the referee. There are many kinds of referee, so it is checked by judging a copy."""
    pilots = state.pilots
    require(len({each.id for each in pilots}) == len({each.seat for each in pilots}) == len(pilots), "the pilots")
    for pilot in pilots:
        steered = len(pilot.direction) == len(state.size) and _within(pilot.direction, -FARTHEST, FARTHEST)
        require(steered and 0 <= pilot.id < state.next_boid and state.boids.row_of(pilot.id) is not None, "the pilot")
        require(-1 <= pilot.fuel <= 1, "the pilot's fuel")
    if state.referee is not None:
        try:
            serialise.copy(state.referee).judge(serialise.copy(state), NO_CATCHES)
        except (ValueError, LookupError, ArithmeticError, TypeError) as error:
            raise damaged("something is wrong with the goal") from error
