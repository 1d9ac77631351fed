"""Plays the real game in a real window, on a private X server, with xdotool to press keys and move the mouse."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pygame
import pytest
from PIL import ImageGrab

ROOT = Path(__file__).parent.parent
DESKTOP = (1600, 1000)
PATIENCE = 60  # seconds; only a failing test waits this long


class Game:
    """A running game. A target is a control's label or a window position; keys have xdotool's names."""

    def __init__(self, display, folder, arguments, watch):
        self._report, self._errors = folder / "state.json", folder / "errors.txt"
        self._report.unlink(missing_ok=True)
        self._environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "tests.launcher", self._report, json.dumps(watch), *arguments]
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(command, cwd=ROOT, env=self._environment, stderr=errors)

    @property
    def state(self):
        """The report of the last frame: scene, size, view, paused, dialog, controls, toasts, and what is watched."""
        return json.loads(self._report.read_text()) if self._report.exists() else None

    @property
    def errors(self):
        return self._errors.read_text()

    def wait(self, condition):
        """Return the first state that meets the condition."""
        deadline = time.monotonic() + PATIENCE
        while not ((state := self.state) and condition(state)):
            assert self.process.poll() is None, f"the game has ended: {self.errors}"
            assert time.monotonic() < deadline, f"it never happened; the last state was {state}"
            time.sleep(0.01)
        return state

    def frames(self, count=3):
        """Let the game take in what was sent, and return its state after that."""
        start = self.state["frame"]
        return self.wait(lambda state: state["frame"] >= start + count)

    def focus(self):
        """Give the window the keyboard focus. There is no window manager to do that."""
        self.wait(lambda state: True)
        self._do("windowfocus", "--sync", self.state["handle"])

    def in_view(self, across=0.5, down=0.5):
        x, y, width, height = self.state["view"]
        return x + across * width, y + down * height

    def move(self, target):
        self._do("mousemove", *self._on_desktop(target))

    def click(self, target, button=1):
        self._do("mousemove", *self._on_desktop(target), "click", button)

    def press_button(self, button=1):
        self._do("mousedown", button)

    def release_button(self, button=1):
        self._do("mouseup", button)

    def wheel(self, target, notches):
        self._do("mousemove", *self._on_desktop(target), "click", "--repeat", abs(notches), 4 if notches > 0 else 5)

    def drag(self, start, end, button=1, steps=4):
        start, end = pygame.Vector2(self._place(start)), self._place(end)
        self.move(start)
        self.press_button(button)
        for step in range(1, steps + 1):
            self.move(start.lerp(end, step / steps))
        self.release_button(button)

    def press(self, *keys):
        self._do("key", *keys)

    def hold(self, key):
        self._do("keydown", key)

    def release(self, key):
        self._do("keyup", key)

    def type(self, words):
        self._do("type", "--", words)

    def resize(self, width, height):
        self._do("windowsize", self.state["handle"], width, height)
        self.wait(lambda state: state["size"] == [width, height])

    def screenshot(self, path):
        (x, y), (width, height) = self.state["window"], self.state["size"]
        ImageGrab.grab((x, y, x + width, y + height), xdisplay=self._environment["DISPLAY"]).save(path)

    def quit(self):
        """Ask the game to end, with SIGTERM, and return its exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def _place(self, target):
        """A position in the window. A control that is out of sight is scrolled to first."""
        while isinstance(target, str):
            found = self.wait(lambda state: target in state["controls"])["controls"][target]
            control, panel = pygame.Rect(found["rect"]), pygame.Rect(found["panel"])
            if panel.collidepoint(control.center):
                return control.center
            self.wheel((panel.left + 3, panel.centery), 2 if control.centery < panel.top else -2)
        return target

    def _on_desktop(self, target):
        (x, y), (left, top) = self._place(target), self.state["window"]
        return round(left + x), round(top + y)

    def _do(self, *command):
        subprocess.run(["xdotool", *map(str, command)], env=self._environment, check=True, timeout=PATIENCE)
        start = self.state["frame"]
        self.wait(lambda state: state["frame"] >= start + 3 or self.process.poll() is not None)


@pytest.fixture
def window(tmp_path):
    """`window(*arguments, watch={name: expression})` starts the game. It can be called again, for a restart."""
    if missing := [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"needs {' and '.join(missing)} to drive a real window")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*DESKTOP), "-nolisten", "tcp", "-noreset"]
    games = []

    def start(*arguments, watch=None):
        games.append(Game(display, tmp_path, arguments, watch or {}))
        games[-1].focus()
        return games[-1]

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            yield start
        finally:
            for game in games:
                game.process.kill()
                game.process.wait()
            server.terminate()
