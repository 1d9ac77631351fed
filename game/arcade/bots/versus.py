"""The bots of Versus. All three strengths think alike. A weaker one thinks less often, and misses more."""

from typing import NamedTuple

import numpy as np

from game.arcade.steering import is_new, steering
from game.arcade.versus import flocks
from game.arcade.versus.referee import Fling, round_in
from game.sim.base.rng import Rng
from game.sim.base.units import Vectors
from game.sim.base.vectors import as_vectors, dot, length, unit
from game.sim.editing.commands import Command
from game.sim.model.state import State

DANGER = 0.22  # a bot shies away from hunters that are nearer than this
FLING_REACH = 0.33  # it counts the prey that is this near as within a fling
FORESIGHT = 0.3  # seconds: it aims at where boids will be this much later


class Strength(NamedTuple):
    name: str
    reaction: int  # ticks between its decisions
    wobble: float  # how far it steers off its course, for each unit ahead
    caution: float  # the weight of fleeing, where chasing has 1
    alertness: float  # the chance that it boosts or flings when it should


STRENGTHS = (
    Strength("Easy", reaction=30, wobble=0.8, caution=0.5, alertness=0.15),
    Strength("Fair", reaction=18, wobble=0.4, caution=1.0, alertness=0.4),
    Strength("Hard", reaction=8, wobble=0.0, caution=1.5, alertness=1.0),
)


class Bot:
    """Flies the pilot of one seat."""

    def __init__(self, seat: int, strength: Strength, seed: int) -> None:
        self._seat = seat
        self._strength = strength
        self._rng = Rng(seed, drawn=2**50 + seat * 2**40)

    def orders(self, state: State) -> list[Command]:
        """Chase the nearest prey, shy away from hunters, and fling when there is a crowd of prey ahead."""
        seat = self._seat
        strength = self._strength
        row = flocks.row_of(state, seat)
        if row is None or state.tick % strength.reaction:
            return []
        prey = _nearest(state, row, flocks.prey_of(seat), 20)
        hunters = _nearest(state, row, flocks.hunter_of(seat), 5)
        alarm = max(1 - float(length(hunters)[0]) / DANGER, 0)
        chase, flee = unit(as_vectors([prey.mean(axis=0), -hunters.mean(axis=0)]))
        way = chase + 2 * strength.caution * alarm * flee + strength.wobble * self._rng.signed(2)

        is_alert = bool(self._rng.uniform(1)[0] < strength.alertness)
        gaps = length(prey)
        is_ahead = (gaps < FLING_REACH) & (dot(prey, state.boids.direction[row : row + 1]) > 0.85 * gaps)
        pilot = state.pilot_in(seat)
        assert pilot
        has_fuel = pilot.fuel > (0.1 if pilot.boosting else 0.5)
        steer = steering(way, is_alert and has_fuel and (alarm > 0.4 or bool(is_ahead.any())), seat)
        orders: list[Command] = [steer] if is_new(steer, state) else []
        if is_alert and is_ahead.sum() >= 8 and round_in(state).can_fling(state, seat):
            orders.append(Fling(seat))
        return orders


def _nearest(state: State, row: int, seat: int, count: int) -> Vectors:
    """The offsets from a pilot to where the nearest boids of a seat will soon be, the nearest first."""
    boids = state.boids
    rows = flocks.flock_of(state, seat)
    soon = boids.position[rows] + FORESIGHT * boids.direction[rows] * boids.speed[rows, None]
    offsets = as_vectors(soon - boids.position[row])
    return as_vectors(offsets[np.argsort(length(offsets), kind="stable")[:count]])
