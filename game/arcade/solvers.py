"""Scripted players that win the built-in challenges, from which the recorded solutions are made.

A solver looks at the world, and makes whatever move it wants, once every `REACTION` ticks. Its `style` is a number
from 0 to 1 that varies how it plays, so that a chaotic level can be tried until a run earns three stars.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from game.arcade.bots import REACTION, chase_and_flee, obey
from game.arcade.budget import ForceBudget, SpawnBudget, TuneBudget
from game.arcade.challenge import Challenge, referee_in
from game.arcade.steering import steering
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.editing.commands import Move, Place, Set, Spawn
from game.sim.simulation import Simulation
from game.sim.space.entity import Entity
from game.sim.space.forces import Force, Lure, Scare
from game.sim.space.obstacles import Wall

Solver = Callable[[Simulation, float], None]

GROUP = 0.2  # world units within which boids are herded as one


def attempt(challenge: Challenge, solver: Solver, style: float) -> Simulation:
    """Play a challenge to its verdict."""
    simulation = challenge.begin()
    while not referee_in(simulation.state).verdict:
        if simulation.tick % REACTION == 0:
            solver(simulation, style)
        simulation.step()
    return simulation


def _rounded(point: ArrayLike) -> Point:
    return tuple(round(float(x), 3) for x in np.asarray(point))


def _hold(simulation: Simulation, kind: type[Force], place: ArrayLike) -> None:
    """Keep the level's one force at this place."""
    referee, point = referee_in(simulation.state), _rounded(place)
    (tool,) = referee.tools
    assert isinstance(tool, ForceBudget)
    placed = referee.own_entities(simulation.state)
    simulation.do(Move(referee.fixed, point) if placed else Place(kind(point, tool.radius, tool.strength)))


def _herd(simulation: Simulation, kind: type[Force], lead: float) -> None:
    """Hold a force this far ahead of the hindmost boid's group on its way to the pen, or behind them if negative."""
    position, pen = simulation.state.boids.position, referee_in(simulation.state).goal.places[0]
    hindmost = position[np.linalg.norm(position - pen, axis=1).argmax()]
    stragglers = position[np.linalg.norm(position - hindmost, axis=1) < GROUP].mean(axis=0)
    gap = float(np.linalg.norm(pen - stragglers))
    _hold(simulation, kind, stragglers + (pen - stragglers) * min(lead, gap) / gap)


def shepherd(simulation: Simulation, style: float) -> None:
    _herd(simulation, Lure, 0.15 + 0.15 * style)


def sheepdog(simulation: Simulation, style: float) -> None:
    _herd(simulation, Scare, -0.08 - 0.14 * style)


def ring_flier(boosts: bool) -> Solver:
    """Head for the next ring, boosting in bursts if asked to."""

    def solver(simulation: Simulation, style: float) -> None:
        state, referee = simulation.state, referee_in(simulation.state)
        if state.pilot and referee.progress.done < referee.goal.needed:
            way = referee.goal.places[referee.progress.done] - state.boids.position[state.pilot_row]
            fuelled = state.pilot.fuel > (0.1 if state.pilot.boosting else 0.3 + 0.4 * style)
            obey(simulation, steering(way, boosts and fuelled))

    return solver


def hunter(patience: float) -> Solver:
    """Chase and flee, after keeping out of the way for up to this many seconds."""

    def solver(simulation: Simulation, style: float) -> None:
        state = simulation.state
        waiting = state.tick < patience * style * TICKS_PER_SECOND
        obey(simulation, chase_and_flee(state, spare=len(state.boids) if waiting else 0))

    return solver


def builder(*entities: Entity) -> Solver:
    """Put these entities in place, half a second apart so that a viewer sees what each one does."""

    def solver(simulation: Simulation, style: float) -> None:
        placed = len(referee_in(simulation.state).own_entities(simulation.state))
        if placed < len(entities) and simulation.tick >= (placed + 1) * TICKS_PER_SECOND // 2:
            simulation.do(Place(entities[placed]))

    return solver


def _wall(x: float, y: float, degrees: float) -> Wall:
    angle = math.radians(degrees)
    return Wall((x, y), half=_rounded((0.1 * math.cos(angle), 0.1 * math.sin(angle))))


def tortoise(simulation: Simulation, style: float) -> None:
    """Slow down at once, and speed up again when the hunters are nearly gone."""
    (tool,) = referee_in(simulation.state).tools
    assert isinstance(tool, TuneBudget)
    speed = tool.high if simulation.state.counts()["green"] < 10 else round(0.17 + 0.08 * style, 3)
    if simulation.state.species[0].max_speed != speed:
        simulation.do(Set(tool.name, speed))


def gamekeeper(simulation: Simulation, style: float) -> None:
    """When a species runs low, release more of it among its prey."""
    state, referee = simulation.state, referee_in(simulation.state)
    (tool,) = referee.tools
    assert isinstance(tool, SpawnBudget)
    counts = list(state.counts().values())
    rarest = counts.index(min(counts))
    if state.tick % (2 * TICKS_PER_SECOND) == 0 and min(counts) < 15 + 25 * style and referee.left(state, tool):
        prey = state.boids.position[state.boids.species == (rarest + 1) % len(counts)]
        simulation.do(Spawn(state.species[rarest].name, _rounded(prey[int(style * len(prey))]), tool.size, 0.05))


SOLVERS: dict[str, Solver] = {
    "round-up": shepherd,
    "first-flight": ring_flier(boosts=True),
    "bank-shot": builder(_wall(0.539, 0.48, 22)),
    "the-hunt": hunter(patience=2),
    "sheepdog": sheepdog,
    "ring-road": ring_flier(boosts=False),
    "trick-shot": builder(_wall(0.16, 0.2, -49), _wall(1.23, 0.35, 41), _wall(1.23, 0.46, -31)),
    "less-haste": tortoise,
    "slingshot": builder(Lure((0.42, 0.34), 0.35, 0.9), Lure((0.96, 0.34), 0.35, 0.9)),
    "peacekeeper": gamekeeper,
    "dogfight": hunter(patience=2),
    "underdog": hunter(patience=20),
}
