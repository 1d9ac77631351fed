"""Versus as its players meet it: taking seats, steering, pulling a pad out, and the cards between rounds."""

import json

import numpy as np
import pygame
import pytest

from game import cli
from game.arcade.versus import flocks, referee
from game.scenes.arcade.versus.lobby import LobbyScene
from game.scenes.arcade.versus.round import VersusScene
from game.scenes.arcade.versus.seats import name_of
from game.scenes.catalogue import scene_for
from tests.driver import Driver
from tests.window import window  # noqa: F401 (a fixture)

A, X = pygame.CONTROLLER_BUTTON_A, pygame.CONTROLLER_BUTTON_X


@pytest.fixture
def game():
    with Driver(scene_for("versus", seed=1)) as driver:
        yield driver


def tap(game, pad, button):
    kinds = pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP
    game.send(*(pygame.Event(kind, instance_id=pad, button=button) for kind in kinds))


def lean(game, pad, axis, share):
    game.send(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=pad, axis=axis, value=int(32767 * share)))


def start(game):
    game.press("space")
    skip_countdown(game)


def skip_countdown(game):
    game.scene.time.countdown = 0
    game.frames(2)


def names(game):
    return [name_of(number, game.scene.seats) for number in range(3)]


def directions(game):
    return [each.direction for each in game.scene.state.pilots]


def flung(game):
    return [each.flung_at >= 0 for each in game.scene.mode.game.sides]


def win_round(game, seat):
    skip_countdown(game)
    game.scene.mode.game.sides[seat].score = 999
    game.scene.state.tick = referee.ROUND
    while not game.ui.dialog:
        game.scene.tick()
    game.frames()


def test_each_device_takes_one_seat_and_its_press_does_nothing_else(game):
    game.press("enter", "w", "a")
    game.click("Hard")
    assert names(game) == ["Arrows", "WASD", "Hard bot"]
    tap(game, 7, A)
    assert names(game) == ["Arrows", "WASD", "Pad"]
    game.click("Leave it to a bot")
    game.click("Play with the mouse")
    assert names(game) == ["Mouse", "WASD", "Pad"]
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=7))
    assert names(game) == ["Mouse", "WASD", "Hard bot"]


def test_a_lone_player_joins_and_starts_with_two_presses_of_one_button(game):
    tap(game, 0, A)
    tap(game, 0, A)
    assert isinstance(game.scene, VersusScene)


def test_a_pad_steers_boosts_and_flings_its_own_seat_only(game):
    game.press("up")
    tap(game, 4, A)
    tap(game, 5, A)
    start(game)
    lean(game, 4, pygame.CONTROLLER_AXIS_LEFTY, -1)
    for button in (pygame.CONTROLLER_BUTTON_DPAD_LEFT, A):  # in menus, these two stand for an arrow and Enter
        game.send(pygame.Event(pygame.CONTROLLERBUTTONDOWN, instance_id=5, button=button))
    tap(game, 4, X)
    game.frames(2)
    assert directions(game) == [(0, 0), (0, -1), (-1, 0)]
    assert [each.boosting for each in game.scene.state.pilots] == [False, False, True]
    assert flung(game) == [False, True, False]


def test_the_mouse_points_and_flings_beside_a_player_on_the_keyboard(game):
    game.click("Play with the mouse")
    game.press("w")
    start(game)
    scene = game.scene
    x, y = scene.workspace.view.to_screen(scene.workspace.locator.position_of(flocks.row_of(scene.state, 0)))
    game.click((x, game.ui.view.y + y - 100), button=3)
    game.hold("s")
    game.frames(2)
    assert np.array(directions(game)[:2]) == pytest.approx(np.array([(0, -1), (0, 1)]), abs=0.1)
    assert flung(game)[:2] == [True, False]


def test_a_pad_pulled_out_pauses_the_round_and_another_takes_its_seat(game):
    tap(game, 4, A)
    start(game)
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=4))
    tick = game.scene.state.tick
    game.frames(5)
    assert (game.ui.dialog.title, game.scene.state.tick) == ("Paused", tick)
    assert any("pulled out" in label for label in game.labels())
    tap(game, 9, A)
    assert game.ui.dialog
    tap(game, 9, A)
    lean(game, 9, pygame.CONTROLLER_AXIS_LEFTX, 1)
    skip_countdown(game)
    assert directions(game)[0] == (1, 0)


def test_a_bot_flies_on_for_a_pad_that_stays_out(game):
    tap(game, 4, A)
    start(game)
    game.send(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=4))
    game.click("Resume")
    skip_countdown(game)
    game.frames(31)
    assert not game.ui.dialog and any(directions(game)[0])


def test_one_key_gives_the_next_round_and_then_a_rematch(game):
    game.press("w", "space")
    win_round(game, 1)
    assert game.ui.dialog.title == "Blue wins the round"
    first_ground = game.scene.simulation.scenario.title
    game.press("r")
    assert game.scene.simulation.scenario.title != first_ground
    win_round(game, 1)
    assert game.ui.dialog.title == "Blue wins the match"
    game.press("r")
    assert (game.scene.mode.match.winners, game.scene.state.tick, game.ui.dialog) == ([], 0, None)
    game.press("esc")
    game.click("Quit")
    assert isinstance(game.scene, LobbyScene) and names(game)[0] == "WASD"


@pytest.mark.slow
def test_the_last_round_can_be_watched_again_and_is_counted_once(game, monkeypatch):
    monkeypatch.setattr(referee, "ROUND", 240)
    game.press("w")
    start(game)
    game.hold("d")
    played = game.scene
    while not game.ui.dialog:
        played.tick()
    game.frames(1, seconds=1)
    game.click("Watch again")
    assert game.scene is not played and game.scene.state.tick == 0
    while not game.ui.dialog:
        game.scene.tick()
    assert game.scene.state.tick > 240 and game.scene.simulation.state_hash() == played.simulation.state_hash()
    game.press("esc")
    assert game.scene is played and "Next round" in game.labels() and len(played.mode.match.winners) == 1


@pytest.mark.slow
def test_bench_times_a_round_of_three_bots(capsys):
    assert cli.main(["bench", "versus", "--frames", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["boids"] == 360


@pytest.mark.slow
def test_two_halves_of_a_real_keyboard_steer_two_seats_at_once(window):  # noqa: F811
    flights = (
        "[[p.seat, *p.direction, p.boosting] for p in app.scene.state.pilots] if hasattr(app.scene, 'mode') else []"
    )
    game = window("play", "versus", "--seed", "1", watch={"flights": flights})
    game.press("w", "Up", "space")
    game.wait(lambda state: state["scene"] == "VersusScene")
    right_shift = "62"  # its keycode. Given the name, xdotool presses the left Shift too.
    for key in ("a", "Down", right_shift):
        game.hold(key)
    game.wait(lambda state: state["flights"][:2] == [[0, -1, 0, False], [1, 0, 1, True]])
    game.release("a")
    game.hold("w")
    game.wait(lambda state: state["flights"][:2] == [[0, 0, -1, False], [1, 0, 1, True]])
    assert (game.quit(), game.errors) == (0, "")
