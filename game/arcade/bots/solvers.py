"""Scripted players that win the built-in challenges, from which the recorded solutions are made.

A solver looks at the world once every `REACTION` ticks, and returns the move that it wants, if any. Its `style` is a
number from 0 to 1 that varies how it plays, so that a chaotic level can be tried until a run earns three stars.
A building puzzle needs no solver: see `builds.py`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from game.arcade.bots import REACTION
from game.arcade.bots.chaser import chase_and_flee, obey
from game.arcade.budget import ForceBudget, SpawnBudget, TuneBudget
from game.arcade.challenge import Challenge, Verdict, referee_in
from game.arcade.steering import steering
from game.sim.base.particle_pool import POSITION
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.editing.commands import Command, Move, Place, Set, Spawn, Steer
from game.sim.entities import Portal
from game.sim.model.state import State
from game.sim.simulation import Simulation

Solver = Callable[[State, float], Command | None]

GROUP = 0.2  # world units within which boids are herded as one
GOLDEN = 0.618034  # the fractional part of the golden ratio


def styles(count: int) -> list[float]:
    """Styles that cover 0 to 1 evenly, however many are tried: the golden-ratio low-discrepancy sequence."""
    return [(0.5 + number * GOLDEN) % 1 for number in range(count)]


def attempt(challenge: Challenge, solver: Solver, style: float, delay: int = 0) -> Simulation:
    """Play a challenge to its verdict. Each move is made `delay` ticks after the solver chose it."""
    simulation = challenge.begin()
    due: dict[int, Command | None] = {}  # by tick
    while not referee_in(simulation.state).verdict:
        if simulation.tick % REACTION == 0:
            due[simulation.tick + delay] = solver(simulation.state, style)
        if isinstance(move := due.pop(simulation.tick, None), Steer):
            obey(simulation, move)
        elif move:
            simulation.do(move)
        simulation.step()
    return simulation


def verdict_of(simulation: Simulation) -> Verdict:
    """Let a challenge run on by itself to its end."""
    while not (verdict := referee_in(simulation.state).verdict):
        simulation.step()
    return verdict


def _rounded(point: ArrayLike) -> Point:
    return tuple(round(float(x), 3) for x in np.asarray(point))


def _herd(state: State, lead: float) -> Command:
    """Hold the force near the group of boids that is farthest from the pen.

    The force is `lead` world units ahead of the group on its way to the pen, or behind the group if `lead` is negative.
    """
    referee = referee_in(state)
    position = state.boids.position
    (tool,) = referee.tools
    pen = referee.goal.places[0]
    assert isinstance(tool, ForceBudget)
    hindmost = position[np.linalg.norm(position - pen, axis=1).argmax()]
    stragglers = position[np.linalg.norm(position - hindmost, axis=1) < GROUP].mean(axis=0)
    gap = float(np.linalg.norm(pen - stragglers))
    point = _rounded(stragglers + (pen - stragglers) * min(lead, gap) / gap)
    return Move(referee.fixed, point) if referee.own_entities(state) else Place(tool.template.moved_to(point))


def shepherd(state: State, style: float) -> Command:
    return _herd(state, 0.15 + 0.15 * style)


def sheepdog(state: State, style: float) -> Command:
    return _herd(state, -0.08 - 0.14 * style)


def _head_for(state: State, place: ArrayLike, boosts: bool = False, style: float = 0.5) -> Steer:
    """Steer toward a place. With `boosts`, boost in bursts, and only while flying nearly straight at it."""
    assert state.pilot
    way = np.subtract(place, state.boids.position[state.pilot_row])
    fuelled = state.pilot.fuel > (0.1 if state.pilot.boosting else 0.3 + 0.4 * style)
    straight = way @ state.boids.direction[state.pilot_row] > 0.7 * np.linalg.norm(way)
    return steering(way, bool(boosts and fuelled and straight))


def ring_flier(boosts: bool) -> Solver:
    def solver(state: State, style: float) -> Steer | None:
        target = (referee := referee_in(state)).goal.target(state, referee.progress)
        return _head_for(state, target.position, boosts, style) if target else None

    return solver


def room_hopper(room_of: Callable[[Point], int]) -> Solver:
    """Fly to the next ring if it is in this room, and otherwise into the portal that leads toward its room."""

    def solver(state: State, style: float) -> Steer | None:
        if not (target := (referee := referee_in(state)).goal.target(state, referee.progress)):
            return None
        portals = state.family(Portal).values()
        ways = [way for each in portals for way in ((each.position, each.exit), (each.exit, each.position))]
        aim = {room_of(target.position): target.position}  # by room
        for entrance, exit in ways * len(portals):
            if room_of(exit) in aim:
                aim.setdefault(room_of(entrance), entrance)
        return _head_for(state, aim[room_of(tuple(state.boids.position[state.pilot_row]))], True, style)

    return solver


def guide(*waypoints: Point) -> Solver:
    """Lead the flock from left to right through these places, and on to the pen."""

    def solver(state: State, style: float) -> Steer:
        x = state.boids.position[state.pilot_row, 0] + 0.04 + 0.08 * style
        return _head_for(state, next((each for each in waypoints if each[0] > x), referee_in(state).goal.places[0]))

    return solver


def forager(state: State, style: float) -> Steer | None:
    """Head for food that is both dense and near."""
    food = state.particles.live[POSITION][:2].T
    if not len(food):
        return None
    gaps = state.space.distances(state.boids.position[state.pilot_row], food)
    plenty = (np.linalg.norm(food[:, None] - food, axis=2) < 0.08).sum(axis=1)
    return _head_for(state, food[(plenty / (gaps + 0.05 + 0.3 * style)).argmax()], True, style)


def hunter(patience: float) -> Solver:
    """Chase and flee, after keeping out of the way for up to this many seconds."""

    def solver(state: State, style: float) -> Steer:
        waiting = state.tick < patience * style * TICKS_PER_SECOND
        return chase_and_flee(state, spare=len(state.boids) if waiting else 0)

    return solver


def lurker(den: Point) -> Solver:
    """Circle in the den until Green is nearly gone, and then hunt."""

    def solver(state: State, style: float) -> Steer:
        return _head_for(state, den) if state.counts()["green"] > 2 + 12 * style else chase_and_flee(state)

    return solver


def tortoise(state: State, style: float) -> Set | None:
    """Slow down at once, and speed up again when the hunters are nearly gone."""
    (tool,) = referee_in(state).tools
    assert isinstance(tool, TuneBudget)
    speed = tool.high if state.counts()["green"] < 10 else round(0.14 + 0.1 * style, 3)
    return Set(tool.name, speed) if state.species[0].max_speed != speed else None


def gamekeeper(state: State, style: float) -> Spawn | None:
    """When a species runs low, release more of it among its prey."""
    referee = referee_in(state)
    counts = list(state.counts().values())
    (tool,) = referee.tools
    rarest = counts.index(min(counts))
    assert isinstance(tool, SpawnBudget)
    if state.tick % TICKS_PER_SECOND or min(counts) >= 25 + 20 * style or not referee.left(state, tool):
        return None
    prey = state.boids.position[state.boids.species == (rarest + 1) % len(counts)]
    return Spawn(state.species[rarest].name, _rounded(prey[int(style * len(prey))]), tool.size, 0.039)


SOLVERS: dict[str, Solver] = {
    "round-up": shepherd,
    "first-flight": ring_flier(boosts=True),
    "the-hunt": hunter(patience=2),
    "sheepdog": sheepdog,
    "ring-road": ring_flier(boosts=False),
    "short-cut": room_hopper(lambda place: int(place[0] > 0.8) + 2 * int(place[1] > 0.4)),
    "fog-run": guide((0.4, 0.2), (0.66, 0.17), (0.8, 0.4), (0.96, 0.63), (1.2, 0.62)),
    "mother-goose": forager,
    "less-haste": tortoise,
    "dogfight": hunter(patience=2),
    "peacekeeper": gamekeeper,
    "underdog": lurker(den=(0.13, 0.4)),
}
