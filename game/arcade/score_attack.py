"""The endless game. The player leads the first species, hunts the second and fears the third."""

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
SHIELD = 3 * TICKS_PER_SECOND  # after losing a life
COMBO_LASTS = 4 * TICKS_PER_SECOND  # after each catch
TOP_COMBO = 10
CATCH, ASSIST, HOMECOMING = 10, 5, 20  # points; the first two are multiplied by the combo

WAVE_LASTS = 15 * TICKS_PER_SECOND
DOOMED_WAVE_LASTS = 6 * TICKS_PER_SECOND  # once the prey is extinct
MATES = 7  # what the pilot's flock is brought back to at each wave; any more fly home, for points
PREY_SIZE = 36  # what surviving prey breeds back to at each wave
MOST_PREY = 60  # any more leave at each wave, or they would soon eat every hunter on arrival
GATES = ((0.08, 0.14), (0.92, 0.14), (0.92, 0.86), (0.08, 0.86))  # normalised; where the hunters come in
GATE_RADIUS = 0.07
FASTER, KEENER = 0.008, 0.008  # what each wave adds to the hunters' top speed and sensing range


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
    gate: int = 1  # the index of the one that the next wave will use
    doomed: bool = False  # the prey is extinct
    awards: list[Award] = field(default_factory=list)  # those of the last tick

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
        if state.tick < self.shield_ends:  # it stays in the last tick of its recovery, where nothing can catch it
            state.boids.caught_at[row] = state.tick + 1 - state.recovery_ticks
        if not self.doomed and not (state.boids.species == PREY).any():
            self.doomed, self.wave_ends = True, min(self.wave_ends, state.tick + DOOMED_WAVE_LASTS)
        if state.tick >= self.wave_ends:
            self._next_wave(state, row)

    def _score(self, state: State, catches: Catches, row: int) -> None:
        """The pilot's catches build the combo. Those of flockmates who are following count for less."""
        call = CALL * state.species[FLOCK].sensing_range
        for caught, catcher in zip(catches.caught.tolist(), catches.catchers.tolist(), strict=True):
            if catcher == row:
                self.catches += 1
                self.combo, self.combo_ends = min(self.combo + 1, TOP_COMBO), state.tick + COMBO_LASTS
                self.best_combo = max(self.best_combo, self.combo)
                self._award(state, CATCH * self.combo, caught)
            elif state.boids.species[caught] == FLOCK and self.combo and state.distances_from(row)[catcher] < call:
                self._award(state, ASSIST * self.combo, caught)

    def _award(self, state: State, points: int, row: int) -> None:
        self.score += points
        self.awards.append(Award(points, tuple(state.boids.position[row].tolist())))

    def _lose_life(self, state: State, row: int) -> None:
        self.lives, self.combo = self.lives - 1, 0
        if not self.is_over:
            state.boids.species[row], self.shield_ends = FLOCK, state.tick + SHIELD

    def _next_wave(self, state: State, row: int) -> None:
        """Cash in the flock's growth, let the prey breed, and send in more and better hunters."""
        self.wave += 1
        self.wave_ends = state.tick + (DOOMED_WAVE_LASTS if self.doomed else WAVE_LASTS)
        here = tuple(state.boids.position[row].tolist())
        by_distance = np.argsort(state.distances_from(row), kind="stable")
        by_distance = by_distance[by_distance != row]
        mates, prey = (by_distance[state.boids.species[by_distance] == kind] for kind in (FLOCK, PREY))
        for mate in mates[MATES:].tolist():
            self._award(state, HOMECOMING, mate)
        parents = as_vectors(state.boids.position[np.resize(prey, max(PREY_SIZE - len(prey), 0))])
        leaving = np.concatenate([mates[MATES:], prey[MOST_PREY:]])
        state.boids = state.boids.only(np.delete(np.arange(len(state.boids)), leaving))
        spawning.release(state, FLOCK, max(MATES - len(mates), 0), here, GATE_RADIUS, None)
        if not self.doomed:
            spawning.add_boids(state, PREY, parents, spawning.random_directions(state, len(parents)))
        self._release_hunters(state)

    def _release_hunters(self, state: State) -> None:
        hunters = state.species[HUNTERS]
        speed, sight = min(hunters.max_speed + FASTER, 1), min(hunters.sensing_range + KEENER, 0.25)
        state.species = (*state.species[:HUNTERS], hunters.changed({"max_speed": speed, "sensing_range": sight}))
        spawning.release(state, HUNTERS, 2 + self.wave, self.gate_in(state), GATE_RADIUS, None)
        self.gate = (self.gate + 1 + int(state.rng.uniform(1)[0] * (len(GATES) - 1))) % len(GATES)

    def gate_in(self, state: State) -> Point:
        """Where the next wave will come in."""
        return placement.to_world(GATES[self.gate], state.space)


def begin(scenario: Scenario, seed: int, rules_version: int = RULES_VERSION) -> Simulation:
    """A new game, flown as the scenario's first boid."""
    state = scenario.start(seed, rules_version)
    state.referee = ScoreAttack()
    TakeControl(0).apply(state)
    return Simulation(scenario, origin=state)


def game_in(state: State) -> ScoreAttack:
    """The referee of a world that `begin` made."""
    assert isinstance(state.referee, ScoreAttack)
    return state.referee
