"""Playing with a gamepad, through the events that SDL's controller mapping sends."""

import math

import pygame
import pytest

from game import ui
from tests.commands import python


def button(game, name, *kinds):
    code = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
    for kind in kinds or (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
        game.send(pygame.Event(kind, instance_id=3, button=code))


def lean(game, x, y):
    for axis, share in ((pygame.CONTROLLER_AXIS_LEFTX, x), (pygame.CONTROLLER_AXIS_LEFTY, y)):
        game.send(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=3, axis=axis, value=round(32767 * share)))


def test_start_pauses_and_b_goes_back(game):
    scene = game.scene
    button(game, "START")
    button(game, "B")
    assert (scene.playback.paused, scene.left) == (True, 1)


def test_the_stick_moves_the_focus_once_for_each_push(game):
    answers = []
    game.ui.open(ui.Dialog("Which?", buttons=[ui.Button(each, lambda e=each: answers.append(e)) for each in "abc"]))
    for x in (0.7, 0.9, 0.6, 1, 0):
        lean(game, x, 0)
    button(game, "A")
    assert answers == ["b"]


def test_the_pad_reaches_the_controls_round_the_world(game):
    for name in ("DPAD_RIGHT", "DPAD_RIGHT", "A"):
        button(game, name)
    assert game.ui.frame.tab == "World"


@pytest.mark.parametrize(
    ("leaning", "stick"), [((0.1, -0.15), (0, 0)), ((0.6, 0), (0.5, 0)), ((-1, 1), (-math.sqrt(0.5), math.sqrt(0.5)))]
)
def test_the_stick_steers_outside_its_dead_zone(game, leaning, stick):
    assert game.ui.steering.stick == (0, 0)
    lean(game, *leaning)
    assert game.ui.steering.stick == pytest.approx(stick, abs=1e-3)
    assert (game.ui.focused, game.ui.steering.held("right")) == (None, False)


def test_a_pad_that_is_pulled_out_lets_go(game):
    assert not game.ui.steering.held("boost")
    lean(game, 1, 0)
    for name in ("A", "DPAD_UP"):
        button(game, name, pygame.CONTROLLERBUTTONDOWN)
    assert (game.ui.steering.held("boost"), game.ui.steering.held("up")) == (True, True)
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=3))
    assert (game.ui.steering.held("boost"), game.ui.steering.held("up"), game.ui.steering.stick) == (
        False,
        False,
        (0, 0),
    )


def test_a_pad_that_has_gone_before_it_is_opened_does_no_harm(game):
    game.send(pygame.Event(pygame.CONTROLLERDEVICEADDED, device_index=9))
    assert (game.toasts(), game.ui.steering.stick) == ([], (0, 0))


def test_the_window_opens_without_pygames_controller_module():
    script = "import sys; sys.modules['pygame._sdl2'] = None; from game.app.loop import App; App().frame([], 0)"
    child = python("-c", script, FLOCKYARD_BACKEND="numpy")
    _, errors = child.communicate()
    assert child.returncode == 0, errors
