"""Flying a boid or a plane by hand."""

import math

import numpy as np
import pygame
import pytest

from game.sim.boids.pilot import BOOST, BOOST_SECONDS, CRUISE
from game.sim.editing.commands import AddBoids
from tests.sandbox import play  # noqa: F401
from tests.ui.input.test_gamepad import lean


@pytest.fixture
def game(play):  # noqa: F811
    """A red boid heading right, with a flockmate beside it, that has just been taken over."""
    game = play()
    game.given(AddBoids("red", np.array([(0.75, 0.5), (0.7, 0.6)], np.float32), np.zeros(2, np.float32)))
    game.press("p")
    return game


def heading(game, row=0):
    return math.atan2(*game.state.boids.direction[row, 1::-1])


@pytest.mark.parametrize(("key", "expected"), [("w", -90), ("up", -90), ("s", 90), ("d", 0)])
def test_a_key_turns_the_pilot_no_faster_than_its_agility_and_its_flockmate_follows(game, key, expected):
    game.hold(key)
    game.run(1)
    assert heading(game) == pytest.approx(math.radians(expected) * game.state.species[0].agility, abs=1e-4)
    game.run(120)
    assert math.degrees(heading(game)) == pytest.approx(expected, abs=1)
    assert math.degrees(heading(game, 1)) == pytest.approx(expected, abs=30)


def test_steering_goes_by_the_keys_place_and_not_by_its_letter(game):
    """On a Colemak keyboard the key for down types R, which would otherwise reset."""
    game.run(1)
    game.send(pygame.Event(pygame.KEYDOWN, key=pygame.K_r, scancode=pygame.KSCAN_S, mod=0, unicode="r"))
    game.run(90)
    assert game.state.tick == 91 and heading(game) == pytest.approx(math.pi / 2, abs=0.01)


def test_the_mouse_steers_toward_the_pointer(game):
    game.move(game.in_view(0.5, 0.5))
    game.move(game.in_view(0.5, 0.1))
    game.run(40)
    assert heading(game) == pytest.approx(-math.pi / 2, abs=0.3)


def test_the_boost_is_faster_until_it_has_drained(game):
    game.run(120)
    cruise = game.state.boids.speed[0]
    game.hold("lshift")
    game.run(round(60 * BOOST_SECONDS) - 5)
    assert game.state.boids.speed[0] == pytest.approx(cruise * BOOST / CRUISE, rel=0.01)
    game.run(120)
    assert game.state.pilot.fuel == 0 and game.state.boids.speed[0] == pytest.approx(cruise, rel=0.01)


def test_the_same_key_hands_it_back(game):
    assert game.state.pilot.id == 0
    game.press("p")
    assert game.state.pilot is None


def test_a_plane_turns_and_climbs_like_one_on_a_stick(play):  # noqa: F811
    game = play("terrarium", boids=1)
    game.press("p")
    before = heading(game)
    game.hold("right")
    game.hold("up")
    game.run(15)
    assert 0.1 < math.remainder(heading(game) - before, math.tau) < 1 and game.state.boids.direction[0, 2] > 0.2


def test_a_stick_steers_at_any_angle_and_pulling_its_pad_out_pauses(game):
    game.run(1)
    lean(game, 0.8, -0.4)
    game.run(90)
    assert heading(game) == pytest.approx(math.atan2(-0.4, 0.8), abs=0.02)
    game.scene.playback.paused = False
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=3))
    assert game.scene.playback.paused


def test_the_mouse_steers_over_the_top_bar(game):
    game.run(1)
    x = game.at_boid(0).x
    game.move((x + 20, 10))
    game.move((x, 10))
    game.run(40)
    assert heading(game) == pytest.approx(-math.pi / 2, abs=0.3)


def test_the_wheel_zooms_round_the_pilot_and_a_pan_cannot_leave_it(game):
    game.press("home")
    game.wheel(game.in_view(0.05, 0.05), 12)
    game.drag(game.in_view(0.1, 0.1), game.in_view(0.9, 0.9), button=2)
    game.view.update(60)
    game.send()
    game.view.update(60)
    game.send()
    assert game.view.pose[2] > 2 and game.at_boid(0).distance_to(game.ui.view.center) < 5


def test_a_boost_click_does_not_answer_the_banner_that_a_win_opens(game):
    game.given(AddBoids("blue", np.array([(0.751, 0.5)], np.float32), np.zeros(1, np.float32)))
    game.run(2)
    game.click("Play again")
    assert (game.ui.dialog.title, game.state.tick) == ("Red wins", 2)


@pytest.mark.parametrize("slip", ["r", "shift+r", "Menu"])
def test_a_slip_only_pauses_a_flight_and_doing_it_again_ends_it(game, slip):
    scene = game.scene
    run = game.simulation
    act = game.click if slip == "Menu" else game.press
    scene.playback.paused = False
    act(slip)
    assert game.scene is scene and scene.simulation is run and scene.playback.paused
    act(slip)
    assert game.scene is not scene or scene.simulation is not run
