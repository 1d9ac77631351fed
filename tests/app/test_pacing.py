"""A window in which nothing moves goes idle, and a minimised one draws nothing."""

from unittest import mock

import pygame
import pytest
from PIL import Image

from game.app import window
from game.app.pacing import IDLE_AFTER
from tests.sandbox import play  # noqa: F401 (a fixture)


@pytest.fixture
def game(play):  # noqa: F811
    return play("arena", boids=20)


def test_it_rests_only_while_paused_and_untouched_and_wakes_at_any_input(game):
    game.frames(2, IDLE_AFTER)
    assert game.app.pacer.is_idle
    game.move(game.in_view())
    assert not game.app.pacer.is_idle
    game.hold(".")
    game.frames(2, IDLE_AFTER)
    assert not game.app.pacer.is_idle
    game.release(".")
    game.press("space")
    game.frames(2, IDLE_AFTER)
    assert not game.app.pacer.is_idle


def test_the_time_spent_at_rest_is_not_played_on_waking(game):
    game.frames(2, IDLE_AFTER)
    game.send(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE, scancode=0, mod=0, unicode=" "), seconds=0.4)
    assert game.state.tick == 1


def test_a_minimised_window_plays_on_and_draws_nothing(game):
    game.press("space")
    with mock.patch.object(game.scene, "draw") as draw:
        game.send(pygame.Event(pygame.WINDOWMINIMIZED))
        game.frames(5)
        assert (draw.call_count, game.state.tick) == (0, 5)
        game.send(pygame.Event(pygame.WINDOWRESTORED))
        assert draw.call_count == 1


@pytest.mark.parametrize(("display", "rate"), [(0, 144), (1, 50), (2, 60), (3, 60)])
def test_the_frame_rate_is_that_of_the_windows_own_display(monkeypatch, display, rate):
    monkeypatch.setattr(pygame.display, "get_desktop_refresh_rates", lambda: [240, 50, 0])
    assert window.frames_per_second(display) == rate


@pytest.mark.parametrize("interface", [False, True])
def test_a_picture_shows_the_world_alone_unless_the_interface_is_asked_for(game, home, interface):
    game.app.shell.preferences.change("capture_interface", interface)
    game.take("Rock")
    game.move(game.in_view(0.2, 0.2))
    game.press("f12")
    game.app.shell.capture.finish()
    (path,) = (home / "captures").iterdir()
    alone = pygame.Surface(game.ui.view.size, depth=32)
    with game.view.taking_picture():
        game.view.draw(alone, game.view.simulation.state)
    with Image.open(path) as picture:
        assert picture.size == (1280, 720) if interface else picture.tobytes() == pygame.image.tobytes(alone, "RGB")
