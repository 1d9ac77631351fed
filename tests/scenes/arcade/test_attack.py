"""Onslaught, the pause card and the gamepad, played through real events."""

import datetime
from unittest import mock

import pygame
import pytest

from game.arcade.onslaught.referee import BREATHER, Fling
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.scenes.arcade.score_attack import ScoreAttackScene
from game.sim.simulation import Simulation
from game.storage.onslaught_scores import Scores
from tests.sandbox import play  # noqa: F401
from tests.ui.input.test_gamepad import button, lean


@pytest.fixture
def start(play):  # noqa: F811
    def start(scene):
        game = play(scene)
        game.scene.playback.paused = False
        game.run(game.scene.time.countdown + 1)
        return game

    return start


@pytest.mark.parametrize("kind", [classic_scene, onslaught_scene])
def test_esc_pauses_with_resume_retry_and_quit(start, kind):
    game = start(kind(seed=3))
    scene = game.scene
    game.press("esc")
    game.frames(2)
    assert (game.ui.dialog.title, game.state.tick) == ("Paused", 1)
    game.click("Resume")
    game.run(scene.time.countdown + 1)
    assert game.state.tick == 2
    game.press("esc")
    game.click("Retry")
    assert (game.state.tick, scene.playback.paused) == (0, False)
    game.press("esc")
    game.click("Quit")
    assert game.scene is not scene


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
    second = rules.offer[1]
    button(game, "DPAD_RIGHT")
    button(game, "A")
    assert (rules.upgrades, rules.number, game.ui.dialog) == ([second], 2, None)
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=3))
    assert game.ui.dialog.title == "Paused"


def test_a_game_on_the_seed_of_the_day_keeps_its_score_when_given_up_and_replays_to_it(play):  # noqa: F811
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
    while not game.ui.dialog:
        game.scene.tick()
    assert (game.ui.dialog.title, game.scene.mode.game.score) == ("End of the replay", score)


def test_a_damaged_file_of_scores_is_set_aside(home):
    home.mkdir()
    (home / "onslaught.json").write_text("{")
    assert Scores.load() == Scores() and [path.read_text() for path in home.iterdir()] == ["{"]


@pytest.mark.parametrize(("calm", "speed"), [(False, 0.3), (True, 1)])
def test_death_is_slow_unless_calm_and_the_pilot_is_not_shown_as_a_green(start, calm, speed):
    game = start(classic_scene(seed=3))
    game.app.preferences.change("calm", calm)
    boids = game.state.boids
    game.scene.mode.game.lives = 1
    boids.position[-1] = boids.position[0]
    game.run(1)
    assert (game.scene.playback.speed, game.state.boids.species[0]) == (speed, 2)
    drawn = []
    before = game.simulation.state_hash()
    game.view.draw = lambda surface, state, *_: drawn.append(state)
    game.send()
    assert (drawn[0].pilot, drawn[0].boids.row_of(0), game.simulation.state_hash()) == (None, None, before)


@pytest.mark.parametrize("make_scene", [classic_scene, onslaught_scene])
def test_drawing_after_the_end_of_a_game_builds_no_simulation(start, make_scene):
    game = start(make_scene(seed=3))
    game.scene.mode.game.lives = 0
    simulation = game.simulation
    assert game.scene.mode.is_over() and game.state.pilot_row is not None
    with mock.patch.object(Simulation, "__init__", return_value=None) as build:
        game.scene.draw(pygame.Surface(game.ui.view.size), 0.5)
    build.assert_not_called()
    assert game.view.simulation is simulation
