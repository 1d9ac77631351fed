"""The rules of Onslaught."""

import dataclasses
import functools

import numpy as np
import pytest

from game.arcade.bots import onslaught as bots
from game.arcade.onslaught import referee
from game.arcade.onslaught.field import emitters, rows_of
from game.arcade.onslaught.referee import BREATHER, LEAD_IN, Choose, Fling, Mark, game_in
from game.arcade.onslaught.waves import DARTS, FLOCK, HUNTERS, PREY
from game.arcade.replay import Replay
from game.compute import accelerator
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.editing.commands import AddBoids, Set
from game.sim.entities import Effect
from game.storage.toml import waves

WAVES = {wave.title: wave for wave in waves.built_in().waves}


def alone(title="First light", seed=0):
    """The pilot and its followers in that wave, on open ground, with the danger about to begin and nothing sent."""
    wave = WAVES[title].changed({"prey": 0, "pack": 0, "lightning": 0})
    run = referee.begin(dataclasses.replace(waves.built_in(), waves=(wave, wave), grounds=((),)), seed)
    run.state.keep_boids(run.state.boids.species != PREY)
    game_in(run.state).began_at = -LEAD_IN
    return run, game_in(run.state)


def put(run, species, ahead=0.0):
    AddBoids(species, run.state.boids.position[:1] + np.float32([ahead, 0]), np.zeros(1, np.float32)).apply(run.state)


def test_catches_in_a_row_score_more_and_join_the_flock_until_the_combo_lapses():
    run, game = alone()
    for _ in range(3):
        put(run, "blue")
        run.step()
    assert (game.score, game.combo, len(rows_of(run.state, FLOCK))) == (10 + 20 + 30, 3, 4 + 3)
    run.step(game.combo_lasts)
    assert game.combo == 0


def test_a_fling_catches_prey_far_ahead_and_cannot_be_repeated_at_once():
    run, game = alone()
    put(run, "blue", 0.3)
    run.do(Fling())
    run.step(40)
    assert game.catches == 1 and not len(rows_of(run.state, DARTS))
    with pytest.raises(InputError, match="ready to fling"):
        run.do(Fling())


def test_a_dart_downs_a_hunter_at_the_cost_of_its_follower_but_only_wounds_the_great_one():
    for title, hunters in (("First light", 0), ("The great hunter", 1)):
        run, game = alone(title)
        put(run, "green", 0.3)
        run.do(Fling())
        run.step(36)
        assert game.score > 0 and len(rows_of(run.state, FLOCK)) < 4
        assert len(rows_of(run.state, HUNTERS)) == hunters


@pytest.mark.parametrize("danger", ["hunter", "fire", "lightning"])
def test_a_danger_takes_one_life_and_the_pilot_stays_red(danger):
    run, game = alone("Wildfire" if danger == "fire" else "First light")
    if danger == "hunter":
        put(run, "green")
    elif danger == "fire":
        run.state.boids.position[0] = emitters(run.state, Effect.FEAR)[0].position
    else:
        game.warnings.append(Mark("bolt", tuple(run.state.boids.position[0].tolist()), 1))
    run.step(10)
    assert (game.lives, run.state.boids.species[0]) == (2, FLOCK)


def test_pickups_double_the_points_and_fill_the_flock():
    run, game = alone()
    game.pickups += [Mark(kind, tuple(run.state.boids.position[0].tolist()), 99) for kind in ("double", "rally")]
    run.step()
    assert len(rows_of(run.state, FLOCK)) == 8
    put(run, "blue")
    run.step()
    assert (game.score, game.pickups) == (20, [])


def test_a_wave_ends_with_three_upgrades_and_only_one_of_those_begins_the_next():
    run, game = alone()
    game.began_at = 1 - 60 * game.wave.seconds
    run.step(1 + BREATHER)
    assert (game.score, len({*game.offer})) == (100, 3)
    for command in (Choose("cheat"), Set("green.max_speed", 0.0)):
        with pytest.raises(InputError):
            run.do(command)
    run.do(Choose(chosen := game.offer[1]))
    assert (game.number, game.upgrades, game.offer) == (2, [chosen], [])


def test_a_seed_brings_every_wave_once_in_six_and_the_same_order_however_it_is_played():
    def order(ticks):
        run = referee.begin(waves.built_in(), 5)
        run.step(ticks)
        game = game_in(run.state)
        return [game.wave.title] + [game.begin_wave(run.state) or game.wave.title for _ in range(11)]

    assert order(0) == order(7) and {*order(0)[:6]} == {*WAVES}


@pytest.mark.slow
def test_every_wave_replays_from_its_stored_commands_with_the_same_bits_on_each_back_end(needs_numba):
    brief = tuple(wave.changed({"seconds": 3}) for wave in WAVES.values())
    begin = functools.partial(referee.begin, dataclasses.replace(waves.built_in(), waves=brief), 1)
    accelerator.switch_to("numba")
    run = begin()
    assert bots.play(run, bots.good_bot, 1500).number == 6
    accelerator.switch_to("numpy")
    replay = serialise.decode(Replay, serialise.encode(Replay.of(run), [])).cue(begin)
    replay.step(run.tick)
    assert replay.state_hash() == run.state_hash()


@pytest.mark.slow
def test_a_good_bot_scores_five_times_what_a_random_one_does():
    """The first wave of two seeds: `python -m benchmarks.score_attack` plays whole games."""
    good = sum(bots.play(referee.begin(waves.built_in(), seed), bots.good_bot, 1200).score for seed in (0, 1))
    poor = sum(bots.play(referee.begin(waves.built_in(), seed), bots.random_bot(seed), 1200).score for seed in (0, 1))
    assert good >= 5 * poor > 0


def test_a_mistake_in_a_file_of_waves_is_named(tmp_path):
    (tmp_path / "waves.toml").write_text('[[waves]]\ntitle = "A"\nadvice = "B"\nsecnds = 3\n')
    with pytest.raises(InputError, match="secnds"):
        waves.load(tmp_path / "waves.toml")


def test_the_data_that_stored_replays_start_from_does_not_change():
    campaign = waves.built_in()
    arena = campaign.arena.species, campaign.arena.settings, campaign.arena.flocks
    assert serialise.digest((*arena, campaign.waves, campaign.grounds)).startswith("beac42675040fe73")
