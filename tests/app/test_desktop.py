"""The game as a guest on the desktop: displays, the screensaver, sleep and a console that closes."""

import ctypes
import sys
import threading
import time
from types import SimpleNamespace

import pygame
import pytest

from game.app import displays, pacing, placement, screensaver, signals, window
from game.app.capture import VideoRecording
from tests.driver import Driver
from tests.ui.workbench import Workbench

LAPTOP = pygame.Rect(0, 0, 1366, 720)  # a task bar takes the rest of its 768 pixels
MONITOR = pygame.Rect(1366, 0, 3840, 2064)  # scaled to 200%


@pytest.fixture
def two_displays(monkeypatch):
    monkeypatch.setattr(displays, "usable_area", [LAPTOP, MONITOR].__getitem__)
    monkeypatch.setattr(displays, "scale_of", [1.0, 2.0].__getitem__)


def change_display(game, index):
    game.send(pygame.Event(pygame.WINDOWDISPLAYCHANGED, display_index=index))
    return pygame.Rect(game.app.shell.window.position, game.app.shell.window.size)


def test_sdl_tells_the_usable_area_of_a_display_that_exists():
    pygame.display.init()
    assert displays.usable_area(0).size == pygame.display.get_desktop_sizes()[0]
    assert displays.usable_area(99) is None


def test_the_window_and_its_title_bar_open_clear_of_the_task_bar(two_displays, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1366, 768)])
    opened = window.open_window(None, headless=False)
    place = pygame.Rect(opened.position, opened.size)
    opened.destroy()
    assert LAPTOP.contains(place)
    assert place.top >= placement.TITLE_BAR


def test_the_window_keeps_its_apparent_size_on_another_display_and_fits_it(two_displays):
    with Driver(Workbench(), (1000, 600)) as game:
        place = change_display(game, 1)
        assert (place.size, game.app.shell.display) == ((2000, 1200), 1)
        assert MONITOR.contains(place)
        game.app.shell.window.size = (3000, 1800)
        assert LAPTOP.contains(change_display(game, 0))


def test_a_maximised_window_is_left_to_the_system(two_displays):
    with Driver(Workbench(), (1000, 600)) as game:
        game.send(pygame.Event(pygame.WINDOWMAXIMIZED))
        assert change_display(game, 1).size == (1000, 600)


def test_the_screensaver_is_allowed_except_while_a_pad_is_in_use():
    def lean(share):
        game.send(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=0, value=round(32767 * share)))

    with Driver(Workbench()) as game:
        game.scene.playback.paused = True
        lean(0.05)  # a worn stick drifts by this much
        assert pygame.display.get_allow_screensaver()
        lean(0.5)
        lean(0)
        assert not pygame.display.get_allow_screensaver()
        game.send(seconds=screensaver.AWAKE_AFTER_PAD + 1)
        assert pygame.display.get_allow_screensaver()


def test_a_night_of_sleep_adds_only_a_moment_to_a_recording(tmp_path, monkeypatch):
    pacer = pacing.FramePacer()
    morning = time.perf_counter() + 8 * 3600
    monkeypatch.setattr(pacing, "time", SimpleNamespace(perf_counter=lambda: morning))
    recording = VideoRecording(tmp_path / "night.mp4", "mp4", (8, 8))
    recording.offer(pygame.Surface((8, 8)), pacer.begin_frame())
    assert 0 < recording.seconds <= 2


def test_closing_the_console_on_windows_waits_for_the_save(monkeypatch):
    handlers = []

    def set_handler(handler, add):
        (handlers.append if add else handlers.remove)(handler)

    kernel = SimpleNamespace(SetConsoleCtrlHandler=set_handler)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    told = threading.Event()
    with signals.on_ending_signals(told.set):
        (handler,) = handlers
        assert not handler(0)  # Ctrl+C
        assert not told.is_set()
        windows = threading.Thread(target=handler, args=[2])  # the process would end with this thread
        windows.start()
        assert told.wait(10)
        windows.join(0.1)
        assert windows.is_alive()
    windows.join(10)
    assert not windows.is_alive()
    assert handlers == []
