"""The rules of one round of Versus.

In a cyclic hunt the best hunter wipes out the prey that was keeping its own hunter down, so the largest flock is often
the weakest (Frean and Abraham, 2001). And over time every flock must catch about as many as it loses. So neither the
size of a flock nor the number of its catches shows skill. Points go only to the catches that a player brings about, and
a flock that runs low gets newcomers.
"""

import dataclasses
from dataclasses import dataclass, field

import numpy as np

from game.arcade.places import place_of
from game.arcade.versus import flocks
from game.arcade.versus.flocks import SEATS
from game.sim.base.errors import InputError
from game.sim.base.rng import Rng
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.editing.commands import Command, Steer, TakeControl
from game.sim.model.state import Catches, Referee, State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

SECOND = TICKS_PER_SECOND
ROUND = 90 * SECOND
FINALE = 20 * SECOND  # in this last part of a round, points count double
RETURN = 3 * SECOND // 2  # how long a caught pilot is away
RELOAD = 3 * SECOND  # from one fling to the next
FLIGHT = 30  # ticks for which flung boids fly ahead
PILOT_POINTS = 10  # for catching a pilot. Any other catch is 1.
SCORING_REACH = 0.1  # a follower's catch scores if it is this near to its pilot


@stored("VersusSide")
@dataclass
class Side:
    """How one seat stands."""

    score: int = 0
    flung_at: int = -RELOAD
    darts: list[int] = field(default_factory=list)  # the ids of the boids that were flung last
    aim: Point = (1.0, 0.0)  # the way that they were flung
    back_at: int = 0  # the tick at which its pilot returns, if that has been caught
    entry: Point = (0.0, 0.0)  # where it returns


@stored("VersusEvent")
@dataclass(frozen=True)
class Event:
    """Something that has just happened to a seat: "scored", "flung", "caught" or "back"."""

    kind: str
    seat: int
    position: Point
    points: int = 0


@stored("VersusFling")
@dataclass(frozen=True)
class Fling(Command):
    """Throw a pilot's nearest followers ahead."""

    seat: int

    def apply(self, state: State) -> None:
        game = round_in(state)
        row = flocks.row_of(state, self.seat)
        if row is None or not game.can_fling(state, self.seat):
            raise InputError("There is nobody ready to fling.")
        side = game.sides[self.seat]
        side.flung_at = state.tick
        side.darts = state.boids.id[flocks.followers_of(state, self.seat)[: flocks.DARTS]].tolist()
        side.aim = tuple(state.boids.direction[row].tolist())


@stored("VersusRound")
@dataclass
class Round(Referee):
    """The world's own rules settle the catches. This scores them, and keeps every seat in play."""

    sides: list[Side] = field(default_factory=lambda: [Side() for _ in range(SEATS)])
    winner: int | None = None
    events: list[Event] = field(default_factory=list)  # what happened in the last tick

    @property
    def leader(self) -> int | None:
        """The seat with the most points, or None in a tie."""
        scores = [each.score for each in self.sides]
        return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None

    def reloaded(self, state: State, seat: int) -> float:
        """How much of the wait for the next fling is over, from 0 to 1."""
        return min((state.tick - self.sides[seat].flung_at) / RELOAD, 1)

    def can_fling(self, state: State, seat: int) -> bool:
        return self.winner is None and self.reloaded(state, seat) == 1 and len(flocks.followers_of(state, seat)) > 0

    def darts_of(self, state: State, seat: int) -> list[int]:
        """The ids of a seat's boids that are flying ahead now."""
        side = self.sides[seat]
        return side.darts if state.tick - side.flung_at <= FLIGHT else []

    def permit(self, state: State, command: Command) -> None:
        if not isinstance(command, Steer | Fling):
            raise InputError("In Versus you can only fly and fling.")

    def judge(self, state: State, catches: Catches) -> None:
        self.events = []
        if self.winner is not None:
            return
        self._score(state, catches)
        self._replace_caught_pilots(state)
        flocks.call_strays(state)
        for seat, side in enumerate(self.sides):
            if darts := self.darts_of(state, seat):
                flocks.steer_darts(state, seat, darts, side.aim)
            if state.tick == side.flung_at + 1 and (row := flocks.row_of(state, seat)) is not None:
                self.events.append(Event("flung", seat, place_of(state, row)))
            if len(flocks.flock_of(state, seat)) < flocks.SMALLEST_FLOCK:
                flocks.bring_in(state, seat, flocks.NEWCOMERS, flocks.safest_entry(state, seat))
        if state.tick >= ROUND:  # in a tie, the round goes on until somebody leads
            self.winner = self.leader

    def _score(self, state: State, catches: Catches) -> None:
        """A catch scores if it was made by a flung boid, by a pilot, or close beside a pilot."""
        boids = state.boids
        pilot_ids = [each.id for each in state.pilots]
        for caught, catcher in zip(catches.caught.tolist(), catches.catchers.tolist(), strict=True):
            seat = int(boids.species[caught])  # it has already joined its catcher's species
            row = flocks.row_of(state, seat)
            is_near = row is not None and state.distances_from(row)[catcher] < SCORING_REACH
            if is_near or boids.id[catcher] in self.darts_of(state, seat):
                points = PILOT_POINTS if boids.id[caught] in pilot_ids else 1
                points *= 2 if is_finale(state) else 1
                self.sides[seat].score += points
                self.events.append(Event("scored", seat, place_of(state, caught), points))

    def _replace_caught_pilots(self, state: State) -> None:
        """A caught boid stays with its catcher, and a moment later its player gets a new one."""
        for pilot, row in state.flights():
            if state.boids.species[row] != pilot.seat:
                TakeControl(None, pilot.seat).apply(state)
                side = self.sides[pilot.seat]
                side.back_at = state.tick + RETURN
                side.entry = flocks.safest_entry(state, pilot.seat)
                self.events.append(Event("caught", pilot.seat, place_of(state, row)))
        for seat, side in enumerate(self.sides):
            if state.pilot_in(seat) is None and state.tick >= side.back_at:
                flocks.bring_in(state, seat, flocks.NEWCOMERS, side.entry)
                TakeControl(int(state.boids.id[-1]), seat).apply(state)
                self.events.append(Event("back", seat, side.entry))


def is_finale(state: State) -> bool:
    return state.tick > ROUND - FINALE


def begin(ground: Scenario, seed: int, rules_version: int = RULES_VERSION) -> Simulation:
    """A new round. The seed decides which flock has which starting place."""
    order = np.argsort(Rng(seed, drawn=2**40).uniform(SEATS), kind="stable")
    places = [ground.flocks[k].position for k in order]
    dealt = tuple(dataclasses.replace(each, position=at) for each, at in zip(ground.flocks, places, strict=True))
    scenario = dataclasses.replace(ground, flocks=dealt)
    state = scenario.start(seed, rules_version)
    state.referee = Round()
    for seat in range(SEATS):
        rows = flocks.flock_of(state, seat)
        middle = np.multiply(places[seat], state.size)
        nearest = rows[state.space.distances(middle, state.boids.position[rows]).argmin()]
        TakeControl(int(state.boids.id[nearest]), seat).apply(state)
    return Simulation(scenario, origin=state)


def round_in(state: State) -> Round:
    if not isinstance(state.referee, Round):
        raise InputError("That move belongs to Versus.")
    return state.referee
