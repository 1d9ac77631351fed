"""What the game scene does in both games of score attack: pausing, slow motion, and drawing after the end."""

from unittest import mock

import pygame
import pytest

from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.sim.simulation import Simulation


@pytest.mark.parametrize("make_scene", [pytest.param(classic_scene, marks=pytest.mark.slow), onslaught_scene])
def test_esc_pauses_with_resume_retry_and_quit(start, make_scene):
    game = start(make_scene(seed=3))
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


@pytest.mark.parametrize(("calm", "speed"), [(False, 0.3), (True, 1)])
def test_death_is_slow_unless_calm_and_the_pilot_is_not_shown_as_a_green(start, calm, speed):
    game = start(classic_scene(seed=3))
    game.app.shell.preferences.change("calm", calm)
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
