"""Onslaught and the gamepad, played through real events."""

import datetime

import numpy as np
import pygame
import pytest

from game.arcade.onslaught.referee import BREATHER, LEAD_IN, Fling
from game.arcade.onslaught.waves import FLOCK, HUNTERS
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.scenes.arcade.score_attack import ScoreAttackScene
from game.storage.onslaught_scores import Scores
from game.ui.input.card_guard import GUARD_TIME
from tests.listening import Ear
from tests.sandbox import to_the_end
from tests.ui.input.test_gamepad import button, lean


@pytest.mark.parametrize("way", ["key", "mouse", "pad"])
def test_the_fling_answers_to_a_key_the_mouse_and_a_pad(start, way):
    game = start(onslaught_scene(seed=3))
    if way == "key":
        game.press("x")
    elif way == "mouse":
        game.click(game.in_view(), 3)
    else:
        button(game, "X")
    assert Fling() in game.commands


def test_a_pad_steers_chooses_an_upgrade_and_pauses_when_it_is_pulled_out(start):
    game = start(onslaught_scene(seed=3))
    lean(game, 0, -1)
    game.run(20)
    assert game.state.boids.direction[0, 1] < -0.9
    lean(game, 0, 0)
    rules = game.scene.mode.game
    rules.began_at = game.state.tick + 1 - 60 * rules.wave.seconds
    game.run(BREATHER + 3)
    game.send(seconds=GUARD_TIME)
    second = rules.offer[1]
    button(game, "DPAD_RIGHT")
    button(game, "A")
    assert (rules.upgrades, rules.number, game.ui.dialog) == ([second], 2, None)
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=3))
    assert game.ui.dialog.title == "Paused"


@pytest.mark.slow
def test_a_game_on_the_seed_of_the_day_keeps_its_score_when_given_up_and_replays_to_it(play):
    game = play(ScoreAttackScene())
    game.click("Seed of the day")
    assert game.simulation.seed == int(datetime.date.today().strftime("%Y%m%d"))
    while not game.scene.mode.game.score:
        boids = game.state.boids
        game.move(game.at_boid(int((boids.species == 1).argmax())))
        game.press("x")
        game.run(20)
    score = game.scene.mode.game.score
    game.press("esc")
    game.click("Quit")
    game.send()
    assert [each.score for each in Scores.load().best] == [Scores.load().daily.score] == [score]
    game.click("Watch")
    assert game.scene.layout().title == "Seed of the day"
    while not game.ui.dialog:
        game.scene.tick()
    assert (game.ui.dialog.title, game.scene.mode.game.score) == ("End of the replay", score)


@pytest.mark.slow
def test_a_ready_fling_an_arriving_pack_and_a_lost_follower_are_heard_as_they_happen(start):
    game = start(onslaught_scene(seed=3))
    rules = game.scene.mode.game
    rules.lives = 99
    ear = Ear(game)
    game.press("x")
    ear.listen(LEAD_IN + 1)
    assert ear.times_of("pack") == pytest.approx([(LEAD_IN - 1) / 60])
    assert not ear.times_of("lost")
    boids = game.state.boids
    follower = max(np.flatnonzero(boids.species == FLOCK), key=game.state.distances_from(game.state.pilot_row).item)
    boids.position[(boids.species == HUNTERS).argmax()] = boids.position[follower]
    ear.listen(1)
    assert ear.times_of("lost") == [ear.seconds]
    ear.listen(rules.reload - LEAD_IN)
    assert ear.times_of("ready") == pytest.approx([rules.reload / 60])


def words_on_the_card(game):
    return [each.label for each in game.ui.dialog.rows]


@pytest.mark.parametrize("daily", [False, True])
def test_the_pause_and_the_last_card_list_the_upgrades_and_say_if_the_run_is_daily(start, daily):
    game = start(onslaught_scene(seed=20310427, daily=daily))
    rules = game.scene.mode.game
    rules.upgrades += ["wings", "beak", "wings"]
    game.press("esc")
    paused = words_on_the_card(game)
    game.click("Resume")
    rules.lives = 0
    to_the_end(game)
    for words in (paused, words_on_the_card(game)):
        assert "Upgrades: Swift wings ×2, Wide beak" in words
        assert ("Seed of the day: 20310427" in words) == daily
    assert (game.scene.layout().title == "Seed of the day") == daily


def test_a_damaged_file_of_scores_is_set_aside(home):
    home.mkdir()
    (home / "onslaught.json").write_text("{")
    assert Scores.load() == Scores() and [path.read_text() for path in home.iterdir()] == ["{"]
