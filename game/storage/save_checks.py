"""Checks that a decoded state and log are ones that the game could have made. The kernels trust what they are given."""

import collections
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim import particles, records
from game.sim.commands import AddRule
from game.sim.emitter import Emitter
from game.sim.forces import FORCES
from game.sim.obstacles import Obstacle, Wall
from game.sim.population import NEVER
from game.sim.scenario import SMALLEST_EXTENT, Scenario
from game.sim.species import MAX_WEIGHT, Species, check_cast
from game.sim.state import State
from game.sim.things import FARTHEST, Thing
from game.sim.tick import NO_CATCHES
from game.sim.timeline import Entry
from game.sim.units import Point
from game.sim.world_settings import MAX_BOIDS, MAX_EXTENT, WorldSettings
from game.storage.container import damaged

LARGEST_COUNT = 2**30  # ticks and ids are stored in 32 bits, and must have room to grow
FASTEST = 100.0  # world units a second; far beyond anything that the settings allow
_THINGS = (Obstacle, Wall, Emitter, *FORCES.values())
_BOID_VECTORS = ("position", "step", "direction", "intended_direction")


def require(sound: bool | np.bool_, what: str) -> None:
    if not sound:
        raise damaged(f"something is wrong with {what}")


def check_state(state: State, scenario: Scenario, rules: Collection[str]) -> None:
    """Raise `InputError` unless `state` is a sound world of this scenario, with no users' rules but these."""
    size = state.size
    require(len(size) == scenario.dimensions and _within(size, SMALLEST_EXTENT, MAX_EXTENT), "the world's size")
    require(0 <= state.ground <= WorldSettings.declared()["ground"].high * size[-1], "the ground")
    check_cast(state.species)
    require([each.name for each in state.species] == [each.name for each in scenario.species], "the species")
    require(_within((state.tick, state.next_boid, state.next_flock, state.next_thing), 0, LARGEST_COUNT), "a counter")
    require(min(state.catches, state.eaten, state.dice.drawn) >= 0 and state.starved_at <= state.tick, "a counter")
    for name, weights in state.custom_weights.items():
        named = name in rules and name not in (*Species.declared(), *WorldSettings.declared())
        weighed = len(weights) == len(state.species) and _within(weights, -2 * MAX_WEIGHT, 2 * MAX_WEIGHT)
        require(named and weighed, "a rule's weights")
    require(all(_is_sound(thing) for thing in scenario.things), "the scenario")
    _check_boids(state)
    _check_things(state)
    _check_particles(state)
    _check_players(state)


def check_past(origin: State, log: Sequence[Entry], applied: int, present: State, end: int) -> None:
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
        things = (value for value in vars(entry.command).values() if isinstance(value, Thing))
        require(all(_is_sound(thing, len(present.size)) for thing in things), "a command in the log")


def rules_added(log: Sequence[Entry], rules: Collection[str]) -> Iterator[str]:
    """The names of the users' rules that the log adds, which must be among `rules`."""
    for entry in log:
        if isinstance(entry.command, AddRule):
            require(entry.command.name in rules, "a rule's name")
            yield entry.command.name


def _within(values: NDArray[Any] | Sequence[float], low: float, high: float) -> bool:
    """False for NaN too."""
    array = np.asarray(values)
    return not array.size or bool(low <= array.min() and array.max() <= high)


def _inside(axes: NDArray[Any] | Point, size: Point) -> bool:
    """Whether coordinates, given axis by axis, lie in the world."""
    return len(axes) == len(size) and all(np.all((x >= 0) & (x < end)) for x, end in zip(axes, size, strict=True))


def _is_sound(thing: Thing, dimensions: int | None = None) -> bool:
    points = (thing.position, thing.half) if isinstance(thing, Wall) else (thing.position,)
    return type(thing) in _THINGS and all(len(point) <= (dimensions or 3) for point in points)


