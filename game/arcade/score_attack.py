"""Classic score attack, an endless game. The player leads the first species, hunts the second and fears the third."""

from dataclasses import dataclass, field

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.units import TICKS_PER_SECOND, Point
from game.sim.base.vectors import as_vectors
from game.sim.boids import spawning
from game.sim.editing import placement
from game.sim.editing.commands import Command, Steer, TakeControl
from game.sim.model.state import CALL, Catches, Referee, State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

FLOCK, PREY, HUNTERS = range(3)  # the species

LIVES = 3
SHIELD = 3 * TICKS_PER_SECOND  # for how long the pilot cannot be caught after losing a life
COMBO_LASTS = 4 * TICKS_PER_SECOND  # after each catch
TOP_COMBO = 10
CATCH = 10  # points for the pilot's catch, multiplied by the combo
ASSIST_POINTS = 5  # for a nearby flockmate's catch, multiplied by the combo
HOMECOMING = 20  # points for each spare flockmate that leaves when a wave ends

WAVE_LASTS = 15 * TICKS_PER_SECOND
DOOMED_WAVE_LASTS = 6 * TICKS_PER_SECOND  # once the prey is extinct
FLOCKMATES = 7  # at each wave the pilot's flock is topped up or cut down to this size
PREY_SIZE = 36  # at each wave the surviving prey breeds back up to this number
MOST_PREY = 60  # any more leave at each wave, or they would soon eat every hunter on arrival
ENTRANCES = ((0.08, 0.14), (0.92, 0.14), (0.92, 0.86), (0.08, 0.86))  # normalised; where the hunters come in
GATE_RADIUS = 0.07
SPEED_PER_WAVE = 0.008  # added to the hunters' top speed
SENSING_PER_WAVE = 0.008  # added to the hunters' sensing range


@stored("Award")
@dataclass(frozen=True)
class Award:
    """Points won at a place."""

    points: int
    position: Point


@stored("ScoreAttack")
@dataclass
class ScoreAttack(Referee):
    """Hunters come in waves, and only the prey can thin them out. Prey that is wiped out never comes back."""

    score: int = 0
    catches: int = 0  # by the pilot
    lives: int = LIVES
    combo: int = 0
    best_combo: int = 0
    combo_ends: int = 0  # a tick, like the next two
    shield_ends: int = 0
    wave_ends: int = WAVE_LASTS
    wave: int = 1
    gate: int = 1  # the index of the entrance that the next wave will use
    doomed: bool = False  # the prey is extinct
    awards: list[Award] = field(default_factory=list)  # won in the last tick

    @property
    def is_over(self) -> bool:
        return self.lives <= 0

    def permit(self, state: State, command: Command) -> None:
        if not isinstance(command, Steer):
            raise InputError("In score attack you can only fly.")

    def judge(self, state: State, catches: Catches) -> None:
        row = state.pilot_row
        self.awards = []
        if self.is_over or row is None:
            return
        if state.tick >= self.combo_ends:
            self.combo = 0
        self._score(state, catches, row)
        if state.boids.species[row] != FLOCK:
            self._lose_life(state, row)
        if state.tick < self.shield_ends:
            # A boid that is recovering from a catch cannot be caught, so keep the pilot in its last tick of recovery.
            state.boids.caught_at[row] = state.tick + 1 - state.recovery_ticks
        if not self.doomed and not (state.boids.species == PREY).any():
            self.doomed = True
            self.wave_ends = min(self.wave_ends, state.tick + DOOMED_WAVE_LASTS)
        if state.tick >= self.wave_ends:
            self._next_wave(state, row)

    def _score(self, state: State, catches: Catches, row: int) -> None:
        """The pilot's catches build the combo. During a combo, catches by nearby flockmates score too, but less."""
        nearby = CALL * state.species[FLOCK].sensing_range
        for caught, catcher in zip(catches.caught.tolist(), catches.catchers.tolist(), strict=True):
            if catcher == row:
                self.catches += 1
                self.combo = min(self.combo + 1, TOP_COMBO)
                self.combo_ends = state.tick + COMBO_LASTS
                self.best_combo = max(self.best_combo, self.combo)
                self._award(state, CATCH * self.combo, caught)
            elif state.boids.species[caught] == FLOCK and self.combo and state.distances_from(row)[catcher] < nearby:
                self._award(state, ASSIST_POINTS * self.combo, caught)

    def _award(self, state: State, points: int, row: int) -> None:
        self.score += points
        self.awards.append(Award(points, tuple(state.boids.position[row].tolist())))

    def _lose_life(self, state: State, row: int) -> None:
        self.lives -= 1
        self.combo = 0
        if not self.is_over:
            state.boids.species[row] = FLOCK
            self.shield_ends = state.tick + SHIELD

    def _next_wave(self, state: State, row: int) -> None:
        """Exchange spare flockmates for points, let the prey breed, and send in more and faster hunters."""
        self.wave += 1
        self.wave_ends = state.tick + (DOOMED_WAVE_LASTS if self.doomed else WAVE_LASTS)
        here = tuple(state.boids.position[row].tolist())
        by_distance = np.argsort(state.distances_from(row), kind="stable")
        by_distance = by_distance[by_distance != row]
        mates, prey = (by_distance[state.boids.species[by_distance] == kind] for kind in (FLOCK, PREY))
        for mate in mates[FLOCKMATES:].tolist():
            self._award(state, HOMECOMING, mate)
        parents = as_vectors(state.boids.position[np.resize(prey, max(PREY_SIZE - len(prey), 0))])
        leaving = np.concatenate([mates[FLOCKMATES:], prey[MOST_PREY:]])
        state.boids = state.boids.only(np.delete(np.arange(len(state.boids)), leaving))
        spawning.release(state, FLOCK, max(FLOCKMATES - len(mates), 0), here, GATE_RADIUS, None)
        if not self.doomed:
            spawning.add_boids(state, PREY, parents, spawning.random_directions(state, len(parents)))
        self._release_hunters(state)

    def _release_hunters(self, state: State) -> None:
        hunters = state.species[HUNTERS]
        speed = min(hunters.max_speed + SPEED_PER_WAVE, 1)
        sight = min(hunters.sensing_range + SENSING_PER_WAVE, 0.25)
        state.species = (*state.species[:HUNTERS], hunters.changed({"max_speed": speed, "sensing_range": sight}))
        spawning.release(state, HUNTERS, 2 + self.wave, self.gate_in(state), GATE_RADIUS, None)
        self.gate = (self.gate + 1 + int(state.rng.uniform(1)[0] * (len(ENTRANCES) - 1))) % len(ENTRANCES)

    def gate_in(self, state: State) -> Point:
        """Where the next wave will come in."""
        return placement.to_world(ENTRANCES[self.gate], state.space)


def begin(scenario: Scenario, seed: int, rules_version: int = RULES_VERSION) -> Simulation:
    """A new game, in which the player flies the scenario's first boid."""
    state = scenario.start(seed, rules_version)
    state.referee = ScoreAttack()
    TakeControl(0).apply(state)
    return Simulation(scenario, origin=state)


def game_in(state: State) -> ScoreAttack:
    """The referee of a world that `begin` made."""
    assert isinstance(state.referee, ScoreAttack)
    return state.referee
