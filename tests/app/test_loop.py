"""The loop: changes of scene, errors, and what a player is told when the game cannot start."""

import gc
import os
import subprocess
import sys
import weakref

import pygame
import pytest

import game as flockyard
from game import preflight
from game.app import launch, loop
from game.app.window import size_for
from game.compute import accelerator
from game.scenes.catalogue import ENTRIES
from game.scenes.menu import MenuScene
from game.sim.base.errors import InputError
from tests.driver import Driver
from tests.ui.workbench import Workbench


def test_a_scene_is_left_once_whether_for_the_menu_or_for_good():
    first, second = Workbench(), Workbench()
    with Driver(first) as game:
        game.press("esc")
        assert isinstance(game.scene, MenuScene)
        game.scene.go(second)
        game.frames()
        game.send(pygame.Event(pygame.WINDOWCLOSE), pygame.Event(pygame.QUIT))
        assert not game.app.scenes.running
    assert (first.left, second.left) == (1, 1)


@pytest.mark.parametrize("make", [entry.make for entry in ENTRIES])
def test_a_scene_that_is_left_is_freed_without_waiting_for_the_collector(make, request):
    request.addfinalizer(gc.enable)
    gc.disable()
    with Driver(make()) as game:
        game.frames()
        left = weakref.ref(game.scene)
        game.scene.go(MenuScene())
        game.frames()
        assert left() is None


def test_a_scene_that_pauses_itself_gets_no_further_tick_in_that_frame():
    class Stops(Workbench):
        def tick(self):
            super().tick()
            self.playback.paused = self.ticks == 3

    with Driver(Stops()) as game:
        game.scene.playback.speed = 8
        game.frames(2)
        assert game.scene.ticks == 3


def test_bad_input_in_a_tick_pauses_with_a_toast():
    class Refuses(Workbench):
        def tick(self):
            raise InputError("That rule returned NaN.")

    with Driver(Refuses()) as game:
        game.frames(3)
        assert (game.toasts(), game.scene.playback.paused) == (["That rule returned NaN."], True)


def test_an_unexpected_error_saves_the_world_and_a_log_and_says_where(home, tmp_path, capsys, monkeypatch):
    class Breaks(Workbench):
        def tick(self):
            raise ZeroDivisionError("the cause")

        def rescue(self):
            return tmp_path / "rescued.flock"

    monkeypatch.setattr(accelerator, "prepare_in_background", lambda: None)
    scene = Breaks()
    assert launch.run(scene) == 1
    said = capsys.readouterr().err
    assert str(tmp_path / "rescued.flock") in said
    assert str(home / "crash.log") in said
    assert "Traceback" not in said
    assert "ZeroDivisionError: the cause" in (home / "crash.log").read_text()
    assert scene.left == 0


@pytest.mark.parametrize("desktop", [(800, 480), (1024, 600), (1280, 720), (1366, 768), (3840, 2160), (1440, 2560)])
def test_the_window_is_never_larger_than_the_desktop(desktop):
    assert pygame.Rect((0, 0), desktop).contains((0, 0), size_for(desktop))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_one_clear_message(pytestconfig):
    names = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in names}
    done = subprocess.run(
        [sys.executable, "main.py"],
        cwd=pytestconfig.rootpath,
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "Traceback" not in done.stderr


def test_classic_pygame_is_told_from_pygame_ce(monkeypatch):
    preflight.check(window=True)
    monkeypatch.delattr(pygame, "IS_CE")
    preflight.check()
    with pytest.raises(preflight.SetupError, match="force-reinstall pygame-ce"):
        preflight.check(window=True)


def test_missing_packages_are_named_with_the_cure(pytestconfig):
    without_packages = [sys.executable, "-S", "-E", "main.py"]
    done = subprocess.run(without_packages, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "pip install numpy" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_script_whose_rule_failed_in_the_window_gets_the_error_and_keeps_its_world(monkeypatch, capsys):
    class Typo(flockyard.Rule):
        def apply(self, boids, perception):
            return perception.crowding if perception.tick < 3 else perception.crowdign

    monkeypatch.setattr(accelerator, "prepare_in_background", lambda: None)
    monkeypatch.setattr(loop.App, "loop", lambda app: [app.frame([], 1 / 60) for _ in range(8)])
    world = flockyard.create("arena", boids=20)
    world.add_rule(Typo())
    with pytest.raises(AttributeError, match="crowdign"):
        flockyard.play(world)
    assert world.tick == 3