def _check_boids(state: State) -> None:
    boids, count = state.boids, len(state.boids)
    require(count <= MAX_BOIDS, "the number of boids")
    for name, array in vars(boids).items():
        shape = (count, len(state.size)) if name in _BOID_VECTORS else (count,)
        require(array.shape == shape and np.isfinite(array).all(), f"the boids' {name}")
    ranges = {
        "id": (0, state.next_boid - 1),
        "species": (0, len(state.species) - 1),
        "flock": (0, state.next_flock - 1),
        "step": (-MAX_EXTENT, MAX_EXTENT),
        "speed": (-1e-6, FASTEST),
        "intended_speed": (0, FASTEST),
        "slow_luck": (0, 1),
        "fast_luck": (0, 1),
        "energy": (0, 1),
        "caught_at": (NEVER, state.tick),
        "bank": (-np.pi, np.pi),
    }
    for name, (low, high) in ranges.items():
        require(_within(getattr(boids, name), low, high), f"the boids' {name}")
    require((boids.id[1:] > boids.id[:-1]).all(), "the boids' id")
    require(_inside(boids.position.T, state.size), "the boids' position")
    for direction in (boids.direction, boids.intended_direction):
        require(_within(np.linalg.norm(direction.astype(np.float64), axis=1), 0.99, 1.01), "the boids' direction")


def _check_things(state: State) -> None:
    """The things, and the sources through which emitters work."""
    for id, thing in state.things.items():
        placed = 0 <= id < state.next_thing and _inside(thing.position, state.size)
        require(placed and _is_sound(thing, len(state.size)), "an obstacle, force or emitter")
        if isinstance(thing, Wall):
            require(all(abs(x) <= 2 * extent for x, extent in zip(thing.half, state.size, strict=False)), "a wall")
    families = collections.Counter(thing.plural for thing in state.things.values())
    require(all(families[thing.plural] <= thing.most for thing in state.things.values()), "the number of things")
    emitters = {source.id: source.emitter for source in state.sources}
    running = {id: thing for id, thing in state.things.items() if isinstance(thing, Emitter) or id in emitters}
    require(len(emitters) == len(state.sources) and running.items() <= emitters.items(), "the emitters")
    for source in state.sources:
        placed = _inside(source.came_from, state.size) and _inside(source.emitter.position, state.size)
        require(placed and 0 <= source.id < state.next_thing and -1e-6 <= source.owed <= 1, "an emitter")


def _check_particles(state: State) -> None:
    live, dimensions = state.particles.live, len(state.size)
    shaped = live.ndim == 2 and len(live) == particles.FIELDS and live.shape[1] <= particles.MAX_PARTICLES
    require(shaped, "the number of particles")
    position, velocity, style = live[particles.POSITION], live[particles.VELOCITY], live[particles.STYLE]
    require(_inside(position[:dimensions], state.size), "the particles' position")
    require(not position[dimensions:].any() and not velocity[dimensions:].any(), "the particles' height")
    require(_within(velocity, -FASTEST, FASTEST), "the particles' velocity")
    require(_within(live[particles.AGE], -1, FARTHEST), "the particles' age")
    require(_within(live[[particles.LIFETIME, particles.MASS]], 1e-3, FARTHEST), "the particles' lifetime or mass")
    require(_within(live[particles.SIZE], 0, 0.2) and _within(live[particles.TINT], -1, 1), "the particles' look")
    require(
        _within(style, 0, 2 * len(state.sources) - 1) and (style == np.floor(style)).all(), "the particles' emitter"
    )


def _check_players(state: State) -> None:
    """The pilot, and the referee, whose kinds are too many to list: it is tried on a copy instead."""
    if (pilot := state.pilot) is not None:
        steered = len(pilot.direction) == len(state.size) and _within(pilot.direction, -FARTHEST, FARTHEST)
        require(steered and 0 <= pilot.id < state.next_boid and state.pilot_row is not None, "the pilot")
        require(-1 <= pilot.fuel <= 1, "the pilot's fuel")
    if state.referee is not None:
        try:
            records.copy(state.referee).judge(records.copy(state), NO_CATCHES)
        except (ValueError, LookupError, ArithmeticError, TypeError) as error:
            raise damaged("something is wrong with the goal") from error
