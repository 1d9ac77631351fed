"""The endless game."""

import statistics

import numpy as np
import pytest

from game.arcade import score_attack
from game.arcade.bots.chaser import play_score_attack
from game.arcade.replay import Replay
from game.arcade.score_attack import CATCH, FLOCK, HUNTERS, LIVES, PREY, SHIELD, WAVE_LASTS, game_in
from game.sim.base.errors import InputError
from game.sim.editing.commands import Set
from game.storage.toml.challenges import score_attack_arena

TEN_MINUTES = 36_000


def new_game(seed=0):
    return score_attack.begin(score_attack_arena(), seed)


def meet(simulation, species):
    """Put a boid of this species on the pilot for one tick."""
    boids = simulation.state.boids
    row = np.flatnonzero(boids.species == species)[0]
    boids.position[row] = boids.position[simulation.state.pilot_row]
    simulation.step()
    return game_in(simulation.state)


def test_catches_in_a_row_build_a_combo():
    simulation = new_game()
    games = [(game.score, game.combo) for game in (meet(simulation, PREY) for _ in range(3))]
    assert games == [(CATCH, 1), (3 * CATCH, 2), (6 * CATCH, 3)]


def test_being_caught_costs_a_life_and_the_combo_and_gives_a_shield():
    simulation = new_game()
    meet(simulation, PREY)
    game = meet(simulation, HUNTERS)
    assert (game.lives, game.combo, simulation.state.boids.species[0]) == (LIVES - 1, 0, FLOCK)
    simulation.step(SHIELD // 2)
    assert meet(simulation, HUNTERS).lives == LIVES - 1


def test_each_wave_brings_faster_hunters():
    simulation = new_game()
    game, before = game_in(simulation.state), simulation.state.species[HUNTERS]
    game.wave_ends = 1
    hunters = simulation.state.counts()["green"]
    simulation.step()
    assert game.wave == 2 and simulation.state.counts()["green"] > hunters
    assert simulation.state.species[HUNTERS].max_speed > before.max_speed


def test_prey_that_is_wiped_out_never_returns_and_the_waves_come_sooner():
    simulation = new_game()
    species = simulation.state.boids.species
    species[species == PREY] = FLOCK
    simulation.step(WAVE_LASTS // 2)
    game = game_in(simulation.state)
    assert game.doomed and game.wave == 2 and simulation.state.counts()["blue"] == 0


def test_the_player_can_only_fly():
    with pytest.raises(InputError, match="only fly"):
        new_game().do(Set("green.max_speed", 0.0))


@pytest.mark.slow
def test_a_simple_bot_beats_doing_nothing_and_is_beaten_in_the_end_and_its_game_replays():
    """A few seeds only: `python -m benchmarks.score_attack` plays twenty."""
    runs = [new_game(seed) for seed in range(3)]
    played = [play_score_attack(run, TEN_MINUTES) for run in runs]
    idle = [play_score_attack(new_game(seed), TEN_MINUTES, hands_off=True) for seed in range(3)]
    assert all(game.is_over for game in played)
    assert statistics.median(game.catches for game in played) >= 20
    assert statistics.median(game.score for game in played) >= 3 * statistics.median(game.score for game in idle)
    shortest = min(runs, key=lambda run: run.tick)
    replay = Replay.of(shortest).cue(lambda rules_version: new_game(shortest.seed))
    replay.step(shortest.tick)
    assert replay.state_hash() == shortest.state_hash()
